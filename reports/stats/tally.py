"""A summary of any number of games that has a fixed size, adds up and can be saved as JSON."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from reports.stats.estimates import ALPHA, Estimate, Ratio, wilson
from reports.stats.figures import (
    Measure,
    by_deal,
    label_figures,
    later_teammates,
    measures,
    mirrored_seats,
    per_deal,
    player_figures,
)
from reports.stats.lengths import Lengths
from reports.stats.saved import upgraded
from reports.stats.scores import Mark, marks
from reports.stats.series import CurveSums, curves
from reports.stats.setting import UNFINISHED, Setting
from reports.stats.winners import UndeclaredTeams, undeclared_teams, winner_counts

BLOCK = 32_768
"""Deals summed at a time: few enough to stay in the processor's cache."""
TOLERATED_UNFINISHED = 0.01

Key = TypeVar("Key")
Summed = TypeVar("Summed", Ratio, Lengths, int)


@dataclass(frozen=True)
class LabelResult:
    """How the seats with one value of a label did, and their share of all seats.

    `win` leaves out mirror matches.
    """

    label: str
    value: str
    win: Estimate
    score: Estimate
    share: Estimate


@upgraded(lambda saved: {"setting": {}, **saved})
@dataclass(frozen=True)
class Tally:
    """Everything that a run's summary needs. `Tally(setting)` is empty, and `+` merges two."""

    setting: Setting
    games: int = 0
    ratios: dict[str, Ratio] = field(default_factory=dict)
    """The sums behind each named figure."""
    ties: dict[str, Ratio] = field(default_factory=dict)
    """Finished games with a shared win: `any`, and those that `seat0` and so on had a part in."""
    outrights: dict[str, Ratio] = field(default_factory=dict)
    label_wins: dict[str, dict[str, Ratio]] = field(default_factory=dict)
    label_scores: dict[str, dict[str, Ratio]] = field(default_factory=dict)
    lengths: dict[str, Lengths] = field(default_factory=dict)
    """Of `turns`, and of the game's clock if it has one."""
    series: CurveSums = field(default_factory=dict)
    """Empty unless the games were watched for them."""
    mirrored: dict[str, int] = field(default_factory=dict)
    """By label, the seats that its win rates leave out for being in mirror matches."""
    scores: Lengths = field(default_factory=Lengths)
    """Where the goal is a score: each seat's, or in a co-operative game the first seat's."""

    @classmethod
    def of(cls, setting: Setting, games: pd.DataFrame, seats: pd.DataFrame) -> "Tally":
        """The tally of tables that hold whole deals."""
        total, step = cls(setting), BLOCK * setting.rotations
        for start in range(0, len(games), step):
            rows = slice(start * setting.seats, (start + step) * setting.seats)
            total += _block(setting, games.iloc[start : start + step], seats.iloc[rows])
        return total

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.setting,
            self.games + other.games,
            _merged(self.ratios, other.ratios),
            _merged(self.ties, other.ties),
            _merged(self.outrights, other.outrights),
            _merged_nested(self.label_wins, other.label_wins),
            _merged_nested(self.label_scores, other.label_scores),
            _merged(self.lengths, other.lengths),
            _merged_nested(self.series, other.series),
            _merged(self.mirrored, other.mirrored),
            self.scores + other.scores,
        )

    @property
    def deals(self) -> int:
        return self.games // self.setting.rotations

    @cached_property
    def measures(self) -> dict[str, Measure]:
        return measures(self.setting)

    def figure(self, name: str, alpha: float = ALPHA) -> Estimate:
        ratio = self.ratios.get(name, Ratio())
        return ratio.share(alpha) if self.measures[name].unit == "share" else ratio.mean(alpha)

    def figures(self) -> dict[str, Estimate]:
        return {name: self.figure(name) for name in self.measures}

    def players(self) -> dict[str, Estimate]:
        """The win rate of each distinct strategy, or its score if that is the goal."""
        return {player: self.figure(name) for player, name in player_figures(self.setting).items()}

    def result(self, holder: str = "seat0", alpha: float = ALPHA) -> Estimate:
        """What `seat0`, `player1` or `team_crew` got of the goal: a win rate or a mean score."""
        return self.figure(f"{holder}_{self.setting.result}", alpha)

    def even(self, holder: str = "seat0") -> float:
        """The result that it would have if it were no better placed than the others."""
        if self.setting.has_even_share:
            return 1 / len(self.setting.teams)
        return self.result(holder).value - self.setting.sign * self.over_even(holder).value

    def over_even(self, holder: str, alpha: float = ALPHA) -> Estimate:
        """How much better than even it did. More is better, even where a lower score is."""
        if self.setting.has_even_share:
            return self.result(holder, alpha).shifted(-self.even())
        ratio = self.ratios.get(f"{holder}_over_even", Ratio())
        edge = ratio.mean(alpha)
        if self.setting.for_score or not edge.known:
            return edge
        # However alike the deals were, a few could be of a kind not yet seen.
        reach = float(np.fmax(edge.reach, wilson(0, ratio.deals, alpha).high))
        return Estimate(edge.value, edge.value - reach, edge.value + reach)

    def marks(self) -> list[Mark]:
        return marks(self.scores, self.setting.sign, self.deals)

    @cached_property
    def undeclared_teams(self) -> UndeclaredTeams | None:
        """What was seen, if wins are the goal and are shared by teams that the game leaves out."""
        return None if self.setting.for_score else undeclared_teams(self.setting, self.ratios)

    def ends(self) -> dict[str, Estimate]:
        return {end: self.figure(f"end_{end}") for end in self.setting.ends}

    def labels(self, alpha: float = ALPHA) -> list[LabelResult]:
        """A result for each value of each label that some seat had."""
        found = []
        for label, scores in self.label_scores.items():
            for value, score in scores.items():
                if score.deals:
                    win = self.label_wins[label][value].share(alpha)
                    share = self._share_of(score, self.setting.seats, alpha)
                    found.append(LabelResult(label, value, win, score.mean(alpha), share))
        return found

    def metrics_of(self, holder: str) -> dict[str, Estimate]:
        """The means of the seats' metrics for `seat0` or `player0`. A lone strategy has all."""
        names = {metric: f"{holder}_{metric}" for metric in self.setting.seat_metrics}
        return {
            metric: self.figure(name if name in self.measures else metric)
            for metric, name in names.items()
        }

    def series_rows(self) -> list[dict[str, Any]]:
        return [row for curve in curves(self.series) for row in curve.rows()]

    def happened(self, metric: str) -> Estimate:
        """The share of games, or for a seat's metric of seats, over which its mean is taken."""
        seats = self.setting.seats if metric in self.setting.seat_metrics else 1
        return self._share_of(self.ratios.get(metric, Ratio()), seats)

    def _share_of(self, counted: Ratio, each_game: int, alpha: float = ALPHA) -> Estimate:
        """What a ratio counts in its denominator, as a share of so many in each game."""
        each = self.setting.rotations * each_game
        seen, every = counted.x, self.deals * each
        return Ratio(self.deals, seen, every, counted.xx, each * seen, each * every).share(alpha)

    def percentiles(self, name: str = "turns") -> dict[str, Estimate]:
        """`p5`, `median` and `p95` of the turns, or of the game's clock."""
        return self.lengths[name].percentiles(self.deals)

    def outright(self, seat: int) -> Estimate:
        """The share of finished games that this seat's side won alone."""
        return self.outrights[f"seat{seat}"].share()

    def shared(self, seat: int | None = None) -> Estimate:
        """The share of finished games whose win was shared: by this seat, or by anyone."""
        return self.ties["any" if seat is None else f"seat{seat}"].share()

    @property
    def unfinished(self) -> Estimate:
        return self.figure(f"end_{UNFINISHED}")

    @property
    def stalls(self) -> bool:
        """Whether so many games are unfinished that win rates must be given as bounds."""
        return self.unfinished.value > TOLERATED_UNFINISHED

    def counting_unfinished(self, name: str, result: float, alpha: float = ALPHA) -> Estimate:
        """A seat's or a player's win figure, had every unfinished game given it this result."""
        return self.ratios[name].filled(result, self.deals, self.setting.rotations).share(alpha)

    def bounds(self, name: str, alpha: float = ALPHA) -> tuple[Estimate, Estimate]:
        """A win figure had every unfinished game been lost, and had every one been won."""
        return self.counting_unfinished(name, 0, alpha), self.counting_unfinished(name, 1, alpha)

    def span(self, name: str, alpha: float = ALPHA) -> tuple[Estimate, Estimate]:
        """What to judge a win figure on: its bounds if games stall, and otherwise itself twice."""
        if self.stalls:
            return self.bounds(name, alpha)
        figure = self.figure(name, alpha)
        return figure, figure

    def precision(self) -> float:
        """The furthest that any seat's or strategy's result may be from its estimate."""
        holders = [f"{who}{i}" for who in ("seat", "player") for i in range(self.setting.seats)]
        return max(one.reach if one.reach >= 0 else np.inf for one in map(self.result, holders))


