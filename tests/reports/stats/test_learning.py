import numpy as np

from reports.stats.estimates import Ratio, wilson
from reports.stats.learning import Style


def test_how_often_a_move_is_taken_is_as_sure_as_its_games_make_it_and_not_its_few_batches():
    taken = Ratio.of(np.random.default_rng(1).binomial(500, 0.04, 40), 500)
    found, exact = Style(20_000, [], [], []).share(taken), wilson(taken.y, taken.x)
    assert 0.7 < (found.high - found.low) / (exact.high - exact.low) < 1.4
