"""Jewels: an engine builder for two to four players, with the rules of Marc André's Splendor.

Its cards and patrons were invented for evenhand. Three rows of cards are for sale, cheap to dear.
On a turn a player takes three gems of different colours, or two of a colour of which four are left,
or buys a card, or reserves one and takes a gold. Gold stands for any gem. A card that is bought
takes one gem of its colour off every later price. A player holds at most ten gems and three
reserved cards, and may reserve the top card of a deck unseen.

After each turn, one patron whose wishes the player's cards meet comes to stay. Once someone has
15 points, the round is finished. The most points win, and then the fewest cards.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import combinations
from typing import Annotated

import evenhand as eh


class Gem(IntEnum):
    PEARL = auto()
    SAPPHIRE = auto()
    EMERALD = auto()
    RUBY = auto()
    ONYX = auto()


class Card(eh.GameCard):
    colour: Gem = eh.column(meaning="The gem that it takes off every price", group=True)
    points: int = eh.column(0, "Points for owning it", low=0, high=20)
    cost: dict[Gem, int]


class Patron(eh.Component):
    points: int = eh.column(3, "Points for the patron's visit", low=0, high=20)
    wishes: dict[Gem, int]


class Kind(eh.Kinds):
    TAKE = eh.names(gems=list[Gem])
    BUY = eh.names(card=Card)
    RESERVE = eh.names(card=Card)
    RESERVE_UNSEEN = eh.names(row=int)
    RETURN = eh.names(gem=Gem)
    RETURN_GOLD = eh.names()
    WELCOME = eh.names(patron=Patron)
    PASS = eh.names()


class End(IntEnum):
    POINTS = auto()
    STUCK = auto()


TAKE_THREE = {gems: Kind.TAKE(gems) for gems in combinations(Gem, 3)}


class Rules(eh.GameRules):
    goal: int = eh.stated(15, "Points that bring the last round", 1, 50)
    gems: int = eh.stated(lambda rules: (4, 5, 7)[rules.seats - 2], "Gems of each colour", 1, 20)
    gold: int = eh.stated(5, "Gold in the bank", 0, 20)
    most_gems: int = eh.stated(10, "Gems and gold that a player may hold", 1, 30)
    most_reserved: int = eh.stated(3, "Cards that a player may have reserved", 0, 10)
    row_size: int = eh.stated(4, "Cards for sale in each row", 1, 10)
    max_turns: int = eh.invented(1000, "Turns after which a game is given up", 1, 100_000)
    patrons: eh.Components[Patron] = eh.sheet("jewels_patrons.csv")
    cards: eh.Shared[Card]


class Player(eh.Record):
    gems: dict[Gem, int] = dict.fromkeys(Gem, 0)
    gold: int
    discounts: dict[Gem, int] = dict.fromkeys(Gem, 0)
    bought: eh.Pile
    reserved: eh.Hand
    card_points: int = eh.metric("points for cards", source=True)
    patron_points: int = eh.metric("points for patrons", source=True)

    @property
    def points(self) -> int:
        return self.card_points + self.patron_points

    @property
    def held(self) -> int:
        return sum(self.gems.values()) + self.gold

    def lacks(self, card: Card) -> int:
        """The gems that this player is short of, which gold must make up."""
        return sum(max(0, card.cost[gem] - self.discounts[gem] - self.gems[gem]) for gem in Gem)


class State(eh.Table):
    bank: dict[Gem, int]
    gold: int
    patrons: list[Patron]
    rows: Annotated[eh.Array[eh.Pile], 3]
    cheap: Annotated[eh.DrawPile, "cheap"]
    middling: Annotated[eh.DrawPile, "middling"]
    dear: Annotated[eh.DrawPile, "dear"]
    players: eh.Seats[Player]

    @property
    def decks(self) -> tuple[eh.Pile, ...]:
        return self.cheap, self.middling, self.dear


async def play(state: State, rules: Rules) -> None:
    state.bank, state.gold = dict.fromkeys(Gem, rules.gems), rules.gold
    state.patrons = state.chance.sample(rules.patrons, min(rules.seats + 1, len(rules.patrons)))
    while True:
        passes = 0
        for seat, me in enumerate(state.players):
            fill_rows(state, rules)
            if not state.begin_turn(seat):
                return
            or_pass = Kind.PASS if is_stuck(state, rules, me) else None
            move = await state.choose(me, options(state, rules, me), or_pass)
            passes += move.kind == Kind.PASS
            act(state, rules, me, move)
            while me.held > rules.most_gems:
                await return_a_gem(state, me)
            if any(is_pleased(patron, me) for patron in state.patrons):
                await welcome_a_patron(state, me)
        if passes == rules.seats or any(me.points >= rules.goal for me in state.players):
            finish(state, End.STUCK if passes == rules.seats else End.POINTS)
            return


def fill_rows(state: State, rules: Rules) -> None:
    for deck, row in zip(state.decks, state.rows, strict=True):
        while deck and len(row) < rules.row_size:
            state.draw(deck, row)


def options(state: State, rules: Rules, me: Player) -> Iterator[eh.Move]:
    for (first, second, third), move in TAKE_THREE.items():
        if state.bank[first] and state.bank[second] and state.bank[third]:
            yield move
    if 0 < sum(state.bank[gem] > 0 for gem in Gem) < 3:
        yield Kind.TAKE([gem for gem in Gem if state.bank[gem]])
    for gem in Gem:
        if state.bank[gem] >= 4:
            yield Kind.TAKE((gem, gem))
    for pile in (state.rows[0], state.rows[1], state.rows[2], me.reserved):
        for card in pile:
            if me.lacks(rules.cards[card]) <= me.gold:
                yield Kind.BUY(card)
    if len(me.reserved) < rules.most_reserved:
        for row in state.rows:
            for card in row:
                yield Kind.RESERVE(card)
        for number, deck in enumerate(state.decks):
            if deck:
                yield Kind.RESERVE_UNSEEN(number)


def is_stuck(state: State, rules: Rules, me: Player) -> bool:
    return not any(state.bank.values()) and not list(options(state, rules, me))


def act(state: State, rules: Rules, me: Player, move: eh.Move) -> None:
    match move.kind:
        case Kind.TAKE:
            for gem in move.gems:
                state.bank[gem] -= 1
                me.gems[gem] += 1
        case Kind.BUY:
            buy(state, rules.cards[move.card], me)
            state.play_card(pile_with(state, me, move.card), move.card, me.bought)
        case Kind.RESERVE:
            state.move_card(pile_with(state, me, move.card), move.card, me.reserved)
            state.show(me.reserved, len(me.reserved) - 1)
        case Kind.RESERVE_UNSEEN:
            state.draw(state.decks[move.row], me.reserved)
    if move.kind in (Kind.RESERVE, Kind.RESERVE_UNSEEN) and state.gold:
        state.gold -= 1
        me.gold += 1


def pile_with(state: State, me: Player, card: int) -> eh.Pile:
    return next((row for row in state.rows if card in row), me.reserved)


def buy(state: State, card: Card, me: Player) -> None:
    """Gold is spent only where gems run out."""
    gold = me.lacks(card)
    me.gold -= gold
    state.gold += gold
    for gem, count in card.cost.items():
        paid = min(me.gems[gem], max(0, count - me.discounts[gem]))
        me.gems[gem] -= paid
        state.bank[gem] += paid
    me.discounts[card.colour] += 1
    me.card_points += card.points


async def return_a_gem(state: State, me: Player) -> None:
    move = await state.choose(
        me, (Kind.RETURN(gem) for gem in Gem if me.gems[gem]), Kind.RETURN_GOLD if me.gold else None
    )
    if move.kind == Kind.RETURN_GOLD:
        me.gold -= 1
        state.gold += 1
    else:
        me.gems[move.gem] -= 1
        state.bank[move.gem] += 1


def is_pleased(patron: Patron, me: Player) -> bool:
    return all(me.discounts[gem] >= count for gem, count in patron.wishes.items())


async def welcome_a_patron(state: State, me: Player) -> None:
    move = await state.choose(
        me, (Kind.WELCOME(one) for one in state.patrons if is_pleased(one, me))
    )
    state.patrons.remove(move.patron)
    me.patron_points += move.patron.points


def finish(state: State, end: End) -> None:
    standings = [(player.points, -len(player.bought)) for player in state.players]
    first, *others = [seat for seat, own in enumerate(standings) if own == max(standings)]
    state.finish(end, first)
    for seat in others:
        state.share_win(seat)


def score(state: State, rules: Rules, seat: int) -> float:
    return state.players[seat].points


def progress(state: State, rules: Rules, seat: int) -> float:
    """Points, and the cards and gems that will bring more."""
    me = state.players[seat]
    return me.points + 0.8 * len(me.bought) + 0.1 * min(me.held, rules.most_gems) + 0.05 * me.gold


GAME = eh.Game(
    name="jewels",
    title="Jewels",
    credit="The rules are those of Splendor, by Marc André. The cards are invented.",
    seats=range(2, 5),
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    play=play,
    score=score,
    score_name="points",
    progress=progress,
    deck="jewels.csv",
)
