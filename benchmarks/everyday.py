"""What everyday Python costs: Jewels beside its form in arrays and masks, and the older games."""

from collections.abc import Iterator
from pathlib import Path

import evenhand as eh
from benchmarks.release import LAST_RELEASE, speeds
from benchmarks.timing import Measured, playing, rates

EXAMPLES = Path(__file__).parent.parent / "examples"
JEWELS, CLUB = str(EXAMPLES / "jewels.py"), f"{EXAMPLES / 'jewels_club.py'}:club"
BY_ARRAYS = str(Path(__file__).parent / "games" / "jewels_by_arrays.py")
OLDER = (
    ("protege", 10_000),
    ("connect-four", 40_000),
    ("pig", 100_000),
    ("examples/duel.py", 5000),
    ("examples/dominion.py", 1000),
)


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
    for older, games in OLDER:
        now, before = speeds(older, "random", games, LAST_RELEASE)
        yield Measured(f"{older}, over the last release", now / before, at_least=0.95)
