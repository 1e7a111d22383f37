"""How near a team is to its sets, and what passing or dropping a card does to that."""

import math
from typing import Annotated

from simulate import HIDDEN, Array, Record
from simulate.games.xcode.cards import (
    JOKER,
    LEFT,
    NAMES,
    RIGHT,
    TIME,
    card_of,
    symbol_of,
)
from simulate.games.xcode.state import (
    DISCARDED,
    MOST_SEATS,
    Rules,
    State,
)

# A whole set in one hand is worth 1. The weights were fitted by play, over all levels and talk.
NEARBY = 0.3  # What a card counts for when it is one swap from its collector,
FARTHER = 0.33  # and the share of that which each further swap leaves.
ANY_STEP = 0.02  # Added for each swap saved, so that a far card still sets out.
JOKER_COUNTS = 0.68
HOME_COUNTS = 0.15  # Without talk, each symbol has a seat that collects it by agreement.
TIME_SET = 14.0
TIME_HORIZON = 200.0  # With more sand than this, at pace 1, a time set is worth less.
LATE = 80.0  # With less than this, the next time set comes before all else,
WHILE_HUNTING = 0.3  # and until one is in hand, other sets are worth this much.
TOO_BUSY = 0.5  # Taken off the time cards of a seat that may not be free to lay them.
KEEP_JOKER = 0.19
RELEASE = 0.02  # A card that another seat collects may reach it through the discards.
STALLED = 5.0  # The impatience at which a seat suspects that two are collecting one symbol.
NEVER = -1000.0
UNKNOWN = math.inf


class Team(Record):
    """What the seat to move knows of the hands."""

    held: Annotated[Array[Array[int]], MOST_SEATS, NAMES]
    unseen: Annotated[Array[int], MOST_SEATS]
    size: Annotated[Array[int], MOST_SEATS]
    is_late: bool
    home: float
    code_set: float  # What a whole set of each kind is worth just now.
    time_set: float
    impatience: float
    # Worked out once for `held`, when first wanted: each symbol's worth, and each card's gain
    # from being passed.
    worths: Annotated[Array[float], TIME + 1]
    gains: Annotated[Array[Array[float]], MOST_SEATS, NAMES]


def count_hand(view: State, team: Team, seat: int) -> None:
    team.held[seat].fill(0)
    team.gains[seat].fill(UNKNOWN)
    team.unseen[seat], team.size[seat] = 0, len(view.seats[seat].hand)
    for card in view.seats[seat].hand:
        if card >= HIDDEN:
            team.unseen[seat] += 1
        else:
            team.held[seat][card] += 1


def survey(view: State, rules: Rules, team: Team) -> None:
    team.worths.fill(UNKNOWN)
    unheard = 0
    for seat in range(rules.seats):
        count_hand(view, team, seat)
        unheard += team.unseen[seat] > 0
    team.home = HOME_COUNTS * unheard / (rules.seats - 1)
    times, jokers = 0, rules.cards[JOKER].count - view.laid.count(JOKER)
    for card in range(card_of(TIME, LEFT), JOKER):
        times += rules.cards[card].count - view.laid.count(card)
    possible = times > 0 and times + jokers >= rules.set_size
    urgency = min(1.0, TIME_HORIZON * rules.pace / max(view.sand, 1.0))
    team.time_set = TIME_SET * urgency * possible
    team.is_late = view.sand < LATE * rules.pace
    hunts = team.is_late and possible and not is_time_set_in_hand(rules, team)
    team.code_set = WHILE_HUNTING if hunts else 1.0


def holds(team: Team, seat: int, symbol: int) -> int:
    return team.held[seat][card_of(symbol, LEFT)] + team.held[seat][card_of(symbol, RIGHT)]


def has_time_set(rules: Rules, team: Team, seat: int, unseen: int) -> bool:
    times = holds(team, seat, TIME) + unseen
    return times > 0 and times + team.held[seat][JOKER] >= rules.set_size


def is_time_set_in_hand(rules: Rules, team: Team) -> bool:
    return any(has_time_set(rules, team, seat, 0) for seat in range(rules.seats))


def guards_time_set(rules: Rules, team: Team, seat: int) -> bool:
    """Whether a seat holds one that there might be no time to gather again."""
    return team.is_late and has_time_set(rules, team, seat, 0)


