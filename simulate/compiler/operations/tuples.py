"""Tuples of any length, conversions between tuples, and Python's hash of a value."""

import operator as op
from typing import Any

from numba import types
from numba.core import cgutils

from simulate.compiler.operations.joins import is_tuple, item_of
from simulate.compiler.operations.kinds import ROOM, TupleType, any_tuple, is_whole
from simulate.compiler.operations.lists import opened
from simulate.compiler.operations.memory import F64, I64, Memory
from simulate.compiler.operations.registry import Operation, operation
from simulate.records.raw import text_key, wrapping

PRIME = (1 << 61) - 1
HASH_OF_NONE = 0xFCA86420
# Those of CPython's hash of a tuple, which is xxHash.
XX_1, XX_2, XX_5 = 11400714785074694791 - 2**64, 14029467366897019727 - 2**64, 2870177450012600261


def _parts(memory: Memory, value: Any) -> list[Any]:
    return cgutils.unpack_tuple(memory.builder, value)  # type: ignore[no-any-return]


def _of_few(memory: Memory, kind: TupleType, length: Any, items: list[Any]) -> Any:
    _, room, listed = kind.inner
    blank = memory.context.get_constant_null
    few = memory.context.make_tuple(
        memory.builder, room, items + [blank(room.dtype)] * (ROOM - len(items))
    )
    return memory.context.make_tuple(memory.builder, kind.inner, [length, few, blank(listed)])


def cast_tuple(memory: Memory, value: Any, given: Any, wanted: Any) -> Any:
    """One tuple as another, whose type holds it."""
    if isinstance(wanted, types.BaseTuple):
        items = list(map(memory.widened, _parts(memory, value), given, wanted))
        return memory.context.make_tuple(memory.builder, wanted, items)
    if isinstance(given, types.BaseTuple):
        length, kinds, items = I64(len(given)), given, _parts(memory, value)
    else:
        length, few, _ = _parts(memory, value)
        memory.refuse(memory.builder.icmp_signed(">", length, I64(ROOM)))
        kinds, items = given.inner[1], _parts(memory, few)
    items = [memory.widened(*pair, wanted.item_type) for pair in zip(items, kinds, strict=True)]
    return _of_few(memory, wanted, length, items)


def _of_list(items: Any) -> Any:
    return tuple(list(items))  # noqa: C414


@operation(tuple)
def as_tuple(key: Any, kind: Any) -> Any:
    def of_list(memory: Memory, items: Any) -> Any:
        builder, held = memory.builder, opened(memory, kind, items)
        made = cgutils.alloca_once_value(builder, _of_few(memory, result, held.size, []))
        with builder.if_else(builder.icmp_signed("<=", held.size, I64(ROOM))) as (few, many):
            with few, cgutils.for_range(builder, held.size) as loop:
                item = memory.kept(kind.dtype, held.getitem(loop.index))
                builder.store(item, cgutils.gep(builder, made, 0, 1, loop.index))
            with many:
                builder.store(memory.apply(list, (kind,), items), cgutils.gep(builder, made, 0, 2))
        return builder.load(made)

    if is_tuple(kind):
        plain = kind if isinstance(kind, TupleType) else types.Tuple(list(kind))
        return Operation(plain, lambda m, value: m.kept(plain, m.cast(value, kind, plain)))
    if (item := item_of(kind)) is None:
        return None
    result = any_tuple(item)
    if isinstance(kind, types.List):
        return Operation(result, of_list)
    return Operation(result, lambda memory, items: memory.call(_of_list, (kind,), items))


@operation(len, first=True)
def length(key: Any, kind: Any) -> Any:
    return isinstance(kind, TupleType) and Operation(
        types.int64, lambda memory, value: memory.builder.extract_value(value, 0)
    )


def _sliced(items: Any, run: slice) -> Any:
    return tuple(list(items)[run])


@operation(op.getitem)
def item(key: Any, kind: Any, index: Any) -> Any:
    def emit(memory: Memory, value: Any, place: Any) -> Any:
        builder, (size, few, many) = memory.builder, _parts(memory, value)
        place = memory.whole(index, place)
        place = builder.select(cgutils.is_neg_int(builder, place), builder.add(place, size), place)
        memory.refuse(builder.icmp_unsigned(">=", place, size), IndexError)
        room = cgutils.alloca_once_value(builder, few)
        found = cgutils.alloca_once(builder, few.type.element)
        with builder.if_else(builder.icmp_signed("<=", size, I64(ROOM)), True) as (near, far):
            with near:
                builder.store(builder.load(cgutils.gep(builder, room, 0, place)), found)
            with far:
                builder.store(opened(memory, kind.inner[2], many).getitem(place), found)
        return memory.kept(kind.item_type, builder.load(found))

    if is_tuple(kind) and isinstance(index, types.SliceType):
        return _sliced
    return isinstance(kind, TupleType) and is_whole(index) and Operation(kind.item_type, emit)


