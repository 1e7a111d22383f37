"""Dicts, Counters and defaultdicts that a compiled function makes."""

from typing import Any

from simulate.records.dicts import CounterMethods, DictMethods, ExactDict, HasFactory, Keys

FEW = 8  # So many keys are searched sooner than hashed.


def as_key(keys: Any, key: Any) -> Any:
    """Stands in compiled code for a key in the type that a dict or a set keeps."""


def new_value(mapping: Any) -> Any:
    """Stands in compiled code for a zero or an empty container, of the type of a dict's values."""


def new_like(container: Any) -> Any:
    """Stands in compiled code for an empty container of the same type."""


class LocalMapping(DictMethods):
    """Its entries are in order: a key, a value, and two links of a hash table.

    The first link of entry `b` is the last entry in bucket `b`, and the second link of an entry is
    the one before it in its bucket.
    """

    _items: list[tuple[Any, Any, int, int]]
    _changes: int
    _buckets: int  # A power of two, or 0 while the keys are few.

    def __len__(self) -> int:
        return len(self._items)

    def _stamp(self) -> int:
        return self._changes

    def _key_at(self, place: int) -> Any:
        return self._items[place][0]

    def _value_at(self, place: int) -> Any:
        return self._items[place][1]

    def _place_of(self, key: Any) -> int:
        entries = self._items
        if not self._buckets:
            for place in range(len(entries)):
                if entries[place][0] == key:
                    return place
            return -1
        place = entries[hash(key) & self._buckets - 1][2]
        while place >= 0 and entries[place][0] != key:
            place = entries[place][3]
        return place

    def _link_from(self, first: int) -> None:
        """Put the entries from this one on into their buckets, or all if the buckets change."""
        entries = self._items
        if not first or len(entries) >= 2 * self._buckets:
            first, self._buckets = 0, FEW * (len(entries) > FEW)
            while 0 < 2 * self._buckets <= len(entries):
                self._buckets *= 2
            for place in range(self._buckets):
                entries[place] = entries[place][0], entries[place][1], -1, -1
        for place in range(first, len(entries) if self._buckets else 0):
            bucket = hash(entries[place][0]) & self._buckets - 1
            key, value, before, link = entries[bucket]
            entries[bucket] = key, value, place, link
            key, value, link, _ = entries[place]
            entries[place] = key, value, link, before

    def __contains__(self, key: object) -> bool:
        return self._place_of(key) >= 0

    def __getitem__(self, key: Any) -> Any:
        place = self._place_of(key)
        if place < 0:
            raise KeyError(key)
        return self._items[place][1]

    def __setitem__(self, key: Any, value: Any) -> None:
        entries, place = self._items, self._place_of(key)
        if place >= 0:
            entries[place] = entries[place][0], value, entries[place][2], entries[place][3]
            return
        entries.append((as_key(self, key), value, -1, -1))
        self._changes += 1
        if len(entries) > FEW:
            self._link_from(len(entries) - 1)

    def __delitem__(self, key: Any) -> None:
        place = self._place_of(key)
        if place >= 0:
            self._items.pop(place)
            self._changes += 1
            self._link_from(0)
        elif not isinstance(self, CounterMethods):
            raise KeyError(key)

    def _take(self, key: Any) -> Any:
        value = self[key]
        del self[key]
        return value

    def clear(self) -> None:
        self._changes += len(self)
        self._items.clear()
        self._buckets = 0

    def copy(self) -> Any:
        twin = new_like(self)
        twin._items.extend(self._items)
        twin._buckets = self._buckets
        return twin


class LocalDict(LocalMapping, ExactDict):
    pass


class LocalCounter(LocalMapping, CounterMethods):
    def __getitem__(self, key: Any) -> Any:
        place = self._place_of(key)
        return self._items[place][1] if place >= 0 else new_value(self)


class LocalDefaultDict(LocalMapping, HasFactory):
    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            self[key] = new_value(self)
        return self._items[self._place_of(key)][1]


class KeysOf(Keys):
    """`keys()`, and the base of the other two views. `_items` is the dict."""

    _items: Any

    def __len__(self) -> int:
        return len(self._items)

    def _stamp(self) -> int:
        return self._items._stamp()  # type: ignore[no-any-return]

    def _key_at(self, place: int) -> Any:
        return self._items._key_at(place)

    def __contains__(self, wanted: object) -> bool:
        return any(item == wanted for item in self)


class ValuesOf(KeysOf):
    def _key_at(self, place: int) -> Any:
        return self._items._value_at(place)


class ItemsOf(KeysOf):
    def _key_at(self, place: int) -> Any:
        return self._items._key_at(place), self._items._value_at(place)
