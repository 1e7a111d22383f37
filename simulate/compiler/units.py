"""Compiling each function once for each set of types, or fetching its text from an earlier run."""

import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import EnumType
from functools import partial
from types import EllipsisType, FunctionType
from typing import Any, NamedTuple

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import fix_returning_optional

from simulate.compiler import cache, generators, guards
from simulate.compiler.contexts import Kinds, Target, Typing
from simulate.compiler.inference import Faults
from simulate.compiler.operations import records
from simulate.compiler.operations.fields import call_apart
from simulate.compiler.operations.joins import has_unknown, is_tuple
from simulate.compiler.operations.kinds import EnumClassType, OwnedGenerator, RowType
from simulate.compiler.operations.memory import Memory
from simulate.compiler.operations.registry import Operation
from simulate.compiler.pipeline import ADDRESS, translate
from simulate.compiler.reach import fingerprint, is_ours
from simulate.compiler.refusals import line_of
from simulate.compiler.rewriting.closures import without_closures
from simulate.compiler.rewriting.displays import without_displays, without_statement
from simulate.compiler.rewriting.generators import without_generators
from simulate.compiler.runtime import NEW_RECORD
from simulate.errors import is_own_file
from simulate.records.raw import APART
from simulate.records.shapes import cells_of

# The types that a stored function can be known to return.
PLAIN = {str(kind): kind for kind in (types.none, types.boolean, types.int64, types.float64)}
DEEPEST_CALLS = 100
TRIES = 4  # At finding the type that a recursive function returns.
MOST_SKIPPED = 10  # Statements of one function, in looking for the errors after them.
# The engine's files that do sums with a game's own numbers.
CHECKED = re.compile(r"compiler[/\\]|records[/\\](dicts|sets)|streams\.py")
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


