"""The points that a search has entered, the games that each has had, and how near each comes.

All play the same deals, in levels that double. Nothing depends on the clock, so with the
checkpoint's sums a broken search takes the same path.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task, added, ratios
from evenhand.plans.plan import Plan
from evenhand.plans.space import Change, Position, Space, at_point
from evenhand.studies.tune.unused import UsageCheck
from reports.stats.aims import STALLED, Aim, UnusedCard, distances, miss
from reports.stats.estimates import Floats, Ratio
from reports.stats.grid import Point
from reports.stats.tally import Tally

FEWEST_DEALS = 32
FIRST_SHARE, MOST_TIMES = 32, 64
"""A point starts with a 32nd of the games asked for, and a finalist may get 64 times as many."""
ROUND_BUDGET, FEWEST_FINALISTS = 8, 2
"""A level's games, in those asked for, and the points that it has room for in any case."""
GROUPS, RESAMPLES = 64, 1000


class Sums(NamedTuple):
    ratios: dict[str, Ratio]
    groups: dict[str, Floats]
    """The aims' figures: their numerators and denominators in each group of deals."""


@dataclass(eq=False)
class Candidate:
    position: Position
    plan: Plan
    change: Change
    levels: list[Sums] = field(default_factory=list)
    """Of all its deals up to each level."""
    unused: list[UnusedCard] = field(default_factory=list)
    failed: bool = False
    """Whether it missed the aims on fresh deals."""

    @property
    def level(self) -> int:
        return len(self.levels) - 1


