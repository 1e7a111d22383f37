"""Adapting a learned player to each point of a sweep: on one core, on two, and on a cluster.

The ratios go by the clock, so they need two idle cores.
"""

import os
import time
from collections.abc import Iterator
from typing import Any

from distributed import Client, LocalCluster

import evenhand as eh
from benchmarks.cluster import DUEL, WORKERS
from benchmarks.timing import Measured
from simulate.compiler.cache import cache_folder

PLAYER = "learned:games=10000"  # It adapts with 2,500 games.


def _sweep(seed: int, **where: Any) -> tuple[object, float, float]:
    """A sweep's figures, and its time by the clock and in this process. It adapts ten times."""
    kept = set((cache_folder() / "learned").glob("*.npz"))
    began = time.perf_counter(), time.process_time()
    vary = {"life": [18, 22]}
    found = eh.sweep(DUEL, PLAYER, vary=vary, games=200, seed=seed, progress=False, **where)
    ended = time.perf_counter(), time.process_time()
    for file in set((cache_folder() / "learned").glob("*.npz")) - kept:
        file.unlink()  # So that the next sweep has to adapt too.
    return found.to_dict(), ended[0] - began[0], ended[1] - began[1]


def measure() -> Iterator[Measured]:
    eh.run(DUEL, PLAYER, games=2, progress=False)  # The first training.
    seed = int.from_bytes(os.urandom(4))  # One that no cached player has adapted with.
    (alone, one, work), (shared, two, _) = (_sweep(seed, jobs=jobs) for jobs in (1, 2))
    detail = f"{one:.1f} s, then {two:.1f} s"
    yield Measured("two cores over one", one / two, at_least=1.8, detail=detail)
    with (
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        # Every worker loads the code.
        eh.run(DUEL, PLAYER, games=4 * WORKERS, scheduler=client, progress=False)
        before = sum(client.run(time.process_time).values())
        away, clock, here = _sweep(seed, jobs=1, scheduler=client)
        there = sum(client.run(time.process_time).values()) - before
    yield Measured(f"{WORKERS} workers over one core", one / clock, detail=f"{clock:.1f} s")
    detail = f"{there:.1f} s on the workers, {here:.1f} s here, and {work:.1f} s on one core"
    yield Measured("work on a cluster, over that on one core", (there + here) / work, detail=detail)
    differing = sum(found != alone for found in (shared, away))
    yield Measured("results that differ from those of one core", differing, "sweeps", at_most=0)
