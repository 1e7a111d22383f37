"""Length, indexing, slicing and loops over arrays, lists and piles, in compiled code."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin

from simulate.compiler.operations import tuples
from simulate.compiler.operations.joins import expect, joined_all
from simulate.compiler.operations.kinds import (
    MOST_NAMES,
    NAMES_ROOM,
    CopyCursorType,
    CursorType,
    DistinctType,
    ListType,
    SequenceType,
    SlotsType,
    SpanType,
    TupleType,
    any_tuple,
    certainly,
    is_whole,
    type_of,
)
from simulate.compiler.operations.memory import I64, WIDE, Memory, check_unfrozen
from simulate.compiler.operations.registry import Operation, converting, numbas, operation
from simulate.records.shapes import HEAD

ITEM = "[item]"
LENGTH = "[length]"


def extent(memory: Memory, kind: SequenceType, value: Any) -> tuple[Any, Any]:
    """Where a sequence's items start, and how many there are."""
    if isinstance(kind, ListType):
        length = memory.load(WIDE, value, LENGTH, kind.frozen)
        return memory.beyond(value, HEAD), memory.known_length(length)
    if isinstance(kind, SlotsType):
        storage, size = (
            memory.load(field.shape, memory.beyond(value, field.offset), field.name, kind.frozen)
            for field in (kind.shape.fields["_storage"], kind.shape.fields["_size"])
        )
        return memory.beyond(value, storage), memory.known_length(size)
    return memory.builder.extract_value(value, 0), memory.builder.extract_value(value, 1)


def _item_at(memory: Memory, kind: Any, first: Any, place: Any) -> Any:
    return memory.beyond(first, memory.builder.mul(place, I64(kind.item.size), flags=["nsw"]))


def checked_item(memory: Memory, kind: SequenceType, items: Any, place: Any) -> Any:
    builder = memory.builder
    first, length = extent(memory, kind, items)
    is_outside, before = builder.icmp_unsigned(">=", place, length), builder.block
    if not kind.wraps:
        memory.refuse(is_outside, IndexError)
        return _item_at(memory, kind, first, place)
    # An index from the end takes the way of a wrong one, so that others do not wait for a sum.
    with builder.if_then(is_outside, likely=False):
        from_end = builder.add(place, length)
        memory.refuse(builder.icmp_unsigned(">=", from_end, length), IndexError)
        counted_back = builder.block
    checked = builder.phi(I64)
    checked.add_incoming(place, before)
    checked.add_incoming(from_end, counted_back)
    return _item_at(memory, kind, first, checked)


def _of_one_type(kind: Any) -> Any:
    """A tuple's type with a single type for all of its items, such as floats for (1, 0.5)."""
    if not isinstance(kind, types.BaseTuple):
        return None
    if not len(kind):
        return any_tuple(types.int64)
    item = joined_all(kind)
    return (
        None if item is None else kind if set(kind) == {item} else types.UniTuple(item, len(kind))
    )


@operation(len)
def length(key: Any, kind: Any) -> Any:
    if isinstance(kind, SequenceType):
        return Operation(types.int64, lambda memory, items: extent(memory, kind, items)[1])
    if isinstance(kind, types.BaseTuple):
        return Operation(types.int64, lambda memory, items: I64(len(kind)))
    return numbas(len, types.int64, (kind,)) if isinstance(kind, types.List) else None


@operation(operator.getitem)
def item(key: Any, kind: Any, index: Any) -> Any:
    def read(memory: Memory, items: Any, place: Any) -> Any:
        at = checked_item(memory, kind, items, memory.whole(index, place))
        return memory.load(kind.item, at, ITEM, kind.frozen)

    if not is_whole(index):
        return None
    if isinstance(kind, SequenceType):
        return Operation(type_of(kind.item), read)
    if isinstance(kind, types.Array) and isinstance(index, types.IntEnumMember):
        return _by_number
    taken = kind if isinstance(kind, types.List) else _of_one_type(kind)
    if isinstance(taken, TupleType):
        return converting(tuples.item(key, taken, index), (kind, index), (taken, index))
    if isinstance(taken, types.List | types.BaseTuple):
        return numbas(key, taken.dtype, (kind, index), (taken, types.int64))
    return None


def _by_number(items: Any, member: int) -> Any:
    return items[member + 0]


def _set_by_number(items: Any, member: int, value: Any) -> None:
    items[member + 0] = value


def _copied_slice(items: Any, run: slice) -> Any:
    return list(items)[run]


@operation(operator.getitem)
def part(key: Any, kind: Any, index: Any) -> Any:
    def view(memory: Memory, items: Any, bounds: Any) -> Any:
        builder, (first, length) = memory.builder, extent(memory, kind, items)
        run = memory.context.make_helper(builder, index, bounds)
        # Numba writes a missing end as the largest number.
        stop = builder.select(builder.icmp_signed("==", run.stop, I64(2**63 - 1)), length, run.stop)
        memory.refuse(builder.icmp_unsigned(">", stop, length), IndexError)
        memory.refuse(builder.icmp_unsigned(">", run.start, stop), IndexError)
        return memory.span(_item_at(memory, kind, first, run.start), builder.sub(stop, run.start))

    if not (isinstance(kind, SequenceType) and isinstance(index, types.SliceType)):
        return None
    if isinstance(kind, SlotsType) or (isinstance(kind, ListType) and kind.shape.copies_slices):
        return _copied_slice
    return None if index.has_step else Operation(SpanType(kind.item, kind.frozen), view)