def _block(setting: Setting, games: pd.DataFrame, seats: pd.DataFrame) -> Tally:
    parts = per_deal(setting, games, seats, labels=False)
    ratios = {name: Ratio.of(*pair) for name, pair in parts.items()} | winner_counts(setting, seats)
    win = seats["win"].to_numpy(np.float64).reshape(-1, setting.seats)
    tied, finished = (win > 0) & (win < 1), parts["seat0_win"][1]

    def among_finished(happened: Any) -> Ratio:
        return Ratio.of(by_deal(happened, setting.rotations)[0], finished)

    names = [f"seat{seat}" for seat in range(setting.seats)]
    if tied.any():
        ties = {name: among_finished(tied[:, seat]) for seat, name in enumerate(names)}
        ties["any"] = among_finished(by_deal(tied, setting.seats)[0] > 0)
        outrights = {name: among_finished(win[:, seat] == 1) for seat, name in enumerate(names)}
    else:
        ties = dict.fromkeys([*names, "any"], Ratio.of(np.zeros(len(finished)), finished))
        outrights = {name: ratios[f"{name}_win"] for name in names}

    wins: dict[str, dict[str, Ratio]] = {}
    scores: dict[str, dict[str, Ratio]] = {}
    mirrored = {}
    for label in (label["name"] for label in setting.labels):
        left_out = mirrored_seats(setting, seats, label)
        mirrored[label] = int(left_out.sum())
        counted = seats.assign(
            win=seats["win"].mask(left_out | later_teammates(setting, seats, label))
        )
        for value, won, scored in _by_label(counted, label, setting.rotations * setting.seats):
            wins.setdefault(label, {})[value] = won
            scores.setdefault(label, {})[value] = scored
    for name, (label, value) in label_figures(setting, "win").items():
        ratios[name] = wins[label].get(value, Ratio())
    lengths = {name: Lengths.of(games[name]) for name in ("turns", setting.clock) if name}
    every = seats["score"].to_numpy()[:: setting.seats if setting.cooperative else 1]
    spread = Lengths.signed(every) if setting.for_score else Lengths()
    return Tally(
        setting, len(games), ratios, ties, outrights, wins, scores, lengths, {}, mirrored, spread
    )


