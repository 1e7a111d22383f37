"""Making the records that the network runs on, for one variant of a game."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate import Moves, Pile, Table
from simulate.compiler import compiled
from simulate.model.game import MOST_KINDS
from simulate.model.kinds import things_of
from simulate.model.moves import MOST_MOVES
from simulate.model.naming import PLAIN_THINGS, names_of
from simulate.model.piles import NamesCard
from simulate.model.variant import Variant
from simulate.play.arrays import dtype_of
from simulate.records.live import new
from simulate.records.routine import Routine
from simulate.records.shapes import shape_of
from simulate.records.vectors import WIDTH, Term
from strategies.learning import reading
from strategies.learning.cells import ALWAYS, Cell, Numbers, cells_of
from strategies.learning.inputs import COLUMN_OF, MOVE, Form, Input, Inputs, Weights, of_move
from strategies.learning.network import Decision, Mind, Network, Option, decide, judge, look
from strategies.learning.reading import Gains, Reader, Single
from strategies.learning.survey import MOST_TALLIED, columns_of

Fields = dict[str, Any]
COPIES_VALUE = np.log2(1 + np.arange(256))
FLOAT_SOURCES = {"d": reading.DOUBLE, "f": reading.SINGLE}


@cache
def routine(function: Callable[..., int], *records: type) -> Routine:
    """Compiled once for all games, since their records begin alike."""
    return compiled(function, [shape_of(record) for record in records])


def new_network(variant: Variant, inputs: Inputs, weights: Weights, **fields: object) -> Any:
    """It uses the weights where they lie, so it follows their training."""
    game, seats = variant.game, variant.seats
    by_seat = [cells_of(variant, seat) for seat in range(seats)]
    of_seats: list[list[Fields]] = [[] for _ in by_seat]
    of_kinds: list[list[Fields]] = [[] for _ in range(MOST_KINDS + 1)]
    extras: list[Fields] = []
    columns: list[float] = []
    for one, row in zip(inputs.each, inputs.starts, strict=False):
        path, _, column = one.path.partition(COLUMN_OF)
        reader = _reader(one, row) | {"column": len(columns)}
        table: type = NamesCard
        kind, _, name = path.removeprefix(MOVE).partition(".")
        if of_move(one) and name:
            things = {thing.name: thing for thing in things_of(game.kinds[kind]) or PLAIN_THINGS}
            if name not in things:  # The kind names something else now.
                continue
            reader, table = (
                reader | {"slot": things[name].slot, "place": int(one.low)},
                things[name].of,
            )
        if column:
            rows = len(names_of(variant, table))
            values = columns_of(variant, table).get(column, np.zeros(rows)) * one.scale
            columns += list(np.nan_to_num(values).clip(-2, 2))
            reader["items"] = rows
        if of_move(one):
            of_kinds[game.kinds[kind]].append(reader)
        elif one.form in (Form.OWNED, Form.BOX, Form.OWN_SEAT):
            for readers in of_seats:
                readers.append(reader | {"source": reading.COUNTS})
        elif one.form == Form.TALLY:
            for readers, cells in zip(of_seats, by_seat, strict=True):
                readers.append(reader | _items(path, cells))
        elif path in by_seat[0]:  # A metric or a row may have gone since the inputs were chosen.
            homes = [extras] if by_seat[0][path].is_extra else of_seats
            for readers, cells in zip(homes, by_seat, strict=False):
                readers.append(reader | _located(cells[path]))
    policy, critic = inputs.networks(weights)
    forms = {one.form for one in inputs.each}
    return new(
        shape_of(Network),
        seats=seats,
        cards=len(variant.rows),
        tries_moves=bool(forms & {Form.GAIN, Form.VALUE}) or not forms,
        has_critic=Form.VALUE in forms or not forms,
        policy=policy,
        critic=critic,
        view_readers=_table(itertools.chain(*of_seats)),
        extra_readers=_table(extras),
        move_readers=list(itertools.chain(*of_kinds)),
        kind_starts=np.cumsum([0, *map(len, of_kinds)]),
        columns=np.array(columns),
        **fields,
    )


def _reader(one: Input, row: int) -> Fields:
    return {
        "form": int(one.form),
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
        return where | {"source": reading.PILE if cell.is_pile else FLOAT_SOURCES[cell.shape.code]}
    bits = 8 * cell.shape.size
    return where | {
        "source": reading.INTEGER,
        "offset": cell.offset // 8 * 8,
        "shift": cell.offset % 8 * 8,
        "mask": -1 if bits == 64 else (1 << bits) - 1,
        "sign": 1 << bits - 1 if cell.shape.code in "bhi" else 0,
    }


def _items(path: str, cells: Mapping[str, Cell]) -> Fields:
    """Where the items of a list or an array lie."""
    count = next(place for place in itertools.count() if f"{path}[{place}]" not in cells)
    if not count:  # Its row has gone.
        return {"source": reading.ITEMS, "items_at": ALWAYS}
    first = cells[f"{path}[0]"]
    return _located(first) | {
        "source": reading.ITEMS,
        "offset": first.offset,
        "stride": first.shape.size,
        "items": count,
        "items_at": first.length_at if f"len({path})" in cells else ALWAYS,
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
    largest = 4 * len(built.critic) + 8 * readers * MOST_MOVES + 1
    return new(
        shape_of(record),
        look=routine(look, Mind, Table, Moves),
        judge=routine(judge, Mind, Table, Table),
        decide=routine(decide, Mind, Table, Moves),
        network=built,
        cards=built.cards,
        columns=np.array(list(built.columns)),
        copies_value=COPIES_VALUE,
        copies=np.zeros(max(built.cards, MOST_TALLIED), np.int32),
        numbers=new(shape_of(Numbers)),
        most_terms=terms,
        terms=room_for(Term, terms + largest),
        starts=np.zeros(len(built.view_readers) + len(built.extra_readers) + 1, np.int32),
        options=room_for(Option, terms + MOST_MOVES),
        decisions=room_for(Decision, decisions),
        gains=room_for(Gains, MOST_MOVES),
        units=room_for(Term, WIDTH + 1),
        best_of_kind=np.zeros(MOST_KINDS + 1),
        a_pile=new(shape_of(Pile)),
        a_single=new(shape_of(Single)),
        **{"sharpness": 1.0} | fields,
    )
