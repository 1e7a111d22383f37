"""A hidden role or number is imagined as one that could have been dealt, with no `guess`."""

from collections import Counter
from enum import IntEnum
from itertools import combinations, permutations
from typing import Annotated

import pytest
from scipy.stats import chisquare
from tabletop import Tabletop

import evenhand as eh
from simulate.errors import InputError

Kind, End = IntEnum("Kind", "WAIT LOSE"), IntEnum("End", "DONE")
Role = IntEnum("Role", "LOYAL TRAITOR SEER", start=0)
Own = eh.Seen.BY_OWNER


def game_of(state, play, seats, **more):
    return eh.Game(
        name="secrets", state=state, kinds=Kind, ends=End, play=play, seats=seats, **more
    )


def imagined(table, seat, read, deals=600):
    view, world, found = table.view(seat), table.variant.new_state(), Counter()
    for _ in range(deals):
        table.referee.deal_afresh(view, world, table.state.chance)
        found[read(world)] += 1
    return found


def assert_uniform(found, cases):
    assert set(found) == set(cases)
    assert len(found) == 1 or chisquare(list(found.values())).pvalue > 0.001


def knows_role(state, viewer, owner):
    mine, theirs = state.seats[viewer].role, state.seats[owner].role
    return mine != Role.LOYAL and theirs == Role.TRAITOR


class Player(eh.Record):
    role: Annotated[Role, Own, eh.SeenIf(knows_role)]
    is_suspect: bool


class Village(eh.Table):
    seats: eh.Seats[Player]


async def deal_roles(state, rules):
    for role in (Role.TRAITOR, Role.TRAITOR, Role.SEER):
        seat = state.chance.below(rules.seats)
        while state.seats[seat].role != Role.LOYAL:
            seat = state.chance.below(rules.seats)
        state.seats[seat].role = role
    await state.choose(0, Kind.WAIT, Kind.LOSE)
    state.finish(End.DONE, 0)


def roles(state):
    return tuple(seat.role for seat in state.seats)


ALL_ROLES = set(permutations([Role.LOYAL] * 2 + [Role.TRAITOR] * 2 + [Role.SEER]))
VILLAGE = game_of(Village, deal_roles, 5)


@pytest.mark.parametrize("mine", Role)
def test_roles_are_imagined_evenly_among_the_deals_that_show_the_seat_the_same(mine):
    table = Tabletop(VILLAGE)
    real = roles(table.state)
    seat = real.index(mine)

    def shown(deal):
        sees_traitors = deal[seat] != Role.LOYAL
        return deal[seat], [sees_traitors and role == Role.TRAITOR for role in deal]

    fitting = [deal for deal in ALL_ROLES if shown(deal) == shown(real)]
    assert_uniform(imagined(table, seat, roles, 25 * len(fitting)), fitting)
    in_view = roles(table.view(seat))
    assert in_view.count(Role.TRAITOR) == (0 if mine == Role.LOYAL else 2)
    assert in_view.count(Role.SEER) == (mine == Role.SEER)


def a_suspect_is_a_traitor(state, rules):
    return any(seat.is_suspect and seat.role == Role.TRAITOR for seat in state.seats) or not any(
        seat.is_suspect for seat in state.seats
    )


def test_only_deals_that_the_game_calls_possible_are_imagined():
    table = Tabletop(game_of(Village, deal_roles, 5, possible=a_suspect_is_a_traitor))
    real = roles(table.state)
    seat, suspects = real.index(Role.LOYAL), [real.index(Role.TRAITOR), real.index(Role.SEER)]
    for suspect in suspects:
        table.state.seats[suspect].is_suspect = True
    fitting = [
        deal
        for deal in ALL_ROLES
        if deal[seat] == Role.LOYAL and Role.TRAITOR in (deal[one] for one in suspects)
    ]
    assert_uniform(imagined(table, seat, roles, 300), fitting)


class Mole(eh.Record):
    is_mole: Annotated[bool, Own]
    army: Annotated[int, Own]


class Crew(eh.Table):
    seats: eh.Seats[Mole]
    mole: Annotated[int, eh.Seen.BY_NOBODY]


def test_secrets_that_follow_from_each_other_agree_and_others_are_free():
    async def play(state, rules):
        state.mole = state.chance.below(rules.seats)
        state.seats[state.mole].is_mole = True
        for seat in state.seats:
            seat.army = state.chance.integers(5, 8)
        await state.choose(0, Kind.WAIT, Kind.LOSE)
        state.finish(End.DONE)

    def read(world):
        moles = tuple(number for number, seat in enumerate(world.seats) if seat.is_mole)
        return moles, world.mole, world.seats[1].army

    table = Tabletop(game_of(Crew, play, 8))
    seat = 2 if table.state.mole != 2 else 3
    cases = [((mole,), mole, army) for mole in range(8) if mole != seat for army in (5, 6, 7)]
    assert_uniform(imagined(table, seat, read), cases)


class Cup(eh.Record):
    left: int = 3
    dice: Annotated[eh.Array[int], 3, Own]
    listed: Annotated[eh.List[eh.Int8], 3, Own]


class Cups(eh.Table):
    seats: eh.Seats[Cup]


async def liars_dice(state, rules):
    while all(seat.left for seat in state.seats):
        for seat in state.seats:
            seat.listed.clear()
            for die in range(3):
                seat.dice[die] = state.chance.roll(6) if die < seat.left else 0
            for die in range(seat.left):
                seat.listed.append(seat.dice[die])
        move = await state.choose(0, eh.Move(Kind.LOSE, target=0), eh.Move(Kind.LOSE, target=1))
        state.seats[move.target].left -= 1
    state.finish(End.DONE, 0)


