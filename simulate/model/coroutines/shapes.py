"""The values that a game's records hold, and those that annotations describe."""

import inspect
from collections import Counter, abc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from simulate.errors import InputError
from simulate.model.coroutines.values import (
    FRACTION,
    NEVER,
    NONE,
    NOTHING,
    UNKNOWN,
    WHOLE,
    Many,
    OneOf,
    Parts,
    Secret,
    Value,
    either,
    is_none,
    many,
    opened,
    tuple_of,
)
from simulate.model.table import Table
from simulate.records.declare import Array, Seats, Seen
from simulate.records.shapes import (
    Items,
    Keyed,
    Maybe,
    Number,
    PerRow,
    RowNumber,
    Struct,
    cells_of,
    interned,
)

OF_ITEMS = {list: list, set: set, frozenset: frozenset, abc.Sequence: Sequence, Array: Sequence}
OF_ITEMS |= dict.fromkeys((abc.Iterable, abc.Iterator, abc.Generator), Iterator)
ANY_OWNER = ""  # In Seats, whose secret it is is known only once an item is taken.


def read_from(shape: Any) -> Value:
    """What a field of this shape gives. A narrow number is read as an ordinary one."""
    if isinstance(shape, Number):
        if shape.code in "?q":
            return Value(shape)
        return Value(FRACTION if shape.code in "fd" else interned(Number, "q", shape.enum))
    if isinstance(shape, Maybe):
        return either(NONE, read_from(shape.item))
    if isinstance(shape, Struct) and shape.is_tuple:
        return tuple_of((read_from(field.shape) for field in shape.members), shape.cls)
    if isinstance(shape, Items) and shape.is_value:
        return many(tuple, read_from(shape.item))
    if isinstance(shape, PerRow):
        return Value(shape.target)
    return Value(shape if isinstance(shape, Struct | Items) else UNKNOWN)


def class_of(value: Value) -> Any:
    """The class that a value's methods are in, if that is the game's or the engine's."""
    kind = value.kind
    if isinstance(kind, Number):
        return kind.table if isinstance(kind, RowNumber) else kind.enum
    is_named = isinstance(kind, Parts) and kind.cls is not tuple
    return kind.cls if is_named or value.is_place else None


def field_of(record: Value, name: str) -> Value | None:
    kind = record.kind
    if isinstance(kind, Parts) and name in getattr(kind.cls, "_fields", ()):
        place: int = kind.cls._fields.index(name)
        return kind.inner[place].tainted(record.secrets)
    struct = cells_of(class_of(record)) if isinstance(kind, RowNumber) else kind
    if not (isinstance(struct, Struct) and (field := struct.fields.get(name))):
        return None
    value, holds, is_table = read_from(field.shape), record.holds, issubclass(struct.cls, Table)
    if Seen.BY_OWNER in field.marks:
        holds |= {Secret(name, ANY_OWNER if is_table else record.seat)}
    elif name != "chance" and any(
        isinstance(m, Seen) and m is not Seen.BY_ALL for m in field.marks
    ):
        holds |= {Secret(name, None)}
    return _held(value, record._replace(holds=holds), None if is_table else record.seat)


def _held(value: Value, holder: Value, seat: str | None) -> Value:
    """A value as it is found in a part of the state. A part of a seat's belongs to that seat."""
    if isinstance(value.kind, OneOf):
        return either(*(_held(one, holder, seat) for one in value.variants))
    if value.is_place:
        return value._replace(
            secrets=holder.secrets, holds=holder.holds, seat=seat, is_detached=holder.is_detached
        )
    return value.tainted(holder.secrets | holder.holds)


