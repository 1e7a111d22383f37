"""Metrics of a seat, metrics that may not happen, and series."""

from dataclasses import replace
from enum import IntEnum

import pytest

import evenhand as eh
from simulate.model.variant import Variant
from simulate.play.setup import new_referee

Kind = IntEnum("Kind", "ROLL")
End = IntEnum("End", "DONE")


class Seat(eh.Record):
    total: eh.Int16 = eh.series("Pips so far")
    pips: int = eh.metric("pips rolled")
    six_on: int = eh.metric("the turn of the seat's six", missing=-1)


class State(eh.Table):
    seats: eh.Seats[Seat]
    last: int = eh.series("The last roll")
    one_on: float = eh.metric("the turn of the last one", missing=0)


def roll(state, rules, move):
    me = state.seats[state.to_move]
    state.last = me.pips = me.total = state.chance.roll(6)
    if me.pips == 6:
        me.six_on = state.turns
    if me.pips == 1:
        state.one_on = state.turns
    if state.turns == 2:
        state.finish(End.DONE)
    state.begin_turn(state.next_seat)


def doubled(state, rules, seat):
    """Twice the pips."""
    return 2 * state.seats[seat].pips


GAME = eh.Game(
    name="one-roll",
    state=State,
    kinds=Kind,
    ends=End,
    set_up=lambda state, rules: state.begin_turn(0),
    list_moves=lambda state, rules, moves: moves.add(Kind.ROLL),
    apply=roll,
    series=[doubled],
)


def test_a_metric_is_missing_until_it_is_set():
    result = eh.run(GAME, games=60, seed=1, interpreted=True, jobs=1)
    seats, sixes = result.seats, result.seats.pips == 6
    assert sixes.any()
    assert seats.six_on.notna().equals(sixes)
    assert (seats.six_on[sixes] == seats.seat[sixes] + 1).all()
    assert list(result.games.one_on.notna()) == list(seats.groupby("game").pips.min() == 1)


def test_a_series_reads_a_field_or_a_function():
    variant = Variant(GAME)
    referee, state = new_referee(variant), variant.new_state()
    state.seats[1].total, state.seats[1].pips, state.last = 3, 4, 5
    assert [one[:3] for one in variant.layout.series] == [
        ("total", "Pips so far", True),
        ("last", "The last roll", False),
        ("doubled", "Twice the pips", True),
    ]
    assert [referee.series(state, number, 1) for number in range(3)] == [3, 5, 8]
    assert [referee.series(state, number, 0) for number in range(3)] == [0, 5, 0]


def test_two_columns_cannot_share_a_name():
    class Clashing(State):
        pips: int = eh.metric("all pips")

    with pytest.raises(eh.InputError, match="two columns named `pips`"):
        Variant(replace(GAME, state=Clashing))
