"""Testers beside bots, with a scale of its own for each figure."""

from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from reports.charts.common import Chart, chart, format_axis
from reports.charts.lettering import wrapped
from reports.charts.palette import BLUE, GREEN, GREY, INK, ORANGE
from reports.stats.playtests.results import DIFFER, Compared

_MARKS = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "D"))


def playtests_plot(title: str, figures: Sequence[Compared], players: Sequence[str]) -> Chart:
    """`players` are the bots as given, and at the matched skill if that is another."""
    names = ["Testers", *(wrapped(player, 40) for player in players)]
    with chart(title, 0.25 * len(names) + 0.7 * len(figures)) as figure:
        panels = figure.subplots(len(figures), squeeze=False)[:, 0]
        for axes, one in zip(panels, figures, strict=True):
            estimates = (one.people, one.bots, one.matched)
            for row, (name, estimate) in enumerate(zip(names, estimates, strict=False)):
                colour, marker = _MARKS[row]
                axes.plot([estimate.low, estimate.high], [row, row], color=colour, lw=2.5)
                axes.plot(estimate.value, row, marker, color=colour, ms=7, label=name)
            differs = one.verdict == DIFFER
            axes.set_yticks([(len(names) - 1) / 2], [wrapped(one.figure.words, 18)])
            axes.tick_params(axis="y", length=0, pad=8, labelcolor=INK, labelsize=10.5)
            axes.tick_params(axis="x", length=2, labelsize=9)
            axes.annotate(
                one.verdict,
                (1, 0.5),
                (8, 0),
                "axes fraction",
                "offset points",
                va="center",
                size=10,
                color=INK if differs else GREY,
                weight="bold" if differs else "normal",
            )
            axes.set_ylim(len(names) - 0.2, -0.8)
            axes.margins(x=0.08)
            axes.spines["left"].set_visible(False)
            axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            format_axis(axes.xaxis, "share" if one.figure.unit == "share" else "number")
        columns = len(names) if sum(map(len, names)) < 45 else 1
        handles, _ = panels[0].get_legend_handles_labels()
        figure.legend(handles=handles, loc="outside lower center", ncols=columns)
    return figure
