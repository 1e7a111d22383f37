import gc
import weakref

import numpy as np

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan


def test_a_spent_workers_memory_is_freed_without_the_garbage_collector():
    blocks = []

    def note(worker):
        records = (worker.state, worker.moves, worker.notes, worker.referee, *worker.job.players)
        blocks.extend(weakref.ref(record._block) for record in records)

    plan = make_plan("pig", seed=1)
    gc.disable()
    try:
        with Runner(1) as runner:
            worker = runner.worker(plan)
            note(worker)
            del worker
        assert [block() for block in blocks] == [None] * 6
    finally:
        gc.enable()


def test_a_deck_with_one_more_card_deals_much_the_same_games():
    def wins(rules):
        return eh.run("protege", games=5000, seed=1, rules=rules).seats.win

    assert np.corrcoef(wins({}), wins({"Add 3.count": 6}))[0, 1] > 0.15
