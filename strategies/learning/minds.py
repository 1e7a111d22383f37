"""Making the records that the network runs on, for one variant of a game."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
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
from strategies.learning.inputs import COLUMN_OF, MOVE, Form, Input, Inputs, Weights, of_move
from strategies.learning.network import Decision, Mind, Network, Option, Reader, Single, think
from strategies.learning.survey import card_columns

Fields = dict[str, Any]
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
    by_seat = [cells_of(game, seats, seat, inputs.cards) for seat in range(seats)]
    of_seats: list[list[Fields]] = [[] for _ in by_seat]
    of_kinds: list[list[Fields]] = [[] for _ in range(MOST_KINDS + 1)]
    extras: list[Fields] = []
    sheet, columns = card_columns(variant), list[float]()
    for one, row in zip(inputs.each, inputs.starts, strict=False):
        path, _, column = one.path.partition(COLUMN_OF)
        reader = _reader(one, row) | {"column": len(columns)}
        if column:
            values = sheet.get(column, np.zeros(len(variant.rows))) * one.scale
            columns += list(np.nan_to_num(values).clip(-2, 2))
        if of_move(one):
            kind, _, field = path.removeprefix(MOVE).partition(".")
            where = {"source": MOVE_SOURCES[field], "place": one.low}
            of_kinds[game.kinds[kind]].append(reader | where)
        elif one.form in (Form.OWNED, Form.BOX):
            for readers in of_seats:
                readers.append(reader | {"source": network.COUNTS})
        elif path in by_seat[0]:  # A metric may have gone since the inputs were chosen.
            homes = [extras] if by_seat[0][path].is_extra else of_seats
            for readers, cells in zip(homes, by_seat, strict=False):
                readers.append(reader | _located(cells[path]))
    return new(
        shape_of(Network),
        seats=seats,
        cards=len(variant.rows),
        looks_ahead=any(one.form == Form.GAIN for one in inputs.each),
        weights=weights,
        view_readers=_table(chain(*of_seats)),
        extra_readers=_table(extras),
        move_readers=_table(chain(*of_kinds)),
        kind_starts=np.cumsum([0, *map(len, of_kinds)]),
        columns=np.array(columns),
        copies_value=COPIES_VALUE,
        a_pile=new(shape_of(Pile)),
        a_single=new(shape_of(Single)),
    )


def _reader(one: Input, row: int) -> Fields:
    return {
        "form": one.form,
        "row": row,
        "count": one.count,
        "low": one.low,
        "per_step": 1 / one.step,
        "scale": one.scale,
        "length_at": ALWAYS,
    }


def _located(cell: Cell) -> Fields:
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


def _table(readers: Iterable[Fields]) -> NDArray[Any]:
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
