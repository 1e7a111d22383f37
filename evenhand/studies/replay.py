"""`replay`: what happened in that game?"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.execution.transcript import Transcript, transcribe
from evenhand.plans.plan import MOST_GAMES, GameName, Players
from evenhand.storage.loading import load
from evenhand.storage.manifest import MANIFEST
from evenhand.storage.result import Result, Saved
from evenhand.storage.saving import Folder
from reports.documents.document import Document
from reports.documents.replay import replay_document
from reports.stats.setting import Setting
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.loading import built_in_names
from simulate.model.lists import Lists
from simulate.values import Between, checked


def replay(
    game: GameName,
    players: Players = None,
    *,
    seed: int | None = None,
    index: int = 0,
    games: int | None = None,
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
) -> Any:
    """Tell one game move by move: the one that `run`, with the same options, numbers `index`.

    Given the folder of a saved game, such as one that `play` kept, it tells that one.
    """
    if (
        isinstance(game, str | Path)
        and Path(game, MANIFEST).is_file()
        and game not in built_in_names()
    ):
        return _saved_game(game)
    with Study("replay", locals(), uses_cluster=False, quick_player=True) as study:
        index = checked("index", index, int, Between(0, 2 * MOST_GAMES))
        if study.games is not None and index >= study.games:
            raise InputError(
                f"A run of {study.games:,} games has no index {index:,}: they count from 0."
            )
        transcript = transcribe(study.start({"index": index}), study.plan, index)
        return study.finish(Replay(study.setting(index=index), transcript))


def _saved_game(folder: str | Path) -> Any:
    result = load(folder)
    if result._study not in ("play", "replay"):
        raise InputError(f"{folder} holds a {result._study}, and not one game to tell.")
    return result


class Replay(Result):
    """One game of a run."""

    _study = "replay"

    def __init__(self, setting: Setting, transcript: Transcript) -> None:
        super().__init__(setting, {"index": transcript.index})
        self._transcript = transcript

    @property
    def table(self) -> pd.DataFrame:
        """A row a move: turn, seat, kind, text."""
        return pd.DataFrame(self._transcript.moves, columns=["turn", "seat", "kind", "text"])

    @property
    def moves(self) -> pd.DataFrame:
        """The same as `table`."""
        return self.table

    def _json(self) -> dict[str, Any]:
        return {"games": 1, **self._state(), "notes": self._setting.doubts}

    def _document(self) -> Document:
        return replay_document(self._setting, self._state())

    def _state(self) -> dict[str, Any]:
        return asdict(self._transcript)

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        return cls(saved.setting, Transcript(**saved.state))
