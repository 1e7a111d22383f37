"""Kinds of move that say what they name: `HINT = names(seat=SeatNumber, colour=Colour)`.

Calling such a kind makes a `Move`, and the move gives each thing back by its name. Both are small
functions that are written here as source, so that Python and the compiler run the same code.
"""

import hashlib
import keyword
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from pathlib import Path
from types import GenericAlias
from typing import Annotated, Any, Self, get_args, get_origin

from simulate.errors import InputError, suggest
from simulate.model import packing
from simulate.model.moves import MOST_MOVES, Move
from simulate.model.packing import AMOUNT, BOTH, CARD, FIELD_BITS, TARGET, Slot
from simulate.model.piles import NO_CARD, NamesCard
from simulate.records.declare import Frozen
from simulate.records.raw import whole
from simulate.records.shapes import shape_of
from simulate.records.typed import as_shape

MOST_THINGS = 5
BITS_BESIDE_LIST = 12
FIELDS = {"card": CARD, "target": TARGET, "amount": AMOUNT}


class NamesSeat:
    """Marks a number that is a seat, or NOBODY."""


SeatNumber = Annotated[int, NamesSeat]


@dataclass(frozen=True)
class Thing:
    """One of the things that a kind of move names."""

    name: str
    of: type
    """A table's class, an enum, NamesSeat, NamesCard or int."""
    is_list: bool = False
    slot: Slot = Slot(CARD)  # noqa: RUF009 (a tuple)

    @property
    def fields(self) -> set[str]:
        """The fields of a move that hold it."""
        field = self.slot.field
        return {"target", "amount"} if field == BOTH else {list(FIELDS)[field]}

    @property
    def has_own_type(self) -> bool:
        """Whether it is read as a row or an enum's member, and not as a plain number."""
        return issubclass(self.of, int) and self.of is not int


@dataclass(frozen=True)
class Names:
    things: tuple[Thing, ...]


def names(**things: Any) -> Any:
    """What a kind of move names: a component, an enum, a card, a seat, an int, or a list of one."""
    if len(things) > MOST_THINGS:
        raise InputError(f"A kind of move names at most {MOST_THINGS} things, not {len(things)}.")
    return Names(_placed([_thing(name, hint) for name, hint in things.items()]))


def _thing(name: str, hint: Any) -> Thing:
    is_list = get_origin(hint) is list
    of = get_args(hint)[0] if is_list else hint
    if get_origin(of) is Annotated:
        marks = get_args(of)
        of = next((mark for mark in (NamesCard, NamesSeat) if mark in marks), marks[0])
    if isinstance(of, type) and issubclass(
        of, Frozen
    ):  # A GameCard, which cannot be imported here.
        of = NamesCard
    if not (of in (NamesCard, NamesSeat) or (isinstance(of, type) and issubclass(of, int))):
        raise InputError(
            f"A move's `{name}` cannot be a {getattr(of, '__name__', of)}. Use a Component class, "
            "an IntEnum, a card's class, SeatNumber, int or bool, or a list, as in list[Gem]."
        )
    allowed = (NamesCard,) if name == "card" else (int, NamesSeat)
    is_field = name in FIELDS and of in allowed and not is_list
    if (hasattr(Move, name) and not is_field) or keyword.iskeyword(name) or name.startswith("_"):
        other = "copies" if name == "count" else f"{name.strip('_')}_chosen"
        raise InputError(
            f"`names({name}=...)` cannot be used, as every move has a `{name}` of its own. "
            f"Give it another name, such as `{other}`."
        )
    return Thing(name, of, is_list)


def _placed(things: list[Thing]) -> tuple[Thing, ...]:
    """Give each thing a slot: a whole field where there are enough, and otherwise some bits."""
    slots = {one.name: Slot(FIELDS[one.name]) for one in things if one.name in FIELDS}
    cards = [one for one in things if one.of is NamesCard and not one.is_list]
    if cards and "card" not in slots:
        slots[cards[0].name] = Slot(CARD)
    rest = [one for one in things if one.name not in slots]
    free = [field for field in (TARGET, AMOUNT) if Slot(field) not in slots.values()]
    lists = sum(one.is_list for one in rest)
    if not lists and len(rest) <= len(free):
        slots |= {one.name: Slot(field) for one, field in zip(rest, free, strict=False)}
    else:
        room, singles, shift = FIELD_BITS * len(free), len(rest) - lists, 0
        single = BITS_BESIDE_LIST if lists else room // singles
        for one in rest:
            bits = (room - single * singles) // lists if one.is_list else single
            if bits < BITS_BESIDE_LIST:
                raise InputError(
                    f"A move has no room for {', '.join(one.name for one in things)}: ask for them "
                    "in two choices. Those called `target` and `amount` take the most room."
                )
            members: Any = one.of if issubclass(one.of, IntEnum) else ()
            low = int(min([0, *members])) if one.is_list else -(1 << bits - 1)
            slots[one.name] = Slot(BOTH if free[1:] else free[0], bits, shift, low, one.is_list)
            shift += bits
    return tuple(replace(one, slot=slots[one.name]) for one in things)


