"""A game: its records and functions, gathered under one name."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property, partial
from pathlib import Path
from typing import Any, get_args

from simulate.decks import Schema
from simulate.errors import InputError
from simulate.model.card_text import CardText, Language, TextColumn
from simulate.model.cards import GameCard, schema_of
from simulate.model.components import TableOf, links_to, tables_of
from simulate.model.coroutines import derive
from simulate.model.goals import Goal, Winner, winners_named
from simulate.model.layout import Layout
from simulate.model.lists import Lists, with_list_columns
from simulate.model.moves import Move, Moves
from simulate.model.piles import MOST_SEATS
from simulate.model.rules import GameRules, Rule, Source, rules_of
from simulate.model.strategy import Strategy
from simulate.model.streams import Stream
from simulate.model.table import Table
from simulate.records.shapes import Context, hints_of, shape_of

MOST_KINDS = 62  # A set of kinds is one whole number.
# The engine never calls these methods of a table, so a game may use their names for its own ends.
MAY_BE_REPLACED = {
    "tell",
    "known_copies",
    "in_box",
    "list_of",
    "owned",
    "gain",
    "choose",
    "pick",
    "choose_at_once",
}
NOT_GIVEN: Any = None
DERIVED = ("state", "set_up", "list_moves", "apply")


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """Everything that the engine knows of a game. A game's file makes one."""

    name: str
    state: type[Table]
    rules: type[GameRules] = GameRules
    kinds: type[IntEnum]
    """The kinds of move."""
    ends: type[IntEnum]
    """The ways that a game can finish."""
    seats: int | range = 2
    default_seats: int | None = None
    """By default the fewest."""
    goal: Goal | None = None
    """What a player seeks. By default to win, or a high score in a solitaire that is never lost."""

    # Compiled. Each takes the state and the rules first.
    play: Callable[[Any, Any], Awaitable[object]] | None = None
    """An `async def` that tells the whole game in order. The next three then follow from it."""
    set_up: Callable[[Any, Any], object] = NOT_GIVEN
    list_moves: Callable[[Any, Any, Moves], object] = NOT_GIVEN
    """Add the moves of the seat to move. There must be one."""
    apply: Callable[[Any, Any, Move], object] = NOT_GIVEN
    verbs: Sequence[Callable[..., object]] = ()
    """The functions that a column of CardText may name."""
    events: type[IntEnum] | None = None
    """What card text may wait for, as in `death: draw 1`."""
    score: Callable[[Any, Any, int], float] | None = None
    """A seat's score. By default its share of the win."""
    progress: Callable[[Any, Any, int], float] | None = None
    """How well a seat stands, on any scale on which more is better."""
    series: Sequence[Callable[[Any, Any, int], float]] = ()
    """Numbers of a seat to follow by turn. Each goes by its function's name and docstring."""
    inputs: Callable[[Any, Any, Any], object] | None = None
    """Append to `numbers` anything worked out from a view that would help `learned`."""
    hide: Callable[[Any, Any, int], object] | None = None
    """Blank out of a seat's view any secret that `Seen` marks cannot describe."""
    guess: Callable[[Any, Any, int, Stream], object] | None = None
    """Fill in at random the secrets, other than cards, that a seat's view lacks. Without it,
    the engine imagines values that the game could have dealt."""
    possible: Callable[[Any, Any], object] | None = None
    """Whether a table's secrets fit what is on record. Fresh deals are drawn until they do."""

    # Never compiled.
    describe: Callable[..., str] | None = None
    """A move in words, from `(state, rules, move)`, and the state `after` it if that is taken."""
    picture: Callable[[Any, Any], str] | None = None
    """The whole table as a few lines of text, for replays."""
    check: Callable[[Any], object] | None = None
    """Raise ValueError if these rules cannot make a game."""
    prepare: Callable[[Any], Mapping[str, object]] | None = None
    """Work out the fields of the rules that have no default: tables, for instance."""
    sides: Callable[[Any], Sequence[int]] | None = None
    """Each seat's side, from the rules. One side makes a co-operative game."""

    deck: str | Path | Sequence[Mapping[str, object]] | Callable[[Any], Any] | None = None
    """A sheet beside the game's file, its rows, or a function from the rules to its rows."""
    deck_source: Source = "stated"
    lists: Lists | None = None
    """What seats bring to an `OwnDeck`: the column that names each card's list; or the names of
    columns of counts, of sheets or of files; or each list by name."""
    roles: int = 1
    """Roles in a seat. Each has its own view, memory and random stream."""
    strategies: Sequence[Strategy | Callable[..., int]] = ()

    title: str = ""
    credit: str = ""
    assumptions: Sequence[tuple[Source, str]] = ()
    """Readings of the rulebook that no rule switches."""
    score_name: str = "score"
    seconds_per_turn: float | None = None
    clock: str | None = None
    """The metric that is a game's length in seconds, if it is played against one."""
    move_cost: float = 1.0
    """The time that a random move takes, in those of a simple card game. Budgets go by it."""

    def __post_init__(self) -> None:
        # `dataclasses.replace` hands back what was derived from the game before.
        vars(self).update(self._as_written())
        for name, base in (
            ("state", Table),
            ("rules", GameRules),
            ("kinds", IntEnum),
            ("ends", IntEnum),
        ):
            given = getattr(self, name)
            if not (isinstance(given, type) and issubclass(given, base)):
                raise InputError(f"A game's `{name}` must be a subclass of {base.__name__}.")
        if (
            not self.table_sizes
            or not 1 <= min(self.table_sizes) <= max(self.table_sizes) <= MOST_SEATS
        ):
            raise InputError(f"A game has 1 to {MOST_SEATS} seats, not {self.seats}.")
        for enum in (self.kinds, self.ends):
            if not all(0 <= member <= MOST_KINDS for member in enum):
                raise InputError(f"The values of {enum.__name__} must be 0 to {MOST_KINDS}.")
        if "unfinished" in (end.name.lower() for end in self.ends):
            raise InputError(
                "The engine keeps the end `unfinished` itself: leave it out of `ends`."
            )
        if not isinstance(self.strategies, Sequence) or not all(
            isinstance(one, Strategy) or callable(one) for one in self.strategies
        ):
            raise InputError(
                "A game's `strategies` must be a list of functions, as in `strategies=[greedy]`. "
                "Each goes by its function's name."
            )
        if not isinstance(self.series, Sequence) or not all(
            inspect.isfunction(one) and one.__name__.isidentifier() for one in self.series
        ):
            raise InputError(
                "A game's `series` must be a list of named functions of (state, rules, seat), as "
                "in `series=[cards_in_hand]`."
            )
        own = [cls for cls in self.state.__mro__ if cls not in Table.__mro__]
        names = {name for cls in own for name in inspect.get_annotations(cls)}
        if taken := sorted(names & {*hints_of(Table), *vars(Table)} - MAY_BE_REPLACED):
            raise InputError(
                f"Every table has a `{taken[0]}` already: give that field another name."
            )
        if (self.deck is None) != (self.card is None):
            raise InputError(
                "A game with cards needs a `deck`, and `cards: Shared[Card]` in its rules."
            )
        self.tables  # noqa: B018 (refuses a table that is wrongly declared)
        self._refuse_wrong_form()
        self._refuse_wrong_goal()
        self._derive()

    def _refuse_wrong_goal(self) -> None:
        if self.goal is not None and self.goal not in list(Goal):
            goals = ", ".join(f"eh.Goal.{goal.name}" for goal in Goal)
            raise InputError(f"A game's `goal` must be one of {goals}, not {self.goal!r}.")
        if self.goal not in (None, Goal.WIN) and self.score is None:
            raise InputError(
                "A game that is played for a score needs `score`, a function of "
                "(state, rules, seat)."
            )

    def _refuse_wrong_form(self) -> None:
        steps = (self.set_up, self.list_moves, self.apply)
        if self.play is None and None in steps:
            raise InputError("A game needs a `play`, or else `set_up`, `list_moves` and `apply`.")
        if self.play and (self.list_moves is not None or self.apply is not None):
            raise InputError("A game has a `play`, or `list_moves` and `apply`, but not both.")
        if self.play and not inspect.iscoroutinefunction(self.play):
            raise InputError("A game's `play` must be an `async def` of (state, rules).")
        if any(map(inspect.iscoroutinefunction, steps)):
            raise InputError("Only a game's `play`, and what it awaits, can be an `async def`.")
        hints = list(hints_of(self.card).values()) if self.card else []
        if hints.count(CardText) != bool(self.verbs):
            raise InputError(
                "Card text takes one column of the card, as in `text: CardText`, and the "
                "functions that it may name, as in `verbs=[draw]`."
            )

    def _derive(self) -> None:
        """Give the state what `play` and card text need, and write `play` as plain functions."""
        members: dict[str, Any] = {}
        if column := self.text_column:
            members["resolve"] = self.language.resolver(column.name, waits=bool(self.play))
        made: dict[str, Any] = {}
        if self.play:
            derived = derive(self.play, self.set_up, self.shape, (self.state, self.rules), members)
            members, made = (
                members | derived.members,
                {name: getattr(derived, name) for name in DERIVED[1:]},
            )
            vars(self)["_is_outdated"] = derived.is_outdated
        if members:
            hints = hints_of(self.state) | members.get("__annotations__", {})
            members |= {"__hints__": hints, "__module__": self.state.__module__}
            made["state"] = type(self.state.__name__, (self.state,), members)
        for name, one in made.items():
            one.__written__ = getattr(self, name)
        vars(self).update(made)

    def _as_written(self) -> dict[str, Any]:
        """The arguments that its author gave."""
        given = {one.name: getattr(self, one.name) for one in fields(self)}
        for name in DERIVED:
            given[name] = getattr(given[name], "__dict__", {}).get("__written__", given[name])
        return given

    def __reduce__(self) -> tuple[Any, ...]:
        """What was derived refers to layouts of this process, so another derives it again."""
        return partial(Game, **self._as_written()), ()

    def up_to_date(self) -> "Game":
        """The game as it would be made now, if a notebook has since redefined part of `play`."""
        return replace(self) if vars(self).get("_is_outdated", bool)() else self

    @property
    def table_sizes(self) -> range:
        return range(self.seats, self.seats + 1) if isinstance(self.seats, int) else self.seats

    @property
    def usual_seats(self) -> int:
        return self.default_seats or self.table_sizes[0]

    @property
    def folder(self) -> Path:
        """Where the game's file is. For a game in a notebook, the working folder."""
        file = Path(inspect.unwrap(self.play or self.set_up).__code__.co_filename)
        return file.parent if file.is_file() else Path()

    @cached_property
    def winners(self) -> frozenset[Winner]:
        """The kinds of winner that the rules can name, as far as their source shows."""
        written = self._as_written()
        return winners_named([written[name] for name in ("play", *DERIVED)], list(self.verbs))

    @cached_property
    def declared_rules(self) -> dict[str, Rule]:
        return rules_of(self.rules, max(self.table_sizes))

    @cached_property
    def card(self) -> type[GameCard] | None:
        cards = get_args(hints_of(self.rules).get("cards"))
        return cards[0] if cards and issubclass(cards[0], GameCard) else None

    @cached_property
    def schema(self) -> Schema | None:
        """The columns of the deck's sheet."""
        if not self.card:
            return None
        schema = schema_of(self.card, self.language, links_to(self.tables))
        return with_list_columns(replace(schema, others=tuple(self.tables)), self.lists)

    @cached_property
    def tables(self) -> dict[str, TableOf]:
        """The tables of components, by their fields of the rules. The deck is not among them."""
        return tables_of(self.rules, has_cards=self.card is not None)

    @cached_property
    def language(self) -> Language:
        return Language(tuple(self.verbs), self.events)

    @cached_property
    def text_column(self) -> TextColumn | None:
        hints = hints_of(self.card) if self.card else {}
        names = [name for name, hint in hints.items() if hint is CardText]
        return TextColumn(names[0], self.language) if names else None

    def layout(self, seats: int, names: Mapping[type, Sequence[str]] | None = None) -> Layout:
        """`names` are those of each table's rows. Without them, each table has one row."""
        stand_ins: Any = {table.cls: [table.field] for table in self.tables.values()}
        return Layout(self.shape(self.state), seats, self.series, names or stand_ins)

    def shape(self, annotation: Any) -> Any:
        """The layout of a record in this game."""
        return shape_of(annotation, Context(max(self.table_sizes), self.kinds))
