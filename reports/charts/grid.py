"""A figure over a grid: lines for one axis, a heat map for two, and small multiples for more."""

import math
from collections.abc import Sequence
from itertools import islice, product
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator

from reports.charts.common import Chart, chart, format_axis, mark_fair
from reports.charts.lettering import wrapped
from reports.charts.palette import BAND, COLOURS, DIVERGING, GREY, INK, LINE
from reports.stats.grid import Grid, Point
from reports.text.goals import result_heading
from reports.text.phrases import Brief, rule_text, rules_text
from reports.text.wording import Number, Unit, percent

MOST_PANELS = 24
MOST_TICKS = 11
UNPLAYABLE = "× cannot be played"


def grid_chart(grid: Grid, name: str, title: str) -> Chart:
    """An axis with a single value is left out."""
    moving = [axis for axis, values in grid.axes.items() if len(values) > 1] or [*grid.axes][:1]
    if len(moving) == 1:
        return _lines(grid, name, title, moving[0])
    across, up, *others = sorted(moving, key=lambda axis: -len(grid.axes[axis]))
    return _heat_maps(grid, name, title, across, up, others)


def is_numeric(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def name_ticks(axis: Axis, values: Sequence[Any], most: int = MOST_TICKS) -> None:
    """Label the places 0, 1, 2 and so on with these values, or with as many as fit."""
    texts = [f"{value:g}" if type(value) is float else rule_text(value) for value in values]
    longest = max(map(len, texts))
    if is_numeric(values):
        most = min(most, max(most * 4 // longest, 2))
    stride = math.ceil(len(values) / (most if is_numeric(values) else 3 * most))
    axis.set_ticks(range(0, len(values), stride), [wrapped(text, 14) for text in texts[::stride]])
    if isinstance(axis, XAxis) and not is_numeric(values) and longest * len(values) > 5 * most:
        for label in axis.get_ticklabels():
            label.set(rotation=40, ha="right", rotation_mode="anchor")


def number_ticks(axis: Axis, values: Sequence[Any], most: int = 8) -> None:
    whole = all(type(value) is int for value in values)
    axis.set_major_locator(MaxNLocator(most, integer=whole, steps=[1, 2, 5, 10]))
    format_axis(axis, "number")


def _companions(grid: Grid, name: str) -> list[str]:
    """The first seat's line comes with the others', unless they only mirror it."""
    seats = [f"seat{seat}_{grid.setting.result}" for seat in range(len(COLOURS) + 1)]
    sides = [one for one in seats if one in grid.measures and grid.measures[one].telling]
    return sides if name == seats[0] and 2 < len(sides) <= len(COLOURS) else [name]


def _lines(grid: Grid, name: str, title: str, axis: str) -> Chart:
    points, numeric = list(grid.points), is_numeric(grid.axes[axis])
    if numeric:
        points.sort(key=lambda point: point.rules[axis])
    places = np.array([p.rules[axis] for p in points] if numeric else range(len(points)), float)
    names, measure = _companions(grid, name), grid.measures[name]
    with chart(title, 3.3) as figure:
        axes = figure.subplots()
        for index, (one, colour) in enumerate(zip(names, COLOURS, strict=False)):
            value, low, high = np.array([list(vars(p.figure(one)).values()) for p in points]).T
            label = grid.measures[one].words.partition(":")[0]
            at = places if numeric else places + 0.1 * (index - (len(names) - 1) / 2)
            if numeric:
                axes.fill_between(at, low, high, color=colour, alpha=0.22, linewidth=0)
                axes.plot(at, value, color=colour, lw=2)
            if len(points) <= 40 or not numeric:
                axes.vlines(at, low, high, color=colour, lw=1.2 if numeric else 2.5)
            size = 8 if not numeric else 5.5 if len(points) <= 40 else 1.5
            axes.plot(at, value, "o", color=colour, ms=size, label=label)
        remarks = ["Bands are 95% intervals" if numeric else "Bars are 95% intervals"]
        remarks += _mark_even(axes, grid, [point.even(name) for point in points], places)
        if lost := [place for place, point in zip(places, points, strict=True) if point.error]:
            edge = axes.get_xaxis_transform()
            axes.plot(lost, [0.04] * len(lost), "x", color=GREY, transform=edge)
            remarks.append(UNPLAYABLE)
        if numeric:
            number_ticks(axes.xaxis, grid.axes[axis])
        else:
            name_ticks(axes.xaxis, grid.axes[axis])
            axes.set_xlim(-0.6, len(points) - 0.4)
        if len(names) > 1:
            axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0.1)
        words = measure.words if len(names) == 1 else result_heading(grid.setting)
        axes.set(xlabel=wrapped(axis, 48), ylabel=wrapped(words, 32))
        axes.set_title(" · ".join(remarks), loc="left", size=9, color=GREY)
        axes.grid(axis="y")
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        format_axis(axes.yaxis, measure.unit)
    return figure


def _mark_even(axes: Axes, grid: Grid, evens: list[float | None], places: Any) -> list[str]:
    known = {even for even in evens if even is not None}
    if not known:
        return []
    if grid.setting.cooperative:
        mark_fair(axes, known.pop(), upright=False)
        return ["dashes: half of the games"]
    if len(known) == 1:
        mark_fair(axes, known.pop(), grid.margin, upright=False)
    else:
        even = np.array(evens, float)
        axes.fill_between(places, even - grid.margin, even + grid.margin, color=BAND, zorder=0)
        axes.plot(places, even, color=GREY, linewidth=1, linestyle=(0, (4, 3)), zorder=1)
    return ["green: fair"]


def _heat_maps(grid: Grid, name: str, title: str, across: str, up: str, others: list[str]) -> Chart:
    values = {axis: sorted(one) if is_numeric(one) else one for axis, one in grid.axes.items()}
    panels = list(islice(product(*(values[axis] for axis in others)), MOST_PANELS))
    found = {tuple(p.rules[axis] for axis in (across, up, *others)): p for p in grid.points}
    columns = 1 if len(panels) == 1 else 2 if len(panels) <= 8 else 3
    rows = math.ceil(len(panels) / columns)
    evens = {point.even(name) for point in grid.played} - {None}
    # Where the even share differs from point to point, the colour is the distance from it.
    relative = len(evens) > 1

    def shade(point: Point) -> float:
        return point.figure(name).value - (relative and (point.even(name) or 0))

    norm = _scale([shade(point) for point in grid.played], evens, grid.margin)
    colours = colormaps[DIVERGING if evens else "Blues"].with_extremes(bad=LINE)
    cell = (4.9 / columns - 0.2) / len(values[across])
    tall = min(0.5 * len(values[up]), 3.6 / columns**0.7)
    labelled = cell >= 0.4 and tall / len(values[up]) >= 0.2
    roomy = labelled and tall / len(values[up]) >= 0.38
    unit = grid.measures[name].unit
    with chart(title, 1.35 + rows * (tall + (0.3 + 0.15 * len(others)) * bool(others))) as figure:
        frames = list(figure.subplots(rows, columns, squeeze=False).flat)
        for index, (axes, panel) in enumerate(zip(frames, panels, strict=False)):
            cells = [[found[x, y, *panel] for x in values[across]] for y in values[up]]
            shades = np.array([[shade(point) for point in row] for row in cells])
            image = axes.imshow(
                shades, colours, norm, aspect="auto", origin="lower", interpolation="nearest"
            )
            for y, x in np.ndindex(shades.shape):
                if cells[y][x].error:
                    axes.plot(x, y, "x", color=GREY, ms=min(6, 40 * cell))
                elif labelled:
                    colour = colours(norm(shades[y, x]))
                    _label(axes, (x, y), Brief(cells[y][x].figure(name), unit), colour, roomy)
            name_ticks(axes.xaxis, values[across], MOST_TICKS // columns + 1)
            name_ticks(axes.yaxis, values[up], max(int(tall * 4), 2))
            axes.set_xlabel(wrapped(across, 48 // columns) * (index + columns >= len(panels)))
            axes.set_ylabel(wrapped(up, max(int(tall * 12), 12)) * (index % columns == 0))
            axes.tick_params(length=0, labelleft=index % columns == 0)
            axes.spines[:].set_visible(False)
            if others:
                heading = rules_text(dict(zip(others, panel, strict=True)))
                axes.set_title(wrapped(heading, 56 // columns, 3), size=9.5)
        for spare in frames[len(panels) :]:
            spare.set_visible(False)
        bar = figure.colorbar(image, ax=frames, location="bottom", aspect=40, pad=0.02 / rows)
        bar.ax.spines[:].set_visible(False)
        scale: Unit = "points" if relative else unit
        format_axis(bar.ax.xaxis, scale)
        if evens:
            bar.ax.axvline(float(norm.inverse(0.5)), color=INK, linewidth=1)
        hidden = math.prod(len(values[axis]) for axis in others) - len(panels)
        bar.set_label(_legend(grid, name, evens, hidden), size=9)
    return figure


def _scale(shades: list[float], evens: set[float | None], margin: float) -> Normalize:
    known = [shade for shade in shades if math.isfinite(shade)] or [0.0]
    if not evens:
        return Normalize(min(known), max(known) if max(known) > min(known) else min(known) + 1)
    centre = 0.0 if len(evens) > 1 else next(iter(evens)) or 0.0
    # Never so narrow that a fair point looks alarming.
    reach = max(*(abs(shade - centre) for shade in known), 2.5 * margin, 0.01)
    return Normalize(centre - reach, centre + reach)


def _label(axes: Axes, at: tuple[int, int], number: Number, behind: Any, roomy: bool) -> None:
    dark = np.dot(behind[:3], (0.299, 0.587, 0.114)) < 0.55
    style: dict[str, Any] = {"ha": "center", "va": "center", "color": "white" if dark else INK}
    size = 8.5 if len(number.value) < 7 else 7
    axes.annotate(number.value, at, (0, 4 * roomy), textcoords="offset points", size=size, **style)
    if roomy:
        axes.annotate(number.interval, at, (0, -6), textcoords="offset points", size=7, **style)


def _legend(grid: Grid, name: str, evens: set[float | None], hidden: int) -> str:
    measure = grid.measures[name]
    text = wrapped(measure.words, 36, 1)
    if len(evens) > 1:
        text += ", coloured by points from an even share"
    elif evens:
        fair = "" if grid.setting.cooperative else "an even share, "
        text += f", centred on {fair}{percent(next(iter(evens)) or 0)}"
    estimates = [one for point in grid.played if (one := point.figure(name)).reach > 0]
    remarks = []
    if estimates:
        widest = Brief(max(estimates, key=lambda estimate: estimate.reach), measure.unit).interval
        remarks.append(f"Each is within {widest}{' points' * (measure.unit == 'share')} (95%)")
    remarks += [UNPLAYABLE] * (len(grid.played) < len(grid.points))
    remarks += [f"{hidden:,} more panels are not shown"] * bool(hidden)
    return f"{text}\n{' · '.join(remarks)}"
