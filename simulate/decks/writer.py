"""Writes tables as sheets to edit, which read back unchanged."""

import csv
import io
import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from simulate.decks.cells import guard, looks_live, means_total
from simulate.decks.grid import as_text
from simulate.decks.schema import DECK, NAME, Column, Deck, Row, Schema
from simulate.errors import InputError

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_LONGEST_SHEET_NAME = 31


def write_deck(
    deck: Deck, schema: Schema, path: str | os.PathLike[str], *, force: bool = False
) -> None:
    """Write CSV, TSV or XLSX, by the path's ending. Only `force` replaces a file."""
    write_tables([(deck, schema)], path, force=force)


def write_tables(
    tables: Sequence[tuple[Deck, Schema]], path: str | os.PathLike[str], *, force: bool = False
) -> None:
    """Write one table as `write_deck` does, or several as the sheets of a workbook."""
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    suffix = _suffix(file)
    if suffix != ".xlsx" and tables[1:]:
        raise InputError(
            f"Cannot write {len(tables)} tables to {file}, which holds one. End the name in .xlsx, "
            f"or pick one with --table: {', '.join(schema.table for _, schema in tables)}."
        )
    sheets = {}
    for deck, schema in tables:
        columns = columns_in_use(deck, schema)
        rows = [_cells(row, columns, typed=suffix == ".xlsx") for row in deck.rows + deck.spare]
        sheets["Deck" if schema.is_deck else schema.table[:_LONGEST_SHEET_NAME]] = columns, rows
    write_file(file, _content(sheets, suffix), force=force)


def write_headings(
    name: str, columns: list[Column], path: str | os.PathLike[str], *, force: bool = False
) -> None:
    """Write a sheet that has these columns and no rows, to be filled in."""
    write_file(path, _content({name: (columns, [])}, _suffix(Path(path))), force=force)


def _suffix(file: Path) -> str:
    suffix = file.suffix.lower()
    if suffix != ".xlsx" and suffix not in _DELIMITERS:
        raise InputError(f"Cannot write {file}: the name must end in .csv, .tsv or .xlsx.")
    return suffix


def _content(sheets: dict[str, tuple[list[Column], list[list[object]]]], suffix: str) -> bytes:
    if suffix == ".xlsx":
        return _workbook(sheets)
    return _delimited(*sheets.popitem()[1], _DELIMITERS[suffix])


def write_file(path: str | os.PathLike[str], data: bytes, *, force: bool = False) -> None:
    """Write a file whole or not at all. Only `force` replaces one."""
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (never raises)
    try:
        if not force and file.exists():
            raise InputError(f"{file} exists already. Choose another name, or use --force.")
        _write_whole(file.resolve(), data)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None


def columns_in_use(deck: Deck, schema: Schema) -> list[Column]:
    """All of a table's columns, but `deck` only if some card names one."""
    several_decks = any(row.get(DECK.name) for row in deck.rows + deck.spare)
    return [column for column in schema.all_columns if column is not DECK or several_decks]


def _cells(row: Row, columns: list[Column], *, typed: bool) -> list[object]:
    """A row's values, guarded where a spreadsheet or the reader could mistake them."""
    values = [row.get(column.name) for column in columns]
    has_words = any(
        isinstance(value, str) and column not in (NAME, DECK)
        for column, value in zip(columns, values, strict=True)
    )
    for place, value in enumerate(values):
        if isinstance(value, str):
            like_a_total = columns[place] is NAME and means_total(value) and not has_words
            values[place] = guard(value, needed=like_a_total or (looks_live(value) and not typed))
    return values


def _delimited(columns: list[Column], table: list[list[object]], delimiter: str) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow(column.name for column in columns)
    writer.writerows(map(as_text, row) for row in table)
    # Excel needs the mark to read accents, and other programs trip over it, so it comes only then.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _workbook(sheets: dict[str, tuple[list[Column], list[list[object]]]]) -> bytes:
    import xlsxwriter

    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        for name, (columns, table) in sheets.items():
            _add_sheet(book, name, columns, table)
    return data.getvalue()


def _add_sheet(book: Any, name: str, columns: list[Column], table: list[list[object]]) -> None:
    sheet = book.add_worksheet(name)
    bold = book.add_format({"bold": True, "bottom": 1})
    # In a column formatted as text, "+1 point" and "007" survive being edited.
    text = book.add_format({"num_format": "@"})
    sheet.freeze_panes(1, 1)
    for place, column in enumerate(columns):
        values = [row[place] for row in table]
        width = max(len(as_text(value)) for value in [column.name, *values])
        sheet.set_column(place, place, min(width, 60) + 3, text if column.kind is str else None)
        sheet.write_string(0, place, column.name, bold)
        for index, value in enumerate(values, 1):
            if isinstance(value, str):
                sheet.write_string(index, place, value)
            elif value is not None:
                sheet.write(index, place, value)


def _write_whole(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.write_bytes(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
