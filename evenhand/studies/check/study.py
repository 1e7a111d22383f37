"""`check`: does this game obey the engine's contract?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evenhand.execution.runner import Runner
from evenhand.plans.plan import GameName, Plan, Players, bots_for, make_plan
from evenhand.storage.manifest import Study
from evenhand.storage.saving import Folder, check_folder
from evenhand.studies.check.checks import Trial, examine
from evenhand.studies.check.result import Check
from simulate.decks import DeckSource
from simulate.errors import InputError
from simulate.values import Between, checked

MOST_GAMES = 1_000_000  # Their rows are kept.


def check(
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
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Check:
    """Test a game against the engine's contract. A failure is in the result, and is not raised.

    Without `seats`, every table size is tried. Without `players`, `random` and `greedy` are.
    `games` is for each size and line-up, and by default is fitted to a few seconds' work.
    """
    plan = make_plan(game, players, seats, seed, rules, deck, sheet, rotate, playable=False)
    games = None if games is None else checked("games", games, int, Between(1, MOST_GAMES))
    tables, notes = _table_sizes(plan)
    lineups = [plan.entrants]
    if not players and plan.entrants[0].name != "random":
        lineups.insert(0, bots_for(plan.game, "random"))
    typed = {"player": [bot.name for bot in plan.entrants] if players else None, "games": games}
    setting = replace(tables[0].setting, command=plan.command("check", **typed))
    options = {"games": games, "sizes": [table.variant.seats for table in tables]}
    with Runner(jobs, progress) as runner:
        runner.stay_here("check", scheduler)
        if out is not None:
            check_folder(out, Study("check", setting, options), force)
        trials = [
            Trial(runner, replace(table, entrants=bots), 1 / (len(tables) * len(lineups)), games)
            for table in tables
            for bots in lineups
        ]
        for trial in trials:
            trial.is_strongest = trial.plan.entrants is plan.entrants
        outcomes = examine(trials)
    notes += tables[0].notes + runner.notices + [one for trial in trials for one in trial.warnings]
    result = Check(
        setting,
        options,
        [outcome._asdict() for outcome in outcomes],
        sum(trial.games for trial in trials),
        list(dict.fromkeys(bot.name for bots in lineups for bot in bots)),
        list(dict.fromkeys(notes)),
    )
    if out is not None:
        result.save(out, force)
    return result


def _table_sizes(plan: Plan) -> tuple[list[Plan], list[str]]:
    """The plan at each table size that its rules allow, and why not at the others."""
    if plan.seats is not None or len(plan.entrants) > 1:
        plan.match  # noqa: B018
        return [plan], []
    tables, refusals = [], {}
    for seats in plan.game.table_sizes:
        table = replace(plan, seats=seats)
        try:
            table.match  # noqa: B018
            tables.append(table)
        except InputError as refusal:
            refusals[seats] = refusal
    if not tables:
        raise next(iter(refusals.values()))
    return tables, [f"{seats} seats were not tried. {why}" for seats, why in refusals.items()]
