"""Strategies that choose for many games at once, with NumPy."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from simulate.errors import InputError
from simulate.model.strategy import PROVIDED, Strategy
from simulate.play.arrays import Streams, dtype_of, views_of
from simulate.records.raw import wrapping


def batched(function: Callable[..., Any]) -> Strategy:
    """Make a strategy of `function(views, moves, mask, rng)`, which returns an index for each view.

    `moves` is a record array, padded to the longest list, and `mask` says which are real. It may
    also take `rules`, and parameters with defaults.
    """
    arguments = list(inspect.signature(function).parameters.values())
    extras = arguments[4:]
    if len(arguments) < 4 or any(one.name in PROVIDED and one.name != "rules" for one in extras):
        raise InputError(
            "A batch strategy takes (views, moves, mask, rng), and then only `rules` and "
            "parameters with defaults."
        )
    wants_rules = any(one.name == "rules" for one in extras)

    # For a replay, a debugger or a table with Python players, it is asked one view at a time.
    @functools.wraps(function, updated=())
    def alone(view: Any, moves: Any, rng: Any, rules: Any, **settings: Any) -> Any:
        listed = np.array([[tuple(move) for move in moves]], dtype_of(moves._shape.item))
        streams = Streams(np.array([rng._position % 2**64], np.uint64))
        views, mask = (
            views_of(view, view, np.zeros(1, np.int64), rules),
            np.ones(listed.shape, bool),
        )
        settings |= {"rules": rules} if wants_rules else {}
        choices = np.asarray(function(views, listed.view(np.recarray), mask, streams, **settings))
        rng._position = wrapping(int(streams.positions[0]), 0, 0)
        return choices.item() if choices.shape == (1,) else choices

    named = [one.replace(kind=one.KEYWORD_ONLY) for one in extras if one.name != "rules"]
    own = list(inspect.signature(alone, follow_wrapped=False).parameters.values())[:4]
    alone.__signature__ = inspect.Signature(own + named)  # type: ignore[attr-defined]
    return Strategy(alone, getattr(function, "__name__", type(function).__name__), batch=function)
