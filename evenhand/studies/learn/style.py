"""Watching any player, to tell what it opens with, and what it takes early and late."""

from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from evenhand.studies.choices.arrays import batch_size
from evenhand.studies.choices.counting import recorder
from reports.stats.estimates import Floats, Ratio
from reports.stats.learning import STAGES, Choice, Style
from reports.text.wording import spaced
from simulate.model.kinds import things_of
from simulate.model.moves import Move
from simulate.model.naming import named_by, phrase
from simulate.model.variant import Variant
from simulate.play.options import options_of
from simulate.values import plain
from simulate.watchers.options import OPTION_WATCHER, Count, OptionRecorder

BATCHES = 40  # A game's choices are not independent, so intervals come from these.
PILOT_DEALS = 100
MOST_OPENINGS = 8


class Watched(NamedTuple):
    seats_played: int
    sums: Floats
    """The fields of a `Ratio`, by stage and then the whole game, and choice."""
    by_chance: Floats
    openings: dict[str, int]


def style_of(runner: Runner, plan: Plan, deals: int) -> Style:
    """Of the plan's first player. The stages are the thirds of a usual game."""
    turns = np.median(runner.columns(plan, min(deals, PILOT_DEALS)).arrays["turns"])
    ends = [max(stage, round(turns * stage / len(STAGES))) for stage in range(1, len(STAGES))]
    size = -(-deals // BATCHES)
    options = options_of(plan.variant)
    size = min(size, batch_size(runner, plan, OptionRecorder.BYTES * len(options)))
    make = partial(recorder, tracked=[[one] for one in options], stage_ends=ends)
    watched = runner.sum(Task([plan], range(deals), _watched, size, OPTION_WATCHER, make))
    choices = []
    for choice in np.flatnonzero(watched.sums[0, -1]):
        kind, name = options[choice].kind, options[choice].name or None
        sums = watched.sums[:, :, choice].T.tolist()
        *by_stage, taken = (Ratio(int(units), *rest) for units, *rest in sums)
        by_chance = watched.by_chance[:, choice].tolist()
        choices.append(Choice(plain(plan.game.kinds(kind)), name, taken, by_stage, by_chance))
    openings = sorted(watched.openings.items(), key=lambda pair: (-pair[1], pair[0]))
    return Style(watched.seats_played, ends, choices, openings[:MOST_OPENINGS])


def _watched(batch: Batch) -> Watched:
    notes, variant = batch.recorder, batch.plan.variant
    *counts, by_chance = notes.counts[[Count.OFFERED, Count.TAKEN, Count.BY_CHANCE]]
    x, y = (np.concatenate([count, count.sum(axis=0, keepdims=True)]) for count in counts)
    openings = Counter(
        ", then ".join(_in_words(variant, *move) for move in moves if move[0] >= 0)
        for moves in notes.openings.reshape(-1, *notes.openings.shape[3:]).tolist()
        if moves[0][0] >= 0
    )
    seats = int((batch.columns.arrays["player"] == 0).sum())
    return Watched(seats, np.array([x > 0, y, x, y * y, x * y, x * x]), by_chance, dict(openings))


def _in_words(variant: Variant, kind: int, card: int, target: int, amount: int) -> str:
    words = spaced(plain(variant.game.kinds(kind)))
    if things_of(variant.game.kinds(kind)):
        return " ".join([words, *map(phrase, named_by(variant, Move(kind, card, target, amount)))])
    if card < len(variant.rows):
        return f"{words} {variant.rows[card]['name']}"
    return words + f" {amount}" * bool(amount) + f" at {target}" * bool(target)
