"""What one question of the review comes to: a line, claims, doubts and sections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from reports.documents.document import Plot, Section
from reports.review.evidence import Evidence
from reports.stats.estimates import Estimate
from reports.text.phrases import rules_text
from reports.text.wording import Number, Unit

if TYPE_CHECKING:
    from reports.charts.common import Chart

Severity = Literal["high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low")


@dataclass(frozen=True)
class Gauge:
    """The figure behind a claim, so that it can be read again under other rules."""

    source: str
    """The measurement to repeat: a run's key, "cards", "drama", or "habit" and its player."""
    read: Callable[[Evidence], Estimate]
    """Raises LookupError if that was not measured."""
    low: float
    high: float
    """The claim holds while the figure is between these."""
    unit: Unit = "share"


def run_gauge(key: str, figure: str, low: float, high: float) -> Gauge:
    return Gauge(key, lambda evidence: evidence.runs[key].figure(figure), low, high)


@dataclass(frozen=True)
class Claim:
    """A finding, before it is ranked and marked."""

    severity: Severity
    size: float
    """Ranks claims of one severity. Roughly the share of games that it decides."""
    title: str
    """A few words, fit for the headline."""
    detail: str
    """How big, how sure and with which players."""
    command: str
    gauge: Gauge | None = None
    sequel: "Claim | None" = None
    """A remedy, which is listed straight after it."""


class Doubt(NamedTuple):
    """Something that stays undecided, and the command that would settle it."""

    text: str
    command: str


@dataclass(frozen=True)
class Answer:
    question: str
    line: str
    """The answer in a sentence, or why there is none."""
    sections: Sequence[Section] = ()
    claims: Sequence[Claim] = ()
    doubts: Sequence[Doubt] = field(default_factory=list)


def at_even_odds(evidence: Evidence) -> str:
    """A sentence to add, if cards and habits were tried under another rule."""
    rules = rules_text(evidence.even_odds)
    return f" This is at {rules}, where the team wins about half of its games." if rules else ""


def with_games(command: str, games: int) -> str:
    """A command whose last option is `-n`, with another number of games."""
    return f"{command.rpartition(' -n ')[0]} -n {games}"


def retitled(section: Section, title: str) -> Section:
    return replace(section, title=title)


def intervals(
    name: str, title: str, rows: Sequence[tuple[str, Estimate]], axis: str, **options: Any
) -> Plot:
    def draw() -> "Chart":
        from reports.charts.common import interval_plot

        return interval_plot(title, rows, axis, **options)

    unit = options.get("unit", "share")
    values = "; ".join(f"{row}: {Number(estimate, unit)}" for row, estimate in rows)
    return Plot(name, f"{title}. {values}.", draw)
