"""Finds a log's header in a sheet, and reads the cells under it, column by column."""

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

from evenhand.studies.playtests.columns import Field, Heading, Headings, fields_of, read_value
from evenhand.studies.playtests.plays import Reading, read_score
from reports.text.wording import count
from simulate.decks import CellGrid
from simulate.decks.cells import is_number, is_remarks, key, listed, means_total, quoted, tidy
from simulate.decks.grid import letters
from simulate.decks.headings import SEARCHED_ROWS
from simulate.errors import InputError, suggest

MOST_FAULTS = 20
NEEDS = (
    "A log needs a column 'play' and a 'score' or a 'winner', with a row for each seat. With a row "
    "for each play, head the scores 'score 1', 'score 2' and so on. --template writes a sheet."
)
_PLAINLY_DECIMAL = re.compile(r"\.(\d\d?|\d{4,})(?!\d)|(?<!\d)(0|\d{4,})\.")
_SUMMARIES = ("average", "averages", "avg", "mean", "median")


def header_row(rows: Sequence[Sequence[str]], headings: Headings) -> tuple[int, int]:
    """The first row that heads the most columns, and how many."""
    found = [len(set(map(headings.of, row)) - {None}) for row in rows[:SEARCHED_ROWS]]
    return (found.index(max(found)), max(found)) if found else (0, 0)


class Cells:
    """A sheet's values, and the faults found in them."""

    def __init__(self, grid: CellGrid, reading: Reading) -> None:
        self.origin, self._reading = grid.origin, reading
        self._headings = Headings(fields_of(reading.plan))
        top, _ = header_row(grid.rows, self._headings)
        header = grid.rows[top]
        self._titles = [tidy(cell) for cell in header]
        self._faults: dict[tuple[int, str], None] = {}
        self.numbers: list[int] = []
        """Of the rows that hold plays, as a spreadsheet shows them."""
        self._rows: list[Sequence[str]] = []
        for number, row in enumerate(grid.rows[top + 1 :], top + 2):
            if row != header and (first := next(filter(None, map(str.strip, row)), "")):
                self._add(number, row, first)
        self.places = self._places()
        """The column of each field, and of each numbered one such as ("score", 2)."""

    def _add(self, number: int, row: Sequence[str], first: str) -> None:
        width = len(self._titles)
        if not first[0].isdigit() and (means_total(first) or key(first) in _SUMMARIES):
            self.note(f"row {number} is a total or an average, and was skipped.")
            return
        self.numbers.append(number)
        self._rows.append(row if len(row) >= width else (*row, *[""] * (width - len(row))))
        if len(row) > width and "".join(row[width:]).strip():
            self.fault(len(self._rows) - 1, "it has more cells than the header has.")

    def _places(self) -> dict[tuple[str, int | None], tuple[int, Heading]]:
        places: dict[tuple[str, int | None], tuple[int, Heading]] = {}
        found = [(place, self._headings.of(title)) for place, title in enumerate(self._titles)]
        known = [(place, heading) for place, heading in found if heading]
        for place, heading in sorted(known, key=lambda pair: pair[1].is_synonym):
            other, rival = places.setdefault((heading.field.name, heading.number), (place, heading))
            if other != place and rival.is_synonym == heading.is_synonym:
                raise InputError(
                    f"{self.origin}: columns {self._label(other)} and {self._label(place)} could "
                    f"both be the {heading.field.heading}. Rename or remove one."
                )
        return places

    def _label(self, place: int) -> str:
        return f"{letters(place)} ({quoted(self._titles[place])})"

    def keep(self, wanted: Sequence[bool]) -> None:
        self.numbers = list(compress(self.numbers, wanted))
        self._rows = list(compress(self._rows, wanted))

    def field(self, name: str) -> Field:
        return self._headings.known[name].field

    def texts(self, place: int) -> list[str]:
        return [row[place] for row in self._rows]

    def is_numeric(self, place: int) -> bool:
        filled = [text for text in map(tidy, set(self.texts(place))) if text]
        return 2 * sum(map(is_number, filled)) > len(filled)

    def read(self, place: int, field: Field) -> list[Any]:
        """Each row's value. A cell that cannot be read is a fault."""
        texts, values, causes = self.texts(place), {}, {}
        distinct = set(texts)
        has_decimals = any(map(_PLAINLY_DECIMAL.search, distinct))
        for text in distinct:
            try:
                values[text] = read_value(field, text)
                if isinstance(values[text], float) and "." in text and not has_decimals:
                    read_score(text, decimal_comma=True)  # Refuses 1.200, which may be 1200.
            except ValueError as error:
                causes[text] = str(error)
        for row, text in enumerate(texts if causes else ()):
            if text in causes:
                self.fault(row, f"column {self._label(place)}: {causes[text]}")
        return list(map(values.get, texts))

    def unknown_columns(self) -> dict[int, str]:
        used = {place for place, _ in self.places.values()}
        return {
            place: title
            for place, title in enumerate(self._titles)
            if place not in used and not is_remarks(title) and any(self.texts(place))
        }

    def note_unknown_columns(self) -> None:
        """By their letters, since a heading may be a tester's name."""
        names = {heading.field.heading for heading in self._headings.known.values()}
        if unknown := self.unknown_columns():
            hints = (suggest(title, names) for title in unknown.values())
            which = f"column{'s' * (len(unknown) > 1)} {listed([*map(letters, unknown)])}"
            self.note(f"ignored {which}.{''.join(hints)}")

    def note(self, text: str) -> None:
        self._reading.note(f"{self.origin}: {text}")

    def fault(self, row: int, cause: str) -> None:
        self._faults[self.numbers[row], cause] = None

    def refuse_faults(self) -> None:
        if faults := sorted(self._faults):
            lines = [f"{self.origin}, row {row}: {cause}" for row, cause in faults[:MOST_FAULTS]]
            more = len(faults) - len(lines)
            raise InputError("\n".join(lines + [f"And {count(more, 'more fault')}."] * (more > 0)))
