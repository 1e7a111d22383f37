"""Against the first release, which is taken from git: the wait after an edit, and playing speed."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import ROUNDS, Measured
from simulate.compiler.cache import cache_folder

COMMIT = "35820d0"
LAST_RELEASE = "6c797ef"  # Version 0.1.0.
CHECKOUT = Path(__file__).parent.parent
# Each line that it reads starts a round, and it answers with the moves a second.
PLAYER = """
import sys
from benchmarks.timing import playing, rates
work = playing(sys.argv[1], sys.argv[2], int(sys.argv[3]), in_moves=True)
for _ in sys.stdin:
    print(rates(work, rounds=2)[0], flush=True)
"""
# The game, its player, the games a round, and the least ratio.
PLAYED = (
    ("protege", "random", 5000, 1.4),
    ("protege", "greedy", 5000, 0.95),
    ("connect-four", "random", 40_000, 0.95),
    ("tic-tac-toe", "random", 200_000, 0.95),
    ("kuhn", "random", 250_000, 0.95),
    ("xcode", "greedy", 200, 2),
)
EDITED = "computer.chips + computer.smiths - computer.worms"


def release_folder(commit: str = COMMIT) -> Path:
    """The release's files. Python that is started there imports them."""
    folder = cache_folder() / f"release-{commit}"
    if not folder.is_dir():
        packed = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
        draft = folder.with_suffix(f".{os.getpid()}")
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(draft, filter="data")
        draft.rename(folder)
    return folder


def speeds(game: str, player: str, games: int, commit: str = COMMIT) -> tuple[float, float]:
    """The best moves a second of processor time, here and in the release, which take turns."""
    command = [sys.executable, "-c", PLAYER, game, player, str(games)]
    pipe, release = subprocess.PIPE, release_folder(commit)
    with (
        subprocess.Popen(command, cwd=CHECKOUT, stdin=pipe, stdout=pipe, bufsize=0) as ours,
        subprocess.Popen(command, cwd=release, stdin=pipe, stdout=pipe, bufsize=0) as old,
    ):
        rounds = [(_round(ours), _round(old)) for _ in range(ROUNDS)]
    return max(one for one, _ in rounds), max(one for _, one in rounds)


def _round(player: subprocess.Popen[bytes]) -> float:
    assert player.stdin and player.stdout
    player.stdin.write(b"\n")
    return float(player.stdout.readline())


def waits_after_an_edit(edits: int = 3) -> tuple[float, float]:
    """The least processor time of `evenhand run` on a copy of Protege that has just been changed.

    The line is in a helper that set-up and every move lead to. The first run is not counted.
    """
    source = release_folder() / "simulate" / "games" / "protege.py"
    waits: dict[Path, list[float]] = {CHECKOUT: [], release_folder(): []}
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder, "mine.py")
        shutil.copy(source.with_suffix(".csv"), folder)
        for edit in range(edits + 1):
            game.write_text(
                source.read_text("utf-8").replace(EDITED, f"{EDITED} + {edit}"), "utf-8"
            )
            for tree, times in waits.items():
                times.append(
                    command_seconds(tree, folder, "run", str(game), "-n", "10000", "--seed", "1")
                )
    return min(waits[CHECKOUT][1:]), min(waits[release_folder()][1:])


def command_seconds(tree: Path, cache: str, *arguments: str) -> float:
    """The processor time of an evenhand command, with the code in `tree`."""
    before = sum(os.times()[2:4])
    command = [sys.executable, "-m", "evenhand", *arguments]
    settings = os.environ | {"EVENHAND_CACHE": cache}
    subprocess.run(command, cwd=tree, env=settings, capture_output=True, check=True)
    return sum(os.times()[2:4]) - before


def measure() -> Iterator[Measured]:
    ours, old = waits_after_an_edit()
    detail = f"{ours:.1f} s, against {old:.1f} s"
    yield Measured(
        "figures after an edit, over the release", old / ours, at_least=2.5, detail=detail
    )
    for game, player, games, least in PLAYED:
        ours, old = speeds(game, player, games)
        detail = f"{ours:,.0f} moves a second"
        yield Measured(
            f"{game}, {player}, over the release", ours / old, at_least=least, detail=detail
        )
