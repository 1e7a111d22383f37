"""Whether `build` beats the duel's own lists, and finds a best deck that was planted in it."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import evenhand as eh
from benchmarks.timing import Measured

DUEL = str(Path(__file__).parent.parent / "examples" / "duel.py")
PLANTED, COPIES = 5, 3


def _build(**options: Any) -> Any:
    return eh.build(DUEL, "random", max_copies=COPIES, progress=False, **options)


def measure() -> Iterator[Measured]:
    for pool, legal in ((None, None), ("faction=grave,neutral", "grave")):
        told = _build(size=20, pool=pool, seed=1).to_dict()
        start = next(one for one in told["field"] if legal in (None, one["entrant"]))
        yield Measured(
            f"Gain over the best starting list that the pool allows, from {pool or 'every card'}",
            100 * (told["win"]["low"] - start["win"]["high"]),
            "points between the intervals",
            at_least=0,
            detail=f"{told['win']['value']:.1%} against {start['win']['value']:.1%}",
        )

    names = list(eh.deck(DUEL).table.query("count > 0").name)
    for seed in range(3):
        # Every card becomes a plain minion, and a few are twice the size for the same cost. With
        # only a point more attack, lists of more names do as well, so the plant is not the best.
        best = random.Random(seed).sample(names, PLANTED)
        sheet = eh.deck(DUEL).table.assign(cost=2, attack=2, health=2, guard=False, text="")
        sheet.loc[sheet.name.isin(best), ["attack", "health"]] = 4
        size = PLANTED * COPIES
        found = _build(size=size, deck=sheet, seed=seed)
        right = sum(found.counts.get(name, 0) for name in best)
        yield Measured(f"Planted deck {seed}: cards found", right, f"of {size}", at_least=size)
