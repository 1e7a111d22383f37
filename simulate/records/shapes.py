"""From annotations to shapes: what each field is, and where it lies in memory."""

import struct
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, is_dataclass, replace
from enum import Enum, IntEnum
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, NamedTuple, Union, get_args, get_origin, get_type_hints

from simulate.errors import InputError
from simulate.records.components import Component, Each, is_component
from simulate.records.declare import (
    Array,
    Frozen,
    List,
    Outside,
    Record,
    Seats,
    Shared,
    Slots,
    Stored,
)
from simulate.records.dicts import CounterMethods, DictByEnum, DictField, ExactDict, HasFactory
from simulate.records.lists import ListField, TupleField
from simulate.records.routine import Routine
from simulate.records.sets import SetOfEnum, SortedSet

CODES = {int: "q", float: "d", bool: "?"}
LARGEST = 1 << 32
HEAD = 8  # A growing list starts with its length.
# The most items of a list, dict or set that declares no limit.
MOST_VALUES = 256  # If they are numbers or tuples.
MOST_PLACES = 64  # If they are records, or lists themselves.
MOST_INNER = 32  # If it is within another, or is a tuple.
WIDEST_ENUM = 256  # A wider range of keys is searched, and not indexed.
CONTAINERS = (list, dict, Counter, defaultdict, set, frozenset, tuple)


class Shape:
    """How one value is laid out. Equal shapes are the same object."""

    size = 8
    align = 8
    is_value = False
    """Whether it is read and written whole. Anything else is used where it lies."""
    is_copyable = False
    """Whether its bytes alone are all that it is, which a pile's are not."""


@dataclass(eq=False)
class Number(Shape):
    code: str
    enum: type[IntEnum] | None
    is_value = is_copyable = True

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
        self.is_value = self.cls is TupleField
        self.is_copyable = self.item.is_copyable and not issubclass(self.cls, Seats | Shared | Each)
        if self.shared:
            self.size = 16
        elif self.grows:
            self.size = _round_up(HEAD + self.limit * self.item.size, 8)
        else:
            self.size, self.align = self.limit * self.item.size, self.item.align

    @property
    def copies_slices(self) -> bool:
        """Whether a slice is a list of its own, as the items may move. If not, it is a view."""
        return self.cls is ListField or (issubclass(self.cls, List) and self.item.is_value)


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
        self.is_tuple = self.is_value = issubclass(self.cls, tuple)
        self.is_copyable = not issubclass(self.cls, Slots) and all(
            field.shape.is_copyable for field in self.members
        )
        self.align = max((field.shape.align for field in self.members), default=1)
        end = max((field.offset + field.shape.size for field in self.members), default=1)
        self.size = _round_up(end, self.align)


class Maybe(Struct):
    """A value or None, as the tuple `(is_set, value)`."""

    @property
    def item(self) -> Shape:
        return self.fields["value"].shape


@dataclass(eq=False)
class Keyed(Struct):
    """A dict, or a set if it has no `item`. Its members are its own business."""

    key: Shape
    item: Shape | None
    limit: int
    kind: type

    @cached_property
    def as_numbers(self) -> Struct:
        """The same bytes as a plain record, for what reads a state as numbers.

        By an enum it has `has` and `values`, an item for each member. If not, `keys` and `values`.
        """
        names = ("_has" if "_has" in self.fields else "_keys", "_values")
        members = (one._replace(name=one.name[1:]) for one in self.members if one.name in names)
        shape: Struct = interned(Struct, Record, tuple(members), self.frozen)
        return shape

    @property
    def thawed(self) -> "Keyed":
        return keyed(self.kind, self.key, self.item and _thawed(self.item), self.limit, False)


def _thawed(shape: Any) -> Any:
    if isinstance(shape, Keyed):
        return shape.thawed
    if isinstance(shape, Items) and not shape.is_value:
        return interned(Items, shape.cls, _thawed(shape.item), shape.limit, False)
    if isinstance(shape, Struct) and shape.frozen:
        members = tuple(field._replace(shape=_thawed(field.shape)) for field in shape.members)
        return interned(Struct, shape.cls, members, False)
    return shape


