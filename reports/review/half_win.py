"""Where a falling win rate passes one half, by logistic regression on the rule's logarithm."""

import math
from collections.abc import Sequence

import numpy as np

from reports.stats.estimates import Estimate, critical
from reports.stats.saved import Floats

NEARBY = 0.4  # In logarithms. The curve need be logistic only near its middle.


def half_point(looks: Sequence[tuple[float, float, float]]) -> Estimate:
    """From each `(value, wins, games)`. The last look must be near the answer."""
    from scipy.optimize import root
    from scipy.special import expit

    values, wins, games = np.array(looks, np.float64).T
    centre = math.log(values[-1])
    places = np.log(values) - centre
    close = np.abs(places) <= NEARBY
    if len(set(values[close])) > 2:
        places, wins, games = places[close], wins[close], games[close]
    # A quarter of a game each way keeps the fit finite where every look was all won or all lost.
    wins, games = wins + 0.25, games + 0.5
    terms = np.stack([np.ones_like(places), places])

    def information(fit: Floats) -> Floats:
        chances = expit(fit @ terms)
        return np.asarray((terms * games * chances * (1 - chances)) @ terms.T + 1e-9 * np.eye(2))

    def excess(fit: Floats) -> Floats:
        return np.asarray(terms @ (games * expit(fit @ terms) - wins))

    fit = root(excess, np.zeros(2), jac=information).x
    if not fit[1] < 0 or abs(fit[0] / fit[1]) > 2 * NEARBY:
        return Estimate()
    middle = -fit[0] / fit[1]
    slope = np.array([1, middle]) / fit[1]
    reach = min(critical() * math.sqrt(slope @ np.linalg.solve(information(fit), slope)), 10)
    return Estimate(*(round(math.exp(centre + middle + end), 8) for end in (0, -reach, reach)))
