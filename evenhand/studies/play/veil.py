"""A view that a game's own functions can read as if it were a whole state.

Whatever the view hides is answered through `Paths`: a card, a member of an enum or a truth is
each of its values in turn, and any other number is an `Unknown`.
"""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType, MethodType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.studies.play.unknown import Paths, Unknown
from simulate.model.layout import Place
from simulate.model.piles import HIDDEN, NO_CARD, NamesCard, Pile
from simulate.model.table import Table
from simulate.model.variant import Variant
from simulate.records.declare import List
from simulate.records.shapes import EachItems, Items, Maybe, Number, RowNumber, Struct, hints_of

Mask = NDArray[np.bool_]
READS_EVERY_SLOT = ("index", "sort")


def hidden_bytes(variant: Variant, view: Any, seat: int) -> Mask:
    """Which bytes of a view's fields are blanked out, by a mark or by the game's `hide`."""
    hidden = np.zeros(len(view._block.bytes), bool)
    for place in variant.layout.secrets:
        is_seen = place.seen_by >> seat & 1 or view._also_seen & variant.layout.seen_if_bit(place)
        if not is_seen and is_games(place):
            hidden[place.offset : place.offset + place.shape.size] = True
    if variant.game.hide:
        scratch = variant.new_state()
        for place in filter(is_games, variant.layout.places):
            for step in (1, -1):
                with suppress(Exception):  # The changed view may make no sense to `hide`.
                    _mark_blanked(variant, view, seat, place, step, scratch, hidden)
    return hidden


def is_games(place: Place) -> bool:
    """Whether it is one of the game's own fields, and not one that every table has."""
    return place.path.partition(".")[0] not in hints_of(Table)


def _mark_blanked(
    variant: Variant, view: Any, seat: int, place: Place, step: int, scratch: Any, hidden: Mask
) -> None:
    """Change the numbers of a place. Those that `hide` puts back are the ones that it blanks."""
    number = place.shape
    while isinstance(number, Items):
        number = number.item
    if not (isinstance(number, Number) and variant.game.hide):
        return
    span = slice(place.offset, place.offset + place.shape.size)
    scratch._block.bytes[:] = view._block.bytes
    shown, changed = (np.frombuffer(one._block.bytes[span], number.code) for one in (view, scratch))
    changed[:] = ~shown if number.code == "?" else shown + np.array(step).astype(shown.dtype)
    variant.game.hide(scratch, variant.rules, seat)
    hidden[span] |= (changed == shown).repeat(number.size)


class Veil:
    """A copy of a view. `fresh()` gives it for one path, which may also make moves on it."""

    def __init__(self, variant: Variant, view: Any, hidden: Mask, paths: Paths) -> None:
        self.variant, self.view, self.copy = variant, view, variant.new_state()
        self.paths, self.unknown = paths, Unknown(paths)
        self._hidden, self._watched = hidden, hidden.copy()
        for pile in variant.layout.piles:
            self._watched[pile.offset] = True
        self._cards = np.zeros_like(hidden)
        for place in variant.layout.places:
            self._cards[place.offset : place.offset + place.shape.size] = NamesCard in place.marks
        self._answers: dict[tuple[int, object], Any] = {}

    def fresh(self) -> Any:
        self.copy._block.bytes[:] = self.view._block.bytes
        self.copy._pools._tracked = 0  # Nobody is shown a view of it.
        self._answers = {}
        return _Veiled(self.copy, self)

    def cover(self, value: Any, shape: Any, address: int) -> Any:
        """What may be told of the value that was read at this address."""
        mask = self._hidden
        if hasattr(value, "_at"):
            shape, address, mask = value._shape, value._at, self._watched
        at = address - self.copy._at
        # The shape of an Each does not say how many items it has.
        size = shape.size + (len(value) * shape.item.size if isinstance(shape, EachItems) else 0)
        if not mask[at : at + size].any():
            return value
        if (at, shape) not in self._answers:
            self._answers[at, shape] = self._answer(value, shape, at)
        return self._answers[at, shape]

    def _answer(self, value: Any, shape: Any, at: int) -> Any:
        if isinstance(shape, Items):
            has_hidden_length = issubclass(shape.cls, List) and self._hidden[at]
            is_live = hasattr(value, "_at")
            return _Veiled(value, self) if is_live and not has_hidden_length else self.unknown
        if type(shape) is Struct and hasattr(value, "_at"):
            return _Veiled(value, self)
        if isinstance(shape, RowNumber):
            return self.paths.choose(self.copy._block.rows[shape.table])
        if isinstance(shape, Number) and (shape.enum or shape.code == "?"):
            return self.paths.choose(list(shape.enum or (False, True)))
        if isinstance(shape, Number) and self._cards[at]:
            return self.paths.choose([*range(len(self.variant.rows)), NO_CARD])
        if isinstance(shape, Maybe) and self.paths.choose((True, False)):
            return None
        return self._answer(value, shape.item, at) if isinstance(shape, Maybe) else self.unknown

    def face_of(self, card: int) -> int:
        return self.paths.choose(range(len(self.variant.rows))) if card >= HIDDEN else card

    def owned(self, seat: int, card: int) -> Any:
        """A view counts only the copies that are known, which may not be all."""
        piles = zip(self.variant.layout.piles, self.variant.piles(self.copy), strict=True)
        if (key := (seat, "owned")) not in self._answers:
            known = sum(self.copy.owned(seat, one) for one in range(len(self.variant.rows)))
            self._answers[key] = known == sum(len(pile) for at, pile in piles if at.owner == seat)
        return self.copy.owned(seat, card) if self._answers[key] else self.unknown

    def in_box(self, card: int) -> Any:
        """A view counts the box together with the unseen cards that may have come from it."""
        is_open = all(one < HIDDEN for pile in self.variant.piles(self.copy) for one in pile)
        return self.copy.in_box(card) if is_open else self.unknown

    def part(self, shape: Any, address: int) -> Any:
        """As `Block.part`, by which a paused game finds the records that its locals name."""
        return self.cover(self.copy._block.part(shape, address), shape, address)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.copy._block, name)


