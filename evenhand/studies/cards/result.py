"""The result of `cards`: how strong each card is."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved, spread
from reports.documents.cards import PLOTS, cards_document
from reports.documents.document import Document
from reports.stats.cards.strength import Strengths
from reports.stats.saved import dump, restore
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
        other: Strengths | None,
        notes: Iterable[str],
        options: Mapping[str, Any],
        play_other: Callable[[], Strengths | None] = lambda: None,
    ) -> None:
        """`other` is the cards at another level of skill, and `play_other` plays for them."""
        super().__init__(setting, options)
        self._found, self._other, self._notes = found, other, list(notes)
        self._play_other = play_other

    @property
    def table(self) -> pd.DataFrame:
        """A row a card: name, count, three columns for each figure, and its flags."""
        return self._found.table()

    @property
    def by(self) -> pd.DataFrame:
        """With `by`, rows as in `table` for each value of that label, which is in `label`."""
        found = self._found
        table = found.table([row for rows in found.by.values() for row in rows])
        table.insert(0, "label", [value for value, rows in found.by.items() for _ in rows])
        return table

    @property
    def pairs(self) -> pd.DataFrame:
        """With `pairs`, a row for each that was tried, with `synergy` and `confirmed`."""
        rows = [
            dict(zip(("first", "second"), pair.pop("cards"), strict=True)) | spread(pair)
            for pair in self._pairs()
        ]
        return pd.DataFrame(rows, columns=None if rows else ["first", "second", "confirmed"])

    def plot(self, name: str | None = None) -> "Figure":
        """The main plot, or `values`, `by`, `prices`, `pairs`, `played`, `barred` or `skill`.

        The games for `skill` are played now, unless the result has them.
        """
        if name == "skill" and self._other is None:
            self._other = self._play_other()
        return super().plot(name)

    def _pairs(self) -> list[dict[str, Any]]:
        return [pair.as_json() for pair in self._found.pairs or ()]

    def _json(self) -> dict[str, Any]:
        found = self._found
        by = {value: found.as_json(rows) for value, rows in found.by.items()}
        return (
            {
                "games": found.games,
                "measure": found.measure,
                "score_name": self._setting.score_name,
                "cards": found.as_json(found.rows),
            }
            | ({"by": by} if found.label else {})
            | ({} if found.pairs is None else {"pairs": self._pairs()})
            | {"notes": self._notes}
        )

    def _document(self) -> Document:
        return cards_document(self._setting, self._found, self._other, self._notes)

    def _tables(self) -> dict[str, pd.DataFrame]:
        tables = {"table": self.table}
        if self._other:
            tables["skill"] = self._other.table()
        if self._found.by:
            tables["by"] = self.by
        if self._found.pairs:
            tables["pairs"] = self.pairs
        return tables

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        tables = (f"{name}.parquet" for name in ("table", "skill", "by", "pairs"))
        return [*tables, *(f"{name}.png" for name in PLOTS)]

    def _state(self) -> dict[str, Any]:
        other = self._other and dump(self._other)
        return {"found": dump(self._found), "other": other, "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        other = state["other"] and restore(Strengths, state["other"])
        return cls(setting, restore(Strengths, state["found"]), other, state["notes"], options)
