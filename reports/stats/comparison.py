"""Two arms that played the same deals: their differences, and when to stop playing."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from reports.stats.claims import is_beyond
from reports.stats.estimates import (
    ALPHA,
    MARGIN,
    Estimate,
    Paired,
    Ratio,
    TrainingLuck,
    around,
    clipped,
)
from reports.stats.figures import Measure, dealt_teams, label_figures, measures, player_figures
from reports.stats.lengths import Lengths
from reports.stats.setting import UNFINISHED, Setting
from reports.stats.tally import TOLERATED_UNFINISHED

Outcome = Literal["different", "small", "undecided"]
"""`small` lies within the margin. `different` is clear of zero, and may be beyond the margin."""

TIGHTEST_AT = 5000
"""The deals at which the confidence sequence is closest to a plain interval."""
TRAINING_DOMINATES = 2.5
"""Once the error by trainings is so many times that by deals, more games gain next to nothing."""


class Shift(NamedTuple):
    base: Estimate
    changed: Estimate
    difference: Estimate


def sequence_factor(deals: int, alpha: float = ALPHA) -> float:
    """The standard errors that an interval must span to hold at every look at once.

    This is Robbins' normal mixture boundary, with the variance estimated from the deals.
    """
    information = 1 + 8 * deals / TIGHTEST_AT
    return math.sqrt(information / (information - 1) * math.log(information / alpha**2))


def shared_measures(base: Setting, changed: Setting) -> dict[str, Measure]:
    """The figures that both arms have."""
    theirs = measures(changed)
    return {name: measure for name, measure in measures(base).items() if name in theirs}


def deciding_figures(base: Setting, changed: Setting) -> list[str]:
    """Each strategy's and each side's result, but for a win rate that only mirrors another."""
    players = list(player_figures(base).values()) if base.rivalry else []
    seats = [f"seat{team[0]}_{base.result}" for team in base.teams]
    teams = [f"{team}_{base.result}" for team in dealt_teams(base)]
    shared = shared_measures(base, changed)
    groups = [players, teams, seats]
    groups = [group[:1] if len(group) == 2 and not base.for_score else group for group in groups]
    return [name for group in groups for name in group if name in shared]


@dataclass(frozen=True)
class Comparison:
    base: Setting
    changed: Setting
    deals: int
    pairs: Mapping[str, Paired]
    deciding: Sequence[str]
    """The figures that the outcome is about."""
    margin: float = MARGIN
    peeked: bool = False
    """Whether the results decided when to stop, so that the intervals must allow for it."""
    identical: bool = False
    """Whether the two arms are one and the same game."""

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return shared_measures(self.base, self.changed)

    @cached_property
    def shifts(self) -> dict[str, Shift]:
        # After peeking, the intervals shown are those that stopped play.
        family = len(self.deciding) if self.peeked else 1
        return {name: self._shift(name, ALPHA / family) for name in self.pairs}

    def _shift(self, name: str, alpha: float) -> Shift:
        pair, is_share = self.pairs[name], self.measures[name].unit == "share"
        level = self._level(alpha)

        def arm_estimate(arm: Ratio) -> Estimate:
            by_deals = arm.by_deals.share(level) if is_share else arm.by_deals.mean(level)
            found = self._with_training(by_deals, arm.training, alpha)
            return clipped(found) if is_share else found

        base, changed = arm_estimate(pair.base), arm_estimate(pair.changed)
        if self.identical and base.known:
            return Shift(base, changed, Estimate(0.0, 0.0, 0.0))
        difference = self._guarded(name, alpha) if self.peeked else pair.difference(alpha)
        return Shift(base, changed, clipped(difference, -1.0) if is_share else difference)

    def _level(self, alpha: float) -> float:
        """What an interval over the deals needs, to hold at this level wherever play stopped."""
        if not self.peeked:
            return alpha
        return math.erfc(sequence_factor(self.deals, alpha) / math.sqrt(2))

    def _with_training(self, by_deals: Estimate, luck: TrainingLuck, alpha: float) -> Estimate:
        """Every look has the same trainings, so peeking only widens the deals' part."""
        if not (self.peeked and (reach := luck.reach(alpha))):
            return luck.widened(by_deals, alpha)
        value = by_deals.value
        below, above = (math.hypot(end - value, reach) for end in (by_deals.low, by_deals.high))
        return Estimate(value, value - below, value + above)

    def _guarded(self, name: str, alpha: float) -> Estimate:
        """The difference, had one more deal gone each way: few deals may have differed so far."""
        pair = self.pairs[name]
        error = pair.error
        if pair.deals > 1 and self.measures[name].unit == "share":
            error = math.hypot(error, math.sqrt(2) / pair.deals)
        by_deals = around(pair.value, error, pair.deals, self._level(alpha))
        return self._with_training(by_deals, pair.training, alpha)

    def tolerance(self, name: str) -> float:
        """The margin for a result or a share. For any other figure, that part of its value."""
        measure, for_score = self.measures[name], self.base.for_score
        if for_score and measure.is_score:
            return self.margin
        whole = 1 if measure.unit == "share" else abs(self.pairs[name].base.value)
        return (MARGIN if for_score else self.margin) * whole

    def judged(self, name: str) -> Estimate:
        """The difference, with an interval that is corrected for the figures judged with it."""
        if self.peeked or self.identical:
            return self.shifts[name].difference
        family = self.deciding if name in self.deciding else self.measures
        return self._guarded(name, ALPHA / len(family))

    def is_clear(self, name: str) -> bool:
        difference = self.judged(name)
        return difference.low > 0 or difference.high < 0

    def is_small(self, name: str) -> bool:
        difference, tolerance = self.judged(name), self.tolerance(name)
        return -tolerance <= difference.low and difference.high <= tolerance

    @property
    def outcome(self) -> Outcome:
        if all(map(self.is_small, self.deciding)):
            return "small"
        return "different" if any(map(self.is_clear, self.deciding)) else "undecided"

    @property
    def is_limited_by_training(self) -> bool:
        """Whether it is undecided for the luck of training, which more games would not lessen."""
        open_pairs = (self.pairs[name] for name in self.deciding if not self.is_small(name))
        return self.outcome == "undecided" and all(
            pair.training.error > TRAINING_DOMINATES * pair.error for pair in open_pairs
        )

    @property
    def foremost(self) -> str:
        """The deciding figure that moved most: a clear one, and of those a player's first."""

        def weight(name: str) -> tuple[bool, bool, float]:
            size = abs(self.pairs[name].value)
            return self.is_clear(name), name.startswith("player"), size if size > 0 else 0.0

        return max(self.deciding, key=weight)

    @property
    def leading(self) -> str:
        """The figure to tell of first: `foremost`, or a label's result that moved further."""
        is_usual = list(self.deciding) == deciding_figures(self.base, self.changed)
        labels = [name for name in label_figures(self.base) if name in self.pairs and is_usual]
        moved = list(filter(self.is_notable, labels))
        return max([self.foremost, *moved], key=lambda name: abs(self.pairs[name].value))

    def is_notable(self, name: str) -> bool:
        """Whether a figure surely moved enough to matter.

        A label's score must also move apart from the seats', as a change may lift every score.
        """
        if not self.is_clear(name) or self.is_small(name):
            return False
        if not (self.base.for_score and name in label_figures(self.base)):
            return True
        return is_beyond(self.judged(name), self.margin, self.pairs["seat0_score"].value)

    @property
    def stalls(self) -> bool:
        pair = self.pairs[f"end_{UNFINISHED}"]
        return max(pair.base.value, pair.changed.value) > TOLERATED_UNFINISHED


@dataclass(frozen=True)
class Glimpse:
    """A comparison with the starting rules, as far as it has been played."""

    changes: Mapping[str, Any]
    comparison: Comparison
    lengths: tuple[Lengths, Lengths]
    """In turns, at the start and with the changes."""
    most_deals: int
    is_adapted: bool
    """False while players who learn are still those of the starting rules."""

    @property
    def is_complete(self) -> bool:
        return self.is_adapted and self.comparison.deals >= self.most_deals
