"""`tune` as a patch finder. In the market, a point of cost is worth the same on any ware."""

import json

import pytest
from market_game import GAME, wares

import evenhand as eh
from evenhand.execution import dispatcher
from evenhand.plans.axes import axes_for
from evenhand.plans.plan import make_plan

EVEN = {"guild_*_win": 0.5}


def tuned(vary, deck, aim=EVEN, player="shopper", **options):
    options = {"games": 2000, "seed": 1, "jobs": 1} | options
    return eh.tune(GAME, player, vary=vary, aim=aim, deck=deck, **options)


def steps(result):
    """Each change as its guild and its size."""
    changes = result.best["changes"].items()
    return sorted((name.split(".")[0][:-1], one["to"] - one["from"]) for name, one in changes)


def values(vary, **options):
    return {axis.name: list(axis) for axis in axes_for(make_plan(GAME, **options), vary)}


def test_a_range_around_today_stays_within_bounds_and_a_cost_is_never_negative():
    found = values({"Red0.cost": "+-2", "rounds": "±4:2"}, deck=wares(Red0=1))
    assert found == {"Red0.cost": [0, 1, 2, 3], "rounds": [2, 4, 6, 8]}


def test_a_wildcard_matches_in_any_case_and_yields_to_a_cell_that_is_named():
    found = values({"red2.cost": "1,2", "RED*.cost": "+-1"})
    assert found == {"Red0.cost": [3, 4, 5], "Red1.cost": [4, 5, 6], "red2.cost": [1, 2]}
    assert list(values({"Red0.*": "+-1"})) == ["Red0.count", "Red0.cost", "Red0.points"]


def test_one_cell_is_preferred_to_two_that_move_less_each(tmp_path):
    result = tuned({"*.cost": "+-2"}, wares(Red1=3), max_changes=2, out=tmp_path)
    assert result.met and steps(result) == [("Red", 2)]
    assert result.to_dict()["before"]["figures"]["guild_red_win"]["low"] > 0.6
    assert eh.load(tmp_path).to_dict() == result.to_dict()
    assert "--vary '*.cost=+-2'" in result.to_dict()["command"]


def test_of_single_changes_that_meet_the_aim_the_shortest_wins():
    vary = {"Red0.cost": "0:6", "Red1.points": "0:100"}
    result = tuned(vary, wares(Red1=2), {"guild_red_win": (0.4, 0.58)}, max_changes=2)
    assert result.met and [abs(step) for _, step in steps(result)] == [2]


def test_two_flaws_among_thirty_cards_get_two_changes():
    result = tuned({"*.cost": "+-2"}, wares(10, Red1=3, Blue4=7), rules={"rounds": 10})
    assert result.met and steps(result) == [("Blue", -2), ("Red", 2)]


def test_no_more_cells_change_than_are_allowed():
    result = tuned({"*.cost": "+-1"}, wares(Red1=2), max_changes=1, games=500)
    assert not result.met and steps(result) == [("Red", 1)]


def test_a_fair_game_is_left_alone():
    result = tuned({"*.cost": "+-2"}, wares())
    assert result.met and result.best["changes"] == {} and "already meets" in repr(result)


def test_counts_that_must_add_up_are_moved_in_pairs():
    vary = {ware["name"] + ".count": "0:6" for ware in wares()}
    result = tuned(vary, wares(Red0=1, Red1=6), rules={"stock": 18})
    assert result.met and sum(result.best["rules"].values()) == 18
    assert len(result.best["changes"]) == 2


def test_a_runner_up_is_never_one_whose_interval_is_apart_from_the_best():
    aim = {"guild_red_win": 0.5, "turns": 100}  # The second is so far off as to drown the first.
    found = tuned({"Red1.cost": "2:7"}, wares(Red1=3), aim).to_dict()
    best = found["best"]["figures"]["guild_red_win"]
    for other in (one["figures"]["guild_red_win"] for one in found["runners_up"]):
        assert other["low"] <= best["high"] and best["low"] <= other["high"]
    assert found["best"]["changes"] == {"Red1.cost": {"from": 3, "to": 5}}


