"""Arithmetic on rows of 32-bit numbers: here for Python, and in `compiler.operations`.

Both round after every operation and add in the same order, so they agree to the last bit, on
every processor.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from simulate.records.declare import Array, Float32, Int32

WIDTH = 64
Vector = Annotated[Array[Float32], WIDTH]
# Whole numbers give the same total in any order, so threads can share a sum.
Totals = Annotated[Array[Int32], WIDTH]

MEAN_RATE, SQUARE_RATE = 0.1, 0.001
EPSILON = 16.0  # In the units of `Totals`.
TRICKLE = 1e-4  # Keeps Adam's averages away from denormal numbers, which are slow.


class Term(NamedTuple):
    """A row of a table of vectors, and what to multiply it by."""

    row: Int32
    value: Float32


def _array(vector: Any) -> Any:
    return np.asarray(vector._cells)


def sum_rows(to: Array[float], table: Array[Array[float]], terms: Array[Term]) -> None:
    total = np.zeros(WIDTH, np.float32)
    for term in terms:
        total += _array(table[term.row]) * np.float32(term.value)
    _array(to)[:] = total


def add_scaled(to: Array[float], vector: Array[float], scale: float) -> None:
    _array(to)[:] += _array(vector) * np.float32(scale)


def dot(first: Array[float], second: Array[float]) -> float:
    products = _array(first) * _array(second)
    while len(products) > 1:
        products = np.add(*np.split(products, 2))
    return float(products[0])


def keep_where_positive(vector: Array[float], gate: Array[float]) -> None:
    _array(vector)[:] = np.where(_array(gate) > 0, _array(vector), 0)


def add_truncated(to: Array[int], vector: Array[float], scale: float) -> None:
    """Add the whole part of `vector * scale`. A total that does not fit wraps round."""
    product = np.fmax(np.fmin(_array(vector) * np.float32(scale), 2.0**30), -(2.0**30))
    _array(to)[:] += product.astype(np.int32)


def move_totals(to: Array[int], totals: Array[int]) -> None:
    """Add `totals` to `to`, and clear them."""
    _array(to)[:] += _array(totals)
    _array(totals)[:] = 0


def adam_step(
    weights: Array[float], mean: Array[float], square: Array[float], totals: Array[int], rate: float
) -> None:
    """Take one step of Adam up the gradient in `totals`, and clear them."""
    gradient = _array(totals).astype(np.float32) + TRICKLE
    _array(totals)[:] = 0
    means, squares = _array(mean), _array(square)
    means += (gradient - means) * MEAN_RATE
    squares += (gradient * gradient - squares) * SQUARE_RATE
    _array(weights)[:] += means * np.float32(rate) / (np.sqrt(squares) + EPSILON)
