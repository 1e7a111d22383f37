"""The result of `report`: ranked findings, and the evidence for them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved
from evenhand.studies.report.topics import TELLINGS
from reports.documents.document import Document
from reports.review.evidence import Evidence
from reports.review.migration import migrated
from reports.review.page import MOST_PLOTTED, PLOTS, Review, review_document, reviewed
from reports.review.topics.since import LastReview, last_review
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting

COLUMNS = ["severity", "text", "command", "topic", "cards", "skill", "about", "evidence"]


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
        self._earlier: Saved | None = None
        """If an earlier version saved it. The findings then stand as they were told."""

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
        """The gravest first, each with its severity, text, command and what it is `about`."""
        return [
            {
                "severity": one.finding.severity,
                "text": one.text,
                "command": one.finding.command,
                "topic": one.finding.topic,
                "cards": list(one.finding.cards),
                "skill": one.skill,
                "about": list(one.finding.about),
                "evidence": one.evidence,
                "symptoms": [symptom.as_symptom for symptom in one.finding.symptoms],
            }
            | ({"testers": one.with_testers} if one.with_testers else {})
            for one in self._review.entries
        ]

    @property
    def table(self) -> pd.DataFrame:
        """A row a finding, with its names joined by commas."""
        rows = [
            one | {key: ", ".join(one[key]) for key in ("cards", "about")} for one in self.findings
        ]
        return pd.DataFrame(rows, columns=COLUMNS)

    @cached_property
    def _review(self) -> Review:
        told: Any = self._earlier and self._earlier.tables["table"].to_dict("records")
        return reviewed(self._evidence, TELLINGS, told)

    def _summary_for(self, later: Setting) -> LastReview:
        findings = reviewed(self._evidence, TELLINGS).entries
        return last_review(self._evidence, [one.finding for one in findings], later)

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
            **{key: part for one in TELLINGS for key, part in one.json(self._evidence).items()},
            **({"changes": review.changes} if review.changes else {}),
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return review_document(self._review, self._games, self._options["quick"], self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        small = (f"finding{place + 1}" for place in range(MOST_PLOTTED))
        return ["table.parquet", *(f"{name}.png" for name in (*PLOTS, *small))]

    def _state(self) -> dict[str, Any]:
        if self._earlier:
            return dict(self._earlier.state)
        return {
            "games": self._games,
            "notes": self._notes,
            "review": dump(self._evidence, self._setting),
        }

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        found = state.get("review") or state.get("measured") or migrated(state["evidence"])
        report = cls(
            setting, options, restore(Evidence, found, setting), state["games"], state["notes"]
        )
        report._earlier = None if "review" in state else saved
        return report
