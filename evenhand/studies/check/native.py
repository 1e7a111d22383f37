"""The check that a game's `play` does what it would as one of Python's own coroutines.

Compiled and interpreted play both run a rewritten form of it, so their agreeing does not show that.
"""

import inspect
import sys
from types import FrameType
from typing import Any

from evenhand.studies.check.facts import contrast, contrast_moves, is_local
from evenhand.studies.check.played import PlayedGames, Position
from evenhand.studies.check.tracing import Line, start_of
from simulate.errors import is_engine_file, located
from simulate.model.moves import Move, Moves
from simulate.model.streams import deal_key
from simulate.model.variant import Variant
from simulate.play.setup import new_moves, new_referee

OURS, PYTHONS = "in the engine", "when Python itself runs it"
ADVICE = "This is a fault of evenhand's: please report it."
MOST_MOVES = 600


class _Over(BaseException):
    """The game is over, and has come to an `await`."""


def _stop_at_await(frame: FrameType, event: str, _: object) -> None:
    code = frame.f_code
    if event == "call" and code.co_flags & inspect.CO_COROUTINE and code.co_name.isidentifier():
        raise _Over


class NativeGame:
    """One game, played by the author's own `async def`. Its `referee` plays on its `state`."""

    def __init__(self, variant: Variant) -> None:
        self._game: Any = variant.game
        self.referee, self.state = new_referee(variant), variant.new_state()
        vars(self.referee).update(_set_up=self._start, _apply=self._resume, _list_moves=self._list)
        vars(self.state)["finish"] = self._finish
        self._asked: list[Move] = []
        self._is_running = False

    def _start(self, state: Any, rules: Any) -> None:
        if before := self._game.set_up.__written__:
            before(state, rules)
        self._play = self._game.play(state, rules)
        self._resume(state, rules, None)

    def _list(self, state: Any, rules: Any, moves: Moves) -> None:
        for move in self._asked:
            moves.append(move)

    def _finish(self, *given: Any, **named: Any) -> None:
        type(self.state).finish(self.state, *given, **named)
        if self._is_running:
            sys.setprofile(_stop_at_await)

    def _resume(self, state: Any, rules: Any, move: Move | None) -> None:
        profile, self._is_running = sys.getprofile(), True
        try:
            self._asked = self._play.send(move).moves
        except StopIteration:
            if not state.over:
                raise RuntimeError("`play` has ended, but the game has not") from None
        except (Exception, _Over):
            # The engine need not work out the arguments of an `await` that it stops at.
            if not state.over:
                raise
        finally:
            self._is_running = False
            if state.over:
                sys.setprofile(profile if callable(profile) else None)

    @property
    def line(self) -> Line | None:
        """The author's `await` at which it waits."""
        found, inner = None, self._play
        while frame := getattr(inner, "cr_frame", None):
            if not is_engine_file(frame.f_code.co_filename):
                found = Line(frame.f_code.co_filename, frame.f_lineno)
            inner = inner.cr_await
        return found


def awaits_mean_the_same(played: PlayedGames) -> None:
    if not played.game.play:
        return
    native, spare = NativeGame(played.variant), new_moves(played.game)
    for position in played.in_python[: max(50, int(MOST_MOVES * played.share))]:
        try:
            if position.before:
                native.referee.apply(native.state, position.before.move)
                native.referee.keep_watch(native.state, position.made)
            else:
                native.referee.deal(
                    native.state,
                    deal_key(played.plan.seed, position.index // played.plan.match.rotations),
                )
        except Exception as error:
            raise played.failure(
                f"`play` fails only {PYTHONS}. {ADVICE}\n{located(error)}", position
            ) from None
        if difference := _difference(played, position, native, spare):
            line = native.line or start_of(played.game.play)
            raise played.failure(f"`play` goes another way: {difference}. {ADVICE}", position, line)


def _difference(played: PlayedGames, position: Position, native: NativeGame, spare: Moves) -> str:
    state = played.state_at(position)
    for one in (state, native.state):
        if one.over:  # Who has the highest score is worked out only when it is asked for.
            played.referee.win(one, 0)
    ours = {path: fact for path, fact in played.facts(state).items() if not is_local(path)}
    if found := contrast(played.variant, ours, played.facts(native.state), OURS, PYTHONS):
        return found
    if not position.moves:
        return ""
    played.referee.list_moves(state, spare)
    moves = tuple(spare)
    native.referee.list_moves(native.state, spare)
    return contrast_moves(played.variant, moves, tuple(spare), OURS, PYTHONS)
