"""Finding the line of an author's code at which something went wrong, by tracing it in Python."""

import ast
import inspect
import linecache
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import pairwise
from types import CodeType, FrameType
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
    is_too_wide: bool
    """Whether the line works out a whole number of more than 64 bits."""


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
            steps.append(Step(line, observe(), numbers, event == "line" and _is_too_wide(frame)))
        return note

    debugger = sys.gettrace()
    sys.settrace(note)
    try:
        with suppress(Exception):
            action()
    finally:
        sys.settrace(debugger)
    return steps


def _is_too_wide(frame: FrameType) -> bool:
    source = "".join(linecache.getlines(frame.f_code.co_filename))
    for code in _arithmetic(source).get(frame.f_lineno, ()):
        with suppress(Exception):
            value = eval(code, frame.f_globals, frame.f_locals)
            if isinstance(value, int) and not -(2**63) <= value < 2**63:
                return True
    return False


@lru_cache(maxsize=8)
def _arithmetic(source: str) -> dict[int, list[CodeType]]:
    """By line, each arithmetic expression that calls nothing, and so can safely be run again."""
    found = defaultdict(list)
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.AugAssign):
            tree = ast.BinOp(node.target, node.op, node.value)
        elif isinstance(node, ast.BinOp):
            tree = node
        else:
            continue
        if not any(isinstance(one, ast.Call | ast.Await | ast.NamedExpr) for one in ast.walk(tree)):
            found[node.lineno].append(compile(ast.unparse(tree), "<evenhand trace>", "eval"))
    return found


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
