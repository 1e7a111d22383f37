"""Refusing rules that rely on two names meaning one list, dict, set or record.

In Python, `a = b` makes both names mean one object. A field is a place in the state, so assigning
to it copies. That is the same, unless a name for the old contents is read afterwards, or one of
the two copies is changed. This reads an author's functions for those cases. Fields go by their
names alone, so it may refuse what would have been harmless, and the message says what to write.
"""

import ast
import linecache
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from simulate.compiler.definitions import definition_of
from simulate.compiler.reach import functions_reached, reached_by
from simulate.errors import InputError, is_shipped
from simulate.records.lists import ListField
from simulate.records.live import is_assignable
from simulate.records.shapes import Items, Keyed, Pointer, Shape, Struct

Key = tuple[str, int]
"""A field's name, and how many subscripts deep: `("grid", 1)` is any row of any `grid`."""
MOVING = {"pop", "popitem", "remove", "insert", "sort", "reverse", "clear"}
STORING = {"append", "insert", "setdefault"}
CHANGING = MOVING | STORING | {"extend", "add", "discard", "update", "subtract", "fill"}
CHOOSING = {"min", "max", "next", "choice"}
GATHERING = {"list", "tuple", "sorted", "reversed", "sample", "values", "copy", "filter"}
LAZY = {"enumerate", "zip", "reversed", "items", "values"}
DEEPEST = 4

REPLACED = (
    "`{name}` stands for what was in `{field}`, but line {line} has since put something else "
    "there. Take a copy beforehand, with `list(...)`, `dict(...)`, `set(...)` or `copy.deepcopy`, "
    "or use `{name}` before that line. `pop` gives a copy of the item that it removes"
)
COPIED = (
    "line {line} copied `{name}` into `{field}`, and one of the two is then changed without the "
    "other. After that line use the field, and not `{name}`"
)
SHARED = (
    "in Python `{field}` and `{name}` would now share their contents, but a field holds its own. "
    "If a copy is meant, say so with `list(...)`, `dict(...)`, `set(...)` or `copy.deepcopy`. To "
    "point at a record, keep its index"
)


@dataclass(frozen=True)
class Place:
    """What lies at `key`, which is inside all of `within`."""

    key: Key
    within: frozenset[Key]
    stored_on: int = 0  # If it is a local that was copied to `key`, the line that did it.
    replaced_on: int = 0


@dataclass(frozen=True)
class Several:
    """A local list or tuple. One part stands for any number of items."""

    parts: tuple["Value", ...]


Value = frozenset[Place | Several]
Names = dict[str, Value]
NOTHING: Value = frozenset()


def refuse_aliases(functions: Iterable[Any], shapes: Iterable[Shape]) -> None:
    """Raise an InputError that lists each such line of these functions, and of all they reach."""
    reached = functions_reached(*functions)
    if not any(map(_is_authors, reached)):
        return
    survey = _Survey(shapes)
    for function in [*reached, *survey.methods.values()]:
        survey.call(function, [])
    for (file, line), (source, target) in survey.shares.items():
        if survey.changed & {source, target}:
            survey.faults.setdefault((file, line), SHARED.format(field=target[0], name=source[0]))
    if survey.faults:
        raise InputError(
            "\n".join(
                f"{file}, line {line}: `{linecache.getline(file, line).strip()}`: {words}."
                for (file, line), words in sorted(survey.faults.items())
            )
        )


def _is_authors(function: object) -> bool:
    return isinstance(function, FunctionType) and not is_shipped(function.__code__.co_filename)


def _name_of(callee: ast.expr) -> str:
    return callee.attr if isinstance(callee, ast.Attribute) else getattr(callee, "id", "")


def _places(value: Value) -> Iterator[Place]:
    for one in value:
        if isinstance(one, Place):
            yield one
        else:
            for part in one.parts:
                yield from _places(part)


def _several(*parts: Value) -> Value:
    # A loop that wraps a value again and again must come to an end.
    return (
        frozenset([Several(parts)]) if any(parts) and max(map(_depth, parts)) < DEEPEST else NOTHING
    )


def _depth(value: Value) -> int:
    nested = (part for one in value if isinstance(one, Several) for part in one.parts)
    return max((1 + _depth(part) for part in nested), default=0)


def _outdated(value: Value, key: Key, line: int, *, only_copies: bool) -> Value:
    def changed(one: Place | Several) -> Place | Several:
        if isinstance(one, Several):
            return Several(
                tuple(_outdated(v, key, line, only_copies=only_copies) for v in one.parts)
            )
        is_hit = key in one.within and bool(one.stored_on) == only_copies
        return replace(one, replaced_on=one.replaced_on or line) if is_hit else one

    # A local that was copied into a field is its own again, once the field is given another.
    freed = (one for one in value if isinstance(one, Place) and one.stored_on and key in one.within)
    return frozenset(map(changed, value if only_copies else value - set(freed)))


