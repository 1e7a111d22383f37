"""Finding out how a game's secret numbers are dealt, from some set-ups and random games.

The games are the same for every seed, and owe nothing to any real one. What comes out is the
tables of `hidden_values`: which secrets depend on each other, and rows for those that change.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

import numpy as np

from simulate.errors import EndlessLoop
from simulate.model.layout import Place
from simulate.model.moves import Moves
from simulate.model.piles import EVERYONE
from simulate.model.scalars import Scalar, scalars_of
from simulate.model.table import NOBODY
from simulate.model.variant import Variant
from simulate.play.hidden_values import Bucket, Group, Member
from simulate.play.watchdog import watching
from simulate.records.live import new
from simulate.records.shapes import Items, Number

SET_UPS, MOVES, MOVES_A_GAME = 400, 3000, 1000
LEVELS = 16  # A number with more values than this is compared by ranges of them.
MOST_CELLS, MOST_KEYS = 12, 80  # Looked at, of a field and as keys of buckets.
G_AS_PROOF = 32  # The G statistic of a 2 by 2 table. Chance passes it once in 60 million.
LEAST_GAIN = 0.03  # In nats a row, for a number to be a key.
TRIES, RARE_MATCH = 5_000, 1 / 200
FEW_MIXES = 4
NOT_A_KEY = (0, 0, 0)


class Samples(NamedTuple):
    """States as rows of bytes, each at a choice."""

    dealt: np.ndarray  # At the first choice of a game.
    played: np.ndarray  # Those, and then later ones.
    games: np.ndarray  # For each row of `played`, the row of `dealt` that its game began as.


def value_tables(variant: Variant, referee: Any) -> dict[str, Any]:
    """The fields of `HiddenValues` for this variant. `referee` plays the sample games."""
    layout, samples = variant.layout, _sample(variant, referee)
    tables: dict[str, Any] = {"_members": [], "_groups": [], "_buckets": []}
    if not len(samples.dealt):
        return tables
    numbers = [place for place in layout.places if place not in layout.piles]
    public = [place for place in numbers if place.seen_by == EVERYONE]
    evidence = [one for one in public if not (one.is_engines or _changes(one, samples))]
    groups = _dependent_groups(layout.hidden_values, evidence, samples)
    dealt = [group for group in groups if _stays_as_dealt(group, samples)]
    noted = _joined_by_owner([group for group in groups if group not in dealt])
    known = public + [place for group in dealt for place in group]
    fields, rows = [_field(place) for place in numbers], bytearray()
    for group in dealt + noted:
        buckets = list(_buckets(group, known, samples, rows)) if group in noted else []
        first, first_bucket = len(tables["_members"]), len(tables["_buckets"])
        for place in sorted(group, key=lambda place: place.offset):
            item_size = _item_size(place)
            seen = (place.seen_by, layout.seen_if_bit(place))
            field = fields.index(_field(place)) if item_size else -1 - place.offset
            tables["_members"].append(
                Member(place.offset, place.shape.size, *seen, field, item_size or 1)
            )
        tables["_buckets"] += buckets
        tries = 1 if _seldom_matches(group, samples.dealt) else TRIES // (25 if buckets else 1)
        stop_bucket = len(tables["_buckets"]) if buckets else 0
        tables["_groups"].append(Group(first, first + len(group), tries, first_bucket, stop_bucket))
    return tables | {"_noted_rows": np.frombuffer(rows, np.int8)}


def _sample(variant: Variant, referee: Any) -> Samples:
    """An error ends the sampling. If the user's own games meet it, they will say where."""
    state, moves, rng = variant.new_state(), new(variant.game.shape(Moves)), Random(0)
    size = variant.memory.lists_at
    dealt, later, games = list[bytes](), list[bytes](), list[int]()
    with suppress(Exception, EndlessLoop), watching(variant.game):
        for game in range(SET_UPS):
            referee.deal(state, rng.getrandbits(63), False)
            dealt.append(bytes(state._block.bytes[:size]))
            for _ in range(min(MOVES_A_GAME, MOVES - len(later))):
                if not state.over:
                    referee.list_moves(state, moves)
                    referee.apply(state, moves[rng.randrange(len(moves))])
                if state.over:
                    break
                later.append(bytes(state._block.bytes[:size]))
                games.append(game)
    played = np.frombuffer(b"".join(dealt + later), np.uint8).reshape(-1, size)
    return Samples(played[: len(dealt)], played, np.array([*range(len(dealt)), *games], int))


def _field(place: Place) -> str:
    return re.sub(r"\[\d+\]", "", place.path)


