"""Making, copying and assigning records and containers as wholes, in compiled code.

A record that is in no field is freed when a call returns from which it cannot have got out.
"""

import copy
from collections.abc import Mapping, Set
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from simulate.compiler.operations.containers import is_a
from simulate.compiler.operations.joins import expect, parts_of
from simulate.compiler.operations.kinds import (
    KeysType,
    Local,
    OwnedGenerator,
    Placed,
    RecordType,
    SequenceType,
    SlotsType,
    type_of,
)
from simulate.compiler.operations.memory import I64, Memory
from simulate.compiler.operations.registry import Operation, operation
from simulate.compiler.operations.sequences import checked_item
from simulate.compiler.runtime import FREE_RECORDS, NEW_RECORD, RECORDS_AT
from simulate.records import raw
from simulate.records.contents import starting_bytes
from simulate.records.live import has_own_init
from simulate.records.shapes import Struct, shape_of

POINTER = cgutils.voidptr_t


def _newest(memory: Memory) -> Any:
    return memory.beyond(
        memory.builder.bitcast(memory.builder.function.args[1], POINTER), RECORDS_AT
    )


def maker_in(module: Any) -> Any:
    """The function that makes a record. A text that names it may leave records behind."""
    return cgutils.get_or_insert_function(
        module, ir.FunctionType(POINTER, [POINTER, I64]), NEW_RECORD
    )


def can_keep_records(kinds: tuple[Any, ...], returns: Any) -> bool:
    """Whether a record that a call makes may be reached after it."""
    growing = [
        part for kind in kinds for part in parts_of(kind) if isinstance(part, Local | types.List)
    ]
    parts = [part for kind in (returns, *growing) for part in parts_of(kind)]
    running = [part for kind in kinds for part in parts_of(kind)]
    return any(isinstance(part, Placed) for part in parts) or any(
        isinstance(part, OwnedGenerator | types.Generator) for part in parts + running
    )


def freeing_records(memory: Memory, call: Any) -> Any:
    """Emit a call, and free the records that it made."""
    builder, newest = memory.builder, _newest(memory)
    kept = builder.load(builder.bitcast(newest, POINTER.as_pointer()))
    result, prototype = call(), ir.FunctionType(ir.VoidType(), [POINTER, POINTER])
    builder.call(
        cgutils.get_or_insert_function(builder.module, prototype, FREE_RECORDS), [newest, kept]
    )
    return result


def _copy_of(memory: Memory, shape: Struct, source: Any) -> Any:
    builder = memory.builder
    record = builder.call(maker_in(builder.module), [_newest(memory), I64(shape.size)])
    memory.refuse(cgutils.is_null(builder, record), MemoryError)
    cgutils.raw_memcpy(builder, record, source, I64(shape.size), 1)
    return record


def construction(cls: type, kinds: tuple[Any, ...], names: list[str]) -> Operation:
    """A call of a record's class. The last arguments are those given by name."""
    shape = shape_of(cls)
    if not shape.is_copyable or shape.frozen or has_own_init(cls) or hasattr(cls, "__post_init__"):
        raise TypingError(f"only Python makes a `{cls.__name__}`")
    places = len(kinds) - len(names)
    names = [*list(shape.fields)[:places], *names]
    if len(set(names)) != len(kinds) or not set(names) <= shape.fields.keys():
        raise TypingError(f"Unknown attribute '{names[-1]}' of type {type_of(shape)}")
    fields = [shape.fields[name] for name in names]
    for field, kind in zip(fields, kinds, strict=True):
        expect(field.shape, kind)

    def emit(memory: Memory, *values: Any) -> Any:
        record = _copy_of(memory, shape, memory.constant_bytes(starting_bytes(shape)))
        for field, kind, value in zip(fields, kinds, values, strict=True):
            memory.store(field.shape, memory.beyond(record, field.offset), field.name, kind, value)
        return record

    return Operation(type_of(shape), emit)


def _itself(value: Any) -> Any:
    return value


def _items_detached(items: Any) -> Any:
    return [raw.detached(item) for item in items]


def _values_detached(mapping: Any) -> Any:
    return {key: raw.detached(value) for key, value in mapping.items()}


def _copied(container: Any) -> Any:
    return container.copy()


def _listed(items: Any) -> Any:
    return list(items)


def _is_record(kind: Any) -> bool:
    return type(kind) is RecordType and kind.shape.is_copyable


def _record_copy(kind: Any) -> Operation:
    return Operation(kind, lambda memory, record: _copy_of(memory, kind.shape, record))


@operation(raw.detached, takes_none=True)
def detached(key: Any, kind: Any) -> Any:
    if _is_record(kind):
        return _record_copy(kind)
    if is_a(kind, Mapping):
        values = type_of(kind.shape.item) if isinstance(kind, KeysType) else kind.held[1]
        if any(isinstance(part, Placed) for part in parts_of(values)):
            return _values_detached
    if isinstance(kind, KeysType):
        return _copied
    is_lazy = isinstance(kind, types.IteratorType)
    if is_lazy or any(isinstance(part, Placed) for part in parts_of(kind)):
        return _items_detached
    return Operation(kind, lambda memory, value: memory.kept(kind, value))


def _deep_items(items: Any) -> Any:
    return [copy.deepcopy(item) for item in items]


def _deep_values(mapping: Any) -> Any:
    return {key: copy.deepcopy(value) for key, value in mapping.items()}


@operation(copy.copy, copy.deepcopy)
def copying(key: Any, kind: Any) -> Any:
    if _is_record(kind):
        return _record_copy(kind)
    inner = list(parts_of(kind))[1:]
    inner += [type_of(kind.item)] if isinstance(kind, SequenceType) else []
    inner += (
        [type_of(kind.shape.item)] if is_a(kind, Mapping) and isinstance(kind, KeysType) else []
    )
    is_deep = key is copy.deepcopy and any(part.mutable for part in inner)
    if is_a(kind, Mapping | Set):
        return (
            _copied if not is_deep else kind.cls.__name__ in ("dict", "LocalDict") and _deep_values
        )
    if isinstance(kind, SequenceType | types.List) and not isinstance(kind, SlotsType):
        return _deep_items if is_deep else _listed
    return not (is_deep or kind.mutable) and _itself


@operation(raw.thawed)
def thawed(key: Any, kind: Any) -> Any:
    return Operation(type_of(kind.shape.thawed), lambda memory, record: record)


@operation(raw.reset_item)
def reset_item(key: Any, kind: Any, index: Any) -> Any:
    def emit(memory: Memory, items: Any, place: Any) -> None:
        at = checked_item(memory, kind, items, memory.whole(index, place))
        if any(fresh := starting_bytes(kind.item)):
            cgutils.raw_memcpy(memory.builder, at, memory.constant_bytes(fresh), I64(len(fresh)), 1)
        else:
            cgutils.memset(memory.builder, at, I64(len(fresh)), 0)

    return Operation(types.none, emit)
