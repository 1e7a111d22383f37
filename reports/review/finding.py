"""What a finding is, and how it is read again from other measurements."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from reports.documents.document import Plot
from reports.review.evidence import Repeat, Run
from reports.stats.estimates import Estimate
from reports.text.wording import Unit

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")
Skill = Literal["holds", "depends", "unchecked"]


@dataclass(frozen=True)
class Gauge:
    """How to read a finding's figure from a repeat, and where the figure makes it a finding."""

    needs: tuple[Run | str, ...]
    """The measurements to repeat: runs, and topics by their names."""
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
    topic: str
    sort: str
    """Tells it from others of its topic that accuse the same things."""
    severity: Severity
    size: float
    """Ranks findings of one severity. Roughly the share of games that it decides."""
    figure: Estimate
    command: str
    title: str
    """What is wrong, in a few words."""
    detail: str
    """How big it is and why, in plain words and with no intervals."""
    evidence: str
    """The figures with their intervals, and who played."""
    section: str
    """The title of the section that has the rest."""
    advice: str = ""
    about: tuple[str, ...] = ()
    """The cards, options, labels and rules that it accuses."""
    cards: tuple[str, ...] = ()
    plot: Plot | None = None
    gauge: Gauge | None = None
    subject: Any = None
    """What it is about, for the topics that act on it: a row, a habit, a pair or an edge."""
    symptoms: tuple["Finding", ...] = ()

    @property
    def key(self) -> str:
        """The same for the same finding in another review of the game."""
        return "/".join([self.topic, self.sort, *self.about[:1]])

    @property
    def as_symptom(self) -> str:
        """In one sentence that can stand under another finding."""
        return self.detail if self.topic in ("seats", "labels", "matchups") else f"{self.title}."

    @property
    def is_proposal(self) -> bool:
        return self.topic in ("remedy", "patch")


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
