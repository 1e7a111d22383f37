"""What can be known of a value before play: its type, and which secrets it comes from."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import reduce
from typing import Any, NamedTuple

from simulate.records.shapes import Items, Number, PerRow, RowNumber, Struct, interned


class Secret(NamedTuple):
    field: str
    """The pile or field that it comes from."""
    owner: str | None
    """The seat that may see it, as the code writes that seat."""


@dataclass(frozen=True, eq=False)
class Constant:
    """A module, a function, a tuple at the top of the file."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constant) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


@dataclass(frozen=True)
class Many:
    """A range, a generator or a Python list."""

    item: "Value"


@dataclass(frozen=True)
class Value:
    kind: Any = None
    """A shape, a tuple of values, a Constant, a Many, or None if it is not known."""
    secrets: frozenset[Secret] = frozenset()
    """Those of a record, pile or list are the secrets of what it holds."""
    seat: str | None = None
    """The seat that it is, or belongs to, as the code writes that seat."""

    @property
    def is_place(self) -> bool:
        """Whether it refers to memory, rather than being a copy of what is there."""
        kind = self.kind
        return isinstance(kind, Items) or (isinstance(kind, Struct) and not kind.is_tuple)

    @property
    def known(self) -> frozenset[Secret]:
        """The secrets that whoever has this value would know."""
        if isinstance(self.kind, tuple):
            return secrets_of(self.kind)
        return frozenset() if self.is_place else self.secrets

    def changed(self, change: Callable[["Value"], "Value"]) -> "Value":
        """With a change made to it, or to each of its parts."""
        if isinstance(self.kind, tuple):
            return Value(tuple(part.changed(change) for part in self.kind))
        return change(self)

    def revealed(self, fields: Iterable[str]) -> "Value":
        def change(one: Value) -> Value:
            kept = frozenset(secret for secret in one.secrets if secret.field not in fields)
            return one if one.is_place or kept == one.secrets else replace(one, secrets=kept)

        return self.changed(change)

    def reseated(self, seat: Callable[[str], str | None]) -> "Value":
        """With its seats written as another function, or a later line, would write them."""

        def change(one: Value) -> Value:
            secrets = (Secret(field, owner and seat(owner)) for field, owner in one.secrets)
            return Value(one.kind, frozenset(secrets), one.seat and seat(one.seat))

        return self.changed(change)

    def forgetting(self, name: str) -> "Value":
        """Once a name is given another value, it no longer stands for the same seat."""
        if not (self.secrets or self.seat or isinstance(self.kind, tuple)):
            return self
        return self.reseated(lambda seat: None if name in re.findall(r"\w+", seat) else seat)


Locals = dict[str, Value]
WHOLE, FRACTION, TRUTH = (interned(Number, code, None) for code in "qd?")


def secrets_of(values: Iterable[Value]) -> frozenset[Secret]:
    return frozenset().union(*(value.known for value in values))


def widened(shape: Any) -> Any:
    """A narrow number is read as an ordinary one."""
    if isinstance(shape, PerRow):
        return shape.target
    if not isinstance(shape, Number) or shape.code == "?" or isinstance(shape, RowNumber):
        return shape
    return FRACTION if shape.code in "fd" else interned(Number, "q", shape.enum)


def constant(value: object) -> Value:
    if isinstance(value, IntEnum):
        return Value(interned(Number, "q", type(value)))
    if isinstance(value, int | float):
        return Value(
            TRUTH if isinstance(value, bool) else WHOLE if isinstance(value, int) else FRACTION
        )
    return Value(Constant(value))


def arithmetic(*values: Value) -> Value:
    kinds = {value.kind for value in values}
    if not all(isinstance(kind, Number) for kind in kinds):
        return Value(None, secrets_of(values))
    return Value(FRACTION if FRACTION in kinds else WHOLE, secrets_of(values))


def either(*values: Value) -> Value:
    """A value that may be any of these."""
    return reduce(_joined, values) if values else Value()


def _joined(one: Value, other: Value) -> Value:
    if one == other:
        return one
    first, second = one.kind, other.kind
    if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
        return Value(tuple(map(_joined, first, second)))
    if isinstance(first, Many) and isinstance(second, Many):
        return Value(Many(_joined(first.item, second.item)), one.secrets | other.secrets)
    kind = first if first == second else arithmetic(one, other).kind
    return Value(kind, one.secrets | other.secrets, one.seat if one.seat == other.seat else None)


def merged(*paths: Mapping[str, Value] | None) -> Locals | None:
    """The locals where some paths meet. None stands for a path that never gets there."""
    reached = [path for path in paths if path is not None]
    names = dict.fromkeys(name for path in reached for name in path)
    found = {name: either(*(path[name] for path in reached if name in path)) for name in names}
    return found if reached else None
