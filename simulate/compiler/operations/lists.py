"""Lists that a function makes: the parts where Numba's are slow, or do not do as Python does."""

import operator
from collections.abc import Iterable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.cpython import slicing
from numba.cpython.listobj import ListInstance

from simulate.compiler.containers.sets import refill
from simulate.compiler.operations.joins import holds, item_of, joined
from simulate.compiler.operations.kinds import ListType, is_whole
from simulate.compiler.operations.memory import I64, Memory
from simulate.compiler.operations.registry import Operation, numbas, operation
from simulate.compiler.runtime import LEAST_ROOM
from simulate.records.lists import ListField

# A list that grows for ever would use up the memory before its loop was overdue.
LONGEST_LIST = 1 << 26
LIST_HEAD = 24  # Its length, its room and a flag.


def opened(memory: Memory, kind: Any, items: Any) -> Any:
    return ListInstance(memory.context, memory.builder, kind, items)


def new_list(memory: Memory, kind: Any, length: int = 0) -> Any:
    """A list of so many items of zero bytes."""
    made = ListInstance.allocate(memory.context, memory.builder, kind, length)
    made.size = I64(length)
    made._payload.allocated = I64(max(length, (LEAST_ROOM - LIST_HEAD) // max(made._itemsize, 1)))
    return made


def check_holds(wanted: Any, given: Any) -> None:
    if not holds(wanted, given):
        raise TypingError(f"{given} would be cut down to {wanted}")


def append(items: list[Any], item: Any) -> None:
    """Stands in compiled code for `items.append(item)`."""


@operation(append, takes_none=True)
def appending(key: Any, kind: Any, given: Any) -> Any:
    def emit(memory: Memory, items: Any, item: Any) -> None:
        builder, held = memory.builder, opened(memory, kind, items)
        size = held.size
        longer = builder.add(size, I64(1))
        with builder.if_then(builder.icmp_signed(">=", size, held._payload.allocated), False):
            memory.refuse(builder.icmp_signed(">", size, I64(LONGEST_LIST)))
            held.resize(longer)
        held.size = longer
        held.inititem(size, memory.cast(item, given, kind.dtype))

    check_holds(kind.dtype, given)
    return Operation(types.none, emit)


@operation(operator.setitem, takes_none=True)
def assignment(key: Any, kind: Any, index: Any, given: Any) -> Any:
    def emit(memory: Memory, items: Any, place: Any, item: Any) -> None:
        held = opened(memory, kind, items)
        place = held.fix_index(memory.whole(index, place))
        memory.refuse(memory.builder.icmp_unsigned(">=", place, held.size), IndexError)
        item, old = memory.cast(item, given, kind.dtype), held.getitem(place)
        held.inititem(place, item)
        held.decref_value(old)

    if isinstance(index, types.SliceType) and not index.has_step:
        is_field = isinstance(kind, ListType) and kind.cls is ListField
        return ListField._assign_slice if is_field else isinstance(kind, types.List) and _replace
    if not (isinstance(kind, types.List) and is_whole(getattr(index, "type", index))):
        return None
    check_holds(kind.dtype, given)
    return Operation(types.none, emit)


def bounds_of(run: slice, length: int) -> tuple[int, int]:
    """Stands in compiled code for `run.indices(length)[:2]`."""
    raise NotImplementedError


@operation(bounds_of)
def bounds(key: Any, kind: Any, length: Any) -> Any:
    def emit(memory: Memory, value: Any, size: Any) -> Any:
        run = memory.context.make_helper(memory.builder, kind, value)
        slicing.fix_slice(memory.builder, run, size)
        return memory.context.make_tuple(memory.builder, pair, [run.start, run.stop])

    pair = types.UniTuple(types.int64, 2)
    return Operation(pair, emit)


@operation(slice)
def slicer(key: Any, *kinds: Any) -> Any:
    """Numba's takes no member of an enum."""
    taken = tuple(types.int64 if is_whole(kind) else kind for kind in kinds)
    result = types.slice3_type if len(kinds) == 3 else types.slice2_type
    is_plain = all(one in (types.int64, types.none) for one in taken)
    return taken != kinds and is_plain and numbas(slice, result, kinds, taken)


@operation(refill)
def refilling(key: Any, kind: Any, length: Any) -> Any:
    def emit(memory: Memory, items: Any, size: Any) -> None:
        held = opened(memory, kind, items)
        _empty(memory, held)
        held.resize(size)
        held.zfill(I64(0), size)

    return Operation(types.none, emit)


def _empty(memory: Memory, held: Any) -> None:
    with cgutils.for_range(memory.builder, held.size) as loop:
        held.decref_value(held.getitem(loop.index))
    held.size = I64(0)


def _replace(items: list[Any], run: slice, given: Iterable[Any]) -> None:
    start, stop = bounds_of(run, len(items))
    new, rest = list(given), items[max(start, stop) :]
    while len(items) > start:
        items.pop()
    extend(items, new)
    extend(items, rest)


def delete_run(items: list[Any], run: slice) -> None:
    _replace(items, run, items[:0])


def clear(items: list[Any]) -> None:
    refill(items, 0)


def extend(items: list[Any], more: Iterable[Any]) -> None:
    if isinstance(more, list):
        for place in range(len(more)):  # It may be the same list.
            items.append(more[place])
    else:
        for item in more:
            items.append(item)


def insert(items: list[Any], index: int, item: Any) -> None:
    size = len(items)
    at = min(index + 0, size) if index >= 0 else max(index + size, 0)
    items.append(item)
    for place in range(size, at, -1):
        items[place] = items[place - 1]
    items[at] = item


def pop(items: list[Any], index: int = -1) -> Any:
    item = items[index]
    for place in range(index + 0 if index >= 0 else index + len(items), len(items) - 1):
        items[place] = items[place + 1]
    drop_last(items)
    return item


def drop_last(items: list[Any]) -> None:
    """Stands in compiled code for `del items[-1]`, of a list that is not empty."""


@operation(drop_last)
def dropping(key: Any, kind: Any) -> Any:
    def emit(memory: Memory, items: Any) -> None:
        held = opened(memory, kind, items)
        held.size = last = memory.builder.sub(held.size, I64(1))
        held.clear_value(last)

    return Operation(types.none, emit)


def is_python_list(kind: Any) -> bool:
    return isinstance(kind, types.List) or (isinstance(kind, ListType) and kind.cls is ListField)


def filled(result: Any, function: Any, *kinds: Any) -> Operation:
    """A new container, which a plain function is given first, to fill from the arguments."""

    def emit(memory: Memory, *values: Any) -> Any:
        made = memory.empty(result)
        memory.call(function, (result, *kinds), made, *values)
        return made

    return Operation(result, emit)


def _both(items: list[Any], first: Any, second: Any) -> None:
    extend(items, first)
    extend(items, second)


def fill_with(items: list[Any], item: Any, times: int) -> None:
    """Stands in compiled code for `items += [item] * times`, of a list that is empty."""


@operation(fill_with, takes_none=True)
def filling(key: Any, kind: Any, given: Any, count: Any) -> Any:
    def emit(memory: Memory, items: Any, item: Any, times: Any) -> None:
        builder, held, size = (
            memory.builder,
            opened(memory, kind, items),
            memory.whole(count, times),
        )
        memory.refuse(builder.icmp_unsigned(">", size, I64(LONGEST_LIST)))
        with builder.if_then(builder.icmp_signed(">", size, held._payload.allocated), False):
            held.resize(size)
        held.size, first = size, held.data
        item = memory.cast(item, given, kind.dtype)
        with cgutils.for_range(builder, size) as loop:
            at = builder.gep(first, [loop.index])
            memory.context.pack_value(builder, kind.dtype, memory.kept(kind.dtype, item), at)

    return Operation(types.none, emit)


def _repeated(items: list[Any], more: Any, times: int) -> None:
    if len(more) == 1 and times > 0:
        fill_with(items, more[0], times)
    elif more:
        for _ in range(times):
            extend(items, more)


def _repeated_after(items: list[Any], times: int, more: Any) -> None:
    _repeated(items, more, times)


def _extended(items: Any, more: Iterable[Any]) -> Any:
    items.extend(more)
    return items


@operation(list)
def listing(key: Any, kind: Any) -> Any:
    item = item_of(kind)
    if isinstance(kind, types.BaseTuple) and not len(kind):
        return Operation(types.List(item), lambda memory, _: memory.empty(types.List(item)))
    return item is not None and filled(types.List(item), extend, kind)


@operation(operator.add)
def concatenation(key: Any, first: Any, second: Any) -> Any:
    if not (is_python_list(first) and is_python_list(second)):
        return None
    item = joined(item_of(first), item_of(second))
    return item is not None and filled(types.List(item), _both, first, second)


@operation(operator.iadd)
def extension(key: Any, kind: Any, more: Any) -> Any:
    return is_python_list(kind) and _extended


@operation(operator.mul)
def repetition(key: Any, first: Any, second: Any) -> Any:
    if is_python_list(first) and is_whole(second):
        return filled(types.List(item_of(first)), _repeated, first, second)
    if is_whole(first) and is_python_list(second):
        return filled(types.List(item_of(second)), _repeated_after, first, second)
    return None
