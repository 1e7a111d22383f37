"""The basic cards of a deck-builder, which every plan needs and which are therefore no finding."""

from collections.abc import Mapping
from typing import Any

from reports.review.evidence import Evidence

Cells = Mapping[str, Any]


def basic_cards(evidence: Evidence) -> set[str]:
    """Where cards are bought: those that seats start with, and the same with other numbers.

    One that is as good on the sheet as a dearer card of its sort is not basic, but a bargain.
    """
    cards = evidence.cards
    if cards is None or not any(row.bought for row in cards.strengths.rows):
        return set()
    rows, column = cards.strengths.rows, cards.price_column or ""
    sheet = {card["name"]: card for card in evidence.setting.deck or ()}
    cells = {
        name: {
            key: cell for key, cell in card.items() if cell and key not in ("name", "count", column)
        }
        for name, card in sheet.items()
    }
    starting = {row.name for row in rows if row.starting}
    firsts = [cells[name] for name in starting if name in cells]

    def is_bargain(name: str) -> bool:
        return any(
            _is_like(cells[name], other) and _is_as_large(cells[name], other)
            for rival, other in cells.items()
            if (sheet[rival].get(column) or 0) > (sheet[name].get(column) or 0)
        )

    return starting | {
        row.name
        for row in rows
        for first in firsts
        if (own := cells.get(row.name, {})).keys() == first.keys()
        and _numbers(own)
        and (row.flag == "never taken" or (_is_like(own, first) and not is_bargain(row.name)))
    }


def _numbers(cells: Cells) -> list[str]:
    return [key for key, cell in cells.items() if type(cell) in (int, float)]


def _is_like(one: Cells, other: Cells) -> bool:
    """Whether they fill the same columns, and differ only in numbers."""
    words = one.keys() - _numbers(one)
    return one.keys() == other.keys() and all(one[key] == other[key] for key in words)


def _is_as_large(one: Cells, other: Cells) -> bool:
    return all(one[key] >= other[key] for key in _numbers(one))
