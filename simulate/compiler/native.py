"""Getting a function's machine code: from this process, from the cache, or by compiling."""

import ctypes
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from simulate.compiler import apart, clock
from simulate.compiler.cache import (
    ObjectCode,
    fetch,
    fetch_refusal,
    is_repeat,
    store,
    store_refusal,
)
from simulate.compiler.machine import ENTRY, SUCCESSOR, llvm, processor, target_machine
from simulate.compiler.reach import fingerprint
from simulate.compiler.refusals import CannotCompile
from simulate.records.routine import Routine
from simulate.records.shapes import Shape

SECONDS_TO_JUDGE = 0.05  # A shorter spell of play says little about the rest.
WORTH_OPTIMISING = 4.0  # Seconds of play in a draft, of which optimising saves about half.
_lock = threading.RLock()
_loaded: dict[str, Routine | CannotCompile] = {}


@dataclass
class Draft:
    """What a routine keeps if it was compiled in haste. It then runs at about half speed."""

    engine: Any
    key: str
    function: Callable[..., int]
    shapes: Sequence[Shape]
    successor: Routine | None = None
    seconds: float = 0.0

    def note_play(self, seconds: float, seconds_to_come: float) -> None:
        self.seconds += seconds
        if self.seconds > SECONDS_TO_JUDGE and self.seconds + seconds_to_come > WORTH_OPTIMISING:
            self.optimise()

    def optimise(self) -> None:
        """From now on, calls of the draft lead to optimised code, which gives the same results."""
        with _lock:
            # A notebook may have changed the function since, and this run must not change with it.
            if self.successor or _key(self.function, self.shapes) != self.key:
                return
            built = fetch(self.key) or _build(self.key, self.function, self.shapes, is_draft=False)
            self.successor = _loaded[self.key] = load(built, len(self.shapes))
            cell = ctypes.c_void_p.from_address(self.engine.get_global_value_address(SUCCESSOR))
            cell.value = self.successor.address


def compiled(
    function: Callable[..., int],
    shapes: Sequence[Shape],
    announce: Callable[[], object] = lambda: None,
    name: str = "",
) -> Routine:
    """A function of records with these shapes, compiled. `announce` is called before slow work.

    If other code was compiled under this `name` before, its author is editing it and wants figures
    soon, so the result keeps a `Draft`.
    """
    with _lock:
        key = _key(function, shapes)
        if key not in _loaded:
            try:
                _loaded[key] = _obtain(key, function, shapes, announce, name)
            except CannotCompile as refusal:
                _loaded[key] = refusal
        if isinstance(found := _loaded[key], CannotCompile):
            raise CannotCompile(*found.args) from found.__cause__
        return found


def _key(function: Callable[..., int], shapes: Sequence[Shape]) -> str:
    return fingerprint(_toolchain(), function, tuple(shapes), only_used=True)


def _obtain(
    key: str,
    function: Callable[..., int],
    shapes: Sequence[Shape],
    announce: Callable[[], object],
    name: str,
) -> Routine:
    if built := fetch(key):
        return load(built, len(shapes))
    is_draft = bool(name) and is_repeat(fingerprint(_toolchain(), name))
    if not (built := fetch(f"{key}.draft") if is_draft else None):
        built = _build(key, function, shapes, announce, is_draft=is_draft)
    routine = load(built, len(shapes))
    keeps = Draft(routine.keeps, key, function, shapes) if is_draft else routine.keeps
    return Routine(routine.call, routine.address, keeps)


def _build(
    key: str,
    function: Callable[..., int],
    shapes: Sequence[Shape],
    announce: Callable[[], object] = lambda: None,
    *,
    is_draft: bool,
) -> ObjectCode:
    # Failing takes as long as compiling. The reason names a line, so it holds only for this text.
    place = fingerprint(key, function, tuple(shapes), only_used=True, placed=True)
    if known := fetch_refusal(place):
        raise CannotCompile(known[0]) from TypeError(known[1])
    announce()
    from simulate.compiler.link import build

    try:
        built = build(function, shapes, _toolchain(), is_draft=is_draft)
    except CannotCompile as refusal:
        # Anything else, such as a lack of memory, may not happen again.
        if type(cause := refusal.__cause__).__module__.startswith("numba."):
            store_refusal(place, str(refusal), str(cause))
        raise
    if built.lasting:
        store(f"{key}.draft" if is_draft else key, built)
    return built


@cache
def _toolchain() -> str:
    """All that decides the machine code, besides the function itself."""
    here = Path(__file__).parent
    sources = sorted([*here.rglob("*.py"), *(here.parent / "records").glob("*.py")])
    versions = (sys.version, sys.platform, np.__version__, version("numba"), version("llvmlite"))
    return fingerprint(versions, processor(), [source.read_bytes() for source in sources])


def _is_linked(symbol: str) -> bool:
    in_c_library = sys.platform != "win32" and hasattr(ctypes.CDLL(None), symbol)
    return in_c_library or bool(llvm().address_of_symbol(symbol))


def load(built: ObjectCode, arity: int) -> Routine:
    engine = llvm().create_mcjit_compiler(llvm().parse_assembly(""), target_machine())
    for name, cell in clock.CELLS.items():
        llvm().add_symbol(name, ctypes.addressof(cell))
    for symbol in (one for one in built.needs if one.startswith(apart.CELL)):
        for name, address in apart.link_for(compiled, symbol).symbols.items():
            llvm().add_symbol(name, address)
    clock.start()
    if not all(map(_is_linked, built.needs)):
        from simulate.compiler.operations.loading import load_basics

        load_basics()  # Gives LLVM the addresses of Numba's helpers.
    # LLVM would abort the process on a missing symbol.
    if missing := [symbol for symbol in built.needs if not _is_linked(symbol)]:
        raise CannotCompile(f"it needs {missing[0]}, which compiled code cannot call")
    engine.add_object_file(llvm().ObjectFileRef.from_data(built.code))
    engine.finalize_object()
    return Routine.native(engine.get_function_address(ENTRY), arity, engine)
