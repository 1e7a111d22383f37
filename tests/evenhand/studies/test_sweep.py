import json
import shlex

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import evenhand as eh
from evenhand.cli import app
from evenhand.execution import dispatcher
from evenhand.plans.axes import axes_for
from evenhand.plans.plan import make_plan
from simulate.errors import InputError, PlayError

HOLD = "hold:at=20"


@pytest.mark.parametrize(
    ("game", "name", "given", "values"),
    [
        ("pig", "goal", "10:30:5", [10, 15, 20, 25, 30]),
        ("pig", "goal", "10:30:15", [10, 25, 30]),
        ("pig", "goal", "3:5, 9,4", [3, 4, 5, 9]),
        ("pig", "goal", range(10, 31, 10), [10, 20, 30]),
        ("pig", "goal", np.array([7, 5]), [7, 5]),
        ("pig", "goal", 50, [50]),
        ("pig", "player0.mistakes", "0.1:0.3:0.1", [0.1, 0.2, 0.3]),
        ("pig", "player0.mistakes", "0:1", [tenth / 10 for tenth in range(11)]),
        ("protege", "overshoot", "Illegal,clamp", ["illegal", "clamp"]),
        ("protege", "agent smith.count", "0:2", [0, 1, 2]),
        ("protege", "Worm.effect", "smith,blank", ["smith", "blank"]),
    ],
)
def test_values_are_read_in_their_declared_type_with_both_ends(game, name, given, values):
    (axis,) = axes_for(make_plan(game), {name: given})
    assert [(type(one), one) for one in axis] == [(type(one), one) for one in values]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Say what to vary"),
        ({"vary": {"gaol": "1:3"}}, "Did you mean 'goal'"),
        ({"vary": {"goal": "30:10"}}, "as in 10:30"),
        ({"vary": {"goal": "10:30:0"}}, "step must be above 0"),
        ({"vary": {"goal": "10:"}}, "malformed"),
        ({"vary": {"goal": "1:2:3:4"}}, "malformed"),
        ({"vary": {"goal": "1:inf"}}, "malformed"),
        ({"vary": {"goal": "1:1e999999"}}, "too large"),
        ({"vary": {"goal": "1:5:0.5"}}, "whole numbers"),
        ({"vary": {"goal": "10,,20"}}, "lacks a value"),
        ({"vary": {"goal": "ten"}}, "must be a whole number"),
        ({"vary": {"goal": []}}, "no values"),
        ({"vary": {"goal": "1:1000000", "sides": "2:1001"}}, "1,000,000,000 points"),
        ({"vary": {"goal": range(10**15)}}, "1,000,000,000,000,000 points"),
        ({"vary": {"goal": "1:100"}, "games": 10**11}, "10,000,000,000,000 games"),
        ({"vary": {"player1.mistakes": "0,1"}}, "give -p once for each seat"),
        ({"vary": {"player0.at": "1:3"}}, "Unknown greedy parameter"),
        ({"vary": {"Ace.count": "1:3"}}, "no cards"),
        ({"vary": {"head_start": "100:102"}}, "No point can be played"),
        ({"vary": {"goal": "1:3"}, "figures": ["seat0_wins"]}, "Did you mean 'seat0_win'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_compiled_or_written(
    options, words, tmp_path, monkeypatch
):
    monkeypatch.delattr(dispatcher, "Program")
    with pytest.raises(InputError, match=words):
        eh.sweep("pig", out=tmp_path / "out", **options)
    assert not list(tmp_path.iterdir())


def test_each_point_is_the_run_of_its_rules_from_one_program(monkeypatch):
    made, program = [], dispatcher.Program
    monkeypatch.setattr(dispatcher, "Program", lambda *a, **k: made.append(a) or program(*a, **k))
    options = {"players": [HOLD, "random"], "games": 70_001, "seed": 2}
    table = eh.sweep("pig", vary={"goal": [8, 12], "sides": "4,6"}, **options).table
    assert len(made) == 1
    assert table[["goal", "sides"]].to_numpy().tolist() == [[8, 4], [8, 6], [12, 4], [12, 6]]
    run = eh.run("pig", rules={"goal": 12, "sides": 4}, jobs=1, **options).table
    for figure in run.itertuples():
        assert table.loc[2, figure.figure] == figure.value
        assert table.loc[2, f"{figure.figure}_high"] == figure.value_high


