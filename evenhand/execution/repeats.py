"""Sharing a task's deals among several trainings of its players, so that intervals count that luck.

Each training plays a run of the deals under every plan. The runs' sums are added as any others
are, but each `Ratio` in them keeps every training's part, and takes its interval over those too.
"""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from functools import reduce
from itertools import pairwise
from typing import Any, TypeVar

from evenhand.execution.tasks import Task, added
from evenhand.execution.training import learners
from evenhand.plans.plan import Plan
from reports.stats.estimates import Ratio

T = TypeVar("T")


def training_count(plan: Plan) -> int:
    """How many trainings share the plan's deals. It is 0 unless its players are being compared."""
    return len(plan.trainings) if plan.trainings and learners(plan) else 0


def by_training(task: Task[T]) -> list[Task[T]]:
    """A task for each training that gets some deals, or the task itself if nobody is trained."""
    count = min(max(map(training_count, task.plans)), len(task.deals))
    if not count:
        return [task]
    edges = [-(-len(task.deals) * index // count) for index in range(count + 1)]
    return [
        replace(task, plans=_narrowed(task.plans, index), deals=task.deals[start:stop])
        for index, (start, stop) in enumerate(pairwise(edges))
    ]


def _narrowed(plans: Sequence[Plan], index: int) -> list[Plan]:
    narrowed = {}
    for plan in dict.fromkeys(plans):
        if plan.trainings:
            narrowed[plan] = replace(plan, trainings=plan.trainings[index : index + 1])
            vars(narrowed[plan])["match"] = plan.match  # Its sheets are not read again.
    return [narrowed.get(plan, plan) for plan in plans]


def pooled(sums: Sequence[T]) -> T:
    """The total of the sums of `by_training`'s tasks."""
    if len(sums) == 1:
        return sums[0]
    total: T = reduce(added, (_marked(part, index) for index, part in enumerate(sums)))
    return total


def _marked(sums: Any, training: int) -> Any:
    """The sums, with each ratio in them marked as this training's."""
    if isinstance(sums, Ratio):
        return sums.of_training(training)
    if isinstance(sums, dict):
        return {key: _marked(part, training) for key, part in sums.items()}
    if isinstance(sums, tuple):
        return getattr(type(sums), "_make", tuple)(_marked(part, training) for part in sums)
    if is_dataclass(sums) and not isinstance(sums, type) and hasattr(sums, "__add__"):
        names = (field.name for field in fields(sums))
        return replace(sums, **{name: _marked(getattr(sums, name), training) for name in names})
    return sums
