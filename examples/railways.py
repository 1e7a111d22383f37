"""Railways: worker placement on a map, for two to four players. It was invented for evenhand.

Each player is dealt a home town, and keeps one of three secret goals. Later seats get more coins.
In each round the players take turns to place a worker on a space that has room, and do what it
says: take or pay timber, iron and coins, build routes, open a station, or draw goals and keep one.
Then the workers go home, and whoever has built the fewest points starts the next round.

A route costs timber and iron, has one owner, and must touch the builder's network. A station goes
in a town of the network that has none. For goals, its owner may use rivals' routes at that town.

After the last round, players score their routes, their stations, the ports in their network and
their savings. A goal scores if the player can travel between its towns, and costs points if not.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Annotated

import evenhand as eh


class Town(eh.Component):
    x: float
    y: float
    home: bool = eh.column(False, "Whether a player can start here")
    port: bool = False
    station: int = eh.column(0, "Points for a station here", low=0, high=50)


class Route(eh.Component):
    start: Town
    end: Town
    timber: int = eh.column(0, "Timber that it costs", low=0, high=20, price=True)
    iron: int = eh.column(0, "Iron that it costs", low=0, high=20, price=True)
    points: int = eh.column(0, "Points for building it", low=0, high=50)


class Space(eh.Component):
    room: int = eh.column(1, "Workers that it holds", low=0, high=100)
    timber: int = eh.column(0, "Timber taken, or paid if below 0", low=-20, high=20)
    iron: int = eh.column(0, "Iron taken, or paid", low=-20, high=20)
    coins: int = eh.column(0, "Coins taken, or paid", low=-20, high=20)
    routes: int = eh.column(0, "Routes that may be built", low=0, high=5)
    stations: int = eh.column(0, "Stations that may be opened", low=0, high=5)
    goals: int = eh.column(0, "Goals drawn, to keep one", low=0, high=5)


class Goal(eh.GameCard):
    start: Town
    end: Town
    points: int = eh.column(meaning="Points for joining the two towns", low=0, high=50)


class Kind(eh.Kinds):
    PLACE = eh.names(space=Space)
    ROUTE = eh.names(route=Route)
    STATION = eh.names(town=Town)
    KEEP = eh.names(card=Goal)
    PASS = eh.names()


class End(IntEnum):
    LAST_ROUND = auto()


class Rules(eh.GameRules):
    rounds: int = eh.invented(8, "Rounds", 1, 30)
    workers: int = eh.invented(lambda rules: 3 if rules.seats == 2 else 2, "Workers each", 1, 5)
    coins: int = eh.invented(2, "Coins that each player starts with", 0, 50)
    head_start: int = eh.invented(1, "More coins for each later seat", 0, 10, compensates=True)
    port_points: int = eh.invented(2, "Points for each port in a network", 0, 20)
    penalty: int = eh.invented(2, "Points lost for a goal that is not met", 0, 20)
    savings_rate: int = eh.invented(3, "Timber, iron and coins that make a point", 1, 20)
    towns: eh.Components[Town] = eh.sheet("railways_places.csv")
    routes: eh.Components[Route] = eh.sheet("railways_routes.csv")
    spaces: eh.Components[Space] = eh.sheet("railways_spaces.csv")
    map: eh.Map[Town, Route]
    cards: eh.Shared[Goal]


class Player(eh.Record):
    home: Town = eh.label("The town that a player starts in", chosen=False)
    timber: int
    iron: int
    coins: int
    goals: eh.Hand
    drawn: eh.Hand
    route_points: int = eh.metric("points for routes", source=True)
    station_points: int = eh.metric("points for stations", source=True)
    port_points: int = eh.metric("points for ports", source=True)
    goal_points: int = eh.metric("points for goals, less penalties", source=True)
    savings_points: int = eh.metric("points for timber, iron and coins left", source=True)

    @property
    def built_points(self) -> int:
        return self.route_points + self.station_points


class State(eh.Table):
    round: int
    players: eh.Seats[Player]
    workers: eh.Each[Space, int]
    owner: eh.Each[Route, eh.SeatNumber] = eh.NOBODY
    station: eh.Each[Town, eh.SeatNumber] = eh.NOBODY
    deck: eh.DrawPile
    discards: Annotated[eh.Pile, eh.Seen.BY_NOBODY]


async def play(state: State, rules: Rules) -> None:
    homes = [town for town in rules.towns if town.home]
    for seat, player in enumerate(state.players):
        player.home = homes.pop(state.chance.below(len(homes)))
        player.coins = rules.coins + seat * rules.head_start
    for seat in range(state.seat_count):
        await draw_goals(state, seat, 3)
    first = 0
    while state.round < rules.rounds:
        state.round += 1
        state.workers.fill(0)
        for turn in range(rules.workers * state.seat_count):
            state.begin_turn((first + turn) % state.seat_count)
            await place_worker(state, rules, state.to_move)
        order = [(first + step) % state.seat_count for step in range(1, state.seat_count + 1)]
        first = min(order, key=lambda seat: state.players[seat].built_points)
    for seat, player in enumerate(state.players):
        player.port_points = port_points(state, rules, seat)
        player.goal_points = goal_points(state, rules, seat)
        player.savings_points = (player.timber + player.iron + player.coins) // rules.savings_rate
    state.finish(End.LAST_ROUND, eh.HIGHEST_SCORE)


async def place_worker(state: State, rules: Rules, seat: int) -> None:
    me = state.players[seat]
    move = await state.choose(
        seat, (Kind.PLACE(space) for space in rules.spaces if is_open(state, me, space)), Kind.PASS
    )
    if move.kind == Kind.PASS:
        return
    space = move.space
    state.workers[space] += 1
    me.timber += space.timber
    me.iron += space.iron
    me.coins += space.coins
    for _ in range(space.routes):
        move = await state.choose(seat, routes_on_offer(state, rules, seat), Kind.PASS)
        if move.kind == Kind.PASS:
            break
        state.owner[move.route] = seat
        me.timber -= move.route.timber
        me.iron -= move.route.iron
        me.route_points += move.route.points
    for _ in range(space.stations):
        move = await state.choose(seat, stations_on_offer(state, rules, seat), Kind.PASS)
        if move.kind == Kind.PASS:
            break
        state.station[move.town] = seat
        me.station_points += move.town.station
    await draw_goals(state, seat, space.goals)


async def draw_goals(state: State, seat: int, count: int) -> None:
    me = state.players[seat]
    for _ in range(count):
        state.draw(state.deck, me.drawn, refill=state.discards)
    if me.drawn:
        state.move_card(me.drawn, await state.pick(seat, Kind.KEEP, me.drawn), me.goals)
        state.move_all(me.drawn, state.discards)


def is_open(state: State, me: Player, space: Space) -> bool:
    can_pay = min(me.timber + space.timber, me.iron + space.iron, me.coins + space.coins) >= 0
    return can_pay and state.workers[space] < space.room


def network(state: State, rules: Rules, seat: int) -> list[Town]:
    """The towns that a player's own routes join to their home."""
    return rules.map.reached(state.players[seat].home, lambda route: state.owner[route] == seat)


