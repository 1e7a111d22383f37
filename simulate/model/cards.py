"""A card as a record, and the schema of the deck's sheet."""

from collections.abc import Mapping
from dataclasses import replace

from simulate.decks import Schema
from simulate.model.card_text import CardText, Language
from simulate.model.columns import Links, columns_of, fields_of, tables_named_by
from simulate.records.declare import Frozen


class GameCard(Frozen):
    """The base of a game's card. Each further field is a column of the deck's sheet."""

    name: str
    count: int

    def check(self) -> None:
        """Raise ValueError if this card makes no sense. The refusal will name its row."""


def schema_of(cls: type[GameCard], language: Language, links: Links) -> Schema:
    """A card that names the rows of tables can be checked only once those have been read."""
    schema = Schema(columns_of(cls, links, {CardText: language.read}))

    def check(row: Mapping[str, object]) -> None:
        card = object.__new__(cls)
        vars(card).update(fields_of(row, schema, {}))
        card.check()

    return schema if tables_named_by(schema) else replace(schema, check=check)
