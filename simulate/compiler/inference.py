"""Numba's type inference, taught the types of containers that start empty, and to list every error.

Such a container's items start as an `Unknown`, which learns from what is put in, even by a helper.
Inference then starts again with what was learned.
"""

import operator
import re
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import errors, ir, typeinfer
from numba.core.errors import TypingError

from simulate.compiler.containers.dicts import LocalDict
from simulate.compiler.containers.sets import LocalSet
from simulate.compiler.generators import as_sent
from simulate.compiler.operations.joins import (
    Unknown,
    has_unknown,
    holds,
    joined,
    joined_all,
    parts_of,
    settled,
)
from simulate.compiler.operations.kinds import (
    DequeType,
    DictType,
    FunctionKind,
    MethodType,
    SetType,
    certainly,
)

MOST_ROUNDS = 16
DISPLAYS = ("build_list", "build_set", "build_map", "build_empty")
ADDING = ("append", "add", "insert", "appendleft")


class Faults(TypingError):
    """Several errors of one function."""

    def __init__(self, faults: list[Exception]) -> None:
        super().__init__(str(faults[0]), highlighting=False)
        self.faults = faults


class _Display:
    """The constraint of `[a, b]`, `{a, b}`, `{a: b}`, or of a call such as `Counter()`."""

    def __init__(self, target: str, display: Any, wanted: dict[str, Any]) -> None:
        self.target, self.display, self.wanted, self.loc = target, display, wanted, display.loc

    def __call__(self, inferer: Any) -> None:
        display, wanted = self.display, self.wanted.get(self.target)
        rows = display.items if display.op == "build_map" else [(one,) for one in display.items]
        kinds = [[inferer.typevars[one.name].type for one in row] for row in rows]
        if any(kind is None for row in kinds for kind in row):
            return
        if not rows and wanted is None:
            wanted = self.wanted[self.target] = self._of([Unknown.new(), Unknown.new()])
        held = [joined_all(column) for column in zip(*kinds, strict=True)]
        if any(kind is None for kind in held):
            raise TypingError("its items are of different types")
        kind = self._of(held) if rows else wanted
        both = None if wanted is None else joined(kind, wanted)
        inferer.add_type(self.target, kind if both is None else both, loc=self.loc)

    def _of(self, held: list[Any]) -> Any:
        if self.display.op == "build_empty":
            return self.display.kind()
        if self.display.op == "build_map":
            return DictType(LocalDict, *held)
        return SetType(LocalSet, held[0]) if self.display.op == "build_set" else types.List(held[0])


class _Inferer(typeinfer.TypeInferer):  # type: ignore[misc]
    def __init__(self, context: Any, body: Any, wanted: dict[str, Any]) -> None:
        super().__init__(context, body, errors.WarningsFixer(errors.NumbaWarning))
        self.wanted, self.faults = wanted, list[Exception]()
        self.may_sketch = False
        """Whether helpers are read for what they put in an empty container, which is slow."""

    def copy(self, skip_recursion: bool = False) -> Any:
        twin = _Inferer(self.context, self.func_ir, self.wanted)
        vars(twin).update(arg_names=self.arg_names.copy(), _skip_recursion=skip_recursion)
        for name, variable in self.typevars.items():
            if variable.defined and not variable.locked:
                twin.typevars[name].add_type(variable.getone(), loc=variable.define_loc)
        return twin

    def constrain_statement(self, step: Any) -> None:
        try:
            super().constrain_statement(step)
        except (TypingError, errors.UnsupportedError) as error:
            self.faults.append(TypingError(str(error), step.loc, highlighting=False))

    def typeof_expr(self, step: Any, target: Any, expr: Any) -> None:
        if expr.op in DISPLAYS:
            self.constraints.append(_Display(target.name, expr, self.wanted))
        else:
            super().typeof_expr(step, target, expr)

    def get_generator_type(self, kinds: Any, returns: Any, raise_errors: bool = True) -> Any:
        points = self.generator_info.get_yield_points()
        items = [kinds[point.inst.value.name] for point in points]
        if (item := joined_all(items)) is None:
            return super().get_generator_type(kinds, returns, raise_errors)
        given = [kinds[name] for _, name in sorted(self.arg_names.items())]
        held = [kinds[name] for name in self.generator_info.state_vars]
        return types.Generator(self.func_id.func, as_sent(item), given, held, has_finalizer=True)

    def propagate_refined_type(self, name: str, kind: Any) -> None:
        """Numba would widen whatever a variable was assigned from. `_widen` does it with care."""

    def kind_of(self, variable: Any) -> Any:
        found = self.typevars[variable.name].type if variable.name in self.typevars else None
        return found if found is None else types.unliteral(found)


