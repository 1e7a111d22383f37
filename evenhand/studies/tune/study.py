"""`tune`: which rules give the game that I want?"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evenhand.execution.lifecycle import Study
from evenhand.plans.axes import axes_for, size_text
from evenhand.plans.plan import MOST_GAMES, GameName, Plan, Players
from evenhand.plans.space import Space, figures_named
from evenhand.storage.saving import Folder
from evenhand.studies.tune.candidates import MOST_TIMES
from evenhand.studies.tune.result import Tune
from evenhand.studies.tune.search import LARGEST_GRID, Search
from reports.stats.aims import Aim
from reports.stats.estimates import MARGIN
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.values import Between, checked

USUAL_ON_A_GRID, USUAL_IN_A_SEARCH = 5000, 2000
MOST_AXES, MOST_PATCH_AXES = 24, 1000
MOST_VALUES = 10**7
LEAST_MARGIN = 1e-4
LARGEST_AIM = 10**15  # Far larger, and its chart overflows.


def tune(
    game: GameName,
    players: Players = None,
    *,
    vary: Mapping[str, Any] | None = None,
    aim: Mapping[str, Any] | None = None,
    max_changes: int | None = None,
    margin: float | None = None,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Tune:
    """Search the values in `vary` for the game that `aim` describes.

    An aim is a figure's name, and a value, a range such as `(20, 30)`, `"max"` or `"min"`. It is
    met within `margin` for a share, or for a score where that is the goal, and otherwise within
    2%. In a name, `*` stands for any text, and the values `"+-2"` are those within 2 of today's.

    With either of those, or with `max_changes`, the answer is the smallest patch that meets the
    aims. Otherwise it is the nearest to them of those that change the fewest values. A promising
    point gets `games`, a poor one far fewer, and close finalists up to 64 times as many.
    """
    with Study("tune", locals(), playable=False, keeps_checkpoint=True) as study:
        if games is not None:
            games = checked("games", games, int, Between(1, MOST_GAMES // (4 * MOST_TIMES)))
        if max_changes is not None:
            max_changes = checked("max_changes", max_changes, int, Between(1))
        space, is_patch = _space(study.plan, vary, max_changes)
        for_score = space.typical.setting.for_score
        margin = study.given_margin if for_score or margin is not None else MARGIN
        if margin is not None:
            checked("margin", margin, float, Between(LEAST_MARGIN, None if for_score else 0.5))
        typed = _typed(aim or {}, aims_for(space, aim))
        asked = {"games": games, "vary": space.texts, "aims": typed, "margin": margin}
        asked |= {"max_changes": max_changes} if max_changes else {}
        runner = study.start(asked, space.typical)
        aims = aims_for(space, aim, max(study.margin, LEAST_MARGIN))
        usual = USUAL_ON_A_GRID if is_patch or space.size <= LARGEST_GRID else USUAL_IN_A_SEARCH
        games = games or study.deals(usual) * study.plan.match.rotations
        search = Search(runner, space, aims, games, max_changes=max_changes, is_patch=is_patch)
        tuning = search.run()
        setting = study.setting(vary=space.texts, aim=typed, max_changes=max_changes, games=games)
        notes = dict.fromkeys(space.notes + study.notes)
        return study.finish(Tune(replace(tuning, setting=setting), [*notes], asked))


def _space(
    plan: Plan, vary: Mapping[str, Any] | None, max_changes: int | None
) -> tuple[Space, bool]:
    """The space to search, and whether a patch is wanted."""
    axes = axes_for(plan, vary, fine=True)
    is_patch = max_changes is not None or any(axis.typed for axis in axes)
    most = MOST_PATCH_AXES if is_patch else MOST_AXES
    if len(axes) > most or max(axis.size for axis in axes) > MOST_VALUES:
        raise InputError(
            f"That space has {size_text(axes)}. A search takes at most {MOST_AXES} things to "
            f"vary, or {MOST_PATCH_AXES:,} with --max-changes, and {MOST_VALUES:,} values of each."
        )
    if max_changes:
        axes = [replace(axis, typed=axis.text).with_today() for axis in axes]
    return Space(plan, axes), is_patch


def aims_for(space: Space, given: Mapping[str, Any] | None, margin: float = MARGIN) -> list[Aim]:
    """From figures' names, each with a number, `"20:30"`, a pair, a range, "max" or "min"."""
    if not given:
        raise InputError(
            "Say what to aim for, as in --aim seat0_win=0.5 or --aim turns=20:30 "
            "(aim={'turns': (20, 30)} in Python)."
        )
    measures = space.measures(given)
    # A figure's own aim counts before one that it has through a wildcard.
    named = sorted(given.items(), key=lambda item: item[0] in measures)
    wanted = {name: value for key, value in named for name in figures_named(key, measures)}
    order = dict.fromkeys(name for key in given for name in figures_named(key, measures))
    for_score, aims = space.typical.setting.for_score, []
    for name in order:
        share_margin = MARGIN if for_score else margin
        aim = _aim(name, wanted[name], share_margin if measures[name].unit == "share" else None)
        if for_score and measures[name].is_score:
            aim = replace(aim, margin=margin, is_score=True)
        aims.append(replace(aim, is_matched=name not in given))
    return aims


def _typed(given: Mapping[str, Any], aims: list[Aim]) -> list[str]:
    """The `--aim` options, with their wildcards."""
    by_figure = {aim.figure: aim for aim in aims}
    return [
        (by_figure.get(name) or _aim(name, wanted, None)).typed for name, wanted in given.items()
    ]


def _aim(name: str, wanted: Any, margin: float | None) -> Aim:
    if isinstance(wanted, str) and (word := wanted.strip().lower()) in ("max", "min"):
        return Aim(name, math.nan, math.nan, margin, "max" if word == "max" else "min")
    if isinstance(wanted, range):
        ends: list[Any] = [wanted[0], wanted[-1]] if wanted else []
    elif isinstance(wanted, str):
        ends = list(wanted.split(":"))
    else:
        ends = list(wanted) if isinstance(wanted, list | tuple) else [wanted]
    if len(ends) not in (1, 2):
        raise InputError(
            f"The aim {name}={wanted} must be a value, or a range such as 20:30, or max or min."
        )
    what = f"The aim for {name}" + (", a share," if margin else "")
    bounds = Between(0, 1) if margin else Between(-LARGEST_AIM, LARGEST_AIM)
    low, high = (float(checked(what, end, float, bounds)) for end in (ends[0], ends[-1]))
    if low > high:
        raise InputError(f"The aim {name}={wanted} must have its lower end first.")
    return Aim(name, low, high, margin)
