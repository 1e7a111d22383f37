"""The old place of `operations.memory`."""

from simulate.compiler.operations.memory import I64, Memory

__all__ = ["I64", "Memory"]
