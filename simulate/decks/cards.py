"""Collects the cards of a sheet or a list into a deck, along with every fault in them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from simulate.decks.cells import DATE, listed, plain_name, quoted, read_cell
from simulate.decks.grid import as_text
from simulate.decks.schema import COUNT, DECK, MAX_CARDS, NAME, Deck, Row, Schema, copies
from simulate.errors import InputError, suggest

MAX_FAULTS = 500
# Finding the nearest of thousands of names is slow, and a few examples make the point.
_MAX_SUGGESTIONS = 20
# What differs between two faults of one kind.
_PARTICULARS = re.compile(r""" Did you mean .*?\?|'.*?'|".*?"|[\d.]+""")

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


def _folded(name: str) -> str:
    return plain_name(name).casefold()


def named(word: str, names: Iterable[str]) -> str | None:
    """The name that is this word: exactly, or else spelt a little differently if only one is."""
    alike = [name for name in names if _folded(name) == _folded(word)]
    return word if word in alike else alike[0] if len(alike) == 1 else None


def read_row(
    schema: Schema, cells: Mapping[str, str], *, decimal_comma: bool = False
) -> tuple[Row, Faults]:
    """The values of one card's cells, by column, and what is wrong with them."""
    row: Row = {}
    faults: Faults = []
    for column in schema.all_columns:
        row[column.name] = None
        try:
            value = read_cell(column, cells.get(column.name, ""), decimal_comma=decimal_comma)
        except ValueError as error:
            faults.append((column.name, str(error)))
            continue
        row[column.name] = value
        if value is None and column.required:
            hint = " Write 0 to leave it out." if column is COUNT else ""
            faults.append((column.name, f"the card has no {column.name}.{hint}"))
    if schema.check and all(column in (NAME.name, COUNT.name) for column, _ in faults):
        try:
            schema.check(row)
        except ValueError as error:
            faults.append(("", str(error)))
    return row, faults


def finish(rows: list[Row], spare: list[Row], notes: Iterable[str], origin: str) -> Deck:
    """The deck of these rows, if it has cards and not too many."""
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


def _by_folded_name(names: Iterable[str]) -> dict[str, list[str]]:
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(_folded(name), []).append(name)
    return alike


def _doubts(rows: list[Row]) -> Iterator[str]:
    """Notes on what is allowed, but is often a slip."""
    names = [str(row["name"]) for row in rows]
    for alike in _by_folded_name(names).values():
        if len(alike) > 1:
            pair = " and ".join(map(quoted, alike))
            yield f"{pair} differ only in letter case, and were kept as separate cards."
    if dates := [quoted(name) for name in names if DATE.fullmatch(name)]:
        yield f"A spreadsheet may have turned these names into dates: {listed(dates)}."
    if marked := [quoted(name) for name in names if name.startswith(("#", "//"))]:
        yield f"These look like remarks, but were read as cards: {listed(marked)}."
    homeless = [quoted(str(row["name"])) for row in rows if not row[DECK.name]]
    if 0 < len(homeless) < len(rows):
        yield f"These cards name no deck, though others do: {listed(homeless)}."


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
        self.notes: list[str] = []
        self.total = 0
        self.known = {str(row["name"]): row for row in known.rows + known.spare} if known else {}
        self._known_alike = _by_folded_name(self.known)
        self._entries: list[tuple[int, Row]] = []
        self._skipped: dict[str, list[str]] = {}
        self._faults: list[_Fault] = []

    def own_card(self, name: str) -> Row | None:
        """The game's own card of this name."""
        found = named(name, self._known_alike.get(_folded(name), ()))
        return None if found is None else self.known[found]

    def unknown_card(self, number: int, name: str) -> None:
        hint = suggest(name, self.known) if len(self._faults) < _MAX_SUGGESTIONS else ""
        columns = ", ".join(column.name for column in self.schema.columns)
        needs = f"a sheet that gives: {columns}" if columns else "a count before its name"
        advice = "" if self.schema.closed else f" A new card needs {needs}."
        self.fault(number, name, NAME.name, f"the game has no such card.{hint}{advice}")

    def skip(self, what: str, number: int, text: str) -> None:
        self._skipped.setdefault(what, []).append(self._place(number, text))

    def fault(self, number: int, name: str, column: str, cause: str) -> None:
        self._faults.append(_Fault(number, name, column, cause))
        if len(self._faults) >= MAX_FAULTS:
            raise self._refusal(f"\nReading stopped after {MAX_FAULTS} faults.")

    def add(self, number: int, row: Row) -> None:
        self._entries.append((number, row))
        self.total += copies(row)
        if self.total > MAX_CARDS or len(self._entries) > 2 * MAX_CARDS:
            cause = f"this takes the deck past the {MAX_CARDS:,} cards that it may have."
            self.fault(number, str(row["name"]), COUNT.name, cause)
            raise self._refusal()

    def deck(self, *, exact: bool = False) -> Deck:
        """The deck, or the refusal of every fault. Rows of one name that agree add up.

        An `exact` deck keeps its cards with a count of 0, and its names just as they are spelt.
        """
        dealt = [entry for entry in self._entries if exact or copies(entry[1])]
        first: dict[object, tuple[int, Row]] = {}
        repeated = {}
        for number, row in dealt:
            name = str(row["name"])
            earlier, card = first.setdefault(name if exact else plain_name(name), (number, row))
            if card is not row and self._agree(earlier, card, number, row):
                card["count"] = copies(card) + copies(row)
                repeated[quoted(str(card["name"]))] = True
        if self._faults:
            raise self._refusal()
        if self.sideboard and not dealt:
            raise InputError(
                f"{self.origin} has no cards to deal: all follow the sideboard's heading on "
                f"{self.unit} {self.sideboard}. Put the heading 'Deck' above those to deal."
            )
        spare: dict[object, Row] = {}
        for number, row in self._entries:
            if not (exact or copies(row)):
                self.skip("cards with a count of 0, which are not dealt", number, str(row["name"]))
                if plain_name(str(row["name"])) not in first:
                    spare.setdefault(row["name"], row)
        notes = self.notes + [
            f"Skipped {what}: {listed(places)}." for what, places in self._skipped.items()
        ]
        if repeated:
            notes.append(f"Added up the {self.unit}s that repeat a card: {listed([*repeated])}.")
        rows = [row for _, row in first.values()]
        return finish(rows, [*spare.values()], [*notes, *_doubts(rows)], self.origin)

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
            (column, cause): f"{size} {self.unit}s" if self._entries else f"every {self.unit}"
            for (column, cause), size in Counter(fault.kind for fault in faults).items()
            if size >= max(faulty, 3)
            and all(column and row[column] is None for _, row in self._entries)
        }
