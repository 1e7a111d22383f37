"""X-Code's rules and state."""

from enum import IntEnum, auto
from typing import Annotated

from simulate import (
    DrawPile,
    GameCard,
    GameRules,
    Hand,
    Pile,
    Record,
    Seats,
    Seen,
    Shared,
    Table,
    interpreted,
    invented,
    metric,
    stated,
)

from .cards import LEFT, arrow_of

MOST_SEATS = 8
DEALT = 3
DISCARDED = 3
SHORTEST, LONGEST = 0.5, 1.5  # What a move may take, as a share of its mean duration.
HOUR = 3600


class Kind(IntEnum):
    DRAW = auto()
    DISCARD = auto()
    PICK = auto()
    OFFER = auto()
    ACCEPT = auto()
    REFUSE = auto()
    LAY = auto()  # `target` is the symbol, `card` the first real card and `amount` the jokers.
    LAY_TIME = auto()  # Likewise.
    WAIT = auto()


class End(IntEnum):
    CRACKED = auto()
    TIME = auto()


class TimeSet(IntEnum):
    FLIP = auto()
    RESET = auto()


class Talk(IntEnum):
    ALL = auto()
    NEIGHBOURS = auto()
    NONE = auto()


def usual_hand_limit(rules: "Rules") -> int:
    by_seats = {2: 8, 3: 7, 4: 6, 5: 6}
    return by_seats.get(rules.seats, 5) - (rules.level == 3)


class Rules(GameRules):
    level: int = stated(
        1, "Training level. It sets the defaults of the four rules that follow", 1, 4, harder=True
    )
    jokers: int = interpreted(
        lambda rules: (3, 0, 0, 6)[rules.level - 1],
        "Jokers in the deck: 3, 0, 0 and 6 by level. Only level 3's number is our reading",
        0,
        1000,
    )
    time_cards: int = stated(
        lambda rules: (12, 9, 6, 3)[rules.level - 1],
        "Time cards in the deck: 12, 9, 6 and 3 by level",
        0,
        1000,
    )
    set_size: int = stated(
        lambda rules: (3, 3, 3, 4)[rules.level - 1], "Cards in a set: 3, or 4 at level 4", 1, 100
    )
    hand_limit: int = invented(
        usual_hand_limit,
        "Most cards in a hand: 8 for two seats, 7 for three, 6 for four or five, 5 for more, "
        "and one less at level 3",
        DEALT,
        1000,
    )
    timer: float = stated(180.0, "Seconds in the hourglass", 1, 1e12)
    time_set: TimeSet = stated(
        TimeSet.FLIP,
        "A time set turns the hourglass, so the sand that had run is what remains (flip), "
        "or refills it (reset)",
    )
    pace: float = invented(
        1.0, "Multiplies every duration: 2 is a team half as fast", 0, 1000, harder=True
    )
    draw_seconds: float = invented(5.0, "Mean time to draw a card", 0, HOUR)
    discard_seconds: float = invented(7.0, "Mean time to discard three cards", 0, HOUR)
    swap_seconds: float = invented(12.0, "Mean time that an offer takes from both seats", 0, HOUR)
    lay_seconds: float = invented(10.0, "Mean time to lay a set", 0, HOUR)
    wait_seconds: float = invented(2.0, "Mean time that a seat waits", 0, HOUR)
    overdraw: float = invented(
        0.02, "Chance that a seat which fills its hand draws one more, and loses them all", 0, 1
    )
    talk: Talk = interpreted(Talk.ALL, "Whose hands a seat knows through talk")
    max_turns: int = invented(
        20_000, "Turns before a game is given up as unfinished", 1, 10_000_000
    )
    cards: Shared[GameCard]


class Seat(Record):
    hand: Hand
    # How long a move will take is luck, so the table knows only the bounds.
    free_at: Annotated[float, Seen.BY_NOBODY]
    free_from: float
    free_by: float


class State(Table):
    deck: DrawPile
    discards: Pile
    laid: Pile
    seats: Seats[Seat]
    solved: int  # A bit for each symbol.
    symbols_solved: int
    runs_out_at: float
    picks_left: int
    offered: int  # The card that awaits an answer, shown in its owner's hand; or NO_CARD.
    offered_by: int
    seconds: float = metric("seconds until the last set was laid or the hourglass ran out")
    time_sets: int = metric("time sets laid")

    @property
    def sand(self) -> float:
        """The seconds left in the hourglass."""
        return self.runs_out_at - self.seconds

    def is_solved(self, symbol: int) -> bool:
        return self.solved >> symbol & 1 == 1

    def pointed_at(self, seat: int, card: int) -> int:
        """The neighbour that a card in this seat's hand points at."""
        other = seat + 1 if arrow_of(card) == LEFT else seat + self.seat_count - 1
        return other - self.seat_count if other >= self.seat_count else other

    def is_public(self, hand: Pile, slot: int) -> bool:
        return all(hand.is_seen(slot, seat) for seat in range(self.seat_count))
