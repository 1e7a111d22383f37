"""Piles of cards. A card is its row in `rules.cards`, so copies of a card are one number.

A pile is only read here. Cards are moved by the methods of `Table`, which keep count of them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from simulate.model.knowledge.tracking import Knowledge
from simulate.model.slots import EVERYONE as EVERYONE
from simulate.model.slots import HIDDEN as HIDDEN
from simulate.model.slots import MOST_SEATS as MOST_SEATS
from simulate.model.slots import NO_CARD as NO_CARD
from simulate.model.slots import CardSlots
from simulate.records.declare import Seen, UInt16
from simulate.records.raw import distinct, first_slot, place_at
from simulate.records.shapes import shape_of

KNOWLEDGE = shape_of(Knowledge)


class NamesCard:
    """Marks a number that is a card, or NO_CARD."""


CardNumber = Annotated[UInt16, NamesCard]


class Pile(CardSlots):
    """Cards in order, from the first put down to the top. Each slot knows who has seen it."""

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
        if (found := first_slot(self._cards(), card)) == len(self):
            raise ValueError("that card is not in this pile")
        return found

    def is_seen(self, slot: int, seat: int) -> bool:
        return self._viewers()[slot] >> seat & 1 == 1

    def could_be(self, slot: int, card: int) -> bool:
        """Whether a slot could hold this card, by what everyone has seen or been told of it."""
        held, slot = self[slot], slot % len(self)
        if self._viewers()[slot] == EVERYONE:
            return held == card
        return not self._knowledge()._told.rules_out(self, slot, card)

    def sort(self) -> None:
        """Put the cards in the deck's order, so that a shuffle does not depend on past play."""
        cards, viewers = self._cards(), self._viewers()
        gap, knowledge = len(cards), self._knowledge()
        if knowledge._is_busy:
            knowledge.note_reorder(self, False)
        while gap > 1:
            gap = max(1, gap // 3)
            for slot in range(gap, len(cards)):
                while slot >= gap and cards[slot - gap] > cards[slot]:
                    cards[slot - gap], cards[slot] = cards[slot], cards[slot - gap]
                    viewers[slot - gap], viewers[slot] = viewers[slot], viewers[slot - gap]
                    slot -= gap
        if knowledge._is_busy:
            knowledge.note_sorted(self)

    def _knowledge(self) -> Knowledge:
        found: Knowledge = place_at(self, self._knowledge_at, KNOWLEDGE)
        return found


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
