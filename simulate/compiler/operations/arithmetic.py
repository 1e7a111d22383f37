"""Arithmetic on whole numbers and floats. A whole number past 64 bits is left to Python."""

import math
import operator as op
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from simulate.compiler.operations.kinds import common, is_narrow, is_real, is_whole
from simulate.compiler.operations.memory import F64, I64, Memory
from simulate.compiler.operations.registry import Operation, numbas, operation

NAMES = "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor"
IN_PLACE = {getattr(op, f"i{name.rstrip('_')}"): getattr(op, name) for name in NAMES.split()}
IN_PLACE[pow] = op.pow
WHOLE = {op.add: "add", op.sub: "sub", op.mul: "mul", op.and_: "and_", op.or_: "or_", op.xor: "xor"}
REAL = {op.add: "fadd", op.sub: "fsub", op.mul: "fmul"}
FLOATS = (types.float64, types.float64)
# A range this long may never end, and Python can say where it is.
LONGEST_RANGE = 2**32


def _divided(memory: Memory, number: Any, by: Any) -> tuple[Any, Any]:
    """The quotient, rounded down, and the remainder."""
    builder = memory.builder
    if isinstance(by, ir.Constant) and by.constant > 0 and by.constant.bit_count() == 1:
        shift = I64(by.constant.bit_length() - 1)
        return builder.ashr(number, shift), builder.and_(number, I64(by.constant - 1))
    memory.refuse(cgutils.is_null(builder, by), ZeroDivisionError)
    is_least = builder.icmp_signed("==", number, I64(-(2**63)))
    memory.refuse(builder.and_(is_least, builder.icmp_signed("==", by, I64(-1))))
    quotient, rest = builder.sdiv(number, by), builder.srem(number, by)
    opposite = cgutils.is_neg_int(builder, builder.xor(rest, by))
    too_high = builder.and_(opposite, cgutils.is_not_null(builder, rest))
    return (
        builder.sub(quotient, builder.zext(too_high, I64)),
        builder.add(rest, builder.select(too_high, by, I64(0))),
    )


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError("the result is not a whole number")
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        exponent >>= 1
        base *= base if exponent else 1
    return result


def _on_whole(memory: Memory, key: Any, first: Any, second: Any) -> Any:
    builder, is_checked = memory.builder, memory.context.checks_overflow
    if key in REAL and is_checked:
        both = getattr(builder, f"s{WHOLE[key]}_with_overflow")(first, second)
        memory.refuse(builder.extract_value(both, 1), OverflowError)
        return builder.extract_value(both, 0)
    if key in WHOLE:
        return getattr(builder, WHOLE[key])(first, second)
    if key is op.pow:
        return memory.context.call(_power, (types.int64, types.int64)).emit(memory, first, second)
    if key in (op.lshift, op.rshift):
        memory.refuse(builder.icmp_unsigned(">", second, I64(63)))
        result = (builder.shl if key is op.lshift else builder.ashr)(first, second)
        if key is op.lshift and is_checked:
            memory.refuse(builder.icmp_signed("!=", builder.ashr(result, second), first))
        return result
    return _divided(memory, first, second)[key is op.mod]


@operation(*IN_PLACE, *set(IN_PLACE.values()))
def of_two(key: Any, *kinds: Any) -> Any:
    key = IN_PLACE.get(key, key)
    if len(kinds) != 2 or not all(map(is_real, kinds)) or not (result := common(*kinds)):
        return None

    def whole(memory: Memory, *values: Any) -> Any:
        numbers = list(map(memory.whole, kinds, values))
        for number in numbers if is_narrow(result) else ():
            memory.fitting(result, number)
        return memory.fitting(result, _on_whole(memory, key, *numbers))

    def bits(memory: Memory, *values: Any) -> Any:
        return _on_whole(memory, key, *values)

    def real(memory: Memory, *values: Any) -> Any:
        # Python divides whole numbers exactly, however long they are.
        first, second = map(memory.real if result == types.float64 else memory.exact, kinds, values)
        if key in REAL:
            return getattr(memory.builder, REAL[key])(first, second)
        if key is op.pow:
            return memory.apply(math.pow, FLOATS, first, second)
        memory.refuse(memory.builder.fcmp_ordered("==", second, F64(0)), ZeroDivisionError)
        if key is op.truediv:
            return memory.builder.fdiv(first, second)
        return numbas(key, types.float64, FLOATS).emit(memory, first, second)

    on_bits = key in (op.and_, op.or_, op.xor)
    if result == types.float64 or key is op.truediv:
        takes_floats = not on_bits and key not in (op.lshift, op.rshift)
        return Operation(types.float64, real) if takes_floats else None
    if result == types.boolean and on_bits:
        return Operation(result, bits)
    result = result if is_narrow(result) else types.int64
    return Operation(result, whole)


