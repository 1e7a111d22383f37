"""Working out the types of an author's expressions, and following secrets through them.

Nothing is run. Plain helpers are read in the same way, so they need no annotations.
"""

import ast
import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import EnumType
from types import FunctionType, NoneType
from typing import Any, get_args, get_origin, get_type_hints

from simulate.compiler.reach import is_ours
from simulate.errors import InputError
from simulate.model.coroutines.syntax import Source
from simulate.model.coroutines.values import (
    FRACTION,
    TRUTH,
    WHOLE,
    Constant,
    Locals,
    Many,
    Secret,
    Value,
    arithmetic,
    constant,
    either,
    secrets_of,
    widened,
)
from simulate.model.kinds import Kinds, hint_of
from simulate.model.moves import Move
from simulate.model.table import Table
from simulate.records.declare import Seats, Seen, Slots
from simulate.records.shapes import Items, RowNumber, Struct, cells_of

ENGINE = ("simulate.model.", "simulate.records.")
CHOICES = ("choose", "pick", "choose_at_once")
# The table's methods that move cards, and which argument is the pile that they go to.
DESTINATIONS = {"draw": 1, "move_all": 1} | dict.fromkeys(
    ("play_card", "play_slot", "move_card", "move_slot"), 2
)
RESULTS = {len: WHOLE, int: WHOLE, float: FRACTION, math.floor: WHOLE, math.ceil: WHOLE}
TESTS: tuple[Any, ...] = (bool, any, all, math.isnan, math.isinf, math.isfinite)
RESULTS |= dict.fromkeys(TESTS, TRUTH)


@dataclass
class Findings:
    """What is shared by the readers of one game's functions."""

    shape: Callable[[Any], Any]
    methods: dict[str, FunctionType]
    """Those that the engine will add to the state."""
    sources: dict[FunctionType, Source] = field(default_factory=dict)
    results: dict[object, tuple[Value, set[str]]] = field(default_factory=dict)
    values: dict[object, Value] = field(default_factory=dict)
    """What each expression of a plain function was last found to be."""

    def source(self, function: FunctionType) -> Source:
        if function not in self.sources:
            self.sources[function] = Source(function)
        return self.sources[function]

    def declared(self, hint: Any) -> Value:
        """A value of an annotated type."""
        if hint is NoneType:
            return constant(None)
        if get_origin(hint) is tuple:
            return Value(tuple(map(self.declared, get_args(hint))))
        with suppress(Exception):
            return Value(widened(self.shape(hint)))
        return Value()


def position(source: Source, node: Any) -> object:
    """What an expression's value is filed under, which a copy of it shares."""
    return source.file, type(node), *(getattr(node, name, 0) for name in ast.expr._attributes)


