"""What a game declares about its cards, and the deck that a sheet becomes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Final

MAX_CARDS: Final = 4096

Row = dict[str, object]


class _Required(Enum):
    # An enum member is still itself after being pickled for a worker.
    REQUIRED = "required"


REQUIRED: Final = _Required.REQUIRED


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

    @property
    def required(self) -> bool:
        return self.default is REQUIRED


NAME: Final = Column("name", str, meaning="The card's name")
COUNT: Final = Column("count", int, low=0, high=MAX_CARDS, meaning="Copies in the deck")
DECK: Final = Column("deck", str, default=None, meaning="Which deck the card is in")


@dataclass(frozen=True)
class Schema:
    """A game's own columns; `name`, `count` and the optional `deck` are implied.

    `check` gets each row as `Deck.rows` holds it, and raises ValueError if it makes no sense.
    A `closed` sheet may name only the game's own cards.
    """

    columns: tuple[Column, ...]
    check: Callable[[Mapping[str, object]], None] | None = None
    closed: bool = False

    @property
    def all_columns(self) -> tuple[Column, ...]:
        return (NAME, COUNT, *self.columns, DECK)


@dataclass(frozen=True)
class Deck:
    """A row for each distinct name, in the sheet's order, of plain JSON values.

    An enum's cell is its member's name in lower case, and an empty cell is None. `spare` holds the
    cards that the sheet lists with a count of 0. `notes` say what was skipped or assumed.
    """

    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()
    origin: str = ""
    spare: tuple[Row, ...] = ()


def copies(row: Mapping[str, object]) -> int:
    count = row["count"]
    assert isinstance(count, int)
    return count
