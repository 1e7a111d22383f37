"""The cards that are drawn: what each is worth, in all and in each deck."""

from dataclasses import replace

from evenhand.plans.plan import Plan
from evenhand.plans.prices import declared_price
from evenhand.studies.cards.measuring import MOST_BLANKS, CardWeighing, measure_cards, other_skill
from evenhand.studies.cards.questions import Questions
from evenhand.studies.cards.recording import Records
from evenhand.studies.report.reviewer import Again, Reviewer
from reports.review.evidence import CardValues, Part, Reason
from reports.stats.cards.strength import Strengths
from reports.stats.estimates import Estimate
from simulate.model.sheets import DECK

RECORDING = 1.6  # The work of a game whose cards are recorded, in ordinary ones.
FIRST_LOOK = 100
BESIDE_CHOICES = 0.2
BLANK_SHARE = 4  # Games for the draw values, to each game with a drawn card barred.


def play_cards(reviewer: Reviewer, work: float) -> None:
    plan, evidence = reviewer.at_even_odds(reviewer.plan), reviewer.evidence
    if not plan.variant.rows:
        evidence.skipped[Part.CARDS] = Reason.NO_CARDS
        return
    if not (games := reviewer.budget.buy(work / 4, [plan], 3 * RECORDING, FIRST_LOOK)):
        reviewer.note_unplayed(Part.CARDS, plan.command("cards"))
        return
    # Only play shows which cards are bought. Those are weighed among the choices.
    look = Records(reviewer.runner, plan, plan.deals(games))
    first = CardWeighing(reviewer.runner, plan, look, Questions(group=False), plan.deals(games))
    reviewer.buying = first.buying
    drawn = [row for row in first.strengths().rows if row.worth.known and not row.bought]
    is_for_play = any(row["play_rate"].known for row in drawn)
    if not drawn:
        evidence.skipped[Part.CARDS] = Reason.NONE_DRAWN
        return
    if reviewer.buying or plan.game.tables:  # Then the choices are the likelier to hold a flaw.
        work *= BESIDE_CHOICES
    label = plan.variant.list_label if len(plan.variant.lists) > 1 else None
    if (
        found := weigh(reviewer, plan, 0.8 * work, Questions(by=label, blanks=is_for_play))
    ) is None:
        reviewer.note_unplayed(Part.CARDS, plan.command("cards"))
        return
    other, luck = other_skill(plan), Estimate()
    casual = (
        weigh(reviewer, other, 0.08 * work, like(found)._replace(blanks=False)) if other else None
    )
    if found.joint and (games := reviewer.budget.buy(0.07 * work, [plan], RECORDING)):
        luck = Records(reviewer.runner, plan, plan.deals(games)).luck.explained()
    blanks = [row.name for row in found.flagged("no better than a blank") if not row.group]
    price = declared_price(plan, DECK)
    evidence.cards = CardValues(
        found,
        reviewer.command(plan, "cards", found.games, by=label),
        casual,
        luck,
        price.name if price else None,
        reviewer.command(plan, "cards", found.trial_games, experiments=True, only=blanks),
    )


def like(found: Strengths) -> Questions:
    """For the same cards' values again, in the same measure."""
    blanks = bool(found.flagged("no better than a blank"))
    return Questions(group="group" in found.extras, blanks=blanks, measure=found.measure)


def weigh(reviewer: Reviewer, plan: Plan, work: float, questions: Questions) -> Strengths | None:
    """The drawn cards, in as many games as the work pays for."""
    barred = questions.blanks * (2 + min(MOST_BLANKS, len(plan.variant.rows) // 2))
    batches = 1 + (barred + bool(reviewer.buying)) / BLANK_SHARE
    if not (games := reviewer.budget.buy(work, [plan], RECORDING * batches)):
        return None
    deals, margin = plan.deals(games), reviewer.evidence.margin
    questions = questions._replace(
        margin=margin, bought=False, trial_deals=-(-deals // BLANK_SHARE)
    )
    found = measure_cards(reviewer.runner, plan, deals, questions)
    by = {value: [row for row in rows if not row.bought] for value, rows in found.by.items()}
    return replace(found, rows=[row for row in found.rows if not row.bought] or found.rows, by=by)


def cards_again(reviewer: Reviewer, again: Again) -> Strengths | None:
    if cards := reviewer.evidence.cards:
        plan = reviewer.at_even_odds(again.plan)
        again.repeat.cards = weigh(reviewer, plan, again.work, like(cards.strengths))
    return again.repeat.cards
