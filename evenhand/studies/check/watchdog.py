"""Running an author's code so that an endless loop in it can be stopped."""

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from evenhand.execution.threads import POLL_SECONDS

T = TypeVar("T")


class EndlessLoop(Exception):
    def __str__(self) -> str:
        return "one move has run for seconds without finishing"


def watched(work: Callable[[], T], progress: Callable[[], object], seconds: float) -> T:
    """Do work on another thread, and raise EndlessLoop in it if `progress` stops changing.

    `seconds` are of processor time. If the thread goes on even so, EndlessLoop is raised here.
    """
    future: Future[T] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    last, since, interrupted = None, 0.0, False
    while not wait([future], POLL_SECONDS).done:
        if (now := progress()) != last:
            last, since, interrupted = now, time.process_time(), False
        elif time.process_time() - since > seconds:
            if interrupted:  # Compiled code cannot be stopped, so it is left to itself.
                raise EndlessLoop
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(EndlessLoop)
            )
            since, interrupted = time.process_time(), True
    return future.result()
