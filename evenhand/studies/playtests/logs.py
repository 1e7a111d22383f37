"""Reads logs of any kind, checks them against a plan, and sorts their plays by what was played."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from evenhand.plans.decoding import decoded
from evenhand.plans.plan import Plan, bots_for
from evenhand.plans.varying import identity
from evenhand.studies.playtests.cells import header_row
from evenhand.studies.playtests.columns import Headings, fields_of
from evenhand.studies.playtests.exports import read_bg_stats, read_bgg
from evenhand.studies.playtests.folders import read_folders
from evenhand.studies.playtests.plays import Play, Reading
from evenhand.studies.playtests.sheets import read_sheets
from reports.stats.playtests.figures import BOT, Plays, figure_sums, own
from reports.stats.playtests.results import LeftOut
from reports.text.playtests import left_out_text
from simulate.decks import CellGrid, Snapshot, decode, read_grids
from simulate.decks.cells import key
from simulate.decks.files import read_bytes
from simulate.decks.grid import Limits, as_text
from simulate.errors import InputError

LIMITS = Limits(text_bytes=200 << 20, rows=2_000_000, cells=30_000_000)
MOST_SET_UPS = 50
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # Byte-order marks, and space in any encoding.

LogFile: TypeAlias = str | os.PathLike[str] | pd.DataFrame
LogFiles: TypeAlias = LogFile | Sequence[LogFile]


class SetUp(NamedTuple):
    """What bots need to play as some of the plays were played."""

    seats: int
    rules: tuple[tuple[str, Any], ...]
    rivals: tuple[str, ...]

    def of(self, plan: Plan) -> Plan:
        return replace(plan.changed(dict(self.rules)), seats=self.seats)


@dataclass(frozen=True)
class Logs:
    plays: dict[SetUp, Plays]
    """The commonest set-up first."""
    testers: list[str]
    """Their names, by the numbers in the column `player`."""
    left_out: list[LeftOut]
    notes: list[str]

    @property
    def usual_seats(self) -> int:
        return next(iter(self.plays)).seats

    @property
    def digest(self) -> str:
        """A hash of all that is compared."""
        hashed = hashlib.sha256(repr(list(self.plays)).encode())
        for plays in self.plays.values():
            for column in plays.columns.values():
                hashed.update(column.tobytes())
        return hashed.hexdigest()[:16]


def files_of(files: LogFiles) -> list[LogFile]:
    return [files] if isinstance(files, str | os.PathLike | pd.DataFrame) else list(files)


def read_logs(plan: Plan, files: LogFiles, logged_as: str | None = None) -> Logs:
    """Nothing is compiled or played. If the plan was given its seats, only such plays are kept."""
    reading = Reading(replace(plan, entrants=plan.entrants[:1]), logged_as)
    plays, seen = list[Play](), set[str]()
    for file in files_of(files):
        if not isinstance(file, pd.DataFrame):
            if (path := os.path.realpath(os.path.expanduser(file))) in seen:  # noqa: PTH111
                raise InputError(f"{os.fspath(file)} is given twice.")
            seen.add(path)
        plays += _read(file, reading)
    sorter = _Sorter(reading.plan)
    for play in plays:
        sorter.add(play)
    left_out = [LeftOut(cause, places) for cause, places in sorter.left_out.items()]
    if not sorter.groups:
        raise InputError("\n".join(["No play can be used.", *map(left_out_text, left_out)]))
    if not plan.game.score and any(one.get("score") for play in plays for one in play.seats):
        reading.note(f"The game's file gives {plan.game.name} no `score`, so scores were not used.")
    groups = sorted(sorter.groups.items(), key=lambda group: -len(group[1]))
    testers: dict[str, tuple[int, str]] = {}
    arrays = {set_up: _arrays(reading.plan, set_up, group, testers) for set_up, group in groups}
    if not any(figure_sums(one, 1) for one in arrays.values()):
        raise InputError(
            "The log has nothing to compare with the bots. Add the scores, the turns, or the "
            "seat of each player."
        )
    names = [name for _, name in testers.values()]
    return Logs(arrays, names, left_out, list(reading.notes))


def _read(file: LogFile, reading: Reading) -> list[Play]:
    if isinstance(file, pd.DataFrame):
        values = file.astype(object).where(file.notna(), None).to_numpy().tolist()
        rows = tuple(tuple(map(as_text, row)) for row in [list(file.columns), *values])
        return read_sheets([CellGrid(rows, "The DataFrame")], "The DataFrame", reading)
    origin = decoded(os.fspath(file))
    if os.path.isdir(folder := os.path.expanduser(file)):  # noqa: PTH111, PTH112 (never raise)
        return read_folders(Path(folder), reading)
    with Snapshot().in_use():
        data = read_bytes(file, LIMITS)
        start = data[:1000].lstrip(_BEFORE_TEXT)[:1]
        if start == b"<":
            return read_bgg(decode(data, origin), origin, reading)
        may_be_export = start == b"{" and Path(file).suffix.lower() not in (".jsonl", ".ndjson")
        if may_be_export and (plays := read_bg_stats(decode(data, origin), origin, reading)):
            return plays
        headings = Headings(fields_of(reading.plan))
        grids = read_grids(file, fit=lambda rows: header_row(rows, headings)[1], limits=LIMITS)
    return read_sheets([replace(one, origin=decoded(one.origin)) for one in grids], origin, reading)


class _Sorter:
    """Puts each play with others of its set-up, or among those left out for the same cause."""

    def __init__(self, plan: Plan) -> None:
        self.groups: dict[SetUp, list[Play]] = {}
        self.left_out: dict[str, list[str]] = {}
        self._plan, self._seen = plan, set[str]()
        self._settled: dict[SetUp, SetUp | str] = {}
        self._alike: dict[object, SetUp] = {}

    def add(self, play: Play) -> None:
        set_up = SetUp(len(play.seats), play.rules, play.rivals)
        if not (place := play.unusable or self._lack(play) or self._settled.get(set_up)):
            place = self._settled[set_up] = self._settle(set_up)
        if isinstance(place, str):
            self.left_out.setdefault(place, []).append(play.where)
        else:
            self.groups.setdefault(place, []).append(play)
            self._seen.add(play.identity)

    def _lack(self, play: Play) -> str:
        if play.identity and play.identity in self._seen:
            return "it was read already"
        has_score = bool(self._plan.game.score)
        if play.facts.get("winner") or any(
            seat.get("win") is not None or (has_score and seat.get("score") is not None)
            for seat in play.seats
        ):
            return ""
        return "it has no score and no winner" if has_score else "it has no winner"

    def _settle(self, set_up: SetUp) -> SetUp | str:
        """The first set-up that plays the same games, or why there is none."""
        given = self._plan.seats
        if given not in (None, set_up.seats):
            return f"it had {set_up.seats} at the table, and --seats is {given}"
        try:
            games = identity(set_up.of(self._plan))
            for rival in filter(None, set_up.rivals):
                bots_for(self._plan.game, rival)
        except InputError as error:
            return f"bots cannot play it. {error}".rstrip(".")
        found = self._alike.setdefault((games, set_up.rivals), set_up)
        if len(self._alike) > MOST_SET_UPS:
            raise InputError(
                f"The plays have over {MOST_SET_UPS} different table sizes and rules, and bots "
                "would have to play each. Give fewer of them at a time."
            )
        return found


def _arrays(
    plan: Plan, set_up: SetUp, plays: list[Play], testers: dict[str, tuple[int, str]]
) -> Plays:
    setting = replace(set_up.of(plan).setting, labels=plan.setting.labels)
    seats = [seat for play in plays for seat in play.seats]

    def of_seats(values: list[Any]) -> Any:
        return np.array(values, float).reshape(len(plays), set_up.seats)

    labels = [label["name"] for label in setting.labels]
    names = ["seat", "score", "win", "new", *map(own, [*labels, *setting.seat_metrics])]
    columns = {name: of_seats([seat.get(name) for seat in seats]) for name in names}
    players = [seat.get("player") for seat in seats]
    numbers = {
        name: testers.setdefault(key(name), (len(testers), name))[0]
        for name in dict.fromkeys(filter(None, players))
    }
    columns["player"] = of_seats([numbers.get(name) for name in players])
    if not plan.game.score:
        columns["score"][:] = np.nan
    columns["new"][:, [seat for seat, rival in enumerate(set_up.rivals) if rival]] = BOT
    order = np.argsort(columns["seat"], axis=1, kind="stable")
    columns = {name: np.take_along_axis(one, order, axis=1) for name, one in columns.items()}
    for name in ("turns", "minutes", "end", *map(own, setting.metrics)):
        columns[name] = np.array([play.facts.get(name) for play in plays], float)[:, None]
    return Plays(setting, columns).with_whole_sides()
