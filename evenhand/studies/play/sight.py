"""The table and the moves in words, from what one seat can see.

A game's `describe` and `picture` were written for whole states. Here they are only ever given
views, or states imagined from a view, so they cannot give a secret away. What they say is kept
only where it is the same however the secrets are imagined.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from evenhand.execution.transcript import in_plain_words, in_words
from simulate.errors import EndlessLoop
from simulate.model.moves import Move
from simulate.model.piles import NO_CARD
from simulate.model.streams import Stream
from simulate.model.table import LOG_WIDTH, Event
from simulate.model.variant import Variant
from simulate.play.setup import new_referee
from simulate.play.watchdog import watching
from simulate.records.live import new, write
from simulate.records.raw import longs_at
from simulate.records.shapes import Number

SAMPLES = 7  # So many rolls of a die agree by chance once in 46,656 times.
UNKNOWN = "?"
BLANK = Move(0)


class Sight:
    def __init__(self, variant: Variant, seat: int) -> None:
        self.variant, self.seat, self._referee = variant, seat, new_referee(variant)
        self._logged, self._after = variant.new_state(logged=True), variant.new_state()
        self._log_at, self._entries = self._logged._log_at, 0
        self._numbered: set[tuple[int, str]] = set()
        self._worlds = [variant.new_state() for _ in range(SAMPLES)]
        self._unseen = [
            place
            for place in variant.layout.secrets
            if isinstance(place.shape, Number)
            and not (place.seen_by >> seat & 1 or "._" in f".{place.path}")
        ]

    def view_of(self, state: Any, role: int | None = None) -> Any:
        """`role` is the one that looks, where a seat has several."""
        view, was = self.variant.new_state(), state.role
        state.role = was if role is None else role
        self._referee.show(state, self.seat, view)
        state.role = view.role = was
        return view

    def imagine(self, view: Any) -> None:
        """Deal some whole states from the seat's view, as it is about to move."""
        game = self.variant.game
        rng = new(game.shape(Stream))
        for number, world in enumerate(self._worlds if game.describe or game.picture else ()):
            self._referee.deal_afresh(view, world, rng)
            if not game.guess:
                self._set_unseen(world, number % 2)

    def _set_unseen(self, state: Any, number: int) -> None:
        for place in self._unseen:
            write(place.shape, state._block, state._at + place.offset, number)

    def picture(self) -> str | None:
        """The game's own picture, with a mark for whatever the seat cannot know."""
        draw = self.variant.game.picture
        texts = self._samples(lambda world: draw(world, self.variant.rules)) if draw else None
        if not texts or len({text.count("\n") for text in texts}) > 1:
            return None
        return "\n".join(map(_agreed, zip(*(text.split("\n") for text in texts), strict=True)))

    def option(self, move: Move) -> str:
        """One of the seat's own moves, before its luck is known."""
        texts = self.variant.game.describe and self._samples(partial(self._told, move))
        return texts[0] if texts and len(set(texts)) == 1 else self.in_full(move)

    def in_full(self, move: Move) -> str:
        """A move by its parts. A target or amount of 0 is told if the kind has had another."""
        told = [name for name in Move._fields[2:] if (move.kind, name) in self._numbered]
        return in_plain_words(self.variant, move, told)

    def offered(self, moves: Sequence[Move]) -> None:
        """Note which numbers the seat's own moves come with."""
        self._numbered |= {(move.kind, "target") for move in moves if move.target}
        self._numbered |= {(move.kind, "amount") for move in moves if move.amount}

    def search_text(self, move: Move) -> str:
        """Words to find a move by, quickly, among thousands. They are never shown."""
        world = self._worlds[0]
        with suppress(Exception):
            return (
                f"{in_plain_words(self.variant, move)} {in_words(self.variant, world, move, world)}"
            )
        return in_plain_words(self.variant, move)

    def _told(self, move: Move, world: Any) -> str:
        self._referee.copy(world, self._after)
        self._referee.apply(self._after, move)
        return in_words(self.variant, world, move, self._after)

    def _samples(self, tell: Callable[[Any], object]) -> list[str] | None:
        with suppress(Exception):
            return [str(tell(world)) for world in self._worlds]
        return None

    def witnessed(self, before: Any, move: Move, after: Any, role: int | None) -> str:
        """A move that has been made, as the seat saw it."""
        is_own = before.to_move == self.seat and role in (None, before.role)
        secret = set() if is_own else self._secret_parts(before, move, role)
        if "kind" in secret:
            return "chooses in secret"
        if secret:
            open_part = move._replace(**{name: getattr(BLANK, name) for name in secret})
            what = "a card unseen" if "card" in secret else "in secret"
            return f"{in_plain_words(self.variant, open_part)} ({what})"
        views = [self.view_of(state, role) for state in (before, after)]
        texts = set()
        with suppress(Exception):
            for number in (0, 1):
                for view in views:
                    self._set_unseen(view, number)
                texts.add(in_words(self.variant, views[0], move, views[1]))
            if len(texts) == 1 and self.variant.game.describe:
                return texts.pop()
        return self.in_full(move)

    def _secret_parts(self, before: Any, move: Move, role: int | None) -> set[str]:
        """The parts of a rival's move that make a difference, but none that the seat can see."""
        real = self._outcome(before, move, role)
        secret = {"card"} if self._moved_unseen(move.card) else set()
        for name, value in self._other_values(move):
            # Such a move may well be illegal.
            with suppress(Exception, EndlessLoop), watching(self.variant.game):
                state, view = self._outcome(before, move._replace(**{name: value}), role)
                if view == real[1] and state != real[0]:
                    secret.add(name)
        return secret

    def _other_values(self, move: Move) -> Iterator[tuple[str, int]]:
        """Not those of the legal moves, which would depend on what the rival holds."""
        yield from (("kind", kind) for kind in self.variant.game.kinds if kind != move.kind)
        for step in (1, -1):
            if move.card != NO_CARD:
                yield "card", (move.card + step) % max(1, len(self.variant.rows))
            yield from ((name, getattr(move, name) + step) for name in ("target", "amount"))

    def _outcome(self, before: Any, move: Move, role: int | None) -> tuple[bytes, bytes]:
        """The state after a move, and the seat's view of it."""
        state, log_at = self._logged, self._log_at
        memory, size = state._block.bytes, len(before._block.bytes)
        memory[:size], state._log_at, state._logged = before._block.bytes, log_at, 0
        self._referee.apply(state, move)
        self._entries, state._log_at, state._logged = state._logged, 0, 0
        return bytes(memory[:size]), bytes(self.view_of(state, role)._block.bytes)

    def _moved_unseen(self, card: int) -> bool:
        """Whether the move last tried put its card somewhere without the seat seeing it."""
        log = longs_at(self._logged, self._log_at, LOG_WIDTH * self._entries)
        for at in range(0, len(log), LOG_WIDTH):
            event, moved, _, _, knew, knows, *_ = log[at : at + LOG_WIDTH]
            if moved == card and event in (Event.MOVED, Event.PLAYED):
                return not (knew | knows) >> self.seat & 1
        return False


def _agreed(lines: Sequence[str]) -> str:
    """A line, with a mark for each word on which its versions differ."""
    versions = [re.findall(r"\s+|\S+", line) for line in lines]
    columns = list(zip(*versions, strict=False))
    words = [one[0] if len(set(one)) == 1 else UNKNOWN.ljust(len(one[0])) for one in columns]
    if len(set(map(len, versions))) == 1:
        return "".join(words).rstrip()
    first = next((at for at, one in enumerate(columns) if len(set(one)) > 1), len(columns))
    return "".join(words[:first]) + UNKNOWN
