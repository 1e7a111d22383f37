"""A map or a grid, with its places and links coloured by any values."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps, patheffects
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.patches import FancyArrowPatch, RegularPolygon
from matplotlib.ticker import MaxNLocator

from reports.charts.common import Chart, chart, format_axis
from reports.charts.lettering import wrapped
from reports.charts.palette import DIVERGING, GREY, INK, LINE, SKY
from reports.stats.boards import Drawing
from reports.stats.estimates import Floats
from reports.text.wording import Unit

WIDTH = 7.0
MOST_NAMED = 150  # Places. The names of more would cover the map.
MOST_NUMBERED = 60  # Links, likewise.
PLAIN_LINK = "#9aa5b1"
# A tile's sides, the distance to its corners, and its turn.
TILES = {"square": (4, math.sqrt(0.5), math.pi / 4), "hexagon": (6, math.sqrt(1 / 3), 0.0)}
HALO: Any = [patheffects.withStroke(linewidth=3, foreground="white")]


@dataclass(frozen=True)
class Shading:
    """Values to colour some of the places, or some of the links, by."""

    values: Mapping[int, float]
    label: str = ""
    unit: Unit = "number"


def board_chart(
    title: str, board: Drawing, places: Shading | None = None, links: Shading | None = None
) -> Chart:
    points = np.array(board.points, float) if board.points else _laid_out(board)
    wide, tall = np.ptp(points, axis=0) + bool(board.tile)
    height = float(np.clip(WIDTH * tall / (wide or tall or 1), 2.2, WIDTH))
    with chart(title, height + 0.7 * bool(places or links), WIDTH) as figure:
        axes = figure.subplots()
        fills = _colours(figure, axes, places, "bottom")
        strokes = _colours(figure, axes, links, "right" if places else "bottom")
        if board.tile:
            _draw_tiles(axes, board, points, fills)
        else:
            _draw_links(axes, board, points, strokes, links)
            _draw_places(axes, board, points, fills)
        axes.set_aspect("equal", "datalim")
        axes.margins(0.01 if board.tile else 0.08)
        axes.set_axis_off()
    return figure


def _laid_out(board: Drawing) -> Floats:
    """Kamada and Kawai's layout, in which parts that are not joined lie a little apart."""
    import networkx as nx

    graph: Any = nx.empty_graph(len(board.names))
    graph.add_edges_from(link for link in board.links if link[0] != link[1])
    if len(graph) > MOST_NAMED * 2:  # It would take minutes.
        layout = nx.spring_layout(graph, seed=1)
    else:
        known = dict(nx.all_pairs_shortest_path_length(graph))
        apart = 1 + max(max(row.values()) for row in known.values())
        steps = {one: {other: known[one].get(other, apart) for other in graph} for one in graph}
        # From the usual circle, it often settles with part of the map folded over.
        layout = nx.kamada_kawai_layout(graph, steps, _unfolded(steps))
    return np.array([layout[place] for place in graph])


def _unfolded(steps: Mapping[int, Mapping[int, int]]) -> dict[int, Floats] | None:
    """Classical multidimensional scaling, nudged so that no two places start on one spot."""
    if len(steps) < 3:
        return None
    squares = np.array([list(row.values()) for row in steps.values()], float) ** 2
    centred = squares - squares.mean(0) - squares.mean(1)[:, None] + squares.mean()
    spreads, directions = np.linalg.eigh(-centred / 2)
    points = directions[:, :-3:-1] * np.sqrt(np.maximum(spreads[:-3:-1], 0))
    return dict(enumerate(points + np.random.default_rng(1).normal(0, 0.05, points.shape)))


