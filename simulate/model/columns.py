"""The columns that a card's or a component's class declares, and a sheet's row as its fields."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, IntEnum
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from simulate.decks.cells import items_in
from simulate.decks.schema import COUNT, NAME, REQUIRED, Amounts, Column, Link, Schema
from simulate.errors import InputError
from simulate.model.piles import NO_CARD, CardNumber
from simulate.records.components import is_component
from simulate.records.declare import List, Shared
from simulate.records.shapes import hints_of


class ByName:
    """Marks a column whose cells give a card by its name."""


CardName = Annotated[CardNumber, ByName]
CARDS = Link("cards", "card")
Links = Mapping[type, Link]
"""The table that each class of component is a row of."""
Numbers = Mapping[str, Mapping[str, int]]
"""For each table, the number of each of its names."""

_SEVERAL = (list, set, frozenset, tuple, Sequence, List, Shared)


def column(
    default: object = REQUIRED,
    meaning: str = "",
    low: float | None = None,
    high: float | None = None,
    *,
    parse: Callable[[str], object] | None = None,
    group: bool = False,
    heading: str = "",
    price: bool = False,
) -> Any:
    """Declare a column. With `parse`, the cell is text, and the field holds what it returns.

    With `group`, card strength is given for each of the column's values but its default.
    `heading` is what the sheet calls it, if that is not the field's name. `price` marks what is
    paid for the row, where that is not called `cost`.
    """
    return Column("", str, default, low, high, parse, meaning, group, heading, price)


def columns_of(
    cls: type, links: Links, parsers: Mapping[object, Callable[[str], object]]
) -> tuple[Column, ...]:
    """A column for each field but the name and the count. `parsers` read some types."""
    columns: list[Column] = []
    for name, hint in hints_of(cls).items():
        if name in (NAME.name, COUNT.name, "_key"):
            continue
        parser = next((read for kind, read in parsers.items() if hint is kind), None)
        given = next(
            (vars(base)[name] for base in cls.__mro__ if name in vars(base) and base is not int),
            "" if parser else REQUIRED,
        )
        declared = replace(given if isinstance(given, Column) else column(given), name=name)
        try:
            columns += _columns(replace(declared, parse=parser or declared.parse), hint, links)
        except TypeError as reason:
            raise InputError(
                f"The column {cls.__name__}.{name} cannot be read: {reason}."
            ) from None
    return tuple(columns)


def _columns(declared: Column, hint: Any, links: Links) -> list[Column]:
    if declared.parse:
        return [declared]
    if (
        get_origin(hint) in (Union, UnionType)
        and len(kinds := set(get_args(hint)) - {NoneType}) == 1
    ):
        default = None if declared.required else declared.default
        return _columns(replace(declared, default=default), kinds.pop(), links)
    bare = get_args(hint)[0] if get_origin(hint) is Annotated else hint
    origin, parts = get_origin(bare), get_args(bare)
    if origin in (dict, Counter, defaultdict, Mapping):
        return _parts(declared, *parts)
    if origin in _SEVERAL and (origin is not tuple or parts[1:] == (...,)):
        return [replace(declared, item=_single(replace(declared, default=None), parts[0], links))]
    return [_single(declared, hint, links)]


def _single(declared: Column, hint: Any, links: Links) -> Column:
    kind, *marks = get_args(hint) if get_origin(hint) is Annotated else [hint]
    if ByName in marks:
        return replace(declared, link=CARDS)
    if is_component(kind):
        if kind not in links:
            name = kind.__name__
            raise TypeError(
                f"it names a {name}, but the rules have no such table. Add one, as in "
                f'`{name.lower()}s: Components[{name}] = sheet("{name.lower()}s.csv")`'
            )
        return replace(declared, link=links[kind])
    if kind in (int, float, bool, str) or _is_enum(kind):
        return replace(declared, kind=kind)
    raise TypeError(
        "a column is an int, float, bool, str, IntEnum, Component or CardName, a list of those, "
        "or a dict from an IntEnum to numbers. For anything else, give it a `parse`"
    )


def _is_enum(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, IntEnum)


def _parts(declared: Column, enum: Any, item: Any = int) -> list[Column]:
    """A column of numbers for each member."""
    kind = (get_args(item) or [item])[0]
    if not _is_enum(enum) or kind not in (int, float):
        raise TypeError("a dict in a sheet goes from an IntEnum to numbers")
    amounts = Amounts(declared.name, enum, declared.required, declared.heading)
    defaults = declared.default if isinstance(declared.default, Mapping) else {}
    return [
        replace(
            declared,
            name=amounts.part(member),
            kind=kind,
            default=defaults.get(member, 0),
            heading="",
            part_of=(amounts, member),
        )
        for member in enum
    ]


def linked(schema: Schema, names: Mapping[str, tuple[str, ...]]) -> Schema:
    """The schema, with the names that its cells may give of these tables' rows."""

    def with_names(one: Column) -> Column:
        link = one.link and replace(one.link, names=names.get(one.link.table))
        return replace(one, link=link, item=one.item and with_names(one.item))

    return replace(schema, columns=tuple(map(with_names, schema.columns)))


def tables_named_by(schema: Schema) -> list[str]:
    return [link.table for one in schema.columns if (link := (one.item or one).link)]


def fields_of(row: Mapping[str, Any], schema: Schema, numbers: Numbers) -> dict[str, Any]:
    """The fields of the card or the component in a row."""
    fields = {name: row[name] for name in (NAME.name, COUNT.name)[: 1 + schema.has_count]}
    for declared in schema.columns:
        cell = declared.default if row.get(declared.name) is None else row[declared.name]
        if declared.part_of:
            amounts, member = declared.part_of
            fields.setdefault(amounts.name, {})[member] = cell
        elif declared.item:
            given: Any = () if cell is REQUIRED else cell or ()
            items = items_in(declared.item, given) if isinstance(given, str) else given
            fields[declared.name] = [_value(declared.item, item, numbers) for item in items]
        else:
            fields[declared.name] = _value(declared, cell, numbers)
    return fields


def _value(declared: Column, cell: Any, numbers: Numbers) -> Any:
    if not isinstance(cell, str):
        return cell
    if declared.parse:
        return declared.parse(cell)
    if declared.link:
        known = numbers[declared.link.table]
        # A card with a count of 0 is in the sheet, but not in the game.
        is_spare = cell in (declared.link.names or ())
        return known.get(cell, NO_CARD) if is_spare else known[cell]
    if issubclass(declared.kind, Enum):
        return next(member for member in declared.kind if member.name.lower() == cell)
    return cell
