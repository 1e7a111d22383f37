"""Interpreted rules whose other readings change the game."""

from collections.abc import Iterator

from reports.review.evidence import Evidence
from reports.review.findings.course import STALLED
from reports.review.findings.finding import Finding, Kind, graded
from reports.stats.comparison import Comparison
from reports.stats.estimates import MARGIN
from reports.stats.tally import TOLERATED_UNFINISHED

NOTABLE = 0.1  # Of a length or a metric, or in the share of an ending.
MOST_EFFECTS = 3
WEIGHTY = 0.05


def find(evidence: Evidence) -> Iterator[Finding]:
    """One for each rule: its weightiest reading."""
    found: dict[str, Finding] = {}
    for change in (reading.change for reading in evidence.readings):
        (rule,), moved = change.values, effects(change.comparison)
        figure = max(moved, key=moved.__getitem__, default="")
        if not figure or moved[figure] < evidence.share_margin:
            continue
        if rule not in found or moved[figure] / 2 > found[rule].size:
            found[rule] = Finding(
                Kind.READING,
                graded(moved[figure], WEIGHTY),
                moved[figure] / 2,
                change.comparison.shifts[figure].difference,
                str(change.command),
                {"change": change},
            )
    yield from found.values()


def effects(found: Comparison) -> dict[str, float]:
    """The figures that a reading surely changes by enough to matter, each with its weight."""
    weights, setting = {}, found.base
    # A team's endings only repeat its win rate.
    ends = setting.ends[:-1] if len(setting.ends) > 2 and not setting.cooperative else ()
    ending = sorted((f"end_{end}" for end in ends), key=lambda name: -abs(found.pairs[name].value))
    for name in [STALLED, found.foremost, setting.clock or "turns", *ending[:1], *setting.metrics]:
        base, _, difference = found.shifts[name]
        judged = found.judged(name)
        scale = 1 if found.measures[name].unit == "share" else abs(base.value) or 1
        least = {STALLED: TOLERATED_UNFINISHED, found.foremost: found.margin}.get(name, NOTABLE)
        if name == found.foremost and setting.for_score:
            scale, least = found.margin / MARGIN or 1, MARGIN
        if max(judged.low, -judged.high) > least * scale:
            worth = (
                1 if name in (STALLED, found.foremost) else 0.05 if name in setting.metrics else 0.2
            )
            weights[name] = worth * min(abs(difference.value) / scale, 1)
    weightiest = sorted(weights, key=lambda name: -weights[name])[:MOST_EFFECTS]
    return {name: weight for name, weight in weights.items() if name in weightiest}
