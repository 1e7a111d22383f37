"""Counting the options that seats are offered and take, and barring or forcing them by game."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.model.game import MOST_KINDS
from simulate.model.moves import Move, Moves
from simulate.model.packing import Slot, number_in, numbers_in
from simulate.model.piles import NO_CARD
from simulate.model.table import Table
from simulate.play.driver import Job, deal_and_rotation
from simulate.play.options import Option
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.declare import Int8, Int32, Record, Shared
from simulate.records.live import set_fields
from simulate.records.raw import resize

NOT_TRACKED = -1
FORCED_TIMES = 2
MOST_COUNTED = 127
OPENING, MOVE_FIELDS = 2, 4  # A seat's first choices, which make its opening.
SHARES = 1 << 20  # Chances are counted in whole shares, so threads can add them in any order.

Tracked = Sequence[Sequence[Option]]
"""Each is counted as one, at its place in this list: an option, or a card under several kinds."""


class Order(IntEnum):
    """What a seat is told about an option. Only the moves with the highest order are left to it."""

    BARRED = 0
    FREE = 1
    FORCED = 2  # Until it has taken the option FORCED_TIMES times.


class Count(IntEnum):
    """What is counted over the first player's decisions."""

    OFFERED = 0
    TAKEN = 1
    BY_CHANCE = 2  # What a random player would take.
    PREFERRED = 3  # Taken while one of its like, at the same price or more, was on offer.
    PASSED_OVER = 4  # Such a one was taken in its stead.


COUNTS = len(Count)


class Counted(Record):
    """A thing that a kind of move names, with the place of each of its values from `low` on."""

    slot: Slot
    low: int
    places: Shared[int]


class KindNotes(Record):
    things: Shared[Counted]
    bare: int  # The place of a move that names nothing.


class OptionNotes(Record):
    """One thread's notes. The arrays by row are shared, and each game has a row of its own."""

    kinds: Shared[KindNotes]
    likes: Shared[int]  # By place: a number for each set of like options,
    prices: Shared[float]  # and its price.
    orders: Shared[Int8]  # By row, seat and place, as are the next five.
    times: Shared[Int8]
    offered_at: Shared[Int32]  # These three count the game's moves from 1, and are 0 for never.
    taken_at: Shared[Int32]
    free_from: Shared[Int32]  # When forcing ends. That still holds if the game is played again.
    first_turn: Shared[Int32]
    stage_ends: Shared[int]  # The last turn of each stage but the last.
    counts: Shared[int]  # By stage, place and Count. Empty if they are not wanted.
    openings: Shared[int]  # By row, seat, choice and the move's fields. Likewise.
    hands: Shared[int]  # The offsets of each seat's hands, seat after seat.
    cards: Shared[int]  # By place.
    # Of the decision in hand.
    found: Shared[int]  # The places of one move.
    on_offer: Shared[int]  # The places of all its moves.
    moves_with: Shared[int]  # By place. All zero between decisions.


def _find(notes: OptionNotes, move: Move) -> int:
    """Put a move's places in `found`, and return how many it has."""
    kind, count = notes.kinds[move.kind], 0
    for thing in kind.things:
        if thing.slot.is_list:
            for number in numbers_in(move, thing.slot):
                count = _add_place(notes, count, thing, number)
        else:
            count = _add_place(notes, count, thing, number_in(move, thing.slot))
    if count == 0 and move.card == NO_CARD and kind.bare != NOT_TRACKED:
        notes.found[0], count = kind.bare, 1
    return count


def _add_place(notes: OptionNotes, count: int, thing: Counted, number: int) -> int:
    is_known = 0 <= number - thing.low < len(thing.places)
    place = thing.places[number - thing.low] if is_known else NOT_TRACKED
    if place == NOT_TRACKED or place in notes.found[0:count]:
        return count
    notes.found[count] = place
    return count + 1


def _list_places(notes: OptionNotes, moves: Moves) -> int:
    """Fill `on_offer` and `moves_with`, which the caller empties. Returns the number of places."""
    listed = 0
    for move in moves:
        for place in notes.found[0 : _find(notes, move)]:
            if notes.moves_with[place] == 0:
                notes.on_offer[listed] = place
                listed += 1
            notes.moves_with[place] += 1
    return listed


def line_of(job: Job, referee: Referee, state: Table, notes: OptionNotes) -> int:
    return (job.row * referee.seats + state.to_move) * len(notes.likes)


def _order(notes: OptionNotes, line: int, move: Move, made: int) -> int:
    order = int(Order.FREE)
    for place in notes.found[0 : _find(notes, move)]:
        if notes.orders[line + place] == Order.BARRED:
            return int(Order.BARRED)
        if not 0 < notes.free_from[line + place] <= made:
            order = max(order, int(notes.orders[line + place]))
    return order


def give_orders(job: Job, referee: Referee, state: Table, moves: Moves, notes: OptionNotes) -> int:
    line, has_orders = line_of(job, referee, state, notes), False
    for place in notes.on_offer[0 : _list_places(notes, moves)]:
        # An option that every move has is no choice.
        if notes.moves_with[place] < len(moves) and notes.offered_at[line + place] == 0:
            notes.offered_at[line + place] = job.made + 1
        has_orders |= notes.orders[line + place] != Order.FREE
        notes.moves_with[place] = 0
    if has_orders:
        best, kept = 0, 0
        for move in moves:
            best = max(best, _order(notes, line, move, job.made))
        for move in moves:
            if _order(notes, line, move, job.made) == best:
                moves[kept] = move
                kept += 1
        resize(moves, kept)
    return 0


