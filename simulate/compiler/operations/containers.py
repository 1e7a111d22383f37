"""Dicts, sets and deques in compiled code: their operators, their loops and how they are made."""

import operator as op
from collections import Counter, deque
from collections.abc import ItemsView, KeysView, Mapping, Set, ValuesView
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin

from simulate.compiler.containers import dicts, sets
from simulate.compiler.containers.sequences import LocalDeque
from simulate.compiler.operations.joins import is_tuple, item_of, joined
from simulate.compiler.operations.kinds import (
    DequeType,
    DictType,
    KeysType,
    ListType,
    Local,
    SetType,
    ViewType,
    WalkType,
    certainly,
    entry_of,
    is_whole,
)
from simulate.compiler.operations.lists import check_holds, filled, new_list
from simulate.compiler.operations.memory import I64, WIDE, Memory
from simulate.compiler.operations.registry import Operation, operation
from simulate.compiler.rewriting.displays import from_keys
from simulate.compiler.runtime import NOTES_AT
from simulate.records.dicts import CounterMethods
from simulate.records.lists import ListField

BINARY = "add sub or_ and_ iadd isub ior iand lt le gt ge"
SPECIAL = {getattr(op, name): f"__{name.rstrip('_')}__" for name in BINARY.split()}
SPECIAL |= {len: "__len__", op.neg: "__neg__", op.pos: "__pos__", op.eq: "__eq__"}
OF_KEYS = {
    op.getitem: "__getitem__",
    op.setitem: "__setitem__",
    op.delitem: "__delitem__",
    op.contains: "__contains__",
}
NOTES = {"_used": 0, "_fill": 1, "_finger": 2, "_changes": 0, "_buckets": 1}
VIEWS = {KeysView: dicts.KeysOf, ValuesView: dicts.ValuesOf, ItemsView: dicts.ItemsOf}


def is_a(kind: Any, cls: Any) -> bool:
    return isinstance(kind, Local | KeysType) and issubclass(kind.cls, cls)


def _special_method(kind: Any, name: str) -> Any:
    found = getattr(kind.cls, name, None) if isinstance(kind, Local | KeysType) else None
    return found if hasattr(found, "__code__") else None


@operation(*OF_KEYS, takes_none=True, first=True)
def with_key(key: Any, kind: Any, *others: Any) -> Any:
    if key is op.delitem and isinstance(kind, ListType) and kind.cls is ListField:
        return ListField.__delitem__
    return _special_method(certainly(kind), OF_KEYS[key])


@operation(*SPECIAL, first=True)
def special(key: Any, kind: Any, other: Any = None) -> Any:
    name = SPECIAL[key]
    if other is not None and is_a(kind, Set) and not is_a(other, Set):
        return None
    if other is not None and is_a(kind, Mapping):
        is_in_place = name.startswith("__i")
        needs_counter = is_a(kind, CounterMethods) and key is not op.eq and not is_in_place
        if not is_a(other, CounterMethods if needs_counter else Mapping):
            return None
    return _special_method(kind, name) or _special_method(kind, name.replace("__i", "__"))


def _note_at(memory: Memory, items: Any, name: str) -> Any:
    head = memory.builder.bitcast(memory.builder.extract_value(items, 0), cgutils.voidptr_t)
    return memory.beyond(head, NOTES_AT + 8 * NOTES[name])


@operation(getattr, first=True)
def contents(key: Any, kind: Any) -> Any:
    def read(memory: Memory, items: Any) -> Any:
        return memory.load(WIDE, _note_at(memory, items, name), "[note]", False)

    name = key[1]
    if isinstance(kind, Local) and name == "_items":
        return Operation(kind.inner, lambda memory, value: memory.kept(kind, value))
    return isinstance(kind, Local) and name in NOTES and Operation(types.int64, read)


@operation(setattr, first=True)
def note(key: Any, kind: Any, given: Any) -> Any:
    def write(memory: Memory, items: Any, value: Any) -> None:
        memory.store(WIDE, _note_at(memory, items, key[1]), "[note]", given, value)

    return isinstance(kind, Local) and key[1] in NOTES and Operation(types.none, write)


@operation(dicts.as_key, takes_none=True)
def as_key(key: Any, kind: Any, given: Any) -> Any:
    wanted = kind.item_type
    # A plain number may name a member or a row, as it may in a field.
    if wanted != types.boolean and is_whole(wanted) and is_whole(certainly(given)):
        return Operation(wanted, lambda memory, _, value: memory.whole(given, value))
    check_holds(wanted, given)
    return Operation(
        wanted, lambda memory, _, value: memory.kept(wanted, memory.cast(value, given, wanted))
    )