class Expressions(ABC):
    """Of one function. `reveals` gathers the piles from which it puts cards in the open."""

    def __init__(self, source: Source, findings: Findings) -> None:
        self.source, self.findings = source, findings
        self.reveals: set[str] = set()
        self.values = findings.values

    @abstractmethod
    def helper(self, function: FunctionType, given: Locals) -> tuple[Value, set[str]]:
        """What a plain function returns, and the piles that it reveals cards from."""

    def assign(self, target: ast.AST, value: Value, names: Locals) -> None:
        if isinstance(target, ast.Name):
            names.update({name: one.forgetting(target.id) for name, one in names.items()})
            names[target.id] = value.forgetting(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            for at, part in enumerate(target.elts):
                self.assign(part, self._part(value, at), names)
        else:
            self.value(target, names)

    def value(self, node: ast.AST, names: Locals) -> Value:
        found = self.values[position(self.source, node)] = self._value(node, names)
        return found

    def _value(self, node: ast.AST, names: Locals) -> Value:
        match node:
            case ast.Constant(value):
                return constant(value)
            case ast.Name(name) if name in names:
                return replace(names[name], seat=names[name].seat or name)
            case ast.Name(name):
                return Value() if name in self.source.locals else constant(self.source.outer(name))
            case ast.Attribute(record, name):
                return self._attribute(self.value(record, names), name)
            case ast.Subscript(items, ast.Slice()):
                return Value(Many(self.item(self.value(items, names))))
            case ast.Subscript(items, ast.Constant(int(at))) if isinstance(
                (whole := self.value(items, names)).kind, tuple
            ):
                return self._part(whole, at)
            case ast.Subscript(items, index):
                whole, place = self.value(items, names), self.value(index, names)
                item = self.item(whole, place.seat or ast.unparse(index))
                return replace(item, secrets=item.secrets | place.known)
            case ast.Call():
                return self._call(node, names)
            case ast.NamedExpr(target, value):
                self.assign(target, self.value(value, names), names)
                return self._value(target, names)
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                inner = dict(names)
                for loop in loops:
                    self.assign(loop.target, self.item(self.value(loop.iter, inner)), inner)
                tests = [self.value(test, inner) for loop in loops for test in loop.ifs]
                return Value(Many(self.value(item, inner)), secrets_of(tests))
            case ast.Lambda(_, body):
                self.value(body, dict(names))
                return Value()
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return _combined(node, [self.value(part, names) for part in parts])

    def _part(self, whole: Value, at: int) -> Value:
        if isinstance(whole.kind, tuple) and -len(whole.kind) <= at < len(whole.kind):
            return whole.kind[at]  # type: ignore[no-any-return]
        if isinstance(whole.kind, Struct) and whole.kind.is_tuple:
            return self._attribute(whole, whole.kind.members[at].name)
        return self.item(whole)

    def item(self, items: Value, seat: str | None = None) -> Value:
        """Any one of the things in a sequence. In Seats, it is that of `seat`."""
        kind = items.kind
        if isinstance(kind, Many):
            return kind.item
        if isinstance(kind, tuple):
            return either(*kind)
        if isinstance(kind, Constant) and isinstance(kind.value, tuple | list | range | EnumType):
            return either(*map(constant, list(kind.value)[:100]))
        if isinstance(kind, Items) and kind.cls is Seats and items.seat is None:
            secrets = (Secret(name, seat if by == "" else by) for name, by in items.secrets)
            return Value(widened(kind.item), frozenset(secrets), seat)
        if isinstance(kind, Items):
            return replace(items, kind=widened(kind.item), seat=None)
        return Value(WHOLE if _is_pile(kind) else None, items.secrets)

    def _attribute(self, record: Value, name: str) -> Value:
        kind = record.kind
        if isinstance(kind, Constant):
            return constant(getattr(kind.value, name, None))
        kind = cells_of(kind.table) if isinstance(kind, RowNumber) else kind
        if not isinstance(kind, Struct):
            return Value(WHOLE if name == "value" else None, record.secrets)
        if found := kind.fields.get(name):
            secrets, shape = record.secrets, widened(found.shape)
            by_seat = isinstance(shape, Items) and shape.cls is Seats
            if Seen.BY_OWNER in found.marks:  # Which seat's is known once it is indexed.
                secrets |= {
                    Secret(name, "" if by_seat and issubclass(kind.cls, Table) else record.seat)
                }
            elif Seen.BY_NOBODY in found.marks and name != "chance":
                secrets |= {Secret(name, None)}
            is_owned = Value(shape).is_place and not issubclass(kind.cls, Table)
            return Value(shape, secrets, record.seat if is_owned else None)
        if kind.cls is Move and (hint := hint_of(kind.members[0].shape.enum, name)):  # type: ignore[attr-defined]
            item = replace(
                self.findings.declared((*get_args(hint), hint)[0]), secrets=record.secrets
            )
            return Value(Many(item), record.secrets) if get_args(hint) else item
        member = inspect.getattr_static(kind.cls, name, None)
        if isinstance(member, property) and isinstance(member.fget, FunctionType):
            return self._result(member.fget, [record], {}, {})
        return constant(member)

    def callee(self, call: ast.Call, names: Locals) -> tuple[Any, list[ast.expr]]:
        """What is called, and its arguments: the record first, for a method."""
        if isinstance(call.func, ast.Attribute):
            kind, name = self.value(call.func.value, names).kind, call.func.attr
            kind = cells_of(kind.table) if isinstance(kind, RowNumber) else kind
            if isinstance(kind, Struct | Items) and name not in getattr(kind, "fields", ()):
                added = self.findings.methods.get(name) if issubclass(kind.cls, Table) else None
                return added or getattr(kind.cls, name, None), [call.func.value, *call.args]
        kind = self.value(call.func, names).kind
        return kind.value if isinstance(kind, Constant) else None, call.args

    def _call(self, call: ast.Call, names: Locals) -> Value:
        function, arguments = self.callee(call, names)
        if inspect.iscoroutinefunction(function):
            cause = f"`{ast.unparse(call.func)}` may wait for a choice, so write `await` before it"
            if isinstance(self.source.tree, ast.FunctionDef):
                cause += f", and make `{self.source.tree.name}` an `async def`"
            raise self.source.refusal(call, f"{cause}.")
        given = [self.value(one, names) for one in arguments]
        named = {str(one.arg): self.value(one.value, names) for one in call.keywords}
        is_lister = getattr(call.func, "attr", "") == "any_of"
        called = self.value(call.func.value if is_lister else call.func, names)  # type: ignore[attr-defined]
        if issubclass(getattr(called.kind, "enum", None) or int, Kinds):
            secrets = secrets_of(map(self._all_in, [*given, *named.values()]))
            move = Value(self.findings.shape(Move), secrets)
            return Value(Many(move), secrets) if is_lister else move
        if isinstance(function, FunctionType):
            return self._result(function, given, named, names)
        if (
            isinstance(function, type)
            and issubclass(function, int | tuple)
            and function is not tuple
        ):
            return replace(self.findings.declared(function), secrets=secrets_of(given))
        return self._built_in(function, given)

    def _all_in(self, value: Value) -> Value:
        """With the secrets of its items too, if it has any."""
        return Value(None, value.known | self.item(value).known)

    def _built_in(self, function: Any, given: Sequence[Value]) -> Value:
        first = given[0] if given else Value()
        item = self.item(first)
        secrets = secrets_of([*given, *[item] * (function is not len)])
        if function in (min, max, next):
            return replace(
                either(*given) if given[1:] and function is not next else item, secrets=secrets
            )
        if function in (sorted, list, tuple, reversed):
            return Value(Many(item), secrets)
        kinds = {
            range: Many(Value(WHOLE)),
            enumerate: Many(Value((Value(WHOLE), item))),
            zip: Many(Value(tuple(map(self.item, given)))),
            sum: arithmetic(item, *given[1:]).kind,
            abs: arithmetic(first).kind,
            round: arithmetic(first).kind if given[1:] else WHOLE,
            divmod: (arithmetic(*given),) * 2,
        }
        is_math = getattr(function, "__module__", "") == "math"
        kind = (RESULTS | kinds).get(
            function if callable(function) else None, FRACTION if is_math else None
        )
        return Value(kind, secrets)

    def _result(
        self, function: FunctionType, given: list[Value], named: Locals, names: Locals
    ) -> Value:
        hinted = Value()
        with suppress(Exception):
            hinted = self.findings.declared(get_type_hints(function, include_extras=True)["return"])
        if function.__module__.startswith(ENGINE) or not is_ours(function):
            return self._engine_result(function.__name__, hinted, [*given, *named.values()], names)
        try:
            bound = inspect.signature(function).bind(*given, **named)
            self.findings.source(function)
        except (TypeError, InputError):
            return hinted
        bound.apply_defaults()
        inner = {k: v if isinstance(v, Value) else constant(v) for k, v in bound.arguments.items()}
        result, reveals = self.helper(function, inner)
        self.reveal(reveals, names)
        return result if result.kind is not None else replace(hinted, secrets=result.secrets)

    def _engine_result(self, name: str, hinted: Value, given: list[Value], names: Locals) -> Value:
        record = given[0] if given else Value()
        if _is_pile(record.kind) or isinstance(record.kind, Items):
            item = self.item(record)
            kind = {"names": Many(item), "pop": item.kind, "add": item.kind}.get(name, hinted.kind)
            return Value(kind, record.secrets)
        if name == "names":
            return Value(Many(Value(WHOLE)))
        if name == "begin_turn":
            names.update({key: one.forgetting("to_move") for key, one in names.items()})
        if name in (*DESTINATIONS, "show", "open_to") and given[1:]:
            to = given[1 + DESTINATIONS[name] :][:1] if name in DESTINATIONS else []
            hidden = to[0].secrets if to else frozenset()
            if not hidden and name != "draw":
                self.reveal({secret.field for secret in given[1].secrets}, names)
            return replace(hinted, secrets=hidden)
        return hinted

    def reveal(self, fields: set[str], names: Locals) -> None:
        """Which card was shown cannot be told, so all that came from its pile counts as shown."""
        self.reveals |= fields
        names.update({name: value.revealed(fields) for name, value in names.items() if fields})


def _combined(node: ast.AST, parts: list[Value]) -> Value:
    match node:
        case ast.Tuple():
            return Value(tuple(parts))
        case ast.List():
            return Value(Many(either(*parts)))
        case ast.Compare(ops=operators):
            looks_in = any(isinstance(one, ast.In | ast.NotIn) for one in operators)
            return Value(TRUTH, secrets_of(parts) | (parts[-1].secrets if looks_in else set()))
        case ast.UnaryOp(ast.Not()):
            return Value(TRUTH, secrets_of(parts))
        case ast.BinOp(op=ast.Div()):
            return Value(FRACTION, secrets_of(parts))
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()) if {one.kind for one in parts} == {TRUTH}:
            return either(*parts)
        case ast.BinOp() | ast.UnaryOp():
            return arithmetic(*parts)
        case ast.BoolOp() | ast.Starred():
            return either(*parts)
        case ast.IfExp():
            return either(*parts[1:])
    return Value(None, secrets_of(parts))


def _is_pile(kind: Any) -> bool:
    return isinstance(kind, Struct) and issubclass(kind.cls, Slots)
