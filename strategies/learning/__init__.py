"""`learned`: a small network that has learned the game by self-play.

`training` makes one, `player` is what comes of that, and this file seats it at a table.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

from simulate import Between, Game, Moves, Strategy, Stream, Table
from simulate.model.streams import LARGEST_SEED
from strategies.learning.network import Mind

MOST_GAMES = 10**12
COST = 8.0
Games = Annotated[int, Between(0, MOST_GAMES)]
Seed = Annotated[int, Between(0, LARGEST_SEED)]
Effort = Annotated[float, Between(0.001, 1000)]


@dataclass(frozen=True, eq=False)
class Learned(Strategy):
    """Its bots need `knowledge` before they can play."""


def _no_inputs(view: object, rules: object, numbers: object) -> None:
    pass


@lru_cache(maxsize=64)
def learned_for(game: Game) -> Learned:
    add_inputs = game.inputs or _no_inputs

    def learned(
        view: Table,
        moves: Moves,
        rng: Stream,
        rules: Any,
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
        add_inputs(view, rules, workspace.numbers.inputs)
        return workspace.think(workspace, view, moves)

    return Learned(learned, cost=COST)
