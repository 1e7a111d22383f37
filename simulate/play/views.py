"""Copies of a state, a seat's view of it, and fresh deals of the cards that a view hides."""

from collections.abc import Callable, MutableSequence
from typing import Any, ClassVar, NamedTuple

from simulate.model.piles import HIDDEN, Pile
from simulate.model.pools import BOX, MIXED, NO_ROW, Pools
from simulate.model.streams import CHANCE, SHUFFLES, Stream
from simulate.model.table import Table
from simulate.records.declare import Frozen, Ref, Shared, UInt16
from simulate.records.raw import (
    clear_bytes,
    copy_bytes,
    copy_record,
    hide_cards,
    record_at,
    shorts_at,
)

SMALL_STATE = 4096  # In bytes. Up to this, copying all the slots is quicker than those in use.
FEW_COPIES = 3


class Secret(NamedTuple):
    offset: int
    size: int
    seen_by: int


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
    _copies: Shared[UInt16]  # Of each card, in the draw piles.
    _deck_of: Shared[int]
    _decks: int
    _restricted: Shared[int]  # The piles that hold only some cards.
    _holds: Shared[bool]  # For each of those, and each card.
    _room: int
    _pools_at: int
    _spare_at: int

    HAS_CARDS: ClassVar[bool]
    _hide: ClassVar[Callable[..., object]]
    _guess: ClassVar[Callable[..., object]]

    def copy(self, state: Table, to: Table) -> None:
        if self.HAS_CARDS and self._spare_at <= SMALL_STATE:
            copy_bytes(state, to, self._spare_at)
        else:
            self._copy_all_but_slots(state, to)
            for offset in self._piles:
                pile = record_at(state, offset, self._pile)
                if pile:
                    _copy_run(state, to, offset + pile._storage, len(pile))
                    _copy_run(state, to, offset + pile._storage + 2 * pile._room, len(pile))
        to._log_at = 0

    def _copy_all_but_slots(self, state: Table, to: Table) -> None:
        if self.HAS_CARDS:
            copy_bytes(state, to, self._pools_at + state._pools.end(state._pools._rows))
        else:
            copy_record(state, to)

    def show(self, state: Table, seat: int, view: Table) -> None:
        """Make `view` what a seat can know of a state."""
        self._copy_all_but_slots(state, view)
        for secret in self._secrets:
            if not secret.seen_by >> seat & 1:
                clear_bytes(view, secret.offset, secret.size)
        if self.HAS_CARDS:
            for offset in self._piles:
                pile = record_at(state, offset, self._pile)
                if pile:
                    self._show_pile(pile, seat, record_at(view, offset, self._pile))
            if state._pools._rows or self._has_own_pool(state, seat):
                self._count_unseen(state, seat, view._pools)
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
                if card < HIDDEN:
                    counts[card] += ~viewers[slot] >> seat & 1

    def deal_afresh(self, view: Table, world: Table, rng: Stream) -> None:
        """Make `world` a whole state that the seat to move could not tell from its view."""
        self.copy(view, world)
        key = rng.bits()
        world._shuffles.restart(key, SHUFFLES)
        world.chance.restart(key, CHANCE)
        if self.HAS_CARDS:
            pools = world._pools
            if not pools._rows:
                self._count_the_rest(world)
            for row in range(pools._rows):
                for deck in range(self._decks * (row in pools.rows_of_piles()[1:])):
                    self._deal_unseen(world, row, deck, rng)
            pools._rows = int(pools._has_box)
        world._pools._guessing = True
        self._guess(world, self.rules, view.to_move, rng)
        world._pools._guessing = False
        world._guess_sealed(self.rules, rng)

    def _count_the_rest(self, world: Table) -> None:
        """Make one pool of all the cards that cannot be seen."""
        pools = world._pools
        pools._rows = 1
        unseen, rows = pools.counts(BOX), pools.rows_of_piles()
        for card in range(min(len(unseen), len(self._copies))):
            unseen[card] = self._copies[card]
        for offset in self._piles:
            for card in record_at(world, offset, self._pile)._cards():
                if card < HIDDEN:
                    unseen[card] -= unseen[card] > 0
        for place in range(len(rows)):
            rows[place] = BOX

    def _deal_unseen(self, world: Table, row: int, deck: int, rng: Stream) -> None:
        """Deal one deck's cards of one pool. Those left over stay in the row."""
        unseen, rows = world._pools.counts(row), world._pools.rows_of_piles()
        cards, left = shorts_at(world, self._spare_at, self._room + FEW_COPIES), 0
        for card, copies in enumerate(unseen):
            if self._decks == 1 or self._deck_of[card] == deck:
                # Writing a few too many spares the processor a guess at each count.
                run = cards[left : left + FEW_COPIES]
                for copy in range(FEW_COPIES):
                    run[copy] = card
                if copies > FEW_COPIES:
                    for place in range(left + FEW_COPIES, left + copies):
                        cards[place] = card
                left, unseen[card] = left + copies, 0
        # Piles that hold only some cards go first, or the others could take all of those.
        for restricted, offset in enumerate(self._restricted):
            pile = record_at(world, offset, self._pile)
            if rows[pile._place] == row:
                left = self._deal_restricted(pile._cards(), restricted, deck, cards, left, rng)
        for place in range(1, len(rows)):
            if rows[place] == row:
                slots = record_at(world, self._hidden[place - 1].offset, self._pile)._cards()
                for slot in range(len(slots)):
                    if slots[slot] == HIDDEN + deck:
                        pick = rng.below(left)
                        left -= 1
                        slots[slot], cards[pick] = cards[pick], cards[left]
        for place in range(left):
            unseen[cards[place]] += 1

    def _deal_restricted(
        self,
        slots: MutableSequence[int],
        restricted: int,
        deck: int,
        cards: MutableSequence[int],
        left: int,
        rng: Stream,
    ) -> int:
        """Fill a pile from the first `left` of `cards`, and return how many are then left."""
        for slot in range(len(slots)):
            if slots[slot] == HIDDEN + deck:
                pick, fitting = -1, 0
                for place in range(left):
                    if self._holds[restricted * len(self._copies) + cards[place]]:
                        fitting += 1
                        pick = place if rng.below(fitting) == 0 else pick
                if fitting:
                    left -= 1
                    slots[slot], cards[pick] = cards[pick], cards[left]
        return left


def _copy_run(state: Table, to: Table, offset: int, slots: int) -> None:
    copy_bytes(record_at(state, offset, state._pools), record_at(to, offset, to._pools), 2 * slots)