class _Veiled:
    """Stands for a record, a pile or a sequence that holds something hidden."""

    _live: Any
    _veil: Veil

    def __init__(self, live: Any, veil: Veil) -> None:
        vars(self).update(_live=live, _veil=veil, _block=veil)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return type(self._live)

    def __getattr__(self, name: str) -> Any:
        live, veil = self._live, self._veil
        if field := getattr(live._shape, "fields", {}).get(name):
            return veil.cover(getattr(live, name), field.shape, live._at + field.offset)
        member = inspect.getattr_static(live._shape.cls, name, None)
        if member in (Table.owned, Table.in_box):
            return getattr(veil, name)
        if isinstance(live, Pile) and name in READS_EVERY_SLOT:
            list(self)
        if isinstance(member, property) and member.fget:
            return member.fget(self)
        if not isinstance(member, FunctionType):
            return getattr(live, name)
        if member in (Table.draw, Table.move_slot, Table.play_slot):
            return lambda *given, **named: veil.face_of(member(self, *given, **named))
        return MethodType(member, self)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._live, name, value)
        if field := self._live._shape.fields.get(name):
            self._forget(self._live._at + field.offset, field.shape)

    def __setitem__(self, index: int, value: Any) -> None:
        self._live[index] = value
        self._forget(self._address(index), self._live._shape.item)

    def _forget(self, address: int, shape: Any) -> None:
        self._veil._answers.pop((address - self._veil.copy._at, shape), None)

    def _address(self, index: int) -> int:
        return int(self._live._first + range(len(self))[index] * self._live._shape.item.size)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        live, index = self._live, range(len(self))[index]
        if isinstance(live, Pile):
            live._cards()[index] = self._veil.face_of(live[index])
            return live[index]
        return self._veil.cover(live[index], live._shape.item, self._address(index))

    def __iter__(self) -> Iterator[Any]:
        return (self[place] for place in range(len(self)) if place < len(self))

    def __len__(self) -> int:
        return len(self._live)

    def __bool__(self) -> bool:
        return bool(self._live)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, list) or (isinstance(other, _Veiled) and self._is_sequence()):
            return list(self) == list(other)
        return self._live is getattr(other, "_live", other)

    def __hash__(self) -> int:
        return id(self._live)

    def _is_sequence(self) -> bool:
        return hasattr(self._live, "__len__")

    def __repr__(self) -> str:
        if self._is_sequence():
            return repr(list(self))
        names = [name for name in self._live._shape.fields if not name.startswith("_")]
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self._live).__name__}({fields})"
