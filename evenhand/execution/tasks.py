"""What a study asks of the loop that plays and sums, and what its summariser is given."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, Generic, Protocol, TypeVar, get_type_hints

from evenhand.execution.dispatcher import NO_WATCHER
from evenhand.execution.tables import Tables, tables_of
from evenhand.plans.plan import Plan
from reports.stats.estimates import Ratio
from reports.stats.figures import Parts, per_deal
from reports.stats.setting import Setting
from reports.stats.tally import Tally
from reports.stats.winners import winner_counts
from simulate.errors import PlayError
from simulate.play.columns import Columns
from simulate.play.program import Watcher

T = TypeVar("T")


class Recorder(Protocol):
    """Where a watcher writes during one batch."""

    def open(self, notes: Any, /) -> object:
        """Called with each thread's notes before it plays."""


MakesRecorder = Callable[[Plan, range], Recorder]


@dataclass(frozen=True, eq=False)
class Task(Generic[T]):
    """Play the same deals under each plan, and add up what `summarise` makes of them."""

    plans: Sequence[Plan]
    deals: range
    summarise: Callable[..., T]
    """From a `Batch` for each plan to something that `added` can add.

    It is a module's function, or a `partial` of one. Its return annotation says how to read its
    sums back from a checkpoint, with `reports.stats.saved`.
    """
    batch_size: int | None = None
    """In deals. By default it follows the cost of play."""
    watcher: Watcher = NO_WATCHER
    recorder: MakesRecorder | Sequence[MakesRecorder] | None = None
    """Makes each batch's `recorder`: one for all the plans, or one for each."""

    @property
    def rotations(self) -> int:
        """The games in a deal, under all the plans."""
        return sum(plan.match.rotations for plan in self.plans)

    @property
    def function(self) -> Any:
        return self.summarise.func if isinstance(self.summarise, partial) else self.summarise

    @property
    def sum_type(self) -> type[T]:
        kind: type[T] = get_type_hints(self.function, include_extras=True)["return"]
        return kind

    @property
    def plays_batches_singly(self) -> bool:
        """Otherwise several batches are played in one go, which is quicker."""
        return self.batch_size is not None or self.watcher != NO_WATCHER


class Batch:
    """Some deals under one plan. They are played when first read, so a fault is raised there."""

    def __init__(
        self, plan: Plan, deals: range, setting: Setting, play: Callable[[], tuple[Columns, Any]]
    ) -> None:
        """`setting` has this plan's seats, sides and players. Its rules may be another plan's."""
        self.plan, self.deals, self.setting = plan, deals, setting
        # Not `cached_property`, whose one lock in Python 3.11 would let one thread play at a time.
        self._played = played = cache(play)
        self._tables = tables = cache(lambda: tables_of(plan.match, played()[0]))
        self._parts = cache(lambda: per_deal(setting, *tables()))

    @property
    def columns(self) -> Columns:
        """Their `moves` are counted only in a task that has a `batch_size` or a watcher."""
        return self._played()[0]

    @property
    def recorder(self) -> Any:
        return self._played()[1]

    @property
    def tables(self) -> Tables:
        return self._tables()

    @property
    def parts(self) -> dict[str, Parts]:
        """Each figure's numerator and denominator in each deal."""
        return self._parts()


def added(left: T | None, right: T) -> T:
    """Dicts add by key and tuples by place, None is nothing, and all else adds with `+`."""
    if left is None or right is None:
        return right if left is None else left
    total: Any
    if isinstance(left, dict) and isinstance(right, dict):
        total = left | {key: added(left.get(key), part) for key, part in right.items()}
    elif isinstance(left, tuple) and isinstance(right, tuple):
        parts = [added(*pair) for pair in zip(left, right, strict=True)]
        total = getattr(type(left), "_make", tuple)(parts)
    else:
        total = left + right  # type: ignore[operator]
    return total  # type: ignore[no-any-return]


def ratios(batch: Batch) -> dict[str, Ratio]:
    """The summariser for every named figure, and for what a verdict needs besides."""
    figures = {name: Ratio.of(*pair) for name, pair in batch.parts.items()}
    return figures | winner_counts(batch.setting, batch.tables.seats)


def tally(batch: Batch) -> Tally:
    """The summariser for all that `run` shows."""
    return Tally.of(batch.setting, *batch.tables)


@contextmanager
def naming_players(plan: Plan) -> Iterator[None]:
    """A study that seats the players itself must say, on a fault, how to see it again."""
    try:
        yield
    except PlayError as fault:
        command = plan.command("replay", index="INDEX")
        raise PlayError(f"{fault}\nTo see that game: {command}") from fault.__cause__


def rows_of(columns: Columns, first_game: int, games: int) -> Columns:
    """Some of the games, without a copy."""
    start, arrays = first_game - columns.first_game, {}
    for name, array in columns.arrays.items():
        lines = array.shape[-1] // len(columns)
        arrays[name] = array[..., start * lines : (start + games) * lines]
    return replace(columns, first_game=first_game, arrays=arrays, moves=0)
