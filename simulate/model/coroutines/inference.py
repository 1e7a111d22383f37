"""Working out the types of an author's expressions, and following secrets through them.

None of the author's code is run.
"""

import ast
import inspect
import operator
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from types import FunctionType
from typing import Any

from simulate.model.coroutines import library
from simulate.model.coroutines.findings import Effects, Findings
from simulate.model.coroutines.narrowing import given
from simulate.model.coroutines.shapes import (
    as_collection,
    class_of,
    each_variant,
    field_of,
    item_of,
    part_of,
)
from simulate.model.coroutines.syntax import Source, bound_in, read_in
from simulate.model.coroutines.values import (
    FRACTION,
    MIXED,
    NEVER,
    NEW,
    NOTHING,
    PUBLIC,
    TRUTH,
    UNKNOWN,
    WHOLE,
    Closure,
    Constant,
    Locals,
    Many,
    Parts,
    Secrets,
    Value,
    arithmetic,
    constant,
    either,
    indirect,
    limited,
    many,
    merged,
    not_none,
    opened,
    secrets_of,
    tuple_of,
)
from simulate.model.kinds import hint_of
from simulate.model.moves import Move
from simulate.model.piles import NO_CARD
from simulate.records.declare import Array
from simulate.records.shapes import Number

OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitOr: "or", ast.BitAnd: "and"}
OPERATORS |= {ast.BitXor: "xor"}
MADE_BY = {ast.List: list, ast.ListComp: list, ast.Set: set, ast.SetComp: set, ast.Tuple: tuple}
UNORDERED = "A set that is kept over an `await` loses its order. Put `sorted(...)` round it."
SPLIT = (
    "This changes a list, set or dict that also had another name, or was twice in another, at an "
    "`await` or a loop round one. Each is kept as a separate copy. Use one name for it, as in "
    "`rows[n].append(...)`, or make the copy yourself with `.copy()`."
)


