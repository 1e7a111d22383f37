"""The cards: their values by deck, pairs that combine, prices, and deck against deck."""

import math
from dataclasses import replace

from evenhand.execution.training import learners
from evenhand.plans.plan import Plan
from evenhand.studies.cards import prices
from evenhand.studies.cards.measuring import MOST_BLANKS, measure_cards, other_skill
from evenhand.studies.cards.pairs import MOST_BOUGHT_PAIRS, confirm_pairs
from evenhand.studies.cards.questions import Questions, likely_price
from evenhand.studies.cards.recording import Records
from evenhand.studies.matchups import is_dealt, matchup_labels, play_matchups
from evenhand.studies.report.reviewer import Reviewer
from reports.review.evidence import CardValues, Matchups, Part, Prices, Reason
from reports.review.findings.cards import standing_out
from reports.stats.cards.matchups import MatchupGrid
from reports.stats.cards.pairs import Pair
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.estimates import Estimate

WATCHING = 1.6  # The work of a game whose cards are recorded, in ordinary ones.
FIRST_LOOK = 100
BLANK_SHARE = 4  # Games for the draw values, to each game with a drawn card barred.
FEWEST_FOR_PAIRS, FEWEST_FOR_A_PRICE = 1000, 1000


def play_cards(reviewer: Reviewer, work: float) -> None:
    plan, evidence = reviewer.at_even_odds(reviewer.plan), reviewer.evidence
    if not plan.variant.rows:
        evidence.skipped[Part.CARDS] = Reason.NO_CARDS
        return
    columns = plan.game.schema.columns if plan.game.schema else ()
    # Pairs are of single cards, and a game that groups its cards is judged by its groups.
    pairs = not any(column.group for column in columns)
    questions = Questions(by=deck_label(plan), blanks=True, pairs=pairs)
    if (found := weigh(reviewer, plan, 0.85 * work, questions)) is None:
        reviewer.note_unplayed(Part.CARDS, plan.command("cards"))
        return
    if pairs and found.pairs is None:
        reviewer.note_unplayed(Part.PAIRS, plan.command("cards", pairs=True))
    other, luck = other_skill(plan), Estimate()
    plain = like(found)._replace(blanks=False)
    casual = weigh(reviewer, other, 0.08 * work, plain) if other else None
    if found.joint and (games := reviewer.budget.buy(0.07 * work, [plan], WATCHING)):
        luck = Records(reviewer.runner, plan, plan.deals(games)).luck.explained()
    blanks = [row.name for row in found.flagged("no better than a blank") if not row.group]
    asked = {"by": questions.by, "pairs": found.pairs is not None}
    evidence.cards = CardValues(
        found,
        reviewer.command(plan, "cards", found.games, **asked),
        casual,
        luck,
        likely_price(plan),
        reviewer.command(plan, "cards", found.trial_games, experiments=True, only=blanks),
    )


def deck_label(plan: Plan) -> str | None:
    """The label that tells the seats' own decks apart."""
    return plan.variant.list_label if len(plan.variant.lists) > 1 else None


def like(found: Strengths) -> Questions:
    """For the same cards' values again, in the same measure."""
    blanks = bool(found.flagged("no better than a blank"))
    return Questions(group="group" in found.extras, blanks=blanks, measure=found.measure)


