"""The `greedy` of any game that defines `progress`."""

import math

from simulate import Move, Moves, Record, Referee, Strategy, Stream, Table
from strategies.choosing import best_move

DECISIVE = 1e18
TIE_BREAK = 1e-9  # The weight of a point of final score, against that of the result.
WIDEST_MARGIN = 1e8


class Imagined(Record):
    """The stream for the one deal of the unseen cards that all of a choice's moves are tried on."""

    luck: Stream


def lead(referee: Referee, world: Table, seat: int, by_score: bool) -> float:
    """How far a seat's side is ahead of its best rival, in score or else in progress."""
    own = rivals = -math.inf
    for other in range(referee.table_size()):
        measure = referee.score(world, other) if by_score else referee.progress(world, other)
        if referee.sides[seat] >> other & 1:
            own = max(own, measure)
        else:
            rivals = max(rivals, measure)
    return own if referee.cooperative else own - rivals


def standing(referee: Referee, world: Table, seat: int) -> float:
    """A seat's lead. A result outweighs any lead, and the margin decides between like results."""
    win = referee.win(world, seat) if world.over else math.nan
    ahead = lead(referee, world, seat, referee.HAS_SCORE and not math.isnan(win))
    if math.isnan(win):
        return ahead
    margin = TIE_BREAK * max(-WIDEST_MARGIN, min(WIDEST_MARGIN, ahead))
    return DECISIVE * (margin + 1) if win == 1 else DECISIVE * (margin - 1) if win == 0 else margin


def after(view: Table, referee: Referee, move: Move) -> float:
    referee.copy(referee.dealt, referee.world)
    referee.apply(referee.world, move)
    return standing(referee, referee.world, view.to_move)


def greedy(view: Table, moves: Moves, rng: Stream, referee: Referee, workspace: Imagined) -> int:
    """Looks one move ahead, for the biggest lead in the game's own measure of progress."""
    workspace.luck.restart(rng.bits(), 0)
    if len(moves) > 1:
        referee.deal_afresh(view, referee.dealt, workspace.luck)
        referee.dealt._pools._tracked = 0  # Nobody will be shown a view of it.
    return best_move(after, view, referee, moves, rng)


LOOK_AHEAD = Strategy(greedy, cost=15)
