"""Keeping what each seat knows up to date as cards move.

A seat remembers a card only where its pools do not already say as much, so most games need no
more than pools.
"""

from simulate.model.knowledge.memory import ANY_OPEN_ZONE, HEAD_BYTES, ZONES, Memory
from simulate.model.knowledge.pools import BOX, MOST_POOLS, Pools
from simulate.model.knowledge.told import Told
from simulate.model.slots import EVERYONE, CardSlots
from simulate.records.declare import Int32, UInt16
from simulate.records.raw import (
    clear_bytes,
    compiled_apart,
    copy_bytes,
    copy_run,
    longs_at,
    place_at,
    seldom_called,
)
from simulate.records.shapes import shape_of

SHUFFLED = -1
MEMORY, SLOTS = shape_of(Memory), shape_of(CardSlots)


class Knowledge(Pools):
    """Each method that notes a change is called just before the cards themselves are changed."""

    _is_busy: bool  # Whether even a face-up move has to be noted.
    _has_shuffled: bool  # Some pile is face down until the next choice.
    _is_forgetful: bool  # No player could use a memory, so none is kept.
    _remembering: UInt16  # A bit for each seat whose memory is in use.
    _piles: UInt16
    _piles_at: Int32  # Where each pile's offset is listed.
    _memories_at: Int32
    _memory_size: Int32
    _told: Told

    def memory(self, seat: int) -> Memory:
        found: Memory = place_at(self, self._memories_at + seat * self._memory_size, MEMORY)
        return found

    def pile(self, number: int) -> CardSlots:
        offset = longs_at(self, self._piles_at, self._piles)[number]
        found: CardSlots = place_at(self, offset, SLOTS)
        return found

    def note_pass(self, pile: CardSlots, slot: int, to: CardSlots, is_private: bool) -> None:
        """A card goes onto `to`. With `is_private`, those who cannot see it miss its slot too."""
        seldom_called()
        before = pile._viewers()[slot]
        # Whoever saw a pile before its shuffle knows which cards leave it, taken together.
        joining = self._note_pools(pile._place, to, before | pile._seen_by)
        # Most moves end here, so all the rest is out of line.
        is_lost_to_sight = before & self._tracked & ~to._seen_by and to._seen_by
        if joining or self._is_busy or (is_lost_to_sight and not self._is_forgetful):
            self._follow(pile, slot, to, joining, is_private)

    def _follow(
        self, pile: CardSlots, slot: int, to: CardSlots, joining: int, is_private: bool
    ) -> None:
        seldom_called()
        self._join_pools(pile._place, to, joining)
        if pile._dealt_to and to._place:
            for seat in range(self._seats * (pile._dealt_to > 0)):
                if (self._tracked & ~to._seen_by) >> seat & 1:
                    self.join(seat, pile._dealt_to, to._place)
            pile._dealt_to = to._place
        if self._is_busy or not self._is_forgetful:
            self._follow_slots(pile, slot, to, is_private)

    @compiled_apart
    def _follow_slots(self, pile: CardSlots, slot: int, to: CardSlots, is_private: bool) -> None:
        card, before = pile[slot], pile._viewers()[slot]
        after, top = to._seen_by or before, len(to) - (to._number == pile._number)
        for seat in range(self._seats):
            zone = self._take(seat, pile, slot, is_private)
            if after >> seat & 1 and zone:
                self.memory(seat).see(card, zone)
                zone = 0
            elif (self._tracked & before & ~after) >> seat & 1:
                zone = self._remember(seat, card, to)
            if self._remembering >> seat & 1:
                self.memory(seat).zones(to)[top] = zone
        if self._told._rows:
            slot = self._blurred(pile, slot, after == EVERYONE) if is_private else slot
            self._told.move(pile, slot, to, -1 if to._seen_by == EVERYONE else top)
        self.tidy()

    def note_arrival(self, card: int, to: CardSlots, watchers: int, viewers: int) -> None:
        """A card comes from no pile. `watchers` know it, and `viewers` will see its slot."""
        seldom_called()
        if joining := self._note_pools(BOX, to, watchers):
            self._join_pools(BOX, to, joining)
        unseen = self._tracked & watchers & ~viewers
        if self._is_busy or (unseen and not self._is_forgetful):
            self._add_slot(card, to, unseen)

    @compiled_apart
    def _add_slot(self, card: int, to: CardSlots, unseen: int) -> None:
        for seat in range(self._seats):
            zone = self._remember(seat, card, to) if unseen >> seat & 1 else 0
            if self._remembering >> seat & 1:
                self.memory(seat).zones(to)[len(to)] = zone
        self.tidy()

    @compiled_apart
    def note_return(self, pile: CardSlots, slot: int, is_private: bool) -> None:
        """A card goes back to the box."""
        for seat in range(self._seats):
            if zone := self._take(seat, pile, slot, is_private):
                memory = self.memory(seat)
                memory.spread(1 << zone, ANY_OPEN_ZONE)
                memory.leave(zone)
                memory.prune()
        if self._told._rows:
            self._told.move(
                pile, self._blurred(pile, slot, False) if is_private else slot, pile, -1
            )
        self.tidy()

    def note_refill(self, deck: CardSlots, to: CardSlots) -> None:
        """A seat has reshuffled its own deck in the middle of drawing.

        Others could work out which cards it had drawn by then. They forget that, since following it
        would slow a deck-builder by a tenth.
        """
        seldom_called()
        for seat in range(self._seats * (deck._owner == to._owner >= 0 and len(to) > 0)):
            if (self._tracked & ~to._seen_by) >> seat & 1:
                self.join(seat, deck._place, to._place)

    @compiled_apart
    def note_sight(self, pile: CardSlots, slot: int, seats: int) -> None:
        """These seats get to see a slot."""
        for seat in range(self._seats):
            if (seats & self._remembering & self._tracked) >> seat & 1:
                zones = self.memory(seat).zones(pile)
                zone, zones[slot] = zones[slot], 0
                self.memory(seat).see(pile[slot], zone)
        self.tidy()

    @compiled_apart
    def note_tuck(self, pile: CardSlots) -> None:
        """A pile's top card goes to its bottom."""
        for seat in range(self._seats):
            if (self._remembering & self._tracked) >> seat & 1:
                zones = self.memory(seat).zones(pile)
                for slot in range(len(pile) - 1, 0, -1):
                    zones[slot - 1], zones[slot] = zones[slot], zones[slot - 1]
        self._told.move(pile, len(pile) - 1, pile, 0)

    @compiled_apart
    def note_reorder(self, pile: CardSlots, is_shuffle: bool) -> None:
        """A pile is shuffled, so that no one knows its slots, or else sorted."""
        viewers, knew = pile._viewers(), 0
        for slot in range(len(pile) * (is_shuffle and not self._is_forgetful)):
            knew |= viewers[slot]
        for seat in range(self._seats):
            if self._tracked >> seat & 1:
                remembers = knew >> seat & 1 == 1 and not self._says_all(seat, pile)
                if remembers or self._remembering >> seat & 1:
                    self._mix(seat, pile, remembers)
        self._told.mix(pile)
        self.tidy()

    @compiled_apart
    def note_sorted(self, pile: CardSlots) -> None:
        """After a sort, which has moved the slots that a seat sees, give the others their zone."""
        viewers = pile._viewers()
        for seat in range(self._seats):
            if (self._remembering & self._tracked) >> seat & 1:
                zones, zone = self.memory(seat).zones(pile), 0
                for slot in range(len(pile)):
                    zone = max(zone, zones[slot])
                for slot in range(len(pile)):
                    zones[slot] = 0 if viewers[slot] >> seat & 1 else zone

    def turn_down(self, pile: CardSlots) -> None:
        """After its shuffle, keep a pile that seats see face down until `turn_up`."""
        seldom_called()
        viewers = pile._viewers()
        for slot in range(len(pile)):
            viewers[slot] = 0
        pile._dealt_to, self._has_shuffled, self._is_busy = SHUFFLED, True, True

    @compiled_apart
    def turn_up(self) -> None:
        """Before a choice, show what is left of the piles that were turned down."""
        for number in range(self._piles):
            pile = self.pile(number)
            viewers = pile._viewers()
            for slot in range(len(pile) * (pile._dealt_to != 0)):
                self.note_sight(pile, slot, pile._seen_by)
                viewers[slot] |= pile._seen_by
            pile._dealt_to = 0
        self._has_shuffled = False
        self.tidy()

    def tidy(self) -> None:
        """Stop following what no longer says anything."""
        self._remembering &= self._tracked
        for seat in range(self._seats):
            if self._remembering >> seat & 1 and not self.memory(seat).count:
                self._remembering &= ~(1 << seat)
        self._is_busy = self._remembering != 0 or self._told._rows != 0 or self._has_shuffled

    @compiled_apart
    def copy_to(self, other: "Knowledge", seats: int) -> None:
        """Give a copy of the state what has been told, and what these seats remember."""
        copy_run(self._told, other._told, self._told._start, self._told.size())
        other._remembering &= seats & self._tracked
        for seat in range(self._seats):
            if other._remembering >> seat & 1:
                memory, copied = self.memory(seat), other.memory(seat)
                copy_bytes(memory, copied, HEAD_BYTES + 8 * memory.count)
                for number in range(self._piles):
                    copy_run(memory, copied, memory.zones_at(number), 2 * len(self.pile(number)))
        other.tidy()

    def unseen_copies(self, seat: int, pile: CardSlots, card: int) -> int:
        """In a seat's view, the copies of a card that must be among a pile's unseen slots."""
        if not pile or pile._seen_by >> seat & 1:
            return 0
        if self._is_alone(seat, pile):
            return self.counts(self.rows_of_piles()[pile._place])[card]
        if not self._remembering >> seat & 1:
            return 0
        elsewhere = ANY_OPEN_ZONE
        for number in range(self._piles):
            if number != pile._number:
                elsewhere |= self._zones_in(seat, self.pile(number))
        return self.memory(seat).copies_within(card, ~elsewhere)

    @compiled_apart
    def remembered_with(self, seat: int, owner: int, card: int) -> int:
        """In a seat's view, the remembered copies among an owner's piles that `owned` misses."""
        elsewhere = ANY_OPEN_ZONE
        for number in range(self._piles):
            pile = self.pile(number)
            row = self.rows_of_piles()[pile._place] if pile._place else BOX
            is_counted = BOX < row < self._rows and self.owners_of_rows()[row] == owner
            if pile._owner != owner or is_counted:
                elsewhere |= self._zones_in(seat, pile)
        return self.memory(seat).copies_within(card, ~elsewhere)

    def _take(self, seat: int, pile: CardSlots, slot: int, is_private: bool) -> int:
        """Take a slot out of a seat's zones of a pile, and return its zone."""
        if not (self._remembering & self._tracked) >> seat & 1:
            return 0
        if is_private and not pile._viewers()[slot] >> seat & 1:
            self._mix(seat, pile, False)
        zones = self.memory(seat).zones(pile)
        zone = zones[slot]
        for above in range(slot + 1, len(pile)):
            zones[above - 1] = zones[above]
        zones[len(pile) - 1] = 0
        return zone

    def _blurred(self, pile: CardSlots, slot: int, is_shown: bool) -> int:
        """Blur what is told of the slots that a card may have left. Returns the one to remove."""
        viewers = pile._viewers()
        if viewers[slot] == EVERYONE or not self._told.covers(pile):
            return slot
        first = last = slot
        for other in range(len(pile)):
            is_ruled_out = is_shown and self._told.rules_out(pile, other, pile[slot])
            if viewers[other] != EVERYONE and not is_ruled_out:
                first, last = min(first, other), max(last, other)
        self._told.blur(pile, first, last)
        return last

    def _remember(self, seat: int, card: int, to: CardSlots) -> int:
        """The zone of a slot that is about to hold a card which the seat saw."""
        if self._is_forgetful or self._says_all(seat, to):
            return 0
        zone, memory = self._new_zone(seat), self.memory(seat)
        memory.sizes()[zone] = 1
        memory.closed |= 1 << zone
        memory.add(card, zone)
        return zone

    def _mix(self, seat: int, pile: CardSlots, remembers: bool) -> None:
        """Give a pile's unseen slots one zone. With `remembers`, those that were seen join it."""
        sources = 0 if remembers else self._zones_in(seat, pile)
        if not (remembers or sources & sources - 1):
            return
        mixed, memory = self._new_zone(seat), self.memory(seat)
        sources, zones, viewers = self._zones_in(seat, pile), memory.zones(pile), pile._viewers()
        memory.spread(sources & ~1, 1 << mixed)
        memory.closed |= (sources & ~memory.closed == 0) << mixed
        for slot in range(len(pile)):
            is_seen = viewers[slot] >> seat & 1
            if remembers or not is_seen:
                memory.sizes()[mixed] += 1
                zone, zones[slot] = zones[slot], mixed
                memory.leave(zone)
                if is_seen:
                    memory.add(pile[slot], mixed)

    def _zones_in(self, seat: int, pile: CardSlots) -> int:
        """A bit for the zone of each slot that the seat cannot see."""
        zones, viewers, found = self.memory(seat).zones(pile), pile._viewers(), 0
        for slot in range(len(pile)):
            found |= (~viewers[slot] >> seat & 1) << zones[slot]
        return found

    def _new_zone(self, seat: int) -> int:
        memory = self.memory(seat)
        if not self._remembering >> seat & 1:
            self._remembering |= 1 << seat
            clear_bytes(memory, 0, HEAD_BYTES)
            memory.room = self.pile(0)._room
            for number in range(self._piles):
                clear_bytes(memory, memory.zones_at(number), 2 * len(self.pile(number)))
        return memory.free_zone() or self._freed_zone(memory)

    def _freed_zone(self, memory: Memory) -> int:
        """Make room by forgetting the difference between the last two zones."""
        kept, freed, sizes = ZONES - 2, ZONES - 1, memory.sizes()
        for number in range(self._piles):
            zones = memory.zones(self.pile(number))
            for slot in range(len(self.pile(number))):
                zones[slot] = min(zones[slot], kept)
        memory.spread(1 << freed, 1 << kept)
        memory.closed &= ~((~memory.closed >> freed & 1) << kept)
        sizes[kept], sizes[freed] = sizes[kept] + sizes[freed], 0
        memory.drop(freed)
        return freed

    def _is_alone(self, seat: int, pile: CardSlots) -> bool:
        """Whether a pile is a pool by itself, so that the seat knows which cards it holds."""
        numbers = self.numbers(seat)
        pool, sharers = numbers[pile._place], 0
        for other_pool in numbers:
            sharers += other_pool == pool
        for number in range(self._piles * (pool != BOX and sharers > 1)):
            other = self.pile(number)
            is_unseen = len(other) > 0 and not other._seen_by >> seat & 1
            if numbers[other._place] == pool and is_unseen and number != pile._number:
                return False
        return pool != BOX

    def _says_all(self, seat: int, pile: CardSlots) -> bool:
        """Whether a pile's pool says all that is known of it, so that no memory is needed yet."""
        has_zones = self._remembering >> seat & 1 == 1 and self._zones_in(seat, pile) > 1
        return not (has_zones or pile._seen_by >> seat & 1) and self._is_alone(seat, pile)

    def _note_pools(self, source: int, to: CardSlots, watchers: int) -> int:
        """Give an empty pile its pool. Returns the seats for which two pools must be joined."""
        blind = self._tracked & ~to._seen_by
        seat = joining = 0
        while blind >> seat:
            if blind >> seat & 1:
                numbers = self.numbers(seat)
                pool = numbers[to._place]
                # An empty pile starts afresh, unless it has been part of the common pool.
                is_free = pool != BOX and not to
                if watchers >> seat & 1:
                    if is_free:
                        self._newest = self._newest % MOST_POOLS + 1
                        numbers[to._place] = self._newest
                elif is_free:
                    numbers[to._place] = numbers[source]
                elif pool != numbers[source]:
                    joining |= 1 << seat
            seat += 1
        return joining

    def _join_pools(self, source: int, to: CardSlots, seats: int) -> None:
        seldom_called()
        for seat in range(self._seats):
            if seats >> seat & 1:
                # What one of the two pools held says what the other held too.
                if not (self._is_forgetful or self._pin(seat, self.numbers(seat)[to._place])):
                    self._pin(seat, self.numbers(seat)[source])
                self.join(seat, source, to._place)

    @compiled_apart
    def _pin(self, seat: int, pool: int) -> bool:
        """Remember the cards in a pool's slots of zone 0, if the seat knows which they are."""
        if pool == BOX:
            return False
        zone, memory, numbers = self._new_zone(seat), self.memory(seat), self.numbers(seat)
        self._is_busy, first, zones_in_pool = True, memory.count, 0
        for number in range(self._piles):
            if numbers[self.pile(number)._place] == pool:
                zones_in_pool |= self._zones_in(seat, self.pile(number))
        if not memory.is_sure_of(zones_in_pool & ~1):
            return False
        for number in range(self._piles):
            pile = self.pile(number)
            zones, viewers = memory.zones(pile), pile._viewers()
            for slot in range(len(pile) * (numbers[pile._place] == pool)):
                if not (zones[slot] or viewers[slot] >> seat & 1):
                    zones[slot] = zone
                    memory.sizes()[zone] += 1
                    memory.closed |= 1 << zone
                    memory.add(pile[slot], zone)
        memory.sort_from(first)
        return True
