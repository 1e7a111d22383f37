import gc
import threading
import weakref

import numpy as np

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch
from evenhand.execution.threads import in_threads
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


def test_two_threads_can_play_their_batches_at_once():
    plan, meeting = make_plan("pig", "random", seed=1), threading.Barrier(2)
    with Runner(1, progress=False) as runner:
        columns = runner.columns(plan, 10)

    def play():
        meeting.wait(timeout=20)
        return columns, None

    def turns():
        return Batch(plan, range(10), plan.setting, play).parts["turns"][0].sum()

    assert list(in_threads([turns, turns], 2, lambda: None)) == [columns.arrays["turns"].sum()] * 2
