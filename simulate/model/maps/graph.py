"""A map or a grid as a field of the rules. All of its methods compile."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from simulate.errors import InputError
from simulate.records.components import Component, is_component
from simulate.records.declare import Array, Frozen, Int32, Shared

NO_PATH = 1_000_000_000
"""The distance to a place that cannot be reached. It is more than any other."""
NO_CELL = -1
SHARED: Any = Shared

P = TypeVar("P", bound=Component)
if TYPE_CHECKING:
    import typing_extensions

    L = typing_extensions.TypeVar("L", bound=Component, default=P)
else:
    L = TypeVar("L", bound=Component)


class Map(Frozen, Generic[P, L]):
    """`Map[Place, Route]` links the places that each route names, both ways.

    `Map[Place]` links each place to those in its `list[Place]` column. It has no table of links,
    so wherever a method speaks of a link, that is the place being entered.
    """

    TABLES: ClassVar[tuple[type, ...]] = ()

    if TYPE_CHECKING:  # `_of_tables` adds these.
        _places: Shared[P]
        _neighbours: Shared[Shared[P]]
        _links: Shared[Shared[L]]
    _far_ends: Shared[Shared[int]]  # Where each of a place's links leads.
    _steps: Shared[Int32]  # From each place to each.

    if not TYPE_CHECKING:

        def __class_getitem__(cls, tables: Any) -> Any:
            tables = tables if isinstance(tables, tuple) else (tables,)
            is_generic = tables[0] is Any or isinstance(tables[0], TypeVar)
            return cls if is_generic else _of_tables(cls, tables)

    def neighbours(self, place: P) -> Array[P]:
        """The places one link away, each once, in the order of their table."""
        return self._neighbours[place]

    def links(self, place: P) -> Array[L]:
        """The links that meet at a place."""
        return self._links[place]

    def joined(self, start: P, end: P, test: Callable[[L], object] | None = None) -> bool:
        """Whether there is a way from one place to the other, by links that pass the test."""
        if test is None:
            return self.distance(start, end) != NO_PATH
        goal = self._places[end] + 0
        return self._spread(start, test, goal)[-1] == goal

    def reached(self, start: P, test: Callable[[L], object] | None = None) -> list[P]:
        """The start, and then each place that is joined to it, the nearest first."""
        return [self._places[place] for place in self._spread(start, test, -1)]

    def distance(
        self,
        start: P,
        end: P,
        test: Callable[[L], object] | None = None,
        length: Callable[[L], int] | None = None,
    ) -> int:
        """The shortest way by links that pass the test, or NO_PATH. By default a link counts 1."""
        if test is None:  # noqa: SIM102 (the compiler settles each of these alone)
            if length is None:
                return self._steps[self._places[start] * len(self._places) + self._places[end]]
        return self.distances(start, test, length)[self._places[end]]

    def distances(
        self,
        start: P,
        test: Callable[[L], object] | None = None,
        length: Callable[[L], int] | None = None,
    ) -> list[int]:
        """The distance to every place, in a list that a place indexes."""
        return self._search(start, test, length)[0]

    def path(
        self,
        start: P,
        end: P,
        test: Callable[[L], object] | None = None,
        length: Callable[[L], int] | None = None,
    ) -> list[L]:
        """The links of one shortest way, in order. It is empty if there is no way."""
        _, came_from, came_by = self._search(start, test, length)
        links, place = [], self._places[end] + 0
        while came_from[place] >= 0:
            links.append(self._links[came_from[place]][came_by[place]])
            place = came_from[place]
        return links[::-1]

    def _spread(self, start: P, test: Any, goal: int) -> list[int]:
        """The places met in a breadth-first search, which stops at the goal."""
        met, is_met = [self._places[start] + 0], [False] * len(self._places)
        is_met[start], done = True, 0
        while done < len(met) and met[-1] != goal:
            links = self._links[met[done]]
            for number, there in enumerate(self._far_ends[met[done]]):
                if not is_met[there] and _passes(test, links[number]):
                    is_met[there] = True
                    met.append(there)
                    if there == goal:
                        break
            done += 1
        return met

    def _search(self, start: P, test: Any, length: Any) -> tuple[list[int], list[int], list[int]]:
        """Bellman and Ford's search with a queue, which is breadth-first where all links count 1.

        For each place it gives the distance, the place before, and which of that one's links.
        """
        size = len(self._places)
        far, came_from, came_by = [NO_PATH] * size, [-1] * size, [0] * size
        queue, is_queued = [self._places[start] + 0], [False] * size
        far[start], done = 0, 0
        while done < len(queue):
            here, done = queue[done], done + 1
            is_queued[here], links = False, self._links[here]
            for number, there in enumerate(self._far_ends[here]):
                if far[here] < far[there] and _passes(test, links[number]):
                    total = far[here] + _length_of(length, links[number])
                    if total < far[there]:
                        far[there], came_from[there], came_by[there] = total, here, number
                        if not is_queued[there]:
                            is_queued[there] = True
                            queue.append(there)
        return far, came_from, came_by


def _passes(test: Any, link: Any) -> bool:
    if test is None:
        return True
    return bool(test(link))


def _length_of(length: Any, link: Any) -> int:
    if length is None:
        return 1
    found: int = length(link)
    if not 0 <= found == int(found):
        raise ValueError("the length of a link is a whole number, 0 or more")
    return int(found)


class Grid(Map[P, P]):
    """A map whose places have a `row` and a `column`, and are linked to those beside them."""

    _cells: Shared[int]  # Row by row, over the smallest rectangle that holds them all.
    _first_row: int
    _first_column: int
    _width: int

    def at(self, row: int, column: int) -> P | None:
        """The cell there, or None if that is off the board."""
        down, along = row - self._first_row, column - self._first_column
        if not (0 <= along < self._width and 0 <= down * self._width < len(self._cells)):
            return None
        cell = self._cells[down * self._width + along]
        return None if cell == NO_CELL else self._places[cell]


class SquareGrid(Grid[P]):
    """Square cells, each linked to the four that share a side with it."""


class DiagonalGrid(Grid[P]):
    """Square cells, each linked to the eight around it."""


class HexGrid(Grid[P]):
    """Hexagons in rows. Each odd row lies half a cell to the right."""


@cache
def _of_tables(base: type, tables: tuple[Any, ...]) -> type:
    """The record of a map with these tables, so that its methods give their rows."""
    most = 1 if issubclass(base, Grid) else 2
    if len(tables) > most or not all(map(is_component, tables)):
        form = "Map[Place, Route] or Map[Place]" if most == 2 else f"{base.__name__}[Cell]"
        raise InputError(f"Write {form}, with the Component classes of the rules' tables.")
    place, link = tables[0], tables[-1]
    hints = {
        "_places": SHARED[place],
        "_neighbours": SHARED[SHARED[place]],
        "_links": SHARED[SHARED[link]],
    }
    return type(base.__name__, (base,), {"__annotations__": hints, "TABLES": tables})
