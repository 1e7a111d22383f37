"""A strategy is a function; a bot is a strategy with its settings, ready to take a seat."""

import inspect
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Protocol, get_args, get_origin

from simulate.errors import InputError, PlayError, located
from simulate.model.packing import Slot
from simulate.values import Between, choices_of

# What a strategy may ask for by name, after its view, moves and random stream.
# The last two are for the general players. `_player` has the habit that a plan must keep to.
PROVIDED = ("rules", "referee", "memory", "workspace", "adviser", "_player")
# What any bot takes beside its strategy's parameters. Each is from 0 to 1.
FAILINGS = ("skill", "mistakes")


class Parameter(NamedTuple):
    kind: type
    default: Any
    bounds: Between


@dataclass(frozen=True, eq=False)
class Strategy:
    """`function(view, moves, rng)` returns an index into `moves`.

    Further arguments with defaults are parameters that users can set. By name it may also take
    the `rules`; the `referee`, to look ahead; a `memory`, annotated with a record class and reset
    for each game; and a `workspace`, likewise but never reset, so no result may depend on it.
    """

    function: Callable[..., int] | None
    """None plays at random, with no call and no view."""
    name: str = ""
    cost: "float | Callable[[Bot], float]" = 3.0
    """The time that a move takes, in random moves of the same game."""
    summary: str = ""
    batch: Callable[..., Any] | None = None
    """The same choices for many views at once. `batched` sets it."""

    def __post_init__(self) -> None:
        name = self.name or getattr(self.function, "__name__", type(self.function).__name__)
        if isinstance(self.function, type):
            try:
                object.__setattr__(self, "function", self.function())
            except Exception as error:
                raise PlayError(
                    f"The strategy {name} could not be made. {located(error)}"
                ) from error
        # One that is already under Numba's decorator is compiled like any other.
        object.__setattr__(self, "function", getattr(self.function, "py_func", self.function))
        summary = self.summary or (inspect.getdoc(self.function) or "").partition("\n")[0]
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "summary", summary)

    @cached_property
    def extras(self) -> dict[str, inspect.Parameter]:
        """The arguments after the first three."""
        if self.function is None:
            return {}
        try:
            signature = inspect.signature(self.function)
        except ValueError:
            return {}
        named = [
            one
            for one in signature.parameters.values()
            if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)
        ]
        extras = {one.name: one for one in named[3:]}
        try:
            signature.bind(None, None, None, **{name: None for name in extras if name in PROVIDED})
        except TypeError as error:
            raise InputError(
                f"The strategy {self.name} must take (view, moves, rng), and then only "
                f"parameters with defaults, or {', '.join(PROVIDED[:-2])}: {error}."
            ) from None
        return extras

    @cached_property
    def annotations(self) -> dict[str, Any]:
        """Of the arguments whose type the engine needs."""
        scope = getattr(inspect.unwrap(self.code), "__globals__", {})
        hints = {name: one.annotation for name, one in self.extras.items()}
        return {
            name: eval(hint, scope) if isinstance(hint, str) else hint
            for name, hint in hints.items()
            if name not in ("rules", "referee", "adviser", "_player")
        }

    @property
    def code(self) -> Any:
        """The function that its author wrote."""
        inner = self.batch or self.function
        inner = getattr(inner, "func", None) or getattr(inner, "__func__", inner)
        return inner if inspect.isroutine(inner) else type(inner).__call__

    @property
    def is_object(self) -> bool:
        """Whether it may remember things in itself, so that each seat and game needs a copy."""
        return not (self.function is None or inspect.isfunction(self.function))

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The arguments that users can set."""
        found = {}
        for name, argument in self.extras.items():
            if name not in PROVIDED:
                hint = self.annotations[name]
                kind, *marks = get_args(hint) if get_origin(hint) is Annotated else [hint]
                if kind is argument.empty:
                    kind = type(argument.default)
                if kind in (int, float, bool, str) or (isinstance(kind, type) and choices_of(kind)):
                    bounds = next((mark for mark in marks if isinstance(mark, Between)), Between())
                    found[name] = Parameter(kind, argument.default, bounds)
        return found


class OptionHabit(NamedTuple):
    """A kind of move with what it names, which is made whenever possible or only when forced."""

    always: bool
    kind: int
    name: str
    wanted: tuple[tuple[Slot, int, int], ...] = ()
    """Each thing's slot, number and copies, once the deck and the tables are known."""


@dataclass(frozen=True)
class Habit:
    """What the engine strikes from a seat's moves before it chooses, so long as one is left."""

    always: frozenset[int] = frozenset()
    """Kinds of move that are made whenever possible."""
    never: frozenset[int] = frozenset()
    """Kinds of move that are made only when forced."""
    options: tuple[OptionHabit, ...] = ()
    """These come before what is said of a whole kind."""


class Knowledge(Protocol):
    """What a bot has learned."""

    @property
    def digest(self) -> str:
        """A hash of all in it that decides a move."""

    def workspace(self, variant: Any, skill: float, /) -> Any:
        """The record that its strategy is given as `workspace`, to play with this skill."""


@dataclass(eq=False)
class Pick:
    """The bot that plays for a strategy such as `best`, once a study has picked it."""

    bot: "Bot | None" = None


@dataclass(frozen=True, eq=False)
class Bot:
    name: str
    """As typed. Bots of one name are one player in the results."""
    strategy: Strategy
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that differ from their defaults."""
    mistakes: float = 0.0
    """The share of moves that are made at random."""
    habit: Habit = Habit()
    adviser: "Bot | None" = None
    """Given to a strategy that takes an `adviser`: a player that it can have the referee ask."""
    knowledge: Knowledge | None = None
    skill: float = 1.0
    """From 0, which is random play, to 1, which is the strategy's best."""
    pick: Pick | None = None
    """Copies of a bot share it, so one pick serves all the plans of a study."""
    adapts: bool = False
    """Whether, if it learns, it is trained further with its habit."""

    @property
    def actual(self) -> "Bot":
        """The bot that makes its moves: itself, or the one that was picked for it."""
        return self._picked if self.pick and self.pick.bot else self

    @cached_property
    def _picked(self) -> "Bot":
        assert self.pick and self.pick.bot
        own: dict[str, Any] = {name: getattr(self, name) for name in FAILINGS}
        return replace(self.pick.bot, name=self.name, habit=self.habit, adapts=self.adapts, **own)

    @property
    def cost(self) -> float:
        """The time that a move takes, in random moves of the same game."""
        cost = self.actual.strategy.cost
        return cost(self.actual) if callable(cost) else cost

    def setting(self, name: str) -> Any:
        return self.settings.get(name, self.strategy.parameters[name].default)


class IllegalMove(Exception):
    """A strategy returned something that is not an index into its moves."""


def legal(bot: Bot, choice: Any, listed: int) -> int:
    """A choice as an index. An illegal move is an error, never a loss."""
    with suppress(TypeError):
        if 0 <= (index := operator.index(choice)) < listed:
            return int(index)
    raise illegal(
        bot, f"{choice!r}, and must return an index into its {listed} moves, from 0 to {listed - 1}"
    )


def illegal(bot: Bot, returned: str) -> IllegalMove:
    code = getattr(bot.strategy.code, "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return IllegalMove(
        f"{place}the strategy {bot.name} made an illegal move. It returned {returned}."
    )
