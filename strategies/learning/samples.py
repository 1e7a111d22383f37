"""Views and moves from sample games, as arrays. Each view's own seat comes first in its paths."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate import NO_CARD, Move, Pile
from simulate.model.variant import Variant
from simulate.play.arrays import dtype_of
from simulate.records.raw import place_at
from simulate.records.shapes import HEAD, shape_of
from strategies.learning.cells import ALWAYS, Cell, Numbers, cells_of

MOST_VIEWS = 12_000
MOST_BYTES = 1 << 25
MOST_SLOTS = 48  # That are kept of each pile.
MOVE_TYPE = dtype_of(shape_of(Move))
Values = NDArray[Any]


class Samples:
    """Note them all before reading any. A choice is a view in which the seat had to move."""

    def __init__(self, variant: Variant) -> None:
        self.variant, self.pool_rows = variant, 0
        self._by_seat = [cells_of(variant, seat) for seat in range(variant.seats)]
        self.cells = self._by_seat[0]
        self._choices: list[list[bytes]] = [[] for _ in self._by_seat]
        self._moves: list[list[bytes]] = [[] for _ in self._by_seat]
        self._later_views: list[list[bytes]] = [[] for _ in self._by_seat]
        self._view_size, self._move_bytes = variant.layout.size, 0
        self._slots_at = self._view_size + (shape_of(Numbers).size if variant.game.inputs else 0)
        # The piles' slots lie far apart, after the state. A sample has the first few of each.
        state, self._slots = variant.new_state(), min(MOST_SLOTS, variant.room)
        self._piles = [cell.offset for cell in self.cells.values() if cell.is_pile]
        starts = [at + place_at(state, at, shape_of(Pile))._storage for at in self._piles]
        self._slot_bytes = np.add.outer(starts, range(2 * self._slots)).astype(int).ravel()
        self._size = self._slots_at + len(self._slot_bytes)
        self._room = min(MOST_VIEWS, max(100, MOST_BYTES // self._size))

    @property
    def is_full(self) -> bool:
        return self._room <= 0

    def note(self, view: Any, seat: int, numbers: Any, moves: Any = None) -> None:
        """Note a view with its moves, or with none if it is where a tried move led."""
        if self.is_full:
            return
        self._room -= 1
        self.pool_rows = max(self.pool_rows, view._pools._rows)
        sample = bytes(view._block.bytes[: self._view_size])
        sample += numbers._block.bytes[: self._slots_at - self._view_size]
        sample += np.frombuffer(view._block.bytes, np.uint8)[self._slot_bytes].tobytes()
        (self._later_views if moves is None else self._choices)[seat].append(sample)
        if moves is not None:
            size = len(moves) * MOVE_TYPE.itemsize * (self._move_bytes < MOST_BYTES)
            self._moves[seat].append(bytes(moves._block.bytes[HEAD : HEAD + size]))
            self._move_bytes += size

    @cached_property
    def moves(self) -> Values:
        return np.frombuffer(b"".join(b"".join(own) for own in self._moves), MOVE_TYPE)

    @cached_property
    def choice_of_move(self) -> Values:
        counts = [len(moves) // MOVE_TYPE.itemsize for own in self._moves for moves in own]
        return np.repeat(np.arange(len(counts)), counts)

    def is_used(self, path: str) -> bool:
        """Whether it is ever other than zero."""
        return any(self._used[self._bytes(cells[path])].any() for cells in self._by_seat)

    def values(self, path: str, *, in_choices: bool = False) -> Values:
        """In the order of play, seat by seat. A place beyond the end of its list has none."""
        return np.concatenate([self._read(*one) for one in self._each_seat(path, in_choices)])

    def padded(self, path: str, filler: int) -> Values:
        """A whole number for each choice, which is `filler` beyond the end of its list."""
        parts = []
        for table, cell in self._each_seat(path, True):
            values = self._read(table, cell._replace(length_at=ALWAYS))
            parts.append(np.where(self._is_there(table, cell), values, filler))
        return np.concatenate(parts)

    def cards(self, path: str) -> Values:
        """For each choice, the first cards of a pile. NO_CARD stands for any that is not seen."""
        parts = []
        for table, cell in self._each_seat(path, True):
            start = self._slots_at + 2 * self._slots * self._piles.index(cell.offset)
            parts.append(table[:, start : start + 2 * self._slots].view(np.uint16))
        sizes = self.padded(f"len({path})", 0)
        cards = np.concatenate(parts)[:, : sizes.max(initial=0)].clip(0, NO_CARD)
        return np.where(np.arange(cards.shape[1]) < sizes[:, None], cards, NO_CARD)

    def is_unseen(self, path: str) -> bool:
        """Whether a pile had cards in some choice, and the seat surely never saw one."""
        is_short = 0 < self.padded(f"len({path})", 0).max(initial=0) <= self._slots
        return is_short and bool((self.cards(path) == NO_CARD).all())

    @cached_property
    def _tables(self) -> list[Values]:
        return [
            np.frombuffer(b"".join(choices + later), np.uint8).reshape(-1, self._size)
            for choices, later in zip(self._choices, self._later_views, strict=True)
        ]

    @cached_property
    def _used(self) -> Any:
        return np.any([table.any(axis=0) for table in self._tables], axis=0)

    def _each_seat(self, path: str, in_choices: bool) -> list[tuple[Values, Cell]]:
        own = zip(self._tables, self._choices, self._by_seat, strict=True)
        return [
            (table[: len(choices)] if in_choices else table, cells[path])
            for table, choices, cells in own
        ]

    def _bytes(self, cell: Cell) -> slice:
        start = cell.offset + self._view_size * cell.is_extra
        return slice(start, start + cell.shape.size)

    def _is_there(self, table: Values, cell: Cell) -> Values:
        if cell.length_at == ALWAYS:
            return np.ones(len(table), bool)
        start = cell.length_at + self._view_size * cell.is_extra
        return table[:, start : start + HEAD].view("q")[:, 0] > cell.place

    def _read(self, table: Values, cell: Cell) -> Values:
        values: Values = table[:, self._bytes(cell)].view(cell.shape.code)[:, 0]
        if cell.length_at != ALWAYS:
            values = values[self._is_there(table, cell)]
        if cell.shape.code in "fd":
            return values[np.isfinite(values)].astype(np.float64)
        return values.astype(np.int64)
