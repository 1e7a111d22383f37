"""The words for tables of components: a row, a table, and a field with an item for each row.

A row is a number, its place in its table, so a state holds it as plain bytes. Its cells stay with
the rules.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from simulate.errors import suggest, unknown
from simulate.records.declare import Array, Shared, T
from simulate.records.raw import fail, text_key

TABLE_SLOTS = 256  # In the hash table by which compiled code finds a table's cells.


class Component(int):
    """The base of a table's row, such as a place or a route. Each further field is a column.

    Like a member of an IntEnum, a row is also a number: its place in its table, from 0.
    """

    name: str
    _key: int  # The hash of its name.

    def __new__(cls, *_: object, **__: object) -> Self:
        raise TypeError(
            f"a {cls.__name__} is a row of a table: take it from the rules, by its name or number"
        )

    def check(self) -> None:
        """Raise ValueError if this row makes no sense. The refusal will name it."""

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Component):
            return type(self) is type(other) and int.__eq__(self, other)
        return self.name == other if isinstance(other, str) else int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = int.__hash__

    def __repr__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(self.name, spec)

    def __setattr__(self, name: str, value: object) -> None:
        raise TypeError(
            f"a table cannot be changed during play: keep `{name}` in the state, in a field "
            f"such as `Each[{type(self).__name__}, int]`"
        )

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            hint = suggest(name, vars(self))
            raise AttributeError(f"{type(self).__name__} has no column {name!r}.{hint}")

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return int, (int(self),)


R = TypeVar("R", bound=Component)
Rows = Mapping[type, tuple[Any, ...]]
"""The rows of each of a variant's tables, by their class."""


class Components(Shared[R]):
    """A table, as a field of the rules: `routes: Components[Route] = sheet("routes.csv")`."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int | str) -> R: ...
        @overload
        def __getitem__(self, index: slice) -> Array[R]: ...
        def __getitem__(self, index: int | str | slice) -> Any: ...


class Each(Array[T], Generic[R, T]):
    """An item for each row of a table: `owner: Each[Route, int]`, and then `owner[route]`."""


def is_component(hint: object) -> bool:
    return isinstance(hint, type) and issubclass(hint, Component)


def row_at(rows: Rows, table: type, number: int) -> Any:
    """The row with this number, or just the number if there is no such row."""
    found = rows.get(table, ())
    return found[number] if 0 <= number < len(found) else number


def row_named(rows: Iterable[R], name: str) -> R:
    key = text_key(name)
    for row in rows:
        if row._key == key:
            return row
    fail(_no_such_row, rows, name)
    raise LookupError


def _no_such_row(rows: Iterable[Component], name: str) -> Exception:
    return LookupError(str(unknown("name", name, [row.name for row in rows])))


def table_key(table: type) -> int:
    """What compiled code knows a table by. Shifted, it gives the table's slot."""
    return text_key(table.__name__) % 2**63


def wrong_table(wanted: type, given: type) -> str:
    return f"a {wanted.__name__} belongs here, not a {given.__name__}"
