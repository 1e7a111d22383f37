"""What a comparison has to say."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.stats.comparison import Comparison
from reports.stats.figures import label_figures
from reports.stats.setting import UNFINISHED, Setting
from reports.text import goals
from reports.text.phrases import Brief, players_text, subject
from reports.text.wording import Number, Unit, capital, count, listed, percent

if TYPE_CHECKING:
    from reports.charts.common import Chart

MOST_ROWS = 14


def headline(comparison: Comparison, change: str) -> str:
    """The answer about the deciding figures. `change` is the sentence's subject."""
    name = comparison.leading
    what, value = subject(comparison.base, name), comparison.pairs[name].value
    if comparison.identical:
        return f"{change} changes nothing: both arms are the same game"
    if not comparison.shifts[name].difference.known:
        return f"{change} cannot be judged: in one arm no game finished"
    if comparison.is_clear(name):
        only = "only " if comparison.outcome == "small" and comparison.is_small(name) else ""
        verb = "raises" if value > 0 else "lowers"
        return f"{change} {verb} {what} by {only}{_size(comparison, name, value)}"
    if comparison.outcome == "small":
        margin = _size(comparison, name, comparison.tolerance(name))
        what = (
            what
            if len(comparison.deciding) == 1
            else f"every {'mean score' if comparison.base.for_score else 'win rate'}"
        )
        return f"{change} moves {what} by less than {margin}, if at all"
    if comparison.is_limited_by_training:
        return f"The luck of training hides what {change} does to {what}"
    return f"Too few games to tell what {change} does to {what}"


def sentence(comparison: Comparison, change: str) -> str:
    """The headline, with how sure it is, with which players, and what else moved."""
    return f"{headline(comparison, change)}. {_evidence(comparison)}"


def compare_sections(comparison: Comparison, change: str) -> list[Section]:
    rows = [difference_row(comparison, name) for name in _shown(comparison)]
    blocks: list[Block] = [DataTable(["Figure", "Before", "After", "Difference"], rows)]
    units = goals.share_units(comparison.base)
    blocks.append(f"A difference between shares is in {units}. Both arms played the same deals.")
    if comparison.peeked:
        blocks.append(
            "The results decided when play stopped, so the intervals are widened to hold "
            "wherever it had stopped."
        )
    blocks.append(
        Plot(
            "before-after",
            "Each figure before and after the change, with intervals.",
            lambda: _before_after(comparison, change),
        )
    )
    return [Section("Before and after", blocks)]


def compare_document(comparison: Comparison, change: str, notes: Sequence[str]) -> Document:
    title = headline(comparison, change)
    plot = Plot("differences", f"{title}.", lambda: _differences(comparison, title))
    lead: list[Block] = [_evidence(comparison), plot, *map(Note, [*caveats(comparison), *notes])]
    played = f"{count(comparison.deals * comparison.base.rotations, 'game')} in each arm"
    sections = compare_sections(comparison, change)
    return framed(comparison.base, f"{title}.", lead, sections, played=played)


def _side_effects(setting: Setting) -> list[str]:
    """The figures to mention, beside the deciding one, if they move."""
    ends = (f"end_{end}" for end in setting.ends)
    return [*label_figures(setting), "turns", *ends, *setting.metrics, *setting.seat_metrics]


def _unit(comparison: Comparison, name: str) -> Unit:
    return "points" if comparison.measures[name].unit == "share" else "change"


def _size(comparison: Comparison, name: str, value: float) -> str:
    if comparison.measures[name].unit == "share":
        return goals.share_size(comparison.base, value)
    if comparison.measures[name].is_score:
        return goals.digits(abs(value))
    return f"{abs(value):,.0f}" if abs(value) >= 10 else f"{abs(value):.2g}"


def _evidence(comparison: Comparison) -> str:
    name, setting = comparison.leading, comparison.base
    base, changed, difference = comparison.shifts[name]
    unit = comparison.measures[name].unit
    text = (
        f"With {players_text(setting)}, {subject(setting, name)} goes from "
        f"{Number(base, unit).value} to {Number(changed, unit).value}"
    )
    if difference.known:
        text += f", a difference of {Number(difference, _unit(comparison, name))}"
        text += f" {goals.share_units(setting)}" if unit == "share" else ""
    moved = [
        other
        for other in _side_effects(setting)
        if other != name and other in comparison.measures and comparison.is_notable(other)
    ]
    clauses = [
        f"{subject(setting, other)} {'rises' if value > 0 else 'falls'} by "
        + _size(comparison, other, value)
        for other in moved[:3]
        for value in [comparison.pairs[other].value]
    ]
    return f"{text}. {capital(listed(clauses))}." if clauses else f"{text}."


