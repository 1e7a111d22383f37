"""A game whose card values are known: each seat gets gold and gems, and may buy a relic.

Every seat is dealt one card of each deck and spends or drops its gold. With `shopping`, it then
buys a relic. The richest side wins.
"""

from enum import IntEnum, auto
from typing import Annotated

import evenhand as eh


class Kind(IntEnum):
    SPEND = auto()
    DROP = auto()
    BUY = auto()


class End(IntEnum):
    DONE = auto()


class Card(eh.GameCard):
    coins: int
    stuck: bool = eh.column(False, "It cannot be spent")
    metal: str = eh.column("", "What it is made of", group=True)


class Rules(eh.GameRules):
    team_size: int = eh.stated(1, "Seats on a side", 1, 4)
    shopping: bool = eh.stated(False, "Whether relics are for sale")
    draft: bool = eh.stated(False, "Whether seats pick from four gold cards and pass the rest")
    by_dice: bool = eh.stated(False, "Whether a die picks the winner")
    goal: int = eh.stated(0, "Coins that a co-operative team needs", 0, 100)
    max_turns: int = eh.stated(100, "Turns", 1, 100)
    cards: eh.Shared[Card]


class Seat(eh.Record):
    hand: eh.Hand
    shown: eh.Pile
    coins: int


class State(eh.Table):
    gold: Annotated[eh.DrawPile, "gold"]
    gems: Annotated[eh.DrawPile, "gems"]
    relics: Annotated[eh.DrawPile, "relics"]
    stall: eh.Pile
    dropped: eh.Pile
    seats: eh.Seats[Seat]


def set_up(state, rules):
    for seat in state.seats:
        for _ in range(4 if rules.draft else 1):
            state.draw(state.gold, seat.hand)
        seat.coins += rules.cards[state.draw(state.gems, seat.shown)].coins
    while rules.shopping and state.relics:
        state.draw(state.relics, state.stall)
    state.begin_turn(0)


def list_moves(state, rules, moves):
    hand = state.seats[state.to_move].hand
    if rules.draft:
        for card in hand.names():
            moves.add(Kind.SPEND, card)
    elif not hand:
        for card in state.stall.names():
            moves.add(Kind.BUY, card)
    else:
        moves.add_if(not rules.cards[hand.top].stuck, Kind.SPEND, hand.top)
        moves.add(Kind.DROP, hand.top)


def apply(state, rules, move):
    seat = state.seats[state.to_move]
    if move.kind == Kind.DROP:
        state.move_card(seat.hand, move.card, state.dropped)
    elif move.kind == Kind.SPEND:
        state.play_card(seat.hand, move.card, seat.shown)
    else:
        state.move_card(state.stall, move.card, seat.shown)
    if move.kind != Kind.DROP:
        seat.coins += rules.cards[move.card].coins
    if rules.draft and state.to_move == 1:
        state.move_all(seat.hand, state.stall)
        state.move_all(state.seats[0].hand, seat.hand)
        state.move_all(state.stall, state.seats[0].hand)
    if state.turns < state.seat_count * (3 if rules.draft else 1 + rules.shopping):
        state.begin_turn(state.next_seat)
    elif rules.by_dice:
        state.finish(End.DONE, state.chance.below(state.seat_count))
    elif rules.team_size == state.seat_count:
        state.finish(End.DONE, 0 if score(state, rules, 0) >= rules.goal else eh.NOBODY)
    else:
        state.finish(End.DONE, eh.HIGHEST_SCORE)


def score(state, rules, seat):
    first = seat - seat % rules.team_size
    return sum(mate.coins for mate in state.seats[first : first + rules.team_size])


def check(rules):
    if sum(card.count for card in rules.cards if card.name == "Pearl") < 2:
        raise ValueError("there must be two pearls")


def card(name, count, coins, deck, **more):
    return {"name": name, "count": count, "coins": coins, "deck": deck, **more}


DECK = [
    card("Penny", 6, 1, "gold", metal="copper"),
    card("Groat", 2, 3, "gold", metal="copper"),
    card("Crown", 3, 8, "gold"),
    card("Bent coin", 1, 9, "gold", stuck=True),
    card("Pearl", 2, 4, "gems"),
    card("Glass", 6, 0, "gems"),
    card("Grail", 4, 6, "relics"),
    card("Boot", 4, 0, "relics"),
]

GAME = eh.Game(
    name="bazaar",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    seats=range(2, 5),
    deck=DECK,
    check=check,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    score_name="coins",
    sides=lambda rules: [seat // rules.team_size for seat in range(rules.seats)],
)
