"""Whether a patch holds for another player, and how soon sliders answer."""

import time
from collections.abc import Iterator
from pathlib import Path

import evenhand as eh
from benchmarks.timing import Measured

DUEL = str(Path(__file__).parent.parent / "examples" / "duel.py")
FLAWS = ({"Spark.cost": 0}, {"Lich.cost": 3}, {"Paladin.cost": 3})
MARGIN = 0.02


def _patch(flaw: dict[str, int], player: str, stranger: str) -> Measured:
    options = {"progress": False, "seed": 1}
    began, aim = time.process_time(), {"faction_*_win": 0.5}
    found = eh.tune(
        DUEL, player, rules=flaw, vary={"*.cost": "+-2"}, aim=aim, max_changes=3, **options
    )
    patch = {name: change["to"] for name, change in found.best["changes"].items()}
    detail = f"{patch}, {'met' if found.met else 'not met'}, {time.process_time() - began:.0f} s"
    table = eh.run(DUEL, stranger, rules=flaw | patch, games=50_000, progress=False, seed=2).table
    wins = table[table["figure"].str.startswith("faction_")]["value"]
    return Measured(
        f"The duel with {flaw}: the furthest faction, for a player from another seed",
        float((wins - 0.5).abs().max() / MARGIN),
        "margins",
        at_most=2 if found.met else None,
        detail=detail,
    )


def _slider(game: str, name: str, values: range) -> Measured:
    sliders = eh.explore(game, vary={name: values}, seed=1, progress=False)
    plot = sliders.children[-2]
    waits = []
    today = sliders.values[name]
    for value in values:
        if value != today:
            sliders.wait(1)
            began = time.perf_counter()
            sliders.sliders[name].value = value
            while f"{name}={value}," not in (plot.tooltip or ""):
                time.sleep(0.01)
            waits.append(time.perf_counter() - began)
    sliders.close()
    what = f"From a move of a slider to its figures and plot, in {Path(game).stem}, at worst"
    return Measured(what, max(waits), "s", at_most=1)


def measure() -> Iterator[Measured]:
    yield _slider("protege", "target", range(15, 26, 2))
    yield _slider(DUEL, "Spark.cost", range(5))
    for flaw in FLAWS:
        yield _patch(flaw, "learned", "learned:seed=7")
