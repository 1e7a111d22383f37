"""Seeking cards and options that combine: all pairs are screened at once, and the likeliest tried.

The shuffle decides who has a drawn card. For anything that is chosen, each side draws lots.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.studies.choices.arrays import Packed, batch_size, blocks_in, outcomes_of
from evenhand.studies.choices.barring import Lot, orders_by_lot, winners_of
from evenhand.studies.choices.counting import recorder
from reports.stats.cards.pairs import (
    Confirmation,
    Measured,
    Pair,
    Places,
    Screen,
    judged,
    measure_pairs,
)
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.estimates import Estimate, Floats
from simulate.play.options import Option
from simulate.watchers.card_records import CARD_WATCHER, CardRecorder
from simulate.watchers.draws_and_options import DRAWS_AND_OPTIONS, JointRecorder
from simulate.watchers.options import OPTION_WATCHER, Order

MOST_SCREENED = 100
MOST_DRAWN_PAIRS = 12
MOST_CHOSEN_PAIRS = 6  # Each takes a batch of its own.
MOST_STAPLE_PAIRS = 2
LOTS_A_SIDE = 2.5  # The options that a side is told to take or to leave, in the screen.
LIKELY = 2.0  # In standard errors.

T = TypeVar("T")
Blocks = dict[int, tuple[Packed, ...]]


class Factor(NamedTuple):
    """A drawn card, or something that is chosen by any of `options`."""

    name: str
    card: int = 0
    options: Sequence[Option] = ()
    is_popular: bool = False
    is_staple: bool = False

    def lot(self, chance: float) -> Lot:
        """Players may never find a combination alone, so what they seldom take is forced."""
        if self.is_popular:
            return Lot(1 - chance / (1 + self.is_staple), Order.FREE, Order.BARRED)
        return Lot(chance, Order.FORCED, Order.FREE)


def chosen_factors(
    rows: Sequence[CardRow], options: Mapping[str, Sequence[Option]]
) -> list[Factor]:
    """What every plan needs, and is not too strong, is left out: it goes with anything."""
    rows = [row for row in rows if options.get(row.name) and row["offered"].value > 0]
    rows = [row for row in rows if row.too_strong or not (row.is_staple and row.scores_owned)]
    return [
        Factor(row.name, 0, options[row.name], row["taken"].value > 0.5, row.is_staple)
        for row in sorted(rows, key=lambda row: -row["offered"].value)[:MOST_SCREENED]
    ]


def find_pairs(
    runner: Runner,
    plan: Plan,
    found: Strengths,
    factors: Sequence[Factor],
    deals: int,
    trial_deals: int,
    only: Sequence[str] = (),
    screened: tuple[Screen, Sequence[str]] | None = None,
) -> Strengths:
    """`screened` is the screen of the drawn cards, with their names, if it was made already."""
    known = {factor.name: factor for factor in factors}

    def likeliest(screen: Screen, names: Sequence[str]) -> list[tuple[Factor, Factor, float]]:
        ranking = [(names[a], names[b], z) for (a, b), z in screen.ranking(plan.setting.for_score)]
        return [
            (known[first], known[second], size)
            for first, second, size in ranking
            if first in known and second in known and (not only or {first, second} & {*only})
        ]

    chosen, ranking = [one for one in factors if one.options], []
    if len(factors) > 1 and (chosen or not screened):
        lots = [one.lot(min(LOTS_A_SIDE / len(chosen), 0.5)) for one in chosen]
        sums = _play(runner, plan, factors, lots, range(deals), _screen)
        ranking = likeliest(Screen(*sums), [one.name for one in factors])
    drawn = likeliest(*screened) if screened else ranking
    wanted = [(a, b) for a, b, _ in drawn if not (a.options or b.options)][:MOST_DRAWN_PAIRS]
    by_lot = [pair for pair in ranking if pair[0].options or pair[1].options]
    likely = [(a, b) for rank, (a, b, size) in enumerate(by_lot) if size > LIKELY or not rank]
    # A staple goes with anything, so its pairs must not take every place.
    of_staples = [(a, b) for a, b in likely if a.is_staple or b.is_staple][MOST_STAPLE_PAIRS:]
    wanted += [pair for pair in likely if pair not in of_staples][:MOST_CHOSEN_PAIRS]
    fresh = range(deals, deals + max(deals // 2, 1))
    pairs = confirm_pairs(runner, plan, found, wanted, fresh, trial_deals)
    return replace(found, pairs=pairs, screened=len(factors))


def confirm_pairs(
    runner: Runner,
    plan: Plan,
    found: Strengths,
    wanted: Sequence[tuple[Factor, Factor]],
    deals: range,
    trial_deals: int,
) -> list[Pair]:
    """Try given pairs: those of drawn cards all on these deals, and each other one by itself."""
    drawn = [(a, b) for a, b in wanted if not (a.options or b.options)]
    trials = [(drawn, deals)] * bool(drawn)
    own_deals = range(deals.start, deals.start + trial_deals)
    trials += [([pair], own_deals) for pair in wanted if pair not in drawn]
    measured: list[tuple[Pair, Measured]] = []
    for pairs, played in trials:
        factors = list({one.name: one for pair in pairs for one in pair}.values())
        places = [(factors.index(a), factors.index(b)) for a, b in pairs]
        lots = [
            Lot(0.5, Order.FREE if one.is_popular else Order.FORCED, Order.BARRED)
            for one in factors
            if one.options
        ]
        summarise = partial(_confirm, whole=played, pairs=places)
        blocks = _play(runner, plan, factors, lots, played, summarise)
        games = len(played) * plan.match.rotations
        named = [
            Pair((a.name, b.name), Estimate(), bought=bool(lots), games=games) for a, b in pairs
        ]
        measured += zip(named, _measured(plan, blocks, places), strict=True)
    margin = found.margin if found.measure == plan.setting.result else 0
    staples = {one.name for pair in wanted for one in pair if one.is_staple}
    return [
        replace(pair, wins=tuple(cell.scaled(plan.setting.sign) for cell in pair.wins))
        for pair in judged(measured, margin, staples)
    ]


def _play(
    runner: Runner,
    plan: Plan,
    factors: Sequence[Factor],
    lots: Sequence[Lot],
    deals: range,
    summarise: Callable[..., T],
) -> T:
    watcher = OPTION_WATCHER if len(lots) == len(factors) else DRAWS_AND_OPTIONS
    size = batch_size(runner, plan, 50 * len(lots) + 16 * len(plan.variant.rows))
    given: dict[str, Any] = {"factors": factors, "lots": lots}
    make, summarise = partial(_recorder, **given), partial(summarise, **given)
    return runner.sum(Task([plan], deals, summarise, size, watcher if lots else CARD_WATCHER, make))


def _recorder(plan: Plan, deals: range, factors: Sequence[Factor], lots: Sequence[Lot]) -> Any:
    tracked, orders = (
        [one.options for one in factors if one.options],
        partial(orders_by_lot, lots=lots),
    )
    options = recorder(plan, deals, tracked, orders) if lots else None
    if len(lots) == len(factors):
        return options
    draws = CardRecorder(plan.variant, deals, plan.match.rotations, deals, 1)
    return JointRecorder(draws, options) if options else draws


def _luck(batch: Batch, factors: Sequence[Factor], lots: Sequence[Lot]) -> Floats:
    """By game, side and factor."""
    won = winners_of(batch.plan, batch.deals, lots) - np.array([lot.chance for lot in lots])
    luck = np.empty((len(won) * batch.setting.rotations, won.shape[1], len(factors)))
    is_chosen = np.array([bool(one.options) for one in factors])
    luck[..., is_chosen] = np.repeat(won, batch.setting.rotations, axis=0)
    if not is_chosen.all():
        (draws := getattr(batch.recorder, "draws", batch.recorder)).close()
        luck[..., ~is_chosen] = draws.luck[..., [one.card for one in factors if not one.options]]
    return luck


def _screen(batch: Batch, *, factors: Sequence[Factor], lots: Sequence[Lot]) -> tuple[Packed, ...]:
    wins = outcomes_of(batch)[..., 0].ravel()
    return tuple(Screen.of(_luck(batch, factors, lots).reshape(len(wins), -1), wins))


def _measured(plan: Plan, blocks: Blocks, pairs: Sequence[Places]) -> list[Measured]:
    confirmations = [Confirmation(*sums) for _, sums in sorted(blocks.items())]
    return measure_pairs(confirmations, pairs, plan.setting.for_score)


def _confirm(
    batch: Batch,
    *,
    whole: range,
    pairs: Sequence[Places],
    factors: Sequence[Factor],
    lots: Sequence[Lot],
) -> Blocks:
    outcomes, luck = outcomes_of(batch), _luck(batch, factors, lots)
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
