"""What Side Channels' players cost, and whether threads share its word tables."""

from collections.abc import Iterator

from benchmarks.timing import Measured, peak_megabytes, playing, rates
from simulate.games.side_channels.lexicon import load_lexicon

GAME = "side-channels"
THREADS = 16

# A worker is all that a thread has of its own.
WORKERS = """
from evenhand.plans.plan import make_plan
from evenhand.execution.runner import Runner
from simulate.play.columns import Columns

plan, runner = make_plan({game!r}, "greedy", seed=1), Runner(1, progress=False)
workers = [runner.worker(plan) for _ in range({threads})]
for worker in workers:
    worker.play(Columns.empty(plan.variant, 0, 100))
"""


def measure() -> Iterator[Measured]:
    cases = {
        "greedy, 2 teams": playing(GAME, "greedy", 1000),
        "greedy, 3 teams": playing(GAME, "greedy", 1000, seats=3),
        "greedy, 4 teams": playing(GAME, "greedy", 1000, seats=4),
        "greedy, in German": playing(GAME, "greedy", 1000, rules={"packs": "german"}),
        "random": playing(GAME, "random", 3000),
        "search": playing(GAME, "search", 100),
    }
    protege, *speeds = rates(playing("protege", "random", 20_000), *cases.values())
    for name, speed in zip(cases, speeds, strict=True):
        yield Measured(
            f"Side Channels ({name}): a game, in random games of Protege",
            protege / speed,
            at_most=100 if name.startswith("greedy") else None,
            detail=f"{1e6 / speed:,.0f} microseconds a game",
        )

    words = load_lexicon()
    tables = (words.coordinator_similarity.nbytes + words.agent_similarity.nbytes) / 1e6
    few, many = (
        peak_megabytes(WORKERS.format(game=GAME, threads=threads))
        for threads in (THREADS, 4 * THREADS)
    )
    each = (many - few) / (3 * THREADS)
    yield Measured(
        "Side Channels: memory for one more thread, in copies of the word tables",
        each / tables,
        at_most=0.25,
        detail=f"{each:.2f} MB a thread, and {tables:.1f} MB of tables",
    )
