"""The one thread pool. The calling thread only waits, so it can draw a bar and hear Ctrl-C."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
POLL_SECONDS = 0.05


def in_threads(
    calls: Sequence[Callable[[], T]], threads: int, poll: Callable[[], object]
) -> Generator[T, None, None]:
    """Each call's result, in order. Once one fails or the caller stops, no more are started."""
    futures = deque(Future[T]() for _ in calls)
    waiting = deque(zip(calls, futures, strict=True))

    def serve() -> None:
        with suppress(IndexError):
            while True:
                call, future = waiting.popleft()
                try:
                    future.set_result(call())
                except BaseException as error:
                    waiting.clear()
                    future.set_exception(error)

    # Daemons, unlike an executor's threads, as a user's game may loop for ever.
    for _ in range(min(threads, len(calls))):
        threading.Thread(target=serve, daemon=True).start()
    try:
        while futures:
            while not wait([futures[0]], POLL_SECONDS).done:
                poll()
            yield futures.popleft().result()
    finally:
        waiting.clear()
