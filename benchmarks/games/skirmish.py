"""A duel of creatures and spells, written only with what the first release offered."""

from enum import IntEnum
from typing import Annotated

import evenhand as eh

Kind = IntEnum("Kind", "SUMMON CAST ATTACK END_TURN")
End = IntEnum("End", "SLAIN")
HERO, BOARD, NAMES_A_DECK = -1, 6, 15


class Card(eh.GameCard):
    cost: int
    power: int
    health: int  # A spell has none.


DECK = [
    {
        "name": f"{colour} {number}",
        "count": 2,
        "cost": 1 + number // 3,
        "power": 1 + (number + shift) // 3,
        "health": 0 if number % 4 == 3 else 1 + (number + 1 - shift) // 3,
    }
    for shift, colour in enumerate(("Red", "Blue"))
    for number in range(NAMES_A_DECK)
]


class Rules(eh.GameRules):
    life: int = eh.stated(25, "Life at the start", 1, 1000)
    cards: eh.Shared[Card]


class Seat(eh.Record):
    library: Annotated[eh.Pile, eh.Seen.BY_NOBODY]
    hand: eh.Hand
    board: eh.Pile
    grave: eh.Pile
    health: Annotated[eh.Array[int], BOARD]
    ready: Annotated[eh.Array[bool], BOARD]
    life: int
    mana: int


class State(eh.Table):
    seats: eh.Seats[Seat]


def set_up(state: State, rules: Rules) -> None:
    for number, seat in enumerate(state.seats):
        seat.life = rules.life
        for card in range(number * NAMES_A_DECK, (number + 1) * NAMES_A_DECK):
            for _ in range(rules.cards[card].count):
                state.bring_in(card, seat.library)
        state.shuffle(seat.library)
        for _ in range(4 + number):
            state.draw(seat.library, seat.hand)
    begin_turn(state, 0)


def begin_turn(state: State, number: int) -> None:
    if state.begin_turn(number):
        me = state.seats[number]
        me.mana = min(10, (state.turns + 1) // 2)
        me.ready.fill(True)
        if state.draw(me.library, me.hand) == eh.NO_CARD:
            hurt(state, number, HERO, 3)


def list_moves(state: State, rules: Rules, moves: eh.Moves) -> None:
    me, rival = state.seats[state.to_move], state.seats[state.next_seat]
    for card in me.hand.names():
        if rules.cards[card].cost <= me.mana:
            if rules.cards[card].health:
                moves.add_if(len(me.board) < BOARD, Kind.SUMMON, card)
            else:
                for target in range(HERO, len(rival.board)):
                    moves.add(Kind.CAST, card, target)
    for slot, card in enumerate(me.board):
        if me.ready[slot]:
            for target in range(HERO, len(rival.board)):
                moves.add(Kind.ATTACK, card, target, slot)
    moves.add(Kind.END_TURN)


def apply(state: State, rules: Rules, move: eh.Move) -> None:
    if move.kind == Kind.END_TURN:
        begin_turn(state, state.next_seat)
        return
    me, card = state.seats[state.to_move], rules.cards[move.card]
    if move.kind == Kind.SUMMON:
        me.mana -= card.cost
        me.health[len(me.board)], me.ready[len(me.board)] = card.health, False
        state.play_card(me.hand, move.card, me.board)
        return
    if move.kind == Kind.CAST:
        me.mana -= card.cost
        state.play_card(me.hand, move.card, me.grave)
    else:
        me.ready[move.amount] = False
        if move.target != HERO:
            blocker = rules.cards[state.seats[state.next_seat].board[move.target]]
            hurt(state, state.to_move, move.amount, blocker.power)
    hurt(state, state.next_seat, move.target, card.power)


def hurt(state: State, number: int, target: int, damage: int) -> None:
    seat = state.seats[number]
    if target == HERO:
        seat.life -= damage
        if seat.life <= 0:
            state.finish(End.SLAIN, winner=1 - number)
        return
    seat.health[target] -= damage
    if seat.health[target] <= 0:
        state.move_slot(seat.board, target, seat.grave)
        for slot in range(target, len(seat.board)):
            seat.health[slot], seat.ready[slot] = seat.health[slot + 1], seat.ready[slot + 1]


def progress(state: State, rules: Rules, number: int) -> float:
    seat = state.seats[number]
    board = sum(rules.cards[card].power + seat.health[slot] for slot, card in enumerate(seat.board))
    return seat.life + board + 0.5 * len(seat.hand)


GAME = eh.Game(
    name="skirmish",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck=DECK,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    progress=progress,
)
