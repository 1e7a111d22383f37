"""The mark for a secret that some seats get to see."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

SEEN_IF_BITS = 63  # Each test has a bit of one whole number for each owner.


@dataclass(frozen=True)
class SeenIf:
    """Marks a secret that a seat also sees while `test(state, viewer, owner)` is true."""

    test: Callable[[Any, int, int], object]
