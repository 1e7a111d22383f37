import json
import math
from dataclasses import dataclass, replace

import numpy as np
import pytest

from reports.stats.estimates import Estimate, Paired, Ratio
from reports.stats.grid import Point
from reports.stats.lengths import Lengths
from reports.stats.saved import Floats, Ints, dump, restore
from reports.stats.setting import Setting
from reports.stats.tally import Tally

SETTING = Setting(game="coins", seats=2, players=("a", "b"), seed=1, deck=[{"name": "Penny"}])


@dataclass
class Record:
    estimate: Estimate
    sums: Floats
    counts: Ints
    games: int
    names: tuple[str, ...] = ()


def test_arrays_and_unknown_numbers_come_back_from_strict_json():
    record = Record(Estimate(0.1), np.array([[1 / 3, np.nan]]), np.arange(2), np.int64(7), ("a",))
    back = restore(Record, json.loads(json.dumps(dump(record), allow_nan=False)))
    assert back.estimate.value == 0.1 and math.isnan(back.estimate.low)
    np.testing.assert_array_equal(back.sums, record.sums)
    assert (back.counts.dtype, back.games, back.names) == (np.int64, 7, ("a",))


def test_a_setting_inside_a_value_is_saved_as_its_differences():
    own = replace(SETTING, players=("a", "c"))
    tally = Tally(own, 2, {"turns": Ratio.of([3, 4])}, lengths={"turns": Lengths.of([3, 4])})
    points = [Point({"x": 1}, tally), Point({"x": 2}, error="No.")]
    saved = dump(points, SETTING, kind=list[Point])
    assert saved[0]["tally"]["setting"] == {"players": ["a", "c"]}
    assert restore(list[Point], saved, SETTING) == points
    assert restore(Tally, dump(tally)) == tally


def test_paired_sums_give_the_same_difference_after_saving():
    arms = np.random.default_rng(1).random((2, 50))
    pair = Paired.of((arms[0], np.ones(50)), (arms[1], np.ones(50)))
    assert restore(Paired, dump(pair)).difference() == pair.difference()


def test_damaged_data_is_refused():
    with pytest.raises(ValueError, match="games"):
        restore(Tally, {"games": "many"}, SETTING)
