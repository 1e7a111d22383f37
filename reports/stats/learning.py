"""What came of learning a game: how strong the player is, and how it plays."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reports.stats.estimates import Estimate, Ratio

STAGES = ("early", "middle", "late")
FAVOURED = 1.15  # Times as often as a random player would take it.
AVOIDED = 0.1
RARE = 0.1  # Times a game.


class Showing(NamedTuple):
    """One side's results in a match."""

    win: Ratio
    score: Ratio
    unfinished: Ratio


@dataclass(frozen=True)
class Strength:
    rival: str
    own: Showing
    """The learned player's, against that rival."""
    rivals: Showing | None = None
    """The rival's own in the same place: as a team, or against itself."""


@dataclass(frozen=True)
class CurvePoint:
    games: int
    rival: str | None
    """None in a co-operative game."""
    own: Showing


@dataclass(frozen=True)
class Choice:
    """A kind of move with one card, or with none. Forced moves are left out."""

    kind: str
    card: str | None
    taken: Ratio
    """Of the decisions that offered it."""
    by_stage: list[Ratio]
    by_chance: list[float]
    """For each stage, how often a random player would have taken it."""


@dataclass(frozen=True)
class Style:
    """How a player plays."""

    seats_played: int
    """Its seats in all the games that were watched."""
    stage_ends: list[int]
    choices: list[Choice]
    openings: list[tuple[str, int]]
    """The commonest, each with its count."""

    def times(self, taken: Ratio) -> float:
        """In one seat's game."""
        return taken.y / self.seats_played

    def share(self, taken: Ratio) -> Estimate:
        """Of the times that it was offered."""
        return taken.share_by_blocks(self.seats_played)

    def favoured(self, stage: int) -> list[Choice]:
        """What it takes clearly more often than by chance, the furthest ahead first."""
        liked = [
            one
            for one in self.choices
            if one.by_stage[stage].y > FAVOURED * one.by_chance[stage]
            and self.times(one.by_stage[stage]) >= RARE
        ]
        return sorted(liked, key=lambda one: one.by_chance[stage] - one.by_stage[stage].y)

    def avoided(self) -> list[Choice]:
        """What it hardly ever takes though it could, the most often offered first."""
        shunned = [
            one
            for one in self.choices
            if one.taken.y < AVOIDED * sum(one.by_chance)
            and one.taken.x >= self.seats_played * RARE
        ]
        return sorted(shunned, key=lambda one: -one.taken.x)


@dataclass(frozen=True)
class Learning:
    games: int
    goal: str
    against: str | None
    still_improving: bool
    mixes: bool
    """Whether it keeps to its chances, where always taking its best move could be exploited."""
    strength: list[Strength]
    curve: list[CurvePoint]
    style: Style
    player: str = ""
    """What to give `-p`, if there is anything."""
    notes: list[str] = field(default_factory=list)
