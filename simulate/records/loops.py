"""Looping over and comparing piles and lists in Python, as Python's own lists do."""

import operator
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

SKIPS: ContextVar[list[tuple[str, int]] | None] = ContextVar("skips", default=None)
"""If set, it is given the file and line of each loop that skips an item, having removed one."""


def live_items(items: Any, item_at: Callable[[int], Any]) -> Iterator[Any]:
    """Each item by its place, however the loop's body changes the sequence."""
    skips, place, seen = SKIPS.get(), 0, list[Any]()
    while place < (length := len(items)):
        item = item_at(place)
        # Read again only after a change, or a long list would take the square of its length.
        if skips is not None and (len(seen) != length or seen[place] != item):
            seen = [item_at(each) for each in range(length)]
        place += 1
        yield item
        # If what was to follow has all moved down, the next step goes past some of it.
        if skips is not None and place < length and (lost := length - len(items)) > 0:
            now = [item_at(later) for later in range(max(0, place - lost), len(items))]
            if now == seen[place:]:
                frame = sys._getframe(1)
                skips.append((frame.f_code.co_filename, frame.f_lineno))


def _comparing(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], Any]:
    def compare(items: Any, other: Any) -> Any:
        is_alike = isinstance(other, LikeList | list)
        return test(list(items), list(other)) if is_alike else NotImplemented

    return compare


class LikeList:
    """Compares by its items, with another of its kind or with a list."""

    __eq__ = _comparing(operator.eq)
    __ne__ = _comparing(operator.ne)
    __lt__ = _comparing(operator.lt)
    __le__ = _comparing(operator.le)
    __gt__ = _comparing(operator.gt)
    __ge__ = _comparing(operator.ge)
    __hash__ = object.__hash__
