"""Find the point nearest to the aims: double the games of the best, and drop those that trail."""

import math

import numpy as np

from evenhand.studies.tune.candidates import Candidate, Candidates
from evenhand.studies.tune.smallest import verdict
from reports.stats.estimates import Floats

EARLY_RISK, RISK = 0.002, 0.025
CLOSE_ON_A_GRID, CLOSE_IN_A_SEARCH = 0.2, 0.8
"""Of an aim's slack: no more games are spent on a smaller difference. A large space holds too many
near-equals to rank them finely."""
COMFORTABLE_MISS = 0.5
MOST_STEPS = 6


def nearest(pool: Candidates, *, is_grid: bool, climbs: bool) -> Candidate:
    """With `climbs`, the neighbours of the leading points enter at each level."""
    for top in range(len(pool.level_deals)):
        _promote(pool, top)
        for _ in range(MOST_STEPS * climbs):
            front = (pool.leader(), _choice(pool))
            pool.enter(near for one in front for near in pool.space.neighbours(one.position))
            _promote(pool, top)
            if front == (pool.leader(), _choice(pool)):
                break
        if top >= max(pool.full_level, pool.leader().level) and _is_settled(pool, is_grid):
            break
    while (choice := _choice(pool)).level < pool.full_level:
        pool.play_to([choice], choice.level + 1)
    return choice


def contenders(
    pool: Candidates, ahead: Candidate, early_risk: float = EARLY_RISK
) -> list[Candidate]:
    """The points that cannot be shown to be further from the aims than this one."""
    theirs = pool.misses(ahead)

    def keeps_up(own: Floats, risk: float) -> bool:
        return bool(own[0] <= theirs[0] or np.mean(own[1:] <= theirs[1:]) > risk)

    return [
        one
        for one in pool.eligible
        if keeps_up(pool.misses(one, ahead), RISK if one.level >= pool.full_level else early_risk)
        # The correction adds noise for a point that has little in common with the leader.
        and keeps_up(pool.misses(one), EARLY_RISK)
    ]


def _promote(pool: Candidates, top: int) -> None:
    """Bring the most promising points up to this level, and the smallest change among them."""
    for level in range(1, top + 1):
        leader = pool.leader()
        best = sorted(
            contenders(pool, leader), key=lambda one: (pool.miss(one, leader), one.change)
        )
        front = [leader, *best[: pool.room(level)], _choice(pool)]
        pool.play_to((one for one in front if one.level == level - 1), level)
    while (choice := _choice(pool)).level < min(pool.leader().level, top):
        pool.play_to([choice], choice.level + 1)


def _choice(pool: Candidates) -> Candidate:
    """The smallest change among the contenders, but none much nearer to missing than the leader."""
    leader = pool.leader()
    misses = {one: pool.miss(one, leader) for one in contenders(pool, leader)}
    # On a fine axis, the smallest change that only just meets the aims would often miss afresh.
    limit = max(misses[leader], COMFORTABLE_MISS) if misses[leader] <= 1 else math.inf
    if any(aim.extreme for aim in pool.aims):
        limit = misses[leader] + 1
    return min(misses, key=lambda one: (misses[one] > limit, one.change, misses[one]))


def _is_settled(pool: Candidates, is_grid: bool) -> bool:
    """Whether no finalist could be better than the choice by enough to matter."""
    choice = _choice(pool)
    own = pool.misses(choice)
    if not np.isfinite(own).all():
        return math.isinf(own[0])
    is_fixed = not any(aim.extreme for aim in pool.aims)
    if is_fixed and own[0] <= 1 and verdict(pool, choice) is None:
        return False
    finalists = [one for one in contenders(pool, pool.leader()) if one.level == choice.level]
    least = np.min([pool.misses(one) for one in finalists], axis=0)
    enough = CLOSE_ON_A_GRID if is_grid else CLOSE_IN_A_SEARCH
    if is_fixed:
        # Near the edge of meeting the aims, small differences matter.
        room = min(1 - least[0], enough) if least[0] < 1 else min(least[0] / 10, 1)
        enough = max(room, CLOSE_ON_A_GRID)
        if not least[0] and all(aim.low < aim.high for aim in pool.aims):
            enough = 0  # Where ranges can be hit, the choice should surely lie inside them.
    return bool(np.quantile((own - least)[1:], 1 - RISK) <= enough)
