"""Mindless habits against honest play, and the best of them against a stronger player."""

from dataclasses import replace
from functools import partial
from itertools import combinations

from evenhand.plans.plan import Plan
from evenhand.studies.probe import (
    MOST_PAIRED,
    Habits,
    check_against_search,
    in_one_seat,
    try_habits,
    try_these,
)
from evenhand.studies.report.players import FEWEST_FOR_A_RUNG, searches_within
from evenhand.studies.report.reviewer import Again, Reviewer, on_fresh_deals
from reports.documents.probe import dominant, leading
from reports.review.evidence import Habits as HabitEvidence
from reports.review.evidence import Part, Reason
from reports.review.topics.habits import judged
from reports.review.topics.players import stronger
from reports.stats.probes import Probing, Trial
from simulate.model.strategy import Habit
from strategies.habits import MANNERS, in_habit, kinds_of

FEWEST_FOR_PAIRS = 120  # Games for each habit.


def play_habits(reviewer: Reviewer, work: float) -> None:
    evidence, budget = reviewer.evidence, reviewer.budget
    plan = replace(reviewer.at_even_odds(reviewer.alike), rotate=True)
    kinds = list(kinds_of(plan.game))
    if len(kinds) == 1 or plan.entrants[0].habit != Habit():
        reason = Reason.ONE_KIND_OF_MOVE if len(kinds) == 1 else Reason.HAS_HABIT
        evidence.skipped[Part.HABITS] = reason
        return
    screening, games, pairs = 0.7 * work, 0, False
    if budget.games(screening, 2 * len(kinds) * budget.price(plan)):
        plans = _plans(plan, [(manner, (kind,)) for kind in kinds for manner in MANNERS])
        if len(kinds) <= MOST_PAIRED:
            paired = _plans(plan, [("always", pair) for pair in combinations(kinds, 2)])
            # A first guess, as even the pilots of so many pairs may cost too much.
            pairs = screening >= FEWEST_FOR_PAIRS * len(plans + paired) * budget.price(plan)
            plans += paired * pairs
        games = budget.buy(screening, plans)
    if not (games and pairs):
        reviewer.note_unplayed(Part.HABIT_PAIRS if games else Part.HABITS, plan.command("probe"))
    if games:
        screen = try_habits(reviewer.runner, plan, games, pairs)
        no_cards = bool(plan.variant.rows)  # What barring a card does is in the cards' part.
        command = reviewer.command(
            plan, "probe", screen.games, no_pairs=not pairs, no_cards=no_cards
        )
        confirmed = _confirmed(reviewer, plan, screen, 0.15 * work)
        best = dominant(judged(confirmed, evidence.margin))
        tournament = check_against_search(plan, best[0].trial) if best else ""
        evidence.habits = HabitEvidence(screen, command, confirmed, tournament)
        if best and not plan.setting.cooperative:
            _against_another(reviewer, plan, best[0].trial, 0.15 * work)


def _confirmed(reviewer: Reviewer, plan: Plan, screen: Probing, work: float) -> Probing | None:
    """The likeliest habits again, on fresh deals.

    The screen has few games for each, and one unlucky run of honest play flatters them all.
    """
    margin, fresh = reviewer.evidence.margin, on_fresh_deals(plan)
    every = judged(screen, margin)
    gaining = [one for one in every if one.gain.value > margin]
    likely = dominant(every) or leading(gaining, lambda one: one.gain.value)
    habits = [(one.trial.manner, one.trial.kinds) for one in likely]
    if not (habits and (found := _tried(reviewer, fresh, habits, work))):
        return None
    # A run would show the habit's win rate, and only a probe its gain.
    again = partial(reviewer.command, fresh, "probe", found.games, no_cards=bool(plan.variant.rows))
    trials = [
        replace(one, command=str(again(no_pairs=len(one.kinds) == 1))) for one in found.trials
    ]
    return replace(found, trials=trials)


def _against_another(reviewer: Reviewer, plan: Plan, trial: Trial, work: float) -> None:
    """The habit against the strongest player that beats honest play, or else against search."""
    bot = in_habit(plan.game, plan.entrants[0], trial.manner, trial.kinds)

    def match(rival: str) -> Plan:
        rivals = reviewer.with_players(plan.match.names[0], rival)
        sides = zip(plan.variant.sides, rivals.match.bots, strict=True)
        return replace(rivals, entrants=tuple(own if side else bot for side, own in sides))

    most = work / FEWEST_FOR_A_RUNG
    names = [
        name for name in stronger(reviewer.evidence) if reviewer.budget.price(match(name)) <= most
    ]
    names += searches_within(reviewer, most)[::-1]
    rival = next((name for name in names if name != plan.match.names[0]), "random")
    reviewer.run(Part.HABIT_CHECK, match(rival), work, rival)


def habits_again(reviewer: Reviewer, again: Again) -> Probing | None:
    habits = list(dict.fromkeys((one.subject.manner, one.subject.kinds) for one in again.findings))
    plan = replace(reviewer.at_even_odds(again.plan), rotate=True)
    plan = replace(plan, entrants=plan.entrants[:1], seats=plan.variant.seats)
    again.repeat.habits = _tried(reviewer, plan, habits, again.work)
    return again.repeat.habits


def _tried(reviewer: Reviewer, plan: Plan, habits: Habits, work: float) -> Probing | None:
    """Some habits in one seat, on other deals or under other rules."""
    plans = _plans(plan, habits, in_every_seat=False)
    games = reviewer.budget.buy(work, plans)
    if not games:
        return None
    rotations = plans[1].match.rotations
    deals = -(-games // rotations)
    trials, unfinished = try_these(reviewer.runner, plan, habits, deals, in_every_seat=False)
    return Probing(plan.match.names[0], deals * rotations, unfinished, trials)


def _plans(plan: Plan, habits: Habits, *, in_every_seat: bool = True) -> list[Plan]:
    """What a probe plays: honest games, then each habit in one seat and in all."""
    plans = [plan]
    for habit in habits:
        bot = in_habit(plan.game, plan.entrants[0], *habit)
        plans.append(in_one_seat(plan, bot))
        plans += [replace(plan, entrants=(bot,))] * in_every_seat
    return plans
