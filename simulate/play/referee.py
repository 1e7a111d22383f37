"""The referee runs a game: it deals, lists and applies moves, shows views and names winners.

It is written once, for any game. `setup` gives it a game's functions and tables.
"""

import math
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from simulate.model.moves import Move, Moves
from simulate.model.packing import drop_repeats
from simulate.model.piles import EVERYONE
from simulate.model.streams import CHANCE, LISTS, SHUFFLES
from simulate.model.table import HIGHEST_SCORE, UNFINISHED, Table
from simulate.play.fresh_deals import FreshDeals
from simulate.play.players import Player
from simulate.records.declare import Record, Ref, Shared
from simulate.records.raw import int_at, is_raised, longs_at, never_inline, record_at
from simulate.records.typed import use_rows_of

# A game that averages more moves a turn than this is cut off, like one that runs out of turns.
MOVES_A_TURN = 1000
TURNS_OF_GRACE = 10


class Stopped(Exception):
    """The run was stopped from outside."""


class Flag(Record):
    raised: bool


class Work(Record):
    """What the general players have done in looking ahead, for judging how long games take."""

    tried: int  # Moves, each on a copy of a state that is then measured.
    judged: int  # Views, by a network.
    played: int  # Moves in playouts.


class OwnPile(NamedTuple):
    offset: int
    seat: int
    deck: int


