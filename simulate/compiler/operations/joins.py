"""What type holds the values of two others, and the types of empty containers meanwhile."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import count
from typing import Any

from numba import types
from numba.extending import models, register_model

from simulate.compiler.operations.kinds import (
    ROOM,
    ChoiceType,
    DequeType,
    DictType,
    FunctionKind,
    Keyed,
    Local,
    SetType,
    TupleType,
    any_tuple,
    common,
    is_real,
    type_of,
)
from simulate.records import shapes

_numbers = count()


class Unknown(Keyed):
    """The type of the items of a container that starts empty, until its uses have shown it."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.learned: Any = None
        self.guess: Any = types.int64  # If nothing is ever put in.
        super().__init__(f"unknown{number}", number)

    @classmethod
    def new(cls) -> "Unknown":
        return cls(next(_numbers))

    def learn(self, kind: Any) -> None:
        if self not in parts_of(settled(kind)):
            both = None if self.learned is None else joined(self.learned, kind)
            self.learned = kind if both is None else both


register_model(Unknown)(models.OpaqueModel)


def item_of(kind: Any) -> Any:
    """The type of what a loop gives, or None."""
    if isinstance(kind, types.BaseTuple):
        return joined_all(kind) if len(kind) else types.int64
    return kind.iterator_type.yield_type if isinstance(kind, types.IterableType) else None


def _inside(kind: Any) -> tuple[Iterable[Any], Callable[..., Any]]:
    """The types within one, and how to make it of others."""
    if isinstance(kind, types.BaseTuple):
        cls = getattr(kind, "instance_class", None)
        return kind, lambda *parts: types.BaseTuple.from_types(parts, cls)
    if isinstance(kind, types.List):
        return [kind.dtype], types.List
    if isinstance(kind, types.Optional):
        return [kind.type], lambda inner: joined(inner, types.none)
    if isinstance(kind, Local):
        return kind.held, lambda *parts: type(kind)(kind.cls, *parts)
    if isinstance(kind, types.IteratorType):
        return [kind.yield_type], lambda _: kind
    return [getattr(kind, "this", None)] if hasattr(kind, "this") else [], lambda *_: kind


def parts_of(kind: Any) -> Iterator[Any]:
    """A type, and all those within it."""
    yield kind
    for inner in _inside(kind)[0]:
        yield from parts_of(inner)


def has_unknown(*kinds: Any) -> bool:
    return any(isinstance(part, Unknown) for kind in kinds for part in parts_of(kind))


def settled(kind: Any) -> Any:
    """A type with what has been learned of each unknown one in it."""
    if isinstance(kind, Unknown):
        return kind if kind.learned is None else settled(kind.learned)
    inner, remake = _inside(kind)
    return remake(*map(settled, inner)) if has_unknown(kind) else kind


def is_tuple(kind: Any) -> bool:
    return isinstance(kind, types.BaseTuple | TupleType)


def joined_all(kinds: Iterable[Any]) -> Any:
    def step(one: Any, other: Any) -> Any:
        return None if one is None else joined(one, other)

    return reduce(step, map(types.unliteral, kinds))


def joined(first: Any, second: Any) -> Any:
    """The type that holds the values of both, or None. An unknown type learns from the other."""
    first, second = types.unliteral(first), types.unliteral(second)
    if first == second:
        return first
    if first == types.none or second == types.none:
        other = second if first == types.none else first
        return other if isinstance(other, types.Optional) else types.Optional(other)
    if isinstance(first, Unknown) or isinstance(second, Unknown):
        other, newest = sorted((first, second), key=lambda one: getattr(one, "number", -1))
        newest.learn(other)
        return other
    if isinstance(first, types.Optional) or isinstance(second, types.Optional):
        held = joined(getattr(first, "type", first), getattr(second, "type", second))
        return None if held is None else types.Optional(held)
    if is_real(first) and is_real(second):
        return common(first, second)
    if is_tuple(first) and is_tuple(second):
        return _joined_tuples(first, second)
    if all(isinstance(one, FunctionKind | ChoiceType) for one in (first, second)):
        return ChoiceType(tuple(dict.fromkeys([*functions_of(first), *functions_of(second)])))
    is_alike = type(first) is type(second) and getattr(first, "cls", 0) is getattr(second, "cls", 0)
    if not (is_alike and isinstance(first, types.List | DictType | SetType | DequeType)):
        return None
    parts = list(map(joined, _inside(first)[0], _inside(second)[0]))
    return _inside(first)[1](*parts) if all(part is not None for part in parts) else None


def functions_of(kind: Any) -> tuple[Any, ...]:
    return kind.functions if isinstance(kind, ChoiceType) else (kind.function,)


def _joined_tuples(first: Any, second: Any) -> Any:
    fixed = [one for one in (first, second) if isinstance(one, types.BaseTuple)]
    if len(fixed) == 2 and len(first) == len(second):
        parts = list(map(joined, first, second))
        classes = {getattr(one, "instance_class", None) for one in fixed}
        cls = classes.pop() if len(classes) == 1 else None
        return None if None in parts else types.BaseTuple.from_types(parts, cls)
    item = joined_all([*_inside(first)[0], *_inside(second)[0]])
    return any_tuple(item) if item is not None and all(len(one) <= ROOM for one in fixed) else None


def holds(wanted: Any, given: Any) -> bool:
    """Whether a value of one type can be kept in the other with nothing lost."""
    if isinstance(wanted, Unknown):
        wanted.learn(types.unliteral(given))
    both = joined(wanted, given)
    return has_unknown(wanted, given) or both == wanted


def expect(shape: Any, kind: Any) -> None:
    """Let an empty container that is stored in a field learn its type from the field's."""
    shape = shape.target if isinstance(shape, shapes.PerRow) else shape
    if isinstance(kind, Unknown):
        kind.guess = type_of(shape)
    elif isinstance(shape, shapes.Maybe):
        expect(shape.item, getattr(kind, "type", kind))
    elif isinstance(shape, shapes.Items | shapes.Keyed) and isinstance(kind, Local | types.List):
        held = kind.held if isinstance(kind, Local) else [kind.dtype]
        inners = [shape.key, shape.item] if isinstance(shape, shapes.Keyed) else [shape.item]
        for inner, part in zip(filter(None, inners), held, strict=False):
            expect(inner, part)
