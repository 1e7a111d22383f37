"""`tournament`: which strategy is best?"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any, Self

import numpy as np
import pandas as pd

from evenhand.execution.runner import BLOCK, Runner
from evenhand.plans.plan import MOST_GAMES, GameName, Plan, Players, make_plan
from evenhand.storage.manifest import Study
from evenhand.storage.result import Result, Saved, spread
from evenhand.storage.saving import Folder, check_folder
from reports.documents.document import Document
from reports.documents.tournament import tournament_document
from reports.stats.ratings import League, Showing
from reports.stats.setting import Setting
from simulate.decks import DeckSource
from simulate.errors import InputError, PlayError
from simulate.model.strategy import Bot
from simulate.play.program import digest
from simulate.values import Between, checked
from strategies.catalog import bot_for, strategies_of

USUAL_GAMES = 20_000
MOST_ENTRANTS = 40


def tournament(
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
    interpreted: bool = False,
) -> Tournament:
    """Play every pairing of `players` on the same deals, and rate them.

    By default all the game's strategies enter. `games` is for each match.
    """
    if not rotate:
        raise InputError("A tournament always rotates the seats, or it would rate them as well.")
    plan = make_plan(game, players, seats, seed, rules, deck, sheet, playable=False)
    entrants = _entrants(plan, given=bool(players))
    plan = replace(plan, entrants=entrants[:1])
    sides = len(set(plan.variant.sides))
    if games is not None:
        games = -(-checked("games", games, int, Between(1, MOST_GAMES)) // sides) * sides
    names = [bot.name for bot in entrants]
    asked = {"entrants": names, "games": games}
    with Runner(jobs, progress, scheduler, interpreted=interpreted) as runner:
        if out is not None:
            check_folder(out, Study("tournament", plan.setting, asked), force)
        deals = games // sides if games else usual_deals(runner, plan, entrants)
        league = play_league(runner, plan, entrants, deals)
    setting = plan.setting_for("tournament", player=names, games=league.games)
    setting = replace(setting, digest=digest(plan.game, entrants))
    result = Tournament(setting, asked, league, plan.notes + runner.notices)
    if out is not None:
        result.save(out, force)
    return result


def _entrants(plan: Plan, given: bool) -> tuple[Bot, ...]:
    known = strategies_of(plan.game)
    entrants = plan.entrants if given else tuple(bot_for(plan.game, name) for name in known)
    names = [bot.name for bot in entrants]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{twice[0]} is entered twice. Give each strategy once.")
    if not 2 <= len(entrants) <= MOST_ENTRANTS:
        raise InputError(
            f"A tournament takes 2 to {MOST_ENTRANTS} strategies, not {len(entrants)}. "
            f"Give -p for each. {plan.game.name} has: {', '.join(known)}."
        )
    return entrants


def usual_deals(runner: Runner, plan: Plan, entrants: Sequence[Bot]) -> int:
    """For every match: as many as suit the slowest entrant."""
    games = min(runner.usual_deals(replace(plan, entrants=(bot,)), USUAL_GAMES) for bot in entrants)
    return -(-games // len(set(plan.variant.sides)))


def play_league(runner: Runner, plan: Plan, entrants: Sequence[Bot], deals: int) -> League:
    """Play every match on the plan's first deals. The plan's own players take no part."""
    sides, places = len(set(plan.variant.sides)), range(len(entrants))
    pairs = [(place, place) for place in places]
    if sides > 1:
        pairs = list(combinations(places, 2) if sides == 2 else permutations(places, 2))
    runner.progress.expect(len(pairs) * deals * sides)
    records: dict[tuple[int, int], Showing] = {}
    for player, rival in pairs:
        blocks = _match(runner, plan, entrants[player], entrants[rival], deals)
        for own, theirs in blocks:
            sums = {(rival, player): theirs} if sides == 2 else {}
            for pair, record in (sums | {(player, rival): own}).items():
                records[pair] = records[pair] + record if pair in records else record
    return League([bot.name for bot in entrants], sides, records)


def _match(
    runner: Runner, plan: Plan, player: Bot, rival: Bot, deals: int
) -> Iterator[tuple[Showing, Showing]]:
    """Block by block, the records of the player's side and of the next one round the table."""
    seat_sides, teams = plan.variant.sides, plan.setting.teams
    # Seated by side rather than rotated, as sides may differ in size.
    seatings = [
        replace(
            plan,
            entrants=tuple(player if seat in team else rival for seat in range(len(seat_sides))),
            rotate=False,
        )
        for team in teams
    ]
    even = 1 / len(teams) if len(teams) > 1 else 0.0
    for first in range(0, deals, BLOCK):
        size = min(BLOCK, deals - first)
        results = np.empty((2, 2, size, len(teams)))  # By side, win or score, deal and seating.
        for place, seating in enumerate(seatings):
            with naming_players(seating):
                seats = runner.tables(seating, size, first).seats
            for column, name in enumerate(("win", "score")):
                by_seat = seats[name].to_numpy().reshape(size, -1)
                for side in range(2):
                    team = list(teams[(place + side) % len(teams)])
                    results[side, column, :, place] = by_seat[:, team].mean(1)
        own, theirs = (Showing.of(wins, scores, even, first) for wins, scores in results)
        yield own, theirs


