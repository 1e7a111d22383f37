"""A variant's maps as plots, coloured by any value of their places and links."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any

from reports.documents.document import Plot
from reports.stats.boards import Drawing
from reports.text.wording import Unit, count, spaced
from simulate.decks.cells import named
from simulate.errors import InputError, unknown
from simulate.model.maps.building import Board
from simulate.records.shapes import cells_of

if TYPE_CHECKING:
    from reports.charts.board import Shading
    from reports.charts.common import Chart

Values = str | Mapping[str, float] | None
"""The name of a column, or a number for each of some rows, by their names."""


def size_of(board: Board) -> str:
    if board.tile:
        return count(len(board.places), "cell")
    return f"{count(len(board.places), 'place')} and {count(len(board.links), 'link')}"


def drawing_of(board: Board, tables: Sequence[str] = ()) -> Drawing:
    names, ends = [place.name for place in board.places], [link[:2] for link in board.links]
    links = [row.name for *_, row in board.links if row is not None]
    return Drawing(names, ends, board.points, board.tile, links, tables)


def plots_of(boards: Mapping[str, Board]) -> list[Plot]:
    """Each is named after its field of the rules."""
    return [
        Plot(name, f"The {spaced(name)}, with {size_of(board)}.", partial(draw, name, board))
        for name, board in boards.items()
    ]


def draw(
    name: str,
    board: Board,
    places: Values = None,
    links: Values = None,
    *,
    title: str | None = None,
    label: str = "",
    unit: Unit = "number",
) -> Chart:
    """`label` and `unit` are for values that are not a column."""
    from reports.charts.board import board_chart

    rows = [row for *_, row in board.links]
    if links is not None and not (rows and all(rows)):
        raise InputError(f"`{name}` has no table of links, so only its places can be coloured.")
    return board_chart(
        title or f"{spaced(name).capitalize()}: {size_of(board)}",
        drawing_of(board),
        _shading(board.places, places, label, unit),
        _shading(rows, links, label, unit),
    )


def _shading(rows: Sequence[Any], values: Values, label: str, unit: Unit) -> Shading | None:
    from reports.charts.board import Shading

    if values is None:
        return None
    table: Any = type(rows[0])
    if isinstance(values, str):
        columns = [
            name
            for name in cells_of(table).fields
            if name[0] != "_"
            and any(type(getattr(row, name)) in (int, float, bool) for row in rows)
        ]
        if (column := named(values, columns)) is None:
            raise unknown(f"{table.__name__} column of numbers", values, columns)
        cells = {at: getattr(row, column) for at, row in enumerate(rows)}
        numbers = {at: float(cell) for at, cell in cells.items() if cell is not None}
        return Shading(numbers, f"{table.__name__}: {spaced(column)}")
    positions, numbers = {row.name: at for at, row in enumerate(rows)}, {}
    for word, value in dict(values).items():
        if (name := str(word) if str(word) in positions else named(str(word), positions)) is None:
            raise unknown(table.__name__, str(word), positions)
        if not isinstance(value, Real):
            raise InputError(f"The value for {name!r} must be a number, not {value!r}.")
        numbers[positions[name]] = float(value)
    return Shading(numbers, label, unit)
