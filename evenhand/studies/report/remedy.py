"""Where the seats are uneven, the value of the compensating rule that evens them best."""

import math
from collections.abc import Iterator
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.studies.report.desk import Desk, afresh, playable
from reports.review.evidence import MAIN
from reports.review.fairness import is_uneven, unevenness
from reports.stats.fairness import judge
from reports.stats.tally import Tally
from simulate.model.rules import Rule
from simulate.values import plain

MOST_TABLES = 3
SCOUTS = 14  # The values that a search for the range is expected to try.
MOST_STEPS = 24
HOPELESS = 0.1  # A change that makes the seats this much less even is going the wrong way.


def play_remedies(desk: Desk, work: float) -> None:
    evidence = desk.evidence
    rules = [rule for rule in desk.plan.game.declared_rules.values() if rule.compensates]
    sizes = [key for key in evidence.runs_for("seats") if len(key.split()) == 2]
    keys = [MAIN] * is_uneven(evidence.main, evidence.margin) + [
        key
        for key in sizes
        if (fairness := judge(evidence.runs[key], evidence.margin)) and fairness.verdict == "unfair"
    ]
    if not keys:
        evidence.skipped["remedy"] = "No seat is shown to need making up for."
    elif not rules:
        evidence.skipped["remedy"] = (
            "The game has no rule to make up for a seat's edge. Mark one with `compensates=True`."
        )
    tasks = [(key, rule) for key in keys for rule in rules][:MOST_TABLES]
    for key, rule in tasks:
        command = desk.plans[key].command("check")
        with desk.venturing(f"Another value of {rule.name}", command):
            _remedy(desk, key, rule, work / len(tasks))


def _remedy(desk: Desk, key: str, rule: Rule, work: float) -> None:
    plan, what = desk.plans[key], f"The search for the best {rule.name}"
    if rule.kind in (int, float):
        values = _scouted(desk, plan, rule, desk.evidence.runs[key], 0.2 * work)
    else:
        values = list(rule.choices) or [False, True]
    grid = desk.sweep(plan, {rule.name: values}, 0.45 * work, what)
    if grid is None:
        return
    desk.evidence.grids[f"remedy {rule.name} {key}"] = grid
    best = min(grid.played, key=lambda point: unevenness(point.tally) if point.tally else 1)
    if best.rules[rule.name] != plain(plan.variant.values[rule.name]):
        proposed = afresh(plan.changed(best.rules))
        desk.run(f"remedy {rule.name} {key}", proposed, 0.35 * work, what)


def _scouted(desk: Desk, plan: Plan, rule: Rule, start: Tally, work: float) -> list[Any]:
    """A few values about where the most uneven seat's edge changes sign, and the present one."""
    now, games = (
        plan.variant.values[rule.name],
        desk.budget.games(work, SCOUTS * desk.budget.price(plan)),
    )
    unit = 1 if rule.kind is int else 10.0 ** (math.floor(math.log10(abs(now) or 1)) - 2)
    fairness = judge(start)
    assert fairness
    figure = f"seat{fairness.furthest.seats[0]}_win"
    sign = math.copysign(1, start.figure(figure).value - fairness.even)
    edges = {0: sign * (start.figure(figure).value - fairness.even)}

    def value(steps: int) -> Any:
        return rule.kind(round(now + steps * unit, 12))

    def edge(steps: int) -> float:
        """NaN where the rules cannot make a game."""
        if steps not in edges:
            edges[steps] = math.nan
            if games and (changed := playable(plan, {rule.name: value(steps)})):
                desk.budget.spent += games * desk.budget.price(plan)
                desk.runner.progress.expect(games)
                win = desk.runner.tally(changed, changed.deals(games)).figure(figure).value
                edges[steps] = sign * (win - fairness.even)
        return edges[steps]

    for direction in (1, -1):
        near = 0
        for far in _doubling(direction):
            if not 0 < edge(far) < edges[0] + HOPELESS:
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


def _doubling(direction: int) -> Iterator[int]:
    return (direction << power for power in range(MOST_STEPS))
