"""Jewels in everyday Python against the same game with arrays and masks, and its club player."""

from collections.abc import Iterator
from pathlib import Path

import evenhand as eh
from benchmarks.timing import Measured, playing, rates

EXAMPLES = Path(__file__).parent.parent / "examples"
JEWELS, CLUB = str(EXAMPLES / "jewels.py"), f"{EXAMPLES / 'jewels_club.py'}:club"
BY_ARRAYS = str(Path(__file__).parent / "games" / "jewels_by_arrays.py")


def measure() -> Iterator[Measured]:
    ours, twin = (eh.run(game, "random", games=2000, seed=1) for game in (JEWELS, BY_ARRAYS))
    columns = ["win", "score"]
    differing = (ours.seats[columns] != twin.seats[columns]).any(axis=1).sum()
    yield Measured("results that differ between the two forms", differing, "seats", at_most=0)
    everyday, arrays = rates(*(playing(game, "random", 10_000) for game in (JEWELS, BY_ARRAYS)))
    detail = f"{everyday:,.0f} games a second"
    yield Measured("jewels, over arrays and masks", everyday / arrays, at_least=0.5, detail=detail)
    rounds = eh.run(JEWELS, CLUB, games=2000, seed=1).games["turns"].mean() / 2
    yield Measured("a game between two club players", rounds, "rounds", at_least=25, at_most=31)
