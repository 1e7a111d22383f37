"""Seeking each card's break-even price, by playing the same deals at a few other prices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from evenhand.execution.repeats import training_count
from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from evenhand.studies.cards.choices import bar, loss_of, watch_uses
from evenhand.studies.cards.questions import price_column
from evenhand.studies.cards.recording import Records
from reports.stats.cards.luck import BLOCKS
from reports.stats.cards.prices import Curve, PricePoint, Scale, at_level, direction_of
from reports.stats.cards.strength import CardRow, Effect, Strengths, draw_values
from reports.stats.claims import discoveries
from reports.stats.estimates import ALPHA, Estimate
from simulate.decks import Column
from simulate.errors import InputError
from simulate.watchers.card_records import Count

ROUNDS = 5
VARIANTS_A_ROUND = 6  # For all the drawn cards. Each variant may have to train its players again.
ALONE_UP_TO = 8  # In a deck of so few names, one card's price changes at a time.


def with_prices(
    runner: Runner,
    plan: Plan,
    found: Strengths,
    column: str,
    deals: int,
    only: Sequence[str] = (),
) -> Strengths:
    """The cards, which must not be grouped, with their break-even prices in this column.

    Each variant plays `deals`. Drawn cards take up to 31 in all, and a bought card up to 10.
    """
    plan = plan.for_comparing()
    search = _Search(runner, plan, found, price_column(plan, column), deals, only)
    for _ in range(ROUNDS):
        search.play_round()
    rows = list(map(search.priced, found.rows))
    tried = [row for row in rows if row.curve]
    sure = {row.name for row in compress(tried, discoveries(tried, search.is_mispriced))}
    rows = [replace(row, price_may_be_right=row.name not in sure) for row in rows]
    return replace(found, rows=rows, price=search.column.name, price_step=search.scale.step)


def _scale(column: Column, prices: Sequence[float]) -> Scale:
    """From free to a little over twice the dearest card, within what the column allows."""
    size = max(map(abs, prices), default=0) or 1
    step = float(f"{size / 10:.1g}")
    step = max(round(step), 1) if column.kind is int else step
    low, high = min(0, *prices, 0), max(0, *prices, 0) + size + 2 * step
    low = low if column.low is None else column.low
    return Scale(max(low, -high), high if column.high is None else min(high, column.high), step)


class _Search:
    def __init__(
        self,
        runner: Runner,
        plan: Plan,
        found: Strengths,
        column: Column,
        deals: int,
        only: Sequence[str],
    ) -> None:
        self._runner, self._plan, self._found, self._deals = runner, plan, found, deals
        self.column = column
        self._number = {str(row["name"]): card for card, row in enumerate(plan.variant.rows)}
        cards = plan.variant.rules.cards
        self._today = {
            name: getattr(cards[card], column.name) for name, card in self._number.items()
        }
        self.scale = _scale(column, list(self._today.values()))
        asked = [row for row in found.rows if not only or row.name in only]
        self._drawn = [row.name for row in asked if not row.bought and row.worth.known]
        self._bought = [row.name for row in asked if row.bought and row["offered"].known]
        self._points: dict[str, list[PricePoint]] = {}
        if self._drawn:
            self._base = Records(runner, plan, deals)
            for name in self._drawn:
                value = self._draw_value(self._base, name).estimate()
                self._points[name] = [PricePoint(self._today[name], value)]
        if self._bought:
            self._uses = watch_uses(runner, plan)
            for row in (row for row in asked if row.name in self._bought):
                today, self._points[row.name] = self._today[row.name], []
                if training_count(plan):  # The table's value is by players with less training.
                    self._try_bought(row.name, today)
                else:
                    value = row.worth if row.worth.known else Estimate(0, 0, 0)
                    self._points[row.name].append(PricePoint(today, value, row["taken"]))

    def _curve(self, name: str, alpha: float = ALPHA) -> Curve:
        margin = self._found.margin if name in self._bought else None
        units = training_count(self._plan) or min(self._deals, BLOCKS)
        points = at_level(self._points[name], alpha, max(units - 1, 1))
        return Curve(points, self._today[name], self.scale, margin)

    def is_mispriced(self, row: CardRow, alpha: float) -> bool:
        """Whether its price is out by over half a step, by intervals at this level."""
        even = self._curve(row.name, alpha).break_even()
        return abs(replace(row, figures={"break_even": even}).mispricing) > self.scale.step / 2

    def play_round(self) -> None:
        wanted = {name: price for name in self._points if (price := self._next(name)) is not None}
        drawn = [name for name in self._drawn if name in wanted]
        together = (
            1 if len(self._number) <= ALONE_UP_TO else -(-len(self._number) // VARIANTS_A_ROUND)
        )
        variants = -(-len(drawn) // together)
        # The names are in order of strength, so each variant gets strong cards and weak ones.
        for first in range(variants):
            self._try_drawn({name: wanted[name] for name in drawn[first::variants]})
        for name in (name for name in self._bought if name in wanted):
            self._try_bought(name, wanted[name])
        self.scale = self.scale._replace(direction=direction_of(list(self._points.values())))

    def _next(self, name: str) -> float | None:
        points = self._points[name]
        price = self._curve(name).next_price()
        if name in self._bought and not any(point.taken.known for point in points):
            # Either nobody can afford it or it is not in the game, and one try tells which.
            is_new = len(points) == 1 and self.scale.low != self._today[name]
            price = self.scale.low if is_new else None
        return None if price is None else self.column.kind(round(price, 9))

    def _variant(self, prices: Mapping[str, float]) -> Plan | None:
        """None if the game refuses these prices."""
        plan = self._plan.changed(
            {self._plan.card_cell(name, self.column.name): to for name, to in prices.items()}
        )
        try:
            plan.match  # noqa: B018
        except InputError:
            return None
        return plan

    def _draw_value(self, records: Records, name: str) -> Effect:
        draws = records.counts[:, :, Count.LUCKY_DRAWS].sum(axis=0).astype(np.float64)
        values = draw_values(records.fit, [self._number[name]], np.ones(len(draws)), draws)
        return values[records.outcomes.index(self._found.measure)]

    def _try_drawn(self, prices: Mapping[str, float]) -> None:
        plan = self._variant(prices)
        if plan is None and len(prices) > 1:
            for name, price in prices.items():
                self._try_drawn({name: price})
            return
        effects = [Effect()] * len(prices)
        if plan is not None:
            records = Records(self._runner, plan, self._deals)
            effects = self._one_at_a_time(list(prices), records)
        for (name, price), effect in zip(prices.items(), effects, strict=True):
            self._points[name].append(PricePoint(price, effect.estimate()))

    def _one_at_a_time(self, names: Sequence[str], records: Records) -> list[Effect]:
        """Each card's value if it alone had changed, as the others' changes moved the average."""
        effects = [self._draw_value(records, name) for name in names]
        if records.fit.averages is None or len(names) == 1:
            return effects
        cards = [self._number[name] for name in names]
        weights = records.fit.averages[np.ix_(cards, cards)]
        before = [self._draw_value(self._base, name).value for name in names]
        changes = np.nan_to_num(np.array([effect.value for effect in effects]) - before)
        own_changes = np.linalg.lstsq(np.eye(len(cards)) - weights, changes, rcond=0.05)[0]
        shifts = (weights - np.diag(np.diagonal(weights))) @ own_changes
        return [
            effect._replace(value=round(effect.value + float(shift), 10))
            for effect, shift in zip(effects, shifts, strict=True)
        ]

    def _try_bought(self, name: str, price: float) -> None:
        point, card = PricePoint(price, Estimate()), self._number[name]
        if plan := self._variant({name: price}):
            kinds, deals = {card: self._uses.kinds_to_bar(card, True)}, range(self._deals)
            measure = self._found.measure
            sums = bar(self._runner, plan, deals, [kinds], [measure])[0][0]
            value = loss_of(sums.on_offer[measure]).estimate()
            # A card that nobody can afford is worth nothing.
            point = PricePoint(
                price, value if value.reach >= 0 else Estimate(0, 0, 0), sums.taken.share()
            )
        self._points[name].append(point)

    def priced(self, row: CardRow) -> CardRow:
        points, even, reasons = self._points.get(row.name, []), Estimate(), dict(row.reasons)
        if points:
            even = self._curve(row.name).break_even()
        if points and not even.known:
            reasons["break_even"] = self._why_none(row)
        figures = {**row.figures, "break_even": even}
        price, curve = self._today[row.name], sorted(points, key=lambda point: point.price)
        return replace(row, figures=figures, reasons=reasons, price=price, curve=curve)

    def _why_none(self, row: CardRow) -> str:
        points, side = self._points[row.name], self._curve(row.name).side
        prices = [point.price for point in points if point.value.known] or [self._today[row.name]]
        where = f"{self.column.name} from {min(prices):g} to {max(prices):g}"
        if row.bought and not any(point.taken.known for point in points):
            return "It was not on offer at any price."
        if row.bought and side <= 0:
            return f"It is not shown to be worth taking at any {where}."
        if row.bought:
            return f"It is worth taking at every {where}."
        if side:
            return f"It is {'above' if side > 0 else 'below'} the average at every {where}."
        return f"It cannot be told from the average at any {where}."
