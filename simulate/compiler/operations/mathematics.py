"""Conversions between numbers, rounding, and the `math` module."""

import math
from functools import reduce
from typing import Any

from numba import types

from simulate.compiler.operations.kinds import is_real, is_whole
from simulate.compiler.operations.memory import F64, I64, Memory
from simulate.compiler.operations.registry import Operation, operation

# Those that Python leaves to the C library. It works out `hypot` and `gamma` in its own way.
OF_ONE = "exp expm1 log log1p log2 log10 sin cos tan asin acos atan sinh cosh tanh erf erfc"
IN_C = {getattr(math, name): (name, 1) for name in OF_ONE.split()} | {
    math.sqrt: ("llvm.sqrt.f64", 1),
    math.fabs: ("llvm.fabs.f64", 1),
    math.copysign: ("llvm.copysign.f64", 2),
    math.pow: ("pow", 2),
    math.atan2: ("atan2", 2),
    math.fmod: ("fmod", 2),
}
ROUNDINGS = {
    int: "trunc",
    math.trunc: "trunc",
    math.floor: "floor",
    math.ceil: "ceil",
    round: "rint",
}


def _is_number(kind: Any) -> bool:
    return is_real(kind) or kind == types.float32


def _size(memory: Memory, number: Any) -> Any:
    return memory.call_c("llvm.fabs.f64", number)


def _has(memory: Memory, quality: Any, number: Any) -> Any:
    if quality is math.isnan:
        return memory.builder.fcmp_unordered("uno", number, number)
    test = "==" if quality is math.isinf else "<"
    return memory.builder.fcmp_ordered(test, _size(memory, number), F64(math.inf))


@operation(math.isnan, math.isinf, math.isfinite)
def quality(key: Any, kind: Any) -> Any:
    def emit(memory: Memory, value: Any) -> Any:
        return _has(memory, key, memory.real(kind, value))

    return Operation(types.boolean, emit) if _is_number(kind) else None


@operation(float)
def as_float(key: Any, kind: Any) -> Any:
    if _is_number(kind):
        return Operation(types.float64, lambda memory, value: memory.real(kind, value))
    return None


@operation(*ROUNDINGS)
def as_whole(key: Any, kind: Any) -> Any:
    def emit(memory: Memory, value: Any) -> Any:
        if is_whole(kind):
            return memory.whole(kind, value)
        number = memory.real(kind, value)
        memory.refuse(memory.builder.fcmp_unordered(">=", _size(memory, number), F64(2.0**63)))
        return memory.builder.fptosi(memory.call_c(f"llvm.{ROUNDINGS[key]}.f64", number), I64)

    return Operation(types.int64, emit) if _is_number(kind) else None


@operation(round)
def to_digits(key: Any, kind: Any, digits: Any) -> Any:
    def emit(memory: Memory, value: Any, places: Any) -> Any:
        builder, places = memory.builder, memory.whole(digits, places)
        # Up to 10**22, a float holds a power of ten exactly.
        memory.refuse(builder.icmp_unsigned(">", places, I64(22)))
        if is_whole(kind):
            return memory.whole(kind, value)
        scale = memory.call_c("pow", F64(10), builder.sitofp(places, F64))
        scaled = builder.fmul(value, scale)
        memory.refuse(builder.fcmp_unordered(">=", _size(memory, scaled), F64(2.0**51)))
        # What looks like a tie may be one only because the product was rounded.
        error = memory.call_c("llvm.fma.f64", value, scale, builder.fneg(scaled))
        nearest = memory.call_c("llvm.rint.f64", scaled)
        is_tie = builder.fcmp_ordered("==", _size(memory, builder.fsub(scaled, nearest)), F64(0.5))
        beyond = builder.fadd(scaled, memory.call_c("llvm.copysign.f64", F64(0.5), error))
        is_off = builder.and_(is_tie, builder.fcmp_ordered("!=", error, F64(0)))
        whole = memory.call_c("llvm.copysign.f64", builder.select(is_off, beyond, nearest), value)
        return builder.fdiv(whole, scale)

    if is_real(kind) and is_whole(digits):
        return Operation(types.int64 if is_whole(kind) else kind, emit)
    return None


@operation(*IN_C)
def from_c(key: Any, *kinds: Any) -> Any:
    def emit(memory: Memory, *values: Any) -> Any:
        builder, numbers = memory.builder, list(map(memory.real, kinds, values))
        result = memory.call_c(name, *numbers)
        # Python raises where a NaN or an infinity comes out that did not go in.
        with builder.if_then(builder.not_(_has(memory, math.isfinite, result)), likely=False):
            finite = reduce(builder.and_, (_has(memory, math.isfinite, one) for one in numbers))
            any_nan = reduce(builder.or_, (_has(memory, math.isnan, one) for one in numbers))
            new_nan = builder.and_(_has(memory, math.isnan, result), builder.not_(any_nan))
            memory.refuse(builder.or_(finite, new_nan), ValueError)
        return result

    name, count = IN_C[key]
    fits = len(kinds) == count and all(map(_is_number, kinds))
    return Operation(types.float64, emit) if fits else None


def _log_to_base(number: float, base: float) -> float:
    return math.log(number) / math.log(base)


def _radians(degrees: float) -> float:
    return degrees * (math.pi / 180)


def _degrees(radians: float) -> float:
    return radians * (180 / math.pi)


def _gcd(first: int, second: int) -> int:
    first, second = abs(first), abs(second)
    while second:
        first, second = second, first % second
    return first


@operation(math.log, math.gcd)
def written_of_two(key: Any, *kinds: Any) -> Any:
    takes = is_whole if key is math.gcd else is_real
    fits = len(kinds) == 2 and all(map(takes, kinds))
    return fits and (_gcd if key is math.gcd else _log_to_base)


@operation(math.radians, math.degrees)
def angle(key: Any, kind: Any) -> Any:
    return is_real(kind) and (_radians if key is math.radians else _degrees)
