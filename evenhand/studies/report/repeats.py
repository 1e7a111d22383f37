"""The measurements behind the findings again: by a second player, and under other readings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.studies.report.reviewer import Again, Reviewer, playable
from reports.review.evidence import Part, Reading, Reason, Repeat, Run
from reports.review.finding import Finding
from reports.review.topics.players import weaker
from reports.stats.tally import Tally
from reports.text.phrases import assigned, rules_text
from simulate.model.rules import Rule
from simulate.values import plain

TOPIC_WEIGHT = 3  # In runs.


def play_second(reviewer: Reviewer, work: float) -> None:
    evidence = reviewer.evidence
    if not (second := evidence.players and evidence.players.second):
        return
    for run in evidence.runs_for(Part.SKILL):
        if run.setting.strategies == (second,):
            evidence.second.runs[evidence.main.number] = run.tally
    findings, plan = reviewer.findings(), reviewer.with_players(second)
    if second in weaker(evidence):  # That a habit also beats a weaker player shows nothing.
        findings = [one for one in findings if one.sort not in ("beats", "breaks")]
    # Nobody is trained only to check what matters little.
    worth = [
        one for one in findings if one.severity != "low" or not reviewer.budget.training([plan])
    ]
    if not _needs(worth, list(evidence.second.runs)):
        return
    if reviewer.budget.can_train([plan], work):
        work -= reviewer.budget.pay_for_training([plan])
        if with_player(reviewer, findings, second, work, evidence.second):
            return
    reviewer.note_unplayed(Part.SECOND_PLAYER, plan.command("report"), second)


def with_player(
    reviewer: Reviewer, findings: Sequence[Finding], name: str, work: float, repeat: Repeat
) -> bool:
    """Repeat the findings with that player in every seat but those of random rivals."""
    (bot,), first = reviewer.with_players(name).entrants, reviewer.plan.match.names

    def seated(plan: Plan) -> Plan | None:
        names = plan.match.names
        if names == [name] or (names == ["random"] != first):
            return None
        if "random" in names[1:] and names != first:
            return reviewer.with_players(name, "random") if name != "random" else None
        return replace(plan, entrants=(bot,), seats=plan.variant.seats)

    return _repeat(reviewer, findings, seated, work, repeat)


def play_readings(reviewer: Reviewer, work: float) -> None:
    changes, findings = list(other_readings(reviewer.plan)), reviewer.findings()
    if not changes:
        reviewer.evidence.skipped[Part.READINGS] = Reason.NO_READINGS
    for change in changes:
        command = reviewer.plan.command("compare", **{"with": assigned(change)})
        with reviewer.noting_errors(Part.READINGS, command, rules_text(change)):
            _read(reviewer, change, findings, work / len(changes))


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


def _read(reviewer: Reviewer, values: dict[str, Any], findings: list[Finding], work: float) -> None:
    evidence = reviewer.evidence
    repeated = work * min(0.6, 0.25 * len(_needs(findings, [evidence.main.number])))
    plan = reviewer.comparable(reviewer.plan, [{}, values], work - repeated)
    change = reviewer.compare(Part.READINGS, plan, values, work - repeated, rules_text(values))

    def changed(base: Plan) -> Plan | None:
        return playable(replace(base, trainings=plan.trainings), values)

    if change:
        found = change.comparison
        ratios = {figure: pair.changed for figure, pair in found.pairs.items()}
        main = Tally(found.changed, found.deals * found.changed.rotations, ratios)
        again = Repeat({evidence.main.number: main})
        evidence.readings.append(Reading(change, again))
        _repeat(reviewer, findings, changed, repeated, again)


def _needs(findings: Sequence[Finding], done: Sequence[int]) -> list[int | str]:
    """The runs, by number, and the topics that the findings rest on."""
    needs = (need for one in findings if one.gauge for need in one.gauge.needs)
    named = (need.number if isinstance(need, Run) else need for need in needs)
    return [need for need in dict.fromkeys(named) if need not in done]


def _repeat(
    reviewer: Reviewer,
    findings: Sequence[Finding],
    changed: Callable[[Plan], Plan | None],
    work: float,
    again: Repeat,
) -> bool:
    """Fill in `again` from the changed plans. Returns whether the budget had room for all."""
    needs, whole = _needs(findings, list(again.runs)), True
    topics = {topic.name: topic.again for topic in reviewer.topics}
    weights = [1 if isinstance(need, int) else TOPIC_WEIGHT for need in needs]
    for need, weight in zip(needs, weights, strict=True):
        plan = changed(reviewer.plans[need] if isinstance(need, int) else reviewer.plan)
        each, found = work * weight / sum(weights), None
        if plan is None:
            continue
        if isinstance(need, int):
            if games := reviewer.budget.buy(each, [plan]):
                found = again.runs[need] = reviewer.runner.tally(plan, plan.deals(games))
            whole &= found is not None
        elif measure := topics[need]:
            own = [one for one in findings if one.gauge and need in one.gauge.needs]
            whole &= measure(reviewer, Again(plan, each, own, again)) is not None
    return whole
