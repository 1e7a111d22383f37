"""The named figures of a game (`seat0_win`, `turns`, ...), and their parts in each deal."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from reports.stats.estimates import Floats
from reports.stats.setting import Setting

Parts = tuple[Floats, Floats]
"""A figure's numerator and denominator in each deal."""


@dataclass(frozen=True)
class Measure:
    """What a figure means."""

    words: str
    unit: Literal["share", "number"]
    telling: bool = True
    """False where it only repeats another figure, so that a summary can leave it out."""


def measures(setting: Setting) -> dict[str, Measure]:
    """Every figure of this setting, by name. `player2_win` is that of the third player given."""
    found = {}
    for seat in range(setting.seats):
        first = setting.sides.index(setting.sides[seat]) == seat
        found[f"seat{seat}_win"] = Measure(f"{side_name(setting, seat)}: wins", "share", first)
    for seat in range(setting.seats):
        found[f"seat{seat}_score"] = Measure(f"Seat {seat}: {setting.score_name}", "number")
    for index, player in enumerate(setting.players):
        first = setting.players.index(player) == index
        found[f"player{index}_win"] = Measure(f"{player}: wins", "share", setting.rivalry and first)
    found["turns"] = Measure("Turns", "number")
    found |= {f"end_{end}": Measure(f"Ending: {end}", "share") for end in setting.ends}
    return found | {name: Measure(name, "number") for name in setting.metrics}


def player_figures(setting: Setting) -> dict[str, str]:
    """The name of each distinct strategy's win figure."""
    return {player: f"player{setting.players.index(player)}_win" for player in setting.strategies}


def side_name(setting: Setting, seat: int) -> str:
    """A seat's side in words: "Seat 1", "Seats 0 and 2" or "The team"."""
    if setting.cooperative:
        return "The team"
    *others, last = next(team for team in setting.teams if seat in team)
    return f"Seats {', '.join(map(str, others))} and {last}" if others else f"Seat {last}"


def per_deal(setting: Setting, games: pd.DataFrame, seats: pd.DataFrame) -> dict[str, Parts]:
    """Every figure's parts, from tables of whole deals. Treat the arrays as read-only."""
    each = setting.rotations
    if len(games) % each or len(seats) != len(games) * setting.seats:
        raise ValueError("The tables must hold whole deals, with a row for every seat.")
    win = seats["win"].to_numpy(np.float64).reshape(-1, setting.seats)
    score = seats["score"].to_numpy().reshape(-1, setting.seats)

    parts = {f"seat{seat}_win": by_deal(win[:, seat], each) for seat in range(setting.seats)}
    parts |= {f"seat{seat}_score": by_deal(score[:, seat], each) for seat in range(setting.seats)}
    players = {}
    for player in setting.strategies:
        held = setting.players.count(player)
        own = (
            win if held == setting.seats else win * _is(seats["player"], player).reshape(win.shape)
        )
        players[player] = by_deal(_row_sums(own) / held, each)
    parts |= {f"player{index}_win": players[name] for index, name in enumerate(setting.players)}
    parts["turns"] = by_deal(games["turns"].to_numpy(), each)
    parts |= {f"end_{end}": by_deal(_is(games["end"], end), each) for end in setting.ends}
    return parts | {name: by_deal(games[name].to_numpy(), each) for name in setting.metrics}


def by_deal(values: NDArray[Any], rotations: int) -> Parts:
    """The sum and the count of the values that are not missing, in each deal."""
    rows = values.reshape(-1, rotations)
    sums = _row_sums(rows)
    if values.dtype.kind != "f" or not np.isnan(sums).any():
        return sums, np.broadcast_to(np.float64(rotations), sums.shape)
    missing = np.isnan(rows)
    rows = rows.copy()
    rows[missing] = 0
    return _row_sums(rows), _row_sums(~missing)


def _row_sums(rows: NDArray[Any]) -> Floats:
    # Several times faster than `sum(axis=1)` on rows this short.
    sums = rows[:, 0].astype(np.float64)
    for column in rows.T[1:]:
        sums += column
    return sums


def _is(column: "pd.Series[Any]", category: str) -> NDArray[np.bool_]:
    return np.asarray(column.array == category, np.bool_)
