"""Five Dice: Yahtzee for one player, who rolls for the highest score.

A turn is a roll of five dice and up to two more, before each of which you keep any dice that you
like. You then write the dice in one of the thirteen boxes that is still open, even if they score
nothing there. Reach 63 in the six upper boxes, and you earn a bonus of 35.

Five of a kind is a Yahtzee. Once its box is filled, another is a joker, and if the box holds 50 it
also earns 100. A joker must go in the upper box of its number if that is open, and otherwise in any
open lower box, where it counts as a full house or a straight. Failing that, it wastes an upper box.

Try `evenhand run examples/five_dice.py -p examples/five_dice_club.py:club`.
"""

from enum import IntEnum, auto
from typing import Annotated

import evenhand as eh

DICE, FACES = 5, 6


class Box(IntEnum):
    ONES = 0
    TWOS = auto()
    THREES = auto()
    FOURS = auto()
    FIVES = auto()
    SIXES = auto()
    THREE_OF_A_KIND = auto()
    FOUR_OF_A_KIND = auto()
    FULL_HOUSE = auto()
    SMALL_STRAIGHT = auto()
    LARGE_STRAIGHT = auto()
    YAHTZEE = auto()
    CHANCE = auto()


BOXES = tuple(Box)
LOWER_BOXES = BOXES[FACES:]


class Kind(eh.Kinds):
    KEEP = eh.names(dice=list[int])  # The rest are rolled again.
    FILL = eh.names(box=Box)


class End(IntEnum):
    CARD_FULL = auto()


class Rules(eh.GameRules):
    rolls: int = eh.stated(3, "Rolls in a turn", low=1, high=10)
    bonus: int = eh.stated(35, "The bonus for the upper boxes", low=0, high=1000)
    bonus_at: int = eh.stated(63, "The total in the upper boxes that earns it", low=1, high=105)
    full_house: int = eh.stated(25, "Three of one number and two of another", low=0, high=1000)
    small_straight: int = eh.stated(30, "Four numbers in a row", low=0, high=1000)
    large_straight: int = eh.stated(40, "Five numbers in a row", low=0, high=1000)
    yahtzee: int = eh.stated(50, "Five of a kind", low=1, high=1000)
    extra_yahtzee: int = eh.stated(100, "Each Yahtzee after one has scored", low=0, high=1000)


class State(eh.Table):
    dice: Annotated[eh.Array[int], DICE]  # From the lowest to the highest.
    rolls_left: int
    filled: Annotated[eh.Array[bool], len(Box)]
    written: Annotated[eh.Array[int], len(Box)]
    upper_total: int = eh.metric("the total in the upper boxes")
    bonuses: int = eh.metric("upper bonuses earned, so the share of games with one")
    extra_yahtzees: int = eh.metric("Yahtzees after one has scored")


async def play(state: State, rules: Rules) -> None:
    for _ in range(len(BOXES)):
        state.begin_turn(0)
        state.rolls_left = rules.rolls
        roll(state, 0)
        while True:
            move = await state.choose(
                0,
                (Kind.FILL(box) for box in BOXES if may_fill(state, box)),
                Kind.KEEP.any_of(state.dice, 0, DICE - 1) if state.rolls_left else None,
            )
            if move.kind == Kind.FILL:
                fill(state, rules, move.box)
                break
            for place, die in enumerate(move.dice):
                state.dice[place] = die
            roll(state, len(move.dice))
    state.finish(End.CARD_FULL)


def roll(state: State, kept: int) -> None:
    """Roll all but the first few dice."""
    for place in range(kept, DICE):
        state.dice[place] = state.chance.roll(FACES)
    for place, die in enumerate(sorted(state.dice)):
        state.dice[place] = die
    state.rolls_left -= 1


def is_joker(state: State) -> bool:
    return state.filled[Box.YAHTZEE] and state.dice.count(state.dice[0]) == DICE


def may_fill(state: State, box: Box) -> bool:
    if state.filled[box]:
        return False
    if not is_joker(state):
        return True
    its_own = state.dice[0] - 1
    if not state.filled[its_own]:
        return box == its_own
    return box > Box.SIXES or all(state.filled[lower] for lower in LOWER_BOXES)


def longest_run(state: State) -> int:
    longest = run = 0
    for face in range(1, FACES + 1):
        run = run + 1 if face in state.dice else 0
        longest = max(longest, run)
    return longest


def points(state: State, rules: Rules, box: Box) -> int:
    """What the dice are worth in a box."""
    dice = state.dice
    if box <= Box.SIXES:
        return (box + 1) * dice.count(box + 1)
    alike = dice.count(dice[2])  # In sorted dice, three or more alike take in the middle one.
    match box:
        case Box.THREE_OF_A_KIND:
            return sum(dice) if alike >= 3 else 0
        case Box.FOUR_OF_A_KIND:
            return sum(dice) if alike >= 4 else 0
        case Box.FULL_HOUSE:
            is_full = alike == 3 and dice[0] == dice[1] and dice[3] == dice[4]
            return rules.full_house if is_full or is_joker(state) else 0
        case Box.SMALL_STRAIGHT:
            return rules.small_straight if longest_run(state) >= 4 or is_joker(state) else 0
        case Box.LARGE_STRAIGHT:
            return rules.large_straight if longest_run(state) == 5 or is_joker(state) else 0
        case Box.YAHTZEE:
            return rules.yahtzee if alike == DICE else 0
    return sum(dice)


def fill(state: State, rules: Rules, box: Box) -> None:
    if is_joker(state) and state.written[Box.YAHTZEE] > 0:
        state.extra_yahtzees += 1
    state.written[box] = points(state, rules, box)
    state.filled[box] = True
    if box <= Box.SIXES:
        state.upper_total += state.written[box]
        state.bonuses = 1 if state.upper_total >= rules.bonus_at else 0


def score(state: State, rules: Rules, seat: int) -> int:
    extras = rules.bonus * state.bonuses + rules.extra_yahtzee * state.extra_yahtzees
    return sum(state.written) + extras


GAME = eh.Game(
    name="five_dice",
    title="Five Dice",
    credit="Yahtzee was first published by Edwin S. Lowe, and belongs to Hasbro.",
    seats=1,  # A solitaire that cannot be lost is played for a high score.
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    play=play,
    score=score,
    progress=score,
    seconds_per_turn=20,
)
