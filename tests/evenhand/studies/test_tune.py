import pytest

import evenhand as eh
from simulate.errors import InputError

HOLD = "hold:at=20"


def said(result):
    return " ".join(repr(result).split())


def test_pig_is_fair_with_a_head_start_of_six_or_seven():
    result = eh.tune("pig", HOLD, vary={"head_start": "0:10"}, aim={"seat0_win": 0.5}, seed=2)
    assert result.met and result.best["rules"]["head_start"] in (6, 7)
    games = result.table.set_index("head_start")["games"]
    assert games[0] * 4 < games.max()
    assert {one["rules"]["head_start"] for one in result.to_dict()["runners_up"]} <= {6, 7}


def test_the_winner_is_measured_on_deals_that_did_not_choose_it():
    result = eh.tune("pig", HOLD, vary={"goal": [30]}, aim={"turns": 6}, games=32, seed=1)
    games = result.best["games"]
    turns = eh.run("pig", HOLD, rules={"goal": 30}, games=64 * 32 + games, seed=1).games["turns"]
    assert result.best["figures"]["turns"]["value"] == turns[-games:].mean()


def test_of_the_points_inside_a_range_the_smallest_change_is_preferred():
    options = {"vary": {"goal": "40:200:20"}, "games": 500, "seed": 1}
    longer = eh.tune("pig", HOLD, aim={"turns": "26:50"}, **options)
    assert longer.met and longer.best["rules"] == {"goal": 140}
    assert {one["rules"]["goal"] for one in longer.to_dict()["runners_up"]} == {160, 180, 200}
    same = eh.tune("pig", HOLD, aim={"turns": (10, 30)}, **options)
    assert same.best["rules"] == {"goal": 100} and "already meets" in said(same)


def test_aims_that_cannot_be_met_are_named_and_the_others_still_count(tmp_path):
    vary = {"goal": [20, 30], "head_start": [0, 6, 25]}
    aim = {"turns": 500, "seat0_win": 0.5}
    result = eh.tune("pig", HOLD, vary=vary, aim=aim, games=500, seed=1, out=tmp_path)
    assert not result.met and "cannot be met" in said(result)
    assert result.best["rules"] == {"goal": 30, "head_start": 6}
    assert result.to_dict()["aims"][0] == {"figure": "turns", "low": 500, "high": 500, "met": False}
    assert result.table["status"].tolist().count("unplayable") == 1
    assert eh.load(tmp_path).to_dict() == result.to_dict()


def test_a_win_rate_among_few_finished_games_does_not_meet_its_aim():
    options = {"aim": {"seat0_win": (0.4, 0.7)}, "games": 300, "seed": 1}
    stalled = eh.tune("pig", HOLD, vary={"max_turns": [14]}, **options)
    assert 0.4 < stalled.best["figures"]["seat0_win"]["value"] < 0.7 and not stalled.met


def test_a_space_too_large_for_a_grid_is_searched():
    vary = {"goal": "10:80", "head_start": "0:30", "max_turns": [500, 1000]}
    aim = {"turns": 8.75, "seat0_win": 0.5}  # Near goal 47 and a head start of 3.
    result = eh.tune("pig", HOLD, vary=vary, aim=aim, games=1500, seed=1, jobs=1)
    assert result.met and len(result.table) < 1000
    assert result.best["rules"]["max_turns"] == 1000  # It has no effect, so it is left alone.


@pytest.mark.parametrize(
    ("aim", "words"),
    [
        (None, "Say what to aim for"),
        ({"seat0_wins": 0.5}, "Did you mean 'seat0_win'"),
        ({"seat2_win": 0.5}, "Unknown figure"),
        ({"seat0_win": 50}, "from 0 to 1"),
        ({"turns": "30:20"}, "lower end first"),
        ({"turns": "1:2:3"}, "a value, or a range"),
        ({"turns": "long"}, "must be a number"),
        ({"turns": float("nan")}, "must be a number"),
    ],
)
def test_a_bad_aim_is_refused_with_its_cause(aim, words):
    with pytest.raises(InputError, match=words):
        eh.tune("pig", vary={"goal": "10:20"}, aim=aim)


def test_an_absurd_space_is_refused_with_its_size():
    with pytest.raises(InputError, match="1,000,000,000,000 points"):
        eh.tune("pig", vary={"goal": "1:1e12"}, aim={"turns": 5})
