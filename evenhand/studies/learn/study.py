"""Training a player, with a checkpoint, and measuring it against the game's others."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.execution.lifecycle import Study
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task
from evenhand.execution.training import Host, cache_path, keep, show_progress, usual_lesson
from evenhand.plans.plan import GameName, Plan, Players, bots_for
from evenhand.storage.saving import Folder
from evenhand.studies.learn.result import Learn
from evenhand.studies.learn.style import style_of
from reports.stats.estimates import Ratio
from reports.stats.figures import by_deal
from reports.stats.learning import CurvePoint, Learning, Showing, Strength
from reports.stats.saved import dump, restore
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError, unknown
from simulate.model.lists import Lists
from simulate.model.strategy import Bot
from simulate.play.columns import Columns
from strategies.catalog import Entrant, strategies_of
from strategies.learning.lessons import Goal, Lesson
from strategies.learning.player import LearnedPlayer
from strategies.learning.saving import player_bytes, resume, training_bytes
from strategies.learning.settings import SETTINGS
from strategies.learning.training import Training

GOALS = ("win", "score")
STRENGTH_GAMES = 20_000
CURVE_GAMES = 1000
STYLE_GAMES = 4000
QUICK_COST = 50  # Of a rival that is cheap enough to meet at each point of the curve.
MOST_CURVES = 6
SAVE_SECONDS = 2.0


def learn(
    game: GameName,
    players: Players = None,
    *,
    against: Entrant | None = None,
    for_: Goal | None = None,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Learn:
    """Train a player by self-play, and show how strong it is and how it plays.

    `players` are the rivals to measure it against, by default all that the game has. With `against`
    it learns to exploit that one strategy. `for_` is "win" or "score", by default the game's own
    goal. `games` is the games of training: by default it stops when gains level off. The seed is by
    default 0, which gives the player called `learned`. The result can be given as a player.
    """
    shared = locals() | {"players": "learned", "seed": 0 if seed is None else seed}
    with Study("learn", shared) as study:
        plan = study.plan
        own_goal = plan.setting.result
        if (for_ := own_goal if for_ is None else for_) not in GOALS:
            raise unknown("goal", str(for_), GOALS)
        if for_ == "score" and not plan.game.score:
            raise InputError(f"{plan.game.name} has no `score` function, so it can only be won.")
        if against is not None and _is_cooperative(plan):
            raise InputError(f"{plan.game.name} is co-operative, so there is nobody to exploit.")
        if isinstance(against, list | tuple):
            raise InputError("A player learns against one strategy. Give the others as players.")
        rivals = _rivals(plan, players, against)
        target = None if against is None else rivals[0].name
        names = [bot.name for bot in rivals]
        asked = {"games": study.games, "against": target, "for": for_, "rivals": names}
        runner = study.start(asked, players=[*plan.entrants, *rivals])

        rivals = [runner.ready(replace(plan, entrants=(bot,))).entrants[0] for bot in rivals]
        lesson = usual_lesson(plan, runner, study.games or 0, plan.seed, 1.0)
        lesson = replace(lesson, goal=None if for_ == own_goal else for_)
        lesson = replace(lesson, rival=rivals[0], teacher=None) if target else lesson
        player, curve = _train(runner, plan, lesson, rivals)
        if not (lesson.rival or lesson.goal):
            keep(cache_path(plan.variant, lesson, runner), player_bytes(player))
        strength = [_strength(runner, plan, player, rival, bool(target)) for rival in rivals]
        watched = _match(plan, player, lesson.rival)
        style = style_of(runner, watched, runner.usual_deals(watched, STYLE_GAMES))
        learning = Learning(
            player.games,
            for_,
            target,
            player.still_improving,
            player.sharpness < SETTINGS.sharpness[0],
            strength,
            curve,
            style,
            _typed_name(lesson) or ("" if out is None else str(out)),
            study.notes,
        )
        setting = study.setting(
            player=None if players is None else names[bool(target) :],
            against=target,
            games=study.games,
            **{"for": lesson.goal},
        )
        return study.finish(Learn(setting, study.asked, learning, player))


def _is_cooperative(plan: Plan) -> bool:
    return len(set(plan.variant.sides)) == 1


def _rivals(plan: Plan, players: Players, against: Entrant | None) -> list[Bot]:
    """The one to exploit comes first."""
    given: list[Any] = list(players) if isinstance(players, list | tuple) else [players]
    given = [player for player in given if player is not None]
    if against is not None:
        given.insert(0, against)
    return list(dict.fromkeys(bots_for(plan.game, given or list(strategies_of(plan.game)))))


def _typed_name(lesson: Lesson) -> str:
    """The strategy that is trained in just this way, if there is one."""
    if lesson.rival or lesson.goal:
        return ""
    settings = [f"{name}={value}" for name in ("games", "seed") if (value := getattr(lesson, name))]
    return f"learned:{','.join(settings)}".rstrip(":")


def _train(
    runner: Runner, plan: Plan, lesson: Lesson, rivals: Sequence[Bot]
) -> tuple[LearnedPlayer, list[CurvePoint]]:
    """The player, and its learning curve."""
    training, checkpoint = Training(plan.variant, lesson, Host(runner, plan)), runner.checkpoint
    curve: list[CurvePoint] = []
    if saved := checkpoint.get_bytes("training"):
        resume(training, saved)
        curve = restore(list[CurvePoint], checkpoint.get("curve"))
        curve = [point for point in curve if point.games <= training.standing.games]
    quick = [bot for bot in rivals if bot.cost <= QUICK_COST or bot is lesson.rival][:MOST_CURVES]

    def measure(player: LearnedPlayer) -> None:
        for rival in [None] if _is_cooperative(plan) else quick:
            match = _match(plan, player, rival)
            columns = runner.columns(match, runner.usual_deals(match, CURVE_GAMES))
            curve.append(
                CurvePoint(player.games, rival.name if rival else None, _showing(match, columns))
            )

    due = time.monotonic()
    with runner.progress.lent("Learning"):
        for is_check in training.rounds():
            is_over = training.share_done >= 1
            if is_check and not is_over:
                measure(training.snapshot())
            if checkpoint.keeps and (time.monotonic() >= due or is_over):
                checkpoint.put("curve", dump(curve, kind=list[CurvePoint]))
                checkpoint.put_bytes("training", training_bytes(training))
                due = time.monotonic() + SAVE_SECONDS
            show_progress(runner, training)
        measure(player := training.finish())
    return player, curve


def _match(plan: Plan, player: LearnedPlayer, rival: Bot | None) -> Plan:
    """The player's side against a table of the rival, or of itself."""
    own = player.bot(plan.game, "the new player")
    return _sides(plan, own, rival or own)


