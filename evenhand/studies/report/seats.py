"""Other table sizes, and the value of a compensating rule that evens uneven seats best."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from evenhand.plans.plan import Plan
from evenhand.plans.varying import varied
from evenhand.studies.report.reviewer import Reviewer, on_fresh_deals, playable
from reports.review.edges import is_uneven, nearer, unevenness, unfair
from reports.review.evidence import Part, Reason, Remedy, Run
from reports.stats.estimates import Floats
from reports.stats.fairness import judge
from reports.stats.tally import Tally
from simulate.model.rules import Rule
from simulate.values import plain

MOST_TABLES = 3
SCOUTS = 14  # The values that a search for the range is expected to try.
MOST_STEPS, ROUNDS = 24, 4
HOPELESS = 0.1  # A change that makes the seats this much less even is going the wrong way.


def play_sizes(reviewer: Reviewer, work: float) -> None:
    plan, evidence = reviewer.at_even_odds(reviewer.alike), reviewer.evidence
    sizes = [size for size in plan.game.table_sizes if size != plan.variant.seats]
    plans = {size: found for size in sizes if (found := playable(plan, {"seats": size}))}
    # A lone seat has no rival to be fair to, and a solitaire cannot be set beside a contest.
    plans = {
        n: one
        for n, one in plans.items()
        if (len({*one.variant.sides}) == 1, one.variant.goal)
        == (plan.setting.cooperative, plan.variant.goal)
    }
    if not plans:
        evidence.skipped[Part.SIZES] = Reason.ONE_SIZE_ALLOWED if sizes else Reason.ONE_SIZE
    evidence.size_sweep = str(reviewer.command(plan, "sweep", None, seats=None))
    seated, sizes = reviewer.for_sizes(plan, list(plans), work)
    for size in [size for size in plans if size not in sizes]:
        reviewer.note_unplayed(Part.SIZES, plans[size].command("run", player=None), size)
    # A team's table sizes are compared, so they need the same rules and the same player.
    is_other = seated.entrants != plan.entrants or evidence.difficulty.even_odds
    sizes += [plan.variant.seats] * bool(sizes and plan.setting.cooperative and is_other)
    casual = not plan.setting.cooperative and plan.match.names != ["random"]
    tables = [varied(seated, {"seats": size}).unadapted() for size in sizes]
    work -= reviewer.budget.pay_for_training(tables)
    for size, one in zip(sizes, tables, strict=True):
        reviewer.run(Part.SIZES, one, 0.6 * work / len(sizes), size)
        if casual and (random := playable(reviewer.with_players("random"), {"seats": size})):
            reviewer.run(Part.RANDOM_SIZES, random, 0.1 * work / len(sizes), size)
    if not plan.setting.cooperative:
        _remedies(reviewer, unfair(evidence.runs_for(Part.SIZES), evidence.margin), 0.3 * work)


def play_remedies(reviewer: Reviewer, work: float) -> None:
    evidence = reviewer.evidence
    if not evidence.setting.cooperative:
        evidence.skipped[Part.REMEDY] = Reason.SEATS_EVEN
        _remedies(reviewer, [evidence.main] * is_uneven(evidence.main.tally, evidence.margin), work)


def _remedies(reviewer: Reviewer, uneven: list[Run], work: float) -> None:
    rules = [rule for rule in reviewer.plan.game.declared_rules.values() if rule.compensates]
    if uneven and rules:
        reviewer.evidence.skipped.pop(Part.REMEDY, None)
    elif uneven:
        reviewer.evidence.skipped[Part.REMEDY] = Reason.NO_COMPENSATING_RULE
    wholes = [rule for rule in rules if not (rule.is_by_seat and rule.key)]
    tasks = [(run, rule) for run in uneven for rule in wholes][:MOST_TABLES]
    for run, rule in tasks:
        command = reviewer.plans[run.number].command("check")
        with reviewer.noting_errors(Part.REMEDY, command, rule.name):
            _remedy(reviewer, run, rule, work / len(tasks))


def _remedy(reviewer: Reviewer, uneven: Run, rule: Rule, work: float) -> None:
    """Learned players adapt only to the value that is proposed, as adapting is slow."""
    given = reviewer.plans[uneven.number]
    plan, grid, run, best = given.unadapted(), None, None, {}
    if rule.is_by_seat and rule.kind in (int, float):
        best = _by_seat(reviewer, plan, rule, 0.45 * work)
    else:
        values: list[Any] = list(rule.choices) or [False, True]
        if rule.kind in (int, float):
            values = _scouted(reviewer, plan, rule, uneven.tally, 0.15 * work)
        if not (grid := reviewer.sweep(Part.REMEDY, plan, {rule.name: values}, 0.3 * work)):
            return
        best = dict(
            min(grid.played, key=lambda at: unevenness(at.tally) if at.tally else math.inf).rules
        )
    if best := {name: to for name, to in best.items() if to != plain(plan.variant.values[name])}:
        proposed = replace(on_fresh_deals(given.changed(best)), trainings=None)
        if reviewer.budget.can_train([proposed.for_comparing()], 0.4 * work):
            proposed = proposed.for_comparing()
        if uneven.part is Part.MAIN:  # Worth confirming even at the cost of later parts.
            reviewer.budget.pay_for_training([proposed])
        run = reviewer.run(Part.REMEDY, proposed, 0.4 * work, rule.name)
    is_sure = bool(run and nearer(uneven.tally, run.tally, reviewer.evidence.margin).low > 0)
    name = rule.name if grid else rule.whole
    remedy = Remedy(name, uneven.number, grid, run.number if run else None, is_sure)
    reviewer.evidence.remedies.append(remedy)


def _by_seat(reviewer: Reviewer, plan: Plan, rule: Rule, work: float) -> dict[str, Any]:
    """A value for each seat. Each round finds what one unit is worth, and pays the seats by it."""
    seats = plan.variant.seats
    names = [f"{rule.whole}[{seat}]" for seat in range(seats)]
    best = np.array([plan.variant.values[name] for name in names], float)
    unit = (
        max(round(abs(best).mean() / 8), 1)
        if rule.kind is int
        else float(f"{abs(best).mean() / 8 or 1:.1g}")
    )
    games = reviewer.budget.games(work, SCOUTS * reviewer.budget.price(plan))

    def named(values: Iterable[float]) -> dict[str, Any]:
        return {name: rule.kind(round(one, 9)) for name, one in zip(names, values, strict=True)}

    @cache
    def edges(*values: float) -> Floats:
        if not (games and (changed := playable(plan, named(values)))):
            return np.full(seats, np.inf)
        reviewer.budget.spent += games * reviewer.budget.price(plan)
        tally = reviewer.figures(changed, games)
        return np.array([tally.over_even(f"seat{seat}").value for seat in range(seats)])

    for _ in range(ROUNDS * bool(games)):
        now = edges(*best)
        own = np.arange(seats) == (furthest := int(abs(now).argmax()))
        tries = [best + step * unit * own for step in (1, -1)]
        slopes = [
            step * (edges(*one) - now)[furthest] for step, one in zip((1, -1), tries, strict=True)
        ]
        if usable := [
            slope * seats / (seats - 1) for slope in slopes if np.isfinite(slope) and slope
        ]:
            steps = -now / np.mean(usable)
            # Only the differences between seats count, so the fewest seats are changed.
            tries += [
                best + unit * np.round(steps - level) for level in (np.median(steps), steps.min())
            ]
        nearest = min(tries, key=lambda one: abs(edges(*one)).max())
        if not abs(edges(*nearest)).max() < 0.9 * abs(now).max():
            break
        best = nearest
    return named(best.tolist())


def _scouted(reviewer: Reviewer, plan: Plan, rule: Rule, start: Tally, work: float) -> list[Any]:
    """A few values about where the most uneven seat's edge changes sign, and the present one."""
    now, games = (
        plan.variant.values[rule.name],
        reviewer.budget.games(work, SCOUTS * reviewer.budget.price(plan)),
    )
    unit = 1 if rule.kind is int else 10.0 ** (math.floor(math.log10(abs(now) or 1)) - 2)
    fairness = judge(start)
    assert fairness
    holder, hopeless = fairness.furthest.holder, HOPELESS * reviewer.evidence.scale
    sign = math.copysign(1, start.over_even(holder).value)
    edges = {0: abs(start.over_even(holder).value)}

    def value(steps: int) -> Any:
        return rule.kind(round(now + steps * unit, 12))

    def edge(steps: int) -> float:
        """NaN where the rules cannot make a game."""
        if steps not in edges:
            edges[steps] = math.nan
            if games and (changed := playable(plan, {rule.name: value(steps)})):
                reviewer.budget.spent += games * reviewer.budget.price(plan)
                edges[steps] = sign * reviewer.figures(changed, games).over_even(holder).value
        return edges[steps]

    for direction in (1, -1):
        near = 0
        for far in (direction << power for power in range(MOST_STEPS)):
            if not 0 < edge(far) < edges[0] + hopeless:
                break
            near = far
        if not edges[far] > 0:  # It has crossed, or run into the rule's bounds.
            while abs(far - near) > max(1, abs(near) // 16):
                middle = (near + far) // 2
                near, far = (middle, far) if edge(middle) > 0 else (near, middle)
            if edges[far] <= 0:
                break
    centre = min((steps for steps, one in edges.items() if one == one), key=lambda s: abs(edges[s]))
    stride = max(1, abs(centre) // 8)
    nearby = {0, *(centre + stride * offset for offset in range(-2, 3))}
    return [value(steps) for steps in sorted(nearby) if playable(plan, {rule.name: value(steps)})]
