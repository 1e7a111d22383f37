"""The single numbers within a field, for reading many states at once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from simulate.model.layout import Place
from simulate.records.shapes import HEAD, Items, Number, Struct, interned


class Scalar(NamedTuple):
    path: str  # As in `seats[1].dice[3]`.
    offset: int
    shape: Number

    def read(self, tables: np.ndarray) -> np.ndarray:
        """Its value in each state. `tables` has a row of bytes for each."""
        cells = tables[:, self.offset : self.offset + self.shape.size].copy()
        return cells.view(self.shape.code.replace("?", "b"))[:, 0]


def scalars_of(place: Place) -> list[Scalar]:
    return list(_within(place.path, place.offset, place.shape))


def _within(path: str, offset: int, shape: Any) -> Iterator[Scalar]:
    if isinstance(shape, Items):
        if shape.grows:
            yield Scalar(f"len({path})", offset, interned(Number, "q", None))
        for index in range(shape.limit):
            at = offset + HEAD * shape.grows + index * shape.item.size
            yield from _within(f"{path}[{index}]", at, shape.item)
    elif isinstance(shape, Struct):
        for member in shape.members:
            yield from _within(f"{path}.{member.name}", offset + member.offset, member.shape)
    else:
        yield Scalar(path, offset, shape)