@operation(dicts.new_like, dicts.new_value, sets.new_set)
def new(key: Any, like: Any) -> Any:
    def emit(memory: Memory, _: Any) -> Any:
        if not isinstance(result, Local | types.List):
            return memory.cast(I64(0), types.int64, result)
        length = sets.SMALLEST if isinstance(result, SetType) else 0
        return new_list(memory, getattr(result, "inner", result), length).value

    result = like if key is dicts.new_like else SetType(sets.LocalSet, like.item_type)
    result = like.held[1] if key is dicts.new_value else result
    return Operation(result, emit)


@operation(sets.same_table)
def same_table(key: Any, first: Any, second: Any) -> Any:
    def emit(memory: Memory, *tables: Any) -> Any:
        if not isinstance(second, SetType):
            return cgutils.false_bit
        heads = (memory.builder.extract_value(table, 0) for table in tables)
        return memory.builder.icmp_unsigned("==", *heads)

    return Operation(types.boolean, emit)


@operation(*VIEWS)
def view(key: Any, kind: Any) -> Any:
    return Operation(ViewType(VIEWS[key], kind), lambda memory, value: memory.kept(kind, value))


def _count(counter: Any, items: Any) -> None:
    counter._count_all(items, 1)


def _set_to(mapping: Any, keys: Any, value: Any) -> None:
    for key in keys:
        mapping[key] = value


@operation(dict, Counter)
def mapping_of(key: Any, kind: Any) -> Any:
    item = item_of(kind)
    if is_a(kind, Mapping):
        entry = entry_of(kind)
    elif key is Counter:
        entry = item, types.int64
    else:
        entry = tuple(item) if isinstance(item, types.BaseTuple) else (item_of(item),) * 2
    if len(entry) != 2 or entry[0] is None:
        return None
    if key is Counter:
        return filled(
            DictType(dicts.LocalCounter, entry[0], joined(entry[1], types.int64)), _count, kind
        )
    return filled(DictType(dicts.LocalDict, *entry), dicts.LocalDict._put_all, kind)


@operation(from_keys, takes_none=True)
def mapping_from_keys(key: Any, kind: Any, value: Any) -> Any:
    item = item_of(kind)
    return item is not None and filled(DictType(dicts.LocalDict, item, value), _set_to, kind, value)


@operation(set, frozenset, deque)
def collection_of(key: Any, kind: Any) -> Any:
    if (item := item_of(kind)) is None:
        return None
    if key is deque:
        return filled(DequeType(LocalDeque, item), LocalDeque.extend, kind)
    cls = sets.LocalSet if key is set else sets.LocalFrozenSet
    return filled(SetType(cls, item), cls._add_all, kind)


def _backwards(items: Any) -> Any:
    return reversed(list(items))


@operation(reversed)
def backwards(key: Any, kind: Any) -> Any:
    is_ordered = is_tuple(kind) or isinstance(kind, ViewType) or is_a(kind, Mapping)
    return is_ordered and _backwards


@operation("getiter")
def loop(key: Any, kind: Any) -> Any:
    def start(memory: Memory, source: Any) -> Any:
        walk = memory.context.make_helper(memory.builder, WalkType(kind))
        walk.source = memory.kept(kind, source)
        walk.place = cgutils.alloca_once_value(memory.builder, I64(-1))
        walk.stamp = memory.call(kind.cls._stamp, (kind,), source)
        return walk._getvalue()

    return isinstance(kind, Local | KeysType) and Operation(WalkType(kind), start)


@lower_builtin("getiter", Local)
@lower_builtin("getiter", KeysType)
def start_loop(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return Memory(context, builder).apply("getiter", signature.args, *values)


@lower_builtin("iternext", WalkType)
@iternext_impl(RefType.NEW)
def next_key(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    memory, kind = Memory(context, builder), signature.args[0].source
    walk, at = context.make_helper(builder, signature.args[0], values[0]), (kind, types.int64)
    stamp = memory.call(kind.cls._stamp, (kind,), walk.source)
    memory.refuse(builder.icmp_signed("!=", stamp, walk.stamp), RuntimeError)
    place = memory.call(kind.cls._after, at, walk.source, builder.load(walk.place))
    remains = builder.icmp_signed(">=", place, I64(0))
    result.set_valid(remains)
    with builder.if_then(remains):
        builder.store(place, walk.place)
        found = context.call(kind.cls._key_at, at)
        result.yield_(
            memory.cast(found.emit(memory, walk.source, place), found.result, kind.item_type)
        )
