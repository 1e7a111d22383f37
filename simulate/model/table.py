"""What the state of every game starts with: whose move it is, how it ended, and moving cards."""

from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from simulate.model.choices import Choices
from simulate.model.knowledge.tracking import Knowledge
from simulate.model.pieces import Supply
from simulate.model.piles import EVERYONE, NO_CARD, Pile
from simulate.model.streams import Stream
from simulate.records.declare import Int32, Record, Seen, UInt16
from simulate.records.raw import close_gap, int_at, longs_at, seldom_called

UNFINISHED = -1
NOBODY = -1
HIGHEST_SCORE = -2
LOWEST_SCORE = -3


class Event(IntEnum):
    """What the card log records."""

    MOVED = 0
    DRAWN = 1
    PLAYED = 2
    SHUFFLED = 3


# A log entry. Piles go by number, and `before` and `after` are the seats that know the card.
LOG_COLUMNS = ("event", "card", "source", "target", "before", "after", "seat", "turn")
LOG_WIDTH = len(LOG_COLUMNS)
LOG_LENGTH = 1 << 21
NO_PILE = -1


class Table(Choices, Record):
    """The base of a game's state."""

    to_move: int
    turns: int
    role: Int32  # Which of the seat's roles is to move.
    seat_count: Int32
    over: bool
    end: Int32
    _winners: int
    _turn_limit: int
    chance: Annotated[Stream, Seen.BY_NOBODY]  # For dice and all other luck but shuffles.
    _shuffles: Annotated[Stream, Seen.BY_NOBODY]
    _before_dice: Annotated[int, Seen.BY_NOBODY]  # In set-up, where `chance` started.
    _also_seen: int  # In a view, a bit for each `SeenIf` and owner that shows a field to the seat.
    _viewer: UInt16  # In a view, the bit of its seat.
    _pools: Knowledge
    _lists_at: Int32  # Zero unless seats bring their own decks.
    _log_at: Annotated[Int32, Seen.BY_NOBODY]  # Zero unless a study wants the log.
    _logged: Annotated[Int32, Seen.BY_NOBODY]

    HAS_SEALED: ClassVar[bool] = False  # Whether the rules have a `choose_at_once`.

    @property
    def next_seat(self) -> int:
        """The seat to the left of the one to move."""
        return self.to_move + 1 if self.to_move + 1 < self.seat_count else 0

    def begin_turn(self, seat: int) -> bool:
        """Count a new turn for a seat. False if the game is over, or has run out of turns."""
        if self.turns >= self._turn_limit:
            self.finish(UNFINISHED)
        if not self.over:
            self.turns += 1
            self.to_move = seat
        return not self.over

    def finish(self, end: int, winner: int = NOBODY) -> None:
        """End the game, unless it is over already.

        The winner is a seat, whose whole side wins, or HIGHEST_SCORE or LOWEST_SCORE. With NOBODY,
        rivals draw and a co-operative team loses.
        """
        if not self.over:
            if not LOWEST_SCORE <= winner < self.seat_count:
                raise ValueError("the winner is not a seat at this table")
            self.over, self.end = True, end
            self._winners = 1 << winner if winner >= 0 else 0 if winner == NOBODY else winner

    def share_win(self, seat: int) -> None:
        """After `finish`, add a seat to the winners."""
        self._winners = max(self._winners, 0) | 1 << seat

    def draw(self, pile: Pile, to: Pile, refill: Pile | None = None) -> int:
        """Take the top card, first shuffling `refill` in if there is none. Else NO_CARD."""
        if refill is not None:  # noqa: SIM102 (the compiler settles this one alone)
            if not pile and refill:
                self.move_all(refill, pile)
                self.shuffle(pile)
                if self._pools._tracked:
                    self._pools.note_refill(pile, to)
        return self._move_top(pile, to, Event.DRAWN) if pile else NO_CARD

    def play_card(self, pile: Pile, card: int, to: Pile) -> None:
        """Move a card, and count it as played."""
        self._move(pile, pile.index(card), to, Event.PLAYED, True)

    def play_slot(self, pile: Pile, slot: int, to: Pile) -> int:
        return self._move(pile, slot, to, Event.PLAYED, False)

    def move_card(self, pile: Pile, card: int, to: Pile) -> None:
        """Move a card without playing it: a discard, a swap."""
        self._move(pile, pile.index(card), to, Event.MOVED, True)

    def move_slot(self, pile: Pile, slot: int, to: Pile) -> int:
        return self._move(pile, slot, to, Event.MOVED, False)

    def move_all(self, pile: Pile, to: Pile) -> None:
        """Move every card, the top one first."""
        for _ in range(len(pile)):
            self._move_top(pile, to, Event.MOVED)

    def bring_in(self, card: int, to: Pile, face_up: bool = False) -> None:
        """Take a card from the box, which starts with the copies that no draw pile takes.

        Those who cannot see `to` do not learn which card it is, unless it comes `face_up`, or in
        set-up before any use of `chance`, when anyone could work it out.
        """
        self._pools.take(card)
        known = face_up or self._before_dice == self.chance._position
        self._receive(card, to, EVERYONE * known, to._seen_by or EVERYONE * face_up)

    def gain(self, supply: Supply, card: int, to: Pile) -> bool:
        """Take a card from a supply, face up. False if it has none."""
        has_one = supply._take(card)
        if has_one:
            self.bring_in(card, to, True)
        return has_one

    def put_back(self, pile: Pile, card: int = NO_CARD) -> None:
        """Return a card to the box, or by default all of a pile's."""
        cards, viewers = pile._cards(), pile._viewers()
        first, taken = (0, len(cards)) if card == NO_CARD else (pile.index(card), 1)
        for slot in range(first + taken - 1, first - 1, -1):
            if self._pools._is_busy:
                self._pools.note_return(pile, slot, card != NO_CARD)
            source = pile._dealt_to if pile._dealt_to > 0 else pile._place
            self._pools.give_back(cards[slot], source, viewers[slot])
            for above in range(slot + 1, len(pile)):
                cards[above - 1], viewers[above - 1] = cards[above], viewers[above]
            pile._size -= 1

    def in_box(self, card: int) -> int:
        """The copies of a card that `bring_in` can still take."""
        return self._pools.in_box(card)

    def owned(self, seat: int, card: int) -> int:
        """The copies of a card in all of a seat's piles. In a view, those known to be there."""
        copies = self._pools.owned(seat, card)
        if self._pools._remembering & self._viewer:
            copies += self._pools.remembered_with(self._viewing_seat(), seat, card)
        return copies

    def known_copies(self, pile: Pile, card: int) -> int:
        """The copies of a card in a pile. In a view, those that the seat sees or knows of."""
        if not self._viewer:
            return pile.count(card)
        return pile.count(card) + self._pools.unseen_copies(self._viewing_seat(), pile, card)

    def _viewing_seat(self) -> int:
        seat = 0
        while self._viewer >> seat > 1:
            seat += 1
        return seat

    def list_of(self, seat: int) -> int:
        """The number of the list that a seat brought. The game's own come first, in order."""
        if not (self._lists_at and 0 <= seat < self.seat_count):
            raise IndexError("no such seat has an OwnDeck")
        return int_at(self, self._lists_at + 8 * seat)

    def tuck(self, pile: Pile) -> None:
        """Put a pile's top card at its bottom."""
        if self._pools._is_busy and pile:
            self._pools.note_tuck(pile)
        cards, viewers = pile._cards(), pile._viewers()
        for slot in range(len(pile) - 1, 0, -1):
            cards[slot - 1], cards[slot] = cards[slot], cards[slot - 1]
            viewers[slot - 1], viewers[slot] = viewers[slot], viewers[slot - 1]

    def shuffle(self, pile: Pile) -> None:
        """Every order is equally likely. Seats still know which cards it has, but not where.

        Even a face-up pile is face down for any cards that are moved from it before a choice.
        """
        if self._pools._is_busy or (self._pools._tracked and not self._pools._is_forgetful):
            self._pools.note_reorder(pile, True)
        self._shuffle_into(pile, pile)
        if pile._seen_by:
            self._pools.turn_down(pile)

    def _shuffle_into(self, pile: Pile, source: Pile) -> None:
        """Fill a pile with the cards of one of the same size, or of itself, in a random order."""
        cards, viewers, unshuffled = pile._cards(), pile._viewers(), source._cards()
        # From the top down, so that a deck with one more card deals nearly the same hands.
        top = len(cards) - 1
        for depth in range(len(cards)):
            slot, other = top - depth, top - self._shuffles.below(depth + 1) if depth else top
            cards[slot], cards[other] = cards[other], unshuffled[slot]
            viewers[slot] = pile._seen_by
        if self._log_at:
            self._log(Event.SHUFFLED, NO_CARD, pile._number, pile._number, 0, pile._seen_by)

    def show(self, pile: Pile, slot: int, seat: int = NOBODY) -> None:
        """Let a seat see a slot, or by default everyone, until its card leaves the pile."""
        viewers = pile._viewers()
        before = viewers[slot]
        viewers[slot] = EVERYONE if seat == NOBODY else before | 1 << seat
        if self._pools._is_busy:
            self._pools.note_sight(pile, slot % len(pile), viewers[slot])
        if self._log_at:
            self._log(Event.MOVED, pile[slot], pile._number, pile._number, before, viewers[slot])

    def tell(self, pile: Pile, test: Callable[[int], object], slot: int | None = None) -> None:
        """Let everyone know of each card of a pile, or of one slot, whether `test(card)` is true.

        What is known of a card follows it for as long as it is face down.
        """
        first, stop = 0, len(pile)
        if slot is not None:
            if not -stop <= slot < stop:
                raise IndexError("this pile has no such slot")
            first, stop = slot % stop, slot % stop + 1
        self._pools._told.tell(pile, first, stop, test)
        self._pools.tidy()

    def open_to(self, pile: Pile, seat: int) -> None:
        """Let a seat see a pile, and all that is put on it from now on."""
        pile._seen_by |= 1 << seat
        for slot in range(len(pile)):
            self.show(pile, slot, seat)

    if TYPE_CHECKING:

        def resolve(self, rules: Any, card: int, *given: Any, when: int = 0) -> Any:
            """Carry out a card's text. A game with `verbs` is given this method."""

    @property
    def _is_sealed(self) -> bool:
        """Whether the choice that waits is part of a `choose_at_once`."""
        return False

    @property
    def _is_secret_choice(self) -> bool:
        """Whether it is part of one whose moves stay secret afterwards."""
        return False

    @property
    def _sealed_so_far(self) -> int:
        """The seats that have already chosen in it. In a view 0, as who sat out may be secret."""
        return 0

    def _follow_card(self, card: int, pile: Pile, to: Pile) -> None:
        """Before a card is moved. A game that keeps a secret card in a local notes where it is."""

    def _hide_locals(self, seat: int) -> None:
        """In a view. Only the seat that is asked sees the locals of a game that waits."""

    def _guess_sealed(self, rules: Any, rng: Stream) -> None:
        """In a fresh deal, imagine what earlier seats chose in `choose_at_once`."""

    def _move(self, pile: Pile, slot: int, to: Pile, event: int, by_name: bool) -> int:
        cards, viewers = pile._cards(), pile._viewers()
        if slot < 0:
            slot += len(cards)
        if not 0 <= slot < len(cards):
            raise IndexError("this pile has no such slot")
        if self._must_note(to):
            self._pools.note_pass(pile, slot, to, by_name or pile._is_hand)
        card, before = cards[slot], viewers[slot]
        close_gap(cards, slot)
        close_gap(viewers, slot)
        pile._size = len(cards) - 1
        return self._pass_on(card, before, pile, to, event)

    def _move_top(self, pile: Pile, to: Pile, event: int) -> int:
        top = pile._size - 1
        if self._must_note(to):
            self._pools.note_pass(pile, top, to, False)
        card, before = pile._cards()[top], pile._viewers()[top]
        pile._size = top
        return self._pass_on(card, before, pile, to, event)

    def _must_note(self, to: Pile) -> bool:
        return self._pools._tracked & ~to._seen_by | self._pools._is_busy != 0

    def _pass_on(self, card: int, before: int, pile: Pile, to: Pile, event: int) -> int:
        """Put down a card that has just left a pile, where the seats in `before` knew it."""
        # Those who watched a card go onto a pile that nobody sees still know where it is.
        after = to._seen_by if to._seen_by else before
        self._follow_card(card, pile, to)
        self._put(card, to, after)
        if self._log_at:
            self._log(event, card, pile._number, to._number, before, after)
        return card

    def _receive(self, card: int, to: Pile, watchers: int, viewers: int) -> None:
        """Put down a card that comes from no pile."""
        if self._must_note(to):
            self._pools.note_arrival(card, to, watchers, viewers)
        self._put(card, to, viewers)
        if self._log_at:
            self._log(Event.MOVED, card, NO_PILE, to._number, 0, viewers)

    def _put(self, card: int, to: Pile, viewers: int) -> None:
        size = to._size
        if size >= to._room:
            raise IndexError("this pile would hold more cards than the game has")
        to._size = size + 1
        to._cards()[size], to._viewers()[size] = card, viewers

    def _log(
        self, event: int, card: int, source: int, target: int, before: int, after: int
    ) -> None:
        seldom_called()
        if self._logged >= LOG_LENGTH:
            raise OverflowError("this game moves cards too often for them all to be recorded")
        entry = longs_at(self, self._log_at + 4 * LOG_WIDTH * self._logged, LOG_WIDTH)
        entry[0], entry[1], entry[2], entry[3] = event, card, source, target
        entry[4], entry[5], entry[6], entry[7] = before, after, self.to_move, self.turns
        self._logged += 1
