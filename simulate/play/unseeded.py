"""Finding where a game or a strategy takes random numbers that do not follow the seed."""

import dis
import linecache
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from types import FunctionType, ModuleType
from typing import Any

from simulate.compiler.definitions import codes_in
from simulate.compiler.reach import functions_reached, reached_by
from simulate.errors import is_engine_file, is_shipped
from simulate.model.game import Game
from simulate.model.strategy import Strategy

HOMES = ("random", "_random", "secrets", "numpy.random")
# These make a generator, which follows whatever seed it is given.
MAKERS = {"default_rng", "Random", "RandomState", "Generator", "PCG64", "SeedSequence"}
NEVER_IN_PLAY = ("describe", "picture")
NOTICE = (
    "These results do not follow the seed, and will differ from run to run. {}, line {}: `{}` "
    "takes its luck from Python or NumPy. Use `state.chance` in the rules, and `rng` in a strategy."
)


def unseeded_draws(game: Game, strategies: Sequence[Strategy]) -> list[str]:
    """A notice for each file of the author's in which play may reach such a draw."""
    hooks = [hook for name, hook in vars(game).items() if name not in NEVER_IN_PLAY]
    players = [(one.code, type(one.function)) for one in strategies if one.function]
    roots = [hook for hook in hooks if isinstance(hook, FunctionType)]
    places: dict[str, int] = {}
    for function in functions_reached(roots, players, game.shape(game.state), game.rules):
        if not (is_engine_file(file := function.__code__.co_filename) or is_shipped(file)):
            for line in _lines_in(function):
                places[file] = min(line, places.get(file, line))
    for strategy in strategies:
        held = getattr(strategy.function, "__dict__", {}).values()
        if any(map(_is_random, held)) and (code := getattr(strategy.code, "__code__", None)):
            places.setdefault(code.co_filename, code.co_firstlineno)
    return [NOTICE.format(*place, linecache.getline(*place).strip()) for place in places.items()]


def _lines_in(function: FunctionType) -> Iterator[int]:
    reached = reached_by(function)
    for code in codes_in(function.__code__):
        steps = [one for one in dis.get_instructions(code) if one.opname not in _IDLE]
        thing: Any = None
        for step, following in pairwise(steps):
            if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
                thing = reached.get(step.argval)
            elif step.opname in _ATTRIBUTES and isinstance(thing, ModuleType):
                thing = getattr(thing, step.argval, None)
            else:
                thing = random if step.opname == "IMPORT_NAME" and step.argval in HOMES else None
            if isinstance(thing, ModuleType) and following.opname in _ATTRIBUTES:
                continue
            is_maker = getattr(thing, "__name__", None) in MAKERS
            if _is_random(thing) and not (is_maker and following.opname != "CALL"):
                yield (step.positions and step.positions.lineno) or code.co_firstlineno


_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")
_IDLE = ("EXTENDED_ARG", "PRECALL", "PUSH_NULL")


def _is_random(thing: Any) -> bool:
    if isinstance(thing, ModuleType):
        home = thing.__name__
    else:
        owner = getattr(thing, "__self__", thing)
        home = getattr(owner, "__module__", None) or type(owner).__module__
    return any(home == one or str(home).startswith(f"{one}.") for one in HOMES)
