"""The records, other than frames, that a game that waits keeps in its state."""

from simulate.model.moves import NO_MOVE, Move, Moves
from simulate.model.piles import HIDDEN, NO_CARD, Pile
from simulate.model.streams import Stream
from simulate.records.declare import Int32, Record

MOST_OFFERED = 2048


class Offered(Moves):
    """The options of the choice that waits, if they cannot be worked out again."""

    LIMIT = MOST_OFFERED

    def add(self, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0) -> None:
        if len(self) == MOST_OFFERED:
            raise OverflowError(
                f"over {MOST_OFFERED} options cannot be kept as a list. Give them to the choice "
                "as a comprehension, or as a call of a function that changes nothing"
            )
        self.append(Move(kind, card, target, amount))


class Lottery(Record):
    """Takes moves as `Moves` does, and keeps one of them by lot."""

    rng: Stream
    count: int
    chosen: int  # The seats that have chosen so far.
    move: Move

    def start(self, rng: Stream) -> None:
        self.rng.restart(rng.bits(), 0)
        self.count, self.move = 0, NO_MOVE

    def add(self, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0) -> None:
        self.count += 1
        if self.rng.below(self.count) == 0:
            self.move = Move(kind, card, target, amount)


class ChosenCard(Record):
    """The hidden card that a choice last named, followed from pile to pile."""

    _card: Int32
    _pile: Int32  # Its offset in the state, or 0 if the card is no secret.
    _slot: Int32  # Where it was put, or -1 if it has not been moved.
    _knowers: Int32

    def choose(self, card: int, seat: int) -> None:
        self._card, self._pile, self._slot, self._knowers = card, 0, -1, 1 << seat

    def look_in(self, pile: Pile, offset: int, seat: int) -> None:
        """A card that is in the seat's own hand is taken to be that copy."""
        is_own = pile._seen_by >> seat & 1
        if len(pile) and self._card in pile and (is_own or not self._pile):
            self._pile, self._knowers = offset, 1 << seat | pile._seen_by

    def follow(self, card: int, source: int, to: Pile, offset: int) -> None:
        if card == self._card and source == self._pile:
            self._pile, self._slot = offset, len(to)
            self._knowers |= to._seen_by

    def is_hidden(self, pile: Pile, seat: int) -> bool:
        """In a view, whose pile shows only what the seat has seen."""
        if (self._knowers | pile._seen_by) >> seat & 1:
            return False
        if self._slot < 0:
            return self._card >= HIDDEN or self._card not in pile
        return self._slot >= len(pile) or self._card >= HIDDEN or pile[self._slot] != self._card

    def imagine(self, pile: Pile, seat: int, cards: int, rng: Stream) -> None:
        """In a fresh deal, take it for the card that now lies where it does."""
        if 0 <= self._slot < len(pile) and not pile.is_seen(self._slot, seat):
            self._card = pile[self._slot]
            return
        self._card, fitting = rng.below(cards), 0
        for card in pile:
            is_seen = False
            for slot in range(len(pile)):
                is_seen |= pile[slot] == card and pile.is_seen(slot, seat)
            fitting += not is_seen
            if not is_seen and rng.below(fitting) == 0:
                self._card = card
