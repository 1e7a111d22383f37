"""All the findings in order, and how each fares with another player or another reading."""

from collections.abc import Iterator, Sequence

from reports.review.answer import Telling
from reports.review.evidence import Evidence, Reading, Repeat
from reports.review.finding import SEVERITIES, Finding, Gauge, Skill, apart
from reports.stats.estimates import Estimate


def findings_of(evidence: Evidence, tellings: Sequence[Telling]) -> list[Finding]:
    """The gravest first, and the proposals last."""
    found = [finding for telling in tellings for finding in telling.find(evidence)]
    for telling in tellings:
        found = telling.revise(evidence, found)
    return sorted(
        found,
        key=lambda one: (
            one.topic == "patch",
            one.is_proposal,
            SEVERITIES.index(one.severity),
            -one.size,
        ),
    )


def with_second_player(evidence: Evidence, finding: Finding) -> tuple[Skill, Estimate]:
    if finding.topic == "patch" and evidence.patch and evidence.patch.is_new_player:
        return "holds", Estimate()
    return repeated(evidence, finding, evidence.second)


def repeated(evidence: Evidence, finding: Finding, repeat: Repeat) -> tuple[Skill, Estimate]:
    """It holds if both players agree in sign, and depends on skill if they clearly differ."""
    gauge, first = finding.gauge, finding.figure
    again = gauge.again(repeat) if gauge else Estimate()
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
