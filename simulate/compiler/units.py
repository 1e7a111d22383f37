"""Compiling each function once for each set of types, or fetching its text from an earlier run."""

import re
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import fix_returning_optional

from simulate.compiler import cache, guards
from simulate.compiler.contexts import Kinds, Target, Typing
from simulate.compiler.operations.kinds import RowType
from simulate.compiler.operations.memory import Memory
from simulate.compiler.operations.registry import Operation
from simulate.compiler.pipeline import ADDRESS, translate
from simulate.compiler.reach import fingerprint
from simulate.compiler.rewriting.closures import without_closures
from simulate.compiler.rewriting.generators import without_generators
from simulate.errors import is_own_file
from simulate.records.shapes import cells_of

# The types that a stored function can be known to return.
PLAIN = {str(kind): kind for kind in (types.none, types.boolean, types.int64, types.float64)}
DEEPEST_CALLS = 100
TRIES = 4  # At finding the type that a recursive function returns.
MARK = re.compile(r"\[failure (\d+)\]")


@dataclass(eq=False)
class Unit:
    """One function, for arguments of certain types."""

    key: str
    returns: Any = None
    text: str | None = None  # None while it is being compiled.
    callees: list["Unit"] = field(default_factory=list)
    lasting: bool = True  # Whether its text would serve another process.
    is_new: bool = True

    @property
    def symbol(self) -> str:
        return f"function.{self.key}"


@dataclass
class Failure:
    function: FunctionType
    error: Exception


@dataclass
class _Attempt:
    """A unit that is being compiled."""

    unit: Unit
    code: FunctionType
    assumed: Any = None  # What its recursive calls are taken to return.
    is_guessing: bool = False


class Build:
    """The units that one entry point reaches."""

    def __init__(self, toolchain: str) -> None:
        self._toolchain = toolchain
        self._typing = Typing(self._call)
        self._target = Target(self._typing)
        self._units: dict[tuple[FunctionType, Kinds], Unit | int] = {}
        self._fetched: dict[str, Unit | None] = {}
        self._attempts: list[_Attempt] = []
        self._failures: list[Failure] = []

    def unit(self, function: FunctionType, kinds: Kinds) -> Unit:
        """Raises a TypingError that `failures_behind` can follow."""
        if (function, kinds) not in self._units:
            key = fingerprint(self._toolchain, function, _parts_of(kinds), only_used=True)[:32]
            stored = self._fetch(key)
            unit = stored if stored and stored.returns else Unit(key)
            self._units[function, kinds] = unit
            if unit is not stored:
                self._compile(unit, function, kinds)
        if isinstance(found := self._units[function, kinds], int):
            if any(attempt.is_guessing for attempt in self._attempts):
                del self._units[function, kinds]  # It may only lack the type that is being sought.
            raise TypingError(f"[failure {found}]")
        return found

    def failures_behind(self, error: Exception) -> list[Failure]:
        """Each function that failed and its error, the innermost first."""
        if not (marked := MARK.search(str(error))):
            return []
        failure = self._failures[int(marked[1])]
        return [*self.failures_behind(failure.error), failure]

    def _compile(self, unit: Unit, function: FunctionType, kinds: Kinds) -> None:
        earlier = len(self._units)
        context = self._target.subtarget(is_trusted=is_own_file(function.__code__.co_filename))
        self._attempts.append(attempt := _Attempt(unit, function))

        def is_as_assumed(returns: Any) -> bool:
            assumed, attempt.assumed = attempt.assumed, returns
            return assumed in (None, returns)

        try:
            if len(self._attempts) > DEEPEST_CALLS:
                raise TypingError("it calls itself with ever new types")
            attempt.code = _bare(without_generators(without_closures(function)))
            for _ in range(TRIES):
                if done := translate(attempt.code, kinds, unit.symbol, context, is_as_assumed):
                    break
                # Whatever was compiled on the way took too narrow a type for granted.
                for later in list(self._units)[earlier:]:
                    del self._units[later]
            else:
                raise TypingError("Can't unify return type")
            returns, text = done
        except Exception as error:
            self._units[function, kinds] = len(self._failures)
            self._failures.append(Failure(function, error))
        else:
            unit.returns, unit.text = returns, text
            is_portable = ADDRESS not in text and not isinstance(returns, types.Generator)
            unit.lasting &= is_portable and all(callee.lasting for callee in unit.callees)
        finally:
            self._attempts.pop()

    def _call(self, function: FunctionType, kinds: Kinds) -> Operation:
        unit = self.unit(function, kinds)
        returns = self._assumed_of(unit, kinds) if unit.text is None else unit.returns

        def emit(memory: Memory, *values: Any) -> Any:
            caller = self._attempts[-1].unit
            caller.callees.append(unit)
            if unit.text is not None:
                return _emit_call(memory, unit.symbol, returns, kinds, values)
            caller.lasting = False  # Which call of a circle is guarded depends on the way in.
            with guards.one_deeper(memory):
                return _emit_call(memory, unit.symbol, returns, kinds, values)

        return Operation(returns, emit)

    def _assumed_of(self, unit: Unit, kinds: Kinds) -> Any:
        """What a function that calls itself returns, going by the paths on which it does not."""
        attempt = next((one for one in self._attempts if one.unit is unit), None)
        frame = attempt and self._typing.callstack.match(attempt.code, kinds)
        if attempt and frame and attempt.assumed is None and not attempt.is_guessing:
            attempt.is_guessing = True
            try:
                attempt.assumed = frame.typeinfer.return_types_from_partial()
            finally:
                attempt.is_guessing = False
        if attempt is None or attempt.assumed is None:
            raise TypingError("it calls itself on every path")
        return attempt.assumed

    def _fetch(self, key: str) -> Unit | None:
        if key not in self._fetched:
            self._fetched[key] = None
            if stored := cache.fetch_function(key):
                callees = [callee for one in stored.callees if (callee := self._fetch(one))]
                if len(callees) == len(stored.callees):
                    returns = PLAIN.get(stored.returns)
                    self._fetched[key] = Unit(key, returns, stored.text, callees, is_new=False)
        return self._fetched[key]