def caveats(comparison: Comparison) -> list[str]:
    notes = []
    if comparison.stalls:
        pair = comparison.pairs[f"end_{UNFINISHED}"]
        results = "Win rates leave them out, so they could be off by that much"
        results = "Their scores count as they stood" if comparison.base.for_score else results
        notes.append(
            f"Unfinished games are {percent(pair.base.value)} of all before the change, and "
            f"{percent(pair.changed.value)} after. {results}, and lengths are lower bounds."
        )
    if comparison.is_limited_by_training:
        notes.append(
            "The result differs from one training of the players to the next, so more games "
            "would not settle it. A player that has learned for longer may."
        )
    elif comparison.peeked and comparison.outcome == "undecided":
        notes.append("Play stopped at its limit, before the difference was decided.")
    return notes


def _shown(comparison: Comparison) -> list[str]:
    return [
        name
        for name, measure in comparison.measures.items()
        if measure.telling or name in comparison.deciding
    ]


def difference_row(comparison: Comparison, name: str) -> list[Cell]:
    base, changed, difference = comparison.shifts[name]
    unit = comparison.measures[name].unit
    arms = Brief(base, unit), Brief(changed, unit)
    return [name, *arms, Number(difference, _unit(comparison, name))]


def _differences(comparison: Comparison, title: str) -> "Chart":
    from reports.charts.common import interval_plot

    first = comparison.leading
    unit = _unit(comparison, first)
    # Numbers have no common scale, and an ending that is the same in both arms says nothing.
    others = [
        name
        for name in _shown(comparison)
        if unit == _unit(comparison, name) == "points"
        and (name.endswith("_win") or comparison.pairs[name].value)
    ]
    if comparison.measures[first].is_score:
        others = [name for name in _shown(comparison) if comparison.measures[name].is_score]
    units = f" in {goals.share_units(comparison.base)}" * (unit == "points")
    rows = [
        (comparison.measures[name].words, comparison.shifts[name].difference)
        for name in (others if first in others else [first, *others])[:MOST_ROWS]
    ]
    tolerance = comparison.tolerance(first)
    return interval_plot(
        title,
        rows,
        f"Change{units} (green: within the margin)",
        unit=unit,
        fair=0,
        fair_label="no change",
        margin=tolerance if tolerance > 0 else 0,
    )


def _before_after(comparison: Comparison, change: str) -> "Chart":
    from reports.charts.common import chart, format_axis
    from reports.charts.lettering import wrapped
    from reports.charts.palette import BLUE, GREY

    setting = comparison.base
    others = _side_effects(setting)
    moved = [name for name in others if name in comparison.measures and comparison.is_clear(name)]
    names = list(dict.fromkeys([comparison.leading, "turns", *moved]))[:6]
    clear = [subject(setting, name) for name in names if comparison.is_clear(name)]
    clear = clear if len(clear) < 3 else [clear[0], f"{len(clear) - 1} more of these figures"]
    title = f"{change} moves {listed(clear)}" if clear else "No figure clearly moves"
    with chart(title, 1.15 * len(names)) as figure:
        for name, axes in zip(names, figure.subplots(len(names), squeeze=False).flat, strict=True):
            measure = comparison.measures[name]
            for row, arm in enumerate(comparison.shifts[name][:2]):
                colour = BLUE if row else GREY
                axes.plot([arm.low, arm.high], [row, row], color=colour, lw=2.5)
                axes.plot(arm.value, row, "o", color=colour, mec="white", ms=9)
                text, place = Number(arm, measure.unit).value, ("axes fraction", "data")
                axes.annotate(text, (1, row), (8, 0), place, "offset points", va="center")
            axes.set_title(wrapped(measure.words, 50, 1), loc="left")
            axes.set_yticks([0, 1], ["Before", "After"])
            axes.set_ylim(1.6, -0.6)
            axes.tick_params(axis="y", length=0)
            axes.spines["left"].set_visible(False)
            axes.locator_params(axis="x", nbins=5)
            axes.grid(axis="y")
            format_axis(axes.xaxis, measure.unit)
    return figure
