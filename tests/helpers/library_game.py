"""A small duel in which each seat brings its own deck."""

from dataclasses import replace
from enum import IntEnum

import evenhand as eh

Kind = IntEnum("Kind", "PLAY")
End = IntEnum("End", "DONE")
CARDS = [
    {"name": "Ghoul", "count": 3, "power": 1, "faction": "grave", "fast": 4, "slow": 0},
    {"name": "Lich", "count": 2, "power": 4, "faction": "grave", "fast": 0, "slow": 3},
    {"name": "Monk", "count": 5, "power": 2, "faction": "sun", "fast": 0, "slow": 2},
    {"name": "Guard", "count": 1, "power": 3, "faction": "neutral", "fast": 2, "slow": 1},
    {"name": "Spark", "count": 2, "power": 0, "faction": "token", "fast": 0, "slow": 0},
]


class Card(eh.GameCard):
    power: int


class Rules(eh.GameRules):
    cards: eh.Shared[Card]


class Seat(eh.Record):
    library: eh.OwnDeck
    hand: eh.Hand
    played: eh.Pile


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


def apply(state, rules, move):
    me = state.seats[state.to_move]
    state.play_card(me.hand, move.card, me.played)
    state.draw(me.library, me.hand)
    if state.turns == 4:
        state.finish(End.DONE, eh.HIGHEST_SCORE)
    state.begin_turn(state.next_seat)


def score(state, rules, seat):
    return sum(rules.cards[card].power for card in state.seats[seat].played)


GAME = eh.Game(
    name="library",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    progress=score,
    deck=CARDS,
    lists="faction",
)
BY_COLUMNS = replace(GAME, lists=["fast", "slow"])
