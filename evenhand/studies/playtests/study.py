"""The function `playtests`, its result, and the empty sheet that it writes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.plans.decoding import decoded
from evenhand.plans.plan import GameName, Plan, Players
from evenhand.storage.result import Result, Saved, Shown, spread
from evenhand.storage.saving import Folder
from evenhand.studies.playtests.columns import fields_of
from evenhand.studies.playtests.comparing import MOST_GAMES, compare_playtests
from evenhand.studies.playtests.logs import LogFiles, files_of, read_logs
from reports.documents.document import Document
from reports.documents.playtests import playtests_document, template_document
from reports.stats.playtests.results import DIFFER, Comparison
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from simulate.decks import Column, DeckSource, Sheets
from simulate.decks.writer import write_headings
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.values import Between, checked


def playtests(
    game: GameName,
    files: LogFiles | None = None,
    players: Players = None,
    *,
    logged_as: str | None = None,
    names: bool = False,
    template: str | os.PathLike[str] | None = None,
    games: int | None = None,
    seed: int | None = None,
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
) -> Playtests | Template:
    """Set logs of real plays beside bots' games, and find the skill that plays like the testers.

    `files` are sheets or DataFrames, exports of BG Stats or BoardGameGeek, or folders that `play`
    saved. `logged_as` is the game's name in them, if that differs. Only with `names` does the
    result name the testers. With `template`, an empty sheet is written and nothing is played.
    """
    study = Study("playtests", locals())
    given = [] if files is None else files_of(files)
    if template is not None:
        if given or out is not None:
            raise InputError("--template only writes an empty sheet, so give no log and no --out.")
        return _write_template(study.plan, template, force)
    if not given:
        raise InputError("Give a log of plays. For an empty one to fill in, use --template FILE.")
    if len(study.plan.entrants) > 1:
        raise InputError("Give -p once: that player takes the place of every tester.")
    if games is not None:
        checked("games", games, int, Between(1, MOST_GAMES))
    logs = read_logs(study.plan, given, logged_as)
    with study:
        # `best` is picked at a table size that was really played.
        plan = replace(study.plan, seats=logs.usual_seats)
        runner = study.start({"games": study.games, "plays": logs.digest}, plan)
        found = compare_playtests(runner, plan, logs, study.games, names=names)
        paths = [
            "YOUR-LOG.csv" if isinstance(one, pd.DataFrame) else os.fspath(one) for one in given
        ]
        setting = study.setting(*paths, logged_as=logged_as, names=names, games=study.games)
        return study.finish(Playtests(setting, study.asked, found, study.notes))


class Playtests(Result):
    """Testers beside bots."""

    _study = "playtests"

    def __init__(
        self, setting: Setting, options: Mapping[str, Any], found: Comparison, notes: Iterable[str]
    ) -> None:
        super().__init__(setting, options)
        self._found, self._notes = found, list(notes)

    @property
    def table(self) -> pd.DataFrame:
        """A row a figure: of the `people`, the `bots`, and the bots at the `matched` skill."""
        return pd.DataFrame(map(spread, self._figures())).astype({"plays_needed": "Int64"})

    @property
    def like(self) -> str | None:
        """The strategy that plays like the testers, as `players` takes it. None if none does."""
        return self._found.skills[0].like

    def _figures(self) -> list[dict[str, Any]]:
        return [
            {
                "figure": one.figure.name,
                "people": one.people,
                "bots": one.bots,
                "agrees": one.verdict != DIFFER,
                "verdict": one.verdict,
                "plays": one.plays,
                "plays_needed": one.plays_needed,
                "matched": one.matched,
                "matched_verdict": one.matched_verdict,
            }
            for one in self._found.figures
        ]

    def _json(self) -> dict[str, Any]:
        found = self._found
        skills = [
            {"testers": one.testers, "like": one.like, "nearest": one.nearest, "skill": one.skill}
            for one in found.skills
        ]
        left_out = [
            {"where": place, "cause": one.cause} for one in found.left_out for place in one.places
        ]
        return {
            "games": found.games,
            "plays": found.plays,
            "figures": self._figures(),
            "like": self.like,
            "skills": skills,
            "seconds_per_turn": found.pace.seconds if found.pace else None,
            "minutes": found.pace.minutes if found.pace else None,
            "played": [one._asdict() for one in found.played],
            "testers": [one._asdict() for one in found.testers],
            "left_out": left_out,
            "notes": [*found.notes, *self._notes],
        }

    def _document(self) -> Document:
        return playtests_document(self._setting, self._found, self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "playtests.png"]

    def _state(self) -> dict[str, Any]:
        return {"comparison": dump(self._found), "notes": self._notes}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        return cls(setting, options, restore(Comparison, state["comparison"]), state["notes"])


def _write_template(plan: Plan, path: str | os.PathLike[str], force: bool) -> Template:
    meanings = {one.heading: one.meaning for one in fields_of(plan) if one.meaning}
    write_headings("Plays", [Column(name, float) for name in meanings], path, force=force)
    file = os.fspath(path)
    command = plan.command("playtests", file, player=None, seed=None)
    return Template(replace(plan.setting, command=command), decoded(file), meanings)


class Template(Shown):
    """An empty log that was written."""

    def __init__(self, setting: Setting, file: str, meanings: Mapping[str, str]) -> None:
        self._setting, self._file, self._meanings = setting, file, meanings

    @property
    def table(self) -> pd.DataFrame:
        """A row for each of its columns: `column` and `meaning`."""
        return pd.DataFrame(list(self._meanings.items()), columns=["column", "meaning"])

    def to_dict(self) -> dict[str, Any]:
        return {"game": self._setting.game, "template": self._file, "columns": [*self._meanings]}

    def _document(self) -> Document:
        return template_document(self._setting, self._file, self._meanings)
