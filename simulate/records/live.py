"""Records as Python sees them: `ctypes` structures over the memory that compiled code uses."""

import ctypes
import operator
import struct
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import MISSING, is_dataclass
from dataclasses import Field as DataclassField
from functools import cache, cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from simulate.errors import suggest
from simulate.records.components import Component, Rows, row_at, row_named, wrong_table
from simulate.records.declare import Array, List, Record, Slots
from simulate.records.lists import ListField
from simulate.records.loops import live_items
from simulate.records.raw import copy_record, detached, thawed
from simulate.records.routine import ROOTS
from simulate.records.shapes import (
    HEAD,
    Call,
    EachItems,
    Field,
    Items,
    Keyed,
    Maybe,
    Number,
    PerRow,
    Pointer,
    RowNumber,
    Shape,
    Struct,
    Text,
    shape_of,
)

CTYPES: dict[str, Any] = {
    "b": ctypes.c_int8,
    "h": ctypes.c_int16,
    "H": ctypes.c_uint16,
    "i": ctypes.c_int32,
    "q": ctypes.c_int64,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
    "?": ctypes.c_bool,
}
CACHE_LINE = 128
NOT_ASSIGNABLE = (
    "a pile, or a record that holds a pile or seats, cannot be replaced: change what is in it, "
    "and move cards with the state's methods"
)


