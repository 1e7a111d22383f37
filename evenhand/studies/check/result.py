"""The result of `check`: which parts of the contract a game keeps."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import pandas as pd

from evenhand.storage.result import Result, Saved
from reports.documents.background import framed
from reports.documents.document import Block, Command, DataTable, Document, Note, Picture, Section
from reports.stats.setting import Setting
from reports.text.wording import count, listed


class Check(Result):
    """The outcome of each check."""

    _study = "check"

    def __init__(
        self,
        setting: Setting,
        options: Mapping[str, Any],
        checks: list[dict[str, Any]],
        games: int,
        players: list[str],
        notes: list[str],
    ) -> None:
        super().__init__(setting, options)
        self._checks, self._games, self._players, self._notes = checks, games, players, notes

    @property
    def passed(self) -> bool:
        """Whether every check did."""
        return all(check["passed"] for check in self._checks)

    @property
    def table(self) -> pd.DataFrame:
        """A row a check: name, passed, detail, and whether another failure blocked it."""
        return pd.DataFrame(self._checks)

    def _json(self) -> dict[str, Any]:
        return {"passed": self.passed, "seats": self._options["sizes"], **self._state()}

    def _document(self) -> Document:
        failed = [check for check in self._checks if _status(check) == "FAILED"]
        rows = [
            [check["name"], _status(check), "See below." if check in failed else check["detail"]]
            for check in self._checks
        ]
        headline = f"All {len(rows)} checks pass."
        if failed:
            names = listed(check["name"] for check in failed)
            headline = f"{len(failed)} of {len(rows)} checks failed: {names}."
        table = DataTable(["Check", "Result", "Detail"], rows, prose=True)
        sections = [Section(check["name"], list(_blocks(check["detail"]))) for check in failed]
        # An invented deck is no caveat to the contract.
        setting = replace(self._setting, deck_source=None)
        document = framed(setting, headline, [table, *map(Note, self._notes)], sections, played="")
        facts = (
            f"{count(self._games, 'game')} of {listed(self._players)}",
            f"{listed(map(str, self._options['sizes']))} seats",
            f"seed {setting.seed}",
        )
        return replace(document, subtitle=" · ".join(facts))

    def _state(self) -> dict[str, Any]:
        return {
            "games": self._games,
            "players": self._players,
            "checks": self._checks,
            "notes": self._notes,
        }

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        return cls(saved.setting, saved.options, **saved.state)


def _status(check: Mapping[str, Any]) -> str:
    return "passed" if check["passed"] else "not tried" if check["blocked"] else "FAILED"


def _blocks(detail: str) -> Iterator[Block]:
    for line in detail.splitlines():
        if line.startswith("evenhand "):
            yield Command(line)
        else:
            yield Picture(line) if line.startswith(" ") else line
