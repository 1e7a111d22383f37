"""`probe`: does a mindless habit beat honest play?"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean
from typing import Any, Self

import numpy as np
import pandas as pd

from evenhand.execution.runner import BLOCK, FEWEST_USUAL_GAMES, PYTHON_COST, Runner
from evenhand.plans.plan import GameName, Plan, Players, make_plan
from evenhand.storage.manifest import Study
from evenhand.storage.result import Result, Saved, spread
from evenhand.storage.saving import Folder, check_folder
from evenhand.studies.tournament import naming_players
from reports.documents.document import Document
from reports.documents.probe import probe_document
from reports.stats.estimates import MARGIN, Floats, Ratio
from reports.stats.probes import Probing, Trial, judge
from reports.stats.setting import Setting
from reports.text.wording import roughly
from simulate.decks import DeckSource
from simulate.errors import InputError
from simulate.model.strategy import Bot, Habit
from simulate.values import Between, checked
from strategies.habits import MANNERS, in_habit, kinds_of

Habits = Sequence[tuple[str, tuple[str, ...]]]
USUAL_GAMES = 10_000
USUAL_WORK = 5e7  # In random moves, for all the habits together.
PILOT_GAMES = 4  # For each habit, to see how long its games are.
MOST_PAIRED = 14  # Kinds of move. The number of pairs grows with its square.


def probe(
    game: GameName,
    players: Players = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: str | None = None,
    rotate: bool = True,
    pairs: bool = True,
    margin: float = MARGIN,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Probe:
    """Give one seat each "always" and "never" habit in turn, and see what it gains or stalls.

    `players` is the one strategy that stands for honest play. `games` is for each habit. With
    `pairs`, every two "always" habits are also tried together. A habit is dominant if it surely
    gains more than `margin`.
    """
    plan = make_plan(game, players, seats, seed, rules, deck, sheet, rotate)
    if len(names := plan.match.names) > 1:
        raise InputError(f"A probe tries habits on one strategy, not on {', '.join(names)}.")
    if plan.entrants[0].habit != Habit():
        raise InputError(f"{names[0]} has a habit already. Give the strategy without it.")
    margin = checked("margin", margin, float, Between(0, 0.5))
    pairs = checked("pairs", pairs, bool)
    rotations = in_one_seat(plan, replace(plan.entrants[0], name="")).match.rotations
    deals = None if games is None else -(-plan.deals(games) // rotations)
    asked = {"games": deals and deals * rotations, "pairs": pairs}
    with Runner(jobs, progress, scheduler, interpreted=interpreted) as runner:
        if out is not None:
            check_folder(out, Study("probe", plan.setting, asked), force)
        wanted = deals * rotations if deals else usual_games(runner, plan, pairs)
        probing = try_habits(runner, plan, wanted, pairs)
    notes = plan.notes + runner.notices
    if pairs and len(kinds_of(plan.game)) > MOST_PAIRED:
        notes.append(f"Only the {MOST_PAIRED} most promising kinds of move were tried in pairs.")
    setting = plan.setting_for(
        "probe", games=probing.games, no_pairs=not pairs, margin=margin != MARGIN and margin
    )
    result = Probe(setting, asked, probing, margin, notes)
    if out is not None:
        result.save(out, force)
    return result


def habit_count(plan: Plan, pairs: bool = True) -> int:
    kinds = len(kinds_of(plan.game))
    return len(MANNERS) * kinds + pairs * math.comb(min(kinds, MOST_PAIRED), 2)


def usual_games(runner: Runner, plan: Plan, pairs: bool = True, work: float = USUAL_WORK) -> int:
    """For each habit: fewer if there are many habits, long or costly games, or a slow strategy."""
    cost = plan.cost * plan.game.move_cost
    cost *= 1 if runner.program(plan).is_compiled else PYTHON_COST
    affordable = work / (2 * habit_count(plan, pairs) * cost)
    # A habit that stalls plays on to the last turn allowed, so honest games are no guide.
    moves = {
        (manner, kind): _moves_a_game(runner, plan, manner, kind)
        for kind in kinds_of(plan.game)
        for manner in MANNERS
    }
    always = [length for (manner, _), length in moves.items() if manner == "always"]
    paired = [max(pair) for pair in combinations(sorted(always)[-MOST_PAIRED:], 2)] * pairs
    affordable /= max(1.0, fmean([*moves.values(), *paired]))
    return min(USUAL_GAMES, max(FEWEST_USUAL_GAMES, roughly(affordable)))


def _moves_a_game(runner: Runner, plan: Plan, manner: str, kind: str) -> float:
    """The mean of a few games with the habit in one seat, and a few with it in every seat."""
    bot, lengths = in_habit(plan.game, plan.entrants[0], manner, (kind,)), []
    for pilot in (in_one_seat(plan, bot), replace(plan, entrants=(bot,))):
        deals = pilot.deals(PILOT_GAMES)
        runner.progress.expect(games := deals * pilot.match.rotations)
        with naming_players(pilot):
            lengths.append(runner.columns(pilot, deals).moves / games)
    return fmean(lengths)


def try_habits(runner: Runner, plan: Plan, games: int, pairs: bool = True) -> Probing:
    """Play about so many games for each habit in one seat, and as many with it in every seat."""
    honest, kinds = plan.entrants[0], list(kinds_of(plan.game))
    rotations = in_one_seat(plan, replace(honest, name="")).match.rotations
    deals = -(-games // rotations)
    games = deals * rotations
    runner.progress.expect(2 * games * habit_count(plan, pairs) + deals)
    habits = [(manner, (kind,)) for kind in kinds for manner in MANNERS]
    trials, unfinished = try_these(runner, plan, habits, deals)
    if pairs and len(kinds) > 1:
        singles = [trial for trial in trials if trial.manner == "always"]
        promising = {trial.kinds[0] for trial in sorted(singles, key=_promise)[-MOST_PAIRED:]}
        paired = combinations([kind for kind in kinds if kind in promising], 2)
        runner.progress.expect(deals)
        trials += try_these(runner, plan, [("always", pair) for pair in paired], deals)[0]
    best = max(trials, key=lambda trial: trial.gain.value)
    return Probing(honest.name, games, unfinished, trials, check_against_search(plan, best))


def check_against_search(plan: Plan, trial: Trial) -> str:
    """The tournament of honest play, this habit and `search`."""
    entrants = list(dict.fromkeys([plan.entrants[0].name, trial.player, "search"]))
    seats = None if plan.variant.seats == plan.game.usual_seats else plan.variant.seats
    return plan.command("tournament", player=entrants, seats=seats, no_rotate=False)


def _promise(trial: Trial) -> float:
    return trial.gain.value + trial.unfinished.value + trial.unfinished_all.value


def in_one_seat(plan: Plan, bot: Bot) -> Plan:
    """The plan with this bot in its first seat, whence it rotates."""
    return replace(plan, entrants=(bot, *plan.match.bots[1:]))


def try_these(
    runner: Runner, plan: Plan, habits: Habits, deals: int, *, in_every_seat: bool = True
) -> tuple[list[Trial], Ratio]:
    """The habits' trials, and the unfinished games of honest play."""
    bots = [in_habit(plan.game, plan.entrants[0], *habit) for habit in habits]
    plans = [in_one_seat(plan, bot) for bot in bots]
    match, sides = plans[0].match, len(set(plan.variant.sides))
    games, seats = deals * match.rotations, [lineup.index(0) for lineup in match.lineups]
    trials = [
        Trial(manner, kinds, bot.name, lone.command("run", games=games))
        for (manner, kinds), bot, lone in zip(habits, bots, plans, strict=True)
    ]
    # A team that stalls has not won, and has no rival to share with.
    even = 1 / sides if sides > 1 else 0.0
    unfinished, step = Ratio(), BLOCK // match.rotations
    for first in range(0, deals, step):
        size = min(step, deals - first)
        honest = _wins(runner, plan, size, first)[:, 0, seats]
        unfinished += Ratio.of(np.isnan(honest[:, 0]))
        for place, (bot, lone) in enumerate(zip(bots, plans, strict=True)):
            wins = _wins(runner, lone, size, first)[:, range(len(seats)), seats]
            trial = trials[place] = trials[place].after(wins, honest, even)
            if in_every_seat:
                everyone = replace(plan, entrants=(bot,))
                together = _wins(runner, everyone, size * len(seats), first * len(seats))[:, 0, 0]
                stalled = trial.unfinished_all + Ratio.of(np.isnan(together))
                trials[place] = replace(trial, unfinished_all=stalled)
    return trials, unfinished


