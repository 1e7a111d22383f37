"""How hard a co-operative game is, by the rules that it marks as making it `harder`."""

import math
from itertools import pairwise
from typing import Any

from evenhand.execution.tasks import Task, ratios
from evenhand.plans.plan import Plan
from evenhand.studies.report.reviewer import Reviewer, on_fresh_deals, playable
from reports.review.evidence import HalfWin, Part, Reason
from reports.review.half_win import half_point
from reports.review.topics.difficulty import ONE_SIDED, TEAM_WIN, merit
from reports.stats.estimates import Estimate
from simulate.model.rules import Rule

MOST_LEVELS = 8
SCOUTS, CLOSE_LOOKS = 5, 3
FEWEST_SCOUTED, MOST_SCOUTED = 5, 20_000  # Games.
REACH = 6  # Doublings or halvings of the rule, before the search gives up.
MOST_CHECKS = 3


def play_difficulty(reviewer: Reviewer, work: float) -> None:
    plan, evidence = reviewer.alike, reviewer.evidence
    if not plan.setting.cooperative:
        return
    levels, dial = harder_rules(plan)
    dial = None if plan.setting.for_score else dial  # It is turned until half the games are won.
    if not (levels or dial):
        evidence.skipped[Part.LEVELS] = Reason.NO_HARDER_RULE
        return
    axes: dict[str, list[Any]] = {levels.name: levels_of(levels)} if levels else {}
    plan, axes["seats"] = reviewer.for_sizes(
        plan, plan.game.table_sizes, work / 2, len(levels_of(levels)) if levels else 1
    )
    tables = [one for size in axes["seats"] if (one := playable(plan, {"seats": size}))]
    work -= reviewer.budget.pay_for_training(tables)
    if levels:
        share = 0.15 if dial else 0.3
        evidence.difficulty.levels = reviewer.sweep(Part.LEVELS, plan, axes, share * work)
    if dial:
        _turn_dial(reviewer, plan, dial, axes, work * (0.75 if levels else 1))
    if levels:
        _check_order(reviewer, plan, levels, dial, work * 0.1)


def harder_rules(plan: Plan) -> tuple[Rule | None, Rule | None]:
    """The first that has a few levels, and the first that is a number to be turned up or down."""
    rules = [rule for rule in plan.game.declared_rules.values() if rule.harder]
    dials = (rule for rule in rules if not levels_of(rule) and rule.kind in (int, float))
    return next(filter(levels_of, rules), None), next(dials, None)


def levels_of(rule: Rule) -> list[Any]:
    low, high = rule.bounds.low, rule.bounds.high
    if rule.kind is int and low is not None and high is not None and high - low < MOST_LEVELS:
        return list(range(int(low), int(high) + 1))
    return [False, True] if rule.kind is bool else list(rule.choices)


def _turn_dial(
    reviewer: Reviewer, plan: Plan, dial: Rule, axes: dict[str, list[Any]], work: float
) -> None:
    evidence = reviewer.evidence
    cells: list[dict[str, Any]] = [{}]
    for name, values in axes.items():
        cells = [cell | {name: value} for cell in cells for value in values]
    plans = [(cell, found) for cell in cells if (found := playable(plan, cell))]
    own = {name: plan.setting.rules.get(name, plan.variant.seats) for name in axes}
    now = plan.variant.values[dial.name]
    # The game as given is played most, as its figure is the headline.
    games = 0.1 * work / reviewer.budget.price(plan)
    centre = _half_win(reviewer, plan, dial, own, games, now)
    start = centre.value.value if centre and centre.value.known else now
    games, guess = 0.75 * work / sum(reviewer.budget.price(one) for _, one in plans), start
    for cell, one in plans:
        if half := centre if cell == own else _half_win(reviewer, one, dial, cell, games, guess):
            evidence.difficulty.half_wins.append(half)
            guess = half.value.value if half.value.known else start
    if len(evidence.difficulty.half_wins) < len(plans):
        vary = {**axes, dial.name: [_rounded(dial, start * 2**step) for step in (-1, -0.5, 0, 0.5)]}
        texts = [f"{name}={','.join(map(str, values))}" for name, values in vary.items()]
        reviewer.note_unplayed(Part.HALF_WIN, plan.command("sweep", vary=texts), dial.name)
    if start != now and not ONE_SIDED < evidence.main.tally.figure(TEAM_WIN).value < 1 - ONE_SIDED:
        evidence.difficulty.even_odds = {dial.name: _rounded(dial, start)}
    around = [_rounded(dial, (start or 1) * 1.12**step) for step in range(-4, 5)]
    values = sorted({*around, plan.variant.values[dial.name]})
    values = [value for value in values if playable(plan, {dial.name: value})]
    evidence.difficulty.dial = reviewer.sweep(Part.DIAL, plan, {dial.name: values}, 0.15 * work)


