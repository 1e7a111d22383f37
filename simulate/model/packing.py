"""How the things that a move names lie in its `card`, `target` and `amount`. All of it compiles."""

from collections.abc import Sequence
from typing import NamedTuple

from simulate.model.moves import MOST_MOVES, Move, Moves
from simulate.model.streams import STEP
from simulate.records.raw import resize, scramble, whole, wrapping

CARD, TARGET, AMOUNT, BOTH = range(4)
FIELD_BITS = 31  # Of `target` or `amount`, leaving out the sign.
HEAD_BITS = 5  # A list in the wide form starts with a 1, and then its length.
LONGEST_WIDE = 15
TOO_MANY = "a move cannot name so many things, or such large numbers: ask for them in two choices"


class Slot(NamedTuple):
    """Where a move keeps one thing."""

    field: int
    """CARD, TARGET or AMOUNT; or BOTH, for the last two as one number."""
    bits: int = 0
    """How many of its bits the thing has, or 0 if it is the whole field."""
    shift: int = 0
    low: int = 0
    """The lowest number that fits, which is stored as 0."""
    is_list: bool = False


def _stored(move: Move, slot: Slot) -> int:
    if slot.field == BOTH:
        number = move.target | move.amount << FIELD_BITS
    else:
        number = (move.card, move.target, move.amount)[slot.field]
    return number >> slot.shift & (1 << slot.bits) - 1 if slot.bits else number


def number_in(move: Move, slot: Slot) -> int:
    """The one thing in a slot that holds no list."""
    return _stored(move, slot) + slot.low


def numbers_in(move: Move, slot: Slot) -> list[int]:
    """The things in any slot, the lowest first."""
    code = _stored(move, slot)
    if not slot.is_list:
        return [code + slot.low]
    if code & 1:
        length = code >> 1 & LONGEST_WIDE
        width = (slot.bits - HEAD_BITS) // length
        mask = (1 << width) - 1
        return [(code >> HEAD_BITS + rank * width & mask) + slot.low for rank in range(length)]
    numbers, number = [], slot.low
    while code := code >> 1:
        if code & 1:
            numbers.append(number)
        else:
            number += 1
    return numbers


def copies_in(move: Move, slot: Slot, number: int) -> int:
    """The same as `numbers_in(move, slot).count(number)`, without making the list."""
    code, wanted = _stored(move, slot), number - slot.low
    if not slot.is_list:
        return int(code == wanted)
    copies = 0
    if code & 1:
        length = code >> 1 & LONGEST_WIDE
        width = (slot.bits - HEAD_BITS) // length
        for rank in range(length):
            copies += code >> HEAD_BITS + rank * width & (1 << width) - 1 == wanted
        return copies
    while code := code >> 1:
        copies += code & 1 == 1 and wanted == 0
        wanted -= code & 1 == 0
    return copies


def packed_number(number: int, slot: Slot) -> int:
    """One thing, as the bits to add to its field."""
    code = whole(number) - slot.low
    if not 0 <= code < 1 << slot.bits:
        raise OverflowError(TOO_MANY)
    return code << slot.shift


def packed_list(items: Sequence[int], slot: Slot) -> int:
    """Some things, as the bits to add to their field. Their order makes no difference.

    Where it fits, the list is written in sorted order with a 1 for each item and a 0 for each
    step up to the next number, which suits many small numbers. Otherwise it takes the wide form,
    in which the items share the bits equally.
    """
    length, highest = len(items), 0
    for item in items:
        if whole(item) < slot.low:
            raise ValueError("a move's list cannot hold a number below 0")
        highest = max(highest, whole(item) - slot.low)
    is_wide = highest + length >= slot.bits
    width = (slot.bits - HEAD_BITS) // max(length, 1)
    if is_wide and (length > LONGEST_WIDE or highest >> width):
        raise OverflowError(TOO_MANY)
    code = length << 1 | 1 if is_wide else 0
    for place, item in enumerate(items):
        rank = 0
        for before, other in enumerate(items):
            rank += whole(other) < whole(item) + (before < place)
        number = whole(item) - slot.low
        code |= number << HEAD_BITS + rank * width if is_wide else 2 << number + rank
    return code << slot.shift


def packed_selections(items: Sequence[int], fewest: int, most: int, slot: Slot) -> list[int]:
    """Each different way to take `fewest` to `most` of the items, packed."""
    pool = sorted([whole(item) + 0 for item in items])
    codes = [0] if fewest <= 0 <= most else [0][:0]
    places, taken, place = pool[:0], pool[:0], 0
    while True:
        if len(taken) < most and place + max(1, fewest - len(taken)) <= len(pool):
            places.append(place)
            taken.append(pool[place])
            place += 1
            if len(taken) >= fewest:
                codes.append(packed_list(taken, slot))
                if len(codes) > MOST_MOVES:
                    raise IndexError("there are more ways to take these than a choice can have")
        elif taken:
            place, last = places.pop(), taken.pop()
            while place < len(pool) and pool[place] == last:
                place += 1
        else:
            return codes


def _hash_of(move: Move) -> int:
    """The high half of a product, which all the bits of the move have a part in."""
    key = wrapping(move.target + (move.card << 32) + (move.kind << 48), move.amount, 1 << 31)
    return wrapping(0, key, STEP) >> 32


def _may_repeat(moves: Moves, kinds: int) -> bool:
    """A Bloom filter of three words, which spares a short list the hash table."""
    first = second = third = 0
    for move in moves:
        if kinds >> move.kind + 0 & 1:
            key = _hash_of(move)
            bits = 1 << (key >> 14 & 63), 1 << (key >> 20 & 63), 1 << (key >> 26 & 63)
            if bool(first & bits[0]) & bool(second & bits[1]) & bool(third & bits[2]):
                return True
            first, second, third = first | bits[0], second | bits[1], third | bits[2]
    return False


def drop_repeats(moves: Moves, kinds: int) -> None:
    """Keep only the first of equal moves, among the kinds that have a bit in `kinds`."""
    if not _may_repeat(moves, kinds):
        return
    size = 16
    while size < 2 * len(moves):
        size *= 2
    table, kept = [-1] * size, 0
    for move in moves:
        if kinds >> move.kind + 0 & 1:
            at = scramble(_hash_of(move)) & size - 1
            while table[at] >= 0 and moves[table[at]] != move:
                at = at + 1 & size - 1
            if table[at] >= 0:
                continue
            table[at] = kept
        moves[kept] = move
        kept += 1
    resize(moves, kept)
