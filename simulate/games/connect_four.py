"""Connect four.

Two seats take turns to drop a disc into a column of an upright grid. Four of one seat's discs in a
line, in any direction, win. A full grid without a line is a draw.
"""

from enum import IntEnum, auto
from typing import Annotated

from simulate import Array, Game, GameRules, Int8, Move, Moves, Table, stated

LONGEST_SIDE = 20
# An empty border round the grid ends every line, so nothing has to look for the edge.
FRAME = LONGEST_SIDE + 2


class Kind(IntEnum):
    DROP = auto()


class End(IntEnum):
    LINE = auto()
    DRAW = auto()


class Rules(GameRules):
    rows: int = stated(6, "Rows of the grid", 1, LONGEST_SIDE)
    columns: int = stated(7, "Columns of the grid", 1, LONGEST_SIDE)
    connect: int = stated(4, "Discs in a line that win", 1, LONGEST_SIDE)


class State(Table):
    discs: Annotated[
        Array[Array[Int8]], FRAME, FRAME
    ]  # By column and row, from 1: the seat plus 1.
    heights: Annotated[Array[Int8], FRAME]


def check(rules: Rules) -> None:
    if rules.connect > max(rules.rows, rules.columns):
        raise ValueError(
            f"connect ({rules.connect}) is longer than any line in "
            f"{rules.rows} rows and {rules.columns} columns"
        )


def set_up(state: State, rules: Rules) -> None:
    state.begin_turn(0)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    for column in range(1, rules.columns + 1):
        if state.heights[column] < rules.rows:
            moves.add(Kind.DROP, target=column)


def run_from(state: State, seat: int, column: int, row: int, across: int, up: int) -> int:
    """How many of a seat's discs follow on from a cell, in one direction."""
    length = 0
    while state.discs[column + across][row + up] == seat + 1:
        column, row, length = column + across, row + up, length + 1
    return length


def longest_line(state: State, seat: int, column: int, row: int) -> int:
    """The longest line that a seat's disc in this cell is part of."""
    return 1 + max(
        run_from(state, seat, column, row, 0, -1),
        run_from(state, seat, column, row, 1, 0) + run_from(state, seat, column, row, -1, 0),
        run_from(state, seat, column, row, 1, 1) + run_from(state, seat, column, row, -1, -1),
        run_from(state, seat, column, row, 1, -1) + run_from(state, seat, column, row, -1, 1),
    )


def apply(state: State, rules: Rules, move: Move) -> None:
    column, row = move.target, state.heights[move.target] + 1
    state.heights[column] = row
    state.discs[column][row] = state.to_move + 1
    has_enough = state.turns >= 2 * rules.connect - 1
    if has_enough and longest_line(state, state.to_move, column, row) >= rules.connect:
        state.finish(End.LINE, winner=state.to_move)
    elif state.turns == rules.rows * rules.columns:
        state.finish(End.DRAW)
    else:
        state.begin_turn(state.next_seat)


def describe(state: State, rules: Rules, move: Move) -> str:
    return f"drops {'XO'[state.to_move]} into column {move.target}"


def picture(state: State, rules: Rules) -> str:
    columns = state.discs[1 : rules.columns + 1]
    return "\n".join(
        " ".join(".XO"[column[row]] for column in columns) for row in range(rules.rows, 0, -1)
    )


GAME = Game(
    name="connect-four",
    title="Connect four",
    credit="Howard Wexler and Ned Strongin, 1974.",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    check=check,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    describe=describe,
    picture=picture,
    seconds_per_turn=6,
)
