"""Each series of a game, read as the first move of every turn is chosen."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from simulate.model.moves import Moves
from simulate.model.table import Table
from simulate.model.variant import Variant
from simulate.play.driver import Job
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.declare import Record, Shared
from simulate.records.live import set_fields

TURNS = (*range(100), *range(100, 1000, 10), *range(1000, 10_001, 100))
"""The turns that are read: further apart in a long game, so that memory is bounded."""
_SLOTS = np.full(TURNS[-1] + 1, -1)
_SLOTS[list(TURNS)] = range(len(TURNS))


class SeriesNotes(Record):
    """One thread's notes. The readings are shared, and each game has its own row of them."""

    slots: Shared[int]  # Each turn's place in TURNS, or -1.
    numbers: Shared[int]  # The series of each source,
    seats: Shared[int]  # and its seat.
    values: Shared[float]  # By slot, source and row.
    reached: Shared[bool]  # By slot and row.
    turn: int  # Of the move before this one.


def read_series(job: Job, referee: Referee, state: Table, moves: Moves, notes: SeriesNotes) -> int:
    if job.made > 0 and state.turns == notes.turn:
        return 0
    notes.turn = state.turns
    if 0 <= state.turns < len(notes.slots) and notes.slots[state.turns] >= 0:
        slot, rows, sources = notes.slots[state.turns], len(job.game), len(notes.numbers)
        notes.reached[slot * rows + job.row] = True
        for source in range(sources):
            value = referee.series(state, notes.numbers[source], notes.seats[source])
            notes.values[(slot * sources + source) * rows + job.row] = value
    return 0


SERIES_WATCHER = Watcher(read_series, notes=SeriesNotes)


def sources_of(variant: Variant) -> list[tuple[int, int]]:
    """The series and the seat of each number that is read in a turn."""
    return [
        (number, seat)
        for number, series in enumerate(variant.layout.series)
        for seat in range(variant.seats if series.by_seat else 1)
    ]


class SeriesReadings:
    """What the watcher read in so many games."""

    def __init__(self, variant: Variant, games: int) -> None:
        self._numbers, self._seats = np.array(sources_of(variant)).T.copy()
        # Zeros take no memory until they are written, so turns that no game reaches are free.
        self._values = np.zeros((len(TURNS), len(self._numbers), games))
        self._reached = np.zeros((len(TURNS), games), np.bool_)

    def open(self, notes: SeriesNotes) -> None:
        """Make a thread's notes write here."""
        values, reached = self._values.ravel(), self._reached.ravel()
        set_fields(notes, slots=_SLOTS, numbers=self._numbers, seats=self._seats)
        set_fields(notes, values=values, reached=reached)

    def by_turn(self, number: int) -> Iterator[tuple[int, NDArray[np.float64]]]:
        """Each turn, with the values by seat and game: NaN in games that did not reach it."""
        sources = self._numbers == number
        for slot in np.flatnonzero(self._reached.any(axis=1)):
            yield TURNS[slot], np.where(self._reached[slot], self._values[slot, sources], np.nan)
