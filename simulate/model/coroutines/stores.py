"""The code that writes one local into fields of a frame, and that reads it back.

A number takes a field. In a list it takes a column: a List with a place for each item.
"""

import textwrap
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from simulate.model.coroutines.shapes import as_collection
from simulate.model.coroutines.syntax import Namer
from simulate.model.coroutines.values import (
    MIXED,
    NEVER,
    Constant,
    Many,
    Parts,
    Value,
    family,
    opened,
)
from simulate.records import raw
from simulate.records.shapes import HEAD, Number, RowNumber

Lines = list[str]
TOO_MANY = (
    "{0} has more than the {1} items that can be kept over an `await`. Put it in a local with a "
    "higher limit, as in `name: Annotated[list[int], {2}] = ...`"
)


def as_written(number: float) -> float:
    """A local that is sometimes whole is kept as a float, but may be wanted as an index."""
    return int(number) if abs(number) < 2.0**53 and number == int(number) else number


def in_order(items: Any) -> Any:
    """A set is kept sorted, so that equal states are equal bytes."""
    return sorted(items)


def copied(source: Any, to: Any) -> Any:
    raw.copy_record(source, to)
    return to


def has_type(value: object, kind: object) -> bool:
    return type(value) is kind or getattr(value, "_shape", None) is kind


def indented(lines: Lines) -> Lines:
    return [textwrap.indent(line, " ") for line in lines or ["pass"]]


class Cell(NamedTuple):
    """A field of a frame."""

    field: str
    item_size: int = 0
    """If it is a column."""
    size: int = 0
    """If it is Seats."""

    def write(self, frame: str, code: object) -> Lines:
        return [f"{frame}.{self.field}" + (f".append({code})" if self.item_size else f" = {code}")]

    def read(self, frame: str, index: str) -> str:
        return f"{frame}.{self.field}" + f"[{index}]" * bool(self.item_size)

    def clear(self, frame: str) -> str:
        field = f"{frame}.{self.field}"
        if self.item_size:
            return f"_clear_bytes_({field}, 0, {HEAD} + {self.item_size} * _len_({field}))"
        return (
            f"_clear_bytes_({field}, {HEAD}, {self.size - HEAD})" if self.size else f"{field} = 0"
        )


class Store(ABC):
    @property
    def parts(self) -> Sequence["Store"]:
        return ()

    def own_cells(self) -> Sequence[Cell]:
        return ()

    def cells(self) -> Iterator[Cell]:
        yield from self.own_cells()
        for part in self.parts:
            yield from part.cells()

    def row(self) -> Iterator[Cell]:
        """The cells that get one number each time that it is written."""
        yield from self.own_cells()
        for part in self.parts:
            yield from part.row()

    @property
    def is_simple(self) -> bool:
        """Whether each write sets all of its cells, so that they need no clearing first."""
        return all(part.is_simple for part in self.parts)

    @abstractmethod
    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        """`value` is what `code` is at this point, which may be less than the store can hold."""

    @abstractmethod
    def read(self, frame: str, index: str, name_for: Namer) -> str:
        """`index` is the item's place in its columns."""


@dataclass(frozen=True)
class Fixed(Store):
    """What is always the same: a constant, or the code for the state or the rules."""

    what: Constant | str

    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        return []

    def read(self, frame: str, index: str, name_for: Namer) -> str:
        if isinstance(self.what, str):
            return self.what
        return "None" if self.what.value is None else name_for(self.what.value)


@dataclass(frozen=True)
class NumberStore(Store):
    cell: Cell
    kind: Number
    marks: tuple[Cell, ...] = ()
    """Each is set while this holds the answer of some secret choice."""

    def own_cells(self) -> Sequence[Cell]:
        return self.cell, *self.marks

    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        marking = [line for mark in self.marks for line in mark.write(frame, True)]
        return self.cell.write(frame, code) + marking

    def read(self, frame: str, index: str, name_for: Namer) -> str:
        code = self.cell.read(frame, index)
        return f"{name_for(as_written)}({code})" if self.kind is MIXED else code


