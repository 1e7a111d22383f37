"""The measurements behind the findings again: by a second player, and under other readings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.studies.report.cards import like, matched, pairs_again, weigh
from evenhand.studies.report.course import WATCHING, watch_drama
from evenhand.studies.report.habits import try_again
from evenhand.studies.report.reviewer import Reviewer, playable
from reports.review.evidence import Part, Reading, Reason, Repeat, Run
from reports.review.findings.finding import Finding, Kind
from reports.review.findings.players import weaker
from reports.review.findings.ranking import findings_of
from reports.stats.tally import Tally
from reports.text.phrases import assigned, rules_text
from simulate.model.rules import Rule
from simulate.values import plain

_WEIGHTS: dict[int | Part, int] = {Part.CARDS: 5, Part.PAIRS: 3}


def play_second(reviewer: Reviewer, work: float) -> None:
    evidence, first = reviewer.evidence, reviewer.plan.match.names
    if not (second := evidence.players and evidence.players.second):
        return
    (bot,) = reviewer.with_players(second).entrants

    def seated(plan: Plan) -> Plan | None:
        """With the second player in every seat but those of its random rivals."""
        names = plan.match.names
        if names == [second] or (names == ["random"] != first):
            return None
        if "random" in names[1:] and names != first:
            return reviewer.with_players(second, "random") if second != "random" else None
        return replace(plan, entrants=(bot,), seats=plan.variant.seats)

    for run in evidence.runs_for(Part.SKILL):
        if run.setting.strategies == (second,):
            evidence.second.runs[evidence.main.number] = run.tally
    findings = findings_of(evidence)
    if second in weaker(evidence):  # That a habit also beats a weaker player shows nothing.
        findings = [one for one in findings if one.kind is not Kind.HABIT_GAIN]
    if not _repeat(reviewer, findings, seated, work, evidence.second):
        command = reviewer.with_players(second).command("report")
        reviewer.note_unplayed(Part.SECOND_PLAYER, command, second)


def play_readings(reviewer: Reviewer, work: float) -> None:
    changes, findings = list(other_readings(reviewer.plan)), findings_of(reviewer.evidence)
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


def _needs(findings: Sequence[Finding], done: Sequence[int]) -> list[int | Part]:
    """The runs, by number, and the other parts that the findings rest on."""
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
    evidence, budget, runner = reviewer.evidence, reviewer.budget, reviewer.runner
    needs, whole = _needs(findings, list(again.runs)), True
    plans = {Part.DRAMA: reviewer.plan, Part.HABITS: reviewer.at_even_odds(reviewer.alike)}
    for need in needs:
        base = reviewer.plans[need] if isinstance(need, int) else plans.get(need)
        if (plan := changed(base or reviewer.at_even_odds(reviewer.plan))) is None:
            continue
        each = work * _WEIGHTS.get(need, 1) / sum(_WEIGHTS.get(one, 1) for one in needs)
        found: object = None
        if isinstance(need, int):
            if games := budget.buy(each, [plan]):
                found = again.runs[need] = runner.tally(plan, plan.deals(games))
        elif need is Part.HABITS:
            trials = [one.subjects["trial"] for one in findings if "trial" in one.subjects]
            habits = list(dict.fromkeys((trial.manner, trial.kinds) for trial in trials))
            found = again.habits = try_again(reviewer, replace(plan, rotate=True), habits, each)
        elif need is Part.CARDS and evidence.cards:
            first = evidence.cards.strengths
            found = again.cards = weigh(reviewer, plan, each, like(first), first)
        elif need is Part.PAIRS and evidence.cards:
            pairs = [one.subjects["pair"] for one in findings if one.kind is Kind.PAIR]
            found = again.pairs = pairs_again(reviewer, plan, each, evidence.cards.strengths, pairs)
        elif need is Part.MATCHUPS and evidence.matchups:
            found = again.matchups = matched(reviewer, plan, each, evidence.matchups.grid.label)
        elif need is Part.DRAMA and (games := budget.buy(each, [plan], WATCHING)):
            found = again.drama = watch_drama(runner, plan, plan.deals(games))[0]
        whole &= found is not None
    return whole
