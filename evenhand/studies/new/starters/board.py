"""Pedlars: a small board game to start from. Change anything, and check it as you go.

Each player starts in a different town. On a turn, a player travels along one road, and then works
in the town that they reach, or opens a stall there. The first to use a road pays its toll and owns
it. A rival who uses it later pays the owner a coin. After the last round, players score their
stalls, and a bonus for each stall that their own roads join to their home.

The towns and roads are in the two sheets beside this file.
"""

from enum import IntEnum, auto

import evenhand as eh


class Town(eh.Component):
    x: float
    y: float
    home: bool = eh.column(False, "Whether a player can start here")
    wage: int = eh.column(1, "Coins for working here", low=0, high=20)
    rent: int = eh.column(3, "Coins that a stall costs", low=0, high=50)
    points: int = eh.column(2, "Points for a stall", low=0, high=50)


class Road(eh.Component):
    start: Town
    end: Town
    toll: int = eh.column(1, "Coins that its first user pays", low=0, high=20)


class Kind(eh.Kinds):
    TRAVEL = eh.names(road=Road)
    STAY = eh.names()
    WORK = eh.names()
    OPEN_STALL = eh.names(town=Town)


class End(IntEnum):
    LAST_ROUND = auto()


class Rules(eh.GameRules):
    rounds: int = eh.stated(8, "Rounds in a game", low=1, high=50)
    coins: int = eh.stated(3, "Coins that each player starts with", low=0, high=50)
    head_start: int = eh.invented(0, "More coins for each later seat", 0, 10, compensates=True)
    bonus: int = eh.stated(2, "Points for a stall that is joined to home", low=0, high=20)
    towns: eh.Components[Town] = eh.sheet("board_towns.csv")
    roads: eh.Components[Road] = eh.sheet("board_roads.csv")
    map: eh.Map[Town, Road]


class Player(eh.Record):
    home: Town = eh.label("The town that a player starts in", chosen=False)
    town: Town
    coins: int
    stalls: int = eh.metric("stalls opened")


class State(eh.Table):
    players: eh.Seats[Player]
    owner: eh.Each[Road, eh.SeatNumber] = eh.NOBODY
    stall: eh.Each[Town, eh.SeatNumber] = eh.NOBODY


async def play(state: State, rules: Rules) -> None:
    homes = [town for town in rules.towns if town.home]
    for seat, player in enumerate(state.players):
        player.home = player.town = homes.pop(state.chance.below(len(homes)))
        player.coins = rules.coins + seat * rules.head_start
    for turn in range(rules.rounds * state.seat_count):
        seat = turn % state.seat_count
        state.begin_turn(seat)
        await travel(state, rules, seat)
        await trade(state, seat)
    state.finish(End.LAST_ROUND, eh.HIGHEST_SCORE)


def fare(state: State, seat: int, road: Road) -> int:
    owner = state.owner[road]
    return road.toll if owner == eh.NOBODY else 0 if owner == seat else 1


async def travel(state: State, rules: Rules, seat: int) -> None:
    me = state.players[seat]
    move = await state.choose(
        seat,
        (
            Kind.TRAVEL(road)
            for road in rules.map.links(me.town)
            if fare(state, seat, road) <= me.coins
        ),
        Kind.STAY,
    )
    if move.kind == Kind.TRAVEL:
        road = move.road
        me.coins -= fare(state, seat, road)
        me.town = road.end if me.town == road.start else road.start
        if state.owner[road] == eh.NOBODY:
            state.owner[road] = seat
        elif state.owner[road] != seat:
            state.players[state.owner[road]].coins += 1


async def trade(state: State, seat: int) -> None:
    me = state.players[seat]
    can_open = state.stall[me.town] == eh.NOBODY and me.town.rent <= me.coins
    move = await state.choose(seat, Kind.WORK, Kind.OPEN_STALL(me.town) if can_open else None)
    if move.kind == Kind.WORK:
        me.coins += me.town.wage
    else:
        me.coins -= me.town.rent
        me.stalls += 1
        state.stall[me.town] = seat


def score(state: State, rules: Rules, seat: int) -> float:
    joined = rules.map.reached(state.players[seat].home, lambda road: state.owner[road] == seat)
    return sum(
        town.points + rules.bonus * (town in joined)
        for town in rules.towns
        if state.stall[town] == seat
    )


def progress(state: State, rules: Rules, seat: int) -> float:
    return score(state, rules, seat) + 0.25 * state.players[seat].coins


def check(rules: Rules) -> None:
    if sum(town.home for town in rules.towns) < rules.seats:
        raise ValueError("each player needs a home town")


GAME = eh.Game(
    name="board",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    seats=range(2, 4),
    play=play,
    score=score,
    score_name="points",
    progress=progress,
    check=check,
)
