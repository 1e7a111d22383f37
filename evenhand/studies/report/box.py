"""A solo or co-operative game by level, table size and skill, and the ways that it is lost."""

import math
from dataclasses import replace
from typing import Any

from evenhand.execution.best import HOPELESS
from evenhand.execution.tasks import Batch, Task
from evenhand.studies.report.difficulty import harder_rules, levels_of
from evenhand.studies.report.reviewer import Reviewer
from reports.review.evidence import Part
from reports.review.topics.box import SKILL, SKILLS
from reports.stats.lengths import Lengths
from reports.text.players import cannot_tell

MOST_GAMES = 5000


def play_box(reviewer: Reviewer, work: float) -> None:
    plan, evidence, difficulty = (
        reviewer.alike.unadapted(),
        reviewer.evidence,
        reviewer.evidence.difficulty,
    )
    if not plan.setting.cooperative:
        return
    if plan.setting.has_winners and (
        games := reviewer.budget.buy(0.1 * work, [plan], most=reviewer.budget.capped(MOST_GAMES))
    ):
        difficulty.losses = reviewer.runner.sum(Task([plan], range(plan.deals(games)), _losses))
    axes: dict[str, list[Any]] = {}
    if rule := harder_rules(plan)[0]:
        axes[rule.name] = levels_of(rule)
    elif difficulty.dial:
        axes = {name: list(values) for name, values in difficulty.dial.axes.items()}
    plan, axes["seats"] = reviewer.for_sizes(
        plan, plan.game.table_sizes, work, len(SKILLS) * math.prod(map(len, axes.values()))
    )
    if len(axes["seats"]) < len(plan.game.table_sizes):
        subject = "The levels at every table size"
        reviewer.note_unplayed("box", plan.command("report", player=None), subject)
    if plan.match.names != ["random"]:
        vary = axes | {SKILL: list(SKILLS.values())}
        difficulty.skills = reviewer.sweep(Part.LEVELS, plan, vary, 0.9 * work)
    grids = filter(None, (difficulty.levels, difficulty.dial, difficulty.skills))
    tallies = [evidence.main.tally, *(at.tally for grid in grids for at in grid.played if at.tally)]
    if (
        reviewer.picks
        and not plan.setting.for_score
        and all(one.result().value <= HOPELESS for one in tallies)
    ):
        doubt = cannot_tell("hardly ever wins", bool(plan.game.progress))
        evidence.setting = replace(evidence.setting, doubt=doubt)


def _losses(batch: Batch) -> dict[str, Lengths]:
    games = batch.tables.games
    lost = games[batch.columns.arrays["win"][:: batch.setting.seats] == 0]
    return {str(end): Lengths.of(own["turns"]) for end, own in lost.groupby("end", observed=True)}
