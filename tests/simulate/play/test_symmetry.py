"""Ties go by lot: in a game in which nothing favours anyone, nothing is favoured."""

from enum import IntEnum

import pytest
from scipy.stats import chisquare

import evenhand as eh

UNLIKELY = 1e-4


class Kind(IntEnum):
    POINT = 0


class End(IntEnum):
    VOTED = 0


class State(eh.Table):
    votes: eh.Seats[int]
    choice: int = eh.metric("the last move chosen, of three that do the same")


def set_up(state, rules):
    state.begin_turn(0)


def list_moves(state, rules, moves):
    for target in range(3):
        moves.add(Kind.POINT, target=target)


def apply(state, rules, move):
    state.choice = move.target
    for seat in range(rules.seats):
        state.votes[seat] = state.chance.roll(2)
    state.finish(End.VOTED, winner=eh.HIGHEST_SCORE)


def score(state, rules, seat):
    return state.votes[seat]


EVEN = eh.Game(
    name="even",
    seats=3,
    state=State,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    progress=score,
)


@pytest.mark.parametrize("player", ["random", "greedy", "search:playouts=6"])
def test_no_seat_and_no_move_gets_the_ties(player):
    run = eh.run(EVEN, player, games=600, seed=1, interpreted=True)
    wins = run.seats.groupby("seat")["win"].sum()
    assert (run.seats["win"] == 0.5).any()
    assert wins.sum() == pytest.approx(600)
    assert chisquare(wins).pvalue > UNLIKELY
    assert (
        chisquare(run.games["choice"].value_counts().reindex(range(3), fill_value=0)).pvalue
        > UNLIKELY
    )
