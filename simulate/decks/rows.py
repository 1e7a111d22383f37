"""Reads the rows of a sheet that has a header, telling cards from headings and totals."""

import re

from simulate.decks.cards import Cards, read_row
from simulate.decks.cells import (
    as_count,
    is_nothing,
    key,
    listed,
    means_total,
    quoted,
    section,
    tidy,
    unguard,
)
from simulate.decks.grid import DELIMITERS, CellGrid, as_text
from simulate.decks.header import read_header
from simulate.decks.naming import Cells, names_for
from simulate.decks.schema import COUNT, DECK, NAME, Column, Deck, Doubt, Row, Schema
from simulate.decks.sizes import seats_in

# The line under a Markdown header, one drawn between sections, or the fence of a block of code.
_RULE = re.compile(r"[-=_:*~+ ]{3,}|```\w*")
_ASIDE = re.compile(r"\(.*\)|\[.*\]")
_REMARK = re.compile(r"#+ |//")
_UNNAMED = "(no name)"  # Until all the rows are read, and a name can be made from its cells.
_BOARDS = ("sideboard", "maybeboard")
_PARTS = ("board", "section", "zone", "location")


class RowReader:
    """A sheet whose header is the row at `index`.

    An `exact` one comes from a program: every row is a card, and stays even with a count of 0.
    """

    def __init__(
        self, grid: CellGrid, index: int, schema: Schema, known: Deck | None, *, exact: bool = False
    ) -> None:
        self.grid, self.schema, self.exact = grid, schema, exact
        self.header = read_header(grid, index, schema)
        self.places = self.header.places
        self.cards = Cards(
            schema, grid.origin, known, "entry" if grid.is_listed and not exact else "row"
        )
        self.cards.adds_rows = bool(self.header.limits)
        self.nameless = NAME.name not in self.places
        self.counted = COUNT.name in self.places
        self.given = [column for column in schema.columns if _source(column) & self.places.keys()]
        self.needs_more = any(column.required and not column.item for column in schema.columns)
        needs_any = any(one.required for one in schema.headed if one not in (NAME, COUNT))
        self.borrows = schema.closed or bool(
            schema.is_deck and schema.columns and not self.given and (known or needs_any)
        )
        self.last_subtotal = 0
        self.unnamed: list[tuple[Row, tuple[str, ...]]] = []
        at = self.places.get(NAME.name, 0)
        self.full_rows = {
            tidy(row[at]).casefold()
            for row in grid.rows
            if at < len(row) and sum(map(bool, row)) > 1
        }

    def read(self) -> Deck:
        self._tell_assumptions()
        titles = self._keys(self.grid.rows[self.header.row])
        for index, row in enumerate(self.grid.rows):
            filled = [text for cell in row if cell and (text := tidy(cell))]
            if not filled or index == self.header.row:
                continue
            # A program's list has no header for its reader to count.
            number, cells = index + (not self.grid.is_listed), self._cells(index)
            if self.grid.is_listed and (self.exact or not self._is_marked_sideboard(row)):
                self._card(number, cells, row)
            elif index < self.header.row:
                self._above_header(number, cells, filled)
            elif self._keys(row) == titles:
                self._open_section(number, tidy(cells[NAME.name]))
                self.cards.skip("repeated headers", number, filled[0])
            elif self._heads_section(cells, filled):
                self._open_section(number, filled[0])
                self.cards.skip("headings and remarks", number, filled[0])
            elif all(map(_RULE.fullmatch, filled)) or self._is_remark(cells, filled):
                self.cards.skip("headings and remarks", number, filled[0])
            elif self._is_total(cells, filled):
                self._total(number, cells, filled[0])
            elif cause := self._badly_split(row, filled):
                self.cards.fault(number, tidy(cells[NAME.name]), "", cause)
            elif self._is_heading(cells, filled):
                self._heading(number, filled[0], is_name=bool(tidy(cells[NAME.name])))
            elif self.cards.sideboard or self._is_marked_sideboard(row):
                self.cards.skip("the sideboard", number, tidy(cells[NAME.name]))
            else:
                self._card(number, {column: unguard(cell) for column, cell in cells.items()}, row)
        if self.unnamed:
            self._name_rows()
        return self.cards.deck(exact=self.exact)

    def _name_rows(self) -> None:
        schema, titles = self.schema, self.grid.rows[self.header.row]
        columns = [_to_name_by(one, [row for row, _ in self.unnamed]) for one in self.given] + [
            Cells(_cell(titles, at), [tidy(_cell(row, at)) for _, row in self.unnamed], False)
            for at in self.header.ignored
        ]
        names = names_for(columns, schema.noun, apart=not schema.is_deck)
        for (row, _), name in zip(self.unnamed, names, strict=True):
            row[NAME.name] = name
        self.cards.adds_rows = True
        self.cards.notes.append(
            f"Rows with no name were named from their cells, as in {quoted(names[0])}."
        )
        if again := [quoted(name) for name in names if name.endswith(" (2)")]:
            self.cards.notes.append(
                Doubt(f"These repeat an earlier row: {listed(again)}. If that is meant, name them.")
            )

    def _tell_assumptions(self) -> None:
        notes = self.cards.notes
        notes += self.grid.notes + self.header.notes
        if self.schema.has_count and not self.counted:
            notes.append("There is no count column, or it is empty, so each row is one copy.")
        absent = ", ".join(each.name for each in self.schema.columns if each not in self.given)
        if self.borrows and absent:
            notes.append(f"Took from the game's own card of each name: {absent}.")
        elif absent:
            notes.append(f"Left empty, as the sheet has no such column: {absent}.")

    def _keys(self, row: tuple[str, ...]) -> list[str]:
        """The row's words in the columns read. A section's title may replace the name's."""
        places = [at for name, at in self.places.items() if name != NAME.name]
        if len(places) < 2:
            places = list(self.places.values())
        return [key(row[at]) for at in places if at < len(row)]

    def _cells(self, index: int) -> dict[str, str]:
        row = self.grid.rows[index]
        cells = {NAME.name: ""} | {name: _cell(row, at) for name, at in self.places.items()}
        for name, at in self.header.usual.items():
            cells[name] = cells[name].strip() or _cell(row, at)
        # A merged cell speaks for each card beside it, but a merged name is still one card.
        if self.grid.merged and (any(cells.values()) if self.nameless else cells[NAME.name]):
            for name, at in self.places.items():
                cells[name] = cells[name] or self.grid.merged.get((index, at), "")
        return cells

    def _badly_split(self, row: tuple[str, ...], filled: list[str]) -> str | None:
        """What is wrong, if a delimiter or a quotation mark has shifted cells or hidden a card."""
        delimiter = self.grid.delimiter
        if len(filled) == 1:
            whole = next(filter(tidy, row))
            if any(self._holds_card(whole, sign) for sign in DELIMITERS):
                return "the whole row is in one cell. Separate its cells as the header's are."
        elif delimiter:
            if any(map(tidy, row[len(self.grid.rows[self.header.row]) :])):
                return (
                    "the row has more cells than the header. Put any cell that holds "
                    f"{delimiter!r} in quotation marks, or head the last column."
                )
            later = (line for cell in row if "\n" in cell for line in cell.split("\n")[1:])
            if any(self._holds_card(line, delimiter) for line in later):
                return "a stray quotation mark joins the next rows to this one. Remove it."
        return None

    def _holds_card(self, line: str, delimiter: str) -> bool:
        parts = line.split(delimiter)
        cells = {name: parts[at] if at < len(parts) else "" for name, at in self.places.items()}
        if len(parts) < 2 or not (self.counted or self.needs_more):
            return False
        if self.counted and as_count(cells[COUNT.name]) is None:
            return False
        return self._is_card(cells)

    def _is_card(self, cells: dict[str, str]) -> bool:
        if self.borrows:
            return self.cards.own_card(tidy(cells[NAME.name])) is not None
        return self._is_valid(cells)

    def _is_valid(self, cells: dict[str, str]) -> bool:
        name = {NAME.name: _UNNAMED} if self.nameless else {}
        return not read_row(self.schema, {COUNT.name: "1"} | cells | name)[1]

    def _above_header(self, number: int, cells: dict[str, str], filled: list[str]) -> None:
        name = tidy(cells[NAME.name])
        if self._is_card(cells) and len(filled) > 1 and not self._is_total(cells, filled):
            cause = f"this card is above the header, which is row {self.header.row + 1}."
            self.cards.fault(number, name, "", cause)
        else:
            self._open_section(number, filled[0])
            self.cards.skip("what is above the header", number, filled[0])

    def _heads_section(self, cells: dict[str, str], filled: list[str]) -> bool:
        """Whether the row is "Sideboard" or "Main deck", with at most its number of cards."""
        only_numbers = all(as_count(cell) is not None for cell in filled[1:])
        is_section = self.schema.is_deck and only_numbers and section(filled[0])
        if not is_section or self.cards.own_card(filled[0]):
            return False
        # A new card may be called Side or Deck, but hardly Sideboard.
        return (
            "board" in key(filled[0])
            or not self._is_card(cells)
            or (self.counted and len(filled) == 1)
        )

    def _open_section(self, number: int, heading: str) -> None:
        # Where cards name their decks, a "Side deck" is one of the game's.
        if (
            self.schema.is_deck
            and (part := section(heading))
            and (DECK.name not in self.places or "deck" not in key(heading))
        ):
            self.cards.sideboard = number if part == "sideboard" else 0

    def _heading(self, number: int, heading: str, *, is_name: bool) -> None:
        # A name with no cells may head a section, or be a card that was never finished.
        is_plain = heading.isupper() or not (heading[0].isalnum() and heading[-1].isalnum())
        starts_block = (
            not any(map(tidy, self.grid.rows[number - 2])) or number == self.header.row + 2
        )
        is_doubtful = is_name and not (is_plain or starts_block)
        what = (
            Doubt("what has only a name, as a heading") if is_doubtful else "headings and remarks"
        )
        self.cards.skip(what, number, heading)
        if self.cards.sideboard:
            cause = (
                f"is this part of the sideboard that starts on row {self.cards.sideboard}? "
                "If so, remove this heading. If not, put a row 'Deck' above it."
            )
            self.cards.fault(number, heading, "", cause)

    def _is_marked_sideboard(self, row: tuple[str, ...]) -> bool:
        """Whether a column such as "Board" says so. The game's own columns have no say."""
        own = {at for name, at in self.places.items() if name != DECK.name}
        titles = self.grid.rows[self.header.row]
        return self.schema.is_deck and any(
            section(cell) == "sideboard" if key(title) in _PARTS else key(cell) in _BOARDS
            for at, (title, cell) in enumerate(zip(titles, row, strict=False))
            if cell and at not in own
        )

    def _sums(self) -> tuple[int, int]:
        return self.cards.total, self.cards.total - self.last_subtotal

    def _is_total(self, cells: dict[str, str], filled: list[str]) -> bool:
        name = tidy(cells[NAME.name])
        adds_up = self.cards.total > 0 and as_count(cells.get(COUNT.name, "")) in self._sums()
        described = [column for column in self.given if tidy(cells.get(column.name, ""))]
        if name.startswith("'") or (name and self.cards.own_card(name) and not adds_up):
            return False
        if not name:
            # One cell may give all of a nameless row's amounts.
            is_bare = not described and not (self.nameless and filled[1:])
            return means_total(filled[0]) or (adds_up and is_bare)
        if not means_total(name):
            # "Attacks total", or "All cards", is known by its sum.
            unfinished = self.needs_more and not described and not self.cards.own_card(name)
            return adds_up and unfinished and ("total" in key(name) or "cards" in key(name))
        if not self._is_valid(cells):
            return adds_up or not any(tidy(cells[each.name])[0].isalpha() for each in described)
        only_numbers = all(column.kind in (int, float) for column in described)
        return not described or (only_numbers and adds_up)

    def _total(self, number: int, cells: dict[str, str], label: str) -> None:
        self.cards.skip("totals", number, label)
        stated = as_count(cells.get(COUNT.name, ""))
        if stated is not None and stated not in self._sums():
            self.cards.notes.append(
                Doubt(
                    f"Row {number} gives a total of {stated}, "
                    f"but the {self.schema.table} above it come to {self.cards.total}."
                )
            )
        self.last_subtotal = self.cards.total

    def _is_remark(self, cells: dict[str, str], filled: list[str]) -> bool:
        has_count = as_count(cells.get(COUNT.name, "")) is not None
        # Units or hints under the headings, as in "(coins)".
        is_aside = not cells[NAME.name] and all(
            is_nothing(one) or _ASIDE.fullmatch(one) for one in filled
        )
        return bool(is_aside or _REMARK.match(filled[0])) and not (
            has_count or self._is_card(cells)
        )

    def _is_heading(self, cells: dict[str, str], filled: list[str]) -> bool:
        declared = self.schema.headed
        used = [column for column in declared if tidy(cells.get(column.name, ""))]
        if self.nameless and used and self._is_valid(cells):
            return False
        if used == [NAME]:
            name_is_enough = not (self.counted or (self.given and self.needs_more))
            # One of the game's cards has lost its cells, unless it heads its own section.
            name = tidy(cells[NAME.name])
            repeated = len(filled) == 1 and name.casefold() in self.full_rows
            return not name_is_enough and (repeated or not self.cards.own_card(name))
        if len(used) == len(filled) == 1:
            # Words in the first column, when that is not the name's.
            return any(map(str.isalpha, filled[0])) and (
                used != [COUNT] or as_count(filled[0]) is None
            )
        # A template's unused rows, whose formulas give 0.
        return NAME not in used and all(as_count(cells[column.name]) == 0 for column in used)

    def _is_in_play(self, number: int, name: str, source: tuple[str, ...]) -> bool:
        """Whether the row is used at this table size, going by a column such as `Players`."""
        seats = self.schema.seats
        for at, limit in self.header.limits.items() if seats else ():
            try:
                if seats not in seats_in(tidy(_cell(source, at)), limit):
                    return False
            except ValueError as error:
                self.cards.fault(
                    number, name, tidy(self.grid.rows[self.header.row][at]), str(error)
                )
        return True

    def _card(self, number: int, cells: dict[str, str], source: tuple[str, ...]) -> None:
        name = tidy(cells[NAME.name])
        cells = {COUNT.name: "1"} | cells
        if not self._is_in_play(number, name, source):
            if not self.schema.is_deck:
                self.cards.skip(f"what is not used at a table of {self.schema.seats}", number, name)
                return
            cells[COUNT.name] = "0"
        # Among cards with names, or rows that link nothing, a missing name is more likely a slip.
        links = [one for one in self.given if one.link and one.required]
        if not name and (self.nameless or (links[1:] and not self.schema.is_deck)):
            cells[NAME.name] = _UNNAMED
        unused = as_count(cells[COUNT.name]) == 0 and not self.exact and self.schema.is_deck
        own = self.cards.own_card(name) if self.borrows else None
        if own:
            cells = {column: as_text(value) for column, value in own.items()} | cells
            cells[NAME.name] = str(own[NAME.name])
        elif self.borrows and name and not unused:
            self.cards.unknown_card(number, name)
            return
        row, faults = read_row(self.schema, cells, decimal_comma=self.grid.delimiter == ";")
        if not faults:
            self.cards.add(number, row)
            self.unnamed += [] if name else [(row, source)]
        elif unused:
            self.cards.skip("unfinished cards with a count of 0", number, name)
        else:
            for column, cause in faults:
                self.cards.fault(number, name, column, cause)


def _cell(row: tuple[str, ...], at: int) -> str:
    return row[at] if at < len(row) else ""


def _source(column: Column) -> set[str]:
    """The sheet's columns that could give this one."""
    return {column.name, column.part_of[0].name} if column.part_of else {column.name}


def _to_name_by(column: Column, rows: list[Row]) -> Cells:
    title = column.part_of[1].name.lower() if column.part_of else column.name
    values = [column.default if row[column.name] is None else row[column.name] for row in rows]
    texts = [title * bool(one) if column.kind is bool else as_text(one) for one in values]
    return Cells(title, texts, True, column.link.table if column.link else "")
