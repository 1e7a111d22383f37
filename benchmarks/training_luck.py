"""Whether the intervals of `compare` cover the luck of training, and still find a real change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

import evenhand as eh
from benchmarks.timing import Measured
from reports.stats.estimates import Estimate, Paired, around
from simulate.games import pig

GAMES, LEARNED = 50_000, "learned:games=1500"
"""So short a training leaves much to luck."""


class Rules(pig.Rules):
    goal: int = eh.stated(60, "Points that win", 1, 100)
    wasted: int = eh.invented(0, "Dice that are rolled and ignored before the game", 0, 100)


def set_up(state: pig.State, rules: Rules) -> None:
    """A coin says who starts, so that the seats are even under any goal."""
    for _ in range(rules.wasted):
        state.chance.roll(6)
    state.points[1] = rules.head_start
    state.begin_turn(state.chance.below(2))


def cautious(view: pig.State, moves: eh.Moves, rng: eh.Stream) -> int:
    """Holds at 12."""
    return len(moves) - 1 if view.turn_total >= 12 else 0


GAME = replace(pig.GAME, name="short pig", rules=Rules, set_up=set_up)


class Change(NamedTuple):
    rule: str
    values: Sequence[int]
    figure: str
    rival: Any = cautious


NO_EFFECT = {
    "a cap that no game meets": Change("max_turns", range(1001, 1011), "player0_win"),
    "other dice for training and play": Change("wasted", range(1, 61), "player0_win"),
    "another goal, between even seats": Change("goal", range(30, 60), "seat0_win", None),
}
REAL = Change("head_start", [6] * 10, "seat0_win")


def _differences(change: Change) -> list[Paired]:
    """Each comparison has a player, deals and further trainings of its own."""
    found = []
    for place, value in enumerate(change.values):
        seed, learned = 1000 * value + place, f"{LEARNED},seed={place}"
        players = [learned, change.rival] if change.rival else learned
        options: dict[str, Any] = {"games": GAMES, "seed": seed, "jobs": 1, "progress": False}
        result = eh.compare(GAME, players, changes={change.rule: value}, **options)
        found.append(result._comparison.pairs[change.figure])
    return found


def _misses(intervals: Sequence[Estimate]) -> int:
    return sum(not one.low <= 0 <= one.high for one in intervals)


def measure() -> Iterator[Measured]:
    # Its thousand players would push the user's own out of the cache.
    cache = "evenhand.execution.training.cache_folder"
    with TemporaryDirectory() as folder, patch(cache, lambda: Path(folder)):
        nothing = {name: _differences(change) for name, change in NO_EFFECT.items()}
        real = [pair.difference() for pair in _differences(REAL)]
    intervals = {name: [pair.difference() for pair in pairs] for name, pairs in nothing.items()}
    misses = {name: _misses(own) for name, own in intervals.items()}
    detail = "; ".join(f"{name}: {misses[name]} of {len(nothing[name])}" for name in nothing)
    what = "Of 100 changes with no effect, intervals that miss zero"
    yield Measured(what, sum(misses.values()), "", at_most=10, detail=detail)
    by_deals = [around(one.value, one.error, one.deals) for own in nothing.values() for one in own]
    yield Measured("The same, had they counted the deals alone", _misses(by_deals), "")
    size, reach = (
        100 * np.mean([getattr(one, part) for one in real]) for part in ("value", "reach")
    )
    found = sum(one.high < 0 for one in real)
    detail = f"{size:.1f} points, give or take {reach:.1f}"
    yield Measured("Of 10 head starts, those found", found, "", at_least=9, detail=detail)
