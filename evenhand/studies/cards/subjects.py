"""What the rows of the table are about: each card, or each group of cards."""

from reports.stats.cards.strength import Subject
from simulate.decks import Column
from simulate.decks.schema import Row, copies
from simulate.model.variant import Variant
from simulate.values import plain


def subjects_of(variant: Variant, group: bool = True) -> list[Subject]:
    """A card that falls in no group stands alone, and one with no copies is left out."""
    schema, several_decks = variant.game.schema, len(variant.decks) > 1
    columns = [column for column in schema.columns if column.group] if schema and group else []
    dealt = {card: row for card, row in enumerate(variant.rows) if copies(row)}
    members: dict[tuple[str, str | None, int], list[int]] = {}
    for column in columns:
        for card, row in dealt.items():
            if name := _group_name(row, column):
                members.setdefault((name, column.name, variant.deck_of[card]), []).append(card)
    grouped = {card for cards in members.values() for card in cards}
    for card, row in dealt.items():
        if card not in grouped:
            members[str(row["name"]), None, variant.deck_of[card]] = [card]
    return [
        Subject(
            name,
            sum(copies(dealt[card]) for card in cards),
            tuple(cards),
            (variant.decks[deck] or None) if several_decks else None,
            column,
        )
        for (name, column, deck), cards in members.items()
    ]


def _group_name(row: Row, column: Column) -> str | None:
    cell = row.get(column.name)
    if cell is None or (not column.required and cell == plain(column.default)):
        return None
    if isinstance(cell, bool):
        return column.name if cell else f"not {column.name}"
    return cell if isinstance(cell, str) else f"{column.name} {cell}"
