"""A club player of Fireworks. Its one convention: play the newest card that a hint points at."""

from fireworks import NO_SLOT, Kind, Rules, State, fits, known_to_fit, points_at

import evenhand as eh


def loss(view: State, rules: Rules, number: int) -> float:
    """What it costs to discard a card: nothing if it is past, and most if it is the last copy."""
    card = rules.cards[number]
    if card.rank <= view.heights[card.colour]:
        return 0.0
    return 1.0 if card.count - view.discards.count(number) == 1 else 0.3


def odds(view: State, rules: Rules, slot: int) -> tuple[float, float]:
    """The chance that one of my own cards fits, and what I expect to lose by discarding it."""
    unseen, fitting, lost = 0, 0, 0.0
    for number, card in enumerate(rules.cards):
        if view.seats[view.to_move].hand.could_be(slot, number):
            copies = card.count - view.display.count(number) - view.discards.count(number)
            copies -= sum(seat.hand.count(number) for seat in view.seats)
            unseen, fitting = unseen + copies, fitting + copies * fits(view, card)
            lost += copies * loss(view, rules, number)
    return fitting / unseen, lost / unseen


def hint_worth(view: State, rules: Rules, hint: eh.Move) -> float:
    seat, wait = view.seats[hint.seat], (hint.seat - view.to_move) % rules.seats
    slots = [slot for slot, card in enumerate(seat.hand) if points_at(hint, rules.cards[card])]
    newest, is_idle = seat.hand[slots[-1]], seat.pointed_at == NO_SLOT
    if any(one.pointed_at != NO_SLOT and one.hand[one.pointed_at] == newest for one in view.seats):
        return -2.0
    if fits(view, rules.cards[newest]) and not known_to_fit(view, rules, seat.hand, slots[-1]):
        return 5 + len(slots) / 10 - wait / 2 - rules.cards[newest].rank / 10 if is_idle else -1
    for number, card in enumerate(rules.cards):  # Could it be taken for a card that fits?
        if points_at(hint, card) and fits(view, card) and seat.hand.could_be(slots[-1], number):
            return -3.0
    news = 0.0
    for slot in slots:
        cards = enumerate(rules.cards)
        if any(seat.hand.could_be(slot, one) and not points_at(hint, card) for one, card in cards):
            news += 0.2 + (loss(view, rules, seat.hand[slot]) == 1) * 0.6
    return news + view.hints / 4 - 1.2 if is_idle else -1


def worth(view: State, rules: Rules, move: eh.Move) -> float:
    if move.kind not in (Kind.PLAY, Kind.DISCARD):
        return hint_worth(view, rules, move)
    chance, lost = odds(view, rules, move.slot)
    if move.kind == Kind.DISCARD:
        return 0.8 - 2 * lost - move.slot / 50 - chance / 2
    is_signalled = move.slot == view.seats[view.to_move].pointed_at and chance > 0
    may_gamble = view.mistakes < rules.fuses - 1 and (chance > 0.7 or not view.deck)
    return 11 if is_signalled else 10 if chance == 1 else 1 + chance if may_gamble else -10


def club(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Plays what it is sure of or was shown, shows others what fits, and guards last copies."""
    return eh.best_move(worth, view, rules, moves, rng)
