"""The plans that some axes span, as `sweep` and `tune` need them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations, islice, product
from typing import Any

import numpy as np

from evenhand.plans.axes import Axis, grid_size
from evenhand.plans.plan import Plan
from evenhand.plans.varying import SEATS, player_notes, set_apart, varied
from reports.stats.figures import Measure, measures
from reports.stats.setting import Setting
from reports.text.phrases import rules_text
from simulate.errors import InputError, PlayError, unknown

Place = tuple[int, ...]
"""An index into each axis."""
MOST_TRIED = 10_000
MOST_DIAGONALS = 15


@dataclass(frozen=True, eq=False)
class Space:
    given: Plan
    """As the user gave it. It need not be playable itself."""
    axes: Sequence[Axis]

    @cached_property
    def _start(self) -> Plan:
        return set_apart(self.given, [axis.name for axis in self.axes])

    @property
    def size(self) -> int:
        return grid_size(self.axes)

    def places(self) -> Iterator[Place]:
        return product(*(range(axis.size) for axis in self.axes))

    def values(self, place: Place) -> dict[str, Any]:
        return {axis.name: axis.values[at] for axis, at in zip(self.axes, place, strict=True)}

    @cached_property
    def _pinned(self) -> Plan:
        """With the deck as it is now, so that a sheet that is edited meanwhile changes no point."""
        deck = self.typical.variant.deck
        if deck is None or callable(self.given.game.deck):
            return self._start
        rules = {name: value for name, value in self.given.changes.items() if "." not in name}
        return replace(self._start, changes=rules, deck=deck, sheet=None)

    def plan_or_reason(self, place: Place) -> Plan | str:
        """The point's plan, or why it cannot be played."""
        return _plan_or_reason(self._pinned, self.values(place))

    def change(self, place: Place) -> float:
        """How far a point is from the game as given."""
        return sum(axis.change(at) for axis, at in zip(self.axes, place, strict=True))

    @property
    def nearest(self) -> Place:
        return tuple(axis.nearest for axis in self.axes)

    def neighbours(self, place: Place) -> Iterator[Place]:
        """Diagonal steps, steps of every scale on one axis, and the undoing of one change."""
        numeric = [index for index, axis in enumerate(self.axes) if axis.is_numeric]
        # Two aims often leave a narrow valley, which no one axis follows.
        for pair in islice(combinations(numeric, 2), MOST_DIAGONALS):
            for moves in product((-1, 1), repeat=2):
                moved = dict(zip(pair, moves, strict=True))
                there = tuple(at + moved.get(index, 0) for index, at in enumerate(place))
                if all(0 <= at < axis.size for axis, at in zip(self.axes, there, strict=True)):
                    yield there
        for index, (axis, at) in enumerate(zip(self.axes, place, strict=True)):
            steps = [3**power for power in range(40) if 3**power <= max(axis.size // 4, 1)]
            near = [at + sign * step for step in steps for sign in (-1, 1)]
            others = near if axis.is_numeric else range(min(axis.size, 16))
            for other in (axis.nearest, *others):
                if 0 <= other < axis.size:
                    yield (*place[:index], other, *place[index + 1 :])

    def seeded(self, seed: int) -> "Space":
        return (
            self if seed == self.given.seed else replace(self, given=replace(self.given, seed=seed))
        )

    @cached_property
    def playable(self) -> Place:
        """Some point that can be played. If none can, the first one's reason is raised."""
        places: Iterable[Place]
        if self.size <= MOST_TRIED:
            places = self.places()
        else:
            corners = product(*((0, axis.size - 1) for axis in self.axes))
            shares = np.random.default_rng(0).random((200, len(self.axes)))
            sizes = [axis.size for axis in self.axes]
            # Small values are likelier to be allowed, where a range is far too long.
            inside = (
                tuple(int(size**share) - 1 for size, share in zip(sizes, row, strict=True))
                for row in shares
            )
            places = chain(islice(corners, 64), inside)
        reason = ""
        for place in places:
            if isinstance(plan := _plan_or_reason(self._start, self.values(place)), Plan):
                return place
            reason = reason or f"At {rules_text(self.values(place))}: {plan}"
        raise InputError(f"No point can be played. {reason}")

    @cached_property
    def typical(self) -> Plan:
        """The plan as given, or failing that a point's: what a report says was played."""
        playable = varied(self._start, self.values(self.playable))
        with suppress(InputError):
            self._start.match  # noqa: B018
            return self._start
        return playable

    def setting_for(self, study: str, **options: object) -> Setting:
        command = self.given.command(study, vary=[axis.text for axis in self.axes], **options)
        return replace(self.typical.setting, command=command)

    @property
    def notes(self) -> list[str]:
        return self.typical.notes + player_notes(self.typical, [axis.name for axis in self.axes])

    def measures(self, names: Collection[object]) -> dict[str, Measure]:
        """What the figures mean. One that no table size here has is refused."""
        known = measures(varied(self._start, self.values(self.playable)).setting)
        for index, axis in enumerate(self.axes):
            for at in range(min(axis.size, 64) * (axis.name == SEATS)):
                place = (*self.playable[:index], at, *self.playable[index + 1 :])
                if names and isinstance(plan := self.plan_or_reason(place), Plan):
                    known |= measures(plan.setting)
        for name in names:
            if not isinstance(name, str) or name not in known:
                raise unknown("figure", str(name), known)
        return known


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
        raise PlayError(f"{fault}\nThe point was {rules_text(values)}.") from fault
