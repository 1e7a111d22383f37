"""Find the smallest patch that meets the aims: try no change, then one cell, then two."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from evenhand.studies.tune.candidates import Candidate, Candidates
from evenhand.studies.tune.proposals import edited, near, proposals, single_edits
from reports.stats.estimates import Ratio

PROPOSED, PROPOSED_BLIND, MOST_REFUSED = 48, 200, 400
"""In a round: the patches that enter, or that do if none has been played, and those refused."""
MOST_ROUNDS = 8
LEAST_GAIN, MOST_IDLE = 0.2, 2
"""The search ends after two sizes of patch that each come less than a fifth of a slack nearer."""
SURE, LIKELY = 0.95, 0.75
FINEST_REACH = 0.25
"""In slacks. A point that is known so closely only has to be likely to meet the aims."""
HOPEFUL_ERRORS = 2.5
MOST_JUDGED = 8


def smallest(pool: Candidates, *, is_grid: bool) -> Candidate | None:
    """None if no patch is seen to meet the aims. With `max` or `min` it only enters patches."""
    best, idle = math.inf, 0
    for cells in range(min(one.change.cells for one in pool.eligible), pool.most_cells + 1):
        if is_grid:
            pool.enter(pool.space.changing(cells))
            found = smallest_entered(pool, cells)
        else:
            found = _search(pool, cells)
        if found:
            return found
        if not is_grid and (front := _front(pool, cells)):
            idle = 0 if pool.miss(front[0]) < best - LEAST_GAIN else idle + 1
            best = min(best, pool.miss(front[0]))
        elif not is_grid:
            idle += cells > 1
        if idle >= MOST_IDLE:
            break
    return None


def _search(pool: Candidates, cells: int) -> Candidate | None:
    """Rounds of proposals with so many cells, until the best stays the same."""
    start, found = pool.space.nearest, None
    leading: Candidate | None = None
    if cells <= pool.space.change(start).cells + 1:
        singles = (edited(start, edit) for edit in single_edits(pool, start, range(len(start))))
        pool.enter(one for one in singles if pool.space.change(one).cells == cells)
    for turn in range(MOST_ROUNDS if cells else 1):
        if cells > 1 or turn:
            most = PROPOSED if len(pool.entered) > 1 else PROPOSED_BLIND
            pool.enter(islice(proposals(pool, cells), 2 * (most + MOST_REFUSED)), most)
        found, before = smallest_entered(pool, cells), leading
        leading = found or next(iter(_front(pool, cells)), None)
        if leading is before:
            break
        if leading:
            pool.enter(near(pool, leading))
    return found


def _front(pool: Candidates, cells: int) -> list[Candidate]:
    """The well-played patches of so many cells, the nearest first."""
    played = (one for one in pool.eligible if one.level >= pool.full_level)
    return sorted((one for one in played if one.change.cells == cells), key=pool.miss)


def smallest_entered(pool: Candidates, cells: int) -> Candidate | None:
    """Of the patches of at most so many cells that have entered, the smallest that meets."""
    entrants = sum(one.change.cells == cells for one in pool.entered.values())
    for level in range(1, pool.full_level + 1):
        leader, room = pool.leader(), pool.room(level, entrants)
        own = (one for one in pool.eligible if one.change.cells == cells and one.level >= level - 1)
        ranked = sorted(own, key=lambda one: pool.miss(one, leader))
        small = sorted(_hopefuls(pool, cells, level - 1), key=lambda one: one.change)
        pool.play_to([*ranked[:room], *small[: room // 2]], level)
    for one in islice(_hopefuls(pool, cells, pool.full_level), MOST_JUDGED):
        if not (one.unused or one.failed) and _surely_meets(pool, one):
            return one
    return None


def _hopefuls(pool: Candidates, cells: int, level: int) -> Iterator[Candidate]:
    """Those that could meet the aims: the smallest first, and of equals the nearest."""
    played = [one for one in pool.eligible if one.change.cells <= cells and one.level >= level]
    played.sort(key=lambda one: (one.change, pool.miss(one)))
    return (one for one in played if _could_meet(pool, one) and verdict(pool, one) is not False)


def _could_meet(pool: Candidates, one: Candidate) -> bool:
    """Whether no figure is clearly beyond its aim's slack."""
    for aim in pool.aims:
        ratio = one.levels[-1].ratios.get(aim.figure, Ratio())
        doubt = HOPEFUL_ERRORS * np.nan_to_num(ratio.error) / min(aim.slack)
        if aim.extreme or not aim.distance(ratio.value) - doubt <= 1:
            return False
    return True


def verdict(pool: Candidates, one: Candidate) -> bool | None:
    """Whether it meets the aims, or None if more games are needed to say."""
    if one.level < pool.full_level:
        return None
    chance = np.mean(pool.misses(one)[1:] <= 1)
    if pool.reach(one) <= FINEST_REACH:
        return bool(chance >= LIKELY)
    if one.level == len(pool.level_deals) - 1:
        return pool.miss(one) <= 1
    return True if chance >= SURE else None if _could_meet(pool, one) else False


def _surely_meets(pool: Candidates, one: Candidate) -> bool:
    while (meets := verdict(pool, one)) is None:
        pool.play_to([one], one.level + 1)
    return meets
