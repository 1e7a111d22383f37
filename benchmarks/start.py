"""Start-up: against importing NumPy, Numba and pandas, and against the last release."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import evenhand as eh
from benchmarks.release import CHECKOUT, LAST_RELEASE, command_seconds, release_folder
from benchmarks.timing import Measured, rates

RUN = ("run", "protege", "-n", "1000")


def python(*arguments: str) -> Callable[[], float]:
    def work() -> float:
        subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        return 1

    return work


def measure() -> Iterator[Measured]:
    starts = (
        python("-c", "import numpy, numba, pandas"),
        python("-m", "evenhand", *RUN),
        python("-m", "evenhand", "--help"),
    )
    imports, warm, helped = (1 / rate for rate in rates(*starts, clock=time.perf_counter))
    yield Measured(
        "warm run over the imports",
        warm / imports,
        at_most=2,
        detail=f"{warm:.2f} s over {imports:.2f} s",
    )
    yield Measured(
        "--help over the imports", helped / imports, at_most=0.5, detail=f"{helped:.2f} s"
    )
    (calls,) = rates(lambda: len(eh.run("kuhn", "random", games=1, progress=False).games))
    yield Measured("a call of eh.run for one game", 1000 / calls, "ms")
    rounds = [(_cold(CHECKOUT), _cold(release_folder(LAST_RELEASE))) for _ in range(2)]
    ours, old = map(min, zip(*rounds, strict=True))
    detail = f"{ours:.1f} s, against {old:.1f} s"
    yield Measured("cold run, over the last release", ours / old, detail=detail)


def _cold(tree: Path) -> float:
    """With an empty cache, so that it compiles the game and `greedy`."""
    with tempfile.TemporaryDirectory() as empty:
        return command_seconds(tree, empty, *RUN)
