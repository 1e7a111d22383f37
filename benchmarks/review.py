"""What a quick review costs, training included, and what the review of Dominion names."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import evenhand as eh
from benchmarks.timing import Measured, peak_megabytes, playing, rates

EXAMPLES = Path(__file__).parent.parent / "examples"
DOMINION = EXAMPLES / "dominion.py"
GAMES = (
    "protege",
    "s3psys",
    "decryption",
    "side-channels",
    "xcode",
    EXAMPLES / "duel.py",
    DOMINION,
)
YARDSTICK = 2_000_000


def measure() -> Iterator[Measured]:
    """Players that the cache has are not trained again, so empty it first."""
    for game in GAMES:
        eh.report(game, quick=True, games=2, seed=1, progress=False)  # Compiles it.
        (random,) = rates(playing("protege", "random", 100_000), rounds=3)
        with tempfile.TemporaryDirectory() as folder:
            began = time.process_time()
            report = eh.report(game, quick=True, seed=1, jobs=1, out=folder, progress=False)
            seconds = time.process_time() - began
        yield Measured(
            f"A quick review of {Path(game).stem}, against two million random games of Protege",
            seconds * random / YARDSTICK,
            at_most=16,
            detail=f"{seconds:.0f} and {YARDSTICK / random:.1f} seconds, with {report.player}",
        )
        if game == DOMINION:
            named = {card for one in report.findings for card in one["cards"]}
            right = ("Witch" in named) + ("Copper" not in named) + ("Duchy" not in named)
            yield Measured("It names Witch, and not Copper or Duchy", right, "of 3", at_least=3)
    # The game with the most cards. A full review plays more batches, but none that is larger.
    code = "import evenhand; evenhand.report('side-channels', quick=True, seed=1).to_dict()"
    yield Measured(
        "Memory of a quick review of side-channels", peak_megabytes(code), "MB", at_most=2000
    )
