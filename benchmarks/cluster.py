"""What a task costs on a Dask cluster, which this starts on loopback."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from distributed import Client, LocalCluster

import evenhand as eh
from benchmarks.timing import Measured
from evenhand.execution.runner import MOST_BATCHES_A_CALL
from reports.stats.tally import BLOCK

WORKERS = 2
TASK_GAMES = MOST_BATCHES_A_CALL * BLOCK
POINTS = 60
FULL_POINTS = 8  # Enough that no point is cut into smaller tasks.
BILLION = 10**9
DUEL = str(Path(__file__).parent.parent / "examples" / "duel.py")
DECK_STUDIES: dict[str, dict[str, Any]] = {
    "matchups": {"games": 20_000},
    "build": {"games": 100_000},
    "cards": {"games": 20_000, "pairs": True},
}


def _seconds(client: Client, study: str, game: str, **options: Any) -> tuple[float, ...]:
    """A study's processor time on the workers, and in this process."""

    def clocks() -> list[float]:
        workers = sum(client.run(time.process_time).values())
        here = time.process_time()  # The scheduler is a thread of this process.
        return [workers, here]

    before = clocks()
    getattr(eh, study)(game, **options, seed=1, scheduler=client, progress=False)
    return tuple(end - start for start, end in zip(before, clocks(), strict=True))


def _seconds_a_task(client: Client, game: str, points: int, games: int) -> list[float]:
    """A point is one task."""
    # A cap that no game reaches, so that every point costs the same.
    vary = {"max_turns": range(1000, 1000 + points)}
    return [each / points for each in _seconds(client, "sweep", game, vary=vary, games=games)]


def measure() -> Iterator[Measured]:
    with (
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        for game in ("pig", "protege"):
            _seconds_a_task(client, game, 4 * WORKERS, 16)  # Every worker loads the code.
            bare, sending = _seconds_a_task(client, game, POINTS, 16)
            full, _ = _seconds_a_task(client, game, FULL_POINTS, TASK_GAMES)
            yield Measured(f"A task of 16 games of {game}, on its worker", 1000 * bare, "ms")
            yield Measured("The same task, in the client and the scheduler", 1000 * sending, "ms")
            yield Measured(
                f"A task of {TASK_GAMES:,} games of {game}, on its worker",
                1000 * full,
                "ms",
            )
            yield Measured(
                f"A billion games of {game}, estimated from that",
                BILLION / TASK_GAMES * full / 60,
                "core-minutes",
            )
        for study, options in DECK_STUDIES.items():
            _seconds(client, study, DUEL, **options | {"games": 400})
            workers, here = _seconds(client, study, DUEL, **options)
            yield Measured(f"{study} of the duel, on the workers", workers, "s")
            yield Measured("The same, in the client and the scheduler", here, "s")
