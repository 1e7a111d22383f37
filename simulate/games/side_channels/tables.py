"""The shipped word vectors: one table a language, with a side for each role."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final, Self

import numpy as np
from numpy.typing import NDArray

from .spelling import spelling

DATA: Final = Path(__file__).with_name("data")
LANGUAGES: Final = ("english", "german")
ROLES: Final = ("coordinator", "agent")
SPREAD: Final = 10
"""One standard deviation of the similarity between a card and a hint picked at random."""


def quantise(vectors: NDArray[np.floating]) -> NDArray[np.int8]:
    """Only a vector's direction matters, so each is stretched to fill the range of a byte."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True)
    rounded: NDArray[np.floating] = np.rint(vectors * (127 / np.maximum(peaks, 1e-12)))
    return rounded.astype(np.int8)


def cosines(rows: NDArray[np.int8], columns: NDArray[np.int8]) -> NDArray[np.float32]:
    # Sums of up to 1,040 products of bytes are exact in float32, so neither the order of
    # addition nor the number of threads can change a game.
    left, right = rows.astype(np.float32), columns.astype(np.float32)
    products: NDArray[np.float32] = left @ right.T
    products /= np.sqrt(np.maximum(np.einsum("ij,ij->i", left, left), 1))[:, None]
    products /= np.sqrt(np.maximum(np.einsum("ij,ij->i", right, right), 1))
    return products


@dataclass(frozen=True, eq=False)
class Side:
    """What words mean to one role."""

    model: str
    centre: NDArray[np.float32]
    projection: NDArray[np.float16]
    vectors: NDArray[np.int8]
    scale: float
    """Turns a cosine into a similarity whose standard deviation is `SPREAD`."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], role: str) -> Self:
        return cls(
            str(arrays[f"{role}_model"]),
            arrays[f"{role}_centre"],
            arrays[f"{role}_projection"],
            arrays[f"{role}_vectors"],
            float(arrays[f"{role}_scale"]),
        )

    def to_arrays(self, role: str) -> dict[str, np.ndarray]:
        return {f"{role}_{name}": np.asarray(value) for name, value in vars(self).items()}

    def project(self, embeddings: NDArray[np.float32]) -> NDArray[np.int8]:
        """The model's own vectors, in this side's space."""
        return quantise((embeddings - self.centre) @ self.projection.astype(np.float64))

    def similarity(self, cards: NDArray[np.int8], hints: NDArray[np.int8]) -> NDArray[np.int8]:
        result = np.empty((len(cards), len(hints)), np.int8)
        for start in range(0, len(cards), 512):  # A long word list must not need gigabytes.
            block = cosines(cards[start : start + 512], hints)
            block *= self.scale
            result[start : start + 512] = np.rint(block, out=block).clip(-127, 127, out=block)
        return result


@dataclass(frozen=True, eq=False)
class WordTable:
    hints: tuple[str, ...]
    """The first rows. The others can only be cards: times, names and the other language's pack."""
    rows: Mapping[str, int]
    """The row of each word, by its spelling."""
    glosses: tuple[str, ...]
    """Each row in English."""
    coordinator: Side
    agent: Side


@cache
def load_table(language: str) -> WordTable:
    with np.load(DATA / f"{language}.npz", allow_pickle=False) as arrays:
        words = arrays["words"].tolist()
        return WordTable(
            tuple(words[: int(arrays["hint_count"])]),
            {spelling(word): row for row, word in enumerate(words)},
            tuple(arrays["glosses"].tolist()),
            *(Side.from_arrays(arrays, role) for role in ROLES),
        )
