"""Intervals over several trainings of the players, each of which has a run of the deals."""

import json
from dataclasses import replace

import made_up
import numpy as np
import pytest
from scipy import stats

from evenhand.execution.repeats import pooled
from reports.documents.compare import headline
from reports.stats.cards.luck import training_luck
from reports.stats.comparison import Comparison
from reports.stats.estimates import Paired, Ratio
from reports.stats.saved import dump, restore
from reports.stats.tally import Tally

SETTING = made_up.setting()


def wins(rng, chances, deals):
    """A row for each training."""
    return 1.0 * (rng.random((len(chances), deals)) < np.c_[chances])


def paired(base, changed):
    ones = np.ones(base.shape[1])
    return pooled([Paired.of((one, ones), (two, ones)) for one, two in zip(base, changed)])  # noqa: B905


def ends(estimate):
    return estimate.low, estimate.high


def test_where_trainings_differ_the_interval_is_students_over_them():
    rng = np.random.default_rng(1)
    base, changed = (wins(rng, rng.normal(0.5, 0.05, 5), 4000) for _ in range(2))
    pair = restore(Paired, json.loads(json.dumps(dump(paired(base, changed)))))
    expected = stats.ttest_rel(changed.mean(1), base.mean(1)).confidence_interval()
    assert ends(pair.difference()) == pytest.approx(expected)
    expected = stats.ttest_1samp(base.mean(1), 0).confidence_interval()
    assert ends(pair.base.share()) == pytest.approx(expected)
    assert ends(pair.base.mean()) == pytest.approx(expected)
    assert ends(pair.base.filled(0, 20_000, 1).share()) == pytest.approx(expected)


def test_trainings_that_agree_by_chance_leave_the_interval_of_the_deals():
    same = np.tile([0.0, 1.0], (5, 50))
    assert pooled([Ratio.of(row) for row in same]).share() == Ratio.of(same.ravel()).share()


def test_later_deals_add_to_the_training_that_played_them():
    results = wins(np.random.default_rng(1), [0.1, 0.5, 0.9], 100)
    first, rest = (pooled(list(map(Ratio.of, part))) for part in np.split(results, [30], axis=1))
    assert first + rest == pooled(list(map(Ratio.of, results)))


def test_a_tally_counts_the_trainings_in_every_figure():
    parts = [made_up.tally(SETTING, chances=[first, 1 - first]) for first in (0.3, 0.5, 0.7)]
    assert pooled(parts).figure("seat0_win").reach > 0.3
    assert sum(parts, Tally(SETTING)).figure("seat0_win").reach < 0.02


def test_a_jackknife_gives_the_spread_of_the_trainings_own_values():
    blocks = np.random.default_rng(1).normal(size=100)
    luck = training_luck((blocks.sum() - blocks) / 99, 5)
    assert luck == pytest.approx((stats.sem(blocks.reshape(5, 20).mean(1)), 5))


@pytest.mark.parametrize("luck", [0, 0.01, 0.05])
def test_a_change_with_no_effect_is_seldom_called_one(luck):
    rng, alarms = np.random.default_rng(1), 0
    for _ in range(400):
        arms = (wins(rng, rng.normal(0.5, luck, 5), 1000) for _ in range(2))
        difference = paired(*arms).difference()
        alarms += not difference.low <= 0 <= difference.high
    assert alarms <= 28


def peeking(rng, luck, effect=0.0):
    """The comparison at the first look that settles it, or after which more games cannot."""
    chances = rng.normal(0.5, luck, 5), rng.normal(0.5 + effect, luck, 5)
    found = Comparison(SETTING, SETTING, 0, {}, ["seat0_win"], margin=0.005, peeked=True)
    for each in (80, 80, 160, 320, 640, 1280, 2560):
        more = paired(*(wins(rng, arm, each) for arm in chances))
        pair = found.pairs["seat0_win"] + more if found.deals else more
        found = replace(found, deals=found.deals + 5 * each, pairs={"seat0_win": pair})
        if found.outcome != "undecided" or found.is_limited_by_training:
            break
    return found


@pytest.mark.parametrize("luck", [0.01, 0.05])
def test_stopping_early_stays_valid_and_still_finds_a_real_effect(luck):
    rng = np.random.default_rng(1)
    assert sum(peeking(rng, luck).outcome == "different" for _ in range(150)) <= 11
    assert sum(peeking(rng, luck, 0.2).outcome == "different" for _ in range(20)) >= 19


def test_play_stops_and_says_why_when_more_games_would_not_help():
    found = peeking(np.random.default_rng(2), luck=0.15)
    assert found.deals < 5000
    assert headline(found, "x=1").startswith("The luck of training hides what x=1 does")
