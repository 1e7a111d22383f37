"""Small games that are played for a score, or in teams that are dealt. Their figures are exact."""

from dataclasses import replace
from enum import IntEnum
from typing import Annotated

import evenhand as eh

Kind = IntEnum("Kind", "CAREFUL WILD")
End = IntEnum("End", "DONE")
Team = IntEnum("Team", "CREW MOLE", start=0)
Tee = IntEnum("Tee", "FRONT BACK", start=0)


class Card(eh.GameCard):
    strokes: int = eh.column(low=0, high=20)


class GolfRules(eh.GameRules):
    holes: int = eh.stated(2, "Holes to play", 1, 9)
    handicap: int = eh.stated(0, "Strokes for the first seat", 0, 9, compensates=True)
    back_tee: int = eh.stated(0, "Strokes for playing from the back tee", 0, 9)
    cards: eh.Shared[Card]


class Golfer(eh.Record):
    bag: eh.OwnDeck
    used: eh.Pile
    strokes: int
    tee: Tee = eh.label(chosen=False)


class Golf(eh.Table):
    seats: eh.Seats[Golfer]


async def play_golf(state, rules):
    """A hole costs a die and a card of the seat's bag, and 2 more if it is played wildly."""
    state.seats[0].strokes = rules.handicap
    for golfer in state.seats:
        golfer.tee = Tee.BACK if state.chance.below(2) else Tee.FRONT
        golfer.strokes += rules.back_tee * (golfer.tee == Tee.BACK)
    for turn in range(rules.holes * rules.seats):
        golfer = state.seats[turn % rules.seats]
        state.begin_turn(turn % rules.seats)
        move = await state.choose(golfer, Kind.CAREFUL, Kind.WILD)
        card = state.draw(golfer.bag, golfer.used)
        golfer.strokes += rules.cards[card].strokes + state.chance.roll(6)
        golfer.strokes += 2 * (move.kind == Kind.WILD)
    state.finish(End.DONE, winner=eh.LOWEST_SCORE)


def strokes(state, rules, seat):
    return state.seats[seat].strokes


def strokes_saved(state, rules, seat):
    return -state.seats[seat].strokes


def careful(view, moves, rng):
    return 0


def wild(view, moves, rng):
    return 1


GOLF = eh.Game(
    name="golf",
    state=Golf,
    rules=GolfRules,
    kinds=Kind,
    ends=End,
    seats=range(1, 4),
    default_seats=2,
    play=play_golf,
    score=strokes,
    score_name="strokes",
    progress=strokes_saved,
    deck=[
        {"name": "Putter", "strokes": 0},
        {"name": "Iron", "strokes": 3},
        {"name": "Shovel", "strokes": 6},
    ],
    lists={"mixed": {"Putter": 2, "Iron": 2, "Shovel": 2}, "rough": {"Iron": 3, "Shovel": 3}},
    strategies=[careful, wild],
)
"""The lowest score wins. Alone, it cannot be lost."""
STROKE_PLAY = replace(GOLF, name="stroke_play", goal=eh.Goal.LOW_SCORE)


class MoleRules(eh.GameRules):
    crew_needs: int = eh.stated(3, "The least roll that the crew wins on", 1, 7, compensates=True)


class Agent(eh.Record):
    team: Annotated[Team, eh.Seen.BY_OWNER] = eh.label(chosen=False, side=True)


class Moles(eh.Table):
    seats: eh.Seats[Agent]


async def play_moles(state, rules):
    """One seat is the mole, or two at a table of five. A die says which side wins."""
    mole = state.chance.below(rules.seats)
    state.seats[mole].team = Team.MOLE
    if rules.seats == 5:
        state.seats[(mole + 1) % 5].team = Team.MOLE
    for seat in range(rules.seats):
        state.begin_turn(seat)
        await state.choose(seat, Kind.CAREFUL, Kind.WILD)
    winners = Team.CREW if state.chance.roll(6) >= rules.crew_needs else Team.MOLE
    state.finish(End.DONE)
    for seat in range(rules.seats):
        if state.seats[seat].team == winners:
            state.share_win(seat)


MOLES = eh.Game(
    name="moles",
    state=Moles,
    rules=MoleRules,
    kinds=Kind,
    ends=End,
    seats=range(3, 6),
    default_seats=4,
    play=play_moles,
    strategies=[careful, wild],
)
