"""`report`: the whole balance review."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.execution.progress import Progress
from evenhand.execution.runner import Runner
from evenhand.plans.plan import GameName, Plan, Players, make_plan
from evenhand.storage.manifest import Study
from evenhand.storage.result import Result
from evenhand.storage.saving import Folder, check_folder, load
from evenhand.studies.report.budget import FULL_WORK, QUICK_WORK, Budget
from evenhand.studies.report.cards import play_cards
from evenhand.studies.report.course import play_drama, play_main
from evenhand.studies.report.desk import Desk
from evenhand.studies.report.difficulty import play_difficulty
from evenhand.studies.report.habits import play_habits
from evenhand.studies.report.ladder import play_ladder
from evenhand.studies.report.readings import play_readings
from evenhand.studies.report.remedy import play_remedies
from evenhand.studies.report.result import Report
from evenhand.studies.report.seats import play_sizes, play_skills
from reports.review.evidence import Evidence
from reports.stats.estimates import MARGIN
from reports.text.wording import listed
from simulate.decks import DeckSource
from simulate.errors import InputError
from simulate.loading import built_in_names
from simulate.values import Between, checked


def report(
    game: GameName,
    players: Players = None,
    *,
    quick: bool = False,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: str | None = None,
    rotate: bool = True,
    margin: float = MARGIN,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Any:
    """Review a game's balance, and rank what is found.

    A `quick` review has a thirtieth of the budget. `games` is the size of the main run, and no
    other measurement plays more. Given the folder of any saved study in place of a game, it draws
    that study again, there or in `out`, and plays nothing.
    """
    if _is_folder(game):
        given: dict[str, object] = {
            "-p": players,
            "--quick": quick or None,
            "--games": games,
            "--seed": seed,
        }
        given |= {"--seats": seats, "--set": rules or None, "--deck": deck, "--sheet": sheet}
        given |= {"--no-rotate": not rotate or None, "--margin": margin != MARGIN or None}
        options = [name for name, value in given.items() if value is not None]
        return _drawn_again(str(game), options, out, force, Progress(progress))
    plan = make_plan(game, players, seats, seed, rules, deck, sheet, rotate)
    quick = checked("quick", quick, bool)
    margin = checked("margin", margin, float, Between(0, 0.5))
    games = None if games is None else plan.deals(games) * plan.match.rotations
    asked = {"quick": quick, "games": games, "margin": margin}
    setting = plan.setting_for(
        "report", quick=quick, margin=margin != MARGIN and margin, games=games
    )
    with Runner(jobs, progress, scheduler) as runner:
        if out is not None:
            check_folder(out, Study("report", plan.setting, asked), force)
        evidence = Evidence(setting, margin)
        work = QUICK_WORK if quick else FULL_WORK
        review(runner, plan, evidence, work, games, away=scheduler is not None)
    result = Report(evidence, runner.progress.done, plan.notes + runner.notices, asked)
    if out is not None:
        result.save(out, force)
    return result


def review(
    runner: Runner,
    plan: Plan,
    evidence: Evidence,
    work: float,
    games: int | None = None,
    *,
    away: bool = False,
) -> Budget:
    """Fill in the evidence, one question after another. Returns what it cost."""
    together = plan.setting.cooperative
    # Each question's share of the work. Those that can use any amount come last.
    questions: dict[str, tuple[float, Callable[[Desk, float], None]]] = {
        "The main run": (5 if together else 8, partial(play_main, games=games)),
        **({"Difficulty": (50, play_difficulty)} if together else {}),
        "Table sizes": (6 if together else 10, play_sizes),
        "Lead changes": (3, play_drama),
        **({} if together else {"Remedies": (12, play_remedies)}),
        "Cards": (8 if together else 10, play_cards),
        "Habits": (18, play_habits),
        "Levels of skill": (1 if together else 12, play_skills),
        "The ladder of skill": (8 if together else 14, play_ladder),
        "Other readings": (9 if together else 16, play_readings),
    }
    budget = Budget(runner, work, {name: share for name, (share, _) in questions.items()}, games)
    desk = Desk(runner, plan, budget, evidence, away=away)
    for name, (_, play) in questions.items():
        runner.progress.label = name
        play(desk, budget.share(name))
    return budget


def _is_folder(game: object) -> bool:
    """A built-in game's name means the game, even beside a folder of that name."""
    if not isinstance(game, str | Path) or not str(game).strip():
        return False
    is_game = isinstance(game, str) and game.lower().replace("_", "-") in built_in_names()
    return not is_game and Path(game).expanduser().is_dir()


def _drawn_again(
    folder: str, options: list[str], out: Folder | None, force: bool, progress: Progress
) -> Result:
    result: Result = load(folder)
    if options:
        raise InputError(
            f"{folder} is a saved study, which is drawn again without playing, so "
            f"{listed(options)} cannot apply. Give a game to play a new review."
        )
    page = result.save(folder if out is None else out, force)
    if out is None:
        progress.say(f"Drawn again: {page}")
    return result
