"""`best`: the strongest player that a game has. A study picks it, before it plays."""

from simulate import Moves, Strategy, Stream, Table
from strategies.learning import Effort, Seed


def best(view: Table, moves: Moves, rng: Stream, seed: Seed = 0, effort: Effort = 1.0) -> int:
    """The strongest of the others that is quick enough. It is picked by matches on first use."""
    raise RuntimeError("nobody has been picked to play for `best`")


BEST = Strategy(best, cost=40.0)
