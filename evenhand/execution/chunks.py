"""Sharing rows among this process's threads."""

import math
import threading
import time

from simulate.errors import PlayError
from simulate.play.columns import Columns
from simulate.play.worker import Worker

CHUNK_SECONDS = 0.02
TRIAL_SECONDS = 0.5


class Chunks:
    """Hands rows out in chunks that take a moment each, whatever a game costs.

    With `patience`, it gives up after a trial if the rest would take longer than that many seconds.
    """

    def __init__(self, columns: Columns, workers: list[Worker], patience: float = math.inf) -> None:
        self._columns, self._workers, self._patience = columns, workers, patience
        self._lock = threading.Lock()
        self._faults: dict[int, PlayError] = {}
        self._began = time.perf_counter()
        self._next = self.done = 0

    @property
    def games_a_second(self) -> float:
        return self.done / (time.perf_counter() - self._began)

    def play(self) -> None:
        if len(self._workers) == 1:
            self._work(self._workers[0])
        else:
            from joblib import Parallel, delayed

            parallel = Parallel(len(self._workers), backend="threading", batch_size=1)
            parallel(map(delayed(self._work), self._workers))
        if self._faults:
            raise self._faults[min(self._faults)]
        self._columns.moves += sum(worker.job.all_moves for worker in self._workers)

    def _take(self, wanted: int) -> range:
        with self._lock:
            left = len(self._columns) - self._next
            is_tried = self.done and time.perf_counter() - self._began > TRIAL_SECONDS
            if self._faults or (is_tried and left > self._patience * self.games_a_second):
                left = 0
            size = min(wanted, -(-left // len(self._workers)))
            self._next += size
            return range(self._next - size, self._next)

    def _work(self, worker: Worker) -> None:
        size = worker.least_rows
        while chunk := self._take(size):
            began = time.perf_counter()
            try:
                worker.play(self._columns, chunk.start, chunk.stop)
            except PlayError as fault:
                # Earlier chunks run on, so the fault that is reported is always the first.
                self._faults[chunk.start] = fault
            pace = CHUNK_SECONDS / max(time.perf_counter() - began, 1e-9)
            size = max(worker.least_rows, int(len(chunk) * min(pace, 16)))
            with self._lock:
                self.done += len(chunk)
        worker.release()
