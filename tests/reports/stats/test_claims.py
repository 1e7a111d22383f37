"""A flag that says "beyond the margin" is tested as that, and corrected for its family."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from reports.stats import probes
from reports.stats.cards.building import DeckSearch
from reports.stats.cards.matchups import standings
from reports.stats.cards.pairs import Measured, Pair, judged
from reports.stats.cards.strength import CardRow, Effect, flagged
from reports.stats.claims import corrected_alpha, discoveries, is_beyond
from reports.stats.estimates import Estimate, Ratio

MARGIN, INSIDE, OUTSIDE = 0.02, 0.0199, 0.04
FAMILY, ERROR, UNITS = 28, 0.002, 100


def is_far(effect, alpha):
    return is_beyond(effect.estimate(alpha), MARGIN)


@pytest.mark.parametrize("seed", range(20))
def test_discoveries_are_benjamini_and_hochbergs_on_the_distance_past_the_margin(seed):
    values = np.random.default_rng(seed).normal(0, 0.025, 40)
    chances = np.minimum(2 * stats.t.sf((abs(values) - MARGIN) / 0.005, 11), 1)
    expected = multipletests(chances, method="fdr_bh")[0]
    family = [Effect(value, 0.005, 12) for value in values]
    assert discoveries(family, is_far) == list(expected)
    assert corrected_alpha(family, is_far) == pytest.approx(0.05 * max(expected.sum(), 1) / 40)


def test_an_empty_family_has_no_discoveries():
    assert discoveries([], is_far) == []


def strong_cards(truths, rng):
    rows = [CardRow(str(card), 1, {}) for card in range(len(truths))]
    worths = [Effect(value, ERROR, UNITS) for value in rng.normal(truths, ERROR)]
    return [row.flag == "strong" for row in flagged(rows, worths, [Effect()] * len(rows), MARGIN)]


def blank_cards(truths, rng):
    """Here the claim is that the loss from barring lies below the margin."""
    rows = [CardRow(str(card), 1, {"play_rate": Estimate(1, 1, 1)}) for card in range(len(truths))]
    costs = [Effect(value, ERROR, UNITS) for value in rng.normal(2 * MARGIN - truths, ERROR)]
    return [bool(row.flag) for row in flagged(rows, [Effect()] * len(rows), costs, MARGIN)]


def confirmed_pairs(truths, rng):
    named = []
    for place, synergy in enumerate(rng.normal(truths, ERROR)):
        values = np.array([0.4, 0.45, 0.45, 0.5 + synergy, synergy, 1, 1])
        named.append((Pair((place, ""), Estimate()), Measured(values, np.full(7, ERROR), UNITS, 0)))
    return [pair.confirmed for pair in sorted(judged(named, MARGIN), key=lambda pair: pair.cards)]


def uneven_matchups(truths, rng):
    first, second = np.triu_indices(8, 1)
    wins = np.zeros((20, 8, 8, 2))
    wins[:, first, second] = rng.binomial(1500, 0.5 + truths[:, None], (20, FAMILY, 2))
    wins[:, second, first] = 1500 - wins[:, first, second, ::-1]
    _, matches = standings(range(8), wins, np.full(wins.shape, 1500.0), MARGIN)
    return [one.uneven for one in matches if one.entrant < one.rival]


def dominant_habits(truths, rng):
    trials = [
        probes.Trial("always", (place,), "", gain=Ratio.of(gains), excess=Ratio.of(0 * gains))
        for place, gains in enumerate(rng.normal(truths, 10 * ERROR, (UNITS, FAMILY)).T)
    ]
    found = sorted(probes.judge(trials, MARGIN), key=lambda one: one.trial.kinds)
    return [one.dominant for one in found]


FLAGS = [strong_cards, blank_cards, confirmed_pairs, uneven_matchups, dominant_habits]


@pytest.fixture(autouse=True)
def no_floor_under_errors(monkeypatch):
    monkeypatch.setattr(probes, "UNSEEN_DEALS", 0.01)


@pytest.mark.parametrize("flags", FLAGS)
def test_effects_just_inside_the_margin_are_seldom_flagged(flags):
    """A test of "not zero" would pass them all, and so flag one in about half of these studies."""
    rng = np.random.default_rng(1)
    assert sum(any(flags(np.full(FAMILY, INSIDE), rng)) for _ in range(60)) <= 4


@pytest.mark.parametrize("flags", FLAGS)
def test_the_effects_beyond_the_margin_are_the_ones_flagged(flags):
    truths = np.array([OUTSIDE] * 3 + [0.015] * (FAMILY - 3))
    assert flags(truths, np.random.default_rng(1)) == list(truths > MARGIN)


def verdicts(gains, seed):
    rng, search = np.random.default_rng(seed), DeckSearch(len(gains), 6, 2, seed)
    for _ in range(10):
        lists = search.draw(60)
        search.learn(lists, np.full(60, 400.0), rng.binomial(400, 0.5 + lists @ gains) / 400)
    cards = search.pool(range(len(gains)), search.finalists(1)[0], MARGIN)
    return {card.name: card.verdict for card in cards if card.verdict}


@pytest.mark.parametrize(("gain", "studies"), [(0, 10), (INSIDE, 100)])
def test_a_deck_wants_no_card_that_is_within_the_margin_of_the_average(gain, studies):
    named = [bool(verdicts(np.array([gain, -gain] * 6), seed)) for seed in range(studies)]
    assert np.mean(named) < 0.1


def test_a_deck_wants_the_card_that_is_beyond_the_margin():
    gains = np.array([OUTSIDE, -OUTSIDE, 0.01, -0.01] + [0] * 8)
    assert verdicts(gains, 1) == {0: "wanted", 1: "unwanted"}
