"""Break-even prices, from a card's value at each price that was tried."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from reports.stats.estimates import ALPHA, Estimate, critical


class PricePoint(NamedTuple):
    price: float
    value: Estimate
    taken: Estimate = Estimate()
    """Of a bought card: the share of the seats that were offered it that took it."""


class Scale(NamedTuple):
    """The prices that may be tried."""

    low: float
    high: float
    step: float
    direction: int = 1
    """1 where a higher number makes a card worse, as a cost does, and -1 where it is better."""


class Curve:
    """A card's value by price. Inside, prices are signed so that the value falls along them."""

    def __init__(
        self, points: Sequence[PricePoint], today: float, scale: Scale, margin: float | None = None
    ) -> None:
        """`margin` is for a bought card, whose value levels off at zero as seats stop taking it."""
        self._sign, self._step, self._margin = scale.direction, scale.step, margin
        self._today = self._sign * today
        self._least, self._most = sorted((self._sign * scale.low, self._sign * scale.high))
        known = {self._sign * one.price: one.value for one in points if one.value.reach >= 0}
        self._values = dict(sorted(known.items()))
        self._tried = sorted(self._sign * one.price for one in points)
        self._above = [x for x, y in self._values.items() if y.low > 0 and y.value > (margin or 0)]
        self._below = [x for x, y in self._values.items() if y.high < 0]

    def next_price(self) -> float | None:
        """The price that would tell most, or None once the break-even price is hemmed in."""
        dearer, cheaper = self._beyond(self._tried[-1], 1), self._beyond(self._tried[0], -1)
        levels_off = self._margin is not None and any(
            x not in self._above and y.high < self._margin for x, y in self._values.items()
        )
        outward = [dearer] * (not self._below and not levels_off) + [cheaper] * (not self._above)
        if self._today in self._values and self._today not in self._above:
            outward.reverse()
        wanted = [x for x in (*outward, self._between()) if x is not None]
        return self._sign * wanted[0] if wanted else None

    def _beyond(self, end: float, way: int) -> float | None:
        """Twice as far from today's price as the furthest so far."""
        distance = max(2 * abs(end - self._today), self._step)
        price = min(max(self._today + way * distance, self._least), self._most)
        return price if way * (price - end) > 1e-9 else None

    def _between(self) -> float | None:
        for (left, first), (right, second) in pairwise(self._values.items()):
            crosses = first.value > 0 >= second.value
            if self._margin is not None and not self._below:
                crosses = left in self._above and right not in self._above
            middle = left + (right - left) / self._step // 2 * self._step
            if crosses and right - left > 1.5 * self._step and middle not in self._tried:
                return middle
        return None

    def break_even(self) -> Estimate:
        """Unknown if there is none among the prices tried."""
        if self._margin is not None and not self._below:
            return self._levelling_off(self._margin).scaled(self._sign)
        # The interval is the prices at which the value's own interval takes in zero.
        even = [x for x, y in self._values.items() if y.low <= 0 <= y.high]
        edges = [*even, *self._roots("low"), *self._roots("high")]
        if not edges or not (self._above or self._below):
            return Estimate()
        roots = self._roots("value") or [min(even, key=lambda x: abs(self._values[x].value))]
        nearest = min(roots, key=lambda x: abs(x - self._today))
        return Estimate(nearest, min(edges), max(edges)).scaled(self._sign)

    def _roots(self, part: str) -> list[float]:
        line = [(x, getattr(y, part)) for x, y in self._values.items()]
        return [
            left + (right - left) * first / (first - second)
            for (left, first), (right, second) in pairwise(line)
            if first * second <= 0 and first != second
        ]

    def _levelling_off(self, margin: float) -> Estimate:
        """From the last price at which barring hurts to the first at which it surely does not."""
        beyond = [x for x in self._values if self._above and x > self._above[-1]]
        if not beyond:
            return Estimate()
        surely = next((x for x in beyond if self._values[x].high < margin), beyond[-1])
        return Estimate(beyond[0], self._above[-1], surely)

    @property
    def side(self) -> int:
        """1 or -1 if the card was only ever shown to be above or below zero. Else 0."""
        return bool(self._above) - bool(self._below)


def at_level(points: Sequence[PricePoint], alpha: float, freedom: float) -> list[PricePoint]:
    """The points, with Student's intervals at another level."""
    factor = critical(alpha, freedom) / critical(ALPHA, freedom)

    def stretched(plain: Estimate) -> Estimate:
        value = plain.value
        return Estimate(value, *(value + factor * (end - value) for end in (plain.low, plain.high)))

    return [point._replace(value=stretched(point.value)) for point in points]


def direction_of(curves: Sequence[Sequence[PricePoint]]) -> int:
    """-1 if the cards, taken together, clearly gain from a higher number. Else 1."""
    rise = doubt = 0.0
    for points in curves:
        if len(known := sorted(one[:2] for one in points if one.value.reach >= 0)) > 1:
            (_, first), (_, last) = known[0], known[-1]
            rise += last.value - first.value
            doubt += first.reach**2 + last.reach**2
    return -1 if rise > doubt**0.5 else 1
