"""`run`: who wins, how, and how long does it take?"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.execution.runner import Runner
from evenhand.execution.series import sampled_series, series_of, with_series
from evenhand.execution.tables import Tables
from evenhand.execution.tasks import Batch, Task
from evenhand.plans.plan import MOST_GAMES, GameName, Plan, Players
from evenhand.storage.result import Result, Saved, spread
from evenhand.storage.saving import Folder
from reports.documents.document import Document
from reports.documents.run import plot_names, run_document
from reports.stats.estimates import MARGIN
from reports.stats.fairness import Fairness, Verdict, judge
from reports.stats.figures import player_figures
from reports.stats.saved import dump, restore
from reports.stats.scores import deviation, usual_margin
from reports.stats.setting import Setting
from reports.stats.tally import Tally
from reports.text.answers import what_to_declare
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError
from simulate.model.lists import Lists
from simulate.play.columns import Columns
from simulate.values import Between, checked

MOST_ROW_BYTES = 1_500_000_000
FIRST_LOOK = 400
FINEST_PRECISION = 1e-5


def run(
    game: GameName,
    players: Players = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: Sheets = None,
    lists: Lists | None = None,
    rotate: bool = True,
    precision: float | None = None,
    margin: float | None = None,
    jobs: int | None = None,
    scheduler: object = None,
    out: Folder | None = None,
    force: bool = False,
    progress: bool | None = None,
    interpreted: bool = False,
) -> Run:
    """Play many games, and say who wins, how, and how long it takes.

    With `precision`, play goes on until every result is known that closely, or until `games`.
    A seat within `margin` of an even result is fair. Both are in win rate, or in score where that
    is the goal. `interpreted` plays the same games in Python, where a debugger can follow them.
    """
    with Study("run", locals()) as study:
        plan, notes = study.plan, []
        if precision is not None:
            bounds = Between(FINEST_PRECISION, None if plan.setting.for_score else 0.5)
            precision = checked("precision", precision, float, bounds)
        runner = study.start({"games": study.games, "precision": precision})
        if precision is None:
            deals = study.deals()
            if not (keeps_rows := _rows_fit(plan, deals)):
                runner.progress.say(_TOO_MANY)
            tables, tally = _play(runner, plan, range(deals), keeps_rows)
        else:
            tables, tally = _play_until(runner, plan, precision, plan.deals(games or MOST_GAMES))
            deals = tally.deals
            if not tally.precision() <= precision:
                what = "mean score" if plan.setting.for_score else "win rate"
                notes.append(f"Play stopped before every {what} was known to ±{precision:g}.")
        if tally and not tally.series:
            tally = replace(tally, series=sampled_series(runner, plan, deals))
        setting = study.setting(games=deals * plan.match.rotations)
        by_game, by_seat = tables or (None, None)
        return study.finish(
            Run(
                setting,
                by_game,
                by_seat,
                study.given_margin,
                tally,
                notes + study.notes,
                study.asked,
            )
        )


def _rows_fit(plan: Plan, deals: int) -> bool:
    return Columns.empty(plan.variant, 0, plan.match.rotations).size * deals <= MOST_ROW_BYTES


def _play(
    runner: Runner, plan: Plan, deals: range, keeps_rows: bool, tallies: bool = False
) -> tuple[Tables | None, Tally | None]:
    """Rows alone can be tallied later, when a figure is first wanted, unless `tallies`."""
    if not keeps_rows:
        return None, runner.sum(with_series(runner, Task([plan], deals, _tally)))
    tables, series = runner.rows(with_series(runner, Task([plan], deals, series_of)))
    if not (tallies or plan.setting.series):
        return tables, None
    return tables, replace(Tally.of(plan.setting, *tables), series=series)


def _tally(batch: Batch) -> Tally:
    return replace(Tally.of(batch.setting, *batch.tables), series=series_of(batch))


def _play_until(
    runner: Runner, plan: Plan, precision: float, most: int
) -> tuple[Tables | None, Tally]:
    """Each look says how many more deals are needed, so the seed alone fixes where play stops."""
    tally, parts = Tally(plan.setting), list[Tables]()
    goal = min(most, plan.deals(FIRST_LOOK))
    while tally.deals < goal:
        # Joining the parts needs room for them twice.
        rows, more = _play(runner, plan, range(tally.deals, goal), _rows_fit(plan, 2 * goal), True)
        tally, parts = tally + more if more else tally, [*parts, rows] if rows else []
        if precision < (reached := tally.precision()) < math.inf:
            goal = min(most, math.ceil(goal * min(1.02 * (reached / precision) ** 2, 16)))
    if not parts:
        return None, tally
    return Tables(
        *(pd.concat(table, ignore_index=True) for table in zip(*parts, strict=True))
    ), tally


_TOO_MANY = "That is too many games to keep a row for each, so only summaries are kept."
_SUMMARIES_ONLY = "This run kept summaries only, and no row for each game."


class Run(Result):
    """Many games under one set of rules."""

    _study = "run"

    def __init__(
        self,
        setting: Setting,
        games: pd.DataFrame | None,
        seats: pd.DataFrame | None,
        margin: float | None = None,
        tally: Tally | None = None,
        notes: Iterable[str] = (),
        options: Mapping[str, Any] | None = None,
    ) -> None:
        """Takes the two tables, their tally, or both. `options` is by default the games played."""
        # Shallow copies, so that what a user does to `run.games` in place does not reach the tally.
        self._rows = None if games is None or seats is None else {"games": games, "seats": seats}
        self._untouched = {name: t.copy(deep=False) for name, t in (self._rows or {}).items()}
        if tally is not None:
            self._tally = tally
        elif self._rows is None:
            raise ValueError("A run needs its tables or their tally.")
        played = self._tally.games if games is None else len(games)
        super().__init__(setting, {"games": played} if options is None else options)
        self._margin = margin
        self._notes = list(notes)

    @property
    def games(self) -> pd.DataFrame:
        """A row a game: game, deal, turns, end, and the game's metrics."""
        return self._kept("games")

    @property
    def seats(self) -> pd.DataFrame:
        """A row a game and seat: game, seat, player, win, score, and the game's labels."""
        return self._kept("seats")

    @property
    def table(self) -> pd.DataFrame:
        """A row a figure: figure, value, value_low, value_high."""
        figures = self._tally.figures().items()
        return pd.DataFrame([{"figure": name, **each.columns("value")} for name, each in figures])

    @property
    def series(self) -> pd.DataFrame:
        """A row for each series, turn and player or value of a label: its mean, and the deals."""
        return pd.DataFrame(map(spread, self._tally.series_rows()))

    @property
    def verdict(self) -> Verdict | None:
        """Whether the seats are fair, unfair or undecided. None for a co-operative game."""
        if self._fairness and self._setting.doubt:
            return "undecided"
        return self._fairness.verdict if self._fairness else None

    @cached_property
    def _tally(self) -> Tally:
        return Tally.of(self._setting, self._untouched["games"], self._untouched["seats"])

    @cached_property
    def _fairness(self) -> Fairness | None:
        usual = usual_margin(self._tally.scores) if self._setting.for_score else MARGIN
        return judge(self._tally, usual if self._margin is None else self._margin)

    def _kept(self, name: str) -> pd.DataFrame:
        if self._rows is None:
            raise InputError(f"{_SUMMARIES_ONLY} Use .table, or play fewer games.")
        return self._rows[name]

    def _all_notes(self) -> list[str]:
        return self._notes + ([_SUMMARIES_ONLY] if self._rows is None else [])

    def _json(self) -> dict[str, Any]:
        tally, setting = self._tally, self._setting

        def win(name: str) -> dict[str, Any]:
            worst, best = tally.bounds(name)
            bounds = {"low": worst.value, "high": best.value} if tally.stalls else None
            return {"win": tally.figure(name), "win_bounds": bounds}

        metrics = [*setting.metrics, *setting.seat_metrics]
        marks = [mark._asdict() for mark in tally.marks()]
        advice = (
            [what_to_declare(setting, tally.undeclared_teams)] if tally.undeclared_teams else []
        )
        chosen = {label["name"]: bool(label.get("chosen")) for label in setting.labels}
        scores = tally.scores.percentiles(tally.deals) | {"deviation": deviation(tally.scores)}
        return {
            "goal": setting.goal,
            "games": tally.games,
            "deals": tally.deals,
            "verdict": self.verdict,
            "fairness": self._fairness.to_dict() if self._fairness else None,
            "seats": [
                {
                    "seat": seat,
                    **win(f"seat{seat}_win"),
                    "outright": tally.outright(seat),
                    "shared": tally.shared(seat),
                    "score": tally.figure(f"seat{seat}_score"),
                    "metrics": tally.metrics_of(f"seat{seat}"),
                }
                for seat in range(setting.seats)
            ],
            "players": [
                {
                    "player": player,
                    **win(name),
                    **({"score": tally.players()[player]} if setting.for_score else {}),
                    "metrics": tally.metrics_of(name.removesuffix("_win")),
                }
                for player, name in player_figures(setting, "win").items()
            ],
            "ends": tally.ends(),
            "metrics": {name: tally.figure(name) for name in ("turns", *metrics)},
            "happened": {name: tally.happened(name) for name in metrics},
            "series": tally.series_rows(),
            "length": {name: tally.percentiles(name) for name in tally.lengths},
            "labels": [vars(each) | {"chosen": chosen[each.label]} for each in tally.labels()],
            **({"scores": scores, "marks": marks} if setting.for_score else {}),
            "notes": self._all_notes() + advice,
        }

    def _document(self) -> Document:
        return run_document(self._tally, self._fairness, self._all_notes())

    def _tables(self) -> dict[str, pd.DataFrame]:
        return self._untouched

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["games.parquet", "seats.parquet", *(f"{name}.png" for name in plot_names(setting))]

    def _state(self) -> dict[str, Any]:
        return {
            "margin": self._margin,
            "notes": self._notes,
            "tally": dump(self._tally, self._setting),
        }

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, tables = saved
        tally = restore(Tally, state["tally"], setting)
        games, seats = tables.get("games"), tables.get("seats")
        return cls(setting, games, seats, state["margin"], tally, state["notes"], options)
