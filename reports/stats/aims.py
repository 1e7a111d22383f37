"""What a designer wants of a game, how far a point is from it, and what a search found."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from reports.stats.estimates import Floats
from reports.stats.grid import Point
from reports.stats.saved import Real
from reports.stats.setting import UNFINISHED, Setting
from reports.stats.tally import TOLERATED_UNFINISHED

RELATIVE_TOLERANCE = 0.02
STALLED = f"end_{UNFINISHED}"
OTHER_PLAYER_SLACKS = 2
"""How far from an aim a patch may be for a player who was trained from another seed."""
SAFE_MISS, PENALTY = 0.8, 1000
"""Beside `max` or `min`, the other aims are kept this far within their slack, at this price."""
Status = Literal["best", "tied", "larger", "unused", "worse", "unplayable"]


@dataclass(frozen=True)
class Aim:
    """A value if `low` is `high`, and otherwise a range."""

    figure: str
    low: Real
    high: Real
    margin: float | None
    """For a share, or for a score that is the goal. Any other figure may be off by 2%."""
    extreme: Literal["max", "min"] | None = None
    """As much or as little as can be. `low` and `high` then only give the figure's scale."""
    is_matched: bool = False
    """Whether it came from a wildcard."""
    is_score: bool = False
    """Whether its margin is in units of the score."""

    @property
    def slack(self) -> tuple[float, float]:
        """How far below and above it a figure may be."""
        if self.margin is not None:
            return self.margin, self.margin
        below, above = (RELATIVE_TOLERANCE * (abs(end) or 1) for end in (self.low, self.high))
        return below, above

    def distance(self, values: Any) -> Any:
        """In units of the slack, so that up to 1 is met. For an extreme, less is just better."""
        below, above = self.slack
        under, over = (self.low - values) / below, (values - self.high) / above
        if self.extreme:
            return under if self.extreme == "max" else over
        return np.maximum(np.maximum(under, over), 0)

    def is_within(self, distance: float, slacks: float = 1) -> bool:
        return bool(distance < math.inf if self.extreme else distance <= slacks + 1e-9)

    @property
    def typed(self) -> str:
        ends = (repr(end).removesuffix(".0") for end in dict.fromkeys((self.low, self.high)))
        return f"{self.figure}={self.extreme or ':'.join(ends)}"


def distances(aims: Sequence[Aim], wins: Collection[str], figures: Mapping[str, Any]) -> Floats:
    """A row for each aim, from figures that may be arrays. What is unknown is infinitely far.

    Where games stall, each of the `wins` must meet its aim whichever way they would have gone.
    """
    stalled = np.where(figures[STALLED] > TOLERATED_UNFINISHED, figures[STALLED], 0.0)
    rows = []
    for aim in aims:
        value = figures.get(aim.figure, math.nan)
        doubt = stalled if aim.figure in wins else 0 * stalled
        least = value * (1 - doubt)
        rows.append(np.maximum(aim.distance(least), aim.distance(least + doubt)))
    return np.where(np.isnan(rows), math.inf, rows)


def miss(aims: Sequence[Aim], rows: Floats) -> Floats:
    """One number for all the aims: the largest distance up to 1, plus each one's excess over 1.

    With `max` or `min`, it is their distances, once the other aims are met.
    """
    is_extreme = np.array([bool(aim.extreme) for aim in aims])
    fixed = rows[~is_extreme]
    total = np.minimum(fixed.max(axis=0, initial=0), 1) + np.maximum(fixed - 1, 0).sum(axis=0)
    if is_extreme.any():
        total = PENALTY * np.maximum(total - SAFE_MISS, 0) + rows[is_extreme].sum(axis=0)
    return np.asarray(total)


def distances_of(aims: Sequence[Aim], point: Point, part: str = "value") -> Floats:
    """A point's distances, by its figures' values, or by their `low` or `high` ends."""
    if point.tally is None:
        return np.full(len(aims), math.inf)
    figures = {name: getattr(estimate, part) for name, estimate in point.figures.items()}
    wins = [name for name, measure in point.tally.measures.items() if measure.is_win]
    return distances(aims, wins, figures)


def missed_at(aims: Sequence[Aim], point: Point, slacks: float = 1) -> list[Aim]:
    pairs = zip(aims, distances_of(aims, point), strict=True)
    return [aim for aim, distance in pairs if not aim.is_within(distance, slacks)]


def are_alike(aims: Sequence[Aim], one: Point, other: Point) -> bool:
    """Whether, for every aim, two points' intervals overlap or both lie in its range."""

    def alike(aim: Aim) -> bool:
        first, second = one.figure(aim.figure), other.figure(aim.figure)
        inside = all(aim.low <= each.value <= aim.high for each in (first, second))
        return inside or not (first.high < second.low or second.high < first.low)

    return all(map(alike, aims))


@dataclass(frozen=True)
class UnusedCard:
    """A card whose cell is being tuned, and that the players have all but stopped taking."""

    card: str
    changes: Mapping[str, Any]
    """The patch under which they do not take it."""
    before: float
    after: float
    """Times a game that it is taken or played."""
    meets: bool = False
    """Whether the patch's figures would meet the aims."""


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
    today: Mapping[str, Any] = field(default_factory=dict)
    """The value of each thing that was varied, in the game as it was given."""
    is_patch: bool = False
    """Whether the smallest change that meets the aims was wanted, not the nearest to them."""
    before: Point | None = None
    """The game as it was given, on the fresh deals."""
    other_player: Point | None = None
    """The best point on the fresh deals, with players who were trained from another seed."""
    unused: Sequence[UnusedCard] = ()
    other_games: int = 0
    """Those that no point here counts."""
    screened: int = 0
    """Points that were first played by players who had not adapted to them."""

    def changes(self, point: Point) -> dict[str, Any]:
        return {name: to for name, to in point.rules.items() if to != self.today.get(name)}

    @property
    def patch(self) -> dict[str, tuple[Any, Any]]:
        """What the best point changes, from and to."""
        return {name: (self.today.get(name), to) for name, to in self.changes(self.best).items()}

    @property
    def missed(self) -> list[Aim]:
        missed = missed_at(self.aims, self.best)
        if self.other_player:
            missed += missed_at(self.aims, self.other_player, OTHER_PLAYER_SLACKS)
        return [aim for aim in self.aims if aim in missed]

    @property
    def dropped(self) -> list[UnusedCard]:
        """The cards that the best point's own changes have driven out of play."""
        changes = self.changes(self.best)
        return [one for one in self.unused if one.before > one.after and one.changes == changes]

    @property
    def met(self) -> bool:
        return not self.missed and not self.dropped

    @property
    def doubtful(self) -> list[Aim]:
        """The aims that other deals could have judged the other way."""
        missed, found = missed_at(self.aims, self.best), []
        ends = np.maximum(*(distances_of(self.aims, self.best, end) for end in ("low", "high")))
        for aim, furthest in zip(self.aims, ends, strict=True):
            estimate = self.best.figure(aim.figure)
            nearest = aim.distance(min(max(aim.low, estimate.low), estimate.high))
            if (nearest <= 1 < aim.distance(estimate.value)) if aim in missed else furthest > 1:
                found.append(aim)
        return [aim for aim in found if not aim.extreme]

    def having(self, *statuses: Status) -> list[Point]:
        return [point for point, status in self.tried if status in statuses]

    @property
    def total_games(self) -> int:
        fresh = (point.games for point in (self.best, self.before, self.other_player) if point)
        return sum(fresh) + self.other_games + sum(point.games for point, _ in self.tried)
