"""Truth, equality, order, identity and `in`."""

import operator as op
from functools import reduce
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from simulate.compiler.operations.kinds import (
    DistinctType,
    FunctionKind,
    KeysType,
    ListType,
    Local,
    Placed,
    RecordType,
    RoutineType,
    SequenceType,
    TupleType,
    certainly,
    is_list,
    is_real,
    is_whole,
)
from simulate.compiler.operations.memory import F64, Memory
from simulate.compiler.operations.registry import Operation, numbas, operation

SIGNS = {op.eq: "==", op.lt: "<", op.le: "<=", op.gt: ">", op.ge: ">="}
OPPOSITES = {op.not_: bool, op.ne: op.eq, op.is_not: op.is_}
YES, NO = cgutils.true_bit, cgutils.false_bit


def _test(emit: Any) -> Operation:
    return Operation(types.boolean, emit)


def _refuse_own_rule(kind: Any, *names: str) -> None:
    """A class may say for itself what an operator means, and only Python would ask it."""
    for cls in kind.cls.__mro__[:-1] if isinstance(kind, Placed) else ():
        if not cls.__module__.startswith(("simulate.records.", "simulate.compiler.")) and (
            own := set(names) & set(vars(cls))
        ):
            raise TypingError(f"only Python calls `{own.pop()}`")


def _unless_none(memory: Memory, kind: Any, value: Any, then: Any, otherwise: Any) -> Any:
    """`then` of the type and the value that an optional one holds, or `otherwise` for None."""
    builder = memory.builder
    held = memory.context.make_helper(builder, kind, value)
    result = cgutils.alloca_once_value(builder, otherwise)
    with builder.if_then(cgutils.as_bool_bit(builder, held.valid)):
        builder.store(then(kind.type, held.data), result)
    return builder.load(result)


@operation(bool, op.truth, takes_none=True)
def truth(key: Any, kind: Any) -> Any:
    _refuse_own_rule(kind, "__bool__", "__len__")

    def emit(memory: Memory, value: Any) -> Any:
        if isinstance(kind, types.Optional):
            return _unless_none(memory, kind, value, lambda *held: _truth_of(memory, *held), NO)
        if isinstance(kind, types.Float):
            return memory.builder.fcmp_unordered("!=", memory.real(kind, value), F64(0))
        if is_list(kind) or isinstance(kind, types.BaseTuple | Local | KeysType):
            value = memory.apply(len, (kind,), value)
        elif isinstance(kind, RecordType | FunctionKind | types.NoneType):
            return NO if kind == types.none else YES
        elif isinstance(kind, types.UnicodeType):
            value = numbas(len, types.int64, (kind,)).emit(memory, value)
        elif not (is_whole(kind) or isinstance(kind, RoutineType)):
            raise TypingError(f"no operation bool({kind})")
        return cgutils.is_not_null(memory.builder, value)

    return _test(emit)


def _truth_of(memory: Memory, kind: Any, value: Any) -> Any:
    return memory.apply(bool, (kind,), value)


def _numbers(key: Any, *kinds: Any) -> Operation:
    def emit(memory: Memory, *values: Any) -> Any:
        if all(map(is_whole, kinds)):
            return memory.builder.icmp_signed(SIGNS[key], *map(memory.whole, kinds, values))
        return memory.builder.fcmp_ordered(SIGNS[key], *map(memory.exact, kinds, values))

    return _test(emit)


def _equal_lists(first: Any, second: Any) -> bool:
    if len(first) != len(second):
        return False
    for place in range(len(first)):  # noqa: SIM110
        if first[place] != second[place]:
            return False
    return True


def _first_difference(first: Any, second: Any) -> int:
    """Which list comes first, as -1, 0 or 1."""
    for place in range(min(len(first), len(second))):
        if first[place] < second[place]:
            return -1
        if first[place] > second[place]:
            return 1
        if first[place] != second[place]:
            raise ArithmeticError("NaN has no order")
    return len(first) - len(second)


@operation(op.lt, op.le, op.gt, op.ge)
def order(key: Any, first: Any, second: Any) -> Any:
    def of_lists(memory: Memory, *values: Any) -> Any:
        sign = memory.context.call(_first_difference, (first, second)).emit(memory, *values)
        return memory.builder.icmp_signed(SIGNS[key], sign, sign.type(0))

    def of_tuples(memory: Memory, *values: Any) -> Any:
        result = YES if key(len(first), len(second)) else NO
        for kinds, items in reversed(_pairs(memory, (first, second), values)):
            decides = memory.apply(op.ne, kinds, *items)
            result = memory.builder.select(decides, memory.apply(key, kinds, *items), result)
        return result

    for kind in (first, second):
        _refuse_own_rule(kind, "__lt__", "__le__", "__gt__", "__ge__")
    if is_real(first) and is_real(second):
        return _numbers(key, first, second)
    if _are_sequences(first, second):
        return _test(of_lists)
    return _test(of_tuples) if _both(types.BaseTuple, first, second) else None