class Kinds(IntEnum):
    """The base of a game's kinds of move. Each is `names(...)`, and they are numbered in order."""

    def __new__(cls, given: Names | int) -> Self:
        # Kept on the class, as a member loses its attributes on the way to another process.
        known = dict(vars(cls).get("__things__", {}))
        number = given if isinstance(given, int) else max(known, default=-1) + 1
        if not isinstance(given, Names | int) or number in known:
            raise InputError(
                f"Write each kind of {cls.__name__} as `PASS = names()` or `CLAIM = "
                f"names(route=Route)`, not as {given!r}."
            )
        known[number] = given.things if isinstance(given, Names) else ()
        types: dict[str, object] = {}
        for one in (one for things in known.values() for one in things):
            if types.setdefault(one.name, (one.of, one.is_list)) != (one.of, one.is_list):
                raise InputError(
                    f"Two kinds of {cls.__name__} name a `{one.name}`, of different types: give "
                    "one another name."
                )
        cls.__things__ = known
        member = int.__new__(cls, number)
        member._value_ = number
        return member

    @staticmethod
    def _generate_next_value_(*_: Any) -> Any:
        return names()

    def __call__(self, /, *things: Any, **by_name: Any) -> Move:
        """The move of this kind that names these things."""
        given = (*things, *by_name.values())
        return _maker(type(self), self, tuple(map(type, given)), tuple(by_name))(self, *given)

    def any_of(self, items: Iterable[int], fewest: int = 0, most: int = MOST_MOVES) -> list[Move]:
        """Each different move of this kind that names `fewest` to `most` of the items."""
        return _lister(type(self))(self, items, fewest, most)

    def _read(self, move: Move, name: str) -> Any:
        return _reader(type(self), name)(move)

    # What the compiler asks for. It knows a kind's class, but not which member it is.
    @classmethod
    def _compiled_call(cls, types: tuple[type, ...], keywords: tuple[str, ...]) -> Any:
        makers = {}
        for kind in cls:
            try:
                makers[kind] = _maker(cls, kind, types, keywords)
            except TypeError:
                continue
        given = "".join(f", given_{place}" for place in range(len(types)))
        return _by_kind("kind", f"kind{given}", makers, "TypeError") if makers else None

    @classmethod
    def _compiled_attribute(cls, name: str, of_move: bool) -> Any:
        if of_move:
            is_named = any(one.name == name for kind in cls for one in things_of(kind))
            return _reader(cls, name) if is_named and name not in FIELDS else None
        return _lister(cls) if name == "any_of" else None

    @classmethod
    def _compiled_parts(cls) -> list[object]:
        """All that decides the code of the two methods above."""
        things = [[*vars(one).values()] for kind in cls for one in things_of(kind)]
        return [things, _SCOPE, _SOURCE]


def things_of(kind: int) -> tuple[Thing, ...]:
    """What a kind of move names. A member of a plain IntEnum declares nothing."""
    return getattr(type(kind), "__things__", {}).get(int(kind), ())  # type: ignore[no-any-return]


def written(kind: Any) -> str:
    """How a move of this kind is made: "Kind.HINT(seat, colour)"."""
    return f"{type(kind).__name__}.{kind.name}({', '.join(one.name for one in things_of(kind))})"


def hint_of(kinds: type[IntEnum], name: str) -> Any:
    """The annotation of what a move gives by this name. None if no kind names such a thing."""
    for one in (one for kind in kinds for one in things_of(kind) if one.name == name):
        item = one.of if one.has_own_type else int
        return GenericAlias(list, item) if one.is_list else item
    return None


_SOURCE = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()
_SCOPE = {
    "Move": Move,
    "whole": whole,
    "as_shape": as_shape,
    "number_in": packing.number_in,
    "numbers_in": packing.numbers_in,
    "packed_number": packing.packed_number,
    "packed_list": packing.packed_list,
    "packed_selections": packing.packed_selections,
}


def _function(parameters: str, lines: Sequence[str], scope: Mapping[str, object]) -> Any:
    scope = {**_SCOPE, **scope, "__name__": __name__}
    source = "\n    ".join([f"def function({parameters}):", *lines])
    exec(compile(source, "<evenhand moves>", "exec"), scope)
    return scope["function"]


def _by_kind(kind: str, parameters: str, functions: Mapping[Any, Any], error: str) -> Any:
    """A function that hands its arguments on to the one for its kind of move."""
    arguments = ", ".join(part.partition("=")[0] for part in parameters.split(", "))
    lines = [f"if {kind} == {one:d}: return for_{one:d}({arguments})" for one in functions]
    scope = {f"for_{one:d}": function for one, function in functions.items()}
    return _function(parameters, [*lines, f"raise {error}"], scope)


