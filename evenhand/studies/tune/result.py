"""The result of `tune`."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved
from reports.documents.document import Document
from reports.documents.tune import tune_document
from reports.stats.aims import Aim, Tuning
from reports.stats.grid import Point, measures_of
from reports.stats.setting import Setting


class Tune(Result):
    """The rules that come nearest to the aims, and every point that was tried."""

    _study = "tune"

    def __init__(self, tuning: Tuning, notes: Sequence[str], options: Mapping[str, Any]) -> None:
        super().__init__(tuning.setting, options)
        self._tuning, self._notes = tuning, list(notes)

    @property
    def best(self) -> dict[str, Any]:
        """`rules`, `games` and `figures` of the winner, measured on fresh deals."""
        return dict(self.to_dict()["best"])

    @property
    def met(self) -> bool:
        """Whether the winner met every aim on the fresh deals."""
        return not self._tuning.missed

    @property
    def table(self) -> pd.DataFrame:
        """A row a point tried, as in a sweep, with its status. The first is the best, afresh."""
        tuning = self._tuning
        rows = [(tuning.best, "best"), *tuning.tried[1:]]
        figures = list(measures_of([point for point, _ in rows]))
        return pd.DataFrame(
            point.row(figures) | {"status": status, "error": point.error} for point, status in rows
        )

    def _json(self) -> dict[str, Any]:
        tuning = self._tuning

        def described(point: Point) -> dict[str, Any]:
            return {"rules": point.rules, "games": point.games, "figures": point.figures}

        return {
            "games": tuning.games,
            "total_games": tuning.total_games,
            "met": self.met,
            "aims": [
                {"figure": a.figure, "low": a.low, "high": a.high, "met": a not in tuning.missed}
                for a in tuning.aims
            ],
            "best": described(tuning.best),
            "runners_up": list(map(described, tuning.runners_up)),
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return tune_document(self._tuning, self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "search.png"]

    def _state(self) -> dict[str, Any]:
        tuning, setting = self._tuning, self._setting
        return {
            "aims": list(map(vars, tuning.aims)),
            "best": tuning.best.to_dict(setting),
            "tried": [[point.to_dict(setting), status] for point, status in tuning.tried],
            "search": {name: getattr(tuning, name) for name in ("games", "size", "unchanged")},
            "notes": self._notes,
        }

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        aims = [Aim(**aim) for aim in state["aims"]]
        tried = [(Point.from_dict(setting, point), status) for point, status in state["tried"]]
        best = Point.from_dict(setting, state["best"])
        return cls(Tuning(setting, aims, best, tried, **state["search"]), state["notes"], options)
