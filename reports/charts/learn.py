"""The plots of `learn`: the learning curve, and what the player takes at each stage."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps

from reports.charts.common import Chart, chart, format_axis, mark_fair
from reports.charts.lettering import wrapped
from reports.charts.palette import INK
from reports.stats.estimates import Estimate
from reports.text.wording import MISSING, Unit


def curve_plot(
    title: str,
    curves: Mapping[str, Sequence[tuple[int, Estimate]]],
    axis_label: str,
    unit: Unit,
    even: float | None,
) -> Chart:
    """A line for each rival, over the games of training."""
    with chart(title, 3.0 + 0.25 * -(-len(curves) // 2)) as figure:
        axes = figure.subplots()
        for name, points in curves.items():
            games = [games for games, _ in points]
            value, low, high = np.array([[one.value, one.low, one.high] for _, one in points]).T
            (line,) = axes.plot(games, value, "o-", ms=4, label=wrapped(name))
            axes.fill_between(games, low, high, color=line.get_color(), alpha=0.18, linewidth=0)
        if even is not None:
            mark_fair(axes, even, upright=False)
        axes.set(xscale="log", xlabel="Games of training", ylabel=wrapped(axis_label, 30))
        axes.grid(axis="y")
        format_axis(axes.yaxis, unit)
        figure.legend(loc="outside lower center", ncols=2)
    return figure


def choices_plot(title: str, stages: Sequence[str], rows: Mapping[str, Sequence[float]]) -> Chart:
    """For each move and stage, the share of its chances that were taken."""
    shares = np.array(list(rows.values()))
    with chart(title, 0.9 + 0.3 * len(rows)) as figure:
        axes = figure.subplots()
        axes.imshow(shares, colormaps["Blues"], vmin=0, vmax=1.1, aspect="auto")
        for (row, stage), share in np.ndenumerate(shares):
            text, colour = (
                MISSING if np.isnan(share) else f"{share:.0%}",
                "white" if share > 0.6 else INK,
            )
            axes.text(stage, row, text, ha="center", va="center", color=colour, size=10)
        axes.set_yticks(range(len(rows)), [wrapped(name, 30, lines=1) for name in rows], color=INK)
        axes.set_xticks(range(len(stages)), stages, color=INK)
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.set_xlabel("How often it is taken, when it is one of the choices")
        axes.spines[:].set_visible(False)
    return figure
