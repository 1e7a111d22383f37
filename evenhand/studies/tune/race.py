"""The search behind `tune`: points race on the same deals, and those that fall behind drop out.

Nothing here depends on the clock, so with the ledger's sums a broken search takes the same path.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from evenhand.execution.summing import BlockSummer, Sums, added, ratio_sums, tally_of
from evenhand.plans.plan import Plan
from evenhand.plans.space import Place, Space, at_point
from reports.stats.aims import STALLED, Aim, Status, Tuning, distances, miss
from reports.stats.estimates import Floats
from reports.stats.figures import Parts
from reports.stats.grid import Point

LARGEST_GRID = 200
FEWEST_DEALS = 32
FIRST_SHARE, MOST_TIMES = 32, 64
"""A point starts with a 32nd of the games asked for, and a finalist may get 64 times as many."""
ROUND_BUDGET, FEWEST_FINALISTS = 8, 2
EARLY_RISK, RISK = 0.002, 0.025
CLOSE_ON_A_GRID, CLOSE_IN_A_SEARCH = 0.2, 0.8
"""Of an aim's slack: no more games are spent on a smaller difference. A large space holds too many
near-equals to rank them finely."""
FRESH_REACH = 1 / 3
"""Of an aim's slack: how closely the winner is measured."""
MOST_STEPS = 6
GROUPS, RESAMPLES = 64, 1000
_GROUPED = "by group: "


@dataclass(eq=False)
class Trial:
    """A point, and what it has shown at each level. Each level has twice the deals of the last."""

    place: Place
    plan: Plan
    change: float
    sums: Sums = field(default_factory=dict)
    groups: list[Sums] = field(default_factory=list)
    """At each level, the aims' figures summed in each group of deals."""

    @property
    def level(self) -> int:
        return len(self.groups) - 1


