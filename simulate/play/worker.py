"""One thread's table: its records, allocated once, and the playing of rows on them."""

import copy
import weakref
from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn

from simulate.errors import PlayError, located
from simulate.model.strategy import Bot, IllegalMove, legal
from simulate.play.batches import Batches
from simulate.play.columns import Columns
from simulate.play.driver import play_games
from simulate.play.match import Match
from simulate.play.program import Program
from simulate.play.referee import Flag, Stopped
from simulate.play.seating import entry_point, new_player
from simulate.play.setup import new_job, new_moves, new_referee
from simulate.records.live import new, set_fields
from simulate.records.routine import NativeFault, Routine


class Worker:
    def __init__(self, match: Match, program: Program, stop: Flag | None = None) -> None:
        variant, game, watcher = match.variant, match.variant.game, program.watcher
        self.match, self.program = match, program
        self.referee = new_referee(variant, stop, logged=watcher.logged)
        self.state, self.moves = variant.new_state(logged=watcher.logged), new_moves(game)
        self.notes = new(game.shape(watcher.notes))
        self._faults: list[BaseException] = []
        self._failed_at: int | None = None
        self._columns: Columns | None = None
        players = [
            [new_player(variant, bot, self._chooser) for _ in range(game.roles)]
            for bot in match.bots
        ]
        self.job = new_job(
            match,
            players,
            before_choice=self._onlooker(watcher.before_choice),
            before_move=self._onlooker(watcher.before_move),
            after_game=self._onlooker(watcher.after_game),
            notes=self.notes,
        )
        self._batches = Batches(match, self.referee, players) if program.lockstep else None

    @property
    def least_rows(self) -> int:
        """The fewest rows that are worth playing in one go."""
        return 8 * self._batches.size if self._batches else 1

    def _onlooker(self, function: Any) -> Routine | None:
        if function is None:
            return None
        return self.program.watchers[function] or Routine.python(function, 5, self._faults)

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
            # In looking for a fault, only the choice that failed has to be made slowly.
            return in_python(*records) if worker.job.made == worker._failed_at else native(*records)

        return Routine(from_python, native.address, native)

    def play(self, columns: Columns, first_row: int = 0, stop_row: int | None = None) -> None:
        """Fill some rows, by default all. Raises Stopped if the flag goes up."""
        if columns is not self._columns:
            self._columns = columns
            set_fields(self.job, first_game=columns.first_game, **columns.arrays)
        self.job.row, self.job.stop_row = first_row, len(columns) if stop_row is None else stop_row
        try:
            records = (self.job, self.referee, self.state, self.moves)
            if self._batches and self.program.lockstep:
                self._batches.play(self.program.lockstep, *records)
            else:
                (self.program.loop or play_games)(*records)
        except Stopped:
            raise
        except Exception as error:
            self._explain(error)

    def release(self) -> None:
        """Let go of the last columns, which the records would otherwise keep alive."""
        if self._columns:
            set_fields(self.job, **dict.fromkeys(self._columns.arrays, ()))
        self._columns = None

    def _explain(self, error: BaseException) -> NoReturn:
        self.referee.answer_stop()
        if isinstance(error, NativeFault | IndexError) and not self._faults:
            error = self._found_in_python() or error
        error = self._faults.pop() if self._faults else error
        if not isinstance(error, Exception):
            raise error
        if isinstance(error, NativeFault):
            what = "The game fails when compiled but not as Python. `evenhand check` may say why"
        else:
            what = str(error) if isinstance(error, IllegalMove) else located(error)
        index = self.job.first_game + self.job.row
        raise PlayError(
            f"{what}\nThis was in {self.match.variant.game.name}, with seed {self.match.seed}, "
            f"in the game of index {index}, at move {self.job.made + 1}."
        ) from error

    def _found_in_python(self) -> Exception | None:
        """Play the failed game again where an exception has a line."""
        row, self._failed_at = self.job.row, self.job.made
        self.job.stop_row = row + 1
        try:
            play_games(self.job, self.referee, self.state, self.moves)
        except Stopped:
            raise
        except Exception as error:
            return error
        self.job.row, self.job.made = row, self._failed_at
        return None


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
