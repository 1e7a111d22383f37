"""Which habits beat honest play, and which let one seat stall the game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from reports.stats.claims import corrected_alpha
from reports.stats.estimates import MARGIN, Estimate, Floats, Ratio, around, clipped

_NO_DEALS = Ratio()
# Deals that all came out alike do not prove that the next one would.
UNSEEN_DEALS = 1.5


class HabitSums(NamedTuple):
    """What a habit in one seat changed, as `Trial` has it."""

    gain: Ratio
    unfinished: Ratio
    excess: Ratio

    @classmethod
    def of(cls, wins: Floats, honest: Floats, even: float, gains: Floats | None = None) -> Self:
        """From a row for each deal, and a column for each seat that the habit took.

        `honest` is what the same seats won without it. An unfinished game's win is NaN. Where the
        goal is a score, `gains` is how much better that was.
        """
        stalled, seats = np.isnan(wins).sum(1), wins.shape[1]
        if gains is None:
            gains = np.nan_to_num(wins, nan=even) - np.nan_to_num(honest, nan=even)
        excess = stalled - np.isnan(honest).sum(1)
        return cls(*(Ratio.of(part, seats) for part in (gains.sum(1), stalled, excess)))


@dataclass(frozen=True)
class Trial:
    """One habit, and its sums over deals."""

    manner: str
    """"always" or "never"."""
    kinds: tuple[str, ...]
    """Moves as they are typed: `buy`, or `buy:Witch`."""
    player: str
    """The strategy with this habit, as it would be typed."""
    command: str = ""
    """The run that shows it again."""
    gain: Ratio = _NO_DEALS
    unfinished: Ratio = _NO_DEALS
    excess: Ratio = _NO_DEALS
    """Unfinished games, less those of honest play on the same deals."""
    unfinished_all: Ratio = _NO_DEALS
    in_score: bool = False
    """Whether its gain is in score, and not in win rate."""

    @property
    def habit(self) -> str:
        return f"{self.manner} {' + '.join(self.kinds)}"


@dataclass(frozen=True)
class Judged:
    trial: Trial
    gain: Estimate
    corrected: Estimate
    """The gain, with its interval widened for the number of habits tried."""
    dominant: bool
    stalls: bool


def judge(trials: Sequence[Trial], margin: float) -> list[Judged]:
    """The habits, the most gainful first. Gains are one family of tests, and stalls another."""
    in_score = any(trial.in_score for trial in trials)
    stall_margin = MARGIN if in_score else margin
    difference = partial(_score_difference, margin=margin) if in_score else _difference
    gains = _corrected([trial.gain for trial in trials], margin, difference)
    stalls = _corrected([trial.excess for trial in trials], stall_margin, _difference)
    judged = [
        Judged(trial, difference(trial.gain), gain, gain.low > margin, stall.low > stall_margin)
        for trial, gain, stall in zip(trials, gains, stalls, strict=True)
    ]
    return sorted(judged, key=lambda one: -one.gain.value)


def _error(sums: Ratio) -> float:
    return float(np.maximum(sums.error, UNSEEN_DEALS / sums.deals))


def _difference(sums: Ratio, alpha: float = 0.05) -> Estimate:
    if sums.deals < 2:
        return Estimate(sums.value, -1.0, 1.0)
    by_deals = around(sums.value, _error(sums), sums.deals, alpha)
    return clipped(sums.training.widened(by_deals, alpha), -1.0)


def _score_difference(sums: Ratio, alpha: float = 0.05, *, margin: float) -> Estimate:
    """A deal that has not been seen could differ by as much in score as a whole win is worth."""
    error = max(sums.error, UNSEEN_DEALS * margin / MARGIN / sums.deals)
    return sums.training.widened(around(sums.value, error, sums.deals, alpha), alpha)


def _corrected(
    family: Sequence[Ratio], margin: float, difference: Callable[..., Estimate]
) -> list[Estimate]:
    """Intervals that lie above the margin for just the discoveries of Benjamini and Hochberg."""
    alpha = corrected_alpha(family, lambda sums, level: difference(sums, level).low > margin)
    return [difference(sums, alpha) for sums in family]


@dataclass(frozen=True)
class Probing:
    """Everything that a probe played."""

    honest: str
    games: int
    """For each habit."""
    unfinished: Ratio
    """Under honest play."""
    trials: Sequence[Trial]
    check: str = ""
    """The command that sets `search` against the most gainful habit."""
