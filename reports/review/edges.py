"""Who has an edge, and how large: a seat, a dealt side, or a value of a label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from reports.review.evidence import Repeat, Run
from reports.review.finding import Gauge, gap, less
from reports.stats.estimates import ALPHA, MARGIN, Estimate
from reports.stats.fairness import Fairness, Side, judge
from reports.stats.figures import label_figures
from reports.stats.tally import Tally
from reports.text.goals import change_unit


@dataclass(frozen=True)
class Edge:
    """A seat or a dealt side by its `holder`, such as `seat0`, or else a label's value."""

    holder: str = ""
    label: str = ""
    value: str = ""

    def size(self, tally: Tally) -> Estimate:
        """How much better it does than is even. For a label, that is its values' average."""
        if self.holder:
            return tally.over_even(self.holder)
        others = label_results(tally, self.label)
        if (own := others.pop(self.value, None)) is None or not others:
            return Estimate()
        mean = sum(one.value for one in others.values()) / len(others)
        reach = math.hypot(*(one.reach for one in others.values())) / len(others)
        rest = Estimate(mean, mean - reach, mean + reach)
        # Between two rivals, one's win is the other's loss.
        difference = gap if len(others) == 1 and not tally.setting.cooperative else less
        return difference(own, rest).scaled(len(others) / (len(others) + 1))


def label_results(tally: Tally, label: str, alpha: float = ALPHA) -> dict[str, Estimate]:
    """Each value's result, signed so that more is better."""
    setting = tally.setting
    found = {
        one.value: getattr(one, setting.result) for one in tally.labels(alpha) if one.label == label
    }
    for figure, (own, value) in () if found else label_figures(setting).items():
        found |= {value: tally.figure(figure, alpha)} if own == label else {}
    return {value: one.scaled(setting.sign) for value, one in found.items() if one.known}


def label_spread(tally: Tally, label: str) -> Estimate:
    results = sorted(label_results(tally, label).values(), key=lambda one: one.value)
    return gap(results[-1], results[0]) if results else Estimate()


def nearer_to_zero(before: Estimate, after: Estimate) -> Estimate:
    return less(*(one.scaled(-1 if one.value < 0 else 1) for one in (before, after)))


def judged(tally: Tally, margin: float) -> Fairness:
    fairness = judge(tally, margin)
    assert fairness, "A co-operative game has no fairness."
    return fairness


def unevenness(tally: Tally) -> float:
    """The furthest that a side could be from an even result, however the stalled games went."""
    fairness = judged(tally, MARGIN)
    sides = (*fairness.sides, *fairness.teams)
    edges = [abs(end.value - side.even) for side in sides for end in (side.worst, side.best)]
    return max(edge if edge == edge else 1.0 for edge in edges)


def is_uneven(tally: Tally, margin: float) -> bool:
    """Whether some seat surely has an edge, which is not shown to be too small to matter."""
    fairness = judged(tally, margin)
    is_clear = fairness.furthest.distance > 0 and not tally.undeclared_teams
    return is_clear and fairness.verdict != "fair"


def edge_of(tally: Tally, margin: float) -> tuple[Side, Estimate]:
    """The seat or the dealt team that is furthest from even, and how much better it does."""
    side = judged(tally, margin).furthest
    return side, tally.over_even(side.holder)


def standing(tally: Tally, holder: str) -> Estimate:
    """Its win rate where an even one is known, and otherwise how much better than even it does."""
    return tally.result(holder) if tally.setting.has_even_share else tally.over_even(holder)


def standing_gauge(run: Run, holder: str, low: float = -math.inf, high: float = math.inf) -> Gauge:
    """A gauge of `standing`. The bounds are distances from even."""
    even = run.tally.even() if run.setting.has_even_share else 0
    unit = "share" if run.setting.has_even_share else change_unit(run.setting)

    def read(repeat: Repeat) -> Estimate:
        return standing(repeat.runs[run.number], holder)

    return Gauge((run,), read, even + low, even + high, unit, even)


def unfair(runs: Sequence[Run], margin: float) -> list[Run]:
    """The worst first."""
    found = [run for run in runs if judged(run.tally, margin).verdict == "unfair"]
    return sorted(found, key=lambda run: -unevenness(run.tally))


def nearer(was: Tally, now: Tally, margin: float) -> Estimate:
    """How much nearer to even the furthest side is after a change, whichever that then is."""
    return nearer_to_zero(edge_of(was, margin)[1], edge_of(now, margin)[1])
