"""What a search for rules has to say."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.document import Block, Cell, Document, Note, Plot, Section, Table
from reports.documents.sweep import rule_cells, unplayable_blocks, without_varied
from reports.stats.aims import Aim, Tuning
from reports.stats.figures import Measure
from reports.stats.grid import measures_of
from reports.text.phrases import Brief, players_text, rules_text, subject
from reports.text.wording import Number, count, listed

if TYPE_CHECKING:
    from reports.charts.common import Chart

MOST_RUNNERS_UP = 10


def answer(tuning: Tuning) -> str:
    rules, aims = rules_text(tuning.best.rules), "the aim" + "s" * (len(tuning.aims) > 1)
    if tuning.missed:
        tried_all = len(tuning.tried) == tuning.size
        sure = any(aim not in tuning.doubtful for aim in tuning.missed)
        verdict = "cannot be met with these values" if tried_all and sure else "could not be met"
        return f"{aims.capitalize()} {verdict}. The nearest is {rules}"
    if tuning.unchanged:
        return f"The game already meets {aims}, with {rules}"
    return f"{rules} meets {aims}"


def tune_sections(tuning: Tuning) -> list[Section]:
    measures, best = _measures(tuning), tuning.best
    figures: list[list[Cell]] = [
        [name, Number(estimate, measures[name].unit)]
        for name, estimate in best.figures.items()
        if measures[name].telling
    ]
    plots = [
        _plot(tuning, aim, f"search-{number}") for number, aim in enumerate(tuning.aims[1:], 2)
    ]
    return [
        Section("Runners-up", _runners_up(tuning)),
        Section("The other aims", plots, terminal=False),
        Section("Every figure, on fresh deals", [Table(["Figure", "Value"], figures)], False),
        Section(
            "Points that cannot be played",
            unplayable_blocks([point for point, _ in tuning.tried]),
            terminal=False,
        ),
    ]


def tune_document(tuning: Tuning, notes: Sequence[str]) -> Document:
    measures, best = _measures(tuning), tuning.best
    rows: list[list[Cell]] = [
        [
            aim.figure,
            str(aim),
            Number(best.figure(aim.figure), measures[aim.figure].unit),
            "no" if aim in tuning.missed else "yes",
        ]
        for aim in tuning.aims
    ]
    lead: list[Block] = [
        f"It was measured with {players_text(tuning.setting)}, in {count(best.games, 'game')} on "
        "fresh deals that had no part in choosing it.",
        Table(["Figure", "Aim", "Measured", "Met"], rows),
        _plot(tuning, tuning.aims[0], "search"),
        *map(Note, [*_caveats(tuning), *notes]),
    ]
    played = f"{count(tuning.total_games, 'game')} at {count(len(tuning.tried), 'point')}"
    played += f" of {tuning.size:,}" * (len(tuning.tried) < tuning.size)
    sections = tune_sections(tuning)
    document = framed(tuning.setting, f"{answer(tuning)}.", lead, sections, played=played)
    return without_varied(document, tuning.setting, best.rules)


def _measures(tuning: Tuning) -> dict[str, Measure]:
    unknown = {aim.figure: Measure(aim.figure, "number") for aim in tuning.aims}
    return unknown | measures_of([point for point, _ in tuning.tried])


def _caveats(tuning: Tuning) -> list[str]:
    notes = []
    if doubtful := [subject(tuning.setting, aim.figure) for aim in tuning.doubtful]:
        notes.append(
            f"For {listed(doubtful)}, the interval crosses the edge of what meets the aim. "
            "More games (-n) may settle it."
        )
    if tuning.best.tally and tuning.best.tally.stalls:
        notes.append(
            f"{Number(tuning.best.tally.unfinished, 'share').value} of these games are "
            "unfinished. A win rate meets its aim only if it would whichever way they went."
        )
    if tuning.missed and len(tuning.tried) < tuning.size:
        notes.append("Not every point was tried, so a narrower search may still find a better one.")
    return notes


def _runners_up(tuning: Tuning) -> list[Block]:
    others, measures = tuning.runners_up, _measures(tuning)
    if not others:
        return ["Every other point that was tried is clearly further from the aims."]
    names = [aim.figure for aim in tuning.aims]
    rows = [
        [
            *rule_cells(point),
            *(Brief(point.figure(name), measures[name].unit) for name in names),
            point.games,
        ]
        for point in others[:MOST_RUNNERS_UP]
    ]
    blocks: list[Block] = [
        f"{count(len(others), 'point')} could not be told from the best, which was preferred as "
        "the smallest change.",
        Table([*tuning.best.rules, *names, "Games"], rows),
    ]
    return blocks + ["The rest are in summary.csv with --out, and in --json."] * (
        len(others) > len(rows)
    )


def _plot(tuning: Tuning, aim: Aim, stem: str) -> Plot:
    measure = _measures(tuning)[aim.figure]
    measured = Number(tuning.best.figure(aim.figure), measure.unit).value
    title = (
        f"With {rules_text(tuning.best.rules)}, {subject(tuning.setting, aim.figure)} is "
        f"{measured}; the aim is {aim}"
    )

    def draw() -> "Chart":
        from reports.charts.tune import search_chart

        return search_chart(tuning, aim, measure, title)

    return Plot(stem, f"{title}.", draw)
