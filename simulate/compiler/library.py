"""What stands in compiled code for calls of `itertools`, and for those of empty containers."""

import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from typing import Any

from numba import types

from simulate.compiler.containers import combinations
from simulate.compiler.containers.dicts import LocalCounter, LocalDefaultDict, LocalDict
from simulate.compiler.containers.sequences import LocalDeque
from simulate.compiler.containers.sets import LocalFrozenSet, LocalSet
from simulate.compiler.operations.joins import Unknown
from simulate.compiler.operations.kinds import DequeType, DictType, SetType

new = Unknown.new
EMPTY: dict[Any, Callable[[], Any]] = {
    list: lambda: types.List(new()),
    set: lambda: SetType(LocalSet, new()),
    frozenset: lambda: SetType(LocalFrozenSet, new()),
    dict: lambda: DictType(LocalDict, new(), new()),
    Counter: lambda: DictType(LocalCounter, new(), types.int64),
    deque: lambda: DequeType(LocalDeque, new()),
}
FACTORIES = EMPTY | {
    int: lambda: types.int64,
    float: lambda: types.float64,
    bool: lambda: types.boolean,
}


def empty_container(function: Any, given: list[Any]) -> Callable[[], Any] | None:
    """What makes the type of `Counter()`, `defaultdict(list)` and their like.

    `given` has each argument that is a constant, and None for any other.
    """
    if function is defaultdict and len(given) == 1 and isinstance(given[0], type):
        value = FACTORIES.get(given[0])
        return value and (lambda: DictType(LocalDefaultDict, new(), value()))
    return EMPTY.get(function) if isinstance(function, type) and not given else None


def our_form(function: Any, given: list[Any], names: list[str]) -> Any:
    """The plain function to call in place of one of `itertools`."""
    if not isinstance(function, type):
        return None
    last = given[-1] if given and type(given[-1]) is int else 0
    if function in combinations.FIRST:
        if len(given) == 2 and 0 < last <= combinations.LONGEST:
            return combinations.selections_of(function, last)
        return getattr(combinations, function.__name__)
    if function is itertools.product:
        count, repeat = len(given) - len(names), last if names else 1
        is_fixed = 0 < count * repeat <= combinations.LONGEST
        return combinations.product_of(count, repeat) if is_fixed else combinations.product
    if function is itertools.chain:
        return given and combinations.chain_of(len(given))
    is_simple = function in (itertools.pairwise, itertools.accumulate) and len(given) == 1
    return is_simple and getattr(combinations, function.__name__)
