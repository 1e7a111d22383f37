"""The main run, the lead changes within its games, and the games that are worth retelling."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from evenhand.execution.runner import Runner
from evenhand.execution.transcript import transcribe
from evenhand.plans.plan import Plan
from evenhand.studies.report.budget import FEWEST_GAMES
from evenhand.studies.report.desk import Desk
from reports.review.evidence import MAIN, Drama
from reports.stats.estimates import Ratio
from reports.stats.figures import by_deal
from reports.stats.tally import Tally
from simulate.watchers.drama import DRAMA_WATCHER, Courses

WATCHING = 1.3  # The work of a watched game, in unwatched ones.
BATCH_GAMES = 1 << 16
MOST_MOVES_KEPT = 600


def play_main(desk: Desk, work: float, games: int | None) -> None:
    """Without it there is no review, so it is played even if the budget is too small."""
    plan = desk.plan
    games = games or desk.budget.games(work, desk.budget.price(plan)) or FEWEST_GAMES
    desk.budget.spent += min(games * desk.budget.price(plan), 2 * work)
    desk.runner.progress.expect(games)
    tally, typical, longest = Tally(plan.setting), None, (-1, 0)
    for block in desk.runner.blocks(plan, plan.deals(games)):
        tally += Tally.of(plan.setting, *block)
        row = block.games.iloc[int(block.games["turns"].argmax())]
        longest = max(longest, (int(row["turns"]), -int(row["game"])))
        typical = _typical(block.games) if typical is None else typical
    desk.keep(MAIN, plan, tally)
    _retell(desk, "typical", typical or 0)
    _retell(desk, "longest", -longest[1])


def _typical(games: pd.DataFrame) -> int:
    """The first game with the commonest ending, of those that are nearest to the median length."""
    usual = games[games["end"] == games["end"].mode().iloc[0]]
    distance = (usual["turns"] - games["turns"].median()).abs()
    return int(usual["game"].iloc[int(distance.argmin())])


def _retell(desk: Desk, name: str, index: int) -> None:
    story = asdict(transcribe(desk.runner, desk.plan, index))
    desk.budget.spent += desk.budget.price(desk.plan)
    moves = [move | {"number": number} for number, move in enumerate(story["moves"], 1)]
    if len(moves) > MOST_MOVES_KEPT:
        moves = moves[: MOST_MOVES_KEPT // 2] + moves[-MOST_MOVES_KEPT // 2 :]
    command = desk.plan.command("replay", index=index)
    desk.evidence.stories[name] = story | {"moves": moves, "command": command}


def play_drama(desk: Desk, work: float) -> None:
    plan, evidence = desk.plan, desk.evidence
    if plan.setting.cooperative:
        evidence.skipped["drama"] = "All seats are on one side, so there is no lead to change."
    elif not plan.game.progress:
        evidence.skipped["drama"] = "The game has no `progress` function to tell who is ahead."
    elif games := desk.budget.buy(work, [plan], WATCHING):
        evidence.drama, comeback = watch_drama(desk.runner, plan, plan.deals(games))
        if comeback is not None:
            _retell(desk, "comeback", comeback)
    else:
        evidence.skipped["drama"] = "The budget had no room for it."
        if "--quick" in evidence.setting.command.split():
            desk.leave("Lead changes", plan.command("report"))


def watch_drama(runner: Runner, plan: Plan, deals: int) -> tuple[Drama, int | None]:
    """The sums, and the index of the game whose winner was furthest behind, if any ever was."""
    rotations = plan.match.rotations
    runner.progress.expect(deals * rotations)
    parts, comeback, deepest, step = [], None, 0.0, max(BATCH_GAMES // rotations, 1)
    for first in range(0, deals, step):
        size = min(step, deals - first)
        courses = _courses(runner, plan, size, first)
        deficits = np.nan_to_num(courses.deficits, posinf=0)
        if deficits.max() > deepest:
            deepest, comeback = deficits.max(), first * rotations + int(deficits.argmax())
        steady = np.where(np.isnan(courses.changes), np.nan, courses.changes == 0)
        changes, unchanged, *stages = (
            Ratio.of(*by_deal(column, rotations))
            for column in (courses.changes, steady, *courses.leader_wins.T)
        )
        parts.append(Drama(size * rotations, changes, unchanged, stages))
    return sum(parts[1:], parts[0]), comeback


def _courses(runner: Runner, plan: Plan, deals: int, first_deal: int) -> Courses:
    courses = Courses(deals * plan.match.rotations)
    runner.columns(plan, deals, first_deal, DRAMA_WATCHER, lambda one: courses.open(one.notes))
    return courses
