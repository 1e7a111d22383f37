"""Playing one batch of ordinary games, and summing what happened to each card as it goes."""

import gc
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.repeats import training_count
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.studies.choices.arrays import (
    EVERY_SEAT,
    Grouping,
    Packed,
    batch_size,
    blocks_in,
    outcome_names,
    outcomes_of,
)
from reports.stats.cards.luck import BLOCKS, Fit, LuckSums, OwnDecks, company_of, fits_jointly
from reports.stats.cards.pairs import Screen
from reports.stats.estimates import Ratio
from reports.stats.figures import by_deal
from simulate.decks.schema import copies
from simulate.watchers.card_records import CARD_WATCHER, CardRecorder, Count

BATCHES_A_COLLECTION = 4
_batches_played = count(1)


class _Sums(NamedTuple):
    counts: dict[int, Packed]
    """By block: an array by group, card and Count. Group 0 is all sides."""
    luck: dict[int, dict[int, tuple[Packed, ...]]]
    """By group and block."""
    company: dict[int, Packed]
    """By group, if seats have decks of their own."""
    wins: dict[int, Ratio]
    """By group, in finished games. Group 0 has the first side's."""
    top_scores: list[float]
    screen: tuple[Packed, ...] | None


class Group(NamedTuple):
    """The sums of all sides, or of those that have one value of a label."""

    counts: NDArray[np.int64]
    """By block, card and Count."""
    luck: LuckSums
    fit: Fit
    wins: Ratio


class Records:
    """The sums of some deals. Their size depends on the deck, not on the games."""

    def __init__(
        self,
        runner: Runner,
        plan: Plan,
        deals: int,
        by: Grouping = EVERY_SEAT,
        screened: Sequence[int] = (),
    ) -> None:
        """`screened` is the cards among which pairs are sought."""
        self.deals, self.games = deals, deals * plan.match.rotations
        self.outcomes = outcome_names(plan)
        whole, blocks = range(deals), min(BLOCKS, deals)
        summarise = partial(_summarise, whole=whole, by=by, screened=tuple(screened))
        size = batch_size(runner, plan, 16 * len(plan.variant.rows))
        recorder = partial(_recorder, whole=whole, by=by)
        sums = runner.sum(Task([plan], whole, summarise, size, CARD_WATCHER, recorder))
        self.top_score = max(sums.top_scores)
        self.screen = Screen(*sums.screen) if sums.screen else None
        counts = np.stack([sums.counts[block] for block in range(blocks)]).astype(np.int64)
        self.groups: dict[int, Group] = {}
        """Only those that had a game."""
        for group, parts in sorted(sums.luck.items()):
            luck = _luck_sums(plan, whole, blocks, by, group)
            while parts:
                luck.take_in(*parts.popitem())
            fit = _fit(plan, luck, counts[:, group], sums.company.get(group))
            fit = replace(fit, trainings=training_count(plan))
            self.groups[group] = Group(counts[:, group], luck, fit, sums.wins[group])
        self.counts, self.luck, self.fit, self.wins = self.groups[0]


def _recorder(plan: Plan, deals: range, whole: range, by: Grouping) -> CardRecorder:
    if len(whole) > 100_000 and next(_batches_played) % BATCHES_A_COLLECTION == 0:
        gc.collect()  # Spent workers hold cycles, and Python cannot see how large they are.
    rotations, blocks = plan.match.rotations, min(BLOCKS, len(whole))
    return CardRecorder(plan.variant, deals, rotations, whole, blocks, by.number, list(by.values))


def _summarise(batch: Batch, *, whole: range, by: Grouping, screened: Sequence[int]) -> _Sums:
    plan, recorder = batch.plan, batch.recorder
    recorder.close()
    luck, outcomes, cells = recorder.luck, outcomes_of(batch), _intercepts(plan)
    captains = [team[0] for team in batch.setting.teams]
    groups = by.groups(batch)[..., captains].reshape(len(luck), -1)
    wins = batch.columns.arrays["win"].reshape(len(luck), -1)[:, captains]
    counts = dict(zip(recorder.blocks, recorder.counts.astype(np.float64), strict=True))
    top_score = float(np.abs(outcomes[..., 1]).max()) if plan.game.score else 0.0
    found = _Sums(counts, {}, {}, {}, [top_score], None)
    each_cell = np.tile(cells, (len(batch.deals), 1))
    for group in [0, *np.unique(groups[groups > 0]).tolist()]:
        found.luck[group], is_in = {}, (groups == group) | (group == 0)
        for block, games in blocks_in(batch, whole):
            sums, rows = _luck_sums(plan, whole, 1, by, group), is_in[games]
            if group == 0:
                sums.add(0, luck[games], cells, outcomes[games])
            elif rows.any():
                sums.add(0, *(part[games][rows][:, None] for part in (luck, each_cell, outcomes)))
            found.luck[group][block] = sums.of_block(0)
        if len(recorder.own_decks):
            found.company[group] = company_of(recorder.own_decks[is_in], sums.joint)
        own = np.where(is_in, wins, np.nan) if group else wins[:, :1]
        found.wins[group] = Ratio.of(*by_deal(own.ravel(), own.size // len(batch.deals)))
    if not screened:
        return found
    lucks = luck.reshape(-1, luck.shape[2])[:, screened]
    return found._replace(screen=tuple(Screen.of(lucks, outcomes[..., 0].ravel())))


def _luck_sums(plan: Plan, deals: range, blocks: int, by: Grouping, group: int) -> LuckSums:
    """A group's fit leaves out the rivals' luck, which is independent of a side's own."""
    names, sides = len(plan.variant.rows), len(set(plan.variant.sides))
    rows = len(deals) * plan.match.rotations * sides
    joint = fits_jointly(names, rows, len(by.values) if group else 1)
    cells, outcomes = _intercepts(plan).max() + 1, len(outcome_names(plan))
    return LuckSums(blocks, names, cells, outcomes, joint, 1 if group else sides)


def _fit(plan: Plan, luck: LuckSums, counts: NDArray[np.int64], company: Packed | None) -> Fit:
    variant, draws = plan.variant, counts[:, :, Count.LUCKY_DRAWS]
    is_own = 2 * counts[:, :, Count.OWN_DRAWS].sum(axis=0) > draws.sum(axis=0)
    return luck.fit(
        np.count_nonzero(draws, axis=0) > 1,
        np.array([copies(row) for row in variant.rows], np.float64),
        np.array(variant.deck_of),
        None if company is None else OwnDecks(is_own, company),
    )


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
