"""Numba's typing and target contexts, with our operations put before Numba's own."""

import inspect
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import EnumType, IntEnum
from functools import cache
from types import FunctionType
from typing import Any

from numba import types
from numba.core import callconv, cpu, typing
from numba.core.errors import TypingError
from numba.core.registry import cpu_target

from simulate.compiler.constants import Constant, as_constant
from simulate.compiler.operations import borrowed
from simulate.compiler.operations.calls import is_record_class, special_call
from simulate.compiler.operations.joins import functions_of, is_tuple, joined
from simulate.compiler.operations.kinds import (
    ChoiceType,
    EnumClassType,
    FunctionKind,
    Local,
    MethodType,
    RoutineType,
    ViewType,
    certainly,
    is_real,
)
from simulate.compiler.operations.loading import load_all
from simulate.compiler.operations.memory import I64, Memory
from simulate.compiler.operations.moves import kinds_of, maker
from simulate.compiler.operations.registry import Operation, find, is_known
from simulate.compiler.operations.tuples import cast_tuple
from simulate.compiler.reach import is_ours
from simulate.records.routine import FAILED
from simulate.records.shapes import Shape

Kinds = tuple[Any, ...]
BASIC_CALLS = (
    "getiter",
    "iternext",
    "static_getitem",
    enumerate,
    zip,
    slice,
)


def _is_basic(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_basic, value))
    is_simple = value is None or isinstance(value, int | float | type | Shape | Constant)
    return is_simple or value is math or is_ours(value)


def key_of(callee: Any) -> Any:
    """What a call goes by in the table of operations."""
    if isinstance(callee, FunctionKind):
        return callee.function
    if isinstance(callee, RoutineType):
        return RoutineType
    if isinstance(callee, types.NamedTupleClass):
        return callee.instance_class
    return getattr(callee, "typing_key", callee)


