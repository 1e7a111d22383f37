"""Playing plans into sums, a stretch at a time, with each stretch entered in the ledger."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from evenhand.execution.checkpoint import Checkpoint as Ledger
from evenhand.execution.dispatcher import BLOCK, PROCESS_SECONDS
from evenhand.execution.runner import PYTHON_COST, USUAL_COST, Runner
from evenhand.execution.tables import Tables
from evenhand.plans.plan import Plan
from evenhand.plans.varying import identity
from reports.stats.estimates import Floats, Ratio
from reports.stats.figures import Parts, per_deal
from reports.stats.setting import Setting
from reports.stats.tally import BLOCK as LARGEST_UNIT
from reports.stats.tally import Tally

Sums = dict[str, Floats]
Summariser = Callable[..., Sums]
"""From the first deal, and each plan's `dict[str, Parts]` from there on, to arrays that add up."""

SMALLEST_UNIT = 16
UNITS_A_TASK = 4
STRETCH_SECONDS = 1.0
SHORT_SECONDS = 0.25


@dataclass
class _Account:
    """The sums so far of some deals."""

    key: str
    left: range
    sums: Sums


class BlockSummer:
    """Deals are summed in units of a fixed size, so no sum depends on where play was broken off.

    Only the number of units in a stretch follows the clock. `away` says that there is a cluster.
    """

    def __init__(self, runner: Runner, ledger: Ledger | None = None, *, away: bool = False) -> None:
        self.runner, self._away = runner, away
        self._ledger = ledger if ledger and ledger.keeps else None
        self._settings: dict[object, Setting] = {}
        self._units = 1

    def setting(self, plan: Plan) -> Setting:
        """A setting with this plan's seats, sides and players. Its rules may be another's."""
        key = (plan.game, plan.variant.sides, tuple(bot.name for bot in plan.match.bots))
        if key not in self._settings:
            self._settings[key] = plan.setting
        return self._settings[key]

    def sums(self, plans: Sequence[Plan], deals: range, summarise: Summariser) -> Sums:
        """Play the deals under each plan, but for those that the ledger already has."""
        account, unit = self._open(plans, deals), min(map(self._unit, plans))
        settings = list(map(self.setting, plans))
        most = max(BLOCK // (unit * max(setting.rotations for setting in settings)), 1)
        # The runner shares Python's play among processes only if it is long enough.
        is_compiled = self.runner.program(plans[0]).is_compiled
        aim = STRETCH_SECONDS if is_compiled else 1.5 * PROCESS_SECONDS
        while stretch := account.left[: unit * min(self._units, most)]:
            began = time.monotonic()
            tables = [self.runner.tables(plan, len(stretch), stretch.start) for plan in plans]
            seconds = time.monotonic() - began
            if seconds < aim and len(stretch) == unit * self._units:
                self._units *= 2
            elif seconds > 4 * aim:
                self._units = max(self._units // 2, 1)
            self._enter(account, stretch, _by_unit(settings, tables, stretch, unit, summarise))
            del tables  # Or two stretches would be held at once.
        return account.sums

    def each(self, wanted: Sequence[tuple[Plan, range]], summarise: Summariser) -> Iterator[Sums]:
        """The sums for each plan and its deals, in order. A cluster works on many at once."""
        if self._away:
            yield from self._at_once(self.runner.each, wanted, summarise)
            return
        runner = self.runner
        for index, (plan, deals) in enumerate(wanted, 1):
            before, began = runner.progress.done, time.monotonic()
            sums = self.sums([plan], deals, summarise)
            was_played = runner.progress.done - before >= len(deals)
            is_short = was_played and time.monotonic() - began < SHORT_SECONDS
            yield sums
            is_worth_it = is_short and 1 < runner.jobs <= (len(wanted) - index) / 4
            if is_worth_it and runner.program(plan).is_compiled:
                yield from self._at_once(runner.each_in_a_thread, wanted[index:], summarise)
                return

    def _at_once(
        self, crew: Any, wanted: Sequence[tuple[Plan, range]], summarise: Summariser
    ) -> Iterator[Sums]:
        work = [(plan, self._open([plan], deals), self._unit(plan)) for plan, deals in wanted]
        lefts = [account.left for _, account, _ in work]
        results = crew(
            _task,
            (
                (plan, self.setting(plan), stretch, unit, summarise)
                for (plan, _, unit), left in zip(work, lefts, strict=True)
                for stretch in _cut(left, unit * UNITS_A_TASK)
            ),
        )
        for _, account, unit in work:
            for stretch in _cut(account.left, unit * UNITS_A_TASK):
                self._enter(account, stretch, next(results))
            yield account.sums
        next(results, None)

    def _unit(self, plan: Plan) -> int:
        """In deals: fewer for slow play, so that little is ever at stake."""
        cost = plan.cost * (1 if self.runner.program(plan).is_compiled else PYTHON_COST)
        return max(LARGEST_UNIT >> int(cost / USUAL_COST).bit_length(), SMALLEST_UNIT)

    def _open(self, plans: Sequence[Plan], deals: range) -> _Account:
        if self._ledger is None:
            return _Account("", deals, {})
        key = f"{'+'.join(map(identity, plans))}/{deals.start}-{deals.stop}"
        saved = self._ledger.get(key) or {"done": deals.start, "sums": {}}
        rotations = sum(plan.match.rotations for plan in plans)
        self.runner.progress.expect((deals.start - saved["done"]) * rotations)
        sums = {name: np.array(part, np.float64) for name, part in saved["sums"].items()}
        return _Account(key, range(saved["done"], deals.stop), sums)

    def _enter(self, account: _Account, stretch: range, units: Sequence[Sums]) -> None:
        account.sums = reduce(added, units, account.sums)
        account.left = account.left[len(stretch) :]
        if self._ledger:
            sums = {name: part.tolist() for name, part in account.sums.items()}
            self._ledger.put(account.key, {"done": stretch.stop, "sums": sums})


def _cut(deals: range, size: int) -> Iterator[range]:
    return (deals[start : start + size] for start in range(0, len(deals), size))


def _task(
    runner: Runner, plan: Plan, setting: Setting, deals: range, unit: int, summarise: Summariser
) -> list[Sums]:
    tables = runner.tables(plan, len(deals), deals.start)
    return _by_unit([setting], [tables], deals, unit, summarise)


def _by_unit(
    settings: Sequence[Setting],
    tables: Sequence[Tables],
    deals: range,
    unit: int,
    summarise: Summariser,
) -> list[Sums]:
    arms = list(zip(settings, tables, strict=True))
    return [
        summarise(deals[start], *(_parts(*arm, start, unit) for arm in arms))
        for start in range(0, len(deals), unit)
    ]


def _parts(setting: Setting, tables: Tables, first_deal: int, deals: int) -> dict[str, Parts]:
    start, stop = first_deal * setting.rotations, (first_deal + deals) * setting.rotations
    seats = tables.seats.iloc[start * setting.seats : stop * setting.seats]
    return per_deal(setting, tables.games.iloc[start:stop], seats)


def added(left: Sums, right: Sums) -> Sums:
    return {name: left[name] + part if left else part for name, part in right.items()}


def packed(ratio: Ratio) -> Floats:
    return np.array(list(vars(ratio).values()), np.float64)


def unpacked(sums: Any) -> Ratio:
    deals, *others = map(float, sums)
    return Ratio(int(deals), *others)


def ratio_sums(first_deal: int, parts: Mapping[str, Parts]) -> Sums:
    return {name: packed(Ratio.of(*pair)) for name, pair in parts.items()}


def tally_of(setting: Setting, deals: int, sums: Sums) -> Tally:
    ratios = {name: unpacked(part) for name, part in sums.items()}
    return Tally(setting, deals * setting.rotations, ratios)
