"""The course of a game: set-up, a turn, the five actions, counters, effects and the result."""

from simulate import NO_CARD, UNFINISHED, Move, Moves, Pile

from .effects import Thing
from .state import (
    MOST_ACTIONS,
    End,
    HackedPlot,
    Kind,
    Rules,
    Seat,
    State,
    Step,
    Type,
)

# Hardware can churn a huge deck with no move in between, where the engine cannot cut it off.
CHURN_A_TURN = 1000
CHURN_OF_GRACE = 100_000


def check(rules: Rules) -> None:
    cards = sum(card.count for card in rules.cards)
    if 2 * rules.hand_size > cards:
        raise ValueError(f"hand_size {rules.hand_size} deals more than the deck's {cards} cards")


def set_up(state: State, rules: Rules) -> None:
    for seat in state.seats:
        seat.bits = rules.starting_bits
        draw(state, seat, rules.hand_size)
    state.seats[1].bits += rules.head_start
    open_turn(state, rules, 0)
    play_on(state, rules)


def draw(state: State, seat: Seat, cards: int) -> None:
    for _ in range(cards):
        if state.draw(state.deck, seat.hand, refill=state.discards) == NO_CARD:
            return


# A turn


def open_turn(state: State, rules: Rules, player: int) -> None:
    """The maintenance and draw steps."""
    if not state.begin_turn(player):
        return
    seat = state.seats[player]
    state.player, state.actions_left, state.actions_taken = player, rules.actions, 0
    while seat.fresh:
        is_hardware = rules.cards[seat.fresh[0]].type == Type.HARDWARE
        state.move_slot(seat.fresh, 0, seat.hardware if is_hardware else seat.settled)
    # Counted from the newest, because an effect may discard the oldest.
    waiting = len(seat.hardware)
    while waiting and not state.over:
        apply_effect(state, rules, seat.hardware[len(seat.hardware) - waiting], player)
        waiting = min(waiting - 1, len(seat.hardware))
    if not state.over and (state.turns > 1 or rules.first_draw):
        draw(state, seat, 1)


def play_on(state: State, rules: Rules) -> None:
    """Go on to the next choice: an action, a discard, or one in a later turn."""
    while not state.over:
        if state.actions_left and state.actions_taken < MOST_ACTIONS:
            state.step = Step.ACTION
            return
        if len(state.seats[state.player].hand) > rules.hand_size:
            state.step = Step.DISCARD
            return
        open_turn(state, rules, 1 - state.player)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    seat = state.seats[state.to_move]
    match state.step:
        case Step.ACTION:
            list_actions(state, rules, moves)
        case Step.ANSWER:
            moves.add(Kind.COUNTER)
            moves.add(Kind.ALLOW)
        case Step.DISCARD:
            for card in seat.hand.names():
                moves.add(Kind.DISCARD, card)


def list_actions(state: State, rules: Rules, moves: Moves) -> None:
    seat, rival = state.seats[state.player], state.seats[1 - state.player]
    if state.actions_taken == 0:
        for card in seat.declared.names():
            moves.add(Kind.EXECUTE, card)
        for card in seat.settled.names():
            is_plot = rules.cards[card].type == Type.PLOT
            moves.add_if(is_plot and card not in seat.declared, Kind.EXECUTE, card)
    for card in seat.hand.names():
        moves.add(Kind.SCRIPT if rules.cards[card].type == Type.SCRIPT else Kind.INSTALL, card)
    moves.add(Kind.GAIN)
    if seat.bits >= rules.hack_cost:
        for place in range(rival.face_down):
            moves.add(Kind.HACK, target=place)


def apply(state: State, rules: Rules, move: Move) -> None:
    seat = state.seats[state.to_move]
    if move.kind == Kind.DISCARD:
        state.move_card(seat.hand, move.card, state.discards)
    else:
        if move.kind == Kind.COUNTER:
            seat.bits -= counter_price(state, rules)
            state.times_countered += 1
            state.counters += 1
        elif move.kind != Kind.ALLOW:
            announce(state, rules, move)
        can_pay = state.seats[state.next_seat].bits >= counter_price(state, rules)
        if move.kind != Kind.ALLOW and can_pay:
            state.to_move, state.step = state.next_seat, Step.ANSWER
            return
        state.to_move = state.player
        if state.times_countered % 2 == 0:
            carry_out(state, rules)
        else:
            state.move_all(state.seats[state.player].installing, state.seats[state.player].hand)
    play_on(state, rules)


# Actions and counters


def counter_price(state: State, rules: Rules) -> int:
    return rules.counter_cost + state.times_countered


