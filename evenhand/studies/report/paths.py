"""Ways to win: seats are grouped by what they took and scored, and then made to commit."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.studies.choices.arrays import Packed, batch_size, by_seat, grouping
from evenhand.studies.choices.barring import arms_of, first_side
from evenhand.studies.choices.counting import recorder
from evenhand.studies.report.budget import WATCHING
from evenhand.studies.report.reviewer import Reviewer, on_fresh_deals
from evenhand.studies.report.scoring import source_values, sources_of
from reports.review.topics.choices import Options
from reports.review.topics.paths import Path, Paths
from reports.stats.estimates import Estimate, Floats, Ratio
from reports.text.wording import spaced
from simulate.play.options import Option
from simulate.watchers.options import OPTION_WATCHER, OptionRecorder

FEWEST_GROUPED, MOST_GROUPED, MOST_COMMITTED = 200, 2000, 8000  # Games.
MOST_OPTIONS, MOST_PATHS, MOST_NAMED = 60, 4, 2
USUALLY_OFFERED = 0.5
SMALLEST_PATH = 0.1
DISTINCT = 0.3  # How much nearer a seat is to its own path than to the next, on average.
MARKED = 0.5  # Standard deviations, by which a path takes or scores more than the others.
SELDOM = 0.5  # A path can give up an option that it takes less often than this share of another's.


def play_paths(reviewer: Reviewer, work: float) -> None:
    plan, budget, found = (
        reviewer.at_even_odds(reviewer.alike),
        reviewer.budget,
        reviewer.evidence.of(Options),
    )
    rows = (
        [row for row in found.strengths.rows if row["offered"].value >= USUALLY_OFFERED]
        if found
        else []
    )
    # Kinds of move that name nothing serve only where no move names anything.
    rows = [row for row in rows if row.table] or rows
    rows = sorted(rows, key=lambda row: -row["times"].value)[:MOST_OPTIONS]
    options, sources = [reviewer.options[row.name] for row in rows], sources_of(plan.setting)
    if len(options) < 2:
        return
    least = WATCHING * FEWEST_GROUPED * budget.price(plan)
    if not (
        least <= work
        and (
            games := budget.buy(
                max(0.15 * work, least), [plan], WATCHING, budget.capped(MOST_GROUPED)
            )
        )
    ):
        reviewer.note_unplayed("paths", plan.command("report"), "The ways to win")
        return
    make = partial(recorder, tracked=[[option] for option in options])
    size = batch_size(reviewer.runner, plan, 3 * OptionRecorder.BYTES * len(options))
    task = Task([plan], range(plan.deals(games)), _seats, size, OPTION_WATCHER, make)
    table = np.concatenate(reviewer.runner.sum(task))
    results, deals, dealt, features = (
        table[:, 0],
        table[:, 1].astype(int),
        table[:, 2],
        table[:, 3:],
    )
    groups = grouped(features, len(options), dealt)
    members = [groups == group for group in range(groups.max() + 1)]
    means = np.array([features[own].mean(axis=0) for own in members])
    marks = [_marks(features, own, len(options)) for own in members]
    paths = []
    for own, (takes, scores) in zip(members, marks, strict=True):
        name = " and ".join(rows[at].name for at in takes[:MOST_NAMED]) or "a bit of everything"
        name += "".join(f", for {spaced(sources[at])}" for at in scores[:1])
        seats, wins, everyone = (np.bincount(deals, part) for part in (own, own * results, None))
        seen = _result(plan, Ratio.of(wins, seats))
        paths.append(
            Path(
                name,
                [rows[at].subject or rows[at].kind for at in takes],
                Ratio.of(seats, everyone).share(),
                seen,
            )
        )
    bars = [
        sorted(
            {
                at
                for other, (takes, _) in enumerate(marks)
                for at in takes
                if own[at] < SELDOM * means[other, at]
            }
        )
        for own in means
    ]
    if len(paths) > 1 and len({path.name for path in paths}) == len(paths):
        paths = _committed(
            reviewer, plan, paths, [[options[at] for at in bar] for bar in bars], 0.85 * work
        )
    reviewer.evidence.keep(Paths(paths))


def _seats(batch: Batch) -> list[Packed]:
    """A row a seat: its result, deal and dealt label, its takes of each option, its sources."""
    results, times = by_seat(batch, batch.setting.result), batch.recorder.times
    deals = np.broadcast_to(np.array(batch.deals)[:, None, None], results.shape)
    dealt = next((one["name"] for one in batch.setting.labels if not one["chosen"]), None)
    columns = (
        results,
        deals,
        grouping(batch.plan, dealt).groups(batch),
        times,
        source_values(batch),
    )
    return [np.hstack([part.reshape(results.size, part.size // results.size) for part in columns])]


def grouped(features: Floats, options: int, dealt: Floats) -> NDArray[np.int64]:
    """Each seat's path, the commonest first. Shares are compared, so that doing well is no path."""
    from scipy.cluster.vq import kmeans2
    from scipy.spatial.distance import cdist

    parts = [
        part / np.maximum(abs(part).sum(axis=1, keepdims=True), 1)
        for part in np.hsplit(features, [options])
    ]
    points = np.hstack([part / (np.sqrt(part.var(axis=0).sum()) or 1) for part in parts])
    for value in np.unique(dealt):  # What a seat was dealt is not its choice.
        points[dealt == value] -= points[dealt == value].mean(axis=0)
    best, clearest = np.zeros(len(points), np.int64), DISTINCT
    for count in range(2, min(MOST_PATHS, len(np.unique(points, axis=0))) + 1):
        with warnings.catch_warnings(action="ignore"):  # An empty group is refused below.
            centres, groups = kmeans2(points, count, 30, minit="++", seed=0)
        sizes = np.bincount(groups, minlength=count)
        own, other = np.sort(cdist(points, centres), axis=1)[:, :2].T
        clarity = round(float(np.mean(1 - own / other)), 6)
        if clarity > clearest and sizes.min() >= SMALLEST_PATH * len(points):
            best, clearest = np.argsort(np.argsort(-sizes))[groups], clarity
    return best


