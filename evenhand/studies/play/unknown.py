"""Running a function on values that are not known, once for each way that it could go."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from simulate.errors import EndlessLoop

T = TypeVar("T")
MARK = "?"
MOST_PATHS = 64  # Up to this many, every combination of choices is tried.
MIXED_PATHS = 8
MOST_CHOICES = 2000  # In one path, which may be going round a loop on an unknown number.
# Where Python insists on a real number, as for an index or a key, each of these is tried.
NUMBERS = (*range(17), -1, -2, -3, 100, 1000)
LENGTHS = (1, 0, 2, 3)


class Paths:
    """Runs a function again and again, giving other answers each time it calls `choose`."""

    def __init__(self) -> None:
        self._pick: Callable[[int, int], int] = lambda place, options: 0
        self._taken: list[tuple[int, int]] = []  # Each choice so far, and out of how many.

    def choose(self, options: Sequence[T]) -> T:
        if len(self._taken) >= MOST_CHOICES:
            raise OverflowError("too many choices")
        index = self._pick(len(self._taken), len(options)) % len(options)
        self._taken.append((index, len(options)))
        return options[index]

    def results(self, function: Callable[[], str], most_options: float = math.inf) -> list[str]:
        """The different results. None if they cannot be trusted, or if a choice is too wide."""
        found, runs = [], 0
        for pick in self._pickers():
            if any(options > most_options for _, options in self._taken if runs):
                return []
            self._pick, self._taken, runs = pick, [], runs + 1
            try:
                found.append(function())
            except (LookupError, ValueError, ArithmeticError, AssertionError):
                continue  # These answers make no game.
            except (Exception, EndlessLoop):
                return []  # It needs more of an unknown value than we can give.
        # One path that got through, of several, says nothing about the others.
        return list(dict.fromkeys(found)) if len(found) > 1 or runs == 1 else []

    def _pickers(self) -> Iterator[Callable[[int, int], int]]:
        start: list[int] = []
        for _ in range(MOST_PATHS):
            yield lambda place, options: start[place] if place < len(start) else 0  # noqa: B023
            if math.prod(options for _, options in self._taken) > MOST_PATHS:
                break
            left = [at for at, (index, options) in enumerate(self._taken) if index + 1 < options]
            if not left:
                return
            start = [index for index, _ in self._taken[: left[-1] + 1]]
            start[-1] += 1
        # There are too many. Each choice still gets every answer, and then some mixtures follow.
        answer, widest = 0, 2
        while answer < (widest := max([widest, *(options for _, options in self._taken)])):
            yield lambda place, options: answer  # noqa: B023
            answer += 1
        yield lambda place, options: place
        chooser = random.Random(0)
        for _ in range(MIXED_PATHS):
            yield lambda place, options: chooser.randrange(options)


class Unknown:
    """A hidden value. What is worked out from it is unknown, and a test of it goes both ways."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths

    def _unknown(self, *_: object, **__: object) -> Any:
        return self

    def _either(self, *_: object) -> bool:
        return self._paths.choose((False, True))

    def _number(self) -> int:
        return self._paths.choose(NUMBERS)

    __bool__ = __contains__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _either
    __index__ = __hash__ = _number
    __call__ = __getitem__ = __setitem__ = __abs__ = __neg__ = __pos__ = __invert__ = _unknown
    __round__ = __floor__ = __ceil__ = _unknown
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = _unknown
    __radd__ = __rsub__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = _unknown
    __and__ = __or__ = __xor__ = __lshift__ = __rshift__ = _unknown
    __rand__ = __ror__ = __rxor__ = __rlshift__ = __rrshift__ = _unknown

    def __rmul__(self, other: object) -> Any:
        return MARK if isinstance(other, str) else self

    def __divmod__(self, other: object) -> tuple[Any, Any]:
        return self, self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __len__(self) -> int:
        return self._paths.choose(LENGTHS)

    def __iter__(self) -> Iterator[Any]:
        return iter([self] * len(self))

    def __repr__(self) -> str:
        return MARK

    def __format__(self, spec: str) -> str:
        width = len(format(0, spec)) if spec.rstrip("d").lstrip("<>^").isdecimal() else 1
        return MARK.rjust(width)
