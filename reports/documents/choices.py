"""The document of `choices`. The review reuses its sections."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from reports.documents.background import framed
from reports.documents.cards.prices import pairs_section, prices_section
from reports.documents.cards.tables import MOST_ROWS, axis_of, plot, worth_of
from reports.documents.document import Block, Cell, DataTable, Document, Note, Plot, Section
from reports.stats.boards import Drawing
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.setting import Setting
from reports.text import cards as words
from reports.text.wording import Number, count, percent, spaced

if TYPE_CHECKING:
    from reports.charts.common import Chart

PLOTS = ("board", "choices", "prices", "pairs")
TITLE = "What each option is worth"
MOST_PLOTTED = 16


def choices_document(setting: Setting, found: Strengths, notes: Sequence[str]) -> Document:
    asked = [prices_section(found), pairs_section(setting, found)]
    first, *others = [*(one.summary for one in asked if one.blocks), f"{headline(setting, found)}."]
    lead: list[Block] = [" ".join([*others, *summary(setting, found)]), *map(Note, notes)]
    sections = [*asked, *choices_sections(setting, found)]
    return framed(setting, first, lead, sections, played=count(found.games, "game"))


def headline(setting: Setting, found: Strengths) -> str:
    if not found.rows:
        return "No seat ever had a choice to make"
    if not (strong := found.flagged("strong")):
        return "No option is shown to be too strong beside its like"
    worth = f"{worth_of(found, strong[0]).value} {words.unit_words(setting, found)}"
    return f"{strong[0].name} is too strong: being able to take it is worth {worth}"


def summary(setting: Setting, found: Strengths) -> Iterator[str]:
    yield (
        f"With {found.players}. An option's value is what {words.who(setting)} loses when barred "
        "from it, in the games in which it is on offer."
    )
    if strong := found.flagged("strong"):
        yield f"Too strong beside its like: {words.named(strong)}."
    if useless := found.flagged("never worth it"):
        yield f"Never worth taking: {words.named(useless)}."
    if missed := [row for row in found.flagged("never taken") if row["forced"].low > found.margin]:
        yield f"These players overlook {words.named(missed)}: they gain when made to take it."


def choices_sections(setting: Setting, found: Strengths) -> list[Section]:
    if not found.rows:
        return []
    title, shown = headline(setting, found), found.rows[:MOST_ROWS]
    blocks: list[Block] = list(board_plots(setting, found))
    if known := [row for row in found.rows if row.worth.known][:MOST_PLOTTED]:
        about = "; ".join(f"{row.name}: {worth_of(found, row)}" for row in known)
        axis = axis_of(setting, found)
        blocks.append(plot("choices", title, about, "ranked_plot", known, axis, found))
    caption = f"The {MOST_ROWS} strongest of {len(found.rows):,}" * (len(found.rows) > MOST_ROWS)
    blocks.append(_table(found, shown, caption))
    if any(row.worth.known and not row.confirmed for row in shown):
        blocks.append(
            f"A value marked * is from the screen, by {found.screener}, who did not adapt to being "
            "barred, so it may read too high. Confirm one with --only."
        )
    blocks.append(
        "Taken is of the seats that were offered it, and Turn is when they first took it. What "
        "every plan needs is worth much and is no flaw. An option is flagged strong only if seats "
        "choose it over its like, and it is surely worth more than nearly all of them."
    )
    every = [_table(found, found.rows, "")] * (len(found.rows) > MOST_ROWS)
    return [Section(TITLE, blocks), Section("Every option", every, terminal=False)]


def _table(found: Strengths, rows: Sequence[CardRow], caption: str) -> DataTable:
    def share(row: CardRow, figure: str) -> Cell:
        return Number(row[figure], "share")

    cells: list[list[Cell]] = [
        [
            f"{spaced(row.kind)} {row.subject}".strip() + " *" * (row.worth.known > row.confirmed),
            worth_of(found, row),
            *(percent(round(row[figure].value, 2)) for figure in ("offered", "taken")),
            round(row["first_turn"].value) if row["first_turn"].known else None,
            row.flag,
            share(row, "at_first_chance"),
            Number(row["times"]),
        ]
        for row in rows
    ]
    more = ["At the first chance", "Times a game"]
    columns = ["Option", "Value", "Offered", "Taken", "Turn", "Flag", *more]
    return DataTable(columns, cells, caption, sortable=True, page_only=more)


def board_plots(setting: Setting, found: Strengths, name: str = "board") -> Iterator[Plot]:
    """The first map that any option with a value lies on, coloured by the values."""
    worths: dict[tuple[str, str], CardRow] = {}
    for row in (row for row in found.rows if row.worth.known):
        worths.setdefault((row.table, row.subject), row)
    for board in found.boards:
        if on_it := [row for row in worths.values() if row.table in board.tables]:
            best = next((row for row in on_it if row.too_strong), on_it[0])
            title = (
                f"{best.subject} is {'too strong' if best.too_strong else 'worth most on the map'}"
            )
            about = "; ".join(f"{row.name}: {worth_of(found, row)}" for row in on_it[:MOST_PLOTTED])

            def draw(board: Drawing = board, title: str = title) -> "Chart":
                from reports.charts.board import Shading, board_chart

                shadings = []
                for table, names in zip(
                    board.tables, (board.names, board.link_names), strict=False
                ):
                    rows = {at: worths.get((table, one)) for at, one in enumerate(names)}
                    values = {at: round(row.worth.value, 2) for at, row in rows.items() if row}
                    label = f"{spaced(table).capitalize()}: {axis_of(setting, found).lower()}"
                    shadings.append(
                        Shading(values, label, words.unit_of(found)) if values else None
                    )
                return board_chart(title, board, *shadings)

            yield Plot(name, f"{title}. {about}.", draw)
            return
