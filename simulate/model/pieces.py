"""A supply of cards to buy, and cards and tokens in play with counters of their own."""

from typing import Annotated, TypeVar

from simulate.errors import InputError
from simulate.model.piles import NO_CARD, CardNumber
from simulate.records.declare import Array, Int8, Int16, List, Record
from simulate.records.raw import clear_record, copy_record, offset_in, resize

SUPPLY_CARDS = 128


class Supply(Record):
    """Face-up stacks, each of copies of one card. `Table.gain` takes from them."""

    empty_stacks: int
    left: Annotated[List[Int16], SUPPLY_CARDS]  # By card.
    _names: Annotated[List[Int8], SUPPLY_CARDS]

    def stock(self, card: int, copies: int) -> None:
        """Add so many copies to a card's stack. With none, no stack is started."""
        if not 0 <= card < SUPPLY_CARDS or copies < 0:
            raise ValueError("a supply is stocked with 0 or more of one of the first 128 cards")
        while copies and len(self.left) <= card:
            self.left.append(0)
        if copies:
            if not self.left[card]:
                self._names.append(card)
            self.left[card] += copies

    def count(self, card: int) -> int:
        return self.left[card] if 0 <= card < len(self.left) else 0

    def names(self) -> Array[int]:
        """Each card that has a copy left."""
        return self._names

    def _take(self, card: int) -> bool:
        if not self.count(card):
            return False
        self.left[card] -= 1
        if not self.left[card]:
            self._names.pop(self._names.index(card))
            self.empty_stacks += 1
        return True


class Piece(Record):
    """The base of a card or token in play. Each further field is a counter, which starts at 0."""

    card: CardNumber = NO_CARD

    def __init_subclass__(cls) -> None:
        for name in vars(cls).keys() & cls.__annotations__.keys():
            if getattr(cls, name):
                raise InputError(
                    f"A piece's counters start at 0, so set {cls.__name__}.{name} after `add`."
                )


P = TypeVar("P", bound=Piece)


class InPlay(List[P]):
    """Pieces in the order that they arrived, up to a limit: `Annotated[InPlay[Minion], 7]`."""

    def add(self, card: int) -> P:
        resize(self, len(self) + 1)
        piece = self[-1]
        piece.card = card
        return piece

    def remove(self, piece: P) -> None:
        """Those after it move up a place, so a name for one of them then means the next."""
        found = False
        for place in range(len(self)):
            if found:
                copy_record(self[place], self[place - 1])
            found = found or offset_in(self[place], piece) == 0
        if not found:
            raise ValueError("that piece is not in play here")
        clear_record(self[-1])
        self[-1].card = NO_CARD
        resize(self, len(self) - 1)

    def clear(self) -> None:
        while self:
            self.remove(self[-1])