def as_collection(value: Value, seat: str | None = None) -> Value:
    """Any collection as a Many. With `seat`, the item of Seats is that seat's."""
    value = opened(value)
    kind, entry, cls = value.kind, None, list
    is_by_seat = isinstance(kind, Items | Many) and kind.cls is Seats and value.seat is None
    owned: Callable[[Any], Any] = lambda owner: seat if owner == ANY_OWNER else owner  # noqa: E731
    if isinstance(kind, Parts):
        return value._replace(kind=Many(tuple, either(*kind.inner)))
    if isinstance(kind, Many) and is_by_seat:
        return value.but(item=_owned(kind.item, owned))
    if value.is_pile:
        item = Value(WHOLE)
    elif isinstance(kind, Items):
        item = read_from(kind.item)
    elif isinstance(kind, Keyed):
        item, entry = read_from(kind.key), read_from(kind.item) if kind.item else None
        cls = kind.kind if kind.kind in (Counter, set, frozenset) else dict  # type: ignore[assignment]
    else:
        return value
    holder = _owned(value, owned) if is_by_seat else value
    inside = (one and _held(one, holder, seat if is_by_seat else None) for one in (item, entry))
    return Value(Many(cls, *inside), value.secrets)  # type: ignore[arg-type]


def _owned(value: Value, owner: Callable[[Any], Any]) -> Value:
    def change(one: Value) -> Value:
        secrets, holds = (
            frozenset(secret._replace(owner=owner(secret.owner)) for secret in some)
            for some in (one.secrets, one.holds)
        )
        return one._replace(secrets=secrets, holds=holds)

    return value.changed(change)


def each_variant(value: Value, read: Callable[[Value], Value]) -> Value:
    """What is read from a value. None gives nothing, as the rules will have tested for it."""
    return either(*(read(one) for one in value.variants if not is_none(one)))


def item_of(items: Value, seat: str | None = None) -> Value:
    """Any one of the things that a loop over a value gives."""

    def read(one: Value) -> Value:
        kind = as_collection(one, seat).kind
        return (
            kind.item.tainted(one.secrets) if isinstance(kind, Many) else Value(None, one.contents)
        )

    return each_variant(items, read)


def part_of(whole: Value, at: int) -> Value:
    def read(one: Value) -> Value:
        kind = opened(one).kind
        if not isinstance(kind, Parts):
            return item_of(one)
        is_within = -len(kind.inner) <= at < len(kind.inner)
        return kind.inner[at].tainted(one.secrets) if is_within else NOTHING

    return each_variant(whole, read)


def declared(hint: Any, shape: Callable[[Any], Any], variables: Mapping[Any, Value] = {}) -> Value:
    """A value of an annotated type. `variables` has what is known of TypeVars, and of Self."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    if hint is None or hint is NoneType:
        return NONE
    if not isinstance(origin, abc.Hashable):
        return Value()
    if origin in variables or isinstance(hint, TypeVar):
        return variables.get(origin, Value())
    parts = [
        declared(one, shape, variables) for one in arguments[: 1 if origin is Annotated else None]
    ]
    if origin in (Union, UnionType, Annotated):
        return either(*parts)
    if origin is tuple and parts:
        return many(tuple, parts[0]) if ... in arguments else tuple_of(parts)
    if origin in (dict, Counter) and parts:
        return many(origin, parts[0], parts[1] if parts[1:] else Value(WHOLE))
    if origin in OF_ITEMS and parts:
        return many(OF_ITEMS[origin], parts[0])
    with suppress(Exception, InputError):
        return read_from(shape(hint)) if inspect.isclass(origin) else Value()
    return Value()


def filled(value: Value, hinted: Value) -> Value:
    """With the types that are not known taken from an annotation."""
    if value.kind is UNKNOWN:
        return value._replace(kind=hinted.kind)
    for hint in hinted.variants if value.kind is not NEVER else ():
        if isinstance(value.kind, OneOf):
            return either(*(filled(one, hinted) for one in value.variants))
        if type(hint.kind) is type(value.kind) and len(hint.inner) == len(value.inner):
            return value.with_inner(list(map(filled, value.inner, hint.inner)))
    return value


def is_known(value: Value) -> bool:
    return all(one.kind is not UNKNOWN for one in value.within())
