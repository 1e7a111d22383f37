"""The plots of card strength."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from reports.charts.common import Chart, chart, format_axis, interval_plot, mark_fair
from reports.charts.lettering import wrapped
from reports.charts.palette import BLUE, GREY, INK, LINE, ORANGE, PURPLE, RED
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.estimates import Estimate
from reports.text.cards import unit_of

_FLAGS = {"strong": RED, "weak": BLUE, "dead": PURPLE, None: GREY}
_MOST_LABELS = 16
_ABOVE: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "handletextpad": 0.1}
# Where a name may go: its distance from the dot in points, and how it is aligned.
_PLACES = [
    (6, 3, "left", "bottom"),
    (-6, 3, "right", "bottom"),
    (6, -3, "left", "top"),
    (-6, -3, "right", "top"),
    (0, 8, "center", "bottom"),
    (0, -8, "center", "top"),
    (9, 0, "left", "center"),
    (-9, 0, "right", "center"),
]


def ranked_plot(title: str, rows: Sequence[CardRow], axis: str, found: Strengths) -> Chart:
    figure = interval_plot(
        title,
        [(row.name, row.worth) for row in rows],
        axis,
        unit=unit_of(found),
        fair=0,
        fair_label="no gain" if "bought" in found.extras else "an average card",
        margin=found.margin,
        colours=[_FLAGS[row.flag] for row in rows],
    )
    used = [flag for flag in _FLAGS if flag and any(row.flag == flag for row in rows)]
    if used:
        dots = [Line2D([], [], color=_FLAGS[flag], marker="o", linestyle="") for flag in used]
        figure.axes[0].legend(dots, used, loc="lower right", handletextpad=0.1, edgecolor="white")
    return figure


def change_plot(
    title: str, rows: Sequence[tuple[CardRow, Estimate]], axis: str, found: Strengths
) -> Chart:
    changes = [(row.name, change) for row, change in rows]
    return interval_plot(
        title,
        changes,
        axis,
        unit=unit_of(found),
        fair=0,
        fair_label="no change",
        margin=found.margin,
    )


def rate_plot(
    title: str,
    rows: Sequence[CardRow],
    rate: str,
    misjudged: Sequence[CardRow],
    labels: tuple[str, str],
    found: Strengths,
) -> Chart:
    """Each card's value against a win rate, with those on which they disagree picked out."""
    marked = set(map(id, misjudged))
    crowded = len(rows) > 60
    with chart(title, 4.4) as figure:
        axes = figure.subplots()
        for colour, wrong, label in ((BLUE, False, None), (ORANGE, True, "the measures disagree")):
            if these := [row for row in rows if (id(row) in marked) == wrong]:
                x, y = [row.worth.value for row in these], [row[rate].value for row in these]
                # In a crowd, pale intervals lie behind all the dots.
                lines: dict[str, Any] = {
                    "colors": LINE if crowded else colour,
                    "lw": 1,
                    "zorder": 1,
                }
                axes.hlines(y, *_ends([row.worth for row in these]), **lines)
                axes.vlines(x, *_ends([row[rate] for row in these]), **lines)
                axes.plot(x, y, "o", color=colour, ms=3 if crowded else 6, label=label)
        mark_fair(axes, 0, found.margin)
        mark_fair(axes, found.win.value, upright=False)
        axes.use_sticky_edges = False
        axes.margins(0.12)
        low, high = axes.get_ylim()
        axes.set(xlabel=wrapped(labels[0], 60), ylabel=labels[1], ylim=(max(low, 0), min(high, 1)))
        format_axis(axes.xaxis, unit_of(found))
        format_axis(axes.yaxis, "share")
        if misjudged:
            axes.legend(**_ABOVE)
        extremes = sorted(rows, key=lambda row: -abs(row.worth.value))
        first = [*misjudged[:4], *(row for row in extremes if row not in misjudged[:4])]
        _name_dots(figure, axes, first[: 6 if crowded else _MOST_LABELS], rows, rate)
    return figure


def _name_dots(
    figure: Chart, axes: Axes, named: Sequence[CardRow], rows: Sequence[CardRow], rate: str
) -> None:
    """Name each dot where the name covers no other, and leave it unnamed if there is no room."""
    figure.draw_without_rendering()
    dots = axes.transData.transform([(row.worth.value, row[rate].value) for row in rows])
    # A name keeps its distance from other dots, or it could be taken for theirs.
    boxes = [Bbox.from_bounds(x - 9, y - 9, 18, 18) for x, y in dots]
    taken: list[Bbox] = []
    for row in named:
        name = wrapped(row.name, 24, lines=1)
        others = [box for box, other in zip(boxes, rows, strict=True) if other is not row]
        # Measured in plain letters, as the fonts for any others are chosen later.
        stand_in = "".join(letter if letter.isascii() else "M" for letter in name)
        for right, up, ha, va in _PLACES:
            dot = (row.worth.value, row[rate].value)
            text = axes.annotate(
                stand_in, dot, (right, up), textcoords="offset points", ha=ha, va=va, size=9
            )
            box = text.get_window_extent()
            is_inside = axes.bbox.count_contains(box.corners()) == 4
            if is_inside and not box.count_overlaps(taken + others):
                taken.append(box)
                text.set(text=name, in_layout=False)
                break
            text.remove()


def skill_plot(
    title: str,
    pairs: Sequence[tuple[CardRow, Estimate]],
    levels: tuple[str, str],
    axis: str,
    found: Strengths,
) -> Chart:
    """Each card's value at two levels of skill, side by side."""
    names = [wrapped(row.name) for row, _ in pairs]
    pitch = 0.42 if any("\n" in name for name in names) else 0.32
    series = ([row.worth for row, _ in pairs], [theirs for _, theirs in pairs])
    with chart(title, 1.1 + pitch * len(pairs)) as figure:
        axes = figure.subplots()
        looks = ((BLUE, "o", -0.15), (ORANGE, "D", 0.15))
        for values, level, (colour, marker, shift) in zip(series, levels, looks, strict=True):
            y = [place + shift for place in range(len(pairs))]
            axes.hlines(y, *_ends(values), colors=colour, linewidth=2)
            x, label = [one.value for one in values], wrapped(level, 28)
            axes.plot(x, y, marker, color=colour, mec="white", ms=7, label=label)
        mark_fair(axes, 0, found.margin)
        axes.use_sticky_edges = False
        axes.set_yticks(range(len(pairs)), names, color=INK, size=11)
        axes.set(ylim=(len(pairs) - 0.4, -0.6), xlabel=wrapped(axis, 48))
        axes.tick_params(axis="y", length=0, pad=8)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="y")
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        format_axis(axes.xaxis, unit_of(found))
        axes.legend(**_ABOVE)
    return figure


def _ends(estimates: Sequence[Estimate]) -> tuple[list[float], list[float]]:
    return [one.low for one in estimates], [one.high for one in estimates]
