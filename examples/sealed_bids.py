"""Simultaneous choices: all bid in secret for a prize, and the highest bid alone takes it."""

from enum import IntEnum, auto

import evenhand as eh


class Kind(IntEnum):
    BID = auto()


class End(IntEnum):
    SOLD_OUT = auto()


class Rules(eh.GameRules):
    purse: int = eh.stated(10, "Coins that each seat starts with", low=0, high=100)
    prizes: int = eh.stated(3, "Prizes on sale, one a round", low=1, high=100)


class Seat(eh.Record):
    coins: int
    prizes: int


class State(eh.Table):
    seats: eh.Seats[Seat]


async def play(state: State, rules: Rules) -> None:
    for seat in state.seats:
        seat.coins = rules.purse
    for _ in range(rules.prizes):
        state.begin_turn(0)
        bids = await state.choose_at_once(
            lambda seat: (eh.Move(Kind.BID, amount=n) for n in range(state.seats[seat].coins + 1))
        )
        highest = max(bid.amount for bid in bids)
        alone = sum(bid.amount == highest for bid in bids) == 1
        for number, seat in enumerate(state.seats):
            seat.prizes += alone and bids[number].amount == highest
            seat.coins -= bids[number].amount
    state.finish(End.SOLD_OUT, winner=eh.HIGHEST_SCORE)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].prizes


GAME = eh.Game(
    name="sealed_bids",
    seats=range(2, 5),
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    play=play,
    score=score,
)