def reached_from(root: Unit) -> list[Unit]:
    units = {root.key: root}
    for unit in (waiting := [root]):
        waiting += [units.setdefault(one.key, one) for one in unit.callees if one.key not in units]
    return waiting


def keep(units: list[Unit]) -> None:
    """Store what was compiled, so that an edit recompiles only the functions that lead to it."""
    cache.store_functions(
        {
            unit.key: cache.FunctionText(
                unit.text, str(unit.returns), sorted({one.key for one in unit.callees})
            )
            for unit in units
            if unit.is_new and unit.lasting and unit.text
        }
    )


def _bare(function: FunctionType) -> FunctionType:
    """A copy without `__wrapped__`, from which Numba would take the parameters."""
    return FunctionType(function.__code__, function.__globals__, None, None, function.__closure__)


def _parts_of(kind: Any) -> object:
    """A type as what `fingerprint` takes: names, shapes, classes and functions."""
    if isinstance(kind, RowType):
        return cells_of(kind.table)
    if isinstance(kind, types.Type):
        is_plain = isinstance(kind, types.Number | types.Boolean | types.Function | types.Literal)
        return type(kind).__name__, str(kind) if is_plain else _parts_of(kind.key)
    return tuple(map(_parts_of, kind)) if isinstance(kind, tuple) else kind


def _emit_call(memory: Memory, symbol: str, returns: Any, kinds: Kinds, values: Any) -> Any:
    context, builder, convention = memory.context, memory.builder, memory.context.call_conv
    prototype = convention.get_function_type(returns, kinds)
    function = cgutils.get_or_insert_function(builder.module, prototype, symbol)
    result = cgutils.alloca_once(builder, prototype.args[0].pointee)
    arguments = context.get_arg_packer(kinds).as_arguments(builder, values)
    code = builder.call(function, [result, builder.function.args[1], *arguments])
    # Below zero, the status says that the result is None.
    may_be_none = isinstance(returns, types.Optional)
    with builder.if_then(
        builder.icmp_signed(">" if may_be_none else "!=", code, code.type(0)), False
    ):
        builder.ret(code)
    value = context.get_returned_value(builder, returns, builder.load(result))
    if may_be_none:
        status = convention._get_return_status(builder, code, prototype.args[1].pointee(None))
        return fix_returning_optional(context, builder, returns(), status, value)
    return value
