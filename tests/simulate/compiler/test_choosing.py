"""`min`, `max` and `sorted` compile as people write them, and settle ties as Python does."""

from typing import Annotated

import pytest

import evenhand as eh
from simulate.compiler import compiled
from simulate.records.live import new
from simulate.records.routine import NativeFault
from simulate.records.shapes import shape_of


class Stall(eh.Record):
    number: int
    price: int


class Market(eh.Record):
    stalls: Annotated[eh.Array[Stall], 40]
    prices: Annotated[eh.List[int], 40]
    answers: Annotated[eh.List[int], 200]


def last_digit(price):
    return price % 10


def choose(it):
    say, price = it.answers, 20
    say.append(min(it.stalls, key=lambda stall: stall.price).number)
    say.append(max(it.stalls, key=lambda stall: (stall.price, -stall.number % 3)).number)
    say.append(max(it.prices, key=last_digit))
    say.append(max(it.prices, key=it.prices.count))
    say.append(max(price - other for other in it.prices if other > 11))
    say.append(min((other for other in it.prices if other > 99), default=-price))
    # Each `price` and `other` here is a different variable.
    say.append(min(range(price), key=lambda price: sum(abs(price - x) for x in it.prices)))
    say.append(min((price + 1 for price in it.prices), key=lambda other: abs(other - price)))
    for stall in sorted(it.stalls, key=lambda stall: stall.price):
        say.append(stall.number)
    for number in sorted(range(len(it.prices)), key=lambda at: it.prices[at], reverse=True):
        say.append(number)
    return sorted(it.prices)[len(it.prices) // 2]


def market(stalls):
    it = new(shape_of(Market))
    for number in range(stalls):
        it.prices.append(10 + number * 5 % 7 * 3)
        it.stalls[number].number, it.stalls[number].price = number, it.prices[number]
    return it


def test_choosing_and_sorting_give_pythons_answers():
    in_python, native = market(40), market(40)
    assert compiled(choose, [shape_of(Market)])(native) == choose(in_python) == 19
    assert list(native.answers) == list(in_python.answers)


def test_the_least_of_nothing_is_an_error_in_both_modes():
    with pytest.raises(ValueError, match="empty"):
        choose(market(0))
    with pytest.raises(NativeFault):
        compiled(choose, [shape_of(Market)])(market(0))
