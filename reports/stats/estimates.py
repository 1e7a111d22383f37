"""Estimates with their intervals. The unit is always the deal, never the game or the seat."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from statistics import NormalDist
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from reports.stats.saved import Floats as Floats
from reports.stats.saved import Real, SavedAs, real

ALPHA = 0.05
MARGIN = 0.02


@dataclass(frozen=True)
class Estimate:
    """A value and its interval. What cannot be estimated is NaN here, and null in JSON."""

    value: Real = math.nan
    low: Real = math.nan
    high: Real = math.nan

    @property
    def known(self) -> bool:
        return math.isfinite(self.value)

    @property
    def reach(self) -> float:
        """The distance from the value to the further end of its interval."""
        return max(self.value - self.low, self.high - self.value)

    def scaled(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high)

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by)

    def to_dict(self) -> dict[str, float | None]:
        parts = {"value": self.value, "low": self.low, "high": self.high}
        return {key: float(part) if math.isfinite(part) else None for key, part in parts.items()}

    def columns(self, name: str) -> dict[str, float]:
        """The three columns of a `.table`."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def critical(alpha: float = ALPHA, freedom: float = math.inf) -> float:
    """The two-sided critical value of Student's t, which by default is the normal one."""
    if math.isinf(freedom):
        return -NormalDist().inv_cdf(alpha / 2)
    from scipy.special import stdtrit

    return -float(stdtrit(freedom, alpha / 2))


