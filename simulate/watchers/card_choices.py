"""Noting which cards a seat could choose and did, and barring or forcing a choice game by game."""

from collections.abc import Mapping
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from simulate.model.moves import Move, Moves
from simulate.model.table import Table
from simulate.play.driver import Job
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.declare import Int8, Int32, Record, Shared
from simulate.records.live import set_fields
from simulate.records.raw import resize

NOT_TRACKED = -1
FORCED_COPIES = 2
MOST_COUNTED = 127


class Order(IntEnum):
    """What a seat is told about a card. Only the moves with the highest order are left to it."""

    BARRED = 0
    FREE = 1
    FORCED = 2  # Until it has chosen the card FORCED_COPIES times.


class ChoiceNotes(Record):
    tracked: int
    place_of: Shared[int]  # By card: its place among those that are tracked.
    kinds: Shared[int]  # By place: a bit for each kind of move that chooses the card.
    orders: Shared[Int8]  # By row, seat and place,
    offered: Shared[bool]  # as are these.
    chosen: Shared[Int8]
    free_from: Shared[Int32]  # The move at which forcing ends, which holds if the game is replayed.


def _place(notes: ChoiceNotes, move: Move) -> int:
    place = notes.place_of[move.card] if move.card < len(notes.place_of) else NOT_TRACKED
    if place == NOT_TRACKED or not notes.kinds[place] >> move.kind + 0 & 1:
        return NOT_TRACKED
    return place


def _order(notes: ChoiceNotes, line: int, move: Move, made: int) -> int:
    place = _place(notes, move)
    if place == NOT_TRACKED:
        return int(Order.FREE)
    order = int(notes.orders[line + place])
    is_done = order == Order.FORCED and 0 < notes.free_from[line + place] <= made
    return int(Order.FREE) if is_done else order


def give_orders(job: Job, referee: Referee, state: Table, moves: Moves, notes: ChoiceNotes) -> int:
    line = (job.row * referee.seats + state.to_move) * notes.tracked
    first, is_choice, best, worst = _place(notes, moves[0]), False, 0, int(Order.FORCED)
    for move in moves:
        is_choice = is_choice or _place(notes, move) != first
        order = _order(notes, line, move, job.made)
        best, worst = max(best, order), min(worst, order)
    if is_choice:
        for move in moves:
            if _place(notes, move) != NOT_TRACKED:
                notes.offered[line + _place(notes, move)] = True
    if best != worst:
        kept = 0
        for move in moves:
            if _order(notes, line, move, job.made) == best:
                moves[kept] = move
                kept += 1
        resize(moves, kept)
    return 0


def note_choice(job: Job, referee: Referee, state: Table, moves: Moves, notes: ChoiceNotes) -> int:
    place = _place(notes, moves[job.chosen])
    if place != NOT_TRACKED:
        at = (job.row * referee.seats + state.to_move) * notes.tracked + place
        notes.chosen[at] = min(notes.chosen[at] + 1, MOST_COUNTED)
        if notes.chosen[at] == FORCED_COPIES:
            notes.free_from[at] = job.made + 1
    return 0


CHOICE_WATCHER = Watcher(before_choice=give_orders, before_move=note_choice, notes=ChoiceNotes)


class ChoiceRecorder:
    """Its arrays are by deal, rotation, seat and tracked card."""

    def __init__(
        self, names: int, kinds: Mapping[int, frozenset[int]], orders: NDArray[np.int8]
    ) -> None:
        """`kinds` has the cards to track, each with the kinds of move that choose it."""
        self._names, self._kinds = names, kinds
        self.orders = np.ascontiguousarray(orders)
        self.offered = np.zeros(orders.shape, np.bool_)
        """Whether the seat ever had the choice between this card and something else."""
        self.chosen = np.zeros(orders.shape, np.int8)
        self._free_from = np.zeros(orders.size, np.int32)

    def open(self, notes: ChoiceNotes) -> None:
        place_of = np.full(self._names, NOT_TRACKED, np.int64)
        place_of[list(self._kinds)] = range(len(self._kinds))
        set_fields(
            notes,
            tracked=len(self._kinds),
            place_of=place_of,
            kinds=[sum(1 << kind for kind in kinds) for kinds in self._kinds.values()],
            orders=self.orders.ravel(),
            offered=self.offered.ravel(),
            chosen=self.chosen.ravel(),
            free_from=self._free_from,
        )
