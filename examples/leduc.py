"""Leduc poker, the smallest poker with two rounds of betting. It is played for chips.

The deck has two Jacks, two Queens and two Kings. Both seats ante a chip and get one card. They bet,
a card is turned face up for both to use, and they bet again. The first seat opens both rounds.

In a round a seat may call, which costs nothing if there is no bet to meet, or raise by a fixed
amount, or fold if it faces a raise. At a showdown a pair with the face-up card takes the pot, and
otherwise the higher card does. Equal cards split it.

Try `evenhand run examples/leduc.py -p examples/leduc_club.py:club`.
"""

from enum import IntEnum, auto
from typing import Annotated

import evenhand as eh

PAIR = 1000  # Lifts a pair above every single card.
DECK = [
    {"name": f"{name} of {suit}", "rank": rank}
    for rank, name in enumerate(["Jack", "Queen", "King"], 1)
    for suit in ["spades", "hearts"]
]


class Kind(IntEnum):
    FOLD = auto()
    CALL = auto()
    RAISE = auto()


class End(IntEnum):
    SHOWDOWN = auto()
    FOLD = auto()


class Card(eh.GameCard):
    rank: int = eh.column(meaning="The higher rank wins, and equal ranks pair", low=1, high=100)


class Rules(eh.GameRules):
    ante: int = eh.stated(1, "Chips that each seat puts in before the deal", low=1, high=100)
    first_raise: int = eh.stated(2, "Chips in a raise in the first round", low=1, high=100)
    second_raise: int = eh.stated(4, "Chips in a raise in the second round", low=1, high=100)
    most_raises: int = eh.stated(2, "Raises in one round", low=1, high=4)
    cards: eh.Shared[Card]


class Seat(eh.Record):
    hand: eh.Hand
    staked: int
    won: int


class State(eh.Table):
    deck: eh.DrawPile
    board: eh.Pile
    seats: eh.Seats[Seat]
    raises: int  # In this round.
    betting: Annotated[eh.List[Kind], 12]  # Every move so far, since players remember them.


def check(rules: Rules) -> None:
    if sum(card.count for card in rules.cards) < 3:
        raise ValueError("the deck needs at least 3 cards: one for each seat and one for the board")


async def play(state: State, rules: Rules) -> None:
    for seat in state.seats:
        seat.staked = rules.ante
        state.draw(state.deck, seat.hand)
    await betting_round(state, rules, rules.first_raise)
    if not state.over:
        state.draw(state.deck, state.board)
        await betting_round(state, rules, rules.second_raise)
    if not state.over:
        showdown(state, rules)


async def betting_round(state: State, rules: Rules, amount: int) -> None:
    """The seats take turns until one folds, or calls after both have spoken."""
    state.raises = 0
    for turn in range(rules.most_raises + 2):
        seat = turn % 2
        me, rival = state.seats[seat], state.seats[1 - seat]
        state.begin_turn(seat)
        move = await state.choose(
            seat,
            Kind.FOLD if me.staked < rival.staked else None,
            Kind.CALL,
            Kind.RAISE if state.raises < rules.most_raises else None,
        )
        state.betting.append(move.kind)
        if move.kind == Kind.FOLD:
            take_pot(state, End.FOLD, 1 - seat)
            return
        me.staked = rival.staked
        if move.kind == Kind.RAISE:
            me.staked += amount
            state.raises += 1
        elif turn > 0:
            return


def showdown(state: State, rules: Rules) -> None:
    for seat in state.seats:
        state.show(seat.hand, 0)
    first, second = strength(state, rules, 0), strength(state, rules, 1)
    if first == second:
        state.finish(End.SHOWDOWN, winner=eh.NOBODY)
    else:
        take_pot(state, End.SHOWDOWN, 0 if first > second else 1)


def strength(state: State, rules: Rules, seat: int) -> int:
    rank = rules.cards[state.seats[seat].hand.top].rank
    return rank + PAIR if rank == rules.cards[state.board.top].rank else rank


def take_pot(state: State, end: End, winner: int) -> None:
    loser = state.seats[1 - winner]
    state.seats[winner].won, loser.won = loser.staked, -loser.staked
    state.finish(end, winner=winner)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].won


GAME = eh.Game(
    name="leduc",
    title="Leduc poker",
    credit="Southey and others, in Bayes' Bluff: Opponent Modelling in Poker, 2005.",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=DECK,
    check=check,
    play=play,
    goal=eh.Goal.HIGH_SCORE,
    score=score,
    score_name="chips won",
    seconds_per_turn=5,
)
