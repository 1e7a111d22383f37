"""From annotations to shapes: what each field is, and where it lies in memory."""

import struct
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, NamedTuple, get_args, get_origin, get_type_hints

from simulate.errors import InputError
from simulate.records.components import Component, Each, is_component
from simulate.records.declare import Array, Frozen, List, Outside, Record, Seats, Shared, Stored
from simulate.records.routine import Routine

CODES = {int: "q", float: "d", bool: "?"}
LARGEST = 1 << 32
HEAD = 8  # A growing list starts with its length.


class Shape:
    """How one value is laid out. Equal shapes are the same object."""

    size = 8
    align = 8


@dataclass(eq=False)
class Number(Shape):
    code: str
    enum: type[IntEnum] | None

    def __post_init__(self) -> None:
        self.size = self.align = struct.calcsize(self.code)

    @cached_property
    def bounds(self) -> range:
        """The whole numbers that fit."""
        span = 1 << 8 * self.size
        return range(span) if self.code.isupper() else range(-span // 2, span // 2)


@dataclass(eq=False)
class RowNumber(Number):
    """A row of a table of components."""

    table: type[Component]


@dataclass(eq=False)
class Text(Shape):
    """A string. Only Python can read it."""


@dataclass(eq=False)
class Call(Shape):
    """A routine."""


@dataclass(eq=False)
class Pointer(Shape):
    target: Shape


@dataclass(eq=False)
class Items(Shape):
    """An Array, List, Seats or Shared."""

    cls: type
    item: Shape
    limit: int
    frozen: bool

    def __post_init__(self) -> None:
        self.grows = issubclass(self.cls, List | Seats | Each)
        self.shared = issubclass(self.cls, Shared)
        if self.shared:
            self.size = 16
        elif self.grows:
            self.size = _round_up(HEAD + self.limit * self.item.size, 8)
        else:
            self.size, self.align = self.limit * self.item.size, self.item.align

    @property
    def copies_slices(self) -> bool:
        """Whether a slice is a list of its own, as the items may move. If not, it is a view."""
        is_value = isinstance(self.item, Number) or getattr(self.item, "is_tuple", False)
        return issubclass(self.cls, List) and is_value


@dataclass(eq=False)
class EachItems(Items):
    """A length, and an item for each row of a table. Only the length says how many."""

    table: type[Component]


@dataclass(eq=False)
class PerRow(Pointer):
    """An Each: how many bytes further on its items lie, so that their number is not fixed."""

    target: EachItems


class Field(NamedTuple):
    name: str
    shape: Shape
    offset: int
    marks: tuple[object, ...]


@dataclass(eq=False)
class Struct(Shape):
    """A record, which is used in place, or a named tuple, which is read and written whole."""

    cls: type
    members: tuple[Field, ...]
    frozen: bool

    def __post_init__(self) -> None:
        self.fields = {field.name: field for field in self.members}
        self.is_tuple = issubclass(self.cls, tuple)
        self.align = max((field.shape.align for field in self.members), default=1)
        end = max((field.offset + field.shape.size for field in self.members), default=1)
        self.size = _round_up(end, self.align)


@dataclass(frozen=True)
class Context:
    """What a shape takes from its game and from the record around it."""

    seats: int = 1
    kinds: type[IntEnum] | None = None
    frozen: bool = False


@cache
def interned(kind: type[Shape], *parts: object) -> Any:
    return kind(*parts)


def shape_of(annotation: Any, context: Context = Context()) -> Any:
    """The shape of a record class, or of any annotation that a field may have."""
    return _resolve(annotation, (), context)[0]


@cache
def cells_of(table: type[Component]) -> Struct:
    """How the cells of one row are laid out."""
    cells: Struct = _struct(table, Context(frozen=True))
    return cells


def hints_of(cls: type) -> dict[str, Any]:
    """A class's fields and their annotations, those of its bases first."""
    try:
        # Kept on the class, which may be sent to a process that lacks its module.
        hints = vars(cls).get("__hints__") or get_type_hints(cls, include_extras=True)
        cls.__hints__ = hints  # type: ignore[attr-defined]
    except NameError as error:
        raise InputError(f"An annotation in {cls.__name__} cannot be read: {error}.") from None
    return {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar}


class _Unusable(Exception):
    """An annotation that no record can hold."""


def _resolve(
    hint: Any, lengths: tuple[int, ...], context: Context
) -> tuple[Shape, tuple[Any, ...]]:
    marks: tuple[Any, ...] = ()
    if get_origin(hint) is Annotated:
        hint, *extras = get_args(hint)
        lengths = tuple(extra for extra in extras if type(extra) is int) + lengths
        marks = tuple(extra for extra in extras if type(extra) is not int)
    cls = get_origin(hint) or hint
    if Outside in marks:
        return interned(Pointer, shape_of(hint, replace(context, frozen=False))), ()
    if not isinstance(cls, type):
        raise _Unusable(f"{hint} is not a type that a record can hold")
    if cls is Each:
        shape, inner = _per_row(hint, lengths, context)
        return shape, inner + marks
    if issubclass(cls, Array):
        shape, inner = _items(hint, cls, lengths, context)
        return shape, inner + marks
    return _single(cls, marks, context), marks


def _single(cls: Any, marks: tuple[Any, ...], context: Context) -> Any:
    if is_component(cls):
        return interned(RowNumber, "q", None, cls)
    if cls in CODES or issubclass(cls, IntEnum):
        codes = [mark.code for mark in marks if isinstance(mark, Stored)]
        enum = context.kinds if "kind" in codes else None if cls in CODES else cls
        return interned(Number, codes[0] if codes else CODES.get(cls, "q"), enum)
    if cls is str:
        return interned(Text)
    if cls is Routine:
        return interned(Call)
    if issubclass(cls, Record) or (issubclass(cls, tuple) and hasattr(cls, "_fields")):
        return _struct(cls, replace(context, frozen=context.frozen or issubclass(cls, Frozen)))
    raise _Unusable(
        f"a record cannot hold a {cls.__name__}. Use int, float, bool, an IntEnum, a Pile, a "
        "Record, a NamedTuple, Seats[...], Annotated[Array[...], length] or "
        "Annotated[List[...], limit]"
    )


def _items(
    hint: Any, cls: type, lengths: tuple[int, ...], context: Context
) -> tuple[Shape, tuple[Any, ...]]:
    arguments = get_args(hint) or get_args(getattr(cls, "__orig_bases__", [None])[0])
    if cls is Seats or issubclass(cls, Shared):
        limit = context.seats if cls is Seats else 0
    elif hasattr(cls, "LIMIT"):
        limit = cls.LIMIT
    elif lengths and lengths[0] > 0:
        limit, lengths = lengths[0], lengths[1:]
    else:
        raise _Unusable(f"give its length, as in Annotated[{cls.__name__}[int], 10]")
    item, marks = _resolve(arguments[0], lengths, context)
    if limit * item.size > LARGEST:
        raise _Unusable("it would take more than 4 GB")
    return interned(Items, cls, item, limit, context.frozen), marks


def _per_row(
    hint: Any, lengths: tuple[int, ...], context: Context
) -> tuple[Shape, tuple[Any, ...]]:
    table, item = get_args(hint) or (None, None)
    if not is_component(table):
        raise _Unusable("name a Component and what each of its rows has, as in Each[Route, int]")
    shape, marks = _resolve(item, lengths, context)
    return interned(PerRow, interned(EachItems, Each, shape, 0, context.frozen, table)), marks


@cache
def _struct(cls: type, context: Context) -> Any:
    fields, end = [], 0
    for name, hint in hints_of(cls).items():
        try:
            shape, marks = _resolve(hint, (), context)
            if issubclass(cls, tuple) and not isinstance(shape, Number):
                raise _Unusable("a NamedTuple holds only numbers. Use a Record")
        except _Unusable as reason:
            raise InputError(f"The field {cls.__name__}.{name} cannot be used: {reason}.") from None
        fields.append(Field(name, shape, _round_up(end, shape.align), marks))
        end = fields[-1].offset + shape.size
    return interned(Struct, cls, tuple(fields), context.frozen and not issubclass(cls, tuple))


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align
