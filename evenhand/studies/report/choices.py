"""The options of a game: all are screened, and those that may be too good confirmed."""

from collections.abc import Sequence
from dataclasses import replace

from evenhand.plans.plan import Plan
from evenhand.studies.choices.arrays import effect_of
from evenhand.studies.choices.barring import Barred, arms_of, bar_each
from evenhand.studies.choices.measuring import Weighing
from evenhand.studies.report.budget import MOST_TRAINING, WATCHING
from evenhand.studies.report.reviewer import Again, Reviewer
from reports.review.topics.choices import Options
from simulate.model.sheets import DECK
from simulate.model.strategy import Habit
from simulate.play.options import Option, options_of

MOST_COUNTED, MOST_SCREENED, MOST_CONFIRMING = 2000, 60_000, 12_000  # Games, in a quick review.
FEWEST_GAMES, MOST_SUSPECTS = 1000, 5
BESIDE_CARDS = 0.2  # Of its work, in a game whose only components are drawn.


def play_choices(reviewer: Reviewer, work: float) -> None:
    plan, budget = reviewer.at_even_odds(reviewer.alike), reviewer.budget
    if plan.entrants[0].habit != Habit():
        return
    buying = {option for own in reviewer.buying.values() for option in own}
    options = [one for one in options_of(plan.variant) if one.table != DECK or one in buying]
    if len(options) < 2:
        return
    if reviewer.evidence.cards and not any(one.table for one in options):
        work *= BESIDE_CARDS
    command = plan.command("choices")
    is_enough = budget.affords(work, plan, FEWEST_GAMES)
    if not (
        is_enough
        and (games := budget.buy(0.06 * work, [plan], WATCHING, budget.capped(MOST_COUNTED)))
    ):
        reviewer.note_unplayed("choices", command, "The worth of each choice")
        return
    weighing = Weighing(reviewer.runner, plan, options, plan.deals(games), reviewer.evidence.margin)
    if not weighing.options:
        return
    screened = (
        budget.buy(0.34 * work, [plan], 1.25 * WATCHING, budget.capped(MOST_SCREENED)) or games
    )
    weighing.screen(plan, plan.deals(screened), plan.deals(-(-screened // 4)))
    suspects = weighing.candidates(only_suspects=True)
    tested, games = affordable_bars(reviewer, plan, suspects[:MOST_SUSPECTS], 0.6 * work)
    weighing.confirm(plan, tested, games)
    if left := [weighing.rows[one].typed for one in suspects if one not in tested][:MOST_SUSPECTS]:
        subject = f"Whether {' or '.join(left)} is too good"
        reviewer.note_unplayed("choices", plan.command("choices", only=left), subject)
    reviewer.options = {row.name: option for option, row in weighing.rows.items()}
    nouns = {table: schema.noun for table, schema in plan.tables.schemas.items()}
    found = weighing.strengths()
    reviewer.evidence.keep(Options(found, reviewer.command(plan, "choices", games or None), nouns))


def affordable_bars(
    reviewer: Reviewer, plan: Plan, options: Sequence[Option], work: float
) -> tuple[Sequence[Option], int]:
    """As many of the options as can be tried well, and the games for each."""
    budget = reviewer.budget
    for kept in (options[:count] for count in range(len(options), 0, -1)):
        arms = arms_of(plan, [[option] for option in kept])
        each = (work - budget.training(arms)) / len(arms) / WATCHING
        if kept[1:] and not budget.affords(each, plan, FEWEST_GAMES):
            continue
        # The likeliest is tried even at the cost of later topics.
        least = (budget.training(arms) / MOST_TRAINING + 0.2 * work) * (len(kept) == 1)
        if games := budget.buy(max(work, least), arms, WATCHING, budget.capped(MOST_CONFIRMING)):
            return kept, games
    return [], 0


def barred(reviewer: Reviewer, plan: Plan, options: Sequence[Option], games: int) -> list[Barred]:
    deals = range(-(-games // len(plan.setting.teams)))
    return bar_each(reviewer.runner, plan, deals, options)


def choices_again(reviewer: Reviewer, again: Again) -> object:
    """With no adapting: the first measurement had that, and this one is of the player or rules."""
    plan = reviewer.at_even_odds(again.plan).unadapted()
    plan = replace(plan, entrants=plan.entrants[:1], seats=plan.variant.seats)
    found = reviewer.evidence.of(Options)
    strong = found.strengths.flagged("strong") if found else []
    rows = [
        next(row for row in strong if (row.subject or row.kind) == one.about[0])
        for one in again.findings
    ]
    options, games = affordable_bars(
        reviewer, plan, [reviewer.options[row.name] for row in rows], again.work
    )
    for finding, sums in zip(
        again.findings, barred(reviewer, plan, options, games) if games else (), strict=False
    ):
        again.repeat.figures[finding.key] = effect_of(sums.loss).estimate()
    return games or None
