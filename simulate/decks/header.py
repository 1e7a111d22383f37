"""Reads the header row: which of the sheet's columns is which of the game's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from itertools import pairwise, product

from simulate.decks.cells import (
    as_count,
    is_mark,
    is_number,
    is_remarks,
    key,
    listed,
    members,
    quoted,
    tidy,
)
from simulate.decks.grid import CellGrid, letters
from simulate.decks.headings import (
    DOUBTFUL_COUNT,
    SEARCHED_ROWS,
    Match,
    headings_of,
    matches,
    needs,
)
from simulate.decks.schema import COUNT, DECK, NAME, Amounts, Column, Doubt, Schema
from simulate.decks.sizes import TICKS, limit_in, sized
from simulate.errors import InputError

# Words in a heading which show that its numbers are not copies.
_NOT_COPIES = frozenset(
    """id index order sort row page sheet slot set edition version revision rev draft round wave
    year date week art artist image picture icon font size width height layout template priority
    status rating playtest cost price value worth gold coin mana energy point vp score victory
    power strength attack damage defense defence armor armour toughness health hp life speed range
    move level tier rank rarity age era act phase stage turn player difficulty complexity
    need require weight length distance income reward bonus prestige star influence fame
    average mean ratio percent efficiency balance
    """.split()  # noqa: SIM905
)
_MAYBE_COPIES = frozenset(
    """count copy copie quantity qty total sum number num no amount many much deck print x
    stock supply box include included dupe duplicate repeat multiplicity multiplier frequency
    instance occurrence distribution card piece pc unit each stuck exemplaire copia nombre antal
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Header:
    row: int
    """Counted from 0, like the columns."""
    places: dict[str, int]
    notes: tuple[str, ...]
    usual: dict[str, int]
    """For a column of one table size, the column that stands in for its empty cells."""
    limits: dict[int, str]
    """The columns that say at which table sizes a row is used, and how each says it."""
    ignored: tuple[int, ...]


def read_header(grid: CellGrid, index: int, schema: Schema) -> Header:
    """Understand this row as the header, or refuse it if the columns are in doubt."""
    return _HeaderReader(grid, index, schema).read()


