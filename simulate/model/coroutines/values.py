"""What can be known of a value before play: its type, and which secrets it comes from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import EnumType, IntEnum
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from simulate.records.declare import Seats, Slots
from simulate.records.shapes import Items, Number, Struct, interned

WHOLE, FRACTION, TRUTH = (interned(Number, code, None) for code in "qd?")
MIXED = Number("d", None)  # A whole number on some paths, and a float on others.
UNKNOWN, NEVER = None, "never"  # The kinds of a value that could be anything, and of no value.
DICE, CHOICE = "dice", "choice"
MUTABLE = (list, set, dict, Counter, Seats)
NEW = -2  # The identity of a collection that the expression now being read has made.
# Past these a type counts as unknown, so that reading the rules always ends.
DEEPEST, MOST_PARTS = 6, 64


class Secret(NamedTuple):
    field: str
    """The pile or field that it comes from."""
    owner: str | None
    """The seat that may see it, as the code writes that seat."""
    is_indirect: bool = False
    """Whether it came by way of a condition, so that any public use of it gives it away."""
    move_kind: int | None = None
    """The only kind of move that has it, if it is part of a move."""


Secrets = frozenset[Secret]
PUBLIC: Secrets = frozenset()


@dataclass(frozen=True, eq=False)
class Constant:
    """None, a module, a function, a tuple at the top of the file."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


@dataclass(frozen=True)
class Closure:
    """A lambda, or a function that is defined within another."""

    node: Any
    source: Any
    captured: tuple[tuple[str, "Value"], ...]


class Compound:
    """A kind that has values within it. What is asked of those most often is worked out once."""

    inner: tuple["Value", ...]

    @cached_property
    def all_identities(self) -> frozenset[int]:
        return frozenset[int]().union(*(part.identities for part in self.inner))

    @cached_property
    def known(self) -> Secrets:
        return secrets_of(self.inner)

    @cached_property
    def is_marked(self) -> bool:
        return any(part.is_marked for part in self.inner)

    @cached_property
    def depth(self) -> int:
        return 1 + max((getattr(part.kind, "depth", 0) for part in self.inner), default=0)


@dataclass(frozen=True)
class Parts(Compound):
    """A tuple of a known length. `cls` may be a NamedTuple."""

    cls: Any
    inner: tuple["Value", ...]


@dataclass(frozen=True)
class OneOf(Compound):
    """A value whose type depends on the path taken, such as a record or None."""

    inner: tuple["Value", ...]


@dataclass(frozen=True)
class Many(Compound):
    """A list, set, dict, range or iterator, or a tuple of any length."""

    cls: Any
    item: "Value"
    entry: "Value | None" = None
    """What a dict holds for each of its items."""
    identities: frozenset[int] = frozenset()
    """Where it may have been made. Each is even for the last one made there, and else odd."""
    is_shared: bool = False
    """Whether the collection that holds it may hold it twice."""
    is_split: bool = False
    """Whether it was kept under two names, which have since been separate copies."""
    is_live: bool = False
    """Whether its items may be endless, or depend on when they are taken."""
    is_reordered: bool = False
    """Whether it is a set that has been kept, and so may have lost Python's own order."""

    def __post_init__(self) -> None:
        vars(self)["inner"] = (self.item, self.entry) if self.entry else (self.item,)


