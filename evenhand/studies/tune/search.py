"""The steps of `tune`: choose a point, and confirm it on fresh deals."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, get_args

from evenhand.execution.repeats import training_count
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Task, ratios
from evenhand.plans.plan import TRAININGS, Plan
from evenhand.plans.space import Position, Space, at_point
from evenhand.studies.tune import race
from evenhand.studies.tune.candidates import Candidate, Candidates
from evenhand.studies.tune.proposals import near, tied_axes
from evenhand.studies.tune.smallest import smallest, smallest_entered
from reports.stats.aims import Aim, Status, Tuning, are_alike, distances_of, miss, missed_at
from reports.stats.figures import label_figures
from reports.stats.grid import Point
from simulate.errors import InputError
from simulate.model.strategy import Bot
from strategies.catalog import tuned

LARGEST_GRID = 200
FRESH_REACH = 1 / 3
"""Of an aim's slack: how closely the winner is measured."""
MOST_CONFIRMATIONS = 3
MOST_FIRST_TRIES = 200
PILOT_DEALS_A_VALUE = 64
MOST_ADAPTED, ADAPTED_A_ROUND = 12, 3
"""Points for which players who learn are trained."""


class Search:
    def __init__(
        self,
        runner: Runner,
        space: Space,
        aims: Sequence[Aim],
        games: int,
        *,
        max_changes: int | None = None,
        is_patch: bool = True,
    ) -> None:
        self._runner, self._space, self._games, self._is_patch = runner, space, games, is_patch
        self._games_before = runner.progress.done
        aims = _dealt(runner, space.typical, aims)
        self._most_cells = min(max_changes or len(space.axes), len(space.axes))
        self._size = space.size_within(self._most_cells)
        self._trained = runner.ready(space.typical).entrants
        self._learns = self._trained != space.typical.entrants
        self._pool = Candidates(runner, space, aims, games)
        self._screen: Candidates | None = None
        if self._learns and self._size > MOST_ADAPTED:
            # Players who are not trained again for each point pick the few for which they are.
            fixed = replace(space, players=self._trained)
            self._screen = Candidates(runner, fixed, aims, games)
        self._shortlist: list[Position] = []
        self._fresh_from, self._trainings_used = self._pool.level_deals[-1], TRAININGS

    def run(self) -> Tuning:
        attempts: list[Tuning] = []
        for _ in range(MOST_CONFIRMATIONS if self._is_patch else 1):
            choice = (
                self._adapted_choice(self._screen) if self._screen else self._choice(self._pool)
            )
            seemed_to_meet = not missed_at(self._pool.aims, self._pool.point(choice))
            if attempts and (choice.failed or not seemed_to_meet):
                break
            attempts.append(self._confirmed(choice))
            if attempts[-1].met or not seemed_to_meet:
                break
            choice.failed = True

        def shortfall(one: Tuning) -> tuple[bool, float]:
            return not one.met, float(miss(one.aims, distances_of(one.aims, one.best)))

        return self._described(min(attempts, key=shortfall))

    def _choice(self, pool: Candidates) -> Candidate:
        space, is_grid = pool.space, self._size <= LARGEST_GRID
        pool.most_cells = self._most_cells
        if not pool.entered:
            _enter_first(pool)
        if is_grid and not self._is_patch:
            pool.enter(space.positions())
        found = smallest(pool, is_grid=is_grid)
        if found and (self._is_patch or not found.change.cells):
            return found
        climbs = not (is_grid or self._is_patch or tied_axes(pool))
        if found:
            pool.most_cells = found.change.cells
        return self._nearest(pool, is_grid=is_grid, climbs=climbs)

    def _nearest(self, pool: Candidates, *, is_grid: bool, climbs: bool = False) -> Candidate:
        choice = race.nearest(pool, is_grid=is_grid, climbs=climbs)
        return (self._is_patch and smallest_entered(pool, choice.change.cells)) or choice

    def _adapted_choice(self, screen: Candidates) -> Candidate:
        """Train players for a few points at a time: the screen's best, and their neighbours."""
        pool = self._pool
        if not self._shortlist:
            first = self._choice(screen)
            played = [one for one in screen.eligible if one.level >= screen.full_level]
            played.sort(key=lambda one: (one is not first, max(screen.miss(one), 1), one.change))
            self._shortlist = [one.position for one in played]
            pool.most_cells = screen.most_cells if self._is_patch else self._most_cells
            pool.enter([self._space.nearest, first.position])
        while True:
            pool.play_to(pool.entered.values(), pool.full_level)
            found = smallest_entered(pool, pool.most_cells)
            leading = found or min(pool.eligible, key=pool.miss)
            # Adapted players may need a larger or a smaller step than the others did.
            steps = sorted(near(pool, leading), key=lambda one: math.dist(one, leading.position))
            if found:
                wanted = [one for one in steps if self._space.change(one) < found.change][:1]
            else:
                wanted = [one for one in steps if one not in pool.entered][: ADAPTED_A_ROUND - 1]
            room = min(MOST_ADAPTED - len(pool.entered), ADAPTED_A_ROUND)
            if not pool.enter(chain(wanted, () if found else self._shortlist), max(room, 0)):
                return found or self._nearest(pool, is_grid=False)

    def _confirmed(self, choice: Candidate) -> Tuning:
        """Measure it on deals, and with trainings, beyond any that the search could have seen."""
        pool, space = self._pool, self._space
        had = pool.level_deals[choice.level]
        most = pool.level_deals[-1] if self._is_patch else had
        needed = math.ceil(min(had * (pool.reach(choice) / FRESH_REACH) ** 2, most))
        deals = range(self._fresh_from, self._fresh_from + max(needed, pool.deals))
        self._fresh_from = deals.stop
        self._trainings_used += TRAININGS
        trainings = range(self._trainings_used - TRAININGS, self._trainings_used)

        def measured(position: Position, plan: Plan) -> Point:
            plan = replace(plan, trainings=trainings) if plan.trainings else plan
            self._runner.progress.expect(len(deals) * plan.match.rotations, "Measuring")
            with at_point(space.assignments(position)):
                sums = self._runner.sum(Task([plan], deals, ratios))
            return pool.point_of(position, plan, len(deals), sums)

        best, before, other = measured(choice.position, choice.plan), None, None
        today = pool.entered.get(space.nearest)
        if today and not today.change.cells and today is not choice:
            before = measured(today.position, today.plan)
        if self._learns and not missed_at(pool.aims, best):
            bots = map(_reseeded, choice.plan.entrants, self._trained)
            other = measured(choice.position, replace(choice.plan, entrants=tuple(bots)))
        found = Tuning(space.typical.setting, pool.aims, best, [], self._games, self._size)
        return replace(
            found,
            today=space.today,
            is_patch=self._is_patch,
            before=before,
            other_player=other,
            unused=choice.unused,
        )

    def _described(self, tuning: Tuning) -> Tuning:
        """With every point that was tried, and the cards that players did not take."""
        pool, values = self._pool, self._space.values
        choice = next(
            one for one in pool.entered.values() if values(one.position) == tuning.best.rules
        )
        unused = [
            replace(card, meets=not missed_at(pool.aims, pool.point(one)))
            for one in sorted(pool.entered.values(), key=lambda one: one.change)
            for card in one.unused
        ]
        unused += pool.usage.never_taken(choice.plan, self._space.changes(choice.position))
        tuning = replace(tuning, tried=list(self._statuses(choice, tuning.best)), unused=unused)
        played = self._runner.progress.done - self._games_before
        screened = len(self._screen.entered) if self._screen else 0
        return replace(tuning, other_games=played - tuning.total_games, screened=screened)

    def _statuses(self, choice: Candidate, best: Point) -> Iterator[tuple[Point, Status]]:
        pool = self._pool
        contenders = set(race.contenders(pool, choice, race.RISK))

        def status(one: Candidate, point: Point) -> Status:
            if one is choice or one.unused:
                return "best" if one is choice else "unused"
            if self._is_patch and one.level < pool.full_level:
                return "worse"
            if (
                # The race does not weigh the luck of training, and the intervals do.
                (one in contenders or training_count(one.plan))
                and one.change >= choice.change
                and are_alike(pool.aims, point, best)
            ):
                return "tied"
            meets = (
                one.change >= choice.change and not one.failed and not missed_at(pool.aims, point)
            )
            is_fixed = not any(aim.extreme for aim in pool.aims)
            return "larger" if self._is_patch and is_fixed and meets else "worse"

        def rank(one: Candidate) -> tuple[Any, ...]:
            return get_args(Status).index(found[one][1]), -one.level, pool.miss(one, choice)

        points = {one: pool.point(one) for one in pool.entered.values()}
        found = {one: (point, status(one, point)) for one, point in points.items()}
        yield from (found[one] for one in sorted(found, key=rank))
        for position, reason in pool.refused.items():
            yield Point(self._space.values(position), error=reason), "unplayable"


