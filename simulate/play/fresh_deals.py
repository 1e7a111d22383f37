"""Fresh deals: whole states that are made from a view, and fit all that its seat has seen."""

from collections.abc import Callable, MutableSequence
from typing import ClassVar

from simulate.model.knowledge.memory import ANY_OPEN_ZONE
from simulate.model.knowledge.pools import BOX
from simulate.model.knowledge.told import NO_ROW
from simulate.model.piles import HIDDEN
from simulate.model.streams import CHANCE, SHUFFLES, Stream
from simulate.model.table import Table
from simulate.play.hidden_values import HiddenValues
from simulate.play.matching import NONE, Matching
from simulate.records.declare import Ref, Shared, UInt16
from simulate.records.raw import (
    LANES,
    clear_bytes,
    list_copies,
    never_inline,
    record_at,
    scaled,
    shorts_at,
    wrapping,
)

MULTIPLIER = 0x5851F42D4C957F2D  # Of a linear congruential generator, which is enough for one deal.
MOST_TRIES = 5_000  # For a deal that the game calls possible. `check` tells if none is found.
Cards = MutableSequence[int]


class FreshDeals(HiddenValues):
    """The part of the referee that imagines what a seat cannot see."""

    _copies: Shared[UInt16]  # Of each card, in the draw piles.
    _ruled_out: Shared[UInt16]  # For each hidden pile, a bit for each card that it never holds.
    _matching: Ref[Matching]

    HAS_HOLDS: ClassVar[bool]
    HAS_HIDDEN_VALUES: ClassVar[bool]  # That the game has no `guess` for.
    HAS_CONDITIONS: ClassVar[bool]  # A `possible`, or a `SeenIf`.
    _guess: ClassVar[Callable[..., object]]
    _possible: ClassVar[Callable[..., object]]

    def deal_afresh(self, view: Table, world: Table, rng: Stream) -> None:
        """Make `world` a whole state that the seat to move could not tell from its view."""
        self._imagine(view, world, rng)
        if self.HAS_CONDITIONS:
            tries = 1
            while tries < MOST_TRIES and not self._meets_conditions(view, world):
                self._imagine(view, world, rng)
                tries += 1
        world._guess_sealed(self.rules, rng)

    def _meets_conditions(self, view: Table, world: Table) -> bool:
        """That a seat is not shown a secret says something too: Merlin sees all who are evil."""
        for seat in range(view.seat_count):
            if view._viewer >> seat & 1 and self._also_seen(world, seat) != view._also_seen:
                return False
        return bool(self._possible(world, self.rules))

    def _imagine(self, view: Table, world: Table, rng: Stream) -> None:
        self.copy(view, world)
        world._viewer = world._also_seen = 0
        key = rng.bits()
        world._shuffles.restart(key, SHUFFLES)
        world.chance.restart(key, CHANCE)
        if self.HAS_CARDS:
            pools = world._pools
            if not pools._rows:
                self._count_the_rest(world)
            for row in range(pools._rows):
                if row in pools.rows_of_piles()[1:]:
                    for deck in range(self._decks * (self.HAS_HOLDS or pools._is_busy)):
                        self._deal_known_slots(world, row, deck, view._viewing_seat(), rng)
                    self._deal_unseen(world, row, rng)
            pools._rows = int(pools._has_box)
        if self.HAS_HIDDEN_VALUES and view._viewer:
            self._imagine_values(view, world, rng)
        world._pools._guessing = True
        self._guess(world, self.rules, view.to_move, rng)
        world._pools._guessing = False
        self._turn_up(world)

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

    def _deal_unseen(self, world: Table, row: int, rng: Stream) -> None:
        """Deal one pool's cards. Those left over stay in its row."""
        unseen, size = world._pools.counts(row), self._room + LANES
        pool = shorts_at(world, self._spare_at, size)
        listed = list_copies(unseen, pool)
        clear_bytes(world._pools, world._pools.end(row), 2 * len(unseen))
        for deck in range(self._decks):
            cards, left = pool, listed
            if self._decks > 1:
                cards, left = shorts_at(world, self._spare_at + 2 * size, size), 0
                for card in pool[:listed]:
                    cards[left] = card
                    left += self._deck_of[card] == deck
            left = self._fill_slots(world, row, HIDDEN + deck, cards[:left], rng.bits())
            for card in cards[:left]:
                unseen[card] += 1

    def _fill_slots(self, world: Table, row: int, back: int, cards: Cards, luck: int) -> int:
        """Deal to a pool's slots that show this back. So many cards are then left, at the start."""
        rows, left = world._pools.rows_of_piles(), len(cards)
        for place in range(1, len(rows)):
            if rows[place] == row:
                slots = record_at(world, self._hidden[place - 1].offset, self._pile)._cards()
                for slot in range(len(slots)):
                    if slots[slot] == back:
                        if not left:
                            raise ValueError("a view has more unseen slots than unseen cards")
                        luck = wrapping(1, luck, MULTIPLIER)
                        pick, left = scaled(luck, left), left - 1
                        slots[slot], cards[pick] = cards[pick], cards[left]
        return left

    def _deal_known_slots(self, world: Table, row: int, deck: int, seat: int, rng: Stream) -> None:
        """Deal first to those slots of a pool that take only some cards."""
        never_inline()
        matching, unseen = self._matching, world._pools.counts(row)
        matching.nodes, zones = 0, 0
        for place, pile in enumerate(self._hidden):
            if world._pools.rows_of_piles()[place + 1] == row:
                zones |= self._add_known_slots(world, pile.offset, place, deck, seat)
        matching.slots = matching.nodes
        if not matching.slots:
            return
        if zones > ANY_OPEN_ZONE:
            pairs = world._pools.memory(seat).pairs()
            # A card that may have been seen again since is one only if a copy is left over.
            for is_unsure in range(2):
                for at in range(0, len(pairs), 2):
                    card, where = pairs[at], pairs[at + 1]
                    is_due = where & ANY_OPEN_ZONE == is_unsure and where & zones & ~ANY_OPEN_ZONE
                    if is_due and unseen[card] and self._deck_of[card] == deck:
                        unseen[card] -= 1
                        matching.add(card, where)
        for card in range(len(unseen)):
            if self._deck_of[card] == deck:
                for _ in range(unseen[card]):
                    matching.add(card, ANY_OPEN_ZONE)
                unseen[card] = 0
        matching.solve(rng)
        for node in range(matching.slots, matching.nodes):
            if matching.mates[node] == NONE:
                unseen[matching.values[node]] += 1
            else:
                slot = shorts_at(world, matching.values[matching.mates[node]], 1)
                slot[0] = matching.values[node]

    def _add_known_slots(self, world: Table, offset: int, place: int, deck: int, seat: int) -> int:
        """Add a pile's slots to the matching, if anything is known of them. Returns their zones."""
        matching, told = self._matching, world._pools._told
        pile, words = record_at(world, offset, self._pile), matching.words
        holds = self._ruled_out[place * words : (place + 1) * words]
        is_restricted, is_told, found = any(holds), told.covers(pile), 0
        remembers = world._pools._remembering >> seat & 1
        for slot in range(len(pile) * bool(is_restricted or is_told or remembers)):
            zone = world._pools.memory(seat).zones(pile)[slot] if remembers else 0
            row = told.find(pile, slot) if is_told else NO_ROW
            if pile[slot] == HIDDEN + deck and (is_restricted or zone or row != NO_ROW):
                for word in range(words):
                    bits = holds[word] | (0 if row == NO_ROW else told.row(row)[2 + word])
                    matching.ruled_out[matching.nodes * words + word] = bits
                is_open = not (zone and world._pools.memory(seat).closed >> zone & 1)
                matching.add(offset + pile._storage + 2 * slot, 1 << zone | is_open)
                found |= 1 << zone
        return found