def note_choice(job: Job, referee: Referee, state: Table, moves: Moves, notes: OptionNotes) -> int:
    line, rotation = line_of(job, referee, state, notes), deal_and_rotation(job)[1]
    if len(moves) > 1 and job.lineups[rotation * referee.seats + state.to_move] == 0:
        if len(notes.counts):
            _count(notes, moves, job.chosen, state.turns)
        if len(notes.openings):
            _note_opening(notes, job.row * referee.seats + state.to_move, moves[job.chosen])
    for place in notes.found[0 : _find(notes, moves[job.chosen])]:
        at = line + place
        notes.times[at] = min(notes.times[at] + 1, MOST_COUNTED)
        if notes.times[at] == 1:
            notes.taken_at[at], notes.first_turn[at] = job.made + 1, state.turns
        if notes.times[at] == FORCED_TIMES:
            notes.free_from[at] = job.made + 1
    return 0


def _count(notes: OptionNotes, moves: Moves, chosen: int, turn: int) -> None:
    stage = 0
    for end in notes.stage_ends:
        stage += turn > end
    counts = notes.counts[stage * len(notes.likes) * COUNTS :]
    on_offer = notes.on_offer[0 : _list_places(notes, moves)]
    taken = notes.found[0 : _find(notes, moves[chosen])]
    for place in on_offer:
        counts[place * COUNTS + Count.OFFERED] += 1
        counts[place * COUNTS + Count.BY_CHANCE] += notes.moves_with[place] * (SHARES // len(moves))
        notes.moves_with[place] = 0
    for place in taken:
        is_preferred = False
        for other in on_offer:
            if notes.likes[other] == notes.likes[place] and other not in taken:
                is_preferred |= notes.prices[other] >= notes.prices[place]
                is_no_dearer = notes.prices[other] <= notes.prices[place]
                counts[other * COUNTS + Count.PASSED_OVER] += is_no_dearer
        counts[place * COUNTS + Count.TAKEN] += 1
        counts[place * COUNTS + Count.PREFERRED] += is_preferred


def _note_opening(notes: OptionNotes, line: int, move: Move) -> None:
    for choice in range(OPENING):
        at = (line * OPENING + choice) * MOVE_FIELDS
        if notes.openings[at] < 0:
            notes.openings[at], notes.openings[at + 1] = move.kind, move.card
            notes.openings[at + 2], notes.openings[at + 3] = move.target, move.amount
            return


OPTION_WATCHER = Watcher(before_choice=give_orders, before_move=note_choice, notes=OptionNotes)


class OptionRecorder:
    """The notes of all the threads that play one batch.

    Its arrays are by deal, rotation, seat and place, as `orders` is.
    """

    BYTES = 18  # For each of those.

    def __init__(
        self,
        tracked: Tracked,
        orders: NDArray[np.int8],
        *,
        likes: Sequence[tuple[int, float]] = (),
        stage_ends: Sequence[int] | None = None,
        hands: Sequence[int] = (),
    ) -> None:
        """`counts` are kept if `likes` has each place's set and price, or with `stage_ends`."""
        self._tracked, self._likes = tracked, likes or [(0, 0.0)] * len(tracked)
        self._stage_ends, self._hands = stage_ends or [], hands
        self._stages = (len(self._stage_ends) + 1) * (bool(likes) or stage_ends is not None)
        self._counts: list[NDArray[np.int64]] = []
        self.orders, self.times = orders.copy(), np.zeros(orders.shape, np.int8)
        self._offered_at, self._taken_at, self._free_from, self.first_turn = (
            np.zeros(orders.shape, np.int32) for _ in range(4)
        )
        kept = OPENING * (stage_ends is not None)
        self.openings = np.full((*orders.shape[:3], kept, MOVE_FIELDS), -1, np.int64)

    @property
    def offered(self) -> NDArray[np.bool_]:
        """Whether the seat ever had the choice between this and something else."""
        return self._offered_at > 0

    @property
    def taken_at_once(self) -> NDArray[np.bool_]:
        return np.asarray(self.offered & (self._taken_at == self._offered_at))

    @property
    def counts(self) -> NDArray[np.float64]:
        """By Count, stage and place."""
        total: NDArray[np.float64] = np.moveaxis(
            np.array(self._counts, np.float64).sum(axis=0), -1, 0
        )
        total[Count.BY_CHANCE] /= SHARES
        return total

    def open(self, notes: OptionNotes) -> None:
        size = len(self._tracked)
        self._counts.append(np.zeros((self._stages, size, COUNTS), np.int64))
        set_fields(
            notes,
            kinds=_kind_notes(self._tracked),
            likes=[like for like, _ in self._likes],
            prices=[price for _, price in self._likes],
            orders=self.orders.ravel(),
            times=self.times.ravel(),
            offered_at=self._offered_at.ravel(),
            taken_at=self._taken_at.ravel(),
            free_from=self._free_from.ravel(),
            first_turn=self.first_turn.ravel(),
            stage_ends=self._stage_ends,
            counts=self._counts[-1].ravel(),
            openings=self.openings.ravel(),
            hands=self._hands,
            cards=[options[0].number for options in self._tracked] if self._hands else [],
            **{name: np.zeros(size, np.int64) for name in ("found", "on_offer", "moves_with")},
        )


def _kind_notes(tracked: Tracked) -> list[Any]:
    places = defaultdict[tuple[int, Slot | None], dict[int, int]](dict)
    for place, options in enumerate(tracked):
        for option in options:
            places[option.kind, option.slot][option.number] = place
    things: list[list[Any]] = [[] for _ in range(MOST_KINDS + 1)]
    for (kind, slot), own in places.items():
        if slot:
            numbers = range(min(own), max(own) + 1)
            things[kind].append((slot, numbers.start, [own.get(n, NOT_TRACKED) for n in numbers]))
    return [(own, places[kind, None].get(0, NOT_TRACKED)) for kind, own in enumerate(things)]
