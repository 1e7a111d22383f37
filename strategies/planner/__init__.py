"""`planner`: it plans its whole turn by the game's `progress`, and needs no training."""

from typing import Annotated

from simulate import Between, Moves, Record, Referee, Strategy, Stream, Table
from simulate.model.strategy import Bot
from simulate.play.players import Player
from strategies.planner.lines import MOST_WIDTH, Line
from strategies.planner.turn import Turn

COST_A_LINE = 5.0


class Plan(Record):
    turn: int
    moves: Line  # Those still to make, the next one last.


def planner(
    view: Table,
    moves: Moves,
    rng: Stream,
    referee: Referee,
    memory: Plan,
    workspace: Turn,
    _player: Player,
    width: Annotated[int, Between(1, MOST_WIDTH)] = 24,
) -> int:
    """Plans its whole turn, for the biggest lead in the game's own measure of progress."""
    if memory.moves and memory.turn == view.turns:
        planned = memory.moves.pop()
        if planned in moves:
            return moves.index(planned)
    memory.moves.clear()
    if len(moves) == 1:
        return 0
    workspace.plan(referee, _player, view, moves, rng, width)
    first, memory.turn = workspace.line.pop(), view.turns
    for move in workspace.line:
        memory.moves.append(move)
    return moves.index(first)


def cost(bot: Bot) -> float:
    return float(COST_A_LINE * (8 + bot.setting("width")))


PLANNER = Strategy(planner, cost=cost)
