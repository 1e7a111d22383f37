"""The functions that are marked `compiled_apart`. Each is compiled when it is first called.

Its callers find its address in a cell. While that is empty, they call back into Python to fill it.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, get_type_hints

from simulate.compiler import clock
from simulate.records.raw import APART
from simulate.records.routine import Routine
from simulate.records.shapes import Shape, shape_of

CELL, FILL = "evenhand_cell.", "evenhand_fill."  # Each is followed by the function's name.
Compile = Callable[[Callable[..., int], list[Shape]], Routine]


def name_of(function: FunctionType) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def returns_nothing(function: FunctionType) -> bool:
    return get_type_hints(function)["return"] is type(None)


class Link:
    """One function's cell, and the callback that fills it."""

    def __init__(self, function: FunctionType, compiled: Compile) -> None:
        self._function, self._compiled = function, compiled
        self._cell, self._callback = ctypes.c_void_p(), ctypes.CFUNCTYPE(None)(self._fill)
        self.symbols = {
            CELL + name_of(function): ctypes.addressof(self._cell),
            FILL + name_of(function): ctypes.cast(self._callback, ctypes.c_void_p).value,
        }

    def _fill(self) -> None:
        with clock.stopped():  # A game's loop may be waiting for this, and is not late.
            self._routine = self._compiled(*_entry(self._function))
        self._cell.value = self._routine.address


@cache
def link_for(compiled: Compile, symbol: str) -> Link:
    """The link whose cell this is. It lasts as long as the process."""
    (function,) = (one for one in APART if CELL + name_of(one) == symbol)
    return Link(function, compiled)


def _entry(function: FunctionType) -> tuple[Callable[..., int], list[Shape]]:
    """A function that does its work and returns a whole number, and the shapes that it takes."""
    code, hints = function.__code__, get_type_hints(function)
    hints["self"] = function.__globals__.get(function.__qualname__.partition(".")[0])
    names = code.co_varnames[: code.co_argcount]
    call = f"unmarked({', '.join(names)})"
    body = f"{call}; return 0" if returns_nothing(function) else f"return {call}"
    unmarked = FunctionType(code, function.__globals__)
    scope: dict[str, Any] = {"unmarked": unmarked, "__name__": __name__}
    exec(compile(f"def entry({', '.join(names)}): {body}", "<evenhand entry>", "exec"), scope)
    return scope["entry"], [shape_of(int if hints[one] is bool else hints[one]) for one in names]
