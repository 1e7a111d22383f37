"""The rules of For Sale, the example of a whole published game."""

from pathlib import Path

import pytest
from quick_check import shorten_check
from tabletop import Tabletop

import evenhand as eh
from simulate.loading import load_file

FILE = Path(__file__).parents[2] / "examples" / "for_sale.py"
BID, PASS, SELL = load_file(FILE).Kind


def auction(**rules):
    table = Tabletop(FILE, 3, **rules)
    table.put(table.state.market, "Property 20", "Property 3", "Property 11")
    return table


def last_sale(**rules):
    table = Tabletop(FILE, 3, rounds=1, **rules)
    table.play(PASS)
    table.play(PASS)
    table.put(table.state.market, "Cheque 9", "Cheque 0", "Cheque 4")
    for seat, rank in zip(table.state.seats, (12, 30, 5), strict=True):
        table.put(seat.hand, f"Property {rank}")
    return table


@pytest.mark.parametrize(
    ("seats", "coins", "left_out"), [(3, 18, 6), (4, 18, 2), (5, 14, 0), (6, 14, 0)]
)
def test_the_table_size_decides_the_coins_and_the_cards_left_out(seats, coins, left_out):
    table = Tabletop(FILE, seats)
    while not table.state.over:
        table.referee.apply(table.state, table.moves()[0])
    assert [seat.coins for seat in table.state.seats] == [coins] * seats
    assert (len(table.state.properties), len(table.state.cheques)) == (left_out, left_out)
    assert len(table.state.sold) == 30 - left_out


def test_a_bid_must_beat_the_last_and_be_affordable():
    table = auction()
    table.play(BID, amount=15)
    assert [move.amount for move in table.moves(BID)] == [16, 17, 18]
    table.play(BID, amount=18)
    assert [move.kind for move in table.moves()] == [PASS]


@pytest.mark.parametrize(("refund", "paid"), [("rounded_up", 1), ("rounded_down", 2)])
def test_a_pass_pays_half_for_the_worst_and_the_last_pays_all_for_the_best(refund, paid):
    table = auction(refund=refund)
    table.play(BID, amount=3)
    table.play(PASS)
    table.play(BID, amount=5)
    table.play(PASS)
    assert [(18 - seat.coins, *table.names(seat.hand)) for seat in table.state.seats] == [
        (paid, "Property 11"),
        (0, "Property 3"),
        (5, "Property 20"),
    ]
    assert (table.state.to_move, len(table.state.market)) == (2, 3)


def test_a_seat_that_has_passed_is_skipped():
    table = auction()
    table.play(PASS)
    table.play(BID, amount=1)
    table.play(BID, amount=2)
    assert table.state.to_move == 1


def test_offers_are_secret_and_the_best_takes_the_largest_cheque():
    table = last_sale()
    table.play(SELL)
    assert table.names(table.view(1).seats[0].offer) == ["?"]
    table.play(SELL)
    table.play(SELL)
    cheques = [name for seat in table.state.seats for name in table.names(seat.cheques)]
    assert (cheques, table.wins) == (["Cheque 4", "Cheque 9", "Cheque 0"], [0, 1, 0])


@pytest.mark.parametrize(("breaks", "wins"), [(True, [1, 0, 0]), (False, [0.5, 0.5, 0])])
def test_a_tie_goes_to_the_most_coins(breaks, wins):
    table = last_sale(coins_break_ties=breaks)
    table.state.seats[1].coins -= 5
    for _ in range(3):
        table.play(SELL)
    assert table.wins == wins


def test_it_compiles_and_keeps_the_contract(monkeypatch):
    shorten_check(monkeypatch)
    told = eh.check(FILE, seed=1, games=300).to_dict()
    assert (told["passed"], told["notes"]) == (True, []), told["checks"]


def test_greedy_beats_a_table_of_random_players():
    run = eh.run(FILE, ["greedy", "random", "random", "random"], games=1000, seed=1)
    assert run.to_dict()["players"][0]["win"]["low"] > 0.5


def test_a_card_that_is_won_without_being_named_is_given_no_value():
    cards = eh.cards(FILE, games=400, seed=1)
    table = cards.table.set_index("name")
    # Only a pass names a property, and the best of a lot is never passed for.
    assert table.barred[["Property 30", "Property 1"]].isna().tolist() == [True, False]
    assert table.win_when_drawn[table.bought].isna().all()
    assert table.win_when_played_low["Property 30"] > table.win_when_played_high["Property 1"]
    assert "no seat can be barred" in repr(cards)
