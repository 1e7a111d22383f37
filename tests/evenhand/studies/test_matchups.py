"""Matchups against known answers."""

from dataclasses import replace
from enum import IntEnum

import forge
import pytest

import evenhand as eh

Kind = IntEnum("Kind", "SHOW")
End = IntEnum("End", "DONE")
SIGNS = ("Rock", "Paper", "Scissors")
LISTS = {sign.lower(): {sign: 1} for sign in SIGNS}


class Rules(eh.GameRules):
    edge: int = eh.stated(0, "The games in a hundred that seat 0 wins whatever is shown", 0, 100)
    cards: eh.Shared[eh.GameCard]


class Seat(eh.Record):
    library: eh.OwnDeck
    shown: eh.Pile


class State(eh.Table):
    seats: eh.Seats[Seat]


def set_up(state, rules):
    state.begin_turn(0)


def list_moves(state, rules, moves):
    moves.add(Kind.SHOW)


def apply(state, rules, move):
    first, second = (state.draw(seat.library, seat.shown) for seat in state.seats[:2])
    winner = (eh.NOBODY, 0, 1)[(first - second) % 3]
    state.finish(End.DONE, 0 if state.chance.below(100) < rules.edge else winner)


def first_paper_wins(state, rules, move):
    signs = [state.draw(seat.library, seat.shown) for seat in state.seats]
    state.finish(End.DONE, signs.index(max(signs)))


GAME = eh.Game(
    name="signs",
    state=State,
    rules=Rules,
    kinds=Kind,
    ends=End,
    set_up=set_up,
    list_moves=list_moves,
    apply=apply,
    deck=[{"name": sign, "count": 1} for sign in SIGNS],
    lists=LISTS,
)


def match(game=GAME, games=400, **options):
    return eh.matchups(game, "random", games=games, seed=1, interpreted=True, **options)


def wins(result):
    return result.matches.set_index(["entrant", "rival"])


def test_a_seats_edge_is_not_taken_for_a_decks():
    result = match(rules={"edge": 50}, games=1000)
    grid = wins(result)
    # Paper always wins from seat 0, and half of the time from seat 1.
    assert grid.win_low["paper", "rock"] < 0.75 < grid.win_high["paper", "rock"]
    assert grid.win["paper", "rock"] + grid.win["rock", "paper"] == pytest.approx(1)
    assert grid.uneven.all()
    assert (grid.games == 1000).all()
    assert result.table.win.tolist() == pytest.approx([0.5] * 3)
    assert result.table.share.tolist() == pytest.approx([1 / 3] * 3)


def test_where_only_the_seat_matters_every_matchup_is_even():
    result = match(rules={"edge": 100})
    assert (wins(result).win == 0.5).all()
    assert (wins(result).win_high > 0.5).all()
    assert not wins(result).uneven.any()


def test_given_lists_are_matched_and_one_that_nothing_beats_is_the_whole_mix(tmp_path):
    (tmp_path / "mixed.txt").write_text("3 Paper\n1 Scissors\n")
    result = match(lists=[tmp_path / "mixed.txt", "rock"], out=tmp_path / "out")
    assert wins(result).win["mixed", "rock"] == pytest.approx(0.75, abs=0.07)
    field = result.to_dict()["field"]
    assert [(one["entrant"], one["share"]) for one in field] == [("mixed", 1), ("rock", 0)]
    assert eh.load(tmp_path / "out").to_dict() == result.to_dict()
    assert result.plot().get_suptitle().startswith("The widest gap: mixed wins 7")


def test_a_dealt_label_is_matched_with_each_order_of_seats_counting_alike():
    run = eh.run(forge.GAME, "keen", games=4000, seed=1).seats.astype({"faction": str})
    rival = run.groupby("game").faction.transform(lambda two: two.to_numpy()[::-1])
    by_seat = run[(run.faction == "blue") & (rival == "red")].groupby("seat").win.mean()
    result = eh.matchups(forge.GAME, "keen", games=4000, seed=1)
    assert wins(result).win["blue", "red"] == pytest.approx(by_seat.mean())
    assert list(result.table.entrant) == ["blue", "red"]


def test_at_a_larger_table_the_lists_are_dealt_and_even_is_a_third():
    result = match(replace(GAME, seats=3), games=1500, rules={"edge": 100})
    assert wins(result).win.tolist() == pytest.approx([1 / 3] * 6)


@pytest.mark.parametrize(("seats", "expected"), [(2, 1), (3, 2 / 3)])
def test_a_decks_win_rate_is_one_figure_in_every_study_and_leaves_out_mirrors(seats, expected):
    """The first seat with paper wins. Among three, 6 tables are mixed, and hold 9 such seats."""
    game = replace(GAME, seats=seats, apply=first_paper_wins)
    options = {"lists": ["paper", "rock"], "games": 900, "seed": 1, "interpreted": True}
    run, name = eh.run(game, "random", **options).to_dict(), "deck_paper_win"
    (win,) = (one["win"] for one in run["labels"] if one["value"] == "paper")
    assert win["low"] <= expected <= win["high"]
    compared = eh.compare(game, "random", changes={"edge": 0}, **options).to_dict()
    swept = eh.sweep(game, "random", vary={"edge": [0]}, **options).to_dict()
    assert compared["figures"][name]["base"] == swept["points"][0]["figures"][name] == win
    field = eh.matchups(game, "random", **options).table.set_index("entrant")
    assert field.win["paper"] == pytest.approx(win["value"], abs=0.02)


def test_a_run_of_nothing_but_mirrors_gives_no_win_rate_and_says_why():
    result = eh.run(GAME, "random", lists=["rock"], games=20, seed=1, interpreted=True)
    assert result.to_dict()["labels"][0]["win"]["value"] is None
    assert result.plot("label0").get_suptitle() == "Every side had the same deck"


@pytest.mark.parametrize(
    ("game", "options", "said"),
    [
        ("pig", {}, "no decks of their own and no labels"),
        ("xcode", {}, "on one side"),
        (GAME, {"by": "desk"}, "Unknown label 'desk'. Did you mean 'deck'"),
        (GAME, {"lists": ["rock"]}, "2 to 40 values of deck, not 1"),
        (GAME, {"lists": {"mine": {"Rok": 1}}}, "no such card. Did you mean 'Rock'"),
    ],
)
def test_what_cannot_be_matched_is_refused_before_play(game, options, said, monkeypatch):
    monkeypatch.setattr("evenhand.execution.runner.Runner.program", None)
    with pytest.raises(eh.InputError, match=said):
        match(game, **options)
