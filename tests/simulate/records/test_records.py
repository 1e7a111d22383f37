"""Each function runs as Python and compiled, and must do the same in both."""

from enum import IntEnum
from typing import Annotated, NamedTuple

import numpy as np
import pytest

import evenhand as eh
from simulate.compiler import CannotCompile, compiled
from simulate.records.declare import Frozen, Ref, UInt16
from simulate.records.live import new
from simulate.records.raw import LANES, hide_cards
from simulate.records.routine import NativeFault
from simulate.records.shapes import shape_of


class Suit(IntEnum):
    CUPS = 1
    COINS = 2


class Bid(NamedTuple):
    suit: Suit
    tricks: eh.Int8


class Fixed(Frozen):
    limit: int
    table: eh.Shared[Annotated[eh.Array[eh.Int8], 2]]


class Purse(eh.Record):
    coins: int = 5

    def spend(self, coins=1):
        self.coins -= coins

    @property
    def is_empty(self):
        return self.coins == 0


class Sample(eh.Record):
    case: int
    small: eh.Int8
    share: float
    suit: Suit
    bid: Bid
    grid: Annotated[eh.Array[eh.Array[int]], 2, 3]
    history: Annotated[eh.List[int], 3]
    purses: Annotated[eh.Array[Purse], 2]
    fixed: Ref[Fixed]


PRICES = [3, 4, 5]


def sample(case=0):
    fixed = new(shape_of(Fixed), limit=7, table=np.array([[1, -2], [100, 100]]))
    return new(shape_of(Sample), case=case, fixed=fixed)


def everyday(it):
    it.small = 100
    it.share = (it.small + it.small + sum(it.fixed.table[1])) / 1000
    it.suit = Suit.COINS
    it.bid = Bid(it.suit, 3)
    it.grid[1].fill(2)
    for price in PRICES:
        it.history.append(price)
    it.grid[0][0] = it.history.pop(0) + it.history[-1] + it.history.index(5)
    it.purses[0].spend(coins=4)
    it.purses[0].spend()
    truths = (
        it.suit is Suit.COINS,
        it.bid == Bid(Suit.COINS, 3),
        it.purses[0].is_empty and not it.purses[1].is_empty,
        4 in it.history and 3 not in it.history,
        all(cell == 2 for cell in it.grid[1][1:]),
        not any(cell > it.fixed.limit + 2 for row in it.grid for cell in row if cell),
        max(purse.coins for purse in it.purses) == 5,
    )
    return sum(truths)


@pytest.mark.parametrize("is_compiled", [False, True])
def test_everyday_python_does_the_same_in_both_modes(is_compiled):
    function = compiled(everyday, [shape_of(Sample)]) if is_compiled else everyday
    it = sample()
    assert function(it) == 7
    assert (it.share, it.suit.name, it.bid) == (0.4, "COINS", (Suit.COINS, 3))
    assert ([list(row) for row in it.grid], list(it.history)) == ([[9, 0, 0], [2, 2, 2]], [4, 5])


class Veiled(eh.Record):
    size: int
    rows: Annotated[eh.Array[eh.Array[UInt16]], 4, 3 * LANES]


def veil_for_the_last_seat(it):
    rows, size = it.rows, it.size
    hide_cards(rows[0][:size], rows[1][:size], rows[2][:size], rows[3][:size], 1 << 15, eh.HIDDEN)
    return 0


@pytest.mark.parametrize("is_compiled", [False, True])
def test_hiding_unseen_cards_changes_no_slot_past_the_last(is_compiled):
    function = veil_for_the_last_seat
    function = compiled(function, [shape_of(Veiled)]) if is_compiled else function
    rows = np.random.default_rng(1).integers(1 << 16, size=(4, 3 * LANES))
    for size in range(2 * LANES + 2):
        it, expected = new(shape_of(Veiled), size=size, rows=rows.tolist()), rows.copy()
        expected[2, :size] = np.where(rows[1] >> 15, rows[0], eh.HIDDEN)[:size]
        expected[3, :size] = rows[1, :size]
        function(it)
        assert [list(row) for row in it.rows] == expected.tolist()


def mistake(it):
    match it.case:
        case 0:
            return it.grid[0][it.case + 3]
        case 1:
            return it.grid[-it.case][0]
        case 2:
            return len(it.grid[0][: it.case + 2])
        case 3:
            it.small = 125 + it.case
        case 4:
            for price in range(it.case):
                it.history.append(price)
        case 5:
            return it.history[0]
    return 0


@pytest.mark.parametrize("case", range(6))
def test_a_mistake_is_an_error_in_both_modes(case):
    with pytest.raises((IndexError, OverflowError)):
        mistake(sample(case))
    with pytest.raises(NativeFault):
        compiled(mistake, [shape_of(Sample)])(sample(case))


def changes_the_rules(it):
    it.fixed.limit = 1


def stores_a_fraction(it):
    it.case = it.small / 2


def misspells(it):
    it.smal = 1


@pytest.mark.parametrize("function", [changes_the_rules, stores_a_fraction, misspells])
def test_what_would_go_wrong_in_silence_is_refused_in_both_modes(function):
    with pytest.raises((TypeError, AttributeError)):
        function(sample())
    with pytest.raises(CannotCompile, match=f"line {function.__code__.co_firstlineno + 1}:"):
        compiled(function, [shape_of(Sample)])


@pytest.mark.parametrize(
    ("hint", "words"),
    [
        (bytes, "cannot hold a bytes"),
        (dict, "say what it holds"),
        (list[eh.Pile], "cannot hold text, piles"),
        (eh.Array[int], "give its length"),
    ],
)
def test_a_field_that_cannot_be_laid_out_is_refused_by_name(hint, words):
    with pytest.raises(eh.InputError, match=f"Odd.stuff .*{words}"):
        shape_of(type("Odd", (eh.Record,), {"__annotations__": {"stuff": hint}}))
