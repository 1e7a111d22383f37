"""Curves by turn."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from reports.charts.common import Chart, chart, format_axis
from reports.charts.lettering import wrapped
from reports.charts.palette import COLOURS, GREY
from reports.stats.series import Curve


def curves_chart(title: str, curves: Sequence[Curve], axis_label: str) -> Chart:
    with chart(title, 3.3) as figure:
        axes = figure.subplots()
        lines = []
        for index, curve in enumerate(curves):
            turns, colour = curve.common_turns, COLOURS[index % len(COLOURS)]
            value, low, high = np.array([[*vars(curve.at(turn)).values()] for turn in turns]).T
            axes.fill_between(turns, low, high, color=colour, alpha=0.22, linewidth=0)
            style = ("-" if index < len(COLOURS) else "--") + "o" * (len(turns) <= 12)
            lines += axes.plot(turns, value, style, color=colour, lw=2, ms=4)
        if len(curves) > 1:
            names = [wrapped(curve.player or "", 18) for curve in curves]
            figure.legend(lines, names, loc="outside lower center", ncols=3)
        remark = "Means over the games still going · Bands are 95% intervals"
        axes.set_title(remark, loc="left", size=9, color=GREY)
        axes.set(xlabel="Turn, counting every seat's", ylabel=wrapped(axis_label, 32))
        axes.grid(axis="y")
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        format_axis(axes.xaxis, "number")
        format_axis(axes.yaxis, "number")
    return figure
