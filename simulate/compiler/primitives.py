"""The old place of `operations.primitives`."""

from simulate.compiler.operations.primitives import twin

__all__ = ["twin"]
