"""How often seats are offered each option and take it, and how early and how surely."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.plans.prices import declared_price
from evenhand.studies.choices.arrays import EVERY_SEAT, Grouping, batch_size
from reports.stats.estimates import Estimate, Ratio, wilson
from simulate.decks.schema import Row, Schema
from simulate.model.sheets import DECK
from simulate.play.options import Option
from simulate.watchers.options import OPTION_WATCHER, Count, OptionRecorder, Order, Tracked

Orders = Callable[[Plan, range], NDArray[np.int8]]
"""By deal, rotation, seat and place, or in any shape that broadcasts to that."""


class Offers(NamedTuple):
    offered: Ratio = Ratio()
    """Of all seats, those that could choose it at some time in the game."""
    taken: Ratio = Ratio()
    """Of those, the ones that did,"""
    at_first_chance: Ratio = Ratio()
    """and that did so the first time that they could."""
    times: Ratio = Ratio()
    """By a seat that was offered it."""
    first_turn: Ratio = Ratio()
    preferred: int = 0
    passed_over: int = 0

    def figures(self) -> dict[str, Estimate]:
        # A game's decisions are not independent, so no more count than there were deals.
        met = min(self.preferred + self.passed_over, self.taken.deals)
        share = self.preferred / max(self.preferred + self.passed_over, 1)
        return {
            "offered": self.offered.share(),
            "taken": self.taken.share(),
            "at_first_chance": self.at_first_chance.share(),
            "preferred": wilson(share * met, met),
            "times": self.times.mean(),
            "first_turn": self.first_turn.mean(),
        }


def recorder(
    plan: Plan, deals: range, tracked: Tracked, orders: Orders | None = None, **more: Any
) -> OptionRecorder:
    """For a task. With no `orders`, every seat is free."""
    shape = (len(deals), plan.match.rotations, plan.variant.seats, len(tracked))
    given = orders(plan, deals) if orders else np.int8(Order.FREE)
    return OptionRecorder(tracked, np.broadcast_to(given, shape), **more)


def count_offers(
    runner: Runner, plan: Plan, deals: range, tracked: Tracked, by: Grouping = EVERY_SEAT
) -> dict[int, dict[int, Offers]]:
    """By group and place."""
    make = partial(recorder, tracked=tracked, likes=likes_of(plan, [own[0] for own in tracked]))
    size = batch_size(runner, plan, 2 * OptionRecorder.BYTES * len(tracked))
    return runner.sum(Task([plan], deals, partial(_offers, by=by), size, OPTION_WATCHER, make))


def _offers(batch: Batch, *, by: Grouping) -> dict[int, dict[int, Offers]]:
    found: dict[int, dict[int, Offers]] = {}
    notes = batch.recorder
    preferred, passed = notes.counts[[Count.PREFERRED, Count.PASSED_OVER], 0].astype(int).tolist()
    for group, is_in in by.masks(batch).items():
        offered = notes.offered & is_in[..., None]
        parts = (True, notes.times > 0, notes.taken_at_once, notes.times, notes.first_turn)
        offers, takes, at_once, times, turns = ((offered * part).sum((1, 2)).T for part in parts)
        seats = is_in.sum((1, 2))
        found[group] = {
            place: Offers(
                Ratio.of(own, seats),
                Ratio.of(takes[place], own),
                Ratio.of(at_once[place], own),
                Ratio.of(times[place], own),
                Ratio.of(turns[place], takes[place]),
                preferred[place],
                passed[place],
            )
            for place, own in enumerate(offers)
        }
    return found


def likes_of(plan: Plan, options: Sequence[Option]) -> list[tuple[int, float]]:
    """For each option, a number that it shares with its like, and its price or else 0.

    Its like are the options of its kind. Cards with a price are of several sorts, such as money
    and actions, so theirs must also be of the same types and leave the same cells empty.
    """
    prices = {one: declared_price(plan, one) for one in {option.table for option in options} if one}
    kinds: list[Hashable] = [one.slot and (one.kind, one.slot) for one in options]
    sorts, costs = list(kinds), [0.0] * len(options)
    for place, option in enumerate(options):
        if price := prices.get(option.table):
            costs[place] = price.of(row := plan.variant.sheets[option.table].rows[option.number])
            if option.table == DECK:
                sorts[place] = kinds[place], _sort_of(row, plan.tables.schemas[DECK])
    members: dict[Hashable, dict[Hashable, int]] = {}
    for kind, sort in zip(kinds, sorts, strict=True):
        own = members.setdefault(kind, {})
        own[sort] = own.get(sort, 0) + 1
    largest = {kind: max(own, key=own.__getitem__) for kind, own in members.items()}
    numbers: dict[Hashable, int] = {}
    return [
        (numbers.setdefault(sort if members[kind][sort] > 1 else largest[kind], len(numbers)), cost)
        for kind, sort, cost in zip(kinds, sorts, costs, strict=True)
    ]


def _sort_of(row: Row, schema: Schema) -> Hashable:
    columns = [one for one in schema.columns if not (one.part_of or one.group)]
    types = [row[one.name] for one in columns if one.kind not in (int, float, bool, str)]
    return row.get("deck"), *types, *(row.get(one.name) in (None, "") for one in columns)