def _marks(features: Floats, own: Any, options: int) -> tuple[list[int], list[int]]:
    """The options and the sources that mark a path. For the only one, those that it has most of."""
    leads, least = features.mean(axis=0), 0.0
    if not own.all():
        leads, least = features[own].mean(axis=0) - features[~own].mean(axis=0), MARKED
        leads /= np.maximum(features.std(axis=0), 1e-9)
    order = [at for at in np.argsort(-leads, kind="stable").tolist() if leads[at] > least]
    return [at for at in order if at < options], [at - options for at in order if at >= options]


def _committed(
    reviewer: Reviewer, plan: Plan, paths: list[Path], bars: list[list[Option]], work: float
) -> list[Path]:
    """A path that gives nothing up is played as a free seat plays, and so is not tested."""
    tested = [at for at, bar in enumerate(bars) if bar]
    arms = arms_of(plan, [bars[at] for at in tested])[1:]
    if arms and not (
        games := reviewer.budget.buy(work, arms, most=reviewer.budget.capped(MOST_COMMITTED))
    ):
        reviewer.note_unplayed("paths", plan.command("report"), "Whether each way to win is viable")
        return paths
    for at, arm in zip(tested, arms, strict=True):
        sums = reviewer.runner.sum(
            Task([on_fresh_deals(arm)], range(arm.deals(games)), _first_results)
        )
        command = str(reviewer.command(on_fresh_deals(arm), "run", games))
        paths[at] = replace(paths[at], committed=_result(plan, sums), command=command)
    return paths


def _first_results(batch: Batch) -> Ratio:
    return Ratio.of(first_side(batch, by_seat(batch, batch.setting.result)).mean(axis=1))


def _result(plan: Plan, sums: Ratio) -> Estimate:
    return sums.mean().scaled(plan.setting.sign) if plan.setting.for_score else sums.share()
