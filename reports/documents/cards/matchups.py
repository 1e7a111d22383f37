"""The document of `matchups`: which deck beats which. The full review reuses its section."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.stats.cards.matchups import Matchup, MatchupGrid
from reports.stats.estimates import Estimate
from reports.stats.setting import Setting
from reports.text import goals
from reports.text.wording import Number, capital, count, listed, percent

if TYPE_CHECKING:
    from reports.charts.common import Chart

MOST_ROWS = 20


def matchups_document(setting: Setting, grid: MatchupGrid, notes: Sequence[str] = ()) -> Document:
    lead: list[Block] = [
        f"With {grid.players}.{_mix_words(grid)}",
        *map(Note, [*caveats(setting, grid), *notes]),
    ]
    played = count(grid.games, "game") + " for each pair" * (not grid.dealt)
    return framed(
        setting,
        f"{headline(setting, grid)}.",
        lead,
        [matchups_section(setting, grid)],
        played=played,
    )


def number(setting: Setting, result: Estimate) -> Number:
    return Number(result, "change" if setting.for_score else "share")


def does(setting: Setting, result: float) -> str:
    """Such as "wins 60%", or "has an edge of 3 strokes"."""
    if setting.for_score:
        return f"has an edge of {goals.size(setting, result)}"
    return f"wins {percent(result)}"


def headline(setting: Setting, grid: MatchupGrid) -> str:
    if not grid.matches:
        return f"No two values of {grid.label} met"
    if grid.uneven:
        entrant, rival, win, *_ = grid.uneven[0]
        where = "against" if grid.sides == 2 else "at a table with"
        gets = (
            does(setting, win.value) if setting.for_score else f"wins {Number(win, 'share').value}"
        )
        return f"The widest gap: {entrant} {gets} {where} {rival}"
    if all(_verdict(grid, one) == "even" for one in grid.matches):
        return f"Every matchup is within {goals.size(setting, grid.margin)} of even"
    return f"No matchup is shown to be more than {goals.size(setting, grid.margin)} from even"


def _verdict(grid: MatchupGrid, match: Matchup) -> str:
    is_even = grid.even - grid.margin <= match.win.low and match.win.high <= grid.even + grid.margin
    return "uneven" if match.uneven else "even" if is_even else "undecided"


def _mix_words(grid: MatchupGrid) -> str:
    used = [entrant for entrant in grid.field if entrant.mix.value > 0.005]
    if len(used) == 1 and used[0].mix.low > 0.5:
        return f" Nothing beats {used[0].name}, so players who may choose would all bring it."
    if not grid.uneven:
        return ""
    shares = listed([f"{percent(one.mix.value)} {one.name}" for one in used])
    return f" Players who may choose would settle on about {shares}."


def caveats(setting: Setting, grid: MatchupGrid) -> list[str]:
    notes = []
    if grid.unfinished > 0.01:
        counts = "with its scores as they stood" if setting.for_score else "as an even share"
        notes.append(f"{percent(grid.unfinished)} of games were cut off. Each counts {counts}.")
    if lopsided := [one for one in grid.matches if not one.balanced]:
        notes.append(
            f"Some pairs, such as {lopsided[0].entrant} and {lopsided[0].rival}, did not meet in "
            "every order of seats, so their figures hold a seat's edge as well."
        )
    if len(grid.matches) < len(grid.field) * (len(grid.field) - 1):
        notes.append("Some pairs never met. In the mix they count as even.")
    return notes


def matchups_section(setting: Setting, grid: MatchupGrid) -> Section:
    title, label = headline(setting, grid), capital(grid.label)
    what = f"edge in {setting.score_name}" if setting.for_score else "win rate"
    if not grid.matches:
        return Section("Matchups", [])
    field: list[list[Cell]] = [
        [one.name, number(setting, one.win), Number(one.mix, "share", 0)] for one in grid.field
    ]
    rank = {one.name: place for place, one in enumerate(grid.field)}
    shown = [
        one
        for one in sorted(grid.matches, key=lambda one: -one.win.value)
        if grid.sides > 2 or (one.win.value, rank[one.rival]) > (grid.even, rank[one.entrant])
    ]
    matches: list[list[Cell]] = [
        [one.entrant, one.rival, number(setting, one.win), one.games, _verdict(grid, one)]
        for one in shown[:MOST_ROWS]
    ]
    against = "Against" if grid.sides == 2 else "At a table with"
    caption = f"The {MOST_ROWS} widest of {len(shown):,}" * (len(shown) > MOST_ROWS)
    how = (
        "Each order of seats counts alike"
        if grid.dealt
        else "Both orders of seats play the same deals"
    )

    def draw() -> "Chart":
        from reports.charts.matches import matches_plot

        cells = {(rank[one.entrant], rank[one.rival]): one.win for one in grid.matches}
        return matches_plot(title, list(rank), cells, grid.even, against, what * setting.for_score)

    blocks: list[Block] = [
        Plot("matchups", f"{title}. Each {grid.label}'s {what} against each other.", draw),
        DataTable([label, "Against the field", "In the mix"], field, sortable=True),
        DataTable(
            [label, against, capital(what) if setting.for_score else "Wins", "Games", "Verdict"],
            matches,
            caption,
            sortable=True,
        ),
        f"{how}, so a seat's edge is not taken for a {grid.label}'s. The field is the others, in "
        f"equal parts. The mix is the one that no {grid.label} beats."
        + " An edge is how much better it scores than the average at its table."
        * setting.for_score,
    ]
    return Section("Matchups", blocks, summary=f"{title}.")
