"""The compiled code of a match, and a notice for each part that has to run as Python."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from simulate.compiler import CannotCompile, compiled
from simulate.compiler.native import Draft
from simulate.errors import is_shipped
from simulate.model.aliases import refuse_aliases
from simulate.model.game import Game
from simulate.model.moves import Moves
from simulate.model.strategy import Bot, Strategy
from simulate.play.driver import Job, play_games
from simulate.play.lockstep import ParkedGames, advance
from simulate.play.seating import entry_point, entry_shapes
from simulate.play.setup import referee_shape
from simulate.play.unseeded import unseeded_draws
from simulate.records.declare import Record
from simulate.records.routine import Routine


@dataclass(frozen=True)
class Watcher:
    """Functions of (job, referee, state, moves, notes) that look on, and return 0.

    `job.row` is the game's row, and `moves[job.chosen]` the move about to be made. Each thread
    has its own notes.
    """

    before_move: Callable[..., Any] | None = None
    after_game: Callable[..., Any] | None = None
    notes: type[Record] = Record
    logged: bool = False
    """Whether the state keeps its log of cards."""
    compiles: bool = True
    before_choice: Callable[..., Any] | None = None
    """Called before the player is asked. It may strike out moves, so long as one is left."""


def with_advisers(bots: Sequence[Bot]) -> Iterator[Bot]:
    for bot in bots:
        yield bot.actual
        if adviser := bot.actual.adviser:
            yield from with_advisers([adviser])


def loop_shapes(game: Game) -> tuple[Any, ...]:
    return game.shape(Job), referee_shape(game), game.shape(game.state), game.shape(Moves)


class Program:
    """It serves every variant and seed of a game. With `interpreted`, nothing is compiled."""

    def __init__(
        self,
        game: Game,
        bots: Sequence[Bot],
        watcher: Watcher = Watcher(),
        *,
        interpreted: bool = False,
        announce: Callable[[str], object] = lambda what: None,
    ) -> None:
        self.unseeded = unseeded_draws(game, [bot.strategy for bot in with_advisers(bots)])
        """A notice of each use of random numbers that do not follow the seed."""
        self.watcher, self.notices = watcher, list(self.unseeded)
        self.notify: Callable[[str], object] = lambda notice: None
        """Told, on any thread, of a notice that arises during play."""
        self._topics: set[str] = set()
        self._drafts: list[Draft] = []
        # Only an author's own files are edited.
        codes = [getattr(bot.strategy.code, "__code__", None) for bot in with_advisers(bots)]
        files = [
            one.co_filename
            for one in (inspect.unwrap(game.play or game.set_up).__code__, *codes)
            if one
        ]
        self._author_file = next((file for file in files if not is_shipped(file)), "")
        self._interpreted, self._announce = interpreted, announce
        self.loop = self._compile(f"the game {game.name}", play_games, loop_shapes(game), 100)
        self.choosers: dict[Strategy, Routine | None] = {}
        for strategy in dict.fromkeys(bot.strategy for bot in with_advisers(bots)):
            if strategy.batch or strategy.is_object:
                self.choosers[strategy] = None
            elif strategy.function:
                entry, shapes = entry_point(game, strategy), entry_shapes(game, strategy)
                refuse_aliases([strategy.function], shapes[:1])
                self.choosers[strategy] = self._compile(
                    f"the strategy {strategy.name}", entry, shapes, 30
                )
        in_python = [strategy for strategy, native in self.choosers.items() if native is None]
        self.lockstep = None
        # Paused games take turns at one table, which would confuse a watcher or an object.
        if self.loop and in_python and all(one.batch for one in in_python) and watcher == Watcher():
            shapes = (*loop_shapes(game), game.shape(ParkedGames))
            self.lockstep = self._compile("the loop for batches", advance, shapes, 10)
        shapes = (*loop_shapes(game), game.shape(watcher.notes))
        self.watchers = {
            function: self._compile("the study", function, shapes, 30) if watcher.compiles else None
            for function in (watcher.before_choice, watcher.before_move, watcher.after_game)
            if function
        }

    def _compile(
        self, what: str, function: Callable[..., int], shapes: Sequence[Any], slowdown: int
    ) -> Routine | None:
        if self._interpreted:
            return None
        try:
            name = self._author_file and f"{what} of {self._author_file}"
            routine = compiled(function, shapes, lambda: self._announce(what), name)
        except CannotCompile as reason:
            self.notices.append(
                f"{what[0].upper()}{what[1:]} does not compile, so it runs as Python, at least "
                f"{slowdown} times slower. The cause: {reason}"
            )
            return None
        if isinstance(routine.keeps, Draft):
            self._drafts.append(routine.keeps)
        return routine

    def note_play(self, seconds: float, seconds_to_come: float) -> None:
        """Optimise code that was compiled in haste, once there is enough play to repay the wait."""
        for draft in self._drafts:
            draft.note_play(seconds, seconds_to_come)

    def give_notice(self, topic: str, notice: str) -> None:
        """Say something during play, if nothing has been said of this topic yet."""
        if topic not in self._topics:
            self._topics.add(topic)
            self.notices.append(notice)
            self.notify(notice)

    @property
    def is_compiled(self) -> bool:
        """Whether no Python runs during play, so that threads can share the work."""
        return all([self.loop, *self.choosers.values(), *self.watchers.values()])
