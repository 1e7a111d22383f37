"""The designer's deck: one reader and one writer for every game whose cards are a sheet."""

from simulate.decks.changes import change_cells
from simulate.decks.files import Sheets, decode, read_grids
from simulate.decks.grid import CellGrid
from simulate.decks.reader import DeckSource, read_counts, read_deck
from simulate.decks.schema import MAX_CARDS, REQUIRED, Column, Deck, Schema
from simulate.decks.writer import write_deck

__all__ = [
    "MAX_CARDS",
    "REQUIRED",
    "CellGrid",
    "Column",
    "Deck",
    "DeckSource",
    "Schema",
    "Sheets",
    "change_cells",
    "decode",
    "read_counts",
    "read_deck",
    "read_grids",
    "write_deck",
]
