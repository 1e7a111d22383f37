"""A batch of views, moves and random streams as NumPy arrays, with a row for each game."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.errors import suggest
from simulate.model.piles import NO_CARD, Pile
from simulate.model.streams import STEP
from simulate.records.declare import Seats
from simulate.records.raw import MIXERS
from simulate.records.shapes import HEAD, Items, Keyed, Number, PerRow, Struct

Offsets = NDArray[np.int64]


@cache
def dtype_of(shape: Any) -> np.dtype[Any]:
    """The NumPy structured type of a named tuple."""
    names, shapes, offsets, _ = zip(*shape.members, strict=True)
    formats = [one.code for one in shapes]
    return np.dtype(
        {"names": names, "formats": formats, "offsets": offsets, "itemsize": shape.size}
    )


class _Source:
    """The memory that a batch's views lie in."""

    def __init__(self, memory: memoryview, seats: int, names: int) -> None:
        self.memory, self.seats, self.names = memory, seats, names

    def numbers(self, code: str, at: Offsets) -> NDArray[Any]:
        size = np.dtype(code).itemsize
        cells = np.frombuffer(self.memory, code, len(self.memory) // size)[at // size]
        return cells if code == "?" else cells.astype(np.float64 if code in "fd" else np.int64)

    def read(self, shape: Any, at: Offsets, present: Any = True) -> Any:
        """What lies at each offset. It is zero where it lies past the end of a list."""
        if isinstance(shape, Number):
            cells = self.numbers(shape.code, at)
            return cells if present is True else cells * present
        shape = shape.as_numbers if isinstance(shape, Keyed) else shape
        if isinstance(shape, Struct):
            return (Piles if issubclass(shape.cls, Pile) else Views)(self, shape, at, present)
        if isinstance(shape, PerRow):
            start = at + self.numbers("q", at)
            rows = np.arange(self.numbers("q", start).max(initial=0))
            items = start[..., None] + HEAD + rows * shape.target.item.size
            return self.read(shape.target.item, items)
        assert isinstance(shape, Items)
        places = np.arange(self.seats if shape.cls is Seats else shape.limit)
        present = present if present is True else present[..., None]
        if shape.grows and shape.cls is not Seats:
            present = present & (places < self.numbers("q", at)[..., None])
        return self.read(
            shape.item, at[..., None] + HEAD * shape.grows + places * shape.item.size, present
        )


class Views:
    """Records as arrays. A field is an attribute, and each list on the way adds an axis."""

    def __init__(self, source: _Source, shape: Struct, at: Offsets, present: Any = True) -> None:
        self._source, self._shape, self._at, self._present = source, shape, at, present

    def __len__(self) -> int:
        return len(self._at)

    def __dir__(self) -> list[str]:
        return [name for name in self._shape.fields if not name.startswith("_")]

    def __getattr__(self, name: str) -> Any:
        if (field := self._shape.fields.get(name)) is None:
            raise AttributeError(
                f"{self._shape.cls.__name__} has no field {name!r}.{suggest(name, dir(self))}"
            )
        return self._source.read(field.shape, self._at + field.offset, self._present)

    def __getitem__(self, key: Any) -> Any:
        """A field by name, or some of the records, indexed as an array of them would be."""
        if isinstance(key, str):
            return getattr(self, key)
        present = self._present
        present = present if present is True else np.broadcast_to(present, self._at.shape)[key]
        return type(self)(self._source, self._shape, self._at[key], present)

    def length(self, name: str) -> NDArray[np.int64]:
        """The length of a List."""
        at = self._at + self._shape.fields[name].offset
        return self._source.numbers("q", at) * self._present  # type: ignore[no-any-return]


class Piles(Views):
    @property
    def size(self) -> Any:
        return self._size

    @property
    def cards(self) -> Any:
        """Each pile's cards, padded with NO_CARD to the longest."""
        size = self.size[..., None]
        slots = np.arange(size.max(initial=0))
        cards = self._source.numbers("H", (self._at + self._storage)[..., None] + 2 * slots)
        return np.where(slots < size, cards, NO_CARD)

    @property
    def counts(self) -> Any:
        """The copies of each card that can be seen in each pile."""
        cards, width = self.cards, self._source.names + 1
        piles = np.arange(self._at.size).reshape(self._at.shape)[..., None]
        keys = piles * width + np.where(cards < NO_CARD, cards, width - 1)
        counts = np.bincount(keys.ravel(), minlength=self._at.size * width)
        return counts.reshape(*self._at.shape, width)[..., :-1]


def views_of(record: Any, view: Any, at: Offsets, rules: Any) -> Views:
    """The views, shaped like `view`, that lie at these offsets in a record's block."""
    source = _Source(record._block.bytes, rules.seats, len(getattr(rules, "cards", ())))
    return Views(source, view._shape, at)


class Streams:
    """Each game's random stream. A row gets the numbers that a plain strategy would get."""

    def __init__(self, positions: NDArray[np.uint64]) -> None:
        self.positions = positions

    def __len__(self) -> int:
        return len(self.positions)

    def _bits(self) -> NDArray[np.uint64]:
        self.positions = bits = self.positions + np.uint64(STEP % 2**64)
        for shift, factor in MIXERS:
            bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
        return bits

    def random(self) -> NDArray[np.float64]:
        """For each game, a number from 0 up to 1."""
        return (self._bits() >> np.uint64(11)) / 2**53

    def integers(self, low: Any, high: Any = None) -> NDArray[np.int64]:
        """For each game, one of `low` to `high` - 1, or of 0 to `low` - 1. Takes arrays too."""
        low, high = (0, low) if high is None else (low, high)
        bound = np.asarray(high - low)
        if not ((bound > 0) & (bound < 2**32)).all():
            raise ValueError("there must be 1 to 2**32 - 1 numbers to choose from")
        bits, bound, half = self._bits(), bound.astype(np.uint64), np.uint64(32)
        scaled = (bits >> half) * bound + ((bits & np.uint64(2**32 - 1)) * bound >> half) >> half
        return low + scaled.astype(np.int64)  # type: ignore[no-any-return]

    below: Callable[..., NDArray[np.int64]] = integers
