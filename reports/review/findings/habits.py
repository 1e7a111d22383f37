"""Mindless habits that beat honest play, or that stall the game."""

from collections.abc import Iterator
from functools import partial

from reports.documents.probe import dominant, stallers
from reports.review.evidence import Evidence, Part, Repeat
from reports.review.findings.finding import Finding, Gauge, Kind, Severity, graded
from reports.review.findings.players import stronger
from reports.stats.estimates import Estimate
from reports.stats.probes import Judged, Probing, judge
from reports.stats.tally import TOLERATED_UNFINISHED
from reports.text.goals import change_unit

MOST_GAINS = 2
GRAVE_STALLS = 0.2
GRAVE_GAIN = 0.1


def judged(probing: Probing | None, margin: float) -> list[Judged]:
    return judge(probing.trials, margin) if probing else []


def find(evidence: Evidence) -> Iterator[Finding]:
    if (habits := evidence.habits) is None:
        return
    for one in stallers(judged(habits.screen, evidence.margin))[:1]:
        trial, share = one.trial, one.trial.unfinished.share()
        read = partial(_stalls_again, trial.habit)
        yield Finding(
            Kind.HABIT_STALL,
            graded(share.value, 0, GRAVE_STALLS),
            share.value,
            share,
            trial.command,
            {"trial": trial},
            {"honest": habits.screen.unfinished.share()},
            gauge=Gauge((Part.HABITS,), read, low=TOLERATED_UNFINISHED),
        )
    for one in dominant(judged(habits.confirmed, evidence.margin))[:MOST_GAINS]:
        yield _gain(evidence, one)


def _gain(evidence: Evidence, one: Judged) -> Finding:
    """The game is blamed only if the habit also beats a player that is stronger than its own."""
    checks = evidence.runs_for(Part.HABIT_CHECK)
    run = next((run for run in checks if run.setting.players[0] == one.trial.player), None)
    severity: Severity = "medium"
    fault, figures = None, {}
    if run:
        edge, figures["against"] = run.tally.over_even("player0"), run.tally.result("player0")
        if edge.high < 0:
            severity, fault = "low", "player"
        elif edge.low > 0 and run.setting.strategies[1] in stronger(evidence):
            severity, fault = graded(edge.value / evidence.scale, 0, GRAVE_GAIN), "game"
    read = partial(_gain_again, one.trial.habit, evidence.margin)
    return Finding(
        Kind.HABIT_GAIN,
        severity,
        one.gain.value / evidence.scale,
        one.gain,
        one.trial.command,
        {"trial": one.trial, "fault": fault},
        figures,
        run=run,
        gauge=Gauge((Part.HABITS,), read, low=evidence.margin, unit=change_unit(evidence.setting)),
    )


def _gain_again(habit: str, margin: float, repeat: Repeat) -> Estimate:
    return {one.trial.habit: one.gain for one in judged(repeat.habits, margin)}[habit]


def _stalls_again(habit: str, repeat: Repeat) -> Estimate:
    trials = repeat.habits.trials if repeat.habits else []
    return {trial.habit: trial.unfinished for trial in trials}[habit].share()