class _HeaderReader:
    def __init__(self, grid: CellGrid, index: int, schema: Schema) -> None:
        self.grid, self.index, self.schema = grid, index, schema
        self.titles = [tidy(cell) for cell in grid.rows[index]]
        self.found = matches(self.titles, headings_of(schema))
        least = 2 if sum(map(bool, self.titles)) > 1 and not grid.is_listed else 1
        rows = (row for row in grid.rows[index + 1 :] if row != grid.rows[index])
        self.body = [row for row in rows if sum(map(bool, row)) >= least]
        self.names = self.cells(self.found[NAME.name][0].place) if NAME.name in self.found else []
        self.places: dict[str, int] = {}
        self.usual: dict[str, int] = {}
        self.ticked: set[int] = set()
        self.notes: list[str] = []

    def cells(self, place: int) -> list[str]:
        return [text for row in self.body if place < len(row) and (text := tidy(row[place]))]

    def title(self, place: int) -> str:
        return self.titles[place] if place < len(self.titles) else ""

    def label(self, place: int) -> str:
        title = self.title(place)
        if self.grid.is_listed:
            return quoted(title)
        return f"{letters(place)} ({quoted(title)})" if title else letters(place)

    def refuse(self, cause: str) -> InputError:
        row = "" if self.grid.is_listed else f", row {self.index + 1}"
        return InputError(f"{self.grid.origin}{row}: {cause}")

    def read(self) -> Header:
        schema, places = self.schema, self.places
        if NAME.name not in self.found and not self.found.keys() - {COUNT.name, DECK.name}:
            raise self.refuse(f"the header has no column 'name'. {needs(schema)}")
        ticks = self._ticks()
        for name, candidates in self.found.items():
            self._place(name, [one for one in candidates if not one.size])
            self._place_for_size(name, [one for one in candidates if one.size])
        filled = {place for row in self.body for place, cell in enumerate(row) if cell.strip()}
        sizes = {one.place for each in self.found.values() for one in each if one.size}
        unused = sorted(filled - {*places.values(), *self.usual.values(), *sizes, *self.ticked})
        limits = ticks | {
            place: limit
            for place in unused
            if (limit := limit_in(self.title(place))) is not None
            and any(cell[0].isdigit() for cell in self.cells(place))
        }
        unused = [place for place in unused if place not in limits]
        self._refuse_missing(unused)
        for amounts in schema.amounts:
            self._settle_amounts(amounts)
        if unused:
            note = f"Ignored column{'s' * (len(unused) > 1)} {listed([*map(self.label, unused)])}."
            self.notes.append(Doubt(note) if any(map(self._may_matter, unused)) else note)
        return Header(self.index, places, tuple(self.notes), self.usual, limits, tuple(unused))

    def _ticks(self) -> dict[int, str]:
        """Take columns of table sizes that hold only ticks as limits on the rows, not as counts."""
        counts = self.found.get(COUNT.name, [])
        marked = [
            one
            for one in counts
            if one.size and (cells := self.cells(one.place)) and all(map(is_mark, cells))
        ]
        fitting = [one for one in marked if one.size and self.schema.seats in one.size.seats]
        if marked[1:] and len(fitting) == 1:
            self.ticked = {one.place for one in marked}
            self.notes.append(f"Used the rows that are ticked in {self.label(fitting[0].place)}.")
        counts[:] = [one for one in counts if one not in marked]
        return {fitting[0].place: TICKS} if self.ticked else {}

    def _place(self, name: str, candidates: list[Match]) -> None:
        cells, label = self.cells, self.label
        if name == COUNT.name:
            # "No." or "#" may as well number the cards as count them.
            candidates = [
                Match(max(rank, 1), place)
                for rank, place, _ in candidates
                if cells(place) and (rank < DOUBTFUL_COUNT or _could_count(cells(place)))
            ]
        if not candidates:
            return
        (rank, place, _), *others = candidates
        doubtful = name == COUNT.name and rank >= DOUBTFUL_COUNT
        if doubtful and (len(set(self.names)) < len(self.names) or _could_number(cells(place))):
            raise self.refuse(
                f"column {label(place)} could count the {self.schema.table} or number them. "
                "Head it 'count' or 'id'."
            )
        for other_rank, other, _ in others:
            if other_rank == rank and cells(other) and cells(other) != cells(place):
                raise self.refuse(
                    f"columns {label(place)} and {label(other)} could both be the {name}. "
                    "Rename or remove one."
                )
        if name != DECK.name or cells(place):
            self.places[name] = place
            if key(self.titles[place]) != key(name):
                self.notes.append(f"Read column {label(place)} as the {name}.")

    def _place_for_size(self, name: str, candidates: list[Match]) -> None:
        """Of a column's versions for several table sizes, take the one for this size."""
        candidates = [one for one in candidates if self.cells(one.place)]
        if not candidates:
            return
        seats, plain = self.schema.seats, self.places.get(name)
        fitting = [one for one in candidates if one.size and seats in one.size.seats]
        labels = listed([self.label(one.place) for one in candidates])
        if seats is None:
            raise self.refuse(
                f"columns {labels} give the {name} by table size. Keep one, as {name!r}."
            )
        if not fitting and plain is None:
            raise self.refuse(
                f"columns {labels} give the {name} by table size, but none is for {seats}. "
                f"Add a column '{name} {seats}p'."
            )
        if not fitting:
            return
        _, place, size = fitting[0]
        # "4+" may be the copies that are added, and a column of ones may say only which are used.
        is_unclear = (
            name == COUNT.name and size and (size.is_open or set(self.cells(place)) <= {"0", "1"})
        )
        other = fitting[1].place if fitting[1:] else plain if is_unclear else None
        if other is not None:
            raise self.refuse(
                f"columns {self.label(other)} and {self.label(place)} could both be the {name} at "
                f"a table of {seats}. Give each table size one column, with the whole {name}."
            )
        self.places[name] = place
        self.usual |= {} if plain is None else {name: plain}
        self.notes.append(f"Read column {self.label(place)} as the {name} at a table of {seats}.")

    def _absent(self) -> list[Column]:
        """The columns that the sheet lacks. One cell may give all the parts of some amounts."""
        return [
            column
            for column in self.schema.all_columns
            if column not in (NAME, DECK)
            and column.name not in self.places
            and not (column.part_of and column.part_of[0].name in self.places)
        ]

    def _refuse_missing(self, unused: list[int]) -> None:
        schema, places, absent = self.schema, self.places, self._absent()
        for column in absent:
            for place in unused:
                if self._resembles(column, place):
                    remedy = "head it 'id'" if column is COUNT else "add that column"
                    raise self.refuse(
                        f"there is no column {column.name!r}, but column {self.label(place)} looks "
                        f"like it. Head it {column.name!r} if it is; if not, {remedy}."
                    )
        missing = [column.name for column in absent if column.required and column is not COUNT]
        missing += [one.name for one in schema.amounts if one.required and not self._has(one)]
        if missing and (places.keys() - {NAME.name, COUNT.name, DECK.name} or not schema.is_deck):
            names = " or ".join(map(repr, missing))
            raise self.refuse(f"the header has no column {names}. {needs(schema)}")

    def _parts(self, amounts: Amounts) -> list[int]:
        names = map(amounts.part, amounts.kind)
        return [self.places[name] for name in names if name in self.places]

    def _has(self, amounts: Amounts) -> bool:
        return amounts.name in self.places or bool(self._parts(amounts))

    def _settle_amounts(self, amounts: Amounts) -> None:
        """A row gives its amounts in one cell or in parts. Plain numbers beside parts are sums."""
        whole = self.places.get(amounts.name)
        if whole is None or not (parts := self._parts(amounts)):
            return
        if all(map(is_number, self.cells(whole))):
            del self.places[amounts.name]
            self.notes.append(f"Ignored column {self.label(whole)}, as the sum of its parts.")
            return
        for part, row in product(parts, self.body):
            if max(whole, part) < len(row) and tidy(row[whole]) and tidy(row[part]):
                raise self.refuse(
                    f"columns {self.label(whole)} and {self.label(part)} both give the "
                    f"{amounts.name}. Rename one."
                )

    def _resembles(self, column: Column, place: int) -> bool:
        """Whether a column that would be ignored is probably this one, under another heading."""
        title, cells = self.title(place), self.cells(place)
        spellings, words = [key(column.name)], [key(title)]
        if column is COUNT:
            if key(title).endswith("id") or not any(_numbers(cells)):
                return False
            beside_name = place == 0 or abs(place - self.places.get(NAME.name, -2)) == 1
            is_hinted = not title or beside_name or _has_any(title, _MAYBE_COPIES)
            if is_hinted and self._may_be_copies(place):
                return True
            # "Qty in v2" is probably the count, but "Effect text" need not be the effect.
            spellings += ["quantity", "copies", "qty"]
            words += _words(title)
        elif column.part_of:
            # With two sets of amounts, "Wood" does not say which it belongs to.
            return key(title) == key(column.part_of[1].name) or bool(
                get_close_matches(key(title), [key(column.part_of[1].name)], cutoff=0.78)
            )
        elif column.link or issubclass(column.kind, Enum):
            choices = {*map(key, column.link.names or ())} if column.link else members(column.kind)
            if 2 * sum(key(cell) in choices for cell in cells) > len(cells):
                return True
        return any(get_close_matches(word, spellings, cutoff=0.78) for word in words)

    def _may_be_copies(self, place: int) -> bool:
        """Whether these are small numbers, and nothing shows that they are something else."""
        title, cells = self.title(place), self.cells(place)
        own = frozenset(key(column.name) for column in self.schema.columns)
        row_per_copy = title and self.names and len(set(self.names)) <= 0.75 * len(self.names)
        if _has_any(title, _NOT_COPIES | own) or row_per_copy or self._is_sum(place):
            return False
        return set(cells) != {"1"} and _could_count(cells)

    def _is_sum(self, place: int) -> bool:
        """Whether each row's number is the sum of those in some columns that stand side by side."""
        rows = [[as_count(cell) or 0 for cell in row[:60]] for row in self.body[:SEARCHED_ROWS]]
        rows = [row for row in rows if place < len(row) and row[place]]
        others = [[*row[:place], *row[place + 1 :]] for row in rows]
        width = max(map(len, others), default=0)
        return len(rows) > 2 and any(
            all(row[place] == sum(rest[first:stop]) for row, rest in zip(rows, others, strict=True))
            for first in range(width)
            for stop in range(first + 2, width + 1)
        )

    def _may_matter(self, place: int) -> bool:
        """Whether a column that is ignored could hold something that the game lacks or misreads."""
        title, cells, absent = self.title(place), self.cells(place), self._absent()
        if sized(title) or (COUNT in absent and self._may_be_copies(place)):
            return True
        # In a list of entries, a misspelt key makes a column of its own.
        if self.grid.is_listed and get_close_matches(key(title), map(key, self.places), cutoff=0.7):
            return True
        if is_remarks(title) or key(title) in ("id", "#", "no", "art", self.schema.noun + "id"):
            return False
        has_numbers = 2 * sum(map(is_number, cells)) > len(cells)
        lacking = (column for column in absent if column is not COUNT)
        return any((column.kind in (int, float)) == has_numbers for column in lacking)


