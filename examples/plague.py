"""Plague: the team must cure four diseases before they overrun the map.

It is after Pandemic, by Matt Leacock. The map, the cards, the roles and the numbers are invented.
On your turn you take four actions, draw two cards, and then infect some cities. An action is to:

- go to a neighbour or from clinic to clinic, or fly by discarding the card of where you land;
- build a clinic, by discarding the card of the city that you are in;
- treat your city, which removes one cube, or all of a disease that is cured;
- give the card of your city to someone who is there too;
- at a clinic, cure a disease by discarding a set of cards of its colour.

A city holds three cubes of a colour. A fourth is an outbreak, which infects each neighbour instead.
Each part of the deck hides an epidemic. That fills the city at the bottom of the infection deck,
and then the infection discards are shuffled and put back on top. The team loses at too many
outbreaks, or when the deck runs out.

    evenhand run examples/plague.py -p examples/plague_club.py:club --set epidemics=6
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated

import evenhand as eh

Colour = IntEnum("Colour", "BLUE YELLOW BLACK RED", start=0)
End = IntEnum("End", "CURED OUTBREAKS NO_CARDS")
COLOURS = tuple(Colour)
FULL = 3  # Cubes of one colour in a city.
TOP, BOTTOM = -1, 0  # Slots of a pile.
FaceDown = Annotated[eh.Pile, eh.Seen.BY_NOBODY]


class City(eh.Component):
    colour: Colour
    roads: list["City"]


class Role(eh.Component):
    actions: int = eh.column(4, "Actions in a turn", low=1)
    treats: int = eh.column(1, "Cubes removed by one action", low=1)
    saves: int = eh.column(0, "Fewer cards for a cure", low=0, high=1)
    gives_any: bool = eh.column(False, "May give any card, and not only that of its city")


class Card(eh.GameCard):
    deck: str
    city: City  # That of an epidemic is not used.


class Kind(eh.Kinds):
    GO = eh.names(city=City)
    FLY = eh.names(card=Card)
    BUILD = eh.names(card=Card)
    TREAT = eh.names(colour=Colour)
    GIVE = eh.names(card=Card, seat=eh.SeatNumber)
    CURE = eh.names(cards=list[Card])
    WAIT = eh.names()
    DISCARD = eh.names(card=Card)


class Rules(eh.GameRules):
    epidemics: int = eh.invented(5, "The level: epidemics in the deck", 3, 6, harder=True)
    cure_cards: int = eh.invented(
        lambda rules: 5 if rules.seats == 2 else 4, "Cards for a cure", 2, 6
    )
    hand_limit: int = eh.invented(7, "Cards that a hand may keep", 6, 12)
    outbreaks: int = eh.invented(8, "Outbreaks that lose the game", 1, 20)
    cities: eh.Components[City] = eh.sheet("plague_cities.csv")
    roles: eh.Components[Role] = eh.sheet("plague_roles.csv")
    map: eh.Map[City]
    cards: eh.Shared[Card]


def all_cards(rules: Rules) -> list[dict[str, object]]:
    cards = [("Epidemic", rules.epidemics, "box", rules.cities[0])]
    for city in rules.cities:
        cards += [(f"{city} pass", 2, "passes", city), (f"{city} case", 1, "infections", city)]
    return [dict(zip(("name", "count", "deck", "city"), card, strict=True)) for card in cards]


class Seat(eh.Record):
    job: Role = eh.label("Role", chosen=False)
    city: City
    hand: eh.Pile


class State(eh.Table):
    unsorted: Annotated[eh.DrawPile, "passes"]
    part: FaceDown
    deck: FaceDown
    discards: eh.Pile
    infections: Annotated[eh.DrawPile, "infections"]
    infected: eh.Pile
    seats: eh.Seats[Seat]
    cubes: eh.Each[City, Annotated[eh.Array[eh.Int8], len(Colour)]]
    has_clinic: eh.Each[City, bool]
    is_cured: Annotated[eh.Array[bool], len(Colour)]
    actions_left: int
    epidemics: int
    outbreaks: int = eh.metric("outbreaks")


def city_of(rules: Rules, card: int) -> City:
    return rules.cards[card].city


async def play(state: State, rules: Rules) -> None:
    set_up(state, rules)
    while state.begin_turn(state.turns % rules.seats):
        me = state.seats[state.to_move]
        state.actions_left = me.job.actions
        while state.actions_left:
            move = await state.choose(me, actions(state, rules, me), Kind.WAIT)
            state.actions_left = 0 if move.kind == Kind.WAIT else state.actions_left - 1
            act(state, rules, me, move)
            await keep_to_hand_limit(state, rules)
        for _ in range(2):
            draw(state, rules, me)
        await keep_to_hand_limit(state, rules)
        for _ in range(2 + state.epidemics // 3):
            infect_next(state, rules, TOP, 1)


def set_up(state: State, rules: Rules) -> None:
    """Everyone starts at the one clinic, in the first city, with a role of their own."""
    state.has_clinic[rules.cities[0]] = True
    roles = list(rules.roles)
    for seat in state.seats:
        seat.job = roles.pop(state.chance.below(len(roles)))
        for _ in range(6 - rules.seats):
            state.draw(state.unsorted, seat.hand)
    for parts_left in range(rules.epidemics, 0, -1):
        for _ in range(len(state.unsorted) // parts_left):
            state.draw(state.unsorted, state.part)
        state.bring_in(rules.card_named("Epidemic"), state.part, face_up=True)
        state.shuffle(state.part)
        state.move_all(state.part, state.deck)
    for cubes in (3, 3, 2, 2, 1, 1):
        infect_next(state, rules, TOP, cubes)


def actions(state: State, rules: Rules, me: Seat) -> Iterator[eh.Move]:
    for city in rules.cities:
        steps = rules.map.distance(me.city, city)
        if steps == 1 or (steps and state.has_clinic[city] and state.has_clinic[me.city]):
            yield Kind.GO(city)
    for card in me.hand.names():
        if city_of(rules, card) != me.city:
            yield Kind.FLY(card)
        elif not state.has_clinic[me.city]:
            yield Kind.BUILD(card)
        for number, other in enumerate(state.seats):
            can_give = me.job.gives_any or city_of(rules, card) == me.city
            if can_give and other.city == me.city and number != state.to_move:
                yield Kind.GIVE(card, number)
    for colour in COLOURS:
        if state.cubes[me.city][colour]:
            yield Kind.TREAT(colour)
        if state.has_clinic[me.city] and cards_short(state, rules, me, colour) <= 0:
            needed = rules.cure_cards - me.job.saves
            cards = [card for card in me.hand if city_of(rules, card).colour == colour]
            yield from Kind.CURE.any_of(cards, needed, needed)


def cards_short(state: State, rules: Rules, seat: Seat, colour: Colour) -> int:
    """How many more cards a seat needs for a cure. For one that is found, a whole set."""
    held = sum(city_of(rules, card).colour == colour for card in seat.hand)
    return rules.cure_cards if state.is_cured[colour] else rules.cure_cards - seat.job.saves - held


def act(state: State, rules: Rules, me: Seat, move: eh.Move) -> None:
    match move.kind:
        case Kind.GO:
            me.city = move.city
        case Kind.FLY:
            state.play_card(me.hand, move.card, state.discards)
            me.city = city_of(rules, move.card)
        case Kind.BUILD:
            state.play_card(me.hand, move.card, state.discards)
            state.has_clinic[me.city] = True
        case Kind.TREAT:
            treats = FULL if state.is_cured[move.colour] else me.job.treats
            state.cubes[me.city][move.colour] = max(0, state.cubes[me.city][move.colour] - treats)
        case Kind.GIVE:
            state.move_card(me.hand, move.card, state.seats[move.seat].hand)
        case Kind.CURE:
            for card in move.cards:
                state.play_card(me.hand, card, state.discards)
                state.is_cured[city_of(rules, card).colour] = True
            if all(state.is_cured):
                state.finish(End.CURED, winner=0)


async def keep_to_hand_limit(state: State, rules: Rules) -> None:
    for seat in state.seats:
        while len(seat.hand) > rules.hand_limit:
            card = await state.pick(seat, Kind.DISCARD, seat.hand)
            state.move_card(seat.hand, card, state.discards)


def draw(state: State, rules: Rules, me: Seat) -> None:
    card = state.draw(state.deck, me.hand)
    if card == eh.NO_CARD:
        state.finish(End.NO_CARDS)
    elif card == rules.card_named("Epidemic"):
        state.move_card(me.hand, card, state.discards)
        state.epidemics += 1
        infect_next(state, rules, BOTTOM, FULL)
        state.shuffle(state.infected)
        state.move_all(state.infected, state.infections)


def infect_next(state: State, rules: Rules, slot: int, cubes: int) -> None:
    """Turn up an infection card, from the top or the bottom, and follow any chain of outbreaks."""
    if state.over or not state.infections:
        return
    first = city_of(rules, state.move_slot(state.infections, slot, state.infected))
    colour, waiting, burst = first.colour, [first] * cubes, [False] * len(rules.cities)
    while waiting:
        city = waiting.pop()
        if state.cubes[city][colour] < FULL:
            state.cubes[city][colour] += 1
        elif not burst[city]:
            burst[city] = True
            state.outbreaks += 1
            waiting.extend(rules.map.neighbours(city))
    if state.outbreaks >= rules.outbreaks:
        state.finish(End.OUTBREAKS)


def progress(state: State, rules: Rules, seat: int) -> float:
    """Cures, and the best set toward each of the others, less outbreaks and crowded cities."""
    standing = -4.0 * state.outbreaks
    for colour in COLOURS:
        short = max(0, min(cards_short(state, rules, one, colour) for one in state.seats))
        standing += 30 if state.is_cured[colour] else 20 * (1 - short / rules.cure_cards) ** 1.5
    for cubes in state.cubes:
        standing -= sum(count * (count + 1) for count in cubes) / 4
    return standing


GAME = eh.Game(
    name="plague",
    title="Plague",
    credit="After Pandemic, by Matt Leacock",
    seats=range(2, 5),
    default_seats=3,
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    play=play,
    sides=lambda rules: [0] * rules.seats,
    progress=progress,
    deck=all_cards,
)
