"""What a comparison of testers with bots found, as plain data."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from reports.stats.estimates import Estimate
from reports.stats.saved import Real

AGREE, DIFFER, CANNOT_TELL = "agree", "differ", "cannot tell"


class Figure(NamedTuple):
    name: str
    words: str
    unit: Literal["share", "number", "spread"] = "number"
    shows_skill: bool = False
    """Whether a skill must fit it, to be said to play like the testers."""


class Compared(NamedTuple):
    figure: Figure
    plays: int
    """Those in which it was logged."""
    people: Estimate
    bots: Estimate
    verdict: str
    plays_needed: int | None
    """If these cannot tell, about how many in all would."""
    matched: Estimate
    """Of the bots at the skill that is nearest to the testers'."""
    matched_verdict: str


class Like(NamedTuple):
    testers: str
    """One of all, new and practised."""
    nearest: str
    """As `-p` takes it."""
    skill: Estimate
    """The nearest one, and the range of those that fit."""
    fits: bool

    @property
    def like(self) -> str | None:
        return self.nearest if self.fits else None

    @property
    def is_open(self) -> bool:
        """Whether every skill fits."""
        return (self.skill.low, self.skill.high) == (0, 1)


class Played(NamedTuple):
    seats: int
    rules: list[str]
    """Those that differed, as typed."""
    rivals: list[str]
    """If bots took part, the strategy in each seat, with "" for the person."""
    plays: int


class Pace(NamedTuple):
    minutes: Estimate
    seconds: Estimate
    """A turn."""
    has_turns: bool
    """If the log has none, the turns are those of the matched bots."""


class Tester(NamedTuple):
    name: str
    plays: int
    win: Real
    score: Real


class LeftOut(NamedTuple):
    cause: str
    places: list[str]


@dataclass(frozen=True)
class Comparison:
    plays: int
    games: int
    """Those that `player` played."""
    player: str
    played: list[Played]
    figures: list[Compared]
    skills: list[Like]
    """Of all testers, and then of the new and the practised if the log has both."""
    pace: Pace | None
    unfinished: float
    """The share of the bots' games that were cut off, and so left out."""
    tester_count: int
    testers: list[Tester]
    """Empty unless names were asked for."""
    left_out: list[LeftOut]
    notes: list[str]

    @property
    def skill(self) -> float | None:
        """The testers' skill. None if none fits, or if the log cannot tell one from another."""
        everyone = self.skills[0]
        return everyone.skill.value if everyone.fits and not everyone.is_open else None
