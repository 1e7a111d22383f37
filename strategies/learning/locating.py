"""Finding where a network's inputs lie in one variant's views, and what each depends on."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.model.piles import NamesCard
from simulate.model.variant import Variant
from simulate.play.arrays import dtype_of
from simulate.records.shapes import shape_of
from strategies.learning import readers
from strategies.learning.aims import FADING
from strategies.learning.cells import ALWAYS, Cell, cells_of, field_of
from strategies.learning.columns import columns_of, places_named
from strategies.learning.inputs import Aim, Input
from strategies.learning.readers import Reader

Fields = dict[str, Any]
FLOAT_SOURCES = {"d": readers.DOUBLE, "f": readers.SINGLE}
MOST_WORDS = 16  # A longer list is mostly empty, so it is quicker to read than to compare.
LARGEST_COST, MOST_AMOUNT = 1 << 20, 1024


def located(cell: Cell) -> Fields:
    where = {"offset": cell.offset, "length_at": cell.length_at, "place": cell.place}
    if cell.is_pile or cell.shape.code in FLOAT_SOURCES:
        return where | {"source": readers.PILE if cell.is_pile else FLOAT_SOURCES[cell.shape.code]}
    bits = 8 * cell.shape.size
    return where | {
        "source": readers.INTEGER,
        "offset": cell.offset // 8 * 8,
        "shift": cell.offset % 8 * 8,
        "mask": -1 if bits == 64 else (1 << bits) - 1,
        "sign": 1 << bits - 1 if cell.shape.code in "bhi" else 0,
    }


def located_items(path: str, cells: Mapping[str, Cell]) -> Fields:
    """Where the items of a list or an array lie."""
    count = next(place for place in itertools.count() if f"{path}[{place}]" not in cells)
    if not count:  # Its row has gone.
        return {"source": readers.ITEMS, "items_at": ALWAYS}
    first = cells[f"{path}[0]"]
    return located(first) | {
        "source": readers.ITEMS,
        "offset": first.offset,
        "stride": first.shape.size,
        "items": count,
        "items_at": first.length_at if f"len({path})" in cells else ALWAYS,
    }


def located_aim(variant: Variant, one: Input, aim: Aim, viewer: int) -> Fields:
    """The fields of its `AimReader`. What this variant no longer has is left out."""
    seat = (viewer + aim.seat) % variant.seats
    cells = cells_of(variant, seat)
    tables = {table.__name__: table for table in variant.components} | {"": NamesCard}
    table = tables[aim.table]
    things = len(variant.rows if table is NamesCard else variant.components[table])
    columns, absent = columns_of(variant, table), np.zeros(things)

    def by_row(field: str, **more: float) -> list[Fields]:
        return [
            located(cell) | {"row": cell.of_row[1]} | more
            for path, cell in cells.items()
            if cell.of_row and field_of(path) == field
        ]

    prizes = [np.nan_to_num(columns.get(name, absent), posinf=0) for name in aim.prizes]
    prizes = [prize / (np.sqrt(np.mean(prize**2)) or 1) for prize in prizes]
    arcs: list[tuple[int, int, int]] = []
    places = 0
    if aim.map:
        board = variant.boards[aim.map]
        columns, places = places_named(variant, table, board.cls.TABLES[0]), len(board.places)
        for start, end, link in board.links:
            arcs += [(start, int(link or 0), end), (end, int(link or 0), start)]
    arcs.sort()
    needs = np.transpose([columns.get(name, absent) for name in aim.needs]).clip(0, LARGEST_COST)
    sources = [located(cells[path]) for path in aim.sources if path in cells]
    prizes, most_amount = [np.ones(things), *prizes], 0
    if one.scale:  # The cube tells a large amount from several small ones.
        sources, most_amount = by_row(aim.sources[0]), min(round(2 / one.scale), MOST_AMOUNT)
        prizes = [(np.arange(most_amount + 1) * one.scale) ** power for power in (1, 3)]
    return {
        "seat": seat,
        "sources": sources if things and (arcs or not aim.map) else [],
        "most_amount": most_amount,
        "fading": FADING,
        "things": things,
        "needs": needs.astype(np.int32).ravel(),
        "prizes": np.transpose(prizes).ravel(),
        "holdings": [
            located(cells[path]) | {"row": resource}
            for resource, paths in enumerate(aim.holdings)
            for path in paths
            if path in cells
        ],
        "owners": by_row(aim.owner, low=one.low) if aim.owner else [],
        "arcs": [arc[1:] for arc in arcs],
        "arc_starts": np.searchsorted([arc[0] for arc in arcs], range(places + 1)).astype(np.int32),
    }


def view_readers(
    own: Sequence[Fields], aims: Sequence[Fields], cells: Mapping[str, Cell]
) -> Fields:
    """The fields of one seat's `ViewReaders`."""
    dependents = defaultdict[tuple[int, int], list[tuple[int, int]]](list)
    for number, reader in enumerate(own):
        parts = [reader]
        if reader["source"] == readers.AIM:
            aim = aims[reader["column"]]
            parts = [*aim["sources"], *aim["holdings"], *aim["owners"]]
        elif reader["source"] == readers.COUNTS:
            # A card that changes hands changes the size of a pile, or else a pile that is read.
            parts = [located(cells[f"len({path})"]) for path, cell in cells.items() if cell.is_pile]
            parts += [other for other in own if other["source"] == readers.PILE]
        for part in parts:
            for source, offset, mask in _watched(part):
                dependents[source, offset].append((number, mask))
    keys = sorted(dependents)
    starts = np.cumsum([0, *(len(dependents[key]) for key in keys)]).tolist()
    return {
        "readers": reader_table(own),
        "watches": [
            (*key, *run) for key, run in zip(keys, itertools.pairwise(starts), strict=True)
        ],
        "dependents": [one for key in keys for one in dependents[key]],
    }


def _watched(reader: Fields) -> Iterator[tuple[int, int, int]]:
    """The piles and the words that it reads, with the bits that count."""
    source, offset = reader["source"], reader.get("offset", 0)
    if source == readers.PILE:
        yield source, offset, -1
    elif source == readers.INTEGER:
        bits = reader["mask"] << reader["shift"]
        yield source, offset, (bits + 2**63) % 2**64 - 2**63
    elif source == readers.ITEMS:
        stop = offset + reader.get("stride", 0) * reader.get("items", 0)
        words = [(readers.INTEGER, word, -1) for word in range(offset // 8 * 8, stop, 8)]
        yield from words if len(words) <= MOST_WORDS else [(source, 0, -1)]
    elif source in FLOAT_SOURCES.values():
        yield readers.INTEGER, offset // 8 * 8, -1
    for length in (reader.get("length_at", ALWAYS), reader.get("items_at", ALWAYS)):
        if length != ALWAYS:
            yield readers.INTEGER, length, -1


def reader_table(each: Iterable[Fields]) -> NDArray[Any]:
    dtype = dtype_of(shape_of(Reader))
    names = dtype.names or ()
    return np.array([tuple(reader.get(name, 0) for name in names) for reader in each], dtype)
