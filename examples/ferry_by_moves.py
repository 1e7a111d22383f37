"""Ferry, the game that `evenhand new` writes, told with `list_moves` and `apply` instead.

On your turn, put a card from your hand on the ferry, and draw another. Fill the ferry exactly,
and its cargo is yours. Go over, and the cargo goes to the player before you, while your card
waits for the next ferry. When the cards run out, whoever has the most coins wins.
"""

from enum import IntEnum, auto

import evenhand as eh


class Kind(IntEnum):  # The kinds of move.
    LOAD = auto()
    FILL = auto()
    OVERLOAD = auto()


class End(IntEnum):  # The ways that a game can finish.
    OUT_OF_CARDS = auto()


class Card(eh.GameCard):  # The deck's columns, besides name and count.
    weight: int = eh.column(meaning="Room taken on the ferry", low=0, high=1000)
    coins: int = eh.column(0, "Coins for whoever gets it", low=-1000, high=1000)


# Or name a sheet beside this file: DECK = "cards.csv".
DECK = [
    {"name": "Pearls", "count": 4, "weight": 1, "coins": 3},
    {"name": "Hens", "count": 8, "weight": 2, "coins": 1},
    {"name": "Cheese", "count": 8, "weight": 3, "coins": 2},
    {"name": "Goat", "count": 6, "weight": 4, "coins": 2},
    {"name": "Piano", "count": 4, "weight": 6, "coins": 5},
    {"name": "Rats", "count": 6, "weight": 1, "coins": -3},
]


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


def check(rules: Rules) -> None:
    """Refuse rules that cannot make a game."""
    cards = sum(card.count for card in rules.cards)
    if rules.hand_size * rules.seats > cards:
        raise ValueError(f"hand_size {rules.hand_size} deals more than the deck's {cards} cards")


def set_up(state: State, rules: Rules) -> None:
    for seat in state.seats:
        for _ in range(rules.hand_size):
            state.draw(state.deck, seat.hand)
    state.seats[0].coins = rules.head_start
    state.begin_turn(0)


def list_moves(state: State, rules: Rules, moves: eh.Moves) -> None:
    """The choices of the seat to move. They must not depend on what it cannot see."""
    room = rules.capacity - sum(rules.cards[card].weight for card in state.ferry)
    for card in state.seats[state.to_move].hand.names():
        weight = rules.cards[card].weight
        kind = Kind.LOAD if weight < room else Kind.FILL if weight == room else Kind.OVERLOAD
        moves.add(kind, card)


def apply(state: State, rules: Rules, move: eh.Move) -> None:
    """Make a move, and play on to the next choice. For dice, use state.chance.roll(6)."""
    player = state.seats[state.to_move]
    if move.kind == Kind.OVERLOAD:
        take_cargo(state, rules, state.seats[(state.to_move - 1) % rules.seats])
        state.overloads += 1
    state.play_card(player.hand, move.card, state.ferry)
    if move.kind == Kind.FILL:
        take_cargo(state, rules, player)
    state.draw(state.deck, player.hand)  # From an empty deck, this draws nothing.
    if state.seats[state.next_seat].hand:
        state.begin_turn(state.next_seat)
    else:
        state.finish(End.OUT_OF_CARDS, winner=eh.HIGHEST_SCORE)


def take_cargo(state: State, rules: Rules, seat: Seat) -> None:
    seat.coins += sum(rules.cards[card].coins for card in state.ferry)
    state.move_all(state.ferry, seat.cargo)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].coins


def describe(state: State, rules: Rules, move: eh.Move) -> str:
    """A move in words, for replays."""
    verbs = {Kind.LOAD: "loads", Kind.FILL: "fills", Kind.OVERLOAD: "overloads"}
    return f"{verbs[Kind(move.kind)]} the ferry with {rules.cards[move.card].name}"


GAME = eh.Game(
    name="ferry",
    seats=range(2, 5),
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=DECK,
    check=check,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    score_name="coins",
    progress=score,  # How well a seat stands. It gives the game a `greedy` player.
    describe=describe,
    seconds_per_turn=10,
)
