"""Dominion, Donald X. Vaccarino's deck-builder (Rio Grande Games): the base set, second edition.

On your turn, play one action card, spend your treasure on one card from the supply, then discard
all and draw five. Cards give more actions, buys and coins, and what you buy joins your deck. The
game ends when the Provinces, or any three stacks, run out, and the most points win.

The cards are in dominion.csv, and the kingdom is those with a count: `--set Mine.count=10` adds
one. Treasure is played for you, as in this set there is seldom a reason to keep it back.
"""

from enum import IntEnum, auto
from typing import Annotated

import evenhand as eh

Kind = IntEnum("Kind", "PLAY BUY GAIN DISCARD TRASH PUT_ON_DECK SET_ASIDE DONE")
End = IntEnum("End", "PROVINCES THREE_STACKS")


class Type(IntEnum):
    TREASURE = auto()
    VICTORY = auto()
    GARDEN = auto()  # A victory card that scores its points for each ten cards that you own.
    CURSE = auto()
    ACTION = auto()
    REACTION = auto()  # An action that stops attacks while it is in your hand.


class Card(eh.GameCard):
    cost: int = eh.column(meaning="Coins to buy it", low=0, high=50)
    type: Type
    coins: int = eh.column(0, "Coins that a treasure gives", low=0, high=50)
    points: int = eh.column(0, "Points at the end", low=-50, high=50)
    text: eh.CardText


class Rules(eh.GameRules):
    hand_size: int = eh.stated(5, "Cards drawn each turn", 1, 10)
    coppers: int = eh.stated(7, "Coppers that each seat starts with", 0, 15)
    estates: int = eh.stated(3, "Estates that each seat starts with", 0, 3)
    victory_stack: int = eh.stated(
        lambda r: 8 if r.seats == 2 else 12, "Of each victory card", 1, 12
    )
    curses: int = eh.stated(lambda r: 10 * (r.seats - 1), "Curses in the supply", 0, 30)
    max_turns: int = eh.invented(lambda r: 100 * r.seats, "Turns before giving up", 1, 10_000)
    cards: eh.Shared[Card]


class Seat(eh.Record):
    deck: Annotated[eh.Pile, eh.Seen.BY_NOBODY]
    hand: eh.Hand
    looked_at: eh.Hand
    in_play: eh.Pile
    discards: eh.Pile
    number: int
    turns_taken: int
    points: int = eh.series("Victory points")  # Those of Gardens are added in `score`.
    money: int = eh.series("Coins on all treasure owned")
    owned: int = eh.series("Cards owned")


class State(eh.Table):
    supply: eh.Supply
    trash: eh.Pile
    seats: eh.Seats[Seat]
    actions: int
    buys: int
    coins: int
    merchants: int


async def play(state: State, rules: Rules) -> None:
    set_up(state, rules)
    while state.begin_turn(state.turns % rules.seats):
        me = state.seats[state.to_move]
        me.turns_taken += 1
        state.actions, state.buys, state.coins, state.merchants = 1, 1, 0, 0
        while state.actions and (card := await pick_action(state, rules, me)) != eh.NO_CARD:
            state.actions -= 1
            await state.resolve(rules, card, me)
        play_treasure(state, rules, me)
        while state.buys:
            card = await state.pick(me, Kind.BUY, on_sale(state, rules, state.coins), Kind.DONE)
            if card == eh.NO_CARD:
                break
            state.buys, state.coins = state.buys - 1, state.coins - rules.cards[card].cost
            take(state, rules, me, card, me.discards)
        state.move_all(me.in_play, me.discards)
        state.move_all(me.hand, me.discards)
        draw(state, rules, me, cards=rules.hand_size)
        check_end(state, rules)


def set_up(state: State, rules: Rules) -> None:
    copper, estate = rules.card_named("Copper"), rules.card_named("Estate")
    for number, card in enumerate(rules.cards):
        most = rules.victory_stack if is_victory(rules, number) else card.count
        most = rules.curses if card.type == Type.CURSE else most
        most += rules.estates * rules.seats if number == estate else 0
        state.supply.stock(number, min(card.count, most))
    for number, me in enumerate(state.seats):
        me.number = number
        for dealt in range(rules.coppers + rules.estates):
            take(state, rules, me, copper if dealt < rules.coppers else estate, me.discards)
        draw(state, rules, me, cards=rules.hand_size)


