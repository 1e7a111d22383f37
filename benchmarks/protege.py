"""Random Protege on one core against the same game written by hand in C, in protege.c."""

import ctypes
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import evenhand as eh
from benchmarks.timing import Measured, agreement, playing, rates

SOURCE = Path(__file__).with_suffix(".c")
FLAGS = ("-std=c11", "-O3", "-march=native", "-shared", "-fPIC")
TIMED_GAMES, COMPARED_GAMES = 50_000, 300_000


def _in_c(library: ctypes.CDLL, games: int) -> tuple[np.ndarray, np.ndarray]:
    """Each game's winning seat, or -1, and its turns."""
    winners, turns = np.empty((2, games), np.int32)
    library.play(games, ctypes.c_uint64(1), winners.ctypes, turns.ctypes)
    return winners, turns


def measure() -> Iterator[Measured]:
    if not (compiler := shutil.which("cc")):
        print("  Skipped: there is no C compiler called cc.")
        return
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder) / "protege.so"
        subprocess.run([compiler, *FLAGS, SOURCE, "-o", built], check=True)
        library = ctypes.CDLL(str(built))
    run = eh.run("protege", "random", games=COMPARED_GAMES, seed=1, progress=False)
    winners, turns = _in_c(library, COMPARED_GAMES)
    yield agreement("seat 0's wins", run.seats.query("seat == 0")["win"] == 1, winners == 0, "C")
    yield agreement("turns", run.games["turns"], turns, "C")
    own, by_hand = rates(
        playing("protege", "random", TIMED_GAMES), lambda: len(_in_c(library, TIMED_GAMES)[0])
    )
    detail = f"games a second: {own:,.0f}; C {by_hand:,.0f}"
    yield Measured("protege, random, over C", own / by_hand, at_least=0.55, detail=detail)
