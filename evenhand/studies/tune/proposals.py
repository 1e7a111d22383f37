"""Which patches to try next, in a space too large to try them all.

Each change is taken to add its own effect to the figures. A ridge regression on the points played
so far estimates those effects, and predicts the patches that have not been played.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from evenhand.plans.space import Position
from evenhand.studies.tune.candidates import Candidate, Candidates
from reports.stats.estimates import Floats

FEW_VALUES = 9
PARENTS = 24
MOST_REFUSALS = 4
"""A value that has been refused so often, and never played, is not proposed again."""
MOST_TRANSFERS, LARGEST_TRANSFER = 2000, 4
MOST_RANKED = 1000
START_WEIGHT = 1000.0
"""So large that the figures of the game as it is are not shrunk."""
SLOPE_WEIGHT, DAMPING = 2.0, 0.5
"""An effect is mostly in proportion to the change. The rest is shrunk more."""

Edit = tuple[int, int]
"""An axis, and an index into it."""


def edited(position: Position, *edits: Edit) -> Position:
    indexes = dict(edits)
    return tuple(indexes.get(axis, at) for axis, at in enumerate(position))


def single_edits(pool: Candidates, position: Position, axes: Sequence[int]) -> Iterator[Edit]:
    """Every other value of a short axis. On a long one, steps of every scale, and its ends."""
    for number in axes:
        axis, at = pool.space.axes[number], position[number]
        steps = (2**power * sign for power in range(axis.size.bit_length()) for sign in (-1, 1))
        far = (0, axis.size - 1, (at + axis.nearest) // 2, *(at + step for step in steps))
        others = range(axis.size) if axis.size <= FEW_VALUES or not axis.is_numeric else far
        yield from ((number, other) for other in others if 0 <= other < axis.size and other != at)


def near(pool: Candidates, one: Candidate) -> Iterator[Position]:
    """The same patch with another size for one of its changes."""
    changed = [n for n, at in enumerate(one.position) if pool.space.axes[n].distance(at)]
    return (edited(one.position, edit) for edit in single_edits(pool, one.position, changed))


def tied_axes(pool: Candidates) -> list[int]:
    """The numbers that cannot change alone, such as counts that must add up to a deck."""
    start, found = pool.space.nearest, []
    for number, axis in enumerate(pool.space.axes):
        steps = [at for at in (start[number] - 1, start[number] + 1) if 0 <= at < axis.size]
        if (
            axis.is_numeric
            and steps
            and all(edited(start, (number, at)) in pool.refused for at in steps)
        ):
            found.append(number)
    return found


def proposals(pool: Candidates, cells: int) -> Iterator[Position]:
    """New patches of so many cells: by turns the nearest, and the smallest that would meet."""
    effects, leader = Effects(pool), pool.leader()
    ranked = sorted(pool.entered.values(), key=lambda one: pool.miss(one, leader))
    parents = [
        parent
        for fewer in (2, 1, 0)
        for parent in [one for one in ranked if one.change.cells == cells - fewer][:PARENTS]
    ]
    predicted: dict[Position, Floats] = {}
    children = Children(pool)
    for parent in parents:
        own = (np.nan_to_num(effects.measured(parent)) + effects.predict(parent.position)) / 2
        for edits in children.of(parent, cells):
            moved = sum(
                effects.of(axis, at) - effects.of(axis, parent.position[axis]) for axis, at in edits
            )
            predicted.setdefault(edited(parent.position, *edits), own + moved)
    positions = [one for one in predicted if one not in pool.entered and one not in pool.refused]
    if not positions:
        return
    columns = np.array([predicted[one] for one in positions]).T
    misses = pool.miss_of(dict(zip(effects.names, columns, strict=True)))
    shuffled = np.random.default_rng(0).permutation(len(positions))
    order = shuffled[np.argsort(misses[shuffled], kind="stable")].tolist()
    meeting = [at for at in order[:MOST_RANKED] if 0 <= misses[at] <= 1]
    smallest = iter(sorted(meeting, key=lambda at: pool.space.change(positions[at])))
    for at in order:
        yield positions[at]
        yield positions[next(smallest, at)]


class Children:
    """The edits that lead from one patch to another: of one value, or between two tied ones."""

    def __init__(self, pool: Candidates) -> None:
        self._pool, tied = pool, tied_axes(pool)
        self._free = [number for number in range(len(pool.space.axes)) if number not in tied]
        pairs = list(permutations(tied, 2))
        sample = np.random.default_rng(0).permutation(len(pairs))[:MOST_TRANSFERS]
        self._pairs = [pairs[at] for at in sample]
        played = {edit for one in pool.entered for edit in enumerate(one)}
        refusals = Counter(edit for one in pool.refused for edit in enumerate(one))
        self._barred = {edit for edit, times in refusals.items() if times >= MOST_REFUSALS} - played

    def of(self, parent: Candidate, cells: int) -> Iterator[Sequence[Edit]]:
        """Those that give a patch of so many cells."""
        axes, now = self._pool.space.axes, parent.position
        for edits in self._edits(now):
            more = sum(
                bool(axes[n].distance(at)) - bool(axes[n].distance(now[n])) for n, at in edits
            )
            if parent.change.cells + more == cells:
                yield edits

    def _edits(self, now: Position) -> Iterator[Sequence[Edit]]:
        for edit in single_edits(self._pool, now, self._free):
            if edit not in self._barred:
                yield [edit]
        for giver, taker in self._pairs:
            room = self._pool.space.axes[taker].size - 1 - now[taker]
            for step in range(1, min(now[giver], room, LARGEST_TRANSFER) + 1):
                yield [(giver, now[giver] - step), (taker, now[taker] + step)]


class Effects:
    """What each value of each axis adds to the aims' figures."""

    def __init__(self, pool: Candidates) -> None:
        from scipy.sparse import coo_array
        from scipy.sparse.linalg import lsqr

        self._pool, self._space, self._leader = pool, pool.space, pool.leader()
        self.names = list(self._leader.levels[0].groups)
        self._columns: dict[object, int] = {"start": 0}
        self._cache: dict[Edit, Floats] = {}
        entries, targets = [], list[Floats]()
        for one in pool.entered.values():
            if np.isfinite(values := self.measured(one)).all():
                weight = 2 ** (min(one.level, pool.full_level) / 2)
                terms = [term for edit in enumerate(one.position) for term in self._terms(*edit)]
                entries += [
                    (size * weight, len(targets), self._columns.setdefault(key, len(self._columns)))
                    for key, size in [("start", START_WEIGHT), *terms]
                ]
                targets.append(values * weight)
        self._fit = np.zeros((len(self._columns), len(self.names)))
        if targets:
            sizes, *where = zip(*entries, strict=True)
            design = coo_array((sizes, tuple(where))).tocsr()
            fits = [
                lsqr(design, column, DAMPING, 1e-10, 1e-10)[0] for column in np.array(targets).T
            ]
            self._fit = np.array(fits).T

    def measured(self, one: Candidate) -> Floats:
        figures = self._pool.figures(one, self._leader, slice(1))
        return np.array([figures[name][0] if name in figures else np.nan for name in self.names])

    def _terms(self, number: int, at: int) -> list[tuple[object, float]]:
        axis = self._space.axes[number]
        if at == axis.nearest:
            return []
        share = (at - axis.nearest) / max(axis.nearest, axis.size - 1 - axis.nearest)
        own = [((number, at), 1.0)] * (axis.size <= FEW_VALUES or not axis.is_numeric)
        shape = [(("slope", number), SLOPE_WEIGHT * share), (("bend", number), share * share)]
        return [*own, *shape * axis.is_numeric]

    def of(self, number: int, at: int) -> Floats:
        if (number, at) not in self._cache:
            terms = [(self._columns.get(key), size) for key, size in self._terms(number, at)]
            known = (size * self._fit[column] for column, size in terms if column is not None)
            self._cache[number, at] = sum(known, np.zeros(len(self.names)))
        return self._cache[number, at]

    def predict(self, position: Position) -> Floats:
        return sum((self.of(*edit) for edit in enumerate(position)), START_WEIGHT * self._fit[0])
