"""The table of operations: for an operator or a function and the types given, how to compile it.

An operation gives Python's answer. Where it cannot, it raises, and that game is played in Python.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

from numba import types

from simulate.compiler.operations.kinds import certainly

# Of the key and the types of the arguments. It returns an Operation, a plain function to compile
# in its place, or None if it does not take these types.
Finder = Callable[..., Any]


class Operation(NamedTuple):
    result: Any
    emit: Callable[..., Any]
    """Of a `Memory` and the values. It returns the result's value."""


class _Entry(NamedTuple):
    finder: Finder
    counts: range
    takes_none: bool


_entries = defaultdict[object, list[_Entry]](list)


def operation(
    *keys: object, takes_none: bool = False, first: bool = False
) -> Callable[[Finder], Finder]:
    """Register a finder. Unless it `takes_none`, a value that may be None is first made sure of.

    The key of an attribute is `(getattr, name)`, and its finder is registered for `getattr`.
    A finder of special cases is asked `first`.
    """

    def register(finder: Finder) -> Finder:
        code = finder.__code__
        least = code.co_argcount - 1 - len(finder.__defaults__ or ())
        stop = 256 if code.co_flags & inspect.CO_VARARGS else code.co_argcount
        for key in keys:
            place = 0 if first else len(_entries[key])
            _entries[key].insert(place, _Entry(finder, range(least, stop), takes_none))
        return finder

    return register


def is_known(key: object) -> bool:
    return callable(key) and key in _entries


def find(key: Any, kinds: tuple[Any, ...], call: Callable[..., Operation]) -> Operation | None:
    """The operation for these types. `call` makes one of a plain function and its types."""
    certain = tuple(map(certainly, kinds))
    for entry in _entries.get(key[0] if isinstance(key, tuple) else key, ()):
        taken = kinds if entry.takes_none else certain
        if len(kinds) in entry.counts and (found := entry.finder(key, *taken)):
            exact = call(found, taken) if isinstance(found, FunctionType) else found
            return exact if taken == kinds else converting(exact, kinds, taken)
    return None


def converting(inner: Operation, given: tuple[Any, ...], taken: tuple[Any, ...]) -> Operation:
    """An operation on the types `given`, from one on the types `taken`."""

    def emit(memory: Any, *values: Any) -> Any:
        return inner.emit(memory, *map(memory.cast, values, given, taken))

    return Operation(inner.result, emit)


def numbas(key: Any, result: Any, given: tuple[Any, ...], taken: Any = None) -> Operation:
    """Numba's own code for an operation, where that is known to do as Python does."""
    taken = taken or given

    def emit(memory: Any, *values: Any) -> Any:
        context = memory.context
        function = context.typing_context.resolve_value_type(key)
        signature = function.get_call_type(context.typing_context, taken, {})
        code = context.get_function(function, signature)
        context.add_linking_libs(getattr(code, "libs", ()))
        value = code(memory.builder, list(map(memory.cast, values, given, signature.args)))
        return None if result == types.none else memory.cast(value, signature.return_type, result)

    return Operation(result, emit)
