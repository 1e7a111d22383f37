"""The result of `report`: ranked findings, and the evidence for them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved
from reports.documents.document import Document
from reports.review.evidence import Evidence
from reports.review.findings import Review, reviewed
from reports.review.page import PLOTS, review_document
from reports.stats.setting import Setting

COLUMNS = ["severity", "text", "command"]


class Report(Result):
    """A whole balance review."""

    _study = "report"

    def __init__(
        self, evidence: Evidence, games: int, notes: Iterable[str], options: Mapping[str, Any]
    ) -> None:
        """`games` is all that were played."""
        super().__init__(evidence.setting, options)
        self._evidence, self._games, self._notes = evidence, games, list(notes)

    @property
    def findings(self) -> list[dict[str, str]]:
        """Each finding's severity, text and command, the gravest first."""
        return [{name: getattr(one, name) for name in COLUMNS} for one in self._review.findings]

    @property
    def table(self) -> pd.DataFrame:
        """A row a finding: severity, text and command."""
        return pd.DataFrame(self.findings, columns=COLUMNS)

    @cached_property
    def _review(self) -> Review:
        return reviewed(self._evidence)

    def _json(self) -> dict[str, Any]:
        review = self._review
        return {
            "games": self._evidence.main.games,
            "total_games": self._games,
            "findings": self.findings,
            "undecided": [doubt._asdict() for doubt in review.doubts],
            "answers": [{"question": one.question, "text": one.line} for one in review.answers],
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return review_document(self._review, self._games, self._options["quick"], self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", *(f"{name}.png" for name in PLOTS)]

    def _state(self) -> dict[str, Any]:
        return {"games": self._games, "notes": self._notes, "evidence": self._evidence.to_dict()}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        evidence = Evidence.from_dict(setting, state["evidence"])
        return cls(evidence, state["games"], state["notes"], options)
