"""`sweep`: how do the figures move with the rules?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from evenhand.execution.checkpoint import open_ledger
from evenhand.execution.runner import Runner
from evenhand.execution.summing import BlockSummer, ratio_sums, tally_of
from evenhand.plans.axes import axes_for, size_text
from evenhand.plans.plan import MOST_GAMES, GameName, Plan, Players, make_plan
from evenhand.plans.space import Space, at_point
from evenhand.storage.manifest import Study
from evenhand.storage.result import Result, Saved
from evenhand.storage.saving import Folder
from reports.documents.document import Document
from reports.documents.sweep import grid_plot, sweep_document
from reports.stats.estimates import MARGIN
from reports.stats.grid import Grid, Point
from reports.stats.setting import Setting
from simulate.decks import DeckSource
from simulate.errors import InputError, unknown
from simulate.values import Between, checked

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
    margin: float = MARGIN,
    games: int | None = None,
    seed: int | None = None,
    seats: int | None = None,
    rules: Mapping[str, Any] | None = None,
    deck: DeckSource | None = None,
    sheet: str | None = None,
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
    plan = make_plan(game, players, seats, seed, rules, deck, sheet, rotate, playable=False)
    margin = checked("margin", margin, float, Between(0, 0.5))
    if games is not None:
        games = checked("games", games, int, Between(1, MOST_GAMES))
    space = Space(plan, axes_for(plan, vary))
    _refuse_absurd(space, games or USUAL_GAMES)
    shown = list(figures) if isinstance(figures, list | tuple) else [figures] * bool(figures)
    space.measures(shown)
    asked = {"games": games, "vary": [[axis.name, list(axis)] for axis in space.axes]}
    study = Study("sweep", space.typical.setting, asked)
    with (
        Runner(jobs, progress, scheduler, interpreted=interpreted) as runner,
        open_ledger(out, study, force, runner.progress.say) as ledger,
    ):
        space = space.seeded(ledger.seed)
        typical = space.typical
        games = games or runner.usual_deals(typical, USUAL_GAMES) * typical.match.rotations
        summer = BlockSummer(runner, ledger, away=scheduler is not None)
        points = sweep_points(summer, space, games)
        setting = space.setting_for(
            "sweep", figure=shown, margin=margin != MARGIN and margin, games=games
        )
        grid = Grid(setting, points, margin, list(dict.fromkeys(map(str, shown))))
        result = Sweep(grid, space.notes + runner.notices, asked)
        ledger.finish(result)
    return result


def sweep_points(summer: BlockSummer, space: Space, games: int) -> list[Point]:
    """Play so many games at every point."""
    summer.runner.progress.expect(games * space.size)
    points, places = list[Point](), space.places()
    while batch := list(islice(places, BATCH)):
        plans = [space.plan_or_reason(place) for place in batch]
        wanted = [(plan, range(plan.deals(games))) for plan in plans if isinstance(plan, Plan)]
        summer.runner.progress.expect(games * (len(wanted) - len(plans)))
        sums = summer.each(wanted, ratio_sums)
        for values, plan in zip(map(space.values, batch), plans, strict=True):
            if isinstance(plan, str):
                points.append(Point(values, error=plan))
                continue
            with at_point(values):
                tally = tally_of(summer.setting(plan), plan.deals(games), next(sums))
            points.append(Point(values, tally))
        next(sums, None)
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


if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
        points = [point.to_dict(grid.setting) for point in grid.points]
        return {"margin": grid.margin, "shown": grid.chosen, "notes": self._notes, "points": points}

    @classmethod
    def _restore(cls, saved: Saved) -> Self:
        setting, options, state, _ = saved
        points = [Point.from_dict(setting, point) for point in state["points"]]
        return cls(Grid(setting, points, state["margin"], state["shown"]), state["notes"], options)
