"""Reads all of a variant's tables, the deck among them, and puts their rows in its rules."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from simulate.decks import Deck, DeckSource, Schema, Sheets, change_cells, read_deck, read_grids
from simulate.decks.cells import call_authors, key
from simulate.decks.changes import Tables, by_table
from simulate.decks.files import sheet_names
from simulate.decks.reader import has_sheet_for
from simulate.errors import InputError
from simulate.model.columns import CARDS, fields_of, linked, tables_named_by
from simulate.model.components import Kept
from simulate.model.game import Game
from simulate.model.lists import filled_in
from simulate.model.rules import table_of_names
from simulate.records.live import set_fields
from simulate.records.shapes import cells_of, hints_of
from simulate.records.tables import UNFIT, load_tables, misfit

DECK = CARDS.table
MOST_FAULTS = 20
Fields = dict[str, list[dict[str, Any]]]
Ask = Callable[[Callable[[Any], Any]], Any]
"""Gives a function of the game's the rules, and returns its answer."""


def schemas_of(game: Game, seats: int, tables: Mapping[str, Deck]) -> dict[str, Schema]:
    """Each table's schema, the deck's last, with the names that its cells may give."""
    declared = {name: table.schema for name, table in game.tables.items()}
    declared |= {DECK: game.schema} if game.schema else {}
    names = {
        name: tuple(str(row["name"]) for row in table.rows + table.spare)
        for name, table in tables.items()
    }
    return {name: replace(linked(one, names), seats=seats) for name, one in declared.items()}


class TableReader:
    """`files` replace the game's own tables by name. `deck` and `sheet` are the user's `--deck`."""

    def __init__(
        self,
        game: Game,
        rules: Any,
        ask: Ask,
        files: Mapping[str, Any],
        deck: DeckSource | None,
        sheet: Sheets,
    ) -> None:
        self.game, self.rules, self._ask = game, rules, ask
        self._own = {name: table.kept for name, table in game.tables.items()}
        self._own |= {DECK: Kept(game.deck, None)} if game.deck is not None else {}
        self.yours = self._in_deck_option(deck, sheet) if deck is not None else {}
        """The tables that the user gave."""
        for name, file in files.items():
            if isinstance(file, int | float | None) or (isinstance(file, str) and not file):
                raise InputError(f"`{name}` is a table, so give it a file, as in {name}=mine.csv.")
            self.yours[name] = Kept(file, None)
        self.cells: dict[str, dict[str, object]] = {}
        """The changes to each table's cells."""
        self._read: dict[str, Deck] = {}

    def _in_deck_option(self, deck: Any, sheet: Sheets) -> dict[str, Kept]:
        """A file replaces each table that it or its sheets are named for, or else the deck."""
        tables = {key(name): name for name in self._own}
        if self.game.tables and not sheet and isinstance(deck, str | os.PathLike):
            if found := self._in_workbook(deck):
                return found
            if name := tables.get(key(Path(deck).stem)):
                return {name: Kept(deck, None)}
        if len(picked := sheet_names(sheet)) == 1 and key(picked[0]) in tables:
            return {tables[key(picked[0])]: Kept(deck, sheet)}
        if DECK in self._own or len(self._own) == 1:
            return {DECK if DECK in self._own else next(iter(self._own)): Kept(deck, sheet)}
        if not self._own:
            raise InputError(f"{self.game.name} has no cards, so it has no deck to change.")
        first = next(iter(self._own))
        raise InputError(
            f"{self.game.name} has no cards. Say which table to replace, as in "
            f"--set {first}=mine.csv, or give a workbook whose sheets are named for them: "
            f"{', '.join(self._own)}."
        )

    def _in_workbook(self, file: str | os.PathLike[str]) -> dict[str, Kept]:
        """The tables that a workbook has sheets for, and with any of them the deck."""
        titles = {key(grid.name): grid.name for grid in read_grids(file) if grid.name}
        found = {}
        for name, table in self.game.tables.items() if titles else ():
            own, source = sheet_names(table.kept.sheet), table.kept.source
            called = [titles[one] for one in map(key, (name, table.schema.noun)) if one in titles]
            # A copy of the game's own workbook is read as that is, whatever its sheets are called.
            is_like_own = (
                isinstance(source, str | os.PathLike)
                and not own
                and Path(source).suffix == Path(file).suffix
            )
            if own and all(key(one) in titles for one in own):
                found[name] = Kept(file, own)
            elif called or (is_like_own and has_sheet_for(file, table.schema)):
                found[name] = Kept(file, called[:1] or None)
        schema = self.game.schema
        if found and schema and not callable(self.game.deck) and has_sheet_for(file, schema):
            found[DECK] = Kept(file, None)
        return found

    def read(self, cells: Mapping[str, object]) -> dict[str, Deck]:
        """Every table, after these changes to its cells."""
        if cells and not self._own:
            raise InputError(f"{self.game.name} has no cards, so it has no deck to change.")
        if cells and self.game.tables:
            # Which table a name is in is known only once all are read.
            self.cells = by_table(cells, tables_in(self.game, self.rules.seats, self._read_all()))
        elif cells:
            self.cells = {DECK: dict(cells)}
        return self._read_all()

    def _read_all(self) -> dict[str, Deck]:
        self._read, started, again = {}, set(), []

        def read(name: str) -> None:
            started.add(name)
            needed = tables_named_by(self._schema(name))
            for other in needed:
                if other not in started and not self._is_made(other):
                    read(other)
            again.extend([name] * any(other not in self._read for other in needed))
            self._read[name] = self._one(name)

        for name in sorted(self._own, key=self._is_made):
            if name not in started:
                read(name)
        # A table that names its own rows, or one that came later, is now checked against them.
        for name in again:
            self._read[name] = self._one(name)
        return {name: self._read[name] for name in self._own}

    def _is_made(self, name: str) -> bool:
        return callable(self.yours.get(name, self._own[name]).source)

    def _schema(self, name: str) -> Schema:
        return schemas_of(self.game, self.rules.seats, self._read)[name]

    def _one(self, name: str) -> Deck:
        game, schema, cells = self.game, self._schema(name), self.cells.get(name, {})
        if name == DECK:
            change = game.text_column.changed if game.text_column else change_cells
            return change(self._deck(schema), schema, cells)
        kept = self.yours.get(name) or self._found(name)
        try:
            table = read_deck(kept.source, schema, sheet=kept.sheet)  # type: ignore[arg-type]
        except InputError as refusal:
            raise InputError(f"The table `{name}`: {refusal}") from None
        return change_cells(table, schema, cells)

    def _found(self, name: str) -> Kept:
        """The game's own table: a path from its folder, or rows."""
        kept = self._own[name]
        if isinstance(kept.source, str | os.PathLike):
            return replace(kept, source=self.game.folder / kept.source)
        if not callable(kept.source):
            return kept
        if self.game.tables:  # The function may look at the tables that are whole by now.
            whole = self._whole()
            fill(self.game, self.rules, whole, fields_in(self.game, self.rules.seats, whole))
        return replace(kept, source=self._ask(kept.source))

    def _whole(self) -> dict[str, Deck]:
        """The tables read so far that name no row of one that is still to come."""
        whole = dict(self._read)
        for name in [*whole] * len(whole):
            if any(other not in whole for other in tables_named_by(self._schema(name))):
                whole.pop(name, None)
        return whole

    def _deck(self, schema: Schema) -> Deck:
        game, source = self.game, self._found(DECK).source
        deck = own = self._with_spares(read_deck(source, schema))  # type: ignore[arg-type]
        if game.lists:
            deck = own = filled_in(own, game.lists, own, game.folder, source)
        if yours := self.yours.get(DECK):
            if callable(game.deck):
                raise InputError(
                    f"The cards of {game.name} follow from its rules, not from a sheet."
                )
            given: Any = yours.source
            deck = self._with_spares(read_deck(given, schema, known=own, sheet=yours.sheet))
            deck = filled_in(deck, game.lists, own, game.folder, given) if game.lists else deck
        return deck

    def _with_spares(self, deck: Deck) -> Deck:
        """Rules in straight lines, and card text, may name a token or a card that is left out."""
        if not (self.game.play or self.game.verbs):
            return deck
        return replace(deck, rows=deck.rows + deck.spare, spare=())


