"""The result of `cards`: how strong each card is."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved
from reports.documents.cards import PLOTS, cards_document
from reports.documents.document import Document
from reports.stats.cards.strength import Strengths
from reports.stats.setting import Setting

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Cards(Result):
    """Each card's figures, the strongest first."""

    _study = "cards"

    def __init__(
        self,
        setting: Setting,
        found: Strengths,
        second: Strengths | Callable[[], Strengths | None] | None,
        notes: Iterable[str],
        options: Mapping[str, Any],
    ) -> None:
        """`second` is the cards at another level of skill, or plays for them if a page needs it."""
        super().__init__(setting, options)
        self._found, self._second, self._notes = found, second, list(notes)

    @property
    def table(self) -> pd.DataFrame:
        """A row a card: name, count, three columns for each figure, and flag."""
        return self._found.table()

    def plot(self, name: str | None = None) -> "Figure":
        """The ranked values, or the plot called `played`, `skill` or `barred`."""
        if name == "skill":
            self._play_second()
        return super().plot(name)

    def save(self, folder: str | PathLike[str], force: bool = False) -> Path:
        self._play_second()
        return super().save(folder, force)

    def _repr_html_(self) -> str:
        self._play_second()
        return super()._repr_html_()

    def _play_second(self) -> None:
        if callable(self._second):
            self._second = self._second()

    @property
    def _other(self) -> Strengths | None:
        return None if callable(self._second) else self._second

    def _json(self) -> dict[str, Any]:
        found = self._found
        figures, extras = found.figures, found.extras
        return {
            "games": found.games,
            "measure": found.measure,
            "score_name": self._setting.score_name,
            "cards": [
                row.labels(extras)
                | {name: row[name] if row[name].known else None for name in figures}
                | {"flag": row.flag}
                | ({"reasons": row.reasons} if found.trial_games else {})
                for row in found.rows
            ],
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return cards_document(self._setting, self._found, self._other, self._notes)

    def _tables(self) -> dict[str, pd.DataFrame]:
        other = self._other
        return {"table": self.table} | ({"skill": other.table()} if other else {})

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "skill.parquet", *(f"{name}.png" for name in PLOTS)]

    def _state(self) -> dict[str, Any]:
        other = self._other and self._other.to_dict()
        return {"found": self._found.to_dict(), "other": other, "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        other = state["other"] and Strengths.from_dict(state["other"])
        return cls(setting, Strengths.from_dict(state["found"]), other, state["notes"], options)
