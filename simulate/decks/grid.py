"""A sheet as cells of text, before any meaning is given to them, and how text is split into one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from enum import Enum
from itertools import islice
from typing import Final, NamedTuple

from simulate.errors import InputError

DELIMITERS = ",;\t|"
UNDER: Final = " › "
"""Joins a heading to one under it."""
_SAMPLE_ROWS = 200

Fit = Callable[[Sequence[Sequence[str]]], float]
"""How well some rows were split: the higher the better, and 0 for not at all."""


class Limits(NamedTuple):
    """The most that a text file may hold. A workbook always has the usual limits."""

    text_bytes: int = 8 << 20
    rows: int = 100_000
    cells: int = 2_000_000


USUAL_LIMITS: Final = Limits()


@dataclass(frozen=True)
class CellGrid:
    """`rows[0]` is what a spreadsheet shows as row 1. Rows may be empty or differ in length."""

    rows: tuple[tuple[str, ...], ...]
    origin: str
    name: str = ""
    """The sheet's name, in a workbook."""
    hidden: bool = False
    text: str | None = None
    """The whole of a text file."""
    delimiter: str = ""
    notes: tuple[str, ...] = ()
    merged: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """What shows in the lower cells of a merged range, by row and column counted from 0."""
    is_listed: bool = False
    """Whether it was a list of entries, whose rows after the header are all data."""


def check_size(rows: int, cells: int, origin: str, limits: Limits = USUAL_LIMITS) -> None:
    if rows > limits.rows or cells > limits.cells:
        raise InputError(
            f"{origin} is too large: a sheet may reach over {limits.rows:,} rows and "
            f"{limits.cells:,} cells. Remove any stray cell far from the rest, or copy the table "
            "to a new file."
        )


def as_text(value: object) -> str:
    """A value from a workbook or from Python, as someone would type it."""
    match value:
        case None:
            return ""
        case Enum():
            return value.name.lower()
        case bool():
            return "TRUE" if value else "FALSE"
        case float() if value != value:
            return ""
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)


def letters(index: int) -> str:
    """A spreadsheet's name for the column at this index: A, B, ... Z, AA."""
    rest, last = divmod(index, 26)
    return (letters(rest - 1) if rest else "") + chr(ord("A") + last)


def regularity(rows: Sequence[Sequence[str]]) -> float:
    """How many rows share a width of several cells, if most do. A tie goes to the wider."""
    widths = Counter(len(row) for row in rows if row)
    width, rows_alike = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return rows_alike + 1 - 1 / width if width > 1 and 2 * rows_alike > widths.total() else 0


def split(
    text: str, origin: str, *, usual: str, fit: Fit = regularity, limits: Limits = USUAL_LIMITS
) -> CellGrid:
    """Split at the delimiter that fits best; failing that at `usual`, or if it is "" nowhere."""
    text = text.rstrip("\r\n")
    fits = {delimiter: fit(_sample(text, delimiter)) for delimiter in usual + DELIMITERS}
    delimiter = max(fits, key=fits.__getitem__) if any(fits.values()) else usual
    if delimiter:
        rows = _records(text, delimiter, origin, limits)
    else:
        rows = _limited(([line] for line in lines(text)), origin, limits)
    return CellGrid(rows, origin, text=text, delimiter=delimiter)


def lines(text: str) -> Iterable[str]:
    """The lines as an editor numbers them."""
    return (line.rstrip("\n") for line in io.StringIO(text, newline=None))


class _QuoteError(Exception):
    """Its argument is the line on which the faulty row starts."""


def _rows(text: str, delimiter: str, *, quoted: bool, strict: bool) -> Iterator[list[str]]:
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = 1
    try:
        for row in reader:
            line = reader.line_num + 1
            yield row
    except csv.Error:
        raise _QuoteError(line) from None


def _sample(text: str, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(_QuoteError):  # The full reading reports it.
        rows.extend(islice(_rows(text, delimiter, quoted=True, strict=False), _SAMPLE_ROWS))
    return rows


def _records(text: str, delimiter: str, origin: str, limits: Limits) -> tuple[tuple[str, ...], ...]:
    with suppress(_QuoteError):
        return _limited(_rows(text, delimiter, quoted=True, strict=True), origin, limits)
    unpadded = re.sub(rf'"[ \xa0]+(?=[{delimiter}\r\n]|\Z)', '"', text)
    try:
        return _limited(_rows(unpadded, delimiter, quoted=True, strict=True), origin, limits)
    except _QuoteError as line:
        # Tables pasted from a browser or written in Markdown do not quote their cells.
        if delimiter in "\t|":
            with suppress(_QuoteError):
                return _limited(_rows(text, delimiter, quoted=False, strict=True), origin, limits)
        raise InputError(
            f"{origin}, line {line}: a cell opens with a quotation mark but does not close with "
            "one, or is far too long. Put the whole cell in quotation marks, and double those "
            "inside it."
        ) from None


def _limited(
    records: Iterable[list[str]], origin: str, limits: Limits
) -> tuple[tuple[str, ...], ...]:
    rows: list[tuple[str, ...]] = []
    cells = waiting = 0
    for record in records:
        if not any(record):
            # Spreadsheets can export any number of empty rows at the end.
            waiting += 1
            continue
        rows += [()] * waiting + [tuple(record)]
        cells, waiting = cells + len(record), 0
        check_size(len(rows), cells, origin, limits)
    return tuple(rows)
