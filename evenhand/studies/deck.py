"""`deck`: what is in the deck and the other tables, or how was my sheet understood?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from evenhand.execution.drawing import Values, draw, plots_of, size_of
from evenhand.plans.plan import GameName, Plan, make_plan
from evenhand.storage.result import Shown, strict
from reports.documents.document import Block, DataTable, Document, Note, Section
from reports.text.wording import count, listed
from simulate.decks import Column, DeckSource, Schema, Sheets, write_tables
from simulate.decks.cells import named
from simulate.decks.grid import as_text
from simulate.decks.schema import COUNT, NAME, copies
from simulate.decks.writer import columns_in_use, write_file
from simulate.errors import InputError, unknown
from simulate.model.sheets import DECK
from simulate.values import choices_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from reports.charts.common import Chart

_MOST_BARS = 30
_SOURCES = {
    "stated": "This is the rulebook's deck.",
    "interpreted": "This is our reading of the rulebook's deck.",
    "invented": "This deck is invented, as a stand-in.",
}


def deck(
    game: GameName,
    deck: DeckSource | None = None,
    *,
    sheet: Sheets = None,
    table: str | None = None,
    rules: Mapping[str, Any] | None = None,
    seats: int | None = None,
    out: str | PathLike[str] | None = None,
    force: bool = False,
) -> DeckListing:
    """The game's deck and other tables, or yours, as they would be played.

    `table` picks one of them. `out` is a file to write, as `DeckListing.save` does.
    """
    plan = make_plan(game, "random", seats, 0, rules, deck, sheet)
    names = list(plan.variant.sheets)
    if not names:
        raise InputError(f"{plan.game.name} has no cards, so it has no deck.")
    if table is not None:
        if (found := named(table, names)) is None:
            raise unknown("table", table, names)
        names = [found]
    listing = DeckListing(plan, sorted(names, key=lambda name: name != DECK))
    if out is not None:
        listing.save(out, force)
    return listing


class DeckListing(Shown):
    """A deck and any other tables, and what was skipped or assumed in reading them."""

    def __init__(self, plan: Plan, names: Sequence[str]) -> None:
        self._game, self._typed, self._yours = plan.game, plan.typed, plan.variant.yours
        self._read = {name: plan.tables.rows[name] for name in names}
        self._schemas = plan.tables.schemas
        shown = {plan.game.tables[name].cls for name in names if name != DECK}
        boards = plan.variant.boards.items()
        self._boards = {
            name: one for name, one in boards if one.places and shown & {*one.cls.TABLES}
        }
        self._source = "yours" if DECK in self._yours else plan.game.deck_source

    @property
    def table(self) -> pd.DataFrame:
        """A row a card, to edit and give to any study as `deck=`. With no deck, the first table."""
        return pd.DataFrame(self._rows(next(iter(self._read))))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by name, the deck as "cards". Give one back as in `rules={"routes": ...}`."""
        return {name: pd.DataFrame(self._rows(name)) for name in self._read}

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed."""
        return [
            f"{name}: " * (len(self._read) > 1) + note
            for name, table in self._read.items()
            for note in table.notes
        ]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        tables = {name: self._rows(name) for name in self._read}
        facts = {"game": self._typed, "source": self._source, "cards": tables.pop(DECK, [])}
        return dict(strict(facts | {"tables": tables, "notes": self.notes}))

    def save(self, file: str | PathLike[str], force: bool = False) -> Path:
        """Write XLSX with a sheet for each table, or one table as CSV or TSV.

        HTML is a page with the tables and the maps, and PNG is the main plot.
        """
        if (suffix := Path(file).suffix.lower()) in (".html", ".png"):
            from reports.render.page import page

            data = page(self._document()).encode() if suffix == ".html" else self._plot().png()
            write_file(file, data, force=force)
            return Path(file)
        # Cards that follow from the rules could not be read back with the other tables.
        left_out = DECK if callable(self._game.deck) and len(self._read) > 1 else None
        tables = [
            (one, self._schemas[name]) for name, one in self._read.items() if name != left_out
        ]
        write_tables(tables, file, force=force)
        return Path(file)

    def plot(self, name: str | None = None) -> Figure:
        """The first map, or the one named. With none, or as "cards", the copies of each card."""
        if name == DECK and DECK in self._read:
            return self._sizes_plot()
        return self._plot() if name is None else super().plot(name)

    def plot_map(
        self,
        name: str | None = None,
        *,
        places: Values = None,
        links: Values = None,
        title: str | None = None,
        label: str = "",
    ) -> Figure:
        """A map or grid, coloured by a column, or by numbers for some of its rows by name.

        `name` is its field of the rules, by default the first. `label` says what the numbers are.
        """
        if not self._boards:
            raise InputError(f"These tables of {self._game.name} make no map or grid.")
        if (name := name or next(iter(self._boards))) not in self._boards:
            raise unknown("map", name, self._boards)
        return draw(name, self._boards[name], places, links, title=title, label=label)

    def _plot(self) -> Chart:
        return plots_of(self._boards)[0].draw() if self._boards else self._sizes_plot()

    def _sizes_plot(self) -> Chart:
        """The copies of each card, or with no deck the rows of each table."""
        from reports.charts.common import interval_plot
        from reports.stats.estimates import Estimate

        if deck := self._read.get(DECK):
            rows = sorted(deck.rows, key=copies, reverse=True)
            sizes = {str(row["name"]): copies(row) for row in rows[:_MOST_BARS]}
            axis = "Copies" + f" of the {_MOST_BARS} commonest" * (len(rows) > _MOST_BARS)
        else:
            sizes, axis = {name: len(one.rows) for name, one in self._read.items()}, "Rows"
        bars = [(name, Estimate(size, size, size)) for name, size in sizes.items()]
        title = self._size(DECK) if deck else listed(map(self._size, self._read))
        return interval_plot(title, bars, axis, unit="number", bars=True)

    def _columns(self, name: str) -> list[Column]:
        return columns_in_use(self._read[name], self._schemas[name])

    def _rows(self, name: str) -> list[dict[str, object]]:
        columns = self._columns(name)
        return [
            {column.name.lower(): row.get(column.name) for column in columns}
            for row in self._read[name].rows
        ]

    def _size(self, name: str) -> str:
        if name != DECK:
            size = len(self._read[name].rows)
            return f"{size:,} {self._schemas[name].noun if size == 1 else name.replace('_', ' ')}"
        rows = [row for row in self._read[name].rows if copies(row)]
        return f"{count(sum(map(copies, rows)), 'card')}, with {count(len(rows), 'name')}"

    def _listed(self, name: str) -> list[Block]:
        table = self._read[name]
        cells: list[list[Any]] = [
            [cell if type(cell) is int else as_text(cell) for cell in row.values()]
            for row in self._rows(name)
        ]
        blocks: list[Block] = [DataTable([column.name for column in self._columns(name)], cells)]
        if table.spare:
            blocks.append(Note(f"Not dealt: {listed(str(row['name']) for row in table.spare)}."))
        return [*blocks, *map(Note, table.notes)]

    def _meanings(self, name: str) -> DataTable:
        schema = self._schemas[name]
        meanings = [[column.name, _meaning(column, schema)] for column in self._columns(name)]
        return DataTable(["Column", "Holds"], meanings, prose=True)

    def _document(self) -> Document:
        game, deck = self._game, self._read.get(DECK)
        others = [name for name in self._read if name != DECK]
        sections = [Section("Columns", [self._meanings(DECK)])] if deck else []
        for name in others:
            is_file = name in self._yours or isinstance(
                game.tables[name].kept.source, str | PathLike
            )
            title = name.replace("_", " ").capitalize() + f": {self._read[name].origin}" * is_file
            sections.append(Section(title, [*self._listed(name), self._meanings(name)]))
        if deck and self._source in _SOURCES:
            advice = (
                "Its cards follow from the rules, so change those with --set."
                if callable(game.deck)
                else "Write it out with --out cards.xlsx, edit it, and play it with "
                "--deck cards.xlsx."
            )
            sections.append(Section("Source", [f"{_SOURCES[self._source]} {advice}"]))
        for name, board in self._boards.items():
            advice = (
                f"It has {size_of(board)}. To see it, add --out {name}.png or --out {name}.html."
            )
            sections.append(Section(name.replace("_", " ").capitalize(), [advice]))
        if others:
            name, last = others[0], self._columns(others[0])[-1].name
            advice = (
                f'Change a cell with --set "{name}.{self._read[name].rows[0]["name"]}.{last}=...", '
                f"or a whole table with --set {name}=mine.csv. Or write them all out with "
                "--out tables.xlsx, edit that, and play it with --deck tables.xlsx."
            )
            sections.append(Section("To change them", [advice]))
        own = "its own tables" if others else "its own deck"
        yours = dict.fromkeys(one.origin for name, one in self._read.items() if name in self._yours)
        headline = "; ".join(map(self._size, self._read)) + "."
        lead = [*plots_of(self._boards), *(self._listed(DECK) if deck else [])]
        return Document(game.title or game.name, " · ".join(yours) or own, headline, lead, sections)


def _meaning(column: Column, schema: Schema) -> str:
    one = column.item or column
    choices = choices_of(one.kind) if one.kind is not bool else None
    several = "Any" if column.item else "One"
    implied = {NAME: f"The {schema.noun}'s name", COUNT: "Copies" + " in the deck" * schema.is_deck}
    parts = [next((text for own, text in implied.items() if own is column), column.meaning)]
    parts += [f"{several} of: {', '.join(choices)}"] if choices else []
    parts += [f"{several} of the {one.link.table}"] if one.link else []
    parts.append("" if column.required and not column.item else "May be empty")
    return " ".join(f"{part.rstrip('.')}." for part in parts if part)
