"""Tasks that follow a game's series by turn as they play."""

from dataclasses import replace
from typing import TypeVar

from evenhand.execution.runner import SMALLEST_BATCH, Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from reports.stats.series import CurveSums, curve_sums
from simulate.watchers.series import SERIES_WATCHER, TURNS, SeriesReadings, sources_of

T = TypeVar("T")
MOST_READINGS = 1 << 24
"""In one batch, if every game were as long as can be."""
BATCH_WORK = 1 << 17
"""In games of random play."""
SAMPLED_SHARE, FEWEST_SAMPLED = 10, 200


def with_series(runner: Runner, task: Task[T]) -> Task[T]:
    """A task of one plan, watched so that its summariser can call `series_of`.

    Play in Python is left alone: a watcher would keep it from other processes, and a strategy
    from being asked in batches. `sampled_series` serves there.
    """
    (plan,) = task.plans
    is_watched = plan.variant.layout.series and runner.program(plan).is_compiled
    return _watched(task) if is_watched else task


def sampled_series(runner: Runner, plan: Plan, deals: int) -> CurveSums:
    """The curves of the first tenth of so many deals, which are played again for them."""
    if not plan.variant.layout.series:
        return {}
    sample = min(deals, max(deals // SAMPLED_SHARE, FEWEST_SAMPLED))
    return runner.sum(_watched(Task([plan], range(sample), series_of)))


def series_of(batch: Batch) -> CurveSums:
    """The summariser for every curve. There are none if the batch was not watched."""
    found: CurveSums = {}
    for number, series in enumerate(batch.setting.series if batch.recorder else ()):
        readings = batch.recorder.by_turn(number)
        found |= curve_sums(batch.setting, series, batch.tables.seats, readings)
    return found


def _watched(task: Task[T]) -> Task[T]:
    (plan,) = task.plans
    games = min(MOST_READINGS / len(TURNS) / len(sources_of(plan.variant)), BATCH_WORK / plan.cost)
    size = max(int(games) // plan.match.rotations, SMALLEST_BATCH)
    return replace(task, batch_size=size, watcher=SERIES_WATCHER, recorder=_readings)


def _readings(plan: Plan, deals: range) -> SeriesReadings:
    return SeriesReadings(plan.variant, len(deals) * plan.match.rotations)
