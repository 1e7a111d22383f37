"""X-Code's moves, on an event clock: whichever seat is free soonest moves next."""

from simulate import NO_CARD, NOBODY, Move, Moves, Pile, Stream

from .cards import (
    CODES,
    JOKER,
    LEFT,
    RIGHT,
    TIME,
    answers,
    card_of,
    symbol_of,
)
from .state import (
    DEALT,
    DISCARDED,
    LONGEST,
    SHORTEST,
    End,
    Kind,
    Rules,
    Seat,
    State,
    Talk,
    TimeSet,
)

REAL_SYMBOLS = (1 << TIME + 1) - 1


def check(rules: Rules) -> None:
    if rules.hand_limit < rules.set_size:
        raise ValueError(
            f"hand_limit ({rules.hand_limit}) is below set_size ({rules.set_size}), "
            "so no hand could hold a set"
        )
    cards = sum(card.count for card in rules.cards)
    if DEALT * rules.seats > cards:
        raise ValueError(f"{rules.seats} seats are dealt more than the deck's {cards} cards")


def set_up(state: State, rules: Rules) -> None:
    for number, seat in enumerate(state.seats):
        for other in range(rules.seats):
            if other != number and hears(rules, other, number):
                state.open_to(seat.hand, other)
        for _ in range(DEALT):
            state.draw(state.deck, seat.hand)
        seat.free_at, seat.free_by = state.chance.random(), 1.0
    state.runs_out_at, state.offered = rules.timer, NO_CARD
    run_clock(state)


def hears(rules: Rules, listener: int, speaker: int) -> bool:
    apart = abs(listener - speaker)
    beside = apart == 1 or apart == rules.seats - 1
    return rules.talk == Talk.ALL or (rules.talk == Talk.NEIGHBOURS and beside)


def run_clock(state: State) -> None:
    """Go on to the moment at which a seat is next free, if the sand lasts."""
    soonest, moment = 0, state.seats[0].free_at
    for number, seat in enumerate(state.seats):
        soonest = number if seat.free_at < moment else soonest
        moment = min(moment, seat.free_at)
    if moment > state.runs_out_at:
        state.seconds = state.runs_out_at
        state.finish(End.TIME, winner=NOBODY)
    elif state.begin_turn(soonest):
        state.seconds = state.seats[soonest].free_from = state.seats[soonest].free_by = moment


def keep_busy(seat: Seat, mean: float, share: float) -> None:
    seat.free_at += mean * share
    seat.free_from += mean * SHORTEST
    seat.free_by += mean * LONGEST


def guess(state: State, rules: Rules, seat: int, rng: Stream) -> None:
    for other in state.seats:
        other.free_at = rng.uniform(max(state.seconds, other.free_from), other.free_by)


def can_draw(state: State) -> bool:
    return len(state.deck) + len(state.discards) > 0


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    hand = state.seats[state.to_move].hand
    if state.picks_left:
        for card in hand.names():
            moves.add(Kind.PICK, card)
    elif state.offered != NO_CARD:
        moves.add(Kind.REFUSE)
        for card in hand.names():
            moves.add_if(answers(card, state.offered), Kind.ACCEPT, card)
    else:
        moves.add_if((len(hand) < rules.hand_limit) & can_draw(state), Kind.DRAW)
        moves.add_if(len(hand) >= DISCARDED, Kind.DISCARD)
        list_offers_and_sets(state, rules, hand, moves)
        moves.add(Kind.WAIT)


def list_offers_and_sets(state: State, rules: Rules, hand: Pile, moves: Moves) -> None:
    # One pass also marks the symbols held once, twice and more, so that few need counting.
    listed, jokers, once, twice, more = 1 << JOKER, 0, 0, 0, 0
    for card in hand:
        moves.add_if(listed >> card & 1 == 0, Kind.OFFER, card)
        listed |= 1 << card
        jokers += card == JOKER
        bit = 1 << symbol_of(card)
        once, twice, more = once | bit, twice | once & bit, more | twice & bit
    needed = rules.set_size - jokers
    likely = (once if needed <= 1 else twice if needed == 2 else more) & ~state.solved
    if likely & REAL_SYMBOLS:
        for symbol in range(TIME + 1):
            if likely >> symbol & 1:
                left, right = card_of(symbol, LEFT), card_of(symbol, RIGHT)
                missing = max(0, rules.set_size - hand.count(left) - hand.count(right))
                kind = Kind.LAY_TIME if symbol == TIME else Kind.LAY
                first = left if listed >> left & 1 else right
                moves.add_if(missing <= jokers, kind, first, target=symbol, amount=missing)