@dataclass(frozen=True)
class PlaceStore(Store):
    """A record, pile or list of the state or the rules is kept as its offset."""

    cell: Cell
    root: str
    shape: Any

    def own_cells(self) -> Sequence[Cell]:
        return (self.cell,)

    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        return self.cell.write(frame, f"_offset_in_({self.root}, {code})")

    def read(self, frame: str, index: str, name_for: Namer) -> str:
        return f"_place_at_({self.root}, {self.cell.read(frame, index)}, {name_for(self.shape)})"


@dataclass(frozen=True)
class ChoicesStore(Store):
    """What `choose_at_once` gave. It is read into a spare field, so that the frame may change."""

    cell: Cell
    spare: str
    marks: tuple[Cell, ...] = ()

    def own_cells(self) -> Sequence[Cell]:
        return self.cell, *self.marks

    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        marking = [line for mark in self.marks for line in mark.write(frame, True)]
        return [f"_copy_record_({code}, {frame}.{self.cell.field})", *marking]

    def read(self, frame: str, index: str, name_for: Namer) -> str:
        return f"{name_for(copied)}({frame}.{self.cell.field}, _paused_.{self.spare})"


@dataclass(frozen=True)
class TupleStore(Store):
    cls: type
    stores: tuple[Store, ...]

    @property
    def parts(self) -> Sequence[Store]:
        return self.stores

    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        inner = opened(value).inner
        parts = inner if len(inner) == len(self.stores) else [Value()] * len(self.stores)
        pairs = enumerate(zip(self.stores, parts, strict=True))
        return [
            line
            for at, (store, one) in pairs
            for line in store.write(frame, f"{code}[{at}]", one, name_for)
        ]

    def read(self, frame: str, index: str, name_for: Namer) -> str:
        inner = "".join(f"{store.read(frame, index, name_for)}, " for store in self.stores)
        return f"{'' if self.cls is tuple else name_for(self.cls)}({inner})"


@dataclass(frozen=True)
class OneOfStore(Store):
    """A cell says which of its types it has."""

    cell: Cell
    variants: tuple[tuple[Value, Store], ...]
    is_simple = False

    @property
    def parts(self) -> Sequence[Store]:
        return [store for _, store in self.variants]

    def own_cells(self) -> Sequence[Cell]:
        return (self.cell,)

    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        given = value.variants if value.kind else [one for one, _ in self.variants]
        ways = sorted(given, key=is_loose)
        lines: Lines = []
        for one in ways:
            number = self._number_of(one)
            body = self.cell.write(frame, number) + self.parts[number].write(
                frame, code, one, name_for
            )
            others = (
                cell for at, part in enumerate(self.parts) if at != number for cell in part.row()
            )
            body += [line for cell in others if cell.item_size for line in cell.write(frame, 0)]
            if not ways[1:]:
                return body
            test = self._test(one, code, name_for)
            head = "else:" if one is ways[-1] else f"{'el' * bool(lines)}if {test}:"
            lines += [head, *indented(body)]
        return lines

    def _number_of(self, value: Value) -> int:
        families = [family(one) for one, _ in self.variants]
        for found in (family(value), family(opened(value))):
            if found in families:
                return families.index(found)
        return next(
            at
            for at, (one, _) in enumerate(self.variants)
            if isinstance(one.kind, Number) and not isinstance(one.kind, RowNumber)
        )

    def _test(self, value: Value, code: str, name_for: Namer) -> str:
        kind = value.kind
        if isinstance(kind, Constant):
            same = "==" if isinstance(kind.value, str) else "is"
            return f"{code} {same} {Fixed(kind).read('', '', name_for)}"
        cls = getattr(kind, "table", kind.enum) if isinstance(kind, Number) else family(value)
        return f"{name_for(has_type)}({code}, {name_for(cls)})"

    def read(self, frame: str, index: str, name_for: Namer) -> str:
        *others, last = (store.read(frame, index, name_for) for store in self.parts)
        which = self.cell.read(frame, index)
        return (
            f"({''.join(f'{one} if {which} == {at} else ' for at, one in enumerate(others))}{last})"
        )


