"""An aim's figure at every point that a search tried, against each thing that was varied."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reports.charts.common import Chart, chart, format_axis, interval_plot, mark_fair
from reports.charts.grid import is_numeric, name_ticks, number_ticks
from reports.charts.lettering import wrapped
from reports.charts.palette import BAND, BLUE, GREEN, GREY, INK, ORANGE, RED
from reports.stats.aims import Aim, Tuning
from reports.stats.figures import Measure
from reports.text.patches import patch_text

MOST_PANELS = 12
MOST_PATCHES = 10
# The words, colour, marker, size and opacity for each status, from the back to the front.
_LOOKS = {
    "worse": ("Dropped", GREY, "o", 4, 0.45),
    "unused": ("A card drops out", ORANGE, "X", 7, 0.9),
    "larger": ("Also meets", GREEN, "o", 6, 0.9),
    "tied": ("Runner-up", BLUE, "o", 6, 0.9),
    "best": ("Best, on fresh deals", RED, "D", 8, 1.0),
}


def patches_chart(tuning: Tuning, aim: Aim, measure: Measure, title: str) -> Chart:
    """The game as it is, the best patch, and the others that were played most."""
    others = [one for one in tuning.tried[1:] if one[0].tally and tuning.changes(one[0])]
    points = [(tuning.before, INK), (tuning.best, RED)]
    points += [(point, _LOOKS[status][1]) for point, status in others[:MOST_PATCHES]]
    shown = [(point, colour) for point, colour in points if point]
    rows = [(patch_text(tuning, tuning.changes(one)), one.figure(aim.figure)) for one, _ in shown]
    low, high = aim.low - aim.slack[0], aim.high + aim.slack[1]
    return interval_plot(
        title,
        rows,
        f"{measure.words} (red: the best, on fresh deals)",
        unit=measure.unit,
        fair=None if aim.extreme else (low + high) / 2,
        fair_label="meets the aim",
        margin=(high - low) / 2,
        colours=[colour for _, colour in shown],
        name_width=30,
    )


def search_chart(tuning: Tuning, aim: Aim, measure: Measure, title: str) -> Chart:
    names = list(tuning.best.rules)[:MOST_PANELS]
    columns = 1 if len(names) == 1 else 2 if len(names) <= 4 else 3
    rows = math.ceil(len(names) / columns)
    with chart(title, 3.5 if rows == 1 else 0.6 + 2.0 * rows) as figure:
        frames = list(figure.subplots(rows, columns, squeeze=False, sharey=True).flat)
        for index, (axes, name) in enumerate(zip(frames, names, strict=False)):
            _panel(axes, tuning, aim, name, 8 // columns + 1)
            axes.set_ylabel(wrapped(measure.words, 26) * (index % columns == 0))
            format_axis(axes.yaxis, measure.unit)
        for spare in frames[len(names) :]:
            spare.set_visible(False)
        figure.legend(
            *frames[0].get_legend_handles_labels(),
            loc="outside lower center",
            ncols=3,
            fontsize=9,
            handletextpad=0.3,
            columnspacing=1,
        )
    return figure


def _panel(axes: Axes, tuning: Tuning, aim: Aim, name: str, ticks: int) -> None:
    tried = [(tuning.best, "best"), *(one for one in tuning.tried[1:] if one[0].tally)]
    values: list[Any] = sorted({point.rules[name] for point, _ in tried})
    numeric = is_numeric(values)
    for status, (label, colour, marker, size, alpha) in _LOOKS.items():
        if points := [point for point, own in tried if own == status]:
            at = [p.rules[name] if numeric else values.index(p.rules[name]) for p in points]
            value, low, high = np.array([[*vars(p.figure(aim.figure)).values()] for p in points]).T
            crowded = len(points) > 60
            axes.vlines(at, low, high, color=colour, lw=1.2, alpha=alpha / (4 if crowded else 1))
            axes.plot(
                at, value, marker, color=colour, ms=size - crowded, mew=0, alpha=alpha, label=label
            )
    below, above = aim.slack
    if not aim.extreme:
        band = (aim.low - below, aim.high + above)
        axes.axhspan(*band, color=BAND, lw=0, zorder=0, label="Meets the aim")
        for end in {aim.low, aim.high}:
            mark_fair(axes, end, upright=False)
    if numeric:
        number_ticks(axes.xaxis, values, ticks)
    else:
        name_ticks(axes.xaxis, values, ticks)
        axes.set_xlim(-0.6, len(values) - 0.4)
    axes.set_xlabel(wrapped(name, 5 * ticks))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.grid(axis="y")
