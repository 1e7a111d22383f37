"""The cards, the rules that can be changed, and what lies on the table."""

from enum import IntEnum, auto
from typing import Annotated

from simulate import (
    DrawPile,
    GameCard,
    GameRules,
    Hand,
    Holds,
    List,
    Move,
    Pile,
    Record,
    Seats,
    Shared,
    Table,
    column,
    interpreted,
    invented,
    metric,
    stated,
)

from .effects import LARGEST, MOST_TERMS, Term, read_effect

MOST_ACTIONS = 100  # In one turn, as a designer's cards can loop for ever.


class Type(IntEnum):
    PLOT = auto()
    TRAP = auto()
    HARDWARE = auto()
    SCRIPT = auto()


class Kind(IntEnum):
    """The five actions, the two answers to one, and discarding at the end of a turn."""

    EXECUTE = auto()
    SCRIPT = auto()
    INSTALL = auto()
    GAIN = auto()
    HACK = auto()
    COUNTER = auto()
    ALLOW = auto()
    DISCARD = auto()


class Step(IntEnum):
    """What the seat to move is choosing."""

    ACTION = auto()
    ANSWER = auto()
    DISCARD = auto()


class End(IntEnum):
    POINTS = auto()
    VIRUS = auto()
    DRAW = auto()


class HackedPlot(IntEnum):
    HACKER = auto()
    OWNER = auto()


class Card(GameCard):
    type: Type
    effect: Annotated[List[Term], MOST_TERMS] = column(
        "", "What it does, as in 'rival -2 bits; +1 point'", parse=read_effect
    )


class Rules(GameRules):
    points_to_win: int = stated(3, "Points that win", 1, LARGEST)
    viruses_to_lose: int = stated(2, "Viruses that lose, whatever the points", 1, LARGEST)
    starting_bits: int = stated(2, "Bits that each seat starts with", 0, LARGEST)
    hand_size: int = stated(5, "Cards dealt, and the limit at the end of a turn", 0, 2048)
    actions: int = stated(2, "Actions a turn", 1, MOST_ACTIONS)
    first_draw: bool = stated(False, "Whether seat 0 draws on its first turn")
    counter_cost: int = stated(
        1, "Bits for the first counter; each further one costs one more", 0, LARGEST
    )
    hack_cost: int = stated(1, "Bits for a hack", 0, LARGEST)
    hacked_plot: HackedPlot = interpreted(
        HackedPlot.HACKER, "Who counts as a plot's player when it is hacked"
    )
    head_start: int = invented(0, "Extra bits for seat 1", 0, LARGEST, compensates=True)
    max_turns: int = invented(200, "Turns before a game is given up as unfinished", 1, 1_000_000)
    cards: Shared[Card]


class Seat(Record):
    points: int
    viruses: int
    bits: int
    hand: Hand  # Scripts that the rival has seen lie first.
    hardware: Pile  # Face up, oldest first.
    # Face-down cards lie in three piles, by what the rival can tell of them. The strictest is
    # first, so that a fresh deal cannot run out of cards that fit it.
    declared: Annotated[Hand, Holds(lambda card: card.type == Type.PLOT)]
    settled: Annotated[Hand, Holds(lambda card: card.type in (Type.PLOT, Type.TRAP))]
    fresh: Annotated[Hand, Holds(lambda card: card.type != Type.SCRIPT)]
    # The card of an announced install, until the counters are over.
    installing: Annotated[Hand, Holds(lambda card: card.type != Type.SCRIPT)]

    @property
    def face_down(self) -> int:
        return len(self.declared) + len(self.settled) + len(self.fresh)

    def find(self, place: int) -> tuple[Pile, int]:
        """The pile and slot of a face-down card. Places run through the three piles in order."""
        if place < len(self.declared):
            return self.declared, place
        place -= len(self.declared)
        if place < len(self.settled):
            return self.settled, place
        return self.fresh, place - len(self.settled)


class State(Table):
    deck: DrawPile
    discards: Pile
    resolving: Pile  # A card whose effect is being applied, so that it cannot draw itself.
    seats: Seats[Seat]
    player: int  # Whose turn it is. The other seat moves only to counter or allow.
    step: Step
    actions_left: int
    actions_taken: int
    announced: Move  # As the rival hears it: only a script is named.
    times_countered: int
    cards_churned: int  # Drawn and discarded by effects, in the whole game.
    counters: int = metric("counters paid for, by both seats")
    hacks: int = metric("hacks that happened, by both seats")
