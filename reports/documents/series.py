"""The sections that show a game's series by turn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reports.documents.document import Block, Cell, DataTable, Plot, Section
from reports.stats.estimates import ALPHA
from reports.stats.series import Curve, curves
from reports.stats.setting import Setting
from reports.stats.tally import Tally
from reports.text.phrases import Brief
from reports.text.wording import Number, capital, spaced

if TYPE_CHECKING:
    from reports.charts.common import Chart

MOST_ROWS = 6


def series_sections(tally: Tally) -> list[Section]:
    """A section for each series, with a plot of the players' curves and one for each label."""
    setting, every, sections = tally.setting, curves(tally.series), []
    for number, series in enumerate(setting.series):
        own = [curve for curve in every if curve.name == series["name"]]
        blocks: list[Block] = [capital(series["meaning"])] * bool(own and series["meaning"])
        for label, stem in _stems(setting, number).items():
            if group := [curve for curve in own if curve.label == label]:
                blocks.append(_plot(tally, group, stem))
                # A lone strategy's curve is only the mean of a label's.
                if len(group) > 1 or len(own) == 1:
                    blocks.append(_table(group))
        sections.append(Section(f"{capital(spaced(series['name']))} by turn", blocks))
    return sections


def series_plot_names(setting: Setting) -> list[str]:
    return [stem for one in range(len(setting.series)) for stem in _stems(setting, one).values()]


def _stems(setting: Setting, number: int) -> dict[str | None, str]:
    labels = enumerate(setting.labels if setting.series[number]["by_seat"] else ())
    by_label = {label["name"]: f"series{number}-label{index}" for index, label in labels}
    return {None: f"series{number}", **by_label}


def _answer(tally: Tally, group: Sequence[Curve]) -> str:
    """How the curves stand on the turn on which a typical game ends."""
    name, median = capital(spaced(group[0].name)), tally.percentiles()["median"].value
    turns = [turn for turn in group[0].common_turns if all(turn in one.sums for one in group)]
    if not turns:
        return f"{name} by turn"
    first, last = turns[0], min(turns, key=lambda turn: abs(turn - median))
    if len(group) == 1:
        start, end = (Number(group[0].at(turn), decimals=1).value for turn in (first, last))
        if first == last:
            return f"{name} is {end} on turn {last}"
        return f"{name} goes from {start} on turn {first} to {end} on turn {last}"
    values = {one.player: one.sums[last].mean(ALPHA / len(group)) for one in group}
    least, *_, most = sorted(values, key=lambda player: values[player].value)
    if not values[least].high < values[most].low:
        whose = spaced(group[0].label or "strategy")
        return f"{name} on turn {last} does not clearly differ by {whose}"
    low, high = (f"{Number(values[player]).value} ({player})" for player in (least, most))
    return f"{name} on turn {last} runs from {low} to {high}"


def _plot(tally: Tally, group: Sequence[Curve], stem: str) -> Plot:
    title = _answer(tally, group)

    def draw() -> "Chart":
        from reports.charts.series import curves_chart

        return curves_chart(title, group, capital(spaced(group[0].name)))

    return Plot(stem, f"{title}.", draw)


def _table(group: Sequence[Curve]) -> DataTable:
    turns = sorted({turn for curve in group for turn in curve.common_turns})
    picked = sorted({turns[row * (len(turns) - 1) // (MOST_ROWS - 1)] for row in range(MOST_ROWS)})
    rows: list[list[Cell]] = [[turn, *(Brief(one.at(turn)) for one in group)] for turn in picked]
    return DataTable(["Turn", *(curve.player or "Mean" for curve in group)], rows)
