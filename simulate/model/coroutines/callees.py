"""What a call of a plain function gives and does: the author's, the engine's or Python's."""

import ast
import inspect
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import FunctionType, MethodType
from typing import Any, Self, TypeVar, get_args, get_type_hints

from simulate.compiler.reach import is_ours
from simulate.errors import InputError
from simulate.model.coroutines import library
from simulate.model.coroutines.findings import Summary, may_write
from simulate.model.coroutines.inference import Expressions
from simulate.model.coroutines.shapes import (
    as_collection,
    class_of,
    each_variant,
    field_of,
    filled,
    is_known,
    item_of,
    read_from,
)
from simulate.model.coroutines.syntax import Source, parameters_of, read_in
from simulate.model.coroutines.values import (
    DICE,
    NEVER,
    NEW,
    NOTHING,
    PUBLIC,
    UNKNOWN,
    Closure,
    Constant,
    Locals,
    Many,
    Parts,
    Value,
    constant,
    either,
    many,
    not_none,
    opened,
    tuple_of,
)
from simulate.model.kinds import Kinds, things_of
from simulate.model.maps.graph import Map
from simulate.model.moves import Move
from simulate.model.piles import NO_CARD, NamesCard
from simulate.model.streams import Stream
from simulate.model.table import Table
from simulate.records.declare import Record
from simulate.records.shapes import Items, Number, shape_of

ENGINE = ("simulate.model.", "simulate.records.")
# The table's methods that move cards, and the parameter that is the pile that they go to.
MOVERS = ("draw", "move_all", "play_card", "play_slot", "move_card", "move_slot")
UNORDERED: tuple[Any, ...] = (len, bool, any, all, sum, min, max, sorted, set, frozenset)
SHOWERS = ("show", "open_to")


def is_engines(function: FunctionType) -> bool:
    return str(function.__module__).startswith(ENGINE)


def bound(function: Any, given: Sequence[Any], named: dict[str, Any]) -> dict[str, Any]:
    """Values by the names of the parameters. Raises TypeError if they do not fit."""
    arguments = inspect.signature(function).bind(*given, **named)
    found = dict(arguments.arguments)
    for name, parameter in arguments.signature.parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            found[name] = tuple_of(found.get(name, ()))
        elif parameter.kind is parameter.VAR_KEYWORD:
            found[name] = Value()
        elif name not in found:
            found[name] = constant(parameter.default)
    return found


def found_in(node: ast.AST | None) -> Value:
    """All that an expression was found to be."""
    found: Value = getattr(node, "found", Value())
    return found


def callee_of(call: Any) -> tuple[Any, list[ast.expr]]:
    """What a call that has been read always calls, or None. Its arguments begin with `self`."""
    if not isinstance(call, ast.Call):
        return None, []
    if isinstance(call.func, ast.Attribute):
        record = not_none(found_in(call.func.value))
        if (cls := class_of(record)) and not field_of(record, call.func.attr):
            return inspect.getattr_static(cls, call.func.attr, None), [call.func.value, *call.args]
    kind = found_in(call.func).kind
    return kind.value if isinstance(kind, Constant) else None, call.args


def is_authors_generator(function: Any) -> bool:
    return inspect.isgeneratorfunction(function) and is_ours(function) and not is_engines(function)


