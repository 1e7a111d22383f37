"""What a finding is, and how it is read again from other measurements."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Literal

from reports.review.evidence import Part, Repeat, Run
from reports.stats.estimates import Estimate
from reports.text.wording import Unit

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")
Skill = Literal["holds", "depends", "unchecked"]


class Kind(Enum):
    """Each has a topic, which the JSON gives, and a name within it."""

    SEAT_EDGE = "seats", "edge"
    REMEDY = "remedy", "rule"
    LABEL_GAP = "labels", "gap"
    MATCHUP = "matchups", "lopsided"
    STRONG_CARD = "cards", "strong"
    WEAK_CARD = "cards", "weak"
    DEAD_CARD = "cards", "dead"
    BLANK_CARD = "cards", "blank"
    UNTAKEN_CARD = "cards", "untaken"
    PRICE = "prices", "wrong"
    PAIR = "pairs", "synergy"
    PATCH = "patch", "proposed"
    HABIT_GAIN = "habits", "gain"
    HABIT_STALL = "habits", "stall"
    STALLS = "endings", "stalls"
    TIES = "endings", "ties"
    LONG_GAMES = "length", "tail"
    LITTLE_SKILL = "skill", "little"
    RUNAWAY = "drama", "runaway"
    LATE_LEAD = "drama", "late lead"
    ONE_SIDED = "difficulty", "one-sided"
    HALF_WIN = "difficulty", "half win"
    HARD_SIZE = "difficulty", "size"
    LEVEL_ORDER = "difficulty", "order"
    READING = "readings", "matters"

    @property
    def topic(self) -> str:
        return self.value[0]


@dataclass(frozen=True)
class Gauge:
    """How to read a finding's figure from a repeat, and where the figure makes it a finding."""

    needs: tuple[Run | Part, ...]
    """The measurements to repeat."""
    read: Callable[[Repeat], Estimate | None]
    """None or a LookupError if they were not."""
    low: float = -math.inf
    high: float = math.inf
    unit: Unit = "share"
    neutral: float = 0.0
    """The figure if there were no effect at all."""

    def again(self, repeat: Repeat) -> Estimate:
        try:
            return self.read(repeat) or Estimate()
        except LookupError:
            return Estimate()

    def is_undone(self, first: Estimate, again: Estimate) -> bool:
        return (again.high < self.low or again.low > self.high) and apart(first, again) > 0


@dataclass(frozen=True)
class Finding:
    kind: Kind
    severity: Severity
    size: float
    """Ranks findings of one severity. Roughly the share of games that it decides."""
    figure: Estimate
    command: str
    subjects: Mapping[str, Any] = field(default_factory=dict)
    """What it is about, such as a seat, a rule or a habit."""
    figures: Mapping[str, Estimate] = field(default_factory=dict)
    """Any beside the main one."""
    cards: tuple[str, ...] = ()
    run: Run | None = None
    """The run that it rests on, if it does on one."""
    gauge: Gauge | None = None
    remedy: "Finding | None" = None
    """Listed straight after it."""


def run_gauge(run: Run, figure: str, **bounds: Any) -> Gauge:
    return Gauge((run,), lambda repeat: repeat.runs[run.number].figure(figure), **bounds)


def graded(harm: float, medium: float, high: float = math.inf) -> Severity:
    return "high" if harm >= high else "medium" if harm >= medium else "low"


def apart(first: Estimate, second: Estimate) -> float:
    """The room between two intervals: negative if they overlap."""
    return max(second.low - first.high, first.low - second.high)


def less(first: Estimate, second: Estimate | float) -> Estimate:
    """The difference, with the interval that it has if the two are independent."""
    if not isinstance(second, Estimate):
        second = Estimate(second, second, second)
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def gap(top: Estimate, bottom: Estimate) -> Estimate:
    """The difference, with an interval that holds however the two errors are related."""
    return Estimate(top.value - bottom.value, top.low - bottom.high, top.high - bottom.low)
