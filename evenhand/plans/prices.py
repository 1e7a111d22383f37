"""A price: one column of numbers in a table, or several that are paid together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.plans.plan import Plan
from reports.stats.cards.prices import Scale
from simulate.decks import Column
from simulate.decks.cards import named
from simulate.decks.schema import Row, Schema
from simulate.errors import InputError, unknown

COST = "cost"


@dataclass(frozen=True)
class Price:
    table: str
    name: str
    columns: tuple[Column, ...]

    def parts(self, row: Row) -> list[Any]:
        cells = ((row.get(one.name), one.default) for one in self.columns)
        return [(default or 0) if cell is None else cell for cell, default in cells]

    def of(self, row: Row) -> float:
        total: float = sum(self.parts(row))
        return total

    def changes(self, plan: Plan, name: str, price: float) -> dict[str, Any]:
        """The cells that give a row this price. Several resources keep their proportions."""
        parts = np.abs(self.parts(plan.tables.by_name(self.table)[name]))
        shares = parts / parts.sum() if parts.any() else np.full(len(parts), 1 / len(parts))
        amounts = price * shares
        if self.columns[0].kind is int:  # Rounded so that they still add up.
            amounts = np.diff(np.floor(np.cumsum([0, *amounts]) + 0.5))
        return {
            plan.tables.address(self.table, name, column.name): column.kind(round(amount, 9))
            for column, amount in zip(self.columns, amounts.tolist(), strict=True)
        }

    def scale(self, rows: Sequence[Row]) -> Scale:
        """From free to a little over twice the dearest row, within what the columns allow."""
        prices, column = list(map(self.of, rows)), self.columns[0]
        size = max(map(abs, prices), default=0) or 1
        step = float(f"{size / 10:.1g}")
        step = max(round(step), 1) if column.kind is int else step
        low, high = min(0, *prices, 0), max(0, *prices, 0) + size + 2 * step
        low = low if column.low is None else column.low * len(self.columns)
        most = high if column.high is None else column.high * len(self.columns)
        return Scale(max(low, -high), min(high, most), step)


def prices_in(table: str, schema: Schema) -> dict[str, Price]:
    """All that could be a price. Columns marked `price=True` are together the `cost`."""
    numbers = [column for column in schema.columns if column.kind in (int, float)]
    groups = {column.name: [column] for column in numbers}
    for amounts in schema.amounts:
        groups[amounts.name] = [one for one in numbers if one.part_of and one.part_of[0] == amounts]
    if marked := [column for column in numbers if column.price]:
        groups.setdefault(COST, marked)
    return {name: Price(table, name, tuple(columns)) for name, columns in groups.items()}


def declared_price(plan: Plan, table: str) -> Price | None:
    """The columns marked `price=True`, or else the one that is called exactly `cost`."""
    known = prices_in(table, schema := plan.tables.schemas[table])
    marked = tuple(one for one in schema.columns if one.price and one.kind in (int, float))
    if marked:
        return next((one for one in known.values() if one.columns == marked), None) or Price(
            table, COST, marked
        )
    return known.get(COST)


def prices_named(plan: Plan, typed: str, tables: Sequence[str]) -> list[Price]:
    """`points`, `routes.points` or `timber+iron`, in each of these tables that has it."""
    lead, _, words = str(typed).rpartition(".")
    if lead and named(lead, tables) is None:
        raise unknown("table", lead, tables)
    schemas = {one: plan.tables.schemas[one] for one in tables if not lead or named(lead, [one])}
    known, found = {table: prices_in(table, schema) for table, schema in schemas.items()}, []
    for table, own in known.items():
        names = [named(word.strip(), own) or "" for word in words.split("+")]
        if all(names):
            columns = dict.fromkeys(column for name in names for column in own[name].columns)
            found.append(Price(table, "+".join(names), tuple(columns)))
    numeric = list(dict.fromkeys(name for own in known.values() for name in own))
    if found:
        return found
    every = [column.name for schema in schemas.values() for column in schema.all_columns]
    if (name := named(words, every)) is None:
        raise unknown("column", words, numeric)
    kind = "the copies of a card" if name == "count" else "not a number"
    others = f"Choose from: {', '.join(numeric)}." if numeric else "No column here could be."
    raise InputError(f"The column {name} is {kind}, so it cannot be a price. {others}")
