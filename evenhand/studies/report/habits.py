"""Mindless habits against honest play, and the best of them against search."""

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
from evenhand.studies.report.desk import Desk, afresh
from evenhand.studies.report.ladder import FEWEST_FOR_A_RUNG, searches
from reports.documents.probe import dominant, leading
from reports.stats.probes import Probing, judge
from simulate.model.strategy import Habit
from strategies.habits import MANNERS, in_habit, kinds_of

FEWEST_FOR_PAIRS = 120  # Games for each habit.


def play_habits(desk: Desk, work: float) -> None:
    evidence, budget = desk.evidence, desk.budget
    plan = replace(desk.alike.changed(evidence.even_odds), rotate=True)
    kinds = list(kinds_of(plan.game))
    if len(kinds) == 1:
        evidence.skipped["habits"] = "The game has one kind of move, so no habit can change play."
        return
    if plan.entrants[0].habit != Habit():
        evidence.skipped["habits"] = "The players were given a habit already."
        return
    checking = 0 if plan.setting.cooperative else 0.15 * work
    work, following = 0.7 * work, 0.3 * work - checking
    if not budget.games(work, 2 * len(kinds) * budget.price(plan)):
        plans = []
    else:
        plans = _plans(plan, [(manner, (kind,)) for kind in kinds for manner in MANNERS])
    pairs = bool(plans) and len(kinds) <= MOST_PAIRED
    if pairs:
        paired = _plans(plan, [("always", pair) for pair in combinations(kinds, 2)])
        # A first guess, as even the pilots of so many pairs may cost too much.
        pairs = work >= FEWEST_FOR_PAIRS * len(plans + paired) * budget.price(plan)
        plans += paired * pairs
    games = budget.buy(work, plans) if plans else 0
    if not games:
        evidence.skipped["habits"] = "The budget had no room for them."
        desk.leave("The habits", plan.command("probe"))
        return
    probing = evidence.probing = try_habits(desk.runner, plan, games, pairs)
    evidence.commands["habits"] = desk.command(plan, "probe", probing.games, no_pairs=not pairs)
    if not pairs:
        desk.leave("Pairs of habits", plan.command("probe"))
    _follow_up(desk, plan, probing, following)
    if evidence.follow_up is None:
        return
    for best in dominant(judge(evidence.follow_up.trials, evidence.margin))[:1]:
        evidence.commands["habit-check"] = check_against_search(plan, best.trial)
        if checking:
            _against_search(desk, plan, best.trial.manner, best.trial.kinds, checking)


def _follow_up(desk: Desk, plan: Plan, probing: Probing, work: float) -> None:
    """The likeliest habits again, on fresh deals.

    The screen has few games for each, and one unlucky run of honest play flatters them all.
    """
    evidence, fresh = desk.evidence, afresh(plan)
    judged = judge(probing.trials, evidence.margin)
    gaining = [one for one in judged if one.gain.value > evidence.margin]
    likely = dominant(judged) or leading(gaining, lambda one: one.gain.value)
    habits = [(one.trial.manner, one.trial.kinds) for one in likely]
    if habits and (found := try_again(desk, fresh, habits, work)):
        # A run would show the habit's win rate, and only a probe its gain.
        again = partial(desk.command, fresh, "probe", found.games)
        trials = [replace(one, command=again(no_pairs=len(one.kinds) == 1)) for one in found.trials]
        evidence.follow_up = replace(found, trials=trials)


def _against_search(
    desk: Desk, plan: Plan, manner: str, kinds: tuple[str, ...], work: float
) -> None:
    bot = in_habit(plan.game, plan.entrants[0], manner, kinds)
    matches = []
    for name in searches(desk):
        rivals = desk.with_players(plan.match.names[0], name)
        sides = zip(plan.variant.sides, rivals.match.bots, strict=True)
        matches.append(replace(rivals, entrants=tuple(own if side else bot for side, own in sides)))
    fitting = [one for one in matches if desk.budget.price(one) * FEWEST_FOR_A_RUNG <= work]
    desk.run("habit-check", (fitting or matches[:2])[-1], work, "The best habit against search")


def try_again(desk: Desk, plan: Plan, habits: Habits, work: float) -> Probing | None:
    """Some habits in one seat, on other deals or under other rules."""
    plans = _plans(plan, habits, in_every_seat=False)
    games = desk.budget.buy(work, plans)
    if not games:
        return None
    rotations = plans[1].match.rotations
    deals = -(-games // rotations)
    desk.runner.progress.expect(deals * (rotations * len(habits) + 1))
    trials, unfinished = try_these(desk.runner, plan, habits, deals, in_every_seat=False)
    return Probing(plan.match.names[0], deals * rotations, unfinished, trials)


def _plans(plan: Plan, habits: Habits, *, in_every_seat: bool = True) -> list[Plan]:
    """What a probe plays: honest games, then each habit in one seat and in all."""
    plans = [plan]
    for habit in habits:
        bot = in_habit(plan.game, plan.entrants[0], *habit)
        plans.append(in_one_seat(plan, bot))
        plans += [replace(plan, entrants=(bot,))] * in_every_seat
    return plans
