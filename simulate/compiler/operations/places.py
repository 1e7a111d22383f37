"""The compiled twins of what `records.raw` does with offsets, shapes and text."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.extending import models, register_model, typeof_impl

from simulate.compiler.operations.kinds import Keyed, SpanType, type_of
from simulate.compiler.operations.memory import I64, Memory
from simulate.compiler.operations.primitives import twin
from simulate.records import raw
from simulate.records.shapes import Shape


class ShapeType(Keyed):
    """A shape as an argument. Only the compiler needs it, so it has no value."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        super().__init__("Shape", shape)


register_model(ShapeType)(models.OpaqueModel)


@typeof_impl.register(Shape)
def type_of_shape(shape: Shape, context: Any) -> ShapeType:
    return ShapeType(shape)


@lower_constant(ShapeType)
def shape_constant(context: Any, builder: Any, kind: Any, shape: Shape) -> Any:
    return context.get_dummy_value()


def _start(memory: Memory, kind: Any, value: Any) -> Any:
    return memory.builder.extract_value(value, 0) if isinstance(kind, SpanType) else value


@twin(raw.clear_record, types.none)
def clear_record(memory: Memory, kinds: Any, record: Any) -> None:
    cgutils.memset(memory.builder, record, I64(kinds[0].shape.size), 0)


@twin(raw.offset_in, types.int64)
def offset_in(memory: Memory, kinds: Any, *values: Any) -> Any:
    builder = memory.builder
    root, part = (
        builder.ptrtoint(_start(memory, kind, value), I64)
        for kind, value in zip(kinds, values, strict=True)
    )
    return builder.sub(part, root)


@twin(raw.place_at, lambda root, offset, shape: type_of(shape.shape))
def place_at(memory: Memory, kinds: Any, root: Any, offset: Any, shape: Any) -> Any:
    start = memory.beyond(_start(memory, kinds[0], root), offset)
    return memory.load(kinds[2].shape, start, "", False)


@twin(raw.text_key, types.int64)
def text_key(memory: Memory, kinds: Any, text: Any) -> Any:
    builder = memory.builder
    parts = cgutils.create_struct_proxy(types.unicode_type)(memory.context, builder, value=text)
    key = cgutils.alloca_once_value(builder, I64(raw.TEXT_SEED))
    for width in (1, 2, 4):  # Bytes a letter.
        with builder.if_then(builder.icmp_signed("==", parts.kind, parts.kind.type(width))):
            letters = builder.bitcast(parts.data, ir.IntType(8 * width).as_pointer())
            with cgutils.for_range(builder, parts.length) as loop:
                letter = builder.zext(builder.load(builder.gep(letters, [loop.index])), I64)
                mixed = builder.xor(builder.load(key), letter)
                builder.store(builder.mul(mixed, I64(raw.TEXT_FACTOR)), key)
    return builder.load(key)


@twin(raw.fail, types.none)
def fail(memory: Memory, kinds: Any, *values: Any) -> None:
    memory.refuse(cgutils.true_bit, ValueError)
