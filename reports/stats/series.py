"""Numbers that are followed by turn: a curve for each player, and for each value of a label."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from reports.stats.estimates import Estimate, Floats, Ratio
from reports.stats.setting import Setting

CurveSums = dict[str, dict[int, Ratio]]
"""By "series/label/player" and by turn. The label is empty for a strategy."""
MOST_CURVES = 12
"""A label with more values has no curves."""
THINNEST = 0.05
"""A plot ends where a smaller share of the games is still going."""


@dataclass(frozen=True)
class Curve:
    name: str
    label: str | None
    player: str | None
    """A strategy, or a value of `label`. None for a series of the whole table."""
    sums: Mapping[int, Ratio]
    """By turn, over the games that reached it."""

    def at(self, turn: int) -> Estimate:
        return self.sums.get(turn, Ratio()).mean()

    @property
    def common_turns(self) -> list[int]:
        """Those that enough of the games reach."""
        most = max(ratio.x for ratio in self.sums.values())
        return sorted(turn for turn, ratio in self.sums.items() if ratio.x >= THINNEST * most)

    def rows(self) -> list[dict[str, Any]]:
        whose = {"player": self.player, "label": self.label}
        return [
            {"name": self.name, "turn": turn, **whose, "value": ratio.mean(), "deals": ratio.deals}
            for turn, ratio in sorted(self.sums.items())
        ]


def curves(sums: CurveSums) -> list[Curve]:
    names = {key: key.split("/", 2) for key, turns in sums.items() if turns}
    return [
        Curve(name, label or None, player or None, sums[key])
        for key, (name, label, player) in names.items()
    ]


def curve_sums(
    setting: Setting,
    series: Mapping[str, Any],
    seats: pd.DataFrame,
    readings: Iterable[tuple[int, Floats]],
) -> CurveSums:
    """From each turn's values of one of `setting.series`, by seat and game. NaN is left out."""
    groups = _groups(setting, seats) if series["by_seat"] else {"/": np.ones((1, 1))}
    sums: CurveSums = {f"{series['name']}/{group}": {} for group in groups}
    for turn, values in readings:
        known = ~np.isnan(values)
        parts = np.stack([np.where(known, values, 0), known])
        for by_turn, members in zip(sums.values(), groups.values(), strict=True):
            by_game = np.einsum("psg,sg->pg", parts, members)
            by_deal = sum(by_game[:, one :: setting.rotations] for one in range(setting.rotations))
            if (ratio := Ratio.of(*np.asarray(by_deal))).deals:
                by_turn[turn] = ratio
    return sums


def _groups(setting: Setting, seats: pd.DataFrame) -> dict[str, Floats]:
    """For each "label/player", 1 where a seat in a game is one of its own."""
    columns = {"": seats["player"]} | {one["name"]: seats[one["name"]] for one in setting.labels}
    return {
        f"{label}/{value}": np.ascontiguousarray(
            (column.cat.codes.to_numpy() == code).reshape(-1, setting.seats).T, np.float64
        )
        for label, column in columns.items()
        if not label or len(column.cat.categories) <= MOST_CURVES
        for code, value in enumerate(column.cat.categories)
    }
