"""What a seat loses when it is barred from buying or playing a card, on the same deals."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.studies.cards.variants import seated
from evenhand.studies.choices.arrays import EVERY_SEAT, Grouping, batch_size, by_seat, effect_of
from evenhand.studies.choices.counting import recorder
from reports.stats.cards.strength import Effect
from reports.stats.estimates import Ratio
from simulate.play.options import Option
from simulate.watchers.blanks import BLANK_WATCHER
from simulate.watchers.card_records import hands_among
from simulate.watchers.card_uses import Uses
from simulate.watchers.options import OPTION_WATCHER, OptionRecorder, Order, Tracked

WATCHED_DEALS = 30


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


def options_for(uses: Uses, card: int, bought: bool) -> list[Option]:
    """Those that buy the card, or else that play it."""
    return [one for one in uses.options[card] if one.kind in uses.kinds_to_bar(card, bought)]


def bar(
    runner: Runner,
    plan: Plan,
    deals: range,
    arms: Sequence[Tracked],
    figures: Sequence[str] = ("win",),
    by: Grouping = EVERY_SEAT,
    *,
    as_blanks: bool = False,
) -> list[dict[int, Barring]]:
    """Bar a seat from each arm's card, against one batch of free play. By arm and group.

    The seats take turns at being barred, and so do an arm's cards. With `as_blanks`, a barred
    card cannot be spent by moves that do not name it either.
    """
    every = list(dict.fromkeys(tuple(card) for arm in arms for card in arm))
    hands = sorted(hands_among(plan.variant.layout.piles), key=lambda hand: hand.owner)
    blanking = partial(recorder, hands=[hand.offset for hand in hands] * as_blanks)
    recorders = [partial(recorder, tracked=every)] + [
        partial(blanking, tracked=arm, orders=partial(_barred, cards=len(arm))) for arm in arms
    ]
    places = [[every.index(tuple(card)) for card in arm] for arm in arms]
    summarise = partial(_barrings, places=places, figures=figures, by=by)
    size = batch_size(runner, plan, OptionRecorder.BYTES * len(every) + 70 * len(arms))
    watcher = BLANK_WATCHER if as_blanks else OPTION_WATCHER
    sums = runner.sum(Task([plan] * len(recorders), deals, summarise, size, watcher, recorders))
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
        chosen = (free.recorder.times[..., own] * is_barred).sum(axis=3)
        still_chosen = (arm.recorder.times * is_barred).sum(axis=3)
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


def loss_of(sums: Ratio) -> Effect:
    """What the barred seat lost."""
    return effect_of(sums)._replace(value=0.0 - sums.value)
