"""Reads a designer's own cards from a text file or a sheet."""

import re
from collections.abc import Iterable
from pathlib import Path

from simulate.decks import CellGrid, read_grids
from simulate.decks.cells import key, quoted, read_cell, tidy
from simulate.decks.schema import NAME
from simulate.errors import InputError

from .spelling import spelling

# In order of preference, should a sheet have several.
_HEADINGS = (
    *("word", "words", "wort", "worter", "begriff", "begriffe", "caption", "captions"),
    *("card", "cards", "karte", "karten", "cardname", "name", "names"),
)
_HEADING_DEPTH = 10
_TOTALS = ("total", "totals", "sum", "summe", "gesamt")
# What programs put around a table: Excel's delimiter line, a Markdown fence, export details.
_WRAPPING = re.compile(r"sep=.?|```\w*|# [^:]+: .+")

_Rows = list[tuple[int, tuple[str, ...]]]
"""The rows that hold something, each with its number."""


def distinct_cards(cells: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    """Tidy cards without blanks or repeats, from pairs of a place and the text found there."""
    cards: dict[str, str] = {}
    for place, cell in cells:
        try:
            read_cell(NAME, cell)
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        # A card is any string, even one that a deck's sheet would take for a missing value.
        if card := tidy(cell):
            cards.setdefault(spelling(card), card)
    return tuple(cards.values())


def read_word_list(path: str | Path, sheet: str | None = None) -> tuple[str, ...]:
    """The cards of a file, in order. Plain text has one a line, and a sheet a column of them."""
    grids = [grid for grid in read_grids(path, sheet=sheet) if _filled(grid)]
    grids = [grid for grid in grids if not grid.hidden] or grids
    if not grids:
        raise InputError(f"{path} has no words. Put one card on each line.")
    if len(grids) > 1:
        raise InputError(
            f"{path} has several sheets: {', '.join(quoted(grid.name) for grid in grids)}. "
            f"Name one, as in {path}:{grids[0].name}"
        )
    grid = grids[0]
    line = "row" if grid.text is None else "line"
    cards = distinct_cards((f"{grid.origin}, {line} {row}", cell) for row, cell in _column(grid))
    if not cards:
        raise InputError(f"{grid.origin} has no words under its heading.")
    return cards


def _filled(grid: CellGrid) -> _Rows:
    return [(number, row) for number, row in enumerate(grid.rows, 1) if any(map(tidy, row))]


def _column(grid: CellGrid) -> list[tuple[int, str]]:
    rows = _filled(grid)
    if grid.text is not None and not grid.delimiter:
        return [(number, row[0]) for number, row in rows]
    rows = [(number, row) for number, row in rows if not _WRAPPING.fullmatch(row[0])]
    if not rows:
        return []
    if heading := _heading(rows):
        start, column = heading
        rows, headed_alone = rows[start + 1 :], len(rows[start][1]) == 1
    else:
        column, headed_alone = None, False
    rarely_split = 2 * sum(len(row) > 1 for _, row in rows) < len(rows)
    if grid.delimiter and (headed_alone or (column is None and rarely_split)):
        # A list typed into a .csv file does not quote the comma in "salt, pepper".
        return [(number, f"{grid.delimiter} ".join(filter(None, row))) for number, row in rows]
    if column is None:
        column = _only_column(rows, grid.origin)
    cells = [(number, row[column]) for number, row in rows if column < len(row)]
    if cells and key(cells[-1][1]) in _TOTALS and _width(rows[-1][1]) > 1:
        raise InputError(
            f"{grid.origin} ends with what looks like a row of totals, {quoted(cells[-1][1])}. "
            "Remove it or, if it is a card, move it up."
        )
    return cells


def _heading(rows: _Rows) -> tuple[int, int] | None:
    """Where the cards' heading is. Below a title, it must stand apart or beside other headings."""
    for index, (number, row) in enumerate(rows[:_HEADING_DEPTH]):
        names = [key(cell) for cell in row]
        wider = _width(row) > max((_width(above) for _, above in rows[:index]), default=0)
        if wider or (index == 1 and number > rows[0][0] + 1):
            for heading in _HEADINGS:
                if heading in names:
                    return index, names.index(heading)
    return None


def _width(row: tuple[str, ...]) -> int:
    return sum(1 for cell in row if tidy(cell))


def _only_column(rows: _Rows, origin: str) -> int:
    cells = [(column, cell) for _, row in rows for column, cell in enumerate(row) if tidy(cell)]
    wordy = {column for column, cell in cells if any(map(str.isalpha, cell))}
    columns = wordy or {column for column, _ in cells}
    if len(columns) > 1:
        raise InputError(
            f"{origin} has several columns. Keep one card a line, or put the heading 'word' "
            "above the column of cards."
        )
    return columns.pop()
