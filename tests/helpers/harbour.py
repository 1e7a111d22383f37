"""A small board game with three tables and a deck, which uses every kind of cell."""

from dataclasses import replace
from enum import IntEnum
from typing import Annotated, NamedTuple

import evenhand as eh

Resource = IntEnum("Resource", "WOOD STONE")
Kind = IntEnum("Kind", "BUILD")
End = IntEnum("End", "DONE")

PLACES = 'Place,Port,Near\nAlder,no,"Moor, Seaham"\nMoor,,\nSeaham,yes,moor\n'
ROUTES = (
    "From,To,Points,Cost,Needs,Reward\n"
    "Alder,Moor,3,2W 1S,,\n"
    "moor,Seaham,5,S,Alder-Moor,Anchor\n"
    "Seaham,Alder,9,,,\n"
)
CARDS = [{"name": "Moor", "city": "Moor", "points": 1}, {"name": "Anchor", "points": 7}]


class Place(eh.Component):
    port: bool = False
    near: "list[Place]"


class Route(eh.Component):
    start: Place
    end: Place
    points: int = eh.column(low=0)
    cost: dict[Resource, int]
    needs: "Route | None" = None
    reward: eh.CardName = eh.NO_CARD

    def check(self):
        if self.start == self.end:
            raise ValueError(f"it starts and ends at {self.start}.")

    def touches(self, place):
        return place is self.start or place == self.end

    @property
    def worth(self):
        return self.points + self.end.port


class Card(eh.GameCard):
    points: int
    city: Place | None = None


class Trip(NamedTuple):
    route: Route
    turn: int


class Dock(eh.Record):
    boats: int = 2


class Seat(eh.Record):
    home: Place = eh.label(chosen=False)
    visits: Annotated[eh.Each[Place, int], eh.Seen.BY_OWNER]


class State(eh.Table):
    deck: eh.DrawPile
    seats: eh.Seats[Seat]
    owner: eh.Each[Route, int] = eh.NOBODY
    docks: eh.Each[Place, Dock]
    last: Route | None
    trip: Trip
    points: int = eh.metric("Of all routes")
    wood: int = eh.metric("In their costs")
    rewards: int = eh.metric("The points of the cards that they name")
    needs: int = eh.metric("The points of the routes that they need")
    near: int = eh.metric("Ports near their starts")
    at_moor: int = eh.metric("Routes that touch Moor")
    left: int = eh.metric("The points of free routes, summed over the turns")
    boats: int = eh.metric("At their ends")


def free_routes(state, rules):
    for route in rules.routes:
        if route and state.owner[route] == eh.NOBODY and route.points >= 0:
            yield route


def points_left(state, rules):
    points = 0
    for route in free_routes(state, rules):
        points += route.points
    return points


def build(state, rules, route):
    state.points += route.worth
    state.wood += route.cost[Resource.WOOD]
    if route.reward != eh.NO_CARD:
        state.rewards += rules.cards[route.reward].points
    if route.needs is not None:
        state.needs += route.needs.points
    state.near += sum(place.port for place in route.start.near)
    state.at_moor += route.touches(rules.places["Moor"]) and "Seaham" != route.start  # noqa: SIM300
    state.boats += state.docks[route.end].boats


async def play(state, rules):
    for seat in state.seats:
        seat.home = rules.places[state.chance.below(len(rules.places))]
    owner = state.owner
    for route in rules.routes:
        me = route % 2
        state.begin_turn(me)
        state.left += points_left(state, rules)
        end = route.end
        await state.choose(me, Kind.BUILD)
        owner[route] = me
        state.seats[me].visits[end] += 1 + end.port
        state.last, state.trip = route, Trip(route, state.turns)
        build(state, rules, state.trip.route)
    state.finish(End.DONE, winner=int(state.seats[0].home.port))


def harbour(folder, places=PLACES, routes=ROUTES):
    """The game, with these sheets saved in a folder."""
    (folder / "places.csv").write_text(places)
    (folder / "routes.csv").write_text(routes)

    class Rules(eh.GameRules):
        places: eh.Components[Place] = eh.sheet(folder / "places.csv")
        routes: eh.Components[Route] = eh.sheet(folder / "routes.csv")
        cards: eh.Shared[Card]

    return eh.Game(
        name="harbour", state=State, rules=Rules, kinds=Kind, ends=End, play=play, deck=CARDS
    )


def with_tables(game, **tables):
    """The game with other sources for some of its tables."""
    return replace(game, rules=type("Rules", (game.rules,), tables))
