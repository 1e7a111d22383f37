"""Fields that are declared as `set[T]`. Their methods run in both modes.

Python leaves a set's order open. A field's is from the least to the greatest, whatever its past.
"""

from collections.abc import Iterable, Set
from typing import TYPE_CHECKING, Any, ClassVar

from simulate.records.declare import Record
from simulate.records.dicts import Keys
from simulate.records.lists import is_augmented_assignment


@Set.register
class SetQueries(Keys):
    """What reads a set, whether a field or one that compiled code makes within a function."""

    def issubset(self, other: Iterable[Any]) -> Any:
        return self <= set(other)

    def issuperset(self, other: Iterable[Any]) -> bool:
        return all(item in self for item in other)

    def isdisjoint(self, other: Iterable[Any]) -> bool:
        return not any(item in self for item in other)

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return all(item in other for item in self)

    def __lt__(self, other: Any) -> Any:
        return self <= other and len(self) < len(other)

    def __ge__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return all(item in self for item in other)

    def __gt__(self, other: Any) -> Any:
        return self >= other and len(self) > len(other)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) == len(other) and self <= other


class SetField(SetQueries, Record):
    if TYPE_CHECKING:

        def add(self, item: Any) -> None: ...
        def discard(self, item: Any) -> None: ...
        def clear(self) -> None: ...

    def remove(self, item: Any) -> None:
        if item not in self:
            raise KeyError(item)
        self.discard(item)

    def pop(self) -> Any:
        if not self:
            raise KeyError("the set is empty")
        item = self._key_at(self._after(-1))
        self.discard(item)
        return item

    def update(self, other: Iterable[Any]) -> None:
        for item in other:
            self.add(item)

    def difference_update(self, other: Iterable[Any]) -> None:
        for item in list(other):
            self.discard(item)

    def intersection_update(self, other: Iterable[Any]) -> None:
        self._assign(self.intersection(other))

    def _assign(self, other: Iterable[Any]) -> None:
        self.clear()
        self.update(other)

    def copy(self) -> set[Any]:
        return set(self)

    def union(self, other: Iterable[Any]) -> set[Any]:
        return set(self).union(other)

    def intersection(self, other: Iterable[Any]) -> set[Any]:
        return set(self).intersection(other)

    def difference(self, other: Iterable[Any]) -> set[Any]:
        return set(self).difference(other)

    def __or__(self, other: Any) -> Any:
        return set(self) | other

    def __and__(self, other: Any) -> Any:
        return set(self) & other

    def __sub__(self, other: Any) -> Any:
        return set(self) - other

    def __xor__(self, other: Any) -> Any:
        return set(self) ^ other

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    def __iand__(self, other: Any) -> Any:
        self.intersection_update(other)
        return self

    def __isub__(self, other: Any) -> Any:
        self.difference_update(other)
        return self

    def __ror__(self, other: Any) -> Any:
        changes = type(other) is set and is_augmented_assignment()
        return other.__ior__(set(self)) if changes else other | set(self)

    def __rand__(self, other: Any) -> Any:
        changes = type(other) is set and is_augmented_assignment()
        return other.__iand__(set(self)) if changes else other & set(self)

    def __rsub__(self, other: Any) -> Any:
        changes = type(other) is set and is_augmented_assignment()
        return other.__isub__(set(self)) if changes else other - set(self)

    def __rxor__(self, other: Any) -> Any:
        return other ^ set(self)

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self else "set()"


class SortedSet(SetField):
    _keys: Any

    def __len__(self) -> int:
        return len(self._keys)

    def _key_at(self, place: int) -> Any:
        return self._keys[place]

    def __contains__(self, item: object) -> bool:
        return item in self._keys

    def add(self, item: Any) -> None:
        if item not in self._keys:
            self._keys.insert(sum(other < item for other in self._keys), item)

    def discard(self, item: Any) -> None:
        if item in self._keys:
            self._keys.remove(item)

    def clear(self) -> None:
        self._keys.clear()


class SetOfEnum(SetField):
    """A truth for each member."""

    _size: int
    _has: Any
    LOWEST: ClassVar[int]
    MEMBERS: ClassVar[Any]

    def __len__(self) -> int:
        return self._size

    def _after(self, place: int) -> int:
        for later in range(place + 1, len(self._has)):
            if self._has[later]:
                return later
        return -1

    def _key_at(self, place: int) -> Any:
        return self.MEMBERS(place + self.LOWEST)

    def __contains__(self, item: Any) -> bool:
        if item is None:
            return False
        return 0 <= item - self.LOWEST < len(self._has) and bool(self._has[item - self.LOWEST])

    def add(self, item: Any) -> None:
        place = self.MEMBERS(item) - self.LOWEST
        self._size += not self._has[place]
        self._has[place] = True

    def discard(self, item: Any) -> None:
        if item in self:
            self._size -= 1
            self._has[item - self.LOWEST] = False

    def clear(self) -> None:
        self._size = 0
        self._has.fill(False)
