"""Tiny games whose best play is known. They are quick enough to run as Python."""

from enum import IntEnum, auto

import evenhand as eh


class End(IntEnum):
    DONE = auto()


class Sign(IntEnum):
    ROCK = 0
    PAPER = 1
    SCISSORS = 2


class Throws(eh.Table):
    signs: eh.Seats[int]


def begin(state, rules):
    state.begin_turn(0)


def list_signs(state, rules, moves):
    for sign in range(3):
        moves.add(sign)


def throw(state, rules, move):
    state.signs[state.to_move] = move.kind
    if state.to_move == 0:
        state.begin_turn(1)
    else:
        state.finish(End.DONE, (eh.NOBODY, 0, 1)[(state.signs[0] - state.signs[1]) % 3])


def rock(view, moves, rng):
    return 0


def paper(view, moves, rng):
    return 1


def scissors(view, moves, rng):
    return 2


ROSHAMBO = eh.Game(
    name="roshambo",
    state=Throws,
    kinds=Sign,
    ends=End,
    set_up=begin,
    list_moves=list_signs,
    apply=throw,
    strategies=(rock, paper, scissors),
)


class Pace(IntEnum):
    WALK = auto()
    RUN = auto()
    REST = auto()


class Track(eh.Table):
    steps: eh.Seats[int]


class RaceRules(eh.GameRules):
    goal: int = eh.stated(6, "Steps that win", 1, 10**6)
    teams: int = eh.stated(0, "Sides, or 0 for one a seat", 0, 4)
    scale: float = eh.stated(1.0, "What a step counts for in progress", 1e-9, 1e9)
    max_turns: int = eh.stated(30, "Turns before the race is called off", 1, 10**6)


def list_paces(state, rules, moves):
    moves.add(Pace.WALK)
    moves.add(Pace.RUN)
    moves.add(Pace.REST)


def go(state, rules, move):
    """Walking gains a step and running one to three. Resting sends everyone back to the start."""
    if move.kind == Pace.REST:
        state.steps.fill(0)
    else:
        state.steps[state.to_move] += 1 if move.kind == Pace.WALK else state.chance.roll(3)
    if state.steps[state.to_move] >= rules.goal:
        state.finish(End.DONE, state.to_move)
    state.begin_turn(state.next_seat)


def walker(view, moves, rng):
    return 0


def runner(view, moves, rng):
    return next((index for index, move in enumerate(moves) if move.kind == Pace.RUN), 0)


def race(**changes):
    parts = {
        "name": "race",
        "state": Track,
        "rules": RaceRules,
        "kinds": Pace,
        "ends": End,
        "seats": range(1, 5),
        "default_seats": 2,
        "set_up": begin,
        "list_moves": list_paces,
        "apply": go,
        "score": lambda state, rules, seat: state.steps[seat],
        "progress": lambda state, rules, seat: state.steps[seat] * rules.scale,
        "sides": lambda rules: [seat % (rules.teams or 4) for seat in range(rules.seats)],
        "strategies": (walker, runner),
    }
    return eh.Game(**parts | changes)


RACE = race()
