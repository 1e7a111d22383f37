"""From a variant's tables to its maps: who is linked to whom, and where each place lies."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

import numpy as np

from simulate.errors import InputError
from simulate.model.maps.graph import NO_CELL, NO_PATH, DiagonalGrid, Grid, HexGrid, Map
from simulate.records.components import Rows
from simulate.records.shapes import Items, cells_of, hints_of

MOST_PLACES = 2_500  # The table of distances grows with the square.
LARGEST_GRID = 1_000_000  # Cells in the rectangle around it.
Point = tuple[float, float]


@dataclass(frozen=True)
class Board:
    """A map as plain data."""

    cls: type[Map[Any, Any]]
    places: Sequence[Any]
    """The rows of its table."""
    links: Sequence[tuple[int, int, Any]]
    """Two places, and the row that links them or else None."""
    points: Sequence[Point] | None
    """Where to draw each place, if its table says."""

    @property
    def tile(self) -> str | None:
        """The shape of a grid's cells."""
        if not issubclass(self.cls, Grid):
            return None
        return "hexagon" if issubclass(self.cls, HexGrid) else "square"


def boards_of(rules: type, rows: Rows) -> dict[str, Board]:
    """Each map and grid that a class of rules declares, by its field."""
    return {
        name: _board(name, hint, rows)
        for name, hint in hints_of(rules).items()
        if isinstance(hint, type) and issubclass(hint, Map)
    }


def _board(name: str, cls: type[Map[Any, Any]], rows: Rows) -> Board:
    if not cls.TABLES:
        raise InputError(f"Say which table `{name}` is made of, as in {cls.__name__}[Place].")
    for table in cls.TABLES:
        if table not in rows:
            raise InputError(
                f"`{name}` is made of {table.__name__}, but the rules have no such table: add a "
                f"field of `Components[{table.__name__}]`."
            )
    table, places = cls.TABLES[0], rows[cls.TABLES[0]]
    if len(places) > MOST_PLACES:
        raise InputError(f"`{name}` has {len(places):,} places. The most is {MOST_PLACES:,}.")
    if issubclass(cls, Grid):
        return _grid(name, cls, places)
    has_points = {"x", "y"} <= _number_columns(table)
    points = [(float(place.x), float(place.y)) for place in places] if has_points else []
    if len(cls.TABLES) == 1:
        links = _listed_links(name, table, places)
    else:
        links = _links_in_table(name, table, cls.TABLES[1], rows[cls.TABLES[1]])
    # Columns that were left empty put every place on one spot.
    return Board(cls, places, links, points if len(set(points)) > 1 else None)


def _number_columns(table: type) -> set[str]:
    fields = cells_of(table).members
    return {field.name for field in fields if hasattr(field.shape, "code")}


def _columns_naming(table: type, named: type, *, lists: bool) -> list[str]:
    return [
        name
        for name, shape, *_ in cells_of(table).members
        if isinstance(shape, Items) == lists
        and getattr(getattr(shape, "item", shape), "table", None) is named
    ]


def _links_in_table(
    name: str, place: type, link: type, rows: Sequence[Any]
) -> list[tuple[int, int, Any]]:
    if len(columns := _columns_naming(link, place, lists=False)) < 2:
        raise InputError(
            f"For `{name}`, a {link.__name__} needs two columns for the places that it links, "
            f"such as `start: {place.__name__}` and `end: {place.__name__}`."
        )
    ends = [(getattr(row, columns[0]), getattr(row, columns[1]), row) for row in rows]
    return [(int(one), int(other), row) for one, other, row in ends if one and other]


def _listed_links(name: str, place: type, places: Sequence[Any]) -> list[tuple[int, int, Any]]:
    if len(columns := _columns_naming(place, place, lists=True)) != 1:
        raise InputError(
            f"For `{name}`, a {place.__name__} needs just one column such as `neighbours: "
            f"list[{place.__name__}]`. Or name a table of links: Map[{place.__name__}, Route]."
        )
    pairs = {
        (min(int(one), int(other)), max(int(one), int(other)))
        for one in places
        for other in getattr(one, columns[0])
    }
    return [(*pair, None) for pair in sorted(pairs)]


