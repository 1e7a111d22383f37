"""`sweep`: how do the figures move with the rules?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from evenhand.execution.lifecycle import Study
from evenhand.execution.runner import Runner
from evenhand.execution.tasks import Task, ratios
from evenhand.plans.axes import axes_for, size_text
from evenhand.plans.plan import MOST_GAMES, GameName, Plan, Players
from evenhand.plans.space import Space, at_point
from evenhand.storage.result import Result, Saved
from evenhand.storage.saving import Folder
from reports.documents.document import Document
from reports.documents.sweep import grid_plot, sweep_document
from reports.stats.grid import Grid, Point
from reports.stats.saved import dump, restore
from reports.stats.setting import Setting
from reports.stats.tally import Tally
from simulate.decks import DeckSource, Sheets
from simulate.errors import InputError, unknown
from simulate.model.lists import Lists

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS = 10_000
USUAL_GAMES = 20_000
BATCH = 256
"""Points that are laid out at once: enough to keep a cluster busy."""


def sweep(
    game: GameName,
    players: Players = None,
    *,
    vary: Mapping[str, Any] | None = None,
    figures: str | Sequence[str] | None = None,
    margin: float | None = None,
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
) -> Sweep:
    """Play the same deals at every combination of the values in `vary`.

    Its keys are rules, cells of the deck, `seats` and parameters such as `player0.at`. `games` is
    for each point. `figures` chooses what is shown and plotted; the table always has them all.
    """
    with Study("sweep", locals(), playable=False, keeps_checkpoint=True) as study:
        space = Space(study.plan, axes_for(study.plan, vary))
        _refuse_absurd(space, study.games or USUAL_GAMES)
        shown = space.figures(figures)
        values = [[axis.name, list(axis)] for axis in space.axes]
        runner = study.start({"games": study.games, "vary": values}, space.typical)
        games = study.games or study.deals(USUAL_GAMES) * study.plan.match.rotations
        points = sweep_points(runner, space, games)
        setting = study.setting(vary=space.texts, figure=shown, games=games)
        notes = dict.fromkeys(space.notes + study.notes)
        return study.finish(
            Sweep(Grid(setting, points, study.margin, shown), [*notes], study.asked)
        )


def sweep_points(runner: Runner, space: Space, games: int) -> list[Point]:
    """Play so many games at every point."""
    runner.progress.expect(games * space.size)
    points, positions = list[Point](), space.positions()
    while batch := list(islice(positions, BATCH)):
        plans = [space.plan_or_reason(position) for position in batch]
        tasks = [
            Task([one], range(one.deals(games)), ratios) for one in plans if isinstance(one, Plan)
        ]
        runner.progress.expect(games * (len(tasks) - len(plans)))
        sums = runner.sums(tasks)
        for values, plan in zip(map(space.values, batch), plans, strict=True):
            if isinstance(plan, str):
                points.append(Point(values, error=plan))
                continue
            played = plan.deals(games) * plan.match.rotations
            with at_point(values):
                points.append(Point(values, Tally(runner.setting(plan), played, next(sums))))
    return points


def _refuse_absurd(space: Space, games: int) -> None:
    if space.size > MOST_POINTS:
        raise InputError(
            f"That grid has {size_text(space.axes)}, and a sweep takes at most {MOST_POINTS:,}. "
            "Take larger steps, or let `tune` search it."
        )
    if space.size * games > MOST_GAMES:
        raise InputError(
            f"That grid has {size_text(space.axes)}, and so {space.size * games:,} games. "
            f"A sweep plays at most {MOST_GAMES:,}."
        )


class Sweep(Result):
    """Every figure at every point of a grid."""

    _study = "sweep"

    def __init__(self, grid: Grid, notes: Sequence[str], options: Mapping[str, Any]) -> None:
        super().__init__(grid.setting, options)
        self._grid, self._notes = grid, list(notes)

    @property
    def table(self) -> pd.DataFrame:
        """A row a point: what was varied, games, each figure's estimate, verdict and error."""
        grid = self._grid
        return pd.DataFrame(
            point.row(list(grid.measures)) | {"verdict": verdict, "error": point.error}
            for point, verdict in zip(grid.points, grid.verdicts, strict=True)
        )

    def plot(self, name: str | None = None) -> Figure:
        """The main plot, that of any figure such as `turns`, or the one saved as `name`.png."""
        if name in self._grid.measures:
            return grid_plot(self._grid, name, "sweep").draw()
        saved = [plot.name for plot in self._document().plots()]
        if name is not None and name not in saved:
            raise unknown("plot", name, [*self._grid.measures, *saved])
        return super().plot(name)

    def _json(self) -> dict[str, Any]:
        grid = self._grid
        return {
            "games": min(point.games for point in grid.played),
            "total_games": sum(point.games for point in grid.played),
            "points": [
                {"rules": point.rules, "error": point.error}
                if point.error
                else {
                    "rules": point.rules,
                    "games": point.games,
                    "figures": point.figures,
                    "verdict": verdict,
                }
                for point, verdict in zip(grid.points, grid.verdicts, strict=True)
            ],
            "notes": self._notes,
        }

    def _document(self) -> Document:
        return sweep_document(self._grid, self._notes)

    @classmethod
    def _files(cls, setting: Setting) -> list[str]:
        return ["table.parquet", "sweep.png"]

    def _state(self) -> dict[str, Any]:
        grid = self._grid
        points = dump(grid.points, grid.setting, kind=list[Point])
        return {"margin": grid.margin, "shown": grid.chosen, "notes": self._notes, "points": points}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        points = restore(list[Point], state["points"], setting)
        return cls(Grid(setting, points, state["margin"], state["shown"]), state["notes"], options)
