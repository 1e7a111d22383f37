"""`start`: one game that a program steps through."""

from __future__ import annotations

import copy
import operator
from collections.abc import Mapping
from typing import Any

from evenhand.execution.transcript import blaming_rules
from evenhand.interactive.chances import MoveChances
from evenhand.plans.plan import MOST_GAMES, GameName, Plan, make_plan
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.model.moves import Move
from simulate.model.naming import move_words
from simulate.model.streams import deal_key
from simulate.model.table import UNFINISHED
from simulate.play.setup import new_moves, new_referee
from simulate.values import Between, checked, plain
from strategies.catalog import Entrant


def start(
    game: GameName,
    *,
    seed: int | None = None,
    index: int = 0,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    interpreted: bool = False,
) -> LiveGame:
    """Deal the game that `replay` tells for this seed and index, and wait for its first move.

    The rules run as Python. The players that `chances` asks are compiled, unless `interpreted`.
    """
    plan = make_plan(game, "random", seats, seed, rules, deck, sheet, lists=lists)
    return LiveGame(plan, checked("index", index, int, Between(0, MOST_GAMES)), interpreted)


class LiveGame:
    """A game in progress. Its dice and shuffles are part of it, so a copy meets the same luck."""

    def __init__(self, plan: Plan, index: int, interpreted: bool = False) -> None:
        variant, seed = plan.variant, plan.seed
        self.seed, self._plan, self._interpreted = seed, plan, interpreted
        self._players: dict[object, MoveChances] = {}
        self._variant, self._referee, self._index = variant, new_referee(variant), index
        self._state, self._listed = variant.new_state(), new_moves(variant.game)
        self._before: list[bytes] = []
        with self._blaming():
            self._referee.deal(self._state, deal_key(seed, index))
        self._moves: tuple[Move, ...] | None = None

    def _blaming(self) -> Any:
        return blaming_rules(self._variant.game, self.seed, self._index, len(self._before))

    @property
    def rules(self) -> Any:
        """As the game's own functions get them, with its `cards`."""
        return self._variant.rules

    @property
    def over(self) -> bool:
        return bool(self._state.over)

    @property
    def to_move(self) -> int | None:
        """The seat that is asked. None once the game is over."""
        return None if self.over else int(self._state.to_move)

    @property
    def role(self) -> int:
        return int(self._state.role)

    @property
    def turns(self) -> int:
        return int(self._state.turns)

    @property
    def moves(self) -> tuple[Move, ...]:
        """What the seat to move may do."""
        if self._moves is None and not self.over:
            with self._blaming():
                self._referee.list_moves(self._state, self._listed)
            self._moves = tuple(self._listed)
        return self._moves or ()

    @property
    def end(self) -> str | None:
        """How the game ended, once it has."""
        if self.over and self._state.end != UNFINISHED:
            return str(plain(self._variant.game.ends(self._state.end)))
        return "unfinished" if self.over else None

    @property
    def win(self) -> list[float] | None:
        """Each seat's share of the win. None until the end, and in a game that was cut off."""
        return self._by_seat(self._referee.win) if self.end not in (None, "unfinished") else None

    @property
    def score(self) -> list[float] | None:
        """Each seat's score at the end."""
        return self._by_seat(self._referee.score) if self.over else None

    def _by_seat(self, measure: Any) -> list[float]:
        with self._blaming():
            return [measure(self._state, seat) for seat in range(self._variant.seats)]

    def view(self, seat: int) -> Any:
        """What a seat can know now, as a strategy gets it. Later moves do not change it."""
        seat = checked("seat", seat, int, Between(0, self._variant.seats - 1))
        view = self._variant.new_state()
        with self._blaming():
            self._referee.show(self._state, seat, view)
        return view

    def chances(self, player: Entrant = "best", tries: int = 200) -> list[float]:
        """How likely a player is to make each of `moves`, from what the seat to move can see.

        It is asked `tries` times, with no memory of earlier moves. `learned` gives its own
        probabilities each time, so fewer tries will do for it.
        """
        tries = checked("tries", tries, int, Between(1, 10**6))
        if self.over:
            return []
        if player not in self._players:
            self._players[player] = MoveChances(self._plan, player, self._interpreted)
        with self._blaming():
            return self._players[player].of(self._state, tries)

    def apply(self, index: int) -> None:
        """Make the move with this index in `moves`."""
        if self.over:
            raise InputError("The game is over, so there is no move to make.")
        if not (hasattr(index, "__index__") and 0 <= operator.index(index) < len(self.moves)):
            raise InputError(f"A move is an index from 0 to {len(self.moves) - 1}, not {index!r}.")
        move, before = self.moves[index], bytes(self._state._block.bytes)
        try:
            with self._blaming():
                self._referee.apply(self._state, move)
                self._referee.keep_watch(self._state, len(self._before) + 1)
        except BaseException:
            self._state._block.bytes[:] = before
            raise
        self._before.append(before)
        self._moves = None

    def undo(self) -> None:
        """Take back the last move."""
        if not self._before:
            raise InputError("No move has been made, so there is none to undo.")
        self._state._block.bytes[:], self._moves = self._before.pop(), None

    def copy(self) -> LiveGame:
        """A game that goes on separately from here, and can be undone as far back as this one."""
        twin = copy.copy(self)
        twin._state, twin._before = self._variant.new_state(), self._before.copy()
        twin._state._block.bytes[:] = self._state._block.bytes
        return twin

    def __deepcopy__(self, memo: object) -> LiveGame:
        return self.copy()

    def __repr__(self) -> str:
        name = self._variant.game.name
        if self.over:
            return f"<{name}, over after {self.turns} turns: {self.end}, win {self.win}>"
        words = [move_words(self._variant, move) for move in self.moves[:5]]
        more = ", ..." * (len(self.moves) > len(words))
        return f"<{name}, turn {self.turns}, seat {self.to_move} to move: {', '.join(words)}{more}>"