def wilson(wins: float, trials: float, alpha: float = ALPHA) -> Estimate:
    """The share of independent 0/1 results that were 1."""
    if not trials:
        return Estimate()
    z = critical(alpha)
    share = wins / trials
    centre = (wins + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(wins * (1 - share) + z * z / 4) / (trials + z * z)
    low = centre - half if wins else 0.0
    return Estimate(share, low, centre + half if wins < trials else 1.0)


def around(value: float, error: float, units: float, alpha: float = ALPHA) -> Estimate:
    """Student's interval for a value whose standard error comes from that many units."""
    if units < 2:
        return Estimate(value)
    half = critical(alpha, units - 1) * error
    return Estimate(value, value - half, value + half)


class TrainingLuck(NamedTuple):
    """How far a figure differs between trainings of the players, each on deals of its own."""

    error: float = 0.0
    """The standard error by the trainings alone. It takes in the luck of their deals too."""
    trainings: int = 0

    def reach(self, alpha: float = ALPHA) -> float:
        return critical(alpha, self.trainings - 1) * self.error if self.trainings > 1 else 0.0

    def widened(self, by_deals: Estimate, alpha: float = ALPHA) -> Estimate:
        """The wider of the two intervals, since a few trainings may agree by chance."""
        if not (reach := self.reach(alpha)):
            return by_deals
        value = by_deals.value
        return Estimate(value, min(by_deals.low, value - reach), max(by_deals.high, value + reach))


def clipped(estimate: Estimate, least: float = 0.0, most: float = 1.0) -> Estimate:
    return Estimate(estimate.value, max(estimate.low, least), min(estimate.high, most))


def _read_ratio(saved: Any, _: object) -> "Ratio":
    deals, *sums = saved.values() if isinstance(saved, dict) else saved
    y, x, yy, xy, xx = map(real, sums[:5])
    return Ratio(deals, y, x, yy, xy, xx, tuple((real(y), real(x)) for y, x in sums[5:]))


def _write_ratio(ratio: "Ratio", _: object) -> list[Any]:
    *sums, trainings = vars(ratio).values()
    return [*sums, *trainings]


@SavedAs(_read_ratio, _write_ratio)
@dataclass(frozen=True)
class Ratio:
    """Sums over deals from which `sum(y) / sum(x)` and its interval follow. Ratios add up.

    For a win rate, a deal's `y` is the wins in it and its `x` the finished games.
    """

    deals: int = 0
    """The deals whose `x` is not zero."""
    y: float = 0.0
    x: float = 0.0
    yy: float = 0.0
    xy: float = 0.0
    xx: float = 0.0
    trainings: tuple[tuple[float, float], ...] = ()
    """Where the deals were shared among trainings of the players, each one's `y` and `x`."""

    @classmethod
    def of(cls, y: ArrayLike, x: ArrayLike = 1.0) -> Self:
        """From a numerator for each deal, and a denominator for each or one for all."""
        top, bottom = np.asarray(y, np.float64), np.asarray(x, np.float64)
        total, squares = float(top.sum()), _dot(top, top)
        if len(top) and not any(bottom.strides):
            each, deals = float(bottom.flat[0]), len(top) if bottom.flat[0] else 0
            return cls(deals, total, each * deals, squares, each * total, each * each * deals)
        deals = int(np.count_nonzero(bottom != 0)) if len(top) else 0
        if not deals:
            return cls()
        return cls(
            deals, total, float(bottom.sum()), squares, _dot(top, bottom), _dot(bottom, bottom)
        )

    @classmethod
    def of_same_deals(cls, parts: Sequence["Ratio"]) -> "Ratio":
        """The total of ratios from the same deals. Its error is as if they moved together."""
        total, count = sum(parts, cls()), len(parts)
        deals = max((part.deals for part in parts), default=0)
        return replace(
            total, deals=deals, yy=count * total.yy, xy=count * total.xy, xx=count * total.xx
        )

    def __add__(self, other: "Ratio") -> "Ratio":
        parts = zip_longest(self.trainings, other.trainings, fillvalue=(0.0, 0.0))
        return Ratio(
            self.deals + other.deals,
            self.y + other.y,
            self.x + other.x,
            self.yy + other.yy,
            self.xy + other.xy,
            self.xx + other.xx,
            tuple((own[0] + theirs[0], own[1] + theirs[1]) for own, theirs in parts),
        )

    def of_training(self, index: int) -> "Ratio":
        """These sums, as those of one training."""
        return replace(self, trainings=(*[(0.0, 0.0)] * index, (self.y, self.x)))

    @property
    def by_deals(self) -> "Ratio":
        """Without the luck of training: what more games would sharpen."""
        return replace(self, trainings=())

    def by_training(self, count: int) -> tuple[Floats, Floats]:
        """The numerators and the denominators of so many trainings."""
        y, x = np.array([*self.trainings, *[(0.0, 0.0)] * (count - len(self.trainings))]).T
        return y, x

    @property
    def training(self) -> TrainingLuck:
        if not self.trainings:
            return TrainingLuck()
        sums = Ratio.of(*self.by_training(len(self.trainings)))
        return TrainingLuck(sums.error, sums.deals)

    @property
    def value(self) -> float:
        return self.y / self.x if self.x else math.nan

    @property
    def error(self) -> float:
        """The standard error by the deals alone, by the delta method."""
        if self.deals < 2:
            return math.nan
        squares = self.yy - 2 * self.value * self.xy + self.value * self.value * self.xx
        if squares < 1e-14 * self.yy:  # Rounding, not spread.
            return 0.0
        return math.sqrt(squares * self.deals / (self.deals - 1)) / self.x

    def mean(self, alpha: float = ALPHA) -> Estimate:
        return self.training.widened(around(self.value, self.error, self.deals, alpha), alpha)

    def share(self, alpha: float = ALPHA) -> Estimate:
        """The estimate of something that lies between 0 and 1."""
        if self.x == self.xx == self.deals and self.y == self.yy:  # A 0 or a 1 from each deal.
            return clipped(self.training.widened(wilson(self.y, self.x, alpha), alpha))
        value = min(max(self.value, 0.0), 1.0)
        if self.deals < 2:
            return Estimate(value, 0.0, 1.0)
        # However alike the deals were, this share of all deals could be of a kind not yet seen.
        unseen = wilson(0, self.deals, alpha).high
        intervals = [
            self.mean(alpha),
            Estimate(value, value * (1 - unseen), value + (1 - value) * unseen),
        ]
        if self.error and 0 < value < 1:
            # Near 0 or 1 the mean's interval is too short on the inner side, and Wilson's is not.
            trials = value * (1 - value) / self.error**2
            intervals.append(wilson(value * trials, trials, alpha))
        low, high = min(each.low for each in intervals), max(each.high for each in intervals)
        return Estimate(value, max(low, 0.0), min(high, 1.0))

    def share_by_blocks(self, deals: int) -> Estimate:
        """The same from sums over blocks of so many deals in all. It never has zero width."""
        if not self.deals:
            return Estimate()
        value, units = min(self.value, 1.0), min(self.x, deals)
        if 0 < value < 1 and self.error > 0:
            # As many independent trials as would leave the same doubt.
            widening = critical(ALPHA, self.deals - 1) / critical()
            units = value * (1 - value) / (self.error * widening) ** 2
        found = wilson(value * units, units)
        return Estimate(value, found.low, found.high)

    def filled(self, result: float, deals: int, each: int) -> "Ratio":
        """The ratio if all `deals` had `each` results, the missing ones being `result`."""
        missing = deals * each - self.x
        missing_squared = deals * each * each - 2 * each * self.x + self.xx
        y = self.y + result * missing
        yy = self.yy + 2 * result * (each * self.y - self.xy) + result**2 * missing_squared
        whole = deals * each / max(len(self.trainings), 1)  # Trainings share the deals evenly.
        trainings = tuple((won + result * (whole - had), whole) for won, had in self.trainings)
        return Ratio(deals, y, deals * each, yy, each * y, deals * each * each, trainings)


@dataclass(frozen=True, eq=False)
class Paired:
    """Sums for one figure in two arms that played the same deals. They add up, like ratios."""

    base: Ratio
    changed: Ratio
    deals: int
    products: Floats
    """Summed products of the base's y and x and of the changes in them, four by four."""

    @classmethod
    def of(cls, base: tuple[Floats, Floats], changed: tuple[Floats, Floats]) -> Self:
        """From each arm's numerators and denominators, a pair for each deal."""
        # Changes, not the second arm itself, so that equal arms differ by exactly zero.
        terms = np.stack([*base, changed[0] - base[0], changed[1] - base[1]])
        deals = int(np.count_nonzero(base[1] + changed[1]))
        return cls(Ratio.of(*base), Ratio.of(*changed), deals, np.einsum("id,jd->ij", terms, terms))

    def __add__(self, other: "Paired") -> "Paired":
        return Paired(
            self.base + other.base,
            self.changed + other.changed,
            self.deals + other.deals,
            self.products + other.products,
        )

    @property
    def value(self) -> float:
        return self.changed.value - self.base.value

    @property
    def error(self) -> float:
        base, changed = self.base, self.changed
        if min(base.deals, changed.deals) < 2:
            return math.nan
        weights = np.array(
            [
                1 / changed.x - 1 / base.x,
                base.value / base.x - changed.value / changed.x,
                1 / changed.x,
                -changed.value / changed.x,
            ]
        )
        squares = max(float(weights @ self.products @ weights), 0.0)
        return math.sqrt(squares * self.deals / (self.deals - 1))

    @property
    def training(self) -> TrainingLuck:
        """Of the difference. Both arms were trained from the same seeds, so those are pairs too."""
        if not (count := max(len(self.base.trainings), len(self.changed.trainings))):
            return TrainingLuck()
        sums = Paired.of(self.base.by_training(count), self.changed.by_training(count))
        return TrainingLuck(sums.error, min(sums.base.deals, sums.changed.deals))

    def difference(self, alpha: float = ALPHA) -> Estimate:
        """Changed less base."""
        return self.training.widened(around(self.value, self.error, self.deals, alpha), alpha)


def _dot(left: Floats, right: Floats) -> float:
    # Not BLAS, whose sums depend on its number of threads.
    return float(np.einsum("i,i->", left, right))