def _rounded(dial: Rule, value: float) -> Any:
    return round(value) if dial.kind is int else float(f"{value:.3g}")


def _half_win(
    reviewer: Reviewer, plan: Plan, dial: Rule, where: dict[str, Any], games: float, start: float
) -> HalfWin | None:
    """Halve the range on few games, then play close around it and fit a curve to them all."""
    price = reviewer.budget.price(plan)
    few = min(int(games / (SCOUTS + 3 * CLOSE_LOOKS)), reviewer.budget.most_games, MOST_SCOUTED)
    if few < min(FEWEST_SCOUTED, reviewer.budget.most_games):
        return None
    looks: list[tuple[float, float, float]] = []
    plan = reviewer.runner.ready(plan)  # So that learned players are not adapted to each look.

    def wins(value: float, games: int) -> float:
        value = _rounded(dial, value)
        changed = playable(plan, {dial.name: value}) if value > 0 else None
        if changed is None:
            return math.nan
        reviewer.budget.spent += games * price
        # New deals for each look, so that the looks are independent.
        first_deal = int(sum(look[2] for look in looks))
        task = Task([changed], range(first_deal, first_deal + games), ratios)
        won = reviewer.runner.sum(task)[TEAM_WIN].y
        looks.append((value, won, games))
        return won / games

    near = start or 1.0
    first = wins(near, few)
    factor = 2.0 if first >= 0.5 else 0.5
    for _ in range(REACH):
        far = near * factor
        if math.isnan(rate := wins(far, few)):
            break
        if (rate >= 0.5) != (first >= 0.5):
            easy, hard = sorted((near, far))
            for _ in range(3):
                middle = math.sqrt(easy * hard)
                easy, hard = (middle, hard) if wins(middle, few) >= 0.5 else (easy, middle)
            for step in (0.9, 1.0, 1.11):
                wins(math.sqrt(easy * hard) * step, min(3 * few, reviewer.budget.most_games))
            return HalfWin(dial.name, where, half_point(looks))
        near = far
    return HalfWin(dial.name, where, Estimate(), "easy" if first >= 0.5 else "hard")


def _check_order(
    reviewer: Reviewer, plan: Plan, levels: Rule, dial: Rule | None, work: float
) -> None:
    """A level that looks easier than the one before it is set against it on fresh deals."""
    evidence, suspects = reviewer.evidence, []
    halves = {tuple(one.where.values()): one.value.value for one in evidence.difficulty.half_wins}
    grid = evidence.difficulty.levels
    played = grid.played if grid else []
    wins = {tuple(p.rules.values()): merit(p.tally).value for p in played if p.tally}
    for seats in reviewer.plan.game.table_sizes:
        for low, high in pairwise(levels_of(levels)):
            at = {"seats": seats, levels.name: low}
            lower, higher = (halves.get((level, seats), math.nan) for level in (low, high))
            gain = wins.get((high, seats), math.nan) - wins.get((low, seats), math.nan)
            if dial and higher > lower:
                between = {dial.name: _rounded(dial, math.sqrt(lower * higher))}
                suspects.append((math.log(higher / lower), at | between, high))
            elif gain > evidence.margin:
                suspects.append((gain, at, high))
    suspects = sorted(suspects, key=lambda suspect: -suspect[0])[:MOST_CHECKS]
    for _, at, high in suspects:
        if fresh := playable(on_fresh_deals(plan), at):
            change, each = {levels.name: high}, work / len(suspects)
            if found := reviewer.compare(Part.LEVEL_ORDER, fresh, change, each, at["seats"]):
                evidence.difficulty.orders.append(found)