def _item_size(place: Place) -> int:
    """The size of its items, if it is a number or an array of them. Otherwise 0."""
    shape = place.shape
    while isinstance(shape, Items) and not shape.grows:
        shape = shape.item
    return shape.size if isinstance(shape, Number) else 0


def _bytes(places: Sequence[Place], tables: np.ndarray) -> np.ndarray:
    in_order = sorted(places, key=lambda place: place.offset)
    return np.hstack([tables[:, one.offset : one.offset + one.shape.size] for one in in_order])


def _numbers(places: Sequence[Place], tables: np.ndarray) -> np.ndarray:
    """A column for each cell of these places."""
    return np.column_stack([cell.read(tables) for one in places for cell in scalars_of(one)])


def _changes(place: Place, samples: Samples) -> bool:
    values = _bytes([place], samples.played)
    return bool((values != values[samples.games]).any())


def _levels(values: np.ndarray) -> np.ndarray:
    """Numbers from 0 for the different values, or for ranges of them if there are many."""
    different, ranks = np.unique(values, return_inverse=True)
    return ranks if len(different) <= LEVELS else ranks * LEVELS // len(different)


def _dependent_groups(
    secrets: list[Place], evidence: list[Place], samples: Samples
) -> list[list[Place]]:
    """The secrets in groups that set-up deals independently, with public fields that they sway."""
    dealt = samples.dealt
    places = secrets + [one for one in evidence if np.ptp(_bytes([one], dealt), axis=0).any()]
    flags = [_indicators(place, dealt) for place in places]
    links = [
        (one, other)
        for one, other in combinations(range(len(places)), 2)
        if one < len(secrets) and _are_associated(flags[one], flags[other])
    ]
    for name in dict.fromkeys(map(_field, secrets)):
        copies = [number for number, place in enumerate(secrets) if _field(place) == name]
        fields = [secrets[one] for one in copies]
        if copies[1:] and (
            _share_a_bag([_numbers([one], dealt) for one in fields])
            or _are_dealt_later(fields, samples)
        ):
            links += [(copies[0], other) for other in copies[1:]]
    group_of = list(range(len(places)))
    for one, other in links:
        kept, dropped = sorted((group_of[one], group_of[other]))
        group_of = [kept if group == dropped else group for group in group_of]
    return [
        [place for place, group in zip(places, group_of, strict=True) if group == wanted]
        for wanted in dict.fromkeys(group_of[: len(secrets)])
    ]


def _indicators(place: Place, dealt: np.ndarray) -> np.ndarray:
    """A column of 0s and 1s for each value of each cell that varies."""
    columns = [levels for values in _numbers([place], dealt).T if (levels := _levels(values)).any()]
    flags = [np.eye(levels.max() + 1)[levels] for levels in columns[:MOST_CELLS]]
    return np.hstack([np.empty((len(dealt), 0)), *flags])


def _are_associated(one: np.ndarray, other: np.ndarray) -> bool:
    statistic = np.zeros((one.shape[1], other.shape[1]))
    for rows in (one, 1 - one):
        for columns in (other, 1 - other):
            found, expected = rows.T @ columns, np.outer(rows.sum(0), columns.mean(0))
            statistic += 2 * found * np.log(np.maximum(found, 1) / expected)
    return bool((statistic > G_AS_PROOF).any())


def _share_a_bag(copies: list[np.ndarray]) -> bool:
    """Whether what one seat is dealt is taken from the others, which any one pair may not show."""
    values = np.unique(np.hstack(copies))[: LEVELS**2]
    counts = np.stack([(copy[:, :, None] == values).sum(1) for copy in copies])
    together, apart = counts.sum(0).var(0), counts.var(1).sum(0)
    if ((apart > 0.2) & (together < 0.55 * apart)).any():
        return True
    means = counts.mean(1)
    shared = (counts.sum(0) ** 2 - (counts**2).sum(0)).sum() / 2
    expected = len(copies[0]) * (means.sum(0) ** 2 - (means**2).sum(0)).sum() / 2
    return bool(expected > 15 and not shared)


def _are_dealt_later(copies: list[Place], samples: Samples) -> bool:
    """Whether play changes who has what, but hardly what there is in all, as with roles."""
    contents = np.unique(np.sort(_numbers(copies, samples.played), 1), axis=0)
    return len(contents) <= FEW_MIXES and any(_changes(place, samples) for place in copies)


