"""Kinds of move that name things. Their class writes the plain functions that are compiled here."""

from collections.abc import Mapping, Sequence
from typing import Any

from numba import types
from numba.core.errors import TypingError

from simulate.compiler.operations.containers import is_a
from simulate.compiler.operations.fields import bound
from simulate.compiler.operations.kinds import certainly, is_whole, type_of
from simulate.compiler.operations.memory import Memory
from simulate.compiler.operations.primitives import twin
from simulate.compiler.operations.registry import operation
from simulate.records import typed


def kinds_of(kind: Any) -> Any:
    """The class of a kind of move, if it is one that declares what it names."""
    cls = kind.instance_class if isinstance(kind, types.IntEnumMember) else None
    return cls if hasattr(cls, "_compiled_call") else None


def maker(kind: Any, given: Sequence[Any], keywords: Sequence[str]) -> Any:
    """The function that a call of a kind stands for. It takes the kind, and then the arguments."""
    found = kinds_of(kind)._compiled_call(tuple(map(_in_python, given)), tuple(keywords))
    if found is None:
        raise TypingError("no kind of move names such things")
    return found


def _in_python(kind: Any) -> type:
    kind = certainly(kind)
    if is_whole(kind):
        return getattr(kind, "instance_class", None) or getattr(kind, "table", int)
    if isinstance(kind, types.BaseTuple) and not len(kind):
        return type(None)
    is_mapping = is_a(kind, Mapping)
    return list if isinstance(kind, types.IterableType) and not is_mapping else object


@operation(getattr)
def named_thing(key: Any, kind: Any) -> Any:
    is_move = isinstance(kind, types.BaseNamedTuple) and kind.fields[0] == "kind"
    if is_move and hasattr(kind.instance_class, "__getattr__") and (cls := kinds_of(kind[0])):
        return cls._compiled_attribute(key[1], of_move=True)
    method = (cls := kinds_of(kind)) and cls._compiled_attribute(key[1], of_move=False)
    return bound(method, kind) if method else None


@twin(typed.use_rows_of, types.none)
def use_rows_of(memory: Memory, kinds: Any, record: Any) -> None:
    """Compiled code has its tables already."""


@twin(typed.as_shape, lambda number, shape: type_of(shape.shape))
def as_shape(memory: Memory, kinds: Any, number: Any, shape: Any) -> Any:
    is_bool = kinds[1].shape.code == "?"
    return memory.cast(number, types.int64, types.boolean) if is_bool else number
