"""Collects the rows of a sheet or a list into a table, along with every fault in them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from simulate.decks.amounts import read_amounts
from simulate.decks.cells import (
    DATE,
    by_folded_name,
    call_authors,
    folded,
    listed,
    plain_name,
    quoted,
    read_cell,
    tidy,
)
from simulate.decks.cells import named as named
from simulate.decks.grid import as_text
from simulate.decks.schema import (
    COUNT,
    DECK,
    MAX_CARDS,
    NAME,
    Column,
    Deck,
    Doubt,
    Row,
    Schema,
    copies,
)
from simulate.decks.strays import strays
from simulate.errors import InputError, suggest, unknown

MAX_FAULTS = 500
# Finding the nearest of thousands of names is slow, and a few examples make the point.
_MAX_SUGGESTIONS = 20
# What differs between two faults of one kind.
_PARTICULARS = re.compile(r""" Did you mean .*?\?|'.*?'|".*?"|[\d.]+""")
_STRAY_ADVICE = "If so, spell them alike. If not, give it a name that differs more."

Faults = list[tuple[str, str]]
"""The column of each fault, or "" for the whole row, and its cause."""


class _Fault(NamedTuple):
    number: int
    name: str
    column: str
    cause: str

    @property
    def kind(self) -> tuple[str, str]:
        return self.column, _PARTICULARS.sub("", self.cause)


def chosen_sheets(names: list[str], wanted: Sequence[str], origin: str) -> list[str]:
    """The sheets that are wanted, as the file spells them, or else all of them."""
    spellings = {tidy(name): name for name in names}
    chosen = []
    for sheet in wanted:
        found = sheet if sheet in names else spellings.get(named(tidy(sheet), spellings) or "")
        if found is None:
            raise InputError(f"{origin}: {unknown('sheet', sheet, names)}")
        chosen.append(found)
    return list(dict.fromkeys(chosen)) or names


def read_row(
    schema: Schema, cells: Mapping[str, str], *, decimal_comma: bool = False
) -> tuple[Row, Faults]:
    """The values of one card's cells, by column, and what is wrong with them."""
    row: Row = {}
    faults: Faults = []
    for amounts in schema.amounts:
        try:
            cells = {**cells, **read_amounts(amounts, cells.get(amounts.name, ""))}
        except ValueError as error:
            faults.append((amounts.name, str(error)))
    for column in schema.all_columns:
        row[column.name] = None
        try:
            value = read_cell(column, cells.get(column.name, ""), decimal_comma=decimal_comma)
        except ValueError as error:
            faults.append((column.name, str(error)))
            continue
        row[column.name] = value
        if value is None and column.required and not column.item:
            hint = " Write 0 to leave it out." if column is COUNT else ""
            faults.append((column.name, f"the {schema.noun} has no {column.name}.{hint}"))
    if schema.check and all(column in (NAME.name, COUNT.name) for column, _ in faults):
        try:
            call_authors(schema.check, row)
        except ValueError as error:
            faults.append(("", str(error)))
    return row, faults


def finish(
    schema: Schema, rows: list[Row], spare: list[Row], notes: Iterable[str], origin: str
) -> Deck:
    """The table of these rows, if it has some and, for a deck, not too many cards."""
    if not schema.is_deck:
        if not rows:
            raise InputError(f"{origin} has no {schema.table}.")
        return Deck(tuple(rows), tuple(notes), origin)
    total = sum(map(copies, rows))
    if total == 0:
        raise InputError(f"{origin} has no cards to deal.")
    if total > MAX_CARDS:
        raise InputError(f"{origin} has {total:,} cards, and a deck may have {MAX_CARDS:,}.")
    several_decks = any(row.get(DECK.name) for row in rows + spare)
    for row in rows + spare:
        if several_decks:
            row.setdefault(DECK.name, None)
        else:
            row.pop(DECK.name, None)
    return Deck(tuple(rows), tuple(notes), origin, tuple(spare))


def _doubts(schema: Schema, rows: list[Row], *, is_listed: bool) -> Iterator[str]:
    """Notes on what is allowed, but is often a slip."""
    names = [str(row["name"]) for row in rows]
    for alike in by_folded_name(names).values():
        if len(alike) > 1:
            pair = " and ".join(map(quoted, alike))
            yield f"{pair} differ only in letter case, and were kept as separate {schema.table}."
    names = [] if is_listed else names  # No spreadsheet has had them.
    if dates := [quoted(name) for name in names if DATE.fullmatch(name)]:
        yield f"A spreadsheet may have turned these names into dates: {listed(dates)}."
    if marked := [quoted(name) for name in names if name.startswith(("#", "//"))]:
        yield f"These look like remarks, but were read as {schema.table}: {listed(marked)}."
    homeless = [quoted(str(row["name"])) for row in rows if not row.get(DECK.name)]
    if schema.is_deck and 0 < len(homeless) < len(rows):
        yield f"These cards name no deck, though others do: {listed(homeless)}."