def _stays_as_dealt(group: list[Place], samples: Samples) -> bool:
    """Whether set-up deals the group by lot, and play at most deals it again in the same way."""
    dealt, played = _numbers(group, samples.dealt), _numbers(group, samples.played)
    low, high = dealt.min(0).astype(float), dealt.max(0).astype(float)
    slack, contents = (high - low) / 20, np.sort(dealt, 1)
    in_range = ((low - slack <= played) & (played <= high + slack)).all()
    is_fixed = (contents == contents[0]).all()
    keeps_contents = not is_fixed or (np.sort(played, 1) == contents[0]).all()
    return bool((high > low).any() and in_range and keeps_contents)


def _joined_by_owner(groups: list[list[Place]]) -> list[list[Place]]:
    """Secrets that the same seats see are taken from one row, so that they suit each other."""
    joined: dict[object, list[Place]] = {}
    for number, group in enumerate(groups):
        kinds = {(place.owner, place.seen_by, place.seen_if) for place in group}
        joined.setdefault(kinds.pop() if len(kinds) == 1 else number, []).extend(group)
    return list(joined.values())


def _seldom_matches(group: list[Place], dealt: np.ndarray) -> bool:
    """Whether a sample would hardly ever agree with a field that some seat sees."""
    for place in group:
        if place.seen_by:
            counts = np.unique(_bytes([place], dealt), axis=0, return_counts=True)[1]
            if (counts * (counts - 1)).sum() < RARE_MATCH * len(dealt) ** 2:
                return True
    return False


def _buckets(
    group: list[Place], known: list[Place], samples: Samples, rows: bytearray
) -> Iterator[Bucket]:
    """Add the group's rows to `rows`, and give their buckets, the most particular first."""
    keys = _best_keys(group, known, samples)
    columns = [key.read(samples.played).astype(int) for key in keys]
    order = np.lexsort([samples.games, *reversed(columns)])
    values, start = _bytes(group, samples.played)[order], len(rows)
    rows += values.tobytes()
    width = values.shape[1]
    for depth in range(len(keys), 0, -1):
        sorted_keys = np.column_stack(columns[:depth])[order]
        found = np.unique(sorted_keys, axis=0, return_index=True, return_counts=True)
        for numbers, first, count in zip(*found, strict=True):
            tests = [
                (key.offset, key.shape.size, int(n)) for key, n in zip(keys, numbers, strict=False)
            ]
            one, two = [*tests, NOT_A_KEY][:2]
            yield Bucket(*one, *two, start + width * int(first), int(count), width)
    yield Bucket(*NOT_A_KEY, *NOT_A_KEY, start, len(values), width)


def _best_keys(group: list[Place], known: list[Place], samples: Samples) -> list[Scalar]:
    """Up to two numbers that say most about the group, such as how many dice a seat has left."""
    columns = map(_levels, _numbers(group, samples.played).T)
    targets = [levels for levels in columns if levels.any()][:MOST_CELLS]
    owners = {place.owner for place in group}
    # A seat's own fields are the likeliest, and then the table's.
    nearest = sorted(known, key=lambda one: (one.owner not in owners, one.owner != NOBODY))
    cells = [
        cell
        for one in nearest
        for cell in scalars_of(one)[:MOST_CELLS]
        if cell.shape.code in "bhiq?"
    ]
    candidates: dict[Scalar, np.ndarray] = {}
    for cell in cells if targets else ():
        different, ranks = np.unique(cell.read(samples.played), return_inverse=True)
        if 1 < len(different) <= 4 * LEVELS and len(candidates) < MOST_KEYS:
            candidates[cell] = ranks
    keys, buckets, halves = list[Scalar](), np.zeros(len(samples.games), int), samples.games % 2
    while candidates and len(keys) < 2:
        split = {cell: buckets * 4 * LEVELS + ranks for cell, ranks in candidates.items()}
        fits = {cell: _fit(split[cell], targets, halves) for cell in split}
        best = max(fits, key=fits.__getitem__)
        if fits[best] < _fit(buckets, targets, halves) + LEAST_GAIN:
            break
        keys, buckets = [*keys, best], split[best]
    return keys


def _fit(buckets: np.ndarray, targets: list[np.ndarray], halves: np.ndarray) -> float:
    """The mean log likelihood of each row, by the rows of its bucket in the other half of games."""
    buckets = np.unique(buckets, return_inverse=True)[1]
    own, other, size = 2 * buckets + halves, 2 * buckets + 1 - halves, 2 * buckets.max() + 2
    rows, total = np.bincount(own, minlength=size)[other], 0.0
    for levels in targets:
        prior = np.bincount(levels)[levels] / len(levels)
        alike = np.bincount(own * LEVELS + levels, minlength=size * LEVELS)[other * LEVELS + levels]
        total += np.log((alike + 4 * prior) / (rows + 4)).mean()
    return total