def _enter_first(pool: Candidates) -> None:
    """Today's values or the nearest to them, or else the fewest changes that can be played."""
    space = pool.space
    patches = chain.from_iterable(map(space.changing, range(pool.most_cells + 1)))
    if not pool.enter(
        chain([space.nearest], islice(patches, MOST_FIRST_TRIES), [space.playable]), 1
    ):
        raise InputError(
            "The game as it was given cannot be played, and no patch that can was found within "
            f"--max-changes {pool.most_cells}. {pool.refused.get(space.nearest, '')}".strip()
        )


def _dealt(runner: Runner, plan: Plan, aims: Sequence[Aim]) -> Sequence[Aim]:
    """Without the aims that a wildcard gave to values of a label that no seat is ever dealt."""
    labels = label_figures(plan.setting).keys() & {aim.figure for aim in aims if aim.is_matched}
    if not labels:
        return aims
    sums = runner.sum(Task([plan], range(PILOT_DEALS_A_VALUE * len(labels)), ratios))
    return [aim for aim in aims if aim.figure not in labels or sums[aim.figure].deals] or aims


def _reseeded(bot: Bot, trained: Bot) -> Bot:
    """The bot, but where it has to be trained, from the next seed."""
    if bot is trained:
        return bot
    if bot.adviser and trained.adviser:
        return replace(bot, adviser=_reseeded(bot.adviser, trained.adviser))
    return (
        tuned(bot, {"seed": bot.setting("seed") + 1}) if "seed" in bot.strategy.parameters else bot
    )
