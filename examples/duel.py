"""Three Banners, a duel of minions and spells. Each seat brings the deck of one of three factions.

Each turn you draw a card, and have one more mana than in your last. Spend it on cards. A card with
health stays in play as a minion, and from your next turn may attack once a turn: your rival, or a
minion, which strikes back. Guards must be attacked first. Drawing from an empty deck costs more
life each time. Whoever runs out of life loses. The cards and their text are in duel.csv.
"""

from enum import IntEnum
from typing import Annotated

import evenhand as eh

Kind = IntEnum("Kind", "PLAY ATTACK AIM END_TURN")
End = IntEnum("End", "KNOCKOUT BOTH_FALL")
Event = IntEnum("Event", "DEATH ALLY_DEATH DAWN")
HERO = 0  # As a target. A minion is its place in the row, from 1.
ROW = 6


class Card(eh.GameCard):
    cost: int = eh.column(meaning="Mana to play it", low=0, high=20)
    attack: int = eh.column(0, "Damage that a minion deals", low=0, high=50)
    health: int = eh.column(0, "Damage that kills a minion. A spell has none", low=0, high=50)
    guard: bool = eh.column(False, "Whether it must be attacked first")
    text: eh.CardText


class Rules(eh.GameRules):
    life: int = eh.stated(20, "Life that each seat starts with", 1, 200)
    hand_size: int = eh.stated(3, "Cards dealt to each seat", 0, 10)
    extra_cards: int = eh.stated(2, "More cards for the second seat", 0, 10, compensates=True)
    most_mana: int = eh.stated(8, "Mana stops growing here", 1, 20)
    cards: eh.Shared[Card]


class Minion(eh.Piece):
    attack: int
    health: int
    is_ready: bool


class Seat(eh.Record):
    library: eh.OwnDeck
    hand: eh.Hand
    played: eh.Pile
    minions: Annotated[eh.InPlay[Minion], ROW]
    life: int = eh.series("Life")
    mana: int
    fatigue: int


class State(eh.Table):
    seats: eh.Seats[Seat]