def gathered(rules: Rules, team: Team, collector: int, symbol: int) -> float:
    """The cards of a symbol that a seat has, with a part of each that could be passed to it."""
    own, seats = holds(team, collector, symbol), rules.seats
    home = team.home if team.home and symbol != TIME and symbol % seats == collector else 0.0
    if not (own or home):
        return 0.0
    missing = rules.set_size - own
    if missing <= 0 or (symbol == TIME and has_time_set(rules, team, collector, 0)):
        return float(rules.set_size)
    cards, share = 0.0, NEARBY
    if team.held[collector][JOKER]:
        cards, missing = JOKER_COUNTS, missing - 1
        if not missing:
            return rules.set_size - 0.1
    right_open = left_open = True
    right = left = collector
    for swaps in range(1, seats):
        right, left = (right or seats) - 1, left + 1 if left + 1 < seats else 0
        # No card gets past an empty hand, which has nothing to swap for it.
        right_open &= team.size[right] > 0
        left_open &= team.size[left] > 0
        from_right = right_open * team.held[right][card_of(symbol, LEFT)]
        from_left = left_open * team.held[left][card_of(symbol, RIGHT)]
        coming = min(missing, from_right + from_left)
        cards += coming * (share + ANY_STEP * (seats - swaps))
        missing, share = missing - coming, share * FARTHER
    return min(own + cards + home, rules.set_size - 0.2)


def worth(view: State, rules: Rules, team: Team, symbol: int) -> float:
    """Squared, so that one set near its end is worth more than two that are half made."""
    if view.is_solved(symbol):
        return 0.0
    most = 0.0
    for collector in range(rules.seats):
        too_busy = symbol == TIME and view.seats[collector].free_by > view.runs_out_at
        most = max(most, gathered(rules, team, collector, symbol) - TOO_BUSY * too_busy)
    share = most / rules.set_size
    return (team.time_set if symbol == TIME else team.code_set) * (share * share)


def worth_now(view: State, rules: Rules, team: Team, symbol: int) -> float:
    if team.worths[symbol] == UNKNOWN:
        team.worths[symbol] = worth(view, rules, team, symbol)
    return team.worths[symbol]


def passing(view: State, rules: Rules, team: Team, giver: int, card: int) -> float:
    """What the team gains if a card goes to the seat that it points at."""
    if team.gains[giver][card] != UNKNOWN:
        return team.gains[giver][card]
    taker, before = view.pointed_at(giver, card), worth_now(view, rules, team, symbol_of(card))
    guarded = guards_time_set(rules, team, giver)
    team.held[giver][card] -= 1
    team.held[taker][card] += 1
    # The set might be made again next door, but by a seat that the swap keeps busy.
    breaks_up = guarded and not guards_time_set(rules, team, giver)
    after = worth(view, rules, team, symbol_of(card))
    team.held[giver][card] += 1
    team.held[taker][card] -= 1
    team.gains[giver][card] = NEVER if breaks_up else after - before
    return team.gains[giver][card]


def swapping(view: State, rules: Rules, team: Team, giver: int, card: int, offered: int) -> float:
    """What an answer adds to the gain from the card on offer."""
    if symbol_of(card) == symbol_of(offered):
        return NEVER
    return passing(view, rules, team, giver, card)


def losing(view: State, rules: Rules, team: Team, card: int, copies: int) -> float:
    """What the team loses if the seat to move gives up copies of a card."""
    symbol = TIME if card == JOKER else symbol_of(card)
    before = worth_now(view, rules, team, symbol)
    team.held[view.to_move][card] -= copies
    after = worth(view, rules, team, symbol)
    team.held[view.to_move][card] += copies
    return before - after


def discarding(view: State, rules: Rules, team: Team, card: int) -> float:
    seat, symbol = view.to_move, symbol_of(card)
    keep = card == JOKER and team.held[seat][JOKER] < rules.set_size
    wanted = symbol < TIME and not view.is_solved(symbol) and not leads(rules, team, seat, symbol)
    if symbol < TIME and gives_way(team, seat, symbol):
        return -RELEASE * (not view.is_solved(symbol))
    return losing(view, rules, team, card, 1) + KEEP_JOKER * keep - RELEASE * wanted


def cheapest_discards(view: State, rules: Rules, team: Team) -> float:
    """The loss from the three cards that the seat would pick."""
    seat, loss = view.to_move, 0.0
    for _ in range(DISCARDED):
        pick, least = 0, math.inf
        for card in range(NAMES):
            if team.held[seat][card]:
                cost = discarding(view, rules, team, card)
                pick, least = card if cost < least else pick, min(least, cost)
        team.held[seat][pick] -= 1
        if pick == JOKER:
            team.worths.fill(UNKNOWN)
        else:
            team.worths[symbol_of(pick)] = UNKNOWN
        loss += least
    count_hand(view, team, seat)
    team.worths.fill(UNKNOWN)
    return loss


def leads(rules: Rules, team: Team, seat: int, symbol: int) -> bool:
    """Whether a seat has the most of a symbol. The lower seat takes a tie."""
    own = holds(team, seat, symbol)
    for other in range(rules.seats):
        if holds(team, other, symbol) + (other < seat) > own:
            return False
    return own > 0


def gives_way(team: Team, seat: int, symbol: int) -> bool:
    """Whether a stalled seat leaves a symbol to a lower one that may hold as much of it.

    Two like cards can be shown only as one, so two seats may each think that they have the most.
    """
    own = holds(team, seat, symbol)
    if team.impatience < STALLED or own < 2:
        return False
    for other in range(seat):
        if team.unseen[other] and 2 * holds(team, other, symbol) >= own:
            return True
    return False
