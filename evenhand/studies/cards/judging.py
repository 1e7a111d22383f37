"""The earlier name of `measure_cards`."""

from typing import Any

from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from evenhand.studies.cards.measuring import measure_cards
from evenhand.studies.cards.measuring import other_skill as other_skill
from evenhand.studies.cards.questions import Questions
from reports.stats.cards.strength import Strengths


def judge_cards(runner: Runner, plan: Plan, deals: int, **questions: Any) -> Strengths:
    return measure_cards(runner, plan, deals, Questions(**questions))
