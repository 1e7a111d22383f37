"""Ferry, a card game for two to four. Change it, a little at a time, into your own.

On your turn, put a card from your hand on the ferry, and draw another. Fill the ferry exactly,
and its cargo is yours. Go over, and the cargo goes to the player before you, while your card
waits for the next ferry. When the cards run out, whoever has the most coins wins.
"""

from enum import IntEnum

import evenhand as eh

Kind = IntEnum("Kind", "LOAD")  # The kinds of move.
End = IntEnum("End", "OUT_OF_CARDS")  # The ways that a game can finish.
DECK = [  # Or name a sheet beside this file: DECK = "cards.csv".
    {"name": "Pearls", "count": 4, "weight": 1, "coins": 3},
    {"name": "Hens", "count": 8, "weight": 2, "coins": 1},
    {"name": "Cheese", "count": 8, "weight": 3, "coins": 2},
    {"name": "Goat", "count": 6, "weight": 4, "coins": 2},
    {"name": "Piano", "count": 4, "weight": 6, "coins": 5},
    {"name": "Rats", "count": 6, "weight": 1, "coins": -3},
]


class Card(eh.GameCard):  # The deck's columns, besides name and count.
    weight: int = eh.column(meaning="Room taken on the ferry", low=0, high=1000)
    coins: int = eh.column(0, "Coins for whoever gets it", low=-1000, high=1000)


class Rules(eh.GameRules):  # What --set, sweep and tune can change.
    capacity: int = eh.stated(10, "Weight that fills the ferry", low=1, high=1000)
    hand_size: int = eh.stated(3, "Cards dealt to each seat", low=1, high=100)
    head_start: int = eh.invented(0, "Coins that seat 0 starts with", -100, 100, compensates=True)
    cards: eh.Shared[Card]  # In play, a card is a number: look it up here.


class Seat(eh.Record):  # What each player has. Numbers start at 0.
    hand: eh.Hand  # Seen by its owner only.
    cargo: eh.Pile  # Face up.
    coins: int


class State(eh.Table):  # All that is on the table.
    deck: eh.DrawPile  # Starts as the whole deck, shuffled and face down.
    ferry: eh.Pile
    seats: eh.Seats[Seat]
    overloads: int = eh.metric("times that the ferry was overloaded")


async def play(state: State, rules: Rules) -> None:
    """The whole game, in order. `await` asks a seat to choose. For dice: state.chance.roll(6)."""
    for player in state.seats:
        for _ in range(rules.hand_size):
            state.draw(state.deck, player.hand)
    state.seats[0].coins = rules.head_start
    while (player := state.seats[state.turns % rules.seats]).hand:
        state.begin_turn(state.turns % rules.seats)
        card = await state.pick(player, Kind.LOAD, player.hand)
        weight = rules.cards[card].weight + sum(rules.cards[one].weight for one in state.ferry)
        if weight > rules.capacity:
            take_cargo(state, rules, state.seats[(state.to_move - 1) % rules.seats])
            state.overloads += 1
        state.play_card(player.hand, card, state.ferry)
        if weight == rules.capacity:
            take_cargo(state, rules, player)
        state.draw(state.deck, player.hand)  # From an empty deck, this draws nothing.
    state.finish(End.OUT_OF_CARDS, winner=eh.HIGHEST_SCORE)


def take_cargo(state: State, rules: Rules, seat: Seat) -> None:
    seat.coins += sum(rules.cards[card].coins for card in state.ferry)
    state.move_all(state.ferry, seat.cargo)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].coins


def check(rules: Rules) -> None:  # Refuses rules that cannot make a game.
    if rules.hand_size * rules.seats > (cards := sum(card.count for card in rules.cards)):
        raise ValueError(f"hand_size {rules.hand_size} deals more than the deck's {cards} cards")


GAME = eh.Game(
    name="ferry",
    seats=range(2, 5),
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=DECK,
    check=check,
    play=play,
    score=score,
    score_name="coins",
    progress=score,  # How well a seat stands. It gives the game a `greedy` player.
    seconds_per_turn=10,
)