class Callees(Expressions):
    @abstractmethod
    def summary(self, source: Source, tree: Any, given: Locals) -> Summary:
        """Of a plain function's body, given these locals."""

    def method(self, record: Value, name: str) -> Any:
        """A method that the game or the engine has written for a value."""
        cls = class_of(record)
        if cls is None or field_of(record, name):
            return None
        added = self.findings.methods.get(name) if issubclass(cls, Table) else None
        member = added or inspect.getattr_static(cls, name, None)
        return member if isinstance(member, FunctionType) else None

    def call(self, call: ast.Call, names: Locals) -> Value:
        is_method = isinstance(call.func, ast.Attribute)
        holder = self.value(call.func.value if is_method else call.func, names)  # type: ignore[attr-defined]
        is_unordered = not call.keywords and any(holder.kind == Constant(one) for one in UNORDERED)
        for argument in call.args:
            vars(argument)["is_unordered"] = is_unordered and not is_method
        given, is_exact = self.spread(call.args, names)
        named = {one.arg or "": self.value(one.value, names) for one in call.keywords}
        given += given[-1:] * (not is_exact)  # As if there were two, for `max(*items)`.
        if not is_method:
            return self.invoke(holder, given, call, names, named)
        name = call.func.attr  # type: ignore[attr-defined]
        return each_variant(holder, lambda one: self._method(one, name, given, named, call, names))

    def _method(
        self, record: Value, name: str, given: list[Value], named: Locals, call: Any, names: Locals
    ) -> Value:
        function, is_collection = (
            self.method(record, name),
            isinstance(as_collection(record).kind, Many),
        )
        if name == "_replace" and isinstance(record.kind, Parts) and class_of(record):
            fields = dict(zip(record.kind.cls._fields, record.inner, strict=True)) | named
            return self._constructed(record.kind.cls, [], fields).tainted(record.secrets)
        if name == "any_of" and _is_kind(record):
            secrets = PUBLIC.union(*(one.contents for one in [*given, *named.values()]))
            return many(list, self._move(record, NOTHING, Value(UNKNOWN, secrets)))
        is_like_pythons = function and is_engines(function) and is_collection and not record.is_pile
        if function and not (is_like_pythons and _has_pythons(record, name)):
            return self._function(function, [record, *given], named, call, names)
        if (is_collection and not inspect.isclass(getattr(record.kind, "value", 0))) or isinstance(
            record.kind, Number
        ):
            outcome = library.method_called(
                name, [record, *given], named, self._invoker(call, names)
            )
            if name == "pop":
                self.in_order(record, call)
            result = self.taken(outcome, call, names)
            return result.detached() if record.is_place and name.startswith("pop") else result
        found = self.attribute(record, name, call, names)
        call.func.found = either(getattr(call.func, "found", NOTHING), found)
        return self.invoke(found, given, call, names, named)

    def _invoker(self, at: ast.AST, names: Locals) -> library.Invoke:
        inner = ast.copy_location(ast.Pass(), at)  # Its calls are not the call at `at`.
        inner = vars(at).setdefault("inner_call", inner)
        return lambda function, given: self.invoke(function, given, inner, names)

    def invoke(
        self,
        function: Value,
        given: list[Value],
        at: Any,
        names: Locals,
        named: Locals | None = None,
    ) -> Value:
        named = named or {}

        def result(one: Value) -> Value:
            kind = one.kind
            if _is_kind(one):
                return self._named_move(one, [*given, *named.values()])
            if isinstance(kind, Closure):
                return self._closure(kind, given, named, at, names)
            callee = kind.value if isinstance(kind, Constant) else None
            if isinstance(callee, FunctionType) and is_ours(callee):
                return self._function(callee, given, named, at, names)
            if isinstance(callee, MethodType) and is_ours(callee.__func__):
                receiver = constant(callee.__self__)
                return self._function(callee.__func__, [receiver, *given], named, at, names)  # type: ignore[arg-type]
            if library.is_pure(callee):
                for value in given if callee not in UNORDERED or "key" in named else ():
                    self.in_order(value, at)
                outcome = library.called(callee, given, named, self._invoker(at, names))
                return self.taken(outcome, at, names)
            if isinstance(callee, type) and issubclass(callee, int | tuple):
                return self._constructed(callee, given, named)
            if isinstance(callee, type) and issubclass(callee, Record):
                return self.findings.declared(callee).detached()
            return self._unknown([one, *given, *named.values()], at, names)

        return each_variant(function, result)

    def _unknown(self, given: list[Value], at: ast.AST, names: Locals) -> Value:
        """A function that cannot be read may do anything."""
        self.wrote(is_public=True)
        for one in (one for value in given for one in value.within() if one.is_mutable):
            self.change(one, one.with_inner([Value()] * len(one.inner)), at, names)
        return Value(UNKNOWN, PUBLIC.union(*(value.contents for value in given)))

    def _constructed(self, cls: type, given: list[Value], named: Locals) -> Value:
        secrets = PUBLIC.union(*(value.known for value in given))
        if not hasattr(cls, "_fields"):
            return self.findings.declared(cls).tainted(secrets)
        try:
            parts = list(map(opened, map(bound(cls, given, named).get, cls._fields)))  # type: ignore[arg-type]
        except TypeError:
            return self.findings.declared(cls).tainted(secrets)
        if cls is Move:
            return self._move(*parts)
        return filled(tuple_of(parts, cls), self.findings.declared(cls))

    def _move(self, kind: Value, card: Value, target: Value, amount: Value | None = None) -> Value:
        """Its parts have the types of a Move's fields, whatever it was made from."""

        def part(field: Value, value: Value) -> Value:
            secrets = (one._replace(move_kind=kind.literal) for one in value.known)
            return value._replace(kind=field.kind, secrets=frozenset(secrets))

        fields = read_from(self.findings.shape(Move)).inner
        return tuple_of(map(part, fields, (kind, card, target, amount or target)), Move)

    def _named_move(self, kind: Value, given: list[Value]) -> Value:
        things = things_of(kind.literal) if kind.literal is not None else ()
        is_card_first = things and things[0].of is NamesCard and not things[0].is_list and given
        card, rest = (given[0], given[1:]) if is_card_first else (constant(NO_CARD), given)
        others = Value(UNKNOWN, PUBLIC.union(*(one.contents for one in rest)))
        return self._move(kind, Value(UNKNOWN, card.known), others)

    def _closure(
        self, closure: Closure, given: list[Value], named: Locals, at: Any, names: Locals
    ) -> Value:
        captured, tree = dict(closure.captured), closure.node
        if closure.source is self.source:  # It sees what its variables are now.
            captured |= {name: names[name] for name in read_in(tree) & names.keys()}
        parameters = [one.arg for one in parameters_of(tree)]
        passed = dict(zip(parameters, given, strict=False)) | named
        if tree.args.vararg or tree.args.kwarg:
            passed = {}
        inner = captured | {name: passed.get(name, Value()) for name in parameters}
        return self._read(closure.source, tree, inner, at, names)

    def _function(
        self, function: FunctionType, given: list[Value], named: Locals, at: Any, names: Locals
    ) -> Value:
        if inspect.iscoroutinefunction(function):
            called = ast.unparse(at.func) if isinstance(at, ast.Call) else function.__name__
            cause = f"`{called}` may wait for a choice, so write `await` before it"
            if isinstance(self.source.tree, ast.FunctionDef):
                cause += f", and make `{self.source.tree.name}` an `async def`"
            raise self.source.refusal(at, f"{cause}.")
        if any(value.kind is NEVER for value in given):
            return NOTHING
        hints: dict[str, Any] = {}
        with suppress(Exception):
            hints = get_type_hints(function, include_extras=True)
        try:
            arguments = bound(function, given, named)
        except TypeError:
            arguments = {}
        hinted = self.findings.declared(hints.get("return", Any), _variables(hints, arguments))
        if is_engines(function):
            return self._engine_result(function, hinted, arguments, at, names)
        try:
            source = self.findings.source(function)
        except InputError:
            source = None
        if source is None or len(arguments) != len(parameters_of(source.tree)):
            return filled(self._unknown([*given, *named.values()], at, names), hinted)
        inner = {
            k: filled(v, self.findings.declared(hints.get(k, Any))) for k, v in arguments.items()
        }
        return filled(self._read(source, source.tree, inner, at, names), hinted)

    def _read(self, source: Source, tree: Any, given: Locals, at: ast.AST, names: Locals) -> Value:
        # Its own names for seats mean nothing here, and may be the same as ours.
        ours = {value.seat: f"_{n}" for n, value in enumerate(given.values()) if value.seat}
        summary = self.summary(source, tree, {k: v.reseated(ours.get) for k, v in given.items()})
        back, effects = {theirs: seat for seat, theirs in ours.items()}, summary.effects
        passed = frozenset[int]().union(*(value.identities for value in given.values()))

        def returned(value: Value) -> Value:
            return value.reseated(back.get).renamed(lambda one: [one if one in passed else NEW])

        self.effects.writes += effects.writes > 0
        self.effects.acts += effects.acts > 0
        self.reveal(effects.reveals, names)
        for identities, after in list(effects.changes):
            if identities & passed:
                self.grow(identities & passed, self.made(returned(after), at, names), names)
        return returned(summary.result)

    def _engine_result(
        self, function: FunctionType, hinted: Value, given: Locals, at: Any, names: Locals
    ) -> Value:
        name, (record, *others) = function.__name__, [*given.values()] or [Value()]
        cls = class_of(record)
        if record.is_place and not record.kind.frozen and may_write(function, cls):
            self.wrote(is_public=issubclass(cls, Table) or not (record.holds or cls is Stream))
        for one in (one for one in others if one.is_mutable and name == "shuffle"):
            self.change(one, one, at, names)
        if cls and issubclass(cls, Table):
            return self._table_result(name, hinted, given, at, names)
        if not is_known(hinted) or getattr(hinted.kind, "cls", None) is Sequence:
            with suppress(InputError):
                source = self.findings.source(function)
                found = self.summary(source, source.tree, given).result
                is_usable = is_known(found) and found.kind is not NEVER
                hinted = found.renamed(lambda _: [NEW]) if is_usable else hinted
        secrets = PUBLIC.union(*(value.contents for value in given.values()))
        if isinstance(hinted.kind, Many):
            return hinted.but(item=hinted.kind.item.tainted(secrets))
        hinted = hinted._replace(source=DICE) if cls is Stream else hinted
        return hinted if hinted.is_place else hinted.tainted(secrets)

    def _table_result(
        self, name: str, hinted: Value, given: Locals, at: Any, names: Locals
    ) -> Value:
        if name == "begin_turn":
            names.update({key: one.forgetting("to_move") for key, one in names.items()})
        if name not in (*MOVERS, *SHOWERS) or "pile" not in given:
            return hinted
        hidden = given["to"].holds if name in MOVERS else PUBLIC
        if not hidden and name != "draw":
            self.reveal({secret.field for secret in given["pile"].holds}, names)
            if "card" in given and isinstance(at, ast.Call) and at.args[1:]:
                self.tell(at.args[1], given["card"], names)
        return hinted.tainted(hidden)

    def reveal(self, fields: set[str], names: Locals) -> None:
        """Which card was shown cannot be told, so all that came from its pile counts as shown."""
        self.effects.reveals |= fields
        for name, value in names.items() if fields else ():
            names[name] = value.without(lambda secret: secret.field in fields)

    def tell(self, node: ast.expr, value: Value, names: Locals) -> None:
        """All have learnt the value of an expression, as the rules have acted on it."""
        while isinstance(node, ast.UnaryOp | ast.NamedExpr):
            node = node.operand if isinstance(node, ast.UnaryOp) else node.target
        if isinstance(node, ast.Name) and node.id in names and not names[node.id].inner:
            names[node.id] = names[node.id].told()
        elif isinstance(node, ast.Attribute) and node.attr == "card":
            for name in read_in(node) & names.keys():
                if isinstance(names[name].kind, Parts) and names[name].kind.cls is Move:
                    kind, card, *rest = names[name].inner
                    names[name] = names[name].with_inner([kind, card.told(), *rest])
        if secrets := value.known:
            for name in (read_in(node) | {getattr(node, "id", "")}) & names.keys():
                names[name] = names[name].without(lambda one: one.is_indirect and one in secrets)


