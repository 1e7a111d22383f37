"""Dealing cards to slots that each take only some cards, evenly among the ways that fit.

It is a random matching in a bipartite graph. Where no quick way is exactly uniform, a matching is
built greedily, mended by augmenting paths so that it never fails, and then stirred by a Markov
chain whose steps keep every matching equally likely.
"""

import numpy as np

from simulate.model.knowledge.memory import ANY_OPEN_ZONE
from simulate.model.knowledge.told import WORD
from simulate.model.streams import Stream
from simulate.records.declare import Record, Shared
from simulate.records.live import new
from simulate.records.raw import compiled_apart
from simulate.records.shapes import shape_of

NONE = -1
FEW_SLOTS, FRESH_STARTS = 8, 8
BLIND_PICKS = 12  # Before all the candidates are counted.
STIRS = 6  # Steps of the chain, for each slot and card.


class Matching(Record):
    """Slots are nodes 0 to `slots`, and cards are those from there to `nodes`."""

    slots: int
    nodes: int
    words: int
    zones: Shared[int]  # Those that a card may be in, or whose cards a slot may hold.
    values: Shared[int]  # A card's number, or a slot's offset in the state.
    ruled_out: Shared[int]  # For each slot, `words` numbers with a bit for each card.
    mates: Shared[int]
    _unmatched: Shared[int]  # Slots, and from `slots` on cards.
    _slots_left: int
    _cards_left: int
    _queue: Shared[int]
    _reached_from: Shared[int]

    def add(self, value: int, zones: int) -> None:
        self.values[self.nodes], self.zones[self.nodes] = value, zones
        self.nodes += 1

    def fits(self, slot: int, card: int) -> bool:
        name = self.values[card]
        is_ruled_out = self.ruled_out[slot * self.words + name // WORD] >> name % WORD & 1
        return self.zones[slot] & self.zones[card] != 0 and not is_ruled_out

    @compiled_apart
    def solve(self, rng: Stream) -> None:
        """Fill `mates`. A card that cannot be in any open zone is always given a slot."""
        is_plain = self._is_plain()
        if not is_plain and self.slots <= FEW_SLOTS and self._draw_independently(rng):
            return
        for node in range(self.nodes):
            self.mates[node], self._unmatched[node] = NONE, node
        self._slots_left, self._cards_left = self.slots, self.nodes - self.slots
        for card in range(self.slots, self.nodes):
            if not self.zones[card] & ANY_OPEN_ZONE:
                self._match(card, rng)
        for slot in range(self.slots):
            if self.mates[slot] == NONE:
                self._match(slot, rng)
        if not is_plain and self.nodes > self.slots:
            self._stir(rng)

    def _is_plain(self) -> bool:
        """Whether each greedy pick leaves as many ways on as any other, which makes it uniform."""
        is_remembered = False
        for card in range(self.slots, self.nodes):
            zones = self.zones[card]
            if zones & zones - 1:
                return False
            is_remembered |= zones != ANY_OPEN_ZONE
        for at in range(self.slots * self.words):
            if self.ruled_out[at] != (0 if is_remembered else self.ruled_out[at % self.words]):
                return False
        return True

    def _draw_independently(self, rng: Stream) -> bool:
        """Give each slot any card that fits, and start again on a clash. It is exactly uniform."""
        cards = self.nodes - self.slots
        for _ in range(FRESH_STARTS * (cards > 0)):
            for node in range(self.nodes):
                self.mates[node] = NONE
            slot = 0
            for _ in range(FRESH_STARTS * cards * self.slots):
                card = self.slots + rng.below(cards)
                if self.fits(slot, card):
                    if self.mates[card] != NONE:
                        break
                    self._pair(slot, card)
                    slot += 1
                    if slot == self.slots:
                        break
            if slot == self.slots and all(
                self.mates[card] != NONE or self.zones[card] & ANY_OPEN_ZONE
                for card in range(self.slots, self.nodes)
            ):
                return True
        return False

    def _pair(self, one: int, other: int) -> None:
        self.mates[one], self.mates[other] = other, one

    def _suit(self, one: int, other: int) -> bool:
        return self.fits(min(one, other), max(one, other))

    def _match(self, node: int, rng: Stream) -> None:
        """Pair a node with one of the other side. If the game has lied, it may stay alone."""
        first = self.slots if node < self.slots else 0
        left = self._cards_left if node < self.slots else self._slots_left
        picks = 0
        while left and picks < BLIND_PICKS:
            at = first + rng.below(left)
            other = self._unmatched[at]
            if self.mates[other] != NONE:  # Matched nodes are struck out as they are met.
                left -= 1
                self._unmatched[at] = self._unmatched[first + left]
            elif self._suit(node, other):
                self._pair(node, other)
                break
            else:
                picks += 1
        if node < self.slots:
            self._cards_left = left
        else:
            self._slots_left = left
        if self.mates[node] == NONE:
            found, chosen = 0, NONE
            for other in self._unmatched[first : first + left]:
                if self.mates[other] == NONE and self._suit(node, other):
                    found += 1
                    chosen = other if rng.below(found) == 0 else chosen
            if found:
                self._pair(node, chosen)
            else:
                self._augment(node, rng)

    def _augment(self, start: int, rng: Stream) -> None:
        """Search breadth first for a chain of exchanges that ends at an unmatched node."""
        first = self.slots if start < self.slots else 0
        size = self.nodes - self.slots if start < self.slots else self.slots
        for node in range(self.nodes):
            self._reached_from[node] = NONE
        self._queue[0], head, tail = start, 0, 1
        while head < tail and size:
            node, shift = self._queue[head], rng.below(size)
            head += 1
            for step in range(size):
                other = first + (shift + step) % size
                if self._reached_from[other] != NONE or not self._suit(node, other):
                    continue
                self._reached_from[other] = node
                if self.mates[other] == NONE:
                    while other != NONE:
                        node = self._reached_from[other]
                        displaced = self.mates[node]
                        self._pair(node, other)
                        other = displaced
                    return
                self._queue[tail] = self.mates[other]
                tail += 1

    def _stir(self, rng: Stream) -> None:
        """Offer a slot a card. Its own goes where that one was, or by way of a second slot."""
        cards = self.nodes - self.slots
        for _ in range(STIRS * (self.nodes + FEW_SLOTS)):
            slot, card = rng.below(self.slots), self.slots + rng.below(cards)
            own, source = self.mates[slot], self.mates[card]
            if own in (NONE, card) or not self.fits(slot, card):
                continue
            second = rng.below(2 * self.slots)
            if second >= self.slots:
                if self._takes(source, own):
                    self._put(own, source)
                    self._pair(slot, card)
            elif second not in (slot, source) and self.mates[second] != NONE:
                third = self.mates[second]
                if self.fits(second, own) and self._takes(source, third):
                    self._put(third, source)
                    self._pair(second, own)
                    self._pair(slot, card)

    def _takes(self, slot: int, card: int) -> bool:
        """A slot of NONE stands for all those of which nothing is known."""
        return self.zones[card] & ANY_OPEN_ZONE != 0 if slot == NONE else self.fits(slot, card)

    def _put(self, card: int, slot: int) -> None:
        self.mates[card] = slot
        if slot != NONE:
            self.mates[slot] = card


def new_matching(room: int, words: int) -> Matching:
    """One with space for so many cards, and as many slots."""
    by_node = ("zones", "values", "mates", "_unmatched", "_queue", "_reached_from")
    arrays = {name: np.zeros(2 * room, int) for name in by_node}
    made: Matching = new(
        shape_of(Matching), words=words, ruled_out=np.zeros(room * words, int), **arrays
    )
    return made