def _move_from(fields: Mapping[int, str]) -> str:
    """The code for a move, from the code for some of its fields."""
    if BOTH in fields:
        halves = {TARGET: f"& {(1 << FIELD_BITS) - 1}", AMOUNT: f">> {FIELD_BITS}"}
        fields = {**fields, **{half: f"{fields[BOTH]} {cut}" for half, cut in halves.items()}}
    card, target, amount = fields.get(CARD, NO_CARD), fields.get(TARGET, 0), fields.get(AMOUNT, 0)
    return f"Move(kind, {card}, {target}, {amount})"


@cache
def _maker(
    cls: type[Kinds], kind: Kinds, types: tuple[type, ...], keywords: tuple[str, ...]
) -> Callable[..., Move]:
    """The function of a kind and arguments of these types, the last of which came by keyword."""
    things, first_keyword = things_of(kind), len(types) - len(keywords)
    given = [*(one.name for one in things[:first_keyword]), *keywords]
    if len(given) < len(types) or sorted(given) != sorted(one.name for one in things):
        raise TypeError(f"this kind of move is written {written(kind)}")
    parts: dict[int, list[str]] = {}
    for one in things:
        place, slot = given.index(one.name), one.slot
        _refuse_wrong_type(f"{cls.__name__}.{kind.name}", one, types[place])
        pack = "packed_list" if one.is_list else "packed_number"
        code = (
            f"{pack}(given_{place}, slot_{one.name})" if slot.bits else f"whole(given_{place}) + 0"
        )
        parts.setdefault(slot.field, []).append("0" if types[place] is Nothing else code)
    lines = [f"field_{field} = {' | '.join(codes)}" for field, codes in parts.items()]
    lines.append(f"return {_move_from({field: f'field_{field}' for field in parts})}")
    parameters = "".join(f", given_{place}" for place in range(len(types)))
    return _function(f"kind{parameters}", lines, {f"slot_{one.name}": one.slot for one in things})  # type: ignore[no-any-return]


Nothing = type(None)  # How the compiler speaks of an empty tuple.


def _refuse_wrong_type(kind: str, thing: Thing, given: type) -> None:
    if thing.is_list:
        fits = given is Nothing or (issubclass(given, Sized) and not issubclass(given, Mapping))
    elif issubclass(given, int):
        fits = given in (int, bool, thing.of) or thing.of is int
    else:
        fits = hasattr(given, "__index__")
    if not fits:
        nouns: dict[object, str] = {NamesSeat: "seat's number", NamesCard: "card"}
        one = nouns.get(thing.of, thing.of.__name__)
        wanted = "a list or a tuple" if thing.is_list else f"one {one}"
        raise TypeError(f"the `{thing.name}` of {kind} is {wanted}, not a {given.__name__}")


@cache
def _lister(cls: type[Kinds]) -> Callable[..., list[Move]]:
    listers = {}
    for kind in cls:
        if len(things := things_of(kind)) == 1 and things[0].is_list:
            codes = "packed_selections(items, fewest, most, slot)"
            line = f"return [{_move_from({BOTH: 'code'})} for code in {codes}]"
            listers[kind] = _function("kind, items, fewest, most", [line], {"slot": things[0].slot})
    error = "TypeError('any_of is for a kind of move that names one list, and nothing else')"
    return _by_kind("kind", f"kind, items, fewest=0, most={MOST_MOVES}", listers, error)  # type: ignore[no-any-return]


def _card_check(kind: Kinds) -> list[str]:
    """`moves.add(kind, route)` puts the route in `card`, and would be read back as the first."""
    if any(one.slot.field == CARD for one in things_of(kind)):
        return []
    cause = (
        f"this move was given a card, but its kind names none: make it by calling {written(kind)}"
    )
    return [f"if move.card != {NO_CARD}: raise ValueError({cause!r})"]


@cache
def _reader(cls: type[Kinds], name: str) -> Callable[[Move], Any]:
    readers = {}
    for kind in cls:
        for one in things_of(kind):
            if one.name == name:
                code = "numbers_in(move, slot)" if one.is_list else "number_in(move, slot)"
                if one.has_own_type:
                    typed = "as_shape({}, shape)"
                    code = (
                        f"[{typed.format('one')} for one in {code}]"
                        if one.is_list
                        else typed.format(code)
                    )
                scope = {"slot": one.slot, "shape": one.has_own_type and shape_of(one.of)}
                readers[kind] = _function("move", [*_card_check(kind), f"return {code}"], scope)
    if readers:
        cause = (
            f"only a move of the kind {' or '.join(kind.name for kind in readers)} has a `{name}`"
        )
    else:
        known = [*Move._fields, *(one.name for kind in cls for one in things_of(kind))]
        cause = f"no kind of move names a `{name}`.{suggest(name, known)}"
    return _by_kind("move.kind", "move", readers, f"AttributeError({cause!r})")  # type: ignore[no-any-return]
