"""A fresh deal fits all that the seat has seen, and owes nothing to what it has not."""

from collections import Counter
from enum import IntEnum
from typing import Annotated

import pytest
from library_game import GAME as LIBRARY
from tabletop import Tabletop

import evenhand as eh

FaceDown = Annotated[eh.Pile, eh.Seen.BY_NOBODY]
GOLD, CURSE, ESTATE = range(3)


class Rules(eh.GameRules):
    cards: eh.Shared[eh.GameCard]


class Seat(eh.Record):
    deck: FaceDown
    hand: eh.Hand
    discards: eh.Pile


class State(eh.Table):
    seats: eh.Seats[Seat]
    aside: FaceDown


def own_decks(state, rules):
    for card, seat in enumerate(state.seats):
        for _ in range(3):
            state.bring_in(card, seat.deck)
        state.shuffle(seat.deck)


def table_of(set_up=own_decks, state=State, **changes):
    game = eh.Game(
        name="piles",
        state=state,
        rules=Rules,
        kinds=IntEnum("Kind", "PASS"),
        ends=IntEnum("End", "DONE"),
        set_up=set_up,
        list_moves=print,
        apply=print,
        deck=[{"name": name, "count": 4} for name in ("Gold", "Curse", "Estate")],
    )
    return Tabletop(game, **changes)


def imagined(table, pile_of):
    """Every card that seat 0 ever imagines in a pile."""
    view, world, found = table.view(0), table.variant.new_state(), set()
    for _ in range(40):
        table.referee.deal_afresh(view, world, table.state.chance)
        found |= set(pile_of(world))
    return found


def my_deck(world):
    return world.seats[0].deck


def test_cards_brought_in_before_any_die_is_rolled_stay_with_their_seat():
    assert imagined(table_of(), my_deck) == {GOLD}


def test_cards_brought_in_by_lot_stay_secret():
    def by_lot(state, rules):
        state.bring_in(state.chance.below(3), state.seats[1].hand)

    assert imagined(table_of(by_lot), lambda world: world.seats[1].hand) == {GOLD, CURSE, ESTATE}


def test_a_card_gained_face_up_may_be_anywhere_among_its_owners_piles_and_nowhere_else():
    table = table_of()
    state, rival = table.state, table.state.seats[1]
    state.bring_in(ESTATE, rival.deck, face_up=True)
    state.shuffle(rival.deck)
    state.draw(rival.deck, rival.hand)
    assert imagined(table, lambda world: world.seats[1].hand) == {CURSE, ESTATE}
    assert imagined(table, my_deck) == {GOLD}
    assert [table.view(0).owned(1, card) for card in range(3)] == [0, 3, 1]
    table.referee.deal_afresh(table.view(0), table.referee.world, state.chance)
    assert [table.referee.world.in_box(card) for card in range(3)] == [1, 1, 3]


def test_piles_share_a_pool_only_for_those_who_did_not_see_the_card_pass():
    table = table_of()
    state, (me, rival) = table.state, table.state.seats
    state.draw(me.deck, me.hand)
    state.move_slot(me.hand, 0, rival.deck)
    state.shuffle(rival.deck)
    assert imagined(table, my_deck) == {GOLD}
    assert (table.view(0).owned(1, GOLD), table.view(1).owned(1, GOLD)) == (1, 0)
    state.draw(rival.deck, me.deck)
    assert imagined(table, my_deck) == {GOLD, CURSE}


def test_a_pile_that_each_seat_uses_in_turn_does_not_mix_their_cards():
    table = table_of()
    for seat in table.state.seats:
        table.state.draw(seat.deck, table.state.aside)
        table.state.move_all(table.state.aside, seat.deck)
    assert imagined(table, my_deck) == {GOLD}


def test_each_seats_draw_pile_is_a_pool_of_its_own():
    class Twins(eh.Table):
        decks: eh.Seats[eh.DrawPile]

    table = table_of(lambda state, rules: None, Twins)
    table.referee.deal_afresh(table.view(0), table.referee.world, table.state.chance)
    assert Counter(table.referee.world.decks[0]) == {GOLD: 4, CURSE: 4, ESTATE: 4}


def test_a_seat_knows_what_each_list_holds_but_not_the_order():
    table = Tabletop(LIBRARY, brings=["grave", "sun"])
    view, counts = table.view(0), [0] * 5
    view._pools.count_owned(1, counts)
    assert counts == [view.owned(1, card) for card in range(5)] == [0, 0, 5, 1, 0]
    assert table.names(view.seats[0].library) == ["?"] * 3
    assert imagined(table, lambda world: world.seats[1].hand) == {2, 3}


def test_the_box_has_only_as_many_copies_as_the_count():
    with pytest.raises(ValueError, match="the box has no copy"):
        table_of(**{"Curse.count": 2})
    table = table_of(**{"Curse.count": 3})
    table.state.put_back(table.state.seats[1].deck, CURSE)
    assert (table.state.in_box(CURSE), len(table.state.seats[1].deck)) == (1, 2)
