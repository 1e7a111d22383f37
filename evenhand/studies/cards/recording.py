"""Playing one batch of ordinary games, and summing what happened to each card as it goes."""

import gc
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from reports.stats.cards.luck import BLOCKS, LuckSums
from reports.stats.cards.strength import Outcome
from reports.stats.estimates import Floats, Ratio
from reports.stats.figures import by_deal
from simulate.play.columns import Columns
from simulate.watchers.card_records import CARD_WATCHER, COUNTS, Batch

BATCH_BYTES = 1 << 25
MOST_BATCH_GAMES = 1 << 16
MOST_BATCH_STRETCHES = 25  # The sums of each may take a megabyte.
BATCHES_A_SWEEP = 4

_batches_played = count(1)


class Stretch(NamedTuple):
    """The sums of some deals of one block. Where it is cut does not depend on who plays it."""

    block: int
    counts: NDArray[np.int64]
    luck: LuckSums
    wins: Ratio
    top_score: float


class Records:
    """The sums of so many deals. Their size depends on the deck, not on the games."""

    def __init__(self, runner: Runner, plan: Plan, deals: int) -> None:
        self.deals, self.games = deals, deals * plan.match.rotations
        self.outcomes = _outcome_names(plan)
        blocks = min(BLOCKS, deals)
        self.luck = _luck_sums(plan, deals, blocks)
        self.counts = np.zeros((blocks, len(plan.variant.rows), COUNTS), np.int64)
        """By block, card and Count."""
        self.wins = Ratio()
        """Of the first side, in finished games."""
        self.top_score = 0.0

        runner.progress.expect(self.games)
        most = min(MOST_BATCH_STRETCHES, -(-blocks // runner.shares))
        tasks = ((plan, edges, deals) for edges in _batches(deals, _batch_size(plan), most))
        for stretches in runner.each(_play, tasks):
            for stretch in stretches:
                self.counts[stretch.block] += stretch.counts
                self.luck.take_in(stretch.block, stretch.luck)
                self.wins += stretch.wins
                self.top_score = max(self.top_score, stretch.top_score)


def _batch_size(plan: Plan) -> int:
    """In deals."""
    fitting = BATCH_BYTES // (8 * len(plan.variant.rows) * len(plan.setting.teams))
    return max(1, min(MOST_BATCH_GAMES, fitting) // plan.match.rotations)


def _batches(deals: int, size: int, most: int) -> Iterator[list[int]]:
    """For each batch, the deals at the edges of its stretches, of which it has at `most`."""
    blocks = min(BLOCKS, deals)
    starts = [-(-block * deals // blocks) for block in range(blocks)]
    for start in range(0, deals, size):
        stop = min(start + size, deals)
        edges = [start, *(edge for edge in starts if start < edge < stop), stop]
        yield from (edges[first : first + most + 1] for first in range(0, len(edges) - 1, most))


def _play(runner: Runner, plan: Plan, edges: Sequence[int], deals: int) -> list[Stretch]:
    these, rotations = range(edges[0], edges[-1]), plan.match.rotations
    if deals > BATCHES_A_SWEEP * _batch_size(plan) and next(_batches_played) % BATCHES_A_SWEEP == 0:
        gc.collect()  # Spent workers hold cycles, and Python cannot see how large they are.
    batch = Batch(plan.variant, these, rotations, deals, min(BLOCKS, deals))
    columns = runner.columns(
        plan, len(these), these[0], CARD_WATCHER, lambda worker: batch.open(worker.notes)
    )
    batch.close()
    wins, outcomes = columns.arrays["win"][:: plan.variant.seats], _outcomes(plan, columns)
    cells, stretches = _intercepts(plan), []
    for block, counts, ends in zip(batch.blocks, batch.counts, pairwise(edges), strict=True):
        games = slice(*((edge - these[0]) * rotations for edge in ends))
        luck = _luck_sums(plan, deals, 1)
        luck.add(0, batch.luck[games], cells, outcomes[games])
        won = Ratio.of(*by_deal(wins[games], rotations))
        top_score = float(np.abs(outcomes[games, :, 1]).max()) if plan.game.score else 0.0
        stretches.append(Stretch(block, counts, luck, won, top_score))
    return stretches


def _luck_sums(plan: Plan, deals: int, blocks: int) -> LuckSums:
    rows = deals * plan.match.rotations * len(plan.setting.teams)
    cells, outcomes = _intercepts(plan).max() + 1, len(_outcome_names(plan))
    return LuckSums(blocks, len(plan.variant.rows), cells, outcomes, rows)


def _outcome_names(plan: Plan) -> list[Outcome]:
    names: list[Outcome] = ["win"]
    if plan.game.score:
        names.append("score")
    if plan.setting.clock:
        names.append("seconds")
    return names


def _outcomes(plan: Plan, columns: Columns) -> Floats:
    """By game, side and outcome. An unfinished game counts as an even share."""
    setting, arrays = plan.setting, columns.arrays
    captains = [team[0] for team in setting.teams]
    win = arrays["win"].reshape(-1, setting.seats)[:, captains]
    found = [np.where(np.isnan(win), 1 / max(len(captains), 2), win)]
    if plan.game.score:
        score = arrays["score"].reshape(-1, setting.seats)
        sums = [sum(score[:, seat] for seat in team) / len(team) for team in setting.teams]
        found.append(np.stack(sums, axis=1))
    if setting.clock:
        seconds = arrays["metrics"][list(setting.metrics).index(setting.clock)]
        found.append(np.broadcast_to(seconds[:, None], win.shape))
    return np.stack(found, axis=2)


def _intercepts(plan: Plan) -> NDArray[np.intp]:
    """By rotation and side: a number for each side under each strategy."""
    match, numbers = plan.match, dict[object, int]()
    return np.array(
        [
            [
                numbers.setdefault(
                    (team, *(match.bots[lineup[seat]].name for seat in team)), len(numbers)
                )
                for team in plan.setting.teams
            ]
            for lineup in match.lineups
        ]
    )
