"""Plain functions on records in, machine code out. Numba is imported only on a cache miss."""

from simulate.compiler.native import compiled
from simulate.compiler.refusals import CannotCompile

__all__ = ["CannotCompile", "compiled"]
