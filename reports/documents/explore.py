"""What the sliders of `explore` have to say, while their games are still being played."""

from collections.abc import Sequence

from reports.documents.compare import caveats, difference_row
from reports.documents.document import Block, DataTable, Document, Note
from reports.stats.comparison import Glimpse
from reports.text.goals import share_units
from reports.text.phrases import Brief, players_text
from reports.text.wording import count


def shown_figures(glimpse: Glimpse, chosen: Sequence[str]) -> list[str]:
    measures = glimpse.comparison.measures
    telling = [name for name, measure in measures.items() if measure.telling]
    return [name for name in chosen if name in measures] or telling


def progress_text(glimpse: Glimpse) -> str:
    each = glimpse.comparison.base.rotations
    games, most = glimpse.comparison.deals * each, glimpse.most_deals * each
    return count(games, "game") if glimpse.is_complete else f"{games:,} of {most:,} games so far"


def glimpse_document(glimpse: Glimpse, names: Sequence[str], notes: Sequence[str]) -> Document:
    comparison, setting = glimpse.comparison, glimpse.comparison.base
    if glimpse.changes:
        rows = [difference_row(comparison, name) for name in names]
        table = DataTable(["Figure", "At the start", "Now", "Difference"], rows)
    else:
        shifts, measures = comparison.shifts, comparison.measures
        rows = [[name, Brief(shifts[name].base, measures[name].unit)] for name in names]
        table = DataTable(["Figure", "At the start"], rows)
    waiting = (
        "The players are adapting to these rules. Until then, these are of those who have not."
    )
    lead: list[Block] = [
        *[Note(waiting)] * (not glimpse.is_adapted),
        table,
        f"Played with {players_text(setting)}, from seed {setting.seed}. Intervals are 95%, and a "
        f"difference between shares is in {share_units(setting)}.",
        *map(Note, [*caveats(comparison), *notes]),
    ]
    return Document("", "", "", lead)