def _words(column: Column, row: Row) -> list[str]:
    text = str(row.get(column.name) or "")
    return [word.strip() for word in text.split(",")] if column.sorts else [text]


class Cards:
    """The cards read so far. `unit` is what the source numbers: a row, a line or a sheet.

    `labels` are shown in place of those numbers.
    """

    def __init__(
        self,
        schema: Schema,
        origin: str,
        known: Deck | None,
        unit: str = "row",
        labels: Sequence[str] = (),
    ) -> None:
        self.schema, self.origin, self.unit = schema, origin, unit
        self._labels = dict(enumerate(labels))
        self.sideboard = 0
        """While a sideboard is being read, where its heading is."""
        self.adds_rows = unit != "row"
        """Whether a card is expected on several rows."""
        self.notes: list[str] = []
        self.total = 0
        self.known = {str(row["name"]): row for row in known.rows + known.spare} if known else {}
        self._known_alike = by_folded_name(self.known)
        self.entries: list[tuple[int, Row]] = []
        self._skipped: dict[str, list[str]] = {}
        self._faults: list[_Fault] = []

    def own_card(self, name: str) -> Row | None:
        """The game's own card of this name."""
        found = named(name, self._known_alike.get(folded(name), ()))
        return None if found is None else self.known[found]

    def unknown_card(self, number: int, name: str) -> None:
        hint = suggest(name, self.known) if len(self._faults) < _MAX_SUGGESTIONS else ""
        columns = ", ".join(column.name for column in self.schema.columns)
        needs = f"a sheet that gives: {columns}" if columns else "a count before its name"
        advice = "" if self.schema.closed else f" A new card needs {needs}."
        self.fault(number, name, NAME.name, f"the game has no such card.{hint}{advice}")

    def skip(self, what: str, number: int, text: str) -> None:
        """Note a row that is left out. If `what` is a Doubt, so is the note."""
        self._skipped.setdefault(what, []).append(self._place(number, text))

    def fault(self, number: int, name: str, column: str, cause: str) -> None:
        self._faults.append(_Fault(number, name, column, cause))
        if len(self._faults) >= MAX_FAULTS:
            raise self._refusal(f"\nReading stopped after {MAX_FAULTS} faults.")

    def add(self, number: int, row: Row) -> None:
        self.entries.append((number, row))
        self.total += copies(row)
        if not self.schema.is_deck:
            if len(self.entries) > MAX_CARDS:
                raise InputError(
                    f"{self.origin} is too large: a table may have {MAX_CARDS:,} rows."
                )
        elif self.total > MAX_CARDS or len(self.entries) > 2 * MAX_CARDS:
            cause = f"this takes the deck past the {MAX_CARDS:,} cards that it may have."
            self.fault(number, str(row["name"]), COUNT.name, cause)
            raise self._refusal()

    def deck(self, *, exact: bool = False) -> Deck:
        """The deck, or the refusal of every fault. Rows of one name that agree add up.

        An `exact` deck keeps its cards with a count of 0, and its names just as they are spelt.
        So does any other table, in which a name may stand only once.
        """
        schema = self.schema
        is_listed, exact = exact or self.unit == "entry", exact or not schema.is_deck
        self._question_strays()
        dealt = [entry for entry in self.entries if exact or copies(entry[1])]
        first: dict[object, tuple[int, Row]] = {}
        repeated, again = {}, []
        for number, row in dealt:
            name = str(row["name"])
            earlier, card = first.setdefault(self._spelling(name, exact), (number, row))
            if card is not row and not schema.is_deck:
                cause = f"{self._place(earlier, '')} has this name too. Rename or remove one."
                self.fault(number, name, NAME.name, cause)
            elif card is not row and self._agree(earlier, card, number, row):
                card["count"] = copies(card) + copies(row)
                repeated[quoted(str(card["name"]))] = True
                again.append(row)
        if self._faults:
            raise self._refusal()
        if self.sideboard and not dealt:
            raise InputError(
                f"{self.origin} has no cards to deal: all follow the sideboard's heading on "
                f"{self.unit} {self.sideboard}. Put the heading 'Deck' above those to deal."
            )
        spare: dict[object, Row] = {}
        for number, row in self.entries:
            if not (exact or copies(row)):
                self.skip("cards with a count of 0, which are not dealt", number, str(row["name"]))
                if plain_name(str(row["name"])) not in first:
                    spare.setdefault(row["name"], row)
        notes = self.notes + [
            type(what)(f"Skipped {what}: {listed(places)}.")
            for what, places in self._skipped.items()
        ]
        if repeated:
            # With a row for each copy, repeats are meant.
            is_meant = self.adds_rows or all(copies(row) == 1 for row in again)
            note = f"Added up the {self.unit}s that repeat a card: {listed([*repeated])}."
            notes.append(note if is_meant else Doubt(note))
        rows = [row for _, row in first.values()]
        notes += map(Doubt, _doubts(schema, rows, is_listed=is_listed))
        places = {str(row["name"]): self._place(number, "") for number, row in first.values()}
        return replace(finish(schema, rows, [*spare.values()], notes, self.origin), places=places)

    def _spelling(self, name: str, exact: bool) -> str:
        """What two rows share if they have one name."""
        if not self.schema.is_deck:
            return folded(name)
        return name if exact else plain_name(name)

    def _question_strays(self) -> None:
        """Refuse a stray word that would make a list or a group of its own, and note any other."""
        for column in self.schema.all_columns:
            if (
                column.kind is not str
                or column is NAME
                or column.parse
                or column.link
                or column.item
            ):
                continue
            uses = [(at, row, word) for at, row in self.entries for word in _words(column, row)]
            for word, meant, is_sure in strays(word for _, _, word in uses):
                places = [(at, str(row["name"])) for at, row, other in uses if other == word]
                question = f"is {quoted(word)} meant to be {quoted(meant)}?"
                if is_sure and (column.sorts or column.group):
                    for number, name in places:
                        self.fault(
                            number,
                            name,
                            column.name,
                            f"{question} {_STRAY_ADVICE}",
                        )
                else:
                    where = self._place(*places[0])
                    self.notes.append(Doubt(f"In {where}, column {column.name!r}: {question}"))

    def _agree(self, earlier: int, card: Row, number: int, row: Row) -> bool:
        """Whether two rows mean the same card. An empty cell stands for its column's default."""
        places = " and ".join(str(self._labels.get(at, at)) for at in (earlier, number))
        faults = len(self._faults)
        for column in (*self.schema.columns, DECK):
            values = card.get(column.name), row.get(column.name)
            if len({as_text(column.default if each is None else each) for each in values}) > 1:
                shown = ("nothing" if each is None else quoted(str(each)) for each in values)
                cause = (
                    f"{self.unit}s {places} give this card two meanings, {' and '.join(shown)}. "
                    "Make them agree, or rename one."
                )
                self.fault(number, str(row["name"]), column.name, cause)
        return len(self._faults) == faults

    def _place(self, number: int, name: str) -> str:
        return f"{self.unit} {self._labels.get(number, number)}" + f" ({quoted(name)})" * bool(name)

    def _refusal(self, ending: str = "") -> InputError:
        """Every fault in order. One that several rows share is said once."""
        faults = sorted(self._faults, key=lambda fault: fault.number)
        shared = self._shared_kinds(faults)
        groups: dict[tuple[str, str], list[_Fault]] = {}
        for fault in faults:
            said = fault.kind if fault.kind in shared else (fault.column, fault.cause)
            groups.setdefault(said, []).append(fault)
        lines = []
        for group in groups.values():
            places, first = [self._place(each.number, each.name) for each in group], group[0]
            where = (
                f"{shared[first.kind]}, such as {places[0]}"
                if first.kind in shared
                else listed(places)
            )
            column = f", column {first.column!r}" if first.column else ""
            lines.append(f"{where}{column}: {first.cause}")
        if len(lines) == 1:
            return InputError(f"{self.origin}, {lines[0]}{ending}")
        return InputError("\n  ".join([f"{self.origin} has {len(lines)} faults:", *lines]) + ending)

    def _shared_kinds(self, faults: list[_Fault]) -> dict[tuple[str, str], str]:
        """The kinds of fault in every row that fills their column, and those rows in words."""
        faulty = len({fault.number for fault in faults})
        return {
            (column, cause): f"{size} {self.unit}s" if self.entries else f"every {self.unit}"
            for (column, cause), size in Counter(fault.kind for fault in faults).items()
            if size >= max(faulty, 3)
            and all(column and row.get(column) is None for _, row in self.entries)
        }
