"""A survey of a game's state: where its piles, secrets, metrics and labels lie."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

from simulate.errors import InputError
from simulate.model.piles import EVERYONE, Holds, Pile, Stocked
from simulate.model.table import NOBODY, Label, Metric
from simulate.records.declare import Seats, Seen
from simulate.records.shapes import HEAD, Items, Number, Shape, Struct

RESERVED = ("game", "deal", "turns", "end", "seat", "player", "win", "score")


class Place(NamedTuple):
    """A field somewhere within the state."""

    path: str  # As in `seats[1].hand`.
    offset: int
    shape: Any
    owner: int
    marks: tuple[object, ...]
    default: object = None

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def seen_by(self) -> int:
        """A bit for each seat that may look."""
        seen = next((mark for mark in self.marks if isinstance(mark, Seen)), Seen.BY_ALL)
        if seen is Seen.BY_OWNER and self.owner == NOBODY:
            raise InputError(
                f"`{self.path}` is seen by its owner, so it belongs inside Seats[...]."
            )
        return EVERYONE if seen is Seen.BY_ALL else 0 if seen is Seen.BY_NOBODY else 1 << self.owner

    @property
    def deck(self) -> str | None:
        """The deck that a draw pile starts with, "" if it names none; None for other piles."""
        if Stocked not in self.marks:
            return None
        return next((mark for mark in self.marks if isinstance(mark, str)), "")

    @property
    def holds(self) -> Holds | None:
        return next((mark for mark in self.marks if isinstance(mark, Holds)), None)


class SeatLabel(NamedTuple):
    name: str
    values: type[IntEnum]
    meaning: str
    chosen: bool
    offsets: list[int]  # One for each seat.


@dataclass
class Layout:
    shape: Struct
    seats: int
    places: list[Place] = field(default_factory=list)
    piles: list[Place] = field(default_factory=list)
    secrets: list[Place] = field(default_factory=list)
    metrics: list[Place] = field(default_factory=list)
    labels: dict[str, SeatLabel] = field(default_factory=dict)
    seat_lists: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        for place in self._within(Place("", 0, self.shape, NOBODY, ())):
            self.places.append(place)
            if _is_pile(place.shape):
                self.piles.append(place)
            elif place.seen_by != EVERYONE:
                self.secrets.append(place)
            if isinstance(place.default, Metric | Label):
                self._add_column(place)

    def _add_column(self, place: Place) -> None:
        number = place.shape if isinstance(place.shape, Number) and place.shape.size == 8 else None
        if place.name in RESERVED:
            raise InputError(
                f"The results have a column `{place.name}` already: rename that field."
            )
        if not isinstance(place.default, Label):
            if not number or place.name != place.path:
                raise InputError(
                    f"The metric `{place.path}` must be an int or float of the state itself."
                )
            self.metrics.append(place)
        elif not (number and number.enum) or place.owner == NOBODY or place.path.count("[") > 1:
            raise InputError(f"The label `{place.path}` must be an IntEnum field of a seat.")
        else:
            declared = place.default
            label = SeatLabel(place.name, number.enum, declared.meaning, declared.chosen, [])
            self.labels.setdefault(place.name, label).offsets.append(place.offset)

    def _within(self, place: Place) -> Iterator[Place]:
        """The piles, numbers and arrays of numbers in a place."""
        path, offset, shape, owner, marks, _ = place
        if _is_pile(shape) or _is_flat(shape):
            yield place
        elif isinstance(shape, Struct):
            for name, inner, at, own in shape.members:
                default = getattr(shape.cls, name, None)
                inside = f"{path}.{name}".lstrip(".")
                yield from self._within(
                    Place(inside, offset + at, inner, owner, own + marks, default)
                )
        elif isinstance(shape, Items) and not shape.shared:
            by_seat = shape.cls is Seats
            if by_seat:
                self.seat_lists.append(offset)
            for index in range(self.seats if by_seat else shape.limit):
                at = offset + HEAD * shape.grows + index * shape.item.size
                # What a seat notes about each rival is still its own.
                whose = index if by_seat and owner == NOBODY else owner
                yield from self._within(Place(f"{path}[{index}]", at, shape.item, whose, marks))
        else:
            raise InputError(
                f"The state cannot hold `{path}`: text and shared data go in the rules."
            )


def _is_pile(shape: Shape) -> bool:
    return isinstance(shape, Struct) and issubclass(shape.cls, Pile)


def _is_flat(shape: Shape) -> bool:
    """Whether it is numbers alone, which the same seats see."""
    if isinstance(shape, Items):
        return shape.cls is not Seats and not shape.shared and _is_flat(shape.item)
    return isinstance(shape, Number) or (isinstance(shape, Struct) and shape.is_tuple)
