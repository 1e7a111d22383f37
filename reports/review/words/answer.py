"""What one question of the review comes to, and the words that the questions share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from reports.documents.document import Plot, Section
from reports.review.evidence import Evidence, Part, Reason, Unplayed
from reports.review.findings.finding import Finding
from reports.stats.estimates import Estimate
from reports.text.phrases import players_text, rules_text
from reports.text.wording import Number

if TYPE_CHECKING:
    from reports.charts.common import Chart

NO_ROOM = "The budget had no room for it."
_REASONS = {
    Reason.NO_CARDS: "The game has no cards.",
    Reason.NO_PROGRESS: "The game has no `progress` function to tell who is ahead.",
    Reason.ONE_SIDE: "All seats are on one side, so there is no lead to change.",
    Reason.ONE_KIND_OF_MOVE: "The game has one kind of move, so no habit can change play.",
    Reason.HAS_HABIT: "The players were given a habit already.",
    Reason.ONE_SIZE: "The game has only one table size.",
    Reason.ONE_SIZE_ALLOWED: "These rules allow only one table size.",
    Reason.NO_HARDER_RULE: (
        "No rule is marked `harder=True`, so there are no levels or speeds to try."
    ),
    Reason.NO_COMPENSATING_RULE: (
        "The game has no rule to make up for a seat's edge. Mark one with `compensates=True`."
    ),
    Reason.SEATS_EVEN: "No seat is shown to need making up for.",
    Reason.NO_READINGS: "No interpreted rule has another reading.",
    Reason.NOTHING_TO_PATCH: "No change of a price or a rule was found that mends a finding.",
}
_UNPLAYED = {
    Part.PLAYERS: "Games of {}",
    Part.SKILL: "The game with {} in every seat",
    Part.LADDER: "Games of {}",
    Part.SIZES: "A table of {}",
    Part.RANDOM_SIZES: "A table of {} random players",
    Part.REMEDY: "Another value of {}",
    Part.LEVELS: "The levels",
    Part.DIAL: "The win rate against {}",
    Part.HALF_WIN: "The half-win {} at every table",
    Part.LEVEL_ORDER: "The order of the levels at {} seats",
    Part.DRAMA: "Lead changes",
    Part.CARDS: "The strength of the cards",
    Part.PRICES: "The break-even {} of each card",
    Part.PAIRS: "Pairs of cards",
    Part.MATCHUPS: "Deck against deck",
    Part.PATCH: "The patch",
    Part.HABITS: "The habits",
    Part.HABIT_PAIRS: "Pairs of habits",
    Part.HABIT_CHECK: "The best habit against {}",
    Part.READINGS: "The reading {}",
    Part.SECOND_PLAYER: "The findings again with {}",
}


class Told(NamedTuple):
    """A finding in words."""

    title: str
    """A few words, fit for the headline."""
    detail: str
    """How big, how sure and with which players."""
    section: str
    """The title of the section that has its evidence."""


Teller = Callable[[Evidence, Finding], Told]


class Undecided(NamedTuple):
    """Something that the games did not settle, and the command that would."""

    text: str
    command: str


@dataclass(frozen=True)
class Answer:
    question: str
    line: str
    """The answer in a sentence, or why there is none."""
    sections: Sequence[Section] = ()
    undecided: Sequence[Undecided] = ()


def why_not(evidence: Evidence, part: Part, otherwise: str = NO_ROOM) -> str:
    return _REASONS[evidence.skipped[part]] if part in evidence.skipped else otherwise


def unplayed(one: Unplayed) -> Undecided:
    cause = f" makes the game fail. {one.error}" if one.error else ": the budget had no room."
    return Undecided(_UNPLAYED[one.part].format(one.subject) + cause, one.command)


def left_out(evidence: Evidence) -> list[str]:
    """A sentence that lists what the budget had no room for, if there is any."""
    names = [_UNPLAYED[one.part].format(one.subject) for one in evidence.unplayed if not one.error]
    names = [name[0].lower() + name[1:] for name in dict.fromkeys(names)]
    return [f"Not checked, as the budget had no room: {'; '.join(names)}."] if names else []


def with_players(evidence: Evidence, finding: Finding) -> str:
    return f"With {players_text(finding.run.setting if finding.run else evidence.setting)}"


def at_even_odds(evidence: Evidence) -> str:
    """A sentence to add, if cards and habits were tried under another rule."""
    rules = rules_text(evidence.difficulty.even_odds)
    return f" This is at {rules}, where the team wins about half of its games." if rules else ""


def share(estimate: Estimate) -> Number:
    return Number(estimate, "share")


def intervals(
    name: str, title: str, rows: Sequence[tuple[str, Estimate]], axis: str, **options: Any
) -> Plot:
    def draw() -> "Chart":
        from reports.charts.common import interval_plot

        return interval_plot(title, rows, axis, **options)

    unit = options.get("unit", "share")
    values = "; ".join(f"{row}: {Number(estimate, unit)}" for row, estimate in rows)
    return Plot(name, f"{title}. {values}.", draw)
