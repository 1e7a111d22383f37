"""Reads a deck, or any other table, from wherever the designer keeps it."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import TYPE_CHECKING, TypeAlias

from simulate.decks.cards import Cards
from simulate.decks.cells import key, section
from simulate.decks.decklist import read_list
from simulate.decks.entries import grid_of
from simulate.decks.files import Sheets, read_grids, read_once, sheet_names
from simulate.decks.grid import CellGrid, as_text, check_size, split
from simulate.decks.headings import SEARCHED_ROWS, best_row, needs, with_one_header
from simulate.decks.rows import RowReader
from simulate.decks.schema import DECK, MAX_CARDS, Deck, Schema
from simulate.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MAX_FILLED_ROWS = 20_000

DeckSource: TypeAlias = (
    "str | os.PathLike[str] | pd.DataFrame | Sequence[Mapping[str, object]] | Deck"
)


def read_deck(
    source: DeckSource, schema: Schema, *, known: Deck | None = None, sheet: Sheets = None
) -> Deck:
    """Read a file, a DataFrame, row mappings or another deck, or refuse it with every fault.

    `known` is the game's own deck, which completes cards that are given only a name and a count.
    `sheet` picks one of a workbook's sheets, or several to join. Row mappings and decks are taken
    as they stand, so their rows with a count of 0 keep their places.
    """
    if isinstance(source, str | os.PathLike):
        path, how = os.fspath(source), (schema, known, sheet_names(sheet))
        return read_once(path, how, lambda: _read_file(path, schema, known, sheet))
    if names := sheet_names(sheet):
        raise InputError(f"The deck is not a workbook, so it has no sheet {names[0]!r} to pick.")
    if isinstance(source, Deck):
        rows = _read_mappings(source.rows, source.origin or "The deck", schema, known).rows
        return replace(source, rows=rows)
    if isinstance(source, Sequence):
        mappings = [row for row in source if isinstance(row, Mapping)]
        if len(mappings) == len(source):
            return _read_mappings(mappings, f"The list of {schema.table}", schema, known)
    # Nobody can hold a DataFrame unless pandas is loaded already.
    if "pandas" in sys.modules:
        import pandas as pd

        if isinstance(source, pd.DataFrame):
            return _read_frame(source, schema, known)
    raise InputError(
        f"A {'deck' if schema.is_deck else 'table'} is a file's path, a DataFrame, or a list "
        f"with a dict for each {schema.noun}; "
        f"this {type(source).__name__} is none of them."
    )


def read_counts(source: DeckSource, known: Deck, *, sheet: Sheets = None) -> Deck:
    """Read a player's list, which names only cards of `known`. Its rows hold a name and a count."""

    def counts(deck: Deck) -> Deck:
        rows, spare = (
            tuple({"name": row["name"], "count": row["count"]} for row in part)
            for part in (deck.rows, deck.spare)
        )
        return replace(deck, rows=rows, spare=spare)

    return counts(read_deck(source, Schema((), closed=True), known=counts(known), sheet=sheet))


def _read_file(path: str, schema: Schema, known: Deck | None, sheet: Sheets) -> Deck:
    grids = read_grids(path, sheet=sheet, fit=lambda rows: _fit(rows, schema))
    if len(sheet_names(sheet)) > 1 and len(grids) > 1:
        return _join(grids, path, schema, known)
    return _read_one_of(grids, path, schema, known)


def has_sheet_for(path: str | os.PathLike[str], schema: Schema) -> bool:
    """Whether a workbook has a sheet with this table's columns, besides those of other tables."""
    grids = (one for one in read_grids(path) if key(one.name) not in map(key, schema.others))
    headed = (best_row(with_one_header(grid, schema).rows, schema)[1] for grid in grids)
    return any(len(columns) > 1 for columns in headed)


def _fit(rows: Sequence[Sequence[str]], schema: Schema) -> int:
    """How many columns the header has. A lone name must have some other heading beside it."""
    index, columns = best_row(rows, schema)
    if not columns:
        grid = with_one_header(CellGrid(tuple(map(tuple, rows[:6])), ""), schema)
        rows, (index, columns) = grid.rows, best_row(grid.rows, schema)
    return len(columns) if columns and len(rows[index]) > 1 else 0