class Typing(typing.Context):  # type: ignore[misc]
    """`call_whole` gives the call of a plain function, from the type of each parameter.

    `look_into` raises the errors of a function, of whose parameters some types are not known.
    """

    def __init__(
        self, call_whole: Callable[[Any, Kinds], Operation], look_into: Callable[[Any, Kinds], None]
    ) -> None:
        # Numba's tables are shared, so that its own functions are compiled only once.
        vars(self).update(vars(cpu_target.typing_context))
        self._call_whole, self.look_into, self._approves = call_whole, look_into, False
        self._built_ins = cache(self._value_type)

    def refresh(self) -> None:
        pass

    @contextmanager
    def approving(self) -> Iterator[None]:
        """Refuse at once each use of Numba's own that lowering would."""
        before, self._approves = self._approves, True
        try:
            yield
        finally:
            self._approves = before

    def operation(self, key: Any, kinds: Kinds) -> Operation | None:
        return find(key, tuple(map(types.unliteral, kinds)), self.call)

    def call(self, function: Any, kinds: Kinds, names: Sequence[str] = ()) -> Operation:
        """A call of a plain function. The last arguments are those given by name.

        One version of a function serves every constant, and every default.
        """
        first_named = len(kinds) - len(names)
        places = range(len(kinds))
        signature = inspect.signature(function, follow_wrapped=False)
        try:
            bound = signature.bind(
                *places[:first_named], **dict(zip(names, places[first_named:], strict=True))
            )
        except TypeError as error:
            raise TypingError(str(error)) from None
        # For each parameter: its type, and how its value is had from the arguments.
        taken = [self._taken(one, bound.arguments, kinds) for one in signature.parameters.values()]
        inner = self._call_whole(function, tuple(kind for kind, _ in taken))

        def emit(memory: Any, *values: Any) -> Any:
            return inner.emit(memory, *(fetch(memory, values) for _, fetch in taken))

        return Operation(inner.result, emit)

    def _taken(self, parameter: inspect.Parameter, places: Any, kinds: Kinds) -> tuple[Any, Any]:
        if parameter.kind is parameter.VAR_KEYWORD:
            raise TypingError("no operation **()")
        if parameter.kind is parameter.VAR_POSITIONAL:
            rest = places.get(parameter.name, ())
            kind = types.BaseTuple.from_types([kinds[place] for place in rest])
            return kind, lambda memory, values: memory.context.make_tuple(
                memory.builder, kind, [values[place] for place in rest]
            )
        if (place := places.get(parameter.name)) is not None:
            return kinds[place], lambda memory, values: values[place]
        kind = self.resolve_value_type(default := as_constant(parameter.default))
        return kind, lambda memory, _: memory.constant(kind, default)

    def call_of(self, callee: Any, kinds: Kinds, names: Sequence[str]) -> Operation | None:
        """Our operation for a call. A method or a routine is itself the first argument."""
        key, kinds = key_of(callee), tuple(map(types.unliteral, kinds))
        if found := special_call(self, callee, kinds, names):
            return found
        if isinstance(callee, MethodType):
            if is_known(callee.function):
                return self.operation(callee.function, (callee.this, *kinds))
            return self.call(callee.function, (callee.this, *kinds), names)
        if kinds_of(callee):
            return self.call(maker(callee, kinds, names), (callee, *kinds))
        if is_ours(key) and not is_known(key):
            return self.call(key, kinds, names)
        return None if names else self.operation(key, kinds)

    def resolve_function_type(self, callee: Any, kinds: Any, named: Any) -> Any:
        key, named = key_of(callee), dict(named)
        every = tuple(map(types.unliteral, (*kinds, *named.values())))
        if found := self.call_of(callee, every, list(named)):
            return found.result(*every)
        if isinstance(callee, FunctionKind):
            raise TypingError(f"no operation {key.__name__}({', '.join(map(str, kinds))})")
        if key not in BASIC_CALLS:
            load_all()
        signature = super().resolve_function_type(callee, kinds, named)
        is_plain = key not in BASIC_CALLS and not isinstance(callee, types.BoundFunction)
        if self._approves and signature and is_plain:
            borrowed.approve(self, key, every, signature.args[: len(kinds)])
        return signature

    def resolve_value_type(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and is_ours(value):
            return FunctionKind(value)
        if isinstance(value, EnumType) and issubclass(value, IntEnum) and len(value):
            return EnumClassType(value, types.int64)
        if is_record_class(value):
            return FunctionKind(value)
        if is_known(value):
            return self._built_ins(value)
        if not _is_basic(value):
            load_all()
        return super().resolve_value_type(value)

    def _value_type(self, value: Any) -> Any:
        return self._get_global_type(value) or FunctionKind(value)

    def resolve_getattr(self, kind: Any, name: str) -> Any:
        found = self.operation((getattr, name), (kind,))
        return found.result if found else super().resolve_getattr(kind, name)

    def resolve_setattr(self, kind: Any, name: str, given: Any) -> Any:
        return self.operation((setattr, name), (kind, given)) and types.none(kind, given)

    def resolve_static_getitem(self, value: Any, index: Any) -> Any:
        held = certainly(value)
        is_tuple = isinstance(held, types.BaseTuple)
        return super().resolve_static_getitem(held, index) if is_tuple else None

    def resolve_static_setitem(self, target: Any, index: Any, value: Any) -> None:
        return None

    def resolve_setitem(self, *kinds: Any) -> Any:
        if self.operation(operator.setitem, kinds):
            return types.none(*kinds)
        return super().resolve_setitem(*kinds)

    def resolve_delitem(self, *kinds: Any) -> Any:
        return self.operation(operator.delitem, kinds) and types.none(*kinds)

    def unify_pairs(self, first: Any, second: Any) -> Any:
        if first == second or types._undef_var in (first, second):
            return super().unify_pairs(first, second)
        both = joined(first, second)
        if both is not None or (is_real(first) and is_real(second)):
            return both
        both = super().unify_pairs(first, second)
        # An iterator's type changes as inference widens that of its source. Nothing casts one.
        is_redone = all(isinstance(one, types.IteratorType | ViewType) for one in (first, second))
        return second if both is None and is_redone else both


class Convention(callconv.CPUCallConv):  # type: ignore[misc]
    """An exception is only a status, so the slot that Numba keeps for it is free for other use."""

    def return_user_exc(self, builder: Any, *_: Any, **__: Any) -> None:
        builder.ret(callconv.errcode_t(FAILED))

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        builder.ret(status.code)

    def call_function(
        self, builder: Any, callee: Any, returns: Any, kinds: Any, *rest: Any, **named: Any
    ) -> Any:
        """Numba would give a generator a slot of its own, but ours must be handed on."""
        status, value = super().call_function(builder, callee, returns, kinds, *rest, **named)
        if kinds and isinstance(kinds[0], types.Generator):
            call = status.code
            call.replace_usage(call.args[1], builder.function.args[1])
        return status, value


class Target(cpu.CPUContext):  # type: ignore[misc]
    is_trusted = False
    """Whether the function being compiled is the engine's, whose loops are known to end."""

    checks_overflow = True
    """False for the engine's own counts and offsets, which are known to fit."""

    def __init__(self, typing: Typing) -> None:
        vars(self).update(vars(cpu_target.target_context))
        self.typing = typing
        self.operation, self.call = typing.operation, typing.call
        self.cached_internal_func: dict[object, object] = {}

    def refresh(self) -> None:
        pass

    # Numba's own would let an environment variable turn the checks off.
    enable_boundscheck = property(lambda self: True, lambda self, value: None)

    @property
    def call_conv(self) -> Convention:
        return Convention(self)

    def get_function(self, key: Any, signature: Any, _firstcall: bool = True) -> Any:
        try:
            return super().get_function(key, signature, False)
        except NotImplementedError:
            load_all()
            return super().get_function(key, signature, False)

    def cast(self, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
        if isinstance(given, MethodType) and isinstance(wanted, MethodType):
            given, wanted = given.this, wanted.this
        elif isinstance(given, types.IntEnumMember) and isinstance(wanted, types.Number):
            given = given.dtype
        elif isinstance(given, types.Literal) and is_real(given) and is_real(wanted):
            given = given.literal_type
        elif given != wanted:
            return self._converted(Memory(self, builder), value, given, wanted)
        return super().cast(builder, value, given, wanted)

    def _converted(self, memory: Memory, value: Any, given: Any, wanted: Any) -> Any:
        if is_tuple(given) and is_tuple(wanted):
            return cast_tuple(memory, value, given, wanted)
        if isinstance(wanted, ChoiceType) and isinstance(given, ChoiceType | FunctionKind):
            first, *others = (I64(wanted.functions.index(one)) for one in functions_of(given))
            for place, number in enumerate(others, 1):
                is_it = memory.builder.icmp_signed("==", value, I64(place))
                first = memory.builder.select(is_it, number, first)
            return first
        if all(isinstance(one, types.List | Local) for one in (given, wanted)):
            if types.unliteral(given) != types.unliteral(wanted):
                raise TypingError(f"{wanted} would be cut down to {given}")
            return value
        return super().cast(memory.builder, value, given, wanted)