def _are_sequences(first: Any, second: Any) -> bool:
    """Whether both are lists, or both tuples, of which the length of one is not known."""
    are_tuples = _both(types.BaseTuple | TupleType, first, second)
    return (is_list(first) and is_list(second)) or (
        are_tuples and not _both(types.BaseTuple, first, second)
    )


def _both(cls: Any, first: Any, second: Any) -> bool:
    return isinstance(first, cls) and isinstance(second, cls)


def _pairs(memory: Memory, kinds: Any, values: Any) -> list[tuple[Any, Any]]:
    items = (cgutils.unpack_tuple(memory.builder, value) for value in values)
    return list(zip(zip(*kinds, strict=False), zip(*items, strict=False), strict=True))


@operation(op.eq, op.is_, takes_none=True)
def with_none(key: Any, first: Any, second: Any) -> Any:
    def emit(memory: Memory, one: Any, other: Any) -> Any:
        if isinstance(second, types.Optional):
            is_none = memory.apply(key, (first, types.none), one, None)
            return _unless_none(
                memory,
                second,
                other,
                lambda kind, held: memory.apply(key, (first, kind), one, held),
                is_none,
            )
        if isinstance(first, types.Optional):
            return _unless_none(
                memory,
                first,
                one,
                lambda kind, held: memory.apply(key, (kind, second), held, other),
                YES if second == types.none else NO,
            )
        return YES if first == second else NO

    may_be_none = any(isinstance(one, types.Optional | types.NoneType) for one in (first, second))
    return _test(emit) if may_be_none else None


@operation(op.eq)
def equality(key: Any, first: Any, second: Any) -> Any:
    def of_tuples(memory: Memory, *values: Any) -> Any:
        pairs = _pairs(memory, (first, second), values) if len(first) == len(second) else []
        alike = (memory.apply(op.eq, kinds, *items) for kinds, items in pairs)
        return reduce(memory.builder.and_, alike, YES if len(first) == len(second) else NO)

    for kind in (first, second):
        _refuse_own_rule(kind, "__eq__", "__ne__")
    if is_real(first) and is_real(second):
        return _numbers(key, first, second)
    if _are_sequences(first, second):
        return _equal_lists
    if _both(types.BaseTuple, first, second):
        return _test(of_tuples)
    if _both(types.UnicodeType, first, second):
        return numbas(key, types.boolean, (first, second))
    return identity(key, first, second)


@operation(op.is_)
def identity(key: Any, first: Any, second: Any) -> Any:
    """Whether one number `is` another depends on Python's caches, so that is not compiled."""
    has_address = isinstance(first, RecordType | ListType)
    if first != second:
        is_plain = not isinstance(first, SequenceType) and not isinstance(second, SequenceType)
        return _test(lambda *_: NO) if _both(RecordType, first, second) and is_plain else None
    is_member = isinstance(first, types.EnumMember) and isinstance(first.dtype, types.Integer)
    if has_address or is_member or first == types.boolean:
        return _test(lambda memory, *values: memory.builder.icmp_unsigned("==", *values))
    return numbas(key, types.boolean, (first, second)) if isinstance(first, types.List) else None


@operation(*OPPOSITES, takes_none=True)
def opposite(key: Any, *kinds: Any) -> Any:
    def emit(memory: Memory, *values: Any) -> Any:
        return memory.builder.not_(memory.apply(OPPOSITES[key], kinds, *values))

    # NumPy compares each item.
    is_numpy = any(isinstance(kind, types.Array) for kind in kinds) and key is op.ne
    return None if is_numpy else _test(emit)


def _contains(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item == wanted:
            return True
    return False


def _in_range(numbers: range, wanted: int) -> bool:
    steps, rest = divmod(wanted - numbers.start, numbers.step)
    return rest == 0 and 0 <= steps < len(numbers)


@operation(op.contains, takes_none=True)
def membership(key: Any, items: Any, wanted: Any) -> Any:
    def of_tuple(memory: Memory, value: Any, other: Any) -> Any:
        parts = zip(items, cgutils.unpack_tuple(memory.builder, value), strict=True)
        alike = (memory.apply(op.eq, (kind, wanted), part, other) for kind, part in parts)
        return reduce(memory.builder.or_, alike, NO)

    held = certainly(items)
    _refuse_own_rule(held, "__contains__")
    if isinstance(items, types.BaseTuple):
        return _test(of_tuple)
    if isinstance(items, types.RangeType) and is_whole(certainly(wanted)):
        return _in_range
    is_row = isinstance(held, types.Array) and held.ndim == 1
    is_lazy = isinstance(held, types.IteratorType)
    return (
        is_list(held) or is_row or is_lazy or isinstance(held, DistinctType | types.UniTuple)
    ) and _contains
