"""One thread's table: its records, allocated once, and the playing of rows on them."""

import copy
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from types import FunctionType
from typing import Any

from simulate.compiler.reach import functions_reached, names_in
from simulate.errors import EndlessLoop, PlayError, is_own_file, located
from simulate.model.strategy import Bot, IllegalMove, Strategy, legal
from simulate.model.table import NOBODY
from simulate.model.variant import Variant
from simulate.play.batches import Batches
from simulate.play.columns import Columns
from simulate.play.driver import play_games
from simulate.play.match import Match
from simulate.play.program import Program, Watcher, with_advisers
from simulate.play.referee import Flag, Stopped
from simulate.play.seating import entry_point, new_player
from simulate.play.setup import new_job, new_moves, new_referee
from simulate.play.trials import TRIAL_GAMES, lowest_score_wins
from simulate.play.watchdog import watching
from simulate.records.live import new, set_fields
from simulate.records.routine import NativeFault, NativeOverdue, Routine
from simulate.records.typed import use_rows_of

REPLAYED = (
    "Some games are played as Python, at least 100 times slower, as compiled code could not give "
    "Python's answer: first in the game of index {index}, at move {move}. The usual causes are a "
    "whole number to a power below 0, a number beyond 64 bits, and recursion over 200 calls deep."
)
_LOWEST_WINS = weakref.WeakKeyDictionary[Variant, bool]()


class Worker:
    def __init__(self, match: Match, program: Program, stop: Flag | None = None) -> None:
        variant, game, watcher = match.variant, match.variant.game, program.watcher
        self.match, self.program = match, program
        thinks = any(bot.strategy.function for bot in match.bots)
        self.referee = new_referee(variant, stop, logged=watcher.logged, imagines=thinks)
        # A watcher in Python may look at views or make fresh deals itself.
        is_needed = not watcher.compiles or any(
            _uses_memory(bot.strategy, variant) for bot in with_advisers(match.bots)
        )
        self.referee._laid._pools._is_forgetful = not is_needed
        if variant.lower_is_better is None and thinks:
            if variant not in _LOWEST_WINS:
                _LOWEST_WINS[variant] = lowest_score_wins(_random_games(variant, program))
            set_fields(self.referee, lower_is_better=_LOWEST_WINS[variant])
        self.state, self.moves = variant.new_state(logged=watcher.logged), new_moves(game)
        self.notes = new(game.shape(watcher.notes))
        self._faults: list[BaseException] = []
        self._replay = _Replay()
        self._columns: Columns | None = None
        players = [
            [new_player(variant, bot, self._chooser) for _ in range(game.roles)]
            for bot in match.bots
        ]
        self.job = new_job(
            match,
            players,
            before_choice=self._onlooker(watcher.before_choice),
            before_move=self._onlooker(watcher.before_move, once=True),
            after_game=self._onlooker(watcher.after_game),
            notes=self.notes,
        )
        self._batches = Batches(match, self.referee, players) if program.lockstep else None

    @property
    def least_rows(self) -> int:
        """The fewest rows that are worth playing in one go."""
        return 8 * self._batches.size if self._batches else 1

    def _onlooker(self, function: Any, *, once: bool = False) -> Routine | None:
        """With `once`, a game that is played again is not shown the moves that it has seen."""
        if function is None:
            return None
        replay = self._replay
        plain = Routine.python(function, 5, self._faults)
        routine = self.program.watchers[function] or plain

        def from_python(job: Any, *records: Any) -> int:
            if once and job.made < replay.watched:
                return 0
            return (plain if replay.needs_python(job) else routine)(job, *records)

        return Routine(from_python, routine.address, routine)

    def _chooser(self, bot: Bot) -> Routine:
        entry = entry_point(self.match.variant.game, bot.strategy)

        if bot.strategy.is_object:
            entry = _remembering(entry, bot.strategy.function)

        def in_python(player: Any, referee: Any, view: Any, moves: Any) -> int:
            listed = len(moves)
            return legal(bot, entry(player, referee, view, moves), listed)

        native = self.program.choosers[bot.strategy]
        if native is None:
            return Routine.python(in_python, 4, self._faults)

        worker = weakref.proxy(self)  # So that a spent worker's memory is freed at once.

        def from_python(*records: Any) -> int:
            return (in_python if worker._replay.needs_python(worker.job) else native)(*records)

        return Routine(from_python, native.address, native)

    def play(self, columns: Columns, first_row: int = 0, stop_row: int | None = None) -> None:
        """Fill some rows, by default all. Raises Stopped if the flag goes up."""
        if columns is not self._columns:
            self._columns = columns
            set_fields(self.job, first_game=columns.first_game, **columns.arrays)
        job, stop_row = self.job, len(columns) if stop_row is None else stop_row
        job.row, job.stop_row, moves_before = first_row, stop_row, job.all_moves
        use_rows_of(self.referee.rules)
        began = time.thread_time()
        while job.row < stop_row:
            try:
                self._play_on()
                break
            except Stopped:
                raise
            except (Exception, EndlessLoop, SystemExit) as error:
                self._recover(error)
            job.stop_row = stop_row
            if self._batches:
                # The games that were parked are lost, so all start again, one at a time.
                self._batches, job.row, job.all_moves = None, first_row, moves_before
        seconds, rows = time.thread_time() - began, max(1, stop_row - first_row)
        self.program.note_play(seconds, seconds / rows * (len(columns) - stop_row))

    def _play_on(self) -> None:
        records = (self.job, self.referee, self.state, self.moves)
        with self._watching():
            if self._batches and self.program.lockstep:
                self._batches.play(self.program.lockstep, *records)
            else:
                loop = None if self._replay.is_for_good else self.program.loop
                (loop or play_games)(*records)

    def _watching(self, *, is_overdue: bool = False) -> AbstractContextManager[None]:
        notify = partial(self.program.give_notice, "slow")
        return watching(self.match.variant.game, notify, is_overdue=is_overdue)

    def release(self) -> None:
        """Let go of the last columns, which the records would otherwise keep alive."""
        if self._columns:
            set_fields(self.job, **dict.fromkeys(self._columns.arrays, ()))
        self._columns = None

    def _recover(self, error: BaseException) -> None:
        """Finish in Python the game that compiled code could not, or raise what is wrong."""
        self.referee.answer_stop()
        index, move = self.job.first_game + self.job.row, self.job.made + 1
        found: BaseException | None = error
        if isinstance(error, NativeFault | IndexError) and not self._faults:
            found = self._played_in_python(isinstance(error, NativeOverdue))
            # Only compiled code can fail where Python does not.
            found = found or (None if isinstance(error, NativeFault) else error)
        if self._faults:
            fault = self._faults.pop()
            found = found if isinstance(found, EndlessLoop) else fault  # Ours knows its line.
        if found is None:
            # Luck that is not seeded takes a replay another way, which would hide a real error.
            self._replay.is_for_good = bool(self.program.unseeded)
            self.program.give_notice("replayed", REPLAYED.format(index=index, move=move))
            return
        if not isinstance(found, Exception | EndlessLoop | SystemExit):
            raise found
        what = str(found) if isinstance(found, IllegalMove) else located(found)
        raise PlayError(
            f"{what}\nThis was in {self.match.variant.game.name}, with seed {self.match.seed}, "
            f"in the game of index {index}, at move {self.job.made + 1}."
        ) from found

    def _played_in_python(self, is_overdue: bool) -> BaseException | None:
        """Play the failed game again where an exception has a line. Returns any that is raised."""
        job, replay = self.job, self._replay
        job.stop_row = job.row + 1
        try:
            while True:
                replay.failed_at.add(job.made)
                replay.watched = max(replay.watched, job.watched)
                try:
                    with self._watching(is_overdue=is_overdue):
                        play_games(job, self.referee, self.state, self.moves)
                    return None
                except NativeFault as fault:
                    is_overdue = isinstance(fault, NativeOverdue)
                    # After a second failure, no more of this game is left to compiled code.
                    replay.is_whole, was_whole = True, replay.is_whole
                    if was_whole:
                        return fault
        except Stopped:
            raise
        except (Exception, EndlessLoop, SystemExit) as error:
            return error
        finally:
            replay.end()


