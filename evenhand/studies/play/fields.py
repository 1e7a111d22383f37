"""A view's fields and cards by name, for any game."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from evenhand.studies.play.veil import hidden_bytes
from simulate.model.kinds import NamesSeat, things_of
from simulate.model.moves import Move
from simulate.model.naming import move_words, names_of
from simulate.model.pieces import InPlay, Supply
from simulate.model.piles import HIDDEN, NO_CARD, NamesCard, Pile
from simulate.model.table import Table
from simulate.model.variant import Variant
from simulate.records.declare import Seats
from simulate.records.shapes import Items, Keyed, Maybe, Number, PerRow, Struct, hints_of
from simulate.values import plain

LONGEST_ARRAY = 64
PICTURED_ARRAY = 8  # A game's own picture is taken to show any that is longer.
LONGEST_ORDER = 12  # A taller pile is given by its counts.
NOTHING = ("", "0", "no", "nobody")  # Left out where there are many.


class FieldWriter:
    """Its methods take a value, its shape, the marks on its field, and its address in the view."""

    def __init__(self, variant: Variant, seat: int, *, has_picture: bool) -> None:
        self._variant, self._seat = variant, seat
        self._longest = PICTURED_ARRAY if has_picture else LONGEST_ARRAY

    def lines(self, view: Any) -> Iterator[str]:
        """What is on the table, and then what each seat has."""
        self._hidden, self._start = hidden_bytes(self._variant, view, self._seat), view._at
        own: list[list[str]] = [[] for _ in range(self._variant.seats)]
        for name, shape, offset, marks in view._shape.members:
            if name.startswith("_") or name in hints_of(Table):
                continue
            value = getattr(view, name)
            if isinstance(shape, Items) and shape.cls is Seats:
                for seat, (item, at) in enumerate(_items(value)):
                    own[seat] += self._named(name, item, shape.item, marks, at, is_seats=True)
            else:
                yield from self._named(name, value, shape, marks, view._at + offset, is_seats=False)
        for seat, lines in enumerate(own):
            if self._variant.own_decks:
                lists = list(self._variant.lists)
                lines.insert(0, f"{self._variant.list_label}: {lists[view.list_of(seat)]}")
            if lines:
                yield f"Seat {seat}{' (you)' * (seat == self._seat)}"
                yield from (f"  {line}" for line in lines)

    def _named(
        self, name: str, value: Any, shape: Any, marks: Any, at: int, *, is_seats: bool
    ) -> list[str]:
        """A record gives one line for its numbers, and one for each other field."""
        if not _is_plain_record(shape):
            text = self._text(value, shape, marks, at)
            return [f"{_spaced(name)}: {text}"] if text else []
        parts = self._parts(value, shape, marks, at)
        short = ", ".join(_brief(name, text) for name, text, is_short in parts if is_short)
        lines = [short] * bool(short) + [
            f"{name}: {text}" for name, text, short in parts if not short
        ]
        return lines if is_seats else [f"{_spaced(name)}: {line}" for line in lines]

    def _parts(self, record: Any, shape: Any, marks: Any, at: int) -> list[tuple[str, str, bool]]:
        return [
            (_spaced(name), text, isinstance(inner, Number))
            for name, inner, offset, own in shape.members
            if not name.startswith("_")
            and (text := self._text(getattr(record, name), inner, own + marks, at + offset))
        ]

    def _text(self, value: Any, shape: Any, marks: Any, at: int) -> str:
        """Nothing for what is empty, or what the seat may not see."""
        cls = getattr(shape, "cls", int)
        if issubclass(cls, Pile):
            return self._pile(value)
        if issubclass(cls, Supply):
            return ", ".join(f"{self._card(card)} {value.count(card)}" for card in value.names())
        if isinstance(shape, PerRow):
            return self._by_row(value, shape.target, marks)
        if isinstance(shape, Maybe):
            return "" if value is None else self._text(value, shape.item, marks, at)
        if isinstance(shape, Keyed):
            return self._keyed(value, shape, marks, at)
        if cls is tuple:
            fields = zip(value, shape.members, strict=True)
            texts = [self._text(item, one.shape, marks, at + one.offset) for item, one in fields]
            return f"({', '.join(texts)})" if any(texts) else ""
        if cls is Move and things_of(value.kind):
            is_hidden = self._hidden[at - self._start :][: shape.size].any()
            return "" if is_hidden else move_words(self._variant, value)
        if isinstance(shape, Struct):
            texts = [
                text if name == "card" else _brief(name, text)
                for name, text, _ in self._parts(value, shape, marks, at)
                if text not in NOTHING
            ]
            return f"({', '.join(texts)})" if texts else ""
        if isinstance(shape, Items):
            if len(value) > self._longest and not issubclass(cls, InPlay):
                return ""
            return self._sequence(value, shape, marks, at)
        return "" if self._hidden[at - self._start] else self._number(value, marks)

    def _number(self, value: Any, marks: Any) -> str:
        if NamesCard in marks:
            return "" if value == NO_CARD else self._card(value)
        if NamesSeat in marks and type(value) is int:
            return names_of(self._variant, NamesSeat).get(value, str(value))
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:.4g}" if isinstance(value, float) else str(plain(value))

    def _sequence(self, items: Any, shape: Items, marks: Any, at: int) -> str:
        placed = _items(items) if hasattr(items, "_first") else ((item, at) for item in items)
        texts = [self._text(item, shape.item, marks, address) for item, address in placed]
        texts = ["" if text == "nobody" else text for text in texts]
        has_phrases = isinstance(shape.item, Number) and any(" " in text for text in texts)
        joined = (", " if has_phrases else " ").join(text or "-" for text in texts)
        return f"[{joined.rstrip(', -')}]" if any(texts) else ""

    def _by_row(self, items: Any, shape: Any, marks: Any) -> str:
        """An Each, without the rows that have nothing. Rows of one seat or enum go together."""
        texts = {
            name: text
            for name, (item, at) in zip(
                self._variant.names(shape.table), _items(items), strict=True
            )
            if set((text := self._text(item, shape.item, marks, at)).strip("[]").split())
            - {*NOTHING}
        }
        item = shape.item.item if isinstance(shape.item, Maybe) else shape.item
        if not isinstance(item, Number):
            return "; ".join(f"{name} {text}" for name, text in texts.items())
        if not (item.enum or NamesSeat in marks):
            return ", ".join(_brief(name, text) for name, text in texts.items())
        groups = defaultdict[str, list[str]](list)
        for name, text in texts.items():
            groups[text].append(name)
        return "; ".join(f"{text} ({', '.join(names)})" for text, names in sorted(groups.items()))

    def _keyed(self, keys: Any, shape: Keyed, marks: Any, at: int) -> str:
        if self._hidden[at - self._start :][: shape.size].any():
            return ""
        texts = [self._text(key, shape.key, () if shape.item else marks, at) for key in keys]
        if shape.item:
            values = (self._text(value, shape.item, marks, at) for value in keys.values())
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


def _items(items: Any) -> Iterator[tuple[Any, int]]:
    """Each item of a live sequence, and its address."""
    size = items._shape.item.size
    return ((item, items._first + place * size) for place, item in enumerate(items))


def _is_plain_record(shape: Any) -> bool:
    return type(shape) is Struct and not issubclass(shape.cls, (Pile, Supply, tuple))


def _brief(name: str, text: str) -> str:
    return name if text == "yes" else f"{name} {text}"


def _spaced(name: str) -> str:
    return name.replace("_", " ")
