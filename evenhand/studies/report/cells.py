"""The numbers of a card or component that could be at fault, the most unusual first."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from evenhand.plans.plan import Plan
from evenhand.plans.prices import declared_price
from evenhand.plans.varying import variable
from reports.stats.estimates import Floats
from simulate.model.sheets import DECK

FEWEST_TO_FIT = 6
MOST_VALUES = 24
PRICE_FIRST = 2.5  # Another number must be so much odder, to be tried before a price.


class Cell(NamedTuple):
    address: str
    column: str
    now: Any
    ordinary: Any
    """What the other rows lead one to expect."""
    values: list[Any]
    """Those to try, from the nearest to today's."""
    oddness: float


def cells_of(plan: Plan, table: str, name: str, *, is_strong: bool) -> list[Cell]:
    """A price is moved against the flaw, and any other number towards those of the rest."""
    rows = plan.tables.by_name(table)
    numbers = {other: _numbers(plan, table, row) for other, row in rows.items()}
    columns, price = list(own := numbers.pop(name)), declared_price(plan, table)
    alike = [row for row in numbers.values() if row.keys() == own.keys()]
    # Two rows draw a line for a row with two numbers, such as money's cost and value.
    is_small_sort = len(own) == 2 <= len(alike) < FEWEST_TO_FIT
    peers = alike if is_small_sort else list(numbers.values())
    others = np.array([[row.get(column, 0) for column in columns] for row in peers], float)
    paid = {column.name for column in price.columns} if price else set()
    cells = []
    for place, column in enumerate(columns if numbers else ()):
        target = variable(plan, address := plan.tables.address(table, name, column))
        now, seen = own[column], others[:, place]
        expected, spread = _expected(
            others, np.array(list(own.values()), float), place, is_small_sort
        )
        far = float(seen.min() if now > expected else seen.max())
        step = (
            1 if target.kind is int else float(f"{max(abs(seen).max(), abs(now), 1e-9) / 10:.1g}")
        )
        oddness = abs(now - expected) / max(spread, step / 2)
        if column in paid:
            far = max(2 * now + 2 * step, seen.max()) if is_strong else min(0, now)
            is_odd = (expected > now) == is_strong
            oddness = (oddness if is_odd else 0) + PRICE_FIRST * (now > 0 or len(paid) == 1)
        low, high = target.bounds.low, target.bounds.high
        far = float(
            np.clip(far, -math.inf if low is None else low, math.inf if high is None else high)
        )
        steps = np.unique(np.round(np.linspace(0, abs(far - now) / step, MOST_VALUES + 1)))[1:]
        values = [
            target.kind(round(now + math.copysign(one * step, far - now), 9)) for one in steps
        ]
        if values and (column in paid or abs(now - expected) >= step / 2):
            ordinary = min([now, *values], key=lambda value: abs(value - expected))
            cells.append(Cell(address, column, now, ordinary, values, round(oddness, 6)))
    return sorted(cells, key=lambda cell: -cell.oddness)


def _numbers(plan: Plan, table: str, row: Mapping[str, Any]) -> dict[str, float]:
    """An empty cell is often one that the row has no use for, so only a price may be filled in."""
    columns = [one for one in plan.tables.schemas[table].columns if one.kind in (int, float)]
    cells = {
        one.name: row.get(one.name) for one in columns if one.name != "count" and not one.group
    }
    text = plan.game.text_column.numbers(row) if plan.game.text_column and table == DECK else {}
    return {name: cell for name, cell in (text | cells).items() if cell is not None}


def _expected(others: Floats, own: Floats, place: int, may_fit: bool) -> tuple[float, float]:
    """A column's value by the line through the other column that fits best, and the usual miss."""
    seen = others[:, place]
    # Where most rows give none of something, an ordinary amount is that of those that do.
    alike = seen[seen * own[place] > 0]
    best = float(np.median(alike if len(alike) else seen)), float(seen.std())
    for other, column in enumerate(others.T if may_fit or len(others) >= FEWEST_TO_FIT else ()):
        if other != place and column.std():
            line = np.polyfit(column, seen, 1)
            miss = float((seen - np.polyval(line, column)).std())
            if miss < min(best[1], 0.75 * seen.std()):
                best = float(np.polyval(line, own[other])), miss
    return best
