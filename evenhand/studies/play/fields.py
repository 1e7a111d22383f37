"""A view's fields and cards by name, for any game."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from simulate.model.pieces import InPlay, Supply
from simulate.model.piles import HIDDEN, NO_CARD, NamesCard, Pile
from simulate.model.table import NOBODY, Table
from simulate.model.variant import Variant
from simulate.records.declare import Seats, Seen
from simulate.records.shapes import Items, Keyed, Maybe, Number, Struct, hints_of
from simulate.values import plain

LONGEST_ARRAY = 64
PICTURED_ARRAY = 8  # A game's own picture is taken to show any that is longer.
LONGEST_ORDER = 12  # A taller pile is given by its counts.


class FieldWriter:
    def __init__(self, variant: Variant, seat: int, *, has_picture: bool) -> None:
        self._variant, self._seat = variant, seat
        self._longest = PICTURED_ARRAY if has_picture else LONGEST_ARRAY

    def lines(self, view: Any) -> Iterator[str]:
        """What is on the table, and then what each seat has."""
        own: list[list[str]] = [[] for _ in range(self._variant.seats)]
        for name, shape, _, marks in view._shape.members:
            if name.startswith("_") or name in hints_of(Table):
                continue
            if isinstance(shape, Items) and shape.cls is Seats:
                for seat, item in enumerate(getattr(view, name)):
                    own[seat] += self._named(name, item, shape.item, marks, seat)
            else:
                yield from self._named(name, getattr(view, name), shape, marks, NOBODY)
        for seat, lines in enumerate(own):
            if self._variant.own_decks:
                lists = list(self._variant.lists)
                lines.insert(0, f"{self._variant.list_label}: {lists[view.list_of(seat)]}")
            if lines:
                yield f"Seat {seat}{' (you)' * (seat == self._seat)}"
                yield from (f"  {line}" for line in lines)

    def _named(self, name: str, value: Any, shape: Any, marks: Any, owner: int) -> list[str]:
        """A record gives one line for its numbers, and one for each other field."""
        if not _is_plain_record(shape):
            text = self._text(value, shape, marks, owner)
            return [f"{_spaced(name)}: {text}"] if text else []
        parts = self._parts(value, shape, marks, owner)
        short = ", ".join(_brief(name, text) for name, text, is_short in parts if is_short)
        lines = [short] * bool(short) + [
            f"{name}: {text}" for name, text, short in parts if not short
        ]
        return lines if owner != NOBODY else [f"{_spaced(name)}: {line}" for line in lines]

    def _parts(
        self, record: Any, shape: Any, marks: Any, owner: int
    ) -> list[tuple[str, str, bool]]:
        return [
            (_spaced(name), text, isinstance(inner, Number))
            for name, inner, _, own in shape.members
            if not name.startswith("_")
            and (text := self._text(getattr(record, name), inner, own + marks, owner))
        ]

    def _text(self, value: Any, shape: Any, marks: Any, owner: int) -> str:
        """Nothing for what is empty, or what the seat may not see."""
        cls = getattr(shape, "cls", int)
        if issubclass(cls, Pile):
            return self._pile(value)
        if issubclass(cls, Supply):
            return ", ".join(f"{self._card(card)} {value.count(card)}" for card in value.names())
        if isinstance(shape, Maybe):
            return "" if value is None else self._text(value, shape.item, marks, owner)
        if isinstance(shape, Keyed):
            return self._keyed(value, shape, marks, owner)
        if cls is tuple:
            items = zip(value, shape.members, strict=True)
            texts = [self._text(item, field.shape, marks, owner) for item, field in items]
            return f"({', '.join(texts)})" if any(texts) else ""
        if isinstance(shape, Struct):
            parts = self._parts(value, shape, marks, owner)
            texts = [
                text if name == "card" else _brief(name, text)
                for name, text, _ in parts
                if text not in ("0", "no")
            ]
            return f"({', '.join(texts)})" if texts else ""
        if isinstance(shape, Items):
            if len(value) > self._longest and not issubclass(cls, InPlay):
                return ""
            owners = (
                seat if cls is Seats and owner == NOBODY else owner for seat in range(len(value))
            )
            items = [
                self._text(one, shape.item, marks, by)
                for one, by in zip(value, owners, strict=True)
            ]
            return f"[{' '.join(item or '-' for item in items).rstrip(' -')}]" if any(items) else ""
        seen = next((mark for mark in marks if isinstance(mark, Seen)), Seen.BY_ALL)
        if seen is Seen.BY_NOBODY or (seen is Seen.BY_OWNER and owner != self._seat):
            return ""
        if NamesCard in marks:
            return "" if value == NO_CARD else self._card(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:.4g}" if isinstance(value, float) else str(plain(value))

    def _keyed(self, keys: Any, shape: Keyed, marks: Any, owner: int) -> str:
        texts = [self._text(key, shape.key, (), owner) for key in keys]
        if shape.item:
            values = (self._text(value, shape.item, marks, owner) for value in keys.values())
            texts = [f"{key} {value}" for key, value in zip(texts, values, strict=True) if value]
        return ", ".join(texts)

    def _card(self, card: int) -> str:
        return str(self._variant.rows[card]["name"])

    def _pile(self, pile: Any) -> str:
        seen = [self._card(card) for card in pile if card < HIDDEN]
        if len(seen) > LONGEST_ORDER:
            seen = [f"{name} ×{n}" if n > 1 else name for name, n in Counter(seen).items()]
        unseen = sum(card >= HIDDEN for card in pile)
        return ", ".join([f"{unseen} unseen"] * bool(unseen) + seen)


def _is_plain_record(shape: Any) -> bool:
    return type(shape) is Struct and not issubclass(shape.cls, (Pile, Supply, tuple))


def _brief(name: str, text: str) -> str:
    return name if text == "yes" else f"{name} {text}"


def _spaced(name: str) -> str:
    return name.replace("_", " ")
