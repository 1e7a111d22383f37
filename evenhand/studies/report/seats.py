"""Other table sizes, and the value of a compensating rule that evens uneven seats best."""

import math
from dataclasses import replace
from typing import Any

from evenhand.execution.tasks import Task, ratios
from evenhand.plans.plan import Plan
from evenhand.studies.report.reviewer import Reviewer, on_fresh_deals, playable
from reports.review.evidence import Part, Reason, Remedy, Run
from reports.review.findings.seats import is_uneven, nearer, unevenness, unfair
from reports.stats.fairness import judge
from reports.stats.tally import Tally
from simulate.model.rules import Rule
from simulate.values import plain

MOST_TABLES = 3
SCOUTS = 14  # The values that a search for the range is expected to try.
MOST_STEPS = 24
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
    elif plan.setting.cooperative:
        plans = _with_one_player(reviewer, plan, plans, work)
    evidence.size_sweep = str(reviewer.command(plan, "sweep", None, seats=None))
    casual = not plan.setting.cooperative and plan.match.names != ["random"]
    for size, one in plans.items():
        each = work / len(plans)
        own = each * (0.85 if casual else 1)
        seated = one if plan.setting.cooperative else reviewer.affordable(one, own)
        reviewer.run(Part.SIZES, seated, own, size)
        if casual and (random := playable(reviewer.with_players("random"), {"seats": size})):
            reviewer.run(Part.RANDOM_SIZES, random, each * 0.15, size)


def _with_one_player(
    reviewer: Reviewer, plan: Plan, others: dict[int, Plan], work: float
) -> dict[int, Plan]:
    """A team's table sizes are compared, so they need the same rules and equally trained players.

    Where the main run had others, its own size is played again.
    """
    first = next(iter(others.values()))
    players = reviewer.affordable(first, work / (len(others) + 1)).entrants
    if players != plan.entrants or reviewer.evidence.difficulty.even_odds:
        others = others | {plan.variant.seats: plan}
    return {size: replace(one, entrants=players, seats=size) for size, one in others.items()}


def play_remedies(reviewer: Reviewer, work: float) -> None:
    evidence, margin = reviewer.evidence, reviewer.evidence.margin
    rules = [rule for rule in reviewer.plan.game.declared_rules.values() if rule.compensates]
    uneven = [evidence.main] * is_uneven(evidence.main.tally, margin)
    uneven += unfair(evidence.runs_for(Part.SIZES), margin)
    if not (uneven and rules):
        evidence.skipped[Part.REMEDY] = Reason.NO_COMPENSATING_RULE if uneven else Reason.SEATS_EVEN
    tasks = [(run, rule) for run in uneven for rule in rules][:MOST_TABLES]
    for run, rule in tasks:
        command = reviewer.plans[run.number].command("check")
        with reviewer.noting_errors(Part.REMEDY, command, rule.name):
            _remedy(reviewer, run, rule, work / len(tasks))


def _remedy(reviewer: Reviewer, uneven: Run, rule: Rule, work: float) -> None:
    """Learned players adapt only to the value that is proposed, as adapting is slow."""
    given = reviewer.plans[uneven.number]
    plan = reviewer.runner.ready(given)
    if rule.kind in (int, float):
        values = _scouted(reviewer, plan, rule, uneven.tally, 0.15 * work)
    else:
        values = list(rule.choices) or [False, True]
    if grid := reviewer.sweep(Part.REMEDY, plan, {rule.name: values}, 0.3 * work):
        best, run = (
            min(grid.played, key=lambda at: unevenness(at.tally) if at.tally else math.inf),
            None,
        )
        if best.rules[rule.name] != plain(plan.variant.values[rule.name]):
            proposed = on_fresh_deals(given.changed(best.rules)).for_comparing()
            if uneven.part is Part.MAIN:  # Worth confirming even at the cost of later parts.
                reviewer.budget.pay_for_training([proposed])
            run = reviewer.run(Part.REMEDY, proposed, 0.55 * work, rule.name)
        is_sure = bool(run and nearer(uneven.tally, run.tally, reviewer.evidence.margin).low > 0)
        remedy = Remedy(rule.name, uneven.number, grid, run.number if run else None, is_sure)
        reviewer.evidence.remedies.append(remedy)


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
                task = Task([changed], range(changed.deals(games)), ratios)
                tally = Tally(start.setting, games, reviewer.runner.sum(task))
                edges[steps] = sign * tally.over_even(holder).value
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
