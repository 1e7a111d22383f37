"""Whether `matchups` costs more for each pair when it has many lists."""

import random
from collections.abc import Callable, Iterator
from math import comb
from pathlib import Path

import evenhand as eh
from benchmarks.timing import Measured, rates
from simulate.loading import load_game

DUEL = str(Path(__file__).parent.parent / "examples" / "duel.py")
GAMES = 100  # For each pair: so few that the work besides play shows.


def _matching(count: int) -> Callable[[], float]:
    """Work for `rates`, which counts pairs."""
    duel = load_game(DUEL)  # Once, or that would be most of the time of a few pairs.
    cards = [card["name"] for card in eh.deck(duel).to_dict()["cards"] if card["count"]]
    sample = random.Random(1).sample
    lists = {f"List {number}": dict.fromkeys(sample(cards, 12), 2) for number in range(count)}

    def work() -> float:
        eh.matchups(duel, "random", lists=lists, games=GAMES, seed=1, jobs=1, progress=False)
        return comb(count, 2)

    return work


def measure() -> Iterator[Measured]:
    few, many = rates(_matching(4), _matching(40), rounds=1)
    detail = f"{1000 / many:.1f} ms a pair, against {1000 / few:.1f}"
    yield Measured("a pair of 40 lists, over one of 4", few / many, at_most=1.5, detail=detail)
