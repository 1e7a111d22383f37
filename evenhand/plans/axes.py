"""The values that `--vary` gives a name: `10:30:5`, `illegal,clamp`, or a collection in Python."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from itertools import islice
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.plans.varying import Knob, knob
from reports.text.phrases import rule_text
from simulate.errors import InputError
from simulate.values import checked, choices_of, plain

MOST_LISTED = 10_000
SWEPT_STEPS = 10
FINE_STEPS = 200
_LARGEST = Decimal("1e18")
_RANGE_HELP = "Write FIRST:LAST or FIRST:LAST:STEP, as in 10:30:5, or a list, as in 10,20,30."


@dataclass(frozen=True)
class Steps:
    """A range with both of its ends, held without listing it. Decimals keep 0.1 + 0.2 at 0.3."""

    first: Decimal
    last: Decimal
    step: Decimal
    kind: type

    @property
    def size(self) -> int:
        return math.ceil((self.last - self.first) / self.step) + 1

    def __getitem__(self, index: int) -> Any:
        return self.kind(min(self.first + index * self.step, self.last))

    def __str__(self) -> str:
        return ":".join(f"{part.normalize():f}" for part in (self.first, self.last, self.step))


@dataclass(frozen=True)
class Axis:
    knob: Knob
    values: Steps | Sequence[Any]

    @property
    def name(self) -> str:
        return self.knob.name

    @property
    def size(self) -> int:
        return self.values.size if isinstance(self.values, Steps) else len(self.values)

    @property
    def is_numeric(self) -> bool:
        return self.knob.kind in (int, float)

    def __iter__(self) -> Iterator[Any]:
        return (self.values[index] for index in range(self.size))

    @cached_property
    def _span(self) -> float:
        ends = [self.values[0], self.values[self.size - 1]]
        values = ends if isinstance(self.values, Steps) else self.values
        return float(max(values) - min(values)) or 1.0

    def change(self, index: int) -> float:
        """How far a value is from the present one: as a part of the axis, or 1 for another name."""
        value, now = self.values[index], self.knob.now
        if now is None:
            return 0.0
        return float(abs(value - now) / self._span if self.is_numeric else value != now)

    @cached_property
    def nearest(self) -> int:
        """The index of the value that is nearest to the present one."""
        indexes = range(self.size)
        if isinstance(self.values, Steps) and self.knob.now is not None:
            below = int((Decimal(self.knob.now) - self.values.first) / self.values.step)
            below = min(max(below, 0), self.size - 1)
            indexes = indexes[below : below + 2]
        return 0 if self.knob.now is None else min(indexes, key=self.change)

    @property
    def text(self) -> str:
        """As it would be typed."""
        if isinstance(self.values, Steps):
            return f"{self.name}={self.values}"
        return f"{self.name}={rule_text(list(self.values))}"


def axes_for(plan: Plan, vary: Mapping[str, Any] | None, *, fine: bool = False) -> list[Axis]:
    """With `fine`, a range of decimals that has no step is cut finely enough to search."""
    if not vary:
        raise InputError(
            "Say what to vary, as in --vary goal=50:150:25 (vary={'goal': [50, 100]} in Python)."
        )
    knobs = [knob(plan, name) for name in vary]
    return [Axis(one, _values(one, vary[one.name], fine)) for one in knobs]


def grid_size(axes: Sequence[Axis]) -> int:
    return math.prod(axis.size for axis in axes)


def size_text(axes: Sequence[Axis]) -> str:
    """Such as "5,000 points (50 goal × 100 sides)"."""
    parts = " × ".join(f"{axis.size:,} of {axis.name}" for axis in axes)
    return f"{grid_size(axes):,} points ({parts})"


def _values(one: Knob, given: Any, fine: bool) -> Steps | list[Any]:
    if isinstance(given, range) and given and given.step > 0 and one.kind in (int, float):
        return _steps(one, f"{given.start}:{given[-1]}:{given.step}", fine)
    if isinstance(given, str):
        pieces = [piece.strip() for piece in given.split(",")]
        if not all(pieces):
            raise InputError(f"{one.name}={given} lacks a value. {_RANGE_HELP}")
        parts = [
            _steps(one, piece, fine) if ":" in piece and one.kind is not str else [piece]
            for piece in pieces
        ]
        if len(parts) == 1 and isinstance(parts[0], Steps):
            return parts[0]
        given = (value for part in parts for value in Axis(one, part))
    elif isinstance(given, set | frozenset):
        given = sorted(given, key=lambda value: (isinstance(value, str), value))
    elif not isinstance(given, Iterable):
        given = [given]
    listed = list(islice(given, MOST_LISTED + 1))
    if not listed:
        raise InputError(f"{one.name} was given no values to take.")
    if len(listed) > MOST_LISTED:
        raise InputError(f"{one.name} was given a list of more than {MOST_LISTED:,} values.")
    return list(dict.fromkeys(_typed(one, value) for value in listed))


def _typed(one: Knob, value: Any) -> Any:
    """The value in its declared type. One that is out of bounds only spoils its own points."""
    return plain(checked(f"A value of {one.name}", value, one.kind))


def _steps(one: Knob, text: str, fine: bool) -> Steps:
    def malformed(cause: str) -> InputError:
        return InputError(f"The range {one.name}={text} is malformed: {cause}")

    if one.kind not in (int, float):
        choices = ",".join(choices_of(one.kind) or ["false", "true"])
        raise malformed(f"{one.name} is not a number. List its values, as in {choices}.")
    try:
        numbers = [Decimal(part.strip()) for part in text.split(":")]
    except InvalidOperation:
        numbers = []
    if len(numbers) not in (2, 3) or not all(number.is_finite() for number in numbers):
        raise malformed(f"it is not two or three numbers. {_RANGE_HELP}")
    if any(number and not 1 / _LARGEST <= number.copy_abs() <= _LARGEST for number in numbers):
        raise malformed("a number in it is too large or too small.")
    if one.kind is int and any(number != int(number) for number in numbers):
        raise malformed(f"{one.name} takes whole numbers.")
    first, last = numbers[:2]
    if len(numbers) == 3 and numbers[2] <= 0:
        raise malformed("its step must be above 0, and its lower end first.")
    if first > last:
        raise malformed(f"its lower end must come first, as in {last}:{first}.")
    if len(numbers) == 3:
        step = numbers[2]
    elif one.kind is int or first == last:
        step = Decimal(1)
    elif fine:
        step = Decimal(10) ** ((last - first) / FINE_STEPS).adjusted()
    else:
        step = (last - first) / SWEPT_STEPS
    return Steps(first, last, step, one.kind)
