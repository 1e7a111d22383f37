"""What seats do when they can choose a card, and what they lose when they are barred from it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.studies.cards.arrays import batch_size, by_seat
from evenhand.studies.cards.subjects import EVERY_SEAT, Grouping
from evenhand.studies.cards.variants import seated
from reports.stats.cards.strength import Effect
from reports.stats.estimates import Paired, Ratio, wilson
from simulate.watchers.card_choices import CHOICE_WATCHER, ChoiceRecorder, Order
from simulate.watchers.card_uses import Uses

WATCHED_DEALS = 30
Kinds = Mapping[int, frozenset[int]]
"""Some cards, each with the kinds of move that choose it."""


class Offers(NamedTuple):
    offered: Ratio
    """Of all seats, those that could choose the card at some time in the game."""
    taken: Ratio
    """Of those, the ones that did."""


class Barring(NamedTuple):
    """What changed for a barred seat, on the same deals."""

    changes: dict[str, Ratio]
    """By figure."""
    on_offer: dict[str, Ratio]
    """The same, in the games in which it could choose the card."""
    taken: Ratio
    """Of those games, the ones in which it did so when free."""
    chosen: int
    still_chosen: int
    """The times that it chose the card when free, and when barred but left with nothing else."""
    changed_games: int


def watch_uses(runner: Runner, plan: Plan) -> Uses:
    """Random players are watched too, as they make the moves that good ones avoid."""
    uses = Uses(plan.variant)
    for first, each in enumerate((plan, seated(plan, "random"))):
        runner.progress.expect(WATCHED_DEALS * each.match.rotations)
        runner.columns(each, WATCHED_DEALS, first * WATCHED_DEALS, uses.watcher)
    return uses


def under_orders(
    plan: Plan,
    deals: range,
    kinds: Kinds,
    orders: Callable[[Plan, range], NDArray[np.int8]] | None = None,
) -> ChoiceRecorder:
    """A recorder for a task. `orders` are by deal, rotation, seat and card, and by default free."""
    shape = (len(deals), plan.match.rotations, plan.variant.seats, len(kinds))
    given = np.broadcast_to(orders(plan, deals) if orders else np.int8(Order.FREE), shape)
    return ChoiceRecorder(len(plan.variant.rows), kinds, given.copy())


def count_offers(
    runner: Runner, plan: Plan, deals: range, kinds: Kinds, by: Grouping = EVERY_SEAT
) -> dict[int, dict[int, Offers]]:
    """By group and card."""
    summarise, recorder = (
        partial(_offers, cards=list(kinds), by=by),
        partial(under_orders, kinds=kinds),
    )
    size = batch_size(runner, plan, 7 * len(kinds))
    return runner.sum(Task([plan], deals, summarise, size, CHOICE_WATCHER, recorder))


def _offers(batch: Batch, *, cards: Sequence[int], by: Grouping) -> dict[int, dict[int, Offers]]:
    found: dict[int, dict[int, Offers]] = {}
    for group, is_in in by.masks(batch).items():
        offered = batch.recorder.offered & is_in[..., None]
        seats, offers = is_in.sum(axis=(1, 2)), offered.sum(axis=(1, 2))
        takes = (offered & (batch.recorder.chosen > 0)).sum(axis=(1, 2))
        found[group] = {
            card: Offers(Ratio.of(offer, seats), Ratio.of(take, offer))
            for card, offer, take in zip(cards, offers.T, takes.T, strict=True)
        }
    return found


def bar(
    runner: Runner,
    plan: Plan,
    deals: range,
    arms: Sequence[Kinds],
    figures: Sequence[str] = ("win",),
    by: Grouping = EVERY_SEAT,
) -> list[dict[int, Barring]]:
    """Bar a seat from each arm's card, against one batch of free play. By arm and group.

    The seats take turns at being barred, and so do an arm's cards.
    """
    every = {card: kinds for arm in arms for card, kinds in arm.items()}
    recorders = [partial(under_orders, kinds=every)] + [
        partial(under_orders, kinds=arm, orders=partial(_barred, cards=len(arm))) for arm in arms
    ]
    places = [[list(every).index(card) for card in arm] for arm in arms]
    summarise = partial(_barrings, places=places, figures=figures, by=by)
    size = batch_size(runner, plan, 7 * len(every) + 50 * len(arms))
    plans = [plan] * len(recorders)
    sums = runner.sum(Task(plans, deals, summarise, size, CHOICE_WATCHER, recorders))
    return [sums[arm] for arm in range(len(arms))]


def _barred(plan: Plan, deals: range, cards: int) -> NDArray[np.int8]:
    player, place = np.divmod(np.array(deals) % (plan.variant.seats * cards), cards)
    is_seat = np.array(plan.match.lineups) == player[:, None, None]
    is_card = np.arange(cards) == place[:, None]
    is_barred = is_seat[..., None] & is_card[:, None, None]
    return np.where(is_barred, Order.BARRED, Order.FREE).astype(np.int8)


def _barrings(
    free: Batch, *arms: Batch, places: Sequence[Sequence[int]], figures: Sequence[str], by: Grouping
) -> dict[int, dict[int, Barring]]:
    found: dict[int, dict[int, Barring]] = {}
    masks, before = by.masks(free), {figure: by_seat(free, figure) for figure in figures}
    for number, (arm, own) in enumerate(zip(arms, places, strict=True)):
        is_barred = arm.recorder.orders == Order.BARRED
        # Both arms play alike up to the first offer, so being offered is no effect of barring.
        offered = (free.recorder.offered[..., own] & is_barred).any(axis=3)
        chosen = (free.recorder.chosen[..., own] * is_barred).sum(axis=3)
        still_chosen = (arm.recorder.chosen * is_barred).sum(axis=3)
        changes = {figure: by_seat(arm, figure) - before[figure] for figure in figures}
        found[number] = {}
        for group, is_in in masks.items():
            seats = is_barred.any(axis=3) & is_in
            found[number][group] = Barring(
                {figure: _mean(change, seats) for figure, change in changes.items()},
                {figure: _mean(change, seats & offered) for figure, change in changes.items()},
                _mean(np.minimum(chosen, 1.0), seats & offered),
                int(chosen[seats].sum()),
                int(still_chosen[seats].sum()),
                int((differences(free, arm)[..., None] & seats).sum()),
            )
    return found


def _mean(values: NDArray[np.float64], counted: NDArray[np.bool_]) -> Ratio:
    return Ratio.of(np.where(counted, values, 0).sum(axis=(1, 2)), counted.sum(axis=(1, 2)))


def differences(first: Batch, second: Batch) -> NDArray[np.bool_]:
    """By deal and rotation: whether the game came out otherwise in its result, scores or length."""
    shape = (len(first.deals), first.setting.rotations, -1)
    ours, theirs = (
        np.concatenate(
            [
                np.nan_to_num(one.columns.arrays[name], nan=-1).reshape(shape)
                for name in ("win", "score", "turns")
            ],
            axis=2,
        )
        for one in (first, second)
    )
    changed: NDArray[np.bool_] = (ours != theirs).any(axis=2)
    return changed


def effect_of(sums: Ratio | Paired) -> Effect:
    """Arms that never differed in a figure may yet do so, in deals too rare to have been seen."""
    error = sums.error or wilson(0, sums.deals).high / 2
    return Effect(sums.value, error, sums.deals, sums.training)


def loss_of(sums: Ratio) -> Effect:
    """What the barred seat lost."""
    return effect_of(sums)._replace(value=0.0 - sums.value)
