"""The records and the regression, against slow and plain ways of getting the same."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from evenhand.studies.cards.barring import watch_uses
from evenhand.studies.cards.measuring import measure_cards
from evenhand.studies.choices import arrays
from reports.stats.cards.luck import LuckSums, jackknife_error
from reports.stats.estimates import Ratio
from simulate.model.table import Table
from simulate.watchers.card_records import CARD_WATCHER, CardRecorder, Count


def test_luck_is_what_was_drawn_less_each_cards_share_of_the_pile(monkeypatch):
    plan = make_plan("protege", "random", seed=3)
    names, piles = len(plan.variant.rows), plan.variant.layout.piles
    luck, draws, draw = np.zeros((2, names)), Counter(), Table.draw

    def watched(state, pile, to, refill=None):
        pool = list(pile) or list(refill)
        card, seat = draw(state, pile, to, refill), piles[to._number].owner
        luck[seat] += np.eye(names)[card] - np.bincount(pool, minlength=names) / len(pool)
        draws[card] += 1
        return card

    def record(runner):
        batch = CardRecorder(plan.variant, range(10), 1, range(10), 1)
        runner.columns(plan, 10, 0, CARD_WATCHER, lambda worker: batch.open(worker.notes))
        return batch

    compiled = record(Runner())
    monkeypatch.setattr(Table, "draw", watched)
    batch = record(Runner(interpreted=True))
    assert draws.total() > 10 * 48  # So the discards were reshuffled.
    assert batch.luck.sum(axis=0) == pytest.approx(luck)
    assert list(batch.counts[0, 0, :, Count.CHANCES]) == [draws[card] for card in range(names)]
    assert (batch.luck == compiled.luck).all()
    assert (batch.counts == compiled.counts).all()


def test_the_fit_is_least_squares_with_one_name_dropped_and_its_errors_a_jackknife():
    rng, copies, sides, blocks = np.random.default_rng(1), np.array([1.0, 2, 3, 4]), 3, 6
    luck = rng.multinomial(2, copies / 10, (600, sides)) - copies / 5
    cells = np.array([[0, 1, 2], [3, 4, 2]])
    cell = np.tile(cells, (300, 1))
    result = luck @ [0.3, 0, -0.1, 0.05] + 0.1 * cell + rng.normal(size=cell.shape)
    sums = LuckSums(blocks, 4, 5, 1, True, sides)
    for block, rows in enumerate(np.split(np.arange(600), blocks)):
        sums.add(block, luck[rows], cells, result[rows, :, None])
    fit = sums.fit(np.ones(4, bool), copies, np.zeros(4, int))

    def by_the_book(kept):
        rivals = luck.sum(axis=1, keepdims=True) - luck
        terms = np.concatenate([luck[..., :3], rivals[..., :3], np.eye(5)[cell]], axis=2)
        slopes = sm.OLS(result[kept].ravel(), terms[kept].reshape(-1, 11)).fit().params
        values = np.append(slopes[:3], 0)
        return values - np.average(values, weights=copies)

    left_out = np.array([by_the_book(np.arange(600) // 100 != block) for block in range(blocks)])
    assert fit.values[:, 0] == pytest.approx(by_the_book(slice(None)), abs=1e-7)
    assert jackknife_error(fit.replicates)[:, 0] == pytest.approx(
        np.sqrt(5 / 6 * ((left_out - left_out.mean(axis=0)) ** 2).sum(axis=0)), abs=1e-7
    )


def test_a_share_by_blocks_covers_the_truth_when_trials_come_in_pairs():
    rng = np.random.default_rng(2)
    shares = [
        Ratio.of(2.0 * rng.binomial(20, 0.3, 100), np.full(100, 40.0)).share_by_blocks(2000)
        for _ in range(600)
    ]
    assert 0.925 < np.mean([share.low < 0.3 < share.high for share in shares]) < 0.975


def test_the_table_is_the_same_whatever_the_jobs():
    tables = [eh.cards("protege", "random", games=8000, seed=2, jobs=n).table for n in (1, 3)]
    pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_batches_that_cut_through_blocks_and_rotations_lose_no_game(monkeypatch):
    def table():
        return eh.cards("kuhn", ["random", "greedy"], games=1234, seed=2).table

    whole = table()
    monkeypatch.setattr(arrays, "MOST_BATCH_GAMES", 101)
    pd.testing.assert_frame_equal(table(), whole, atol=1e-8)


def weigh_in_python(game, deals, **options):
    """A few games, which spares the tests a compile of each game."""
    with Runner(interpreted=True) as runner:
        return measure_cards(runner, make_plan(game, "random", seed=1, **options), deals)


def test_decryption_is_judged_by_colour_shape_number_and_key_generator():
    rows = weigh_in_python("decryption", 4, rules={"hands": 1}).rows
    assert Counter(row.group for row in rows) == {"colour": 3, "shape": 3, "number": 8, None: 1}
    assert {row.name: row.count for row in rows}.items() >= {"red": 24, "Key generator": 6}.items()
    assert all(row.worth.known and not row.bought for row in rows)


def test_xcode_is_judged_in_symbols_and_its_swaps_are_no_draft():
    found = weigh_in_python("xcode", 6)
    assert (found.measure, found.win.value) == ("score", 0)
    assert found.has("draw_seconds")
    assert not any(row.bought for row in found.rows)


def test_words_dealt_to_a_team_have_draw_values():
    found = weigh_in_python("side-channels", 20)
    assert not found.joint
    assert sum(row.worth.known for row in found.rows) > 30


def test_barring_in_s3psys_covers_every_way_of_playing_but_not_discarding():
    plan = make_plan("s3psys", "random", seed=1, rules={"hand_size": 2, "max_turns": 12})
    with Runner(interpreted=True) as runner:
        barred = watch_uses(runner, plan).kinds_to_bar(0, bought=False)
    names = {plan.game.kinds(kind).name for kind in barred}
    assert {"INSTALL", "SCRIPT", "EXECUTE"} <= names
    assert "DISCARD" not in names
