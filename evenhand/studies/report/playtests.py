"""Logs of real plays beside the bots, and the findings again at the testers' skill."""

from evenhand.execution.cost import FEWEST_GAMES
from evenhand.studies.playtests.comparing import USUAL_GAMES, compare_playtests, with_skill
from evenhand.studies.report.repeats import with_player
from evenhand.studies.report.reviewer import Reviewer
from reports.review.evidence import Repeat
from reports.review.topics.playtests import Testers

SKILLS_TRIED = 12


def play_playtests(reviewer: Reviewer, work: float) -> None:
    if reviewer.logs is None:
        return
    plan, budget, repeat = reviewer.alike, reviewer.budget, Repeat()
    games = budget.buy(work / 2, [plan], SKILLS_TRIED, USUAL_GAMES) or FEWEST_GAMES
    found = compare_playtests(reviewer.runner, plan, reviewer.logs, games)
    if found.skill is not None and found.skill != plan.entrants[0].skill:
        name = with_skill(plan.entrants[0], found.skill)
        with_player(reviewer, reviewer.findings(), name, work / 2, repeat)
    reviewer.evidence.keep(Testers(found, repeat, found.skill == plan.entrants[0].skill))
