"""Who beats whom, as a heat map."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import TwoSlopeNorm

from reports.charts.common import WIDTH, Chart, chart, format_axis
from reports.charts.lettering import wrapped
from reports.charts.palette import DIVERGING, INK
from reports.stats.estimates import Estimate
from reports.text.goals import digits
from reports.text.phrases import Brief
from reports.text.wording import percent

MOST_LABELLED = 10


def matches_plot(
    title: str,
    entrants: Sequence[str],
    estimates: Mapping[tuple[int, int], Estimate],
    even: float,
    against: str = "Against",
    score_name: str = "",
    sign: int = 1,
) -> Chart:
    """`estimates` has each row's win rate against each column, by their places in `entrants`.

    With a `score_name` they are scores, and `sign` is -1 if a lower one is better.
    """
    size, wins = len(entrants), np.full((len(entrants),) * 2, np.nan)
    for cell, estimate in estimates.items():
        wins[cell] = estimate.value
    reach = float(np.nan_to_num(np.abs(wins - even)).max())
    if score_name:
        reach = max(reach, *(2 * one.reach for one in estimates.values() if one.reach > 0), 1e-9)
        scale = TwoSlopeNorm(even, even - reach, even + reach)
    else:
        reach = max(reach, 0.05)
        scale = TwoSlopeNorm(even, max(0.0, even - reach), min(1.0, even + reach))
    names = [wrapped(name, 18) for name in entrants]
    pitch = 0.5 if size <= MOST_LABELLED else 0.3
    with chart(title, 1.6 + pitch * size, max(WIDTH, 2.8 + 1.15 * pitch * size)) as figure:
        axes = figure.subplots()
        image = axes.imshow(
            wins, colormaps[DIVERGING].reversed() if sign < 0 else DIVERGING, scale, aspect="auto"
        )
        for (row, column), estimate in estimates.items():
            if estimate.known and size <= MOST_LABELLED:
                colour = "white" if abs(scale(estimate.value) - 0.5) > 0.3 else INK
                text = f"{estimate.value:.1%}\n±{100 * estimate.reach:.1f}"
                if score_name:
                    text = f"{Brief(estimate).value}\n{Brief(estimate).interval}"
                axes.text(column, row, text, ha="center", va="center", size=8.5, color=colour)
        axes.set_yticks(range(size), names, color=INK)
        axes.set_xticks(range(size), names, color=INK, rotation=35, ha="right")
        axes.set(xlabel=against)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        what, level = (
            (score_name, digits(round(even, 9))) if score_name else ("win rate", percent(even))
        )
        bar = figure.colorbar(image, label=wrapped(f"The row's {what} (even: {level})", 36))
        bar.ax.set_yscale("linear")
        format_axis(bar.ax.yaxis, "number" if score_name else "share")
    return figure
