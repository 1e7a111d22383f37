"""Finds and changes single cells of the tables, as `--set "Agent Smith.count=1"` does."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from simulate.decks.cards import finish, read_row
from simulate.decks.cells import key, named, quoted, tidy
from simulate.decks.grid import as_text
from simulate.decks.headings import headings_of
from simulate.decks.schema import NAME, Deck, Row, Schema
from simulate.errors import InputError, unknown


def change_cells(deck: Deck, schema: Schema, changes: Mapping[str, object]) -> Deck:
    """The deck with these cells changed. A key is a card's name, a dot and a column.

    No card moves: one whose count becomes 0 keeps its row, and a spare one that is changed goes
    last. So the arms of an experiment number their cards alike.
    """
    if not changes:
        return deck
    cards = {str(row["name"]): dict(row) for row in deck.rows + deck.spare}
    edits: dict[str, dict[str, str]] = {}
    renamed: dict[str, str] = {}  # A later change may give a row by its new name.
    faults = []
    for address, value in changes.items():
        try:
            name, column = locate(address, cards | renamed, schema)
        except InputError as error:
            faults.append(f"Cannot set {quoted(address)}. {error}")
        else:
            name = name if name in cards else renamed[name]
            renamed |= {tidy(as_text(value)): name} if column == NAME.name else {}
            edits.setdefault(name, {})[column] = _as_cell(value, column, schema)
    # A card's changes are checked together, as one of them may make sense only with another.
    for name, cells in edits.items():
        before = {column: as_text(value) for column, value in cards[name].items()}
        cards[name], found = read_row(schema, before | cells)
        faults += [
            f"Cannot set {quoted(f'{name}.{column or next(iter(cells))}')}: {cause}"
            for column, cause in found
        ]
    if not faults and len({row["name"] for row in cards.values()}) < len(cards):
        faults.append(f"Cannot give a {schema.noun} the name of another.")
    if faults:
        raise InputError("\n".join(faults))
    spare = {str(row["name"]) for row in deck.spare} - set(edits)
    changed = finish(
        schema,
        [row for name, row in cards.items() if name not in spare],
        [row for name, row in cards.items() if name in spare],
        deck.notes,
        "The changed deck",
    )
    return replace(deck, rows=changed.rows, spare=changed.spare)


def _as_cell(value: object, column: str, schema: Schema) -> str:
    # An empty cell of amounts would leave each part as it was.
    return as_text(value) or "0" * any(amounts.name == column for amounts in schema.amounts)


def locate(address: str, names: Collection[str], schema: Schema) -> tuple[str, str]:
    """The row and the column that an address names: `Hut.count`, or `Hut.cost.wood`."""
    if "." not in address:
        raise InputError(f"A cell is written as a {schema.noun}'s name, a dot and a column.")
    row, title = split_address(address, names, schema)
    name, column = named(row, names), column_called(title, schema)
    if name is None:
        raise unknown(schema.noun, row, names)
    if column is None:
        raise unknown("column", title, [one.name for one in schema.headed])
    return name, column


def split_address(address: str, names: Collection[str], schema: Schema) -> tuple[str, str]:
    """An address as a row's name and a column's, without the table's name if that leads it."""
    row, _, title = map(tidy, address.rpartition("."))
    shorter, _, whole = map(tidy, row.rpartition("."))
    if named(row, names) is None and named(whole, [one.name for one in schema.amounts]):
        row, title = shorter, f"{whole}_{title}"
    table, dot, rest = map(tidy, row.partition("."))
    is_led = dot and key(table) == key(schema.table) and named(row, names) is None
    return rest if is_led else row, title


def column_called(title: str, schema: Schema) -> str | None:
    """A column's own name. Of several amounts, `wood` will do for `cost_wood` as in a header."""
    own = named(title, [one.name for one in schema.headed])
    headed = {one.name for one in schema.columns if one.part_of or key(one.heading) == key(title)}
    other = headings_of(schema).get(key(title), ("", 0))[0]
    return own or (other if other in headed else None)


class Tables(NamedTuple):
    """A game's tables by name, in which to look for a cell."""

    rows: Mapping[str, Deck]
    schemas: Mapping[str, Schema]
    more_columns: Mapping[str, Sequence[str]]
    """What else may follow a row's name, as a verb of its text may follow a card's."""

    def by_name(self, table: str) -> dict[str, Row]:
        return {str(row["name"]): row for row in self.rows[table].rows + self.rows[table].spare}

    def holding(self, address: str) -> list[str]:
        """The tables that have this cell or, if none has, those that have its row."""
        with_row, with_cell = [], []
        for table, schema in self.schemas.items():
            row, title = split_address(address, names := self.by_name(table), schema)
            if named(row, names) is not None:
                with_row.append(table)
                if column_called(title, schema) or named(title, self.more_columns.get(table, ())):
                    with_cell.append(table)
        return with_cell or with_row[:1]

    def address(self, table: str, row: str, column: str) -> str:
        """The shortest address of a cell that no other table could claim."""
        short = f"{row}.{column}"
        return (
            short
            if len(self.schemas) == 1 or self.holding(short) == [table]
            else f"{table}.{short}"
        )

    def table_of(self, address: str) -> str:
        """The one table that an address is in."""
        found = self.holding(address)
        if found[1:]:
            choices = " or ".join(quoted(f"{table}.{address}") for table in found)
            raise InputError(f"Several tables have that cell. Which is meant: {choices}?")
        lead = [table for table in self.schemas if key(table) == key(address.partition(".")[0])]
        if (
            likely := found
            or lead * (address.count(".") > 1)
            or [*self.schemas] * (len(self.schemas) == 1)
        ):
            return likely[0]
        names = [name for table in self.schemas for name in self.by_name(table)]
        raise unknown("name", tidy(address.rpartition(".")[0]), dict.fromkeys(names))


def by_table(changes: Mapping[str, object], tables: Tables) -> dict[str, dict[str, object]]:
    """The changes to the cells of each table."""
    found: dict[str, dict[str, object]] = {}
    renamed: dict[str, str] = {}
    for address, value in changes.items():
        row, _, column = address.rpartition(".")
        try:
            table = renamed.get(row) or tables.table_of(address)
            renamed |= {as_text(value): table} if key(column) == NAME.name else {}
            found.setdefault(table, {})[address] = value
        except InputError as error:
            raise InputError(f"Cannot set {quoted(address)}. {error}") from None
    return found
