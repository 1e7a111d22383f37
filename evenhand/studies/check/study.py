"""`check`: does this game obey the engine's contract?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from inspect import signature
from itertools import product
from typing import Any

from evenhand.execution.lifecycle import Study
from evenhand.plans.plan import GameName, Plan, Players, bots_for, make_plan
from evenhand.storage.saving import Folder
from evenhand.studies.check.checks import examine
from evenhand.studies.check.played import PlayedGames
from evenhand.studies.check.result import Check
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.values import Between, checked
from strategies.planner import PLANNER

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
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Check:
    """Test a game against the engine's contract. A failure is in the result, and is not raised.

    Without `seats`, every table size is tried. Without `players`, `random` and `greedy` are.
    `games` is for each size and line-up, and by default is fitted to a few seconds' work.
    """
    given = {
        name: value for name, value in locals().items() if name in signature(make_plan).parameters
    }
    with Study("check", locals(), playable=False, uses_cluster=False, quick_player=True) as study:
        plan = study.plan
        games = None if games is None else checked("games", games, int, Between(1, MOST_GAMES))
        tables, notes = _table_sizes(plan)
        lineups = [plan.entrants]
        if not players and plan.entrants[0].strategy is PLANNER:
            # Some games are played as Python too, where a planner would take minutes.
            lineups = [bots_for(plan.game, "greedy")]
        if not players and plan.entrants[0].name != "random":
            lineups.insert(0, bots_for(plan.game, "random"))
        sizes = [table.variant.seats for table in tables]
        runner = study.start({"games": games, "sizes": sizes}, tables[0])
        all_played = []
        for table, bots in product(tables, lineups):
            share = 1 / (len(tables) * len(lineups))
            all_played.append(PlayedGames(runner, replace(table, entrants=bots), share, games))
            all_played[-1].is_strongest = bots is plan.entrants
        outcomes = examine(all_played, options=given)
        notes += tables[0].notes + runner.notices
        notes += [warning for played in all_played for warning in played.warnings]
        typed = [bot.name for bot in plan.entrants] if players else None
        result = Check(
            study.setting(player=typed, games=games),
            study.asked,
            [outcome._asdict() for outcome in outcomes],
            sum(played.games for played in all_played),
            list(dict.fromkeys(bot.name for bots in lineups for bot in bots)),
            list(dict.fromkeys(notes)),
        )
        return study.finish(result)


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