def check_end(state: State, rules: Rules) -> None:
    """A tie goes to whoever had fewer turns, and is otherwise shared."""
    has_provinces = state.supply.count(rules.card_named("Province")) > 0
    if has_provinces and state.supply.empty_stacks < 3:
        return
    state.finish(End.THREE_STACKS if has_provinces else End.PROVINCES)
    best = max((score(state, rules, me.number), -me.turns_taken) for me in state.seats)
    for me in state.seats:
        if (score(state, rules, me.number), -me.turns_taken) == best:
            state.share_win(me.number)


def score(state: State, rules: Rules, seat: int) -> int:
    points = state.seats[seat].points
    for number, card in enumerate(rules.cards):
        if card.type == Type.GARDEN and card.count:
            points += state.owned(seat, number) * card.points * (state.seats[seat].owned // 10)
    return points


def is_action(rules: Rules, card: int) -> bool:
    return rules.cards[card].type in (Type.ACTION, Type.REACTION)


def is_victory(rules: Rules, card: int) -> bool:
    return rules.cards[card].type in (Type.VICTORY, Type.GARDEN)


def is_treasure(rules: Rules, card: int) -> bool:
    return rules.cards[card].type == Type.TREASURE


def tally(me: Seat, card: Card, copies: int) -> None:
    me.owned += copies
    me.money += copies * card.coins
    me.points += copies * card.points * (card.type != Type.GARDEN)


def take(state: State, rules: Rules, me: Seat, card: int, to: eh.Pile) -> None:
    if state.gain(state.supply, card, to):
        tally(me, rules.cards[card], 1)


def trash_card(state: State, rules: Rules, me: Seat, pile: eh.Pile, card: int) -> None:
    state.move_card(pile, card, state.trash)
    tally(me, rules.cards[card], -1)


def play_treasure(state: State, rules: Rules, me: Seat) -> None:
    state.coins += state.merchants * (rules.card_named("Silver") in me.hand)
    for slot in range(len(me.hand) - 1, -1, -1):
        if is_treasure(rules, me.hand[slot]):
            state.coins += rules.cards[state.play_slot(me.hand, slot, me.in_play)].coins


async def pick_action(state: State, rules: Rules, me: Seat) -> int:
    """Put an action from the hand into play, or decline."""
    card = await state.pick(me, Kind.PLAY, (c for c in me.hand if is_action(rules, c)), Kind.DONE)
    if card != eh.NO_CARD:
        state.play_card(me.hand, card, me.in_play)
    return card


def on_sale(state: State, rules: Rules, coins: int, only_treasure: bool = False):
    for card in state.supply.names():
        if rules.cards[card].cost <= coins and (is_treasure(rules, card) or not only_treasure):
            yield card


def rival(state: State, me: Seat, step: int) -> Seat:
    return state.seats[(me.number + step) % state.seat_count]


def is_open_to_attack(rules: Rules, seat: Seat) -> bool:
    return not any(rules.cards[card].type == Type.REACTION for card in seat.hand)


# The verbs of the cards' text. What follows a `*` is given by the text, as the 2 of `draw 2` is.
def draw(state: State, rules: Rules, me: Seat, *, cards: int) -> None:
    for _ in range(cards):
        state.draw(me.deck, me.hand, refill=me.discards)


def actions(state: State, rules: Rules, *, more: int) -> None:
    state.actions += more


def buys(state: State, rules: Rules, *, more: int) -> None:
    state.buys += more


def coins(state: State, rules: Rules, *, more: int) -> None:
    state.coins += more


def merchant(state: State, rules: Rules) -> None:
    state.merchants += 1


def gain(state: State, rules: Rules, me: Seat, *, card: eh.CardNumber) -> None:
    take(state, rules, me, card, me.discards)


def gain_on_deck(state: State, rules: Rules, me: Seat, *, card: eh.CardNumber) -> None:
    take(state, rules, me, card, me.deck)


async def gain_up_to(state: State, rules: Rules, me: Seat, *, cost: int) -> None:
    card = await state.pick(me, Kind.GAIN, on_sale(state, rules, cost), if_any=True)
    take(state, rules, me, card, me.discards)


async def artisan(state: State, rules: Rules, me: Seat, *, cost: int) -> None:
    card = await state.pick(me, Kind.GAIN, on_sale(state, rules, cost), if_any=True)
    take(state, rules, me, card, me.hand)
    if me.hand:
        state.move_card(me.hand, await state.pick(me, Kind.PUT_ON_DECK, me.hand), me.deck)


async def cellar(state: State, rules: Rules, me: Seat) -> None:
    discarded = 0
    while (card := await state.pick(me, Kind.DISCARD, me.hand, Kind.DONE)) != eh.NO_CARD:
        state.move_card(me.hand, card, me.discards)
        discarded += 1
    draw(state, rules, me, cards=discarded)


async def trash(state: State, rules: Rules, me: Seat, *, up_to: int) -> None:
    for _ in range(up_to):
        if (card := await state.pick(me, Kind.TRASH, me.hand, Kind.DONE)) == eh.NO_CARD:
            return
        trash_card(state, rules, me, me.hand, card)


async def trash_for_coins(state: State, rules: Rules, me: Seat, *, card: eh.CardNumber, more: int):
    if card in me.hand and await state.pick(me, Kind.TRASH, [card], Kind.DONE) == card:
        trash_card(state, rules, me, me.hand, card)
        state.coins += more


async def remodel(state: State, rules: Rules, me: Seat, *, more: int) -> None:
    if me.hand:
        trash_card(state, rules, me, me.hand, card := await state.pick(me, Kind.TRASH, me.hand))
        await gain_up_to(state, rules, me, cost=rules.cards[card].cost + more)


async def mine(state: State, rules: Rules, me: Seat, *, more: int) -> None:
    old = await state.pick(me, Kind.TRASH, (c for c in me.hand if is_treasure(rules, c)), Kind.DONE)
    if old != eh.NO_CARD:
        trash_card(state, rules, me, me.hand, old)
        cost = rules.cards[old].cost + more
        new = await state.pick(me, Kind.GAIN, on_sale(state, rules, cost, True), if_any=True)
        take(state, rules, me, new, me.hand)


async def harbinger(state: State, rules: Rules, me: Seat) -> None:
    if (card := await state.pick(me, Kind.PUT_ON_DECK, me.discards, Kind.DONE)) != eh.NO_CARD:
        state.move_card(me.discards, card, me.deck)


async def poacher(state: State, rules: Rules, me: Seat) -> None:
    await discard_to(state, me, len(me.hand) - state.supply.empty_stacks)


async def discard_to(state: State, seat: Seat, cards: int) -> None:
    while len(seat.hand) > max(cards, 0):
        state.move_card(seat.hand, await state.pick(seat, Kind.DISCARD, seat.hand), seat.discards)


async def repeat(state: State, rules: Rules, me: Seat, *, times: int) -> None:
    if (card := await pick_action(state, rules, me)) != eh.NO_CARD:
        for _ in range(times):
            await state.resolve(rules, card, me)


async def vassal(state: State, rules: Rules, me: Seat) -> None:
    card = state.draw(me.deck, me.discards, refill=me.discards)
    can_play = card != eh.NO_CARD and is_action(rules, card)
    if can_play and await state.pick(me, Kind.PLAY, [card], Kind.DONE) == card:
        state.play_slot(me.discards, -1, me.in_play)
        await state.resolve(rules, card, me)


async def draw_to(state: State, rules: Rules, me: Seat, *, cards: int) -> None:
    while len(me.hand) < cards and (me.deck or me.discards):
        card = state.draw(me.deck, me.hand, refill=me.discards)
        if (
            is_action(rules, card)
            and await state.pick(me, Kind.SET_ASIDE, [card], Kind.DONE) == card
        ):
            state.move_slot(me.hand, -1, me.looked_at)
    state.move_all(me.looked_at, me.discards)


async def sentry(state: State, rules: Rules, me: Seat, *, cards: int) -> None:
    for _ in range(cards):
        state.draw(me.deck, me.looked_at, refill=me.discards)
    while me.looked_at:
        fates = (Kind.TRASH, Kind.DISCARD, Kind.PUT_ON_DECK)
        move = await state.choose(me, (eh.Move(k, c) for c in me.looked_at.names() for k in fates))
        if move.kind == Kind.TRASH:
            trash_card(state, rules, me, me.looked_at, move.card)
        else:
            to = me.discards if move.kind == Kind.DISCARD else me.deck
            state.move_card(me.looked_at, move.card, to)


def others_draw(state: State, rules: Rules, me: Seat, *, cards: int) -> None:
    for step in range(1, rules.seats):
        draw(state, rules, rival(state, me, step), cards=cards)


def curse_others(state: State, rules: Rules, me: Seat) -> None:
    for step in range(1, rules.seats):
        if is_open_to_attack(rules, victim := rival(state, me, step)):
            take(state, rules, victim, rules.card_named("Curse"), victim.discards)


async def others_discard_to(state: State, rules: Rules, me: Seat, *, cards: int) -> None:
    for step in range(1, rules.seats):
        if is_open_to_attack(rules, victim := rival(state, me, step)):
            await discard_to(state, victim, cards)


async def bureaucrat(state: State, rules: Rules, me: Seat) -> None:
    for step in range(1, rules.seats):
        hand = (victim := rival(state, me, step)).hand
        if is_open_to_attack(rules, victim) and any(is_victory(rules, card) for card in hand):
            card = await state.pick(
                victim, Kind.PUT_ON_DECK, (c for c in hand if is_victory(rules, c))
            )
            state.show(hand, hand.index(card))
            state.move_card(hand, card, victim.deck)


async def bandit(state: State, rules: Rules, me: Seat) -> None:
    for step in range(1, rules.seats):
        if is_open_to_attack(rules, victim := rival(state, me, step)):
            shown = victim.in_play
            for _ in range(2):
                state.draw(victim.deck, shown, refill=victim.discards)
            card = await state.pick(victim, Kind.TRASH, loot(rules, shown), if_any=True)
            if card != eh.NO_CARD:
                trash_card(state, rules, victim, shown, card)
            state.move_all(shown, victim.discards)


def loot(rules: Rules, shown: eh.Pile):
    yield from (c for c in shown if is_treasure(rules, c) and c != rules.card_named("Copper"))


VERBS = [draw, actions, buys, coins, merchant, gain, gain_on_deck, gain_up_to, artisan, cellar]
VERBS += [trash, trash_for_coins, remodel, mine, harbinger, poacher, repeat, vassal, draw_to]
VERBS += [sentry, others_draw, curse_others, others_discard_to, bureaucrat, bandit]


def shop(view: State, rules: Rules, moves: eh.Moves, wishes) -> int:
    """Buy the first card that is wished for. Play any action, and give up the least useful card."""
    for name, is_wanted in wishes:
        for index, move in enumerate(moves):
            if is_wanted and move.kind == Kind.BUY and move.card == rules.card_named(name):
                return index
    if moves[0].kind == Kind.BUY:
        return len(moves) - 1
    return min(range(len(moves)), key=lambda index: use_of(rules, moves[index].card))


def use_of(rules: Rules, card: int) -> int:
    if card == eh.NO_CARD:
        return 1000
    return rules.cards[card].cost + 1 if is_treasure(rules, card) or is_action(rules, card) else 0


def big_money(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Buys Provinces, Gold and Silver."""
    return shop(view, rules, moves, (("Province", True), ("Gold", True), ("Silver", True)))


def tuned(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Big Money that builds up first, and turns to Duchies and Estates as the Provinces go."""
    return shop(view, rules, moves, tuned_wishes(view, rules, 18, False))


def smithy(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """As `tuned`, with a Smithy for each eleven treasures."""
    treasures = (
        owns(view, rules, "Copper") + owns(view, rules, "Silver") + owns(view, rules, "Gold")
    )
    wants_smithy = owns(view, rules, "Smithy") < treasures / 11
    return shop(view, rules, moves, tuned_wishes(view, rules, 15, wants_smithy))


def tuned_wishes(view: State, rules: Rules, money: int, wants_smithy: bool):
    left = view.supply.count(rules.card_named("Province"))
    is_rich = view.seats[view.to_move].money > money
    late = ("Province", is_rich), ("Duchy", left <= 4), ("Estate", left <= 2), ("Gold", True)
    return (*late, ("Duchy", left <= 6), ("Smithy", wants_smithy), ("Silver", True))


def witch(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Two Witches and money."""
    left, witches = view.supply.count(rules.card_named("Province")), owns(view, rules, "Witch")
    first = ("Province", owns(view, rules, "Gold") > 0), ("Witch", witches < 1)
    late = ("Duchy", left <= 5), ("Estate", left <= 2), ("Witch", witches < 2)
    return shop(view, rules, moves, (*first, *late, ("Gold", True), ("Silver", True)))


def owns(view: State, rules: Rules, name: str) -> int:
    return view.owned(view.to_move, rules.card_named(name))


GAME = eh.Game(
    name="dominion",
    title="Dominion",
    credit="Dominion is by Donald X. Vaccarino, and published by Rio Grande Games.",
    seats=range(2, 5),
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    deck="dominion.csv",
    play=play,
    verbs=VERBS,
    score=score,
    score_name="points",
    progress=score,
    strategies=[big_money, tuned, smithy, witch],
    seconds_per_turn=30,
)
