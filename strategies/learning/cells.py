"""Every number and pile of a state, named as one seat sees them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from simulate import Game, List, Pile, Record, Seats, Seen, Table
from simulate.model.measures import Metric
from simulate.records.shapes import HEAD, Items, Number, Struct, hints_of, interned, shape_of

MOST_NUMBERS = 1024
LENGTH = interned(Number, "q", None)
ALWAYS = -1
# The fields of `Table` that say anything during play.
HEADER = ("to_move", "turns", "role")


class Numbers(Record):
    """What a game's `inputs` function works out from a view."""

    inputs: Annotated[List[float], MOST_NUMBERS]


class Cell(NamedTuple):
    offset: int
    shape: Any
    is_pile: bool = False
    is_hand: bool = False
    is_metric: bool = False
    is_extra: bool = False
    """Whether it lies in `Numbers`, and not in the view."""
    length_at: int = ALWAYS
    """In a List, where its length lies. The cell counts only while that exceeds `place`."""
    place: int = 0


@lru_cache(maxsize=64)
def cells_of(game: Game, seats: int, seat: int) -> dict[str, Cell]:
    """By path. Seats are counted from this one, so `seats[0].hand` is its own hand."""
    unused = hints_of(Table).keys() - HEADER
    roots = (Cell(0, game.shape(game.state)), Cell(0, shape_of(Numbers), is_extra=True))
    return {
        path: cell
        for root, name in zip(roots, ("", "game"), strict=True)
        for path, cell in _within(name, root, seats, seat)
        if re.split(r"\W", path.removeprefix("len("))[0] not in unused
    }


def _within(path: str, cell: Cell, seats: int, seat: int) -> Iterator[tuple[str, Cell]]:
    shape = cell.shape
    if isinstance(shape, Number):
        yield path, cell
    elif isinstance(shape, Struct) and issubclass(shape.cls, Pile):
        size = shape.fields["_size"]
        yield path, cell._replace(is_pile=True)
        yield f"len({path})", cell._replace(offset=cell.offset + size.offset, shape=size.shape)
    elif isinstance(shape, Struct):
        for name, inner, at, marks in shape.members:
            member = cell._replace(
                offset=cell.offset + at,
                shape=inner,
                is_hand=Seen.BY_OWNER in marks,
                is_metric=isinstance(getattr(shape.cls, name, None), Metric),
            )
            yield from _within(f"{path}.{name}".lstrip("."), member, seats, seat)
    elif isinstance(shape, Items):
        is_list = shape.grows and shape.cls is not Seats
        if is_list:
            yield f"len({path})", cell._replace(shape=LENGTH)
        for index in range(seats if shape.cls is Seats else shape.limit):
            place = (seat + index) % seats if shape.cls is Seats else index
            at = cell.offset + HEAD * shape.grows + place * shape.item.size
            item = cell._replace(offset=at, shape=shape.item)
            if is_list:
                item = item._replace(length_at=cell.offset, place=index)
            yield from _within(f"{path}[{index}]", item, seats, seat)


def field_of(path: str) -> str:
    """`seats[1].hand` is one of the field `seats[].hand`."""
    return re.sub(r"\[\d+\]", "[]", path)


def fields_of(game: Game, seats: int) -> dict[str, str]:
    """The type of each field that play depends on, to tell whether a saved player still fits."""
    return {
        field_of(path): _type_name(cell)
        for path, cell in cells_of(game, seats, 0).items()
        if not (cell.is_metric or cell.is_extra or path.startswith("len("))
    }


def _type_name(cell: Cell) -> str:
    if cell.is_pile:
        return "a pile"
    if members := cell.shape.enum:
        return "one of " + ", ".join(f"{one.name.lower()}={one.value}" for one in members)
    return "a number"
