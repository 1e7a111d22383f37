"""What a search for rules has to say."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.documents.sweep import unplayable_blocks, without_varied
from reports.stats.aims import OTHER_PLAYER_SLACKS, Aim, Tuning, missed_at
from reports.stats.figures import Measure
from reports.stats.grid import Point, measures_of
from reports.text.patches import aim_text, patch_text
from reports.text.phrases import Brief, players_text, rules_text, subject
from reports.text.wording import Number, count, listed

if TYPE_CHECKING:
    from reports.charts.common import Chart

MOST_RUNNERS_UP = 10
MOST_PLOTS = 6


def answer(tuning: Tuning) -> str:
    changes, aims = tuning.changes(tuning.best), "the aim" + "s" * (len(tuning.aims) > 1)
    patch = patch_text(tuning, changes)
    if tuning.missed:
        tried_all = len(tuning.tried) >= tuning.size and not tuning.having("unused")
        sure = any(aim not in tuning.doubtful for aim in missed_at(tuning.aims, tuning.best))
        verdict = "cannot be met with these values" if tried_all and sure else "could not be met"
        return f"{aims.capitalize()} {verdict}. The nearest is {patch}"
    if tuning.dropped:
        cards = listed(one.card for one in tuning.dropped)
        return f"{patch} reaches {aims} only because the players stop taking {cards}"
    if extreme := next((aim for aim in tuning.aims if aim.extreme), None):
        most = "highest" if extreme.extreme == "max" else "lowest"
        what = f"{subject(tuning.setting, extreme.figure)} is {most}"
        return f"Of the points tried, {what} with {patch}"
    if not changes:
        few = len(tuning.best.rules) <= 3
        return f"The game already meets {aims}" + f", with {rules_text(tuning.best.rules)}" * few
    if tuning.is_patch:
        return f"The smallest patch found that meets {aims} is {patch}"
    return f"{patch} meets {aims}"


def tune_document(tuning: Tuning, notes: Sequence[str]) -> Document:
    best = tuning.best
    lead: list[Block] = [
        f"It was measured with {players_text(tuning.setting)}, in {count(best.games, 'game')} on "
        "fresh deals that had no part in choosing it.",
        _aims_table(tuning),
        _plot(tuning, tuning.aims[0], "search"),
        *map(Note, [*unused_notes(tuning), *_caveats(tuning), *notes]),
    ]
    points = max(len(tuning.tried), tuning.screened)
    played = f"{count(tuning.total_games, 'game')} at {count(points, 'point')}"
    played += f" of {tuning.size:,}" if points < tuning.size < 10**12 else ""
    document = framed(tuning.setting, f"{answer(tuning)}.", lead, _sections(tuning), played=played)
    return without_varied(document, tuning.setting, best.rules)


def _aims_table(tuning: Tuning) -> DataTable:
    measures = _measures(tuning)
    named = {"Today": tuning.before, "Measured": tuning.best, "Another seed": tuning.other_player}
    points = {title: point for title, point in named.items() if point}
    shown = Number if len(points) < 3 else Brief
    rows: list[list[Cell]] = [
        [
            aim.figure,
            aim_text(aim),
            *(shown(one.figure(aim.figure), measures[aim.figure].unit) for one in points.values()),
            "no" if aim in tuning.missed else "yes",
        ]
        for aim in tuning.aims
    ]
    return DataTable(["Figure", "Aim", *points, "Met"], rows)


def _sections(tuning: Tuning) -> list[Section]:
    measures = _measures(tuning)
    figures: list[list[Cell]] = [
        [name, Number(estimate, measures[name].unit)]
        for name, estimate in tuning.best.figures.items()
        if measures[name].telling
    ]
    others = enumerate(tuning.aims[1:MOST_PLOTS], 2)
    plots = [_plot(tuning, aim, f"search-{number}") for number, aim in others]
    unplayable = [
        Point(tuning.changes(one), error=one.error) for one in tuning.having("unplayable")
    ]
    larger = tuning.having("larger")
    opening = "These also seemed to meet the aims in the search, and are no smaller."
    return [
        Section("Runners-up", _runners_up(tuning)),
        Section("Other patches", _points_table(tuning, larger, opening)),
        Section("The other aims", plots, terminal=False),
        Section("Every figure, on fresh deals", [DataTable(["Figure", "Value"], figures)], False),
        Section("Points that cannot be played", unplayable_blocks(unplayable), terminal=False),
    ]


def _measures(tuning: Tuning) -> dict[str, Measure]:
    unknown = {aim.figure: Measure(aim.figure, "number") for aim in tuning.aims}
    return unknown | measures_of([point for point, _ in tuning.tried])


def unused_notes(tuning: Tuning) -> list[str]:
    """Where a figure is only fair because a card has dropped out of play. Each card once."""
    notes: dict[str, str] = {}
    for one in [*tuning.dropped, *tuning.unused]:
        if not one.before:
            text = f"These players never take {one.card}, so nothing here shows what it is worth."
        elif one.meets or one in tuning.dropped:
            verdict = "is no cure" if one in tuning.dropped else "was set aside"
            text = (
                f"{patch_text(tuning, one.changes)} {verdict}: {one.card} is then no longer taken "
                f"({one.after:.2g} times a game, down from {one.before:.2g}). A card that nobody "
                "buys or plays makes any price look fair."
            )
        else:
            continue
        notes.setdefault(one.card, text)
    return list(notes.values())[:MOST_RUNNERS_UP]


def _caveats(tuning: Tuning) -> list[str]:
    notes = []
    if doubtful := [subject(tuning.setting, aim.figure) for aim in tuning.doubtful]:
        notes.append(
            f"For {listed(doubtful)}, the interval crosses the edge of what meets the aim. "
            "More games (-n) may settle it."
        )
    if tuning.other_player and missed_at(tuning.aims, tuning.other_player, OTHER_PLAYER_SLACKS):
        notes.append(
            "For a player trained from another seed it misses by more than twice the margin, so "
            "it does not count as met."
        )
    if tuning.best.tally and tuning.best.tally.stalls:
        notes.append(
            f"{Number(tuning.best.tally.unfinished, 'share').value} of these games are "
            "unfinished. A win rate meets its aim only if it would whichever way they went."
        )
    well_played = (one for one in tuning.having("worse") if one.games >= tuning.games)
    on_the_edge = next((one for one in well_played if not missed_at(tuning.aims, one)), None)
    is_fixed = not any(aim.extreme for aim in tuning.aims)
    if on_the_edge and tuning.is_patch and tuning.met and is_fixed:
        notes.append(
            "One patch came close, but too near the edge of the aims to rely on: "
            f"{patch_text(tuning, tuning.changes(on_the_edge))}."
        )
    if tuning.screened:
        notes.append(
            f"Players were adapted to {count(len(tuning.tried), 'point')}, which were "
            f"picked from {tuning.screened:,} by the players of the game as it is."
        )
    if tuning.missed and len(tuning.tried) < tuning.size:
        notes.append("Not every point was tried, so a narrower search may still find a better one.")
    return notes


def _runners_up(tuning: Tuning) -> list[Block]:
    others = tuning.having("tied")
    if not others and not tuning.is_patch and tuning.changes(tuning.best):
        return ["Every other point that was tried is further from the aims, or changes more."]
    opening = f"{count(len(others), 'point')} did as well, as far as the search's games can tell."
    return _points_table(tuning, others, opening)


def _points_table(tuning: Tuning, points: Sequence[Point], opening: str) -> list[Block]:
    measures, names = _measures(tuning), [aim.figure for aim in tuning.aims]
    rows: list[list[Cell]] = [
        [
            patch_text(tuning, tuning.changes(point)),
            *(Brief(point.figure(name), measures[name].unit) for name in names),
            point.games,
        ]
        for point in points[:MOST_RUNNERS_UP]
    ]
    blocks: list[Block] = [opening, DataTable(["Change", *names, "Games"], rows)] if rows else []
    return blocks + ["The rest are in summary.csv with --out."] * (len(points) > len(rows))


def _plot(tuning: Tuning, aim: Aim, stem: str) -> Plot:
    measure = _measures(tuning)[aim.figure]
    measured = Number(tuning.best.figure(aim.figure), measure.unit).value
    title = (
        f"With {patch_text(tuning, tuning.changes(tuning.best))}, "
        f"{subject(tuning.setting, aim.figure)} is {measured}; the aim is {aim_text(aim)}"
    )

    def draw() -> "Chart":
        from reports.charts.tune import patches_chart, search_chart

        if not tuning.is_patch or len(tuning.best.rules) == 1:
            return search_chart(tuning, aim, measure, title)
        return patches_chart(tuning, aim, measure, title)

    return Plot(stem, f"{title}.", draw)
