"""A state as plain values by name, so that two can be compared and a difference put in words."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from simulate.model.coroutines.frames import PAUSED
from simulate.model.kinds import things_of
from simulate.model.knowledge.pools import BOX
from simulate.model.moves import Move
from simulate.model.naming import move_words
from simulate.model.piles import HIDDEN, NO_CARD
from simulate.model.variant import Variant
from simulate.records.live import read
from simulate.records.shapes import Items, Keyed
from simulate.values import plain

Facts = dict[str, Any]
MOST_SHOWN = 8
# Libraries round exp and log differently.
FLOAT_TOLERANCE = 1e-9


class Slots(tuple[tuple[int, int], ...]):
    """A pile's cards, each with a bit for each seat that knows it."""


def facts_of(variant: Variant, state: Any) -> Facts:
    """Every field and pile by its path. Unused slots, which hold leftovers, are left out."""
    piles = {place.path for place in variant.layout.piles}
    facts: Facts = {}
    for place in variant.layout.places:
        value = read(place.shape, state._block, state._at + place.offset)
        if place.path in piles:
            facts[place.path] = Slots(zip(value, value._viewers(), strict=True) if value else ())
        else:
            facts[place.path] = _copied(place.shape, value)
    pools = state._pools
    facts["_pools._counts"] = tuple(bytes(pools.counts(row)) for row in range(pools._rows))
    return facts


def _copied(shape: Any, value: Any) -> Any:
    if isinstance(shape, Keyed):
        keys = tuple(value)
        return tuple((key, _copied(shape.item, value[key])) for key in keys) if shape.item else keys
    if not isinstance(shape, Items):
        return value
    nested = isinstance(shape.item, Items | Keyed)
    return tuple(_copied(shape.item, item) for item in value) if nested else tuple(value)


def same(one: Any, other: Any) -> bool:
    if one == other:
        return True
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=FLOAT_TOLERANCE) or (one != one and other != other)
    both_tuples = isinstance(one, tuple) and isinstance(other, tuple)
    return both_tuples and len(one) == len(other) and all(map(same, one, other))


def differing(one: Facts, other: Facts) -> list[str]:
    """The paths at which two states differ, the game's own before the engine's."""
    paths = [path for path in one if not same(one[path], other[path])]
    return sorted(paths, key=is_engines)


def is_engines(path: str) -> bool:
    """Whether it is book-keeping that a game never names, such as a random stream's position."""
    return any(part.startswith("_") for part in path.removeprefix(f"{PAUSED}.").split("."))


def authors(facts: Facts) -> Facts:
    """The facts that a game's own file names."""
    return {path: value for path, value in facts.items() if not is_engines(path)}


def is_local(path: str) -> bool:
    """Whether it is a variable of a game's `play`, which only the seat to move is shown."""
    return path.startswith(f"{PAUSED}.")


def general(path: str) -> str:
    """`seats[1].hand` as `seats[].hand`."""
    return re.sub(r"\[\d+\]", "[]", path)


def quoted(paths: Iterable[str]) -> str:
    return ", ".join(f"`{path}`" for path in dict.fromkeys(map(general, paths)))


def count_cards(variant: Variant, state: Any) -> Counter[int]:
    """The copies of each card in all piles and the box."""
    found = +Counter(dict(enumerate(state._pools.counts(BOX) if state._pools._rows else ())))
    for place in variant.layout.piles:
        if pile := read(place.shape, state._block, state._at + place.offset):
            found.update(pile)
    return found


def card_name(variant: Variant, card: int) -> str:
    if card < len(variant.rows):
        return str(variant.rows[card]["name"])
    return "?" if card >= HIDDEN else "NO_CARD" if card == NO_CARD else f"card {card}"


def in_brief(variant: Variant, value: Any) -> str:
    """A fact or a move in a few words."""
    if isinstance(value, Move) and things_of(value.kind):
        return move_words(variant, value)
    if isinstance(value, Move):
        card = [] if value.card == NO_CARD else [card_name(variant, value.card)]
        numbers = [f"{name}={getattr(value, name)}" for name in ("target", "amount")]
        return " ".join([str(plain(value.kind)), *card, *(n for n in numbers if n[-2:] != "=0")])
    if not isinstance(value, tuple):
        return str(plain(value))
    items = [
        card_name(variant, item[0]) if isinstance(value, Slots) else in_brief(variant, item)
        for item in value[-MOST_SHOWN:]
    ]
    return f"[{', '.join(['...'] * (len(value) > MOST_SHOWN) + items)}]"


def contrast(variant: Variant, one: Facts, other: Facts, here: str, there: str) -> str:
    """The first difference between two states, or nothing. `here` and `there` tell them apart."""
    for path in differing(one, other):
        if is_engines(path):
            return f"the engine's `{path}` is not the same {here} as {there}"
        first, second = in_brief(variant, one[path]), in_brief(variant, other[path])
        if first == second:
            return f"`{path}` is not the same {here} as {there}"
        return f"`{path}` is {first} {here}, but {second} {there}"
    return ""


def contrast_moves(
    variant: Variant, one: tuple[Move, ...], other: tuple[Move, ...], here: str, there: str
) -> str:
    """The first difference between two lists of moves, or nothing."""
    if one == other:
        return ""
    for first, second, where, not_where in ((one, other, here, there), (other, one, there, here)):
        if extra := Counter(first) - Counter(second):
            move = in_brief(variant, next(iter(extra)))
            return f"the move `{move}` is listed {where}, but not {not_where}"
    return f"the moves are in another order {here} than {there}"