class Race:
    def __init__(self, summer: BlockSummer, space: Space, aims: Sequence[Aim], games: int) -> None:
        self._summer, self._space, self._aims, self._games = summer, space, aims, games
        self._summarise = partial(_grouped_sums, [STALLED, *(aim.figure for aim in aims)])
        deals = space.typical.deals(games)
        self._levels = [max(-(-deals // FIRST_SHARE), min(FEWEST_DEALS, deals))]
        while self._levels[-1] < MOST_TIMES * deals:
            self._levels.append(2 * self._levels[-1])
        self._deals, self._searches = deals, space.size > LARGEST_GRID
        self._trials: dict[Place, Trial] = {}
        self._refused: dict[Place, str] = {}
        # The first row weighs all groups alike, and the rest are a Bayesian bootstrap.
        self._weights = np.random.default_rng(0).exponential(size=(1 + RESAMPLES, GROUPS))
        self._weights[0] = 1
        self._misses: dict[tuple[Place, int, bool], Floats] = {}
        self._own_misses: dict[tuple[Place, int], float] = {}
        self._yardstick: tuple[Trial, int] | None = None

    def run(self) -> Tuning:
        self._enter([self._space.playable, self._space.nearest])
        if self._searches:
            self._explore()
        else:
            self._enter(self._space.places())
        for top, deals in enumerate(self._levels):
            self._promote(top)
            for _ in range(MOST_STEPS * self._searches):
                front = (self._leader(), self._choice())
                self._enter(near for one in front for near in self._space.neighbours(one.place))
                self._promote(top)
                if front == (self._leader(), self._choice()):
                    break
            if deals >= self._deals and self._is_settled():
                break
        return self._result()

    def _explore(self) -> None:
        """Differential evolution, on few deals. Among good points it drifts to small changes."""
        from scipy.optimize import Bounds, differential_evolution

        sizes = [axis.size for axis in self._space.axes]

        def place_of(shares: Floats) -> Place:
            return tuple(min(int(x * n), n - 1) for x, n in zip(shares, sizes, strict=True))

        def badness(population: Floats) -> Floats:
            places = list(map(place_of, population.T))
            self._enter(places)
            if len(sizes) > 1:
                self._raise([one for one in self._trials.values() if one.level == 0])
            trials = [self._trials.get(place) for place in places]
            scores = [max(self._own(t), 0.5) + t.change / 4 if t else math.inf for t in trials]
            return np.minimum(scores, 1e12)

        differential_evolution(
            badness,  # type: ignore[arg-type]  # SciPy's stubs know no `vectorized` form.
            Bounds(np.zeros(len(sizes)), np.ones(len(sizes))),
            maxiter=4 * len(sizes),
            popsize=8 + 24 // len(sizes),
            seed=np.random.default_rng(self._space.given.seed),
            polish=False,
            updating="deferred",
            vectorized=True,
        )

    def _enter(self, places: Iterable[Place]) -> None:
        new = []
        for place in dict.fromkeys(places):
            if place not in self._trials and place not in self._refused:
                if isinstance(plan := self._space.plan_or_reason(place), str):
                    self._refused[place] = plan
                else:
                    new.append(Trial(place, plan, self._space.change(place)))
        self._raise(new)
        self._trials |= {trial.place: trial for trial in new}

    def _raise(self, trials: Sequence[Trial]) -> None:
        """Play each trial's next level."""
        edges = [0, *self._levels]
        wanted = [(one.plan, range(edges[one.level + 1], edges[one.level + 2])) for one in trials]
        games = sum(len(deals) * plan.match.rotations for plan, deals in wanted)
        self._summer.runner.progress.expect(games, "Searching")
        results = self._summer.each(wanted, self._summarise)
        for trial in trials:
            with at_point(self._space.values(trial.place)):
                trial.sums = added(trial.sums, next(results))
            grouped = {name: part for name, part in trial.sums.items() if name.startswith(_GROUPED)}
            trial.groups.append(grouped)
        next(results, None)

    def _promote(self, top: int) -> None:
        """Bring the most promising points up to this level, and the smallest change in the race."""
        for level in range(1, top + 1):
            room = max(ROUND_BUDGET * self._deals // self._levels[level], FEWEST_FINALISTS)
            running = sorted(self._running(), key=lambda one: (self._miss(one)[0], one.change))
            front = dict.fromkeys([self._leader(), *running[:room], self._choice()])
            self._raise([one for one in front if one.level == level - 1])
        while (choice := self._choice()).level < self._leader().level:
            self._raise([choice])

    def _figures(self, trial: Trial, level: int, rows: slice = slice(None)) -> dict[str, Floats]:
        """The aims' figures: as measured, and then in each resample."""
        found = {}
        for name, parts in trial.groups[level].items():
            top, bottom = np.einsum("rg,pg->pr", self._weights[rows], parts)
            found[name.removeprefix(_GROUPED)] = top / np.where(bottom, bottom, math.nan)
        return found

    def _own(self, trial: Trial) -> float:
        """The miss by the trial's own games alone."""
        key = (trial.place, trial.level)
        if key not in self._own_misses:
            figures = self._figures(trial, trial.level, slice(1))
            self._own_misses[key] = float(self._missed_by(trial, figures)[0])
        return self._own_misses[key]

    def _missed_by(self, trial: Trial, figures: Mapping[str, Floats]) -> Floats:
        return miss(distances(self._aims, self._summer.setting(trial.plan), figures))

    def _leader(self) -> Trial:
        top = max(trial.level for trial in self._trials.values())
        finalists = (trial for trial in self._trials.values() if trial.level == top)
        leader = min(finalists, key=lambda trial: (self._own(trial), trial.change))
        if self._yardstick != (leader, top):
            self._yardstick, self._misses = (leader, top), {}
        return leader

    def _miss(self, trial: Trial, *, corrected: bool = True) -> Floats:
        """The miss and its resamples. The leader's longer run corrects for early deals' luck."""
        key = (trial.place, trial.level, corrected)
        if key not in self._misses:
            figures = self._figures(trial, trial.level)
            if corrected and self._yardstick and trial.level < self._yardstick[1]:
                leader, top = self._yardstick
                early, late = self._figures(leader, trial.level), self._figures(leader, top)
                for name in figures.keys() & late.keys():
                    figures[name] += np.nan_to_num(late[name] - early[name])
            self._misses[key] = self._missed_by(trial, figures)
        return self._misses[key]

    def _running(self, early_risk: float = EARLY_RISK) -> Iterator[Trial]:
        """The points that cannot be told from the leader."""
        ahead = self._miss(self._leader())

        def keeps_up(own: Floats, risk: float) -> bool:
            return bool(own[0] <= ahead[0] or np.mean(own[1:] <= ahead[1:]) > risk)

        for trial in self._trials.values():
            risk = RISK if self._levels[trial.level] >= self._deals else early_risk
            # The correction adds noise for a point that has little in common with the leader.
            if keeps_up(self._miss(trial), risk) and keeps_up(
                self._miss(trial, corrected=False), EARLY_RISK
            ):
                yield trial

    def _choice(self) -> Trial:
        """The smallest change in the race, but none that misses aims which the leader meets."""
        misses = {trial: self._miss(trial)[0] for trial in self._running()}
        is_met = misses[self._leader()] <= 1
        return min(misses, key=lambda t: (is_met and misses[t] > 1, t.change, misses[t]))

    def _is_settled(self) -> bool:
        """Whether no finalist could be better than the choice by enough to matter."""
        choice = self._choice()
        own = self._miss(choice)
        if not np.isfinite(own).all():
            return math.isinf(own[0])
        finalists = [self._miss(one) for one in self._running() if one.level == choice.level]
        least = np.min(finalists, axis=0)
        # Near the edge of meeting the aims, small differences matter.
        room = 1 - least[0] if least[0] < 1 else min(least[0] / 10, 1)
        close = CLOSE_IN_A_SEARCH if self._searches else CLOSE_ON_A_GRID
        enough = max(min(room, close) if least[0] < 1 else room, CLOSE_ON_A_GRID)
        if not least[0] and all(aim.low < aim.high for aim in self._aims):
            enough = 0  # Where ranges can be hit, the choice should surely lie inside them.
        return bool(np.quantile((own - least)[1:], 1 - RISK) <= enough)

    def _point(self, trial: Trial, deals: int, sums: Sums) -> Point:
        ratios = {name: part for name, part in sums.items() if not name.startswith(_GROUPED)}
        tally = tally_of(self._summer.setting(trial.plan), deals, ratios)
        return Point(self._space.values(trial.place), tally)

    def _fresh_deals(self, choice: Trial) -> int:
        """No fewer than were asked for, and no more than the search gave it."""
        had = self._levels[choice.level]
        point = self._point(choice, had, choice.sums)
        reach = max(point.figure(aim.figure).reach / min(aim.slack) for aim in self._aims)
        needed = math.ceil(had * (reach / FRESH_REACH) ** 2) if reach < FRESH_REACH else had
        return max(needed, self._deals)

    def _result(self) -> Tuning:
        choice, running = self._choice(), set(self._running(RISK))
        # Beyond every deal that the search could have seen.
        fresh = range(self._levels[-1], self._levels[-1] + self._fresh_deals(choice))
        self._summer.runner.progress.expect(len(fresh) * choice.plan.match.rotations, "Measuring")
        with at_point(self._space.values(choice.place)):
            (sums,) = self._summer.each([(choice.plan, fresh)], ratio_sums)

        def rank(trial: Trial) -> tuple[Any, ...]:
            return trial is not choice, trial not in running, -trial.level, self._miss(trial)[0]

        tried: list[tuple[Point, Status]] = [
            (
                self._point(trial, self._levels[trial.level], trial.sums),
                "best" if trial is choice else "tied" if trial in running else "worse",
            )
            for trial in sorted(self._trials.values(), key=rank)
        ]
        for place, reason in self._refused.items():
            tried.append((Point(self._space.values(place), error=reason), "unplayable"))
        best, space = self._point(choice, len(fresh), sums), self._space
        unchanged = all(best.rules[axis.name] == axis.knob.now for axis in space.axes)
        setting = space.typical.setting
        return Tuning(setting, self._aims, best, tried, self._games, space.size, unchanged)


def _grouped_sums(names: Sequence[str], first_deal: int, parts: Mapping[str, Parts]) -> Sums:
    """Every figure's sums, and for some also those in each group of deals."""
    group = (first_deal + np.arange(len(parts[STALLED][0]))) % GROUPS
    return ratio_sums(first_deal, parts) | {
        _GROUPED + name: np.array([np.bincount(group, part, GROUPS) for part in parts[name]])
        for name in names
        if name in parts
    }
