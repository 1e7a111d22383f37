"""Puts the cells of a variant's tables in memory, for Python and for compiled code."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simulate.errors import InputError
from simulate.records.components import TABLE_SLOTS, Rows, table_key
from simulate.records.live import Block, read, set_fields, write
from simulate.records.raw import text_key
from simulate.records.shapes import Struct, cells_of

UNFIT = (TypeError, ValueError, OverflowError, IndexError, KeyError)
"""What is raised when a value is written to a field that cannot hold it."""


def load_tables(rules: Any, tables: Mapping[type, Sequence[Mapping[str, Any]]]) -> None:
    """Give the rules these rows, each a mapping of its fields, and a directory of them.

    The directory holds a shift, and then the address and the length of the table in each slot.
    """
    rows: Rows = {
        table: tuple(int.__new__(table, number) for number in range(len(cells)))
        for table, cells in tables.items()
    }
    rules._block.rows = rows
    shift = _shift_that_parts(list(tables))
    directory = np.zeros(1 + 2 * TABLE_SLOTS, np.int64)
    directory[0], starts = shift, {}
    for table, cells in tables.items():
        shape = cells_of(table)
        block = Block.zeroed(shape.size * len(cells))
        block.rows = rows
        for row, fields in zip(rows[table], cells, strict=True):
            start = block.start + row * shape.size
            write(shape, block, start, {**fields, "_key": text_key(fields["name"])})
            own = {name: read(inner, block, start + at) for name, inner, at, _ in shape.members}
            vars(row).update(own, _block=block)
        slot = 1 + 2 * ((table_key(table) >> shift) % TABLE_SLOTS)
        directory[slot : slot + 2] = block.start, len(cells)
        starts[8 * slot] = rows[table][0]
    set_fields(rules, _tables=directory)
    # As links, the cells are kept alive and are hashed, and their addresses are not.
    home = rules._tables._block
    home.links.update({home.start + offset: first for offset, first in starts.items()})


def misfit(shape: Struct, fields: Mapping[str, Any]) -> tuple[str, Exception] | None:
    """The first of a row's fields that cannot hold its value, and why."""
    block = Block.zeroed(shape.size)
    for name, value in fields.items():
        try:
            write(shape, block, block.start, {name: value})
        except UNFIT as error:
            return name, error
    return None


def _shift_that_parts(tables: list[type]) -> int:
    """A shift of the tables' keys that gives each a slot of its own."""
    for shift in range(56):
        if len({(table_key(table) >> shift) % TABLE_SLOTS for table in tables}) == len(tables):
            return shift
    raise InputError(f"{len(tables)} tables are too many for one game.")
