"""Watching any player, to tell what it opens with, and what it takes early and late."""

from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import Plan
from reports.stats.estimates import Floats, Ratio
from reports.stats.learning import STAGES, Choice, Style
from reports.text.wording import spaced
from simulate.model.kinds import things_of
from simulate.model.moves import Move
from simulate.model.naming import named_by, phrase
from simulate.model.variant import Variant
from simulate.values import plain
from simulate.watchers.choices import CHOICE_WATCHER, ChoiceRecorder, choices_of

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
    watched = runner.sum(
        Task([plan], range(deals), _watched, size, CHOICE_WATCHER, partial(_recorder, ends))
    )
    _, names = choices_of(plan.variant)
    choices = []
    for choice in np.flatnonzero(watched.sums[0, -1]):
        kind, name = names[choice]
        sums = watched.sums[:, :, choice].T.tolist()
        *by_stage, taken = (Ratio(int(units), *rest) for units, *rest in sums)
        by_chance = watched.by_chance[:, choice].tolist()
        choices.append(Choice(plain(plan.game.kinds(kind)), name, taken, by_stage, by_chance))
    openings = sorted(watched.openings.items(), key=lambda pair: (-pair[1], pair[0]))
    return Style(watched.seats_played, ends, choices, openings[:MOST_OPENINGS])


def _recorder(stage_ends: list[int], plan: Plan, deals: range) -> ChoiceRecorder:
    each = plan.match.rotations
    return ChoiceRecorder(plan.variant, range(deals.start * each, deals.stop * each), stage_ends)


def _watched(batch: Batch) -> Watched:
    recorder, variant = batch.recorder, batch.plan.variant
    *counts, by_chance = recorder.counts
    x, y = (np.concatenate([count, count.sum(axis=0, keepdims=True)]) for count in counts)
    openings = Counter(
        ", then ".join(_in_words(variant, *move) for move in moves[:made].tolist())
        for moves, made in zip(np.concatenate(recorder.openings), recorder.opened.flat, strict=True)
        if made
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
