"""Seeking cards that combine: all pairs are screened at once, and the likeliest tried afresh.

The shuffle decides who has a drawn card. For a bought card, each side draws lots before the game.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.studies.cards.arrays import Packed, batch_size, blocks_in, outcomes_of
from evenhand.studies.cards.choices import Kinds, under_orders, watch_uses
from evenhand.studies.cards.recording import Records, recording
from reports.stats.cards.pairs import (
    Confirmation,
    Measured,
    Pair,
    Places,
    Screen,
    judged,
    measure_pairs,
)
from reports.stats.cards.strength import Strengths
from reports.stats.estimates import Estimate, Floats
from simulate.decks.schema import copies
from simulate.watchers.card_choices import CHOICE_WATCHER, Order
from simulate.watchers.card_records import Count

MOST_SCREENED = 100
MOST_DRAWN_PAIRS = 12
MOST_BOUGHT_PAIRS = 6  # Each takes a batch of its own.
MOST_STAPLE_PAIRS = 2
LOTS_A_SIDE = 2.5  # The cards that a side is told to take or to leave, in the screen.
LIKELY = 2.0  # In standard errors.

T = TypeVar("T")
Blocks = dict[int, tuple[Packed, ...]]
Lot = tuple[float, Order, Order]
"""For one card: the chance of winning the lot, and the orders of the winners and the losers."""


def to_screen(runner: Runner, plan: Plan, deals: int) -> list[int]:
    """Past the limit, the cards that are drawn most and do most, as half of a combination does."""
    cards = [card for card, row in enumerate(plan.variant.rows) if copies(row)]
    if len(cards) <= MOST_SCREENED:
        return cards
    pilot = Records(runner, plan, -(-deals // 5))
    draws = pilot.counts[:, :, Count.LUCKY_DRAWS].sum(axis=0)
    promise = np.nan_to_num(pilot.fit.values[:, 0] * np.sqrt(draws), nan=-np.inf)
    return sorted(sorted(cards, key=lambda card: -promise[card])[:MOST_SCREENED])


def find_pairs(
    runner: Runner,
    plan: Plan,
    found: Strengths,
    records: Records,
    screened: Sequence[int],
    trial_deals: int,
    only: Sequence[str] = (),
) -> Strengths:
    """`records` has screened the drawn cards. Bought ones take as many deals again."""
    names = [str(row["name"]) for row in plan.variant.rows]
    drawn = {row.name for row in found.rows if not row.bought and row.worth.known}

    def likeliest(screen: Screen, cards: Sequence[int]) -> list[tuple[tuple[str, str], float]]:
        pairs = [
            ((names[cards[a]], names[cards[b]]), size)
            for (a, b), size in screen.ranking(plan.setting.for_score)
        ]
        return [(pair, size) for pair, size in pairs if not only or {*pair} & {*only}]

    ranking = likeliest(records.screen, screened) if records.screen else []
    wanted = [pair for pair, _ in ranking if {*pair} <= drawn][:MOST_DRAWN_PAIRS]
    lots = _Lots(runner, plan, found)
    if len(lots.kinds) > 1:
        screen = lots.screen(range(records.deals))
        likely = likeliest(screen, list(lots.kinds))
        likely = likely[:1] + [(pair, size) for pair, size in likely[1:] if size > LIKELY]
        # A staple goes with any card, so its pairs must not take every place.
        of_staples = [pair for pair, _ in likely if lots.staples & {*pair}][MOST_STAPLE_PAIRS:]
        wanted += [pair for pair, _ in likely if pair not in of_staples][:MOST_BOUGHT_PAIRS]
    fresh = range(records.deals, records.deals + max(records.deals // 2, 1))
    pairs = _confirm(runner, plan, found, lots, wanted, fresh, trial_deals)
    tried = len(drawn & {names[card] for card in screened}) + len(lots.kinds)
    return replace(found, pairs=pairs, screened=tried)


def confirm_pairs(
    runner: Runner, plan: Plan, found: Strengths, wanted: Sequence[tuple[str, str]], deals: range
) -> list[Pair]:
    """Try given pairs: all the drawn ones on these deals at once, and each bought one by itself."""
    return _confirm(runner, plan, found, _Lots(runner, plan, found), wanted, deals, len(deals))


def _confirm(
    runner: Runner,
    plan: Plan,
    found: Strengths,
    lots: "_Lots",
    wanted: Sequence[tuple[str, str]],
    deals: range,
    trial_deals: int,
) -> list[Pair]:
    number = {str(row["name"]): card for card, row in enumerate(plan.variant.rows)}
    bought = [pair for pair in wanted if all(number[name] in lots.kinds for name in pair)]
    drawn, rotations = [pair for pair in wanted if pair not in bought], plan.match.rotations
    measured: list[tuple[Pair, Measured]] = []
    if drawn:
        cards = sorted({number[name] for pair in drawn for name in pair})
        places = [(cards.index(number[a]), cards.index(number[b])) for a, b in drawn]
        summarise = partial(_by_draws, whole=deals, cards=cards, pairs=places)
        blocks = runner.sum(recording(runner, plan, deals, summarise))
        pairs = [Pair(pair, Estimate(), games=len(deals) * rotations) for pair in drawn]
        measured += zip(pairs, _measured(plan, blocks, places), strict=True)
    for a, b in bought:
        blocks = lots.confirm([number[a], number[b]], range(deals.start, deals.start + trial_deals))
        pair = Pair((a, b), Estimate(), bought=True, games=trial_deals * rotations)
        measured.append((pair, _measured(plan, blocks, [(0, 1)])[0]))
    margin = found.margin if found.measure == plan.setting.result else 0
    return [
        replace(pair, wins=tuple(cell.scaled(plan.setting.sign) for cell in pair.wins))
        for pair in judged(measured, margin, lots.staples)
    ]


def _measured(plan: Plan, blocks: Blocks, pairs: Sequence[Places]) -> list[Measured]:
    confirmations = [Confirmation(*sums) for _, sums in sorted(blocks.items())]
    return measure_pairs(confirmations, pairs, plan.setting.for_score)


def _confirmations(batch: Batch, whole: range, luck: Floats, pairs: Sequence[Places]) -> Blocks:
    """`luck` is by game, side and card."""
    outcomes = outcomes_of(batch)
    wins, leads = outcomes[..., 0], np.zeros(outcomes.shape[:2])
    upsets: NDArray[Any]
    if batch.setting.for_score:
        leads, upsets = wins, np.zeros(wins.shape, np.bool_)
    elif batch.plan.game.score and wins.shape[1] > 1:
        scores = outcomes[..., 1]
        second, best = np.sort(scores, axis=1)[:, -2:, None].transpose(1, 0, 2)
        # With more than two sides, a lead over the best rival would not add up over cards.
        rivals = (scores.sum(axis=1, keepdims=True) - scores) / (wins.shape[1] - 1)
        leads = scores - rivals
        upsets = ((scores < best) & (wins > 0)) | ((scores > second) & (wins < 1))
    else:
        upsets = np.ones(wins.shape, np.bool_)
    return {
        block: tuple(
            Confirmation.of(
                luck[games].reshape(-1, luck.shape[2]),
                pairs,
                *(part[games].ravel() for part in (wins, leads, upsets)),
            )
        )
        for block, games in blocks_in(batch, whole)
    }


def _by_draws(batch: Batch, *, whole: range, cards: list[int], pairs: Sequence[Places]) -> Blocks:
    batch.recorder.close()
    return _confirmations(batch, whole, batch.recorder.luck[..., cards], pairs)


class _Lots:
    """Bought cards as an experiment: lots say whether a side gets each, whatever it would choose.

    Players may never find a combination by themselves, so a card that they seldom take is forced
    on them. One that they mostly take is left free. Those who lose the lot are barred from it.
    """

    def __init__(self, runner: Runner, plan: Plan, found: Strengths) -> None:
        self._runner, self._plan = runner, plan
        number = {str(row["name"]): card for card, row in enumerate(plan.variant.rows)}
        rows = [row for row in found.rows if row.bought and row["offered"].value > 0]
        # Every seat has its starting cards, and a staple that scores is the aim of any plan.
        rows = [row for row in rows if not (row.starting or (row.is_staple and row.scores_owned))]
        self.staples = {row.name for row in rows if row.is_staple}
        self._staple_cards = {number[name] for name in self.staples}
        rows = sorted(rows, key=lambda row: -row["offered"].value)[:MOST_SCREENED]
        self._is_popular = {number[row.name]: row["taken"].value > 0.5 for row in rows}
        self.kinds: Kinds = {}
        if rows:
            uses = watch_uses(runner, plan)
            self.kinds = {card: uses.kinds_to_bar(card, True) for card in sorted(self._is_popular)}

    def screen(self, deals: range) -> Screen:
        """A side gets orders about only a few cards, so that games stay much as they are."""
        rare = min(LOTS_A_SIDE / len(self.kinds), 0.5)
        lots: list[Lot] = []
        for card in self.kinds:
            barred = rare / 2 if card in self._staple_cards else rare
            is_popular = self._is_popular[card]
            lots.append(
                (1 - barred, Order.FREE, Order.BARRED)
                if is_popular
                else (rare, Order.FORCED, Order.FREE)
            )
        return Screen(*self._play(self.kinds, lots, deals, partial(_screen_lots, lots=lots)))

    def confirm(self, cards: Sequence[int], deals: range) -> Blocks:
        lots = [
            (0.5, Order.FREE if self._is_popular[card] else Order.FORCED, Order.BARRED)
            for card in cards
        ]
        kinds = {card: self.kinds[card] for card in cards}
        return self._play(kinds, lots, deals, partial(_by_lots, whole=deals, lots=lots))

    def _play(
        self, kinds: Kinds, lots: Sequence[Lot], deals: range, summarise: Callable[..., T]
    ) -> T:
        recorder = partial(under_orders, kinds=kinds, orders=partial(_orders, lots=lots))
        size = batch_size(self._runner, self._plan, 40 * len(kinds))
        return self._runner.sum(
            Task([self._plan], deals, summarise, size, CHOICE_WATCHER, recorder)
        )


def _winners(plan: Plan, deals: range, lots: Sequence[Lot]) -> NDArray[np.bool_]:
    """By deal, side and card. A deal's lots do not depend on the batch that it is played in."""
    shape = (len(set(plan.variant.sides)), len(lots))
    bits = np.random.PCG64(plan.seed).advance(deals.start * shape[0] * shape[1])
    return np.random.Generator(bits).random((len(deals), *shape)) < [lot[0] for lot in lots]


def _orders(plan: Plan, deals: range, lots: Sequence[Lot]) -> NDArray[np.int8]:
    _, if_won, if_lost = zip(*lots, strict=True)
    by_side = np.where(_winners(plan, deals, lots), if_won, if_lost)
    return by_side[:, None, plan.variant.sides].astype(np.int8)


def _luck(batch: Batch, lots: Sequence[Lot]) -> Floats:
    luck = _winners(batch.plan, batch.deals, lots) - np.array([lot[0] for lot in lots])
    return np.repeat(luck, batch.setting.rotations, axis=0)


def _screen_lots(batch: Batch, *, lots: Sequence[Lot]) -> tuple[Packed, ...]:
    wins = outcomes_of(batch)[..., 0].ravel()
    return tuple(Screen.of(_luck(batch, lots).reshape(len(wins), -1), wins))


def _by_lots(batch: Batch, *, whole: range, lots: Sequence[Lot]) -> Blocks:
    return _confirmations(batch, whole, _luck(batch, lots), [(0, 1)])
