"""What was played, as plain data: all that a report knows beyond the tables."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from reports.stats.saved import SavedAs

UNFINISHED = "unfinished"


def _read(fields: Mapping[str, Any], base: "Setting | None") -> "Setting":
    if base is None:
        return Setting(**fields)
    return replace(base, **fields) if fields else base


def _write(setting: "Setting", base: "Setting | None") -> dict[str, Any]:
    fields = vars(setting).items()
    return {name: value for name, value in fields if not base or value != getattr(base, name)}


@SavedAs(_read, _write)
@dataclass(frozen=True, kw_only=True)
class Setting:
    """A game, its rules and its players. Every field survives a trip through JSON."""

    game: str
    """The game's name or file, as typed."""
    title: str = ""
    """The game's name for people. By default `game`."""
    credit: str = ""
    seats: int
    sides: tuple[int, ...] = ()
    """The side of each seat. By default each seat is its own; one side is a co-operative game."""
    players: tuple[str, ...]
    """The strategy of each seat in a deal's first rotation, as typed."""
    picks: Mapping[str, str] = field(default_factory=dict)
    """For each player such as `best`, the strategy that was picked to play for it."""
    doubt: str = ""
    """If that one is too weak for the figures to be trusted: why, and what to do."""
    rotations: int = 1
    """Games a deal."""
    seed: int
    seed_chosen: bool = False
    """Whether the seed was chosen for the user, who gave none."""
    rules: Mapping[str, Any] = field(default_factory=dict)
    rule_notes: list[dict[str, Any]] = field(default_factory=list)
    """`{name, default, source, meaning}` for each rule."""
    assumptions: list[dict[str, str]] = field(default_factory=list)
    """`{source, text}` for each reading of the rulebook that has no switch."""
    deck: list[dict[str, Any]] | None = None
    tables: Mapping[str, list[dict[str, Any]]] = field(default_factory=dict)
    """The rows of each table of components, as they were played."""
    doubts: list[str] = field(default_factory=list)
    """What may be a slip in the sheets."""
    deck_source: str | None = None
    """One of stated, interpreted, invented and yours."""
    deck_follows_rules: bool = False
    """Whether the rules make the deck, so that no sheet can take its place."""
    ends: tuple[str, ...] = ()
    """The ways a game can end. "unfinished" is put last, whether or not it is given."""
    metrics: Mapping[str, str] = field(default_factory=dict)
    """Each metric's name and meaning."""
    seat_metrics: Mapping[str, str] = field(default_factory=dict)
    """The same for the metrics that each seat has."""
    optional_metrics: tuple[str, ...] = ()
    """Those of either kind that may not happen."""
    sources: tuple[str, ...] = ()
    """Those of either kind that are parts of the score."""
    labels: list[dict[str, Any]] = field(default_factory=list)
    """`{name, meaning, chosen, values}` for each label. One that players choose shows no cause.

    One that says each seat's side also has `side`.
    """
    series: list[dict[str, Any]] = field(default_factory=list)
    """`{name, meaning, by_seat}` for each number that is followed by turn."""
    goal: str = "win"
    """What a player seeks: `win`, `high_score` or `low_score`."""
    has_winners: bool = True
    """False in a game for score whose wins say nothing: nobody ever wins, or nobody ever loses."""
    score_name: str = "score"
    seconds_per_turn: float | None = None
    clock: str | None = None
    """The metric that is a game's length in seconds."""
    digest: str = ""
    """A hash of the code of the game and its strategies."""
    command: str = ""
    """The command line that makes the same result again."""

    def __post_init__(self) -> None:
        # One form for each field, so that a setting equals itself after saving and loading.
        tidy = {
            "title": self.title or self.game,
            "sides": tuple(int(side) for side in self.sides or range(self.seats)),
            "players": tuple(self.players),
            "rules": {name: _listed(value) for name, value in self.rules.items()},
            "rule_notes": _listed(self.rule_notes),
            "assumptions": _listed(self.assumptions),
            "ends": (*(end for end in self.ends if end != UNFINISHED), UNFINISHED),
            "optional_metrics": tuple(self.optional_metrics),
            "sources": tuple(self.sources),
            "labels": _listed(self.labels),
            "series": _listed(self.series),
        }
        for name, value in tidy.items():
            object.__setattr__(self, name, value)
        if not len(self.sides) == len(self.players) == self.seats:
            raise ValueError(f"A setting of {self.seats} seats needs a side and a player for each.")

    @property
    def strategies(self) -> tuple[str, ...]:
        """The distinct players, in the order given."""
        return tuple(dict.fromkeys(self.players))

    @property
    def player(self) -> str:
        """Who really played."""
        return ", ".join(self.picks.get(name, name) for name in self.strategies)

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats of each side, in the order of their first seats."""
        return tuple(
            tuple(seat for seat, own in enumerate(self.sides) if own == side)
            for side in dict.fromkeys(self.sides)
        )

    @property
    def cooperative(self) -> bool:
        return len(set(self.sides)) == 1

    @property
    def for_score(self) -> bool:
        return self.goal != "win"

    @property
    def result(self) -> Literal["win", "score"]:
        """The column that holds what a seat got of the goal."""
        return "score" if self.for_score else "win"

    @property
    def sign(self) -> int:
        """A result times this is better the larger it is."""
        return -1 if self.goal == "low_score" else 1

    @property
    def side_label(self) -> str | None:
        """The label that says each seat's side, if the sides are settled in play."""
        return next((label["name"] for label in self.labels if label.get("side")), None)

    @property
    def has_even_share(self) -> bool:
        """Whether an even result is known before play. If not, it is the average at the table."""
        return not (self.for_score or self.side_label)

    @property
    def unfinished_win(self) -> float:
        """What an unfinished game counts as: an even share, or a loss for a co-operative team."""
        return 0.0 if self.cooperative else 0.5 if self.side_label else 1 / len(self.teams)

    @property
    def rivalry(self) -> bool:
        """Whether different strategies play against each other."""
        return len(self.strategies) > 1 and not self.cooperative


def _listed(value: Any) -> Any:
    """The value with lists in place of tuples, as JSON would return it."""
    if isinstance(value, Mapping):
        return {key: _listed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_listed(item) for item in value]
    return value
