"""From `explore`'s options to its widget."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from evenhand.execution.best import pick_players
from evenhand.execution.runner import Runner
from evenhand.plans.axes import axes_for
from evenhand.plans.plan import MOST_GAMES, GameName, Players, make_plan
from evenhand.plans.space import Space
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.values import Between, checked

if TYPE_CHECKING:
    from evenhand.interactive.explore.widget import Explorer

MOST_SLIDERS = 100


def explore(
    game: GameName,
    players: Players = None,
    *,
    vary: Mapping[str, Any] | None = None,
    figures: str | Sequence[str] | None = None,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    jobs: int | None = None,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Explorer:
    """A slider for each name in `vary`, with figures that follow them. Show it in a notebook.

    `vary` is as in `sweep`. Each point plays the same deals as the starting rules, and its figures
    sharpen until it has had `games`. `figures` chooses those that are shown.
    """
    if find_spec("ipywidgets") is None:
        raise InputError(
            'explore needs ipywidgets. In a clone of evenhand: pip install ".[notebooks]"'
        )
    from evenhand.interactive.explore.widget import Explorer

    plan = make_plan(
        game, players, seats, seed, rules, deck, sheet, rotate, lists=lists, playable=False
    )
    if games is not None:
        games = checked("games", games, int, Between(1, MOST_GAMES))
    space = Space(plan, [axis.with_today() for axis in axes_for(plan, vary)])
    if len(space.axes) > MOST_SLIDERS:
        raise InputError(f"That is {len(space.axes):,} sliders, and {MOST_SLIDERS} is the most.")
    shown = space.figures(figures)
    # Compiling and training are done now, where they can be seen, so that no move waits for them.
    runner = Runner(jobs, progress, interpreted=interpreted)
    for picked in pick_players(runner, space.typical, plan.entrants).values():
        runner.notify(filter(None, [picked.doubt]))
    deals = space.typical.deals(games) if games else runner.usual_deals(space.typical)
    runner.columns(space.typical, 1)
    return Explorer(runner, space, deals, shown)
