"""Whether `build` beats the duel's own lists, and finds a best deck that was planted in it."""

import random
from collections.abc import Iterator
from pathlib import Path

import evenhand as eh
from benchmarks.timing import Measured

DUEL = str(Path(__file__).parent.parent / "examples" / "duel.py")
PLANTED, COPIES = 5, 3


def measure() -> Iterator[Measured]:
    for pool in (None, "faction=grave,neutral"):
        told = eh.build(DUEL, size=20, max_copies=3, pool=pool, seed=1, progress=False).to_dict()
        start, gain = told["field"][0], told["gain"]
        yield Measured(
            f"Gain over the best starting list, from {pool or 'every card'}",
            100 * gain["low"],
            "points at the interval's low end",
            at_least=0,
            detail=f"{told['win']['value']:.1%} against {start['win']['value']:.1%}",
        )

    names = list(eh.deck(DUEL).table.query("count > 0").name)
    for seed in range(3):
        # Every card becomes a plain minion, and a few get a point more attack for the same cost.
        best = random.Random(seed).sample(names, PLANTED)
        sheet = eh.deck(DUEL).table.assign(cost=2, attack=2, health=2, guard=False, text="")
        sheet.loc[sheet.name.isin(best), "attack"] = 3
        size = PLANTED * COPIES
        found = eh.build(DUEL, size=size, max_copies=COPIES, deck=sheet, seed=seed, progress=False)
        right = sum(found.counts.get(name, 0) for name in best)
        yield Measured(f"Planted deck {seed}: cards found", right, f"of {size}", at_least=size)