def _words(title: str) -> list[str]:
    return [key(word) for word in re.split(r"[\W_]+", title)]


def _has_any(title: str, words: frozenset[str]) -> bool:
    return any(word in words or word.removesuffix("s") in words for word in _words(title))


def _numbers(cells: Sequence[str]) -> list[int]:
    return [number for number in map(as_count, cells[:SEARCHED_ROWS]) if number is not None]


def _could_count(cells: Sequence[str]) -> bool:
    """Whether these are mostly numbers of copies, and not plainly the cards' serial numbers."""
    numbers = _numbers(cells)
    steps = [after - before for before, after in pairwise(numbers)]
    rising = numbers == sorted(numbers) and 2 * steps.count(1) >= len(steps)
    serial = len(set(numbers)) == len(numbers) > 2 and (rising or len(numbers) > 7)
    return 2 * len(numbers) > len(cells[:SEARCHED_ROWS]) and not serial


def _could_number(cells: Sequence[str]) -> bool:
    """Whether these always rise, or count up by one and start again as a numbering does."""
    pairs = list(pairwise(_numbers(cells)))
    by_one = sum(after == before + 1 for before, after in pairs)
    restarts = sum(after == 1 for _, after in pairs)
    rising = len(pairs) > 1 and all(before < after for before, after in pairs)
    return rising or (by_one > 0 and by_one + restarts >= 0.75 * len(pairs))
