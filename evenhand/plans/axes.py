"""The values that `--vary` gives a name: `10:30:5`, `+-2`, `illegal,clamp`, or a collection."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

from evenhand.plans.plan import Plan
from evenhand.plans.varying import Variable, expanded, variable
from reports.text.phrases import rule_text
from simulate.errors import InputError
from simulate.values import checked, choices_of, plain

MOST_LISTED = 10_000
SWEPT_STEPS = 10
FINE_STEPS = 200
FINE_STEPS_AROUND = 20
_AROUND = ("+-", "±", "+/-", "-+")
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
    variable: Variable
    values: Steps | Sequence[Any]
    typed: str = ""
    """The option that it came from, where that asks for a patch, as a wildcard or `+-` does."""

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def size(self) -> int:
        return self.values.size if isinstance(self.values, Steps) else len(self.values)

    @property
    def is_numeric(self) -> bool:
        return self.variable.kind in (int, float)

    def __iter__(self) -> Iterator[Any]:
        return (self.values[index] for index in range(self.size))

    def distance(self, index: int) -> float:
        """How far a value is from today's: their difference, or 1 for another name."""
        value, now = self.values[index], self.variable.now
        return float(abs(value - now) if self.is_numeric and now is not None else value != now)

    @cached_property
    def nearest(self) -> int:
        """The index of the value that is nearest to the present one."""
        indexes = range(self.size)
        if isinstance(self.values, Steps) and self.variable.now is not None:
            below = int((Decimal(str(self.variable.now)) - self.values.first) / self.values.step)
            below = min(max(below, 0), self.size - 1)
            indexes = indexes[below : below + 2]
        return 0 if self.variable.now is None else min(indexes, key=self.distance)

    def with_today(self) -> "Axis":
        """The axis with today's value among its own, so that a patch can leave it alone."""
        now = self.variable.now
        if now is None or self.values[self.nearest] == now:
            return self
        values = _values(self.variable, chain([now], self), fine=False)
        return replace(self, values=sorted(values) if self.is_numeric else values)

    @property
    def text(self) -> str:
        """As it would be typed."""
        if self.typed:
            return self.typed
        if isinstance(self.values, Steps):
            return f"{self.name}={self.values}"
        return f"{self.name}={rule_text(list(self.values))}"


def axes_for(plan: Plan, vary: Mapping[str, Any] | None, *, fine: bool = False) -> list[Axis]:
    """With `fine`, a range of decimals that has no step is cut finely enough to search."""
    if not vary:
        raise InputError(
            "Say what to vary, as in --vary goal=50:150:25 (vary={'goal': [50, 100]} in Python)."
        )
    named, matched = dict[object, Axis](), dict[object, Axis]()
    for name, given in vary.items():
        if not isinstance(name, str):
            raise InputError(f"What to vary is given by name, and {name!r} is not one.")
        if (variables := expanded(plan, name)) is not None:
            matched |= {_key(axis): axis for axis in _matched_axes(name, variables, given, fine)}
            continue
        one = variable(plan, name)
        axis = Axis(one, _values(one, given, fine), f"{name}={given}" * _is_around(given))
        if (other := named.setdefault(_key(axis), axis)) is not axis:
            raise InputError(f"{other.name} and {name} are the same cell: vary it once.")
    return list((matched | named).values())


def _key(axis: Axis) -> object:
    """The same for every spelling of a cell."""
    return axis.variable.cell or axis.name


def _matched_axes(pattern: str, variables: list[Variable], given: Any, fine: bool) -> list[Axis]:
    """A range leaves out whatever is not a number. In a search each may stay as it is."""
    if _is_around(given) or isinstance(given, range):
        variables = [one for one in variables if one.kind in (int, float) and one.now is not None]
    if not variables:
        raise InputError(f"Nothing that {pattern} matches is a number, so it has no range.")
    given = list(islice(given, MOST_LISTED + 1)) if isinstance(given, Iterator) else given
    axes = [Axis(one, _values(one, given, fine)) for one in variables]
    text = given if _is_around(given) else axes[0].text.removeprefix(f"{axes[0].name}=")
    axes = [replace(axis, typed=f"{pattern}={text}") for axis in axes]
    return [axis.with_today() for axis in axes] if fine else axes


