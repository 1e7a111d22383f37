"""A user's game whose result turns on the last bits of a sum of floats."""

from enum import IntEnum, auto

import evenhand as eh


class Kind(IntEnum):
    THROW = auto()
    PASS = auto()


class End(IntEnum):
    REACHED = auto()


class Rules(eh.GameRules):
    goal: int = eh.stated(3, "Points that win", low=1, high=9)


class State(eh.Table):
    points: eh.Seats[float]
    best: float = eh.metric("The winner's points")


def set_up(state: State, rules: Rules) -> None:
    state.begin_turn(0)


def list_moves(state: State, rules: Rules, moves: eh.Moves) -> None:
    moves.add(Kind.THROW)
    moves.add(Kind.PASS)


def apply(state: State, rules: Rules, move: eh.Move) -> None:
    seat = state.to_move
    if move.kind == Kind.THROW:
        state.points[seat] += sum([state.chance.roll(3) / 10 for _ in range(5)])
    if state.points[seat] >= rules.goal:
        state.best = state.points[seat]
        state.finish(End.REACHED, winner=seat)
    state.begin_turn(state.next_seat)


GAME = eh.Game(
    name="darts",
    seats=2,
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
)