def _uses_memory(strategy: Strategy, variant: Variant) -> bool:
    """Whether a strategy could gain from what its seat remembers, which takes time to keep."""
    if strategy.function is None or strategy.is_object or "referee" in strategy.extras:
        return strategy.function is not None
    # Where every hidden pile is a seat's own, pools already tell `owned` what it counts.
    has_common_pile = any(pile.owner == NOBODY for pile in variant.memory.hidden)
    readers = {"known_copies", "deal_afresh", *["owned"] * has_common_pile}
    return not readers.isdisjoint(_names_used(strategy.code))


@lru_cache(maxsize=64)
def _names_used(function: Any) -> frozenset[str]:
    codes = [one.__code__ for one in functions_reached(function)]
    own = [code for code in codes if not is_own_file(code.co_filename)]
    return frozenset(name for code in own for name in names_in(code))


def _random_games(variant: Variant, program: Program) -> Iterator[Columns]:
    """A few games, one at a time, that are the same for every seed. They stop at a fault."""
    unwatched = copy.copy(program)
    unwatched.watcher, unwatched.lockstep = Watcher(), None
    bot = Bot("random", Strategy(None, "random"))
    worker = Worker(Match(variant, (bot,) * variant.seats, 0), unwatched)
    with suppress(PlayError):  # If the user's own games meet it, they will say where.
        for index in range(TRIAL_GAMES):
            worker.play(game := Columns.empty(variant, index, 1))
            yield game


@dataclass
class _Replay:
    """Which parts of a game that is played again must be played in Python."""

    failed_at: set[int] = field(default_factory=set)  # Only these moves, as Python is slow.
    is_whole: bool = False
    is_for_good: bool = False  # And all later games too.
    watched: int = 0

    def needs_python(self, job: Any) -> bool:
        return self.is_whole or self.is_for_good or job.made in self.failed_at

    def end(self) -> None:
        self.failed_at.clear()
        self.is_whole, self.watched = False, 0


def _remembering(entry: Any, model: Any) -> Callable[..., int]:
    """An entry point that plays each game with a fresh copy of an object, or a reset one."""
    scope = entry.__globals__ | {"strategy": None}
    own = FunctionType(entry.__code__, scope)

    def choose(player: Any, *records: Any) -> Any:
        if player.asked == 1:
            if scope["strategy"] is None or not hasattr(model, "reset"):
                scope["strategy"] = copy.deepcopy(model)
            if hasattr(model, "reset"):
                scope["strategy"].reset()
        return own(player, *records)

    return choose
