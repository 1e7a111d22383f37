"""What the engine keeps of a pile: its cards, who has seen each, and where it lies."""

from collections.abc import MutableSequence

from simulate.records.declare import Int16, Int32, Slots, UInt16
from simulate.records.raw import shorts_at

# Both lie beyond any deck, so looking one up in `rules.cards` is an error.
NO_CARD = 0x7FFF
HIDDEN = 0x8000  # In a view, a card that the seat cannot see: HIDDEN plus its deck's number.
MOST_SEATS = 16
EVERYONE = (1 << MOST_SEATS) - 1


class CardSlots(Slots):
    _room: UInt16
    _place: Int16  # Among the piles that some seat cannot see, from 1.
    _number: Int16
    _seen_by: UInt16
    _knowledge_at: Int32
    # For a pile that some seat sees, from its shuffle to the next choice: SHUFFLED, and then the
    # place of the pile that its last card went to.
    _dealt_to: Int16
    _owner: Int16  # A seat, or -1.

    @property
    def _is_hand(self) -> bool:
        """Only its owner sees it, so the others cannot tell which slot a card came from."""
        return self._owner >= 0 and self._seen_by == 1 << self._owner

    def _cards(self) -> MutableSequence[int]:
        return shorts_at(self, self._storage, self._size)

    def _viewers(self) -> MutableSequence[int]:
        """For each slot, a bit for each seat that knows its card."""
        return shorts_at(self, self._storage + 2 * self._room, self._size)