def _is_around(given: Any) -> bool:
    return isinstance(given, str) and given.strip().startswith(_AROUND)


def grid_size(axes: Sequence[Axis]) -> int:
    return math.prod(axis.size for axis in axes)


def size_text(axes: Sequence[Axis]) -> str:
    """Such as "5,000 points (50 goal × 100 sides)"."""
    parts = " × ".join(f"{axis.size:,} of {axis.name}" for axis in axes[:6])
    if len(axes) > 6:
        return f"{Decimal(grid_size(axes)):.1e} points ({parts} × {len(axes) - 6:,} more)"
    return f"{grid_size(axes):,} points ({parts})"


def _values(one: Variable, given: Any, fine: bool) -> Any:
    if _is_around(given) and one.kind is not str:
        return _around(one, given.strip(), fine)
    if _is_around(given) and given.strip().lstrip("+-/±").replace(".", "").isdigit():
        raise _malformed(one, given, f"{one.name} is text, not a number.")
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


def _typed(one: Variable, value: Any) -> Any:
    """The value in its declared type. One that is out of bounds only spoils its own points."""
    return plain(checked(f"A value of {one.name}", value, one.kind))


def _malformed(one: Variable, text: str, cause: str) -> InputError:
    return InputError(f"The range {one.name}={text} is malformed: {cause}")


def _numbers(one: Variable, text: str, counts: tuple[int, int], form: str) -> list[Decimal]:
    """The numbers between a range's colons."""
    malformed = partial(_malformed, one, text)
    if one.kind not in (int, float):
        choices = ",".join(choices_of(one.kind) or ["false", "true"])
        raise malformed(f"{one.name} is not a number. List its values, as in {choices}.")
    sign = next((sign for sign in _AROUND if text.startswith(sign)), "")
    try:
        numbers = [Decimal(part.strip()) for part in text.removeprefix(sign).split(":")]
    except InvalidOperation:
        numbers = []
    if len(numbers) not in counts or not all(number.is_finite() for number in numbers):
        raise malformed(form)
    if any(number and not 1 / _LARGEST <= number.copy_abs() <= _LARGEST for number in numbers):
        raise malformed("a number in it is too large or too small.")
    if one.kind is int and any(number != int(number) for number in numbers):
        raise malformed(f"{one.name} takes whole numbers.")
    return numbers


def _around(one: Variable, text: str, fine: bool) -> Steps:
    """Whole steps from today's value, within the bounds that the game declares."""
    reach, *steps = _numbers(one, text, (1, 2), "write +-REACH or +-REACH:STEP, as in +-2.")
    usual = 1 if one.kind is int else 2 * reach / (FINE_STEPS_AROUND if fine else SWEPT_STEPS)
    step = Decimal(steps[0] if steps else usual)
    if not 0 < step <= reach:
        raise _malformed(one, text, "its step must be above 0, and no more than its reach.")
    if one.now is None:
        raise InputError(f"{one.name} has no value today, so there is no range around it.")
    now = Decimal(str(one.now))
    below, above = (
        int((reach if end is None else min(reach, abs(Decimal(str(end)) - now))) / step) * step
        for end in (one.bounds.low, one.bounds.high)
    )
    return Steps(now - below, now + above, step, one.kind)


def _steps(one: Variable, text: str, fine: bool) -> Steps:
    malformed = partial(_malformed, one, text)
    if _is_around(text):
        raise malformed("a range around today's value cannot be part of a list.")
    numbers = _numbers(one, text, (2, 3), f"it is not two or three numbers. {_RANGE_HELP}")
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
