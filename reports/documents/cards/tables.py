"""Tables and plots with a row for each card."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from reports.documents.document import Cell, DataTable, Plot
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.setting import Setting
from reports.text import cards as findings
from reports.text.wording import Number, Unit, capital, spaced

if TYPE_CHECKING:
    from reports.charts.common import Chart

T = TypeVar("T")
MOST_ROWS = 30
Columns = dict[str, tuple[str, Unit | None]]
"""By heading: a figure and its unit, or a field of the row."""


def value_columns(setting: Setting, found: Strengths) -> Columns:
    columns: Columns = {
        capital(name): (name, None) for name in found.extras if name in ("deck", "group")
    }
    columns["Copies"] = ("count", None)
    heading = "Value" if "bought" in found.extras else "Draw value"
    columns[heading] = ("worth", findings.unit_of(found))
    if found.measure == "win" and setting.cooperative and found.has("draw_score"):
        columns[f"In {setting.score_name}"] = ("draw_score", "change")
    if found.has("draw_seconds"):
        columns["In seconds of play"] = ("draw_seconds", "change")
    return columns | {"Flag": ("flags", None)}


def card_table(
    rows: Sequence[CardRow], columns: Any, caption: str = "", setting: Setting | None = None
) -> DataTable:
    """With a `setting`, a page also shows the columns of its sheet."""

    def cell(row: CardRow, name: str, unit: Unit | None) -> Cell:
        if unit is None:
            value: Cell = ", ".join(row.flags) if name == "flags" else getattr(row, name)
            return value
        return Number(row.worth if name == "worth" else row[name], unit)

    sheet = {card["name"]: card for card in (setting and setting.deck) or ()}
    cards = [{} if row.group else sheet.get(row.name, {}) for row in rows]
    filled = dict.fromkeys(name for card in cards for name in card if card[name] not in (None, ""))
    own = {capital(spaced(name)): name for name in filled if name not in ("name", "count", "deck")}
    own = {heading: name for heading, name in own.items() if heading not in ("Card", *columns)}
    cells = [
        [
            row.name,
            *(cell(row, *column) for column in columns.values()),
            *map(card.get, own.values()),
        ]
        for row, card in zip(rows, cards, strict=True)
    ]
    return DataTable(["Card", *columns, *own], cells, caption, sortable=True, page_only=list(own))


def worth_of(found: Strengths, row: CardRow) -> Number:
    return Number(row.worth, findings.unit_of(found))


def axis_of(setting: Setting, found: Strengths) -> str:
    value = "Value" if "bought" in found.extras else "Draw value"
    return f"{value}, in {findings.unit_words(setting, found)}"


def ends(rows: Sequence[T], most: int = MOST_ROWS) -> Sequence[T]:
    return rows if len(rows) <= most else [*rows[: most // 2], *rows[-(most // 2) :]]


def plot(name: str, title: str, about: str, drawer: str, *parts: Any) -> Plot:
    def draw() -> "Chart":
        from reports.charts import cards as card_charts

        chart: Chart = getattr(card_charts, drawer)(title, *parts)
        return chart

    return Plot(name, f"{title}. {about}.", draw)