def _read_one_of(grids: list[CellGrid], origin: str, schema: Schema, known: Deck | None) -> Deck:
    needed = {column.name for column in schema.columns if column.required}
    own = {column.name for column in schema.columns} | {one.name for one in schema.amounts}
    grids = [grid if grid.is_listed else with_one_header(grid, schema) for grid in grids]

    def merit(grid: CellGrid) -> tuple[bool, ...]:
        index, columns = best_row(grid.rows, schema)
        has_cards = any(map(any, grid.rows[index + bool(columns) :]))
        headed = len(columns) > 1
        complete = needed <= columns and bool(columns & own)
        is_sideboard = section(grid.name) == "sideboard"
        is_called_so = key(grid.name) in (key(schema.table), key(schema.noun))
        is_another = key(grid.name) in map(key, schema.others)
        if not schema.is_deck:
            return is_called_so, not is_another, has_cards, complete, headed, not grid.hidden
        named = "name" in columns
        return (
            not is_another,
            headed,
            has_cards,
            complete,
            named,
            bool(columns),
            not grid.hidden,
            not is_sideboard,
        )

    if not any(any(row) for grid in grids for row in grid.rows):
        raise InputError(f"{origin} is empty. {needs(schema)}")
    merits = [merit(grid) for grid in grids]
    most = max(merits)
    best = [grid for grid, each in zip(grids, merits, strict=True) if each == most]
    if len(best) > 1:
        names = ", ".join(repr(grid.name) for grid in best)
        if not schema.is_deck:
            raise InputError(
                f"{origin} has no sheet called {schema.table!r}, and its columns do not tell "
                f"which of {names} is meant. Rename that sheet."
            )
        if best_row(best[0].rows, schema)[1]:
            raise InputError(
                f"{origin} has several sheets that could be the deck: {names}. "
                "Pick one with --sheet, or give --sheet for each of those to join."
            )
        raise InputError(
            f"{origin} has no header row in any sheet ({names}). {needs(schema)} "
            "To read a sheet as a plain list, pick it with --sheet."
        )
    if key(best[0].name) in map(key, schema.others):
        raise InputError(f"{origin} has no sheet for the {schema.table}. Add one called so.")
    deck = _read_grid(best[0], schema, known)
    rest = (one.name for one in grids if one is not best[0])
    if others := ", ".join(repr(name) for name in rest if key(name) not in map(key, schema.others)):
        note = f"Read the sheet {best[0].name!r}, and skipped: {others}."
        return replace(deck, notes=(note, *deck.notes))
    return deck


def _join(grids: list[CellGrid], origin: str, schema: Schema, known: Deck | None) -> Deck:
    """One deck from several sheets, each with its own header, in the order given."""
    names = [repr(grid.name) for grid in grids]
    cards = Cards(schema, f"{origin}, sheets {', '.join(names)}", known, "sheet", names)
    for number, grid in enumerate(grids):
        deck = _read_one_of([grid], grid.origin, schema, known)
        cards.notes += [type(note)(f"Sheet {grid.name!r}: {note}") for note in deck.notes]
        for row in deck.rows + deck.spare:
            cards.add(number, row | ({DECK.name: row.get(DECK.name)} if schema.is_deck else {}))
    return cards.deck()


def _read_grid(grid: CellGrid, schema: Schema, known: Deck | None) -> Deck:
    if sum(map(any, grid.rows)) > MAX_FILLED_ROWS:
        raise InputError(
            f"{grid.origin} is too large: a deck may have {MAX_CARDS:,} cards, "
            f"on a sheet of up to {MAX_FILLED_ROWS:,} filled rows."
        )
    if grid.is_listed:
        return RowReader(grid, 0, schema, known).read()
    index, columns = best_row(grid.rows, schema)
    if len(columns) > 1 or (columns and "name" not in columns):
        return RowReader(grid, index, schema, known).read()
    if not any(any(row[1:]) for row in grid.rows):
        # A spreadsheet that expects another delimiter puts each whole line in its first cell.
        text = "\n".join("".join(row) for row in grid.rows)
        inner = split(text, grid.origin, usual="", fit=lambda rows: _fit(rows, schema))
        if _fit(inner.rows, schema) > 1:
            note = f"Each row is in one cell, and was split at {inner.delimiter!r}."
            return _read_grid(replace(inner, notes=(*grid.notes, note)), schema, known)
    turned = list(zip_longest(*(row[:3] for row in grid.rows[:SEARCHED_ROWS]), fillvalue=""))
    if len(best_row(turned, schema)[1]) > 1:
        raise InputError(
            f"{grid.origin} has its headings down the side. Transpose it, so that each "
            f"{schema.noun} is a row. {needs(schema)}"
        )
    # Alone on its row, "Cards" or "Name" may just as well be the title of a list.
    beside_others = columns and sum(map(bool, grid.rows[index])) > 1
    title = index + 1 if columns else None
    if schema.is_deck and not beside_others and (deck := read_list(grid, schema, known, title)):
        return deck
    if columns:
        return RowReader(grid, index, schema, known).read()
    raise InputError(
        f"{grid.origin} has no header row. Add a first row that names the columns. {needs(schema)}"
    )


def _read_mappings(
    rows: Sequence[Mapping[str, object]], origin: str, schema: Schema, known: Deck | None
) -> Deck:
    if not rows:
        raise InputError(f"{origin} has no {schema.table}{' to deal' * schema.is_deck}.")
    return RowReader(grid_of(rows, origin), 0, schema, known, exact=True).read()


def _read_frame(frame: "pd.DataFrame", schema: Schema, known: Deck | None) -> Deck:
    origin = "The DataFrame"
    check_size(len(frame), frame.size, origin)
    titles = [as_text(title) for title in frame.columns]
    if any(name is not None and name not in titles for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif frame.index.inferred_type == "string" and "name" not in best_row([titles], schema)[1]:
        frame = frame.rename_axis("name").reset_index(allow_duplicates=True)
    values = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    rows = tuple(tuple(map(as_text, row)) for row in [list(frame.columns), *values])
    try:
        return _read_one_of([CellGrid(rows, origin)], origin, schema, known)
    except InputError as error:
        advice = "\nRows are numbered as in a sheet, where the header is row 1."
        if "has no name" in str(error):
            advice += " pandas drops names such as None and NA, unless keep_default_na=False."
        raise InputError(f"{error}{advice}") from None