class Inference:
    """The types of one function. An argument's type is None if it is not known."""

    def __init__(self, context: Any, target: Any, body: Any, kinds: tuple[Any, ...]) -> None:
        self.context, self.body = context, body
        self.steps = [step for block in body.blocks.values() for step in block.body]
        self._wanted: dict[str, Any] = {}  # The least type of each display.
        self._given = {part for kind in kinds for part in parts_of(kind)}
        self._may_sketch = has_unknown(*kinds)
        self._target, self._kinds = target, kinds
        for _ in range(MOST_ROUNDS):
            self.inferer = inferer = _Inferer(context, body, self._wanted)
            inferer.may_sketch = self._may_sketch
            with self._frame():
                for place, (name, kind) in enumerate(zip(body.arg_names, kinds, strict=True)):
                    inferer.arg_names[place] = f"arg.{name}"
                    if kind is not None:
                        inferer.seed_argument(name, place, kind)
                inferer.build_constraint()
                self._errors = inferer.propagate(raise_errors=False) or []
            self.returns = self._joined(ir.Return)
            self.yields = self._joined(ir.Yield)
            if not self._has_learned():
                break

    def _frame(self) -> Any:
        stack = self.context.callstack
        return stack.register(self._target, self.inferer, self.body.func_id, self._kinds)

    def _joined(self, cls: type) -> Any:
        ends = [step if cls is ir.Return else getattr(step, "value", None) for step in self.steps]
        kinds = [self.inferer.kind_of(one.value) for one in ends if isinstance(one, cls)]
        known = [kind for kind in kinds if kind is not None]
        return joined_all(known) if known else None

    def _has_learned(self) -> bool:
        """Settle what can be of the displays' types. False once there is nothing more."""
        before = dict(self._wanted)
        if self._wanted or self._errors or any(map(self._is_display, self.steps)):
            self._widen()
        own = [
            part
            for kind in self._wanted.values()
            for part in parts_of(kind)
            if isinstance(part, Unknown) and part not in self._given
        ]
        if own and before == self._wanted and all(part.learned is None for part in own):
            if not self._may_sketch:
                self._may_sketch = True
                return True
            if self.inferer.faults or _real(self._errors):
                return False  # A guess would only add errors that are not the author's.
            for part in own:
                part.learned = part.guess
        self._wanted.update({name: settled(kind) for name, kind in self._wanted.items()})
        return before != self._wanted

    @staticmethod
    def _is_display(step: Any) -> bool:
        return getattr(getattr(step, "value", None), "op", "") in DISPLAYS

    def _widen(self) -> None:
        """Have `[0] * n` start as floats, if a float is later put in it."""
        kind_of, definitions = self.inferer.kind_of, self.body._definitions
        for holder, key, value in self._stores():
            kind, given = kind_of(holder), kind_of(value)
            index = kind_of(key) if key and isinstance(kind, DictType) else None
            if index is not None and isinstance(kind.held[0], Unknown):
                kind.held[0].learn(certainly(index))
            if given is None:
                continue
            if has_unknown(kind, given):
                if isinstance(kind, DictType | SetType | DequeType):
                    holds(kind.held[-1], given)
            elif isinstance(kind, types.List):
                self._want(holder.name, types.List(given), set())
            elif isinstance(kind, SetType | DequeType):
                self._want(holder.name, type(kind)(kind.cls, given), set())
            elif isinstance(kind, DictType) and key is not None:
                self._want(holder.name, DictType(kind.cls, kind.held[0], given), set())
        for name in definitions:
            variable = self.inferer.typevars.get(name)
            if variable and isinstance(variable.type, types.List | DictType | SetType):
                self._want(name, variable.type, set())
        for step in self.steps if isinstance(self.returns, types.List | DictType | SetType) else ():
            if isinstance(step, ir.Return):
                self._want(step.value.name, self.returns, set())

    def _stores(self) -> Iterator[tuple[Any, Any, Any]]:
        """Each container, key and value of an item that is stored or added."""
        for step in self.steps:
            call: Any = getattr(step, "value", None)
            if isinstance(step, ir.SetItem | ir.StaticSetItem):
                index = getattr(step, "index_var", step.index)
                if not isinstance(self.inferer.kind_of(index), types.SliceType):
                    yield step.target, index, step.value
            elif getattr(call, "op", "") == "call" and call.args:
                for method in self.body._definitions[call.func.name]:
                    if getattr(method, "op", "") == "getattr" and method.attr in ADDING:
                        yield method.value, None, call.args[-1]

    def _want(self, name: str, kind: Any, seen: set[str]) -> None:
        """Widen the displays that a variable's value may have come from."""
        now = self.inferer.typevars[name].type
        if name in seen or now is None or has_unknown(now, kind):
            return
        if (both := joined(now, kind)) is None:
            return
        seen.add(name)
        for source in self.body._definitions[name]:
            op = getattr(source, "op", "")
            if op in DISPLAYS:
                if both != now:
                    self._wanted[name] = both
                self._want_of_items(source, both, seen)
            elif op in ("getitem", "static_getitem"):
                if isinstance(self.inferer.kind_of(source.value), types.List):
                    self._want(source.value.name, types.List(both), seen)
            else:
                for inner in _made_from(source):
                    self._want(inner.name, both, seen)

    def _want_of_items(self, display: Any, kind: Any, seen: set[str]) -> None:
        """Rows that are lists themselves must be made as wide, as they are not copied."""
        if isinstance(kind, types.List) and isinstance(kind.dtype, types.List):
            rows = [value for holder, _, value in self._stores() if self._is(holder, display)]
            for row in (*display.items, *rows):
                self._want(row.name, kind.dtype, seen)

    def _is(self, variable: Any, display: Any) -> bool:
        sources = self.body._definitions[variable.name]
        return any(
            one is display or (isinstance(one, ir.Var) and self._is(one, display))
            for one in sources
        )

    def result(self) -> tuple[Any, Any, Any]:
        """The type of each variable, that of the result, and each call's signature."""
        if self.inferer.faults or self._errors:
            raise Faults(self.faults() or self._errors)
        return self.inferer.unify()  # type: ignore[no-any-return]

    def faults(self) -> list[Exception]:
        """Every error, and those that would only be found later, in lowering or in helpers."""
        with self._frame(), self.context.approving():
            found = [*self.inferer.faults, *self._errors]
            found += self.inferer.constraints.propagate(self.inferer)
            for step in self.steps:
                try:
                    self._look_into(getattr(step, "value", None))
                except TypingError as error:
                    found.append(TypingError(str(error), step.loc, highlighting=False))
        return _real(found)

    def _look_into(self, call: Any) -> None:
        """Read a helper that was not reached, as the type of an argument is not known."""
        if getattr(call, "op", "") == "call" and not call.kws and not call.vararg:
            callee = self.inferer.kind_of(call.func)
            kinds = tuple(map(self.inferer.kind_of, call.args))
            if isinstance(callee, FunctionKind | MethodType) and any(one is None for one in kinds):
                this = (callee.this,) if isinstance(callee, MethodType) else ()
                self.context.look_into(callee.function, (*this, *kinds))


def _real(errors: list[Exception]) -> list[Exception]:
    """Those that do not merely follow from a type that is not known."""
    return [error for error in errors if not re.search(r"Undecided type|unknown\d", str(error))]


def _made_from(source: Any) -> list[Any]:
    """The variables whose list an expression is, or repeats."""
    if isinstance(source, ir.Var):
        return [source]
    match getattr(source, "op", ""):
        case "phi":
            return [one for one in source.incoming_values if isinstance(one, ir.Var)]
        case "cast":
            return [source.value]
        case "binop" | "inplace_binop" if source.fn in (operator.mul, operator.add, operator.iadd):
            return [source.lhs, source.rhs]
    return []