@operation(divmod)
def quotient_and_rest(key: Any, first: Any, second: Any) -> Any:
    def emit(memory: Memory, *values: Any) -> Any:
        parts = [memory.apply(one, (first, second), *values) for one in (op.floordiv, op.mod)]
        return memory.context.make_tuple(memory.builder, pair, parts)

    if not (quotient := of_two(op.floordiv, first, second)):
        return None
    pair = types.UniTuple(quotient.result, 2)
    return Operation(pair, emit)


@operation(op.neg, op.pos, op.invert, abs)
def of_one(key: Any, kind: Any) -> Any:
    def real(memory: Memory, value: Any) -> Any:
        if key is abs:
            return memory.call_c("llvm.fabs.f64", value)
        return memory.builder.fneg(value) if key is op.neg else value

    def whole(memory: Memory, value: Any) -> Any:
        builder, number = memory.builder, memory.whole(kind, value)
        if key in (abs, op.neg):
            negated = _on_whole(memory, op.sub, I64(0), number)
            is_negated = cgutils.is_neg_int(builder, number) if key is abs else cgutils.true_bit
            number = builder.select(is_negated, negated, number)
        elif key is op.invert:
            number = builder.not_(number)
        return memory.fitting(result, number)

    result = kind if is_narrow(kind) else types.int64
    # `~True` is -2, but False if NumPy made it, and the two cannot be told apart here.
    if key is op.invert and kind in (types.boolean, types.float64):
        return None
    if kind == types.float64:
        return Operation(kind, real)
    return Operation(result, whole) if is_whole(kind) else None


@operation(min, max)
def extreme(key: Any, first: Any, second: Any, *others: Any) -> Any:
    def emit(memory: Memory, *values: Any) -> Any:
        best, *rest = (
            memory.cast(value, kind, result) for value, kind in zip(values, kinds, strict=True)
        )
        for value in rest:
            beats = memory.apply(op.lt if key is min else op.gt, (result, result), value, best)
            best = memory.builder.select(beats, value, best)
        return best

    kinds = (first, second, *others)
    result = common(*kinds)
    if is_narrow(result):
        result = result if len(set(kinds)) == 1 else None
    return Operation(result, emit) if all(map(is_real, kinds)) and result else None


@operation(range)
def counting(key: Any, *kinds: Any) -> Any:
    def emit(memory: Memory, *values: Any) -> Any:
        builder, numbers = memory.builder, list(map(memory.whole, kinds, values))
        span = (
            numbers[0] if len(numbers) == 1 else _on_whole(memory, op.sub, numbers[1], numbers[0])
        )
        if len(numbers) == 3:
            span = builder.select(
                cgutils.is_neg_int(builder, numbers[2]),
                _on_whole(memory, op.sub, I64(0), span),
                span,
            )
            memory.refuse(cgutils.is_null(builder, numbers[2]), ValueError)
        if not memory.context.is_trusted:
            memory.refuse(builder.icmp_signed(">", span, I64(LONGEST_RANGE)))
        return numbas(range, result, (types.int64,) * len(kinds)).emit(memory, *numbers)

    result = types.range_state64_type
    return Operation(result, emit) if 1 <= len(kinds) <= 3 and all(map(is_whole, kinds)) else None
