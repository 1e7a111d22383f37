"""Dicts, sets and nested lists at the top of a file, as frozen records within the machine code."""

import ctypes
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from enum import IntEnum
from functools import cache
from types import FunctionType
from typing import Any

from numba.core.imputils import lower_constant

from simulate.compiler.containers.sets import ConstantSet
from simulate.compiler.operations.kinds import FunctionKind, FunctionNumber, Placed, type_of
from simulate.compiler.operations.memory import Memory
from simulate.compiler.reach import is_ours
from simulate.records.declare import Record
from simulate.records.dicts import NEVER_ASSIGNED, RAISES, ExactDict
from simulate.records.lists import ListField, TupleField
from simulate.records.live import Block, write
from simulate.records.raw import thawed
from simulate.records.shapes import (
    HEAD,
    Context,
    Items,
    Keyed,
    Maybe,
    Number,
    Shape,
    Struct,
    Text,
    interned,
    keyed,
    laid_out,
    maybe,
    shape_of,
    tuple_of,
)

LONGEST_TUPLE = 200  # A longer one takes LLVM too long as a tuple.
WHOLE = interned(Number, "q", None)


class Constant:
    """What stands for a global's value, which Numba could not type."""

    def __init__(self, kind: Any, contents: bytes = b"") -> None:
        self._numba_type_, self.contents = kind, contents


@lower_constant(Placed)
def _address_of(context: Any, builder: Any, kind: Any, constant: Constant) -> Any:
    return Memory(context, builder).constant_bytes(constant.contents)


class _NoShape(Exception):
    """Values that no one shape holds."""


def as_constant(value: Any, *, is_inner: bool = False, as_list: bool = False) -> Any:
    """A global as the compiler takes it. A plain list becomes a tuple, unless `as_list`."""
    value = value.py_func if is_ours(getattr(value, "py_func", None)) else value
    is_sequence = type(value) in (list, tuple, range)
    is_named = isinstance(value, tuple) and not is_sequence and not _is_regular(value)
    if _is_mutable(value) or is_named or (is_sequence and (as_list or not _is_regular(value))):
        try:
            return _frozen(list(value) if is_sequence else value)
        except (_NoShape, OverflowError):
            pass
    if is_sequence and len(value) < 5 * LONGEST_TUPLE:
        return tuple(as_constant(item, is_inner=True) for item in value)
    return Constant(FunctionKind(value)) if is_inner and isinstance(value, FunctionType) else value


def _is_mutable(value: Any) -> bool:
    return isinstance(value, dict | set | frozenset | Record) or _is_dataclass(value)


def _is_dataclass(value: Any) -> bool:
    return is_dataclass(value) and not isinstance(value, type | Record | Shape)


def _is_regular(items: Any) -> bool:
    """Whether it is short, and its items are numbers or else rows of one length."""
    rows = [item for item in items[:LONGEST_TUPLE] if isinstance(item, list | tuple)]
    if len(items) > LONGEST_TUPLE or len({len(row) for row in rows}) > 1:
        return False
    if any(map(_is_mutable, items)):
        return False
    return not rows or all(map(_is_regular, zip(*rows, strict=True)))


def _frozen(value: Any) -> Constant:
    shape = _shape_for([value])
    block = Block.zeroed(shape.size)
    _write(shape, block, block.start, value)
    return Constant(type_of(shape), bytes(block.bytes))


def _shape_for(values: list[Any]) -> Any:
    """The shape that holds any one of these."""

    def are(*classes: Any) -> bool:
        return all(isinstance(value, classes) for value in values)

    kinds = set(map(type, values))
    if type(None) in kinds:
        return maybe(_shape_for([one for one in values if one is not None]))
    if are(int, float):
        kind = kinds.pop() if len(kinds) == 1 else float if float in kinds else int
        code = "?" if kind is bool else "d" if kind is float else "q"
        return interned(Number, code, kind if issubclass(kind, IntEnum) else None)
    if all(map(is_ours, values)) and are(FunctionType):
        return interned(FunctionNumber, "q", None, tuple(dict.fromkeys(values)))
    if are(Record) and len(kinds) == 1 and values[0]._shape.is_copyable:
        return shape_of(values[0]._shape.cls, Context(frozen=True))
    if len(kinds) == 1 and (names := _names_in(values[0])):
        return _shape_of_objects(values, names)
    if not (are(tuple) or are(list, range) or are(set, frozenset) or kinds in ({dict}, {Counter})):
        raise _NoShape
    return _shape_of_containers(values)


