"""Card strength at two levels of skill, and how much of a result the draw explains."""

from evenhand.plans.plan import Plan
from evenhand.studies.cards.judging import judge_cards, other_skill
from evenhand.studies.cards.recording import Records
from evenhand.studies.report.desk import Desk
from reports.review.evidence import MAIN
from reports.stats.cards.strength import Strengths

WATCHING = 1.6  # The work of a game whose cards are recorded, in ordinary ones.
FIRST_LOOK = 20


def play_cards(desk: Desk, work: float) -> None:
    plan, evidence = desk.plan.changed(desk.evidence.even_odds), desk.evidence
    if not plan.variant.rows:
        evidence.skipped["cards"] = "The game has no cards."
        return
    found = weigh(desk, plan, 0.65 * work)
    if found is None:
        evidence.skipped["cards"] = "The budget had no room for them."
        desk.leave("The strength of the cards", plan.command("cards"))
        return
    evidence.cards[MAIN] = found
    evidence.commands["cards"] = desk.command(plan, "cards", found.games)
    other = other_skill(plan)
    if other and (second := weigh(desk, other, 0.2 * work, found)):
        evidence.cards["other"] = second
    if found.joint and (games := desk.budget.buy(0.15 * work, [plan], WATCHING)):
        evidence.luck = Records(desk.runner, plan, plan.deals(games)).luck.explained()


def weigh(desk: Desk, plan: Plan, work: float, like: Strengths | None = None) -> Strengths | None:
    """`like` is an earlier weighing of these cards, whose measure is kept."""
    runner, margin, measure = desk.runner, desk.evidence.margin, like.measure if like else None
    if not desk.budget.games(work, WATCHING * desk.budget.price(plan)):
        return None
    # Each card that is bought needs an experiment, and only play shows which those are.
    seen = like or judge_cards(runner, plan, plan.deals(FIRST_LOOK), trial_deals=2)
    bought = sum(row.bought for row in seen.rows)
    games = desk.budget.buy(work, [plan], WATCHING + bought + bool(bought))
    if not games:
        return None
    deals = plan.deals(games)
    return judge_cards(runner, plan, deals, margin=margin, trial_deals=deals, measure=measure)
