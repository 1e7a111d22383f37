"""The rows of tables in compiled code. A row is a number, and its cells lie with the rules.

Every function is handed a pointer to a few words. The first is the guard's against recursion. A
function that is given the rules puts their directory of tables in the second, so that whatever
it calls can find a row's cells from the number alone.
"""

import inspect
import operator
from types import FunctionType
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError

from simulate.compiler.operations.fields import bound
from simulate.compiler.operations.kinds import ListType, RecordType, RowType, SequenceType, type_of
from simulate.compiler.operations.memory import I64, WIDE, Memory
from simulate.compiler.operations.registry import Operation, operation
from simulate.records.components import TABLE_SLOTS, Components, row_named, table_key, wrong_table
from simulate.records.raw import text_key
from simulate.records.shapes import EachItems, Items, RowNumber, Text, cells_of

DIRECTORY = "[tables]"


def _directory_slot(memory: Memory) -> Any:
    return memory.beyond(
        memory.builder.bitcast(memory.builder.function.args[1], cgutils.voidptr_t), 8
    )


def has_tables(kind: Any) -> bool:
    """Whether this is the type of rules that declare a table."""
    return isinstance(kind, RecordType) and any(
        isinstance(field.shape, Items) and field.shape.cls is Components
        for field in kind.shape.members
    )


def use_tables_of(memory: Memory, kind: Any, rules: Any) -> None:
    at = memory.beyond(rules, kind.shape.fields["_tables"].offset)
    directory = memory.load(WIDE, at, "link", True)
    memory.store(WIDE, _directory_slot(memory), DIRECTORY, types.int64, directory)


def _cells(memory: Memory, table: type, row: Any) -> Any:
    builder = memory.builder
    address = memory.load(WIDE, _directory_slot(memory), DIRECTORY, False)
    memory.refuse(cgutils.is_null(builder, address), AttributeError)
    directory = builder.inttoptr(address, cgutils.voidptr_t)
    shifted = builder.lshr(I64(table_key(table)), memory.load(WIDE, directory, "link", True))
    slot = builder.and_(shifted, I64(TABLE_SLOTS - 1))
    entry = memory.beyond(directory, builder.mul(slot, I64(16)))
    first, length = (memory.load(WIDE, memory.beyond(entry, at), "link", True) for at in (8, 16))
    memory.refuse(builder.icmp_unsigned(">=", row, length), AttributeError)
    offset = builder.mul(row, I64(cells_of(table).size))
    return memory.beyond(builder.inttoptr(first, cgutils.voidptr_t), offset)


@operation(getattr, first=True)
def cell(key: Any, kind: Any) -> Any:
    if not isinstance(kind, RowType):
        return None
    name = key[1]
    if found := cells_of(kind.table).fields.get(name):
        if isinstance(found.shape, Text):
            raise TypingError(f"only Python can read `{name}`")

        def read(memory: Memory, row: Any) -> Any:
            at = memory.beyond(_cells(memory, kind.table, row), found.offset)
            return memory.load(found.shape, at, name, True)

        return Operation(type_of(found.shape), read)
    member = inspect.getattr_static(kind.table, name, None)
    if isinstance(member, property):
        return member.fget
    if isinstance(member, FunctionType):
        return bound(member, kind)
    raise TypingError(f"Unknown attribute '{name}' of type {kind}")


@operation(bool, operator.truth, takes_none=True, first=True)
def truth(key: Any, kind: Any) -> Any:
    return isinstance(kind, RowType) and Operation(types.boolean, lambda *_: cgutils.true_bit)


def _has_name(row: Any, name: str) -> Any:
    return row._key == text_key(name)


def _is_name_of(name: str, row: Any) -> Any:
    return row._key == text_key(name)


@operation(operator.eq, operator.is_, takes_none=True, first=True)
def equality(key: Any, first: Any, second: Any) -> Any:
    if isinstance(first, RowType) and isinstance(second, RowType):
        if first != second:
            return Operation(types.boolean, lambda *_: cgutils.false_bit)
        return Operation(
            types.boolean, lambda memory, *rows: memory.builder.icmp_signed("==", *rows)
        )
    if key is operator.eq and isinstance(first, RowType) and second == types.unicode_type:
        return _has_name
    if key is operator.eq and isinstance(second, RowType) and first == types.unicode_type:
        return _is_name_of
    return None


@operation(operator.getitem, operator.setitem, first=True)
def by_name_or_row(key: Any, kind: Any, index: Any, given: Any = None) -> Any:
    each = kind.shape if isinstance(kind, ListType) else None
    if isinstance(each, EachItems) and isinstance(index, RowType) and index.table is not each.table:
        raise TypingError(wrong_table(each.table, index.table))
    holds_rows = isinstance(kind, SequenceType) and isinstance(kind.item, RowNumber)
    return holds_rows and key is operator.getitem and index == types.unicode_type and row_named
