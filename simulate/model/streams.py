"""Random numbers: a separate stream for each deal and purpose, all fixed by the seed."""

from collections.abc import Iterable, MutableSequence
from typing import Any

from simulate.records.declare import Array, Record, Slots, T
from simulate.records.raw import detached, scaled, scramble, wrapping

STEP = 0x9E3779B97F4A7C15 - (1 << 64)
# Streams of one deal start this far apart, which is more draws than any game makes.
APART = 0x5851F42D4C957F2D
SHUFFLES, CHANCE, FIRST_SEAT = 0, 1, 2
LISTS = -1  # Who brings which list. Each own deck's first shuffle has a stream below this.
LARGEST_SEED = (1 << 63) - 1


def deal_key(seed: int, deal: int) -> int:
    """The seed is hashed first, so that neighbouring seeds share no deals."""
    return scramble(wrapping(scramble(wrapping(seed, 1, APART)), deal, STEP))


class Stream(Record):
    """A SplitMix64 generator. `integers` is as in NumPy, and the rest as in `random`."""

    _position: int

    def restart(self, key: int, purpose: int) -> None:
        self._position = wrapping(key, purpose, APART)

    def bits(self) -> int:
        """64 random bits, as a signed number."""
        self._position = wrapping(self._position, 1, STEP)
        return scramble(self._position)

    def below(self, bound: int) -> int:
        """One of 0 to `bound` - 1."""
        if bound <= 0:
            raise ValueError("there is nothing to choose from")
        return scaled(self.bits(), bound)

    def integers(self, low: int, high: int | None = None) -> int:
        """One of `low` to `high` - 1, or of 0 to `low` - 1."""
        if high is None:
            return self.below(low)
        return low + self.below(high - low)

    def roll(self, sides: int) -> int:
        """A die: one of 1 to `sides`."""
        return 1 + self.below(sides)

    def random(self) -> float:
        """From 0 up to 1, never 1 itself."""
        return scaled(self.bits(), 1 << 53) / (1 << 53)

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def randint(self, low: int, high: int) -> int:
        """One of `low` to `high`, both included."""
        return self.integers(low, high + 1)

    def choice(self, items: Iterable[T]) -> T:
        """One of some items, each as likely."""
        if isinstance(items, list | Array):
            return items[self.below(len(items))]  # type: ignore[no-any-return]
        return self.choice(list(items))

    def sample(self, items: Iterable[T], k: int) -> list[T]:
        """A new list of `k` of the items, none of them twice, in a random order."""
        pool = list(items)
        if not 0 <= k <= len(pool):
            raise ValueError(f"{k} items cannot be taken from {len(pool)}")
        for place in range(k):
            other = place + self.below(len(pool) - place)
            pool[place], pool[other] = pool[other], pool[place]
        return pool[:k]

    def shuffle(self, items: MutableSequence[Any] | Array[Any]) -> None:
        """Put the items of a list in a random order."""
        if isinstance(items, Slots):
            raise TypeError("a pile is shuffled by the table: write `state.shuffle(pile)`")
        if isinstance(items, Array):
            items._assign(detached(self.sample(items, len(items))))
        else:
            for place, item in enumerate(self.sample(items, len(items))):
                items[place] = item
