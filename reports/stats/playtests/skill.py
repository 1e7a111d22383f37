"""Finds the skill of each group of testers, by trying a few and interpolating between them."""

from collections.abc import Callable
from itertools import product

import numpy as np

from reports.stats.estimates import ALPHA, Estimate, Floats
from reports.stats.playtests.gaps import Gap

FIRST_SKILLS = (0.0, 0.5, 0.8, 1.0)  # Play changes fastest near the top.
SKILLS = np.arange(100, -1, -1) / 100  # Downwards, so that the highest of equals is taken.
LESSER_WEIGHT = 0.25  # Of the other figures, which often repeat what the scores say.
FAR = 100.0  # The excess of a figure that bots lack at some skill, as they finish no game.


def fit_skills(
    gaps_at: Callable[[tuple[float, ...]], list[Gap]], groups: int
) -> tuple[list[Estimate], bool]:
    """Each group's nearest skill, and whether those fit.

    Skills fit if luck explains every gap, or failing that the gaps in the figures that best show
    skill. An interval spans all that fit.
    """
    tried = [set(FIRST_SKILLS) for _ in range(groups)]
    is_main = np.array([gap.figure.shows_skill for gap in gaps_at((1.0,) * groups)])
    is_main |= not is_main.any()
    for tries_left in range(4 // groups, -1, -1):
        excess = np.abs(_interpolated(gaps_at, [sorted(skills) for skills in tried]))
        fitting, weights = excess.max(axis=-1) <= 1, np.where(is_main, 1, LESSER_WEIGHT)
        if not fitting.any():
            fitting, weights = excess[..., is_main].max(axis=-1) <= 1, is_main
        misfit = np.where(fitting | ~fitting.any(), (weights * excess**2).sum(axis=-1), np.inf)
        nearest = [float(SKILLS[at]) for at in np.unravel_index(misfit.argmin(), misfit.shape)]
        for skills, skill in zip(tried, nearest, strict=True):
            skills.update([skill] if tries_left else [])
    if not fitting.any():
        return [Estimate(skill) for skill in nearest], False
    ranges = [SKILLS[places] for places in np.nonzero(fitting)]
    return [
        Estimate(skill, float(fit.min()), float(fit.max()))
        for skill, fit in zip(nearest, ranges, strict=True)
    ], True


def _interpolated(
    gaps_at: Callable[[tuple[float, ...]], list[Gap]], tried: list[list[float]]
) -> Floats:
    """Each figure's excess at all SKILLS. There is an axis for each group, and then the figures."""
    from scipy.interpolate import PchipInterpolator

    points = [gaps_at(skills) for skills in product(*tried)]
    excess = np.array([[gap.excess(ALPHA / len(gaps)) for gap in gaps] for gaps in points])
    excess[:, np.isnan(excess).all(axis=0)] = 0
    found: Floats = np.nan_to_num(excess, nan=FAR).reshape(*map(len, tried), -1)
    for axis, skills in enumerate(tried):
        found = PchipInterpolator(skills, found, axis=axis)(SKILLS)
    return found
