"""Habits and parameters that name a card."""

from enum import IntEnum

import pytest

import evenhand as eh

Kind = IntEnum("Kind", "BUY PASS")
End = IntEnum("End", "DONE")
POINTS = {"Copper": 1, "Old Witch": 5, "+2, or Pass": 2}


class Card(eh.GameCard):
    points: int


class Rules(eh.GameRules):
    cards: eh.Shared[Card]


class Market(eh.Table):
    points: eh.Seats[int]


def set_up(state, rules):
    state.begin_turn(0)


def list_moves(state, rules, moves):
    for card in range(len(rules.cards)):
        moves.add(Kind.BUY, card)
    moves.add(Kind.PASS)


def apply(state, rules, move):
    if move.kind == Kind.BUY:
        state.points[state.to_move] += rules.cards[move.card].points
    if state.turns == 2:
        state.finish(End.DONE, eh.HIGHEST_SCORE)
    state.begin_turn(state.next_seat)


def score(state, rules, seat):
    return state.points[seat]


def buyer(view, moves, rng, card: int = "Copper", otherwise: Kind = Kind.BUY):
    return card if otherwise == Kind.BUY else len(moves) - 1


MARKET = eh.Game(
    name="market",
    state=Market,
    rules=Rules,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    score=score,
    deck=[{"name": name, "points": points} for name, points in POINTS.items()],
    strategies=(buyer,),
)


def scores(player, **options):
    run = eh.run(MARKET, player, games=30, seed=1, interpreted=True, **options)
    return set(run.seats.score)


@pytest.mark.parametrize(
    ("player", "bought"),
    [
        ("random:always=buy:old witch", {5}),
        ("random:always=buy:+2, or Pass,mistakes=0.5", {2}),
        ("random:always=buy:Copper+buy:Old Witch", {1, 5}),
        ("random:always=buy:Copper+pass", {1}),
        ("random:never=buy:Old Witch", {0, 1, 2}),
        ("random:never=buy,always=buy:Copper", {1}),
        ("random:always=buy,never=buy:Copper", {2, 5}),
        ("buyer", {1}),
        ("buyer:card=Old Witch", {5}),
        ("buyer:card=2", {2}),
        ("buyer:otherwise=Pass", {0}),
    ],
)
def test_a_player_buys_the_cards_that_are_named(player, bought):
    assert scores(player) == bought


def test_a_name_is_found_in_whichever_deck_is_played():
    deck = [{"name": name, "points": POINTS[name]} for name in ("Old Witch", "Copper")]
    assert scores("random:always=buy:Old Witch", deck=deck) == {5}
    assert scores("buyer", deck=deck) == {1}


def test_a_card_in_a_parameter_can_be_compared_and_swept():
    options = {"games": 2, "seed": 1, "interpreted": True}
    compared = eh.compare(MARKET, ["buyer"] * 2, changes={"player0.card": "Old Witch"}, **options)
    assert compared.table.set_index("figure").changed["player0_win"] == 1
    swept = eh.sweep(MARKET, "buyer", vary={"player0.card": "Copper,Old Witch"}, **options)
    assert list(swept.table.seat0_score) == [1, 5]


@pytest.mark.parametrize(
    ("game", "player", "message"),
    [
        (MARKET, "random:always=buy:Old Wich", "Did you mean 'Old Witch'"),
        (MARKET, "random:always=Copper", "A card comes after its kind of move"),
        (MARKET, "random:always=buy:", "name must follow"),
        (MARKET, "random:always=buy:Copper,never=buy:copper", "both always and never"),
        (MARKET, "buyer:card=Coper", "whole number.*Did you mean 'Copper'"),
        ("pig", "random:always=roll:Ace", "pig has no cards"),
    ],
)
def test_a_card_that_cannot_be_meant_is_refused(game, player, message):
    with pytest.raises(eh.InputError, match=message):
        eh.run(game, player)


def test_a_probe_finds_the_card_to_buy():
    options = {"games": 60, "seed": 1, "interpreted": True}
    best = eh.probe(MARKET, "random", **options).table.iloc[0]
    assert (best.habit, best.dominant) == ("always buy:Old Witch", True)
    assert scores(best.player) == {5}
    assert ":" not in "".join(eh.probe(MARKET, "random", cards=False, **options).table.habit)
