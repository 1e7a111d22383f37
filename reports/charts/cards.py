"""The plots of card strength."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox

from reports.charts.common import Chart, chart, format_axis, interval_plot, mark_fair
from reports.charts.lettering import wrapped
from reports.charts.palette import BLUE, GREEN, GREY, INK, LINE, ORANGE, PURPLE, RED
from reports.stats.cards.pairs import Pair
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.estimates import Estimate
from reports.stats.setting import Setting
from reports.text.cards import unit_of
from reports.text.goals import change_unit, scale_name

Dot = tuple[float, float]
_FLAGS = {
    "strong": RED,
    "weak": BLUE,
    "dead": PURPLE,
    "no better than a blank": ORANGE,
    "seldom offered": GREEN,
}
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
        colours=[_FLAGS.get(row.flag or "", GREY) for row in rows],
    )
    _flag_legend(figure.axes[0], rows)
    return figure


def _flag_legend(axes: Axes, rows: Sequence[CardRow]) -> None:
    used = [flag for flag in _FLAGS if any(row.flag == flag for row in rows)]
    if used:
        dots = [Line2D([], [], color=_FLAGS[flag], marker="o", linestyle="") for flag in used]
        axes.legend(dots, used, loc="lower right", handletextpad=0.1, edgecolor="white")


def panels_plot(
    title: str, panels: Mapping[str, Sequence[CardRow]], axis: str, found: Strengths
) -> Chart:
    """The ranked values for each value of a label, on one scale."""
    sizes = [len(rows) + 0.5 for rows in panels.values()]
    with chart(title, 0.6 + 0.25 * sum(sizes) + 0.35 * len(sizes)) as figure:
        grid = figure.subplots(len(sizes), sharex=True, squeeze=False, height_ratios=sizes)[:, 0]
        for axes, (value, rows) in zip(grid, panels.items(), strict=True):
            colours = [_FLAGS.get(row.flag or "", GREY) for row in rows]
            axes.hlines(range(len(rows)), *_ends([row.worth for row in rows]), colors=colours, lw=2)
            axes.scatter([row.worth.value for row in rows], range(len(rows)), 36, colours, zorder=3)
            mark_fair(axes, 0, found.margin)
            _name_rows(axes, [wrapped(row.name, lines=1) for row in rows])
            axes.set_title(wrapped(value, lines=1), loc="left", weight="bold")
            format_axis(axes.xaxis, unit_of(found))
        _flag_legend(grid[-1], [row for rows in panels.values() for row in rows])
        grid[-1].set_xlabel(wrapped(axis, 48))
    return figure


def price_plot(title: str, rows: Sequence[CardRow], found: Strengths) -> Chart:
    """Each card's break-even price against today's, with those that are surely out named."""
    out, column = found.mispriced, wrapped(str(found.price), lines=1)
    # Cards of one price stand side by side, so that their intervals can be told apart.
    dots = {}
    for price in {row.price or 0 for row in rows}:
        alike = [row for row in rows if (row.price or 0) == price]
        for place, row in enumerate(alike):
            shift = (place - (len(alike) - 1) / 2) * min(0.1, 0.5 / len(alike)) * found.price_step
            dots[row.name] = (price + shift, row["break_even"].value)
    with chart(title, 4.6) as figure:
        axes = figure.subplots()
        for colour, label, these in (
            (GREY, None, [row for row in rows if row not in out]),
            (RED, "could be higher", [row for row in out if row.mispricing > 0]),
            (BLUE, "could be lower", [row for row in out if row.mispricing < 0]),
        ):
            if these:
                x, y = zip(*(dots[row.name] for row in these), strict=True)
                axes.vlines(x, *_ends([row["break_even"] for row in these]), colors=colour, lw=1.2)
                axes.plot(x, y, "o", color=colour, mec="white", ms=7, label=label)
        start = rows[0].price or 0
        axes.axline(
            (start, start), slope=1, color=GREY, lw=1, linestyle=(0, (4, 3)), label="even today"
        )
        axes.margins(0.14)
        axes.set(xlabel=f"Today's {column}", ylabel=f"Break-even {column}")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(9, integer=found.price_step >= 1))
            format_axis(axis, "number")
        axes.legend(ncols=3, columnspacing=1, **_ABOVE)
        named = [*out, *(row for row in rows if row not in out and len(rows) <= 10)]
        _name_dots(
            figure,
            axes,
            [(row.name, dots[row.name]) for row in named[:_MOST_LABELS]],
            dots.values(),
            {row.name: RED if row.mispricing > 0 else BLUE for row in out},
        )
    return figure


def pairs_plot(title: str, pairs: Sequence[Pair], margin: float, setting: Setting) -> Chart:
    def unbroken(name: str) -> str:
        return wrapped(name, 19, lines=1).replace(" ", "\u00a0")

    return interval_plot(
        title,
        [(" +\u00a0".join(map(unbroken, pair.cards)), pair.synergy) for pair in pairs],
        f"Gain from both, beyond the two apart, in {scale_name(setting)} (orange: confirmed)",
        unit=change_unit(setting),
        fair=0,
        fair_label="they only add up",
        margin=margin,
        colours=[ORANGE if pair.confirmed else GREY for pair in pairs],
    )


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
        named = [(row.name, (row.worth.value, row[rate].value)) for row in first]
        _name_dots(
            figure, axes, named[: 6 if crowded else _MOST_LABELS], [dot for _, dot in named], {}
        )
    return figure


def _name_dots(
    figure: Chart,
    axes: Axes,
    named: Sequence[tuple[str, Dot]],
    dots: Iterable[Dot],
    colours: Mapping[str, str],
) -> None:
    """Name each dot where the name covers no other, and leave it unnamed if there is no room."""
    figure.draw_without_rendering()
    # A name keeps its distance from other dots, or it could be taken for theirs.
    boxes = {dot: Bbox([axes.transData.transform(dot)] * 2).padded(7) for dot in dots}
    taken: list[Bbox] = []
    for whole_name, dot in named:
        name = wrapped(whole_name, 24, lines=1)
        others = [box for other, box in boxes.items() if other != dot]
        # Measured in plain letters, as the fonts for any others are chosen later.
        stand_in = "".join(letter if letter.isascii() else "M" for letter in name)
        for right, up, ha, va in _PLACES:
            text = axes.annotate(
                stand_in, dot, (right, up), textcoords="offset points", ha=ha, va=va, size=9
            )
            box = text.get_window_extent()
            is_inside = axes.bbox.count_contains(box.corners()) == 4
            if is_inside and not box.count_overlaps(taken + others):
                taken.append(box)
                text.set(
                    text=name,
                    in_layout=False,
                    path_effects=[withStroke(linewidth=2.5, foreground="white")],
                )
                text.set_color(colours.get(whole_name, INK))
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
        _name_rows(axes, names)
        axes.set_xlabel(wrapped(axis, 48))
        format_axis(axes.xaxis, unit_of(found))
        axes.legend(**_ABOVE)
    return figure


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.use_sticky_edges = False
    axes.set_yticks(range(len(names)), names, color=INK, size=11)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0, pad=8)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y")
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))


def _ends(estimates: Sequence[Estimate]) -> tuple[list[float], list[float]]:
    return [one.low for one in estimates], [one.high for one in estimates]
