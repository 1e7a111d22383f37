"""A game of one choice a seat, whose odds are written in its rules, so every answer is known."""

from enum import IntEnum, auto

import evenhand as eh


class Call(IntEnum):
    STEADY = auto()
    BOLD = auto()


class End(IntEnum):
    ROLLED = auto()


class Rules(eh.GameRules):
    edge: int = eh.stated(0, "Points by which seat 0 is favoured", -50, 50)
    head_start: int = eh.invented(0, "Points that seat 0 gives up", -50, 50, compensates=True)
    edge_counts: bool = eh.interpreted(True, "Whether the edge applies")
    bold: int = eh.stated(-20, "Points that a bold call is worth", -50, 50)
    bold_edge: int = eh.stated(0, "Points more for seat 0 if it and seat 1 are bold", -50, 50)
    stall: float = eh.stated(0.0, "Chance that a game is abandoned", 0, 1)
    together: bool = eh.stated(False, "Whether all play as one team")
    level: int = eh.stated(1, "Training level", 1, 3, harder=True)
    pace: float = eh.invented(1.0, "How slow the team is", 0, 1000, harder=True)
    search_sees: bool = eh.stated(True, "Whether `search` knows when to be bold")
    brittle: bool = eh.stated(False, "Whether the game fails if the edge does not count")
    swapped: bool = eh.stated(False, "Whether levels 2 and 3 change places at a table of 3")


class State(eh.Table):
    bold: eh.Seats[bool]


def set_up(state, rules):
    if rules.brittle and not rules.edge_counts:
        raise ValueError("no edge")
    state.begin_turn(0)


def list_moves(state, rules, moves):
    moves.add(Call.STEADY)
    moves.add(Call.BOLD)


def half_win_pace(level, seats, swapped):
    return seats * 2.0 / (5 - level if swapped and seats == 3 and level > 1 else level)


def apply(state, rules, move):
    state.bold[state.to_move] = move.kind == Call.BOLD
    if state.next_seat:
        state.begin_turn(state.next_seat)
    elif state.chance.random() < rules.stall:
        state.finish(eh.UNFINISHED)
    elif rules.together:
        odds = (rules.pace / half_win_pace(rules.level, rules.seats, rules.swapped)) ** 6
        state.finish(End.ROLLED, 0 if state.chance.random() < 1 / (1 + odds) else eh.NOBODY)
    else:
        points = rules.edge * rules.edge_counts - rules.head_start
        points += rules.bold * (int(state.bold[0]) - int(state.bold[1]))
        points += rules.bold_edge * (state.bold[0] and state.bold[1])
        first = state.chance.random() < 1 / rules.seats + points / 100
        state.finish(End.ROLLED, 0 if first else 1 + state.chance.below(rules.seats - 1))


def greedy(view, moves, rng):
    return 0


def search(view, moves, rng, rules):
    return len(moves) - 1 if rules.bold > 0 and rules.search_sees else 0


GAME = eh.Game(
    name="loaded-dice",
    state=State,
    rules=Rules,
    kinds=Call,
    ends=End,
    seats=range(2, 4),
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    sides=lambda rules: [0 if rules.together else seat for seat in range(rules.seats)],
    strategies=(greedy, search),
)