def weigh(
    reviewer: Reviewer, plan: Plan, work: float, questions: Questions, seen: Strengths | None = None
) -> Strengths | None:
    """As many games as the work pays for. `seen` is an earlier weighing of these cards."""
    runner, budget = reviewer.runner, reviewer.budget
    if budget.training([plan]) > work or not budget.games(work, WATCHING * budget.price(plan)):
        return None
    # Each card that is bought needs an experiment, and only play shows which those are.
    look = plan.deals(min(FIRST_LOOK, budget.games(work / 20, budget.price(plan)) or 1))
    seen = seen or measure_cards(runner, plan, look, Questions(trial_deals=-(-look // 4)))
    bought = sum(row.bought and row["taken"].value != 0 and row.worth.known for row in seen.rows)
    share = 1 if "bought" in seen.extras else BLANK_SHARE
    blanks = questions.blanks * min(MOST_BLANKS, sum(not row.bought for row in seen.rows) // 2)
    batches = WATCHING * (1 + (bought + blanks + 2 * bool(bought + blanks)) / share)
    with_pairs = batches + WATCHING * (1 + bool(bought) * MOST_BOUGHT_PAIRS / 2)
    enough = min(FEWEST_FOR_PAIRS, budget.most_games)
    pairs = questions.pairs and budget.games(work, with_pairs * budget.price(plan)) >= enough
    if not (games := budget.buy(work, [plan], with_pairs if pairs else batches)):
        return None
    deals = plan.deals(games)
    questions = questions._replace(
        margin=reviewer.evidence.margin, pairs=pairs, trial_deals=-(-deals // share)
    )
    return measure_cards(runner, plan, deals, questions)


def pairs_again(
    reviewer: Reviewer, plan: Plan, work: float, found: Strengths, pairs: list[Pair]
) -> list[Pair] | None:
    batches = sum(pair.bought for pair in pairs) + any(not pair.bought for pair in pairs)
    if not (games := reviewer.budget.buy(work, [plan], WATCHING * batches)):
        return None
    wanted = [pair.cards for pair in pairs]
    return confirm_pairs(reviewer.runner, plan, found, wanted, range(plan.deals(games)))


def play_prices(reviewer: Reviewer, work: float) -> None:
    """For as many cards as the work pays for, those that stand out most first."""
    plan, cards, budget = (
        reviewer.at_even_odds(reviewer.plan),
        reviewer.evidence.cards,
        reviewer.budget,
    )
    if not (cards and cards.price_column):
        return
    found, column = cards.strengths, cards.price_column
    first = standing_out(reviewer.evidence)
    rest = [row for row in found.rows if row.worth.known and not row.bought and row not in first]
    rows = [*first, *sorted(rest, key=lambda row: -abs(row.worth.value))]
    rows = [row for row in rows if not row.group]
    price, lesson = 2 * WATCHING * budget.price(plan), budget.adapting(plan)
    adapted = 2 * lesson * _variants(plan, rows[:2]) <= work
    if not adapted:
        plan, lesson = reviewer.runner.ready(plan), 0
    fewest = min(FEWEST_FOR_A_PRICE, budget.most_games)
    while rows and _variants(plan, rows) * max(2 * lesson, lesson + fewest * price) > work:
        rows.pop()
    if len(rows) < len(first):
        reviewer.note_unplayed(Part.PRICES, plan.command("cards", price=column), column)
    variants = _variants(plan, rows)
    if rows and (games := budget.games(work / variants - lesson, price)):
        budget.spent += variants * (lesson + games * price)
        only = [row.name for row in rows]
        with reviewer.noting_errors(Part.PRICES, plan.command("cards", price=column), column):
            priced = prices.with_prices(
                reviewer.runner, plan, found, column, plan.deals(games), only
            )
            priced = replace(priced, rows=[row for row in priced.rows if row.name in only])
            command = reviewer.command(plan, "cards", games, price=column, only=only)
            reviewer.evidence.prices = Prices(replace(priced, by={}, pairs=None), command, adapted)


def _variants(plan: Plan, rows: list[CardRow]) -> int:
    """The sets of prices that their search is expected to play. Drawn cards share them."""
    names, drawn = len(plan.variant.rows), sum(not row.bought for row in rows)
    together = 1 if names <= prices.ALONE_UP_TO else math.ceil(names / prices.VARIANTS_A_ROUND)
    todays = bool(learners(plan))  # Players who learn are trained further for those too.
    return todays + (prices.ROUNDS - 1) * (len(rows) - drawn + math.ceil(drawn / together))


def play_decks(reviewer: Reviewer, work: float) -> None:
    """The game's own decks against each other, or else the values of its first dealt label."""
    plan = reviewer.plan
    if reviewer.evidence.main.tally.undeclared_teams:
        return
    for label in matchup_labels(plan)[:1]:
        if grid := matched(reviewer, plan, work, label):
            command = reviewer.command(plan, "matchups", grid.games, by=label)
            reviewer.evidence.matchups = Matchups(grid, command)
        else:
            reviewer.note_unplayed(Part.MATCHUPS, plan.command("matchups", by=label))


def matched(reviewer: Reviewer, plan: Plan, work: float, label: str) -> MatchupGrid | None:
    values, dealt = len(plan.variant.layout.labels[label].values), is_dealt(plan, label)
    if not (games := reviewer.budget.buy(work, [plan], 1 if dealt else math.comb(values, 2))):
        return None
    deals = plan.deals(games if dealt else games // 2)
    return play_matchups(reviewer.runner, plan, deals, label, reviewer.evidence.margin)
