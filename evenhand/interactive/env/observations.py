"""A view as a vector of numbers. It follows from the state's layout, so no field is left out."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulate.model.variant import Variant
from strategies.learning.cells import ALWAYS, cells_of, field_of

BOUND = 50.0  # Above the logarithm of any whole number.
FEW_VALUES = 16  # A field with no more has an input for each.
FEW_NAMES = 128  # Likewise for an enum, or a card.
WIDE = 256  # A whole number that reaches this may be a set of bits.
Values = NDArray[np.float64]


class Ranges(NamedTuple):
    """The least and the greatest value of each number, in some sample games."""

    low: Values
    high: Values


class Fields:
    """Reads every number of a view. Seats are counted from the one that looks."""

    def __init__(self, variant: Variant, view: Any) -> None:
        by_seat = [cells_of(variant, seat) for seat in range(variant.seats)]
        self.cells = {
            path: cell for path, cell in by_seat[0].items() if not (cell.is_pile or cell.is_extra)
        }
        piles = [path for path, cell in by_seat[0].items() if cell.is_pile]
        self.piles = np.array([[own[path].offset for path in piles] for own in by_seat], np.int64)
        numbers = [[own[path] for path in self.cells] for own in by_seat]
        self._offsets = np.array([[cell.offset for cell in own] for own in numbers], np.intp)
        self._unused_bits = np.array([64 - 8 * cell.shape.size for cell in numbers[0]], np.int64)
        codes = np.array([cell.shape.code for cell in numbers[0]])
        self._floats = {code: np.flatnonzero(codes == code) for code in "fd" if code in codes}
        self._listed = np.flatnonzero([cell.length_at != ALWAYS for cell in numbers[0]])
        self._places = np.array([numbers[0][at].place for at in self._listed], np.int64)
        self._lengths = np.array(
            [[own[at].length_at for at in self._listed] for own in numbers], int
        )
        # The number that starts at each byte, so that all fields are read in one step.
        memory = view._block.bytes
        self._at = {code: np.ndarray(len(memory) - 7, code, memory, 0, (1,)) for code in "qfd"}

    def read(self, seat: int) -> tuple[NDArray[Any], NDArray[np.int64]]:
        """Each number's value, and its bits."""
        offsets = self._offsets[seat]
        bits = self._at["q"][offsets] << self._unused_bits >> self._unused_bits
        values = bits.astype(float) if self._floats else bits
        for code, places in self._floats.items():
            values[places] = np.nan_to_num(self._at[code][offsets[places]]).clip(-1e20, 1e20)
        if len(self._listed):
            unused = self._listed[self._at["q"][self._lengths[seat]] <= self._places]
            values[unused] = bits[unused] = 0
        return values, bits


class Encoder:
    """Each number by its logarithm. One that varies in samples is also told by value or by bit."""

    def __init__(self, fields: Fields, ranges: Ranges) -> None:
        self._fields = fields
        by_field = defaultdict[str, list[int]](list)
        for place, path in enumerate(fields.cells):
            by_field[field_of(path)].append(place)
        cells, varies = list(fields.cells.values()), ranges.low < ranges.high
        tests: list[tuple[int, int, int]] = []  # A number's place, a mask, and what that leaves.
        for places in by_field.values():
            like, varying = cells[places[0]], [place for place in places if varies[place]]
            if not varying or like.shape.code in "fd?":
                continue
            low, high = int(ranges.low[places].min()), int(ranges.high[places].max())
            is_name = like.is_card or like.shape.enum or hasattr(like.shape, "table")
            if is_name or high - low < FEW_VALUES:
                values = range(low, min(high + 1, low + FEW_NAMES))
                tests += [(place, -1, value) for place in varying for value in values]
            elif max(-low, high) >= WIDE:
                bits = [1 << bit for bit in range(63 if low < 0 else min(high.bit_length(), 63))]
                tests += [(place, bit, bit) for place in varying for bit in bits]
        self._tested, self._masks, self._wanted = np.array(tests, np.int64).reshape(-1, 3).T.copy()
        self.size = len(cells) + len(tests)

    def write(self, seat: int, to: Any) -> None:
        values, bits = self._fields.read(seat)
        to[: len(values)] = np.arcsinh(values.astype(np.float32))  # A logarithm with a sign.
        to[len(values) : self.size] = bits[self._tested] & self._masks == self._wanted
