"""Other processes to play on: this machine's, through joblib, or a Dask cluster's."""

import os
import signal
import sys
import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from simulate.errors import InputError

WATCH_SECONDS = 0.1
CONNECT_SECONDS = 5
WORKER_SECONDS = 20
SENT_AHEAD = 8  # Tasks for each of a cluster's threads, so that none waits for a slow one.
Call = tuple[Callable[..., Any], tuple[Any, ...]]


class WorkerLost(Exception):
    """Not a PlayError, so that no study takes it for a fault of the game's."""


class Processes:
    """For Python strategies, which threads would only take turns at."""

    def __init__(self, slots: int) -> None:
        self.slots = slots

    def results(self, calls: Iterable[Call]) -> Generator[Any, None, None]:
        """A lost worker takes the pool with it, so another is started for the work that is left."""
        left, failed_with = deque(calls), None
        while left:
            results = self._results(list(left))
            try:
                for result in results:
                    left.popleft()
                    yield result
            except BrokenExecutor as error:
                if failed_with == len(left):
                    raise WorkerLost(
                        "A worker process was killed or crashed, twice over. It may have run out "
                        "of memory, or a strategy may have ended it. Fewer --jobs need less memory."
                    ) from error
                failed_with = len(left)
            finally:
                results.close()

    def _results(self, calls: Iterable[Call]) -> Generator[Any, None, None]:
        from joblib import Parallel, delayed

        parallel = Parallel(
            self.slots,
            backend="loky",
            batch_size=1,
            return_as="generator",
            initializer=_serve,
            initargs=(os.getpid(),),
        )
        with _ctrl_c_blocked():
            results = parallel(delayed(work)(*arguments) for work, arguments in calls)
        yield from results


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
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
        try:
            _wait_for_end(parent)
        finally:
            os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _wait_for_end(parent: int) -> None:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent)
        _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    else:
        while os.getppid() == parent:  # An orphan is given another.
            time.sleep(WATCH_SECONDS)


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

    def results(self, calls: Iterable[Call]) -> Generator[Any, None, None]:
        # Not through joblib, whose Dask backend waits for ever on a task that killed its workers.
        from distributed import KilledWorker

        sent = deque[Any]()
        try:
            for work, arguments in calls:
                call = partial(work, *arguments)
                sent.append(self._client.submit(call, key=f"evenhand-{uuid.uuid4().hex}"))
                if len(sent) > SENT_AHEAD * self.slots:
                    yield sent.popleft().result()
            while sent:
                yield sent.popleft().result()
        except KilledWorker as error:
            raise WorkerLost(
                "Each of the cluster's workers that took one piece of the work was killed or "
                "crashed. They may have run out of memory, or a strategy may have ended them."
            ) from error
        except Exception as error:
            # What a closed client raises depends on the release of Dask.
            if isinstance(error, CancelledError) or self._client.status != "running":
                lost = "The cluster's scheduler was lost, or cancelled the work."
                raise WorkerLost(lost) from error
            raise
        finally:
            sent.clear()  # Dask drops the tasks whose futures are gone.

    def close(self) -> None:
        if self._is_ours:
            self._client.close()


Pool = Processes | Cluster


def abandon(results: Generator[Any, None, None]) -> None:
    """Cancel what is left, without joblib's warning that it went unused."""
    with warnings.catch_warnings(action="ignore"):
        results.close()
