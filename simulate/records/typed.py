"""A plain number as the row or the enum's member that it stands for, where no record holds it.

Both functions have a compiled twin.
"""

from contextvars import ContextVar
from typing import Any

from simulate.records.components import Rows, row_at
from simulate.records.shapes import Number, RowNumber

_rows_in_play: ContextVar[Rows] = ContextVar("rows_in_play")


def use_rows_of(record: Any) -> None:
    """Have `as_shape` take rows from the tables of this state or these rules, on this thread."""
    _rows_in_play.set(record._block.rows)


def as_shape(number: int, shape: Number) -> Any:
    """What a field of this shape gives when it holds the number. It is no plain `int` field."""
    if isinstance(shape, RowNumber):
        return row_at(_rows_in_play.get({}), shape.table, number)
    return shape.enum._value2member_map_.get(number, number) if shape.enum else bool(number)