class Expressions(ABC):
    """Of one function. Each expression that is read gets the attribute `found`: all it may be."""

    def __init__(self, source: Source, findings: Findings) -> None:
        self.source, self.findings, self.effects = source, findings, Effects()
        self.condition: Secrets = PUBLIC
        """The secrets that decide whether the present statement runs."""

    @abstractmethod
    def call(self, call: ast.Call, names: Locals) -> Value: ...

    @abstractmethod
    def invoke(self, function: Value, given: list[Value], at: ast.AST, names: Locals) -> Value: ...

    def value(self, node: Any, names: Locals) -> Value:
        self.findings.count_step(self.source, node)
        found = self._value(node, names)
        if found.inner and not isinstance(node, ast.Name):
            found = self.made(limited(found), node, names)
        node.found = either(getattr(node, "found", NOTHING), found)
        return found

    def _value(self, node: Any, names: Locals) -> Value:
        match node:
            case ast.Constant(value):
                return constant(value)
            case ast.Name(name):
                return self.variable(name, names)
            case ast.Attribute(record, name):
                found = self.value(record, names)
                return each_variant(found, lambda one: self.attribute(one, name, node, names))
            case ast.Subscript(items, index):
                return self._subscript(self.value(items, names), index, names)
            case ast.Call():
                return self.call(node, names)
            case ast.NamedExpr(target, value):
                self.assign(target, self.value(value, names), names)
                return self.variable(target.id, names)
            case ast.BoolOp() | ast.IfExp():
                return self._conditional(node, names)
            case ast.BinOp(left, _, right):
                return self.operated(node, self.value(left, names), self.value(right, names), names)
            case ast.UnaryOp(sign, operand):
                return _signed(sign, self.value(operand, names))
            case ast.Compare(left, _, others):
                sides = [self.value(part, names) for part in (left, *others)]
                if any(side.literal == NO_CARD or side.kind == Constant(None) for side in sides):
                    return Value(TRUTH)  # All can see whether there is a card.
                return Value(TRUTH, PUBLIC.union(*(side.contents for side in sides)))
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node, names)
            case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
                values, is_exact = self.spread(parts, names)
                if is_exact and isinstance(node, ast.Tuple):
                    return tuple_of(values)
                return many(MADE_BY[type(node)], _items(values))
            case ast.Dict(keys, entries):
                pairs = [self._pair(*pair, names) for pair in zip(keys, entries, strict=True)]
                return many(dict, *(_items(pair[at] for pair in pairs) for at in (0, 1)))
            case ast.Lambda():
                return self.closure(node, names)
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return Value(UNKNOWN, secrets_of([self.value(part, names) for part in parts]))

    def variable(self, name: str, names: Locals) -> Value:
        if name in names:
            return names[name]._replace(seat=names[name].seat or name)
        if name in self.source.locals:
            return NOTHING
        return constant(self.source.outer(name)) if self.source.knows(name) else Value()

    def closure(self, node: Any, names: Locals) -> Value:
        captured = tuple((name, names[name]) for name in sorted(read_in(node) & names.keys()))
        plain = tuple((k, Value() if _captures(v, node) else v) for k, v in captured)
        return Value(Closure(node, self.source, plain))

    def spread(self, parts: Sequence[ast.expr], names: Locals) -> tuple[list[Value], bool]:
        """Some values, of which some are starred, and whether their number is known."""
        found, is_exact = list[Value](), True
        for part in parts:
            if not isinstance(part, ast.Starred):
                found.append(self.value(part, names))
            elif isinstance((whole := opened(self.value(part.value, names))).kind, Parts):
                found += [one.tainted(whole.secrets) for one in whole.inner]
            else:
                self.in_order(whole, part)
                found.append(item_of(whole))
                is_exact = False
        return found, is_exact

    def _pair(self, key: ast.expr | None, entry: ast.expr, names: Locals) -> Sequence[Value]:
        if key:
            return self.value(key, names), self.value(entry, names)
        inner = as_collection(self.value(entry, names)).inner
        return inner if inner[1:] else (Value(), Value())

    def _conditional(self, node: ast.BoolOp | ast.IfExp, names: Locals) -> Value:
        ends: list[Locals | None] = []
        results, going = [], dict(names)
        if isinstance(node, ast.IfExp):
            secrets = indirect(self.value(node.test, going).known)
            for truth, branch in ((True, node.body), (False, node.orelse)):
                if (inside := given(node.test, truth, going)) is not None:
                    results.append(self.value(branch, inside).tainted(secrets))
                    ends.append(inside)
        else:
            is_and, secrets = isinstance(node.op, ast.And), PUBLIC
            for part in node.values:
                found, is_last = self.value(part, going), part is node.values[-1]
                results.append((found if is_and or is_last else not_none(found)).tainted(secrets))
                ends.append(going)
                secrets |= found.known
                if (rest := given(part, is_and, going)) is None:
                    break
                going = rest
        names.update(merged(*ends) or {})
        return either(*results)

    def _comprehension(self, node: Any, names: Locals) -> Value:
        inner, secrets = dict(names), PUBLIC
        for loop in node.generators:
            items = self.value(loop.iter, inner)
            if not (isinstance(node, ast.SetComp) or getattr(node, "is_unordered", False)):
                self.in_order(items, node)
            self.assign(loop.target, item_of(items), inner)
            secrets |= items.secrets
            for test in loop.ifs:
                secrets |= self.value(test, inner).known
                inner = given(test, True, inner) or inner
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        found = [self.value(part, inner) for part in parts]
        own = bound_in(node)
        outer = {name: value for name, value in inner.items() if name not in own}
        names.update(merged(names, outer) or {})
        if any(
            found[-1].identities & one.kind.identities for one in outer.values() if one.is_mutable
        ):
            found[-1] = library.shared(found[-1])
        found = [
            one.reseated(lambda seat: None if own & set(seat.split()) else seat) for one in found
        ]
        cls = dict if isinstance(node, ast.DictComp) else MADE_BY.get(type(node), Iterator)
        return many(cls, *found, is_live=cls is Iterator).tainted(secrets)

    def operated(self, node: Any, left: Value, right: Value, names: Locals) -> Value:
        """The result of a BinOp or an AugAssign."""

        def result(one: Value, other: Value) -> Value:
            kinds, secrets = (one.kind, other.kind), one.known | other.known
            if all(isinstance(kind, Number) for kind in kinds):
                return Value(_number_kind(node, one, other), secrets)
            if UNKNOWN in kinds or type(node.op) not in OPERATORS:
                return Value(FRACTION if isinstance(node.op, ast.Div) else UNKNOWN, secrets)
            in_place = "i" * isinstance(node, ast.AugAssign)
            function = getattr(operator, f"__{in_place}{OPERATORS[type(node.op)]}__")
            outcome = library.called(function, [one, other], {}, lambda *_: Value())
            if in_place and (one.is_mutable or one.is_place):
                outcome = outcome._replace(changes=outcome.changes or library.unchanged(one))
            return self.taken(outcome, node, names)

        return each_variant(left, lambda one: each_variant(right, lambda other: result(one, other)))

    def attribute(self, record: Value, name: str, at: ast.AST, names: Locals) -> Value:
        kind, cls = record.kind, class_of(record)
        if isinstance(kind, Constant):
            return constant(getattr(kind.value, name)) if hasattr(kind.value, name) else Value()
        if found := field_of(record, name):
            return found
        if cls is Move and (hint := hint_of(self.findings.shape(Move).members[0].shape.enum, name)):
            found = self.findings.declared(hint)
            is_card = found.kind is WHOLE and record.inner[1].known and not record.inner[2].known
            return record.inner[1] if is_card else found.tainted(record.known)
        member = inspect.getattr_static(cls, name, None)
        if isinstance(member, property) and isinstance(member.fget, FunctionType):
            return self.invoke(constant(member.fget), [record], at, names)
        # A method that is not called at once could do anything.
        if record.is_mutable and name not in ("get", "count", "index", "__getitem__"):
            self.change(record, record.with_inner([Value()] * len(record.inner)), at, names)
        if name in ("value", "start", "stop", "step") and kind is not UNKNOWN:
            return Value(WHOLE, record.secrets)
        is_data = record.is_place and member is not None and not callable(member)
        return constant(member) if is_data else Value(UNKNOWN, record.contents)

    def _subscript(self, whole: Value, index: ast.expr, names: Locals) -> Value:
        if isinstance(index, ast.Slice):
            ends = [
                self.value(end, names) if end else None
                for end in (index.lower, index.upper, index.step)
            ]
            return each_variant(whole, lambda one: _sliced(one, ends))
        place = self.value(index, names)

        def read(one: Value) -> Value:
            kind = as_collection(one).kind
            if isinstance(kind, Many) and kind.entry:
                missing = Value(WHOLE) if issubclass(kind.cls, Counter) else NOTHING
                return either(kind.entry, missing).tainted(one.secrets)
            if isinstance(place.kind, Parts):  # Of a NumPy array.
                for _ in place.inner:
                    one = item_of(one)
                return one
            if place.literal is not None and isinstance(opened(one).kind, Parts):
                return part_of(one, place.literal)
            return item_of(one, place.seat or ast.unparse(index))

        return each_variant(whole, read).tainted(place.known)

    def assign(self, target: Any, value: Value, names: Locals) -> None:
        value = value.tainted(self.condition)
        match target:
            case ast.Name(name):
                names.update({key: one.forgetting(name) for key, one in names.items()})
                names[name] = value.forgetting(name)
            case ast.Tuple(parts) | ast.List(parts):
                stars = [at for at, part in enumerate(parts) if isinstance(part, ast.Starred)]
                for at, part in enumerate(parts):
                    if isinstance(part, ast.Starred):
                        stop = constant(at + 1 - len(parts)) if parts[at + 1 :] else None
                        rest = either(
                            *(
                                _sliced(one, [constant(at), stop])
                                for one in not_none(value).variants
                            )
                        )
                        self.assign(
                            part.value, self.made(many(list, item_of(rest)), part, names), names
                        )
                    else:
                        is_late = stars and at > stars[0]
                        self.assign(part, part_of(value, at - len(parts) * bool(is_late)), names)
            case ast.Subscript(holder, index):
                whole, key = self.value(holder, names), self.value(index, names)
                for one in whole.variants:
                    item = (
                        item_of(value) if isinstance(index, ast.Slice) else value.tainted(key.known)
                    )
                    inner = [key, item] if one.inner[1:] else [item]
                    self.change(
                        one, one.with_inner(inner) if one.is_mutable else one, target, names
                    )
            case ast.Attribute(holder, name):
                for one in self.value(holder, names).variants:
                    field = field_of(one, name)
                    self.wrote(is_public=not (field and field.contents - one.secrets))

    def in_order(self, items: Value, at: ast.AST) -> None:
        """The order of a collection matters here."""
        if any(getattr(one.kind, "is_reordered", False) for one in items.variants):
            self.findings.refuse(self.source, at, UNORDERED)

    def wrote(self, *, is_public: bool) -> None:
        self.effects.writes += 1
        self.effects.acts += is_public

    def taken(self, outcome: library.Outcome, at: ast.AST, names: Locals) -> Value:
        """The result of a call of Python's own, with its changes made."""
        result = outcome.result
        for collection, after in outcome.changes:
            self.change(collection, after, at, names)
            if result.is_mutable and result.kind.identities & collection.identities:
                result = _grown(result, after)
        return result

    def change(self, collection: Value, after: Value, at: ast.AST, names: Locals) -> None:
        """A list, set or dict may now also hold what `after` does."""
        if not collection.is_mutable:
            self.wrote(is_public=not collection.holds)
            return
        if collection.kind.is_split:
            self.findings.refuse(self.source, at, SPLIT)
        after = self.made(after.but(identities=frozenset()), at, names)
        self.grow(collection.kind.identities, after._replace(secrets=PUBLIC), names)

    def grow(self, identities: frozenset[int], after: Value, names: Locals) -> None:
        after, contents = after.tainted(self.condition), self.findings.contents
        self.effects.changes[identities, after] = None
        for identity in identities:
            contents[identity // 2] = either(contents.get(identity // 2, NOTHING), after)

        def change(one: Value) -> Value:
            is_it = one.is_mutable and one.kind.identities & identities
            return _grown(one, after) if is_it else one

        names.update(
            {k: limited(v.changed(change)) for k, v in names.items() if v.identities & identities}
        )

    def made(self, value: Value, at: ast.AST, names: Locals) -> Value:
        """Give identities to a value's new collections. The last ones made here are now old."""
        if NEW not in value.identities:
            return value
        numbers = iter(range(len(list(value.within()))))
        made = set()

        def change(one: Value) -> Value:
            if not (one.is_mutable and NEW in one.kind.identities):
                return one
            made.add(identity := self.findings.identity(at, next(numbers)))
            return one.but(
                identities=frozenset(i + (i == identity) for i in one.kind.identities) - {NEW}
                | {identity}
            )

        value = value.changed(change)
        names.update(
            {
                k: v.renamed(lambda i: [i + (i in made)])
                for k, v in names.items()
                if v.identities & made
            }
        )
        return value


def _captures(value: Value, node: ast.AST) -> bool:
    kind = value.kind
    is_closure = isinstance(kind, Closure)
    return is_closure and (kind.node is node or any(_captures(v, node) for _, v in kind.captured))


def _grown(collection: Value, after: Value) -> Value:
    if len(collection.inner) != len(after.inner):
        return collection.with_inner([Value()] * len(collection.inner))
    inner = [_items(pair) for pair in zip(collection.inner, after.inner, strict=True)]
    return collection.with_inner(inner).tainted(after.secrets)


def _items(values: Iterable[Value]) -> Value:
    """What a display holds. The same list may be in it twice."""
    found = NOTHING
    for value in values:
        is_twice = any(identity % 2 == 0 for identity in found.identities & value.identities)
        found = either(found, library.shared(value) if is_twice else value)
    return found


def _signed(sign: ast.unaryop, value: Value) -> Value:
    if isinstance(sign, ast.Not):
        return Value(TRUTH, value.secrets if value.inner else value.known)
    if isinstance(sign, ast.USub) and value.literal is not None:
        return constant(-value.literal)
    number = not_none(value)
    kinds = [one.kind for one in number.variants]
    if number.kind is NEVER or not all(isinstance(kind, Number) for kind in kinds):
        return as_collection(number)
    return Value(arithmetic(*kinds), value.secrets)


def _number_kind(node: Any, left: Value, right: Value) -> Any:
    kind = arithmetic(left.kind, right.kind)
    match node.op:
        case ast.Div():
            return FRACTION
        case ast.BitAnd() | ast.BitOr() | ast.BitXor() if left.kind is right.kind is TRUTH:
            return TRUTH
        case ast.Pow() if kind is WHOLE and right.literal is not None:
            return FRACTION if right.literal < 0 else WHOLE
        case ast.Pow() if kind is WHOLE and isinstance(getattr(node, "right", 0), ast.UnaryOp):
            return MIXED
    return kind


def _sliced(whole: Value, ends: Sequence[Value | None]) -> Value:
    value, secrets = opened(whole), secrets_of(filter(None, ends)) | whole.secrets
    if isinstance(value.kind, Parts) and all(not end or end.literal is not None for end in ends):
        run = slice(*(end and end.literal for end in ends))
        return tuple_of(value.inner[run]).tainted(secrets)
    kind, item = as_collection(value).kind, item_of(value)
    if not isinstance(kind, Many):
        return Value(UNKNOWN, whole.contents)
    cls = kind.cls if kind.cls in (tuple, range, Sequence, Array) else list
    if whole.is_place and not (whole.is_pile or whole.kind.copies_slices or not any(ends)):
        cls = (
            Sequence if whole.kind.frozen or item.is_place else Array
        )  # The same items, not copies.
    return many(cls, item).tainted(secrets)
