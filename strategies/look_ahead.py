"""The `greedy` of any game that defines `progress`."""

from simulate import Move, Moves, Record, Referee, Strategy, Stream, Table
from strategies.choosing import best_move
from strategies.standings import Standings
from strategies.trials import try_move


class Workspace(Record):
    luck: Stream  # For the one fresh deal that all of a choice's moves are tried on.
    standings: Standings


def after(workspace: Workspace, referee: Referee, move: Move) -> float:
    referee.copy(referee.dealt, referee.world)
    try_move(referee, referee.world, move)
    return workspace.standings.worth(referee, referee.world, referee.dealt.to_move)


def greedy(view: Table, moves: Moves, rng: Stream, referee: Referee, workspace: Workspace) -> int:
    """Looks one move ahead, for the biggest lead in the game's own measure of progress."""
    workspace.luck.restart(rng.bits(), 0)
    if len(moves) > 1:
        referee.deal_afresh(view, referee.dealt, workspace.luck)
        referee.dealt._pools._tracked = 0  # Nobody will be shown a view of it.
    return best_move(after, workspace, referee, moves, rng)


LOOK_AHEAD = Strategy(greedy, cost=15)