def test_dice_under_a_cup_are_imagined_as_many_as_are_left():
    def read(world):
        mine, theirs = world.seats
        assert list(mine.dice) == list(table.state.seats[0].dice)
        assert list(theirs.dice) == [*theirs.listed, 0]
        return tuple(theirs.listed)

    table = Tabletop(game_of(Cups, liars_dice, 2))
    table.play(target=1)
    found = imagined(table, 0, read)
    assert set(found) == {(one, other) for one in range(1, 7) for other in range(1, 7)}
    faces = Counter(face for roll in found.elements() for face in roll)
    assert all(abs(count / 1200 - 1 / 6) < 0.04 for count in faces.values())


class Tiles(eh.Record):
    tiles: Annotated[eh.Array[int], 3, Own]


class Bag(eh.Table):
    seats: eh.Seats[Tiles]


def test_numbers_from_one_bag_are_never_imagined_twice():
    async def play(state, rules):
        bag = list(range(9))
        for seat in state.seats:
            for slot in range(3):
                seat.tiles[slot] = bag.pop(state.chance.below(len(bag)))
        await state.choose(0, Kind.WAIT, Kind.LOSE)
        state.finish(End.DONE)

    table = Tabletop(game_of(Bag, play, 2))
    rest = set(range(9)) - set(table.state.seats[0].tiles)
    found = imagined(table, 0, lambda world: tuple(sorted(world.seats[1].tiles)))
    assert_uniform(found, combinations(sorted(rest), 3))


def test_a_number_that_a_rival_chose_in_secret_is_imagined_as_one_that_it_could_choose():
    async def play(state, rules):
        move = await state.choose(1, (eh.Move(Kind.WAIT, amount=army) for army in (3, 4, 9)))
        state.seats[1].army = move.amount
        await state.choose(0, Kind.WAIT, Kind.LOSE)
        state.finish(End.DONE)

    table = Tabletop(game_of(Crew, play, 2))
    assert set(imagined(table, 0, lambda world: world.seats[1].army, 60)) == {0}
    table.play(amount=4)
    assert set(imagined(table, 0, lambda world: world.seats[1].army, 60)) == {3, 4, 9}


def test_roles_that_are_dealt_after_a_choice_are_imagined_in_the_right_number():
    async def play(state, rules):
        await state.choose(0, Kind.WAIT, Kind.LOSE)
        state.seats[state.chance.below(4)].is_mole = True
        await state.choose(0, Kind.WAIT, Kind.LOSE)
        state.finish(End.DONE)

    def moles(world):
        return tuple(number for number, seat in enumerate(world.seats) if seat.is_mole)

    table = Tabletop(game_of(Crew, play, 4))
    table.play(Kind.WAIT)
    seat = 0 if moles(table.state) != (0,) else 1
    assert set(imagined(table, seat, moles, 60)) == {(one,) for one in range(4) if one != seat}


class Town(eh.Component):
    pass


class Towns(eh.GameRules):
    towns: eh.Components[Town] = eh.sheet([{"name": name} for name in ("Ash", "Elm", "Oak")])


class Hunter(eh.Record):
    target: Annotated[Town | None, Own]
    coins: Annotated[dict[Role, int], Own]


class Hunt(eh.Table):
    seats: eh.Seats[Hunter]
    has_gold: Annotated[eh.Each[Town, bool], eh.Seen.BY_NOBODY]


def test_rows_optional_values_and_dicts_are_imagined_too():
    async def play(state, rules):
        state.has_gold[rules.towns[state.chance.below(3)]] = True
        state.seats[1].target = rules.towns[state.chance.below(2)]
        state.seats[1].coins[Role.SEER] = state.chance.roll(2)
        await state.choose(0, Kind.WAIT, Kind.LOSE)
        state.finish(End.DONE)

    def read(world):
        return sum(world.has_gold), world.seats[1].target.name, *world.seats[1].coins.items()

    found = imagined(Tabletop(game_of(Hunt, play, 2, rules=Towns)), 0, read, 80)
    assert_uniform(found, [(1, town, (Role.SEER, n)) for town in ("Ash", "Elm") for n in (1, 2)])


def names_a_traitor(view, moves, rng, referee):
    referee.deal_afresh(view, referee.world, rng)
    assert sum(seat.role == Role.TRAITOR for seat in referee.world.seats) == 2
    return int(referee.world.seats[1].role == Role.TRAITOR)


def test_compiled_play_imagines_what_python_does():
    async def play(state, rules):
        for role in (Role.TRAITOR, Role.TRAITOR, Role.SEER):
            seat = state.chance.below(rules.seats)
            while state.seats[seat].role != Role.LOYAL:
                seat = state.chance.below(rules.seats)
            state.seats[seat].role = role
        move = await state.choose(0, Kind.WAIT, Kind.LOSE)
        state.finish(End.DONE, int(move.kind == Kind.LOSE))

    game = game_of(Village, play, 5, possible=a_suspect_is_a_traitor)
    compiled, python = (
        eh.run(game, names_a_traitor, games=60, seed=1, jobs=1, interpreted=mode).seats
        for mode in (False, True)
    )
    assert compiled.equals(python)
    assert 0 < compiled.win[compiled.seat == 1].mean() < 1


@pytest.mark.parametrize(
    ("hint", "words"),
    [(int, "everyone sees it anyway"), (eh.Hand, "call `state.show`")],
)
def test_seen_if_is_refused_where_it_would_do_nothing(hint, words):
    seat = type("Seat", (eh.Record,), {"__annotations__": {"x": Annotated[hint, eh.SeenIf(max)]}})
    state = type("State", (eh.Table,), {"__annotations__": {"seats": eh.Seats[seat]}})
    with pytest.raises(InputError, match=words):
        Tabletop(game_of(state, deal_roles, 2))
