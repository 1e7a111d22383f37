"""The points of a sweep, and what can be read from them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reports.stats.estimates import ALPHA, MARGIN, Estimate
from reports.stats.fairness import Verdict, judge
from reports.stats.figures import Measure, dealt_teams, label_figures, measures
from reports.stats.saved import upgraded
from reports.stats.setting import UNFINISHED, Setting
from reports.stats.tally import Tally

MOST_LEADING_LABELS = 4


def _upgrade(saved: Mapping[str, Any]) -> Mapping[str, Any]:
    """Version 0.1 kept the changes to a tally's setting beside the tally."""
    if "seating" not in saved:
        return saved
    return {**saved, "tally": {**saved["tally"], "setting": saved["seating"]}}


@upgraded(_upgrade)
@dataclass(frozen=True)
class Point:
    """The varied values, and either a tally of the named figures or why there is none."""

    rules: Mapping[str, Any]
    tally: Tally | None = None
    error: str | None = None

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        return self.tally.figures() if self.tally else {}

    def figure(self, name: str) -> Estimate:
        return self.figures.get(name, Estimate())

    @property
    def games(self) -> int:
        return self.tally.games if self.tally else 0

    def even(self, name: str) -> float | None:
        """What is fair for a win figure: an even share, or half of the games for one team."""
        if self.tally is None or name not in self.figures or not self.tally.measures[name].is_win:
            return None
        setting = self.tally.setting
        if setting.for_score:
            return None
        if setting.side_label:
            holder = name.removesuffix("_win")
            even = self.tally.even(holder if holder in dealt_teams(setting) else "seat0")
            return round(even, 9) if math.isfinite(even) else None
        return 1 / max(len(setting.teams), 2)

    def verdict(self, margin: float) -> Verdict | None:
        fairness = judge(self.tally, margin) if self.tally else None
        return fairness.verdict if fairness else None

    def row(self, figures: Sequence[str]) -> dict[str, Any]:
        """For a tidy table. A rule that shares its name with another column becomes `rule_x`."""
        columns: dict[str, Any] = {"games": self.games}
        for name in figures:
            columns |= self.figure(name).columns(name)
        taken = {*columns, "error", "verdict", "status"}
        return {
            f"rule_{name}" if name in taken else name: value for name, value in self.rules.items()
        } | columns


def measures_of(points: Sequence[Point]) -> dict[str, Measure]:
    """Every figure that some point has, in the order of the largest table."""
    settings = {id(point.tally.setting): point.tally.setting for point in points if point.tally}
    found: dict[str, Measure] = {}
    for setting in sorted(settings.values(), key=lambda setting: -setting.seats):
        found |= {name: one for name, one in measures(setting).items() if name not in found}
    return found


@dataclass(frozen=True)
class Grid:
    setting: Setting
    points: Sequence[Point]
    """With the last axis changing fastest."""
    margin: float = MARGIN
    chosen: Sequence[str] = ()
    """The figures that the user asked to see."""

    @cached_property
    def axes(self) -> dict[str, list[Any]]:
        return {
            name: list(dict.fromkeys(point.rules[name] for point in self.points))
            for name in self.points[0].rules
        }

    @cached_property
    def played(self) -> list[Point]:
        return [point for point in self.points if point.tally]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return measures_of(self.points)

    @cached_property
    def verdicts(self) -> list[Verdict | None]:
        return [point.verdict(self.margin_at(point)) for point in self.points]

    def margin_at(self, point: Point) -> float:
        """A game that is a solitaire for score at one table size has rivals to beat at others."""
        has_other_goal = point.tally and point.tally.setting.goal != self.setting.goal
        return MARGIN if has_other_goal else self.margin

    @cached_property
    def leading(self) -> list[str]:
        """The figures to show first: who wins or scores, and how long it takes."""
        if self.chosen:
            return list(self.chosen)
        players = [f"player{index}" for index in range(self.setting.seats)]
        varied = [name for name in players if any(x.startswith(f"{name}.") for x in self.axes)]
        result = self.setting.result
        wins = [f"{(varied or players)[0]}_{result}"] if self.setting.rivalry else []
        stalls = any(point.tally and point.tally.stalls for point in self.points)
        length = self.setting.clock or "turns"
        labels = list(label_figures(self.setting))
        labels *= len(labels) <= MOST_LEADING_LABELS
        teams = [f"{team}_{result}" for team in dealt_teams(self.setting)][:1]
        first = dict.fromkeys([*wins, *teams, f"seat0_{result}", *labels])
        return [*first, length, *[f"end_{UNFINISHED}"] * stalls]

    def extremes(self, name: str) -> tuple[Point, Point] | None:
        """The points with the least and the greatest value of a figure."""
        known = [point for point in self.played if point.figure(name).known]
        ranked = sorted(known, key=lambda point: point.figure(name).value)
        return (ranked[0], ranked[-1]) if ranked else None

    def moves(self, name: str) -> bool:
        """Whether the extremes are further apart than the luck of so many points would put them."""
        if (extremes := self.extremes(name)) is None:
            return False
        alpha = ALPHA / len(self.played)
        least, most = (point.tally.figure(name, alpha) for point in extremes if point.tally)
        return least.high < most.low
