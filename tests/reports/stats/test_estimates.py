import json

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from reports.stats.estimates import (
    Estimate,
    Paired,
    Ratio,
    critical,
)
from reports.stats.lengths import Lengths
from reports.stats.saved import dump, restore
from reports.text.wording import Number, percent


def ends(estimate):
    return estimate.low, estimate.high


@pytest.mark.parametrize("freedom", [1, 5, 99, 100, 1000, 10**9])
@pytest.mark.parametrize("alpha", [0.05, 0.05 / 8, 1e-5])
def test_critical_values_are_students(freedom, alpha):
    assert critical(alpha, freedom) == pytest.approx(stats.t.isf(alpha / 2, freedom), abs=2e-5)


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (0, 20), (7, 20), (20, 20), (5360, 10_000)])
def test_plain_wins_and_losses_get_wilsons_interval(wins, games):
    share = Ratio.of(np.arange(games) < wins).share()
    assert ends(share) == pytest.approx(proportion_confint(wins, games, method="wilson"))


def test_a_mean_gets_students_interval():
    values = np.random.default_rng(1).gamma(3, 10, 40)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert ends(Ratio.of(values).mean()) == pytest.approx(expected)


def test_a_ratios_error_is_the_cluster_robust_one():
    rng = np.random.default_rng(1)
    deal = np.repeat(np.arange(300), rng.integers(1, 5, 300))
    win = (rng.random(len(deal)) < rng.random(300)[deal]).astype(float)
    fit = sm.OLS(win, np.ones(len(win))).fit(cov_type="cluster", cov_kwds={"groups": deal})
    ratio = Ratio.of(np.bincount(deal, win), np.bincount(deal))
    assert (ratio.value, ratio.error) == pytest.approx((fit.params[0], fit.bse[0]))


@pytest.mark.parametrize("result", [0, 0.5, 1])
def test_a_share_of_identical_deals_has_width_and_stays_within_0_and_1(result):
    share = Ratio.of(np.full(50, 2 * result), 2).share()
    assert 0 <= share.low <= result <= share.high <= 1
    assert 0.05 < share.high - share.low < 0.1


@pytest.mark.parametrize("truth", [0.5, 0.02])
def test_shares_cover_the_truth_when_rotations_repeat_their_deal(truth):
    rng = np.random.default_rng(1)
    shares = [Ratio.of(4.0 * (rng.random(400) < truth), 4).share() for _ in range(1000)]
    assert 0.93 <= np.mean([share.low <= truth <= share.high for share in shares]) <= 0.98


def test_figures_of_the_same_deals_are_not_taken_for_more_deals():
    results = np.random.default_rng(1).random(200) < 0.3
    total = Ratio.of_same_deals([Ratio.of(results)] * 4)
    assert ends(total.mean()) == pytest.approx(ends(Ratio.of(results).mean()))


def test_what_cannot_be_estimated_is_null():
    assert Ratio.of([0, 0], [0, 0]).share().to_dict() == {"value": None, "low": None, "high": None}
    assert Ratio.of([7]).mean().to_dict() == {"value": 7, "low": None, "high": None}


def test_a_paired_difference_is_the_paired_t_test():
    rng = np.random.default_rng(1)
    base, ones = rng.normal(30, 9, 60), np.ones(60)
    changed = base + rng.normal(1, 1, 60)
    halves = [Paired.of((base[h], ones[h]), (changed[h], ones[h])) for h in np.s_[:20, 20:]]
    paired = restore(Paired, json.loads(json.dumps(dump(halves[0] + halves[1]))))
    expected = stats.ttest_rel(changed, base).confidence_interval()
    assert ends(paired.difference()) == pytest.approx(expected)


def test_an_arm_differs_from_itself_by_exactly_nothing():
    rng = np.random.default_rng(1)
    finished = rng.integers(0, 4, 500).astype(float)
    arm = finished * rng.random(500), finished
    assert Paired.of(arm, arm).difference() == Estimate(0, 0, 0)


def test_paired_arms_that_finish_different_games_raise_false_alarms_one_time_in_twenty():
    rng = np.random.default_rng(1)
    alarms = 0
    for _ in range(1000):
        luck, counts = rng.random(300), (rng.binomial(2, 0.9, 300), rng.binomial(2, 0.6, 300))
        difference = Paired.of(
            *((1.0 * rng.binomial(n, luck), 1.0 * n) for n in counts)
        ).difference()
        alarms += not difference.low <= 0 <= difference.high
    assert 30 <= alarms <= 70


@pytest.mark.parametrize("share", [0.05, 0.5, 0.95])
def test_percentiles_are_exact_for_turns_and_close_for_anything_else(share):
    rng = np.random.default_rng(1)
    turns, seconds = rng.integers(0, 4097, 1000), rng.lognormal(8, 3, 1000)
    assert Lengths.of(turns).quantile(share) == np.quantile(turns, share, method="inverted_cdf")
    exact = np.quantile(seconds, share, method="inverted_cdf")
    assert Lengths.of(seconds).quantile(share) == pytest.approx(exact, rel=5e-4)


def test_the_medians_interval_covers_it():
    rng = np.random.default_rng(1)
    medians = [Lengths.of(1 + rng.random(200)).percentiles(200)["median"] for _ in range(400)]
    assert 0.92 <= np.mean([median.low <= 1.5 <= median.high for median in medians]) <= 0.98


def test_numbers_show_the_decimals_that_their_intervals_deserve():
    assert str(Number(Estimate(0.536, 0.533, 0.539), "share")) == "53.6% (53.3 to 53.9)"
    assert str(Number(Estimate(0.004, -0.012, 0.02), "points")) == "+0.4 (−1.2 to +2.0)"
    assert str(Number(Estimate(31.204, 31.18, 31.228))) == "31.20 (31.18 to 31.23)"
    assert (percent(0.0001), percent(0.9999)) == ("under 0.1%", "over 99.9%")
