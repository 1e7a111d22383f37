"""Generators that hold lists. Numba's would never free them, so these are counted as lists are."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils, generators
from numba.core.imputils import RefType, iternext_impl, lower_builtin

from simulate.compiler.operations.kinds import OwnedGenerator
from simulate.compiler.operations.memory import I64, Memory

POINTER = cgutils.voidptr_t


class Sent(NamedTuple):
    """Holds an item that may be None, which Numba could not otherwise return from a generator."""

    item: Any


def as_sent(item: Any) -> Any:
    is_optional = isinstance(item, types.Optional)
    return types.NamedUniTuple(item, 1, Sent) if is_optional else item


def item_in(generator: Any) -> Any:
    """The type of what one of Numba's generators yields."""
    sent = generator.yield_type
    return sent.dtype if getattr(sent, "instance_class", None) is Sent else sent


class GeneratorLower(generators.GeneratorLower):  # type: ignore[misc]
    def __init__(self, lower: Any) -> None:
        super().__init__(lower)
        self.gendesc.mangled_name = f"{lower.fndesc.mangled_name}.next"

    def forget(self, kept: Iterable[str] = ()) -> None:
        """Blank the slots of variables that have been freed, which the destructor must skip."""
        builder, names = self.lower.builder, self.geninfo.state_vars
        for place, (name, kind) in enumerate(zip(names, self.gentype.state_types, strict=True)):
            if name not in kept and self.lower._is_counted(kind):
                at = cgutils.gep_inbounds(builder, self.gen_state_ptr, 0, place)
                builder.store(at.type.pointee(None), at)

    def return_from_generator(self, lower: Any) -> None:
        self.forget()
        super().return_from_generator(lower)

    def lower_finalize_func_body(self, builder: Any, generator: Any) -> None:
        state = self.get_state_ptr(builder, generator)
        for place, kind in enumerate(self.gentype.state_types):
            if self.lower._is_counted(kind):
                at = cgutils.gep_inbounds(builder, state, 0, place)
                self.context.nrt.decref(builder, kind, self.context.unpack_value(builder, kind, at))
        super().lower_finalize_func_body(builder, generator)


def lower_yield(lower: Any, step: Any) -> None:
    """Move the variables to the generator's memory, return the item, and then take them back."""
    builder, context, generator = lower.builder, lower.context, lower.genlower
    point, kind = lower.generator_info.yield_points[step.index], item_in(lower.gentype)
    item = lower.memory.widened(lower.loadvar(step.value.name), lower.typeof(step.value.name), kind)
    lower.incref(kind, item)
    for name in sorted(point.weak_live_vars):
        lower.delvar(name)
    slots = {name: lower.generator_info.state_vars.index(name) for name in sorted(point.live_vars)}

    def slot_of(name: str) -> Any:
        return cgutils.gep_inbounds(builder, generator.gen_state_ptr, 0, slots[name])

    for name in slots:
        lower._alloca_var(name, lower.typeof(name))
        context.pack_value(builder, lower.typeof(name), lower.loadvar(name), slot_of(name))
    generator.forget(kept=slots)
    builder.store(generator.resume_index_ptr.type.pointee(step.index), generator.resume_index_ptr)
    if (sent := as_sent(kind)) != kind:
        item = context.make_tuple(builder, sent, [item])
    lower.call_conv.return_value(builder, context.get_return_value(builder, sent, item))
    generator.create_resumption_block(lower, step.index)
    for name in slots:
        lower.storevar(context.unpack_value(builder, lower.typeof(name), slot_of(name)), name)


def must_be_owned(context: Any, kind: Any) -> bool:
    parts = (*kind.arg_types, *kind.state_types, kind.yield_type)
    return item_in(kind) != kind.yield_type or any(
        context.data_model_manager[part].contains_nrt_meminfo() for part in parts
    )


def owned(memory: Memory, symbol: str, generator: Any) -> Any:
    """A generator that has just been made on the stack, moved to memory of its own."""
    builder, prototype = memory.builder, ir.FunctionType(ir.VoidType(), [POINTER])
    destructor = cgutils.get_or_insert_function(
        builder.module, prototype, f"finalize_{symbol}.next"
    )
    size = I64(memory.context.get_abi_sizeof(generator.type.pointee))
    head = memory.context.nrt.meminfo_alloc_dtor(builder, size, destructor)
    cgutils.raw_memcpy(builder, memory.context.nrt.meminfo_data(builder, head), generator, size, 1)
    return head


@lower_builtin("iternext", OwnedGenerator)
@iternext_impl(RefType.NEW)
def next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    kind, convention = signature.args[0], context.call_conv
    prototype = convention.get_function_type(sent := as_sent(kind.item), [types.voidptr])
    function = cgutils.get_or_insert_function(builder.module, prototype, f"{kind.symbol}.next")
    item = cgutils.alloca_once(builder, prototype.args[0].pointee)
    generator = context.nrt.meminfo_data(builder, values[0])
    status = builder.call(function, [item, builder.function.args[1], generator])
    with builder.if_then(builder.icmp_signed(">", status, status.type(0)), likely=False):
        builder.ret(status)
    remains = cgutils.is_null(builder, status)
    result.set_valid(remains)
    with builder.if_then(remains):
        value = context.get_returned_value(builder, sent, builder.load(item))
        result.yield_(value if sent == kind.item else builder.extract_value(value, 0))