def _wins(runner: Runner, plan: Plan, deals: int, first_deal: int) -> Floats:
    """By deal, rotation and seat."""
    with naming_players(plan):
        wins = runner.tables(plan, deals, first_deal).seats["win"]
    return wins.to_numpy(np.float64).reshape(deals, plan.match.rotations, -1)


class Probe(Result):
    """Mindless habits, each tried against honest play on the same deals."""

    _study = "probe"

    def __init__(
        self,
        setting: Setting,
        options: Mapping[str, Any],
        probing: Probing,
        margin: float,
        notes: Iterable[str] = (),
    ) -> None:
        super().__init__(setting, options)
        self._probing, self._margin, self._notes = probing, margin, list(notes)

    @property
    def table(self) -> pd.DataFrame:
        """A row a habit, the most gainful first, with the same names as the JSON's `probes`."""
        return pd.DataFrame(map(spread, self._probes()))

    def _probes(self) -> list[dict[str, Any]]:
        return [
            {
                "habit": one.trial.habit,
                "gain": one.gain,
                "unfinished": one.trial.unfinished.share(),
                "unfinished_all": one.trial.unfinished_all.share(),
                "dominant": one.dominant,
                "stalls": one.stalls,
                "gain_corrected": one.corrected,
                "player": one.trial.player,
                "command": one.trial.command,
            }
            for one in judge(self._probing.trials, self._margin)
        ]

    def _json(self) -> dict[str, Any]:
        return {
            "games": self._probing.games,
            "player": self._probing.honest,
            "margin": self._margin,
            "unfinished": self._probing.unfinished.share(),
            "probes": self._probes(),
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return probe_document(self._setting, self._probing, self._margin, self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "gains.png", "stalls.png"]

    def _state(self) -> dict[str, Any]:
        return {"probing": self._probing.to_dict(), "margin": self._margin, "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        probing = Probing.from_dict(state["probing"])
        return cls(setting, options, probing, state["margin"], state["notes"])
