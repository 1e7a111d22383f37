"""Which decks may be built, and which they are to beat, checked before anything is played."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from evenhand.plans.plan import Plan
from evenhand.studies.cards.questions import need_cards
from evenhand.studies.cards.variants import lists_of
from reports.text.wording import count
from simulate.decks import MAX_CARDS
from simulate.decks.cards import named
from simulate.decks.grid import as_text
from simulate.decks.schema import Row, copies
from simulate.errors import InputError, unknown
from simulate.model.lists import sources_of
from simulate.values import Between, checked

Pool = str | Sequence[str] | Mapping[str, Any]
"""`column=a,b`, several of which must all hold; the same as a dict; or cards' names."""
MOST_COPIES_WEIGHED = 3000  # The pool's cards times `max_copies`.


class Limits(NamedTuple):
    cards: list[str]
    size: int
    max_copies: int
    field: dict[str, dict[str, int]]
    """The lists to beat."""

    def counts_of(self, cards: Mapping[str, int]) -> tuple[int, ...] | None:
        """A list's copies of each card of the pool, if it is one that may be built."""
        counts = tuple(cards.get(name, 0) for name in self.cards)
        is_legal = sum(counts) == sum(cards.values()) == self.size
        return counts if is_legal and max(counts) <= self.max_copies else None


def limits_of(plan: Plan, size: int | None, max_copies: int | None, pool: Pool | None) -> Limits:
    """By default a deck is as large as the field's largest, and has as many copies as any there."""
    need_cards(plan, "build a deck from")
    if not (lists := lists_of(plan)):
        raise InputError(
            f"The seats of {plan.game.name} bring no decks of their own, so there is none to "
            "build. Give a seat a pile that is an `eh.OwnDeck`, and the game its `lists`."
        )
    rivals = [named(name, lists) or name for name in sources_of(plan.lists or ())]
    field = {name: lists[name] for name in rivals or lists}
    if size is None:
        size = max(sum(cards.values()) for cards in field.values())
    if max_copies is None:
        max_copies = max(max(cards.values()) for cards in field.values())
    size = checked("size", size, int, Between(1, MAX_CARDS))
    max_copies = min(checked("max_copies", max_copies, int, Between(1, MAX_CARDS)), size)
    cards = _pool(plan, pool)
    if len(cards) * max_copies < size:
        raise InputError(
            f"No deck of {count(size, 'card')} can be built: the pool has "
            f"{count(len(cards), 'card')}, which at {max_copies} of each make "
            f"{len(cards) * max_copies:,}. Lower --size, raise --max-copies or widen --pool."
        )
    if len(cards) * max_copies > MOST_COPIES_WEIGHED:
        raise InputError(
            f"The pool's {len(cards):,} cards, at {max_copies} of each, are more than the "
            f"{MOST_COPIES_WEIGHED:,} copies that can be weighed. Narrow --pool."
        )
    return Limits(cards, size, max_copies, field)


def conditions_of(pool: Pool | None) -> list[tuple[str, list[str]]]:
    """Each column, and the values that it may have."""
    if isinstance(pool, Mapping):
        return [(str(column), _values(values)) for column, values in pool.items()]
    texts = list(pool) if isinstance(pool, list | tuple) else [pool] * (pool is not None)
    if not all(isinstance(text, str) for text in texts):
        raise InputError("A pool is given as text, such as faction=grave,neutral.")
    parts = [str(text).partition("=") for text in texts]
    names = [text for text, is_condition, _ in parts if not is_condition]
    found = [(column.strip(), _values(values)) for column, is_so, values in parts if is_so]
    return found + [("name", names)] * bool(names)


def _values(values: object) -> list[str]:
    if isinstance(values, str):
        return [value.strip() for value in values.split(",")]
    return list(map(as_text, values if isinstance(values, Iterable) else [values]))


def _pool(plan: Plan, pool: Pool | None) -> list[str]:
    variant = plan.variant
    rows: Sequence[Row] = variant.rows
    if not (conditions := conditions_of(pool)):
        # Where a column names each card's list, a card that is in none is a token.
        is_listed = [any(counts) for counts in zip(*variant.lists.values(), strict=True)]
        is_open = not isinstance(plan.game.lists, str)
        rows = [
            row
            for row, listed in zip(rows, is_listed, strict=True)
            if listed or (is_open and copies(row))
        ]
    columns = list(dict.fromkeys(column for row in variant.rows for column in row))
    for typed, values in conditions:
        if (column := named(typed, columns)) is None:
            raise unknown("column", typed, columns)
        known = dict.fromkeys(word for row in variant.rows for word in _words(row, column))
        for value in values:
            if named(value, known) is None:
                raise unknown("card" if column == "name" else column, value, filter(None, known))
        wanted = {named(value, known) for value in values}
        rows = [row for row in rows if wanted & {*_words(row, column)}]
    return [str(row["name"]) for row in rows]


def _words(row: Row, column: str) -> list[str]:
    """A cell may name several values, as for a card of two factions."""
    text = as_text(row.get(column))
    return [text] if column == "name" else [word.strip().casefold() for word in text.split(",")]
