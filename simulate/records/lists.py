"""Fields that are declared as `list[T]` and `tuple[T, ...]`. Their methods run in both modes."""

import dis
import sys
from collections.abc import Iterable
from typing import Any

from simulate.records.declare import Array, List, T
from simulate.records.raw import detached, resize


def is_augmented_assignment() -> bool:
    """Whether the reflected operator that calls this was reached from `x += y` or its like.

    Python asks the right operand of `items += field` first, and `items` must still change in place.
    """
    frame = sys._getframe(2)
    operator, which = frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2]
    return operator == dis.opmap["BINARY_OP"] and which in _AUGMENTED


_AUGMENTED = {
    step.arg
    for step in dis.get_instructions(compile("x += y; x -= y; x |= y; x &= y", "", "exec"))
    if step.opname == "BINARY_OP"
}


class ListField(List[T]):
    """Does all that a Python list does. A slice is a new list, and `pop` gives a copy."""

    def pop(self, index: int = -1) -> T:
        item = detached(self[index])
        del self[index]
        return item

    def __delitem__(self, index: int | slice) -> None:
        if isinstance(index, slice):
            items = list(self)
            del items[index]
            self._assign(detached(items))
            return
        last = len(self) - 1
        if not -last - 1 <= index <= last:
            raise IndexError(f"index {index} is outside these {len(self)} items")
        for place in range(index % len(self), last):
            self[place] = self[place + 1]
        resize(self, last)

    def _assign_slice(self, run: slice, given: Iterable[T]) -> None:
        items = list(self)
        items[run] = given
        self._assign(detached(items))

    def remove(self, item: T) -> None:
        del self[self.index(item)]

    def insert(self, index: int, item: T) -> None:
        item, size = detached(item), len(self)
        at = min(index, size) if index >= 0 else max(index + size, 0)
        resize(self, size + 1)
        for place in range(size, at, -1):
            self[place] = self[place - 1]
        self[at] = item

    def extend(self, items: Iterable[T]) -> None:
        for item in list(items):
            self.append(item)

    def reverse(self) -> None:
        self._assign(detached(list(reversed(self))))

    def sort(self, key: Any = None, reverse: bool = False) -> None:
        items = list(self)
        items.sort(key=key, reverse=reverse)
        self._assign(detached(items))

    def copy(self) -> list[T]:
        return list(self)

    def __add__(self, other: Any) -> Any:
        return [*self, *other] if isinstance(other, list | Array) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        if not isinstance(other, list) or is_augmented_assignment():
            return NotImplemented
        return other + list(self)

    def __iadd__(self, items: Any) -> Any:
        self.extend(items)
        return self

    def __mul__(self, times: int) -> list[T]:
        return list(self) * times

    __rmul__ = __mul__


class TupleField(List[T]):
    """How a tuple of any length is kept. It is read and written whole."""