def _joined(*paths: Names | None) -> Names | None:
    reached = [path for path in paths if path is not None]
    names = {name for path in reached for name in path}
    joined = {name: NOTHING.union(*(path.get(name, ()) for path in reached)) for name in names}
    return joined if reached else None


class _Survey:
    """What the readers of one game's functions share."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self.shapes = defaultdict[Key, list[Any]](list)
        self.methods: dict[str, FunctionType] = {}
        self.changed: set[Key] = set()
        self.faults: dict[tuple[str, int], str] = {}
        self.shares: dict[tuple[str, int], tuple[Key, Key]] = {}
        self._calls: dict[object, tuple[Value, list[tuple[Key, bool]]]] = {}
        for shape in shapes:
            self._note(("", 0), shape)

    def _note(self, key: Key, shape: Any) -> None:
        shape = shape.target if isinstance(shape, Pointer) else shape
        is_place = isinstance(shape, Items | Struct) and not shape.is_value
        if not is_place or shape.frozen or shape in self.shapes[key]:
            return
        self.shapes[key].append(shape)
        if isinstance(shape, Items | Keyed):
            self._note((key[0], key[1] + 1), shape.item)
            return
        for field in shape.members:
            self._note((field.name, 0), field.shape)
        for cls in shape.cls.__mro__:
            members = {name: getattr(one, "fget", one) for name, one in vars(cls).items()}
            self.methods |= {name: one for name, one in members.items() if _is_authors(one)}

    def call(self, function: Any, given: Sequence[Value]) -> tuple[Value, list[tuple[Key, bool]]]:
        """What a function returns, and each key that it replaces, or only changes."""
        key = (function, *(given if any(given) else ()))
        if key not in self._calls:
            self._calls[key] = NOTHING, []  # For a call that leads back here.
            if _is_authors(function) and (tree := definition_of(function)):
                self._calls[key] = _Reader(self, function).read(tree, given)
        return self._calls[key]


class _Reader:
    """Follows one call. `names` is None on a path that has ended."""

    def __init__(self, survey: _Survey, function: FunctionType) -> None:
        self.survey, self.file = survey, function.__code__.co_filename
        self.outer = reached_by(function)
        self.names: Any = {}
        self.result, self.events = NOTHING, list[tuple[Key, bool]]()
        self.shares: dict[int, tuple[Place, Key]] = {}
        self.exits: list[dict[type, list[Names]]] = []
        self.line = 0

    def read(self, tree: Any, given: Sequence[Value]) -> tuple[Value, list[tuple[Key, bool]]]:
        parameters = [one.arg for one in (*tree.args.posonlyargs, *tree.args.args)]
        self.names = dict(zip(parameters, given, strict=False))
        self.block(tree.body if isinstance(tree.body, list) else [ast.Return(tree.body)])
        for line, (source, target) in self.shares.items():
            self.survey.shares[self.file, line] = source.key, target
        return self.result, list(dict.fromkeys(self.events))

    def block(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            if self.names is not None:
                self.line = getattr(statement, "lineno", self.line)
                self.statement(statement)

    def statement(self, node: Any) -> None:
        match node:
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                self.names["the value"] = self.value(value)
                for target in getattr(node, "targets", None) or [node.target]:  # type: ignore[union-attr]
                    self.assign(target, value, ())
                del self.names["the value"]
            case ast.AugAssign(target, _, value):
                self.value(value)
                self.change(self.value(target), target)
                if not isinstance(target, ast.Name):
                    self.change(self.value(target.value), target.value)
            case ast.Delete(targets):
                for target in (one for one in targets if isinstance(one, ast.Subscript)):
                    self.move_items(self.value(target.value), target.value)
            case ast.If(test, body, otherwise):
                self.value(test)
                self.either(body, otherwise)
            case ast.Match(subject, cases):
                self.value(subject)
                self.either([], *(case.body for case in cases))
            case ast.For() | ast.While():
                self.loop(node)
            case ast.Break() | ast.Continue():
                self.exits[-1][type(node)].append(self.names)
                self.names = None
            case ast.Return() | ast.Raise():
                self.result |= self.value(getattr(node, "value", None))
                self.names = None
            case ast.Expr(value) | ast.Assert(value):
                self.value(value)
            case ast.Try(body) | ast.With(_, body):
                self.block(body)

    def either(self, *blocks: list[ast.stmt]) -> None:
        before, ends = self.names, []
        for block in blocks:
            self.names = dict(before)
            self.block(block)
            ends.append(self.names)
        self.names = _joined(*ends)

    def loop(self, node: ast.For | ast.While) -> None:
        source = f"the loop of line {node.lineno}"
        items: Any = getattr(node, "iter", None)
        # `enumerate` and its like read from the live list, as a plain loop does.
        is_lazy = isinstance(items, ast.Call) and _name_of(items.func) in LAZY
        held = [getattr(items.func, "value", None), *items.args] if is_lazy else [items]
        self.names[source] = NOTHING.union(*map(self.value, held))
        self.exits.append(exits := defaultdict[type, list[Names]](list))
        for _ in range(2):
            before, self.line = dict(self.names), node.lineno
            if isinstance(node, ast.For):
                kept = self.use(source, ast.unparse(items))
                self.bind(node.target, self.looped(self.value(items) if is_lazy else kept))
            else:
                self.value(node.test)
            self.block(node.body)
            self.names = _joined(before, self.names, *exits[ast.Continue])
        self.exits.pop()
        self.block(node.orelse)
        self.names = _joined(self.names, *exits[ast.Break])

    def bind(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        for at, part in enumerate(getattr(target, "elts", ())):
            self.bind(part, self.item(value, at))

    def assign(self, target: ast.expr, source: Any, path: tuple[int, ...]) -> None:
        """`path` leads from the whole of what is assigned to the part that this target gets."""
        value = self.names["the value"]
        for at in path:
            value = self.item(value, at)
        if isinstance(target, ast.Tuple | ast.List):
            sources = getattr(source, "elts", ())
            for at, part in enumerate(target.elts):
                self.assign(part, sources[at] if at < len(sources) else source, (*path, at))
        elif isinstance(target, ast.Attribute | ast.Subscript):
            self.refuse_outdated(value, ast.unparse(source))
            holder = self.value(target.value)
            self.change(holder, target.value)
            if isinstance(getattr(target, "slice", None), ast.Slice):
                self.move_items(holder, target.value)
            elif any(isinstance(one, Several) for one in holder) and isinstance(
                target.value, ast.Name
            ):
                self.names[target.value.id] |= _several(value)
            else:
                self.store(self.value(target), value, source, replaces=True)
        else:
            self.bind(target, value)

    def store(self, targets: Value, value: Value, source: Any, *, replaces: bool) -> None:
        for target in _places(targets):
            if not any(map(is_assignable, self.survey.shapes[target.key])):
                continue
            if replaces:
                self.event(target.key, is_replaced=True)
            for place in _places(value):
                is_own_item = target.key in place.within and place.key != target.key
                if not (is_own_item or place.stored_on):
                    self.shares[self.line] = place, target.key
            if isinstance(source, ast.Name) and not value:
                self.names[source.id] = frozenset([replace(target, stored_on=self.line)])

    def change(self, value: Value, node: ast.expr) -> None:
        for place in (one for one in value if isinstance(one, Place)):
            if place.stored_on:
                self.refuse(COPIED, ast.unparse(node), place, place.stored_on)
            for key in place.within:
                self.survey.changed.add(key)
                self.event(key, is_replaced=False)

    def move_items(self, value: Value, node: ast.expr) -> None:
        self.change(value, node)
        for name, depth in (one.key for one in value if isinstance(one, Place)):
            if any(
                isinstance(s, Keyed) or s.cls is ListField for s in self.survey.shapes[name, depth]
            ):
                self.event((name, depth + 1), is_replaced=True)

    def event(self, key: Key, *, is_replaced: bool) -> None:
        self.events.append((key, is_replaced))
        for name, value in self.names.items():
            self.names[name] = _outdated(value, key, self.line, only_copies=not is_replaced)
        if is_replaced:  # What was copied out of there has been moved, and is not shared.
            self.shares = {n: one for n, one in self.shares.items() if key not in one[0].within}

    def refuse(self, words: str, name: str, place: Place, line: int) -> None:
        fault = words.format(name=name, field=place.key[0], line=line)
        self.survey.faults.setdefault((self.file, self.line), fault)

    def refuse_outdated(self, value: Value, name: str) -> None:
        for place in (one for one in _places(value) if one.replaced_on):
            words = COPIED if place.stored_on else REPLACED
            self.refuse(words, name, place, place.stored_on or place.replaced_on)

    def use(self, name: str, as_written: str) -> Value:
        value: Value = self.names.get(name, NOTHING)
        self.refuse_outdated(value, as_written)
        return value

    def inside(self, holder: Place | None, key: Key) -> Value:
        if not self.survey.shapes[key]:
            return NOTHING
        outer = holder or Place(key, frozenset())
        return frozenset([replace(outer, key=key, within=outer.within | {key})])

    def item(self, value: Value, at: int | None = None) -> Value:
        found = NOTHING
        for one in value:
            if isinstance(one, Place):
                found |= self.inside(one, (one.key[0], one.key[1] + 1))
            elif at is not None and at < len(one.parts):
                found |= one.parts[at]
            else:
                found = found.union(*one.parts)
        return found

    def looped(self, value: Value) -> Value:
        """What a loop gives, which for a dict is not what it holds."""
        keyed = (one for one in _places(value) if isinstance(self.survey.shapes[one.key][0], Keyed))
        return self.item(value - set(keyed))

    def value(self, node: Any) -> Value:
        match node:
            case ast.Name(name):
                return self.use(name, name)
            case ast.Attribute(record, name):
                holders = self.value(record)
                if name in self.survey.methods and not self.survey.shapes[name, 0]:
                    return self.helper(self.survey.methods[name], [holders])
                return NOTHING.union(
                    *(self.inside(one, (name, 0)) for one in [*_places(holders)] or [None])  # type: ignore[list-item]
                )
            case ast.Subscript(items, index):
                whole, _ = self.value(items), self.value(index)
                if isinstance(index, ast.Slice):
                    return _several(self.item(whole))
                at = index.value if isinstance(index, ast.Constant) else None
                return self.item(whole, at if isinstance(at, int) and at >= 0 else None)
            case ast.Call():
                return self.call(node)
            case ast.NamedExpr(target, value):
                self.bind(target, found := self.value(value))
                return found
            case (
                ast.ListComp(item, loops)
                | ast.GeneratorExp(item, loops)
                | ast.DictComp(_, item, loops)
            ):
                own = {
                    one.id
                    for loop in loops
                    for one in ast.walk(loop.target)
                    if isinstance(one, ast.Name)
                }
                hidden = {name: self.names.get(name, NOTHING) for name in own}
                for loop in loops:
                    self.bind(loop.target, self.looped(self.value(loop.iter)))
                    for test in loop.ifs:
                        self.value(test)
                found = self.value(item)
                self.names.update(hidden)
                return _several(found)
            case ast.Lambda() | None:
                return NOTHING
        parts = [self.value(one) for one in ast.iter_child_nodes(node) if isinstance(one, ast.expr)]
        match node:
            case ast.Tuple():
                return _several(*parts)
            case ast.List() | ast.Dict():
                return _several(NOTHING.union(*parts))
            case ast.BinOp():
                return _several(self.looped(NOTHING.union(*parts)))
            case ast.Starred():
                return self.looped(parts[0])
            case ast.Yield():
                self.result |= _several(NOTHING.union(*parts))
            case ast.IfExp():
                return parts[1] | parts[2]
        return NOTHING.union(*parts) if isinstance(node, ast.BoolOp | ast.Await) else NOTHING

    def helper(self, function: Any, given: list[Value]) -> Value:
        result, events = self.survey.call(function, given)
        for key, is_replaced in events:
            self.event(key, is_replaced=is_replaced)
        return result

    def call(self, node: ast.Call) -> Value:
        callee = node.func
        name = _name_of(callee)
        this = self.value(callee.value) if isinstance(callee, ast.Attribute) else None
        given = [self.value(one) for one in (*node.args, *(one.value for one in node.keywords))]
        first = this or (given[0] if given else NOTHING)
        if this is None and _is_authors(self.outer.get(name)):
            return self.helper(self.outer[name], given[: len(node.args)])
        if this is not None and name in self.survey.methods and name not in CHANGING:
            return self.helper(self.survey.methods[name], [this, *given[: len(node.args)]])
        if name == "shuffle" and node.args:
            self.move_items(given[0], node.args[0])
        elif isinstance(callee, ast.Attribute) and this is not None and name in CHANGING:
            return self.method(name, callee.value, this, node.args, given)
        elif name in CHOOSING:
            items = given[0] if given else NOTHING
            return NOTHING.union(*given) if name != "next" and node.args[1:] else self.looped(items)
        elif name in GATHERING:
            items = (
                this
                if name in ("values", "copy") and this
                else given[-(name == "filter")]
                if given
                else NOTHING
            )
            return _several(self.item(items) if name in ("values", "copy") else self.looped(items))
        elif name in ("enumerate", "items"):
            return _several(_several(NOTHING, self.item(first)))
        elif name == "zip":
            return _several(_several(*map(self.looped, given)))
        return self.item(first) if name == "get" else NOTHING

    def method(
        self, name: str, node: ast.expr, this: Value, sources: Any, given: list[Value]
    ) -> Value:
        last = given[len(sources) - 1] if sources else NOTHING
        added = last if name in STORING else self.looped(last) if name == "extend" else NOTHING
        places = frozenset(one for one in this if isinstance(one, Place))
        (self.move_items if name in MOVING else self.change)(places, node)
        if isinstance(node, ast.Name) and not places:
            self.names[node.id] = self.names.get(node.id, NOTHING) | _several(added)
            return self.item(this) if name == "pop" else NOTHING
        if name in STORING | {"extend"} and sources:
            self.store(self.item(places), added, name != "extend" and sources[-1], replaces=False)
        return self.item(this) if name == "setdefault" else NOTHING
