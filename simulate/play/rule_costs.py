"""How long a game's own functions take, compiled, estimated from the lines that they run.

Lines are counted and not timed, so that what is planned by them is the same on every machine.
"""

import math
import sys
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from simulate import records
from simulate.model.streams import deal_key
from simulate.model.variant import Variant
from simulate.play.setup import new_moves, new_referee
from simulate.records.raw import scaled, scramble

LINE_NANOSECONDS, BYTE_NANOSECONDS, CARD_NANOSECONDS = 0.7, 0.03, 1.0
MOST_MOVES, MOST_LINES = 200, 200_000
# What these files do in Python is a single instruction when compiled.
UNCOUNTED = (str(Path(records.__file__).parent), sys.prefix, sys.base_prefix, "<frozen")


class RuleCosts(NamedTuple):
    """In rough nanoseconds."""

    listing: float
    applying: float
    measuring: float
    """The `progress`, or else the score, of every seat."""
    copying: float
    """A state, or a view of it."""


class _Enough(BaseException):
    pass


@lru_cache(maxsize=16)
def costs_of(variant: Variant) -> RuleCosts:
    """From the start of one game at random. A fault in the rules is left for play to report."""
    referee, state, moves = new_referee(variant), variant.new_state(), new_moves(variant.game)
    measure = referee.progress if variant.game.progress else referee.score
    measured = 1 if referee.SHARES_PROGRESS else variant.seats
    lines, part, made = [0, 0, 0, 0], 3, 0
    engine = str(Path(records.__file__).parents[1])

    def trace(frame: FrameType, event: str, _: object) -> Callable[..., Any] | None:
        if event == "call":
            file = frame.f_code.co_filename
            is_engine = file.startswith(engine) and not file.startswith(UNCOUNTED[0])
            return trace if is_engine or not file.startswith(UNCOUNTED) else None
        lines[part] += event == "line"
        if lines[part] > MOST_LINES:
            raise _Enough
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        referee.deal(state, deal_key(0, 0))
        while made < MOST_MOVES and not state.over:
            made, part = made + 1, 0
            referee.list_moves(state, moves)
            part = 1
            referee.apply(state, moves[scaled(scramble(made), len(moves))])
            part = 2
            for seat in range(measured if variant.game.progress or variant.game.score else 0):
                measure(state, seat)
    except (_Enough, Exception):
        pass
    finally:
        sys.settrace(earlier)
    # Rounded to steps of about 40%, so that a small edit seldom changes them.
    each = (max(1.0, count / max(made, 1)) for count in lines[:3])
    running = (LINE_NANOSECONDS * 2 ** (round(2 * math.log2(one)) / 2) for one in each)
    copying = variant.layout.size * BYTE_NANOSECONDS + variant.card_count * CARD_NANOSECONDS
    return RuleCosts(*running, copying=copying)  # type: ignore[misc]
