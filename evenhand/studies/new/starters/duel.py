"""Skirmish, a duel with a deck for each faction. Change it, a little at a time, into your own.

Each turn you draw a card, and have one more mana than in your last. Spend it on cards. One with
health stays in play as a unit. When you end your turn, each of your units strikes the rival's
first unit, or the rival if there is none. Whoever runs out of life, or of cards to draw, loses.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated

import evenhand as eh

Kind = IntEnum("Kind", "PLAY AIM END_TURN")
End = IntEnum("End", "KNOCKOUT OUT_OF_CARDS")
Event = IntEnum("Event", "DEATH")  # What a card's text may wait for, as in `death: draw 1`.
ROW = 5
COLUMNS = ("name", "faction", "count", "cost", "attack", "health", "text")
CARDS = [  # Or name a sheet beside this file, with these columns: deck="cards.csv".
    ("Recruit", "neutral", 6, 1, 1, 2, ""),
    ("Ogre", "neutral", 3, 5, 4, 6, ""),
    ("Wolf", "forest", 5, 2, 2, 2, ""),
    ("Old Oak", "forest", 3, 4, 2, 5, "death: summon Sapling"),
    ("Owl", "forest", 3, 3, 2, 2, "draw 1"),
    ("Bolt", "storm", 4, 1, 0, 0, "damage 3"),
    ("Gust", "storm", 4, 2, 2, 3, ""),
    ("Thunderbird", "storm", 3, 4, 3, 3, "damage 2"),
    ("Sapling", "token", 0, 0, 1, 1, ""),
]


class Card(eh.GameCard):
    cost: int = eh.column(meaning="Mana to play it", low=0, high=20)
    attack: int = eh.column(0, "Damage that a unit deals", low=0, high=50)
    health: int = eh.column(0, "Damage that kills a unit. A spell has none", low=0, high=50)
    text: eh.CardText  # Each verb in it is one of the functions below.


class Rules(eh.GameRules):
    life: int = eh.stated(15, "Life that each seat starts with", low=1, high=200)
    hand_size: int = eh.stated(3, "Cards dealt to each seat", low=0, high=10)
    extra_mana: int = eh.stated(1, "More mana for the second seat", 0, 10, compensates=True)
    cards: eh.Shared[Card]


class Unit(eh.Piece):  # A card or token in play. It has its `card`, and counters of its own.
    health: int


class Seat(eh.Record):
    library: eh.OwnDeck  # Starts as the list that the seat brings, shuffled.
    hand: eh.Hand
    played: eh.Pile
    units: Annotated[eh.InPlay[Unit], ROW]
    life: int = eh.series("Life")  # A series gets a curve by turn.
    mana: int


class State(eh.Table):
    seats: eh.Seats[Seat]


async def play(state: State, rules: Rules) -> None:
    for seat in state.seats:
        seat.life = rules.life
        draw(state, rules, seat, cards=rules.hand_size)
    while state.begin_turn(state.turns % 2):
        me, rival = state.seats[state.to_move], state.seats[state.next_seat]
        if state.draw(me.library, me.hand) == eh.NO_CARD:
            state.finish(End.OUT_OF_CARDS, winner=state.next_seat)
            return
        me.mana = (state.turns + 1) // 2 + state.to_move * rules.extra_mana
        while True:
            card = await state.pick(me, Kind.PLAY, playable(rules, me), or_else=Kind.END_TURN)
            if card == eh.NO_CARD:
                break
            me.mana -= rules.cards[card].cost
            state.play_card(me.hand, card, me.played)
            summon(state, rules, me, card=card)
            await state.resolve(rules, card, me, rival)
        for unit in me.units:
            await hurt(state, rules, rival, me, 0, rules.cards[unit.card].attack)


def playable(rules: Rules, me: Seat) -> Iterator[int]:
    for card in me.hand.names():
        if rules.cards[card].cost <= me.mana:
            yield card


async def hurt(
    state: State, rules: Rules, seat: Seat, rival: Seat, place: int, amount: int
) -> None:
    """Damage the unit at this place in a seat's row, or the seat if there is none."""
    if place >= len(seat.units):
        seat.life -= amount
        if seat.life <= 0:
            state.finish(End.KNOCKOUT, winner=0 if state.seats[0].life > 0 else 1)
        return
    unit = seat.units[place]
    unit.health -= amount
    if unit.health <= 0:
        card = unit.card
        seat.units.remove(unit)
        await state.resolve(rules, card, seat, rival, when=Event.DEATH)


# The verbs. Each takes as much as it needs of what `resolve` is given, and then, after a `*`,
# what the card's text gives it, as the 2 of `damage 2`.
def draw(state: State, rules: Rules, me: Seat, *, cards: int) -> None:
    for _ in range(cards):
        state.draw(me.library, me.hand)


def summon(state: State, rules: Rules, me: Seat, *, card: eh.CardNumber) -> None:
    if rules.cards[card].health and len(me.units) < ROW:
        me.units.add(card).health = rules.cards[card].health


async def damage(state: State, rules: Rules, me: Seat, rival: Seat, *, amount: int) -> None:
    places = len(rival.units) + 1
    aim = await state.choose(me, (eh.Move(Kind.AIM, target=place) for place in range(places)))
    await hurt(state, rules, rival, me, aim.target, amount)


def progress(state: State, rules: Rules, seat: int) -> int:
    """How well a seat stands. It gives the game a `greedy` player."""
    me = state.seats[seat]
    return me.life + sum(unit.health + rules.cards[unit.card].attack for unit in me.units)


GAME = eh.Game(
    name="skirmish",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=[dict(zip(COLUMNS, card, strict=True)) for card in CARDS],
    lists="faction",  # The column that says whose deck a card is in. Neutral ones are in all.
    play=play,
    verbs=[draw, summon, damage],
    events=Event,
    progress=progress,
    seconds_per_turn=30,
)