class Referee(FreshDeals):
    """A strategy that takes `referee` may use `world` and `options` to look ahead."""

    view: Ref[Any]
    world: Ref[Any]  # A spare state.
    options: Ref[Moves]  # A spare list of moves.
    # For a strategy that asks an adviser, which overwrites the three above.
    kept_view: Ref[Any]
    trial: Ref[Any]
    trial_options: Ref[Moves]
    dealt: Ref[Any]  # Another spare state, for a fresh deal that several moves are tried on.
    shown: Ref[Any]  # And another, for a view of where such a move leads.
    work: Ref[Work]
    seats: int
    sides: Shared[int]  # For each seat, a bit for each seat fixed on its side. See `side`.
    cooperative: bool
    # These two can depend on the table size, so they are not constants of the game.
    seeks_score: bool  # Whether the goal is a score, and not the win.
    lower_is_better: bool  # Of scores, whatever the goal.
    _side_offsets: Shared[int]  # Of each seat's label, where that says its side.
    _laid: Ref[Any]  # The table before set-up, its decks in order.
    _stocked: Shared[int]
    _all_alike: Shared[int]  # Stocked piles of one card's copies, which hide nothing.
    _own_piles: Shared[OwnPile]
    _choices: Shared[int]  # The lists that each seat may be dealt, end to end,
    _choice_starts: Shared[int]  # and where each seat's begin.
    _listed: Shared[int]  # The cards of each list, end to end,
    _list_starts: Shared[int]  # and where each list's begin.
    _stop: Ref[Flag]

    HAS_SCORE: ClassVar[bool]
    HAS_PROGRESS: ClassVar[bool]
    SHARES_PROGRESS: ClassVar[bool]  # Whether it is the same for every seat, as a team's often is.
    HAS_DEALT_SIDES: ClassVar[bool]  # Whether a label says each seat's side.
    ONLY_SIZE: ClassVar[int]  # The seats, if the game has just one table size. Otherwise 0.
    ROLES: ClassVar[int]
    LIST_KINDS: ClassVar[int]  # A bit for each kind of move that names a list.
    HAS_MEASURES: ClassVar[bool]  # Metrics or labels.
    _set_up: ClassVar[Callable[..., object]]
    _list_moves: ClassVar[Callable[..., object]]
    _apply: ClassVar[Callable[..., object]]
    _score: ClassVar[Callable[..., float]]
    _progress: ClassVar[Callable[..., float]]
    _inputs: ClassVar[Callable[..., object]]
    _series: ClassVar[Callable[..., float]]

    def table_size(self) -> int:
        """The same as `seats`, but a constant where it can be, so that loops are unrolled."""
        return self.ONLY_SIZE or self.seats

    def deal(self, state: Table, key: int, has_views: bool = True) -> None:
        """Set up the deal with this key. If no view of it will be made, less is kept track of."""
        if self.HAS_CARDS and (has_views or self._laid._pools._rows):
            self._copy_all_but_slots(self._laid, state)
        else:
            self._copy_fields(self._laid, state)
        state._pools._tracked *= has_views
        if self.HAS_CARDS and state._lists_at:
            self._deal_lists(state, key)
        state._shuffles.restart(key, SHUFFLES)
        state.chance.restart(key, CHANCE)
        for offset in self._stocked:
            stock = record_at(self._laid, offset, self._pile)
            state._shuffle_into(record_at(state, offset, self._pile), stock)
        for offset in self._all_alike:
            viewers = record_at(state, offset, self._pile)._viewers()
            for slot in range(len(viewers)):
                viewers[slot] = EVERYONE
        state._before_dice = state.chance._position
        self._set_up(state, self.rules)
        state._before_dice = 0
        self._turn_up(state)

    def _deal_lists(self, state: Table, key: int) -> None:
        """Each pile has a stream of its own, so a change to one list leaves the others' order."""
        never_inline()
        brought = longs_at(state, state._lists_at, 2 * self.seats)
        state._shuffles.restart(key, LISTS)
        for seat in range(self.seats):
            choices = self._choices[self._choice_starts[seat] : self._choice_starts[seat + 1]]
            brought[2 * seat] = choices[state._shuffles.below(len(choices))]
        for number, (offset, seat, deck) in enumerate(self._own_piles):
            pile, chosen = record_at(state, offset, self._pile), brought[2 * seat]
            for card in self._listed[self._list_starts[chosen] : self._list_starts[chosen + 1]]:
                if self._deck_of[card] == deck:
                    state._receive(card, pile, EVERYONE, pile._seen_by)
            state._shuffles.restart(key, LISTS - 1 - number)
            state.shuffle(pile)

    def list_moves(self, state: Table, moves: Moves) -> None:
        moves.clear()
        use_rows_of(self.rules)
        self._list_moves(state, self.rules, moves)
        if self.LIST_KINDS:
            drop_repeats(moves, self.LIST_KINDS)
        if not moves:
            raise RuntimeError("the game is not over, but the seat to move has no move")

    def apply(self, state: Table, move: Move) -> None:
        use_rows_of(self.rules)
        self._apply(state, self.rules, move)
        self._turn_up(state)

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
        never_inline()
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

    def merit(self, state: Table, seat: int) -> float:
        """A seat's score, negated where a lower one is better, so that more is always better."""
        score = self.score(state, seat)
        return -score if self.lower_is_better else score

    def result(self, state: Table, seat: int) -> float:
        """What a seat got of the game's goal, in a game that is over. NaN if it was cut off.

        More is always better. It is the seat's share of the win, or else its `merit`.
        """
        if self.HAS_SCORE and self.seeks_score and state.end != UNFINISHED:
            return self.merit(state, seat)
        return self.win(state, seat)

    def side(self, state: Table, seat: int) -> int:
        """A bit for each seat on this seat's side, as things stand.

        Where sides are secret, ask it of a fresh deal and not of a view.
        """
        if not self.HAS_DEALT_SIDES:
            return self.sides[seat]
        own, members = int_at(state, self._side_offsets[seat]), 0
        for other, offset in enumerate(self._side_offsets):
            members |= (int_at(state, offset) == own) << other
        return members

    def win(self, state: Table, seat: int) -> float:
        """A seat's share of the win in a game that is over. NaN if it was cut off."""
        if state.end == UNFINISHED:
            return math.nan
        winners = state._winners
        if winners > 0 and winners & winners - 1 == 0:
            return float(winners & self.side(state, seat) != 0)
        return self._share_of_win(state, seat)

    def _share_of_win(self, state: Table, seat: int) -> float:
        never_inline()
        if state._winners < 0:
            state._winners = self._top_scorers(state, 1 if state._winners == HIGHEST_SCORE else -1)
        own, everyone = self.side(state, seat), (1 << self.table_size()) - 1
        winners = state._winners if state._winners or own == everyone else everyone
        winning_sides = 0
        for first in range(self.table_size()):
            side = self.side(state, first)
            winning_sides += side & -side == 1 << first and side & winners != 0
        return 1 / winning_sides if winners & own else 0.0

    def _top_scorers(self, state: Table, sign: int) -> int:
        best, seats = -math.inf, 0
        for seat in range(self.table_size()):
            score = sign * float(self._score(state, self.rules, seat))
            if score >= best:
                seats = 1 << seat | (seats if score == best else 0)
                best = score
        return seats
