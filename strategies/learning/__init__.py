"""`learned`: a small network that has learned the game by self-play.

`training` makes one, `player` is what comes of that, and this file seats it at a table.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from simulate import Between, Game, Moves, Referee, Strategy, Stream, Table
from simulate.model.streams import LARGEST_SEED
from strategies.learning.network import Mind
from strategies.look_ahead import after, standing

MOST_GAMES = 10**12
COST = 8.0
Games = Annotated[int, Between(0, MOST_GAMES)]
Seed = Annotated[int, Between(0, LARGEST_SEED)]
Effort = Annotated[float, Between(0.001, 1000)]


@dataclass(frozen=True, eq=False)
class Learned(Strategy):
    """Its bots need `knowledge` before they can play."""


def _nothing(first: object, second: object, third: object) -> None:
    pass


def note_gains(view: Table, moves: Moves, means: tuple[Referee, Mind, Stream]) -> None:
    """Try each move on one fresh deal, as the general `greedy` does."""
    referee, mind, rng = means
    if mind.network.looks_ahead:
        referee.deal_afresh(view, referee.dealt, rng)
        before, largest = standing(referee, referee.dealt, view.to_move), 0.0
        for index, move in enumerate(moves):
            gain = after(view, referee, move) - before
            mind.gains[index] = gain if math.isfinite(gain) else 0.0
            largest = max(largest, abs(mind.gains[index]))
        for index in range(len(moves)):
            mind.gains[index] /= largest or 1.0


@lru_cache(maxsize=64)
def learned_for(game: Game) -> Learned:
    """Only what this game can use is compiled."""
    add_inputs = game.inputs or _nothing
    may_be_a_team = game.sides is not None or 1 in game.table_sizes
    look_ahead = note_gains if game.progress and may_be_a_team else _nothing

    def learned(
        view: Table,
        moves: Moves,
        rng: Stream,
        referee: Referee,
        workspace: Mind,
        games: Games = 0,
        seed: Seed = 0,
        effort: Effort = 1.0,
    ) -> int:
        """Has learned this game by self-play. It is trained on first use, in about a minute."""
        if len(moves) == 1:
            return 0
        workspace.seat, workspace.luck = view.to_move, rng.random()
        workspace.numbers.inputs.clear()
        add_inputs(view, referee.rules, workspace.numbers.inputs)
        look_ahead(view, moves, (referee, workspace, rng))
        return workspace.think(workspace, view, moves)

    return Learned(learned, cost=COST)
