"""Finding secrets that fresh deals imagine against what the seat can see.

A clue is a value of a number that the seat sees, such as a hint. For each clue and each secret,
real games show which values the secret can have. Fresh deals must keep to those.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from evenhand.studies.check.facts import card_name, general
from evenhand.studies.check.played import Position
from simulate.model.layout import Place
from simulate.model.piles import EVERYONE
from simulate.model.scalars import Scalar, scalars_of
from simulate.model.table import NOBODY
from simulate.model.variant import Variant
from simulate.records.shapes import Number, RowNumber
from simulate.values import plain

# If real and imagined deals are alike, the odds are under 1 in 10 million that something given
# is imagined in this many games, and is real in none. Fewer do where a game counts by its share.
GAMES_AS_PROOF, SHARES_AS_PROOF = 22, 17
GAMES_TO_SUSPECT = 3  # In each round of games, for more to be played.
MOST_SLOTS, MOST_SCALARS, MOST_CLUES, MOST_VALUES, CLUE_VALUES, BITS = 13, 64, 2000, 128, 12, 16
ABSENT = -(1 << 62)  # The value of a slot that a pile does not have.
Read = Callable[[np.ndarray], np.ndarray]  # From a row of bytes for each state, a value for each.


class Secret(NamedTuple):
    """Something that a seat may have to imagine."""

    words: str
    place: Place
    read: Read
    say: Callable[[int], str]
    viewers: Read  # A bit for each seat that sees it.


class Clue(NamedTuple):
    words: str
    owner: int
    seen_by: int
    holds: Read

    def is_seen(self, sample: "Sample") -> np.ndarray:
        """Whether it is true in each state, and the seat to move can see that."""
        seen: np.ndarray = self.holds(sample.tables) & (self.seen_by >> sample.movers & 1 == 1)
        return seen


class Sample(NamedTuple):
    """States at choices, as rows of bytes, with the position and the seat to move of each."""

    tables: np.ndarray
    positions: list[Position]
    movers: np.ndarray


class Suspect(NamedTuple):
    """A secret that is imagined with values which no real game has yet given it under a clue."""

    secret: Secret
    clue: Clue
    real: dict[int, set[int]]  # The games in which it had each value.
    imagined: dict[int, list[Position]]

    def learn(self, real: Sample, imagined: Sample) -> None:
        values = self.secret.read(real.tables)
        for row in np.flatnonzero(self.clue.holds(real.tables) & (values != ABSENT)):
            self.real.setdefault(int(values[row]), set()).add(real.positions[row].index)
        values = self.secret.read(imagined.tables)
        for row in np.flatnonzero(self.is_at_stake(imagined) & (values != ABSENT)):
            self.imagined.setdefault(int(values[row]), []).append(imagined.positions[row])

    def is_at_stake(self, sample: Sample) -> np.ndarray:
        """Whether the seat to move in each state sees the clue, and has to imagine the secret."""
        is_unseen = self.secret.viewers(sample.tables) >> sample.movers & 1 == 0
        found: np.ndarray = self.clue.is_seen(sample) & is_unseen
        return found

    @property
    def strays(self) -> dict[int, list[Position]]:
        return {value: where for value, where in self.imagined.items() if value not in self.real}

    @property
    def games(self) -> float:
        """Those in which it was imagined with such a value, each by its share of such deals.

        A real secret may keep one value for a whole game, so a game must count for no more than 1.
        """
        deals = Counter(position.index for where in self.imagined.values() for position in where)
        return sum(1 / deals[one.index] for where in self.strays.values() for one in where)

    @property
    def rare(self) -> int:
        """Values that only one real game had, which tell how many more are still to come up."""
        return sum(len(games) == 1 for games in self.real.values())


def suspects(variant: Variant, real: Sample, imagined: Sample) -> list[Suspect]:
    """For each secret, the clues that its imagined values go against most. No clue comes first."""
    clues = [Clue("", NOBODY, EVERYONE, lambda tables: np.ones(len(tables), bool))]
    clues += [clue for _, clue in zip(range(MOST_CLUES), _clues(variant, real), strict=False)]
    holds = np.array([clue.holds(real.tables) for clue in clues], np.float32)
    seen = np.array([clue.is_seen(imagined) for clue in clues], np.float32)
    found = []
    for secret in _secrets(variant, real):
        actual, guessed = secret.read(real.tables), secret.read(imagined.tables)
        values = np.setdiff1d(np.union1d(actual, guessed), [ABSENT])
        if len(values) <= MOST_VALUES and (actual != guessed).any():
            never = holds @ (actual[:, None] == values) == 0
            strays = (seen @ (guessed[:, None] == values) * never).sum(1)
            # Luck explains least where many real games have had few values.
            surest = (
                strays * (strays >= GAMES_TO_SUSPECT) * holds.sum(1) / (1 + (~never).sum(1)) ** 2
            )
            for best in dict.fromkeys([0, *np.argsort(-surest, kind="stable")[:3]]):
                if surest[best]:
                    found.append(Suspect(secret, clues[best], {}, {}))
                    found[-1].learn(real, imagined)
    return sorted(found, key=lambda suspect: bool(suspect.clue.words))


def _whole_scalars(place: Place) -> list[Scalar]:
    named = [one for one in scalars_of(place) if "._" not in one.path]
    return [one for one in named if one.shape.code not in "fd"][:MOST_SCALARS]


def _clues(variant: Variant, real: Sample) -> Iterator[Clue]:
    layout = variant.layout
    for place in layout.places:
        if place.is_engines or not place.seen_by or place in layout.piles:
            continue
        for scalar in _whole_scalars(place):
            values, times = np.unique(scalar.read(real.tables), return_counts=True)
            clue = partial(Clue, owner=place.owner, seen_by=place.seen_by)
            for index in np.argsort(-times)[: CLUE_VALUES * (len(values) > 1)]:
                if times[index] >= 2 * GAMES_TO_SUSPECT:
                    words = f"`{scalar.path}` is {_say(variant, scalar.shape, values[index])}"
                    yield clue(words, holds=partial(_masked_equals, scalar, -1, values[index]))
            if len(values) > CLUE_VALUES and place.path != "turns":  # It may be a set of bits.
                for bit in range(min(BITS, int(values[-1]).bit_length())):
                    for is_set in (0, 1):
                        words = f"bit {bit} of `{scalar.path}` is {is_set}"
                        test = partial(_masked_equals, scalar, 1 << bit, is_set << bit)
                        yield clue(words, holds=test)


def _masked_equals(scalar: Scalar, mask: int, value: int, tables: np.ndarray) -> np.ndarray:
    found: np.ndarray = scalar.read(tables).astype(int) & mask == value
    return found


def _secrets(variant: Variant, real: Sample) -> Iterator[Secret]:
    empty, name = variant.new_state(), partial(card_name, variant)
    for place, pile in zip(variant.layout.piles, variant.piles(empty), strict=True):
        if place.seen_by != EVERYONE:
            for slot in range(min(MOST_SLOTS, variant.room) if place.owner != NOBODY else 1):
                at = place.offset + pile._storage
                read = partial(_in_slot, place.offset, at, slot)
                viewers = partial(_in_slot, place.offset, at + 2 * pile._room, slot)
                yield Secret(f"`{place.path}[{slot}]`", place, read, name, viewers)
    fields: dict[str, list[Scalar]] = {}
    for place in variant.layout.hidden_values:
        for scalar in _whole_scalars(place):
            say, viewers = partial(_say, variant, scalar.shape), partial(_always, place.seen_by)
            yield Secret(f"`{scalar.path}`", place, scalar.read, say, viewers)
            fields.setdefault(general(place.path), []).append(scalar)
    for place in variant.layout.hidden_values:
        scalars = fields.pop(general(place.path), [])
        values = np.unique([scalar.read(real.tables) for scalar in scalars])
        for value in values if len(scalars) > 1 and len(values) <= CLUE_VALUES else ():
            words = (
                f"the count of {_say(variant, scalars[0].shape, value)} in `{general(place.path)}`"
            )
            yield Secret(words, place, partial(_count, scalars, value), str, partial(_always, 0))


def _always(value: int, tables: np.ndarray) -> np.ndarray:
    return np.full(len(tables), value)


def _in_slot(size_at: int, cards_at: int, slot: int, tables: np.ndarray) -> np.ndarray:
    """A slot's card or, from where a pile keeps those, its viewers."""
    sizes = tables[:, size_at : size_at + 4].copy().view(np.int32)[:, 0]
    cards = tables[:, cards_at + 2 * slot :][:, :2].copy().view(np.uint16)[:, 0]
    return np.where(slot < sizes, cards.astype(int), ABSENT)


def _count(scalars: list[Scalar], value: int, tables: np.ndarray) -> np.ndarray:
    found: np.ndarray = np.sum([scalar.read(tables) == value for scalar in scalars], 0)
    return found


def _say(variant: Variant, shape: Number, value: int) -> str:
    if isinstance(shape, RowNumber) and 0 <= value < len(names := variant.names(shape.table)):
        return names[value]
    members = {int(member): plain(member) for member in shape.enum or ()}
    return str(bool(value) if shape.code == "?" else members.get(int(value), value))
