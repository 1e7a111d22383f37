"""Seeking break-even prices, by playing the same deals at a few other prices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import compress

from evenhand.execution.repeats import training_count
from evenhand.plans.plan import Plan
from evenhand.plans.prices import Price
from reports.stats.cards.luck import BLOCKS
from reports.stats.cards.prices import Curve, PricePoint, at_level, direction_of
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.claims import discoveries
from reports.stats.estimates import ALPHA, Estimate
from simulate.errors import InputError

ROUNDS = 5
NOTHING = Estimate(0, 0, 0)

Weigh = Callable[[Plan, CardRow], tuple[Estimate, Estimate]]
"""What a seat loses when barred from a row in this plan, and how often a free one takes it."""


class PriceSearch:
    """For rows that seats choose. `cards` extends it to those that are drawn."""

    def __init__(
        self, plan: Plan, found: Strengths, price: Price, deals: int, weigh: Weigh
    ) -> None:
        self._plan, self._found, self._price = plan.for_comparing(), found, price
        self._deals, self._weigh = deals, weigh
        self._sheet = {str(row["name"]): row for row in plan.variant.sheets[price.table].rows}
        self._rows = {row.name: row for row in found.rows}
        self._scale = price.scale(list(self._sheet.values()))
        self._points: dict[str, list[PricePoint]] = {}

    def run(self, rows: Sequence[CardRow]) -> Strengths:
        """The strengths, with these rows' break-even prices. Each takes up to ten variants."""
        self._begin([row for row in rows if row.bought and row["offered"].known])
        for _ in range(ROUNDS):
            wanted = {name: to for name in self._points if (to := self._next(name)) is not None}
            self._try(wanted)
            self._scale = self._scale._replace(direction=direction_of([*self._points.values()]))
        priced = list(map(self._priced, self._found.rows))
        tried = [row for row in priced if row.name in self._points]
        sure = {row.name for row in compress(tried, discoveries(tried, self._is_mispriced))}
        priced = [
            replace(row, price_may_be_right=row.name not in sure) if row in tried else row
            for row in priced
        ]
        return replace(
            self._found, rows=priced, price=self._price.name, price_step=self._scale.step
        )

    def _today(self, name: str) -> float:
        return self._price.of(self._sheet[self._rows[name].subject or name])

    def _begin(self, rows: Sequence[CardRow]) -> None:
        for row in rows:
            self._points[row.name], today = [], self._today(row.name)
            if training_count(self._plan) and not row.confirmed:  # That was with less training.
                self._try({row.name: today})
            else:
                value = row.worth if row.worth.known else NOTHING
                self._points[row.name].append(PricePoint(today, value, row["taken"]))

    def _curve(self, name: str, alpha: float = ALPHA) -> Curve:
        margin = self._found.margin if self._rows[name].bought else None
        units = training_count(self._plan) or min(self._deals, BLOCKS)
        points = at_level(self._points[name], alpha, max(units - 1, 1))
        return Curve(points, self._today(name), self._scale, margin)

    def _is_mispriced(self, row: CardRow, alpha: float) -> bool:
        """Whether its price is out by over half a step, by intervals at this level."""
        even = self._curve(row.name, alpha).break_even()
        return abs(replace(row, figures={"break_even": even}).mispricing) > self._scale.step / 2

    def _next(self, name: str) -> float | None:
        points, price = self._points[name], self._curve(name).next_price()
        if self._rows[name].bought and not any(point.taken.known for point in points):
            # Either nobody can afford it or it is not in the game, and one try tells which.
            is_new = len(points) == 1 and self._scale.low != self._today(name)
            price = self._scale.low if is_new else None
        return None if price is None else self._price.columns[0].kind(round(price, 9))

    def _variant(self, prices: Mapping[str, float]) -> Plan | None:
        """None if the game refuses these prices."""
        plan = self._plan
        for name, to in prices.items():
            row = self._rows[name].subject or name
            plan = plan.changed(self._price.changes(self._plan, row, to))
        try:
            plan.match  # noqa: B018
        except InputError:
            return None
        return plan

    def _try(self, prices: Mapping[str, float]) -> None:
        for name, price in prices.items():
            point = PricePoint(price, Estimate())
            if plan := self._variant({name: price}):
                value, taken = self._weigh(plan, self._rows[name])
                # What nobody can afford is worth nothing.
                point = PricePoint(price, value if value.reach >= 0 else NOTHING, taken)
            self._points[name].append(point)

    def _priced(self, row: CardRow) -> CardRow:
        if row.kind and row.table != self._price.table:
            return row
        points, even, reasons = self._points.get(row.name, []), Estimate(), dict(row.reasons)
        if points and not (even := self._curve(row.name).break_even()).known:
            reasons["break_even"] = self._why_none(row)
        figures = {**row.figures, "break_even": even}
        price, curve = self._today(row.name), sorted(points, key=lambda point: point.price)
        return replace(row, figures=figures, reasons=reasons, price=price, curve=curve)

    def _why_none(self, row: CardRow) -> str:
        points, side = self._points[row.name], self._curve(row.name).side
        prices = [point.price for point in points if point.value.known] or [self._today(row.name)]
        where = f"{self._price.name} from {min(prices):g} to {max(prices):g}"
        if row.bought and not any(point.taken.known for point in points):
            return "It was not on offer at any price."
        if row.bought and side <= 0:
            return f"It is not shown to be worth taking at any {where}."
        if row.bought:
            return f"It is worth taking at every {where}."
        if side:
            return f"It is {'above' if side > 0 else 'below'} the average at every {where}."
        return f"It cannot be told from the average at any {where}."
