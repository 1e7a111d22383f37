"""All the findings in order, and how each fares with another player or another reading."""

from collections.abc import Iterator
from dataclasses import replace

from reports.review.evidence import Evidence, Part, Reading
from reports.review.findings import (
    cards,
    course,
    difficulty,
    habits,
    labels,
    patch,
    readings,
    seats,
)
from reports.review.findings.finding import SEVERITIES, Finding, Gauge, Kind, Skill, apart
from reports.stats.estimates import Estimate


def findings_of(evidence: Evidence) -> list[Finding]:
    """The gravest first. A remedy follows its fault and takes its severity, and a patch is last."""
    first = difficulty if evidence.setting.cooperative else seats
    found = [
        finding
        for module in (first, labels, course, cards, habits, readings, patch)
        for finding in module.find(evidence)
    ]
    if evidence.players is None:
        found = list(map(_as_released, found))
    found.sort(key=lambda one: (one.kind is Kind.PATCH, SEVERITIES.index(one.severity), -one.size))
    return [
        one
        for fault in found
        for one in (fault, fault.remedy and replace(fault.remedy, severity=fault.severity))
        if one
    ]


def _as_released(finding: Finding) -> Finding:
    """A review that release 0.1 saved keeps its severities, of which fewer could be high."""
    in_main_run = finding.run is not None and finding.run.part is Part.MAIN
    if finding.kind is Kind.HABIT_STALL or (in_main_run and finding.kind is not Kind.LABEL_GAP):
        return finding
    return replace(finding, severity="medium") if finding.severity == "high" else finding


def with_second_player(evidence: Evidence, finding: Finding) -> tuple[Skill, Estimate]:
    """It holds if both players agree in sign, and depends on skill if they clearly differ."""
    if finding.kind is Kind.PATCH and evidence.patch and evidence.patch.is_new_player:
        return "holds", Estimate()
    gauge, first = finding.gauge, finding.figure
    # A finding that rests on a lesser player has the main one as its second.
    again = finding.figures.get("main") or (gauge.again(evidence.second) if gauge else Estimate())
    if gauge is None or not again.known:
        return "unchecked", Estimate()
    differs = apart(first, again) > _margin(evidence, gauge)
    is_found_again = gauge.low <= again.low and again.high <= gauge.high
    if gauge.is_undone(first, again) or (differs and not is_found_again):
        return "depends", again
    if again.low > gauge.neutral if first.value > gauge.neutral else again.high < gauge.neutral:
        return "holds", again
    return "depends" if differs else "unchecked", again


def _margin(evidence: Evidence, gauge: Gauge) -> float:
    return evidence.share_margin if gauge.unit in ("share", "points") else evidence.margin


def under_readings(
    evidence: Evidence, finding: Finding
) -> Iterator[tuple[Reading, bool, Estimate]]:
    """The readings that surely change a finding: whether each undoes it, and the figure then."""
    if gauge := finding.gauge:
        for reading in evidence.readings:
            again = gauge.again(reading.repeat)
            undone = gauge.is_undone(finding.figure, again)
            if undone or apart(finding.figure, again) > _margin(evidence, gauge):
                yield reading, undone, again
