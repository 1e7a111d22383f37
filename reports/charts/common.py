"""The look of every plot, and the plots that several studies use.

Importing this imports Matplotlib, so do it inside the function that a `Plot` calls to draw.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from cycler import cycler
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogFormatter, MaxNLocator, NullFormatter

from reports.charts.lettering import FONT, letter, wrapped
from reports.charts.palette import BAND, BLUE, COLOURS, GREY, INK, LINE, SKY
from reports.stats.estimates import Estimate
from reports.stats.lengths import Lengths
from reports.text.wording import Number, Unit

WIDTH = 6.0
"""Inches. Narrow, so that the lettering can still be read on a phone."""

_STYLE: dict[str, Any] = {
    "font.family": FONT,
    "font.size": 11,
    "text.color": INK,
    "text.parse_math": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.edgecolor": GREY,
    "axes.labelcolor": GREY,
    "axes.labelsize": 10,
    "axes.titlesize": 11,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.constrained_layout.h_pad": 0.09,
    "figure.constrained_layout.w_pad": 0.09,
    "grid.color": LINE,
    "legend.frameon": False,
    "legend.fontsize": 10,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
}


class Chart(Figure):
    """A Matplotlib figure that owes nothing to pyplot, and still shows itself in Jupyter."""

    def png(self, dpi: int = 200) -> bytes:
        file = BytesIO()
        self.savefig(file, format="png", dpi=dpi, facecolor="white", metadata={"Software": None})
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png(110)


@contextmanager
def chart(title: str, height: float = 3.2, width: float = WIDTH) -> Iterator[Chart]:
    """A figure to draw in, whose title is the answer. Add axes with `figure.subplots()`.

    `height` leaves out the title. Pass users' names through `wrapped`; the rest is done here.
    """
    with style.context(["default", _STYLE]):
        title = wrapped(title, int(width * 8), lines=3)
        figure = Chart(
            (width, height + 0.35 + 0.22 * len(title.splitlines())), layout="constrained"
        )
        FigureCanvasAgg(figure)
        heading = figure.suptitle(title, x=0.015, ha="left", size=12.5, weight="bold")
        yield figure
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            if isinstance(axis.get_major_formatter(), LogFormatter):  # It would write mathematics.
                format_axis(axis, "number")
                axis.set_minor_formatter(NullFormatter())
        if not letter(figure):
            note = "□ is a character that no installed font has. The tables give full names."
            figure.supxlabel(note, size=8, color=GREY)
        taken = heading.get_window_extent().width / figure.bbox.width
        heading.set_fontsize(12.5 * min(1, 0.97 / max(taken, 0.1)))


def format_axis(axis: Axis, unit: Unit) -> None:
    """Tick labels as 50%, +2 (points) or 1,200."""
    scale = 100 if unit in ("share", "points") else 1

    def text(value: float, _: int) -> str:
        value = round(value * scale, 9)
        sign = "+" if value and unit in ("points", "change") else ""
        return f"{value:{sign}z,.10g}".replace("-", "−") + ("%" if unit == "share" else "")

    axis.set_major_formatter(FuncFormatter(text))


def mark_fair(axes: Axes, fair: float, margin: float = 0, *, upright: bool = True) -> None:
    """The fair line, and the band around it that counts as fair."""
    line, span = (axes.axvline, axes.axvspan) if upright else (axes.axhline, axes.axhspan)
    if margin:
        span(fair - margin, fair + margin, color=BAND, linewidth=0, zorder=0)
    line(fair, color=GREY, linewidth=1, linestyle=(0, (4, 3)), zorder=1)


def interval_plot(
    title: str,
    rows: Sequence[tuple[str, Estimate]],
    axis_label: str,
    *,
    unit: Unit = "share",
    fair: float | None = None,
    fair_label: str = "even",
    margin: float = 0,
    colours: Sequence[str] | None = None,
    bounds: Sequence[tuple[float, float]] | None = None,
    limits: tuple[float, float] | None = None,
    bars: bool = False,
    name_width: int = 22,
) -> Chart:
    """A named estimate in each row, top down: a dot or a bar, its interval and its value.

    `bounds` draws a pale range behind each. Keep to a few dozen rows.
    """
    names = [wrapped(name, name_width) for name, _ in rows]
    pitch = 0.42 if len(rows) < 7 or any("\n" in name for name in names) else 0.3
    with chart(title, 0.65 + 0.2 * (fair is not None) + pitch * len(rows)) as figure:
        axes = figure.subplots()
        for row, (_, estimate) in enumerate(rows):
            colour = colours[row] if colours else BLUE
            if bounds:
                least, most = bounds[row]
                axes.barh(row, most - least, 0.45, least, color=GREY, alpha=0.25)
            if bars:
                axes.barh(row, estimate.value, 0.6, color=colour)
                axes.plot([estimate.low, estimate.high], [row, row], color=INK, lw=1.5)
            else:
                axes.plot([estimate.low, estimate.high], [row, row], color=colour, lw=2.5)
                axes.plot(estimate.value, row, "o", color=colour, mec="white", ms=9, clip_on=False)
            text, place = Number(estimate, unit).value, ("axes fraction", "data")
            axes.annotate(text, (1, row), (8, 0), place, "offset points", va="center")
        if fair is not None:
            mark_fair(axes, fair, margin)
            top = ("data", "axes fraction")
            lettering: dict[str, Any] = {"ha": "center", "size": 9.5, "color": GREY}
            axes.annotate(fair_label, (fair, 1), (0, 4), top, "offset points", **lettering)
        axes.use_sticky_edges = bars
        axes.margins(x=0.08)
        if limits:
            axes.set_xlim(limits)
        elif unit == "share":
            low, high = axes.get_xlim()
            axes.set_xlim(max(low, 0), min(high, 1))
        axes.set_yticks(range(len(rows)), names, color=INK, size=11)
        axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=wrapped(axis_label, 48))
        axes.tick_params(axis="y", length=0, pad=8)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x" if bars else "y")
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        format_axis(axes.xaxis, unit)
    return figure


def histogram(
    title: str, lengths: Lengths, axis_label: str, more: str = "longer", mark: float | None = None
) -> Chart:
    """The share of games at each length or score, with the median and the middle 90% marked.

    `mark` is a score to show in place of the median.
    """
    values, counts = lengths.arrays()
    shortest, median, longest = map(lengths.quantile, (0.05, 0.5, 0.95))
    # A few very long games would squeeze the rest into one bar.
    last = min(values[-1], max(lengths.quantile(0.995), longest * 1.2))
    whole = bool((values == values.round()).all())
    if whole:
        # Where lengths come in steps, as in whole rounds, each bar holds equally many of them.
        common = values[counts >= counts.max() / 50].astype(np.int64)
        step = max(int(np.gcd.reduce(np.diff(common))), 1) if len(common) > 3 else 1
        width = float(step * max(math.ceil((last - values[0]) / step / 45), 1))
    else:
        width = (last - values[0]) / 40 or 1.0
    shown = values <= last
    shares = np.bincount(((values[shown] - values[0]) // width).astype(np.int64), counts[shown])
    centres = values[0] + width * np.arange(len(shares)) + (width - (step if whole else 0)) / 2
    inside = (centres + width / 2 > shortest) & (centres - width / 2 <= longest)
    with chart(title, 2.7) as figure:
        axes = figure.subplots()
        colours = [BLUE if middle else SKY for middle in inside]
        axes.bar(centres, shares / counts.sum(), width * 0.88, color=colours)
        line, top = median if mark is None else mark, ("data", "axes fraction")
        axes.axvline(line, color=INK, linewidth=1, linestyle=(0, (4, 3)))
        text = "median " * (mark is None) + (f"{line:,.0f}" if abs(line) >= 10 else f"{line:.2g}")
        axes.annotate(text, (line, 1), (0, 4), top, "offset points", ha="center", size=9.5)
        axis_label += " (dark: the middle 90% of games)"
        if beyond := int(counts[~shown].sum()):
            axis_label += f"\nNot shown: {beyond:,} {more}, up to {values[-1]:,.0f}"
        axes.set(xlabel=axis_label, ylabel="Share of games")
        if len(shares) < 5:
            axes.set_xlim(centres[0] - 3 * width, centres[-1] + 3 * width)
        axes.grid(axis="y")
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=whole, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        format_axis(axes.xaxis, "number")
        format_axis(axes.yaxis, "share")
    return figure
