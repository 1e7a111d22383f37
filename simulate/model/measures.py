"""What a game declares for its results: metrics, labels and series."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Metric:
    meaning: str
    missing: float | None = None
    source: bool = False


@dataclass(frozen=True)
class Label:
    meaning: str
    chosen: bool
    side: bool = False


@dataclass(frozen=True)
class ByTurn:
    meaning: str


def metric(meaning: str, *, missing: float | None = None, source: bool = False) -> Any:
    """Make an int or float field of the state, or of each seat, a column of the results.

    For something that may not happen, `missing` is the value that says so. The field starts at
    that value, and a game that ends on it is left out of the average. With `source`, it is one of
    the parts that the score is made of.
    """
    return Metric(meaning, missing, source)


def label(meaning: str = "", *, chosen: bool, side: bool = False) -> Any:
    """Give results by an enum field of each seat. `chosen` says that players pick it.

    With `side`, seats that have the same value are a side, and win as one. The value may be
    secret, and may change in play: the one that a seat has at the end counts.
    """
    return Label(meaning, chosen, side)


def series(meaning: str) -> Any:
    """Follow a number of the state, or of each seat, from turn to turn. A pile gives its size."""
    return ByTurn(meaning)