def _is_kind(value: Value) -> bool:
    return issubclass(getattr(value.kind, "enum", None) or int, Kinds)


def _has_pythons(collection: Value, name: str) -> bool:
    """Whether a collection of the state has this method as its likeness in Python does."""
    return hasattr(as_collection(collection).kind.cls, name)


def _variables(hints: dict[str, Any], given: Locals) -> dict[Any, Value]:
    """What the TypeVars of a function's annotations stand for in one call."""
    record = next(iter(given.values()), Value())
    found: dict[Any, Value] = {Self: record}
    if isinstance(record.kind, Items):
        found |= dict.fromkeys(_type_variables(hints.get("return")), item_of(record))
    if tables := getattr(class_of(record), "TABLES", ()):  # Of a Map: its places, and its links.
        kinds = (read_from(shape_of(table)) for table in (tables[0], tables[-1]))
        found |= dict(zip(Map.__parameters__, kinds, strict=True))  # type: ignore[attr-defined]
    for name, value in given.items():
        if isinstance(hint := hints.get(name), TypeVar):
            found.setdefault(hint, value)
        elif isinstance(inner := (*get_args(hint), None)[0], TypeVar):
            found.setdefault(inner, item_of(value))
    return found


def _type_variables(hint: Any) -> Iterator[Any]:
    yield from [hint] if isinstance(hint, TypeVar) else ()
    for inner in get_args(hint):
        yield from _type_variables(inner)
