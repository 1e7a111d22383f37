"""`env`: any game as a PettingZoo environment."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from evenhand.execution.runner import Runner
from evenhand.plans.plan import GameName, make_plan
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError, unknown
from simulate.model.lists import Lists

RENDER_MODES = ("ansi", "human")


def env(
    game: GameName,
    *,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    render_mode: str | None = None,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Any:
    """A PettingZoo AEC environment, whose observations are the inputs of `learned`.

    After `reset(seed=s)` it deals the games of a run with that seed, one for each `reset()`.
    """
    if not find_spec("pettingzoo"):
        raise InputError(
            'An environment needs PettingZoo. In a clone of evenhand: pip install ".[pettingzoo]"'
        )
    if render_mode not in (None, *RENDER_MODES):
        raise unknown("render mode", str(render_mode), RENDER_MODES)
    from evenhand.interactive.env.environment import Environment

    # One game of training is enough to settle what the inputs are.
    plan = make_plan(game, "learned:games=1", seats, seed, rules, deck, sheet, lists=lists)
    with Runner(1, progress, interpreted=interpreted) as runner:
        return Environment(runner.ready(plan), runner, render_mode, interpreted)
