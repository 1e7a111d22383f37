"""Some games of one plan, played and kept for the checks to look at."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from random import Random
from typing import Any, TypeVar

from evenhand.execution.dispatcher import NO_WATCHER
from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from evenhand.studies.check.facts import Facts, facts_of
from evenhand.studies.check.tracing import Line
from simulate.errors import EndlessLoop, PlayError, is_engine_file, located
from simulate.model.moves import Move
from simulate.model.streams import deal_key
from simulate.play.columns import Columns
from simulate.play.program import Program, Watcher
from simulate.play.setup import new_moves, new_referee
from simulate.play.watchdog import watching
from simulate.play.worker import Worker
from simulate.records.loops import SKIPS

T = TypeVar("T")
# The work of a whole check, in random moves. Its table sizes and players share it.
PYTHON_MOVES = 4_000
RECORDED_MOVES = 12_000
COMPILED_MOVES = 1_000_000
THINKING_IN_PYTHON = 8  # A strategy's tight loops lose more in Python than its cost says.
SAMPLED_POSITIONS = 160
SHORT_LIST = 32
MOST_RECORDED_BYTES = 30_000_000


class CheckFailed(Exception):
    """The contract is broken. The message says how and where."""


class _RecordFull(BaseException):
    """Stops a game part way. The engine lets a BaseException through."""


@dataclass(eq=False)
class Position:
    """The table before a move, or at the end of a game."""

    index: int
    made: int
    table: bytes
    moves: tuple[Move, ...] = ()
    chosen: int = 0
    before: "Position | None" = field(default=None, repr=False)

    @property
    def move(self) -> Move:
        return self.moves[self.chosen]

    @property
    def weight(self) -> int:
        """What it costs Python, in ordinary moves: a long list of moves counts as several."""
        return 1 + len(self.moves) // SHORT_LIST


class PlayedGames:
    """`share` is its part of the work of a whole check. `games` overrides that for bulk play."""

    def __init__(
        self, runner: Runner, plan: Plan, share: float = 1.0, games: int | None = None
    ) -> None:
        plan = runner.ready(plan)
        self.runner, self.plan, self.share, self._games = runner, plan, share, games
        self.game, self.variant, self.rules = plan.game, plan.variant, plan.variant.rules
        self.referee = new_referee(self.variant)
        self.rng = Random(plan.seed)
        self.is_compiled = runner.program(plan).is_compiled
        self.warnings: list[str] = []
        self.is_strongest = True
        """False if better players are tried too, who may finish games that these cannot."""
        self._moves, self._spare = new_moves(self.game), self.variant.new_state()
        self._watcher = Watcher(self._note_move, self._note_end, compiles=False)
        runner.program(plan, self._watcher)
        self._record: list[Position] = []
        self._room = 0
        self._worker: Worker | None = None
        self._looking_at: Position | None = None

    def budget(self, moves: int) -> int:
        """These games' part of so many random moves, as moves of its own players."""
        return max(2, int(moves * self.share / self.plan.cost))

    # What was played.

    def play(self) -> None:
        """Python goes first, as its errors have lines."""
        self.in_python, self.positions, self.results  # noqa: B018

    @cached_property
    def in_python(self) -> list[Position]:
        thinks = self.is_compiled and any(bot.strategy.function for bot in self.plan.entrants)
        moves = self.budget(PYTHON_MOVES // (THINKING_IN_PYTHON if thinks else 1))
        with self.noting_skips():
            return self.record(range(10**9), moves, interpreted=True)

    @cached_property
    def positions(self) -> list[Position]:
        """The first games move by move, compiled if they can be."""
        if not self.is_compiled:
            return self.in_python
        # Writing a position down takes longer than all but the slowest strategies.
        moves = min(int(RECORDED_MOVES * self.share), self.budget(COMPILED_MOVES))
        fitting = MOST_RECORDED_BYTES // len(self.in_python[0].table)
        return self.record(range(10**9), max(2, min(moves, fitting)))

    @cached_property
    def sample(self) -> list[Position]:
        """Positions just after a move or the deal, with rare moves as well covered as common."""
        groups = defaultdict(list)
        for position in self.rng.sample(self.positions, len(self.positions)):
            last = position.before and position.before.move
            groups[last and (last.kind, last.card), bool(position.moves)].append(position)
        mixed = list(filter(None, chain.from_iterable(zip_longest(*groups.values()))))
        weight = sum(position.weight for position in mixed) / len(mixed)
        chosen = mixed[: max(4, int(SAMPLED_POSITIONS * self.share / weight))]
        return sorted(chosen, key=lambda position: (position.index, position.made))

    @cached_property
    def results(self) -> list[Columns]:
        """Whole games in batches that double, so that the moves alone decide how many."""
        worker, batches = self.worker(), list[Columns]()
        moves = self.budget(COMPILED_MOVES if self.is_compiled else PYTHON_MOVES)
        played = 0
        while played < self._games if self._games else moves > 0:
            size = max(1, min(played, 1 << 16))
            if self._games:
                size = min(size, self._games - played)
            elif batches:
                size = max(1, min(size, moves * len(batches[-1]) // _effort(batches[-1])))
            batches.append(self.batch(worker, played, size))
            played, moves = played + size, moves - _effort(batches[-1])
        return batches

    @property
    def games(self) -> int:
        """The whole games played so far."""
        return sum(map(len, vars(self).get("results", ())))

    def worker(self, plan: Plan | None = None, watcher: Watcher = NO_WATCHER) -> Worker:
        self._worker = self.runner.worker(plan or self.plan, watcher)
        return self._worker

    def batch(self, worker: Worker, first: int, games: int) -> Columns:
        columns = Columns.empty(worker.match.variant, first, games)
        self._worker, before = worker, worker.job.all_moves
        worker.play(columns)
        columns.moves = worker.job.all_moves - before
        return columns

    def record(
        self, indices: range | list[int], moves: int, *, interpreted: bool = False
    ) -> list[Position]:
        """Play these games on a new table, until so many moves are written down, by weight."""
        if interpreted:
            program = Program(self.game, self.plan.entrants, self._watcher, interpreted=True)
            self._worker = Worker(self.plan.match, program)
        else:
            self._worker = self.runner.worker(self.plan, self._watcher)
        self._record, self._room = [], moves
        try:
            for index in indices:
                self.batch(self._worker, index, 1)
        except _RecordFull:
            pass
        return self._record

    def _note_move(self, job: Any, referee: Any, state: Any, moves: Any, notes: Any) -> None:
        self._note(job, state, tuple(moves), job.chosen)

    def _note_end(self, job: Any, referee: Any, state: Any, moves: Any, notes: Any) -> None:
        self._note(job, state, (), 0)

    def _note(self, job: Any, state: Any, moves: tuple[Move, ...], chosen: int) -> None:
        before = self._record[-1] if job.made else None
        table = bytes(state._block.bytes)
        self._record.append(Position(job.first_game, job.made, table, moves, chosen, before))
        self._room -= self._record[-1].weight
        if self._room <= 0 and len(self._record) > 1:
            raise _RecordFull

    # Looking at a position, in Python.

    def state_at(self, position: Position, state: Any = None) -> Any:
        """The table at a position: on `state` if one is given, which is quicker."""
        self._looking_at = position
        state = self.variant.new_state() if state is None else state
        state._block.bytes[:] = position.table
        return state

    def copy_of(self, state: Any) -> Any:
        twin = self.variant.new_state()
        twin._block.bytes[:] = state._block.bytes
        return twin

    def facts(self, state: Any) -> Facts:
        return facts_of(self.variant, state)

    def facts_at(self, position: Position) -> Facts:
        return self.facts(self.state_at(position, self._spare))

    def view_of(self, state: Any, seat: int) -> Any:
        view = self.variant.new_state()
        self.referee.show(state, seat, view)
        return view

    def moves_of(self, state: Any) -> tuple[Move, ...]:
        """The moves that the game lists, which may be none."""
        self._moves.clear()
        self.game.list_moves(state, self.rules, self._moves)
        return tuple(self._moves)

    def moves_listed(self) -> int:
        return len(self._moves)

    def step_to(self, position: Position) -> tuple[Any, Callable[[], None]]:
        """The table before a position, and the deal or the move that leads from there to it."""
        if before := position.before:
            state = self.state_at(before)
            return state, lambda: self.referee.apply(state, before.move)
        state = self.variant.new_state()
        key = deal_key(self.plan.seed, position.index // self.plan.match.rotations)
        return state, lambda: self.referee.deal(state, key)

    def hook_before(self, position: Position) -> Callable[..., object]:
        return self.game.play or (self.game.apply if position.before else self.game.set_up)

    def choices(self) -> Iterator[tuple[Position, Any]]:
        """The sampled positions at which a seat has to move, each with its table."""
        return ((one, self.state_at(one)) for one in self.sample if one.moves)

    # Saying what went wrong.

    def failure(self, what: str, at: Position | int, line: Line | None = None) -> CheckFailed:
        """A failure at a position, or in the game of an index."""
        index = at.index if isinstance(at, Position) else at
        when = ""
        if isinstance(at, Position):
            when = f", after move {at.made}" if at.made else ", after set-up"
        place = f"\nSee {line}" if line else ""
        return CheckFailed(
            f"{what}{place}\nThis was with seed {self.plan.seed}, in the game of index "
            f"{index}{when}.\n{self.plan.command('replay', index=index)}"
        )

    def warn(self, text: str) -> None:
        """Something that may be a mistake, but that some games mean."""
        self.warnings.append(text)

    def watch(self, work: Callable[[], T]) -> T:
        """Do work that runs the author's code. An error there becomes a failure, with its cause."""
        self._looking_at = None
        try:
            return self.runner.in_background(lambda: self._with_watchdog(work))
        except CheckFailed:
            raise
        except PlayError as error:
            replay = self.plan.command("replay", index=self._last_game)
            raise CheckFailed(f"{error}\n{replay}") from error.__cause__
        except (Exception, EndlessLoop) as error:
            raise self.failure(located(error), self._looking_at or self._last_game) from error

    def _with_watchdog(self, work: Callable[[], T]) -> T:
        with watching(self.game):
            return work()

    @property
    def _last_game(self) -> int:
        return self._worker.job.first_game + self._worker.job.row if self._worker else 0

    @contextmanager
    def noting_skips(self) -> Iterator[None]:
        """Warn of each of the author's loops that skips an item meanwhile."""
        skips: list[tuple[str, int]] = []
        token = SKIPS.set(skips)
        try:
            yield
        finally:
            SKIPS.reset(token)
        for file, number in dict.fromkeys(skips):
            if not is_engine_file(file):
                self.warn(
                    f"{file}, line {number}: this loop skipped a card or item, as one was "
                    "removed from what it loops over. Loop over a copy, such as `pile[:]`."
                )


def _effort(batch: Columns) -> int:
    """A deal costs something, even if no move follows, and so does a turn with no choice in it."""
    return max(batch.moves, int(batch.arrays["turns"].sum())) + len(batch)
