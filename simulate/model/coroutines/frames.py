"""Where a paused game keeps its locals: a record for each `async def`, within the state."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Any, get_args, get_origin

from simulate.model.coroutines.calls import Coroutine
from simulate.model.coroutines.shapes import as_collection
from simulate.model.coroutines.stores import (
    Cell,
    ChoicesStore,
    Fixed,
    ManyStore,
    NumberStore,
    OneOfStore,
    PlaceStore,
    RangeStore,
    Store,
    TupleStore,
    display,
    is_loose,
)
from simulate.model.coroutines.syntax import as_definition, define, read_in
from simulate.model.coroutines.values import (
    NEVER,
    NOTHING,
    TRUTH,
    UNKNOWN,
    Closure,
    Constant,
    Many,
    OneOf,
    Parts,
    Value,
    either,
    opened,
)
from simulate.model.moves import Move
from simulate.records.declare import Array, Int16, Int32, List, Record, Seats
from simulate.records.shapes import Items, Number, PerRow, RowNumber, Shape, Struct

PAUSED = "_paused"
MOST_ITEMS = 256
MOST_UNNAMED = 1024  # Of what a loop goes over, of moves, and of all the lists within a list.
LIST: Any = List
SEATS: Any = Seats
COLLECTIONS = (list, tuple, set, frozenset, dict, Counter, Sequence, Seats)
DETACHED = "is a record that is not in the state. Put it in a field, or use a NamedTuple"
ADVICE = {
    Iterator: "is an iterator. Put `list(...)` round it",
    Array: "is a slice that shares the state's items. Put `list(...)` round it",
    Closure: "is a function that is made in play. Define it once, with no defaults, and do not "
    "pass it to an `async def`",
    UNKNOWN: "has a type that cannot be worked out. Say what it is, as in `coins: int = ...`, or "
    "use numbers, enums, moves, parts of the state, tuples, lists, dicts, sets and Counters",
}


class Unkeepable(Exception):
    """A value that cannot be written as bytes of the state. The message says what to do."""


class Frame:
    """The fields of one coroutine. `hidden` are the choices whose answers views must leave out."""

    def __init__(self, coroutine: Coroutine, name: str, hidden: Collection[int]) -> None:
        self._coroutine, self._name, self._hidden = coroutine, name, hidden
        self._findings, self._name_for = coroutine.findings, coroutine.source.name_for
        self._state, self._rules = self._findings.records
        self.hints: dict[str, Any] = {"_back": Int16}
        self.spares: list[str] = []
        self.marks: dict[tuple[int, Cell, Cell], None] = {}
        """The label of a secret choice, a cell that may hold its answer, and one that says so."""
        self._kept: set[int] = set()
        self._fields: dict[object, str] = {}

    def record(self) -> type[Record]:
        return type("Frame", (Record,), {"__annotations__": self.hints})

    def store(self, name: str, value: Value) -> Store:
        """How to keep a local."""
        self._kept |= {identity // 2 for identity in value.identities}
        return self._store((name,), self._settled(value), 0)

    def empty(self, value: Value) -> str | None:
        """Code for an empty list, set or dict that has the type that it will have later."""
        is_kept = self._kept & {identity // 2 for identity in value.identities}
        return self._example(self._settled(value)) if is_kept else None

    def _settled(self, value: Value) -> Value:
        """A list that is still empty is taken to hold what it will later."""

        def change(one: Value) -> Value:
            if not (one.is_mutable and any(part.kind is NEVER for part in one.inner)):
                return one
            later = (
                self._findings.contents.get(i // 2, NOTHING) for i in sorted(one.kind.identities)
            )
            found = [part for part in either(*later).variants if len(part.inner) == len(one.inner)]
            try:
                self._example(grown := one.with_inner(found[0].inner) if found else one)
            except Unkeepable:
                return one
            return grown

        return value.changed(change)

    def _example(self, value: Value) -> str:
        kind, inner = value.kind, [self._example(part) for part in value.inner]
        if isinstance(kind, Many) and kind.cls in COLLECTIONS:
            return display(kind.cls, f"{': '.join(inner)} for _none_ in _range_(0)", self._name_for)
        if isinstance(kind, Parts):
            maker = "" if kind.cls is tuple else self._name_for(kind.cls)
            return f"{maker}({', '.join([*inner, ''])})"
        if isinstance(kind, OneOf):
            return f"({' if _label_ < 0 else '.join(inner)})"
        if isinstance(kind, RowNumber):
            return f"{self._name_for(kind.table)}(0)"
        if isinstance(kind, Number) and kind.enum:
            return self._name_for(next(iter(kind.enum)))
        if isinstance(kind, Number) or kind is NEVER:
            return {"d": "0.0", "?": "False"}.get(getattr(kind, "code", ""), "0")
        if isinstance(kind, Constant):
            return Fixed(kind).read("", "", self._name_for)
        if value.is_place:
            return self._path(kind) or f"_place_at_({self._root(kind)}, 0, {self._name_for(kind)})"
        raise Unkeepable

    def _cell(self, path: tuple[object, ...], hint: Any, limit: int, prefix: str = "") -> Cell:
        """With a `limit` it is a column. A `prefix` starts with _, and keeps it from players."""
        shape = self._findings.shape(hint)
        if (key := (path, hint, limit, prefix)) not in self._fields:
            name = str(path[0])
            prefix = prefix or "_" * (name.startswith("_has_") or (bool(limit) and name[0] == "_"))
            field = prefix + "_".join(map(str, [name.strip("_") or "unnamed", *path[1:]]))
            while field in self.hints or field in RESERVED:
                field += "_"
            self._fields[key] = field
            self.hints[field] = Annotated[LIST[hint], limit] if limit else hint
        return Cell(
            self._fields[key], shape.size * bool(limit), shape.size * isinstance(shape, Items)
        )

    def _marks(self, path: tuple[object, ...], value: Value, cell: Cell) -> tuple[Cell, ...]:
        labels = sorted(value.answers.intersection(self._hidden))
        marks = tuple(self._cell((*path, label), bool, 0, "_is_") for label in labels)
        self.marks |= dict.fromkeys(
            (label, cell, mark) for label, mark in zip(labels, marks, strict=True)
        )
        return marks

    def _store(self, path: tuple[object, ...], value: Value, limit: int) -> Store:
        kind = value.kind
        if kind is NEVER:
            return Fixed("0")
        if isinstance(kind, Constant):
            return Fixed(kind)
        if isinstance(kind, Closure) and (function := _standing_alone(kind)):
            return Fixed(Constant(function))
        if isinstance(kind, Number):
            plain = float if kind.code == "d" else bool if kind is TRUTH else int
            cell = self._cell(path, getattr(kind, "table", kind.enum or plain), limit)
            return NumberStore(cell, kind, () if limit else self._marks(path, value, cell))
        if isinstance(kind, Parts):
            names = getattr(kind.cls, "_fields", range(len(kind.inner)))
            parts = zip(names, kind.inner, strict=True)
            return TupleStore(kind.cls, tuple(self._store((*path, k), v, limit) for k, v in parts))
        if isinstance(kind, OneOf):
            if sum(is_loose(one) == 3 for one in kind.inner) > 1:
                raise Unkeepable("is not always the same kind of thing. Use another name for each")
            # A variant's place in the path keeps its fields from those of the others.
            numbers = [
                at for at, one in enumerate(kind.inner) if not isinstance(one.kind, Constant)
            ]
            paths = [(*path, at) if numbers[1:] else path for at in range(len(kind.inner))]
            stores = (
                self._store(own, one, limit) for own, one in zip(paths, kind.inner, strict=True)
            )
            cell = self._cell((*path, "type"), Int16, limit)
            return OneOfStore(cell, tuple(zip(kind.inner, stores, strict=True)))
        if value.is_place:
            return self._place(path, value, limit)
        if isinstance(kind, Many) and kind.cls is range:
            ends = ("start", "stop", "step")
            return RangeStore(tuple(self._cell((*path, end), int, limit) for end in ends))
        if isinstance(kind, Many) and kind.cls is Seats and not limit:
            cell = self._cell(path, SEATS[Move], 0)
            spare = f"_spare_{self._name}_{cell.field}"
            self.spares += [spare] * (spare not in self.spares)
            return ChoicesStore(cell, spare, self._marks(path, value, cell))
        if isinstance(kind, Many) and kind.cls in COLLECTIONS:
            return self._many(path, value, limit)
        raise Unkeepable(
            ADVICE.get(kind.cls if isinstance(kind, Many) else type(kind), ADVICE[UNKNOWN])
        )

    def _many(self, path: tuple[object, ...], value: Value, outer: int) -> Store:
        kind, name = value.kind, str(path[0])
        is_unordered = any(
            one.is_place or isinstance(one.kind, OneOf) for one in kind.item.within()
        )
        if kind.cls in (set, frozenset) and is_unordered:
            raise Unkeepable("is a set of things that have no order. Use a list, or their numbers")
        hint = self._coroutine.hints.get(name)
        marks = get_args(hint)[1:] if get_origin(hint) is Annotated else ()
        is_long = outer or name[0] == "_" or getattr(kind.item.kind, "cls", None) is Move
        limit = next(
            (n for n in marks if type(n) is int and n > 0), MOST_UNNAMED if is_long else MOST_ITEMS
        )
        limit = max(limit, MOST_UNNAMED if outer else 0, outer)
        paths = (
            [(*path, "keys"), (*path, "values")]
            if kind.entry
            else [(*path, "items") if outer else path]
        )
        stores = (
            self._store(own, opened(one), limit)
            for own, one in zip(paths, value.inner, strict=True)
        )
        count = self._cell(path, Int32, 0, f"_count{'_all' * bool(outer)}_")
        ends = [self._cell((*path, end), Int32, outer) for end in ("start", "stop") if outer]
        what = self._coroutine.what(name)
        return ManyStore(kind.cls, tuple(stores), count, tuple(ends), limit, what)

    def _place(self, path: tuple[object, ...], value: Value, limit: int) -> Store:
        if value.is_detached:
            raise Unkeepable(DETACHED)
        if code := self._path(value.kind):
            return Fixed(code)
        try:
            root = self._root(value.kind)
        except Unkeepable:
            if not isinstance((likeness := as_collection(value)).kind, Many):
                raise
            return self._many(path, likeness, limit)  # It is frozen, so a copy will do.
        return PlaceStore(self._cell(path, Int32, limit, "_in_"), root, value.kind)

    def _path(self, kind: Any) -> str | None:
        """The code for what there is only one of."""
        shared = [f for f in self._rules.members if f.shape is kind and _is_shared(kind)]
        if len(shared) == 1:
            return f"_rules_.{shared[0].name}"
        return "_state_" if kind is self._state else "_rules_" if kind is self._rules else None

    def _root(self, kind: Any) -> str:
        """The block of memory that a record of this kind lies in."""
        if not (kind.frozen or _is_shared(kind)):
            if kind in _within(self._state):
                return "_state_"
            raise Unkeepable(DETACHED)
        blocks = {"_rules_": self._rules} | {
            f"_rules_.{field.name}": field.shape.item
            for field in self._rules.members
            if _is_shared(field.shape)
        }
        roots = [root for root, shape in blocks.items() if kind in _within(shape)]
        if len(roots) != 1 or _is_shared(kind):
            raise Unkeepable("is a part of the rules that has no one place. Keep its number")
        return roots[0]


RESERVED = {*dir(Record), "_at", "_block", "_shape", "_quick", "_fields_"}


def _standing_alone(closure: Closure) -> Any:
    """A lambda that uses no locals, as a function that is made once. None for any other."""
    node, source = closure.node, closure.source
    if not isinstance(node, ast.Lambda) or closure.captured or node.args.defaults:
        return None
    if read_in(node) & source.locals:
        return None
    if not hasattr(node, "function"):
        vars(node)["function"] = define(as_definition(node), source.scope, source.file)
    return vars(node)["function"]


def _is_shared(shape: Shape) -> bool:
    return isinstance(shape, Items) and shape.shared


def _within(shape: Shape) -> Iterator[Shape]:
    yield shape
    if isinstance(shape, Struct):
        for field in shape.members:
            yield from _within(field.shape)
    elif isinstance(shape, Items) and not shape.shared:
        yield from _within(shape.item)
    elif isinstance(shape, PerRow) and not shape.target.frozen:
        yield from _within(shape.target)
