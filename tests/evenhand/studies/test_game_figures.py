"""Figures that a game declares: labels' win rates, metrics of a seat, and series."""

import library_game
import pytest
from market_game import GAME, wares

import evenhand as eh

OPTIONS = {"deck": wares(Red1=2), "games": 3000, "seed": 1}


@pytest.fixture(scope="module")
def run():
    return eh.run(GAME, ["shopper", "random"], jobs=1, **OPTIONS)


def figures(result):
    return result.table.set_index("figure")["value"]


def test_a_dealt_labels_win_rates_are_the_same_figures_in_every_study(run):
    is_mixed = run.seats.groupby("game")["guild"].transform("nunique") > 1
    wins = run.seats[is_mixed].groupby("guild", observed=True)["win"].mean()
    players = ["shopper", "random"]
    swept = eh.sweep(GAME, players, vary={"rounds": [4]}, **OPTIONS).table
    compared = eh.compare(GAME, players, changes={"Red1.cost": 5}, **OPTIONS)
    base = compared.table.set_index("figure")["base"]
    for guild, win in wins.items():
        name = f"guild_{guild}_win"
        assert [figures(run)[name], swept[name][0], base[name]] == pytest.approx([win] * 3)
    assert "lowers the win rate of guild red" in compared.sentence


def test_the_names_of_seats_own_lists_are_figures_too():
    options = {"games": 40, "seed": 1, "interpreted": True}
    table = eh.sweep(library_game.BY_COLUMNS, "random", vary={"Lich.fast": "0,9"}, **options).table
    assert table["deck_fast_win_high"][0] < 0.5 < table["deck_slow_win_low"][0]
    assert table["deck_fast_win"][0] + 0.1 < table["deck_fast_win"][1]


def test_a_seats_metric_is_given_for_each_seat_and_player(run):
    seats, found = run.seats, figures(run)
    assert found["bought"] == pytest.approx(seats["bought"].mean())
    assert found["seat1_bought"] == pytest.approx(seats[seats["seat"] == 1]["bought"].mean())
    assert found["player0_bought"] == 4 and found["player1_bought"] == pytest.approx(2, abs=0.1)


def test_a_metric_that_may_not_happen_is_averaged_where_it_did_with_that_share(run):
    passed, found = run.seats["passed_on"], figures(run)
    assert found["passed_on"] == pytest.approx(passed.dropna().mean())
    # Only `random` passes, and it does unless it buys four times running.
    assert found["passed_on_happened"] == pytest.approx(15 / 32, abs=0.01)
    assert run.to_dict()["happened"]["passed_on"]["value"] == pytest.approx(passed.notna().mean())


def test_a_series_has_a_curve_for_each_player_and_each_value_of_a_label():
    result = eh.run(GAME, "shopper", rules={"luck": 1}, **OPTIONS)
    curves = result.series.pivot(index="turn", columns="player", values="value")
    # Each turn, one of two seats gains 3 points, or 4 on average as red.
    assert curves["blue"].tolist() == pytest.approx([1 + 1.5 * n for n in range(8)], abs=0.1)
    assert curves["red"].tolist() == pytest.approx([1 + 2 * n for n in range(8)], abs=0.15)
    assert set(curves) == {"shopper", "red", "blue", "green"}
    assert "(red)" in result.plot("series0-label0").get_suptitle()


def test_series_are_the_same_whatever_the_jobs_and_come_back_from_a_folder(run, tmp_path):
    other = eh.run(GAME, ["shopper", "random"], jobs=2, out=tmp_path, **OPTIONS)
    assert run.to_dict()["series"] == other.to_dict()["series"]
    assert eh.load(tmp_path).to_dict() == other.to_dict()


def test_python_gives_the_series_of_compiled_code():
    options = OPTIONS | {"games": 20}
    one, other = (eh.run(GAME, "shopper", interpreted=flag, **options) for flag in (False, True))
    assert one.to_dict()["series"] == other.to_dict()["series"] != []


def test_a_long_game_is_read_at_wider_steps():
    turns = eh.run(GAME, "shopper", rules={"rounds": 600}, games=4, seed=1).series["turn"]
    assert set(turns) == {*range(1, 100), *range(100, 1000, 10), 1000, 1100, 1200}
