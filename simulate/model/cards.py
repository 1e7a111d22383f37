"""A card as a record: the columns that its class declares, and a sheet's row as its fields."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum
from functools import cache
from types import SimpleNamespace
from typing import Any, get_args

from simulate.decks import REQUIRED, Column, Schema
from simulate.model.card_text import NO_LANGUAGE, CardText, Language
from simulate.records.declare import Frozen
from simulate.records.shapes import hints_of


class GameCard(Frozen):
    """The base of a game's card. Each further field is a column of the deck's sheet."""

    name: str
    count: int

    def check(self) -> None:
        """Raise ValueError if this card makes no sense. The refusal will name its row."""


def column(
    default: object = REQUIRED,
    meaning: str = "",
    low: float | None = None,
    high: float | None = None,
    *,
    parse: Callable[[str], object] | None = None,
    group: bool = False,
) -> Any:
    """Declare a column. With `parse`, the cell is text, and the field holds what it returns.

    With `group`, card strength is given for each of the column's values but its default.
    """
    return Column("", str, default, low, high, parse, meaning, group)


@cache
def schema_of(cls: type[GameCard], language: Language = NO_LANGUAGE) -> Schema:
    columns = []
    for name, hint in hints_of(cls).items():
        if name not in hints_of(GameCard):
            declared = getattr(cls, name, "" if hint is CardText else REQUIRED)
            declared = declared if isinstance(declared, Column) else column(declared)
            declared = replace(declared, parse=language.read) if hint is CardText else declared
            kind = str if declared.parse else (get_args(hint) or [hint])[0]
            columns.append(replace(declared, name=name, kind=kind))

    def check(row: Mapping[str, object]) -> None:
        card: Any = SimpleNamespace(**fields_of(row, schema))
        cls.check(card)

    schema = Schema(columns=tuple(columns), check=check)
    return schema


def fields_of(row: Mapping[str, Any], schema: Schema) -> dict[str, Any]:
    """The fields of the card in a row of a deck."""
    fields = {"name": row["name"], "count": row["count"]}
    for declared in schema.columns:
        cell: Any = declared.default if row.get(declared.name) is None else row[declared.name]
        if declared.parse:
            cell = declared.parse(cell)
        elif issubclass(declared.kind, Enum) and isinstance(cell, str):
            cell = next(member for member in declared.kind if member.name.lower() == cell)
        fields[declared.name] = cell
    return fields
