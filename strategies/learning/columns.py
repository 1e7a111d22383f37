"""The columns of the deck and of the tables of components, as arrays."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.model.piles import NamesCard
from simulate.model.variant import Variant
from simulate.records.shapes import Keyed, Number, RowNumber, cells_of
from simulate.values import plain


def card_names(variant: Variant) -> tuple[str, ...]:
    return tuple(str(row["name"]) for row in variant.rows)


def _members(variant: Variant, table: type) -> list[tuple[str, Any, list[Any]]]:
    """Each column's name, shape and cells."""
    if table is NamesCard:
        rows = list(variant.rules.cards) if variant.rows else []
        shape = variant.game.shape(variant.game.card) if rows else None
    else:
        rows = list(variant.components.get(table, ()))
        shape = cells_of(table) if rows else None
    return [
        (name, inner, [getattr(row, name) for row in rows])
        for name, inner, _, _ in (shape.members if shape else ())
        if not name.startswith("_")
    ]


@lru_cache(maxsize=16)
def columns_of(variant: Variant, table: type) -> dict[str, NDArray[Any]]:
    """The numbers in the deck or in a table of components. A cost has one for each resource."""
    columns = {}
    for name, inner, cells in _members(variant, table):
        if type(inner) is Number and not inner.enum and name != "count":
            columns[name] = np.array(cells, float)
        elif isinstance(inner, Keyed) and type(inner.item) is Number:
            for key in dict.fromkeys(key for cell in cells for key in cell):
                columns[f"{name}.{plain(key)}"] = np.array(
                    [cell.get(key, 0) for cell in cells], float
                )
    return columns


@lru_cache(maxsize=16)
def places_named(variant: Variant, table: type, places: type) -> dict[str, NDArray[Any]]:
    """The columns that name a place. A place names itself."""
    if table is places:
        return {"name": np.arange(len(variant.components[places]))}
    return {
        name: np.array(cells, int)
        for name, inner, cells in _members(variant, table)
        if isinstance(inner, RowNumber) and inner.table is places
    }
