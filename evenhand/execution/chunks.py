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

    It gives up after a trial if the rest would take longer than `most_seconds`.
    """

    def __init__(
        self, columns: Columns, workers: list[Worker], most_seconds: float = math.inf
    ) -> None:
        self._columns, self._workers, self._most_seconds = columns, workers, most_seconds
        self._lock = threading.Lock()
        self._faults: dict[int, PlayError] = {}
        self._began = time.perf_counter()
        self._next = self.done = 0

    @property
    def games_a_second(self) -> float:
        return self.done / (time.perf_counter() - self._began)

    def finish(self) -> None:
        """Once every worker is done: raise the first fault, or count the moves."""
        if self._faults:
            raise self._faults[min(self._faults)]
        self._columns.moves += sum(worker.job.all_moves for worker in self._workers)

    def _take(self, wanted: int) -> range:
        with self._lock:
            left = len(self._columns) - self._next
            is_tried = self.done and time.perf_counter() - self._began > TRIAL_SECONDS
            if self._faults or (is_tried and left > self._most_seconds * self.games_a_second):
                left = 0
            size = min(wanted, -(-left // len(self._workers)))
            self._next += size
            return range(self._next - size, self._next)

    def play(self, worker: Worker) -> None:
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