def is_loose(value: Value) -> int:
    """Where its test comes among others. The last, which has no test, may be of several classes."""
    kind = value.kind
    if isinstance(kind, Number):
        return 2 if kind.enum else 1 if isinstance(kind, RowNumber) else 3
    is_exact = not isinstance(kind, Many) or kind.cls in (list, tuple, dict, Counter, set, range)
    return 0 if isinstance(kind, Constant) else 1 if is_exact else 3


@dataclass(frozen=True)
class RangeStore(Store):
    ends: tuple[Cell, ...]

    def own_cells(self) -> Sequence[Cell]:
        return self.ends

    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        pairs = zip(self.ends, ("start", "stop", "step"), strict=True)
        return [line for cell, name in pairs for line in cell.write(frame, f"{code}.{name}")]

    def read(self, frame: str, index: str, name_for: Namer) -> str:
        return f"_range_({', '.join(cell.read(frame, index) for cell in self.ends)})"


@dataclass(frozen=True)
class ManyStore(Store):
    """A list, set or dict. Those within another share their columns, and each has its `ends`."""

    cls: Any
    stores: tuple[Store, ...]
    count: Cell
    ends: tuple[Cell, ...]
    limit: int
    what: str
    is_simple = False

    @property
    def parts(self) -> Sequence[Store]:
        return self.stores

    def own_cells(self) -> Sequence[Cell]:
        return self.count, *self.ends

    def row(self) -> Iterator[Cell]:
        yield from self.ends

    def write(self, frame: str, code: str, value: Value, name_for: Namer) -> Lines:
        count, value = self.count.read(frame, ""), opened(value)
        cause = TOO_MANY.format(self.what, self.limit, 4 * self.limit)

        def item(codes: Sequence[str], values: Sequence[Value]) -> Lines:
            lines = [f"if {count} == {self.limit}: raise OverflowError({cause!r})", f"{count} += 1"]
            for store, one, known in zip(self.stores, codes, values, strict=True):
                lines += store.write(frame, one, known, name_for)
            return lines

        inner = as_collection(value).inner if value.kind else [Value()] * len(self.stores)
        lines: Lines = []
        if isinstance(value.kind, Parts):
            lines = [
                line
                for at, part in enumerate(value.inner)
                for line in item([f"{code}[{at}]"], [part])
            ]
        elif inner and all(part.kind is not NEVER for part in inner):
            names = [f"_{self.count.field}{at}_" for at in range(len(self.stores))]
            items = f"{name_for(in_order)}({code})" if self.cls in (set, frozenset) else code
            lines = [f"for {', '.join(names)} in {items}{'.items()' * bool(names[1:])}:"]
            lines += indented(item(names, inner))
        first, last = (cell.write(frame, count) for cell in self.ends) if self.ends else ([], [])
        return first + lines + last

    def read(self, frame: str, index: str, name_for: Namer) -> str:
        at, ends = f"_at{self.count.field}_", self.ends or [self.count]
        item = ": ".join(store.read(frame, at, name_for) for store in self.stores)
        loop = f"{item} for {at} in _range_({', '.join(end.read(frame, index) for end in ends)})"
        return display(self.cls, loop, name_for)


def display(cls: Any, inside: str, name_for: Namer) -> str:
    """The code for a collection of a class, from what a comprehension would have inside it."""
    code = f"{{{inside}}}" if cls in (set, frozenset, dict, Counter) else f"[{inside}]"
    return f"{name_for(cls)}({code})" if cls in (tuple, frozenset, Counter) else code