def tables_in(game: Game, seats: int, tables: Mapping[str, Deck]) -> Tables:
    """The tables as addresses of cells are looked up in them."""
    schemas = schemas_of(game, seats, tables)
    verbs = tuple(game.language.verbs) if game.text_column else ()
    return Tables(tables, schemas, {DECK: verbs})


def fields_in(game: Game, seats: int, tables: Mapping[str, Deck]) -> Fields:
    """The fields of every row of each table, with numbers for the rows that they name."""
    schemas = schemas_of(game, seats, tables)
    numbers = {
        name: {str(row["name"]): number for number, row in enumerate(table.rows)}
        for name, table in tables.items()
    }
    found: Fields = {}
    for name, table in tables.items():
        # The columns that say which lists a card is in are not its fields.
        own = hints_of(game.card if name == DECK and game.card else game.tables[name].cls)
        columns = [one for one in schemas[name].columns if one.part_of or one.name in own]
        schema, found[name] = replace(schemas[name], columns=tuple(columns)), []
        read = partial(fields_of, schema=schema, numbers=numbers)
        for row in table.rows:
            try:
                found[name].append(call_authors(read, row))
            except ValueError as error:
                raise InputError(f"{table.place_of(str(row['name']))}: {error}") from None
    if game.text_column and DECK in found:
        game.text_column.link(found[DECK])
    return found


def fill(game: Game, rules: Any, tables: Mapping[str, Deck], fields: Fields) -> None:
    """Put the rows of these tables in the rules."""
    classes: dict[str, Any] = {
        name: table.cls for name, table in game.tables.items() if name in tables
    }
    try:
        if classes:
            load_tables(rules, {cls: fields[name] for name, cls in classes.items()})
            set_fields(rules, **{name: range(len(fields[name])) for name in classes})
        if deck := tables.get(DECK):
            names = ([str(row["name"]) for row in rows] for rows in (deck.rows, deck.spare))
            set_fields(rules, cards=fields[DECK], _cards_by_name=table_of_names(*names))
    except UNFIT:
        shapes = {name: cells_of(cls) for name, cls in classes.items()}
        for name, rows in fields.items():
            for row in rows:
                if fault := misfit(shapes.get(name) or game.shape(game.card), row):
                    place = tables[name].place_of(row["name"])
                    raise InputError(f"{place}, column {fault[0]!r}: {fault[1]}.") from None
        raise


def check_rows(game: Game, rules: Any, tables: Mapping[str, Deck]) -> None:
    """Ask each row's own `check`, now that it can see the rows that it names."""
    faults = []
    for name, table in tables.items():
        is_checked = name == DECK and game.schema and game.schema.check
        for row in () if is_checked else getattr(rules, name):
            try:
                call_authors(lambda row: row.check(), row)
            except ValueError as error:
                faults.append(f"{table.place_of(row.name)}: {error}")
    if faults:
        raise InputError("\n".join(faults[:MOST_FAULTS]))
