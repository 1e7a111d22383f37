"""Each source of score, for the winners and for the others."""

import math
from functools import partial
from typing import Any

import numpy as np

from evenhand.execution.tasks import Batch, Task
from evenhand.studies.report.reviewer import Reviewer
from reports.review.topics.scoring import Scoring, Source
from reports.stats.estimates import Floats, Ratio
from reports.stats.setting import Setting

MOST_GAMES = 10_000
TOP = 0.75  # The quantile of scores above which a game with no winner counts as won.


def sources_of(setting: Setting) -> list[str]:
    metrics = [name for name in setting.seat_metrics if name not in setting.optional_metrics]
    return list(setting.sources) or metrics


def source_values(batch: Batch) -> Floats:
    """By game, seat and source."""
    (games, seats), shape = batch.tables, (len(batch.tables.games), batch.setting.seats)
    values = np.zeros((*shape, len(names := sources_of(batch.setting))))
    for place, name in enumerate(names):
        column = seats[name] if name in batch.setting.seat_metrics else games[name]
        values[..., place] = np.nan_to_num(column.to_numpy(np.float64).reshape(shape[0], -1))
    return values


def play_scoring(reviewer: Reviewer, work: float) -> None:
    plan, budget, setting = reviewer.plan, reviewer.budget, reviewer.plan.setting
    if sources_of(setting) and (games := budget.buy(work, [plan], most=budget.capped(MOST_GAMES))):
        scores = reviewer.evidence.main.tally.scores
        mark = (
            math.nan
            if setting.has_winners
            else scores.quantile(TOP if setting.sign > 0 else 1 - TOP)
        )
        task = Task([plan], range(plan.deals(games)), partial(_scoring, mark=mark))
        reviewer.evidence.keep(reviewer.runner.sum(task))


def _scoring(batch: Batch, *, mark: float) -> Scoring:
    setting, values = batch.setting, source_values(batch)
    wins, scores = (
        batch.columns.arrays[name].reshape(values.shape[:2]) for name in ("win", "score")
    )
    is_over = ~np.isnan(wins)
    won = is_over & (wins > 0 if setting.has_winners else setting.sign * (scores - mark) >= 0)

    def mean(of: Any, among: Any) -> Ratio:
        parts = (np.where(among, of, 0), np.broadcast_to(among, np.shape(of)))
        return Ratio.of(*(part.reshape(len(batch.deals), -1).sum(axis=1) for part in parts))

    def leaders(points: Floats) -> Any:
        return setting.sign * points == (setting.sign * points).max(axis=1, keepdims=True)

    has_rivals = (
        is_over[:, 0] & (len(setting.teams) == setting.seats > 1) & (not setting.side_label)
    )
    sources = {}
    for name, own in zip(sources_of(setting), np.moveaxis(values, 2, 0), strict=True):
        is_leader, swings = leaders(own), (leaders(scores) != leaders(scores - own)).any(axis=1)
        sources[name] = Source(
            mean(own, won),
            mean(own, is_over & ~won),
            mean((is_leader & won).any(axis=1), has_rivals & (is_leader.sum(axis=1) == 1)),
            mean(swings, has_rivals & bool(batch.plan.game.score)),
        )
    return Scoring(sources, mean(np.isclose(values.sum(axis=2), scores), is_over))
