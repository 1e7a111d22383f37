"""What one question of the review comes to, and the words that the questions share."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from reports.charts.palette import GREY, RED
from reports.documents.document import Plot, Section
from reports.review.evidence import Evidence, Part, Reason, Unplayed
from reports.review.finding import Finding
from reports.stats.estimates import Estimate
from reports.stats.fairness import Side
from reports.stats.figures import dealt_teams
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.phrases import players_text, rules_text
from reports.text.wording import Number, capital, listed, spaced

if TYPE_CHECKING:
    from reports.charts.common import Chart

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
MOST_IN_A_SMALL_PLOT = 5
NO_ROOM = "The budget had no room for it."
_REASONS = {
    Reason.NO_CARDS: "The game has no cards.",
    Reason.NONE_DRAWN: "Its cards are all bought or drafted, so they are among the choices.",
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
_UNPLAYED: dict[str, str] = {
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


@dataclass(frozen=True)
class Telling:
    """What a topic makes of the evidence."""

    answers: Callable[[Evidence, Sequence[Finding]], Iterable[Answer]]
    find: Callable[[Evidence], Iterable[Finding]] = lambda evidence: ()
    revise: Callable[[Evidence, list[Finding]], list[Finding]] = lambda evidence, found: found
    """For a topic that explains or mends the findings of others."""
    json: Callable[[Evidence], dict[str, Any]] = lambda evidence: {}


def why_not(evidence: Evidence, part: Part, otherwise: str = NO_ROOM) -> str:
    return _REASONS[evidence.skipped[part]] if part in evidence.skipped else otherwise


def unplayed(one: Unplayed) -> Undecided:
    cause = f" makes the game fail. {one.error}" if one.error else ": the budget had no room."
    return Undecided(_UNPLAYED.get(one.part, "{}").format(one.subject) + cause, one.command)


def with_players(setting: Setting) -> str:
    return f"With {players_text(setting)}"


def seat_words(setting: Setting, side: Side) -> str:
    """In mid-sentence: "the first player", or "the spy side"."""
    if not side.seats:
        return f"the {spaced(dealt_teams(setting)[side.holder])} side"
    places = [ORDINALS[seat] if seat < len(ORDINALS) else f"{seat + 1}th" for seat in side.seats]
    return f"the {listed(places)} player" + "s' side" * (len(places) > 1)


def spelt(name: str) -> str:
    """A name from a sheet stays as it is, and one from the game's code becomes words."""
    return capital(spaced(name)) if name.islower() else name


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


def small_plot(
    title: str, rows: Sequence[tuple[str, Estimate]], axis: str, marked: Container[str], **more: Any
) -> Plot:
    """For beside a finding: the marked rows among a few others. The page gives it its name."""
    spare = max(MOST_IN_A_SMALL_PLOT - sum(name in marked for name, _ in rows), 0)
    others = [name for name, _ in rows if name not in marked][:spare]
    rows = [(name, figure) for name, figure in rows if name in marked or name in others]
    colours = [RED if name in marked else GREY for name, _ in rows]
    return intervals("finding", title, rows, axis, colours=colours, **more)


def between(setting: Setting, results: Sequence[Estimate]) -> str:
    """Such as "wins 32% to 34%"."""
    ends = (round(end(one.value for one in results), 2) for end in (min, max))
    return goals.gets(
        setting, " to ".join(dict.fromkeys(goals.level(setting, end) for end in ends))
    )
