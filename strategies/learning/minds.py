"""Making the records that the network runs on, for one variant of a game."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate import Moves, Pile, Table
from simulate.compiler import compiled
from simulate.model.game import MOST_KINDS
from simulate.model.moves import MOST_MOVES
from simulate.model.variant import Variant
from simulate.play.arrays import dtype_of
from simulate.records.live import new
from simulate.records.routine import Routine
from simulate.records.shapes import shape_of
from simulate.records.vectors import Term
from strategies.learning import network
from strategies.learning.cells import ALWAYS, Cell, Numbers, cells_of
from strategies.learning.inputs import MOVE, Form, Input, Inputs, Weights, of_move
from strategies.learning.network import Decision, Mind, Network, Option, Reader, Single, think
from strategies.learning.survey import card_columns

COPIES_VALUE = np.log2(1 + np.arange(256))
MOVE_SOURCES = {"": 0, "card": network.CARD, "target": network.TARGET, "amount": network.AMOUNT}
FLOAT_SOURCES = {"d": network.DOUBLE, "f": network.SINGLE}


@cache
def routine(function: Callable[..., int], *records: type) -> Routine:
    """Compiled once for all games, since their records begin alike."""
    return compiled(function, [shape_of(record) for record in records])


def new_network(variant: Variant, inputs: Inputs, weights: Weights) -> Any:
    """It uses the weights where they lie, so it follows their training."""
    game, seats = variant.game, variant.seats
    placed = list(zip(inputs.each, inputs.starts, strict=False))
    by_seat = [cells_of(game, seats, seat, inputs.cards) for seat in range(seats)]
    # A metric may have gone from the state since the inputs were chosen.
    of_view = [(one, row) for one, row in placed if not of_move(one) and one.path in by_seat[0]]
    counts = [
        _reader(one, row) | {"source": network.COUNTS}
        for one, row in placed
        if one.form in (Form.OWNED, Form.BOX)
    ]

    def readers(cells: dict[str, Cell], *, is_extra: bool) -> list[dict[str, Any]]:
        return [
            _reader(one, row) | _located(cells[one.path])
            for one, row in of_view
            if cells[one.path].is_extra == is_extra
        ]

    view_readers = [one for cells in by_seat for one in readers(cells, is_extra=False) + counts]
    by_kind: list[list[dict[str, Any]]] = [[] for _ in range(MOST_KINDS + 1)]
    columns: list[float] = []
    for one, row in placed:
        if of_move(one):
            kind, field, column, *_ = [*one.path.removeprefix(MOVE).split("."), "", ""]
            where = {"source": MOVE_SOURCES[field], "offset": len(columns), "place": one.low}
            by_kind[game.kinds[kind]].append(_reader(one, row) | where)
            if one.form == Form.COLUMN:
                values = card_columns(variant).get(column, np.zeros(len(variant.rows)))
                limit = network.LARGEST_SCALED
                columns += list(np.nan_to_num(values * one.scale).clip(-limit, limit))
    return new(
        shape_of(Network),
        seats=seats,
        cards=len(variant.rows),
        looks_ahead=any(one.form == Form.GAIN for one in inputs.each),
        weights=weights,
        view_readers=_table(view_readers),
        extra_readers=_table(readers(by_seat[0], is_extra=True)),
        move_readers=_table([reader for kind in by_kind for reader in kind]),
        kind_starts=np.cumsum([0, *map(len, by_kind)]),
        columns=np.array(columns),
        copies_value=COPIES_VALUE,
        a_pile=new(shape_of(Pile)),
        a_single=new(shape_of(Single)),
    )


def _reader(one: Input, row: int) -> dict[str, Any]:
    return {
        "form": one.form,
        "row": row,
        "count": one.count,
        "low": one.low,
        "per_step": 1 / one.step,
        "scale": one.scale,
        "length_at": ALWAYS,
    }


def _located(cell: Cell) -> dict[str, Any]:
    where = {"offset": cell.offset, "length_at": cell.length_at, "place": cell.place}
    if cell.is_pile or cell.shape.code in FLOAT_SOURCES:
        return where | {"source": network.PILE if cell.is_pile else FLOAT_SOURCES[cell.shape.code]}
    bits = 8 * cell.shape.size
    return where | {
        "source": network.INTEGER,
        "offset": cell.offset // 8 * 8,
        "shift": cell.offset % 8 * 8,
        "mask": -1 if bits == 64 else (1 << bits) - 1,
        "sign": 1 << bits - 1 if cell.shape.code in "bhi" else 0,
    }


def _table(readers: Sequence[dict[str, Any]]) -> NDArray[Any]:
    dtype = dtype_of(shape_of(Reader))
    names = dtype.names or ()
    return np.array([tuple(reader.get(name, 0) for name in names) for reader in readers], dtype)


def room_for(record: type, count: int) -> NDArray[np.uint8]:
    """Zeroed records for a Shared field. Memory that is never reached costs nothing."""
    return np.zeros(count * shape_of(record).size, np.uint8)


def new_mind(
    built: Any, record: type[Mind] = Mind, decisions: int = 1, terms: int = 0, **fields: object
) -> Any:
    """With room for so many earlier decisions and terms, and for the largest decision after."""
    readers = max(np.diff(list(built.kind_starts)))
    largest = len(built.weights) + 3 * readers * MOST_MOVES + 1
    return new(
        shape_of(record),
        think=routine(think, Mind, Table, Moves),
        network=built,
        numbers=new(shape_of(Numbers)),
        most_terms=terms,
        terms=room_for(Term, terms + largest),
        options=room_for(Option, terms + MOST_MOVES),
        decisions=room_for(Decision, decisions),
        gains=np.zeros(MOST_MOVES),
        copies=np.zeros(built.cards, np.int32),
        **{"sharpness": 1.0} | fields,
    )
