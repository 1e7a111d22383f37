"""The words that a record is declared in.

The engine reads the annotations of these classes, lays them out in memory, and gives their
methods to both the interpreted and the compiled form.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar, overload

from simulate.records.loops import LikeList, live_items
from simulate.records.raw import resize, shorts_at

T = TypeVar("T")


@dataclass(frozen=True)
class Stored:
    """How a number is kept in memory, as a code of the `struct` module."""

    code: str


# Narrow numbers save space only: they are read as ordinary ints, and checked when written.
Int8 = Annotated[int, Stored("b")]
Int16 = Annotated[int, Stored("h")]
UInt16 = Annotated[int, Stored("H")]
Int32 = Annotated[int, Stored("i")]
Float32 = Annotated[float, Stored("f")]
# Read back as a member of the game's own enum of move kinds.
MoveKind = Annotated[int, Stored("h"), Stored("kind")]


class Seen(Enum):
    """Who may look at a pile or a field. Without a mark, everyone may."""

    BY_ALL = "all"
    BY_OWNER = "owner"
    BY_OTHERS = "others"  # Every seat but the owner.
    BY_NOBODY = "nobody"


class Record:
    """A group of annotated fields. Each starts at zero, or at its default."""

    if TYPE_CHECKING:
        # `Worker(place=3)` makes a record that is not yet in any field: see `live`.
        def __init__(self, *values: Any, **named: Any) -> None: ...


class Frozen(Record):
    """A record that play may read but never change."""


class Array(LikeList, Generic[T]):
    """A fixed number of items: `Annotated[Array[int], 9]`. A negative index is an error."""

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...
        def __contains__(self, item: object) -> bool: ...
        def __setitem__(self, index: int, item: T) -> None: ...
        @overload
        def __getitem__(self, index: int) -> T: ...
        @overload
        def __getitem__(self, index: slice) -> "Array[T]": ...
        def __getitem__(self, index: int | slice) -> Any: ...

    def count(self, item: T) -> int:
        found = 0
        for other in self:
            found += other == item
        return found

    def index(self, item: T) -> int:
        for place in range(len(self)):
            if self[place] == item:
                return place
        raise ValueError("there is no such item here")

    def fill(self, item: T) -> None:
        for place in range(len(self)):
            self[place] = item

    def _assign(self, items: Sequence[T]) -> None:
        if len(items) != len(self):
            raise ValueError(f"this field holds exactly {len(self)} items, not {len(items)}")
        for place, item in enumerate(items):
            self[place] = item


class List(Array[T]):
    """A list that starts empty and grows up to a limit: `Annotated[List[int], 20]`."""

    def append(self, item: T) -> None:
        size = len(self)
        resize(self, size + 1)
        self[size] = item

    def pop(self, index: int = -1) -> T:
        item = self[index]
        last = len(self) - 1
        for place in range(index if index >= 0 else index + last + 1, last):
            self[place] = self[place + 1]
        resize(self, last)
        return item

    def clear(self) -> None:
        resize(self, 0)

    def _assign(self, items: Iterable[T]) -> None:
        resize(self, 0)
        for item in items:
            self.append(item)


class Seats(Array[T]):
    """One item for each seat at the table. That seat is the owner of all that is in it."""


class Shared(Array[T]):
    """Items that are kept outside the record, so any number of them, and never copied."""


class Outside:
    """Marks a field that points at another record."""


Ref = Annotated[T, Outside]


class Slots(LikeList, Record):
    """A sequence of 16-bit numbers kept further on in its block, so its room is not fixed."""

    _size: Int32
    _storage: Int32

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[int]:
        return live_items(self, shorts_at(self, self._storage, 1 << 31).__getitem__)

    @overload
    def __getitem__(self, slot: int) -> int: ...
    @overload
    def __getitem__(self, slot: slice) -> list[int]: ...
    def __getitem__(self, slot: int | slice) -> int | list[int]:
        if isinstance(slot, slice):
            return list(shorts_at(self, self._storage, self._size)[slot])
        if not -self._size <= slot < self._size:
            raise IndexError(f"there is no slot {slot} in a pile of {self._size} cards")
        return shorts_at(self, self._storage, self._size)[slot]

    def __contains__(self, number: int) -> bool:
        return number in shorts_at(self, self._storage, self._size)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)})"