def routes_on_offer(state: State, rules: Rules, seat: int) -> Iterator[eh.Move]:
    me, towns = state.players[seat], network(state, rules, seat)
    for route in rules.routes:
        is_free = state.owner[route] == eh.NOBODY
        can_pay = route.timber <= me.timber and route.iron <= me.iron
        if is_free and can_pay and (route.start in towns or route.end in towns):
            yield Kind.ROUTE(route)


def stations_on_offer(state: State, rules: Rules, seat: int) -> Iterator[eh.Move]:
    for town in network(state, rules, seat):
        if state.station[town] == eh.NOBODY:
            yield Kind.STATION(town)


def may_use(state: State, seat: int, route: Route) -> bool:
    has_station = seat in (state.station[route.start], state.station[route.end])
    return state.owner[route] == seat or (has_station and state.owner[route] != eh.NOBODY)


def goal_points(state: State, rules: Rules, seat: int) -> int:
    points = 0
    for card in state.players[seat].goals:
        goal = rules.cards[card]
        is_met = rules.map.joined(goal.start, goal.end, lambda route: may_use(state, seat, route))
        points += goal.points if is_met else -rules.penalty
    return points


def port_points(state: State, rules: Rules, seat: int) -> int:
    return rules.port_points * sum(town.port for town in network(state, rules, seat))


def score(state: State, rules: Rules, seat: int) -> float:
    me = state.players[seat]
    return me.built_points + me.port_points + me.goal_points + me.savings_points


def progress(state: State, rules: Rules, seat: int) -> float:
    """The points so far. Goods are worth more while there is time to use them."""
    me = state.players[seat]
    time_left = 1 - state.round / rules.rounds
    goods = (me.timber + 1.5 * me.iron + me.coins) * (1 / rules.savings_rate + 0.3 * time_left)
    to_come = port_points(state, rules, seat) + goal_points(state, rules, seat)
    return me.built_points + to_come + goods


def check(rules: Rules) -> None:
    if sum(town.home for town in rules.towns) < rules.seats:
        raise ValueError("each player needs a home town")


GAME = eh.Game(
    name="railways",
    title="Railways",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    seats=range(2, 5),
    default_seats=3,
    play=play,
    score=score,
    score_name="points",
    progress=progress,
    check=check,
    deck="railways_goals.csv",
)
