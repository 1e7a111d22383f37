"""The study again under each other reading of the interpreted rules."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.studies.report.cards import weigh
from evenhand.studies.report.course import WATCHING, watch_drama
from evenhand.studies.report.desk import Desk, playable
from evenhand.studies.report.habits import try_again
from reports.review.evidence import MAIN, Evidence
from reports.review.findings import sources
from reports.stats.tally import Tally
from reports.text.phrases import assigned, rules_text
from simulate.model.rules import Rule
from simulate.values import plain


def other_readings(plan: Plan) -> Iterator[dict[str, Any]]:
    for rule in plan.game.declared_rules.values():
        if rule.source == "interpreted":
            now = plain(plan.variant.values[rule.name])
            for value in _values(rule, now):
                if value != now and playable(plan, {rule.name: value}):
                    yield {rule.name: value}


def _values(rule: Rule, now: Any) -> list[Any]:
    if rule.readings is not None:
        return list(map(plain, rule.readings))
    if rule.kind is bool:
        return [not now]
    if rule.kind is float:
        return [now / 2, now * 2]
    return [now - 1, now + 1] if rule.kind is int else list(rule.choices)


def play_readings(desk: Desk, work: float) -> None:
    changes = list(other_readings(desk.plan))
    if not changes:
        desk.evidence.skipped["readings"] = "No interpreted rule has another reading."
    wanted = sources(desk.evidence)
    for change in changes:
        command = desk.plan.command("compare", **{"with": assigned(change)})
        with desk.venturing(f"The reading {rules_text(change)}", command):
            _read(desk, change, wanted, work / len(changes))


def _read(desk: Desk, change: dict[str, Any], wanted: list[str], work: float) -> None:
    name, repeated = rules_text(change), min(0.6, 0.25 * len(set(wanted) - {MAIN}))
    if found := desk.compare(desk.plan, change, (1 - repeated) * work, f"The reading {name}"):
        desk.evidence.comparisons[f"reading {name}"] = found
        ratios = {figure: pair.changed for figure, pair in found.pairs.items()}
        main = Tally(found.changed, found.deals * found.changed.rotations, ratios)
        desk.evidence.readings[name] = Evidence(found.changed, desk.evidence.margin, {MAIN: main})
        _repeat(desk, change, wanted, repeated * work, desk.evidence.readings[name])


def _repeat(
    desk: Desk, change: dict[str, Any], wanted: list[str], work: float, again: Evidence
) -> None:
    """Every measurement that a finding rests on."""
    evidence, plan = desk.evidence, desk.plan.changed(change)
    runs = [key for key in wanted if key in desk.plans and key != MAIN]
    trials = evidence.probing.trials if evidence.probing else []
    habits = [(one.manner, one.kinds) for one in trials if f"habit {one.player}" in wanted]
    others = [source for source in ("cards", "drama") if source in wanted]
    each = work / max(len(runs) + len(habits) + len(others), 1)
    for key in runs:
        changed = playable(desk.plans[key], change)
        if changed and (games := desk.budget.buy(each, [changed])):
            desk.runner.progress.expect(games)
            again.runs[key] = desk.runner.tally(changed, changed.deals(games))
    if habits:
        alike = replace(desk.alike.changed(desk.evidence.even_odds | change), rotate=True)
        again.probing = try_again(desk, alike, habits, each * len(habits))
    weighed = desk.plan.changed(evidence.even_odds | change)
    if "cards" in others and (cards := weigh(desk, weighed, each, evidence.cards[MAIN])):
        again.cards[MAIN] = cards
    if "drama" in others and (games := desk.budget.buy(each, [plan], WATCHING)):
        again.drama = watch_drama(desk.runner, plan, plan.deals(games))[0]