class Value(NamedTuple):
    kind: Any = UNKNOWN
    """A shape, one of the classes above, UNKNOWN or NEVER."""
    secrets: Secrets = PUBLIC
    """What can be learnt from it, besides what can from its parts."""
    holds: Secrets = PUBLIC
    """For a record, pile or list of the state, what can be learnt by looking into it."""
    seat: str | None = None
    """The seat that it is, or belongs to, as the code writes that seat."""
    literal: Any = None
    """The number, if it is always the same."""
    answers: frozenset[int] = frozenset()
    """Secret choices, by label. It is the very answer last given at one of them, or public."""
    source: str = ""
    """DICE or CHOICE, if it is a number just as that gave it, and has not been told."""
    is_detached: bool = False
    """Whether it may be a record that is in no field of the state."""

    @property
    def is_place(self) -> bool:
        """Whether it refers to memory, rather than being a copy of what is there."""
        return isinstance(self.kind, Items | Struct)

    @property
    def is_pile(self) -> bool:
        return isinstance(self.kind, Struct) and issubclass(self.kind.cls, Slots)

    @property
    def is_mutable(self) -> bool:
        return isinstance(self.kind, Many) and self.kind.cls in MUTABLE

    @property
    def inner(self) -> tuple["Value", ...]:
        return getattr(self.kind, "inner", ())

    @property
    def is_marked(self) -> bool:
        """Whether it, or a part of it, has a secret or a seat, or is an answer."""
        is_own = self.secrets or self.holds or self.seat or self.answers
        return bool(is_own or getattr(self.kind, "is_marked", False))

    @property
    def variants(self) -> tuple["Value", ...]:
        if isinstance(self.kind, OneOf):
            return tuple(part.tainted(self.secrets) for part in self.kind.inner)
        return () if self.kind is NEVER else (self,)

    def within(self) -> Iterator["Value"]:
        """Itself, and all that is in it."""
        yield self
        for part in self.inner:
            yield from part.within()

    @property
    def known(self) -> Secrets:
        """The secrets that whoever has this value would know."""
        return self.secrets | getattr(self.kind, "known", PUBLIC)

    @property
    def contents(self) -> Secrets:
        """The same for one who also looks into it."""
        return self.secrets.union(self.holds, *(part.contents for part in self.inner))

    @property
    def identities(self) -> frozenset[int]:
        inside: frozenset[int] = getattr(self.kind, "all_identities", frozenset())
        return inside | self.kind.identities if self.is_mutable else inside

    def with_inner(self, inner: Sequence["Value"]) -> "Value":
        if (inner := tuple(inner)) == self.inner:
            return self
        if isinstance(self.kind, Many):
            return self.but(item=inner[0], entry=inner[1] if inner[1:] else None)
        return self.but(inner=inner) if self.inner else self

    def but(self, **changes: Any) -> "Value":
        """With these changes to its kind."""
        return self._replace(kind=replace(self.kind, **changes))

    def changed(self, change: Callable[["Value"], "Value"]) -> "Value":
        """With a change made to each of its parts, and then to itself."""
        inner = [part.changed(change) for part in self.inner]
        return change(self.with_inner(inner) if inner else self)

    def tainted(self, secrets: Secrets) -> "Value":
        if not secrets or self.kind is NEVER:
            return self
        return self._replace(secrets=self.secrets | secrets, answers=frozenset())

    def without(self, is_told: Callable[[Secret], bool]) -> "Value":
        """Without some secrets, now that all know them."""

        def change(one: Value) -> Value:
            return one._replace(secrets=frozenset(s for s in one.secrets if not is_told(s)))

        return self.changed(change) if self.known else self

    def detached(self) -> "Value":
        return self.changed(lambda one: one._replace(is_detached=one.is_place))

    def told(self) -> "Value":
        return self.changed(
            lambda one: one._replace(secrets=PUBLIC, answers=frozenset(), source="")
        )

    def reseated(self, seat: Callable[[str], str | None]) -> "Value":
        """With its seats written as another function, or a later line, would write them."""

        def moved(secrets: Secrets) -> Secrets:
            return frozenset(one._replace(owner=one.owner and seat(one.owner)) for one in secrets)

        def change(one: Value) -> Value:
            if not (one.secrets or one.holds or one.seat):
                return one
            named = one.seat and seat(one.seat)
            return one._replace(secrets=moved(one.secrets), holds=moved(one.holds), seat=named)

        return self.changed(change) if self.is_marked else self

    def forgetting(self, name: str) -> "Value":
        """Once a name is given another value, it no longer stands for the same seat."""
        if not self.is_marked:
            return self
        return self.reseated(
            lambda seat: None if name in seat and name in re.findall(r"\w+", seat) else seat
        )

    def renamed(self, identity: Callable[[int], Iterable[int]]) -> "Value":
        """With other identities for each of those of its collections."""

        def change(one: Value) -> Value:
            if not one.is_mutable:
                return one
            return one.but(
                identities=frozenset(n for i in one.kind.identities for n in identity(i))
            )

        return self.changed(change) if self.identities else self


Locals = dict[str, Value]
NOTHING, NONE = Value(NEVER), Value(Constant(None))


def secrets_of(values: Iterable[Value]) -> Secrets:
    return PUBLIC.union(*(value.known for value in values))


def indirect(secrets: Secrets) -> Secrets:
    return frozenset(secret._replace(is_indirect=True) for secret in secrets)


def is_none(value: Value) -> bool:
    return bool(value.kind == NONE.kind)


def not_none(value: Value) -> Value:
    return either(*(one for one in value.variants if not is_none(one)))


def many(cls: Any, item: Value, entry: Value | None = None, *, is_live: bool = False) -> Value:
    """A collection that has just been made."""
    return Value(Many(cls, item, entry, frozenset([NEW] * (cls in MUTABLE)), is_live=is_live))


def tuple_of(parts: Iterable[Value], cls: Any = tuple) -> Value:
    parts = tuple(parts)
    return Value(Parts(cls, parts)) if len(parts) <= MOST_PARTS else many(tuple, either(*parts))


def constant(value: Any) -> Value:
    if isinstance(value, IntEnum):
        return Value(interned(Number, "q", type(value)), literal=value)
    if isinstance(value, bool | np.bool_):
        return Value(TRUTH, literal=bool(value))
    if isinstance(value, int | np.integer):
        return Value(WHOLE, literal=int(value))
    return Value(FRACTION if isinstance(value, float | np.floating) else Constant(value))