@pytest.mark.parametrize(("costs", "best"), [("+-8", 7), ("8:10", 8)])
def test_a_price_at_which_nobody_buys_is_not_called_fair(costs, best):
    result = tuned({"Red1.cost": costs}, wares(Red0=1))
    assert not result.met and result.best["rules"] == {"Red1.cost": best}
    assert result.to_dict()["unused_cards"] == ["Red1"]
    assert "Red1 is then no longer taken" in result.to_dict()["notes"][0]


def test_a_card_that_is_taken_out_of_the_deck_is_not_one_that_players_shun():
    result = tuned({"Red1.count": "+-2"}, wares(Red1=0))
    assert result.met and result.best["changes"] == {"Red1.count": {"from": 2, "to": 0}}


def test_max_and_min_go_as_far_as_the_other_aims_allow():
    most = tuned({"*.cost": "+-1"}, wares(), {"guild_red_win": "max"}, max_changes=2, games=500)
    assert most.met and steps(most) == [("Red", -1), ("Red", -1)]
    assert json.dumps(most.to_dict(), allow_nan=False)
    aim = {"turns": "min", "bought": "3:9"}
    assert tuned({"rounds": "1:8"}, wares(), aim, games=100).best["rules"] == {"rounds": 3}


def test_a_patch_is_the_same_whatever_the_jobs():
    one, two = (tuned({"Red*.cost": "+-2"}, wares(Red1=3), games=500, jobs=n) for n in (1, 2))
    assert one.to_dict() == two.to_dict()


def test_players_who_learn_are_trained_for_few_points_and_again_from_another_seed():
    result = tuned({"*.cost": "+-2"}, wares(Red1=3), player="learned:games=3000", max_changes=1)
    found = result.to_dict()
    assert result.met and steps(result) == [("Red", 2)] and len(result.table) <= 12
    assert abs(found["other_player"]["figures"]["guild_red_win"]["value"] - 0.5) < 0.04


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": {"Gold*.cost": "+-1"}}, "No card matches 'Gold\\*'"),
        ({"vary": {"*.cots": "+-1"}}, "Did you mean 'cost'"),
        ({"vary": {"x*": "+-1"}}, "No rule matches"),
        ({"vary": {"*.guild": "+-1"}}, "is a number"),
        ({"vary": {"Red0.guild": "+-1"}}, "not a number"),
        ({"vary": {"*.cost": "+-"}}, "write \\+-REACH"),
        ({"vary": {"*.cost": "+-0.5"}}, "whole numbers"),
        ({"vary": {"*.cost": "+-0"}}, "step must be above 0"),
        ({"vary": {"Red0.cost": "1,2", "red0.Cost": "3"}}, "the same cell"),
        ({"aim": {"house_*_win": 0.5}}, "No figure matches"),
        ({"aim": {"guild_rde_win": 0.5}}, "Did you mean 'guild_red_win'"),
        ({"aim": {"turns": "most"}}, "must be a number"),
        ({"max_changes": 0}, "max_changes must be"),
        ({"game": "pig"}, "has no cards"),
    ],
)
def test_bad_input_is_refused_before_play(options, words, monkeypatch):
    monkeypatch.delattr(dispatcher, "Program")
    with pytest.raises(eh.InputError, match=words):
        eh.tune(**{"game": GAME, "vary": {"*.cost": "+-1"}, "aim": EVEN} | options)


def test_a_deck_that_cannot_be_played_gets_no_more_changes_than_are_allowed():
    mended = tuned({"Red*.count": "+-1"}, wares(), rules={"stock": 19}, max_changes=1, games=200)
    assert steps(mended) == [("Red", 1)]
    with pytest.raises(eh.InputError, match=r"within --max-changes 1.*must add up to 20"):
        tuned({"Red*.count": "+-1"}, wares(), rules={"stock": 20}, max_changes=1)
