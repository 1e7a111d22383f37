"""The lengths or the scores of games, as a histogram that adds up and does not grow with them."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reports.stats.estimates import Estimate, Floats, wilson
from reports.stats.saved import SavedAs

# A bin is a float32 without its last bits: exact for whole numbers to 4,096, and within 0.05%.
_DROPPED_BITS = 12


@SavedAs(lambda pairs, _: Lengths(dict(pairs)), lambda lengths, _: sorted(lengths.counts.items()))
@dataclass(frozen=True)
class Lengths:
    """The number of games of each length, or with each score."""

    counts: dict[float, int] = field(default_factory=dict)

    @classmethod
    def of(cls, lengths: ArrayLike) -> Self:
        values = np.asarray(lengths).astype(np.float32)
        values = np.abs(values[(values >= 0) & (values < np.inf)])
        if not len(values):
            return cls()
        bins = values.view(np.int32) >> _DROPPED_BITS
        lowest = bins.min()
        counts = np.bincount(bins - lowest)
        used = np.flatnonzero(counts)
        starts = ((used + lowest).astype(np.int32) << _DROPPED_BITS).view(np.float32)
        return cls(dict(zip(starts.tolist(), counts[used].tolist(), strict=True)))

    @classmethod
    def signed(cls, values: Floats) -> Self:
        """The same for scores, which may be below zero."""
        below = cls.of(-values[values < 0]).counts
        return cls({-value: games for value, games in below.items()} | cls.of(values).counts)

    def __add__(self, other: "Lengths") -> "Lengths":
        return Lengths(dict(Counter(self.counts) + Counter(other.counts)))

    def arrays(self) -> tuple[Floats, NDArray[np.int64]]:
        """The lengths in order, and the games of each."""
        lengths = sorted(self.counts)
        return np.array(lengths), np.array([self.counts[length] for length in lengths])

    def quantile(self, share: float) -> float:
        """The least length within which that share of the games end."""
        if not self.counts:
            return math.nan
        lengths, counts = self.arrays()
        return float(lengths[np.searchsorted(counts.cumsum(), share * counts.sum() - 1e-9)])

    def percentiles(self, deals: int) -> dict[str, Estimate]:
        """The 5th, 50th and 95th percentiles, with intervals that count each deal once."""
        shares = {"p5": 0.05, "median": 0.5, "p95": 0.95}
        ranks = {name: wilson(share * deals, deals) for name, share in shares.items()}
        return {
            name: Estimate(*map(self.quantile, (shares[name], rank.low, rank.high)))
            for name, rank in ranks.items()
        }