class Failure(NamedTuple):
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
        self._typing = Typing(self._call, self._look_into)
        self._target = Target(self._typing)
        self._units: dict[tuple[FunctionType, Kinds], Unit | int] = {}
        self._fetched: dict[str, Unit | None] = {}
        self._attempts: list[_Attempt] = []
        self._failures: list[Failure] = []
        self._sketches: dict[tuple[FunctionType, Kinds], Any] = {}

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

    def failures_behind(self, error: Exception) -> Iterator[list[Failure]]:
        """For each cause, the functions that it made fail and their errors, the innermost first."""
        if not (marked := MARK.search(str(error))):
            yield []
            return
        function, whole = self._failures[int(marked[1])]
        seen = set[object]()
        for fault in getattr(whole, "faults", [whole]):
            mark = MARK.search(str(fault))
            if (cause := mark[0] if mark else str(fault)) not in seen:
                seen.add(cause)
                yield from (
                    [*chain, Failure(function, fault)] for chain in self.failures_behind(fault)
                )

    def _compile(self, unit: Unit, function: FunctionType, kinds: Kinds) -> None:
        earlier = len(self._units)
        is_trusted = is_own_file(file := function.__code__.co_filename)
        is_checked = not is_trusted or bool(CHECKED.search(file.rpartition("simulate")[2]))
        context = self._target.subtarget(is_trusted=is_trusted, checks_overflow=is_checked)
        self._attempts.append(attempt := _Attempt(unit, function))

        def is_as_assumed(returns: Any) -> bool:
            assumed, attempt.assumed = attempt.assumed, returns
            return assumed in (None, returns)

        try:
            if len(self._attempts) > DEEPEST_CALLS:
                raise TypingError("it calls itself with ever new types")
            attempt.code = _rewritten(function, kinds)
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
            error = error if isinstance(error, Faults) else self._with_later(function, kinds, error)
            self._units[function, kinds] = len(self._failures)
            self._failures.append(Failure(function, error))
        else:
            unit.returns, unit.text = returns, text
            on_stack = isinstance(returns, types.Generator) and not self._is_owned(returns)
            is_portable = ADDRESS not in text and not on_stack
            unit.lasting &= is_portable and all(callee.lasting for callee in unit.callees)
        finally:
            self._attempts.pop()

    def _is_owned(self, returns: Any) -> bool:
        return isinstance(returns, types.Generator) and generators.must_be_owned(
            self._target, returns
        )

    def _inference(self, function: FunctionType, kinds: Kinds) -> Any:
        return translate(_rewritten(function, kinds), kinds, "sketch", self._target, None)

    def _with_later(self, function: FunctionType, kinds: Kinds, error: Exception) -> Faults:
        """An error that stopped the reading of a function, and those found without its line."""
        faults, file = [error], function.__code__.co_filename
        for _ in range(0 if is_own_file(file) else MOST_SKIPPED):
            if not (rest := without_statement(function, line_of(faults[-1], file))):
                break
            try:
                later = self._inference(function := rest, kinds).faults()
            except Exception as another:
                faults.append(another)
            else:
                return Faults(faults + [one for one in later if "NameError" not in str(one)])
        return Faults(faults)

    def _look_into(self, function: FunctionType, kinds: Kinds) -> None:
        is_authors = is_ours(function) and not is_own_file(function.__code__.co_filename)
        if is_authors and len(kinds) <= (count := function.__code__.co_argcount):
            kinds += (None,) * (count - len(kinds))
            if (function, kinds) in self._sketches:
                return
            self._sketches[function, kinds] = None
            try:
                faults = self._inference(function, kinds).faults()
            except Exception as error:
                faults = self._with_later(function, kinds, error).faults
            if faults:
                self._failures.append(Failure(function, Faults(faults)))
                raise TypingError(f"[failure {len(self._failures) - 1}]")

    def _sketch(self, function: FunctionType, kinds: Kinds) -> Any:
        """What a function returns, given a container of unknown type. That may learn its type."""
        if (function, kinds) not in self._sketches and self._typing.callstack[
            0
        ].typeinfer.may_sketch:
            self._sketches[function, kinds] = None  # For a call that leads back here.
            with suppress(Exception):  # It will be met again, once the type is known.
                found = self._inference(function, kinds)
                is_generator = found.yields is not None
                returns = OwnedGenerator("", found.yields) if is_generator else found.returns
                self._sketches[function, kinds] = returns
        if (returns := self._sketches.get((function, kinds))) is None:
            raise TypingError("Undecided type")
        return returns

    def _call(self, function: FunctionType, kinds: Kinds) -> Operation:
        if function in APART:
            return call_apart(function, kinds)
        if has_unknown(*kinds):
            return Operation(self._sketch(function, kinds), lambda *_: None)
        unit = self.unit(function, kinds)
        returns = self._assumed_of(unit, kinds) if unit.text is None else unit.returns
        is_made_here = bool(function.__code__.co_flags & inspect.CO_GENERATOR)
        is_owned = is_made_here and self._is_owned(returns)

        def emit(memory: Memory, *values: Any) -> Any:
            caller = self._attempts[-1].unit
            caller.callees.append(unit)
            call = partial(_emit_call, memory, unit.symbol, returns, kinds, values)
            if unit.text is None:
                caller.lasting = False  # Which call of a circle is guarded depends on the way in.
                with guards.one_deeper(memory):
                    return call()
            if NEW_RECORD in unit.text:
                if not records.can_keep_records(kinds, returns):
                    return records.freeing_records(memory, call)
                records.maker_in(memory.builder.module)
            return generators.owned(memory, unit.symbol, call()) if is_owned else call()

        return Operation(
            OwnedGenerator(unit.symbol, generators.item_in(returns)) if is_owned else returns, emit
        )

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


def _class_of(kind: Any) -> type | None:
    """The class that an engine's function would find, for those that it asks about."""
    if kind is None:
        return None
    classes = {types.List: list, types.SliceType: slice, types.EllipsisType: EllipsisType}
    found = (classes | {EnumClassType: EnumType, types.RangeType: range}).get(type(kind), object)
    return tuple if is_tuple(kind) else getattr(kind, "cls", found)


def _rewritten(function: FunctionType, kinds: Kinds) -> FunctionType:
    classes = list(map(_class_of, kinds)) if is_own_file(function.__code__.co_filename) else []
    function = without_generators(without_displays(without_closures(function), classes))
    # A copy without `__wrapped__`, from which Numba would take the parameters.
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
