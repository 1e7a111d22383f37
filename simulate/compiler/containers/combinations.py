"""What `itertools` makes, as generators. Each reads its arguments at once, as `itertools` does."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

# Where each place of a selection starts, given the place before it.
FIRST = {
    itertools.combinations: "{0} + 1",
    itertools.combinations_with_replacement: "{0}",
    itertools.permutations: "0",
}
LONGEST = 8  # Up to this length, a selection of a constant length is nested loops.


def _made(source: str) -> Any:
    scope: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, "<evenhand itertools>", "exec"), scope)
    return scope["start"]


@cache
def selections_of(function: Any, length: int) -> Any:
    """`combinations` or its like for one length, whose tuples are as cheap as any."""
    lines, places = ["def each(pool):"], [f"at{depth}" for depth in range(length)]
    for depth, place in enumerate(places):
        first = FIRST[function].format(places[depth - 1]) if depth else "0"
        lines.append(f"{' ' * (depth + 1)}for {place} in range({first}, len(pool)):")
        for other in places[:depth] if function is itertools.permutations else ():
            lines.append(f"{' ' * (depth + 2)}if {place} == {other}: continue")
    lines.append(f"{' ' * (length + 1)}yield {''.join(f'pool[{place}], ' for place in places)}")
    return _made("\n".join([*lines, "def start(iterable, r): return each(list(iterable))"]))


@cache
def product_of(count: int, repeat: int) -> Any:
    """`product` of so many iterables."""
    pools = [f"pool{number}" for number in range(count)]
    lines = [f"def each({', '.join(pools)}):"]
    lines += [f"{' ' * (at + 1)}for item{at} in {pool}:" for at, pool in enumerate(pools * repeat)]
    items = "".join(f"item{at}, " for at in range(count * repeat))
    lines.append(f"{' ' * (count * repeat + 1)}yield {items}")
    listed = ", ".join(f"list({pool})" for pool in pools)
    return _made(
        "\n".join([*lines, f"def start({', '.join(pools)}, repeat=1): return each({listed})"])
    )


def _selections(pool: list[Any], length: int, gap: int) -> Iterator[tuple[Any, ...]]:
    """Each choice of places that rise by at least `gap`."""
    places = [gap * depth for depth in range(length)]
    if length and places[-1] >= len(pool):
        return
    chosen = [pool[place] for place in places]
    while True:
        yield tuple(chosen)
        depth = length - 1
        while depth >= 0 and places[depth] == len(pool) - 1 - gap * (length - 1 - depth):
            depth -= 1
        if depth < 0:
            return
        first = places[depth] + 1
        for later in range(depth, length):
            places[later] = first + gap * (later - depth)
            chosen[later] = pool[places[later]]


def _checked(length: int) -> int:
    if length < 0:
        raise ValueError("the length is below 0")
    return length + 0


def combinations(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    return _selections(list(iterable), _checked(r), 1)


def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Iterator[tuple[Any, ...]]:
    return _selections(list(iterable), _checked(r), 0)


def _orders(pool: list[Any], length: int) -> Iterator[tuple[Any, ...]]:
    places, place = [0][:0], 0
    while length <= len(pool):
        if len(places) == length:
            yield tuple([pool[at] for at in places])
            place = len(pool)
        while place in places:
            place += 1
        if place < len(pool):
            places.append(place)
            place = 0
        elif places:
            place = places.pop() + 1
        else:
            return


def permutations(iterable: Iterable[Any], r: int | None = None) -> Iterator[tuple[Any, ...]]:
    pool = list(iterable)
    if r is None:
        return _orders(pool, len(pool))
    return _orders(pool, _checked(r))


def _products(pools: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    places, depth = [0] * len(pools), 0 if all(pools) else -1
    while depth >= 0:
        yield tuple([pools[at][places[at]] for at in range(len(pools))])
        depth = len(pools) - 1
        while depth >= 0 and places[depth] == len(pools[depth]) - 1:
            places[depth] = 0
            depth -= 1
        if depth >= 0:
            places[depth] += 1


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    return product_of_all(iterables, repeat)


def product_of_all(iterables: Iterable[Any], repeat: int = 1) -> Iterator[tuple[Any, ...]]:
    """`product(*iterables)`."""
    return _products([list(items) for items in iterables] * _checked(repeat))


def zip_of_all(iterables: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    """`zip(*iterables)`."""
    return _columns(list(iterables))


def _columns(rows: list[Any]) -> Iterator[tuple[Any, ...]]:
    place = 0
    while rows and all(place < len(row) for row in rows):
        yield tuple([row[place] for row in rows])
        place += 1


@cache
def chain_of(count: int) -> Any:
    """`chain` of so many iterables."""
    names = [f"items{number}" for number in range(count)]
    loops = "".join(f"\n for item in {name}: yield item" for name in names)
    return _made(f"def start({', '.join(names)}):{loops}")


def chain_of_all(iterables: Iterable[Any]) -> Iterator[Any]:
    for items in iterables:
        yield from items


def accumulate(iterable: Iterable[Any]) -> Iterator[Any]:
    total = 0
    for item in iterable:
        total = total + item
        yield total


def pairwise(iterable: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    has_begun = False
    for item in iterable:
        if has_begun:
            yield before, item  # type: ignore[has-type]  # noqa: F821
        before, has_begun = item, True  # noqa: F841