def _by_label(seats: pd.DataFrame, label: str, each: int) -> Iterator[tuple[str, Ratio, Ratio]]:
    """Each value's wins and scores, with the seats that have it in one deal summed as one unit."""
    values, deals = seats[label].cat.categories, len(seats) // each
    keys = seats[label].cat.codes.to_numpy(np.int64) * deals + np.arange(len(seats)) // each
    units, unit = np.unique(keys, return_inverse=True)
    win = seats["win"].to_numpy(np.float64)
    won, finished = np.bincount(unit, np.nan_to_num(win)), np.bincount(unit, ~np.isnan(win))
    scored, present = np.bincount(unit, seats["score"].to_numpy(np.float64)), np.bincount(unit)
    edges = np.searchsorted(units, np.arange(len(values) + 1) * deals)
    for value, (start, stop) in zip(values, pairwise(edges), strict=True):
        own = slice(start, stop)
        yield str(value), Ratio.of(won[own], finished[own]), Ratio.of(scored[own], present[own])


def _merged(left: dict[Key, Summed], right: dict[Key, Summed]) -> dict[Key, Summed]:
    return left | {
        name: left[name] + part if name in left else part for name, part in right.items()
    }


def _merged_nested(
    left: dict[str, dict[Key, Ratio]], right: dict[str, dict[Key, Ratio]]
) -> dict[str, dict[Key, Ratio]]:
    return {name: _merged(left.get(name, {}), right.get(name, {})) for name in left | right}
