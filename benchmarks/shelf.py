"""The strength and the cost of `best`, from two seeds, on the games of other kinds in examples/.

Each is picked and trained afresh, whatever the cache holds. `SHELF=plague,leduc` runs only those,
`SEEDS=0` only that seed, and `EFFORT=0.2` measures `best:effort=0.2`.
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import leduc
from benchmarks.timing import Measured
from evenhand.execution import best, training
from evenhand.execution.runner import Runner
from evenhand.interactive.chances import MoveChances
from evenhand.plans.plan import Plan, make_plan
from reports.stats.estimates import Estimate, Ratio
from reports.text.wording import Number
from simulate.loading import load_file, load_game
from strategies.catalog import bot_for

EXAMPLES = Path(__file__).parents[1] / "examples"
SECONDS_A_MATCH, MOST_GAMES = 10, 4000


@dataclass
class Table:
    """A game with its `best` picked."""

    name: str
    plan: Plan
    runner: Runner
    games: int = MOST_GAMES

    def result(self, player: str, rival: str | None = None) -> Estimate:
        """A player's side at a table of the rival, or a whole table of it. Cut off, it loses."""
        own, other = (self._bot(one) for one in (player, rival or player))
        plan = replace(
            self.plan, entrants=tuple(other if side else own for side in self.plan.variant.sides)
        )
        deals = plan.deals(self.games)
        columns = self.runner.columns(plan, deals).arrays
        results = np.nan_to_num(columns[plan.setting.result][columns["player"] == 0])
        sums = Ratio.of(results.reshape(deals, -1).mean(axis=1))
        return sums.mean() if plan.setting.for_score else sums.share()

    def _bot(self, name: str) -> Any:
        if name == "club":
            name = f"{EXAMPLES / self.name}_club.py:club"
        return self.plan.entrants[0] if name == "best" else bot_for(self.plan.game, name)

    def row(self, what: str, found: Estimate, least: float) -> Measured:
        if self.plan.setting.for_score:
            return Measured(what, found.value, "", least, detail=Number(found, "number").interval)
        interval = Number(found, "share").interval
        return Measured(what, 100 * found.value, "% wins", round(100 * least, 1), detail=interval)


def against(rival: str, least: float) -> Callable[[Table], Measured]:
    return lambda table: table.row(f"against {rival}", table.result("best", rival), least)


def as_good_as(rival: str) -> Callable[[Table], Measured]:
    """Within the interval, since `best` may be that very player."""

    def measure(table: Table) -> Measured:
        theirs, ours = table.result(rival), table.result("best", rival)
        least = theirs.value - (ours.reach if theirs != ours else 0)
        return table.row(f"beside {rival}, which has {theirs.value:.3g}", ours, round(least, 3))

    return measure


def exploitability(table: Table) -> Measured:
    chances = MoveChances(table.plan, table.plan.entrants[0])
    chips = leduc.exploitability(leduc.whole_tree(), lambda view, _: chances.of(view, 100))
    return Measured("the exact best reply wins", chips, "chips a game", at_most=0.15)


TARGETS: dict[str, Callable[[Table], Measured]] = {
    "plague": as_good_as("club"),
    "five_dice": lambda table: table.row("its score", table.result("best"), 215),
    "jewels": against("club", 0.5),
    "railways": against("club", 0.6),
    "leduc": exploitability,
    "fireworks": as_good_as("club"),
    "xcode": as_good_as("greedy"),
    "decryption": as_good_as("greedy"),
    "side-channels": as_good_as("greedy"),
    # Two points below the `learned` of release 0.1.0.
    "dominion": against("witch", 0.60),
    "duel": against("greedy", 0.73),
    "for_sale": against("greedy", 0.23),
    "pig": against("hold:at=20", 0.516),
    "protege": against("greedy", 0.58),
    "s3psys": against("greedy", 0.90),
}


def game_of(name: str) -> Any:
    file = EXAMPLES / f"{name}.py"
    game = load_game(file if file.exists() else name)
    if name == "fireworks":  # The only one that is given its bot to start from.
        return replace(game, strategies=[load_file(EXAMPLES / "fireworks_club.py").club])
    return game


def measure() -> Iterator[Measured]:
    for name in os.environ.get("SHELF", ",".join(TARGETS)).split(","):
        for seed in os.environ.get("SEEDS", "0,1").split(","):
            for row in measure_one(name, int(seed)):
                yield replace(row, what=f"{name}, seed {seed}, {row.what}")


def measure_one(name: str, seed: int) -> Iterator[Measured]:
    player = f"best:seed={seed},effort={os.environ.get('EFFORT', 1)}"
    plan = make_plan(game_of(name), player, seats=3 if name == "railways" else None, seed=1)
    with (
        tempfile.TemporaryDirectory() as empty,
        patch.object(training, "cache_folder", lambda: Path(empty)),
        patch.object(best, "cache_folder", lambda: Path(empty)),
        Runner(int(os.environ.get("JOBS", -1)), progress=False) as runner,
    ):
        began = time.process_time()
        (picked,) = best.pick_players(runner, plan, plan.entrants).values()
        seconds = time.process_time() - began
        yield Measured("picking", seconds, "CPU s", at_most=300, detail=picked.name)
        table, games, began = Table(name, plan, runner), 0, time.process_time()
        while time.process_time() - began < 2:
            games += len(runner.columns(plan, max(10, games), games))
        rate = games / (time.process_time() - began)
        yield Measured("play", rate, "games a CPU second", at_least=20)
        table.games = int(min(MOST_GAMES, SECONDS_A_MATCH * rate))
        yield TARGETS[name](table)