def apply(state: State, rules: Rules, move: Move) -> None:
    seat = state.seats[state.to_move]
    mean = rules.wait_seconds
    match move.kind:
        case Kind.DRAW:
            draw(state, rules, seat.hand)
            mean = rules.draw_seconds
        case Kind.DISCARD:
            state.picks_left = DISCARDED
            return
        case Kind.PICK:
            state.move_slot(seat.hand, slot_of(state, seat.hand, move.card), state.discards)
            state.picks_left -= 1
            if state.picks_left:
                return
            mean = rules.discard_seconds
        case Kind.OFFER:
            state.show(seat.hand, slot_of(state, seat.hand, move.card))
            state.offered, state.offered_by = move.card, state.to_move
            state.to_move = state.pointed_at(state.to_move, move.card)
            return
        case Kind.ACCEPT:
            swap(state, seat.hand, move.card)
            mean = rules.swap_seconds
        case Kind.REFUSE:
            mean = rules.swap_seconds
        case Kind.LAY | Kind.LAY_TIME:
            lay(state, rules, seat.hand, move.target)
            if state.over:
                return
            mean = rules.lay_seconds
    share = state.chance.uniform(SHORTEST, LONGEST)
    keep_busy(seat, mean * rules.pace, share)
    if state.offered != NO_CARD:
        keep_busy(state.seats[state.offered_by], mean * rules.pace, share)
        state.offered = NO_CARD
    run_clock(state)


def slot_of(state: State, hand: Pile, card: int) -> int:
    """A copy that the table has seen goes first, or its staying would betray the other."""
    found = -1
    for slot in range(len(hand)):
        if hand[slot] == card and (found < 0 or state.is_public(hand, slot)):
            found = slot
    if found < 0:
        raise ValueError("that card is not in this hand")
    return found


def draw(state: State, rules: Rules, hand: Pile) -> None:
    state.draw(state.deck, hand, refill=state.discards)
    if len(hand) == rules.hand_limit and can_draw(state) and state.chance.random() < rules.overdraw:
        state.draw(state.deck, hand, refill=state.discards)
        state.move_all(hand, state.discards)


def swap(state: State, hand: Pile, card: int) -> None:
    """Both cards cross the table face up, so everyone knows where they are."""
    theirs = state.seats[state.offered_by].hand
    state.move_slot(hand, slot_of(state, hand, card), theirs)
    state.move_slot(theirs, slot_of(state, theirs, state.offered), hand)
    state.show(theirs, len(theirs) - 1)
    state.show(hand, len(hand) - 1)


def lay(state: State, rules: Rules, hand: Pile, symbol: int) -> None:
    left, right = card_of(symbol, LEFT), card_of(symbol, RIGHT)
    for _ in range(rules.set_size):
        card = left if left in hand else right if right in hand else JOKER
        state.play_slot(hand, slot_of(state, hand, card), state.laid)
    if symbol == TIME:
        spent = state.sand if rules.time_set == TimeSet.FLIP else 0.0
        state.runs_out_at = state.seconds + max(0.0, rules.timer - spent)
        state.time_sets += 1
    else:
        state.solved |= 1 << symbol
        state.symbols_solved += 1
        if state.symbols_solved == CODES:
            state.finish(End.CRACKED, winner=state.to_move)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.symbols_solved


def progress(state: State, rules: Rules, seat: int) -> float:
    """The share of the code that is solved. A set being gathered counts for up to a half."""
    done = float(state.symbols_solved)
    for symbol in range(CODES):
        if not state.is_solved(symbol):
            most = 0
            for other in state.seats:
                most = max(most, sum(symbol_of(card) == symbol for card in other.hand))
            done += 0.5 * min(1.0, most / rules.set_size) ** 2
    return done / CODES
