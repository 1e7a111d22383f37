"""Players of S3PSYS."""

import math

from simulate import HIDDEN, Move, Moves, Strategy, Stream
from simulate.games.s3psys.effects import Thing
from simulate.games.s3psys.play import counter_price, player_when_hacked
from simulate.games.s3psys.state import Kind, Rules, State, Step, Type
from strategies.choosing import best_move
from strategies.search import tuned_search

# Everything is valued in bits, for the seat to move.
ALL_POINTS = 9.0  # The points that win, together,
ALL_VIRUSES = 4.0  # and the viruses that lose.
RESULT = 40.0  # Winning, at least. It is always worth every bit in hand.
A_CARD = 0.6
AN_ACTION = 1.0
A_PIECE = 3.0  # Of face-up hardware.
TURNS_OF_USE = 3.0  # That new hardware is expected to have.
PLENTY = 6  # Counters' worth of bits, past which there is no sense in saving more.


def effect_worth(view: State, rules: Rules, card: int, player: int) -> float:
    """What a card's effect would do now, if it acted for `player`."""
    me, rival = view.seats[view.to_move], view.seats[1 - view.to_move]
    my_points, my_viruses, its_points, its_viruses = (
        me.points,
        me.viruses,
        rival.points,
        rival.viruses,
    )
    worth = 0.0
    for term in rules.cards[card].effect:
        whose = 1 - player if term.on_rival else player
        mine, seat = whose == view.to_move, view.seats[whose]
        gain = 0.0
        match term.thing:
            case Thing.POINT if mine:
                my_points = max(0, my_points + term.amount)
            case Thing.POINT:
                its_points = max(0, its_points + term.amount)
            case Thing.VIRUS if mine:
                my_viruses = max(0, my_viruses + term.amount)
            case Thing.VIRUS:
                its_viruses = max(0, its_viruses + term.amount)
            case Thing.BIT:
                gain = max(term.amount, -seat.bits)
            case Thing.CARD:
                gain = A_CARD * max(-len(seat.hand), min(term.amount, rules.hand_size))
            case Thing.ACTION if whose == view.player:
                gain = AN_ACTION * max(term.amount, -rules.actions)
            case Thing.HARDWARE:
                gain = A_PIECE * max(term.amount, -len(seat.hardware))
        worth += gain if mine else -gain
    result = RESULT + me.bits
    if max(my_viruses, its_viruses) >= rules.viruses_to_lose:
        return result * first_past(its_viruses, my_viruses, rules.viruses_to_lose)
    if max(my_points, its_points) >= rules.points_to_win:
        return result * first_past(my_points, its_points, rules.points_to_win)
    points = (my_points - me.points) - (its_points - rival.points)
    viruses = (my_viruses - me.viruses) - (its_viruses - rival.viruses)
    worth += ALL_POINTS * stride(points, rules.points_to_win)
    worth -= ALL_VIRUSES * stride(viruses, rules.viruses_to_lose)
    return max(1 - result, min(worth, result - 1))


def stride(change: int, mark: int) -> float:
    """The share of the way to a mark, and a third more for any step: long races are run too."""
    return change / mark + max(-1, min(change, 1)) / 3


def first_past(one: int, other: int, mark: int) -> int:
    """1 if only the one has reached the mark, -1 if only the other, and 0 for both."""
    return int(one >= mark) - int(other >= mark)


def turned_up_worth(view: State, rules: Rules, card: int, by_hack: bool) -> float:
    """Of a face-down card being executed or hacked by the seat whose turn it is."""
    if not by_hack:
        return effect_worth(view, rules, card, view.player)
    if rules.cards[card].type == Type.HARDWARE:
        return A_PIECE if view.player == view.to_move else -A_PIECE
    return effect_worth(view, rules, card, player_when_hacked(rules, card, view.player))


def face_down_worth(view: State, rules: Rules, place: int, by_hack: bool) -> float:
    """The same by place. For a card of the rival's, the mean over all that it could be."""
    owner = view.seats[1 - view.player if by_hack else view.player]
    pile, slot = owner.find(place)
    if pile[slot] < HIDDEN:
        return turned_up_worth(view, rules, pile[slot], by_hack)
    could_be = 1 << Type.PLOT
    if place >= len(owner.declared):
        could_be |= 1 << Type.TRAP
    if place >= len(owner.declared) + len(owner.settled):
        could_be |= 1 << Type.HARDWARE
    return unseen_worth(view, rules, could_be, by_hack)


