"""Sets that a compiled function makes.

They are hash tables that grow and probe exactly as CPython's do, so that a loop over one goes in
the same order in both modes.
"""

from typing import Any

from simulate.compiler.containers.dicts import as_key, new_like
from simulate.records.declare import Record
from simulate.records.dicts import ExactDict
from simulate.records.sets import SetQueries

UNUSED, ACTIVE, REMOVED = range(3)
SMALLEST, LINEAR_PROBES, LARGE = 8, 9, 50_000
LOW_59_BITS = (1 << 59) - 1


def refill(slots: list[Any], size: int) -> None:
    """Stands in compiled code for making a list that many items of zero bytes."""


def new_set(like: Any) -> Any:
    """Stands in compiled code for an empty set that can hold the keys of another."""


class LocalFrozenSet(SetQueries):
    _items: list[tuple[int, Any]]
    _used: int
    _fill: int  # The slots that are in use, or once were.

    def __len__(self) -> int:
        return self._used

    def _stamp(self) -> int:
        return self._used

    def _after(self, place: int) -> int:
        for later in range(place + 1, len(self._items)):
            if self._items[later][0] == ACTIVE:
                return later
        return -1

    def _key_at(self, place: int) -> Any:
        return self._items[place][1]

    def _slot_for(self, key: Any) -> int:
        """The slot that holds a key, or else the one that it would be put in."""
        slots, perturbation, free = self._items, hash(key), -1
        mask = len(slots) - 1
        start = perturbation & mask
        while True:
            for slot in range(start, start + 1 + LINEAR_PROBES * (start + LINEAR_PROBES <= mask)):
                state, other = slots[slot]
                if state == UNUSED:
                    return slot if free < 0 else free
                if state == REMOVED:
                    free = slot
                elif other == key:
                    return slot
            perturbation = perturbation >> 5 & LOW_59_BITS
            start = (start * 5 + 1 + perturbation) & mask

    def __contains__(self, key: object) -> bool:
        return self._items[self._slot_for(key)][0] == ACTIVE

    def _put(self, key: Any) -> None:
        slot = self._slot_for(key)
        state = self._items[slot][0]
        if state != ACTIVE:
            self._items[slot] = ACTIVE, as_key(self, key)
            self._used += 1
            self._fill += state == UNUSED

    def _resize(self, least: int) -> None:
        keys, size = list(self), SMALLEST
        while size <= least:
            size *= 2
        refill(self._items, size)
        self._used = self._fill = 0
        for key in keys:
            self._put(key)

    def _add(self, key: Any) -> None:
        fill = self._fill
        self._put(key)
        if self._fill > fill and self._fill * 5 >= (len(self._items) - 1) * 3:
            self._resize(self._used * (2 if self._used > LARGE else 4))

    def _discard(self, key: Any) -> None:
        slot = self._slot_for(key)
        if self._items[slot][0] == ACTIVE:
            self._items[slot] = REMOVED, self._items[slot][1]
            self._used -= 1

    def _make_room(self, more: int) -> None:
        if (self._fill + more) * 5 >= (len(self._items) - 1) * 3:
            self._resize((self._used + more) * 2)

    def _add_all(self, other: Any) -> None:
        if isinstance(other, ConstantSet):
            self._add_all(other._table())
        elif isinstance(other, LocalFrozenSet):
            if other:
                self._make_room(len(other))
            is_alike = len(self._items) == len(other._items) and other._fill == other._used
            if is_alike and not self._fill:
                for slot, (state, key) in enumerate(other._items):
                    self._items[slot] = state, as_key(self, key)
                self._used = self._fill = other._used
            else:
                for key in other:
                    self._add(key)
        else:
            if isinstance(other, ExactDict):
                self._make_room(len(other))
            for key in other:
                self._add(key)

    def _discard_all(self, other: Any) -> None:
        for key in list(other):
            self._discard(key)
        if self._fill - self._used > (len(self._items) - 1) // 4:
            self._resize(self._used * (2 if self._used > LARGE else 4))

    def copy(self) -> Any:
        twin = new_like(self)
        twin._add_all(self)
        return twin

    def union(self, other: Any) -> Any:
        both = self.copy()
        both._add_all(other)
        return both

    def intersection(self, other: Any) -> Any:
        if isinstance(other, ConstantSet):
            return self.intersection(other._table())
        common = new_like(self)
        if isinstance(other, LocalFrozenSet):
            if same_table(self, other):
                return self.copy()
            if len(other) > len(self):
                common._add_all([key for key in self if key in other])
                return common
        common._add_all([key for key in other if key in self])
        return common

    def difference(self, other: Any) -> Any:
        if isinstance(other, ConstantSet):
            return self.difference(other._table())
        if isinstance(other, LocalFrozenSet | ExactDict) and len(self) >> 2 <= len(other):
            rest = new_like(self)
            rest._add_all([key for key in self if key not in other])
            return rest
        rest = self.copy()
        rest._discard_all(other)
        return rest

    def __or__(self, other: Any) -> Any:
        both = self.copy()
        if not same_table(self, other):
            both._add_all(_as_table(other))
        return both

    def __and__(self, other: Any) -> Any:
        return self.intersection(_as_table(other))

    def __sub__(self, other: Any) -> Any:
        return self.difference(_as_table(other))


