"""Fresh deals: whole states that are made from a view, and fit all that its seat has seen."""

from collections.abc import Callable, MutableSequence
from typing import ClassVar

from simulate.model.piles import HIDDEN
from simulate.model.pools import BOX
from simulate.model.streams import CHANCE, SHUFFLES, Stream
from simulate.model.table import Table
from simulate.play.hidden_values import HiddenValues
from simulate.records.declare import Shared, UInt16
from simulate.records.raw import record_at, shorts_at

FEW_COPIES = 3
MOST_TRIES = 5_000  # For a deal that the game calls possible. `check` tells if none is found.


class FreshDeals(HiddenValues):
    """The part of the referee that imagines what a seat cannot see."""

    _copies: Shared[UInt16]  # Of each card, in the draw piles.
    _restricted: Shared[int]  # The piles that hold only some cards.
    _holds: Shared[bool]  # For each of those, and each card.
    _room: int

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
                for deck in range(self._decks * (row in pools.rows_of_piles()[1:])):
                    self._deal_unseen(world, row, deck, rng)
            pools._rows = int(pools._has_box)
        if self.HAS_HIDDEN_VALUES and view._viewer:
            self._imagine_values(view, world, rng)
        world._pools._guessing = True
        self._guess(world, self.rules, view.to_move, rng)
        world._pools._guessing = False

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
