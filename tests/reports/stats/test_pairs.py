import numpy as np
import pytest

from reports.stats.cards.pairs import Screen


def screened(log_odds):
    """Of six cards, each of which a side has half the time."""
    rng = np.random.default_rng(1)
    has = rng.random((100_000, 6)) < 0.5
    wins = rng.random(len(has)) < 1 / (1 + np.exp(-log_odds(*has.T.astype(float))))
    return Screen.of(has - 0.5, wins.astype(float)).ranking()


def test_a_combination_comes_first_however_strong_it_makes_each_of_its_cards():
    (pair, size), _ = screened(lambda a, b, *_: -1.4 + 1.2 * (a + b) + 0.9 * a * b)[:2]
    assert pair == (0, 1)
    assert size > 10


@pytest.mark.parametrize("start", [-2.5, -1, 0.5])
def test_two_strong_cards_that_add_up_in_the_odds_do_not_stand_out(start):
    assert dict(screened(lambda a, b, *_: start + a + b))[0, 1] < 3