@dataclass(frozen=True)
class Context:
    """What a shape takes from its game and from the record around it."""

    seats: int = 1
    kinds: type[IntEnum] | None = None
    frozen: bool = False
    is_inner: bool = False  # Whether it is an item of a list or a dict.


@cache
def interned(kind: type[Shape], *parts: object) -> Any:
    return kind(*parts)


def shape_of(annotation: Any, context: Context = Context()) -> Any:
    """The shape of a record class, or of any annotation that a field may have."""
    return _resolve(annotation, (), context)[0]


@cache
def cells_of(table: type[Component]) -> Struct:
    """How the cells of one row are laid out."""
    cells: Struct = _struct(table, Context(frozen=True))  # type: ignore[arg-type]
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
    if cls in (Union, UnionType):
        shape, inner = _optional(hint, lengths, context)
        return shape, inner + marks
    if cls in CONTAINERS:
        shape, inner = _container(cls, get_args(hint), lengths, context)
        return shape, inner + marks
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
        frozen = context.frozen or issubclass(cls, Frozen)
        return _struct(cls, replace(context, frozen=frozen, is_inner=False))
    if issubclass(cls, Enum) or is_dataclass(cls):
        base = "IntEnum" if issubclass(cls, Enum) else "eh.Record"
        raise _Unusable(f"write `class {cls.__name__}({base}):`")
    raise _Unusable(
        f"a record cannot hold a {cls.__name__}. Use int, float, bool, an IntEnum, a Pile, a "
        "Record, a NamedTuple, Seats[...], or a list, dict, set or tuple of these"
    )


def _optional(
    hint: Any, lengths: tuple[int, ...], context: Context
) -> tuple[Shape, tuple[Any, ...]]:
    others = [one for one in get_args(hint) if one is not NoneType]
    if len(others) != 1:
        raise _Unusable("a field holds one type, or one type and None")
    item, marks = _resolve(others[0], lengths, context)
    if not item.is_value:
        raise _Unusable(
            "only a number, an enum or a tuple may be None. For a seat or another record, keep "
            "its number as `int | None`, or make it a NamedTuple"
        )
    return maybe(item), marks


def _container(
    cls: type, arguments: tuple[Any, ...], lengths: tuple[int, ...], context: Context
) -> tuple[Shape, tuple[Any, ...]]:
    arguments += (int,) * (cls is Counter and len(arguments) == 1)
    has_keys = issubclass(cls, dict)
    if not arguments or (cls is not tuple and len(arguments) != 1 + has_keys):
        example = "Gem, int" if has_keys and cls is not Counter else "int"
        raise _Unusable(f"say what it holds, as in {cls.__name__}[{example}]")
    is_fixed = cls is tuple and ... not in arguments
    inner = replace(context, is_inner=True)
    found = [_resolve(one, lengths[1:], inner) for one in arguments if one is not ...]
    parts = [shape for shape, _ in found]
    if not all(part.is_copyable or (context.frozen and cls is list) for part in parts):
        raise _Unusable(
            f"a {cls.__name__} cannot hold text, piles or seats. Use an IntEnum for text, "
            "Seats[...] for an item for each seat, and Annotated[Array[Pile], 4] for some piles"
        )
    if not all(part.is_value for part in (parts if cls is tuple else parts[: cls is not list])):
        what = "items" if cls is not dict else "keys"
        raise _Unusable(f"the {what} of a {cls.__name__} must be numbers, enums or tuples")
    if is_fixed:
        return tuple_of(tuple(parts)), ()
    item = parts[-1]
    usual = MOST_VALUES if item.is_value and not isinstance(item, Items) else MOST_PLACES
    limit = lengths[0] if lengths else MOST_INNER if context.is_inner or cls is tuple else usual
    if not 0 < limit * item.size <= LARGEST:
        raise _Unusable("its limit must be at least 1, and it may take no more than 4 GB")
    marks = found[-1][1]
    if cls is tuple:
        return interned(Items, TupleField, _narrowed(item), limit, False), marks
    if cls is list:
        return interned(Items, ListField, _narrowed(item), limit, context.frozen), marks
    kind = set if cls is frozenset else cls
    return keyed(kind, parts[0], item if has_keys else None, limit, context.frozen), marks