def _names_in(value: Any) -> Sequence[str]:
    """The fields of a dataclass, or of a named tuple that has text, which no tuple could hold."""
    if _is_dataclass(value):
        return [field.name for field in fields(value)]
    has_text = isinstance(value, tuple) and any(isinstance(item, str) for item in value)
    return getattr(value, "_fields", ()) if has_text else ()


def _shape_of_objects(values: list[Any], names: Sequence[str]) -> Any:
    columns = {name: [getattr(value, name) for value in values] for name in names}
    shapes = {
        name: interned(Text) if isinstance(column[0], str) else _shape_for(column)
        for name, column in columns.items()
    }
    return interned(Struct, _as_record(type(values[0])), laid_out(shapes), True)  # type: ignore[arg-type]


@cache
def _as_record(cls: type) -> type:
    """A record with the same methods. Only Python compares such objects, as it goes by value."""
    methods = {
        name: one for name, one in vars(cls).items() if isinstance(one, FunctionType | property)
    }
    methods = {name: one for name, one in methods.items() if not name.startswith("__")}
    return type(
        cls.__name__, (Record,), methods | {"__eq__": cls.__eq__, "__module__": cls.__module__}
    )


def _shape_of_containers(values: list[Any]) -> Any:
    first, lengths = values[0], set(map(len, values))
    limit = max(1, *lengths)
    if isinstance(first, tuple) and len(lengths) == 1 and first:
        columns = tuple(_shape_for(list(column)) for column in zip(*values, strict=True))
        return tuple_of(columns, type(first) if len(set(map(type, values))) == 1 else tuple)
    item = _shape_for([item for value in values for item in value])
    if not (item.is_value or isinstance(first, list | tuple)):
        raise _NoShape
    if isinstance(first, tuple):
        return interned(Items, TupleField, item, limit, False)
    if isinstance(first, dict):
        held = _shape_for([item for value in values for item in value.values()])
        return keyed(Counter if isinstance(first, Counter) else ExactDict, item, held, limit, True)
    listed = interned(Items, ListField, item, limit, True)
    if isinstance(first, list | range):
        return listed
    slots = interned(Items, ListField, WHOLE, limit, True)
    members = laid_out({"_keys": listed, "_slots": slots, "_size": WHOLE})
    return interned(Struct, ConstantSet, members, True)


def _write(shape: Any, block: Block, address: int, value: Any) -> None:
    def write_field(name: str, held: Any) -> None:
        _write(shape.fields[name].shape, block, address + shape.fields[name].offset, held)

    if value is None or isinstance(value, str):
        return
    if isinstance(shape, FunctionNumber):
        write(shape, block, address, shape.functions.index(value))
    elif isinstance(shape, Maybe):
        write_field("is_set", True)
        write_field("value", value)
    elif isinstance(shape, Number) or isinstance(value, Record):
        write(shape, block, address, value)
    elif isinstance(shape, Items):
        write(WHOLE, block, address, len(value))
        for place, item in enumerate(value):
            _write(shape.item, block, address + HEAD + place * shape.item.size, item)
    elif isinstance(shape, Keyed):
        mapping, first = (
            thawed(block.part(shape, address)),
            address + shape.fields["_values"].offset,
        )
        mapping._missing = NEVER_ASSIGNED if isinstance(value, Counter) else RAISES
        for key, item in value.items():
            _write(
                shape.item,
                block,
                first + mapping._add(key) * mapping._values._shape.item.size,
                item,
            )
    else:
        held = _table_of(value) if shape.cls is ConstantSet else value
        for place, name in enumerate(shape.fields):
            write_field(name, held[place] if isinstance(held, tuple) else getattr(held, name))


def _table_of(keys: Any) -> tuple[list[Any], list[int], int]:
    """CPython's own table, as only that says in which order a set made from this one would loop."""
    mask, address = (ctypes.c_ssize_t * 2).from_address(id(keys) + object.__basicsize__ + 16)
    cells = (ctypes.c_ssize_t * (2 * mask + 2)).from_address(address)
    slots = [slot for slot in range(mask + 1) if cells[2 * slot] and cells[2 * slot + 1] != -1]
    return list(keys), slots, mask + 1
