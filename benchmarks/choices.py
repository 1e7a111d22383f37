"""Whether `choices` ranks planted flaws first, how it grows, and what sharing it costs `cards`."""

import random
import subprocess
import sys
from collections.abc import Callable, Iterator

import evenhand as eh
from benchmarks.planted_flaws import GAMES, OPTIONS, space_and_route
from benchmarks.release import CHECKOUT, release_folder
from benchmarks.timing import Measured, peak_megabytes, rates

RELEASE = "6c797ef"
VARIANTS = range(100, 105)
PLAYER = "learned:effort=0.2"
TIMED = """
import sys, time, evenhand
seconds = []
for _ in range(3):
    began = time.process_time()
    evenhand.cards(sys.argv[1], "greedy", games=10_000, seed=1, jobs=1, progress=False).table
    seconds.append(time.process_time() - began)
print(min(seconds))
"""


def planted() -> Iterator[Measured]:
    for variant in VARIANTS:
        flaws = space_and_route(random.Random(variant))
        rules = {name: value for flaw in flaws for name, value in flaw.rules.items()}
        names = [flaw.name for flaw in flaws]
        table = eh.choices(
            GAMES["railways"], PLAYER, games=2000, seed=1, rules=rules, **OPTIONS
        ).table
        leading = list(table.name[:2])
        yield Measured(
            f"Planted options that lead the table, variant {variant}",
            len({*leading} & {*names}),
            "of 2",
            at_least=2,
            detail=f"{rules}; first {list(table.name[:4])}",
        )


def growth() -> Iterator[Measured]:
    def call(stalls: int) -> str:
        options = f"games=20_000, seed=1, jobs=1, progress=False, rules={{'stalls': {stalls}}}"
        return f"import evenhand; evenhand.choices({GAMES['stalls']!r}, 'greedy', {options})"

    def work(stalls: int) -> Callable[[], float]:
        return lambda: exec(call(stalls)) or 1

    few, many = rates(work(20), work(200), rounds=1)
    yield Measured("Time for 200 options against 20", few / many, at_most=10)
    memory = peak_megabytes(call(200)) / peak_megabytes(call(20))
    yield Measured("Memory for 200 options against 20", memory, at_most=10)


def cards() -> Iterator[Measured]:
    for game in ("duel", "dominion"):
        command = [sys.executable, "-c", TIMED, f"examples/{game}.py"]
        folders = (CHECKOUT, release_folder(RELEASE))
        ours, theirs = (float(subprocess.check_output(command, cwd=one)) for one in folders)
        detail = f"{ours:.2f} and {theirs:.2f} seconds"
        yield Measured(
            f"`cards` on {game}, against the release", ours / theirs, at_most=1.2, detail=detail
        )


def measure() -> Iterator[Measured]:
    for part in (growth, cards, planted):
        yield from part()