@operation(operator.setitem, takes_none=True)
def assignment(key: Any, kind: Any, index: Any, given: Any) -> Any:
    def write(memory: Memory, items: Any, place: Any, value: Any) -> None:
        check_unfrozen(held)
        at = checked_item(memory, held, memory.certain(kind, items)[1], memory.whole(index, place))
        memory.store(held.item, at, ITEM, given, value)

    held = certainly(kind)
    if isinstance(kind, types.Array) and isinstance(index, types.IntEnumMember):
        return _set_by_number
    if isinstance(held, SpanType | ListType) and is_whole(certainly(index)):
        expect(held.item, given)
        return Operation(types.none, write)
    return None


@operation("getiter")
def loop(key: Any, kind: Any) -> Any:
    """A loop over a value that may be None, or over a tuple of mixed numbers, starts here too."""
    taken = _of_one_type(kind) or kind
    if not isinstance(taken, SequenceType | DistinctType | types.List | types.UniTuple | TupleType):
        return None

    def start(memory: Memory, items: Any) -> Any:
        code = memory.context.get_function("getiter", taken.iterator_type(taken))
        return code(memory.builder, [memory.cast(items, kind, taken)])

    return Operation(taken.iterator_type, start)


@operation(reversed)
def backwards(key: Any, kind: Any) -> Any:
    def start(memory: Memory, items: Any) -> Any:
        last = memory.builder.sub(extent(memory, kind, items)[1], I64(1))
        return _cursor(memory, CursorType(kind, -1), items, last)

    return Operation(CursorType(kind, -1), start) if isinstance(kind, SequenceType) else None


def _place(builder: Any, start: Any) -> Any:
    return cgutils.alloca_once_value(builder, start)


def _cursor(memory: Memory, kind: CursorType, items: Any, start: Any) -> Any:
    cursor = memory.context.make_helper(memory.builder, kind)
    cursor.items, cursor.place = items, _place(memory.builder, start)
    return cursor._getvalue()


@lower_builtin("getiter", SequenceType)
def start_loop(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _cursor(Memory(context, builder), signature.return_type, values[0], I64(0))


@lower_builtin("iternext", CursorType)
@iternext_impl(RefType.UNTRACKED)
def next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    memory, kind = Memory(context, builder), signature.args[0]
    cursor = context.make_helper(builder, kind, values[0])
    # The length is read at each step, as the loop's body may change it.
    place, (first, length) = builder.load(cursor.place), extent(memory, kind.items, cursor.items)
    remains = (builder.icmp_signed if kind.step > 0 else builder.icmp_unsigned)("<", place, length)
    result.set_valid(remains)
    with builder.if_then(remains):
        builder.store(builder.add(place, I64(kind.step), flags=["nsw"]), cursor.place)
        at = _item_at(memory, kind, first, place)
        result.yield_(memory.load(kind.item, at, ITEM, kind.items.frozen))


@lower_builtin("getiter", DistinctType)
def copy_distinct(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    memory, kind, short = Memory(context, builder), signature.return_type, ir.IntType(16)
    first, length = cgutils.unpack_tuple(builder, values[0])
    room = cgutils.alloca_once(builder, short, NAMES_ROOM)
    found, met = _place(builder, I64(0)), _place(builder, I64(0))
    with cgutils.for_range(builder, length) as slot:
        wide = memory.load(kind.item, _item_at(memory, kind, first, slot.index), ITEM, False)
        count, number = builder.load(found), builder.trunc(wide, short)
        # Each of the first 64 numbers has a bit, which spares a search that ends who knows where.
        is_low = builder.icmp_unsigned("<", wide, I64(64))
        bit = builder.shl(builder.zext(is_low, I64), builder.and_(wide, I64(63)))
        is_new = _place(builder, cgutils.is_null(builder, builder.and_(builder.load(met), bit)))
        builder.store(builder.or_(builder.load(met), bit), met)
        with builder.if_then(builder.not_(is_low), likely=False):
            memory.refuse(builder.icmp_signed(">=", count, I64(MOST_NAMES)))
            with cgutils.for_range(builder, count) as earlier:
                other = builder.load(builder.gep(room, [earlier.index]))
                with builder.if_then(builder.icmp_signed("==", other, number)):
                    builder.store(cgutils.false_bit, is_new)
                    earlier.do_break()
        builder.store(number, builder.gep(room, [count]))
        builder.store(builder.add(count, builder.zext(builder.load(is_new), I64)), found)
    cursor = context.make_helper(builder, kind)
    cursor.copy, cursor.length, cursor.place = room, builder.load(found), _place(builder, I64(0))
    return cursor._getvalue()


@lower_builtin("iternext", CopyCursorType)
@iternext_impl(RefType.UNTRACKED)
def next_copied(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    cursor = context.make_helper(builder, signature.args[0], values[0])
    place = builder.load(cursor.place)
    remains = builder.icmp_signed("<", place, cursor.length)
    result.set_valid(remains)
    with builder.if_then(remains):
        builder.store(builder.add(place, I64(1), flags=["nsw"]), cursor.place)
        result.yield_(builder.zext(builder.load(builder.gep(cursor.copy, [place])), I64))
