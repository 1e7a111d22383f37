"""Playing with few cards left.

A swap leaves both hands as large as they were, so hands grow only through the piles. If those are
empty and no hand can discard, the cards are stranded for good. A large table therefore shrinks to
a few neighbours as its cards run out.
"""

from simulate.games.xcode.cards import CODES, TIME
from simulate.games.xcode.state import DISCARDED, Rules, State
from strategies.games.xcode.gathering import Team, leads

CARDS_A_SEAT = 3.5  # The table keeps one seat in play for this many cards,
FEWEST_SEATS = 3  # and at least a collector with a neighbour on each side.


def in_piles(view: State) -> int:
    return len(view.deck) + len(view.discards)


def strands(view: State, drawn: int, laid: int) -> bool:
    """Whether no hand could ever discard again, once the seat to move had drawn or laid these."""
    largest = 0
    for number, seat in enumerate(view.seats):
        largest = max(largest, len(seat.hand) + (drawn - laid) * (number == view.to_move))
    return largest + in_piles(view) - drawn < DISCARDED


def sits_out(view: State, rules: Rules, team: Team) -> bool:
    """The last seats go first, which needs no talk. One that is gathering a set may finish it."""
    seat = view.to_move
    cards = in_piles(view) + sum(len(other.hand) for other in view.seats)
    if seat < max(FEWEST_SEATS, cards / CARDS_A_SEAT):
        return False
    for symbol in range(CODES):
        if not view.is_solved(symbol) and leads(rules, team, seat, symbol):
            return False
    return not (team.time_set > team.code_set and leads(rules, team, seat, TIME))
