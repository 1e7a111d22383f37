"""The arrays that the batch loop fills: a row for each game, and one for each game and seat."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.model.variant import Variant


@dataclass
class Columns:
    first_game: int
    arrays: dict[str, NDArray[Any]]
    """By the names of the fields of `Job`."""
    moves: int = 0
    """In all of these games, once they are played."""

    @classmethod
    def empty(cls, variant: Variant, first_game: int, games: int) -> "Columns":
        lines, layout = games * variant.seats, variant.layout
        shapes: dict[str, tuple[Any, type]] = {
            "game": (games, np.int64),
            "deal": (games, np.int64),
            "turns": (games, np.int64),
            "end": (games, np.int8),
            "metrics": ((len(layout.metrics), games), np.float64),
            "seat_game": (lines, np.int64),
            "seat": (lines, np.int8),
            "player": (lines, np.int8),
            "win": (lines, np.float64),
            "score": (lines, np.float64),
            "seat_metrics": ((len(layout.seat_metrics), lines), np.float64),
            "labels": ((len(layout.labels), lines), np.int16),
        }
        return cls(first_game, {name: np.empty(*shape) for name, shape in shapes.items()})

    def __len__(self) -> int:
        return len(self.arrays["game"])

    def paste(self, part: "Columns") -> None:
        """Fill in the rows that were played elsewhere."""
        start = part.first_game - self.first_game
        for name, array in self.arrays.items():
            lines = array.shape[-1] // len(self)
            array[..., start * lines : (start + len(part)) * lines] = part.arrays[name]
        self.moves += part.moves

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in self.arrays.values())
