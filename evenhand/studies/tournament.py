"""`tournament`: which strategy is best?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any, Self

import numpy as np
import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Batch, Task, naming_players
from evenhand.plans.plan import GameName, Plan, Players
from evenhand.storage.result import Result, Saved, spread
from evenhand.storage.saving import Folder
from reports.documents.document import Document
from reports.documents.tournament import tournament_document
from reports.stats.figures import over_even
from reports.stats.ratings import League, Showing
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.model.strategy import Bot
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
    sheet: Sheets = None,
    lists: Lists | None = None,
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
    with Study("tournament", locals(), playable=False) as study:
        entrants = _entrants(study.plan, given=bool(players))
        plan = replace(study.plan, entrants=entrants[:1], original=None)
        plan = replace(plan, original=plan)
        for bot in entrants:
            replace(plan, entrants=(bot,)).match  # noqa: B018 (a card that it names may be unknown)
        sides, names = len(set(plan.variant.sides)), [bot.name for bot in entrants]
        deals = study.games and -(-study.games // sides)
        runner = study.start({"entrants": names, "games": deals and deals * sides}, plan, entrants)
        league = play_league(runner, plan, entrants, deals or usual_deals(runner, plan, entrants))
        setting = study.setting(player=names, games=league.games)
        return study.finish(Tournament(setting, study.asked, league, study.notes))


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
    seatings = [_seatings(plan, entrants[player], entrants[rival]) for player, rival in pairs]
    matches = runner.sums(Task(plans, range(deals), _showings) for plans in seatings)
    records: dict[tuple[int, int], Showing] = {}
    for (player, rival), (own, theirs) in zip(pairs, matches, strict=True):
        if sides == 2:
            records[rival, player] = theirs
        records[player, rival] = own
    return League.of(plan.setting, [bot.name for bot in entrants], records)


def _seatings(plan: Plan, player: Bot, rival: Bot) -> list[Plan]:
    """The player on each side in turn. Not rotated, as sides may differ in size."""
    sides = plan.variant.sides
    return [
        replace(
            plan, entrants=tuple(player if own == side else rival for own in sides), rotate=False
        )
        for side in dict.fromkeys(sides)
    ]


def _showings(*seatings: Batch) -> tuple[Showing, Showing]:
    """The records of the player's side, and of the next one round the table."""
    deals, setting = seatings[0].deals, seatings[0].setting
    teams = setting.teams
    results = np.empty((2, 3, len(deals), len(teams)))  # By side, column, deal and seating.
    for place, seating in enumerate(seatings):
        with naming_players(seating.plan):
            arrays = seating.columns.arrays
        wins, scores = (arrays[name].reshape(len(deals), -1) for name in ("win", "score"))
        merits = setting.sign * scores if setting.cooperative else over_even(setting, scores)
        for column, by_seat in enumerate((wins, scores, merits)):
            for side in range(2):
                team = list(teams[(place + side) % len(teams)])
                results[side, column, :, place] = by_seat[:, team].mean(1)
    own, theirs = (
        Showing.of(
            wins, scores, setting.unfinished_win, deals.start, merits if setting.for_score else None
        )
        for wins, scores, merits in results
    )
    return own, theirs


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
        Where the goal is a score, ratings are in that score.
        """
        return pd.DataFrame(map(spread, self._ratings()))

    @property
    def matches(self) -> pd.DataFrame:
        """A row a player and rival: `win`, `unfinished`, and whether it clearly `beats` it."""
        scores = ["score", "score_low", "score_high"] * self._setting.for_score
        return pd.DataFrame(map(spread, self._matches()), columns=_MATCH_COLUMNS + scores)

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
                **({"score": league.result(player, rival)} if league.for_score else {}),
            }
            for player, rival in sorted(league.records)
            if player != rival
        ]

    def _json(self) -> dict[str, Any]:
        is_unscaled = self._league.cooperative or self._league.for_score
        return {
            "games": self._league.games,
            "scale": self._setting.result if is_unscaled else "elo",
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
        records = [[*pair, dump(record)] for pair, record in self._league.records.items()]
        return {"names": self._league.names, "records": records, "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        records = {(one, two): restore(Showing, sums) for one, two, sums in state["records"]}
        league = League.of(setting, state["names"], records)
        return cls(setting, options, league, state["notes"])