def test_points_played_side_by_side_give_the_table_of_one_core(monkeypatch):
    monkeypatch.setattr("evenhand.execution.runner.SHORT_SECONDS", 1e9)
    options = {"vary": {"goal": "0:20"}, "games": 300, "seed": 1}
    one, three = (eh.sweep("pig", HOLD, jobs=jobs, **options) for jobs in (1, 3))
    assert one.to_dict() == three.to_dict()


def test_an_unplayable_point_has_its_reason_and_the_rest_go_on():
    result = eh.sweep("pig", HOLD, vary={"goal": [0, 20, 50]}, rules={"head_start": 30}, games=50)
    first, second, third = result.to_dict()["points"]
    assert "from 1 to" in first["error"] and "figures" not in first
    assert "must be below goal" in second["error"]
    assert "error" not in third and third["figures"]["turns"]["value"] > 1
    assert result.table["turns"].isna().tolist() == [True, True, False]


def test_the_rules_as_given_need_not_be_playable():
    result = eh.sweep("pig", HOLD, vary={"goal": [200]}, rules={"head_start": 150}, games=50)
    assert result.table["seat0_win"][0] < 0.2


def test_a_varied_player_is_told_from_its_twin_at_every_point():
    table = eh.sweep("pig", [HOLD, HOLD], vary={"player1.at": [3, 20]}, games=2000, seed=1).table
    assert table["games"].tolist() == [2000, 2000]
    assert table["player0_win_low"][0] > 0.8 and table["player0_win"][1] == 0.5
    run = eh.run("pig", [HOLD, "hold:at=3"], games=2000, seed=1).to_dict()
    assert table["player0_win"][0] == run["players"][0]["win"]["value"]


def test_one_player_given_is_varied_in_every_seat_and_that_is_said():
    result = eh.sweep("pig", HOLD, vary={"player0.at": [9]}, games=300, seed=1)
    run = eh.run("pig", "hold:at=9", games=300, seed=1)
    assert result.table["turns"][0] == run.games["turns"].mean()
    assert "changes every seat" in result.to_dict()["notes"][0]


def test_seats_and_cells_vary_and_come_back_from_a_folder(tmp_path):
    options = {"games": 2, "interpreted": True, "seed": 1}
    cells = eh.sweep("protege", "random", vary={"Add 5.count": "0,30"}, **options).table
    assert cells["turns"].nunique() == 2
    vary = {"seats": "1:3", "timer": [20]}
    result = eh.sweep("xcode", "random", vary=vary, figures="seat2_win", out=tmp_path, **options)
    assert result.table["seat2_win"].notna().tolist() == [False, False, True]
    assert result.table["error"].notna().tolist() == [True, False, False]
    assert eh.load(tmp_path).to_dict() == result.to_dict()
    assert pd.read_parquet(tmp_path / "table.parquet")["seats"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("vary", "images"),
    [
        ({"goal": "0:20:10"}, 0),
        ({"goal": "0:20:10", "sides": "3,6"}, 1),
        ({"goal": "0:20:10", "sides": "3,6", "head_start": "0:2"}, 2),
    ],
)
def test_one_axis_gives_a_line_two_a_heat_map_and_more_small_multiples(vary, images):
    result = eh.sweep("pig", HOLD, vary=vary, games=50, seed=1)
    maps = [image for axes in result.plot().axes for image in axes.images]
    assert len(maps) == images
    assert all((image.norm.vmin + image.norm.vmax) / 2 == pytest.approx(0.5) for image in maps)
    assert "turns" in result.plot("turns").get_suptitle()


def test_a_fault_in_a_strategy_names_the_point():
    def fragile(view, moves, rng, rules):
        return 0 // (rules.goal - 7)

    with pytest.raises(PlayError, match="The point was goal=7"):
        eh.sweep("pig", fragile, vary={"goal": "6:8"}, games=2, interpreted=True)


@pytest.mark.parametrize(
    "typed",
    [
        "sweep pig -p hold --vary goal=10:20:5 --vary player0.mistakes=0,0.5 --figure turns",
        "compare pig -p hold --with goal=50 --until-decided --figure turns",
        "tune pig -p hold --vary goal=10:50:20 --aim turns=5:7 --margin 0.1",
    ],
)
def test_the_command_shown_makes_the_same_result(typed):
    def ran(words):
        return json.loads(
            CliRunner().invoke(app, [*words, "--json"], catch_exceptions=False).stdout
        )

    first = ran([*typed.split(), "-n", "100"])
    assert ran(shlex.split(first["command"])[1:]) == first
