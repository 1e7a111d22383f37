"""Where a paused game keeps its locals: a record for each `async def`, within the state."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Annotated, Any, NamedTuple

from simulate.model.coroutines.values import FRACTION, TRUTH, Constant, widened
from simulate.model.moves import Move
from simulate.model.piles import NO_CARD
from simulate.model.streams import Stream
from simulate.records.declare import Array, Int16, Int32, Record, Seats, Seen
from simulate.records.shapes import Items, Number, Shape, Struct

PAUSED = "_paused"
STACK_BYTES = 2048
ARRAY: Any = Array
SEATS: Any = Seats


class Unkeepable(Exception):
    """A value that cannot be written as bytes of the state."""


class Lottery(Record):
    """Takes moves as `Moves` does, and keeps one of them by lot."""

    rng: Stream
    count: int
    chosen: int
    move: Move

    def add(self, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0) -> None:
        self.count += 1
        if self.rng.below(self.count) == 0:
            self.move = Move(kind, card, target, amount)


class Cell(NamedTuple):
    """A field of a frame, and the code for the number that goes in it."""

    field: str
    value: str


class Frame:
    """The fields of one coroutine. A record, pile or list is kept as its offset."""

    def __init__(self, state: Struct, rules: Struct) -> None:
        self._state, self._rules = state, rules
        self.hints: dict[str, Any] = {"_back": Int16}
        self._fields: dict[tuple[str, object], str] = {}

    def _field(self, name: str, hint: Any) -> str:
        if (name, hint) not in self._fields:
            field = name.lstrip("_")
            # An offset means nothing to a player, so it is named as the engine's own.
            field = f"_in_{field}" if hint is Int32 else field
            while field in self.hints:
                field += "_"
            self._fields[name, hint], self.hints[field] = field, hint
        return self._fields[name, hint]

    def cells(self, name: str, kind: Any, value: str) -> list[Cell]:
        """How to keep a local of this kind, whose value is that code."""
        if isinstance(kind, Constant) or self._path(kind):
            return []
        if isinstance(kind, Number):
            hint = getattr(kind, "table", kind.enum) or (
                float if kind is FRACTION else bool if kind is TRUTH else int
            )
            return [Cell(self._field(name, hint), value)]
        if parts := _parts(kind):
            return [
                cell
                for at, (part, inner) in enumerate(parts)
                for cell in self.cells(f"{name}_{part}", inner, f"{value}[{at}]")
            ]
        code = f"_offset_in({self._root(kind)}, {value})"
        return [Cell(self._field(name, Int32), code)]

    def recalled(self, name: str, kind: Any, frame: str, name_for: Callable[[object], str]) -> str:
        """The code that reads a local back from `frame`, in a scope that may be a caller's."""
        if isinstance(kind, Constant):
            return name_for(kind.value)
        if path := self._path(kind):
            return path
        if isinstance(kind, Number):
            return f"{frame}.{self.cells(name, kind, '')[0].field}"
        if parts := _parts(kind):
            inner = "".join(
                f"{self.recalled(f'{name}_{part}', one, frame, name_for)}, " for part, one in parts
            )
            return f"{name_for(kind.cls) if isinstance(kind, Struct) else ''}({inner})"
        offset = f"{frame}.{self._field(name, Int32)}"
        return f"_place_at({self._root(kind)}, {offset}, {name_for(kind)})"

    def _path(self, kind: Any) -> str | None:
        """The code for what there is only one of."""
        shared = [f for f in self._rules.members if f.shape is kind and _is_shared(kind)]
        if len(shared) == 1:
            return f"_rules.{shared[0].name}"
        return "_state" if kind is self._state else "_rules" if kind is self._rules else None

    def _root(self, kind: Any) -> str:
        """The block of memory that a record of this kind lies in."""
        if not isinstance(kind, Struct | Items) or _is_shared(kind):
            raise Unkeepable
        if not kind.frozen:
            return "_state"
        blocks = {"_rules": self._rules} | {
            f"_rules.{field.name}": field.shape.item  # type: ignore[attr-defined]
            for field in self._rules.members
            if _is_shared(field.shape)
        }
        roots = [root for root, shape in blocks.items() if kind in _within(shape)]
        if len(roots) != 1:
            raise Unkeepable
        return roots[0]

    def record(self) -> type[Record]:
        return type("Frame", (Record,), {"__annotations__": self.hints})


def paused_record(
    frames: dict[str, type[Record]], choices: dict[str, int], revealed: list[str], recurses: bool
) -> type[Record]:
    """All that the engine keeps of a game that waits. `choices` has the label of each `await`."""
    hints: dict[str, Any] = {
        "_choice": IntEnum("Choice", {"NONE": 0} | choices),
        "_turn_seat": Int16,
        **frames,
        **dict.fromkeys(revealed, SEATS[Move]),
    }
    if revealed:
        hints["_sealed"] = Annotated[SEATS[Move], Seen.BY_NOBODY]
        hints["_lottery"] = Annotated[Lottery, Seen.BY_NOBODY]
    if recurses:
        hints |= {"_used": Int32, "_stack": Annotated[ARRAY[int], STACK_BYTES // 8]}
    return type("Paused", (Record,), {"__annotations__": hints})


def _is_shared(shape: Shape) -> bool:
    return isinstance(shape, Items) and shape.shared


def _parts(kind: Any) -> list[tuple[object, Any]]:
    """The name and kind of each part of a tuple."""
    if isinstance(kind, Struct) and kind.is_tuple:
        return [(field.name, widened(field.shape)) for field in kind.members]
    return [(at, part.kind) for at, part in enumerate(kind)] if isinstance(kind, tuple) else []


def _within(shape: Shape) -> Iterator[Shape]:
    yield shape
    if isinstance(shape, Struct):
        for field in shape.members:
            yield from _within(field.shape)
    elif isinstance(shape, Items) and not shape.shared:
        yield from _within(shape.item)