async def play(state: State, rules: Rules) -> None:
    for number, seat in enumerate(state.seats):
        seat.life = rules.life
        draw(state, rules, seat, cards=rules.hand_size + number * rules.extra_cards)
    while state.begin_turn(state.turns % 2):
        me, rival = state.seats[state.to_move], state.seats[state.next_seat]
        me.mana = min((state.turns + 1) // 2, rules.most_mana)
        draw(state, rules, me, cards=1)
        for place, minion in enumerate(me.minions):
            minion.is_ready = True
            await state.resolve(rules, minion.card, me, rival, place, when=Event.DAWN)
        await bury_the_dead(state, rules)
        while (move := await state.choose(me, options(rules, me, rival))).kind != Kind.END_TURN:
            if move.kind == Kind.PLAY:
                me.mana -= rules.cards[move.card].cost
                state.play_card(me.hand, move.card, me.played)
                summon(state, rules, me, card=move.card, copies=1)
                await state.resolve(rules, move.card, me, rival, len(me.minions) - 1)
            else:
                fight(me.minions[move.amount], rival, move.target)
            await bury_the_dead(state, rules)


def options(rules: Rules, me: Seat, rival: Seat):
    for card in me.hand.names():
        has_room = len(me.minions) < ROW or not rules.cards[card].health
        yield eh.Move(Kind.PLAY, card) if rules.cards[card].cost <= me.mana and has_room else None
    is_guarded = any(rules.cards[minion.card].guard for minion in rival.minions)
    for place, minion in enumerate(me.minions):
        for target in range(len(rival.minions) + 1 if minion.is_ready and minion.attack else 0):
            if not is_guarded or (target and rules.cards[rival.minions[target - 1].card].guard):
                yield eh.Move(Kind.ATTACK, minion.card, target, place)
    yield Kind.END_TURN


def fight(attacker: Minion, rival: Seat, target: int) -> None:
    attacker.is_ready = False
    attacker.health -= rival.minions[target - 1].attack if target != HERO else 0
    hurt(rival, target, attacker.attack)


def hurt(seat: Seat, target: int, amount: int) -> None:
    if target == HERO:
        seat.life -= amount
    else:
        seat.minions[target - 1].health -= amount


async def bury_the_dead(state: State, rules: Rules) -> None:
    """One at a time, as a death may cause another. Then see who is still standing."""
    while (fallen := first_fallen(state))[0] != eh.NOBODY:
        owner, rival = state.seats[fallen[0]], state.seats[1 - fallen[0]]
        card = owner.minions[fallen[1]].card
        owner.minions.remove(owner.minions[fallen[1]])
        for place, ally in enumerate(owner.minions):
            await state.resolve(rules, ally.card, owner, rival, place, when=Event.ALLY_DEATH)
        await state.resolve(rules, card, owner, rival, eh.NOBODY, when=Event.DEATH)
    first, second = state.seats[0].life > 0, state.seats[1].life > 0
    if not (first and second):
        winner = 0 if first else 1 if second else eh.NOBODY
        state.finish(End.KNOCKOUT if first or second else End.BOTH_FALL, winner)


def first_fallen(state: State) -> tuple[int, int]:
    for number, seat in enumerate(state.seats):
        for place, minion in enumerate(seat.minions):
            if minion.health <= 0:
                return number, place
    return eh.NOBODY, 0


# The verbs of the cards' text. Each takes as much as it needs of what `resolve` is given: the
# card's owner, the rival, and the card's own place in the row.
def draw(state: State, rules: Rules, me: Seat, *, cards: int) -> None:
    for _ in range(cards):
        if state.draw(me.library, me.hand) == eh.NO_CARD:
            me.fatigue += 1
            me.life -= me.fatigue


def summon(state: State, rules: Rules, me: Seat, *, card: eh.CardNumber, copies: int = 1) -> None:
    for _ in range(min(copies, ROW - len(me.minions)) if rules.cards[card].health else 0):
        minion = me.minions.add(card)
        minion.attack, minion.health = rules.cards[card].attack, rules.cards[card].health


def heal(state: State, rules: Rules, me: Seat, *, life: int) -> None:
    me.life = min(me.life + life, rules.life)


def rally(state: State, rules: Rules, me: Seat, *, bonus: int) -> None:
    for minion in me.minions:
        minion.attack, minion.health = minion.attack + bonus, minion.health + bonus


def grow(state: State, rules: Rules, me: Seat, rival: Seat, place: int, *, attack: int) -> None:
    if place >= 0:
        me.minions[place].attack += attack


def burn(state: State, rules: Rules, me: Seat, rival: Seat, *, life: int) -> None:
    rival.life -= life


def sweep(state: State, rules: Rules, me: Seat, rival: Seat, *, amount: int) -> None:
    for minion in rival.minions:
        minion.health -= amount


async def damage(state: State, rules: Rules, me: Seat, rival: Seat, *, amount: int) -> None:
    targets = len(rival.minions) + 1
    aim = await state.choose(me, (eh.Move(Kind.AIM, target=target) for target in range(targets)))
    hurt(rival, aim.target, amount)


def life_left(state: State, rules: Rules, seat: int) -> int:
    return max(state.seats[seat].life, 0)


def progress(state: State, rules: Rules, seat: int) -> int:
    me = state.seats[seat]
    return me.life + len(me.hand) + sum(one.attack + one.health for one in me.minions)


def describe(state: State, rules: Rules, move: eh.Move) -> str:
    if move.kind in (Kind.PLAY, Kind.END_TURN):
        return f"plays {rules.cards[move.card].name}" if move.kind == Kind.PLAY else "ends the turn"
    minions = state.seats[state.next_seat].minions
    target = rules.cards[minions[move.target - 1].card].name if move.target else "the rival"
    if move.kind == Kind.AIM:
        return f"aims at {target}"
    return f"attacks {target} with {rules.cards[move.card].name}"


GAME = eh.Game(
    name="duel",
    title="Three Banners",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck="duel.csv",
    lists="faction",
    play=play,
    verbs=[draw, summon, heal, rally, grow, burn, sweep, damage],
    events=Event,
    score=life_left,
    score_name="life",
    progress=progress,
    describe=describe,
    seconds_per_turn=40,
)