def same_table(first: Any, second: Any) -> bool:
    """Stands in compiled code for `first is second`."""
    raise NotImplementedError


def _as_table(other: Any) -> Any:
    """An operand as a hash table. In Python, a field makes one of itself."""
    if isinstance(other, ConstantSet):
        return other._table()
    return other if isinstance(other, LocalFrozenSet) else set(other)


class LocalSet(LocalFrozenSet):
    _finger: int  # Where `pop` goes on from.

    add = LocalFrozenSet._add
    discard = LocalFrozenSet._discard
    update = LocalFrozenSet._add_all

    def difference_update(self, other: Any) -> None:
        if same_table(self, other):
            self.clear()
        else:
            self._discard_all(other)

    def intersection_update(self, other: Any) -> None:
        common = self.intersection(other)
        self._items.clear()
        self._items.extend(common._items)
        self._used, self._fill = common._used, common._fill

    def remove(self, key: Any) -> None:
        if key not in self:
            raise KeyError(key)
        self._discard(key)

    def pop(self) -> Any:
        if not self:
            raise KeyError("the set is empty")
        slot = self._after((self._finger & len(self._items) - 1) - 1)
        slot = slot if slot >= 0 else self._after(-1)
        key, self._finger = self._items[slot][1], slot + 1
        self._discard(key)
        return key

    def clear(self) -> None:
        refill(self._items, SMALLEST)
        self._used = self._fill = 0

    def __ior__(self, other: Any) -> Any:
        if not same_table(self, other):
            self._add_all(_as_table(other))
        return self

    def __iand__(self, other: Any) -> Any:
        self.intersection_update(_as_table(other))
        return self

    def __isub__(self, other: Any) -> Any:
        self.difference_update(_as_table(other))
        return self


class ConstantSet(SetQueries, Record):
    """A set at the top of a file: its keys in Python's order, and the slots that they have."""

    _keys: Any
    _slots: Any
    _size: int

    def __len__(self) -> int:
        return len(self._keys)

    def _key_at(self, place: int) -> Any:
        return self._keys[place]

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def _table(self) -> Any:
        table = new_set(self)
        refill(table._items, self._size)
        for slot, key in zip(self._slots, self._keys):  # noqa: B905
            table._items[slot] = ACTIVE, key
        table._used = table._fill = len(self)
        return table

    def copy(self) -> Any:
        return self._table().copy()

    def union(self, other: Any) -> Any:
        return self._table().union(other)

    def intersection(self, other: Any) -> Any:
        return self._table().intersection(other)

    def difference(self, other: Any) -> Any:
        return self._table().difference(other)

    def __or__(self, other: Any) -> Any:
        return self._table() | other

    def __and__(self, other: Any) -> Any:
        return self._table() & other

    def __sub__(self, other: Any) -> Any:
        return self._table() - other
