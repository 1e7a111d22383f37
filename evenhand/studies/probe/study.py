"""`probe`: does a mindless habit beat honest play?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.plans.plan import GameName, Players
from evenhand.storage.result import Result, Saved, spread
from evenhand.storage.saving import Folder
from evenhand.studies.probe.habits import (
    MOST_PAIRED,
    card_moves,
    seats_taken,
    try_habits,
    usual_games,
)
from reports.documents.document import Document
from reports.documents.probe import probe_document
from reports.stats.probes import Probing, judge
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.model.strategy import Habit
from strategies.habits import kinds_of

MOST_CARD_MOVES = 40


def probe(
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
    pairs: bool = True,
    cards: bool = True,
    margin: float | None = None,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Probe:
    """Give one seat each "always" and "never" habit in turn, and see what it gains or stalls.

    `players` is the one strategy that stands for honest play. `games` is for each habit. With
    `pairs`, every two "always" habits are also tried together, and with `cards`, habits that name
    a card. A habit is dominant if it surely gains more than `margin`.
    """
    with Study("probe", locals()) as study:
        plan, notes = study.plan, []
        if len(names := plan.match.names) > 1:
            raise InputError(f"A probe tries habits on one strategy, not on {', '.join(names)}.")
        if plan.entrants[0].habit != Habit():
            raise InputError(f"{names[0]} has a habit already. Give the strategy without it.")
        rotations = seats_taken(plan)
        games = study.games and -(-study.games // rotations) * rotations
        runner = study.start({"games": games, "pairs": pairs} | ({} if cards else {"cards": False}))
        offered = card_moves(runner, plan) if cards else []
        games = games or usual_games(runner, plan, pairs)
        probing = try_habits(runner, plan, games, pairs, offered[:MOST_CARD_MOVES])
        if pairs and len(kinds_of(plan.game)) > MOST_PAIRED:
            notes.append(
                f"Only the {MOST_PAIRED} most promising kinds of move were tried in pairs."
            )
        if len(offered) > MOST_CARD_MOVES:
            notes.append(
                f"Of {len(offered):,} moves that name things, the {MOST_CARD_MOVES} most often on "
                f"offer were tried. Try another with `run`, as in always={offered[-1]}."
            )
        setting = study.setting(games=probing.games, no_pairs=not pairs, no_cards=not cards)
        return study.finish(Probe(setting, study.asked, probing, study.margin, notes + study.notes))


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
        return {"probing": dump(self._probing), "margin": self._margin, "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        probing = restore(Probing, state["probing"])
        return cls(setting, options, probing, state["margin"], state["notes"])
