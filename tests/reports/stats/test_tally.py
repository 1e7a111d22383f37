import json

import made_up
import numpy as np
import pytest

from reports.stats import tally as tally_module
from reports.stats.estimates import Ratio
from reports.stats.figures import in_mirror, measures, per_deal
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from reports.stats.tally import Tally

SETTING = made_up.setting(
    players=("a", "a", "b"), rotations=3, labels=[{"name": "faction", "chosen": False}]
)
GAMES, SEATS = made_up.tables(SETTING, 600, [0.5, 0.3, 0.2], unfinished=0.1, ties=0.1, luck=0.5)
ROWS = SEATS.assign(deal=SEATS.game // 3)
TALLY = Tally.of(SETTING, GAMES, SEATS)


def clustered(rows, column):
    deals = rows.groupby("deal")[column]
    return Ratio.of(deals.sum(), deals.count())


def same(estimate, expected):
    return estimate.to_dict() == pytest.approx(expected.to_dict())


def test_wins_average_over_finished_games_and_the_rest_over_all():
    expected = {"turns": GAMES.turns.mean(), "redraws": GAMES.redraws.mean()}
    for seat, rows in SEATS.groupby("seat"):
        expected |= {f"seat{seat}_win": rows.win.mean(), f"seat{seat}_score": rows.score.mean()}
    for index, player in enumerate(SETTING.players):
        expected[f"player{index}_win"] = SEATS.win[SEATS.player == player].mean()
    expected |= {f"end_{end}": (GAMES.end == end).mean() for end in SETTING.ends}
    assert {name: each.value for name, each in TALLY.figures().items()} == pytest.approx(expected)


def test_intervals_take_the_deal_as_the_unit():
    assert same(TALLY.figure("seat0_win"), clustered(ROWS[ROWS.seat == 0], "win").share())
    assert same(TALLY.players()["a"], clustered(ROWS[ROWS.player == "a"], "win").share())
    assert same(TALLY.figure("turns"), clustered(GAMES, "turns").mean())


def test_every_figure_has_parts_for_each_deal():
    parts = per_deal(SETTING, GAMES, SEATS)
    assert list(parts) == list(measures(SETTING))
    assert {part.shape for pair in parts.values() for part in pair} == {(600,)}


def test_part_of_a_deal_is_refused():
    with pytest.raises(ValueError, match="whole deals"):
        Tally.of(SETTING, GAMES[:4], SEATS[:12])


def test_labels_leave_out_unlabelled_seats_and_unused_values():
    results = TALLY.labels()
    assert [result.value for result in results] == ["red", "blue", "green"]
    for result in results:
        own = ROWS.faction == result.value
        is_mirror = own.groupby(ROWS.game).transform("all")
        assert is_mirror.any()
        assert same(result.win, clustered(ROWS[own & ~is_mirror], "win").share())
        assert same(result.score, clustered(ROWS[own], "score").mean())
        assert same(result.share, clustered(ROWS.assign(own=own), "own").share())


@pytest.mark.parametrize(
    ("sides", "values", "expected"),
    [
        ((0, 1), (0, 0), (1, 1)),
        ((0, 1), (0, 1), (0, 0)),
        ((0, 1), (-1, -1), (0, 0)),
        ((0, 1, 2), (2, 2, 2), (1, 1, 1)),
        ((0, 1, 2), (2, 2, 0), (0, 0, 0)),
        ((0, 1, 0, 1), (0, 1, 0, 1), (0, 0, 0, 0)),
        ((0, 1, 0, 1), (0, 1, 2, 0), (1, 0, 0, 1)),
        ((0, 0), (1, 1), (0, 0)),
    ],
)
def test_a_mirror_match_is_one_in_which_every_side_has_the_value(sides, values, expected):
    teams = made_up.setting(seats=len(sides), sides=sides).teams
    assert tuple(in_mirror(np.array([values]), teams)[0]) == expected


def test_outright_wins_are_told_from_shared_ones():
    wins = SEATS.win[SEATS.seat == 1].dropna()
    assert TALLY.outright(1).value == pytest.approx((wins == 1).mean())
    assert TALLY.shared(1).value == TALLY.shared().value == pytest.approx((wins == 1 / 3).mean())


@pytest.mark.parametrize("result", [0, 1 / 3, 1])
def test_bounds_are_the_win_rate_with_unfinished_games_filled_in(result):
    rows = ROWS[ROWS.seat == 0].fillna({"win": result})
    assert same(TALLY.counting_unfinished("seat0_win", result), clustered(rows, "win").share())


def test_blocks_add_up_to_the_whole(monkeypatch):
    monkeypatch.setattr(tally_module, "BLOCK", 7)
    blocks = Tally.of(SETTING, GAMES, SEATS)
    assert (blocks.games, blocks.lengths) == (1800, TALLY.lengths)
    assert all(same(blocks.figure(name), each) for name, each in TALLY.figures().items())
    assert same(blocks.outright(0), TALLY.outright(0))
    assert same(blocks.labels()[1].win, TALLY.labels()[1].win)


def test_a_tally_and_its_setting_survive_json():
    setting, sums = json.loads(json.dumps([dump(SETTING), dump(TALLY, SETTING)], allow_nan=False))
    assert restore(Tally, sums, restore(Setting, setting)) == TALLY


def test_precision_is_the_widest_win_interval():
    wins = [each for name, each in TALLY.figures().items() if name.endswith("_win")]
    assert TALLY.precision() == max(max(w.high - w.value, w.value - w.low) for w in wins)
    assert Tally(SETTING).precision() == np.inf
    assert made_up.tally(SETTING, unfinished=1).precision() == np.inf
