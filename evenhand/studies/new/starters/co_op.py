"""Levee, a co-operative game for one to four. Change it, a little at a time, into your own.

The team holds four districts against a flood. On your turn, use a card from your hand to pump its
district dry, or to build that district's levee, and draw another. Then rain cards raise the water.
After a storm, the rain that has fallen is shuffled and put back on top, so it falls there again.
The team wins when every levee is built, and loses if a district drowns or the tools run out.
"""

from enum import IntEnum
from typing import Annotated

import evenhand as eh

District = IntEnum("District", "DOCKS MARKET MILLS ABBEY", start=0)
End = IntEnum("End", "SAFE DROWNED OUT_OF_TOOLS")  # The ways that a game can finish.
DECK = [  # Or name a sheet beside this file: DECK = "cards.csv".
    {"name": f"{district.name.title()} {thing}", "count": count, "deck": deck, "district": district}
    | {"amount": amount}
    for district in District
    for thing, count, deck, amount in (
        ("spade", 5, "tools", 1),
        ("barrow", 3, "tools", 2),
        ("shower", 3, "rain", 1),
        ("downpour", 1, "rain", 2),
    )
]


class Card(eh.GameCard):  # The deck's columns, besides name and count.
    deck: str
    district: District
    amount: int = eh.column(1, "Levee that it builds, or water that it brings", low=0, high=100)


class Kind(eh.Kinds):  # The kinds of move, and what each names.
    PUMP = eh.names(card=Card)
    BUILD = eh.names(card=Card)


class Rules(eh.GameRules):  # What --set, sweep and tune can change.
    levee: int = eh.invented(4, "The level: how high each levee must be", 2, 6, harder=True)
    depth: int = eh.invented(5, "Water that drowns a district", low=1, high=100)
    storm_every: int = eh.invented(6, "Turns from one storm to the next", low=1, high=16)
    hand_size: int = eh.invented(3, "Cards dealt to each seat", low=1, high=8)
    cards: eh.Shared[Card]  # In play, a card is a number: look it up here.


class Seat(eh.Record):  # What each player has.
    hand: eh.Hand  # Seen by its owner only. For open hands, write eh.Pile.


class State(eh.Table):  # All that is on the table. Numbers start at 0.
    tools: Annotated[eh.DrawPile, "tools"]  # The cards whose `deck` says tools, shuffled.
    rain: Annotated[eh.DrawPile, "rain"]
    used: eh.Pile
    fallen: eh.Pile
    seats: eh.Seats[Seat]
    water: Annotated[eh.Array[int], len(District)]
    levees: Annotated[eh.Array[int], len(District)]
    pumps: int = eh.metric("cards that were spent on pumping")


async def play(state: State, rules: Rules) -> None:
    """The whole game, in order. `await` asks a seat to choose."""
    for player in state.seats:
        for _ in range(rules.hand_size):
            state.draw(state.tools, player.hand)
    while not state.over and (player := state.seats[state.turns % rules.seats]).hand:
        state.begin_turn(state.turns % rules.seats)
        move = await state.choose(
            player,
            (Kind.PUMP(card) for card in player.hand.names()),
            (Kind.BUILD(card) for card in player.hand.names()),
        )
        use(state, rules, move)
        state.play_card(player.hand, move.card, state.used)
        state.draw(state.tools, player.hand)
        let_it_rain(state, rules)
    state.finish(
        End.OUT_OF_TOOLS
    )  # Only the first `finish` counts. With no winner, the team loses.


def use(state: State, rules: Rules, move: eh.Move) -> None:
    tool = rules.cards[move.card]
    if move.kind == Kind.PUMP:
        state.water[tool.district] = 0
        state.pumps += 1
    else:
        state.levees[tool.district] = min(rules.levee, state.levees[tool.district] + tool.amount)
    if all(height == rules.levee for height in state.levees):
        state.finish(End.SAFE, winner=0)  # A seat's whole side wins with it.


def let_it_rain(state: State, rules: Rules) -> None:
    if (card := state.draw(state.rain, state.fallen)) != eh.NO_CARD:
        state.water[rules.cards[card].district] += rules.cards[card].amount
    if max(state.water) >= rules.depth:
        state.finish(End.DROWNED)
    if state.turns % rules.storm_every == 0:
        state.shuffle(state.fallen)  # Players know which cards are on top, but not their order.
        state.move_all(state.fallen, state.rain)


def progress(state: State, rules: Rules, seat: int) -> float:
    """How well the team stands. It lets the general players plan."""
    return sum(state.levees) - sum(4 * (water / rules.depth) ** 3 for water in state.water)


GAME = eh.Game(
    name="levee",
    seats=range(1, 5),
    default_seats=2,
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=DECK,
    play=play,
    sides=lambda rules: [0] * rules.seats,  # One side makes the game co-operative.
    progress=progress,
    seconds_per_turn=20,
)
