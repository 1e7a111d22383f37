"""Loading Numba's implementations. All of them take half a second, and most games need few."""

from functools import cache

from numba.core import imputils, optional  # noqa: F401
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.cpython import (  # noqa: F401
    builtins,
    enumimpl,
    iterators,
    listobj,
    numbers,
    rangeobj,
    slicing,
    tupleobj,
)


@cache
def load_basics() -> None:
    """Those for numbers, enums, tuples, ranges and loops."""
    rtsys.initialize(cpu_target.target_context)
    cpu_target.target_context.install_registry(imputils.builtin_registry)
    cpu_target.typing_context.refresh()


@cache
def load_all() -> None:
    cpu_target.target_context.refresh()
