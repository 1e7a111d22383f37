"""Finds the header row, and which of the sheet's columns is which of the game's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from itertools import pairwise

from simulate.decks.cells import as_count, key, listed, members, quoted, tidy
from simulate.decks.grid import CellGrid, letters
from simulate.decks.schema import COUNT, DECK, NAME, Column, Schema
from simulate.errors import InputError

SEARCHED_ROWS = 200
_SEARCHED_COLUMNS = 1000

# Other headings for the implied columns, the surest first.
_SYNONYMS = {
    "name": (
        "cardname cardnames nameofcard",
        "cardtitle title nom nombre nome naam kartenname titel titre titulo",
        "card karte carte carta",
        "cards",
    ),
    "count": (
        "qty quantity copies cardcount duplication duplicates cardqty cardquantity numberofcopies "
        "numcopies noofcopies ofcopies numberofcards numcards noofcards ofcards copiesindeck "
        "qtyindeck numberindeck howmany anzahl menge quantite cantidad quantita quantidade aantal",
        "# n no num number amount amt frequency freq indeck cnt",
    ),
    "deck": ("deckname",),
}
# Words in a heading which show that its numbers are not copies.
_NOT_COPIES = frozenset(
    """id index order sort row page sheet slot set edition version revision rev draft round wave
    year date week art artist image picture icon font size width height layout template priority
    status rating playtest cost price value worth gold coin mana energy point vp score victory
    power strength attack damage defense defence armor armour toughness health hp life speed range
    move level tier rank rarity age era act phase stage turn player difficulty complexity
    """.split()  # noqa: SIM905
)
_SURE, _DOUBTFUL_COUNT = 0, 2
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


@dataclass(frozen=True)
class Header:
    row: int
    """Counted from 0, like the columns."""
    places: dict[str, int]
    notes: tuple[str, ...]


def _headings(schema: Schema) -> dict[str, tuple[str, int]]:
    """Each heading's column, and its rank. A game's own names win over any synonym."""
    table = {
        word: (name, rank)
        for name, ranks in _SYNONYMS.items()
        for rank, words in enumerate(ranks, 1)
        for word in words.split()
    }
    for column in schema.all_columns:
        own = key(column.name)
        table |= {own + "s": (column.name, 1), "card" + own: (column.name, 1)}
    return table | {key(column.name): (column.name, _SURE) for column in schema.all_columns}


def _matches(
    row: Sequence[str], headings: dict[str, tuple[str, int]]
) -> dict[str, list[tuple[int, int]]]:
    """The rank and place of each heading in the row that could be a column, the surest first."""
    found: dict[str, list[tuple[int, int]]] = {}
    for place, cell in enumerate(row[:_SEARCHED_COLUMNS]):
        if 0 < len(cell) < 100:
            # "Count (v2)" is the count only if nothing is called just that.
            for doubt, word in enumerate((key(cell), key(_ASIDE.sub("", cell)))):
                if word in headings:
                    name, rank = headings[word]
                    found.setdefault(name, []).append((max(rank, doubt), place))
                    break
    return {name: sorted(places) for name, places in found.items()}


def best_row(rows: Sequence[Sequence[str]], schema: Schema) -> tuple[int, set[str]]:
    """The first row that heads the most columns, and those columns.

    A row without the name must head two, so that no card's own words are taken for a header.
    """
    headings = _headings(schema)
    best: tuple[int, set[str]] = (0, set())
    for index, row in enumerate(rows[:SEARCHED_ROWS]):
        found = set(_matches(row, headings))
        if len(found) > max(len(best[1]), NAME.name not in found):
            best = (index, found)
    return best


def needs(schema: Schema) -> str:
    """A sentence that says which columns a sheet has."""
    needed = ["name", "count", *(column.name for column in schema.columns if column.required)]
    optional = ", ".join(column.name for column in schema.columns if not column.required)
    return f"The columns are: {', '.join(needed)}" + (
        f", and where a card needs it, {optional}." if optional else "."
    )


def read_header(grid: CellGrid, index: int, schema: Schema) -> Header:
    """Understand this row as the header, or refuse it if the columns are in doubt."""
    titles = [tidy(cell) for cell in grid.rows[index]]
    found = _matches(titles, _headings(schema))
    body = [
        row for row in grid.rows[index + 1 :] if sum(map(bool, row)) > 1 and row != grid.rows[index]
    ]

    def cells(place: int) -> list[str]:
        return [text for row in body if place < len(row) and (text := tidy(row[place]))]

    def refuse(cause: str) -> InputError:
        return InputError(f"{grid.origin}, row {index + 1}: {cause}")

    def label(place: int) -> str:
        title = titles[place] if place < len(titles) else ""
        return f"{letters(place)} ({quoted(title)})" if title else letters(place)

    if NAME.name not in found:
        raise refuse(f"the header has no column 'name'. {needs(schema)}")
    names = cells(found[NAME.name][0][1])
    places, notes = {}, []
    for name, candidates in found.items():
        if name == COUNT.name:
            # "No." or "#" may as well number the cards as count them.
            candidates = [
                (max(rank, 1), place)
                for rank, place in candidates
                if cells(place) and (rank < _DOUBTFUL_COUNT or _could_count(cells(place)))
            ]
        if not candidates:
            continue
        (rank, place), *others = candidates
        doubtful = name == COUNT.name and rank >= _DOUBTFUL_COUNT
        if doubtful and (len(set(names)) < len(names) or _could_number(cells(place))):
            raise refuse(
                f"column {label(place)} could count the cards or number them. "
                "Head it 'count' or 'id'."
            )
        for other_rank, other in others:
            if other_rank == rank and cells(other) and cells(other) != cells(place):
                raise refuse(
                    f"columns {label(place)} and {label(other)} could both be the {name}. "
                    "Rename or remove one."
                )
        if name != DECK.name or cells(place):
            places[name] = place
            if key(titles[place]) != key(name):
                notes.append(f"Read column {label(place)} as the {name}.")

    filled = {place for row in body for place, cell in enumerate(row) if cell.strip()}
    unused = sorted(filled - set(places.values()))
    absent = [column for column in (COUNT, *schema.columns) if column.name not in places]
    for column in absent:
        for place in unused:
            title = titles[place] if place < len(titles) else ""
            if _resembles(column, title, cells(place), names):
                remedy = "head it 'id'" if column is COUNT else "add that column"
                raise refuse(
                    f"there is no column {column.name!r}, but column {label(place)} looks like it. "
                    f"Head it {column.name!r} if it is; if not, {remedy}."
                )
    missing = [column.name for column in absent if column.required and column is not COUNT]
    if missing and any(column.name in places for column in schema.columns):
        raise refuse(f"the header has no column {' or '.join(map(repr, missing))}. {needs(schema)}")
    if unused:
        notes.append(f"Ignored column{'s' * (len(unused) > 1)} {listed([*map(label, unused)])}.")
    return Header(index, places, tuple(notes))


def _numbers(cells: list[str]) -> list[int]:
    return [number for number in map(as_count, cells[:SEARCHED_ROWS]) if number is not None]


def _could_count(cells: list[str]) -> bool:
    """Whether these are mostly numbers of copies, and not plainly the cards' serial numbers."""
    numbers = _numbers(cells)
    steps = [after - before for before, after in pairwise(numbers)]
    rising = numbers == sorted(numbers) and 2 * steps.count(1) >= len(steps)
    serial = len(set(numbers)) == len(numbers) > 2 and (rising or len(numbers) > 7)
    return 2 * len(numbers) > len(cells[:SEARCHED_ROWS]) and not serial


