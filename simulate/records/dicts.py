"""Fields that are declared as `dict`, `Counter` or `defaultdict`. Their methods run in both modes.

The dicts that compiled code makes within a function share `DictMethods` and `CounterMethods`.
"""

from collections import Counter, defaultdict
from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from types import EllipsisType
from typing import TYPE_CHECKING, Any, ClassVar

from simulate.records.declare import Record
from simulate.records.raw import detached, reset_item, resize, seldom_called, thawed

# What a dict field does when it is asked for a key that it lacks.
NEVER_ASSIGNED, RAISES, COUNTS, INSERTS = range(4)


class Keys:
    """A dict or a set. Each key has a place, and a loop goes from one place to the next."""

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __contains__(self, key: object) -> bool: ...
        def _key_at(self, place: int) -> Any: ...

    def _after(self, place: int) -> int:
        """The next place that holds a key, or -1."""
        return place + 1 if place + 1 < len(self) else -1

    def _stamp(self) -> int:
        """A number that a loop's body must not change."""
        return len(self)

    def __iter__(self) -> Iterator[Any]:
        stamp, place = self._stamp(), self._after(-1)
        while place >= 0:
            yield self._key_at(place)
            if self._stamp() != stamp:
                raise RuntimeError("its size changed during the loop: loop over `list(...)` of it")
            place = self._after(place)


@Mapping.register
class DictMethods(Keys):
    if TYPE_CHECKING:

        def __getitem__(self, key: Any) -> Any: ...
        def __setitem__(self, key: Any, value: Any) -> None: ...
        def __delitem__(self, key: Any) -> None: ...
        def _value_at(self, place: int) -> Any: ...
        def _take(self, key: Any) -> Any: ...

    def keys(self: Any) -> KeysView[Any]:
        return KeysView(self)

    def values(self: Any) -> ValuesView[Any]:
        return ValuesView(self)

    def items(self: Any) -> ItemsView[Any, Any]:
        return ItemsView(self)

    def get(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        return default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, default: Any = ...) -> Any:
        if key in self:
            return self._take(key)
        if isinstance(default, EllipsisType):
            raise KeyError(key)
        return default

    def popitem(self) -> tuple[Any, Any]:
        if not self:
            raise KeyError("the dict is empty")
        key = self._key_at(len(self) - 1)
        return key, self._take(key)

    def clear(self) -> None:
        while self:
            del self[self._key_at(len(self) - 1)]

    def update(self, other: Any) -> None:
        self._put_all(other)

    def _put_all(self, other: Any) -> None:
        if isinstance(other, Mapping):
            for key, value in other.items():
                self[key] = value
        else:
            for key, value in other:
                self[key] = value

    def _count_all(self, other: Any, sign: int) -> None:
        if isinstance(other, Mapping):
            for key, count in other.items():
                self[key] += sign * count
        else:
            for key in other:
                self[key] += sign

    def copy(self) -> Any:
        return dict(self)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        return len(self) == len(other) and all(
            key in other and other[key] == value for key, value in self.items()
        )

    def __or__(self, other: Any) -> Any:
        both = self.copy()
        both.update(other)
        return both

    def __ror__(self, other: Any) -> Any:
        return dict(other) | dict(self)

    def __ior__(self, other: Any) -> Any:
        self._put_all(other)
        return self

    def __reversed__(self) -> Any:
        return reversed(list(self))

    def __repr__(self) -> str:
        return repr(self.copy())


class CounterMethods(DictMethods):
    def update(self, other: Any) -> None:
        self._count_all(other, 1)

    def subtract(self, other: Any) -> None:
        self._count_all(other, -1)

    def total(self) -> Any:
        return sum(self.values())

    def elements(self) -> list[Any]:
        return [key for key, count in self.items() for _ in range(count)]

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        ranked = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        if n is None:
            return ranked
        return ranked[: max(n, 0)]

    def copy(self) -> Any:
        return Counter(self)

    def _keep_positive(self) -> Any:
        for place in range(len(self) - 1, -1, -1):
            if not self._value_at(place) > 0:
                del self[self._key_at(place)]
        return self

    def __iadd__(self, other: Any) -> Any:
        self._count_all(other, 1)
        return self._keep_positive()

    def __isub__(self, other: Any) -> Any:
        self._count_all(other, -1)
        return self._keep_positive()

    def __ior__(self, other: Any) -> Any:
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self._keep_positive()

    def __iand__(self, other: Any) -> Any:
        for key, count in self.items():
            if other[key] < count:
                self[key] = other[key]
        return self._keep_positive()

    def __add__(self, other: Any) -> Any:
        result = Counter(self)
        result += other
        return result

    def __sub__(self, other: Any) -> Any:
        result = Counter(self)
        result -= other
        return result

    def __or__(self, other: Any) -> Any:
        result = Counter(self)
        result |= other
        return result

    def __and__(self, other: Any) -> Any:
        result = Counter(self)
        result &= other
        return result

    def __pos__(self) -> Any:
        return Counter({key: count for key, count in self.items() if count > 0})

    def __neg__(self) -> Any:
        return Counter({key: -count for key, count in self.items() if count < 0})

    def __radd__(self, other: Any) -> Any:
        return other + Counter(self)

    def __rsub__(self, other: Any) -> Any:
        return other - Counter(self)

    def __ror__(self, other: Any) -> Any:
        return other | Counter(self)

    def __rand__(self, other: Any) -> Any:
        return other & Counter(self)

    def __eq__(self, other: Any) -> Any:
        if isinstance(other, COUNTERS):
            return self <= other and self >= other
        return dict(self) == other

    def __le__(self, other: Any) -> bool:
        return all(count <= other[key] for key, count in self.items()) and all(
            self[key] <= count for key, count in other.items()
        )

    def __lt__(self, other: Any) -> Any:
        return self <= other and self != other

    def __ge__(self, other: Any) -> bool:
        return all(count >= other[key] for key, count in self.items()) and all(
            self[key] >= count for key, count in other.items()
        )

    def __gt__(self, other: Any) -> Any:
        return self >= other and self != other


