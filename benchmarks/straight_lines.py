"""Rules in straight lines against the same games with `list_moves` and `apply`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.timing import Measured, playing, rates
from evenhand.studies.new.starters import ferry
from simulate.games import pig


async def play_pig(state: pig.State, rules: pig.Rules) -> None:
    state.points[1] = rules.head_start
    while state.begin_turn(state.turns % 2):
        seat = state.to_move
        while True:
            move = await state.choose(
                seat, pig.Kind.ROLL, pig.Kind.HOLD if state.turn_total else None
            )
            if move.kind == pig.Kind.HOLD:
                break
            state.die = state.chance.roll(rules.sides)
            state.turn_total = 0 if state.die == 1 else state.turn_total + state.die
            if state.points[seat] + state.turn_total >= rules.goal:
                state.finish(pig.End.GOAL, winner=seat)
            if state.over or state.die == 1:
                break
        state.points[seat] += state.turn_total
        state.turn_total = 0


def measure() -> Iterator[Measured]:
    nothing: Any = None
    pairs: dict[str, tuple[Any, Any]] = {
        "ferry": (ferry.GAME, Path(__file__).parent.parent / "examples" / "ferry_by_moves.py"),
        "pig": (
            replace(pig.GAME, play=play_pig, set_up=nothing, list_moves=nothing, apply=nothing),
            pig.GAME,
        ),
    }
    for name, forms in pairs.items():
        for player in ("random", "greedy") if name == "ferry" else ("random",):
            games = 50_000 if player == "random" else 5000
            straight, by_moves = rates(*(playing(form, player, games) for form in forms))
            detail = f"{straight:,.0f} games a second"
            yield Measured(f"{name}, {player}", straight / by_moves, at_least=0.8, detail=detail)
