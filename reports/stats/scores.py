"""The spread of scores in a game that is played for them, and the marks to print in its rules."""

import math
from typing import NamedTuple

import numpy as np

from reports.stats.estimates import MARGIN, Estimate, wilson
from reports.stats.lengths import Lengths

DEVIATIONS_A_WIN = 2.5
"""Near the middle, a twentieth of a standard deviation moves a score past 2% of all the others."""
TOP_SHARES = (0.75, 0.5, 0.25, 0.1, 0.01)
FEWEST_BEYOND = 10  # Deals that are expected to beat a mark, for it to be given.


class Mark(NamedTuple):
    """A game that does better than `score` is in the `top` share of games."""

    top: float
    score: Estimate
    beaten: float
    """The share of games that do. It is less than `top` where many have just that score."""


def deviation(scores: Lengths) -> float:
    """The standard deviation."""
    if not scores.counts:
        return math.nan
    values, games = scores.arrays()
    return math.sqrt(np.cov(values, fweights=games, ddof=0))


def usual_margin(scores: Lengths) -> float:
    """The difference in score that matters as much as 2 points of win rate, to two figures."""
    return float(f"{np.nan_to_num(MARGIN * DEVIATIONS_A_WIN * deviation(scores)):.2g}")


def marks(scores: Lengths, sign: int, deals: int) -> list[Mark]:
    """From the easiest to the hardest. `sign` is -1 where a lower score is better."""
    merits = Lengths({sign * score: games for score, games in scores.counts.items()})
    values, games = merits.arrays()
    found = []
    for top in TOP_SHARES if merits.counts else ():
        if top >= 0.25 or top * deals >= FEWEST_BEYOND:
            rank = wilson((1 - top) * deals, deals)
            merit = Estimate(*map(merits.quantile, (1 - top, rank.low, rank.high)))
            beaten = games[values > merit.value].sum() / games.sum()
            found.append(Mark(top, merit.scaled(sign), float(beaten)))
    return found
