"""Stopping Python that does not end, by looking at its thread's frames at each tick."""

import ast
import ctypes
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from types import CodeType, FrameType, FunctionType
from typing import NamedTuple

from simulate.compiler import clock
from simulate.compiler.definitions import loops_at
from simulate.errors import EndlessLoop, is_engine_file
from simulate.model.game import Game

# A strategy may think for longer than any rule would, and Python thinks slowly.
PATIENCE_WITH_STRATEGIES = 3
# Compiled code has already waited in vain, and Python has only to find the line.
SECONDS_TO_FIND = 0.5
ENDLESS = (
    "this was still running after {:g} seconds. If it does end, set EVENHAND_PATIENCE to the "
    "seconds that it needs."
)
SLOW = (
    "One choice has taken over {seconds:g} seconds in {}, line {}. If that loop has no "
    "end, press Ctrl-C."
)


class _Run(NamedTuple):
    """One run of a loop, or of a whole function."""

    frame: FrameType
    line: int
    is_while: bool
    within: str  # How far the `for` loops around it have come.


@dataclass(eq=False)
class _Watch:
    thread: int
    top: FrameType  # Its callers may be an author's too, but are no part of the game.
    rules: set[CodeType]
    notify: Callable[[str], object]
    is_overdue: bool
    since: dict[_Run, float] = field(default_factory=dict)
    stopped: tuple[str, int] | None = None

    def look(self, now: float) -> None:
        runs = list(_runs(sys._current_frames().get(self.thread), self.top, self.rules))
        self.since = {run: self.since.get(run, now) for run in runs}
        patience = SECONDS_TO_FIND if self.is_overdue else clock.patience()
        in_rules = self.is_overdue or any(
            run.frame.f_code in self.rules and now - self.since[run] > patience for run in runs
        )
        seconds = patience * (1 if in_rules else PATIENCE_WITH_STRATEGIES)
        if not (long := [run for run in runs if now - self.since[run] > seconds]):
            return
        # The innermost may have started a tick later than the rest.
        culprit = next(run for run in runs if now - self.since[run] > seconds / 2)
        place = culprit.frame.f_code.co_filename, culprit.line
        if in_rules or any(run.is_while for run in long):
            self.stopped, stop = place, ctypes.py_object(EndlessLoop)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.thread), stop)
        else:
            self.notify(SLOW.format(*place, seconds=seconds))


def _runs(frame: FrameType | None, top: FrameType, rules: set[CodeType]) -> Iterator[_Run]:
    """What the author's code is in the middle of, the innermost first."""
    while frame and frame is not top:
        code = frame.f_code
        if code in rules or not is_engine_file(code.co_filename):
            found, within = [_Run(frame, code.co_firstlineno, False, "")], ""
            for loop in loops_at(code, frame.f_lineno or 0, frame.f_globals):
                found.append(_Run(frame, loop.lineno, isinstance(loop, ast.While), within))
                within += _progress(frame, loop)
            yield from reversed(found)
        frame = frame.f_back


def _progress(frame: FrameType, loop: ast.For | ast.While) -> str:
    parts = ast.walk(loop.target) if isinstance(loop, ast.For) else ()
    values = (frame.f_locals.get(part.id) for part in parts if isinstance(part, ast.Name))
    return str([value if type(value) is int else id(value) for value in values])


@contextmanager
def watching(
    game: Game, notify: Callable[[str], object] = lambda notice: None, *, is_overdue: bool = False
) -> Iterator[None]:
    """Raise EndlessLoop on this thread if a rule, or a strategy's `while` loop, does not end.

    `notify` is told of any other long wait. `is_overdue` says that compiled code has waited.
    """
    clock.start()
    rules = {hook.__code__ for hook in vars(game).values() if isinstance(hook, FunctionType)}
    watch = _Watch(threading.get_ident(), sys._getframe(2), rules, notify, is_overdue)
    clock.listeners.append(look := watch.look)
    try:
        yield
    finally:
        clock.listeners.remove(look)
        watch.since = {}
        if watch.stopped:
            # In case the loop ended just as it was to be stopped. To cancel the exception instead
            # would leave Python waiting for it, and code that is traced would then hang.
            with suppress(EndlessLoop):
                thread, pending = ctypes.c_ulong(watch.thread), ctypes.py_object(EndlessLoop)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, pending)
                while True:
                    pass
            stop = EndlessLoop(ENDLESS.format(clock.patience()))
            stop.place = watch.stopped
            raise stop from None
