"""The primitives that work on many cards at once do what plain lists do, in both modes."""

import random

import pytest

from simulate import Record
from simulate.compiler import compiled
from simulate.records.live import new
from simulate.records.raw import close_gap, first_slot, list_copies, shorts_at
from simulate.records.routine import NativeFault
from simulate.records.shapes import shape_of

SIZES = [1, 2, 3, 4, 5, 15, 16, 17, 32, 33, 70]
ROOM = 2048


class Row(Record):
    """Followed by `size` numbers, and further on by room for more."""

    size: int
    given: int


def numbers(row):
    return shorts_at(row, 16, row.size)


def spare(row):
    return shorts_at(row, 16 + ROOM, row.given)


def find(row):
    return first_slot(numbers(row), row.given)


def remove(row):
    close_gap(numbers(row), row.given)
    return 0


def spread(row):
    return list_copies(numbers(row), spare(row))


@pytest.fixture(params=["python", "compiled"])
def form(request):
    return lambda one: one if request.param == "python" else compiled(one, [shape_of(Row)])


def row_of(size, given, highest):
    """Also all the numbers of its first room, of which those past the end must not count."""
    row, rng = new(shape_of(Row), 4 * ROOM, size=size, given=given), random.Random(size)
    whole = shorts_at(row, 16, ROOM // 2)
    for slot in range(len(whole)):
        whole[slot] = rng.randint(0, highest)
    return row, whole


def test_the_first_slot_of_a_card_is_found(form):
    found = form(find)
    for size in SIZES:
        for card in (-1, 0, 3, 7, 20, 1 << 16):
            row, whole = row_of(size, card, 20)
            assert found(row) == [*whole[:size], card].index(card)


def test_closing_a_gap_moves_only_the_slots_above_it(form):
    removed = form(remove)
    for size in SIZES:
        for slot in range(size):
            row, whole = row_of(size, slot, 1000)
            before = list(whole)
            removed(row)
            assert list(whole) == before[:slot] + before[slot + 1 : size] + before[size - 1 :]


def test_each_card_is_listed_as_often_as_it_is_counted(form):
    listed = form(spread)
    for size in SIZES:
        for most in (0, 2, 20):
            row, whole = row_of(size, ROOM, most)
            cards = [card for card in range(size) for _ in range(whole[card])]
            assert list(spare(row)[: listed(row)]) == cards
    with pytest.raises((IndexError, NativeFault)):
        listed(row_of(70, 5, 20)[0])
