"""Harvest, a dice game for one to four. Change it, a little at a time, into your own.

On your turn, roll the dice. You may keep any of them and roll the rest again. Then harvest a number
that you have not harvested before, and score every die that shows it. Four or more alike earn a
bonus too. After six turns each, the highest score wins. Alone, you play for the score itself.
"""

from enum import IntEnum
from typing import Annotated

import evenhand as eh

DICE, FACES = 5, 6
End = IntEnum("End", "ALL_HARVESTED")  # The ways that a game can finish.


class Kind(eh.Kinds):  # The kinds of move, and what each names.
    KEEP = eh.names(dice=list[int])
    HARVEST = eh.names(number=int)


class Rules(eh.GameRules):  # What --set, sweep and tune can change.
    rerolls: int = eh.stated(2, "Times that you may roll again in a turn", low=0, high=10)
    bumper_crop: int = eh.stated(4, "Dice alike that earn the bonus", low=1, high=DICE)
    bonus: int = eh.stated(10, "The bonus for a bumper crop", low=0, high=1000)


class Seat(eh.Record):  # What each player has. Numbers start at 0.
    harvested: Annotated[eh.Array[bool], FACES + 1]  # By number.
    score: int
    bumper_crops: int = eh.metric("bonuses earned")


class State(eh.Table):  # All that is on the table.
    dice: Annotated[eh.Array[int], DICE]
    rerolls_left: int
    seats: eh.Seats[Seat]


async def play(state: State, rules: Rules) -> None:
    """The whole game, in order. `await` asks a seat to choose."""
    for turn in range(FACES * rules.seats):
        state.begin_turn(turn % rules.seats)
        await take_turn(state, rules, state.seats[turn % rules.seats])
    state.finish(End.ALL_HARVESTED, winner=eh.HIGHEST_SCORE)


async def take_turn(state: State, rules: Rules, player: Seat) -> None:
    state.rerolls_left = rules.rerolls
    roll(state, 0)
    while True:
        move = await state.choose(
            player,
            (Kind.HARVEST(n) for n in range(1, FACES + 1) if not player.harvested[n]),
            Kind.KEEP.any_of(state.dice, 0, DICE - 1) if state.rerolls_left else None,
        )
        if move.kind == Kind.HARVEST:
            harvest(state, rules, player, move.number)
            return
        for place, die in enumerate(move.dice):
            state.dice[place] = die
        roll(state, len(move.dice))
        state.rerolls_left -= 1


def roll(state: State, kept: int) -> None:
    """Roll all but the first few dice."""
    for place in range(kept, DICE):
        state.dice[place] = state.chance.roll(FACES)


def harvest(state: State, rules: Rules, player: Seat, number: int) -> None:
    alike = state.dice.count(number)
    player.harvested[number] = True
    player.score += number * alike
    if alike >= rules.bumper_crop:
        player.score += rules.bonus
        player.bumper_crops += 1


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].score


GAME = eh.Game(
    name="harvest",
    seats=range(1, 5),  # To judge every table size by scores, add goal=eh.Goal.HIGH_SCORE.
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    play=play,
    score=score,
    progress=score,  # How well a seat stands. Players that plan ahead go by it.
    seconds_per_turn=20,
)
