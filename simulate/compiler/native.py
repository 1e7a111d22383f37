"""Getting a function's machine code: from this process, from the cache, or by compiling."""

import ctypes
import sys
import threading
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

from simulate.compiler import clock
from simulate.compiler.cache import ObjectCode, fetch, fetch_refusal, store, store_refusal
from simulate.compiler.machine import ENTRY, llvm, processor, target_machine
from simulate.compiler.reach import fingerprint
from simulate.compiler.refusals import CannotCompile
from simulate.records.routine import Routine
from simulate.records.shapes import Shape

_lock = threading.RLock()
_loaded: dict[str, Routine | CannotCompile] = {}


def compiled(
    function: Callable[..., int],
    shapes: Sequence[Shape],
    announce: Callable[[], object] = lambda: None,
) -> Routine:
    """A function of records with these shapes, compiled. `announce` is called before slow work."""
    with _lock:
        key = fingerprint(_toolchain(), function, tuple(shapes), only_used=True)
        if key not in _loaded:
            try:
                built = fetch(key) or _build(key, function, shapes, announce)
                _loaded[key] = load(built, len(shapes))
            except CannotCompile as refusal:
                _loaded[key] = refusal
        if isinstance(found := _loaded[key], CannotCompile):
            raise CannotCompile(*found.args) from found.__cause__
        return found


def _build(
    key: str, function: Callable[..., int], shapes: Sequence[Shape], announce: Callable[[], object]
) -> ObjectCode:
    # Failing takes as long as compiling. The reason names a line, so it holds only for this text.
    place = fingerprint(key, function, tuple(shapes), only_used=True, placed=True)
    if known := fetch_refusal(place):
        raise CannotCompile(known[0]) from TypeError(known[1])
    announce()
    from simulate.compiler.link import build

    try:
        built = build(function, shapes, _toolchain())
    except CannotCompile as refusal:
        # Anything else, such as a lack of memory, may not happen again.
        if type(cause := refusal.__cause__).__module__.startswith("numba."):
            store_refusal(place, str(refusal), str(cause))
        raise
    if built.lasting:
        store(key, built)
    return built


@cache
def _toolchain() -> str:
    """All that decides the machine code, besides the function itself."""
    here = Path(__file__).parent
    sources = [*sorted(here.rglob("*.py")), here.parent / "records" / "shapes.py"]
    versions = (sys.version, sys.platform, np.__version__, version("numba"), version("llvmlite"))
    return fingerprint(versions, processor(), [source.read_bytes() for source in sources])


def _is_linked(symbol: str) -> bool:
    in_c_library = sys.platform != "win32" and hasattr(ctypes.CDLL(None), symbol)
    return in_c_library or bool(llvm().address_of_symbol(symbol))


def load(built: ObjectCode, arity: int) -> Routine:
    engine = llvm().create_mcjit_compiler(llvm().parse_assembly(""), target_machine())
    for name, cell in clock.CELLS.items():
        llvm().add_symbol(name, ctypes.addressof(cell))
    clock.start()
    if not all(map(_is_linked, built.needs)):
        from numba.core.registry import cpu_target

        cpu_target.target_context.refresh()  # Starts Numba's runtime, for lists and arrays.
    # LLVM would abort the process on a missing symbol.
    if missing := [symbol for symbol in built.needs if not _is_linked(symbol)]:
        raise CannotCompile(f"it needs {missing[0]}, which compiled code cannot call")
    engine.add_object_file(llvm().ObjectFileRef.from_data(built.code))
    engine.finalize_object()
    return Routine.native(engine.get_function_address(ENTRY), arity, engine)
