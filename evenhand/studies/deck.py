"""`deck`: what is in the deck, or how was my sheet understood?"""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from evenhand.plans.plan import GameName, make_plan
from evenhand.storage.result import Shown, strict
from reports.documents.document import Block, DataTable, Document, Note, Section
from reports.text.wording import count, listed
from simulate.decks import Column, Deck, DeckSource, Schema, Sheets, write_deck
from simulate.decks.grid import as_text
from simulate.decks.schema import DECK, copies
from simulate.errors import InputError
from simulate.model.game import Game
from simulate.values import choices_of


def deck(
    game: GameName,
    deck: DeckSource | None = None,
    *,
    sheet: Sheets = None,
    rules: Mapping[str, Any] | None = None,
    seats: int | None = None,
    out: str | PathLike[str] | None = None,
    force: bool = False,
) -> DeckListing:
    """The game's deck, or yours as it would be played. `out` writes it as CSV, TSV or XLSX."""
    plan = make_plan(game, "random", seats, 0, rules, deck, sheet)
    variant, schema = plan.variant, plan.game.schema
    if variant.deck is None or schema is None:
        raise InputError(f"{plan.game.name} has no cards, so it has no deck.")
    listing = DeckListing(plan.game, plan.typed, variant.deck, schema, yours=deck is not None)
    if out is not None:
        listing.save(out, force)
    return listing


if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BARS = 30
_SOURCES = {
    "stated": "This is the rulebook's deck.",
    "interpreted": "This is our reading of the rulebook's deck.",
    "invented": "This deck is invented, as a stand-in.",
}


class DeckListing(Shown):
    """A deck, and what was skipped or assumed in reading it."""

    def __init__(self, game: Game, typed: str, deck: Deck, schema: Schema, *, yours: bool) -> None:
        self._game, self._typed, self._deck, self._schema = game, typed, deck, schema
        self._source = "yours" if yours else game.deck_source
        has_decks = any(row.get(DECK.name) for row in deck.rows)
        self._columns = [one for one in schema.all_columns if one is not DECK or has_decks]

    @property
    def table(self) -> pd.DataFrame:
        """A row a card. Edit it, and give it to any study as `deck=`."""
        return pd.DataFrame(self._rows())

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed."""
        return list(self._deck.notes)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        facts = {"game": self._typed, "source": self._source}
        return dict(strict(facts | {"cards": self._rows(), "notes": self.notes}))

    def save(self, file: str | PathLike[str], force: bool = False) -> Path:
        """Write the deck as CSV, TSV or XLSX, by the file's ending."""
        write_deck(self._deck, self._schema, file, force=force)
        return Path(file)

    def plot(self, name: str | None = None) -> Figure:
        """The copies of each card."""
        if name is not None:
            return super().plot(name)
        from reports.charts.common import interval_plot
        from reports.stats.estimates import Estimate

        rows = sorted(self._deck.rows, key=copies, reverse=True)
        bars = [(str(row["name"]), Estimate(*[copies(row)] * 3)) for row in rows[:_MOST_BARS]]
        axis = "Copies" + f" of the {_MOST_BARS} commonest" * (len(rows) > _MOST_BARS)
        return interval_plot(self._size(), bars, axis, unit="number", bars=True)

    def _rows(self) -> list[dict[str, object]]:
        return [
            {column.name.lower(): row.get(column.name) for column in self._columns}
            for row in self._deck.rows
        ]

    def _size(self) -> str:
        rows = [row for row in self._deck.rows if copies(row)]
        return f"{count(sum(map(copies, rows)), 'card')}, with {count(len(rows), 'name')}"

    def _document(self) -> Document:
        game, deck, from_rules = self._game, self._deck, callable(self._game.deck)
        cells: list[list[Any]] = [
            [cell if type(cell) is int else as_text(cell) for cell in row.values()]
            for row in self._rows()
        ]
        lead: list[Block] = [DataTable([column.name for column in self._columns], cells)]
        if deck.spare:
            lead.append(Note(f"Not dealt: {listed(str(row['name']) for row in deck.spare)}."))
        lead += map(Note, deck.notes)
        advice = (
            "Its cards follow from the rules, so change those with --set."
            if from_rules
            else "Write it out with --out cards.xlsx, edit it, and play it with --deck cards.xlsx."
        )
        meanings = [[column.name, _meaning(column)] for column in self._columns]
        sections = [Section("Columns", [DataTable(["Column", "Holds"], meanings, prose=True)])]
        if self._source in _SOURCES:
            sections.append(Section("Source", [f"{_SOURCES[self._source]} {advice}"]))
        origin = deck.origin if self._source == "yours" else "its own deck"
        return Document(game.title or game.name, origin, f"{self._size()}.", lead, sections)


def _meaning(column: Column) -> str:
    choices = choices_of(column.kind) if column.kind is not bool else None
    parts = [column.meaning, f"One of: {', '.join(choices)}" if choices else ""]
    parts.append("" if column.required else "May be empty")
    return " ".join(f"{part.rstrip('.')}." for part in parts if part)