class Candidates:
    def __init__(self, runner: Runner, space: Space, aims: Sequence[Aim], games: int) -> None:
        self.runner, self.space, self.aims = runner, space, aims
        self.deals = deals = space.typical.deals(games)
        self.level_deals = [max(-(-deals // FIRST_SHARE), min(FEWEST_DEALS, deals))]
        while self.level_deals[-1] < MOST_TIMES * deals:
            self.level_deals.append(2 * self.level_deals[-1])
        self.full_level = next(n for n, had in enumerate(self.level_deals) if had >= deals)
        """The first at which a point has had the games asked for."""
        self.entered: dict[Position, Candidate] = {}
        self.refused: dict[Position, str] = {}
        self.most_cells = len(space.axes)
        self.usage = UsageCheck(runner, space, deals)
        self._summarise = partial(grouped_sums, [STALLED, *(aim.figure for aim in aims)])
        measures = space.measures([aim.figure for aim in aims])
        self.wins = {name for name, measure in measures.items() if measure.is_win}
        # The first row weighs all groups alike, and the rest are a Bayesian bootstrap.
        self._weights = np.random.default_rng(0).exponential(size=(1 + RESAMPLES, GROUPS))
        self._weights[0] = 1
        self._misses: dict[tuple[Candidate, int, object], Floats] = {}

    @property
    def eligible(self) -> list[Candidate]:
        """Those that may still be chosen. If none may, all that are small enough."""
        small = [one for one in self.entered.values() if one.change.cells <= self.most_cells]
        return [one for one in small if not (one.unused or one.failed)] or small

    def enter(self, positions: Iterable[Position], most: int | None = None) -> list[Candidate]:
        """Play the first level of those that are new and can be played, up to `most` of them."""
        new = list(islice(filter(None, map(self._new_candidate, positions)), most))
        self.play_to(new, 0)
        if any(math.isnan(aim.low) for aim in self.aims) and new:
            self.aims = [_scaled(aim, new[0].levels[0].ratios) for aim in self.aims]
        return new

    def _new_candidate(self, position: Position) -> Candidate | None:
        if position in self.entered or position in self.refused:
            return None
        if (change := self.space.change(position)).cells > self.most_cells:
            return None
        if isinstance(plan := self.space.plan_or_reason(position), str):
            self.refused[position] = plan
            return None
        return self.entered.setdefault(position, Candidate(position, plan, change))

    def play_to(self, candidates: Iterable[Candidate], level: int) -> None:
        """Play each one's levels up to this. At the full level, check its cards."""
        edges, candidates = [0, *self.level_deals], list(dict.fromkeys(candidates))
        while behind := [one for one in candidates if one.level < level]:
            deals = [range(*edges[one.level + 1 : one.level + 3]) for one in behind]
            tasks = [
                Task([one.plan], own, self._summarise)
                for one, own in zip(behind, deals, strict=True)
            ]
            games = sum(len(task.deals) * task.rotations for task in tasks)
            self.runner.progress.expect(games, "Searching")
            results = self.runner.sums(tasks)
            for one in behind:
                with at_point(self.space.assignments(one.position)):
                    one.levels.append(added(one.levels[-1] if one.levels else None, next(results)))
            for one in (one for one in behind if one.level == self.full_level):
                one.unused = list(self.usage.dropped(one.plan, self.space.changes(one.position)))

    def room(self, level: int, entrants: int = 0) -> int:
        """How many points a level takes: half as many as the level before."""
        affordable = ROUND_BUDGET * self.deals // self.level_deals[level]
        return max(affordable, entrants >> level, FEWEST_FINALISTS)

    def leader(self) -> Candidate:
        """The nearest of those that have played most."""
        eligible = self.eligible
        top = max(one.level for one in eligible)
        finalists = (one for one in eligible if one.level == top)
        return min(finalists, key=lambda one: (self.miss(one), one.change))

    def figures(
        self, one: Candidate, reference: Candidate | None = None, rows: slice = slice(None)
    ) -> dict[str, Floats]:
        """The aims' figures: as measured, and then in each resample.

        A reference that has played more corrects them for the luck of the deals that both had.
        """
        figures = self._resampled(one.levels[-1], rows)
        if reference and reference.level > one.level:
            early, late = (self._resampled(reference.levels[at], rows) for at in (one.level, -1))
            for name in figures.keys() & late.keys():
                figures[name] += np.nan_to_num(late[name] - early[name])
        return figures

    def _resampled(self, sums: Sums, rows: slice) -> dict[str, Floats]:
        found = {}
        for name, parts in sums.groups.items():
            top, bottom = np.einsum("rg,pg->pr", self._weights[rows], parts)
            found[name] = top / np.where(bottom, bottom, math.nan)
        return found

    def miss_of(self, figures: Mapping[str, Floats]) -> Floats:
        return miss(self.aims, distances(self.aims, self.wins, figures))

    def miss(self, one: Candidate, reference: Candidate | None = None) -> float:
        return float(self.misses(one, reference, resamples=0)[0])

    def misses(
        self, one: Candidate, reference: Candidate | None = None, resamples: int = RESAMPLES
    ) -> Floats:
        """The miss as measured, and then in each resample."""
        correction = (
            (reference, reference.level) if reference and reference.level > one.level else None
        )
        key = (one, one.level, (correction, resamples))
        if key not in self._misses:
            if len(self._misses) > 8 * len(self.entered):
                self._misses.clear()
            self._misses[key] = self.miss_of(self.figures(one, reference, slice(resamples + 1)))
        return self._misses[key]

    def point(self, one: Candidate) -> Point:
        return self.point_of(
            one.position, one.plan, self.level_deals[one.level], one.levels[-1].ratios
        )

    def point_of(self, position: Position, plan: Plan, deals: int, sums: dict[str, Ratio]) -> Point:
        tally = Tally(self.runner.setting(plan), deals * plan.match.rotations, sums)
        return Point(self.space.values(position), tally)

    def reach(self, one: Candidate) -> float:
        """How far its widest interval reaches, in slacks. A figure that is unknown has none.

        This leaves out the luck of training, which more games would not lessen.
        """
        sums = {name: ratio.by_deals for name, ratio in one.levels[-1].ratios.items()}
        point = self.point_of(one.position, one.plan, self.level_deals[one.level], sums)
        reaches = [point.figure(aim.figure).reach / min(aim.slack) for aim in self.aims]
        return float(np.nan_to_num(reaches).max())


def _scaled(aim: Aim, first: Mapping[str, Ratio]) -> Aim:
    """`max` and `min` take their slack from the figure's size at the first point."""
    value = float(np.nan_to_num(first.get(aim.figure, Ratio()).value))
    return replace(aim, low=value, high=value) if aim.extreme else aim


def grouped_sums(names: Sequence[str], batch: Batch) -> Sums:
    group = np.arange(batch.deals.start, batch.deals.stop) % GROUPS
    groups = {
        name: np.array([np.bincount(group, part, GROUPS) for part in batch.parts[name]], np.float64)
        for name in names
        if name in batch.parts
    }
    return Sums(ratios(batch), groups)
