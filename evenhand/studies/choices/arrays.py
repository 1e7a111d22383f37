"""A batch's results as arrays by side, and what the studies of options share in summing them."""

import base64
import io
from collections.abc import Iterator, Mapping
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.cost import USUAL_COST, move_cost
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch
from evenhand.plans.plan import Plan
from reports.stats.cards.luck import BLOCKS
from reports.stats.cards.strength import Effect, Outcome
from reports.stats.estimates import Floats, Paired, Ratio, wilson
from reports.stats.saved import SavedAs
from simulate.decks.cards import named
from simulate.errors import unknown

BATCH_BYTES = 1 << 25
MOST_BATCH_GAMES, FEWEST_BATCH_GAMES = 25_000, 50


def _pack(array: Floats, _: object) -> str:
    np.save(file := io.BytesIO(), array)
    return base64.b64encode(file.getvalue()).decode()


Packed = Annotated[
    NDArray[np.float64], SavedAs(lambda text, _: np.load(io.BytesIO(base64.b64decode(text))), _pack)
]
"""An array that may be megabytes long, so that a checkpoint keeps it as bytes."""


class Grouping(NamedTuple):
    """Seats by the value of a label. Group 0 is every seat, and group 1 has the first value."""

    name: str | None = None
    number: int = 0
    """Its place among the game's labels."""
    values: Mapping[int, str] = {}

    def groups(self, batch: Batch) -> NDArray[np.int64]:
        """By deal, rotation and seat. With no label, all are 0."""
        groups = np.zeros(
            (len(batch.deals), batch.setting.rotations, batch.setting.seats), np.int64
        )
        for group, value in enumerate(self.values, 1):
            groups[batch.columns.arrays["labels"][self.number].reshape(groups.shape) == value] = (
                group
            )
        return groups

    def masks(self, batch: Batch) -> dict[int, NDArray[np.bool_]]:
        """For each group that has any, which seats are in it."""
        groups = self.groups(batch)
        found = np.unique(groups[groups > 0]).tolist()
        return {0: groups >= 0} | {group: groups == group for group in found}


EVERY_SEAT = Grouping()


def grouping(plan: Plan, label: str | None) -> Grouping:
    if label is None:
        return EVERY_SEAT
    labels = plan.variant.layout.labels
    if (name := named(str(label), labels)) is None:
        raise unknown("label", str(label), labels)
    return Grouping(name, list(labels).index(name), dict(labels[name].values))


def batch_size(runner: Runner, plan: Plan, seat_bytes: int) -> int:
    """In deals, where so many bytes are recorded for each seat in a game."""
    fitting = BATCH_BYTES // (seat_bytes * plan.variant.seats)
    slowness = max(move_cost(runner, plan) / USUAL_COST, 1)  # So that little is lost at a break.
    games = min(fitting, max(int(MOST_BATCH_GAMES / slowness), FEWEST_BATCH_GAMES))
    return max(1, games // plan.match.rotations)


def blocks_in(batch: Batch, whole: range) -> Iterator[tuple[int, slice]]:
    """The jackknife's blocks of `whole` that a batch reaches into, and its games in each."""
    blocks, rotations = min(BLOCKS, len(whole)), batch.setting.rotations
    first, stop = batch.deals.start - whole.start, batch.deals.stop - whole.start
    for block in range(first * blocks // len(whole), (stop - 1) * blocks // len(whole) + 1):
        start, end = (-(-edge * len(whole) // blocks) for edge in (block, block + 1))
        yield block, slice(max(start - first, 0) * rotations, (min(end, stop) - first) * rotations)


def by_seat(batch: Batch, figure: str) -> Floats:
    """`win` or `score`, by deal, rotation and seat. An unfinished game is an even share.

    Leaving those games out would select on the outcome. A score is negated where the goal is a
    low one, so that more is always better.
    """
    setting = batch.setting
    values: Floats = batch.columns.arrays[figure].reshape(-1, setting.rotations, setting.seats)
    if figure != "win":
        return values if setting.sign > 0 else -values
    return np.where(np.isnan(values), setting.unfinished_win or 0.5, values)


def outcome_names(plan: Plan) -> list[Outcome]:
    """The goal comes first."""
    names: list[Outcome] = ["win"]
    if plan.game.score:
        names.insert(0 if plan.setting.for_score else 1, "score")
    if plan.game.clock:
        names.append("seconds")
    return names


def outcomes_of(batch: Batch) -> Floats:
    """By game, side and outcome, in the order of `outcome_names`."""
    setting = batch.setting
    win = by_seat(batch, "win").reshape(-1, setting.seats)[:, [team[0] for team in setting.teams]]
    found = [win]
    if batch.plan.game.score:
        score = by_seat(batch, "score").reshape(-1, setting.seats)
        sums = [sum(score[:, seat] for seat in team) / len(team) for team in setting.teams]
        found.insert(0 if setting.for_score else 1, np.stack(sums, axis=1))
    if setting.clock:
        seconds = batch.columns.arrays["metrics"][list(setting.metrics).index(setting.clock)]
        found.append(np.broadcast_to(seconds[:, None], win.shape))
    return np.stack(found, axis=2)


def effect_of(sums: Ratio | Paired) -> Effect:
    """Arms that never differed in a figure may yet do so, in deals too rare to have been seen."""
    error = sums.error or wilson(0, sums.deals).high / 2
    return Effect(sums.value, error, sums.deals, sums.training)
