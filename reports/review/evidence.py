"""Everything that a review measured, as sums that can be saved. The findings follow from it."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Literal, TypeVar

from reports.stats.cards.matchups import MatchupGrid
from reports.stats.cards.pairs import Pair
from reports.stats.cards.strength import Strengths
from reports.stats.comparison import Comparison
from reports.stats.estimates import MARGIN, Estimate, Ratio
from reports.stats.grid import Grid
from reports.stats.lengths import Lengths
from reports.stats.probes import Probing
from reports.stats.saved import dump, restore
from reports.stats.scores import DEVIATIONS_A_WIN, deviation
from reports.stats.setting import Setting
from reports.stats.tally import Tally

T = TypeVar("T")


@dataclass(frozen=True)
class CommandLine:
    """A command that was made from a plan. Its games are apart, so that more can be asked for."""

    stem: str
    games: int | None = None

    def with_games(self, games: int) -> "CommandLine":
        return CommandLine(self.stem, games)

    def __str__(self) -> str:
        return self.stem if self.games is None else f"{self.stem} -n {self.games}"


class Part(StrEnum):
    """What a measurement is for."""

    PLAYERS = auto()
    MAIN = auto()
    SKILL = auto()
    LADDER = auto()
    SIZES = auto()
    RANDOM_SIZES = auto()
    REMEDY = auto()
    LEVELS = auto()
    DIAL = auto()
    HALF_WIN = auto()
    LEVEL_ORDER = auto()
    DRAMA = auto()
    CARDS = auto()
    PRICES = auto()
    PAIRS = auto()
    MATCHUPS = auto()
    PATCH = auto()
    HABITS = auto()
    HABIT_PAIRS = auto()
    HABIT_CHECK = auto()
    READINGS = auto()
    SECOND_PLAYER = auto()


class Reason(StrEnum):
    """Why a part does not apply to the game."""

    NO_CARDS = auto()
    NONE_DRAWN = auto()
    NO_PROGRESS = auto()
    ONE_SIDE = auto()
    ONE_KIND_OF_MOVE = auto()
    HAS_HABIT = auto()
    ONE_SIZE = auto()
    ONE_SIZE_ALLOWED = auto()
    NO_HARDER_RULE = auto()
    NO_COMPENSATING_RULE = auto()
    SEATS_EVEN = auto()
    NO_READINGS = auto()
    NOTHING_TO_PATCH = auto()


@dataclass(frozen=True)
class Unplayed:
    """A measurement that the budget had no room for, or under which the game raised `error`."""

    part: str
    """A `Part`, or else a topic, whose `subject` then says it all."""
    command: str
    subject: str = ""
    """The players, the rule or the table size that sets it apart from others of its part."""
    error: str = ""


@dataclass(frozen=True)
class Run:
    number: int
    """Its place in `Evidence.runs`."""
    part: Part
    tally: Tally
    command: CommandLine

    @property
    def setting(self) -> Setting:
        return self.tally.setting


@dataclass(frozen=True)
class Players:
    """Who the figures rest on. The matches that decided it are runs of `Part.PLAYERS`."""

    picked: bool
    """Whether the review chose the main player, as the user named none."""
    second: str | None = None
    is_general: bool = False
    """Whether the main player is `random` or the general `greedy`."""
    learned: str | None = None
    """The learned player that was tried, if one could be trained."""
    training_games: int = 0
    still_improving: bool = False


@dataclass(frozen=True)
class Change:
    """Other values of some rules, against the present ones on the same deals."""

    values: dict[str, Any]
    comparison: Comparison
    command: CommandLine


@dataclass(frozen=True)
class Remedy:
    """The values of a compensating rule that were tried for an uneven run."""

    rule: str
    uneven: int
    grid: Grid | None
    """None for a rule with a value for each seat."""
    confirmed: int | None = None
    """The run of the best values, on fresh deals."""
    is_sure: bool = True
    """Whether it was nearer to even there by more than luck would explain."""


@dataclass(frozen=True)
class CardValues:
    strengths: Strengths
    command: CommandLine
    casual: Strengths | None = None
    """At another level of skill."""
    luck: Estimate = field(default_factory=Estimate)
    """The share of the result that the draw explains."""
    price_column: str | None = None
    experiments: CommandLine | None = None
    """The command that bars the cards that are no better than a blank."""


@dataclass(frozen=True)
class Prices:
    """Only a review that version 0.1 saved has these."""

    strengths: Strengths
    """Of the cards whose break-even prices were sought."""
    command: CommandLine
    adapted: bool = True
    """False if the budget had no room to adapt learned players to each price."""


@dataclass(frozen=True)
class Matchups:
    grid: MatchupGrid
    command: CommandLine


@dataclass(frozen=True)
class Edit:
    """The change that mends one finding, with the size of the flaw before and after."""

    finding: str
    """Its key."""
    name: str
    """Of the card, component or rule."""
    column: str
    old: Any
    new: Any
    changes: dict[str, tuple[Any, Any]]
    before: Estimate
    after: Estimate = field(default_factory=Estimate)
    is_dropped: bool = False
    """Whether seats no longer take what it changes."""


@dataclass(frozen=True)
class Patch:
    changes: dict[str, tuple[Any, Any]]
    """Each rule or cell, from and to."""
    run: int
    """The run of the patched game, on fresh deals."""
    is_new_player: bool
    edits: list[Edit] = field(default_factory=list)
    rejected: list[Edit] = field(default_factory=list)
    """Those that were tried with it, and did not earn their places."""
    searches: list[str] = field(default_factory=list)
    """In a review that version 0.1 saved, the commands that sought its changes."""


@dataclass(frozen=True)
class Habits:
    screen: Probing
    command: CommandLine
    confirmed: Probing | None = None
    """The likeliest habits of the screen, on fresh deals."""
    tournament: str = ""
    """The command that sets the best of them against search."""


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


@dataclass(frozen=True)
class HalfWin:
    """The value of a rule at which a team wins half of its games."""

    rule: str
    where: dict[str, Any]
    """The table size, and the level if the game has levels."""
    value: Estimate
    beyond: Literal["", "easy", "hard"] = ""
    """With no such value: whether the team wins more than half at every value, or less."""


@dataclass
class Difficulty:
    levels: Grid | None = None
    dial: Grid | None = None
    half_wins: list[HalfWin] = field(default_factory=list)
    orders: list[Change] = field(default_factory=list)
    """Levels that looked easier than the one before, on fresh deals."""
    even_odds: dict[str, Any] = field(default_factory=dict)
    """If a team nearly always fares alike, the rule that sizes, cards and habits had."""
    skills: Grid | None = None
    """By level, table size and skill."""
    losses: dict[str, Lengths] = field(default_factory=dict)
    """By ending, the turns of the games that were lost."""


@dataclass
class Repeat:
    """The measurements behind the findings, made again by another player or under other rules."""

    runs: dict[int, Tally] = field(default_factory=dict)
    cards: Strengths | None = None
    pairs: list[Pair] | None = None
    matchups: MatchupGrid | None = None
    habits: Probing | None = None
    drama: Drama | None = None
    figures: dict[str, Estimate] = field(default_factory=dict)
    """Any others, by the keys of their findings."""


@dataclass(frozen=True)
class Reading:
    change: Change
    repeat: Repeat


@dataclass
class Evidence:
    setting: Setting
    margin: float = MARGIN
    players: Players | None = None
    """Reviews by release 0.1 have none."""
    runs: list[Run] = field(default_factory=list)
    size_sweep: str = ""
    """The command of a sweep over table sizes, without the sizes."""
    remedies: list[Remedy] = field(default_factory=list)
    difficulty: Difficulty = field(default_factory=Difficulty)
    cards: CardValues | None = None
    prices: Prices | None = None
    matchups: Matchups | None = None
    patch: Patch | None = None
    habits: Habits | None = None
    drama: Drama | None = None
    stories: dict[Literal["typical", "longest", "comeback"], dict[str, Any]] = field(
        default_factory=dict
    )
    """Transcripts, each with its command."""
    readings: list[Reading] = field(default_factory=list)
    second: Repeat = field(default_factory=Repeat)
    """By the second player."""
    skipped: dict[Part, Reason] = field(default_factory=dict)
    unplayed: list[Unplayed] = field(default_factory=list)
    kept: dict[str, Any] = field(default_factory=dict)
    """What topics keep in types of their own, as JSON and by the names of those."""

    def keep(self, value: object) -> None:
        self.kept[type(value).__name__] = dump(value, self.setting)

    def of(self, kind: type[T]) -> T | None:
        saved = self.kept.get(kind.__name__)
        return None if saved is None else restore(kind, saved, self.setting)

    @property
    def main(self) -> Run:
        return self.runs_for(Part.MAIN)[0]

    @property
    def player(self) -> str:
        """The strategy that the figures rest on: the first, if several were given."""
        return self.setting.players[0]

    @property
    def scale(self) -> float:
        """What a whole win is worth in the goal's units. Thresholds of size are parts of it."""
        runs = (self.runs_for(Part.MAIN) or self.runs[::-1]) if self.setting.for_score else []
        return (DEVIATIONS_A_WIN * deviation(runs[0].tally.scores) if runs else 0) or 1.0

    @property
    def share_margin(self) -> float:
        """The margin for a share. Where the goal is a score, `margin` is in that score."""
        return MARGIN if self.setting.for_score else self.margin

    def runs_for(self, *parts: Part) -> list[Run]:
        return [run for run in self.runs if run.part in parts]
