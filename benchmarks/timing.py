"""Timing rivals side by side, and the rows that a benchmark reports."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan

ROUNDS = 5


@dataclass(frozen=True)
class Measured:
    """A figure, and the bound that it should keep if it has one."""

    what: str
    value: float
    unit: str = "times"
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return not (too_low or (self.at_most is not None and self.value > self.at_most))


def rates(
    *works: Callable[[], float],
    rounds: int = ROUNDS,
    clock: Callable[[], float] = time.process_time,
) -> list[float]:
    """The best units a second of each piece of work, which returns the units that it did.

    Each is warmed up once, and then they take turns, so that a busy machine slows all alike.
    """
    best = [0.0] * len(works)
    for round_ in range(rounds + 1):
        for place, work in enumerate(works):
            began = clock()
            units = work()
            if round_:
                best[place] = max(best[place], units / (clock() - began))
    return best


def playing(
    game: str, players: Any, games: int, *, in_moves: bool = False, jobs: int = 1, **options: Any
) -> Callable[[], float]:
    """Work for `rates`: playing games into their tables. It counts games, or moves."""
    plan, runner = make_plan(game, players, seed=1, **options), Runner(jobs, progress=False)
    deals = plan.deals(games)
    units = runner.columns(plan, deals).moves if in_moves else deals * plan.match.rotations

    def work() -> float:
        runner.tables(plan, deals)
        return units

    return work


def agreement(figure: str, ours: ArrayLike, theirs: ArrayLike, rival: str) -> Measured:
    """Whether a rival plays the same game: the gap in a figure's mean, given a value a game."""
    own, other = np.asarray(ours, float), np.asarray(theirs, float)
    error = np.sqrt(own.var() / len(own) + other.var() / len(other))
    return Measured(
        f"the gap to {rival} in {figure}",
        float(abs(own.mean() - other.mean()) / error),
        "standard errors",
        at_most=4,
        detail=f"{own.mean():.4f}; {rival} {other.mean():.4f}",
    )


def peak_megabytes(code: str) -> float:
    """The most memory that a fresh Python holds while it runs this code."""
    report = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    if sys.platform == "linux":  # There, that figure starts from the parent's.
        report = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    script = f"{code}\n{report}\nimport sys; print('simulate.compiler.link' in sys.modules)"
    for _ in range(2):  # Again if it had to compile, which takes memory of its own.
        ran = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
        *_, peak, compiled = ran.stdout.split()
        if compiled == b"False":
            break
    return int(peak) / (1e6 if sys.platform == "darwin" else 1e3)
