"""Card strength at two levels of skill, and how much of a result the draw explains."""

from evenhand.plans.plan import Plan
from evenhand.studies.cards.judging import judge_cards, other_skill
from evenhand.studies.cards.recording import Records
from evenhand.studies.report.reviewer import Reviewer
from reports.review.evidence import CardValues, Part, Reason
from reports.stats.cards.strength import Strengths
from reports.stats.estimates import Estimate

WATCHING = 1.6  # The work of a game whose cards are recorded, in ordinary ones.
FIRST_LOOK = 20


def play_cards(reviewer: Reviewer, work: float) -> None:
    plan, evidence = reviewer.at_even_odds(reviewer.plan), reviewer.evidence
    if not plan.variant.rows:
        evidence.skipped[Part.CARDS] = Reason.NO_CARDS
    elif found := weigh(reviewer, plan, 0.65 * work):
        other, luck = other_skill(plan), Estimate()
        casual = other and weigh(reviewer, other, 0.2 * work, found)
        if found.joint and (games := reviewer.budget.buy(0.15 * work, [plan], WATCHING)):
            luck = Records(reviewer.runner, plan, plan.deals(games)).luck.explained()
        command = reviewer.command(plan, "cards", found.games)
        evidence.cards = CardValues(found, command, casual, luck)
    else:
        reviewer.note_unplayed(Part.CARDS, plan.command("cards"))


def weigh(
    reviewer: Reviewer, plan: Plan, work: float, like: Strengths | None = None
) -> Strengths | None:
    """`like` is an earlier weighing of these cards, whose measure is kept."""
    runner, budget, margin = reviewer.runner, reviewer.budget, reviewer.evidence.margin
    if not budget.games(work, WATCHING * budget.price(plan)):
        return None
    # Each card that is bought needs an experiment, and only play shows which those are.
    seen = like or judge_cards(runner, plan, plan.deals(FIRST_LOOK), trial_deals=2)
    bought = sum(row.bought for row in seen.rows)
    if not (games := budget.buy(work, [plan], WATCHING + bought + bool(bought))):
        return None
    deals, measure = plan.deals(games), like.measure if like else None
    return judge_cards(runner, plan, deals, margin=margin, trial_deals=deals, measure=measure)
