"""A judge of what one seat could believe, which knows nothing of pools, zones or matchings.

It sits behind the seat and writes down each move of a card, each shuffle and each thing seen. Given
a table, it undoes those steps one by one. The table fits if every card that was seen comes out as
it was seen, back to the decks before their first shuffle.
"""

from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from simulate.model.table import NOBODY, Table


class Onlooker:
    def __init__(self, table, seat):
        self.table, self.seat, self.steps = table, seat, []
        self.places = table.variant.layout.piles
        self.known = defaultdict(list)  # By pile and slot, the card if the seat has seen it.

    @contextmanager
    def watching(self):
        with ExitStack() as stack:
            for name in ("_move", "_move_top", "_receive", "_shuffle_into", "show", "tell"):
                stack.enter_context(patch.object(Table, name, self._noting(name)))
            yield

    def _noting(self, name):
        note, method = getattr(self, f"on_{name.lstrip('_')}"), getattr(Table, name)

        def noted(state, *arguments):
            if state is self.table.state:
                note(*arguments)
            return method(state, *arguments)

        return noted

    def sees(self, number):
        return self.places[number].seen_by >> self.seat & 1

    def saw(self, number, slot, card):
        self.known[number][slot] = card
        self.steps.append(("saw", number, slot, {card}))

    def on_move(self, pile, slot, to, event, is_chosen=True):
        source, target, slot = pile._number, to._number, slot % len(pile)
        is_secret = self.places[source].seen_by & 1 << max(self.places[source].owner, 0)
        is_secret = is_secret and not (self.sees(source) or self.sees(target))
        self.known[target].append(self.known[source].pop(slot))
        self.steps.append(("move", source, slot, (target, is_secret)))
        if self.sees(target):
            self.saw(target, len(self.known[target]) - 1, pile[slot])

    def on_move_top(self, pile, to, event):
        self.on_move(pile, -1, to, event)

    def on_receive(self, card, to, watchers, viewers):
        self.known[to._number].append(card)
        self.steps.append(("new", to._number, len(to), {card}))

    def on_shuffle_into(self, pile, source):
        before = self.known[pile._number] if source is pile else list(source)
        self.steps.append(("shuffle", pile._number, None, before))
        self.known[pile._number] = [None] * len(source)

    def on_show(self, pile, slot, seat=NOBODY):
        if seat in (NOBODY, self.seat):
            self.saw(pile._number, slot, pile[slot])

    def on_tell(self, pile, test):
        cards = range(len(self.table.rules.cards))
        for slot, card in enumerate(pile):
            alike = {other for other in cards if test(other) == test(card)}
            self.steps.append(("saw", pile._number, slot, alike))

    def accepts(self, state, rng):
        """A rival may have chosen other cards in secret than it really did, so some are tried."""
        return any(self._can_undo(state, rng if tries else None) for tries in range(40))

    def _can_undo(self, state, rng):
        piles = [list(pile) for pile in self.table.variant.piles(state)]
        for verb, number, slot, detail in reversed(self.steps):
            cards = piles[number]
            if verb == "move":
                target, is_secret = detail
                card = piles[target].pop()
                cards.insert(rng.randint(0, len(cards)) if rng and is_secret else slot, card)
            elif verb == "shuffle":
                seen = Counter(card for card in detail if card is not None)
                if seen - Counter(cards):
                    return False
                rest = (Counter(cards) - seen).elements()
                cards[:] = [next(rest) if card is None else card for card in detail]
            elif (cards.pop() if verb == "new" else cards[slot]) not in detail:
                return False
        return True
