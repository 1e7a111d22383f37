"""The engine's columns as the two tables that users and reports get. Nothing is copied."""

from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reports.stats.setting import UNFINISHED
from simulate.errors import PlayError
from simulate.model.table import UNFINISHED as CUT_OFF
from simulate.play.columns import Columns
from simulate.play.match import Match
from simulate.values import plain


class Tables(NamedTuple):
    games: pd.DataFrame
    seats: pd.DataFrame


def tables_of(match: Match, columns: Columns) -> Tables:
    arrays, layout = columns.arrays, match.variant.layout
    ends = _names(match.variant.game.ends) | {CUT_OFF: UNFINISHED}
    games: dict[str, Any] = {name: arrays[name] for name in ("game", "deal", "turns")}
    games["end"] = _categories(arrays["end"], ends)
    if games["end"].codes.min(initial=0) < 0:
        raise PlayError("The game finished with an end that is not one of its `ends`.")
    games |= {place.name: row for place, row in zip(layout.metrics, arrays["metrics"], strict=True)}
    seats: dict[str, Any] = {
        "game": arrays["seat_game"],
        "seat": arrays["seat"],
        "player": pd.Categorical.from_codes(
            arrays["player"], dtype=_category_type(*match.names), validate=False
        ),
        "win": arrays["win"],
        "score": arrays["score"],
    }
    seats |= dict(zip(layout.seat_metrics, arrays["seat_metrics"], strict=True))
    for label, row in zip(layout.labels.values(), arrays["labels"], strict=True):
        seats[label.name] = _categories(row, label.values)
    return Tables(pd.DataFrame(games, copy=False), pd.DataFrame(seats, copy=False))


def _names(enum: type[IntEnum]) -> dict[int, str]:
    return {int(member): plain(member) for member in enum}


def _categories(values: NDArray[Any], names: dict[int, str]) -> Any:
    """A value that has no name is missing."""
    codes = np.full(1 << 8 * values.itemsize, -1, values.dtype)
    codes[list(names)] = np.arange(len(names))
    dtype = _category_type(*names.values())
    return pd.Categorical.from_codes(codes.take(values), dtype=dtype, validate=False)


@lru_cache
def _category_type(*names: str) -> pd.CategoricalDtype:
    # Kept, as making one is much of what a sweep spends on a point besides its games.
    return pd.CategoricalDtype(list(names))
