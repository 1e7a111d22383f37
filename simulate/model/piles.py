"""Piles of cards. A card is its row in `rules.cards`, so copies of a card are one number.

A pile is only read here. Cards are moved by the methods of `Table`, which keep count of them.
"""

from collections.abc import Callable, Iterable, MutableSequence
from dataclasses import dataclass
from typing import Annotated, Any

from simulate.records.declare import Int16, Seen, Slots, UInt16
from simulate.records.raw import distinct, shorts_at

# Both lie beyond any deck, so looking one up in `rules.cards` is an error.
NO_CARD = 0x7FFF
HIDDEN = 0x8000  # In a view, a card that the seat cannot see: HIDDEN plus its deck's number.
SHORT_PILE = 8
MOST_SEATS = 16
EVERYONE = (1 << MOST_SEATS) - 1


class NamesCard:
    """Marks a number that is a card, or NO_CARD."""


CardNumber = Annotated[UInt16, NamesCard]


class Pile(Slots):
    """Cards in order, from the first put down to the top. Each slot knows who has seen it."""

    _room: UInt16
    _place: Int16  # Among the piles that some seat cannot see, from 1.
    _number: Int16
    _seen_by: UInt16

    @property
    def top(self) -> int:
        return self[-1]

    def names(self) -> Iterable[int]:
        """Each different card once, for looping over."""
        return distinct(self)

    def count(self, card: int) -> int:
        copies = 0
        for other in self:
            copies += other == card
        return copies

    def index(self, card: int) -> int:
        """The lowest slot that holds this card."""
        cards, found = self._cards(), len(self)
        for slot in range(len(cards)):
            found = min(found, slot if cards[slot] == card else found)
            # To read all of a short pile is quicker than to guess wrongly where to stop.
            if slot >= SHORT_PILE and found <= slot:
                break
        if found == len(cards):
            raise ValueError("that card is not in this pile")
        return found

    def is_seen(self, slot: int, seat: int) -> bool:
        return self._viewers()[slot] >> seat & 1 == 1

    def sort(self) -> None:
        """Put the cards in the deck's order, so that a shuffle does not depend on past play."""
        cards, viewers = self._cards(), self._viewers()
        gap = len(cards)
        while gap > 1:
            gap = max(1, gap // 3)
            for slot in range(gap, len(cards)):
                while slot >= gap and cards[slot - gap] > cards[slot]:
                    cards[slot - gap], cards[slot] = cards[slot], cards[slot - gap]
                    viewers[slot - gap], viewers[slot] = viewers[slot], viewers[slot - gap]
                    slot -= gap

    def _cards(self) -> MutableSequence[int]:
        return shorts_at(self, self._storage, self._size)

    def _viewers(self) -> MutableSequence[int]:
        """For each slot, a bit for each seat that knows its card."""
        return shorts_at(self, self._storage + 2 * self._room, self._size)


class Stocked:
    """Marks a pile that starts each game holding a whole deck, shuffled."""


class Brought:
    """Marks a seat's pile that starts each game holding the list that the seat brings, shuffled."""


@dataclass(frozen=True)
class Holds:
    """Marks a pile with what everyone knows of its face-down cards: `test(card)` is true."""

    test: Callable[[Any], bool]


Hand = Annotated[Pile, Seen.BY_OWNER]
# `Annotated[DrawPile, "market"]` holds the cards whose `deck` column says market.
DrawPile = Annotated[Pile, Seen.BY_NOBODY, Stocked]
OwnDeck = Annotated[Pile, Seen.BY_NOBODY, Brought]
