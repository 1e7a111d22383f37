"""`play` shows fields and moves by name, and never names what the seat cannot see."""

from enum import IntEnum
from typing import Annotated

import pytest
from tabletop import Tabletop

import evenhand as eh
from evenhand.studies.play.fields import FieldWriter
from evenhand.studies.play.sight import Sight

Colour = IntEnum("Colour", "RED BLUE", start=0)
End = IntEnum("End", "DONE")


class Town(eh.Component):
    pass


class Kind(eh.Kinds):
    PLOT = eh.names(colour=Colour, town=Town)
    RAID = eh.names(towns=list[Town])


class Rules(eh.GameRules):
    towns: eh.Components[Town] = eh.sheet([{"name": name} for name in ("Alder", "Moor", "Crag")])


class Player(eh.Record):
    home: Town
    colour: Colour
    plan: Annotated[Town, eh.Seen.BY_OWNER]
    raids: Annotated[eh.Each[Town, bool], eh.Seen.BY_OWNER]


class State(eh.Table):
    players: eh.Seats[Player]
    leader: eh.SeatNumber = eh.NOBODY
    traitor: eh.SeatNumber  # Blanked by `hide`.
    order: Annotated[eh.Array[eh.SeatNumber], 2]
    owner: eh.Each[Town, eh.SeatNumber] = eh.NOBODY
    troops: eh.Each[Town, int]
    cubes: eh.Each[Town, Annotated[eh.Array[int], 2]]


def set_up(state, rules):
    alder, moor, crag = rules.towns
    state.players[1].home, state.traitor, state.order[0] = moor, 1, 1
    state.owner[alder], state.owner[crag], state.troops[moor], state.cubes[crag][1] = 0, 0, 3, 2
    state.begin_turn(0)


def list_moves(state, rules, moves):
    moves.extend(Kind.PLOT(colour, town) for colour in Colour for town in rules.towns)
    moves.extend(Kind.RAID.any_of(rules.towns, 1, 2))


def apply(state, rules, move):
    me = state.players[state.to_move]
    if move.kind == Kind.PLOT:
        me.colour, me.plan = move.colour, move.town
    else:
        state.leader = state.to_move
        for town in move.towns:
            me.raids[town] = True
    state.begin_turn(state.next_seat)


def hide(view, rules, seat):
    view.traitor = 0


GAME = eh.Game(
    name="plots",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    hide=hide,
)


def test_fields_are_shown_by_name_and_hidden_ones_are_left_out():
    table = Tabletop(GAME)
    table.play(Kind.RAID, towns=["Alder", "Crag"])
    assert list(FieldWriter(table.variant, 0, has_picture=False).lines(table.view(0))) == [
        "leader: seat 0",
        "order: [seat 1, seat 0]",
        "owner: seat 0 (Alder, Crag)",
        "troops: Moor 3",
        "cubes: Crag [0 2]",
        "Seat 0 (you)",
        "  home Alder, colour red, plan Alder",
        "  raids: Alder, Crag",
        "Seat 1",
        "  home Moor, colour red",
    ]


@pytest.mark.parametrize(
    ("move", "own", "rivals"),
    [
        (Kind.PLOT(Colour.BLUE, 1), "plot blue Moor", "plot blue (in secret)"),
        (Kind.RAID([2, 1]), "raid Moor, Crag", "raid (in secret)"),
    ],
)
def test_a_rival_is_not_told_the_secret_things_in_a_move(move, own, rivals):
    table = Tabletop(GAME)
    table.referee.copy(table.state, before := table.variant.new_state())
    table.referee.apply(table.state, move)
    sights = (Sight(table.variant, seat) for seat in (0, 1))
    assert [sight.witnessed(before, move, table.state, None) for sight in sights] == [own, rivals]
