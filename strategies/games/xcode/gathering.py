"""How near a team is to its sets, and what passing or dropping a card does to that."""

import math
from typing import Annotated

from simulate import HIDDEN, Array, Int16, Record
from simulate.games.xcode.cards import (
    JOKER,
    LEFT,
    NAMES,
    RIGHT,
    TIME,
    arrow_of,
    card_of,
    symbol_of,
)
from simulate.games.xcode.state import (
    DISCARDED,
    MOST_SEATS,
    Rules,
    State,
)
from simulate.model.streams import STEP
from simulate.records.raw import wrapping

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
KEY_BITS = 3  # For a seat's copies of a card.
REMEMBERED_BITS = 10


class Remembered(Record):
    """What `nearest` found, and the keys of all that it looks at."""

    cards: int
    jokers: int
    setting: int
    nearest: float


class Neighbour(Record):
    """The gains from the two best answers that a seat is known to have to an offer."""

    is_weighed: bool
    is_free: bool
    best_symbol: int
    best: float
    second: float


class Team(Record):
    """What the seat to move knows of the hands."""

    held: Annotated[Array[Array[Int16]], MOST_SEATS, 32]  # A round length is quick to clear.
    unseen: Annotated[Array[int], MOST_SEATS]
    size: Annotated[Array[int], MOST_SEATS]
    is_late: bool
    home: float
    code_set: float  # What a whole set of each kind is worth just now.
    time_set: float
    impatience: float
    ease: float  # Of swaps.
    neighbours: Annotated[Array[Neighbour], 2]  # By the arrow that points at each.
    # Each card's gain from being passed, and a bit for each that has been worked out.
    gains: Annotated[Array[Array[float]], MOST_SEATS, NAMES]
    has_gain: Annotated[Array[int], MOST_SEATS]
    costs: Annotated[Array[float], NAMES]  # Of discarding each card.
    # The same few spreads of a symbol over the hands come up in game after game.
    keys: Annotated[Array[int], TIME + 2]  # `held` for each symbol and the jokers, as one number.
    keys_fit: bool
    code_setting: int
    time_setting: int
    remembered: Annotated[Array[Remembered], 1 << REMEMBERED_BITS]


def add(team: Team, seat: int, card: int, copies: int) -> None:
    team.held[seat][card] += copies
    team.keys[symbol_of(card)] += copies << KEY_BITS * (2 * seat + arrow_of(card))


def count_hands(view: State, team: Team) -> None:
    team.keys.fill(0)
    unheard = empty = busy = most = 0
    for number, seat in enumerate(view.seats):
        team.held[number].fill(0)
        unseen = 0
        for card in seat.hand:
            if card >= HIDDEN:
                unseen += 1
            else:
                add(team, number, card, 1)
                most = max(most, team.held[number][card])
        team.unseen[number], team.size[number], team.has_gain[number] = unseen, len(seat.hand), 0
        unheard, empty = unheard + (unseen > 0), 2 * empty + (not seat.hand)
        busy = 2 * busy + (seat.free_by > view.runs_out_at)
    team.home = HOME_COUNTS * unheard / (view.seat_count - 1)
    team.keys_fit = most + 1 < 1 << KEY_BITS
    team.code_setting = 1 << 28 | empty << 8 | unheard << 4
    team.time_setting = team.code_setting | busy << 16


def survey(view: State, rules: Rules, team: Team) -> None:
    count_hands(view, team)
    jokers = rules.cards[JOKER].count
    times = rules.cards[card_of(TIME, LEFT)].count + rules.cards[card_of(TIME, RIGHT)].count
    for card in view.laid:
        times, jokers = times - (symbol_of(card) == TIME), jokers - (card == JOKER)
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


def nearest(view: State, rules: Rules, team: Team, symbol: int) -> float:
    """The largest share of a set that any seat has gathered of a symbol."""
    most = 0.0
    for collector in range(rules.seats):
        too_busy = symbol == TIME and view.seats[collector].free_by > view.runs_out_at
        most = max(most, gathered(rules, team, collector, symbol) - TOO_BUSY * too_busy)
    return most / rules.set_size


def worth(view: State, rules: Rules, team: Team, symbol: int) -> float:
    """Squared, so that one set near its end is worth more than two that are half made."""
    if view.is_solved(symbol):
        return 0.0
    cards, jokers = team.keys[symbol], team.keys[symbol_of(JOKER)]
    setting = team.time_setting | TIME if symbol == TIME else team.code_setting
    setting = (setting | symbol if team.home else setting) * team.keys_fit
    place = wrapping(0, cards + 1009 * jokers + 1_000_003 * setting, STEP) >> 64 - REMEMBERED_BITS
    known = team.remembered[place & (1 << REMEMBERED_BITS) - 1]
    if known.cards ^ cards | known.jokers ^ jokers | known.setting ^ setting or not setting:
        known.cards, known.jokers, known.setting = cards, jokers, setting
        known.nearest = nearest(view, rules, team, symbol)
    return (team.time_set if symbol == TIME else team.code_set) * (known.nearest * known.nearest)


def passing(view: State, rules: Rules, team: Team, giver: int, card: int) -> float:
    """What the team gains if a card goes to the seat that it points at."""
    if team.has_gain[giver] >> card & 1:
        return team.gains[giver][card]
    taker, before = view.pointed_at(giver, card), worth(view, rules, team, symbol_of(card))
    guarded = guards_time_set(rules, team, giver)
    add(team, giver, card, -1)
    add(team, taker, card, 1)
    # The set might be made again next door, but by a seat that the swap keeps busy.
    breaks_up = guarded and not guards_time_set(rules, team, giver)
    after = worth(view, rules, team, symbol_of(card))
    add(team, giver, card, 1)
    add(team, taker, card, -1)
    team.has_gain[giver] |= 1 << card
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
    before = worth(view, rules, team, symbol)
    add(team, view.to_move, card, -copies)
    after = worth(view, rules, team, symbol)
    add(team, view.to_move, card, copies)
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
    seat, loss, picks, costed = view.to_move, 0.0, 0, 0
    for _ in range(DISCARDED):
        pick, least = 0, math.inf
        for card in view.seats[seat].hand:
            if team.held[seat][card]:
                if not costed >> card & 1:
                    team.costs[card] = discarding(view, rules, team, card)
                    costed |= 1 << card
                cost = team.costs[card]
                is_cheapest = (cost < least) | (cost == least) & (card < pick)
                pick, least = card if is_cheapest else pick, min(least, cost)
        add(team, seat, pick, -1)
        # A joker counts towards every set, and is kept for a time set.
        costed &= ~(0b11 << card_of(symbol_of(pick), LEFT) | 1 << JOKER) * (pick != JOKER)
        loss, picks = loss + least, NAMES * picks + pick
    for _ in range(DISCARDED):
        add(team, seat, picks % NAMES, 1)
        picks //= NAMES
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