def _could_number(cells: list[str]) -> bool:
    """Whether these always rise, or count up by one and start again as a numbering does."""
    pairs = list(pairwise(_numbers(cells)))
    by_one = sum(after == before + 1 for before, after in pairs)
    restarts = sum(after == 1 for _, after in pairs)
    rising = len(pairs) > 1 and all(before < after for before, after in pairs)
    return rising or (by_one > 0 and by_one + restarts >= 0.75 * len(pairs))


def _resembles(column: Column, title: str, cells: list[str], names: list[str]) -> bool:
    """Whether a column that would be ignored is probably this one, under another heading."""
    spellings = [key(column.name)]
    words = [key(word) for word in re.split(r"[\W_]+", title)]
    if column is COUNT:
        if key(title).endswith("id") or not any(_numbers(cells)):
            return False
        other = any(not _NOT_COPIES.isdisjoint((word, word.removesuffix("s"))) for word in words)
        row_per_copy = bool(title) and len(set(names)) <= 0.75 * len(names)
        if not (other or row_per_copy) and set(cells) != {"1"} and _could_count(cells):
            return True
        spellings += ["quantity", "copies", "qty"]
    elif issubclass(column.kind, Enum):
        choices = members(column.kind)
        if 2 * sum(key(cell) in choices for cell in cells) > len(cells):
            return True
    # "Qty in v2" is probably the count, but "Effect text" need not be the effect.
    words = [key(title), *(words if column is COUNT else ())]
    return any(get_close_matches(word, spellings, cutoff=0.78) for word in words)
