"""What a sweep has to say."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.stats.figures import dealt_teams
from reports.stats.grid import Grid, Point
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.phrases import Brief, players_text, rule_text, rules_text, subject
from reports.text.wording import Number, capital, count, listed

if TYPE_CHECKING:
    from reports.charts.common import Chart

MOST_ROWS = 60
"""In a terminal. The page holds more, and the table all."""
MOST_PAGE_ROWS = 1000
MOST_PLOTS = 6


def answer(grid: Grid, name: str) -> str:
    """How a figure moves over the grid."""
    extremes = grid.extremes(name)
    if extremes is None:
        return f"No game finished, so {subject(grid.setting, name)} is unknown"
    tally = extremes[1].tally
    what = capital(subject(tally.setting if tally else grid.setting, name))
    least, most = (Number(one.figure(name), grid.measures[name].unit).value for one in extremes)
    if len(grid.played) == 1:
        return f"{what} is {least} at {rules_text(extremes[0].rules)}"
    moving = listed([axis for axis, values in grid.axes.items() if len(values) > 1])
    if not grid.moves(name):
        span = f"it is {least}" if least == most else f"{least} to {most}"
        return f"{what} does not clearly move with {moving} ({span})"
    if len(grid.axes) > 1:
        return f"{what} runs from {least} to {most} with {moving}"
    low, high = (rules_text(point.rules) for point in extremes)
    return f"{what} runs from {least} at {low} to {most} at {high}"


def grid_plot(grid: Grid, name: str, stem: str, title: str = "") -> Plot:
    title = title or answer(grid, name)

    def draw() -> "Chart":
        from reports.charts.grid import grid_chart

        return grid_chart(grid, name, title)

    return Plot(stem, f"{title}.", draw)


def sweep_sections(grid: Grid) -> list[Section]:
    """The table, the points that could not be played, and plots of all but the first figure."""
    shown = [name for name, measure in grid.measures.items() if measure.telling]
    moving = [
        name for name in shown if not name.startswith(("seat", "player")) and grid.moves(name)
    ]
    names = grid.leading if grid.chosen else [*dict.fromkeys(grid.leading + moving)][:MOST_PLOTS]
    plots = [grid_plot(grid, name, f"sweep-{n}") for n, name in enumerate(names[1:], 2)]
    several = len(grid.points) > MOST_ROWS
    return [
        Section("Points", _table(grid, grid.leading, MOST_ROWS, verdicts=True)),
        Section("Points that cannot be played", unplayable_blocks(grid.points)),
        Section("Other figures", plots, terminal=False),
        Section(
            "Every figure",
            _table(grid, shown, MOST_PAGE_ROWS, verdicts=several),
            terminal=False,
        ),
    ]


def sweep_document(grid: Grid, notes: Sequence[str]) -> Document:
    first = grid.leading[0]
    lead: list[Block] = [_evidence(grid), grid_plot(grid, first, "sweep")]
    stalled = sum(bool(point.tally and point.tally.stalls) for point in grid.points)
    if stalled:
        results = "Win rates leave those out, verdicts allow for their going either way"
        results = "Their scores count as they stood" if grid.setting.for_score else results
        lead.append(
            Note(
                f"At {count(stalled, 'point')}, over 1% of the games are unfinished. {results}, "
                "and lengths are lower bounds."
            )
        )
    lead += map(Note, notes)
    games = count(min(point.games for point in grid.played), "game")
    played = f"{games} at each of {len(grid.played):,} points" if len(grid.played) > 1 else games
    document = framed(
        grid.setting, f"{answer(grid, first)}.", lead, sweep_sections(grid), played=played
    )
    return without_varied(document, grid.setting, grid.axes)


def without_varied(document: Document, setting: Setting, names: Iterable[str]) -> Document:
    """The document, with a subtitle that gives no one value for what was varied."""
    varied = {
        count(setting.seats, "seat") if name == "seats" else rules_text({name: setting.rules[name]})
        for name in names
        if name == "seats" or name in setting.rules
    }
    facts = [fact for fact in document.subtitle.split(" · ") if fact not in varied]
    return replace(document, subtitle=" · ".join(facts))


def rule_cells(point: Point) -> list[Cell]:
    return [
        value if type(value) in (int, float) else rule_text(value) for value in point.rules.values()
    ]


def _evidence(grid: Grid) -> str:
    text = f"Every point played the same deals, with {players_text(grid.setting)}."
    name = grid.leading[0]
    if len(grid.axes) > 1 and grid.moves(name) and (extremes := grid.extremes(name)):
        low, high = (rules_text(point.rules) for point in extremes)
        text += f" It is lowest at {low}, and highest at {high}."
    if not any(grid.verdicts):
        return text
    fair = [p for p, verdict in zip(grid.points, grid.verdicts, strict=True) if verdict == "fair"]
    subject_is = "The game is" if dealt_teams(grid.setting) else "The seats are"
    where = count(len(fair), "point")
    if 0 < len(fair) <= 3 and len(grid.axes) == 1:
        where = listed(rules_text(point.rules) for point in fair)
    others = [
        f"{one} at {n:,}" for one in ("unfair", "undecided") if (n := grid.verdicts.count(one))
    ]
    if fair:
        judged = fair[0].tally.setting if fair[0].tally else grid.setting
        margin = goals.size(judged, grid.margin_at(fair[0]))
        rest = [f"{one} other" + "s" * (not one.endswith(" 1")) for one in others]
        clauses = [f"fair (within {margin}) at {where}", *rest]
        return f"{text} {subject_is} {listed(clauses)}."
    return f"{text} {subject_is} {listed(others)} of the {count(len(grid.played), 'point')}."


def _table(grid: Grid, names: Sequence[str], most: int, *, verdicts: bool) -> list[Block]:
    verdicts = verdicts and any(grid.verdicts)
    rows = [
        [
            *rule_cells(point),
            *(Brief(point.figure(name), grid.measures[name].unit) for name in names),
            *["unplayable" if point.error else verdict] * verdicts,
        ]
        for point, verdict in zip(grid.points[:most], grid.verdicts, strict=False)
    ]
    blocks: list[Block] = [
        DataTable(
            [
                *grid.axes,
                *names,
                *["Verdict" if dealt_teams(grid.setting) else "Seats are"] * verdicts,
            ],
            rows,
        )
    ]
    if left := len(grid.points) - len(rows):
        blocks.append(f"{count(left, 'more point')}: see summary.csv with --out, or use --json.")
    return blocks


def unplayable_blocks(tried: Sequence[Point]) -> list[Block]:
    """Each reason once."""
    reasons: dict[str, list[Point]] = {}
    for point in tried:
        if point.error:
            reasons.setdefault(point.error, []).append(point)
    rows = [
        [rules_text(first.rules) + (f" and {len(others):,} more" if others else ""), reason]
        for reason, (first, *others) in reasons.items()
    ]
    blocks: list[Block] = [DataTable(["Point", "Reason"], rows[:20], prose=True)] if rows else []
    return blocks + [f"{count(len(rows) - 20, 'more reason')}: see `error` in the table."] * (
        len(rows) > 20
    )
