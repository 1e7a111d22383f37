"""A game whose answers are known, written as a designer would without the engine's own decks.

Each seat is dealt a faction, brings in that faction's cards by hand, draws four, and plays or
drops each. A card gives its power less its cost, and Flint and Tinder give `combo` more together.
With a `shop`, nothing is drawn: each seat has four chances to buy. The most points win, after a
roll of a die each.
"""

from enum import IntEnum
from typing import Annotated

import evenhand as eh

Kind = IntEnum("Kind", "PLAY DROP BUY PASS")
End = IntEnum("End", "DONE")
Faction = IntEnum("Faction", "RED BLUE ANY", start=0)
Shop = IntEnum("Shop", "NONE PILE BOX COUNTERS", start=0)
FACTIONS = (Faction.RED, Faction.BLUE)
FLINT, TINDER = 0, 1


class Card(eh.GameCard):
    faction: Faction
    power: int
    cost: int = eh.column(0, "Points that it costs", 0, 12)
    kept: int = eh.column(0, "Points for holding it at the end. It cannot be played")
    sale: int = eh.column(100, "The games in a hundred in which it is for sale")


class Rules(eh.GameRules):
    combo: int = eh.stated(0, "Points for having both Flint and Tinder", 0, 100)
    shop: Shop = eh.stated(Shop.NONE, "Where bought cards come from")
    die: int = eh.stated(12, "Sides of the die", 1, 100)
    cards: eh.Shared[Card]


class Seat(eh.Record):
    faction: Faction = eh.label(chosen=False)
    library: Annotated[eh.Pile, eh.Seen.BY_NOBODY]
    hand: eh.Hand
    played: eh.Pile
    points: int
    has: int


class State(eh.Table):
    supply: eh.Pile
    dropped: eh.Pile
    luck: int
    seats: eh.Seats[Seat]


def set_up(state, rules):
    state.luck = state.chance.below(100)
    for seat in state.seats:
        seat.faction = FACTIONS[state.chance.below(2)]
        seat.points = state.chance.roll(rules.die)
        for number, card in enumerate(rules.cards):
            if rules.shop == Shop.PILE:
                state.bring_in(number, state.supply)
            elif rules.shop == Shop.NONE and card.faction in (seat.faction, Faction.ANY):
                for _ in range(card.count // 2):
                    state.bring_in(number, seat.library)
        state.shuffle(seat.library)
        for _ in range(4):
            state.draw(seat.library, seat.hand)
    state.begin_turn(0)


def list_moves(state, rules, moves):
    seat = state.seats[state.to_move]
    for card in seat.hand:
        if not rules.cards[card].kept:
            moves.add(Kind.PLAY, card)
            moves.add(Kind.DROP, card)
            return
    for number, card in enumerate(rules.cards):
        is_new = not seat.has >> number & 1
        moves.add_if(
            rules.shop != Shop.NONE and is_new and state.luck < card.sale, Kind.BUY, number
        )
    moves.add(Kind.PASS)


def apply(state, rules, move):
    seat = state.seats[state.to_move]
    if move.kind == Kind.DROP:
        state.move_card(seat.hand, move.card, state.dropped)
    elif move.kind == Kind.PLAY:
        state.play_card(seat.hand, move.card, seat.played)
    elif move.kind == Kind.BUY and rules.shop == Shop.PILE:
        state.move_card(state.supply, move.card, seat.played)
    elif move.kind == Kind.BUY and rules.shop == Shop.BOX:
        state.bring_in(move.card, seat.played)
    if move.kind in (Kind.PLAY, Kind.BUY):
        seat.points += rules.cards[move.card].power - rules.cards[move.card].cost
        seat.has |= 1 << min(move.card, 60)
    if state.turns == 8:
        state.finish(End.DONE, eh.HIGHEST_SCORE)
    state.begin_turn(state.next_seat)


def score(state, rules, seat):
    own = state.seats[seat]
    points = own.points + rules.combo * (own.has >> FLINT & own.has >> TINDER & 1)
    for card in own.hand:
        points += rules.cards[card].kept
    return points


def keen(view, moves, rng, rules):
    """Plays every card, and buys the one that gains most by itself, if any gains."""
    best, gain = len(moves) - 1 if moves[0].kind == Kind.BUY else 0, 0
    for index, move in enumerate(moves):
        if (
            move.kind == Kind.BUY
            and rules.cards[move.card].power - rules.cards[move.card].cost > gain
        ):
            best, gain = index, rules.cards[move.card].power - rules.cards[move.card].cost
    return best


def card(name, faction, power, cost=0, copies=2, **more):
    return {
        "name": name,
        "count": 2 * copies,
        "faction": faction,
        "power": power,
        "cost": cost,
    } | more


DECK = [
    card("Flint", "red", 3, 2),
    card("Tinder", "red", 3, 2),
    card("Axe", "red", 6, 2),
    card("Rag", "red", 2, 2),
    card("Lance", "blue", 9, 3, copies=3),
    card("Mace", "blue", 7, 3, copies=3),
    card("Shield", "blue", 6, 1),
    card("Bread", "any", 4, 2),
]

GAME = eh.Game(
    name="forge",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=DECK,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    score_name="points",
    strategies=[keen],
)
