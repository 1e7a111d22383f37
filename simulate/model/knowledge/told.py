"""What everyone has been told of face-down cards: for some slots, the cards that each is not."""

from collections.abc import Callable, MutableSequence

from simulate.model.slots import CardSlots
from simulate.records.declare import Int32, Record, UInt16
from simulate.records.raw import shorts_at

NO_ROW = -1
WORD = 16  # Bits, and so cards, to a number.


class Told(Record):
    """The head of rows that lie after the state: a pile's number, a slot, and a bit by card."""

    _start: Int32
    _rows: UInt16
    _words: UInt16
    _names: UInt16

    def size(self) -> int:
        """The bytes in use."""
        return 2 * self._rows * (2 + self._words)

    def row(self, row: int) -> MutableSequence[int]:
        return shorts_at(self, self._start + 2 * row * (2 + self._words), 2 + self._words)

    def find(self, pile: CardSlots, slot: int) -> int:
        for row in range(self._rows):
            cells = self.row(row)
            if cells[0] == pile._number and cells[1] == slot:
                return row
        return NO_ROW

    def covers(self, pile: CardSlots) -> bool:
        return any(self.row(row)[0] == pile._number for row in range(self._rows))

    def rules_out(self, pile: CardSlots, slot: int, card: int) -> bool:
        if not 0 <= card < self._names:
            raise IndexError("the game has no such card")
        row = self.find(pile, slot)
        return row != NO_ROW and self.row(row)[2 + card // WORD] >> card % WORD & 1 == 1

    def tell(self, pile: CardSlots, first: int, stop: int, test: Callable[[int], object]) -> None:
        for word in range(self._words):
            passing = failing = 0
            for card in range(word * WORD, min(word * WORD + WORD, self._names)):
                if test(card):
                    passing |= 1 << card % WORD
                else:
                    failing |= 1 << card % WORD
            for slot in range(first, stop):
                self._made(pile, slot)[2 + word] |= failing if test(pile[slot]) else passing

    def blur(self, pile: CardSlots, first: int, last: int) -> None:
        """A card is to leave, from no one knows which of these slots. It takes the last's row."""
        for slot in range(first, last + 1):
            self._made(pile, slot)
        for word in range(2, 2 + self._words):
            below = self._made(pile, first)
            leaving = below[word]
            for slot in range(first + 1, last + 1):
                above = self._made(pile, slot)
                below[word] &= above[word]
                leaving &= above[word]
                below = above
            below[word] = leaving
        self._prune()

    def mix(self, pile: CardSlots) -> None:
        """Keep only what is true of every card of the pile."""
        if self.covers(pile):
            for word in range(2, 2 + self._words):
                common = (1 << WORD) - 1
                for slot in range(len(pile)):
                    common &= self._made(pile, slot)[word]
                for slot in range(len(pile)):
                    self._made(pile, slot)[word] = common
            self._prune()

    def move(self, pile: CardSlots, slot: int, to: CardSlots, to_slot: int) -> None:
        """Follow a card to a slot of `to`, or forget it if that slot is -1."""
        for row in range(self._rows):
            cells = self.row(row)
            if cells[0] == pile._number and cells[1] == slot:
                cells[0], cells[1] = to._number, max(to_slot, 0)
                for word in range(2, len(cells) * (to_slot < 0)):
                    cells[word] = 0
            else:
                cells[1] -= cells[0] == pile._number and cells[1] > slot
                cells[1] += cells[0] == to._number and cells[1] >= to_slot >= 0
        if to_slot < 0:
            self._prune()

    def _made(self, pile: CardSlots, slot: int) -> MutableSequence[int]:
        """A slot's row, which is added if it has none."""
        row = self.find(pile, slot)
        if row == NO_ROW:
            row, cells = self._rows, self.row(self._rows)
            self._rows += 1
            cells[0], cells[1] = pile._number, slot
            for word in range(2, len(cells)):
                cells[word] = 0
        return self.row(row)

    def _prune(self) -> None:
        """Drop the rows that rule nothing out."""
        kept = 0
        for row in range(self._rows):
            cells, to = self.row(row), self.row(kept)
            if any(cells[word] for word in range(2, len(cells))):
                for cell in range(len(cells)):
                    to[cell] = cells[cell]
                kept += 1
        self._rows = kept
