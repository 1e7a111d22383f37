"""Every number and pile of a state, named as one seat sees them."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, cast

from simulate import NOBODY, Game, List, Pile, Record, Seats, Seen, Table
from simulate.model.kinds import NamesSeat
from simulate.model.layout import Place
from simulate.model.measures import Metric
from simulate.model.pieces import Supply
from simulate.model.piles import NamesCard
from simulate.model.variant import Variant
from simulate.records.shapes import (
    HEAD,
    Items,
    Keyed,
    Number,
    PerRow,
    Struct,
    hints_of,
    interned,
    shape_of,
)

MOST_NUMBERS = 1024
LENGTH = interned(Number, "q", None)
ALWAYS = -1
# The fields of `Table` that say anything during play.
HEADER = ("to_move", "turns", "role")
# Where a game in straight lines keeps its locals and its pending choice. Other fields that start
# with an underscore are only bookkeeping.
PAUSED, CHOICE = "_paused", "_choice"


class Numbers(Record):
    """What a game's `inputs` function works out from a view."""

    inputs: Annotated[List[float], MOST_NUMBERS]


class Cell(NamedTuple):
    offset: int
    shape: Any
    is_pile: bool = False
    is_hand: bool = False
    is_card: bool = False
    is_seat: bool = False
    is_by_seat: bool = False
    """Whether it is itself an item of a Seats."""
    is_metric: bool = False
    is_extra: bool = False
    """Whether it lies in `Numbers`, and not in the view."""
    length_at: int = ALWAYS
    """In a List, where its length lies. The cell counts only while that exceeds `place`."""
    place: int = 0
    holder: int = NOBODY
    """The seat that it belongs to, counted from the one that looks."""
    of_row: tuple[type, int] | None = None
    """In an Each, the table and the row that it belongs to."""


class Viewer(NamedTuple):
    seats: int
    seat: int
    cards: Sequence[str] = ()
    per_row: Mapping[int, Place] = {}
    row_names: Mapping[type, Sequence[str]] = {}


@lru_cache(maxsize=64)
def cells_of(variant: Variant, seat: int) -> dict[str, Cell]:
    """By path. Seats are counted from this one, so `seats[0].hand` is its own hand."""
    cards, layout = [str(row["name"]) for row in variant.rows], variant.layout
    return _cells(variant.game, Viewer(variant.seats, seat, cards, layout.per_row, layout.names))


def _cells(game: Game, viewer: Viewer) -> dict[str, Cell]:
    unused = hints_of(Table).keys() - HEADER
    roots = (Cell(0, game.shape(game.state)), Cell(0, shape_of(Numbers), is_extra=True))
    return {
        path: cell
        for root, name in zip(roots, ("", "game"), strict=True)
        for path, cell in _within(name, root, viewer)
        if re.split(r"\W", path.removeprefix("len("))[0] not in unused
    }


def _key_of(name: str) -> int:
    """Cards and rows are indexed by their names, as their order may change."""
    return zlib.crc32(ascii(name).encode())


def _within(path: str, cell: Cell, viewer: Viewer) -> Iterator[tuple[str, Cell]]:
    seats, seat, cards, per_row, row_names = viewer
    shape = cell.shape.as_numbers if isinstance(cell.shape, Keyed) else cell.shape
    if isinstance(shape, Number):
        yield path, cell
    elif isinstance(shape, Struct) and issubclass(shape.cls, Pile):
        size = shape.fields["_size"]
        yield path, cell._replace(is_pile=True)
        yield f"len({path})", cell._replace(offset=cell.offset + size.offset, shape=size.shape)
    elif isinstance(shape, Struct) and issubclass(shape.cls, Supply):
        empty, left = shape.fields["empty_stacks"], shape.fields["left"]
        yield (
            f"{path}.empty_stacks",
            cell._replace(offset=cell.offset + empty.offset, shape=empty.shape),
        )
        start, items = cell.offset + left.offset, cast("Items", left.shape)
        for place, name in enumerate(cards[: items.limit]):
            at = start + HEAD + place * items.item.size
            stack = cell._replace(offset=at, shape=items.item, length_at=start, place=place)
            yield f"{path}.left[{_key_of(name)}]", stack
    elif isinstance(shape, PerRow):
        # With no variant at hand, one row stands for all.
        start, each = per_row[cell.offset].offset if per_row else 0, shape.target.item
        for place, name in enumerate(row_names.get(shape.target.table, [""])):
            row = cell._replace(offset=start + place * each.size, shape=each)
            row = row._replace(of_row=(shape.target.table, place))
            yield from _within(f"{path}[{_key_of(name)}]", row, viewer)
    elif isinstance(shape, Struct):
        for name, inner, at, marks in shape.members:
            if name.startswith("_") and path.startswith(PAUSED) and name != CHOICE:
                continue
            member = cell._replace(
                offset=cell.offset + at,
                shape=inner,
                is_hand=Seen.BY_OWNER in marks,
                is_card=NamesCard in marks,
                is_seat=NamesSeat in marks or (cell.is_seat and name in ("value", "values")),
                is_metric=isinstance(getattr(shape.cls, name, None), Metric),
            )
            yield from _within(f"{path}.{name}".lstrip("."), member, viewer)
    elif isinstance(shape, Items):
        is_list = shape.grows and shape.cls is not Seats
        if is_list:
            yield f"len({path})", cell._replace(shape=LENGTH)
        for index in range(seats if shape.cls is Seats else shape.limit):
            place = (seat + index) % seats if shape.cls is Seats else index
            at = cell.offset + HEAD * shape.grows + place * shape.item.size
            item = cell._replace(offset=at, shape=shape.item, is_by_seat=shape.cls is Seats)
            if shape.cls is Seats and cell.holder == NOBODY:
                item = item._replace(holder=index)
            if is_list:
                item = item._replace(length_at=cell.offset, place=index)
            yield from _within(f"{path}[{index}]", item, viewer)


def field_of(path: str) -> str:
    """`seats[1].hand` is one of the field `seats[].hand`."""
    return re.sub(r"\[\d+\]", "[]", path)


@lru_cache(maxsize=64)
def fields_of(game: Game, seats: int) -> dict[str, str]:
    """The type of each field that play depends on, to tell whether a saved player still fits."""
    return {
        field_of(path): _type_name(cell)
        for path, cell in _cells(game, Viewer(seats, 0)).items()
        if not (cell.is_metric or cell.is_extra or path.startswith(("len(", PAUSED)))
    }


def _type_name(cell: Cell) -> str:
    if cell.is_pile:
        return "a pile"
    if members := cell.shape.enum:
        return "one of " + ", ".join(f"{one.name.lower()}={one.value}" for one in members)
    return "a number"
