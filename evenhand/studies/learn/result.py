"""The result of `learn`, which is also a player."""

from collections.abc import Mapping
from typing import Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved, spread
from reports.documents.document import Document
from reports.documents.learn import learn_document
from reports.stats.learning import STAGES, Learning
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from strategies.learning.player import LearnedPlayer
from strategies.learning.saving import FILE_NAME, player_bytes, player_from


class Learn(Result):
    """A trained player, its strength and its ways. Give it to any study as a player."""

    _study = "learn"

    def __init__(
        self,
        setting: Setting,
        options: Mapping[str, Any],
        learning: Learning,
        player: LearnedPlayer,
    ) -> None:
        super().__init__(setting, options)
        self._learning, self._player = learning, player
        self._player_name = learning.player or "learned player"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each rival, with the same names as the JSON's `strength`."""
        return pd.DataFrame(map(spread, self._strength()))

    @property
    def curve(self) -> pd.DataFrame:
        """Its results against each quick rival, after so many games of training."""
        return pd.DataFrame(map(spread, self._curve()))

    @property
    def choices(self) -> pd.DataFrame:
        """How often it takes each kind of move and card when it may, in all and by stage."""
        return pd.DataFrame(map(spread, self._choices()))

    def _strength(self) -> list[dict[str, Any]]:
        return [
            {
                "rival": one.rival,
                "win": one.own.win.share(),
                "score": one.own.score.mean(),
                "unfinished": one.own.unfinished.share(),
            }
            | (
                {"rival_win": one.rivals.win.share(), "rival_score": one.rivals.score.mean()}
                if one.rivals
                else {}
            )
            for one in self._learning.strength
        ]

    def _curve(self) -> list[dict[str, Any]]:
        return [
            {
                "games": point.games,
                "rival": point.rival,
                "win": point.own.win.share(),
                "score": point.own.score.mean(),
            }
            for point in self._learning.curve
        ]

    def _choices(self) -> list[dict[str, Any]]:
        style = self._learning.style
        return [
            {
                "kind": one.kind,
                "card": one.card,
                "offered": int(one.taken.x),
                "taken": style.share(one.taken),
                "times_a_game": style.times(one.taken),
            }
            | dict(zip(STAGES, map(style.share, one.by_stage), strict=True))
            for one in style.choices
        ]

    def _json(self) -> dict[str, Any]:
        learning, style = self._learning, self._learning.style
        return {
            "games": learning.games,
            "against": learning.against,
            "for": learning.goal,
            "strength": self._strength(),
            "curve": self._curve(),
            "still_improving": learning.still_improving,
            "choices": self._choices(),
            "openings": [
                {"moves": moves, "share": count / style.seats_played}
                for moves, count in style.openings
            ],
            "notes": learning.notes,
        }

    def _document(self) -> Document:
        return learn_document(self._setting, self._learning)

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.table, "curve": self.curve, "choices": self.choices}

    def _attachments(self) -> dict[str, bytes]:
        return {FILE_NAME: player_bytes(self._player)}

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        tables = [f"{name}.parquet" for name in ("table", "curve", "choices")]
        return [*tables, FILE_NAME, "curve.png", "choices.png"]

    def _state(self) -> dict[str, Any]:
        return {"learning": dump(self._learning)}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        learning = restore(Learning, saved.state["learning"])
        player = player_from(saved.tables["player"], FILE_NAME)
        return cls(saved.setting, saved.options, learning, player)
