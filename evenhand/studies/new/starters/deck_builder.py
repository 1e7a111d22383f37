"""Harbour, a deck-builder for two to four. Change it, a little at a time, into your own.

On your turn, play the cards in your hand in any order, buy one card from the supply with the coins
that they give, then discard everything and draw five. What you buy joins your own deck. The game
ends when the Lighthouses, or any two stacks, run out, and the most points win.
"""

from enum import IntEnum
from typing import Annotated

import evenhand as eh

Kind = IntEnum("Kind", "PLAY BUY SCRAP DONE")
End = IntEnum("End", "SOLD_OUT")
DECK = [  # Or name a sheet beside this file: DECK = "cards.csv". The count is all that there are.
    {"name": "Dinghy", "count": 32, "cost": 0, "text": "coins 1"},
    {"name": "Hut", "count": 16, "cost": 2, "points": 1},
    {"name": "Trawler", "count": 20, "cost": 3, "text": "coins 2"},
    {"name": "Breaker", "count": 8, "cost": 3, "text": "coins 1; scrap 1"},
    {"name": "Pilot", "count": 8, "cost": 4, "text": "draw 2"},
    {"name": "Pirate", "count": 8, "cost": 5, "text": "coins 2; others_gain Wreck"},
    {"name": "Clipper", "count": 12, "cost": 6, "text": "coins 3"},
    {"name": "Warehouse", "count": 10, "cost": 5, "points": 3},
    {"name": "Lighthouse", "count": 8, "cost": 8, "points": 6},
    {"name": "Wreck", "count": 12, "cost": 0, "points": -1},
]


class Card(eh.GameCard):
    cost: int = eh.column(meaning="Coins to buy it", low=0, high=50)
    points: int = eh.column(0, "Points at the end", low=-50, high=50)
    text: eh.CardText  # Each verb in it is one of the functions below.


class Rules(eh.GameRules):
    hand_size: int = eh.stated(5, "Cards drawn each turn", low=1, high=10)
    max_turns: int = eh.invented(400, "Turns before a game is given up", low=1, high=10_000)
    cards: eh.Shared[Card]


class Seat(eh.Record):
    deck: Annotated[eh.Pile, eh.Seen.BY_NOBODY]
    hand: eh.Hand
    in_play: eh.Pile
    discards: eh.Pile
    coins: int
    points: int = eh.series("Points")  # A series gets a curve by turn.


class State(eh.Table):
    supply: eh.Supply
    scrap_heap: eh.Pile
    seats: eh.Seats[Seat]


async def play(state: State, rules: Rules) -> None:
    for number, card in enumerate(rules.cards):
        state.supply.stock(number, card.count)
    for me in state.seats:
        for dealt in range(10):
            gain(state, rules, me, rules.card_named("Dinghy" if dealt < 7 else "Hut"))
        draw(state, rules, me, cards=rules.hand_size)
    while state.supply.count(rules.card_named("Lighthouse")) and state.supply.empty_stacks < 2:
        state.begin_turn(state.turns % rules.seats)
        await take_turn(state, rules, state.seats[state.to_move])
    state.finish(End.SOLD_OUT, winner=eh.HIGHEST_SCORE)


async def take_turn(state: State, rules: Rules, me: Seat) -> None:
    while any(rules.cards[card].text for card in me.hand):
        card = await state.pick(me, Kind.PLAY, (c for c in me.hand if rules.cards[c].text))
        state.play_card(me.hand, card, me.in_play)
        await state.resolve(rules, card, me)
    card = await state.pick(
        me,
        Kind.BUY,
        (card for card in state.supply.names() if rules.cards[card].cost <= me.coins),
        or_else=Kind.DONE,
    )
    gain(state, rules, me, card)
    me.coins = 0
    state.move_all(me.in_play, me.discards)
    state.move_all(me.hand, me.discards)
    draw(state, rules, me, cards=rules.hand_size)


def gain(state: State, rules: Rules, me: Seat, card: int) -> None:
    if state.gain(state.supply, card, me.discards):
        me.points += rules.cards[card].points


# The verbs. What follows a `*` is given by the card's text, as the 2 of `draw 2` is.
def coins(state: State, rules: Rules, me: Seat, *, amount: int) -> None:
    me.coins += amount


def draw(state: State, rules: Rules, me: Seat, *, cards: int) -> None:
    for _ in range(cards):
        state.draw(me.deck, me.hand, refill=me.discards)


async def scrap(state: State, rules: Rules, me: Seat, *, up_to: int) -> None:
    for _ in range(up_to):
        card = await state.pick(me, Kind.SCRAP, me.hand, or_else=Kind.DONE)
        if card == eh.NO_CARD:
            return
        state.move_card(me.hand, card, state.scrap_heap)
        me.points -= rules.cards[card].points


def others_gain(state: State, rules: Rules, *, card: eh.CardNumber) -> None:
    for step in range(1, rules.seats):
        gain(state, rules, state.seats[(state.to_move + step) % rules.seats], card)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].points


GAME = eh.Game(
    name="harbour",
    seats=range(2, 5),
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=DECK,
    play=play,
    verbs=[coins, draw, scrap, others_gain],
    score=score,
    score_name="points",
    progress=score,
    seconds_per_turn=20,
)
