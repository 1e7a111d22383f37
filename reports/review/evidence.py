"""Everything that a review played, as sums that can be saved. The findings follow from it alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from reports.stats.cards.strength import Strengths
from reports.stats.comparison import Comparison
from reports.stats.estimates import MARGIN, Estimate, Paired, Ratio
from reports.stats.grid import Grid, Point
from reports.stats.probes import Probing
from reports.stats.setting import Setting
from reports.stats.tally import Tally

MAIN = "main"


@dataclass(frozen=True)
class Drama:
    """Sums over the finished games."""

    games: int
    changes: Ratio
    steady: Ratio
    """Games in which the lead never changed hands."""
    leader_wins: list[Ratio]
    """After each tenth of a game, among the games that had a leader then."""

    def __add__(self, other: "Drama") -> "Drama":
        stages = [a + b for a, b in zip(self.leader_wins, other.leader_wins, strict=True)]
        games = self.games + other.games
        return Drama(games, self.changes + other.changes, self.steady + other.steady, stages)

    def leader(self, tenths: int) -> Estimate:
        return self.leader_wins[tenths - 1].share()

    def to_dict(self) -> dict[str, Any]:
        sums = [vars(one) for one in (self.changes, self.steady, *self.leader_wins)]
        return {"games": self.games, "sums": sums}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        changes, steady, *stages = (Ratio(**one) for one in data["sums"])
        return cls(data["games"], changes, steady, stages)


@dataclass(frozen=True)
class Tipping:
    """The value of a rule at which a team wins half of its games."""

    rule: str
    where: dict[str, Any]
    """The table size, and the level if the game has levels."""
    value: Estimate
    beyond: str = ""
    """With no such value: "easy" if the team wins more at every value, and "hard" if less."""


@dataclass
class Evidence:
    """A part that was not played is missing, and `skipped` says why.

    A key is a question, and then what sets the measurement apart: "skill random", "seats 3".
    """

    setting: Setting
    margin: float = MARGIN
    runs: dict[str, Tally] = field(default_factory=dict)
    """Each has the command that plays it again in its setting, as do grids and comparisons."""
    grids: dict[str, Grid] = field(default_factory=dict)
    comparisons: dict[str, Comparison] = field(default_factory=dict)
    cards: dict[str, Strengths] = field(default_factory=dict)
    luck: Estimate = field(default_factory=Estimate)
    probing: Probing | None = None
    follow_up: Probing | None = None
    """The likeliest habits of `probing`, on fresh deals."""
    drama: Drama | None = None
    tippings: list[Tipping] = field(default_factory=list)
    stories: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Transcripts: "typical", "longest" and "comeback"."""
    readings: dict[str, "Evidence"] = field(default_factory=dict)
    """By the change, as typed: the measurements that were made again under it."""
    commands: dict[str, str] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """By question."""
    unplayed: list[tuple[str, str]] = field(default_factory=list)
    """What could not be played and why, and the command that plays it."""
    even_odds: dict[str, Any] = field(default_factory=dict)
    """If a team nearly always fares alike, the rule that sizes, cards and habits had."""

    @property
    def main(self) -> Tally:
        return self.runs[MAIN]

    def runs_for(self, question: str) -> dict[str, Tally]:
        return {key: run for key, run in self.runs.items() if key.split()[0] == question}

    def to_dict(self) -> dict[str, Any]:
        """Without its own setting. Every other is kept as its differences from that."""

        def apart(setting: Setting) -> dict[str, Any]:
            return {k: v for k, v in vars(setting).items() if v != getattr(self.setting, k)}

        def compared(one: Comparison) -> dict[str, Any]:
            pairs = {name: pair.to_dict() for name, pair in one.pairs.items()}
            arms = {"base": apart(one.base), "changed": apart(one.changed)}
            return arms | {"deals": one.deals, "pairs": pairs, "deciding": one.deciding}

        return {
            "margin": self.margin,
            "runs": {k: [apart(run.setting), run.to_dict()] for k, run in self.runs.items()},
            "grids": {
                k: [apart(grid.setting), [point.to_dict(grid.setting) for point in grid.points]]
                for k, grid in self.grids.items()
            },
            "comparisons": {k: compared(one) for k, one in self.comparisons.items()},
            "cards": {k: found.to_dict() for k, found in self.cards.items()},
            "luck": self.luck,
            "probing": self.probing and self.probing.to_dict(),
            "follow_up": self.follow_up and self.follow_up.to_dict(),
            "drama": self.drama and self.drama.to_dict(),
            "tippings": list(map(vars, self.tippings)),
            "stories": self.stories,
            "readings": {
                k: [apart(one.setting), one.to_dict()] for k, one in self.readings.items()
            },
            "commands": self.commands,
            "skipped": self.skipped,
            "unplayed": self.unplayed,
            "even_odds": self.even_odds,
        }

    @classmethod
    def from_dict(cls, setting: Setting, data: Mapping[str, Any]) -> "Evidence":
        margin = data["margin"]

        def own(apart: Mapping[str, Any]) -> Setting:
            return replace(setting, **apart)

        def grid(apart: Mapping[str, Any], points: list[Any]) -> Grid:
            return Grid(own(apart), [Point.from_dict(own(apart), one) for one in points], margin)

        def compared(one: Mapping[str, Any]) -> Comparison:
            pairs = {name: Paired.from_dict(pair) for name, pair in one["pairs"].items()}
            arms = own(one["base"]), own(one["changed"])
            return Comparison(*arms, one["deals"], pairs, one["deciding"], margin)

        return cls(
            setting,
            margin,
            {k: Tally.from_dict(own(apart), sums) for k, (apart, sums) in data["runs"].items()},
            {k: grid(*one) for k, one in data["grids"].items()},
            {k: compared(one) for k, one in data["comparisons"].items()},
            {k: Strengths.from_dict(found) for k, found in data["cards"].items()},
            Estimate.from_dict(data["luck"]),
            data["probing"] and Probing.from_dict(data["probing"]),
            data["follow_up"] and Probing.from_dict(data["follow_up"]),
            data["drama"] and Drama.from_dict(data["drama"]),
            [
                Tipping(**one | {"value": Estimate.from_dict(one["value"])})
                for one in data["tippings"]
            ],
            dict(data["stories"]),
            {k: cls.from_dict(own(apart), one) for k, (apart, one) in data["readings"].items()},
            dict(data["commands"]),
            dict(data["skipped"]),
            [(what, command) for what, command in data["unplayed"]],
            dict(data["even_odds"]),
        )