def _colours(figure: Chart, axes: Axes, shading: Shading | None, side: str) -> dict[int, Any]:
    """The colour of each value, whose scale is drawn at that side."""
    known = {at: x for at, x in shading.values.items() if math.isfinite(x)} if shading else {}
    if not (shading and known):
        return {}
    low, high = min(known.values()), max(known.values())
    if low < 0 < high:
        scale = ScalarMappable(CenteredNorm(0, max(-low, high)), colormaps[DIVERGING])
    else:
        spare = 0.5 * (low == high)
        scale = ScalarMappable(Normalize(low - spare, high + spare), colormaps["viridis_r"])
    bar = figure.colorbar(scale, ax=axes, location=side, shrink=0.6, aspect=35, pad=0.02)
    bar.set_label(wrapped(shading.label, 48))
    is_whole = all(value == int(value) for value in known.values())
    axis = bar.ax.xaxis if side == "bottom" else bar.ax.yaxis
    axis.set_major_locator(MaxNLocator(6, integer=is_whole, steps=[1, 2, 5, 10]))
    format_axis(axis, shading.unit)
    return {at: scale.to_rgba(np.array([value]))[0] for at, value in known.items()}


def _draw_tiles(axes: Axes, board: Drawing, points: Floats, fills: Mapping[int, Any]) -> None:
    sides, radius, turn = TILES[str(board.tile)]
    size = min(10.0, 95 / (float(np.ptp(points, axis=0).max()) + 1))
    for place, point in enumerate(points):
        fill = fills.get(place, "#f3f5f7")
        tile = RegularPolygon(point, sides, radius=radius, orientation=turn, fc=fill, ec=PLAIN_LINK)
        axes.add_patch(tile)
        if len(points) <= MOST_NAMED:
            is_dark = place in fills and np.dot(fill[:3], (0.3, 0.59, 0.11)) < 0.5
            colour, name = "white" if is_dark else INK, wrapped(board.names[place], 8)
            axes.annotate(name, point, ha="center", va="center", size=size, color=colour)
    axes.autoscale_view()


def _draw_links(
    axes: Axes, board: Drawing, points: Floats, strokes: Mapping[int, Any], shading: Shading | None
) -> None:
    between = defaultdict[tuple[int, int], list[int]](list)
    for link, ends in enumerate(board.links):
        between[min(ends), max(ends)].append(link)
    for (one, other), links in between.items():
        start, end = points[one], points[other]
        for order, link in enumerate(links if one != other else ()):
            bend = 0.3 * (order - (len(links) - 1) / 2)  # Links of the same two places bow apart.
            line = FancyArrowPatch(start, end, arrowstyle="-", connectionstyle=f"arc3,rad={bend}")
            line.set(color=LINE if strokes else PLAIN_LINK, linewidth=2)
            if link in strokes:
                outline = patheffects.withStroke(linewidth=6, foreground=GREY)
                line.set(color=strokes[link], linewidth=5, path_effects=[outline])
            axes.add_patch(line)
            if shading and link in strokes and len(strokes) <= MOST_NUMBERED:
                along, up = end - start
                middle = (start + end) / 2 + bend / 2 * np.array([up, -along])
                _write_value(axes, middle, shading.values[link], shading.unit)


def _write_value(axes: Axes, point: Any, value: float, unit: Unit) -> None:
    value = value * (100 if unit in ("share", "points") else 1) + 0.0  # So never a negative zero.
    text = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none"}
    text = text.replace("-", "−") + "%" * (unit == "share")
    axes.annotate(text, point, ha="center", va="center", size=8, color=INK, bbox=box)


def _draw_places(axes: Axes, board: Drawing, points: Floats, fills: Mapping[int, Any]) -> None:
    colours = [fills.get(place, "white" if fills else SKY) for place in range(len(points))]
    area = float(np.clip(4000 / len(points), 12, 220))
    axes.scatter(
        points[:, 0], points[:, 1], s=area, c=colours, edgecolors=INK, linewidths=0.8, zorder=3
    )
    size, below = float(np.clip(50 / len(points) ** 0.5, 6, 10)), -2 - area**0.5 / 2
    for name, point in zip(board.names, points if len(points) <= MOST_NAMED else (), strict=False):
        lettering: dict[str, Any] = {"ha": "center", "va": "top", "path_effects": HALO, "zorder": 4}
        axes.annotate(
            wrapped(name, 14), point, (0, below), "data", "offset points", size=size, **lettering
        )
