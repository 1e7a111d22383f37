"""The plans that some axes span, as `sweep` and `tune` need them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations, islice, product
from typing import Any, NamedTuple

import numpy as np

from evenhand.plans.axes import Axis, grid_size
from evenhand.plans.plan import Plan
from evenhand.plans.varying import SEATS, for_varying, matching, no_match, player_notes, varied
from reports.stats.figures import Measure, measures
from reports.stats.setting import Setting
from reports.text.phrases import rules_text
from simulate.errors import InputError, PlayError
from simulate.model.strategy import Bot

Position = tuple[int, ...]
"""An index into each axis."""
MOST_TRIED = 10_000
MOST_DIAGONALS = 15


class Change(NamedTuple):
    """The size of a patch. The smaller has fewer cells, and then less distance."""

    cells: int
    distance: float


@dataclass(frozen=True, eq=False)
class Space:
    given: Plan
    """As the user gave it. It need not be playable itself."""
    axes: Sequence[Axis]
    players: tuple[Bot, ...] | None = None
    """Those who play each point, if not the plan's own."""

    @cached_property
    def _start(self) -> Plan:
        return for_varying(self.given, [axis.name for axis in self.axes])

    @property
    def size(self) -> int:
        return grid_size(self.axes)

    def positions(self) -> Iterator[Position]:
        return product(*(range(axis.size) for axis in self.axes))

    def values(self, position: Position) -> dict[str, Any]:
        return {axis.name: axis.values[at] for axis, at in zip(self.axes, position, strict=True)}

    def assignments(self, position: Position) -> dict[str, Any]:
        """The values to set. What a patch leaves as it is today is not set."""
        values = self.values(position)
        kept = {a.name for a in self.axes if a.typed and values[a.name] == a.variable.now}
        return {name: value for name, value in values.items() if name not in kept}

    def changes(self, position: Position) -> dict[str, Any]:
        """The values that are not today's."""
        values = self.values(position)
        return {a.name: values[a.name] for a in self.axes if values[a.name] != a.variable.now}

    @property
    def today(self) -> dict[str, Any]:
        return {axis.name: axis.variable.now for axis in self.axes}

    def plan_or_reason(self, position: Position) -> Plan | str:
        """The point's plan, or why it cannot be played."""
        plan = replace(self._start, entrants=self.players) if self.players else self._start
        return _plan_or_reason(plan, self.assignments(position))

    def change(self, position: Position) -> Change:
        distances = [axis.distance(at) for axis, at in zip(self.axes, position, strict=True)]
        return Change(sum(map(bool, distances)), round(sum(distances), 9))

    @cached_property
    def nearest(self) -> Position:
        """Today's values, or those nearest to them."""
        return tuple(axis.nearest for axis in self.axes)

    def size_within(self, cells: int) -> int:
        """The points that change at most so many things."""
        counts = [1]  # Of the points with no changes, with one, and so on.
        for axis in self.axes:
            stays = int(not axis.distance(axis.nearest))
            pairs = zip([*counts, 0], [0, *counts], strict=True)
            counts = [same * stays + fewer * (axis.size - stays) for same, fewer in pairs]
            counts = counts[: cells + 1]
        return sum(counts)

    def changing(self, cells: int) -> Iterator[Position]:
        """Every point that changes just so many things."""
        moves = [[at for at in range(axis.size) if axis.distance(at)] for axis in self.axes]
        forced = [index for index, axis in enumerate(self.axes) if axis.distance(axis.nearest)]
        free = [index for index in range(len(self.axes)) if index not in forced and moves[index]]
        for chosen in combinations(free, cells - len(forced)) if cells >= len(forced) else ():
            moved = {*forced, *chosen}
            yield from product(
                *(moves[i] if i in moved else [at] for i, at in enumerate(self.nearest))
            )

    def neighbours(self, position: Position) -> Iterator[Position]:
        """Diagonal steps, steps of every scale on one axis, and the undoing of one change."""
        numeric = [index for index, axis in enumerate(self.axes) if axis.is_numeric]
        # Two aims often leave a narrow valley, which no one axis follows.
        for pair in islice(combinations(numeric, 2), MOST_DIAGONALS):
            for moves in product((-1, 1), repeat=2):
                moved = dict(zip(pair, moves, strict=True))
                there = tuple(at + moved.get(index, 0) for index, at in enumerate(position))
                if all(0 <= at < axis.size for axis, at in zip(self.axes, there, strict=True)):
                    yield there
        for index, (axis, at) in enumerate(zip(self.axes, position, strict=True)):
            steps = [3**power for power in range(40) if 3**power <= max(axis.size // 4, 1)]
            near = [at + sign * step for step in steps for sign in (-1, 1)]
            others = near if axis.is_numeric else range(min(axis.size, 16))
            for other in (axis.nearest, *others):
                if 0 <= other < axis.size:
                    yield (*position[:index], other, *position[index + 1 :])

    @cached_property
    def playable(self) -> Position:
        """Some point that can be played. If none can, the reason at the nearest is raised."""
        positions: Iterable[Position]
        if self.size <= MOST_TRIED:
            positions = self.positions()
        else:
            corners = product(*((0, axis.size - 1) for axis in self.axes))
            shares = np.random.default_rng(0).random((200, len(self.axes)))
            sizes = [axis.size for axis in self.axes]
            # Small values are likelier to be allowed, where a range is far too long.
            inside = (
                tuple(int(size**share) - 1 for size, share in zip(sizes, row, strict=True))
                for row in shares
            )
            positions = chain(islice(corners, 64), inside)
        reason = ""
        for position in chain([self.nearest], positions):
            if isinstance(plan := _plan_or_reason(self._start, self.assignments(position)), Plan):
                return position
            values = rules_text(self.assignments(position)) or "today's values"
            reason = reason or f"At {values}: {plan}"
        raise InputError(f"No point can be played. {reason}")

    @cached_property
    def typical(self) -> Plan:
        """The plan as given, or failing that a point's: what a report says was played."""
        playable = varied(self._start, self.assignments(self.playable))
        with suppress(InputError):
            self._start.match  # noqa: B018
            return self._start
        return playable

    @property
    def texts(self) -> list[str]:
        """The `--vary` options."""
        return list(dict.fromkeys(axis.text for axis in self.axes))

    def setting_for(self, study: str, **options: object) -> Setting:
        command = self.given.command(study, vary=self.texts, **options)
        return replace(self.typical.setting, command=command)

    @property
    def notes(self) -> list[str]:
        return self.typical.notes + player_notes(self.typical, [axis.name for axis in self.axes])

    def figures(self, asked: str | Sequence[str] | None) -> list[str]:
        """The figures that a user asked to see, with wildcards filled in."""
        names = list(asked) if isinstance(asked, list | tuple) else [asked] * bool(asked)
        known = self.measures(names)
        return list(dict.fromkeys(one for name in names for one in figures_named(str(name), known)))

    def measures(self, names: Collection[object]) -> dict[str, Measure]:
        """What the figures mean. One that no table size here has is refused."""
        known = measures(varied(self._start, self.assignments(self.playable)).setting)
        for index, axis in enumerate(self.axes):
            for at in range(min(axis.size, 64) * (axis.name == SEATS)):
                position = (*self.playable[:index], at, *self.playable[index + 1 :])
                if names and isinstance(plan := self.plan_or_reason(position), Plan):
                    known |= measures(plan.setting)
        for name in names:
            if not isinstance(name, str) or not figures_named(name, known):
                raise _no_figure(str(name), known, self.typical.setting)
        return known


def figures_named(name: str, known: Collection[str]) -> list[str]:
    """The figure of that name, or all that a name with `*` stands for."""
    return [name] if name in known else matching(name, known) if "*" in name else []


def _no_figure(name: str, known: Collection[str], setting: Setting) -> InputError:
    for label in setting.labels:
        if label.get("chosen") and name.startswith(f"{label['name']}_") and name.endswith("_win"):
            return InputError(
                f"Players choose their {label['name']}, so its win rates show no cause, and "
                f"{name} is not a figure. Only a label that is dealt has them."
            )
    return no_match("figure", name, known)


def _plan_or_reason(plan: Plan, values: Mapping[str, Any]) -> Plan | str:
    with at_point(values):
        try:
            return varied(plan, values)
        except InputError as refusal:
            return str(refusal)


@contextmanager
def at_point(values: Mapping[str, Any]) -> Iterator[None]:
    """Say at which point the user's code went wrong, so that the game can be replayed."""
    try:
        yield
    except PlayError as fault:
        raise PlayError(
            f"{fault}\nThe point was {rules_text(values) or 'the game as it is'}."
        ) from fault
