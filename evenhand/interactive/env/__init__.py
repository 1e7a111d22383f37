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
from simulate.model.moves import MOST_MOVES
from simulate.values import Between, checked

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
    spare_actions: int | None = None,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Any:
    """A PettingZoo AEC environment, whose observations hold all that a seat can see.

    After `reset(seed=s)` it deals the games of a run with that seed, one for each `reset()`.
    `spare_actions` are for moves that random games do not meet. By default they follow the game.
    """
    if not find_spec("pettingzoo"):
        raise InputError(
            'An environment needs PettingZoo. In a clone of evenhand: pip install ".[pettingzoo]"'
        )
    if render_mode not in (None, *RENDER_MODES):
        raise unknown("render mode", str(render_mode), RENDER_MODES)
    from evenhand.interactive.env.environment import Environment
    from evenhand.interactive.env.session import Session

    if spare_actions is not None:
        spare_actions = checked("spare_actions", spare_actions, int, Between(0, MOST_MOVES))
    plan = make_plan(game, "random", seats, seed, rules, deck, sheet, lists=lists)
    with Runner(1, progress, interpreted=interpreted) as runner:
        session = Session(plan.variant, runner, interpreted)
        survey = session.survey()
    if spare_actions is not None:
        survey = survey._replace(spare=spare_actions)
    return Environment(session, survey, plan.seed, render_mode, interpreted)
