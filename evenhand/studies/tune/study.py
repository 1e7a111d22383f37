"""`tune`: which rules give the game that I want?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evenhand.execution.checkpoint import open_ledger
from evenhand.execution.runner import Runner
from evenhand.execution.summing import BlockSummer
from evenhand.plans.axes import axes_for, size_text
from evenhand.plans.plan import MOST_GAMES, GameName, Players, make_plan
from evenhand.plans.space import Space
from evenhand.storage.manifest import Study
from evenhand.storage.saving import Folder
from evenhand.studies.tune.race import LARGEST_GRID, MOST_TIMES, Race
from evenhand.studies.tune.result import Tune
from reports.stats.aims import Aim
from reports.stats.estimates import MARGIN
from simulate.decks import DeckSource
from simulate.errors import InputError
from simulate.values import Between, checked

USUAL_ON_A_GRID, USUAL_IN_A_SEARCH = 5000, 2000
MOST_AXES = 24
MOST_VALUES = 10**7
LEAST_MARGIN = 1e-4
LARGEST_AIM = 10**15  # Far larger, and its chart overflows.


def tune(
    game: GameName,
    players: Players = None,
    *,
    vary: Mapping[str, Any] | None = None,
    aim: Mapping[str, Any] | None = None,
    margin: float = MARGIN,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: str | None = None,
    rotate: bool = True,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Tune:
    """Search the values in `vary` for the game that `aim` describes.

    An aim is a figure's name, and a value or a range such as `(20, 30)`. It is met within `margin`
    for a share, and otherwise within 2%. A promising point gets `games`, a poor one far fewer, and
    finalists that are hard to tell apart up to 64 times as many.
    """
    plan = make_plan(game, players, seats, seed, rules, deck, sheet, rotate, playable=False)
    margin = checked("margin", margin, float, Between(LEAST_MARGIN, 0.5))
    if games is not None:
        games = checked("games", games, int, Between(1, MOST_GAMES // (4 * MOST_TIMES)))
    space = Space(plan, axes_for(plan, vary, fine=True))
    if len(space.axes) > MOST_AXES or max(axis.size for axis in space.axes) > MOST_VALUES:
        raise InputError(
            f"That space has {size_text(space.axes)}. A search takes at most {MOST_AXES} things "
            f"to vary, with {MOST_VALUES:,} values each."
        )
    aims = aims_for(space, aim, margin)
    typed = [one.typed for one in aims]
    varying = [axis.text for axis in space.axes]
    asked = {"games": games, "vary": varying, "aims": typed, "margin": margin}
    study = Study("tune", space.typical.setting, asked)
    with (
        Runner(jobs, progress, scheduler, interpreted=interpreted) as runner,
        open_ledger(out, study, force, runner.progress.say) as ledger,
    ):
        space = space.seeded(ledger.seed)
        typical = space.typical
        usual = USUAL_ON_A_GRID if space.size <= LARGEST_GRID else USUAL_IN_A_SEARCH
        games = games or runner.usual_deals(typical, usual) * typical.match.rotations
        summer = BlockSummer(runner, ledger, away=scheduler is not None)
        tuning = Race(summer, space, aims, games).run()
        setting = space.setting_for(
            "tune", aim=typed, margin=margin != MARGIN and margin, games=games
        )
        result = Tune(replace(tuning, setting=setting), space.notes + runner.notices, asked)
        ledger.finish(result)
    return result


def aims_for(space: Space, given: Mapping[str, Any] | None, margin: float = MARGIN) -> list[Aim]:
    """From figures' names, each with a number, `"20:30"`, a pair or a range."""
    if not given:
        raise InputError(
            "Say what to aim for, as in --aim seat0_win=0.5 or --aim turns=20:30 "
            "(aim={'turns': (20, 30)} in Python)."
        )
    measures = space.measures(given)
    return [
        _aim(name, wanted, margin if measures[name].unit == "share" else None)
        for name, wanted in given.items()
    ]


def _aim(name: str, wanted: Any, margin: float | None) -> Aim:
    if isinstance(wanted, range):
        ends: list[Any] = [wanted[0], wanted[-1]] if wanted else []
    elif isinstance(wanted, str):
        ends = list(wanted.split(":"))
    else:
        ends = list(wanted) if isinstance(wanted, list | tuple) else [wanted]
    if len(ends) not in (1, 2):
        raise InputError(f"The aim {name}={wanted} must be a value, or a range such as 20:30.")
    what = f"The aim for {name}" + (", a share," if margin else "")
    bounds = Between(0, 1) if margin else Between(-LARGEST_AIM, LARGEST_AIM)
    low, high = (float(checked(what, end, float, bounds)) for end in (ends[0], ends[-1]))
    if low > high:
        raise InputError(f"The aim {name}={wanted} must have its lower end first.")
    return Aim(name, low, high, margin)
