"""Other processes to play on, through joblib: this machine's, or a Dask cluster's."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from simulate.errors import InputError

CONNECT_SECONDS = 5
WORKER_SECONDS = 20
Task = tuple[Callable[..., Any], tuple[Any, ...]]


class Processes:
    """For Python strategies, which threads would only take turns at."""

    def __init__(self, slots: int) -> None:
        self.slots = slots

    def results(self, tasks: Iterable[Task]) -> Generator[Any, None, None]:
        from joblib import Parallel, delayed

        parallel = Parallel(
            self.slots,
            backend="loky",
            batch_size=1,
            return_as="generator",
            initializer=_serve,
            initargs=(os.getpid(),),
        )
        with _deaf_to_ctrl_c():
            results = parallel(delayed(work)(*arguments) for work, arguments in tasks)
        yield from results


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that this thread starts inherits this, so is not cut off while it imports."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # Started later, it would undo the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """Leave Ctrl-C and standard output to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


class Cluster:
    """`scheduler` is an address, or a `distributed.Client`, which is left open."""

    def __init__(self, scheduler: Any) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                'A cluster needs Dask. In a clone of evenhand: pip install ".[cluster]"'
            ) from None
        self._is_ours = isinstance(scheduler, str)
        if not (self._is_ours or isinstance(scheduler, distributed.Client)):
            raise InputError(f"A scheduler is an address or a Dask client, not {scheduler!r}.")
        if scheduler == "":
            raise InputError("The scheduler's address is empty.")
        try:
            self._client = (
                distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
                if self._is_ours
                else scheduler
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise InputError(
                f"No Dask scheduler answers at {scheduler} ({error}). Start one with `dask "
                "scheduler`, and give the address that it prints."
            ) from None
        try:
            self._client.wait_for_workers(1, WORKER_SECONDS)
            self.slots = sum(self._client.nthreads().values())
        except (OSError, RuntimeError):
            self.close()
            raise InputError(
                f"The scheduler at {scheduler} has no workers. Start some with `dask worker`."
            ) from None

    def results(self, tasks: Iterable[Task]) -> Generator[Any, None, None]:
        from joblib import Parallel, delayed, parallel_config

        with parallel_config(backend="dask", client=self._client):
            parallel = Parallel(-1, batch_size=1, return_as="generator")
        yield from parallel(delayed(work)(*arguments) for work, arguments in tasks)

    def close(self) -> None:
        if self._is_ours:
            self._client.close()


Pool = Processes | Cluster


def abandon(results: Generator[Any, None, None]) -> None:
    """Cancel what is left, without joblib's warning that it went unused."""
    with warnings.catch_warnings(action="ignore"):
        results.close()
