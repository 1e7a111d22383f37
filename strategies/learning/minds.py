"""Making the records that the network runs on, for one variant of a game."""

import itertools
from collections.abc import Callable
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
from simulate.records.live import new
from simulate.records.routine import Routine
from simulate.records.shapes import shape_of
from simulate.records.vectors import WIDTH, Term
from strategies.learning.aims import LENGTHS
from strategies.learning.cells import ALWAYS, Numbers, cells_of
from strategies.learning.columns import columns_of
from strategies.learning.inputs import COLUMN_OF, MOVE, Form, Input, Inputs, Weights, of_move
from strategies.learning.locating import (
    Fields,
    located,
    located_aim,
    located_items,
    reader_table,
    view_readers,
)
from strategies.learning.network import (
    Decision,
    Mind,
    Network,
    Option,
    decide,
    judge,
    look,
    shortlist,
)
from strategies.learning.readers import AIM, COUNTS, NOWHERE, Found, Gains, Single
from strategies.learning.survey import MOST_TALLIED

MOST_FOUND = 1024  # Things of one aim in a view.
COPIES_VALUE = np.log2(1 + np.arange(256))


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
    aims: list[Fields] = []
    aim_rows: list[int] = []
    gain_rows = {form: [0] * (MOST_KINDS + 1) for form in (Form.GAIN, Form.VALUE)}
    for one, row in zip(inputs.each, inputs.starts, strict=False):
        if one.form == Form.AIM:
            aim_rows.append(row)
            for seat, readers in enumerate(of_seats if one.aim else ()):
                readers.append(_reader(one, row) | {"source": AIM, "column": len(aims)})
                aims += [located_aim(variant, one, one.aim, seat)] if one.aim else []
            continue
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
        if one.form in gain_rows:
            gain_rows[one.form][game.kinds[kind]] = row
        elif of_move(one):
            of_kinds[game.kinds[kind]].append(reader)
        elif one.form in (Form.OWNED, Form.BOX, Form.OWN_SEAT):
            for readers in of_seats:
                readers.append(
                    reader | {"source": NOWHERE if one.form == Form.OWN_SEAT else COUNTS}
                )
        elif one.form == Form.TALLY:
            for readers, cells in zip(of_seats, by_seat, strict=True):
                readers.append(reader | located_items(path, cells))
        elif path in by_seat[0]:  # A metric or a row may have gone since the inputs were chosen.
            homes = [extras] if by_seat[0][path].is_extra else of_seats
            for readers, cells in zip(homes, by_seat, strict=False):
                readers.append(reader | located(cells[path]))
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
        first_aim_row=aim_rows[0] if aim_rows else 0,
        aim_shift=aim_rows[len(aim_rows) // 2] - aim_rows[0] if aim_rows else 0,
        view_readers=[
            view_readers(own, aims, cells) for own, cells in zip(of_seats, by_seat, strict=True)
        ],
        aims=aims,
        extra_readers=reader_table(extras),
        move_readers=list(itertools.chain(*of_kinds)),
        kind_starts=np.cumsum([0, *map(len, of_kinds)]),
        progress_rows=gain_rows[Form.GAIN],
        value_rows=gain_rows[Form.VALUE],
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


def room_for(record: type, count: int) -> NDArray[np.uint8]:
    """Zeroed records for a Shared field. Memory that is never reached costs nothing."""
    return np.zeros(count * shape_of(record).size, np.uint8)


def new_mind(
    built: Any, record: type[Mind] = Mind, decisions: int = 1, terms: int = 0, **fields: object
) -> Any:
    """With room for so many earlier decisions and terms, and for the largest decision after."""
    readers = max(np.diff(list(built.kind_starts)))
    changes = (len(built.critic) - built.first_aim_row) * MOST_MOVES * bool(built.aim_shift)
    largest = 4 * len(built.critic) + (8 * readers + 3) * MOST_MOVES + changes + 1
    of_views = len(built.view_readers[0].readers) + len(built.extra_readers) + 1
    spare = [LENGTHS * len(aim.arc_starts) + len(aim.owners) + len(aim.needs) for aim in built.aims]
    return new(
        shape_of(record),
        look=routine(look, Mind, Table, Moves),
        judge=routine(judge, Mind, Table, Table),
        shortlist=routine(shortlist, Mind, Table, Moves),
        decide=routine(decide, Mind, Table, Moves),
        network=built,
        cards=built.cards,
        columns=np.array(list(built.columns)),
        copies_value=COPIES_VALUE,
        copies=np.zeros(max(built.cards, MOST_TALLIED), np.int32),
        numbers=new(shape_of(Numbers)),
        most_terms=terms,
        terms=room_for(Term, terms + largest),
        starts=np.zeros(of_views, np.int32),
        last_read=np.zeros(of_views, np.int64),
        aims=built.aims,
        spare=np.zeros(max(spare, default=0), np.int32),
        found=room_for(Found, MOST_FOUND),
        aim_changes=room_for(Term, changes),
        options=room_for(Option, terms + MOST_MOVES),
        decisions=room_for(Decision, decisions),
        gains=room_for(Gains, MOST_MOVES),
        units=room_for(Term, WIDTH + 1),
        best_of_kind=np.zeros(MOST_KINDS + 1),
        a_pile=new(shape_of(Pile)),
        a_single=new(shape_of(Single)),
        **{"sharpness": 1.0} | fields,
    )