def _narrowed(shape: Any) -> Any:
    """An enum in 16 bits, if it fits."""
    if isinstance(shape, Number) and shape.enum and all(abs(one) < 2**15 for one in shape.enum):
        return interned(Number, "h", shape.enum)
    return shape


def laid_out(shapes: Mapping[str, Shape], marks: Mapping[str, Any] = {}) -> tuple[Field, ...]:
    fields, end = [], 0
    for name, shape in shapes.items():
        fields.append(Field(name, shape, _round_up(end, shape.align), marks.get(name, ())))
        end = fields[-1].offset + shape.size
    return tuple(fields)


def maybe(item: Shape) -> Maybe:
    members = laid_out({"is_set": interned(Number, "?", None), "value": item})
    shape: Maybe = interned(Maybe, tuple, members, False)
    return shape


def tuple_of(items: tuple[Shape, ...], cls: Any = tuple) -> Struct:
    names = getattr(cls, "_fields", [f"item{place}" for place in range(len(items))])
    shape: Struct = interned(Struct, cls, laid_out(dict(zip(names, items, strict=True))), False)
    return shape


@cache
def keyed(kind: type, key: Any, item: Any, limit: int, frozen: bool) -> Keyed:
    """The shape of a `dict`, `Counter`, `defaultdict` or `set`."""

    def array(cls: type, of: Shape, length: int) -> Any:
        return interned(Items, cls, of, length, frozen)

    enum = key.enum if isinstance(key, Number) else None
    span = range(min(enum), max(enum) + 1) if enum and len(enum) else range(0)
    is_indexed = 0 < len(span) <= WIDEST_ENUM
    constants: dict[str, Any] = {"LOWEST": span.start, "MEMBERS": enum}
    members = {"_keys": array(ListField, _narrowed(key), len(span) if is_indexed else limit)}
    if is_indexed:
        members["_has"] = array(Array, interned(Number, "?", None), len(span))
    if kind is set:
        bases: tuple[type, ...] = (SetOfEnum if is_indexed else SortedSet,)
        if is_indexed:
            members = {"_size": interned(Number, "h", None), "_has": members["_has"]}
    else:
        extra = {
            Counter: (CounterMethods,),
            defaultdict: (HasFactory,),
            ExactDict: (ExactDict,),
        }.get(kind, ())
        bases = (*extra, DictByEnum if is_indexed else DictField)
        members["_missing"] = interned(Number, "b", None)
        members["_values"] = array(Array, item, len(span) if is_indexed else limit + 1)
        constants["HAS_ZERO"] = (type(item) is Number and not item.enum) or isinstance(item, Maybe)
        constants["HOLDS_PLACES"] = not item.is_value
    cls = type(kind.__name__, bases, constants | {"__module__": bases[-1].__module__})
    return Keyed(cls, laid_out(members), frozen, key, item, limit, kind)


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
    shapes, marks, faults = {}, {}, []
    for name, hint in hints_of(cls).items():
        try:
            shapes[name], marks[name] = _resolve(hint, (), context)
            if issubclass(cls, tuple) and not shapes[name].is_value:
                raise _Unusable("a NamedTuple holds only numbers and tuples. Use a Record")
        except _Unusable as reason:
            faults.append(f"The field {cls.__name__}.{name} cannot be used: {reason}.")
        except InputError as fault:
            faults.append(str(fault))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    frozen = context.frozen and not issubclass(cls, tuple)
    return interned(Struct, cls, laid_out(shapes, marks), frozen)


def _round_up(size: int, align: int) -> int:
    return -(-size // align) * align
