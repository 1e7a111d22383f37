"""Many short tasks at once, a core each, where sharing out each one would cost too much."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import TypeVar

from evenhand.execution.runner import Runner, Task

T = TypeVar("T")


class Abreast:
    """For compiled play only, as Python's threads take turns."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._helpers: list[Runner] = []

    def each(self, work: Callable[..., T], tasks: Iterable[Task]) -> Iterator[T]:
        """As `Runner.each`."""
        progress, idle = self._runner.progress, SimpleQueue[Runner]()
        helpers = self._helpers or [Runner(1, progress=False) for _ in range(self._runner.jobs)]
        self._helpers = []

        def attempt(task: Task) -> tuple[T, int]:
            helper = idle.get()
            helper.progress.done = 0
            try:
                return work(helper, *task), helper.progress.done
            finally:
                idle.put(helper)

        pool = ThreadPoolExecutor(len(helpers))
        try:
            # Leaving a runner stops its games, so that Ctrl-C or a fault ends them all.
            with ExitStack() as stoppers:
                for helper in helpers:
                    idle.put(stoppers.enter_context(helper))
                for result, games in pool.map(attempt, tasks):
                    progress.done += games
                    progress.refresh()
                    yield result
                stoppers.pop_all()
                self._helpers = helpers
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
