"""How games go: their length, their endings, the lead, and what skill is worth."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reports.review.evidence import Drama, Evidence, Part, Repeat, Run
from reports.review.findings.finding import Finding, Gauge, Kind, graded, run_gauge
from reports.review.findings.players import weaker
from reports.review.findings.seats import standing, standing_gauge
from reports.stats.estimates import Estimate
from reports.stats.tally import TOLERATED_UNFINISHED
from reports.text.answers import length_measure

LONG_TAIL = 3  # Times the median.
MANY_TIES, GRAVE_TIES = 0.2, 0.5
GRAVE_STALLS = 0.05
STALLED = "end_unfinished"
LITTLE_EDGE = 0.05  # Over random play, or for a late leader.
HALFWAY, LATE = 5, 9  # In tenths of a game.
RUNAWAY = 0.85
USUALLY_LED = 0.25  # The share of games that must have a leader for a finding about leaders.


def find(evidence: Evidence) -> Iterator[Finding]:
    main, tally = evidence.main, evidence.main.tally
    measure = length_measure(tally)
    spread = tally.percentiles(measure)
    if spread["p95"].low > LONG_TAIL * spread["median"].high > 0 and not tally.stalls:
        about = {"measure": measure}
        yield Finding(Kind.LONG_GAMES, "low", 0.05, spread["p95"], str(main.command), about, spread)
    yield from _stalls(evidence)
    if not main.setting.cooperative:
        are_ties = not (main.setting.for_score or tally.undeclared_teams)
        if are_ties and (ties := tally.shared()).low > MANY_TIES:
            severity = graded(ties.value, 0, GRAVE_TIES)
            gauge = Gauge((main,), lambda repeat: repeat.runs[main.number].shared(), low=MANY_TIES)
            yield Finding(Kind.TIES, severity, ties.value / 2, ties, str(main.command), gauge=gauge)
        yield from _little_skill(evidence)
    if evidence.drama:
        yield from _leads(evidence, evidence.drama)


def stalled_runs(evidence: Evidence) -> list[Run]:
    """The main run first, and then the worst."""
    runs = evidence.runs_for(Part.MAIN, Part.SIZES, Part.RANDOM_SIZES, Part.SKILL)
    stalled = [run for run in runs if run.tally.unfinished.low > TOLERATED_UNFINISHED]
    return sorted(stalled, key=lambda run: (run.part is not Part.MAIN, -run.tally.unfinished.low))


def _stalls(evidence: Evidence) -> Iterator[Finding]:
    """That a weaker player cannot finish a game is no fault of the game."""
    lesser = weaker(evidence) if evidence.players else []
    runs = stalled_runs(evidence)
    runs = [run for run in runs if run.part is Part.MAIN or run.setting.players[0] not in lesser]
    for run in runs[:1]:
        share, severity = run.tally.unfinished, graded(run.tally.unfinished.value, 0, GRAVE_STALLS)
        if run.part is not Part.MAIN:
            severity = "low" if run.setting.players[0] == "random" else "medium"
        gauge = run_gauge(run, STALLED, low=TOLERATED_UNFINISHED)
        command = str(run.command)
        yield Finding(Kind.STALLS, severity, 2 * share.value, share, command, run=run, gauge=gauge)


def against_random(evidence: Evidence) -> Run | None:
    rungs = evidence.runs_for(Part.LADDER)
    return next((run for run in rungs if "random" in run.setting.players), None)


def _little_skill(evidence: Evidence) -> Iterator[Finding]:
    line, run = LITTLE_EDGE * evidence.scale, against_random(evidence)
    edges = [one.tally.over_even("player0") for one in evidence.runs_for(Part.LADDER, Part.PLAYERS)]
    if run and run.tally.over_even("player0").high < line > max(one.low for one in edges):
        win, gauge = standing(run.tally, "player0"), standing_gauge(run, "player0", high=line)
        gauge = replace(gauge, neutral=gauge.high)
        yield Finding(Kind.LITTLE_SKILL, "medium", 0.1, win, str(run.command), run=run, gauge=gauge)


def _leads(evidence: Evidence, drama: Drama) -> Iterator[Finding]:
    def gauge(tenths: int, **bounds: Any) -> Gauge:
        def read(again: Repeat) -> Estimate | None:
            return again.drama.leader(tenths) if again.drama else None

        return Gauge((Part.DRAMA,), read, **bounds)

    def is_usual(tenths: int) -> bool:
        return drama.leader_wins[tenths - 1].x >= USUALLY_LED * drama.games

    even, command = evidence.setting.unfinished_win, evidence.setting.command
    if (win := drama.leader(HALFWAY)).low > RUNAWAY and is_usual(HALFWAY):
        held = gauge(HALFWAY, low=RUNAWAY, neutral=even)
        yield Finding(Kind.RUNAWAY, "medium", win.value - 0.8, win, command, gauge=held)
    elif (win := drama.leader(LATE)).high < even + LITTLE_EDGE and is_usual(LATE):
        held = gauge(LATE, high=even + LITTLE_EDGE, neutral=even + LITTLE_EDGE)
        yield Finding(Kind.LATE_LEAD, "low", 0.05, win, command, gauge=held)