def _grid(name: str, cls: type[Map[Any, Any]], cells: Sequence[Any]) -> Board:
    table, is_hex = cls.TABLES[0], issubclass(cls, HexGrid)
    if any(hints_of(table).get(column) is not int for column in ("row", "column")):
        raise InputError(f"For `{name}`, a {table.__name__} needs `row: int` and `column: int`.")
    found: dict[tuple[int, int], Any] = {}
    for cell in cells:
        if (other := found.setdefault((cell.row, cell.column), cell)) is not cell:
            raise InputError(
                f"In `{name}`, {other.name!r} and {cell.name!r} are both at row {cell.row}, "
                f"column {cell.column}."
            )
    links: list[tuple[int, int, Any]] = []
    for (row, column), cell in found.items():
        # Each link is found from its upper or left end.
        if is_hex:
            below = [column - 1 + row % 2, column + row % 2]
        else:
            below = [column - 1, column, column + 1] if issubclass(cls, DiagonalGrid) else [column]
        beside = [(row, column + 1), *((row + 1, along) for along in below)]
        links += [(int(cell), int(found[spot]), None) for spot in beside if spot in found]
    points = [
        (column + row % 2 / 2, -row * math.sqrt(3) / 2) if is_hex else (column, -row)
        for row, column in found
    ]
    return Board(cls, cells, links, points)


def fields_of(name: str, board: Board) -> dict[str, Any]:
    """What a map's record holds."""
    from scipy.sparse import csgraph, csr_array

    size = len(board.places)
    around: list[list[tuple[int, int]]] = [[] for _ in range(size)]
    for one, other, row in board.links:
        for here, there in {(one, other), (other, one)}:
            around[here].append((there if row is None else int(row), there))
    around = [sorted(links) for links in around]
    ends = np.array([link[:2] for link in board.links], np.int32).reshape(-1, 2).T
    matrix = csr_array((np.ones(ends.shape[1]), (ends[0], ends[1])), shape=(size, size))
    steps: Any = csgraph.shortest_path(matrix, "D", directed=False, unweighted=True) if size else []
    fields = {
        "_places": list(range(size)),
        "_neighbours": [
            sorted({there for _, there in links} - {here}) for here, links in enumerate(around)
        ],
        "_links": [[link for link, _ in links] for links in around],
        "_far_ends": [[there for _, there in links] for links in around],
        "_steps": np.minimum(steps, NO_PATH).astype(np.int32).reshape(-1),
    }
    return fields | (_cells_by_spot(name, board.places) if board.tile and size else {})


def _cells_by_spot(name: str, cells: Sequence[Any]) -> dict[str, Any]:
    spots = np.array([(cell.row, cell.column) for cell in cells])
    first = spots.min(axis=0)
    height, width = map(int, spots.max(axis=0) - first + 1)
    if height * width > LARGEST_GRID:
        raise InputError(
            f"The cells of `{name}` lie over {height:,} rows and {width:,} columns, which is too "
            "far apart: look for a mistyped number."
        )
    table = np.full((height, width), NO_CELL)
    table[tuple((spots - first).T)] = range(len(cells))
    corner = {"_first_row": int(first[0]), "_first_column": int(first[1])}
    return {"_cells": table.reshape(-1), "_width": width} | corner


def grid_cells(
    rows: int,
    columns: int | None = None,
    shape: Literal["rectangle", "rhombus", "hexagon"] = "rectangle",
) -> list[Mapping[str, object]]:
    """The table of a plain board, for `sheet`. A cell is named "c2" by its column and its row.

    For a HexGrid, a "rhombus" shifts each row half a cell on from the last, and a "hexagon" has
    an odd number of rows, the middle one as long as the board is tall.
    """
    columns = rows if columns is None else columns
    if shape not in ("rectangle", "rhombus", "hexagon"):
        raise InputError(f"A grid's shape is 'rectangle', 'rhombus' or 'hexagon', not {shape!r}.")
    if min(rows, columns) < 1 or rows * columns > 2 * MOST_PLACES:
        raise InputError(f"A grid has 1 to {MOST_PLACES:,} cells, not {rows} by {columns}.")
    if shape == "hexagon" and (rows % 2 == 0 or columns != rows):
        raise InputError("A board in the shape of a hexagon takes one odd number, its rows.")
    cells: list[Mapping[str, object]] = []
    for row, along in product(range(rows), range(columns)):
        middle = rows // 2
        if shape != "hexagon" or middle <= row + along <= 3 * middle:
            column = along if shape == "rectangle" else along + row // 2
            cells.append({"name": f"{_letters(along)}{row + 1}", "row": row, "column": column})
    return cells


def _letters(column: int) -> str:
    """As a spreadsheet counts: a to z, and then aa."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("a") + column % 26)
