"""What seeking pairs costs beside plain `cards`, how that grows, and that it invents none."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import evenhand as eh
from benchmarks.timing import Measured, peak_megabytes, rates
from evenhand.studies.choices.pairs import MOST_SCREENED

DUEL = str(Path(__file__).parent.parent / "examples" / "duel.py")
GAMES = 50_000


def _cards(game: str, games: int = GAMES, **options: Any) -> Callable[[], float]:
    def work() -> float:
        eh.cards(game, "random", games=games, seed=1, jobs=1, progress=False, **options).to_dict()
        return 1

    return work


def _deck(names: int) -> list[dict[str, Any]]:
    return [
        {"name": f"Card {n}", "count": max(1, 50 // names), "effect": "add", "amount": 1 + n % 5}
        for n in range(names)
    ]


def _peak(names: int) -> float:
    options = f"games={GAMES}, seed=1, jobs=1, pairs=True, deck={_deck(names)}"
    return peak_megabytes(f"import evenhand; evenhand.cards('protege', 'random', {options})")


def measure() -> Iterator[Measured]:
    for name, game, options in (
        ("Protege", "protege", {}),
        ("the duel", DUEL, {}),
        (f"{MOST_SCREENED} names", "protege", {"deck": _deck(MOST_SCREENED)}),
    ):
        both = _cards(game, pairs=True, **options)
        screen = patch("evenhand.studies.choices.pairs.MOST_DRAWN_PAIRS", 0)(both)
        plain, screened, confirmed = rates(_cards(game, **options), screen, both, rounds=2)
        detail = f"{plain / confirmed:.2f} times with the likeliest confirmed"
        what = f"Screening pairs against plain cards, {name}"
        yield Measured(what, plain / screened, at_most=2, detail=detail)

    few, many = MOST_SCREENED // 10, MOST_SCREENED
    growth = many * (many - 1) // (few * (few - 1))
    small, large = rates(
        *(_cards("protege", pairs=True, deck=_deck(n)) for n in (few, many)), rounds=1
    )
    yield Measured(f"Time for pairs, {many} names against {few}", small / large, at_most=growth)
    yield Measured(
        f"Memory for pairs, {many} names against {few}", _peak(many) / _peak(few), at_most=growth
    )

    # Free spells that only burn the rival's life, so that no card changes what another does.
    burns = [
        {"name": f"Burn {n}", "faction": "grave", "count": 2, "cost": 0, "text": f"burn {n % 7}"}
        for n in range(12)
    ]
    found = [
        eh.cards(
            DUEL, "random", games=GAMES, seed=seed, deck=burns, pairs=True, progress=False
        ).pairs
        for seed in range(3)
    ]
    confirmed, tried = sum(int(one.confirmed.sum()) for one in found), sum(map(len, found))
    yield Measured(
        "Pairs confirmed where cards cannot interact", confirmed, f"of {tried}", at_most=0
    )
