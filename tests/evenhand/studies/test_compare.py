import json
from dataclasses import replace

import numpy as np
import pytest

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from evenhand.studies.compare import _looks
from reports.stats.comparison import Comparison
from reports.stats.estimates import Paired
from reports.stats.setting import Setting
from simulate.errors import InputError

HOLD = "hold:at=20"
EXACT = {"seat0_win": 0.534698, "turns": 19.86662}


def figures(result):
    return result.table.set_index("figure")


@pytest.mark.parametrize("until_decided", [False, True])
def test_rules_compared_with_themselves_differ_by_exactly_zero(until_decided):
    result = eh.compare(
        "pig", [HOLD, "random"], changes={"goal": 100}, games=900, until_decided=until_decided
    )
    assert not result.table.filter(like="difference").to_numpy().any()
    assert "changes nothing" in result.sentence


def test_each_arm_is_the_run_of_its_rules_and_pairing_narrows_the_difference():
    options = {"games": 4000, "seed": 3}
    result = eh.compare("pig", HOLD, changes={"head_start": 6}, **options)
    for arm, rules in (("base", {}), ("changed", {"head_start": 6})):
        run = eh.run("pig", HOLD, rules=rules, **options).table
        assert result.table[arm].tolist() == run["value"].tolist()
        assert result.table[f"{arm}_low"].tolist() == run["value_low"].tolist()
    win = figures(result).loc["seat0_win"]
    assert win.difference == pytest.approx(win.changed - win.base)
    assert win.difference_high - win.difference_low < win.base_high - win.base_low
    assert result.outcome == "different"
    assert result.sentence.startswith("head_start=6 lowers seat 0's win rate")


def test_until_decided_stops_early_on_a_clear_difference_and_on_a_small_one():
    options = {"until_decided": True, "games": 10**6, "seed": 1}
    clear = eh.compare("pig", HOLD, changes={"head_start": 30}, **options)
    assert clear.outcome == "different" and clear.to_dict()["games"] < 2000
    assert figures(clear).loc["seat0_win", "difference_high"] < 0
    small = eh.compare("pig", HOLD, changes={"goal": 101}, **options)
    win = figures(small).loc["seat0_win"]
    assert small.outcome == "small" and small.to_dict()["games"] < 20_000
    assert -0.02 <= win.difference_low < win.difference_high <= 0.02


def test_until_decided_says_when_its_cap_came_first():
    result = eh.compare(
        "pig", HOLD, changes={"goal": 101}, until_decided=True, margin=0.001, games=500, seed=1
    )
    assert result.outcome == "undecided" and result.to_dict()["games"] == 500
    assert "before the difference was decided" in " ".join(repr(result).split())


def alarms(rate, seeds, peeked):
    """The share of runs that call a difference clear, where deals flip either way at this rate."""
    setting = Setting(game="coin", seats=2, players=("a", "a"), seed=0)
    raised = 0
    for seed in range(seeds):
        rng, pair, done = np.random.default_rng(seed), None, 0
        for look in _looks(30_000):
            before, ones = rng.integers(2, size=look - done), np.ones(look - done)
            after = before ^ (rng.random(look - done) < rate)
            more = Paired.of((before * ones, ones), (after * ones, ones))
            pair, done = more if pair is None else pair + more, look
            pairs = {"seat0_win": pair}
            if Comparison(setting, setting, look, pairs, [*pairs], 0, peeked).is_clear("seat0_win"):
                raised += 1
                break
    return raised / seeds


@pytest.mark.parametrize("rate", [0.5, 0.01])
def test_peeking_raises_a_false_alarm_at_most_one_time_in_twenty(rate):
    assert alarms(rate, 300, peeked=True) <= 0.05


def test_peeking_at_a_plain_interval_would_raise_far_more():
    assert alarms(0.5, 100, peeked=False) > 0.15


def test_intervals_cover_the_exact_values_of_pig_about_95_times_in_100():
    plan, seeds = make_plan("pig", HOLD, seed=0), 400
    covered = dict.fromkeys(EXACT, 0)
    with Runner(1) as runner:
        for seed in range(seeds):
            tally = runner.tally(replace(plan, seed=seed), 400)
            for name, exact in EXACT.items():
                estimate = tally.figure(name)
                covered[name] += estimate.low <= exact <= estimate.high
    assert all(0.92 <= count / seeds <= 0.98 for count in covered.values()), covered


def test_another_deck_is_the_same_change_as_its_cells(tmp_path):
    options = {"players": "random", "games": 20, "seed": 1, "interpreted": True}
    options["rules"] = {"target": 5, "computers": 1}
    by_cell = eh.compare("protege", changes={"Agent Smith.count": 9}, **options)
    deck = eh.deck("protege").table
    deck.loc[deck["name"] == "Agent Smith", "count"] = 9
    deck.to_csv(tmp_path / "more.csv", index=False)
    by_file = eh.compare("protege", with_deck=tmp_path / "more.csv", **options)
    assert by_file.table.equals(by_cell.table)
    assert by_file.table["difference"].any()
    assert "--with-deck" in by_file.to_dict()["command"]


def test_a_saved_comparison_loads_as_it_was(tmp_path):
    result = eh.compare(
        "pig", [HOLD, HOLD], changes={"player0.at": 5}, until_decided=True, out=tmp_path
    )
    assert figures(result).loc["player0_win", "base"] == 0.5
    assert json.dumps(eh.load(tmp_path).to_dict()) == json.dumps(result.to_dict())
    assert {"report.html", "differences.png"} <= {file.name for file in tmp_path.iterdir()}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Say what to compare with"),
        ({"changes": {"gaol": 5}}, "Did you mean 'goal'"),
        ({"changes": {"goal": 0}}, "from 1 to"),
        ({"changes": ["goal"]}, "names and values"),
        ({"changes": {"goal": 5}, "figure": "turn"}, "Did you mean 'turns'"),
        ({"with_deck": "cards.csv"}, "no cards"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, words):
    with pytest.raises(InputError, match=words):
        eh.compare("pig", **options)
