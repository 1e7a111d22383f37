"""How often the players take or play each card, and how often they could."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from simulate.model.moves import Moves
from simulate.model.table import LOG_WIDTH, NO_PILE, NOBODY, Event, Table
from simulate.model.variant import Variant
from simulate.play.driver import Job
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.declare import Record, Shared
from simulate.records.live import set_fields
from simulate.records.raw import longs_at


class Take(IntEnum):
    OFFERED = 0  # Moves that name it,
    NAMED = 1  # and those of them that were made.
    GAINED = 2  # Times that it came to a seat from nobody, other than by a draw.
    PLAYED = 3


TAKES = len(Take)


class TakeNotes(Record):
    names: int
    owners: Shared[int]  # By pile.
    counts: Shared[int]  # By card and Take. Each thread has its own.
    dealt: int  # The length of the log before the first move.


def note_move(job: Job, referee: Referee, state: Table, moves: Moves, notes: TakeNotes) -> int:
    if job.made == 0:
        notes.dealt = state._logged
    for index in range(len(moves)):
        card = moves[index].card
        if card < notes.names:
            notes.counts[card * TAKES + Take.OFFERED] += 1
            notes.counts[card * TAKES + Take.NAMED] += index == job.chosen
    return 0


def note_log(job: Job, referee: Referee, state: Table, moves: Moves, notes: TakeNotes) -> int:
    for number in range(notes.dealt if job.made else state._logged, state._logged):
        entry = longs_at(state, state._log_at + 4 * LOG_WIDTH * number, LOG_WIDTH)
        event, card, source, target = entry[0], entry[1], entry[2], entry[3]
        if event == Event.PLAYED:
            notes.counts[card * TAKES + Take.PLAYED] += 1
        elif event == Event.MOVED and notes.owners[target] != NOBODY:
            is_new = source == NO_PILE or notes.owners[source] == NOBODY
            notes.counts[card * TAKES + Take.GAINED] += is_new
    return 0


TAKES_WATCHER = Watcher(note_move, note_log, TakeNotes, logged=True)


class TakeCounts:
    def __init__(self, variant: Variant) -> None:
        self._names, self._owners = len(variant.rows), [one.owner for one in variant.layout.piles]
        self._parts: list[NDArray[np.int64]] = []

    def open(self, notes: TakeNotes) -> None:
        """Make a thread's notes write here."""
        self._parts.append(np.zeros((self._names, TAKES), np.int64))
        set_fields(notes, names=self._names, owners=self._owners, counts=self._parts[-1].ravel())

    @property
    def counts(self) -> NDArray[np.int64]:
        """By card and Take."""
        return sum(self._parts[1:], self._parts[0])