@contextmanager
def naming_players(plan: Plan) -> Iterator[None]:
    """A study that seats the players itself must say, on a fault, how to see it again."""
    try:
        yield
    except PlayError as fault:
        command = plan.command("replay", index="INDEX")
        raise PlayError(f"{fault}\nTo see that game: {command}") from fault.__cause__


_MATCH_COLUMNS = [
    "player",
    "rival",
    *(f"{name}{end}" for name in ("win", "unfinished") for end in ("", "_low", "_high")),
    "beats",
]


class Tournament(Result):
    """Every pairing of some strategies, on the same deals."""

    _study = "tournament"

    def __init__(
        self,
        setting: Setting,
        options: Mapping[str, Any],
        league: League,
        notes: Iterable[str] = (),
    ) -> None:
        super().__init__(setting, options)
        self._league, self._notes = league, list(notes)

    @property
    def table(self) -> pd.DataFrame:
        """A row a strategy, best first: its Elo `rating`, and its share of the equilibrium `mix`.

        In a co-operative game the rating is the team's win rate, and `score` replaces `mix`.
        """
        return pd.DataFrame(map(spread, self._ratings()))

    @property
    def matches(self) -> pd.DataFrame:
        """A row a player and rival: `win`, `unfinished`, and whether it clearly `beats` it."""
        return pd.DataFrame(map(spread, self._matches()), columns=_MATCH_COLUMNS)

    @property
    def cycles(self) -> list[list[str]]:
        """Rings of strategies in which each beats the next, and the last beats the first."""
        return [[self._league.names[player] for player in ring] for ring in self._league.cycles]

    def _ratings(self) -> list[dict[str, Any]]:
        league = self._league

        def more(player: int) -> dict[str, Any]:
            if not league.cooperative:
                return {"mix": league.mix[player]}
            team = league.records[player, player]
            return {"score": team.score.mean(), "unfinished": team.unfinished.share()}

        return [
            {"player": league.names[player], "rating": rating, **more(player)}
            for player, rating in league.standings
        ]

    def _matches(self) -> list[dict[str, Any]]:
        league = self._league
        return [
            {
                "player": league.names[player],
                "rival": league.names[rival],
                "win": league.records[player, rival].win.share(),
                "unfinished": league.records[player, rival].unfinished.share(),
                "beats": (player, rival) in league.beats,
            }
            for player, rival in sorted(league.records)
            if player != rival
        ]

    def _json(self) -> dict[str, Any]:
        return {
            "games": self._league.games,
            "scale": "win" if self._league.cooperative else "elo",
            "ratings": self._ratings(),
            "matches": self._matches(),
            "cycles": self.cycles,
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return tournament_document(self._setting, self._league, self._notes)

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "matches": self.matches}

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        plots = ["ratings.png", *["matches.png"] * (not setting.cooperative)]
        return ["table.parquet", "matches.parquet", *plots]

    def _state(self) -> dict[str, Any]:
        records = [[*pair, record.to_dict()] for pair, record in self._league.records.items()]
        return {"names": self._league.names, "records": records, "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        records = {(one, two): Showing.from_dict(sums) for one, two, sums in state["records"]}
        league = League(state["names"], len(setting.teams), records)
        return cls(setting, options, league, state["notes"])
