"""The main run, the lead changes within its games, and the games that are worth retelling."""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from evenhand.execution.cost import FEWEST_GAMES
from evenhand.execution.runner import Runner
from evenhand.execution.series import sampled_series
from evenhand.execution.tasks import Batch, Task, tally
from evenhand.execution.transcript import transcribe
from evenhand.plans.plan import Plan
from evenhand.studies.report.budget import WATCHING
from evenhand.studies.report.reviewer import Again, Reviewer
from reports.review.evidence import Drama, Part, Reason
from reports.stats.estimates import Ratio
from reports.stats.figures import by_deal
from reports.stats.scores import usual_margin
from reports.stats.tally import Tally
from simulate.watchers.drama import DRAMA_WATCHER, Courses

MOST_MOVES_KEPT = 600
ENOUGH_GAMES, MOST_SHARE = 4000, 0.25


@dataclass(frozen=True)
class Record:
    """The game with the most of something. Two add up to the greater, or to the earlier."""

    size: float
    game: int

    def __add__(self, other: "Record") -> "Record":
        return other if other.size > self.size else self


class MainSums(NamedTuple):
    tally: Tally
    typical: Record
    longest: Record


class DramaSums(NamedTuple):
    drama: Drama
    comeback: Record


def play_main(reviewer: Reviewer, work: float) -> None:
    """Without it there is no review, so it is played even if the budget is too small."""
    plan, budget, runner = reviewer.plan, reviewer.budget, reviewer.runner
    # Every verdict on seats and labels rests on it, so a slow player gets more time here.
    price, most = budget.price(plan), MOST_SHARE * budget.work
    games = (
        reviewer.games
        or budget.games(max(work, min(ENOUGH_GAMES * price, most)), price)
        or FEWEST_GAMES
    )
    budget.spent += min(games * price, most)
    total, typical, longest = runner.sum(Task([plan], range(plan.deals(games)), _main_sums))
    curves = sampled_series(runner, plan, plan.deals(games))
    reviewer.add_run(Part.MAIN, plan, replace(total, series=curves))
    if reviewer.sets_margin:
        reviewer.evidence.margin = usual_margin(total.scores)
    reviewer.evidence.stories["typical"] = _story(reviewer, typical.game)
    reviewer.evidence.stories["longest"] = _story(reviewer, longest.game)


def _main_sums(batch: Batch) -> MainSums:
    """The typical game is of the first batch: it has the usual ending, and the median length."""
    games = batch.tables.games
    usual = games[games["end"] == games["end"].mode().iloc[0]]
    typical = usual["game"].iloc[int((usual["turns"] - games["turns"].median()).abs().argmin())]
    longest = games["game"].iloc[int(games["turns"].argmax())]
    most = float(games["turns"].max())
    return MainSums(tally(batch), Record(0, int(typical)), Record(most, int(longest)))


def _story(reviewer: Reviewer, index: int) -> dict[str, Any]:
    story = asdict(transcribe(reviewer.runner, reviewer.plan, index))
    reviewer.budget.spent += reviewer.budget.price(reviewer.plan)
    moves = [move | {"number": number} for number, move in enumerate(story["moves"], 1)]
    if len(moves) > MOST_MOVES_KEPT:
        moves = moves[: MOST_MOVES_KEPT // 2] + moves[-MOST_MOVES_KEPT // 2 :]
    return story | {"moves": moves, "command": reviewer.plan.command("replay", index=index)}


def play_drama(reviewer: Reviewer, work: float) -> None:
    plan, evidence = reviewer.plan, reviewer.evidence
    if plan.setting.cooperative:
        evidence.skipped[Part.DRAMA] = Reason.ONE_SIDE
    elif not plan.game.progress:
        evidence.skipped[Part.DRAMA] = Reason.NO_PROGRESS
    elif games := reviewer.budget.buy(work, [plan], WATCHING):
        evidence.drama, comeback = watch_drama(reviewer.runner, plan, plan.deals(games))
        if comeback is not None:
            evidence.stories["comeback"] = _story(reviewer, comeback)
    elif reviewer.budget.is_quick:
        reviewer.note_unplayed(Part.DRAMA, plan.command("report"))


def drama_again(reviewer: Reviewer, again: Again) -> Drama | None:
    if games := reviewer.budget.buy(again.work, [again.plan], WATCHING):
        again.repeat.drama = watch_drama(reviewer.runner, again.plan, again.plan.deals(games))[0]
    return again.repeat.drama


def watch_drama(runner: Runner, plan: Plan, deals: int) -> tuple[Drama, int | None]:
    """The sums, and the index of the game whose winner was furthest behind, if any ever was."""
    task = Task([plan], range(deals), _drama_sums, watcher=DRAMA_WATCHER, recorder=_courses)
    drama, comeback = runner.sum(task)
    return drama, comeback.game if comeback.size > 0 else None


def _courses(plan: Plan, deals: range) -> Courses:
    return Courses(len(deals) * plan.match.rotations)


def _drama_sums(batch: Batch) -> DramaSums:
    courses, rotations = batch.recorder, batch.plan.match.rotations
    steady = np.where(np.isnan(courses.changes), np.nan, courses.changes == 0)
    changes, unchanged, *stages = (
        Ratio.of(*by_deal(column, rotations))
        for column in (courses.changes, steady, *courses.leader_wins.T)
    )
    deficits = np.nan_to_num(courses.deficits, posinf=0)
    comeback = Record(float(deficits.max()), batch.deals.start * rotations + int(deficits.argmax()))
    return DramaSums(Drama(len(batch.deals) * rotations, changes, unchanged, stages), comeback)
