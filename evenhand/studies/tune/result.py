"""The result of `tune`."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved
from reports.documents.document import Document
from reports.documents.tune import tune_document, unused_notes
from reports.stats.aims import Tuning
from reports.stats.grid import Point, measures_of
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting


class Tune(Result):
    """The rules that come nearest to the aims, and every point that was tried."""

    _study = "tune"

    def __init__(self, tuning: Tuning, notes: Sequence[str], options: Mapping[str, Any]) -> None:
        super().__init__(tuning.setting, options)
        self._tuning, self._notes = tuning, list(notes)

    @property
    def best(self) -> dict[str, Any]:
        """`rules`, `changes`, `games` and `figures` of the winner, measured on fresh deals."""
        return dict(self.to_dict()["best"])

    @property
    def met(self) -> bool:
        """Whether the winner met every aim on the fresh deals, with its cards still in play."""
        return self._tuning.met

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
            changed = tuning.changes(point).items()
            changes = {name: {"from": tuning.today.get(name), "to": to} for name, to in changed}
            played = {"games": point.games, "figures": point.figures}
            return {"rules": point.rules, "changes": changes, **played}

        return {
            "games": tuning.games,
            "total_games": tuning.total_games,
            "met": self.met,
            "aims": [
                {
                    "figure": aim.figure,
                    "low": None if aim.extreme else aim.low,
                    "high": None if aim.extreme else aim.high,
                    "met": aim not in tuning.missed,
                }
                | ({"extreme": aim.extreme} if aim.extreme else {})
                for aim in tuning.aims
            ],
            "best": described(tuning.best),
            "before": tuning.before and described(tuning.before),
            "other_player": tuning.other_player and described(tuning.other_player),
            "runners_up": list(map(described, tuning.having("tied"))),
            "unused_cards": list(dict.fromkeys(one.card for one in tuning.unused)),
            "notes": [*unused_notes(tuning), *self._notes],
        }

    def _document(self) -> Document:
        return tune_document(self._tuning, self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "search.png"]

    def _state(self) -> dict[str, Any]:
        return {"tuning": dump(self._tuning, self._setting), "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        tuning = restore(Tuning, state.get("tuning") or _upgraded(state, setting), setting)
        return cls(tuning, state["notes"], options)


def _upgraded(state: Mapping[str, Any], setting: Setting) -> dict[str, Any]:
    """Version 0.1 did not keep today's values, but its setting has the rules and the deck."""
    cells = {
        f"{row['name']}.{column}".casefold(): value
        for row in setting.deck or ()
        for column, value in row.items()
    }
    known, best = {"seats": setting.seats, **setting.rules}, state["best"]["rules"]
    today = {name: known.get(name, cells.get(name.casefold())) for name in best}
    today = best if state["search"]["unchanged"] else today
    return {**state, **state["search"], "setting": {}, "today": today}
