"""The back that each card shows when it is face down.

Each deck has its own. But a special card that set-up hides in a deck, such as an epidemic, must
have that deck's, or every view would show where it lies.
"""

from contextlib import suppress
from typing import Any

from simulate.errors import EndlessLoop
from simulate.model.variant import Variant
from simulate.play.watchdog import watching

SET_UPS = 3


def special_cards(variant: Variant) -> set[int]:
    """In a game of several decks, the cards of the box, and those that are a deck by themselves."""
    if len(variant.decks) == 1:
        return set()
    listed = {card for counts in variant.lists.values() for card, n in enumerate(counts) if n}
    boxed = {card for card, copies in enumerate(variant.box) if copies}
    return (boxed | {stock[0] for stock in variant.stocks if len(set(stock)) == 1}) - listed


def backs_of(variant: Variant, referee: Any) -> list[int]:
    """The deck whose back each card has. If set-up fails, the user's own games will say where."""
    backs, special, state = list(variant.deck_of), special_cards(variant), variant.new_state()
    with suppress(Exception, EndlessLoop), watching(variant.game):
        for key in range(SET_UPS):
            referee.deal(state, key, False)
            for pile in variant.piles(state):
                decks = {variant.deck_of[card] for card in pile if card not in special}
                if pile._place and len(decks) == 1:
                    for card in special.intersection(pile):
                        backs[card] = min(decks)
    return backs