def unseen_worth(view: State, rules: Rules, types: int, by_hack: bool) -> float:
    """The mean over the whole deck's cards of these types, less those in sight."""
    total, unseen = 0.0, 0
    for name, card in enumerate(rules.cards):
        if types >> card.type & 1:
            total += card.count * turned_up_worth(view, rules, name, by_hack)
            unseen += card.count
    me, rival = view.seats[view.to_move], view.seats[1 - view.to_move]
    in_sight = (
        view.discards,
        rival.hardware,
        me.hardware,
        me.hand,
        me.declared,
        me.settled,
        me.fresh,
    )
    for pile in in_sight:
        for name in pile:
            if types >> rules.cards[name].type & 1:
                total -= turned_up_worth(view, rules, name, by_hack)
                unseen -= 1
    return total / max(1, unseen)


def outlasts(bits: int, rivals_bits: int, price: int) -> bool:
    """Whether a seat has the last word, if its rival is next to counter and neither gives way."""
    return counters_affordable(bits, price + 1) >= counters_affordable(rivals_bits, price)


def counters_affordable(bits: int, price: int) -> int:
    """A seat pays price, price + 2, and so on: n of them cost n * (n + price - 1)."""
    return (
        int((math.sqrt((price - 1.0) ** 2 + 4.0 * bits) - (price - 1)) / 2) if bits >= price else 0
    )


def card_worth(view: State, rules: Rules, card: int) -> float:
    """Of playing or installing a card from the hand, if the rival lets it be."""
    me = view.seats[view.to_move]
    worth = effect_worth(view, rules, card, view.to_move)
    match rules.cards[card].type:
        case Type.PLOT:
            return min(worth, 2.0 + worth / 10)
        case Type.TRAP:
            return min(worth, 1.2 + worth / 10) / (1 + me.face_down // 2)
        case Type.HARDWARE:
            return worth * TURNS_OF_USE
    return worth


def holds_a_good_plot(view: State, rules: Rules) -> bool:
    me = view.seats[view.to_move]
    for place in range(me.face_down):
        pile, slot = me.find(place)
        is_plot = rules.cards[pile[slot]].type == Type.PLOT
        if is_plot and effect_worth(view, rules, pile[slot], view.to_move) > 0:
            return True
    return False


def action_worth(view: State, rules: Rules, move: Move) -> float:
    me, rival = view.seats[view.to_move], view.seats[1 - view.to_move]
    rich = me.bits >= PLENTY * max(1, rules.counter_cost)
    match move.kind:
        case Kind.EXECUTE:
            # It costs the whole turn, so it waits for the bits to force it through.
            ready = rich or outlasts(me.bits, rival.bits, rules.counter_cost)
            return effect_worth(view, rules, move.card, view.to_move) if ready else 0.0
        case Kind.INSTALL if rules.cards[move.card].type == Type.PLOT:
            guarded = rival.bits < rules.hack_cost or me.bits >= rules.counter_cost
            wanted = (guarded or rich) and not holds_a_good_plot(view, rules)
            return card_worth(view, rules, move.card) if wanted else 0.0
        case Kind.INSTALL | Kind.SCRIPT:
            return card_worth(view, rules, move.card)
        case Kind.HACK:
            # Cards in one pile look alike, but a plot would not have been left lying: try the last.
            pile, slot = rival.find(move.target)
            if slot < len(pile) - 1:
                return -math.inf
            ready = rich or outlasts(me.bits - rules.hack_cost, rival.bits, rules.counter_cost)
            worth = face_down_worth(view, rules, move.target, True)
            return (worth if ready else min(worth, worth / 4)) - rules.hack_cost
    return 0.5 if rich else 1.0


def announced_worth(view: State, rules: Rules) -> float:
    """Of the announced action happening, to the seat that may counter."""
    action, own = view.announced, view.to_move == view.player
    match action.kind:
        case Kind.EXECUTE | Kind.HACK:
            return face_down_worth(view, rules, action.target, action.kind == Kind.HACK)
        case Kind.SCRIPT:
            return effect_worth(view, rules, action.card, view.player)
    # An install or a gain can simply be tried again, so all that is at stake is an action.
    return AN_ACTION if own else -AN_ACTION


def should_counter(view: State, rules: Rules) -> bool:
    worth, price = announced_worth(view, rules), counter_price(view, rules)
    at_stake = worth if view.to_move == view.player else -worth
    return at_stake > price


def discard_worth(view: State, rules: Rules, move: Move) -> float:
    return -card_worth(view, rules, move.card) / view.seats[view.to_move].hand.count(move.card)


def greedy(view: State, moves: Moves, rng: Stream, rules: Rules) -> int:
    """Saves bits to force its plots through, and counters or hacks when that is worth the price."""
    if view.step == Step.ANSWER:
        wanted = Kind.COUNTER if should_counter(view, rules) else Kind.ALLOW
        return 0 if moves[0].kind == wanted else len(moves) - 1
    if view.step == Step.DISCARD:
        return best_move(discard_worth, view, rules, moves, rng)
    return best_move(action_worth, view, rules, moves, rng)


STRATEGIES = (Strategy(greedy, cost=4), tuned_search(follow="greedy", playouts=100, horizon=40))
