"""What a side loses when it is barred from an option: many at once by lot, or one by itself."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.execution.training import learners
from evenhand.plans.plan import Plan
from evenhand.studies.choices.arrays import batch_size, by_seat, effect_of
from evenhand.studies.choices.counting import recorder
from reports.stats.cards.strength import Effect
from reports.stats.estimates import Floats, Paired, Ratio
from simulate.model.strategy import Bot
from simulate.play.options import Option
from simulate.watchers.options import OPTION_WATCHER, OptionRecorder, Order
from strategies.habits import barred_from

FEWEST_IN_AN_ARM = 15  # Deals. A handful that all went one way would look certain.


class Lot(NamedTuple):
    """Drawn for each side before a game, to say what it is told about one option."""

    chance: float
    if_won: Order
    if_lost: Order


class Barred(NamedTuple):
    loss: Paired
    """For each side that was offered the option."""
    taken: Ratio


def winners_of(plan: Plan, deals: range, lots: Sequence[Lot]) -> NDArray[np.bool_]:
    """By deal, side and option. A deal's lots do not depend on the batch that it is played in."""
    shape = (len(set(plan.variant.sides)), len(lots))
    bits = np.random.PCG64(plan.seed).advance(deals.start * shape[0] * shape[1])
    return np.random.Generator(bits).random((len(deals), *shape)) < [lot.chance for lot in lots]


def orders_by_lot(plan: Plan, deals: range, lots: Sequence[Lot]) -> NDArray[np.int8]:
    _, if_won, if_lost = zip(*lots, strict=True)
    by_side = np.where(winners_of(plan, deals, lots), if_won, if_lost)
    return by_side[:, None, plan.variant.sides].astype(np.int8)


def screen(
    runner: Runner, plan: Plan, deals: range, options: Sequence[Option], lots: Sequence[Lot]
) -> list[Effect]:
    """For each option, what winning its lot gains a side that is offered it.

    The lots are independent, so one batch is an experiment on every option.
    """
    if not options:
        return []
    orders = partial(orders_by_lot, lots=lots)
    make = partial(recorder, tracked=[[one] for one in options], orders=orders)
    size = batch_size(runner, plan, 4 * OptionRecorder.BYTES * len(options))
    task = Task([plan], deals, partial(_by_lot, lots=lots), size, OPTION_WATCHER, make)
    return [
        effect_of(sums)
        if min(sums.base.deals, sums.changed.deals) >= FEWEST_IN_AN_ARM
        else Effect()
        for _, sums in sorted(runner.sum(task).items())
    ]


def _by_lot(batch: Batch, *, lots: Sequence[Lot]) -> dict[int, Paired]:
    teams, offered = batch.setting.teams, batch.recorder.offered
    # An order changes nothing before the first offer, so being offered is no effect of the lot.
    offered = np.stack([offered[:, :, team].any(axis=2) for team in teams], axis=2)
    results = by_seat(batch, batch.setting.result)[:, :, [team[0] for team in teams], None]
    won = winners_of(batch.plan, batch.deals, lots)[:, None]
    losers, winners = (
        np.array([(counted * results).sum((1, 2)), counted.sum((1, 2))]).T
        for counted in (offered & ~won, offered & won)
    )
    return {
        place: Paired.of(tuple(losers[place].T), tuple(winners[place].T))
        for place in range(len(lots))
    }


def on_one_side(plan: Plan, bot: Bot) -> Plan:
    """The plan with this bot on the first side, whence it rotates, and adapting if it learns."""
    others, bot = plan.entrants[0], replace(bot, adapts=True)
    entrants = tuple(others if side else bot for side in plan.variant.sides)
    return replace(plan, entrants=entrants, seats=len(entrants), rotate=True)


def arms_of(plan: Plan, bars: Sequence[Sequence[Option]]) -> list[Plan]:
    """Free play, and then each bar. Only the barred player is trained further."""
    bot, free = plan.entrants[0], replace(plan, trainings=None) if plan.trainings else plan
    plan = plan.for_comparing() if learners(plan) else plan
    return [free, *(on_one_side(plan, barred_from(plan.variant, bot, bar)) for bar in bars)]


def first_side(batch: Batch, values: Floats) -> Floats:
    """From any arm's values by deal, rotation and seat: those of this arm's first player's side."""
    lineups = np.array(batch.plan.match.lineups)
    names = np.array([bot.name for bot in batch.plan.match.bots])
    is_own = names[lineups] == names[0]
    own: Floats = (values * is_own).sum(axis=2) / is_own.sum(axis=1)
    return own


def bar_each(runner: Runner, plan: Plan, deals: range, options: Sequence[Option]) -> list[Barred]:
    """Bar a side from each option in turn. The plan has one player, who adapts to each bar."""
    arms = arms_of(plan, [[option] for option in options])
    make = [partial(recorder, tracked=[[one] for one in options])]
    make += [partial(recorder, tracked=[[one]]) for one in options]
    size = batch_size(runner, plan, 100 * len(arms) * plan.variant.seats)
    sums = runner.sum(Task(arms, deals, _losses, size, OPTION_WATCHER, make))
    return [sums[place] for place in range(len(options))]


def _losses(free: Batch, *arms: Batch) -> dict[int, Barred]:
    """An adapted player strays before the first offer, so each arm counts its own offers."""
    found, result = {}, free.setting.result
    for place, arm in enumerate(arms):
        parts = []
        for batch, at in ((arm, 0), (free, place)):
            offered = first_side(arm, batch.recorder.offered[..., at]) > 0
            results = first_side(arm, by_seat(batch, result)) * offered
            parts.append((results.sum(axis=1), offered.sum(axis=1).astype(float)))
        taken = offered & (first_side(arm, free.recorder.times[..., place]) > 0)
        found[place] = Barred(Paired.of(*parts), Ratio.of(taken.sum(axis=1), parts[1][1]))
    return found
