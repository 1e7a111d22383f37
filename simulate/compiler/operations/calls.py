"""Calls of what is no plain function: a class, or one function of several."""

from collections.abc import Callable, Sequence
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from simulate.compiler.operations.enums import member_of
from simulate.compiler.operations.joins import joined_all
from simulate.compiler.operations.kinds import ChoiceType, EnumClassType, FunctionKind, MethodType
from simulate.compiler.operations.memory import I64, Memory
from simulate.compiler.operations.records import construction
from simulate.compiler.operations.registry import Operation
from simulate.records.declare import Record


def special_call(
    context: Any, callee: Any, kinds: tuple[Any, ...], names: Sequence[str]
) -> Operation | None:
    """The last arguments are those given by name."""
    if isinstance(callee, EnumClassType):
        return member_of(callee, *kinds) if len(kinds) == 1 and not names else None
    if isinstance(callee, types.NamedTupleClass):
        return _named_tuple(context, callee.instance_class, kinds, names)
    if isinstance(callee, ChoiceType):
        return _one_of([context.call(one, kinds, names) for one in callee.functions])
    if isinstance(callee, MethodType) and isinstance(callee.this, types.BaseNamedTuple):
        return (
            _replaced(callee.this, kinds, names) if callee.function.__name__ == "_replace" else None
        )
    cls: Any = callee.function if isinstance(callee, FunctionKind) else None
    return construction(cls, kinds, list(names)) if is_record_class(cls) else None


def is_record_class(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Record)


def _made(cls: Any, parts: list[tuple[Any, Callable[..., Any]]]) -> Operation:
    """A named tuple, from each field's type and what gives its value."""

    def emit(memory: Memory, *values: Any) -> Any:
        items = [fetch(memory, values) for _, fetch in parts]
        return memory.kept(result, memory.context.make_tuple(memory.builder, result, items))

    result = types.BaseTuple.from_types([kind for kind, _ in parts], cls)
    return Operation(result, emit)


def _given(kinds: tuple[Any, ...], names: Sequence[str], first: int = 0) -> dict[str, Any]:
    return {
        name: (kind, lambda memory, values, place=place: values[place])
        for place, (name, kind) in enumerate(zip(names, kinds, strict=True), first)
    }


def _named_tuple(context: Any, cls: Any, kinds: tuple[Any, ...], names: Sequence[str]) -> Operation:
    names = [*cls._fields[: len(kinds) - len(names)], *names]
    if len(set(names)) != len(kinds) or not {*cls._fields} - {*cls._field_defaults} <= {*names}:
        raise TypingError(f"a {cls.__name__} is given the wrong fields")
    parts = _given(kinds, names)
    for name in cls._field_defaults.keys() - parts.keys():
        kind = context.resolve_value_type(default := cls._field_defaults[name])
        parts[name] = kind, lambda memory, _, pair=(kind, default): memory.constant(*pair)
    return _made(cls, _in_order(cls, parts))


def _in_order(cls: Any, parts: dict[str, Any]) -> list[Any]:
    if unknown := parts.keys() - {*cls._fields}:
        raise TypingError(f"Unknown attribute '{unknown.pop()}' of type {cls.__name__}#")
    return [parts[name] for name in cls._fields]


def _replaced(kind: Any, kinds: tuple[Any, ...], names: Sequence[str]) -> Operation:
    kept = {
        name: (kind[at], lambda memory, values, at=at: memory.builder.extract_value(values[0], at))
        for at, name in enumerate(kind.fields)
    }
    return _made(
        kind.instance_class, _in_order(kind.instance_class, kept | _given(kinds, names, 1))
    )


def _one_of(calls: list[Operation]) -> Operation:
    def emit(memory: Memory, number: Any, *values: Any) -> Any:
        builder = memory.builder
        answer = cgutils.alloca_once(builder, memory.context.get_value_type(result))
        for place, call in enumerate(calls):
            with builder.if_then(builder.icmp_signed("==", number, I64(place))):
                builder.store(
                    memory.widened(call.emit(memory, *values), call.result, result), answer
                )
        return builder.load(answer)

    if (result := joined_all(call.result for call in calls)) is None:
        raise TypingError("Can't unify return type")
    return Operation(result, emit)
