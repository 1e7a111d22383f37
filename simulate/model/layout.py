"""A survey of a game's state: where its piles, secrets, metrics, labels and series lie."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from simulate.errors import InputError
from simulate.model.measures import ByTurn, Label, Metric
from simulate.model.piles import EVERYONE, Brought, Holds, Pile, Stocked
from simulate.model.secrets import SEEN_IF_BITS, SeenIf
from simulate.model.table import NOBODY
from simulate.records.declare import Array, Seats, Seen
from simulate.records.shapes import (
    HEAD,
    Items,
    Keyed,
    Number,
    PerRow,
    RowNumber,
    Shape,
    Struct,
    interned,
)
from simulate.values import plain

RESERVED = ("game", "deal", "turns", "end", "seat", "player", "win", "score")


class Place(NamedTuple):
    """A field somewhere within the state."""

    path: str  # As in `seats[1].hand`.
    offset: int
    shape: Any
    owner: int
    marks: tuple[object, ...]
    default: Any = None
    table: type | None = None
    """For an Each of numbers, the class of the rows that index it."""

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2].partition("[")[0]

    @property
    def is_own(self) -> bool:
        """Whether the state has just one of it, or each seat has."""
        return self.path.count("[") == (self.owner != NOBODY)

    @property
    def seen_by(self) -> int:
        """A bit for each seat that may look."""
        seen = next((mark for mark in self.marks if isinstance(mark, Seen)), Seen.BY_ALL)
        if seen in (Seen.BY_ALL, Seen.BY_NOBODY):
            return EVERYONE if seen is Seen.BY_ALL else 0
        if self.owner == NOBODY:
            who = "its owner" if seen is Seen.BY_OWNER else "all but its owner"
            raise InputError(f"`{self.path}` is seen by {who}, so it belongs inside Seats[...].")
        return 1 << self.owner if seen is Seen.BY_OWNER else EVERYONE & ~(1 << self.owner)

    @property
    def seen_if(self) -> SeenIf | None:
        return next((mark for mark in self.marks if isinstance(mark, SeenIf)), None)

    @property
    def is_engines(self) -> bool:
        """Whether the engine keeps it, as it does the locals of `play`."""
        return self.path.startswith(("_", "chance."))

    @property
    def deck(self) -> str | None:
        """The deck that a draw pile starts with, "" if it names none; None for other piles."""
        return self.named_deck if Stocked in self.marks else None

    @property
    def named_deck(self) -> str:
        return next((mark for mark in self.marks if isinstance(mark, str)), "")

    @property
    def holds(self) -> Holds | None:
        return next((mark for mark in self.marks if isinstance(mark, Holds)), None)


class SeatLabel(NamedTuple):
    name: str
    values: dict[int, str]  # The name of each.
    meaning: str
    chosen: bool
    offsets: list[int]  # One for each seat.
    side: bool = False


class Series(NamedTuple):
    """A number that is followed by turn. `Referee.series` reads it."""

    name: str
    meaning: str
    by_seat: bool
    source: Place | Callable[[Any, Any, int], float]  # For a seat's field, that of seat 0.


@dataclass
class Layout:
    shape: Struct
    seats: int
    series_functions: Sequence[Callable[[Any, Any, int], float]] = ()
    names: Mapping[type, Sequence[str]] = field(default_factory=dict)  # Of each table's rows.
    size: int = 0  # Of the state, and of the items of its Each fields, which follow it.
    per_row: dict[int, Place] = field(default_factory=dict)  # Those items, by the field's offset.
    places: list[Place] = field(default_factory=list)
    piles: list[Place] = field(default_factory=list)
    own_decks: list[Place] = field(default_factory=list)
    secrets: list[Place] = field(default_factory=list)
    # Each different `SeenIf`, and whether seats own the fields that it marks.
    seen_ifs: list[tuple[SeenIf, bool]] = field(default_factory=list)
    metrics: list[Place] = field(default_factory=list)
    seat_metrics: dict[str, list[Place]] = field(default_factory=dict)  # A place for each seat.
    labels: dict[str, SeatLabel] = field(default_factory=dict)
    series: list[Series] = field(default_factory=list)
    seat_lists: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.size = self.shape.size
        for place in self._within(Place("", 0, self.shape, NOBODY, ())):
            self.places.append(place)
            if isinstance(place.shape, RowNumber):
                self._rows_of(place.shape.table, place)
            if _is_pile(place.shape):
                self.piles.append(place)
                if Brought in place.marks:
                    self._add_own_deck(place)
            elif place.seen_by != EVERYONE:
                self.secrets.append(place)
            if place.seen_if:
                self._add_seen_if(place, place.seen_if)
            if isinstance(place.default, Metric | Label):
                self._add_column(place)
            elif isinstance(place.default, ByTurn):
                self._add_series(place)
        for function in self.series_functions:
            meaning = (inspect.getdoc(function) or "").partition("\n")[0].rstrip(".")
            self.series.append(Series(function.__name__, meaning, True, function))
        _refuse_repeats("series", [one.name for one in self.series])
        columns = [place for place in self.places if isinstance(place.default, Metric | Label)]
        _refuse_repeats("columns", [place.name for place in columns if place.owner in (NOBODY, 0)])
        if len(sides := [name for name, label in self.labels.items() if label.side]) > 1:
            raise InputError(
                f"Only one label can say which side a seat is on, but `{sides[0]}` and "
                f"`{sides[1]}` both have `side=True`."
            )

    @property
    def side_label(self) -> SeatLabel | None:
        """The label that says which side each seat is on, if sides are settled in play."""
        return next((label for label in self.labels.values() if label.side), None)

    @property
    def hidden_values(self) -> list[Place]:
        """The game's own secrets, other than cards."""
        return [place for place in self.secrets if not place.is_engines]

    def _add_seen_if(self, place: Place, mark: SeenIf) -> None:
        if _is_pile(place.shape):
            raise InputError(
                f"`{place.path}` is a pile, and `SeenIf` is for other secrets. To let a seat see "
                "cards, call `state.show` or `state.open_to`."
            )
        if place.seen_by == EVERYONE:
            raise InputError(
                f"`{place.path}` has a `SeenIf`, but everyone sees it anyway. Also mark it "
                "Seen.BY_OWNER or Seen.BY_NOBODY."
            )
        if (mark, place.owner != NOBODY) not in self.seen_ifs:
            self.seen_ifs.append((mark, place.owner != NOBODY))
        if len(self.seen_ifs) * self.seats > SEEN_IF_BITS:
            raise InputError(
                f"With {self.seats} seats, a game can have {SEEN_IF_BITS // self.seats} different "
                f"`SeenIf` tests, and that of `{place.path}` is one more."
            )

    def seen_if_bit(self, place: Place) -> int:
        """The bit of `Table._also_seen` that shows a field. 0 if it has no `SeenIf`."""
        if not place.seen_if:
            return 0
        test = self.seen_ifs.index((place.seen_if, place.owner != NOBODY))
        return 1 << test * self.seats + max(place.owner, 0)

    def _add_own_deck(self, place: Place) -> None:
        if place.owner == NOBODY or not place.is_own:
            raise InputError(f"`{place.path}` is an OwnDeck, so it must be a field of a seat.")
        self.own_decks.append(place)

    def _add_series(self, place: Place) -> None:
        if not (place.is_own and (isinstance(place.shape, Number) or _is_pile(place.shape))):
            raise InputError(
                f"The series `{place.path}` must be a number or a pile, of the state or of a seat."
            )
        if place.owner in (NOBODY, 0):
            self.series.append(Series(place.name, place.default.meaning, place.owner == 0, place))

    def _add_column(self, place: Place) -> None:
        number = place.shape if isinstance(place.shape, Number) else None
        number = number if number and number.code in "qd?" else None
        if place.name in RESERVED:
            raise InputError(
                f"The results have a column `{place.name}` already: rename that field."
            )
        if not isinstance(place.default, Label):
            if not (number and place.is_own):
                raise InputError(
                    f"The metric `{place.path}` must be an int, float or bool, of the state or of "
                    "a seat."
                )
            if number.code != "d" and not isinstance(place.default.missing, int | None):
                raise InputError(f"The metric `{place.path}` is an int, so `missing` must be one.")
            if place.owner == NOBODY:
                self.metrics.append(place)
            else:
                self.seat_metrics.setdefault(place.name, []).append(place)
        elif (
            not (number and (number.enum or isinstance(number, RowNumber)))
            or place.owner == NOBODY
            or place.path.count("[") > 1
        ):
            raise InputError(f"The label `{place.path}` must be a seat's IntEnum or Component.")
        else:
            meaning, chosen, side = place.default.meaning, place.default.chosen, place.default.side
            rows = self.names[number.table] if isinstance(number, RowNumber) else ()
            values = dict(enumerate(rows)) or {int(one): plain(one) for one in number.enum or ()}
            label = SeatLabel(place.name, values, meaning, chosen, [], side)
            self.labels.setdefault(place.name, label).offsets.append(place.offset)

    def _rows_of(self, table: type, place: Place) -> Sequence[str]:
        if table not in self.names:
            name = table.__name__
            raise InputError(
                f"`{place.path}` needs a table of {name}, and the rules have none. Add one, as in "
                f'`{name.lower()}s: Components[{name}] = sheet("{name.lower()}s.csv")`.'
            )
        return self.names[table]

    def _set_aside(self, place: Place) -> Place:
        """Give an Each room after the state, for its length and its items, and return the items."""
        each = place.shape.target
        items = interned(Items, Array, each.item, len(self._rows_of(each.table, place)), False)
        start = self.size + HEAD
        self.size = start + -(-items.size // 8) * 8
        self.per_row[place.offset] = place._replace(offset=start, shape=items, table=each.table)
        return self.per_row[place.offset]

    def _within(self, place: Place) -> Iterator[Place]:
        """The piles, numbers and arrays of numbers in a place."""
        path, offset, shape, owner, marks, declared, _ = place
        if _is_pile(shape) or _is_flat(shape):
            yield place
        elif isinstance(shape, PerRow):
            yield from self._within(self._set_aside(place))
        elif isinstance(shape, Struct):
            for name, inner, at, own in shape.members:
                default = getattr(shape.cls, name, None)
                inside = f"{path}.{name}".lstrip(".")
                yield from self._within(
                    Place(inside, offset + at, inner, owner, own + marks, default)
                )
        elif isinstance(shape, Items) and not shape.shared:
            by_seat, fields = shape.cls is Seats, len(self.per_row)
            if by_seat:
                self.seat_lists.append(offset)
            for index in range(self.seats if by_seat else shape.limit):
                at = offset + HEAD * shape.grows + index * shape.item.size
                # What a seat notes about each rival is still its own.
                whose = index if by_seat and owner == NOBODY else owner
                item = Place(f"{path}[{index}]", at, shape.item, whose, marks, declared)
                yield from self._within(item)
                if shape.grows and not by_seat and len(self.per_row) > fields:
                    raise InputError(f"The items of `{path}` move, so they cannot hold an Each.")
        else:
            raise InputError(
                f"The state cannot hold `{path}`: text and shared data go in the rules."
            )


def _refuse_repeats(what: str, names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"The results would have two {what} named `{name}`: rename one.")


def _is_pile(shape: Shape) -> bool:
    return isinstance(shape, Struct) and issubclass(shape.cls, Pile)


def _is_flat(shape: Shape) -> bool:
    """Whether it is numbers alone, which the same seats see."""
    if isinstance(shape, Keyed):
        return shape.item is None or _is_flat(shape.item)
    if isinstance(shape, Items):
        return shape.cls is not Seats and not shape.shared and _is_flat(shape.item)
    return isinstance(shape, Number) or (isinstance(shape, Struct) and shape.is_tuple)
