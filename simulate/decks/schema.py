"""What a game declares about a table's columns, and the rows that a sheet becomes.

The deck is one such table: the one whose rows have copies, which go in piles.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Final

MAX_CARDS: Final = 4096

Row = dict[str, object]


class _Required(Enum):
    # An enum member is still itself after being pickled for a worker.
    REQUIRED = "required"


REQUIRED: Final = _Required.REQUIRED


@dataclass(frozen=True)
class Link:
    """The table whose rows a column names, and their names once it has been read."""

    table: str
    noun: str
    names: tuple[str, ...] | None = None


@dataclass(frozen=True)
class Column:
    """One of a game's columns. `kind` is int, float, bool, str or an IntEnum.

    A column with a `default` may be empty or absent. `parse` checks text in a little language,
    and raises ValueError; the row keeps the text. With `group`, card strength is given by this
    column's values.
    """

    name: str
    kind: type
    default: object = REQUIRED
    low: float | None = None
    high: float | None = None
    parse: Callable[[str], object] | None = None
    meaning: str = ""
    group: bool = False
    heading: str = ""
    """What the sheet may call it, besides its name."""
    price: bool = False
    """Whether it is paid for the row, so that a dearer row may be worth more."""
    link: Link | None = None
    item: "Column | None" = None
    """For text that lists several things, how each is read."""
    part_of: "tuple[Amounts, Enum] | None" = None
    sorts: bool = False
    """Whether its words sort the cards into lists or decks, so that a stray one makes another."""

    @property
    def required(self) -> bool:
        return self.default is REQUIRED


@dataclass(frozen=True)
class Amounts:
    """A number for each member of an enum, such as a cost in several resources.

    Each is a column of its own, as `cost_wood` is. A sheet may also give them all in one cell.
    """

    name: str
    kind: type[Enum]
    required: bool = True
    heading: str = ""

    def part(self, member: Enum) -> str:
        return f"{self.name}_{member.name.lower()}"


NAME: Final = Column("name", str, meaning="The card's name")
COUNT: Final = Column("count", int, low=0, high=MAX_CARDS, meaning="Copies in the deck")
DECK: Final = Column("deck", str, default=None, meaning="Which deck the card is in", sorts=True)


@dataclass(frozen=True)
class Schema:
    """A table's own columns. `name` is implied, and in a deck `count` and the optional `deck`.

    `check` gets each row as `Deck.rows` holds it, and raises ValueError if it makes no sense.
    A `closed` sheet may name only the game's own cards.
    """

    columns: tuple[Column, ...]
    check: Callable[[Mapping[str, object]], None] | None = None
    closed: bool = False
    table: str = "cards"
    noun: str = "card"
    is_deck: bool = True
    has_count: bool = True
    seats: int | None = None
    """The table size that it is read for, where a sheet differs by that."""
    others: tuple[str, ...] = ()
    """The game's other tables, whose sheets in a workbook are not this one's."""

    @property
    def all_columns(self) -> tuple[Column, ...]:
        return (NAME, *[COUNT] * self.has_count, *self.columns, *[DECK] * self.is_deck)

    @property
    def headed(self) -> tuple[Column | Amounts, ...]:
        """All that a sheet can have a column for."""
        return (*self.all_columns, *self.amounts)

    @property
    def amounts(self) -> list[Amounts]:
        return list(dict.fromkeys(one.part_of[0] for one in self.columns if one.part_of))


class Doubt(str):
    """A note on something that may well be a slip, which every command repeats."""


@dataclass(frozen=True)
class Deck:
    """A table as it was read: a row for each name, in the sheet's order, of plain JSON values.

    An enum's cell is its member's name in lower case, and an empty cell is None. `spare` holds the
    cards that the sheet lists with a count of 0. `notes` say what was skipped or assumed.
    """

    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()
    origin: str = ""
    spare: tuple[Row, ...] = ()
    places: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Where each name stands in the sheet, as in "row 4"."""

    @property
    def doubts(self) -> list[str]:
        return [f"{self.origin}: {note}" for note in self.notes if isinstance(note, Doubt)]

    def place_of(self, name: str) -> str:
        """Where a row is, to start a message with."""
        place = self.places.get(name)
        return f"{self.origin}, {place} ({name!r})" if place else f"{self.origin}, {name!r}"


def copies(row: Mapping[str, object]) -> int:
    count = row.get("count", 1)
    assert isinstance(count, int)
    return count
