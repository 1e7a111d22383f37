"""The result of `report`: ranked findings, and the evidence for them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved
from reports.documents.document import Document
from reports.review.evidence import Evidence
from reports.review.migration import migrated
from reports.review.page import PLOTS, Review, review_document, reviewed
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting

COLUMNS = ["severity", "text", "command", "topic", "cards", "skill"]


class Report(Result):
    """A whole balance review."""

    _study = "report"

    def __init__(
        self,
        setting: Setting,
        options: Mapping[str, Any],
        evidence: Evidence,
        games: int,
        notes: Iterable[str],
    ) -> None:
        """`setting` is what was asked for, before a player was picked. `games` is all played."""
        super().__init__(setting, options)
        self._evidence, self._games, self._notes = evidence, games, list(notes)

    @property
    def player(self) -> str:
        """The strategy that the figures rest on."""
        return self._evidence.player

    @property
    def warnings(self) -> list[str]:
        """Sentences on how far that player can be trusted."""
        return list(self._review.warnings)

    @property
    def findings(self) -> list[dict[str, Any]]:
        """Each finding's severity, text, command, topic, cards and skill, the gravest first."""
        return [
            {
                "severity": one.finding.severity,
                "text": one.text,
                "command": one.finding.command,
                "topic": one.finding.kind.topic,
                "cards": list(one.finding.cards),
                "skill": one.skill,
            }
            for one in self._review.entries
        ]

    @property
    def table(self) -> pd.DataFrame:
        """A row a finding, with its cards joined by commas."""
        rows = [one | {"cards": ", ".join(one["cards"])} for one in self.findings]
        return pd.DataFrame(rows, columns=COLUMNS)

    @cached_property
    def _review(self) -> Review:
        return reviewed(self._evidence)

    def _json(self) -> dict[str, Any]:
        review = self._review
        return {
            "games": self._evidence.main.tally.games,
            "total_games": self._games,
            "player": self.player,
            "warnings": self.warnings,
            "findings": self.findings,
            "undecided": [one._asdict() for one in review.undecided],
            "answers": [{"question": one.question, "text": one.line} for one in review.answers],
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return review_document(self._review, self._games, self._options["quick"], self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", *(f"{name}.png" for name in PLOTS)]

    def _state(self) -> dict[str, Any]:
        measured = dump(self._evidence, self._setting)
        return {"games": self._games, "notes": self._notes, "measured": measured}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        measured = migrated(state["evidence"]) if "evidence" in state else state["measured"]
        evidence = restore(Evidence, measured, setting)
        return cls(setting, options, evidence, state["games"], state["notes"])
