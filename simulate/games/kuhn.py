"""Kuhn poker, the three-card game that Harold Kuhn devised to study bluffing.

Both seats ante a chip and get one card. Each in turn may pass or bet a chip. Facing a bet, a seat
folds or calls. After a call or two passes, the higher card takes the pot.
"""

from enum import IntEnum, auto

from simulate import (
    NOBODY,
    DrawPile,
    Game,
    GameCard,
    GameRules,
    Hand,
    Move,
    Moves,
    Record,
    Seats,
    Shared,
    Table,
    column,
    stated,
)


class Kind(IntEnum):
    PASS = auto()
    BET = auto()
    FOLD = auto()
    CALL = auto()


class End(IntEnum):
    SHOWDOWN = auto()
    FOLD = auto()


class Card(GameCard):
    rank: int = column(meaning="The higher rank wins a showdown", low=-1_000_000, high=1_000_000)


class Rules(GameRules):
    ante: int = stated(1, "Chips that each seat puts in before the deal", 1, 1_000_000)
    bet: int = stated(1, "Chips in a bet", 1, 1_000_000)
    cards: Shared[Card]


class Seat(Record):
    hand: Hand
    staked: int
    won: int


class State(Table):
    deck: DrawPile
    seats: Seats[Seat]


def check(rules: Rules) -> None:
    if sum(card.count for card in rules.cards) < 2:
        raise ValueError("the deck needs at least 2 cards, one for each seat")


def set_up(state: State, rules: Rules) -> None:
    for seat in state.seats:
        seat.staked = rules.ante
        state.draw(state.deck, seat.hand)
    state.begin_turn(0)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    faces_bet = state.seats[0].staked != state.seats[1].staked
    moves.add(Kind.FOLD if faces_bet else Kind.PASS)
    moves.add(Kind.CALL if faces_bet else Kind.BET)


def apply(state: State, rules: Rules, move: Move) -> None:
    folds, calls = move.kind == Kind.FOLD, move.kind == Kind.CALL
    state.seats[state.to_move].staked += rules.bet * (calls | (move.kind == Kind.BET))
    if folds | calls | (move.kind == Kind.PASS) & (state.to_move == 1):
        lead = rules.cards[state.seats[0].hand.top].rank - rules.cards[state.seats[1].hand.top].rank
        lead = lead * (not folds) + (2 * state.to_move - 1) * folds  # Whoever folds is behind.
        award_pot(state, End.FOLD if folds else End.SHOWDOWN, int(lead < 0) if lead else NOBODY)
    else:
        state.begin_turn(state.next_seat)


def award_pot(state: State, end: End, winner: int) -> None:
    if winner != NOBODY:
        loser = state.seats[1 - winner]
        state.seats[winner].won, loser.won = loser.staked, -loser.staked
    state.finish(end, winner)


def score(state: State, rules: Rules, seat: int) -> int:
    return state.seats[seat].won


def describe(state: State, rules: Rules, move: Move) -> str:
    verb = ("passes", "bets", "folds", "calls")[move.kind - Kind.PASS]
    return f"{verb}, holding {rules.cards[state.seats[state.to_move].hand.top].name}"


GAME = Game(
    name="kuhn",
    title="Kuhn poker",
    credit="Harold W. Kuhn, 1950.",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck="kuhn.csv",
    check=check,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    score_name="chips won",
    describe=describe,
    seconds_per_turn=5,
    assumptions=(("invented", "In a deck with equal ranks, they split the pot."),),
)
