"""The game's own decks against each other, or else the values of its first dealt label."""

import math

from evenhand.plans.plan import Plan
from evenhand.studies.matchups import is_dealt, matchup_labels, play_matchups
from evenhand.studies.report.reviewer import Again, Reviewer
from reports.review.evidence import Matchups, Part
from reports.stats.cards.matchups import MatchupGrid


def play_labels(reviewer: Reviewer, work: float) -> None:
    plan = reviewer.plan
    for label in [] if reviewer.evidence.main.tally.undeclared_teams else matchup_labels(plan)[:1]:
        if grid := _matched(reviewer, plan, work, label):
            command = reviewer.command(plan, "matchups", grid.games, by=label)
            reviewer.evidence.matchups = Matchups(grid, command)
        else:
            reviewer.note_unplayed(Part.MATCHUPS, plan.command("matchups", by=label))


def labels_again(reviewer: Reviewer, again: Again) -> MatchupGrid | None:
    if first := reviewer.evidence.matchups:
        again.repeat.matchups = _matched(reviewer, again.plan, again.work, first.grid.label)
    return again.repeat.matchups


def _matched(reviewer: Reviewer, plan: Plan, work: float, label: str) -> MatchupGrid | None:
    values, dealt = len(plan.variant.layout.labels[label].values), is_dealt(plan, label)
    if not (games := reviewer.budget.buy(work, [plan], 1 if dealt else math.comb(values, 2))):
        return None
    deals = plan.deals(games if dealt else games // 2)
    return play_matchups(reviewer.runner, plan, deals, label, reviewer.evidence.margin)
