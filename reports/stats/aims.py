"""What a designer wants of a game, how far a point is from it, and what a search found."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from reports.stats.estimates import Floats
from reports.stats.figures import measures
from reports.stats.grid import Point
from reports.stats.setting import UNFINISHED, Setting
from reports.stats.tally import TOLERATED_UNFINISHED
from reports.text.wording import percent

RELATIVE_TOLERANCE = 0.02
STALLED = f"end_{UNFINISHED}"
Status = Literal["best", "tied", "worse", "unplayable"]


@dataclass(frozen=True)
class Aim:
    """A value if `low` is `high`, and otherwise a range."""

    figure: str
    low: float
    high: float
    margin: float | None
    """For a share. Any other figure may be off by 2%."""

    @property
    def slack(self) -> tuple[float, float]:
        """How far below and above it a figure may be."""
        if self.margin is not None:
            return self.margin, self.margin
        below, above = (RELATIVE_TOLERANCE * (abs(end) or 1) for end in (self.low, self.high))
        return below, above

    def distance(self, values: Any) -> Any:
        """In units of the slack, so that up to 1 is met."""
        below, above = self.slack
        return np.maximum(np.maximum((self.low - values) / below, (values - self.high) / above), 0)

    def __str__(self) -> str:
        ends = dict.fromkeys((self.low, self.high))
        return " to ".join(f"{end:,g}" if self.margin is None else percent(end) for end in ends)

    @property
    def typed(self) -> str:
        ends = dict.fromkeys((self.low, self.high))
        return f"{self.figure}=" + ":".join(repr(end).removesuffix(".0") for end in ends)


def distances(aims: Sequence[Aim], setting: Setting, figures: Mapping[str, Any]) -> Floats:
    """A row for each aim, from figures that may be arrays. What is unknown is infinitely far.

    Where games stall, a win rate must meet its aim whichever way they would have gone.
    """
    stalled = np.where(figures[STALLED] > TOLERATED_UNFINISHED, figures[STALLED], 0.0)
    rows, wins = [], [name for name, one in measures(setting).items() if one.is_win]
    for aim in aims:
        value = figures.get(aim.figure, math.nan)
        doubt = stalled if aim.figure in wins else 0 * stalled
        least = value * (1 - doubt)
        rows.append(np.maximum(aim.distance(least), aim.distance(least + doubt)))
    return np.where(np.isnan(rows), math.inf, rows)


def miss(rows: Floats) -> Floats:
    """One number for all the aims: the largest distance up to 1, plus each one's excess over 1."""
    return np.asarray(np.minimum(rows.max(axis=0), 1) + np.maximum(rows - 1, 0).sum(axis=0))


def distances_of(aims: Sequence[Aim], point: Point, part: str = "value") -> Floats:
    """A point's distances, by its figures' values, or by their `low` or `high` ends."""
    if point.tally is None:
        return np.full(len(aims), math.inf)
    figures = {name: getattr(estimate, part) for name, estimate in point.figures.items()}
    return distances(aims, point.tally.setting, figures)


@dataclass(frozen=True)
class Tuning:
    setting: Setting
    aims: Sequence[Aim]
    best: Point
    """Measured on fresh deals."""
    tried: Sequence[tuple[Point, Status]]
    """As the search measured them: the best, then those that were played most and came nearest."""
    games: int
    size: int
    """The points in the whole space."""
    unchanged: bool
    """Whether the best point is the game as it was given."""

    @property
    def missed(self) -> list[Aim]:
        rows = distances_of(self.aims, self.best)
        return [aim for aim, distance in zip(self.aims, rows, strict=True) if distance > 1 + 1e-9]

    @property
    def doubtful(self) -> list[Aim]:
        """The aims that other deals could have judged the other way."""
        missed, found = self.missed, []
        ends = np.maximum(*(distances_of(self.aims, self.best, end) for end in ("low", "high")))
        for aim, furthest in zip(self.aims, ends, strict=True):
            estimate = self.best.figure(aim.figure)
            nearest = aim.distance(min(max(aim.low, estimate.low), estimate.high))
            if (nearest <= 1 < aim.distance(estimate.value)) if aim in missed else furthest > 1:
                found.append(aim)
        return found

    @property
    def runners_up(self) -> list[Point]:
        return [point for point, status in self.tried if status == "tied"]

    @property
    def total_games(self) -> int:
        return self.best.games + sum(point.games for point, _ in self.tried)
