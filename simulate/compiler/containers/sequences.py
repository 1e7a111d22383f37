"""Deques, and tuples whose length is not known when compiling."""

from collections.abc import Iterable
from typing import Any

from simulate.records.dicts import Keys


class Indexed(Keys):
    def _key_at(self: Any, place: int) -> Any:
        return self[place]

    def __contains__(self, wanted: object) -> bool:
        return any(item == wanted for item in self)

    def count(self, wanted: object) -> int:
        return sum(item == wanted for item in self)

    def index(self, wanted: object) -> int:
        return list(self).index(wanted)


class LocalDeque(Indexed):
    _items: list[Any]
    _changes: int

    def __len__(self) -> int:
        return len(self._items)

    def _stamp(self) -> int:
        return self._changes

    def __getitem__(self, index: int) -> Any:
        return self._items[index + 0]

    def append(self, item: Any) -> None:
        self._changes += 1
        self._items.append(item)

    def appendleft(self, item: Any) -> None:
        self._changes += 1
        self._items.insert(0, item)

    def extend(self, items: Iterable[Any]) -> None:
        for item in list(items):
            self.append(item)

    def pop(self) -> Any:
        self._changes += 1
        return self._items.pop()

    def popleft(self) -> Any:
        self._changes += 1
        return self._items.pop(0)


class AnyTuple(Indexed):
    """Its length and its items are operations, as it holds a few of them without a list."""

    def _stamp(self) -> int:
        return 0
