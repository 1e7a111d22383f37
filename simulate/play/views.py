"""Copies of a state, and a seat's view of it."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from simulate.model.knowledge.pools import BOX, MIXED, NO_ROW, Pools
from simulate.model.memory import FEW_CARDS
from simulate.model.piles import EVERYONE, HIDDEN, Pile
from simulate.model.table import Table
from simulate.records.declare import Frozen, Ref, Shared
from simulate.records.raw import (
    LINE,
    clear_bytes,
    copy_bytes,
    copy_lines,
    copy_record,
    hide_cards,
    record_at,
)


class Secret(NamedTuple):
    offset: int
    size: int
    seen_by: int
    seen_if: int  # Its bit in `Table._also_seen`, or 0.


class HiddenPile(NamedTuple):
    offset: int
    owner: int  # MIXED if it is no seat's.


class Views(Frozen):
    """The part of the referee that knows what is secret."""

    rules: Ref[Any]
    _pile: Ref[Pile]  # Any pile, for its type.
    _piles: Shared[int]
    _hidden: Shared[HiddenPile]
    _secrets: Shared[Secret]
    _deck_of: Shared[int]
    _decks: int
    _pools_at: int
    _slots_at: int
    _room: int  # For cards, in each pile.
    _spare_at: int
    _fields_size: int  # In bytes, of a state without its cards.

    HAS_CARDS: ClassVar[bool]
    HAS_EACH: ClassVar[bool]  # Whether the items of some fields lie after the state.
    _hide: ClassVar[Callable[..., object]]
    _also_seen: ClassVar[Callable[..., int]]

    def copy(self, state: Table, to: Table) -> None:
        if not self.HAS_CARDS:
            self._copy_fields(state, to)
        elif self._room <= FEW_CARDS:
            copy_bytes(state, to, self._slots_at + 4 * self._room * len(self._piles))
        else:
            copy_lines(state, to, 0, self._pools_at + state._pools.end(state._pools._rows))
            self._copy_slots(state, to)
        to._log_at = 0
        if self.HAS_CARDS and state._pools._is_busy:
            state._pools.copy_to(to._pools, EVERYONE)

    def _copy_slots(self, state: Table, to: Table) -> None:
        cards_at, half = self._slots_at, 2 * self._room
        for offset in self._piles:
            copy_lines(state, to, cards_at, LINE)
            copy_lines(state, to, cards_at + half, LINE)
            if (rest := 2 * len(record_at(state, offset, self._pile)) - LINE) > 0:
                copy_lines(state, to, cards_at + LINE, rest)
                copy_lines(state, to, cards_at + half + LINE, rest)
            cards_at += 2 * half

    def _turn_up(self, state: Table) -> None:
        """Call when the rules have run on to a choice."""
        if self.HAS_CARDS and state._pools._has_shuffled:
            state._pools.turn_up()

    def _copy_all_but_slots(self, state: Table, to: Table) -> None:
        if self.HAS_CARDS:
            copy_bytes(state, to, self._pools_at + state._pools.end(state._pools._rows))
        else:
            self._copy_fields(state, to)

    def _copy_fields(self, state: Table, to: Table) -> None:
        if self.HAS_EACH:
            copy_bytes(state, to, self._fields_size)
        else:
            copy_record(state, to)

    def show(self, state: Table, seat: int, view: Table) -> None:
        """Make `view` what a seat can know of a state."""
        self._copy_all_but_slots(state, view)
        also_seen = self._also_seen(state, seat)
        view._viewer, view._also_seen = 1 << seat, also_seen
        for secret in self._secrets:
            if not (secret.seen_by >> seat & 1 or secret.seen_if & also_seen):
                clear_bytes(view, secret.offset, secret.size)
        if self.HAS_CARDS:
            for offset in self._piles:
                pile = record_at(state, offset, self._pile)
                if pile:
                    self._show_pile(pile, seat, record_at(view, offset, self._pile))
            if state._pools._rows or self._has_own_pool(state, seat):
                self._count_unseen(state, seat, view._pools)
            if state._pools._is_busy:
                state._pools.copy_to(view._pools, 1 << seat)
        view._hide_locals(seat)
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

    def _has_own_pool(self, state: Table, seat: int) -> bool:
        """Whether the seat knows more of some pile than that it holds the rest of the deck."""
        numbers = state._pools.numbers(seat)
        for place in range(1, len(numbers)):
            if numbers[place] != BOX:
                pile = record_at(state, self._hidden[place - 1].offset, self._pile)
                if pile and not pile._seen_by >> seat & 1:
                    return True
        return False

    def _count_unseen(self, state: Table, seat: int, pools: Pools) -> None:
        """Give a view a row of counts for each pool."""
        numbers, rows, owners = pools.numbers(seat), pools.rows_of_piles(), pools.owners_of_rows()
        if not pools._rows:
            pools.add_row()
        used = 1
        for place in range(1, len(numbers)):
            offset, owner = self._hidden[place - 1]
            pile = record_at(state, offset, self._pile)
            rows[place] = NO_ROW
            if not pile or pile._seen_by >> seat & 1:
                continue
            row = BOX if numbers[place] == BOX else used
            for earlier in range(1, place):
                if numbers[earlier] == numbers[place] and rows[earlier] != NO_ROW:
                    row = rows[earlier]
            if row == used:
                used, owners[row] = used + 1, owner
                if row == pools._rows:  # A view of a view has its rows already.
                    pools.add_row()
            rows[place], owners[row] = row, owner if owners[row] == owner else MIXED
            counts, viewers = pools.counts(row), pile._viewers()
            for slot, card in enumerate(pile._cards()):
                if card < len(counts):
                    counts[card] += ~viewers[slot] >> seat & 1