def _joined(first: Any, second: Any) -> Any:
    return tuple(list(first) + list(second))


def _repeated(items: Any, times: int) -> Any:
    return tuple(list(items) * times)


@operation(op.add, op.iadd)
def concatenation(key: Any, first: Any, second: Any) -> Any:
    def of_fixed(memory: Memory, *values: Any) -> Any:
        items = [item for value in values for item in _parts(memory, value)]
        return memory.kept(result, memory.context.make_tuple(memory.builder, result, items))

    if not (is_tuple(first) and is_tuple(second)):
        return None
    if isinstance(first, TupleType) or isinstance(second, TupleType):
        return (
            _joined
            if types.Tuple(()) not in (first, second)
            else _the_first
            if isinstance(first, TupleType)
            else _the_second
        )
    result = types.Tuple([*first, *second])
    return Operation(result, of_fixed)


def _the_first(first: Any, second: Any) -> Any:
    return first


def _the_second(first: Any, second: Any) -> Any:
    return second


@operation(op.mul)
def repetition(key: Any, kind: Any, times: Any) -> Any:
    return is_tuple(kind) and is_whole(times) and _repeated


def _hash_of_whole(number: int) -> int:
    if 0 <= number < PRIME:
        return number + 0
    rest = number % PRIME if number > 0 else -(-number % PRIME)
    return -2 if rest == -1 else rest


def _mixed(total: int, lane: int) -> int:
    total = wrapping(total, lane, XX_2)
    return wrapping(0, wrapping(total >> 33 & (1 << 31) - 1, total, 1 << 31), XX_1)


def _finished(total: int, length: int) -> int:
    total = wrapping(total, length ^ (XX_5 ^ 3527539), 1)
    return 1546275796 if total == -1 else total


def _hash_of_items(items: Any) -> int:
    total = XX_5
    for item in items:
        total = _mixed(total, hash(item))
    return _finished(total, len(items))


def _hash_unless_none(value: Any) -> int:
    return HASH_OF_NONE if value is None else hash_of_value(value)


def hash_of_value(value: Any) -> int:
    """Stands in compiled code for the hash of what is known not to be None."""
    raise NotImplementedError


def _hash_of_float(memory: Memory, number: Any) -> Any:
    """Its exact value modulo the prime, where doubling is a rotation of 61 bits."""
    builder, size = memory.builder, memory.call_c("llvm.fabs.f64", number)
    memory.refuse(builder.fcmp_unordered(">=", size, F64(float("inf"))))
    bits = builder.bitcast(size, I64)
    exponent, fraction = builder.lshr(bits, I64(52)), builder.and_(bits, I64((1 << 52) - 1))
    is_normal = builder.zext(cgutils.is_not_null(builder, exponent), I64)
    fraction = builder.or_(fraction, builder.shl(is_normal, I64(52)))
    turn = builder.urem(builder.add(builder.sub(exponent, is_normal), I64(18 * 61 - 1074)), I64(61))
    low = builder.and_(builder.shl(fraction, turn), I64(PRIME))
    rest = builder.or_(low, builder.lshr(fraction, builder.sub(I64(61), turn)))
    signed = builder.select(builder.fcmp_ordered("<", number, F64(0)), builder.neg(rest), rest)
    return memory.call(_hash_of_whole, (types.int64,), signed)


@operation(hash, takes_none=True)
def hash_or_none(key: Any, kind: Any) -> Any:
    if kind == types.none:
        return Operation(types.int64, lambda *_: I64(HASH_OF_NONE))
    return _hash_unless_none if isinstance(kind, types.Optional) else hashing(key, kind)


@operation(hash_of_value)
def hashing(key: Any, kind: Any) -> Any:
    def of_tuple(memory: Memory, value: Any) -> Any:
        total, pair = I64(XX_5), (types.int64, types.int64)
        for part, item in zip(kind, _parts(memory, value), strict=True):
            total = memory.call(_mixed, pair, total, memory.apply(hash, (part,), item))
        return memory.call(_finished, pair, total, I64(len(kind)))

    def of_whole(memory: Memory, value: Any) -> Any:
        return memory.call(_hash_of_whole, (types.int64,), memory.whole(kind, value))

    if is_whole(kind):
        return Operation(types.int64, of_whole)
    if kind == types.float64:
        return Operation(types.int64, _hash_of_float)
    if kind == types.unicode_type:
        return Operation(types.int64, lambda memory, text: memory.apply(text_key, (kind,), text))
    if isinstance(kind, TupleType):
        return _hash_of_items
    return isinstance(kind, types.BaseTuple) and Operation(types.int64, of_tuple)
