"""`report`: the whole balance review."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.execution.lifecycle import Study
from evenhand.execution.progress import Progress
from evenhand.execution.runner import Runner
from evenhand.plans.plan import GameName, Plan, Players
from evenhand.storage.loading import load
from evenhand.storage.result import Result
from evenhand.storage.saving import Folder
from evenhand.studies.cards.questions import likely_price
from evenhand.studies.report import budget
from evenhand.studies.report.cards import play_cards, play_decks, play_prices
from evenhand.studies.report.course import play_drama, play_main
from evenhand.studies.report.difficulty import play_difficulty
from evenhand.studies.report.habits import play_habits
from evenhand.studies.report.patch import play_patch
from evenhand.studies.report.players import choose_players, play_ladder, play_skills
from evenhand.studies.report.repeats import play_readings, play_second
from evenhand.studies.report.result import Report
from evenhand.studies.report.reviewer import Reviewer
from evenhand.studies.report.seats import play_remedies, play_sizes
from reports.review.evidence import Evidence
from reports.stats.estimates import MARGIN
from reports.text.wording import listed
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.loading import built_in_names
from simulate.model.lists import Lists
from simulate.values import checked

PICKED = "the strongest"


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
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    margin: float | None = None,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Any:
    """Review a game's balance, and rank what is found.

    Without `players`, it trains `learned` and rests its figures on the strongest player that is
    fast enough. A `quick` review has a small part of the budget. `games` is the size of the main
    run, and no other measurement plays more. Given the folder of any saved study in place of a
    game, it draws that study again, there or in `out`, and plays nothing.
    """
    if _is_folder(game):
        given: dict[str, object] = {"-p": players, "--quick": quick or None, "--games": games}
        given |= {
            "--seed": seed,
            "--seats": seats,
            "--set": rules or None,
            "--deck": deck,
            "--sheet": sheet,
        }
        given |= {
            "--list": lists or None,
            "--no-rotate": not rotate or None,
            "--margin": margin,
        }
        options = [name for name, value in given.items() if value is not None]
        return _drawn_again(str(game), options, out, force, Progress(progress))
    picks = players in (None, [], (), "best", ["best"])
    with Study(
        "report", locals() | {"players": None if picks else players}, quick_player=True
    ) as study:
        plan, quick = study.plan, checked("quick", quick, bool)
        # The folder is claimed before a player is picked, so it is claimed for whoever that is.
        unnamed = replace(plan, entrants=(replace(plan.entrants[0], name=PICKED),))
        margin = study.given_margin if plan.setting.for_score else study.margin
        asked = {"quick": quick, "games": study.games, "margin": margin}
        runner = study.start(asked, unnamed if picks else plan)
        options_shown = {"player": None} if picks else {}
        setting = study.setting(**options_shown, quick=quick, games=study.games)
        evidence = Evidence(setting, MARGIN if margin is None else margin)
        work = budget.QUICK_WORK if quick else budget.FULL_WORK
        review(runner, plan, evidence, work, study.games, picks=picks, sets_margin=margin is None)
        notes = [*plan.notes, *runner.notices]  # Its warnings say how good the players are.
        return study.finish(Report(setting, asked, evidence, runner.progress.done, notes))


def review(
    runner: Runner,
    plan: Plan,
    evidence: Evidence,
    work: float,
    games: int | None = None,
    *,
    picks: bool = False,
    sets_margin: bool = False,
) -> None:
    """Fill in the evidence, one part after another. With `picks`, it chooses the player first.

    With `sets_margin`, the spread of the main run's scores gives the margin.
    """
    team, price = plan.setting.cooperative, bool(likely_price(plan))
    labels = any(not label["chosen"] for label in plan.setting.labels)
    # Each part's share of the work, or 0 where it is left out.
    parts: dict[str, tuple[float, Callable[[Reviewer, float], None]]] = {
        "Choosing the players": (5, partial(choose_players, picks=picks)),
        "The main run": (6, partial(play_main, games=games, sets_margin=sets_margin)),
        "Difficulty": (50 * team, play_difficulty),
        "Table sizes": (10, play_sizes),
        "Lead changes": (2, play_drama),
        "Remedies": (10 * (not team), play_remedies),
        "Matchups": (4 * labels, play_decks),
        "Cards": (36 if price else 12, play_cards),
        "Prices": (24 * price, play_prices),
        "The ladder of skill": (6, play_ladder),
        "Habits": (14, play_habits),
        "Levels of skill": (3 if team else 7, play_skills),
        "The second player": (16 if price else 8, play_second),
        "The patch": (24 * (price or (labels and not team)), play_patch),
        "Other readings": (14, play_readings),
    }
    parts = {name: part for name, part in parts.items() if part[0]}
    shares = {name: share for name, (share, _) in parts.items()}
    reviewer = Reviewer(runner, plan, budget.Budget(runner, work, shares, games), evidence)
    for name, (_, play) in parts.items():
        runner.progress.label = name
        play(reviewer, reviewer.budget.share(name))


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
