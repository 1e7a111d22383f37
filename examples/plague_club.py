"""A club player of Plague. It walks toward whatever is worth most for the steps that it takes."""

from plague import COLOURS, City, Kind, Rules, Seat, State, cards_short, city_of

import evenhand as eh

DANGER = (0.0, 1.0, 3.5, 9.0)  # Of a city with so many cubes of one colour.
CURE, SHARE, STEP = 17.0, 4.4, 0.62  # Each step on the way leaves this share of a thing's worth.


def keeping(view: State, rules: Rules, seat: Seat, card: int, more: int = 0) -> float:
    """What a card is worth in a seat's hand, if that had so many more of its colour."""
    colour = city_of(rules, card).colour
    short = cards_short(view, rules, seat, colour) - more
    behind = short > min(cards_short(view, rules, one, colour) for one in view.seats)
    return 0.0 if view.is_cured[colour] or short < 0 else 8 / (1 + short) / (1 + 6.5 * behind)


def passing(view: State, rules: Rules, giver: Seat, taker: Seat, card: int) -> float:
    gain = keeping(view, rules, taker, card, 1) - keeping(view, rules, giver, card)
    return SHARE + gain if gain > 0 else -9.0


def outlook(view: State, rules: Rules, me: Seat, start: City) -> float:
    """The best that can be reached from a city: cubes, a clinic for a cure, or someone to meet."""
    can_cure, best = any(cards_short(view, rules, me, colour) <= 0 for colour in COLOURS), 0.0
    for city in rules.cities:
        worth = DANGER[max(view.cubes[city])] + CURE * (can_cure and view.has_clinic[city])
        best = max(best, worth * STEP ** (1 + rules.map.distance(start, city)))
    for other in view.seats:
        for card in me.hand:
            if other is not me and (me.job.gives_any or city_of(rules, card) == other.city):
                worth = passing(view, rules, me, other, card)
                best = max(best, worth * STEP ** (1 + rules.map.distance(start, other.city)))
    return best


def worth(view: State, rules: Rules, move: eh.Move) -> float:
    me = view.seats[view.to_move]
    match move.kind:
        case Kind.GO:
            return outlook(view, rules, me, move.city)
        case Kind.FLY:
            cost = keeping(view, rules, me, move.card)
            return outlook(view, rules, me, city_of(rules, move.card)) - 0.5 - 0.6 * cost
        case Kind.BUILD:
            far = min(rules.map.distance(me.city, to) for to in rules.cities if view.has_clinic[to])
            return 7.2 * (far - 1) - 0.6 * keeping(view, rules, me, move.card)
        case Kind.TREAT:
            return DANGER[view.cubes[me.city][move.colour]] * 2.7
        case Kind.GIVE:
            return passing(view, rules, me, view.seats[move.seat], move.card)
        case Kind.DISCARD:
            return -keeping(view, rules, me, move.card)
    return 100.0 if move.kind == Kind.CURE else 0.0


def club(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Cures when it can, treats the worst cities nearby, and passes cards to whoever has most."""
    return eh.best_move(worth, view, rules, moves, rng)
