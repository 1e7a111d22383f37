"""The one loop that plays plans and sums them, keeping its sums in the study's checkpoint.

Deals are summed in batches of a fixed size and in order, so no sum depends on the machine, or on
where play was broken off. Only how many batches are played in one step follows the clock.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, repeat
from typing import Any, TypeVar

from evenhand.execution.cost import USUAL_COST, USUAL_GAMES, move_cost, usual_games
from evenhand.execution.dispatcher import BLOCK, PROCESS_SECONDS, TASKS_A_SLOT, Dispatcher
from evenhand.execution.repeats import by_training, pooled
from evenhand.execution.tables import Tables, tables_of
from evenhand.execution.tasks import Batch, MakesRecorder, Task, rows_of, tally
from evenhand.execution.totals import Rows, Total
from evenhand.execution.training import MOST_HELD, learners, train_together, trained
from evenhand.plans.plan import TRAININGS, Plan
from evenhand.plans.varying import identity
from evenhand.storage.checkpoint import Checkpoint
from reports.stats.setting import Setting
from reports.stats.tally import BLOCK as LARGEST_BATCH
from reports.stats.tally import Tally
from simulate.errors import InputError, PlayError
from simulate.model.strategy import Bot
from simulate.play.columns import Columns
from simulate.play.digests import code_digest
from simulate.play.program import with_advisers

T = TypeVar("T")
Kind = TypeVar("Kind", bound=Total[Any])
SMALLEST_BATCH = 16
MOST_BATCHES_A_CALL = 4  # Of those that are handed to a thread or to a cluster's worker.
STEP_SECONDS = 1.0
SHORT_SECONDS = 0.25
TRAININGS_A_CORE = 8  # In one go, so that few cores wait for the last.
TRAINED_FURTHER = (
    f"Players who learn are trained further for each set of rules that is compared, {TRAININGS} "
    "times over, and the intervals count the luck of that training."
)


class Runner(Dispatcher):
    """Use it in a `with` block, one for a whole study. No result depends on `jobs`."""

    def __init__(self, *where: Any, **how: Any) -> None:
        super().__init__(*where, **how)
        self.checkpoint = Checkpoint()
        self.tells_of_trainings = True
        self._settings: dict[object, Setting] = {}
        self._code_digests: dict[object, str] = {}
        self._keys = Counter[str]()
        self._batches_a_step = 1

    def ready(self, plan: Plan) -> Plan:
        """The plan with its learned players trained, or adapted from those of the plan as given."""
        return trained(plan, self)

    def usual_deals(self, plan: Plan, games: int = USUAL_GAMES) -> int:
        """The deals to play when nobody says."""
        return plan.deals(usual_games(self, plan, games))

    def setting(self, plan: Plan) -> Setting:
        """A setting with this plan's seats, sides and players. Its rules may be another's."""
        values = [tuple(label.values.values()) for label in plan.variant.layout.labels.values()]
        players = tuple(bot.name for bot in plan.match.bots)
        key = (plan.game, plan.variant.sides, plan.rotate, players, *values)
        if key not in self._settings:
            self._settings[key] = plan.setting
        return self._settings[key]

    def tally(self, plan: Plan, deals: int, first_deal: int = 0) -> Tally:
        total = self.sum(Task([plan], range(first_deal, first_deal + deals), tally))
        return replace(total, setting=plan.setting)

    def rows(self, task: Task[T]) -> tuple[Tables, T]:
        """The tables of a task's one plan, as well as its sum."""
        (plan,), deals = task.plans, task.deals
        if not (self.checkpoint.keeps or task.plays_batches_singly):  # Spare a copy of the rows.
            self.progress.expect_at_least(len(deals) * task.rotations)
            columns = self.columns(plan, len(deals), deals.start)
            whole = Batch(plan, deals, self.setting(plan), lambda: (columns, None))
            return whole.tables, task.summarise(whole)
        rows = self._begin(task, Rows)
        (total,) = self._play([rows])
        return tables_of(plan.match, rows.columns), total

    def sum(self, task: Task[T]) -> T:
        (total,) = self.sums([task])
        return total

    def sums(self, tasks: Iterable[Task[T]]) -> Iterator[T]:
        """Each task's sum, in order. Cores or a cluster's workers take many small ones at once."""
        groups = list(map(by_training, tasks))
        if self.tells_of_trainings and any(len(group) > 1 for group in groups):
            self.notify([TRAINED_FURTHER])
        totals = self._play([self._begin(task, Total) for group in groups for task in group])
        return (pooled(list(islice(totals, len(group)))) for group in groups)

    def _play(self, sums: Sequence[Total[T]]) -> Iterator[T]:
        self.progress.expect_at_least(sum(len(one.left) * one.task.rotations for one in sums))
        for group in self._trained_together(sums):
            parts = [group]
            try:
                train_together((plan for one in group if one.left for plan in one.task.plans), self)
            except (InputError, PlayError):
                # It is met again in its own task's turn, where the study can say which that is.
                parts = [[one] for one in group]
            for part in parts:
                yield from self._play_trained(part)

    def _trained_together(self, sums: Sequence[Total[T]]) -> Iterator[Sequence[Total[T]]]:
        """The tasks in groups, whose learned players fit in memory and keep every core busy."""
        start = players = 0
        for stop, one in enumerate(sums, 1):
            players += sum(bool(one.left and learners(plan)) for plan in one.task.plans)
            if stop == len(sums) or (players and players >= self._trainings_at_once):
                yield sums[start:stop]
                start, players = stop, 0

    @property
    def _trainings_at_once(self) -> int:
        cores = self.jobs if self._scheduler is None else self._cluster.slots
        return max(MOST_HELD, TRAININGS_A_CORE * cores)

    def _play_trained(self, sums: Sequence[Total[T]]) -> Iterator[T]:
        if self._scheduler is not None:
            batches, slots = sum(len(one.steps(1)) for one in sums), self._cluster.slots
            # Too few batches are played one by one, with each one's rows shared out.
            if batches >= slots or len(sums) > 1 or any(one.task.recorder for one in sums):
                each = min(max(batches // (TASKS_A_SLOT * slots), 1), MOST_BATCHES_A_CALL)
                yield from self._at_once(self.each, sums, each)
                return
        for done, one in enumerate(sums, 1):
            began, is_new = time.monotonic(), one.left == one.task.deals
            self._in_steps(one)
            is_short = is_new and time.monotonic() - began < SHORT_SECONDS
            yield one.take()
            is_worth_threads = is_short and 1 < self.jobs <= (len(sums) - done) / 4
            if is_worth_threads and all(self._is_compiled(later.task) for later in sums[done:]):
                yield from self._at_once(self.each_in_a_thread, sums[done:], MOST_BATCHES_A_CALL)
                return

    def _is_compiled(self, task: Task[Any]) -> bool:
        return all(self.program(plan, task.watcher).is_compiled for plan in task.plans)

    def _begin(self, task: Task[Any], kind: type[Kind]) -> Kind:
        """The task, with what the checkpoint has of it."""
        if not task.deals:
            raise ValueError("A task needs some deals.")
        key = ""
        if self.checkpoint.keeps:
            plans = "+".join(map(self._key_of, task.plans))
            key = f"{task.function.__name__}/{plans}/{task.deals.start}-{task.deals.stop}"
            # A study asks for the same tasks in the same order, which tells like ones apart.
            self._keys[key] += 1
            key += f"/{self._keys[key]}"
        size = task.batch_size or self._batch_size(task)
        total = kind(task, size, self.setting(task.plans[0]), self.checkpoint, key)
        self.progress.done += (len(task.deals) - len(total.left)) * task.rotations
        return total

    def _key_of(self, plan: Plan) -> str:
        """Its data and its code, since a study may seat players that it was not given."""
        strategies = tuple(bot.strategy for bot in with_advisers(plan.entrants))
        if (code := (plan.game, strategies)) not in self._code_digests:
            untrained = [Bot(strategy.name, strategy) for strategy in strategies]
            self._code_digests[code] = code_digest(plan.game, untrained)
        key = identity(plan) + self._code_digests[code][:8]
        return key if plan.trainings is None else f"{key}{list(plan.trainings)}"

    def _batch_size(self, task: Task[Any]) -> int:
        """Fewer deals for slow play, so that little is ever at stake, and for many plans."""
        slowness = max(move_cost(self, plan) for plan in task.plans) / USUAL_COST
        crowding = task.rotations * LARGEST_BATCH / (4 * BLOCK)
        return max(LARGEST_BATCH >> int(max(slowness, crowding)).bit_length(), SMALLEST_BATCH)

    def _in_steps(self, one: Total[Any]) -> None:
        """Play one task on all cores, in steps that take about a second."""
        task = one.to_play
        most = 1 if task.plays_batches_singly else max(BLOCK // one.batch_size // task.rotations, 1)
        while one.left:
            # Python's play is shared among processes only if it is long enough.
            aim = STEP_SECONDS if self._is_compiled(task) else 1.5 * PROCESS_SECONDS
            batches = min(self._batches_a_step, most) if self.checkpoint.keeps else most
            step, began = one.left[: one.batch_size * batches], time.monotonic()
            results = _summarised(self, task, step, one.batch_size)
            seconds = time.monotonic() - began
            if seconds < aim and len(step) == one.batch_size * self._batches_a_step:
                self._batches_a_step *= 2
            elif seconds > 4 * aim:
                self._batches_a_step = max(batches // 2, 1)
            one.add(step, results)

    def _at_once(
        self, each: Callable[..., Any], sums: Sequence[Total[T]], size: int
    ) -> Iterator[T]:
        """Hand out calls of `size` batches each, to threads or to a cluster."""
        calls = []
        for one in (one for one in sums if one.left):
            task = replace(one.to_play, plans=[self.ready(plan) for plan in one.task.plans])
            calls += [(task, step, one.batch_size) for step in one.steps(size)]
        results = each(_summarised, calls)
        for one in sums:
            for step in one.steps(size):
                one.add(step, next(results))
            if one is sums[-1]:
                next(results, None)  # So that the pool ends even if the caller asks no further.
            yield one.take()


def _columns(runner: Runner, plan: Plan, deals: range) -> Columns:
    return runner.columns(plan, len(deals), deals.start)


def _summarised(runner: Runner, task: Task[T], step: range, batch_size: int) -> list[T]:
    """Play some of a task's deals, wherever this runs, and summarise each batch of them."""

    played: dict[Plan, Columns] = {}
    if 1 < runner.shares <= TASKS_A_SLOT * len(task.plans) and not task.plays_batches_singly:
        # A cluster takes a plan for each worker. A plan with a fault is played again when read.
        with suppress(InputError, PlayError):
            each = runner.each(_columns, [(plan, step) for plan in task.plans])
            played.update(zip(task.plans, each, strict=True))

    def whole_step(plan: Plan) -> Columns:
        if plan not in played:
            played[plan] = _columns(runner, plan, step)
        return played[plan]

    def play(plan: Plan, make: MakesRecorder | None, deals: range) -> tuple[Columns, Any]:
        if not task.plays_batches_singly:
            each = plan.match.rotations
            return rows_of(whole_step(plan), deals.start * each, len(deals) * each), None
        recorder = make(plan, deals) if make else None
        return runner.columns(
            plan,
            len(deals),
            deals.start,
            task.watcher,
            lambda worker: recorder is not None and recorder.open(worker.notes),
        ), recorder

    def batches(deals: range) -> Iterator[Batch]:
        makers = task.recorder if isinstance(task.recorder, Sequence) else repeat(task.recorder)
        for plan, make in zip(task.plans, makers, strict=False):
            yield Batch(plan, deals, runner.setting(plan), partial(play, plan, make, deals))

    starts = range(0, len(step), batch_size)
    return [task.summarise(*batches(step[start : start + batch_size])) for start in starts]
