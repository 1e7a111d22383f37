"""Finding the line of an author's code at which something went wrong, by tracing it in Python."""

import inspect
import linecache
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from itertools import pairwise
from types import FrameType
from typing import Any, NamedTuple

from simulate.errors import is_engine_file

MOST_STEPS = 20_000
_is_engine_file = cache(is_engine_file)


class Line(NamedTuple):
    file: str
    number: int

    @property
    def code(self) -> str:
        return linecache.getline(self.file, self.number).strip()

    def __str__(self) -> str:
        return f"{self.file}, line {self.number}" + (f":\n    {self.code}" if self.code else "")


class Step(NamedTuple):
    line: Line | None
    """The line that runs next."""
    seen: object
    """What was observed before it."""
    numbers: object
    """The function's own variables."""


def start_of(function: Callable[..., object] | None) -> Line | None:
    code = getattr(function and inspect.unwrap(function), "__code__", None)
    return code and Line(code.co_filename, code.co_firstlineno)


def traced(action: Callable[[], object], observe: Callable[[], object]) -> list[Step]:
    """Do something, noting each line of the author's as it is reached. Errors just end it."""
    steps: list[Step] = []

    def note(frame: FrameType, event: str, value: object) -> Any:
        if _is_engine_file(frame.f_code.co_filename) or len(steps) >= MOST_STEPS:
            return None
        if event in ("line", "return"):
            variables = [*frame.f_locals.values(), value]
            numbers = [one for one in variables if isinstance(one, int | float)]
            line = _line(frame if event == "line" else frame.f_back)
            steps.append(Step(line, observe(), numbers))
        return note

    debugger = sys.gettrace()
    sys.settrace(note)
    try:
        with suppress(Exception):
            action()
    finally:
        sys.settrace(debugger)
    return steps


def _line(frame: FrameType | None) -> Line | None:
    while frame and _is_engine_file(frame.f_code.co_filename):
        frame = frame.f_back
    return frame and Line(frame.f_code.co_filename, frame.f_lineno)


def first_divergence(one: list[Step], other: list[Step]) -> Line | None:
    """The line after which two runs of the same code first differ."""
    last = None
    for first, second in zip(one, other, strict=False):
        if first != second:
            return last
        last = first.line
    return None


def changing(steps: Iterable[Step]) -> list[Line]:
    """The lines that changed what was observed."""
    return [one.line for one, after in pairwise(steps) if one.line and one.seen != after.seen]