def _sides(plan: Plan, first: Bot, others: Bot) -> Plan:
    return replace(plan, entrants=tuple(others if side else first for side in plan.variant.sides))


def _strength(
    runner: Runner, plan: Plan, player: LearnedPlayer, rival: Bot, is_exploiting: bool
) -> Strength:
    def showing(match: Plan) -> Showing:
        return runner.sum(Task([match], range(runner.usual_deals(match, STRENGTH_GAMES)), _summed))

    has_baseline = is_exploiting or _is_cooperative(plan) or not plan.setting.has_even_share
    in_its_place = _sides(plan, replace(rival, name=f"{rival.name} (2)"), rival)
    own = showing(_match(plan, player, rival))
    return Strength(rival.name, own, showing(in_its_place) if has_baseline else None)


def _summed(batch: Batch) -> Showing:
    return _showing(batch.plan, batch.columns)


def _showing(plan: Plan, columns: Columns) -> Showing:
    """Of the plan's first player."""
    is_own = columns.arrays["player"] == 0
    win, score = (
        columns.arrays[name][is_own].reshape(len(columns), -1).mean(axis=1) for name in GOALS
    )
    parts = (by_deal(values, plan.match.rotations) for values in (win, score, np.isnan(win)))
    return Showing(*(Ratio.of(*part) for part in parts))
