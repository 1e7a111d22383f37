"""What any move names, and the words for it."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import NamedTuple

from simulate.decks.cards import named
from simulate.errors import InputError, unknown
from simulate.model.kinds import FIELDS, NamesSeat, Thing, things_of
from simulate.model.moves import Move
from simulate.model.packing import Slot, numbers_in
from simulate.model.piles import NO_CARD, NamesCard
from simulate.model.table import NOBODY
from simulate.model.variant import Variant
from simulate.values import plain

# All that is known of a kind that declares nothing.
PLAIN_THINGS = tuple(
    Thing(name, NamesCard if name == "card" else int, slot=Slot(field))
    for name, field in FIELDS.items()
)


class Named(NamedTuple):
    """One thing that a move names, or one list of them."""

    thing: Thing
    numbers: tuple[int, ...]
    """Rows, cards, seats, an enum's values or plain numbers, as `thing.of` says."""
    words: tuple[str, ...]
    """The name of each."""


def names_of(variant: Variant, of: type) -> dict[int, str]:
    """The name of each value that a thing can have. Plain numbers have none."""
    if of is NamesCard:
        return {card: str(row["name"]) for card, row in enumerate(variant.rows)}
    if of is NamesSeat:
        return {seat: f"seat {seat}" for seat in range(variant.seats)} | {NOBODY: "nobody"}
    if issubclass(of, IntEnum):
        return {int(member): plain(member) for member in of}
    if of is bool:
        return {0: "no", 1: "yes"}
    return {} if of is int else dict(enumerate(variant.names(of)))


def named_by(variant: Variant, move: Move, zeros: Collection[str] = ()) -> list[Named]:
    """What a move names, in the order declared.

    A kind that declares nothing names its card, and its target and amount unless they are 0 and
    not among `zeros`.
    """
    things = things_of(variant.game.kinds(move.kind)) or [
        thing
        for thing, number, blank in zip(PLAIN_THINGS, move[1:], Move(0)[1:], strict=True)
        if number != blank or thing.name in zeros
    ]
    found = []
    for thing in things:
        numbers, names = tuple(map(int, numbers_in(move, thing.slot))), names_of(variant, thing.of)
        if thing.of is NamesCard:
            names[NO_CARD] = "no card"
        found.append(Named(thing, numbers, tuple(names.get(one, str(one)) for one in numbers)))
    return found


def phrase(part: Named) -> str:
    """A thing as it is told in a move: "Alder-Moor", "ruby, ruby", "slot 2", "no dice"."""
    name, words = part.thing.name.replace("_", " "), ", ".join(part.words)
    if part.thing.of is bool and not part.thing.is_list:
        return name if part.numbers[0] else f"not {name}"
    if not words:
        return f"no {name}"
    return f"{name} {words}" if part.thing.of in (int, bool) else words


def move_words(
    variant: Variant, move: Move, zeros: Collection[str] = (), without: Collection[str] = ()
) -> str:
    """A move as "claim Alder-Moor", leaving out what lies in the fields `without`."""
    told = [one for one in named_by(variant, move, zeros) if one.thing.fields.isdisjoint(without)]
    # Two things of one sort, such as what is given and what is taken, need their names.
    sorts = Counter(one.thing.of for one in told if one.words and one.thing.of not in (int, bool))
    phrases = (
        f"{one.thing.name.replace('_', ' ')} " * (sorts[one.thing.of] > 1 and bool(one.words))
        + phrase(one)
        for one in told
    )
    return " ".join([plain(variant.game.kinds(move.kind)), *phrases])


def option_name(variant: Variant, move: Move) -> str:
    """What a move names, as a habit takes it after the kind and a colon: "seat 1:red"."""
    return ":".join(
        f"{part.thing.name} {word}" if _is_one_number(part.thing) else word
        for part in named_by(variant, move)
        for word in part.words
    )


def _is_one_number(thing: Thing) -> bool:
    return thing.of is int and not thing.is_list


def find_named(variant: Variant, kind: int, text: str) -> Counter[tuple[Slot, int]]:
    """The things that some text names in a kind of move, with the copies of each.

    It is one name, or several with colons between, as `option_name` writes them.
    """
    things = things_of(variant.game.kinds(kind)) or PLAIN_THINGS
    known = {thing: _by_name(variant, thing) for thing in things}
    is_one = any(named(text, names) for names in known.values())
    found = Counter[tuple[Slot, int]]()
    for word in [text] if is_one else map(str.strip, text.split(":")):
        used = {slot for slot, _ in found if not slot.is_list}
        meanings = [
            (thing.slot, number)
            for thing, names in known.items()
            if thing.slot not in used and (number := _number(thing, word, names)) is not None
        ]
        if not meanings:
            raise _unknown(variant, word, known)
        found[meanings[0]] += 1
    return found


def _by_name(variant: Variant, thing: Thing) -> dict[str, int]:
    return {name: number for number, name in names_of(variant, thing.of).items()}


def _number(thing: Thing, word: str, names: Mapping[str, int]) -> int | None:
    if name := named(word, names):
        return names[name]
    # A plain kind's number may be either of two, so it has to be said which.
    label = f"(?:{thing.name.replace('_', '[_ ]')} *){'' if thing in PLAIN_THINGS else '?'}"
    digits = re.fullmatch(rf"{label}(-?\d{{1,9}})", word, re.IGNORECASE)
    is_number = digits and (
        thing.of is int or (thing.of is NamesSeat and f"seat {digits[1]}" in names)
    )
    return int(digits[1]) if digits and is_number else None


def _unknown(variant: Variant, word: str, known: Mapping[Thing, Mapping[str, int]]) -> InputError:
    names = [name for names in known.values() for name in names]
    if tuple(known) == PLAIN_THINGS:
        cause = f"{variant.game.name} has no cards. Write a number as `target 7` or `amount 7`."
        return unknown("card", word, names) if names else InputError(cause)
    names += [
        f"{thing.name} N" if _is_one_number(thing) else "a number"
        for thing in known
        if thing.of is int
    ]
    return unknown(" or ".join(thing.name for thing in known), word, names)
