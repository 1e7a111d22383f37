"""The table and the moves in words, from what one seat can see.

A game's `describe` and `picture` were written for whole states. Here they are given a veiled view,
and run once for each way that its secrets could make them go. Only what they always say is kept.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from evenhand.execution.transcript import in_words
from evenhand.studies.play.agreement import agreed_lines, agreed_start
from evenhand.studies.play.unknown import MOST_PATHS, Paths
from evenhand.studies.play.veil import Veil, hidden_bytes, is_games
from simulate.errors import EndlessLoop
from simulate.model.moves import Move
from simulate.model.naming import move_words, named_by
from simulate.model.piles import NO_CARD, NamesCard
from simulate.model.table import LOG_WIDTH, Event
from simulate.model.variant import Variant
from simulate.play.setup import new_referee
from simulate.play.watchdog import watching
from simulate.records.raw import longs_at

# Other numbers to try in a rival's move, wide apart so that a test such as `amount > 5` shows.
PROBES = (0, 1, 10, 1000)
MOST_ALTERNATIVES = 24  # Of the rival's legal moves.


class Sight:
    def __init__(self, variant: Variant, seat: int) -> None:
        self.variant, self.seat, self._referee = variant, seat, new_referee(variant)
        self._logged, self._paths = variant.new_state(logged=True), Paths()
        self._log_at, self._entries = self._logged._log_at, 0
        self._numbered: set[tuple[int, str]] = set()

    def view_of(self, state: Any, role: int | None = None) -> Any:
        """`role` is the one that looks, where a seat has several."""
        view, was = self.variant.new_state(), state.role
        state.role = was if role is None else role
        self._referee.show(state, self.seat, view)
        state.role = view.role = was
        return view

    def look_at(self, view: Any) -> None:
        """Take the view that `picture` and `option` are to tell of."""
        self._before, self._after = self._veil(view), self._veil(view)

    def _veil(self, view: Any) -> Veil:
        return Veil(self.variant, view, hidden_bytes(self.variant, view, self.seat), self._paths)

    def _versions(self, tell: Callable[[], object], most_options: float = math.inf) -> list[str]:
        with suppress(EndlessLoop), watching(self.variant.game):
            return self._paths.results(lambda: str(tell()), most_options)
        return []

    def picture(self) -> str | None:
        """The game's own picture, with a mark for whatever the seat cannot know."""
        draw, rules = self.variant.game.picture, self.variant.rules
        texts = self._versions(lambda: draw(self._before.fresh(), rules)) if draw else []
        return agreed_lines(texts) if texts else None

    def option(self, move: Move) -> str:
        """One of the seat's own moves, before its luck is known."""
        before = self._before.fresh
        # Most words need no table after the move, which is slow to work out.
        words = self._told(before, move, lambda: None)
        return (
            words or self._told(before, move, partial(self._after_move, move)) or self.in_full(move)
        )

    def _after_move(self, move: Move) -> Any:
        """The table after a move, or None if that is a matter of luck."""
        after, state = self._after.fresh(), self._after.copy
        self._referee.apply(after, move)
        return None if state.chance._position or state._shuffles._position else after

    def _told(self, before: Callable[[], Any], move: Move, after: Callable[[], Any]) -> str:
        """What the game's `describe` surely says, if anything."""
        if not self.variant.game.describe:
            return ""
        return agreed_start(
            self._versions(lambda: in_words(self.variant, before(), move, after()), MOST_PATHS)
        )

    def in_full(self, move: Move) -> str:
        """A move by its parts. A target or amount of 0 is told if the kind has had another."""
        told = [name for name in Move._fields[2:] if (move.kind, name) in self._numbered]
        return move_words(self.variant, move, told)

    def offered(self, moves: Sequence[Move]) -> None:
        """Note which numbers the seat's own moves come with."""
        self._numbered |= {(move.kind, "target") for move in moves if move.target}
        self._numbered |= {(move.kind, "amount") for move in moves if move.amount}

    def search_text(self, move: Move) -> str:
        """Words to find a move by, quickly, among thousands. They are never shown."""
        words, view = move_words(self.variant, move), self._before.view
        with suppress(Exception):
            return f"{words} {in_words(self.variant, view, move, view)}"
        return words

    def witnessed(self, before: Any, move: Move, after: Any, role: int | None) -> str:
        """A move that has been made, as the seat saw it."""
        is_own = before.to_move == self.seat and role in (None, before.role)
        secret = set() if is_own else self._secret_parts(before, move, role)
        if "kind" in secret:
            return "chooses in secret"
        if secret:
            what = "a card unseen" if "card" in secret else "in secret"
            return f"{move_words(self.variant, move, without=secret)} ({what})"
        first, second = (self._veil(self.view_of(state, role)) for state in (before, after))
        return self._told(first.fresh, move, second.fresh) or self.in_full(move)

    def _secret_parts(self, before: Any, move: Move, role: int | None) -> set[str]:
        """The parts of a rival's move that make a difference, but none that the seat can see."""
        real, seen = self._outcome(before, move), self._seen(role)
        secret = {
            field
            for part in named_by(self.variant, move)
            if part.thing.of is NamesCard and any(map(self._moved_unseen, part.numbers))
            for field in part.thing.fields
        }
        if not self._has_secrets:
            return secret
        for other in self._alternatives(before, move):
            parts = {name for name in Move._fields if getattr(other, name) != getattr(move, name)}
            # Such a move may well be illegal.
            with suppress(Exception, EndlessLoop), watching(self.variant.game):
                if parts - secret and self._outcome(before, other) != real:
                    secret |= parts if self._seen(role) == seen else set()
        return secret

    @cached_property
    def _has_secrets(self) -> bool:
        layout, game = self.variant.layout, self.variant.game
        fields = [place for place in layout.secrets if is_games(place)]
        return bool(fields or self.variant.memory.hidden or game.hide or game.play)

    def _alternatives(self, before: Any, move: Move) -> Iterator[Move]:
        """Moves that the rival could have made, and others, as it may have had no choice."""
        yield from (move._replace(kind=kind) for kind in self.variant.game.kinds)
        for step in (1, -1) if move.card != NO_CARD else ():
            yield move._replace(card=(move.card + step) % max(1, len(self.variant.rows)))
        for name in ("target", "amount"):
            value = getattr(move, name)
            for other in dict.fromkeys((value + 1, value - 1, *PROBES)):
                yield move._replace(**{name: other})
        self._referee.list_moves(before, moves := self._referee.options)
        yield from list(moves)[:: -(-len(moves) // MOST_ALTERNATIVES)]

    def _outcome(self, before: Any, move: Move) -> bytes:
        """Try a move, and return the state after it."""
        state, log_at = self._logged, self._log_at
        memory, size = state._block.bytes, len(before._block.bytes)
        memory[:size], state._log_at, state._logged = before._block.bytes, log_at, 0
        self._referee.apply(state, move)
        self._entries, state._log_at, state._logged = state._logged, 0, 0
        return bytes(memory[:size])

    def _seen(self, role: int | None) -> bytes:
        """The seat's view after the move last tried."""
        return bytes(self.view_of(self._logged, role)._block.bytes)

    def _moved_unseen(self, card: int) -> bool:
        """Whether the move last tried put its card somewhere without the seat seeing it."""
        log = longs_at(self._logged, self._log_at, LOG_WIDTH * self._entries)
        for at in range(0, len(log), LOG_WIDTH):
            event, moved, _, _, knew, knows, *_ = log[at : at + LOG_WIDTH]
            if moved == card and event in (Event.MOVED, Event.PLAYED):
                return not (knew | knows) >> self.seat & 1
        return False
