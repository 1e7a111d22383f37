"""Seats that have an edge, at any table size or level of skill, and the rules that even them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reports.review.evidence import Evidence, Part, Remedy, Repeat, Run
from reports.review.findings.finding import Finding, Gauge, Kind, graded, less
from reports.stats.estimates import MARGIN, Estimate
from reports.stats.fairness import Fairness, Side, judge
from reports.stats.tally import Tally
from reports.text.goals import change_unit

GRAVE_EDGE = 0.05
GRAVE_EDGE_ELSEWHERE = 0.15  # At a table size other than the one asked about.


def judged(tally: Tally, margin: float) -> Fairness:
    fairness = judge(tally, margin)
    assert fairness, "A co-operative game has no fairness."
    return fairness


def unevenness(tally: Tally) -> float:
    """The furthest that a side could be from an even result, however the stalled games went."""
    fairness = judged(tally, MARGIN)
    sides = (*fairness.sides, *fairness.teams)
    edges = [abs(end.value - side.even) for side in sides for end in (side.worst, side.best)]
    return max(edge if edge == edge else 1.0 for edge in edges)


def is_uneven(tally: Tally, margin: float) -> bool:
    """Whether some seat surely has an edge, which is not shown to be too small to matter."""
    fairness = judged(tally, margin)
    is_clear = fairness.furthest.distance > 0 and not tally.undeclared_teams
    return is_clear and fairness.verdict != "fair"


def edge_of(tally: Tally, margin: float) -> tuple[Side, Estimate]:
    """The seat or the dealt team that is furthest from even, and how much better it does."""
    side = judged(tally, margin).furthest
    return side, tally.over_even(side.holder)


def standing(tally: Tally, holder: str) -> Estimate:
    """Its win rate where an even one is known, and otherwise how much better than even it does."""
    return tally.result(holder) if tally.setting.has_even_share else tally.over_even(holder)


def standing_gauge(run: Run, holder: str, low: float = -math.inf, high: float = math.inf) -> Gauge:
    """A gauge of `standing`. The bounds are distances from even."""
    even = run.tally.even() if run.setting.has_even_share else 0
    unit = "share" if run.setting.has_even_share else change_unit(run.setting)

    def read(repeat: Repeat) -> Estimate:
        return standing(repeat.runs[run.number], holder)

    return Gauge((run,), read, even + low, even + high, unit, even)


def unfair(runs: Sequence[Run], margin: float) -> list[Run]:
    """The worst first."""
    found = [run for run in runs if judged(run.tally, margin).verdict == "unfair"]
    return sorted(found, key=lambda run: -unevenness(run.tally))


def find(evidence: Evidence) -> Iterator[Finding]:
    main, margin = evidence.main, evidence.margin
    if unfair([main], margin):
        yield _edge(evidence, main)
    else:
        if remedy := _best_remedy(evidence, main):
            yield remedy
        for run in unfair(evidence.runs_for(Part.SKILL), margin)[:1]:
            yield _at_other_skill(evidence, run)
    sizes = unfair(evidence.runs_for(Part.SIZES), margin)
    for run in sizes:
        if run is sizes[0]:
            yield _edge(evidence, run, sorted(other.setting.seats for other in sizes[1:]))
        elif _best_remedy(evidence, run):
            yield _edge(evidence, run)


def _edge(evidence: Evidence, run: Run, other_sizes: Sequence[int] = ()) -> Finding:
    side, edge = edge_of(run.tally, evidence.margin)
    is_main, size = run.part is Part.MAIN, abs(edge.value) / evidence.scale
    line = {"low": evidence.margin} if edge.value > 0 else {"high": -evidence.margin}
    tried = [one.rule for one in evidence.remedies if one.uneven == run.number]
    return Finding(
        Kind.SEAT_EDGE,
        graded(size, 0, GRAVE_EDGE if is_main else GRAVE_EDGE_ELSEWHERE),
        size * (4 if is_main else 1),
        standing(run.tally, side.holder),
        str(run.command),
        {"side": side, "other_sizes": other_sizes, "rules_tried": tried},
        run=run,
        gauge=standing_gauge(run, side.holder, **line),
        remedy=_best_remedy(evidence, run),
    )


def _at_other_skill(evidence: Evidence, run: Run) -> Finding:
    """An edge that the main player does not show, so its second measurement is the main run."""
    found = _edge(evidence, run)
    figure = standing(evidence.main.tally, found.subjects["side"].holder)
    return replace(found, severity="low", figures={"main": figure})


def confirmed_run(evidence: Evidence, remedy: Remedy) -> Run | None:
    """The run of the best value on fresh deals, if it was surely fairer there."""
    if remedy.confirmed is None or not remedy.is_sure:
        return None
    before, after = evidence.runs[remedy.uneven], evidence.runs[remedy.confirmed]
    return after if unevenness(after.tally) < unevenness(before.tally) else None


def nearer(was: Tally, now: Tally, margin: float, first: Tally | None = None) -> Estimate:
    """How much nearer to even a change brings the side that was furthest, in `first` if given."""
    side, _ = edge_of(first or was, margin)
    edges = (tally.over_even(side.holder) for tally in (was, now))
    return less(*(edge.scaled(-1 if edge.value < 0 else 1) for edge in edges))


def remedy_finding(evidence: Evidence, remedy: Remedy) -> Finding | None:
    before, after = evidence.runs[remedy.uneven], confirmed_run(evidence, remedy)
    if after is None:
        return None
    side, _ = edge_of(before.tally, evidence.margin)

    def read(repeat: Repeat) -> Estimate:
        return nearer(
            repeat.runs[before.number], repeat.runs[after.number], evidence.margin, before.tally
        )

    return Finding(
        Kind.REMEDY,
        "low",
        0.05,
        nearer(before.tally, after.tally, evidence.margin),
        str(after.command),
        {
            "side": side,
            "change": {remedy.rule: after.setting.rules[remedy.rule]},
            "seats": None if before.part is Part.MAIN else before.setting.seats,
        },
        {"before": before.tally.result(side.holder), "after": after.tally.result(side.holder)},
        run=after,
        gauge=Gauge((before, after), read, low=0, unit=change_unit(evidence.setting)),
    )


def _best_remedy(evidence: Evidence, uneven: Run) -> Finding | None:
    own = [
        remedy_finding(evidence, one) for one in evidence.remedies if one.uneven == uneven.number
    ]
    found = [(unevenness(one.run.tally), one) for one in own if one and one.run]
    return min(found, key=lambda pair: pair[0])[1] if found else None
