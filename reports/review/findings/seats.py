"""Seats that have an edge, at any table size or level of skill, and the rules that even them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from reports.review.evidence import Evidence, Part, Remedy, Repeat, Run
from reports.review.findings.finding import Finding, Gauge, Kind, graded, less, run_gauge
from reports.stats.estimates import Estimate
from reports.stats.fairness import Fairness, judge
from reports.stats.tally import Tally

GRAVE_EDGE = 0.05
GRAVE_EDGE_ELSEWHERE = 0.15  # At a table size other than the one asked about.


def judged(tally: Tally, margin: float) -> Fairness:
    fairness = judge(tally, margin)
    assert fairness, "A co-operative game has no fairness."
    return fairness


def unevenness(tally: Tally) -> float:
    """The furthest that a side could be from an even share, however the stalled games went."""
    teams = tally.setting.teams
    ends = [end.value for team in teams for end in tally.span(f"seat{team[0]}_win")]
    return max(abs(end - 1 / len(teams)) if end == end else 1.0 for end in ends)


def is_uneven(tally: Tally, margin: float) -> bool:
    """Whether some seat surely has an edge, which is not shown to be too small to matter."""
    fairness = judged(tally, margin)
    side = fairness.furthest
    clear = side.worst.low > fairness.even or side.best.high < fairness.even
    return clear and fairness.verdict != "fair"


def edge_of(tally: Tally, margin: float) -> tuple[int, Estimate]:
    """The seat that is furthest from an even share, and by how much."""
    fairness = judged(tally, margin)
    seat = fairness.furthest.seats[0]
    return seat, less(tally.figure(f"seat{seat}_win"), fairness.even)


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
    (seat, edge), even = edge_of(run.tally, evidence.margin), 1 / len(run.setting.teams)
    is_main, size, figure = run.part is Part.MAIN, abs(edge.value), f"seat{seat}_win"
    line = {"low": even + evidence.margin} if edge.value > 0 else {"high": even - evidence.margin}
    tried = [one.rule for one in evidence.remedies if one.uneven == run.number]
    return Finding(
        Kind.SEAT_EDGE,
        graded(size, 0, GRAVE_EDGE if is_main else GRAVE_EDGE_ELSEWHERE),
        size * (4 if is_main else 1),
        run.tally.figure(figure),
        str(run.command),
        {"seat": seat, "other_sizes": other_sizes, "rules_tried": tried},
        run=run,
        gauge=run_gauge(run, figure, neutral=even, **line),
        remedy=_best_remedy(evidence, run),
    )


def _at_other_skill(evidence: Evidence, run: Run) -> Finding:
    """An edge that the main player does not show, so its second measurement is the main run."""
    found = _edge(evidence, run)
    figure = evidence.main.tally.figure(f"seat{found.subjects['seat']}_win")
    return replace(found, severity="low", figures={"main": figure})


def confirmed_run(evidence: Evidence, remedy: Remedy) -> Run | None:
    """The run of the best value on fresh deals, if it was fairer there."""
    if remedy.confirmed is None:
        return None
    before, after = evidence.runs[remedy.uneven], evidence.runs[remedy.confirmed]
    return after if unevenness(after.tally) < unevenness(before.tally) else None


def remedy_finding(evidence: Evidence, remedy: Remedy) -> Finding | None:
    before, after = evidence.runs[remedy.uneven], confirmed_run(evidence, remedy)
    if after is None:
        return None
    seat, _ = edge_of(before.tally, evidence.margin)
    figure, even = f"seat{seat}_win", 1 / len(before.setting.teams)

    def nearer(was: Tally, now: Tally) -> Estimate:
        """How much nearer to an even share the change brings the seat."""
        edges = (less(tally.figure(figure), even) for tally in (was, now))
        return less(*(edge.scaled(-1 if edge.value < 0 else 1) for edge in edges))

    def read(repeat: Repeat) -> Estimate:
        return nearer(repeat.runs[before.number], repeat.runs[after.number])

    return Finding(
        Kind.REMEDY,
        "low",
        0.05,
        nearer(before.tally, after.tally),
        str(after.command),
        {
            "seat": seat,
            "change": {remedy.rule: after.setting.rules[remedy.rule]},
            "seats": None if before.part is Part.MAIN else before.setting.seats,
        },
        {"before": before.tally.figure(figure), "after": after.tally.figure(figure)},
        run=after,
        gauge=Gauge((before, after), read, low=0, unit="points"),
    )


def _best_remedy(evidence: Evidence, uneven: Run) -> Finding | None:
    own = [
        remedy_finding(evidence, one) for one in evidence.remedies if one.uneven == uneven.number
    ]
    found = [(unevenness(one.run.tally), one) for one in own if one and one.run]
    return min(found, key=lambda pair: pair[0])[1] if found else None
