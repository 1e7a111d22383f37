"""Whether a full review names flaws that were planted at random in the duel and in Dominion.

Each variant gets an under-costed card, a useless one, and two that are strong only together.
All six take about an hour on two cores. `python -m benchmarks.planted_flaws 0 3` runs only those
variants, and `--quick` gives each a quick review.
"""

import random
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import evenhand as eh
from benchmarks.timing import Measured
from simulate.loading import load_game

EXAMPLES = Path(__file__).parent.parent / "examples"
VARIANTS = range(6)
Flaws = dict[str, set[str]]


def after_playing(state: Any, rules: Any, me: Any, rival: Any, *, card: eh.CardNumber) -> None:
    if card in me.played:
        rival.life -= 10


def while_owning(state: Any, rules: Any, me: Any, *, card: eh.CardNumber) -> None:
    if card in me.deck or card in me.hand or card in me.discards or card in me.in_play:
        state.coins += 3


def _duel(sheet: pd.DataFrame, rng: random.Random) -> Flaws:
    faction = rng.choice(["grave", "ember", "sun"])
    pair = rng.sample(list(sheet.index[(sheet["faction"] == faction) & (sheet["cost"] <= 4)]), 2)
    rest = sheet[(sheet["count"] > 0) & ~sheet.index.isin(pair)]
    cheap = rng.choice(list(rest.index[rest["cost"] >= 4]))
    useless = rng.choice(list(rest.index.drop(cheap)))
    sheet.loc[cheap, "cost"] -= 3
    sheet.loc[useless, ["attack", "health", "guard", "text"]] = [0, 0, "", ""]
    for card, partner in (pair, pair[::-1]):
        sheet.loc[card, ["attack", "health", "guard"]] = [0, 0, ""]
        sheet.loc[card, ["cost", "text"]] = [2, f"after_playing {partner}"]
    return {"under-costed": {cheap}, "useless": {useless}, "pair": set(pair)}


def _dominion(sheet: pd.DataFrame, rng: random.Random) -> Flaws:
    kingdom = sheet[(sheet["count"] > 0) & (sheet["type"] == "action")].drop("Witch")
    cheap = rng.choice(["Laboratory", "Market", "Smithy", "Militia"])
    useless, *pair = rng.sample(list(kingdom.index.drop(cheap)), 3)
    sheet.loc[cheap, "cost"] = 2
    sheet.loc[useless, "text"] = ""
    for card, partner in (pair, pair[::-1]):
        sheet.loc[card, ["cost", "text"]] = [3, f"actions 1; while_owning {partner}"]
    return {"under-costed": {cheap}, "useless": {useless}, "pair": set(pair)}


def _is_named(kind: str, cards: set[str], findings: list[dict[str, Any]]) -> bool:
    """By a finding of the right sort, and not merely somewhere."""
    if kind == "pair":
        return any(one["topic"] == "pairs" and set(one["cards"]) == cards for one in findings)
    about = (one for one in findings if one["topic"] == "cards" and cards <= set(one["cards"]))
    return any(("strong" in one["text"].split(".")[0]) == (kind != "useless") for one in about)


def measure(variants: Sequence[int] = VARIANTS, quick: bool = False) -> Iterator[Measured]:
    named = 0
    for variant in variants:
        name, plant, verb = ("duel", _duel, after_playing)
        if variant >= len(VARIANTS) // 2:
            name, plant, verb = ("dominion", _dominion, while_owning)
        game = load_game(EXAMPLES / f"{name}.py")
        sheet = pd.read_csv(EXAMPLES / f"{name}.csv", index_col="name")
        sheet = sheet.fillna({"text": "", "guard": ""})
        flaws, began = plant(sheet, random.Random(variant)), time.monotonic()
        planted = replace(game, verbs=[*game.verbs, verb])
        report = eh.report(
            planted, deck=sheet.reset_index(), quick=quick, seed=1, jobs=2, progress=False
        )
        found = {kind: _is_named(kind, cards, report.findings) for kind, cards in flaws.items()}
        named += sum(found.values())
        detail = ", ".join(
            f"{kind} {' + '.join(sorted(flaws[kind]))} {'named' if found[kind] else 'MISSED'}"
            for kind in flaws
        )
        yield Measured(f"Variant {variant}, of {name}", sum(found.values()), "of 3", detail=detail)
        if name == "duel" and not quick:
            minutes = (time.monotonic() - began) / 60
            yield Measured("Its time on two cores", minutes, "minutes", at_most=10)
    whole = len(variants) == len(VARIANTS) and not quick
    yield Measured("Flaws named", named, f"of {3 * len(variants)}", at_least=16 if whole else None)


if __name__ == "__main__":
    chosen = [int(word) for word in sys.argv[1:] if word.isdigit()]
    for row in measure(chosen or VARIANTS, "--quick" in sys.argv):
        print(f"{row.what}: {row.value:.3g} {row.unit}  {row.detail}", flush=True)
