"""The referee runs a game: it deals, lists and applies moves, shows views and names winners.

It is written once, for any game. `seating` gives it a game's functions and tables.
"""

import math
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from simulate.model.moves import Move, Moves
from simulate.model.piles import HIDDEN, Pile
from simulate.model.streams import CHANCE, SHUFFLES, Stream
from simulate.model.table import HIGHEST_SCORE, UNFINISHED, Table
from simulate.play.players import Player
from simulate.records.declare import Frozen, Record, Ref, Shared
from simulate.records.raw import (
    clear_bytes,
    copy_record,
    hide_cards,
    is_raised,
    longs_at,
    record_at,
)

# A game that averages more moves a turn than this is cut off, like one that runs out of turns.
MOVES_A_TURN = 1000
TURNS_OF_GRACE = 10


class Stopped(Exception):
    """The run was stopped from outside."""


class Flag(Record):
    raised: bool


class Secret(NamedTuple):
    offset: int
    size: int
    seen_by: int


class Referee(Frozen):
    """A strategy that takes `referee` may use `world` and `options` to look ahead."""

    rules: Ref[Any]
    view: Ref[Any]
    world: Ref[Any]  # A spare state.
    options: Ref[Moves]  # A spare list of moves.
    # For a strategy that asks an adviser, which overwrites the three above.
    kept_view: Ref[Any]
    trial: Ref[Any]
    trial_options: Ref[Moves]
    seats: int
    sides: Shared[int]  # For each seat, a bit for each seat on its side.
    cooperative: bool
    _laid: Ref[Any]  # The table before set-up, its decks in order.
    _pile: Ref[Pile]  # Any pile, for its type.
    _piles: Shared[int]
    _stocked: Shared[int]
    _secrets: Shared[Secret]
    _copies: Shared[int]  # Of each card, in the whole game.
    _deck_of: Shared[int]
    _decks: int
    _restricted: Shared[int]  # The piles that hold only some cards.
    _holds: Shared[bool]  # For each of those, and each card.
    _spare_at: int
    _stop: Ref[Flag]

    HAS_SCORE: ClassVar[bool]
    _set_up: ClassVar[Callable[..., object]]
    _list_moves: ClassVar[Callable[..., object]]
    _apply: ClassVar[Callable[..., object]]
    _score: ClassVar[Callable[..., float]]
    _progress: ClassVar[Callable[..., float]]
    _series: ClassVar[Callable[..., float]]
    _hide: ClassVar[Callable[..., object]]
    _guess: ClassVar[Callable[..., object]]

    def deal(self, state: Table, key: int) -> None:
        """Set up the deal with this key."""
        copy_record(self._laid, state)
        state._shuffles.restart(key, SHUFFLES)
        state.chance.restart(key, CHANCE)
        for offset in self._stocked:
            pile = record_at(state, offset, self._pile)
            cards, stock = pile._cards(), record_at(self._laid, offset, self._pile)._cards()
            for slot in range(len(cards)):
                cards[slot] = stock[slot]
            state.shuffle(pile)
        self._set_up(state, self.rules)

    def list_moves(self, state: Table, moves: Moves) -> None:
        moves.clear()
        self._list_moves(state, self.rules, moves)
        if not moves:
            raise RuntimeError("the game is not over, but the seat to move has no move")

    def apply(self, state: Table, move: Move) -> None:
        self._apply(state, self.rules, move)

    def keep_watch(self, state: Table, made: int) -> None:
        """Call after each move, with the number made: it cuts off a game that cannot end."""
        if made % 1024 == 0:
            self.answer_stop()
            if made > (state.turns + TURNS_OF_GRACE) * MOVES_A_TURN:
                state.finish(UNFINISHED)

    def answer_stop(self) -> None:
        """Call now and then during long work, so that Ctrl-C is answered."""
        if is_raised(self._stop):
            raise Stopped

    def ask(self, player: Player, state: Table, moves: Moves) -> int:
        """The index of a player's choice. A habit shortens `moves` first."""
        self.answer_stop()
        if not player.must_think(moves):
            return player.rng.below(len(moves))
        self.show(state, state.to_move, self.view)
        listed = len(moves)
        index = player.choose(player, self, self.view, moves)
        if not 0 <= index < listed:
            raise IndexError("the strategy chose a move that was not listed")
        return index

    def progress(self, state: Table, seat: int) -> float:
        return float(self._progress(state, self.rules, seat))

    def series(self, state: Table, number: int, seat: int) -> float:
        """The present value of `layout.series[number]`. One of the state's own ignores `seat`."""
        return self._series(state, self.rules, number, seat)

    def score(self, state: Table, seat: int) -> float:
        return (
            float(self._score(state, self.rules, seat)) if self.HAS_SCORE else self.win(state, seat)
        )

    def win(self, state: Table, seat: int) -> float:
        """A seat's share of the win in a game that is over. NaN if it was cut off."""
        if state.end == UNFINISHED:
            return math.nan
        if state._winners == HIGHEST_SCORE:
            state._winners = self._top_scorers(state)
        winners = state._winners if state._winners or self.cooperative else -1
        if winners > 0 and winners & winners - 1 == 0:
            return float(winners & self.sides[seat] != 0)
        winning_sides = 0
        for first, side in enumerate(self.sides):
            winning_sides += side & -side == 1 << first and side & winners != 0
        return 1 / winning_sides if winners & self.sides[seat] else 0.0

    def _top_scorers(self, state: Table) -> int:
        best, seats = -math.inf, 0
        for seat in range(self.seats):
            score = float(self._score(state, self.rules, seat))
            if score >= best:
                seats = 1 << seat | (seats if score == best else 0)
                best = score
        return seats

    def copy(self, state: Table, to: Table) -> None:
        copy_record(state, to)
        to._log_at = 0
        for offset in self._piles:
            pile, twin = record_at(state, offset, self._pile), record_at(to, offset, self._pile)
            for slot in range(len(pile)):
                twin._cards()[slot], twin._viewers()[slot] = pile[slot], pile._viewers()[slot]

    def show(self, state: Table, seat: int, view: Table) -> None:
        """Make `view` what a seat can know of a state."""
        copy_record(state, view)
        for secret in self._secrets:
            if not secret.seen_by >> seat & 1:
                clear_bytes(view, secret.offset, secret.size)
        for offset in self._piles:
            pile = record_at(state, offset, self._pile)
            if pile:
                self._show_pile(pile, seat, record_at(view, offset, self._pile))
        self._hide(view, self.rules, seat)

    def _show_pile(self, pile: Pile, seat: int, shown: Pile) -> None:
        cards, faces = pile._cards(), shown._cards()
        hide_cards(cards, pile._viewers(), faces, shown._viewers(), 1 << seat, HIDDEN)
        if self._decks > 1:
            for slot in range(len(cards)):
                if faces[slot] == HIDDEN and cards[slot] != HIDDEN:
                    faces[slot] = (
                        cards[slot] if cards[slot] > HIDDEN else HIDDEN + self._deck_of[cards[slot]]
                    )

    def deal_afresh(self, view: Table, world: Table, rng: Stream) -> None:
        """Make `world` a whole state that the seat to move could not tell from its view."""
        self.copy(view, world)
        key = rng.bits()
        world._shuffles.restart(key, SHUFFLES)
        world.chance.restart(key, CHANCE)
        unseen = longs_at(world, self._spare_at, len(self._copies))
        for card, copies in enumerate(self._copies):
            unseen[card] = copies
        for offset in self._piles:
            for card in record_at(world, offset, self._pile):
                if card < HIDDEN:
                    unseen[card] -= 1
        for deck in range(self._decks):
            self._deal_unseen(world, deck, rng)
        self._guess(world, self.rules, view.to_move, rng)

    def _deal_unseen(self, world: Table, deck: int, rng: Stream) -> None:
        names = len(self._copies)
        unseen = longs_at(world, self._spare_at, names)
        left = 0
        for card in range(names):
            left += max(0, unseen[card]) * (self._deck_of[card] == deck)
        pool = longs_at(world, self._spare_at + 4 * names, left)
        left = 0
        for card in range(names):
            for _ in range(unseen[card] * (self._deck_of[card] == deck)):
                pool[left] = card
                left += 1
        # Piles that hold only some cards go first, or the others could take all of those.
        for restricted, offset in enumerate(self._restricted):
            cards = record_at(world, offset, self._pile)._cards()
            for slot in range(len(cards)):
                if cards[slot] == HIDDEN + deck:
                    pick, fitting = -1, 0
                    for place in range(left):
                        if self._holds[restricted * names + pool[place]]:
                            fitting += 1
                            pick = place if rng.below(fitting) == 0 else pick
                    if fitting:
                        left -= 1
                        cards[slot], pool[pick] = pool[pick], pool[left]
        for offset in self._piles:
            cards = record_at(world, offset, self._pile)._cards()
            for slot in range(len(cards)):
                if cards[slot] == HIDDEN + deck:
                    pick = rng.below(left)
                    left -= 1
                    cards[slot], pool[pick] = pool[pick], pool[left]
