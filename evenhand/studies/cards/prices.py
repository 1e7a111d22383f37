"""Break-even prices of cards. Drawn ones share their variants, as one batch weighs them all."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from evenhand.plans.prices import Price
from evenhand.studies.cards.barring import bar, loss_of, options_for, watch_uses
from evenhand.studies.cards.recording import Records
from evenhand.studies.choices.prices import PriceSearch
from reports.stats.cards.prices import PricePoint
from reports.stats.cards.strength import CardRow, Effect, Strengths, draw_values
from reports.stats.estimates import Estimate
from simulate.watchers.card_records import Count
from simulate.watchers.card_uses import Uses

VARIANTS_A_ROUND = 6  # For all the drawn cards. Each variant may have to train its players again.
ALONE_UP_TO = 8  # In a deck of so few names, one card's price changes at a time.


class CardPrices(PriceSearch):
    """The cards must not be grouped. Each variant plays `deals`."""

    def __init__(
        self, runner: Runner, plan: Plan, found: Strengths, price: Price, deals: int
    ) -> None:
        super().__init__(plan, found, price, deals, self._barred)
        self._runner, self._number = runner, {name: card for card, name in enumerate(self._sheet)}

    def run(self, rows: Sequence[CardRow]) -> Strengths:
        for name in (row.name for row in rows if not row.bought and row.worth.known):
            value = self._draw_value(self._base, name).estimate()
            self._points[name] = [PricePoint(self._today(name), value)]
        return super().run(rows)

    @cached_property
    def _base(self) -> Records:
        return Records(self._runner, self._plan, self._deals)

    @cached_property
    def _uses(self) -> Uses:
        return watch_uses(self._runner, self._plan)

    def _barred(self, plan: Plan, row: CardRow) -> tuple[Estimate, Estimate]:
        arm, measure = [options_for(self._uses, self._number[row.name], True)], self._found.measure
        sums = bar(self._runner, plan, range(self._deals), [arm], [measure])[0][0]
        return loss_of(sums.on_offer[measure]).estimate(), sums.taken.share()

    def _try(self, prices: Mapping[str, float]) -> None:
        drawn, names = [name for name in prices if not self._rows[name].bought], len(self._number)
        together = 1 if names <= ALONE_UP_TO else -(-names // VARIANTS_A_ROUND)
        variants = -(-len(drawn) // together)
        # The names are in order of strength, so each variant gets strong cards and weak ones.
        for first in range(variants):
            self._try_drawn({name: prices[name] for name in drawn[first::variants]})
        super()._try({name: price for name, price in prices.items() if name not in drawn})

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
