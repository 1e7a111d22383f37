"""Fields, properties and methods of records, and calls to routines, in compiled code."""

import inspect
from enum import EnumType
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.core.errors import TypingError

from simulate.compiler import apart
from simulate.compiler.operations.enums import is_member
from simulate.compiler.operations.joins import expect
from simulate.compiler.operations.kinds import (
    EnumClassType,
    FunctionKind,
    Local,
    MethodType,
    Placed,
    RecordType,
    RoutineType,
    SlotsType,
    certainly,
    type_of,
)
from simulate.compiler.operations.memory import I64, Memory, check_unfrozen
from simulate.compiler.operations.registry import Operation, operation
from simulate.compiler.rewriting import closures
from simulate.records.shapes import Text


@operation(getattr)
def field(key: Any, kind: Any) -> Any:
    name = key[1]
    if not (isinstance(kind, RecordType) and (found := kind.shape.fields.get(name))):
        return None
    if isinstance(found.shape, Text):
        raise TypingError(f"only Python can read `{name}`")

    def read(memory: Memory, record: Any) -> Any:
        value = memory.load(found.shape, memory.beyond(record, found.offset), name, kind.frozen)
        is_length = isinstance(kind, SlotsType) and name == "_size"
        return memory.known_length(value) if is_length else value

    return Operation(type_of(found.shape), read)


@operation(getattr)
def member(key: Any, kind: Any) -> Any:
    found = (
        inspect.getattr_static(kind.cls, key[1], None) if isinstance(kind, Placed | Local) else None
    )
    if isinstance(found, property):
        return found.fget
    if isinstance(found, staticmethod):
        return Operation(FunctionKind(found.__func__), lambda *_: None)
    if isinstance(found, FunctionType):
        return bound(found, kind)
    if isinstance(found, EnumType):
        return Operation(EnumClassType(found, types.int64), lambda *_: None)
    if isinstance(found, int | float):
        return Operation(typeof(found), lambda memory, _: memory.constant(typeof(found), found))
    return None


def bound(function: Any, kind: Any) -> Operation:
    """Reading a method, which is this plain function."""

    def read(memory: Memory, this: Any) -> Any:
        memory.context.nrt.incref(memory.builder, kind, this)
        return this

    return Operation(MethodType(function, kind), read)


@operation(closures.closure)
def closure(key: Any, function: Any, captured: Any) -> Any:
    method = bound(function.function, captured)
    return Operation(method.result, lambda memory, _, values: method.emit(memory, values))


@operation(getattr)
def value_of_member(key: Any, kind: Any) -> Any:
    if key[1] != "value" or not isinstance(kind, types.IntEnumMember):
        return None

    def read(memory: Memory, number: Any) -> Any:
        # A field can hold a number that is no member, and in Python that has no `value`.
        memory.refuse(memory.builder.not_(is_member(memory, members, number)), AttributeError)
        return number

    members = kind.instance_class
    return Operation(types.int64, read)


@operation(setattr, takes_none=True)
def assignment(key: Any, target: Any, given: Any) -> Any:
    name, kind = key[1], certainly(target)
    if not (isinstance(kind, RecordType) and (found := kind.shape.fields.get(name))):
        raise TypingError(f"Unknown attribute '{name}' of type {kind}")

    def write(memory: Memory, record: Any, value: Any) -> None:
        check_unfrozen(kind)
        record = memory.cast(record, target, kind)
        memory.store(found.shape, memory.beyond(record, found.offset), name, given, value)

    expect(found.shape, given)
    return Operation(types.none, write)


def call_routine(memory: Memory, address: Any, *records: Any) -> Any:
    builder = memory.builder
    memory.refuse(cgutils.is_null(builder, address), TypeError)
    result = cgutils.alloca_once(builder, I64)
    arguments = [result, builder.function.args[1], *records]
    prototype = ir.FunctionType(ir.IntType(32), [argument.type for argument in arguments])
    status = builder.call(builder.bitcast(address, prototype.as_pointer()), arguments)
    with builder.if_then(cgutils.is_not_null(builder, status), likely=False):
        builder.ret(status)
    return builder.load(result)


def call_apart(function: FunctionType, kinds: tuple[Any, ...]) -> Operation:
    """A call of a function that is `compiled_apart`, by the address in its cell."""

    def emit(memory: Memory, *values: Any) -> Any:
        builder, name = memory.builder, apart.name_of(function)
        cell = builder.module.globals.get(apart.CELL + name)
        cell = cell or ir.GlobalVariable(builder.module, cgutils.voidptr_t, apart.CELL + name)
        with builder.if_then(cgutils.is_null(builder, builder.load(cell)), likely=False):
            fill = ir.FunctionType(ir.VoidType(), [])
            builder.call(
                cgutils.get_or_insert_function(builder.module, fill, apart.FILL + name), []
            )
        arguments = [
            value if isinstance(kind, RecordType) else memory.whole(kind, value)
            for kind, value in zip(kinds, values, strict=True)
        ]
        answer = call_routine(memory, builder.load(cell), *arguments)
        return None if result == types.none else answer

    result = types.none if apart.returns_nothing(function) else types.int64
    return Operation(result, emit)


@operation(RoutineType)
def routine(key: Any, *kinds: Any) -> Any:
    return Operation(types.int64, call_routine)
