"""Pairs of cards or components that are worth more together than apart."""

from dataclasses import replace

from evenhand.plans.plan import Plan
from evenhand.studies.cards.measuring import drawn_factors
from evenhand.studies.choices import pairs
from evenhand.studies.report.cards import RECORDING
from evenhand.studies.report.reviewer import Again, Reviewer
from reports.review.evidence import Part
from reports.review.topics.choices import Options
from reports.review.topics.pairs import Pairs
from reports.stats.cards.pairs import Pair
from simulate.model.sheets import DECK

FEWEST_GAMES, MOST_GAMES = 1000, 40_000
TRIAL_SHARE = 4  # Games of the screen, to each game that tries one chosen pair.


def _factors(reviewer: Reviewer, plan: Plan) -> list[pairs.Factor]:
    cards, options = reviewer.evidence.cards, reviewer.evidence.of(Options)
    factors = drawn_factors(plan, cards.strengths, range(len(plan.variant.rows))) if cards else []
    if options:
        named = {name: [option] for name, option in reviewer.options.items() if option.table}
        factors += pairs.chosen_factors(options.strengths.rows, named)
    return factors[: pairs.MOST_SCREENED]


def play_pairs(reviewer: Reviewer, work: float) -> None:
    plan, evidence, budget = (
        reviewer.at_even_odds(reviewer.alike),
        reviewer.evidence,
        reviewer.budget,
    )
    weighed, factors = evidence.cards or evidence.of(Options), _factors(reviewer, plan)
    if weighed is None or len(factors) < 2:
        return
    is_chosen = any(one.options for one in factors)
    study = "cards" if evidence.cards else "choices"
    batches = RECORDING * (1.5 + is_chosen * pairs.MOST_CHOSEN_PAIRS / TRIAL_SHARE)
    if not budget.affords(work / batches, plan, FEWEST_GAMES):
        reviewer.note_unplayed(Part.PAIRS, plan.command(study, pairs=True))
        return
    deals = plan.deals(games := budget.buy(work, [plan], batches, budget.capped(MOST_GAMES)))
    noun = "option" if any(one.table != DECK for own in factors for one in own.options) else "card"
    found = replace(weighed.strengths, rows=[], by={}, boards=(), noun=noun)
    found = pairs.find_pairs(reviewer.runner, plan, found, factors, deals, -(-deals // TRIAL_SHARE))
    evidence.keep(Pairs(found, reviewer.command(plan, study, games, pairs=True)))


def pairs_again(reviewer: Reviewer, again: Again) -> list[Pair] | None:
    plan, first = reviewer.at_even_odds(again.plan), reviewer.evidence.of(Pairs)
    factors = {one.name: one for one in _factors(reviewer, plan)}
    wanted = [(factors[one.about[0]], factors[one.about[1]]) for one in again.findings]
    if first and (games := reviewer.budget.buy(again.work, [plan], RECORDING * len(wanted))):
        deals = plan.deals(games)
        again.repeat.pairs = pairs.confirm_pairs(
            reviewer.runner, plan, first.strengths, wanted, range(deals), deals
        )
    return again.repeat.pairs