class HasFactory:
    """Marks the dicts that insert a key when it is read, as a `defaultdict` does."""


class ExactDict:
    """Marks what is a plain `dict` in Python, which a set reads in a way of its own."""

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __contains__(self, key: object) -> bool: ...


COUNTERS = (Counter, CounterMethods)
INSERTING = (defaultdict, HasFactory)


class DictField(DictMethods, Record):
    """The keys in their order, and each one's value in the slot of the same number.

    A slot that no key has holds a new value: zero, an empty list, or a record's defaults.
    """

    _keys: Any
    _values: Any
    _missing: int
    HAS_ZERO: ClassVar[bool]  # Whether a value of 0 or None can stand for "none yet".
    HOLDS_PLACES: ClassVar[bool]  # Whether a value is changed in place, as a list is.

    def _slot_of(self, key: Any) -> int:
        """Where a key's value is, or -1."""
        for slot, other in enumerate(self._keys):
            if other == key:
                return slot
        return -1

    def _free_slot(self, key: Any) -> int:
        return len(self._keys)

    def _add(self, key: Any) -> int:
        self._keys.append(key)
        return len(self._keys) - 1

    def _drop(self, slot: int) -> None:
        self._keys.pop(slot)
        for place in range(slot, len(self._keys)):
            self._values[place] = self._values[place + 1]
        reset_item(self._values, len(self._keys))

    def __len__(self) -> int:
        return len(self._keys)

    def _key_at(self, place: int) -> Any:
        return self._keys[place]

    def _value_at(self, place: int) -> Any:
        return self._values[place]

    def __contains__(self, key: object) -> bool:
        return self._slot_of(key) >= 0

    def __getitem__(self, key: Any) -> Any:
        slot = self._slot_of(key)
        if slot < 0:
            slot = self._slot_for_missing(key)
        return self._values[slot]

    def _slot_for_missing(self, key: Any) -> int:
        seldom_called()
        is_new = self._missing == NEVER_ASSIGNED
        if self._missing == COUNTS or (is_new and self.HAS_ZERO):
            return self._free_slot(key)
        if self._missing == INSERTS or (is_new and self.HOLDS_PLACES):
            return thawed(self)._add(key)
        raise KeyError(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        slot = self._slot_of(key)
        if slot < 0:
            slot = self._add(key)
        self._values[slot] = value

    def __delitem__(self, key: Any) -> None:
        slot = self._slot_of(key)
        if slot >= 0:
            self._drop(slot)
        elif self._missing != COUNTS and not isinstance(self, CounterMethods):
            raise KeyError(key)

    def get(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            return default
        if isinstance(default, list) and isinstance(self, ExactDict):
            return list(self[key])  # A constant's list, in the type of the default.
        return self[key]

    def _take(self, key: Any) -> Any:
        value = detached(self[key])
        del self[key]
        return value

    def update(self, other: Any) -> None:
        if self._missing == COUNTS:
            raise TypeError("this field was given a Counter, so declare it as Counter[...]")
        self._put_all(other)

    def _assign(self, other: Any) -> None:
        if not isinstance(other, Mapping):
            raise TypeError(f"a dict belongs here, not a {type(other).__name__}")
        self.clear()
        self._put_all(other)
        if isinstance(self, CounterMethods):
            self._missing = NEVER_ASSIGNED
        elif isinstance(self, HasFactory) or isinstance(other, INSERTING):
            self._missing = INSERTS
        else:
            self._missing = COUNTS if isinstance(other, COUNTERS) else RAISES


class DictByEnum(DictField):
    """Each member has its own slot, so nothing is searched."""

    _has: Any
    LOWEST: ClassVar[int]

    def _slot_of(self, key: Any) -> int:
        if key is None:
            return -1
        slot: int = key - self.LOWEST
        return slot if 0 <= slot < len(self._has) and self._has[slot] else -1

    def __getitem__(self, key: Any) -> Any:
        slot = key - self.LOWEST
        if not (0 <= slot < len(self._has) and self._has[slot]):
            self._slot_for_missing(key)
        return self._values[slot]

    def _free_slot(self, key: Any) -> int:
        slot: int = key - self.LOWEST
        if not 0 <= slot < len(self._has):
            raise KeyError(key)
        return slot

    def _add(self, key: Any) -> int:
        slot = self._free_slot(key)
        self._has[slot] = True
        self._keys.append(key)
        return slot

    def _drop(self, slot: int) -> None:
        self._keys.pop(self._keys.index(slot + self.LOWEST))
        self._has[slot] = False
        reset_item(self._values, slot)

    def _value_at(self, place: int) -> Any:
        return self._values[self._keys[place] - self.LOWEST]

    def clear(self) -> None:
        for key in self._keys:
            self._has[key - self.LOWEST] = False
            reset_item(self._values, key - self.LOWEST)
        resize(self._keys, 0)