class Block:
    """A stretch of memory, and the Python objects that it points at and keeps alive."""

    def __init__(self, memory: Any) -> None:
        self.bytes = memoryview(memory).cast("B") if memory.size else memoryview(b"")
        self.start: int = memory.ctypes.data
        self.links: dict[int, Any] = {}
        self.rows: Rows = {}  # What the numbers of rows in it are read as.
        # Weak, as each part holds its block, and a cycle would keep large memory alive.
        self.parts: WeakValueDictionary[tuple[Shape, int], Any] = WeakValueDictionary()

    @classmethod
    def zeroed(cls, size: int) -> "Block":
        # Lines of its own, or two threads' blocks would fight over one.
        memory = np.zeros(size + 2 * CACHE_LINE, np.uint8)
        skip = -memory.ctypes.data % CACHE_LINE
        return cls(memory[skip : skip + size])

    def cells(self, address: int, length: int, code: Any) -> Any:
        start = address - self.start
        return self.bytes[start : start + length * struct.calcsize(code)].cast(code)

    @cached_property
    def shorts(self) -> Any:
        return self.cells(self.start, len(self.bytes) // 2, "H")

    def part(self, shape: Any, address: int) -> Any:
        """The record or sequence at an address. There is only one at a time."""
        part = self.parts.get((shape, address))
        if part is None:
            if isinstance(shape, Items):
                limit = _long_at(address) if isinstance(shape, EachItems) else shape.limit
                part = _sequence_class(shape.cls)(shape, self, address, limit)
            else:
                part = _record_class(shape).from_address(address)
                vars(part).update(_block=self, _at=address)
            self.parts[shape, address] = part
        return part


def _long_at(address: int) -> int:
    return ctypes.c_int64.from_address(address).value


def new(shape: Any, extra: int = 0, /, **values: object) -> Any:
    """A record of defaults but for `values`, with `extra` bytes after it in its block."""
    block = Block.zeroed(shape.size + extra)
    record = ROOTS[block.start] = block.part(shape, block.start)
    write_defaults(shape, block, block.start)
    set_fields(record, **values)
    return record


def write_defaults(shape: Shape, block: Block, address: int) -> None:
    for offset, number, default in _defaults(shape):
        write(number, block, address + offset, default)


@cache
def _defaults(shape: Shape) -> list[tuple[int, Shape, object]]:
    """Each field within a shape that its class gives a default, and where it lies."""
    if isinstance(shape, Items) and (inner := _defaults(shape.item)):
        starts = (HEAD * shape.grows + place * shape.item.size for place in range(shape.limit))
        return [(start + offset, *rest) for start in starts for offset, *rest in inner]  # type: ignore[misc]
    found: list[tuple[int, Shape, object]] = []
    for field in shape.members if isinstance(shape, Struct) and not shape.is_tuple else ():
        found += [(field.offset + at, part, value) for at, part, value in _defaults(field.shape)]
        if (default := default_of(shape.cls, field)) is not None:  # type: ignore[attr-defined]
            found.append((field.offset, field.shape, default))
    return found


def default_of(cls: type, field: Field) -> object:
    """What a class gives a field to start with, if anything."""
    default = getattr(cls, "__dataclass_fields__", {}).get(field.name)
    default = default or getattr(cls, field.name, None)
    if isinstance(default, DataclassField):
        factory = default.default_factory
        default = default.default if factory is MISSING else factory()
    if isinstance(default, int | float):
        return default if field.shape.is_value else None
    is_given = isinstance(default, list | tuple | dict | set | frozenset | range | Record)
    return default if is_given and not isinstance(field.shape, Number | Pointer) else None


def _construct(cls: Any, *values: object, **named: object) -> Any:
    """`Worker(place=3)`: a record in a block of its own, which can be stored in a field."""
    if not (shape := shape_of(cls)).is_copyable:
        raise TypeError(
            f"a {cls.__name__} holds text, a pile or seats, so only the engine can make one"
        )
    record = new(shape)
    if has_own_init(cls):
        cls.__init__(record, *values, **named)
        return record
    if len(values) > len(shape.fields):
        raise TypeError(f"a {cls.__name__} has only {len(shape.fields)} fields")
    for name, value in [*zip(shape.fields, values, strict=False), *named.items()]:
        _set_field(record, name, value)
    if hasattr(record, "__post_init__"):
        record.__post_init__()
    return record


def has_own_init(cls: Any) -> bool:
    return cls.__init__ is not object.__init__ and not is_dataclass(cls)


Record.__new__ = staticmethod(_construct)  # type: ignore[method-assign]


def _copy_of(record: Any, memo: object = None) -> Any:
    block = Block.zeroed(record._shape.size)
    block.rows, copy = record._block.rows, block.part(record._shape, block.start)
    copy_record(record, copy)
    return copy


def set_fields(record: Any, /, **values: object) -> None:
    """Write fields, even of a frozen record. Never while compiled code is using it."""
    for name, value in values.items():
        field = record._shape.fields[name]
        vars(record).pop(name, None)
        write(field.shape, record._block, record._at + field.offset, value)


def read(shape: Shape, block: Block, address: int) -> Any:
    if isinstance(shape, RowNumber):
        return row_at(block.rows, shape.table, _long_at(address))
    if isinstance(shape, PerRow) and address not in block.links:
        if not (ahead := _long_at(address)):
            raise TypeError(
                "an Each is a field of the state, or one of the rules that `prepare` fills. "
                f"Anywhere else, use a dict[{shape.target.table.__name__}, ...]"
            )
        return block.part(shape.target, address + ahead)
    if isinstance(shape, Number):
        return _named(shape, CTYPES[shape.code].from_address(address).value)
    if isinstance(shape, Maybe):
        is_set, value = _tuple_reader(shape)(block, address - block.start)
        return value if is_set else None
    if isinstance(shape, Struct) and shape.is_tuple:
        return _tuple_reader(shape)(block, address - block.start)
    if shape.is_value:
        return tuple(block.part(shape, address))
    if isinstance(shape, Struct) or (isinstance(shape, Items) and not shape.shared):
        return block.part(shape, address)
    return block.links.get(address, () if isinstance(shape, Items) else None)


def write(shape: Shape, block: Block, address: int, value: Any) -> None:
    """Store a Python value: a number, a mapping for a record, a sequence for items."""
    if isinstance(shape, Number):
        CTYPES[shape.code].from_address(address).value = _checked(shape, value)
        if isinstance(value, Component) and not block.rows:
            block.rows = value._block.rows  # It is a record that a game has just made.  # type: ignore[attr-defined]
    elif isinstance(shape, Maybe):
        ctypes.memset(address, 0, shape.size)
        if value is not None:
            block.bytes[address - block.start] = True
            write(shape.item, block, address + shape.fields["value"].offset, value)
    elif isinstance(shape, Keyed):
        thawed(block.part(shape, address))._assign(value)
    elif isinstance(shape, Struct) and hasattr(value, "_at"):
        ctypes.memmove(address, _same_class(shape, value)._at, shape.size)
    elif isinstance(shape, Struct):
        if shape.is_tuple and _packs(shape, value):
            # If it will not pack, the slow way below says which number is at fault.
            with suppress(struct.error):
                return _tuple_writer(shape)(block.bytes, address - block.start, *value)
        values = (
            value if isinstance(value, Mapping) else dict(zip(shape.fields, value, strict=True))
        )
        for name, item in values.items():
            write(shape.fields[name].shape, block, address + shape.fields[name].offset, item)
    elif isinstance(shape, Items):
        _write_items(shape, block, address, value)
    elif isinstance(shape, PerRow):
        _write_per_row(shape.target, block, address, value)
    else:
        block.links[address] = value
        if not isinstance(shape, Text):
            target = (
                0 if value is None else value._at if isinstance(shape, Pointer) else value.address
            )
            ctypes.c_void_p.from_address(address).value = target
    return None


def _packs(shape: Struct, value: object) -> bool:
    """Whether this is a tuple of numbers, which can be written in one step."""
    return not isinstance(value, Mapping) and _is_flat(shape)


@cache
def _is_flat(shape: Struct) -> bool:
    return all(isinstance(field.shape, Number) for field in shape.members)


def _same_class(shape: Struct, record: Any) -> Any:
    if record._shape.cls is not shape.cls:
        raise TypeError(f"a {shape.cls.__name__} belongs here, not a {type(record).__name__}")
    return record


def _write_items(shape: Items, block: Block, address: int, items: Any) -> None:
    start, home = address + HEAD * shape.grows, block
    if shape.shared:
        if isinstance(items, np.ndarray):
            home, count = _adopt(shape.item, items)
            items = ()
        else:
            home, count = Block.zeroed(len(items) * shape.item.size), len(items)
        start, home.rows = home.start, block.rows
        block.links[address] = _sequence_class(shape.cls)(shape, home, start, count)
        block.cells(address, 2, "q")[0], block.cells(address, 2, "q")[1] = start, count
    elif len(items) > shape.limit:
        raise IndexError(_too_many(shape.limit))
    elif shape.grows:
        ctypes.c_int64.from_address(address).value = len(items)
    for place, item in enumerate(items):
        write(shape.item, home, start + place * shape.item.size, item)


def _too_many(limit: int) -> str:
    return (
        f"this field holds at most {limit} items. If it should hold more, give it a higher limit "
        f"where it is declared, as in Annotated[list[int], {4 * limit}]"
    )


def _write_per_row(shape: EachItems, block: Block, address: int, items: Any) -> None:
    """Fill an Each of the rules, from a sequence or a mapping by row, in a block of its own."""
    count = len(block.rows.get(shape.table, ()))
    if len(items) != count:
        raise IndexError(f"each {shape.table.__name__} needs an item: {count}, not {len(items)}")
    home = Block.zeroed(HEAD + count * shape.item.size)
    home.rows = block.rows
    ctypes.c_int64.from_address(home.start).value = count
    for row in range(count):
        write(shape.item, home, home.start + HEAD + row * shape.item.size, items[row])
    ctypes.c_int64.from_address(address).value = home.start - address
    block.links[address] = home.part(shape, home.start)


def _adopt(item: Shape, array: Any) -> tuple[Block, int]:
    """Use a NumPy array where it lies, if it has the right type."""
    cell = item
    while isinstance(cell, Items):
        cell = cell.item
    if isinstance(cell, Number):
        array = np.ascontiguousarray(array, np.dtype(cell.code))
    if array.nbytes % item.size:
        raise ValueError(f"an array of shape {array.shape} does not divide into these items")
    return Block(array.reshape(-1).view(np.uint8)), array.nbytes // item.size


@cache
def _members(shape: Number) -> dict[int, int]:
    return {int(member): member for member in shape.enum or ()}


def _named(shape: Number, number: Any) -> Any:
    return _members(shape).get(number, number) if shape.enum else number


def _check_table(table: type, value: object) -> None:
    if isinstance(value, Component) and type(value) is not table:
        raise TypeError(wrong_table(table, type(value)))


def _is_plain(shape: Shape) -> bool:
    """Whether it is read as a bare number, and not as a member or a row."""
    return type(shape) is Number and not shape.enum


def _checked(shape: Number, value: Any) -> Any:
    if isinstance(shape, RowNumber):
        _check_table(shape.table, value)
    if shape.code in "fd?":
        return value
    if (number := int(operator.index(value))) not in shape.bounds:
        low, high = shape.bounds[0], shape.bounds[-1]
        raise OverflowError(f"{number} does not fit in a field that holds {low} to {high}")
    return number


@cache
def _tuple_reader(shape: Struct) -> Callable[[Block, int], Any]:
    if not _is_flat(shape):
        return lambda block, start: tuple.__new__(
            shape.cls,
            [
                read(field.shape, block, block.start + start + field.offset)
                for field in shape.members
            ],
        )
    numbers: list[Any] = [field.shape for field in shape.members]
    unpack = struct.Struct("".join(number.code for number in numbers)).unpack_from
    enums = [(place, _members(number)) for place, number in enumerate(numbers) if number.enum]
    rows = [(place, one.table) for place, one in enumerate(numbers) if isinstance(one, RowNumber)]

    def read_tuple(block: Block, start: int) -> Any:
        values = list(unpack(block.bytes, start))
        for place, table in rows:
            values[place] = row_at(block.rows, table, values[place])
        for place, members in enums:
            values[place] = members.get(values[place], values[place])
        return tuple.__new__(shape.cls, values)

    return read_tuple


@cache
def _tuple_writer(shape: Struct) -> Callable[..., None]:
    return struct.Struct("".join(field.shape.code for field in shape.members)).pack_into  # type: ignore[attr-defined]


def _assign(shape: Shape, frozen: bool, block: Block, address: int, value: object) -> None:
    """A write by a game, which may do only what its compiled form may."""
    if frozen:
        raise TypeError("rules and cards cannot be changed during play")
    if shape.is_value:
        write(shape, block, address, value)
    elif not is_assignable(shape):
        raise TypeError(NOT_ASSIGNABLE)
    elif isinstance(shape, Items | Keyed | PerRow):
        if value is not (place := read(shape, block, address)):
            place._assign(detached(value))
    elif isinstance(value, Record):
        write(shape, block, address, value)
    else:
        raise TypeError(f"a record belongs here, not a {type(value).__name__}")


def is_assignable(shape: Shape) -> bool:
    shape = shape.target if isinstance(shape, PerRow) else shape
    is_list = isinstance(shape, Items) and not shape.shared
    return (shape.item if is_list else shape).is_copyable  # type: ignore[attr-defined]


def _set_field(record: Any, name: str, value: object) -> None:
    shape = record._shape
    if type(value) is int and (quick := record._quick.get(name)) and value in quick[1]:
        quick[0](record, value)
        return
    if (field := shape.fields.get(name)) is None:
        hint = suggest(name, shape.fields)
        raise AttributeError(f"{shape.cls.__name__} has no field {name!r}.{hint}")
    _assign(field.shape, shape.frozen, record._block, record._at + field.offset, value)


def _show(record: Any) -> str:
    names = [name for name in record._shape.fields if not name.startswith("_")]
    fields = ", ".join(f"{name}={getattr(record, name)!r}" for name in names)
    return f"{type(record).__name__}({fields})"


def _getter(field: Field) -> Any:
    def get(record: Any) -> Any:
        return read(field.shape, record._block, record._at + field.offset)

    if isinstance(field.shape, RowNumber):
        return property(get)
    if isinstance(field.shape, Number):
        raw, members = operator.attrgetter(f"_raw_{field.name}"), _members(field.shape)
        return property(lambda record: members.get(number := raw(record), number))
    is_read_afresh = field.shape.is_value or isinstance(field.shape, Call)
    return property(get) if is_read_afresh else cached_property(get)


@cache
def _record_class(shape: Struct) -> Any:
    body: dict[str, Any] = {"_shape": shape, "__setattr__": _set_field, "__hash__": object.__hash__}
    body["__init__"] = lambda *_, **__: None  # `_construct` has filled it.
    if isinstance(shape, Keyed):
        body["__copy__"] = shape.cls.copy  # type: ignore[attr-defined]
        body["__deepcopy__"] = lambda keys, memo: detached(keys.copy())
    elif not issubclass(shape.cls, Slots):
        body["__repr__"] = _show
        if shape.is_copyable:
            body |= dict.fromkeys(("_detached", "__copy__", "__deepcopy__"), _copy_of)
    layout, end = [], 0
    for field in shape.members:
        is_plain = _is_plain(field.shape)
        if isinstance(field.shape, Number):
            if field.offset > end:
                layout.append((f"_before_{field.name}", ctypes.c_uint8 * (field.offset - end)))
            layout.append(
                (field.name if is_plain else f"_raw_{field.name}", CTYPES[field.shape.code])
            )
            end = field.offset + field.shape.size
        if not is_plain:
            body[field.name] = _getter(field)
    cls: Any = type(shape.cls.__name__, (ctypes.Structure, shape.cls), body | {"_fields_": layout})
    # Most writes are of an int that fits, and those go straight to `ctypes`.
    cls._quick = {
        name: (getattr(cls, name).__set__, number.bounds)
        for name, number, _, _ in shape.members
        if isinstance(number, Number) and name in dict(layout) and not shape.frozen
    }
    return cls


class _Sequence:
    """Items in a block. A growing list reads its length from the block each time."""

    def __init__(self, shape: Items, block: Block, address: int, limit: int) -> None:
        self._shape, self._block, self._at, self._limit = shape, block, address, limit
        self._first = address + HEAD * shape.grows
        self._length = (
            ctypes.c_int64.from_address(address) if shape.grows else ctypes.c_int64(limit)
        )
        self._parts: dict[object, Any] = {}
        item = shape.item
        plain = _is_plain(item)
        self._cells = block.cells(self._first, limit, item.code) if plain else None  # type: ignore[attr-defined]
        is_whole = plain and not shape.frozen and item.code not in "fd?"  # type: ignore[attr-defined]
        self._quick = item.bounds if is_whole else range(0)  # type: ignore[attr-defined]

    def __len__(self) -> int:
        return self._length.value

    def _place(self, index: int) -> int:
        if isinstance(self._shape, EachItems):
            _check_table(self._shape.table, index)
        length = self._length.value
        place = index + length if index < 0 and self._shape.grows else index
        if not 0 <= place < length:
            raise IndexError(f"index {index} is outside these {length} items")
        return operator.index(place)

    def _item(self, place: int) -> Any:
        if self._cells is not None:
            return self._cells[place]
        if (item := self._parts.get(place)) is None:
            item = read(self._shape.item, self._block, self._first + place * self._shape.item.size)
            if not self._shape.item.is_value:
                self._parts[place] = item
        return item

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and 0 <= index < self._length.value:
            return self._item(index)
        if isinstance(index, str) and isinstance(self._shape.item, RowNumber):
            return row_named(self, index)
        if not isinstance(index, slice):
            return self._item(self._place(index))
        if self._shape.copies_slices or index == slice(None):
            return list(self)[index]
        start, stop = index.start or 0, len(self) if index.stop is None else index.stop
        if index.step not in (None, 1) or not 0 <= start <= stop <= len(self):
            raise IndexError(f"the slice {start}:{stop} is not a run of these {len(self)} items")
        if (run := self._parts.get((start, stop))) is None:
            first = self._first + start * self._shape.item.size
            run = _sequence_class(Array)(_run_of(self._shape), self._block, first, stop - start)
            if not start:
                self._parts[start, stop] = run
        return run

    def __setitem__(self, index: Any, value: Any) -> None:
        # Most writes are of an int that fits, and those go straight to memory.
        is_quick = type(value) is type(index) is int and value in self._quick
        if is_quick and 0 <= index < self._length.value:
            self._cells[index] = value  # type: ignore[index]
            return
        if isinstance(index, slice) and isinstance(self, ListField):
            self._assign_slice(index, value)
            return
        address = self._first + self._place(index) * self._shape.item.size
        _assign(self._shape.item, self._shape.frozen, self._block, address, value)

    def __iter__(self) -> Iterator[Any]:
        if issubclass(self._shape.cls, List):
            return live_items(self, self._item)
        if self._cells is not None:
            cells: Iterator[Any] = iter(self._cells[: len(self)])
            return cells
        return map(self._item, range(len(self)))

    def _resize(self, size: int) -> None:
        if self._shape.frozen:
            raise TypeError("rules and cards cannot be changed during play")
        if not 0 <= size <= self._limit:
            raise IndexError(_too_many(self._limit))
        self._length.value = size

    def _reset(self, place: int) -> None:
        address = self._first + self._place(place) * self._shape.item.size
        ctypes.memset(address, 0, self._shape.item.size)
        write_defaults(self._shape.item, self._block, address)

    def __copy__(self) -> list[Any]:
        return list(self)

    def __deepcopy__(self, memo: object) -> Any:
        return detached(self)

    def __repr__(self) -> str:
        return repr(list(self))


@cache
def _run_of(shape: Items) -> Items:
    return Items(Array, shape.item, 0, shape.frozen)


@cache
def _sequence_class(cls: type) -> Any:
    return type("list" if cls is ListField else cls.__name__, (_Sequence, cls), {})
