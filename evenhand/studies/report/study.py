"""`report`: the whole balance review."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.execution.lifecycle import Study
from evenhand.execution.progress import Progress
from evenhand.plans.plan import GameName, Players
from evenhand.storage.loading import load
from evenhand.storage.result import Result
from evenhand.storage.saving import Folder
from evenhand.studies.playtests.logs import LogFiles, files_of, read_logs
from evenhand.studies.report.budget import FULL_WORK, QUICK_WORK, Budget
from evenhand.studies.report.result import Report
from evenhand.studies.report.reviewer import Reviewer
from evenhand.studies.report.topics import TOPICS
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
    playtests: LogFiles | None = None,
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
    run, and no other measurement plays more. `playtests` are logs of real plays, to be set beside
    it. Given the folder of any saved study in place of a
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
            "--playtests": playtests,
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
        paths = [] if playtests is None else files_of(playtests)
        logs = read_logs(plan, paths, None) if paths else None
        asked |= {"plays": logs.digest} if logs else {}
        runner = study.start(asked, unnamed if picks else plan)
        options_shown = {"player": None} if picks else {}
        files = [str(one) if isinstance(one, str | Path) else "YOUR-LOG.csv" for one in paths]
        setting = study.setting(**options_shown, quick=quick, playtests=files, games=study.games)
        evidence = Evidence(setting, MARGIN if margin is None else margin)
        shares = {topic.name: topic.share for topic in TOPICS if topic.applies(plan)}
        shares = {name: share for name, share in shares.items() if logs or name != "playtests"}
        budget = Budget(runner, QUICK_WORK if quick else FULL_WORK, shares, study.games)
        reviewer = Reviewer(
            runner, plan, budget, evidence, TOPICS, picks, study.games, margin is None, logs
        )
        runner.tells_of_trainings = False
        runner.progress.only_preparing = f"Preparing {setting.title}. A second review is quicker."
        for topic in TOPICS:
            with runner.progress.held(topic.label):
                topic.measure(reviewer, budget.share(topic.name) if topic.name in shares else 0)
        _note_last_review(evidence, out)
        notes = [*plan.notes, *runner.notices]  # Its warnings say how good the players are.
        return study.finish(Report(setting, asked, evidence, runner.progress.done, notes))


def _note_last_review(evidence: Evidence, folder: Folder | None) -> None:
    with suppress(InputError):  # The folder holds no result.
        last, now = folder and load(folder), evidence.setting
        if isinstance(last, Report) and last._evidence.setting.game == now.game:
            evidence.keep(last._summary_for(now))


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
