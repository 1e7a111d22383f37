"""The tables of components that a game's rules declare, and where each is kept."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple, get_args, get_origin

from simulate.decks import Schema, Sheets
from simulate.decks.schema import COUNT, Link
from simulate.errors import InputError
from simulate.model.columns import CARDS, columns_of, tables_named_by
from simulate.records.components import Component, Components, is_component
from simulate.records.shapes import hints_of

Source = str | PathLike[str] | Sequence[Mapping[str, object]] | Callable[[Any], Any]


@dataclass(frozen=True)
class Kept:
    source: Source
    sheet: Sheets


def sheet(source: Source, name: Sheets = None) -> Any:
    """Say where a table is: a file beside the game's, its rows, or a function of the rules.

    `name` picks a workbook's sheet. By default that is the one called as the table is.
    """
    return Kept(source, name)


class TableOf(NamedTuple):
    """One of a game's tables."""

    field: str
    cls: type[Component]
    kept: Kept
    schema: Schema


def tables_of(rules: type, *, has_cards: bool) -> dict[str, TableOf]:
    """By field, in the order declared."""
    hints = hints_of(rules)
    classes = {
        field: _class_of(field, hint)
        for field, hint in hints.items()
        if (get_origin(hint) or hint) is Components or isinstance(getattr(rules, field, 0), Kept)
    }
    for field, cls in classes.items():
        first = next(name for name, other in classes.items() if other.__name__ == cls.__name__)
        if first != field:
            raise InputError(
                f"The tables `{first}` and `{field}` are both of {cls.__name__}. Give each a "
                "class of its own, which may be a subclass."
            )
    links = {cls: Link(field, _noun(cls)) for field, cls in classes.items()}
    tables = {}
    for field, cls in classes.items():
        if not isinstance(kept := getattr(rules, field, None), Kept):
            raise InputError(
                f"Say where the table `{field}` is kept, as in "
                f'`{field}: Components[{cls.__name__}] = sheet("{field}.csv")`.'
            )
        others = [
            *(other for other in classes if other != field),
            *[CARDS.table, "deck"] * has_cards,
        ]
        schema = Schema(
            columns_of(cls, links, {}),
            table=field,
            noun=links[cls].noun,
            is_deck=False,
            has_count=COUNT.name in hints_of(cls),
            others=tuple(others),
        )
        if CARDS.table in tables_named_by(schema) and not has_cards:
            raise InputError(f"A column of {cls.__name__} names a card, but the game has no deck.")
        tables[field] = TableOf(field, cls, kept, schema)
    return tables


def links_to(tables: Mapping[str, TableOf]) -> dict[type, Link]:
    return {table.cls: Link(table.field, table.schema.noun) for table in tables.values()}


def _class_of(field: str, hint: Any) -> type[Component]:
    cls: Any = (get_args(hint) or [None])[0]
    if field == CARDS.table:
        raise InputError(
            "`cards` is the deck: write `cards: Shared[Card]` and give the game a `deck`, or call "
            "this table something else."
        )
    if get_origin(hint) is not Components or not is_component(cls):
        raise InputError(
            f"The table `{field}` must be declared as `Components[Row]`, where `Row` is a "
            "subclass of Component."
        )
    for name in hints_of(cls).keys() & {"real", "imag", "numerator", "denominator"}:
        raise InputError(f"{cls.__name__} is also a number, so it cannot have a column `{name}`.")
    table: type[Component] = cls
    return table


def _noun(cls: type) -> str:
    """`ActionSpace` is an "action space"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cls.__name__).lower()
