"""A task under way: its total so far, the deals that are left, and both in the checkpoint."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from io import BytesIO
from typing import Any, Generic, TypeVar

import numpy as np

from evenhand.execution.tasks import Batch, Task, added, rows_of
from evenhand.storage.checkpoint import Checkpoint
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from simulate.play.columns import Columns

T = TypeVar("T")
SAVED_BYTES_A_SECOND = 200_000  # Large sums are saved less often.


@dataclass
class Total(Generic[T]):
    task: Task[T]
    batch_size: int
    setting: Setting
    checkpoint: Checkpoint
    key: str

    def __post_init__(self) -> None:
        self.left = self.task.deals
        self.to_play: Task[Any] = self.task
        self._value: T | None = None
        self._save_after = 0.0
        self._restore()

    def steps(self, batches: int) -> list[range]:
        """The deals that are left, so many batches at a time."""
        size = self.batch_size * batches
        return [self.left[start : start + size] for start in range(0, len(self.left), size)]

    def add(self, step: range, results: Sequence[T]) -> None:
        """Take in the next deals, with a result for each batch of them."""
        self._value = reduce(added, results, self._value)
        self.left = self.left[len(step) :]
        if self.checkpoint.keeps and (not self.left or time.monotonic() >= self._save_after):
            value = dump(self._value, self.setting, kind=self.task.sum_type)
            size = self.checkpoint.put(self.key, {"done": step.stop, "sum": value})
            self._save_after = time.monotonic() + size / SAVED_BYTES_A_SECOND

    def take(self) -> T:
        """The total, which is then no longer held here."""
        value, self._value = self._value, None
        return value  # type: ignore[return-value]

    def _restore(self) -> None:
        if saved := self.checkpoint.get(self.key):
            self.left = range(saved["done"], self.left.stop)
            self._value = restore(self.task.sum_type, saved["sum"], self.setting)


class Rows(Total[T]):
    """A total that also keeps a row for each game of its one plan, with a file for each step."""

    def __post_init__(self) -> None:
        deals, each = self.task.deals, self.task.rotations
        variant = self.task.plans[0].variant
        self.columns = Columns.empty(variant, deals.start * each, len(deals) * each)
        super().__post_init__()
        self.to_play = replace(self.to_play, summarise=partial(_with_columns, self.task.summarise))

    def add(self, step: range, results: Sequence[Any]) -> None:
        for part, _ in results:
            self.columns.paste(part)
        if self.checkpoint.keeps:
            each, file = self.task.rotations, BytesIO()
            arrays = rows_of(self.columns, step.start * each, len(step) * each).arrays
            np.savez(file, allow_pickle=False, **arrays)
            self.checkpoint.put_bytes(f"{self.key}/{step.start}", file.getvalue())
        super().add(step, [result for _, result in results])

    def _restore(self) -> None:
        super()._restore()
        deal, each = self.task.deals.start, self.task.rotations
        while deal < self.left.start and (saved := self.checkpoint.get_bytes(f"{self.key}/{deal}")):
            self.columns.paste(part := Columns(deal * each, dict(np.load(BytesIO(saved)))))
            deal += len(part) // each
        if deal < self.left.start:  # A file is missing or damaged.
            self.left, self._value = self.task.deals, None


def _with_columns(summarise: Callable[[Batch], T], batch: Batch) -> tuple[Columns, T]:
    return batch.columns, summarise(batch)
