"""Tic-tac-toe.

Two seats take turns to mark a cell of a three by three grid. Three marks in a line win, and a full
grid without a line is a draw.
"""

from enum import IntEnum, auto

from simulate import Game, GameRules, Move, Moves, Seats, Table

# A set of cells is a number with one bit for each. Cell 0 is top left, and cell 8 bottom right.
CELLS = 9
FIRST_WIN = 5  # The earliest turn with a line.
ROWS = (0b000_000_111, 0b000_111_000, 0b111_000_000)
COLUMNS = (0b001_001_001, 0b010_010_010, 0b100_100_100)
DIAGONALS = (0b100_010_001, 0b001_010_100)
LINES = ROWS + COLUMNS + DIAGONALS


class Kind(IntEnum):
    MARK = auto()


class End(IntEnum):
    LINE = auto()
    DRAW = auto()


class State(Table):
    marks: Seats[int]


def set_up(state: State, rules: GameRules) -> None:
    state.begin_turn(0)


def list_moves(state: State, rules: GameRules, moves: Moves) -> None:
    taken = state.marks[0] | state.marks[1]
    for cell in range(CELLS):
        moves.add_if(not taken & 1 << cell, Kind.MARK, target=cell)


def has_line(cells: int) -> bool:
    """Each shift brings the next cell of a line onto its first."""
    rows = cells & cells >> 1 & cells >> 2 & COLUMNS[0]
    columns = cells & cells >> 3 & cells >> 6
    falling, rising = cells & cells >> 4 & cells >> 8, cells & cells >> 2 & cells >> 4 & 0b100
    return rows | columns | falling | rising != 0


def apply(state: State, rules: GameRules, move: Move) -> None:
    state.marks[state.to_move] |= 1 << move.target
    if state.turns >= FIRST_WIN and has_line(state.marks[state.to_move]):
        state.finish(End.LINE, winner=state.to_move)
    elif state.turns == CELLS:
        state.finish(End.DRAW)
    else:
        state.begin_turn(state.next_seat)


def describe(state: State, rules: GameRules, move: Move) -> str:
    row, column = divmod(move.target, 3)
    place = f"{('top', 'middle', 'bottom')[row]} {('left', 'centre', 'right')[column]}"
    return f"puts {'XO'[state.to_move]} in the {'centre' if row == column == 1 else place}"


def picture(state: State, rules: GameRules) -> str:
    crosses, noughts = state.marks
    cells = [
        "X" if crosses >> cell & 1 else "O" if noughts >> cell & 1 else "." for cell in range(CELLS)
    ]
    return "\n".join(" ".join(cells[start : start + 3]) for start in range(0, CELLS, 3))


GAME = Game(
    name="tic-tac-toe",
    title="Tic-tac-toe",
    credit="A folk game.",
    state=State,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    describe=describe,
    picture=picture,
    seconds_per_turn=3,
)
