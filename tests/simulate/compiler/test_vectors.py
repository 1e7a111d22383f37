import numpy as np

from simulate.compiler import compiled
from simulate.records import vectors
from simulate.records.declare import Record, Shared
from simulate.records.live import new
from simulate.records.shapes import shape_of
from simulate.records.vectors import WIDTH, Term, Totals, Vector


class Bench(Record):
    rows: Shared[Vector]
    totals: Shared[Totals]
    terms: Shared[Term]
    product: float


def use_each(bench):
    rows, totals = bench.rows, bench.totals
    vectors.sum_rows(rows[0], rows, bench.terms[1:])
    vectors.add_scaled(rows[1], rows[0], 0.3)
    vectors.keep_where_positive(rows[1], rows[2])
    bench.product = vectors.dot(rows[0], rows[1])
    vectors.add_truncated(totals[0], rows[1], 1e5)
    vectors.add_truncated(totals[2], rows[1], 1e12)
    vectors.move_totals(totals[1], totals[0])
    vectors.adam_step(rows[2], rows[3], rows[4], totals[1], 0.01)
    return 0


def test_compiled_vectors_equal_interpreted_ones_to_the_last_bit():
    results = []
    for function in (use_each, compiled(use_each, [shape_of(Bench)])):
        rows = np.random.default_rng(1).normal(size=(5, WIDTH)).astype(np.float32)
        rows[4] **= 2
        before, totals = rows.astype(float), np.zeros((3, WIDTH), np.int32)
        bench = new(shape_of(Bench), rows=rows, totals=totals, terms=[(0, 9), (2, 0.1), (3, -2)])
        function(bench)
        assert np.allclose(rows[0], 0.1 * before[2] - 2 * before[3], atol=1e-6)
        assert np.isclose(bench.product, rows[0] @ rows[1], rtol=1e-5)
        assert (np.sign(rows[2] - before[2]) == np.sign(rows[1]))[rows[1] != 0].all()
        results.append((rows.tobytes(), totals.tobytes(), bench.product))
    assert results[0] == results[1]