def opened(value: Value, depth: int = 0) -> Value:
    """A constant collection as one of its type. Any other value stays as it is."""
    if not isinstance(value.kind, Constant):
        return value
    thing = value.kind.value
    kind: Any = value.kind

    def inside(items: Iterable[Any]) -> list[Value]:
        return [opened(constant(one), depth + 1) if depth < DEEPEST else Value() for one in items]

    if isinstance(thing, tuple):
        kind = tuple_of(inside(thing), type(thing)).kind
    elif isinstance(thing, Mapping):
        kind = Many(type(thing), either(*inside(thing)), either(*inside(thing.values())))
    elif isinstance(thing, range):
        kind = Many(range, Value(WHOLE))
    elif isinstance(thing, np.ndarray) and thing.ndim:
        kind = Many(Sequence, either(*inside(thing[:2])))
    elif isinstance(thing, list | set | frozenset | EnumType):
        kind = Many(Sequence if isinstance(thing, type) else type(thing), either(*inside(thing)))
    return value._replace(kind=kind)


def arithmetic(*kinds: Any) -> Any:
    """The kind of a sum of numbers of these kinds."""
    return FRACTION if FRACTION in kinds else MIXED if MIXED in kinds else WHOLE


def family(value: Value) -> object:
    """Values of one family are kept in the same fields. Those of two need a OneOf."""
    kind = value.kind
    if isinstance(kind, Number):
        return kind if kind.enum or type(kind) is not Number else Number
    if isinstance(kind, Closure):
        return kind.node
    return kind.cls if isinstance(kind, Parts | Many) else kind


def either(*values: Value) -> Value:
    """A value that may be any of these."""
    return reduce(_joined, values) if values else NOTHING


def _joined(one: Value, other: Value) -> Value:
    if one.kind is NEVER or other.kind is NEVER or one == other:
        return other if one.kind is NEVER else one
    if one.kind is UNKNOWN or other.kind is UNKNOWN:
        return Value(UNKNOWN, one.known | other.known, one.holds | other.holds)
    families: dict[object, Value] = {}
    for part in (*one.variants, *other.variants):
        part = part if one.kind == other.kind else opened(part)
        key = family(part)
        families[key] = _alike(families[key], part) if key in families else part
    enums = [key for key in families if isinstance(key, Number) and key.enum]
    if Number in families and len(enums) == 1:
        # A field of an enum can hold other numbers too, such as NOBODY.
        number, member = families.pop(Number), families[enums[0]]
        both = _alike(member, number)
        is_whole = both.kind is WHOLE
        families[enums[0]] = both._replace(kind=member.kind) if is_whole else both
    parts = tuple(families.values())
    if len(parts) > MOST_PARTS:
        return Value(UNKNOWN, secrets_of(parts))
    return Value(OneOf(parts)) if parts[1:] else parts[0]


def _alike(one: Value, other: Value) -> Value:
    """The join of two values of one family."""
    first, second = one.kind, other.kind
    if first == second or isinstance(first, Closure):
        kind = second
    elif isinstance(first, Number):
        kind = MIXED if "d" in (first.code, second.code) else WHOLE
    elif (
        isinstance(first, Parts)
        and isinstance(second, Parts)
        and len(one.inner) == len(other.inner)
    ):
        kind = Parts(first.cls, tuple(map(_joined, first.inner, second.inner)))
    else:
        first, second = (
            kind if isinstance(kind, Many) else Many(tuple, either(*kind.inner))
            for kind in (first, second)
        )
        kind = Many(
            first.cls,
            _joined(first.item, second.item),
            first.entry and _joined(first.entry, second.entry or NOTHING),
            first.identities | second.identities,
            first.is_shared or second.is_shared,
            first.is_split or second.is_split,
            first.is_live or second.is_live,
            first.is_reordered or second.is_reordered,
        )
    are_answers = all(value.answers or not value.known for value in (one, other))
    return Value(
        kind,
        one.secrets | other.secrets,
        one.holds | other.holds,
        one.seat if one.seat == other.seat else None,
        one.literal if one.kind == other.kind and one.literal == other.literal else None,
        one.answers | other.answers if are_answers else frozenset(),
        one.source or other.source,
        one.is_detached or other.is_detached,
    )


def limited(value: Value, depth: int = 0) -> Value:
    """With whatever is nested too deeply taken as unknown."""
    if depth + getattr(value.kind, "depth", 0) <= DEEPEST:
        return value
    if depth >= DEEPEST:
        return Value(UNKNOWN, value.known)
    return value.with_inner([limited(part, depth + 1) for part in value.inner])


def bare(value: Value) -> Value:
    """Its type alone."""

    def change(one: Value) -> Value:
        kind = one.kind
        if isinstance(kind, Closure):
            return Value(replace(kind, captured=()))
        return Value(Many(kind.cls, kind.item, kind.entry) if isinstance(kind, Many) else kind)

    return value.changed(change)


def merged(*paths: Mapping[str, Value] | None) -> Locals | None:
    """The locals where some paths meet. None stands for a path that never gets there."""
    reached = [path for path in paths if path is not None]
    names = dict.fromkeys(name for path in reached for name in path)
    found = {name: either(*(path[name] for path in reached if name in path)) for name in names}
    return found if reached else None
