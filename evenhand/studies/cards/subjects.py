"""What the rows of the table are about: each card or group of cards, and whose games count."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.tasks import Batch
from evenhand.plans.plan import Plan
from reports.stats.cards.strength import Subject
from simulate.decks import Column
from simulate.decks.cards import named
from simulate.decks.schema import Row, copies
from simulate.errors import unknown
from simulate.model.variant import Variant
from simulate.values import plain


class Grouping(NamedTuple):
    """Seats by the value of a label. Group 0 is every seat, and group 1 has the first value."""

    name: str | None = None
    number: int = 0
    """Its place among the game's labels."""
    values: Mapping[int, str] = {}

    def groups(self, batch: Batch) -> NDArray[np.int64]:
        """By deal, rotation and seat. With no label, all are 0."""
        groups = np.zeros(
            (len(batch.deals), batch.setting.rotations, batch.setting.seats), np.int64
        )
        for group, value in enumerate(self.values, 1):
            groups[batch.columns.arrays["labels"][self.number].reshape(groups.shape) == value] = (
                group
            )
        return groups

    def masks(self, batch: Batch) -> dict[int, NDArray[np.bool_]]:
        """For each group that has any, which seats are in it."""
        groups = self.groups(batch)
        found = np.unique(groups[groups > 0]).tolist()
        return {0: groups >= 0} | {group: groups == group for group in found}


EVERY_SEAT = Grouping()


def grouping(plan: Plan, label: str | None) -> Grouping:
    if label is None:
        return EVERY_SEAT
    labels = plan.variant.layout.labels
    if (name := named(str(label), labels)) is None:
        raise unknown("label", str(label), labels)
    return Grouping(name, list(labels).index(name), dict(labels[name].values))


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
