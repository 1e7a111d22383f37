"""The engine. What is exported here is all that a game is written with."""

from simulate.model.card_text import CardText
from simulate.model.cards import GameCard
from simulate.model.columns import CardName, column
from simulate.model.components import sheet
from simulate.model.game import Game
from simulate.model.goals import Goal
from simulate.model.kinds import Kinds, SeatNumber, names
from simulate.model.maps.building import grid_cells
from simulate.model.maps.graph import NO_PATH, DiagonalGrid, HexGrid, Map, SquareGrid
from simulate.model.measures import label, metric, series
from simulate.model.moves import NO_MOVE, Move, Moves
from simulate.model.pieces import InPlay, Piece, Supply
from simulate.model.piles import HIDDEN, NO_CARD, CardNumber, DrawPile, Hand, Holds, OwnDeck, Pile
from simulate.model.rules import GameRules, interpreted, invented, stated
from simulate.model.secrets import SeenIf
from simulate.model.strategy import Strategy
from simulate.model.streams import Stream
from simulate.model.table import HIGHEST_SCORE, LOWEST_SCORE, NOBODY, UNFINISHED, Table
from simulate.play.referee import Referee
from simulate.records.components import Component, Components, Each
from simulate.records.declare import (
    Array,
    Float32,
    Int8,
    Int16,
    Int32,
    List,
    Record,
    Seats,
    Seen,
    Shared,
)
from simulate.values import Between

__all__ = [
    "HIDDEN",
    "HIGHEST_SCORE",
    "LOWEST_SCORE",
    "NOBODY",
    "NO_CARD",
    "NO_MOVE",
    "NO_PATH",
    "UNFINISHED",
    "Array",
    "Between",
    "CardName",
    "CardNumber",
    "CardText",
    "Component",
    "Components",
    "DiagonalGrid",
    "DrawPile",
    "Each",
    "Float32",
    "Game",
    "GameCard",
    "GameRules",
    "Goal",
    "Hand",
    "HexGrid",
    "Holds",
    "InPlay",
    "Int8",
    "Int16",
    "Int32",
    "Kinds",
    "List",
    "Map",
    "Move",
    "Moves",
    "OwnDeck",
    "Piece",
    "Pile",
    "Record",
    "Referee",
    "SeatNumber",
    "Seats",
    "Seen",
    "SeenIf",
    "Shared",
    "SquareGrid",
    "Strategy",
    "Stream",
    "Supply",
    "Table",
    "column",
    "grid_cells",
    "interpreted",
    "invented",
    "label",
    "metric",
    "names",
    "series",
    "sheet",
    "stated",
]
