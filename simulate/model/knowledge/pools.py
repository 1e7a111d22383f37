"""What each seat knows about the cards that it cannot see, and the cards in the box.

A pool is a group of piles whose unseen cards a seat knows in all, but not slot by slot. Two piles
share a pool, for a seat, once a card has passed between them unseen by that seat.
"""

from collections.abc import MutableSequence

from simulate.model.slots import HIDDEN
from simulate.records.declare import Int32, Record, UInt16
from simulate.records.raw import longs_at, shorts_at

BOX = 0  # The box's place among the hidden piles, the number of its pool, and its row of counts.
NO_ROW = MIXED = 0xFFFF
MOST_POOLS = 0xFFFF


class Pools(Record):
    """The head of some tables of 16-bit numbers that lie after the state, in this order.

    1. For each seat and hidden pile, the number of its pool.
    2. In a view, each hidden pile's row of counts, and then the seat that owns each row.
    3. Rows of counts by card. The first is the box, and a view has one for each other pool.

    Where the box is empty and a seat's unseen cards are all one pool, no row is in use: those
    cards are simply the rest of the deck.
    """

    _start: Int32
    _directory: Int32  # Where each seat's piles are listed.
    _tracked: UInt16  # A bit for each seat whose pools are kept.
    _seats: UInt16
    _places: UInt16  # The hidden piles, and the box.
    _own_piles: UInt16  # Of each seat.
    _names: UInt16
    _rows: UInt16  # In use.
    _newest: UInt16
    _has_box: bool  # Whether the first row is in use in a whole state too.
    _guessing: bool  # A game's `guess` may bring in a card that a fresh deal has put elsewhere.

    def numbers(self, seat: int) -> MutableSequence[int]:
        return shorts_at(self, self._start + 2 * seat * self._places, self._places)

    def rows_of_piles(self) -> MutableSequence[int]:
        return self.numbers(self._seats)

    def owners_of_rows(self) -> MutableSequence[int]:
        return self.numbers(self._seats + 1)

    def counts(self, row: int) -> MutableSequence[int]:
        return shorts_at(self, self.end(row), self._names)

    def end(self, rows: int) -> int:
        """Where so many rows of counts end."""
        return self._start + 2 * ((self._seats + 2) * self._places + rows * self._names)

    def add_row(self) -> int:
        counts = self.counts(self._rows)
        for card in range(len(counts)):
            counts[card] = 0
        self._rows += 1
        return self._rows - 1

    def in_box(self, card: int) -> int:
        if not 0 <= card < self._names:
            raise IndexError("the game has no such card")
        return self.counts(BOX)[card] if self._rows else 0

    def take(self, card: int) -> None:
        if self.in_box(card):
            self.counts(BOX)[card] -= 1
        elif not self._guessing:
            raise ValueError(
                "the box has no copy of this card left. A card's `count` is all that there are, "
                "and a DrawPile starts with its own"
            )

    def give_back(self, card: int, source: int, watchers: int) -> None:
        if not self._rows:
            self.add_row()
        self._has_box = True
        if card < HIDDEN:
            self.counts(BOX)[card] += 1
        for seat in range(self._seats):
            if (self._tracked & ~watchers) >> seat & 1 and self.numbers(seat)[source] != BOX:
                self.join(seat, source, BOX)

    def join(self, seat: int, place: int, other: int) -> None:
        numbers = self.numbers(seat)
        kept, dropped = min(numbers[place], numbers[other]), max(numbers[place], numbers[other])
        for each in range(len(numbers)):
            if numbers[each] == dropped:
                numbers[each] = kept

    def owned(self, seat: int, card: int) -> int:
        copies = 0
        for number in range(self._own_piles):
            for other in self._own_cards(seat, number):
                copies += other == card
        for row in range(1, self._rows):
            if self.owners_of_rows()[row] == seat:
                copies += self.counts(row)[card]
        return copies

    def count_owned(self, seat: int, counts: MutableSequence[int]) -> None:
        """Add `owned` for every card to `counts`, in one pass."""
        for number in range(self._own_piles):
            for card in self._own_cards(seat, number):
                if card < HIDDEN:
                    counts[card] += 1
        for row in range(1, self._rows):
            if self.owners_of_rows()[row] == seat:
                for card, copies in enumerate(self.counts(row)):
                    counts[card] += copies

    def _own_cards(self, seat: int, number: int) -> MutableSequence[int]:
        """The directory gives where each pile keeps its size, and where its cards lie."""
        if not 0 <= seat < self._seats:
            raise IndexError("there is no such seat at this table")
        entry = longs_at(self, self._directory + 8 * (seat * self._own_piles + number), 2)
        return shorts_at(self, entry[1], longs_at(self, entry[0], 1)[0])
