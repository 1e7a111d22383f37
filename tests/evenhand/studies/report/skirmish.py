"""Each seat draws three cards of its faction and plays any, each for its power less its cost.

Planted: Ogre costs 4 too little, which also makes red the better faction. Dud does nothing.
Flint and Steel are worth 9 more together.
"""

from enum import IntEnum

import evenhand as eh

Kind = IntEnum("Kind", "PLAY PASS")
End = IntEnum("End", "COUNTED")
FLINT, STEEL = 0, 1
CARDS = [
    {"name": name, "faction": faction, "count": 2, "power": power, "cost": cost}
    for name, faction, power, cost in [
        ("Flint", "neutral", 2, 1),
        ("Steel", "neutral", 2, 1),
        ("Dud", "neutral", 1, 1),
        ("Ogre", "red", 8, 2),
        ("Wolf", "red", 5, 3),
        ("Knight", "blue", 6, 4),
        ("Archer", "blue", 4, 2),
    ]
]


class Card(eh.GameCard):
    power: int = eh.column(low=0, high=20)
    cost: int = eh.column(low=0, high=20)


class Rules(eh.GameRules):
    cards: eh.Shared[Card]


class Seat(eh.Record):
    library: eh.OwnDeck
    hand: eh.Hand
    played: eh.Pile
    points: int


class State(eh.Table):
    seats: eh.Seats[Seat]


def set_up(state, rules):
    for seat in state.seats:
        for _ in range(3):
            state.draw(seat.library, seat.hand)
    state.begin_turn(0)


def list_moves(state, rules, moves):
    for card in state.seats[state.to_move].hand.names():
        moves.add(Kind.PLAY, card)
    moves.add(Kind.PASS)


def apply(state, rules, move):
    me = state.seats[state.to_move]
    if move.kind == Kind.PLAY:
        state.play_card(me.hand, move.card, me.played)
        me.points += rules.cards[move.card].power - rules.cards[move.card].cost
        return
    me.points += 9 * (FLINT in me.played and STEEL in me.played)
    if state.next_seat:
        state.begin_turn(1)
    else:
        lead = state.seats[0].points - me.points
        state.finish(End.COUNTED, 0 if state.chance.random() < 0.5 + lead / 40 else 1)


def greedy(view, moves, rng):
    return 0


GAME = eh.Game(
    name="skirmish",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=CARDS,
    lists="faction",
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    strategies=(greedy,),
)