def announce(state: State, rules: Rules, move: Move) -> None:
    """Spend an action, and tell the rival as much of it as they may know."""
    seat = state.seats[state.player]
    state.actions_left -= 1
    state.actions_taken += 1
    state.times_countered = 0
    named, place = NO_CARD, move.target
    match move.kind:
        case Kind.EXECUTE:
            # A copy that was declared before is older than any that was not.
            if move.card not in seat.declared:
                state.move_card(seat.settled, move.card, seat.declared)
            place, state.actions_left = seat.declared.index(move.card), 0
        case Kind.SCRIPT:
            named = move.card
            show_script(state, seat.hand, move.card)
        case Kind.INSTALL:
            state.move_card(seat.hand, move.card, seat.installing)
        case Kind.HACK:
            seat.bits -= rules.hack_cost
    state.announced = Move(move.kind, named, place, 0)


def show_script(state: State, hand: Pile, card: int) -> None:
    """Put it first in the hand, face up to the rival.

    There its slot says nothing of the other cards, and it is the first copy to leave, so a second
    copy stays a secret.
    """
    slot = hand.index(card)
    if not hand.is_seen(slot, 1 - state.player):
        state.move_slot(hand, slot, hand)
        state.tuck(hand)
        state.show(hand, 0)


def carry_out(state: State, rules: Rules) -> None:
    """The announced action happens. A card counts as played once: on leaving the hand."""
    player, action = state.player, state.announced
    seat = state.seats[player]
    match action.kind:
        case Kind.EXECUTE:
            state.move_slot(seat.declared, action.target, state.resolving)
            resolve(state, rules, player)
            state.actions_left = 0
        case Kind.SCRIPT:
            state.play_card(seat.hand, action.card, state.resolving)
            resolve(state, rules, player)
        case Kind.INSTALL:
            state.play_slot(seat.installing, 0, seat.fresh)
        case Kind.GAIN:
            seat.bits += 1
        case Kind.HACK:
            state.hacks += 1
            pile, slot = state.seats[1 - player].find(action.target)
            card = state.move_slot(pile, slot, state.resolving)
            resolve(state, rules, player_when_hacked(rules, card, player))


def player_when_hacked(rules: Rules, card: int, hacker: int) -> int:
    stolen = rules.cards[card].type == Type.PLOT and rules.hacked_plot == HackedPlot.HACKER
    return hacker if stolen else 1 - hacker


def resolve(state: State, rules: Rules, player: int) -> None:
    """Apply the card that was turned up, and discard it. Hacked hardware does nothing."""
    card = state.resolving.top
    if rules.cards[card].type != Type.HARDWARE:
        apply_effect(state, rules, card, player)
    state.move_slot(state.resolving, 0, state.discards)


# Effects and the result


def apply_effect(state: State, rules: Rules, card: int, player: int) -> None:
    for term in rules.cards[card].effect:
        whose = 1 - player if term.on_rival else player
        seat = state.seats[whose]
        match term.thing:
            case Thing.POINT:
                seat.points = max(0, seat.points + term.amount)
            case Thing.VIRUS:
                seat.viruses = max(0, seat.viruses + term.amount)
            case Thing.BIT:
                seat.bits = max(0, seat.bits + term.amount)
            case Thing.CARD:
                draw_or_discard(state, seat, term.amount)
            case Thing.ACTION if whose == state.player:
                state.actions_left = max(0, state.actions_left + term.amount)
            case Thing.HARDWARE:
                for _ in range(min(-term.amount, len(seat.hardware))):
                    state.move_slot(seat.hardware, 0, state.discards)
    judge(state, rules)


def draw_or_discard(state: State, seat: Seat, cards: int) -> None:
    held = len(seat.hand)
    draw(state, seat, cards)
    for _ in range(min(-cards, held)):
        # By name, so that of two copies it is the one that the rival has seen.
        state.move_card(seat.hand, seat.hand[state.chance.below(len(seat.hand))], state.discards)
    state.cards_churned += abs(len(seat.hand) - held)


def judge(state: State, rules: Rules) -> None:
    """After a whole effect. Viruses come before points."""
    first, second = state.seats[0], state.seats[1]
    limit, goal = rules.viruses_to_lose, rules.points_to_win
    if max(first.viruses, second.viruses) >= limit:
        decide(state, End.VIRUS, second.viruses >= limit, first.viruses >= limit)
    elif max(first.points, second.points) >= goal:
        decide(state, End.POINTS, first.points >= goal, second.points >= goal)
    elif state.cards_churned > CHURN_OF_GRACE + CHURN_A_TURN * state.turns:
        state.finish(UNFINISHED)


def decide(state: State, end: End, first_wins: bool, second_wins: bool) -> None:
    if first_wins and second_wins:
        state.finish(End.DRAW)
    else:
        state.finish(end, winner=0 if first_wins else 1)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].points


def progress(state: State, rules: Rules, seat: int) -> float:
    """The share of the points that win, less half the share of the viruses that lose."""
    points, viruses = state.seats[seat].points, state.seats[seat].viruses
    if viruses >= rules.viruses_to_lose:
        return -1.0
    return min(1.0, points / rules.points_to_win) - 0.5 * viruses / rules.viruses_to_lose
