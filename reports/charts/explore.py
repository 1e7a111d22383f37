"""The plot under the sliders: who wins and how long it takes, now and at the start."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reports.charts.common import Chart, chart, format_axis, mark_fair
from reports.charts.lettering import wrapped
from reports.charts.palette import BLUE, GREY
from reports.stats.comparison import Glimpse
from reports.text.phrases import rules_text, subject
from reports.text.wording import Number

MOST_ROWS = 8
MOST_BARS = 40


def glimpse_chart(glimpse: Glimpse, names: Sequence[str]) -> Chart:
    comparison = glimpse.comparison
    shares = [name for name in names if comparison.measures[name].unit == "share"]
    wins = [name for name in shares if comparison.measures[name].is_win]
    scores = [n for n in names if comparison.base.for_score and comparison.measures[n].is_score]
    rows = (scores or wins or shares or list(comparison.deciding))[:MOST_ROWS]
    with chart(_title(glimpse, rows), 2.6, width=9) as figure:
        left, right = figure.subplots(1, 2)
        _figures(left, glimpse, rows)
        _lengths(right, glimpse)
    return figure


def _title(glimpse: Glimpse, rows: Sequence[str]) -> str:
    comparison = glimpse.comparison
    name = max(rows, key=lambda name: np.nan_to_num(abs(comparison.pairs[name].value)).round(9))
    base, changed, _ = comparison.shifts[name]
    unit = comparison.measures[name].unit
    what, before = subject(comparison.base, name), Number(base, unit).value
    if not glimpse.changes:
        return f"At the start, {what} is {before}"
    after = Number(changed, unit).value
    return f"With {rules_text(glimpse.changes)}, {what} goes from {before} to {after}"


def _figures(axes: Axes, glimpse: Glimpse, names: Sequence[str]) -> None:
    comparison = glimpse.comparison
    arms = [(0, GREY, -0.15), (1, BLUE, 0.15)] if glimpse.changes else [(0, GREY, 0)]
    for arm, colour, offset in arms:
        value, low, high = np.array([[*vars(comparison.shifts[n][arm]).values()] for n in names]).T
        rows = np.arange(len(names)) + offset
        axes.hlines(rows, low, high, color=colour, lw=2.5)
        axes.plot(value, rows, "o", color=colour, mec="white", ms=8)
    if comparison.base.has_even_share and all(comparison.measures[name].is_win for name in names):
        fair = 1 / max(len(comparison.changed.teams), 2)
        mark_fair(axes, fair, comparison.margin * (not comparison.changed.cooperative))
        low, high = axes.get_xlim()
        # Wide enough that the scale stays still for most moves.
        axes.set_xlim(max(min(low, fair - 0.1), -0.01), min(max(high, fair + 0.1), 1.01))
    axes.set_yticks(range(len(names)), [wrapped(comparison.measures[n].words) for n in names])
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel="With 95% intervals")
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    format_axis(axes.xaxis, comparison.measures[names[0]].unit)


def _lengths(axes: Axes, glimpse: Glimpse) -> None:
    first = min(lengths.quantile(0) for lengths in glimpse.lengths)
    last = max(lengths.quantile(0.99) for lengths in glimpse.lengths)
    width = np.ceil((last - first + 1) / MOST_BARS)
    edges = np.arange(first - width, last + 2 * width, width) - 0.5
    looks = [("At the start", GREY), ("Now", BLUE)][: 1 + bool(glimpse.changes)]
    for lengths, (label, colour) in zip(glimpse.lengths, looks, strict=False):
        turns, games = lengths.arrays()
        shares = np.histogram(turns, edges, weights=games / games.sum())[0]
        axes.stairs(shares, edges, fill=True, color=colour, alpha=0.45, label=label)
    axes.set(xlabel="Turns", ylabel="Share of games")
    axes.legend(loc="upper right")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    format_axis(axes.yaxis, "share")
