"""The time that this process has been busy, kept where compiled code can read it cheaply."""

import ctypes
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from simulate.values import Between, checked

TICK_SECONDS = 0.1
USUAL_PATIENCE = 5.0
# The symbols of two counts of milliseconds: the time now, and when a loop that starts now is late.
NOW, DEADLINE = "evenhand_now", "evenhand_deadline"
CELLS = {NOW: ctypes.c_int64(), DEADLINE: ctypes.c_int64()}
listeners: list[Callable[[float], object]] = []
"""Each is called on the clock's thread at each tick, with the time in seconds."""
_lock = threading.Lock()
_thread: threading.Thread | None = None
_patience = USUAL_PATIENCE
_stops: list[None] = []  # One for each thread that has stopped the clock.


def patience() -> float:
    """The seconds for which one run of a loop may last."""
    return _patience


def start() -> None:
    global _thread, _patience
    typed = os.environ.get("EVENHAND_PATIENCE") or USUAL_PATIENCE
    with _lock:
        _patience = checked("EVENHAND_PATIENCE", typed, float, Between(0.1, 10**8))
        _set(CELLS[NOW].value / 1000)
        if not (_thread and _thread.is_alive()):
            _thread = threading.Thread(target=_tick, name="evenhand clock", daemon=True)
            _thread.start()


@contextmanager
def stopped() -> Iterator[None]:
    _stops.append(None)
    try:
        yield
    finally:
        _stops.pop()


def _set(seconds: float) -> None:
    # The deadline first, so that a loop which starts in between is not late at once.
    CELLS[DEADLINE].value = round(1000 * (seconds + _patience))
    CELLS[NOW].value = round(1000 * seconds)


def _tick() -> None:
    seconds, busy = CELLS[NOW].value / 1000, time.process_time()
    while True:
        began = time.monotonic()
        time.sleep(TICK_SECONDS)
        # Waiting for a person, a debugger or a free core does not count, nor do other threads.
        was_busy, busy = busy, time.process_time()
        seconds += 0 if _stops else min(busy - was_busy, time.monotonic() - began)
        with _lock:
            _set(seconds)
        for listener in list(listeners):
            listener(seconds)
