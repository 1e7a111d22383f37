"""Plays whichever point was asked for last, in the background, and reports as it goes."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from evenhand.execution.progress import Progress
from evenhand.execution.repeats import training_count
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task, added
from evenhand.plans.plan import TRAININGS, Plan
from evenhand.plans.space import Position, Space
from evenhand.studies.compare import paired
from reports.stats.comparison import Comparison, Glimpse, deciding_figures
from reports.stats.estimates import Paired
from reports.stats.lengths import Lengths
from simulate.errors import InputError, PlayError
from simulate.play.referee import Stopped

STEP_SECONDS = 0.15
FIRST_DEALS, MOST_GROWTH = 2, 8
PREVIEW_SECONDS = 0.3
"""For so long, players who learn play as they are. Then they are trained for the point."""
MOST_KEPT = 500

Sums = tuple[dict[str, Paired], Lengths, Lengths]


def arm_sums(base: Batch, changed: Batch) -> Sums:
    before, after = (Lengths.of(arm.tables.games["turns"]) for arm in (base, changed))
    return paired(base, changed), before, after


class Follower:
    """`show` is called on the background thread, with the figures or with why there are none."""

    def __init__(
        self, runner: Runner, space: Space, deals: int, show: Callable[[Glimpse | str], None]
    ) -> None:
        runner.progress.close()
        runner.progress = Progress(shown=False)  # Another cell may be running by the time it plays.
        self._runner, self._space, self._deals, self._show = runner, space, deals, show
        self._adapts = bool(training_count(space.typical))
        self._kept: dict[Position, tuple[int, Sums]] = {}
        self._changed = threading.Condition()
        self._wanted: Position | None = None
        self._is_busy = False

    def ask(self, position: Position | None) -> None:
        """Break off the work in hand, and play this point if there is one."""
        with self._changed:
            self._wanted, self._runner._stop.raised = position, True
            if position is not None and not self._is_busy:
                self._is_busy = True
                threading.Thread(target=self._serve, daemon=True).start()

    def wait(self, seconds: float | None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._is_busy, seconds)

    def _serve(self) -> None:
        while (position := self._next()) is not None:
            try:
                with suppress(Stopped):
                    self._play(position)
            except (InputError, PlayError) as refusal:
                self._show(str(refusal))
            except Exception as error:  # On this thread, nobody would see it otherwise.
                self._show(f"{type(error).__name__}: {error}")

    def _next(self) -> Position | None:
        with self._changed:
            position, self._wanted, self._runner._stop.raised = self._wanted, None, False
            self._is_busy = position is not None
            self._changed.notify_all()
            return position

    def _play(self, position: Position) -> None:
        plan = self._space.plan_or_reason(position)
        if isinstance(plan, str):
            raise InputError(plan)
        if self._adapts and position not in self._kept:
            done, sums, began = 0, None, time.monotonic()
            as_learned = [one.unadapted() for one in (self._space.typical, plan)]
            while done < self._deals and time.monotonic() - began < PREVIEW_SECONDS:
                done, sums = self._step(as_learned, done, sums, max(done, FIRST_DEALS))
            self._report(position, plan, done, sums, is_adapted=False)
        done, sums = self._kept.pop(position, (0, None))
        size, began = FIRST_DEALS, time.monotonic()
        while True:
            if done < self._deals:
                step_began = time.monotonic()
                # Each step is shared among the trainings, so its size must not follow the clock.
                size = max(done, FIRST_DEALS * TRAININGS) if self._adapts else size
                done, sums = self._step([self._space.typical, plan], done, sums, size)
                pace = STEP_SECONDS / (time.monotonic() - step_began + 1e-6)
                size = max(int(size * min(pace, MOST_GROWTH)), 1)
            self._keep(position, done, sums)
            if done == self._deals or time.monotonic() - began > STEP_SECONDS:
                self._report(position, plan, done, sums)
            if done == self._deals:
                return

    def _step(self, plans: list[Plan], done: int, sums: Sums | None, size: int) -> tuple[int, Sums]:
        deals = range(done, min(done + size, self._deals))
        more = self._runner.sum(Task(plans, deals, arm_sums))
        if self._runner._stop.raised:
            raise Stopped
        return deals.stop, added(sums, more)

    def _keep(self, position: Position, done: int, sums: Sums | None) -> None:
        """So that a slider that comes back goes on from where it was."""
        if sums:
            self._kept[position] = done, sums
        if len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]

    def _report(
        self, position: Position, plan: Plan, done: int, sums: Sums | None, is_adapted: bool = True
    ) -> None:
        if sums:
            space, (pairs, before, after) = self._space, sums
            changes = space.changes(position)
            base, changed = space.typical.setting, self._runner.setting(plan)
            deciding = deciding_figures(base, changed)
            comparison = Comparison(base, changed, done, pairs, deciding, identical=not changes)
            self._show(Glimpse(changes, comparison, (before, after), self._deals, is_adapted))
