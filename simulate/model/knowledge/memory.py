"""What one seat remembers of cards that it saw, and can no longer see.

The slots that it cannot tell apart are a zone: a layer of a deck, or a rival's hand. A slot keeps
its zone when its card moves unseen. Each remembered card has a bit for each zone that it may be in,
and a closed zone holds remembered cards only. All of it follows from what the seat has seen, so
it goes into the seat's view as it is.
"""

from collections.abc import MutableSequence

from simulate.model.slots import CardSlots
from simulate.records.declare import Int32, Record
from simulate.records.raw import longs_at, shorts_at

ZONES = 31  # Zone 0 is for slots of which nothing is remembered.
ANY_OPEN_ZONE = 1  # The bit of a card that may have been seen again, or gone back to the box.
HEAD_BYTES = 80


class Memory(Record):
    """The head of some tables, in this order.

    1. The number of slots in each zone.
    2. Pairs of a remembered card and its zones.
    3. For each pile, the zone of each slot.
    """

    count: Int32  # Of remembered cards.
    closed: Int32  # A bit for each closed zone.
    room: Int32

    def sizes(self) -> MutableSequence[int]:
        return shorts_at(self, 16, ZONES)

    def pairs(self) -> MutableSequence[int]:
        return longs_at(self, HEAD_BYTES, 2 * self.count)

    def zones_at(self, number: int) -> int:
        """Where the zones of the pile of this number start."""
        return HEAD_BYTES + self.room * (8 + 2 * number)

    def zones(self, pile: CardSlots) -> MutableSequence[int]:
        """With room for one more slot than the pile has, if it can grow."""
        return shorts_at(self, self.zones_at(pile._number), min(pile._size + 1, self.room))

    def free_zone(self) -> int:
        """The first zone that has no slot, or 0 if all have."""
        sizes = self.sizes()
        for zone in range(1, ZONES):
            if not sizes[zone]:
                return zone
        return 0

    def add(self, card: int, zone: int) -> None:
        if self.count == self.room:
            # Cards that may have been seen again can pile up. Without them no zone is closed.
            self.closed = 0
            self.prune()
        if self.count < self.room:
            self.count += 1
            pairs = self.pairs()
            pairs[len(pairs) - 2], pairs[len(pairs) - 1] = card, 1 << zone

    def sort_from(self, first: int) -> None:
        """Put the last cards, which share a zone, in an order that says nothing of their slots."""
        pairs = self.pairs()
        for at in range(2 * first + 2, len(pairs), 2):
            while at > 2 * first and pairs[at - 2] > pairs[at]:
                pairs[at - 2], pairs[at] = pairs[at], pairs[at - 2]
                at -= 2

    def spread(self, zones: int, more: int) -> None:
        """Any card that may be in one of `zones` may also be in those of `more`."""
        pairs = self.pairs()
        for at in range(1, len(pairs), 2):
            if pairs[at] & zones:
                pairs[at] |= more

    def leave(self, zone: int) -> None:
        """Take one slot out of a zone."""
        if zone:
            sizes = self.sizes()
            sizes[zone] -= 1
            if not sizes[zone]:
                self.drop(zone)

    def drop(self, zone: int) -> None:
        pairs = self.pairs()
        for at in range(1, len(pairs), 2):
            pairs[at] &= ~(1 << zone)
        self.closed &= ~(1 << zone)
        self.prune()

    def see(self, card: int, zone: int) -> None:
        """A slot of this zone turns out to hold this card."""
        pairs, seen = self.pairs(), -1
        for at in range(0, len(pairs) * (zone > 0), 2):
            could_be = pairs[at] == card and pairs[at + 1] >> zone & 1
            if could_be and (seen < 0 or pairs[at + 1] & ~pairs[seen + 1] == 0):
                seen = at
        if seen >= 0:
            # It may have been another copy, and then the one that is struck out took its place.
            zones = pairs[seen + 1]
            for at in range(0, len(pairs), 2):
                if pairs[at] == card and pairs[at + 1] >> zone & 1:
                    pairs[at + 1] |= zones
            pairs[seen + 1] = 0 if self.closed >> zone & 1 else zones | ANY_OPEN_ZONE
            self.prune()
        self.leave(zone)

    def prune(self) -> None:
        """Forget the cards that could be wherever a card that was never seen could be."""
        pairs, kept = self.pairs(), 0
        for at in range(0, len(pairs), 2):
            zones = pairs[at + 1]
            if zones & self.closed or (zones and not zones & ANY_OPEN_ZONE):
                pairs[kept], pairs[kept + 1] = pairs[at], zones
                kept += 2
        self.count = kept // 2

    def is_sure_of(self, zones: int) -> bool:
        """Whether the seat knows just which cards these zones hold between them."""
        pairs = self.pairs()
        return not zones & ~self.closed and not any(
            pairs[at] & zones and pairs[at] & ANY_OPEN_ZONE for at in range(1, len(pairs), 2)
        )

    def copies_within(self, card: int, zones: int) -> int:
        """The remembered copies of a card that can be nowhere but in these zones."""
        pairs, copies = self.pairs(), 0
        for at in range(0, len(pairs), 2):
            copies += pairs[at] == card and pairs[at + 1] & ~zones == 0
        return copies
