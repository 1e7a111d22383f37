"""The compiled twins of `records.raw`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from simulate.compiler.operations.kinds import SHORT, DistinctType, SpanType, is_whole
from simulate.compiler.operations.memory import I64, WIDE, Memory, check_unfrozen
from simulate.compiler.operations.registry import Operation, converting, operation
from simulate.compiler.operations.sequences import LENGTH, extent
from simulate.records import raw
from simulate.records.shapes import Number, interned

Emitter = Callable[..., Any]


def twin(function: Any, returns: Any) -> Callable[[Emitter], Emitter]:
    """Compile calls to `function` with an emitter. `returns` is a type, or finds one."""

    def register(emit: Emitter) -> Emitter:
        @operation(function)
        def finder(key: Any, *given: Any) -> Operation:
            kinds = tuple(types.int64 if is_whole(kind) else kind for kind in given)
            result = returns if isinstance(returns, types.Type) else returns(*kinds)
            inner = Operation(result, lambda memory, *values: emit(memory, kinds, *values))
            return converting(inner, given, kinds)

        return emit

    return register


@twin(raw.shorts_at, SpanType(SHORT, False))
@twin(raw.longs_at, SpanType(interned(Number, "i", None), False))
def cells_at(memory: Memory, kinds: Any, record: Any, offset: Any, length: Any) -> Any:
    return memory.span(memory.beyond(record, offset), length)


def _load_at(memory: Memory, record: Any, offset: Any, kind: Any) -> Any:
    return memory.builder.load(
        memory.builder.bitcast(memory.beyond(record, offset), kind.as_pointer())
    )


@twin(raw.int_at, types.int64)
def int_at(memory: Memory, kinds: Any, record: Any, offset: Any) -> Any:
    return _load_at(memory, record, offset, I64)


@twin(raw.bool_at, types.boolean)
def bool_at(memory: Memory, kinds: Any, record: Any, offset: Any) -> Any:
    return cgutils.is_not_null(memory.builder, _load_at(memory, record, offset, ir.IntType(8)))


@twin(raw.float_at, types.float64)
def float_at(memory: Memory, kinds: Any, record: Any, offset: Any) -> Any:
    return _load_at(memory, record, offset, ir.DoubleType())


@twin(raw.record_at, lambda record, offset, like: like)
def record_at(memory: Memory, kinds: Any, record: Any, offset: Any, like: Any) -> Any:
    return memory.beyond(record, offset)


@twin(raw.copy_record, types.none)
def copy_record(memory: Memory, kinds: Any, source: Any, to: Any) -> None:
    cgutils.raw_memcpy(memory.builder, to, source, I64(kinds[0].shape.size), 1)


@twin(raw.copy_bytes, types.none)
def copy_bytes(memory: Memory, kinds: Any, source: Any, to: Any, size: Any) -> None:
    cgutils.raw_memcpy(memory.builder, to, source, size, 1)


@twin(raw.copy_run, types.none)
def copy_run(memory: Memory, kinds: Any, source: Any, to: Any, offset: Any, size: Any) -> None:
    copy_bytes(memory, kinds, memory.beyond(source, offset), memory.beyond(to, offset), size)


@twin(raw.copy_lines, types.none)
def copy_lines(memory: Memory, kinds: Any, source: Any, to: Any, offset: Any, size: Any) -> None:
    builder, line = memory.builder, ir.VectorType(I64, raw.LINE // 8).as_pointer()
    source, to = memory.beyond(source, offset), memory.beyond(to, offset)
    with cgutils.for_range_slice(builder, I64(0), size, I64(raw.LINE)) as (at, _):
        start, end = (builder.bitcast(memory.beyond(one, at), line) for one in (source, to))
        builder.store(builder.load(start, align=2), end, align=2)


@twin(raw.clear_bytes, types.none)
def clear_bytes(memory: Memory, kinds: Any, record: Any, offset: Any, size: Any) -> None:
    cgutils.memset(memory.builder, memory.beyond(record, offset), size, 0)


@twin(raw.resize, types.none)
def resize(memory: Memory, kinds: Any, items: Any, size: Any) -> None:
    check_unfrozen(kinds[0])
    memory.refuse(memory.builder.icmp_unsigned(">", size, I64(kinds[0].shape.limit)), IndexError)
    memory.store(WIDE, items, LENGTH, types.int64, size)


@twin(raw.distinct, DistinctType())
def distinct(memory: Memory, kinds: Any, numbers: Any) -> Any:
    assert kinds[0].item is SHORT
    return memory.span(*extent(memory, kinds[0], numbers))


@twin(raw.whole, types.int64)
def whole(memory: Memory, kinds: Any, choice: Any) -> Any:
    return memory.whole(kinds[0], choice)


@twin(raw.never_inline, types.none)
def never_inline(memory: Memory, kinds: Any) -> None:
    memory.builder.function.attributes.add("noinline")


@twin(raw.seldom_called, types.none)
def seldom_called(memory: Memory, kinds: Any) -> None:
    never_inline(memory, kinds)
    memory.builder.function.attributes.add("cold")


@twin(raw.is_raised, types.boolean)
def is_raised(memory: Memory, kinds: Any, flag: Any) -> Any:
    return cgutils.is_not_null(memory.builder, memory.builder.load_atomic(flag, "monotonic", 1))


@twin(raw.wrapping, types.int64)
def wrapping(memory: Memory, kinds: Any, start: Any, steps: Any, stride: Any) -> Any:
    return memory.builder.add(start, memory.builder.mul(steps, stride))


@twin(raw.scramble, types.int64)
def scramble(memory: Memory, kinds: Any, number: Any) -> Any:
    builder = memory.builder
    for shift, factor in raw.MIXERS:
        number = builder.mul(builder.xor(number, builder.lshr(number, I64(shift))), I64(factor))
    return number


@twin(raw.scaled, types.int64)
def scaled(memory: Memory, kinds: Any, bits: Any, bound: Any) -> Any:
    builder, wide = memory.builder, ir.IntType(128)
    product = builder.mul(builder.zext(bits, wide), builder.zext(bound, wide))
    return builder.trunc(builder.lshr(product, wide(64)), I64)
