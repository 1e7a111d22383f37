"""Built-ins and methods of lists that Numba lacks, or does differently, as plain functions."""

import inspect
import math
import operator
import sys
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from numba import types

from simulate.compiler.operations import lists
from simulate.compiler.operations.fields import bound
from simulate.compiler.operations.joins import is_tuple
from simulate.compiler.operations.kinds import is_list, is_real
from simulate.compiler.operations.memory import Memory
from simulate.compiler.operations.registry import Operation, operation
from simulate.compiler.rewriting import blocks, generators

# Since Python 3.12, `sum` keeps what each addition of floats loses, and adds it at the end.
COMPENSATES = sys.version_info >= (3, 12)
COMPENSATES_WHOLE = sys.version_info >= (3, 14)


def _all(items: Iterable[object]) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _any(items: Iterable[object]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _sum(items: Iterable[float], start: float = 0) -> float:
    total, lost = start, 0.0
    for item in items:
        total, lost = generators.add_to_sum(total, lost, item)
    return generators.end_sum(total, lost)


def _plain_sum(items: Iterable[float], start: float = 0) -> float:
    total = start
    for item in items:
        total = total + item
    return total


def _product(items: Iterable[float]) -> float:
    total: float = 1
    for item in items:
        total *= item
    return total


def _add_plainly(total: float, lost: float, item: float) -> tuple[float, float]:
    return total + item, lost


def _add_floats(total: float, lost: float, item: float) -> tuple[float, float]:
    new = total + item
    return new, lost + ((total - new) + item if abs(total) >= abs(item) else (item - new) + total)


def _end_plainly(total: float, lost: float) -> float:
    return total


def _end_floats(total: float, lost: float) -> float:
    return total + lost if lost and math.isfinite(lost) else total


@operation(generators.add_to_sum)
def add_to_sum(key: Any, total: Any, lost: Any, item: Any) -> Any:
    counts = item == types.float64 or (COMPENSATES_WHOLE and total == types.float64)
    return _add_floats if COMPENSATES and counts else _add_plainly


@operation(generators.end_sum)
def end_sum(key: Any, total: Any, lost: Any) -> Any:
    return _end_floats if COMPENSATES and total == types.float64 else _end_plainly


def _listed(items: Iterable[Any]) -> list[Any]:
    return list(items)


def _least(items: Iterable[Any]) -> Any:
    return min(item for item in items)


def _greatest(items: Iterable[Any]) -> Any:
    return max(item for item in items)


def _least_of(*items: Any) -> Any:
    return min(items)


def _greatest_of(*items: Any) -> Any:
    return max(items)


def _sorted(items: Iterable[Any]) -> list[Any]:
    return sorted(item for item in items)


OF_ITEMS = {
    all: _all,
    any: _any,
    sum: _sum,
    math.prod: _product,
    min: _least,
    max: _greatest,
    sorted: _sorted,
}


@operation(*OF_ITEMS)
def of_items(key: Any, kind: Any, *others: Any) -> Any:
    if others and key in (min, max):
        are_tuples = all(is_tuple(one) for one in (kind, *others))
        return are_tuples and (_least_of if key is min else _greatest_of)
    if len(others) > (key is sum):
        return None
    # NumPy's floats are not Python's own, so `sum` takes no care over them.
    is_plain = isinstance(kind, types.Array) or not all(map(is_real, others))
    return _plain_sum if key is sum and is_plain else OF_ITEMS[key]


def _backwards(numbers: range) -> range:
    last = numbers.start + (len(numbers) - 1) * numbers.step
    return range(last, numbers.start - numbers.step, -numbers.step)


def _flipped(items: Any) -> Any:
    for place in range(len(items) - 1, -1, -1):
        if place >= len(items):
            break
        yield items[place]


@operation(reversed)
def backwards(key: Any, kind: Any) -> Any:
    if isinstance(kind, types.RangeType):
        return _backwards
    return isinstance(kind, types.List) and _flipped


def _itself(items: Any) -> Any:
    return items


@operation(blocks.whole_slice)
def whole_slice(key: Any, kind: Any) -> Any:
    if is_list(kind):
        return _listed
    return (is_tuple(kind) or isinstance(kind, types.Array)) and _itself


@operation(blocks.require)
def require(key: Any, kind: Any) -> Any:
    def emit(memory: Memory, holds: Any) -> None:
        memory.refuse(memory.builder.not_(holds), UnboundLocalError)

    return Operation(types.none, emit)


def _count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def _index(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    raise ValueError("there is no such item")


def _remove(items: list[Any], wanted: Any) -> None:
    items.pop(_index(items, wanted))


def _sort(items: list[Any], key: Any = None, reverse: bool = False) -> None:
    if key is None:
        generators.in_order(items, items.copy(), reverse)
    else:
        generators.in_order(items, [key(item) for item in items], reverse)


def _reverse(items: list[Any]) -> None:
    for place in range(len(items) // 2):
        items[place], items[~place] = items[~place], items[place]


def _delete(items: list[Any], place: int) -> None:
    items.pop(place)


@operation(operator.delitem)
def deletion(key: Any, kind: Any, index: Any) -> Any:
    if isinstance(index, types.SliceType):
        return isinstance(kind, types.List) and not index.has_step and lists.delete_run
    return isinstance(kind, types.List) and _delete


METHODS = {
    "append": lists.append,
    "clear": lists.clear,
    "extend": lists.extend,
    "insert": lists.insert,
    "pop": lists.pop,
    "copy": _listed,
    "count": _count,
    "index": _index,
    "remove": _remove,
    "reverse": _reverse,
    "sort": _sort,
}


@operation(getattr)
def method(key: Any, kind: Any) -> Any:
    if isinstance(kind, types.List) and key[1] in METHODS:
        return bound(METHODS[key[1]], kind)
    if isinstance(kind, types.BaseNamedTuple):
        own = inspect.getattr_static(kind.instance_class, key[1], None)
        if isinstance(own, property):
            return own.fget
        return isinstance(own, FunctionType) and bound(own, kind)
    is_listed = isinstance(kind, types.BaseTuple) and key[1] in ("count", "index")
    return is_listed and bound(METHODS[key[1]], kind)
