"""A game of prices. Each seat is dealt a guild, and is offered one of its wares a turn.

What a seat does not spend scores too, so a ware that costs its points is worth nothing extra.
"""

from enum import IntEnum

import evenhand as eh

Kind = IntEnum("Kind", "BUY PASS")
End = IntEnum("End", "CLOSED")
Guild = IntEnum("Guild", "RED BLUE GREEN", start=0)
GUILDS = tuple(Guild)


def wares(each=3, **costs):
    """So many for each guild. Each gives 3 points more than it costs, unless `costs` says."""
    names = [(f"{guild.name.title()}{n}", guild, n) for guild in Guild for n in range(each)]
    return [
        {"name": name, "count": 2, "guild": guild.name.lower(), "points": 7 + n % 3}
        | {"cost": costs.get(name, 4 + n % 3)}
        for name, guild, n in names
    ]


class Card(eh.GameCard):
    guild: Guild
    cost: int
    points: int


class Rules(eh.GameRules):
    cards: eh.Shared[Card]
    rounds: int = eh.stated(4, "Offers that each seat gets", low=1)
    luck: int = eh.stated(12, "Sides of the die that is added to a score", low=1)
    stock: int = eh.stated(0, "What the counts must add up to, if not 0", low=0)


class Seat(eh.Record):
    guild: Guild = eh.label(chosen=False)
    worth: int = eh.series("Points, less what was spent")
    bought: int = eh.metric("wares bought")
    passed_on: int = eh.metric("the turn of the seat's last pass", missing=0)


class State(eh.Table):
    seats: eh.Seats[Seat]
    offer: int


def check(rules):
    if rules.stock and sum(card.count for card in rules.cards) != rules.stock:
        raise ValueError(f"the counts must add up to {rules.stock}")


def begin(state, rules, seat):
    guild, copies = state.seats[seat].guild, 0
    for card in rules.cards:
        copies += card.count * (card.guild == guild)
    left = state.chance.below(max(copies, 1))
    for number, card in enumerate(rules.cards):
        if left >= 0 and card.guild == guild:
            state.offer, left = number, left - card.count
    state.begin_turn(seat)


def set_up(state, rules):
    for seat in state.seats:
        seat.guild = GUILDS[state.chance.below(3)]
        seat.worth = state.chance.roll(rules.luck)
    begin(state, rules, 0)


def list_moves(state, rules, moves):
    moves.add(Kind.BUY, state.offer)
    moves.add(Kind.PASS)


def apply(state, rules, move):
    me, ware = state.seats[state.to_move], rules.cards[state.offer]
    if move.kind == Kind.BUY:
        me.worth += ware.points - ware.cost
        me.bought += 1
    else:
        me.passed_on = state.turns
    if state.turns == 2 * rules.rounds:
        state.finish(End.CLOSED, eh.HIGHEST_SCORE)
    begin(state, rules, state.next_seat)


def score(state, rules, seat):
    return state.seats[seat].worth


def shopper(view, moves, rng, rules):
    """Buys whatever gives more than it costs."""
    return int(rules.cards[view.offer].cost >= rules.cards[view.offer].points)


GAME = eh.Game(
    name="market",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    check=check,
    deck=wares(),
    strategies=[shopper],
)
