"""The designer's sheets: one reader and one writer for the deck and for every other table."""

from simulate.decks.changes import change_cells
from simulate.decks.files import Sheets, Snapshot, decode, read_grids
from simulate.decks.grid import CellGrid
from simulate.decks.reader import DeckSource, read_counts, read_deck
from simulate.decks.schema import MAX_CARDS, REQUIRED, Column, Deck, Schema
from simulate.decks.writer import write_deck, write_tables

__all__ = [
    "MAX_CARDS",
    "REQUIRED",
    "CellGrid",
    "Column",
    "Deck",
    "DeckSource",
    "Schema",
    "Sheets",
    "Snapshot",
    "change_cells",
    "decode",
    "read_counts",
    "read_deck",
    "read_grids",
    "write_deck",
    "write_tables",
]
