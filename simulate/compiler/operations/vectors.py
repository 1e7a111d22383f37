"""The compiled twins of `records.vectors`: each row is one LLVM vector."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from simulate.compiler.operations.memory import I64, Memory
from simulate.compiler.operations.primitives import twin
from simulate.records import vectors
from simulate.records.vectors import WIDTH

F32, I32 = ir.FloatType(), ir.IntType(32)
FLOATS, INTS = ir.VectorType(F32, WIDTH), ir.VectorType(I32, WIDTH)


class Row:
    """The memory of a span of `WIDTH` numbers."""

    def __init__(self, memory: Memory, span: Any, kind: Any = FLOATS) -> None:
        self.builder = builder = memory.builder
        length = builder.extract_value(span, 1)
        memory.refuse(builder.icmp_signed("!=", length, I64(WIDTH)), ValueError)
        self.pointer = builder.bitcast(builder.extract_value(span, 0), kind.as_pointer())

    def load(self) -> Any:
        return self.builder.load(self.pointer, align=4)

    def store(self, value: Any) -> Any:
        self.builder.store(value, self.pointer, align=4)
        return value


def _constant(number: float) -> Any:
    return FLOATS([float(np.float32(number))] * WIDTH)


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(FLOATS(ir.Undefined), builder.fptrunc(number, F32), I64(0))
    return builder.shuffle_vector(first, first, INTS(None))


@twin(vectors.sum_rows, types.none)
def sum_rows(memory: Memory, kinds: Any, to: Any, table: Any, terms: Any) -> None:
    builder, term = memory.builder, kinds[2].item
    total = cgutils.alloca_once(builder, FLOATS)
    builder.store(FLOATS(None), total)
    with cgutils.for_range(builder, builder.extract_value(terms, 1)) as loop:
        at = memory.beyond(builder.extract_value(terms, 0), builder.mul(loop.index, I64(term.size)))
        row, value = cgutils.unpack_tuple(builder, memory.load(term, at, "term", False))
        memory.refuse(builder.icmp_unsigned(">=", row, builder.extract_value(table, 1)), IndexError)
        first = memory.beyond(builder.extract_value(table, 0), builder.mul(row, I64(4 * WIDTH)))
        vector = Row(memory, memory.span(first, I64(WIDTH))).load()
        product = builder.fmul(vector, _spread(builder, value))
        builder.store(builder.fadd(builder.load(total), product), total)
    Row(memory, to).store(builder.load(total))


@twin(vectors.add_scaled, types.none)
def add_scaled(memory: Memory, kinds: Any, to: Any, vector: Any, scale: Any) -> None:
    builder, target = memory.builder, Row(memory, to)
    product = builder.fmul(Row(memory, vector).load(), _spread(builder, scale))
    target.store(builder.fadd(target.load(), product))


@twin(vectors.dot, types.float64)
def dot(memory: Memory, kinds: Any, first: Any, second: Any) -> Any:
    builder = memory.builder
    sums = builder.fmul(Row(memory, first).load(), Row(memory, second).load())
    while half := sums.type.count // 2:
        lanes = (ir.VectorType(I32, half)(list(range(at, at + half))) for at in (0, half))
        sums = builder.fadd(*[builder.shuffle_vector(sums, sums, some) for some in lanes])
    return builder.fpext(builder.extract_element(sums, I64(0)), ir.DoubleType())


@twin(vectors.keep_where_positive, types.none)
def keep_where_positive(memory: Memory, kinds: Any, vector: Any, gate: Any) -> None:
    builder, target = memory.builder, Row(memory, vector)
    is_open = builder.fcmp_ordered(">", Row(memory, gate).load(), FLOATS(None))
    target.store(builder.select(is_open, target.load(), FLOATS(None)))


@twin(vectors.add_truncated, types.none)
def add_truncated(memory: Memory, kinds: Any, to: Any, vector: Any, scale: Any) -> None:
    builder, target = memory.builder, Row(memory, to, INTS)
    product = builder.fmul(Row(memory, vector).load(), _spread(builder, scale))
    for test, limit in (("<", _constant(2**30)), (">", _constant(-(2**30)))):
        product = builder.select(builder.fcmp_ordered(test, product, limit), product, limit)
    target.store(builder.add(target.load(), builder.fptosi(product, INTS)))


@twin(vectors.move_totals, types.none)
def move_totals(memory: Memory, kinds: Any, to: Any, totals: Any) -> None:
    target, source = Row(memory, to, INTS), Row(memory, totals, INTS)
    target.store(memory.builder.add(target.load(), source.load()))
    source.store(INTS(None))


@twin(vectors.adam_step, types.none)
def adam_step(memory: Memory, kinds: Any, *values: Any) -> None:
    builder = memory.builder
    weights, mean, square = (Row(memory, span) for span in values[:3])
    totals = Row(memory, values[3], INTS)

    def moved_towards(average: Row, value: Any, rate: float) -> Any:
        step = builder.fmul(builder.fsub(value, old := average.load()), _constant(rate))
        return average.store(builder.fadd(old, step))

    gradient = builder.fadd(builder.sitofp(totals.load(), FLOATS), _constant(vectors.TRICKLE))
    totals.store(INTS(None))
    means = moved_towards(mean, gradient, vectors.MEAN_RATE)
    squares = moved_towards(square, builder.fmul(gradient, gradient), vectors.SQUARE_RATE)
    sqrt = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(FLOATS, [FLOATS]), f"llvm.sqrt.v{WIDTH}f32"
    )
    size = builder.fadd(builder.call(sqrt, [squares]), _constant(vectors.EPSILON))
    step = builder.fdiv(builder.fmul(means, _spread(builder, values[4])), size)
    weights.store(builder.fadd(weights.load(), step))
