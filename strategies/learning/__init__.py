"""`learned`: small networks that have learned the game by self-play.

`training` makes them, `player` is what comes of that, and this file seats it at a table.
"""

from dataclasses import dataclass
from typing import Annotated

from simulate import Between, Moves, Referee, Strategy, Stream, Table
from simulate.model.streams import LARGEST_SEED
from strategies.learning.lookahead import choose
from strategies.learning.network import Mind

MOST_GAMES = 10**12
Games = Annotated[int, Between(0, MOST_GAMES)]
Seed = Annotated[int, Between(0, LARGEST_SEED)]
Effort = Annotated[float, Between(0.001, 1000)]


@dataclass(frozen=True, eq=False)
class Learned(Strategy):
    """Its bots need `knowledge` before they can play."""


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
    """Has learned this game by self-play. It is trained on first use, in a minute or two."""
    return 0 if len(moves) == 1 else choose(referee, workspace, view, moves, rng)


LEARNED = Learned(learned, cost=40.0)
