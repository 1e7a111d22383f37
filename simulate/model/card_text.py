"""Card text, as in `draw 2; curse_others`: data that says which of the game's functions to call."""

import ast
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from types import FunctionType
from typing import Any, NamedTuple, get_type_hints

from simulate.decks import Deck, Schema, change_cells
from simulate.decks.cards import named
from simulate.decks.changes import locate
from simulate.errors import InputError, unknown
from simulate.model.coroutines.syntax import define
from simulate.model.piles import CardNumber
from simulate.records.declare import Int16, Int32, List
from simulate.values import LARGEST_WHOLE, checked, choices_of, plain

ON_PLAY = 0  # The event of the steps that name none.
MOST_STEPS = 16
QUOTES = '"“”'  # For a card whose name ends in a number.
WORD = re.compile(f"[{QUOTES}][^{QUOTES}]*[{QUOTES}]|\\S+")
ARGUMENTS = ("first", "second", "third")


class Step(NamedTuple):
    event: Int16
    verb: Int16
    first: Int32
    second: Int32
    third: Int32


class CardText(List[Step]):
    """The column of a card that `state.resolve` carries out."""

    LIMIT = MOST_STEPS


class Argument(NamedTuple):
    """What the text gives a verb: a whole number, one of an enum, or a card."""

    name: str
    kind: Any
    default: Any


@dataclass(frozen=True)
class Verb:
    function: FunctionType

    @cached_property
    def context(self) -> int:
        """How many of the values that are given to `resolve` it takes."""
        return self.function.__code__.co_argcount - 2

    @cached_property
    def arguments(self) -> list[Argument]:
        """Its parameters after the `*`."""
        hints = get_type_hints(self.function, include_extras=True)
        found = [
            Argument(name, hints.get(name, int), one.default)
            for name, one in inspect.signature(self.function).parameters.items()
            if one.kind is one.KEYWORD_ONLY
        ]
        usable = all(
            one.kind in (int, CardNumber) or (isinstance(one.kind, type) and choices_of(one.kind))
            for one in found
        )
        if self.context < 0 or len(found) > len(ARGUMENTS) or not usable:
            raise InputError(
                f"The verb {self.function.__name__} must take the state, the rules and what "
                f"`resolve` is given, and then after a `*` at most {len(ARGUMENTS)} values from "
                "the text, each an int, an IntEnum or a CardNumber."
            )
        return found


@dataclass(frozen=True)
class Language:
    """A game's verbs, and the events that its cards can answer."""

    functions: tuple[Callable[..., object], ...] = ()
    events: type[IntEnum] | None = None

    def __post_init__(self) -> None:
        if not all(inspect.isfunction(one) for one in self.functions):
            raise InputError("A game's `verbs` must be a list of functions, as in `verbs=[draw]`.")
        if self.events and not all(0 < event < 2**15 for event in self.events):
            raise InputError(
                f"The values of {self.events.__name__} must start at 1, as auto()'s do."
            )

    @cached_property
    def verbs(self) -> dict[str, Verb]:
        verbs: Any = self.functions
        return {one.__name__.lower().strip("_"): Verb(one) for one in verbs}

    def read(self, text: str) -> list[tuple[Any, ...]]:
        """The steps of a cell. A card that one names is still its name."""
        steps, event = [], ON_PLAY
        for part in re.split(r"[;\n]", text):
            label, colon, rest = part.partition(":")
            if colon and not self._verb_in(label.split())[0]:
                event, part = self._event(label), rest
            if words := WORD.findall(part.strip().removesuffix(".")):
                steps.append((event, *self._step(words)))
        if len(steps) > MOST_STEPS:
            raise ValueError(f"a card's text has at most {MOST_STEPS} steps")
        return steps

    def _event(self, label: str) -> int:
        events = {event.name.lower(): int(event) for event in self.events or ()}
        name = "_".join(label.lower().split())
        found = events.get(name, events.get(re.sub(r"^(on|when)_", "", name)))
        if found is None:
            raise ValueError(str(unknown("event", label.strip(), events)))
        return found

    def _verb_in(self, words: Sequence[str]) -> tuple[str, Sequence[str]]:
        """The verb that some words start with, which may have spaces for `_`, and the rest."""
        for length in range(len(words), 0, -1):
            if (name := "_".join(words[:length]).lower()) in self.verbs:
                return name, words[length:]
        return "", words

    def _step(self, words: Sequence[str]) -> tuple[Any, ...]:
        name, rest = self._verb_in(words)
        if not name:
            raise ValueError(str(unknown("verb", words[0], self.verbs)))
        given = self._given(name, rest)
        values = [_value(name, argument, " ".join(own)) for argument, own in given]
        if rest := rest[sum(len(own) for _, own in given) :]:
            raise ValueError(f"{name} has no use for {' '.join(rest)!r}. Put ; between steps")
        return list(self.verbs).index(name), *values, *[0] * (len(ARGUMENTS) - len(values))

    def _given(self, verb: str, rest: Sequence[str]) -> list[tuple[Argument, Sequence[str]]]:
        """Each of a verb's arguments, and which of the words after the verb give it."""
        arguments, given = self.verbs[verb].arguments, []
        for place, argument in enumerate(arguments):
            size = 1
            if argument.kind == CardNumber:  # Its name is all but the numbers that follow it.
                later = rest[max(1, len(rest) - len(arguments) + place + 1) :]
                size = len(rest) - sum(_is_number(word) for word in later)
            given.append((argument, rest[:size]))
            rest = rest[size:]
        return given

    def resolver(self, column: str, *, waits: bool) -> FunctionType:
        """The state's method `resolve`, for this column. If it `waits`, it is an `async def`."""
        verbs = list(self.verbs.values())
        context = [f"given_{at}" for at in range(max(verb.context for verb in verbs))]
        scope: dict[str, Any] = {"__name__": __name__}
        parameters = ", ".join(["state", "rules", "card", *context, f"when={ON_PLAY}"])
        lines = [
            f"{'async ' * waits}def resolve({parameters}):",
            f"    for step in rules.cards[card].{column}:",
            "        if step.event != when: continue",
        ]
        for number, verb in enumerate(verbs):
            scope[f"verb_{number}"], given = (
                verb.function,
                ["state", "rules", *context[: verb.context]],
            )
            for field, (name, kind, _) in zip(ARGUMENTS, verb.arguments, strict=False):
                value = f"step.{field}"
                if kind not in (int, CardNumber):
                    scope[f"members_{number}_{field}"] = tuple(kind)
                    value = f"members_{number}_{field}[{value}]"
                given.append(f"{name}={value}")
            can_wait = inspect.iscoroutinefunction(verb.function)
            if can_wait and not waits:
                name = verb.function.__name__
                raise InputError(f"The verb {name} is an `async def`, so the game needs a `play`.")
            call = f"{'await ' * can_wait}verb_{number}({', '.join(given)})"
            lines.append(f"        if step.verb == {number}: {call}; continue")
        tree: Any = ast.parse("\n".join(lines)).body[0]
        return define(tree, scope, "<evenhand card text>")

    def numbers_in(self, text: str) -> dict[str, tuple[int, int]]:
        """For each verb, where the first number that it is given starts and ends in a cell."""
        found: dict[str, tuple[int, int]] = {}
        for step in re.finditer(r"[^;\n]+", text):
            label, colon, _ = step[0].partition(":")
            is_event = colon and not self._verb_in(label.split())[0]
            end = step.start() + len(step[0].rstrip().removesuffix("."))
            words = list(WORD.finditer(text, step.start() + (len(label) + 1) * bool(is_event), end))
            name, rest = self._verb_in([word[0] for word in words])
            at = len(words) - len(rest)
            for argument, given in self._given(name, rest) if name else ():
                if argument.kind is int and given:
                    found.setdefault(name, words[at].span())
                at += len(given)
        return found


NO_LANGUAGE = Language()


class TextColumn(NamedTuple):
    """A game's column of card text."""

    name: str
    language: Language

    def numbers(self, row: Mapping[str, Any]) -> dict[str, int]:
        """The first number that a card's text gives each verb."""
        text = row.get(self.name) or ""
        places = self.language.numbers_in(text).items()
        return {verb: int(text[slice(*at)].replace("−", "-")) for verb, at in places}

    def changed(self, deck: Deck, schema: Schema, cells: Mapping[str, object]) -> Deck:
        """The deck with these cells changed. `Smithy.draw` is the number in its `draw 3`."""
        columns = [column.name for column in schema.all_columns]
        verbs = {
            address: (card, verb)
            for address in cells
            for card, _, word in [address.rpartition(".")]
            if not named(word, columns) and (verb := named(word, self.language.verbs))
        }
        deck = change_cells(deck, schema, {k: v for k, v in cells.items() if k not in verbs})
        for address, (card, verb) in verbs.items():
            cards = {str(row["name"]): row for row in deck.rows}
            name, _ = locate(f"{card}.{self.name}", cards, schema)
            text = str(cards[name].get(self.name) or "")
            if not (at := self.language.numbers_in(text).get(verb)):
                raise InputError(f"Cannot set {address!r}: {text!r} gives {verb} no number.")
            text = f"{text[: at[0]]}{checked(address, cells[address], int)}{text[at[1] :]}"
            deck = change_cells(deck, schema, {f"{name}.{self.name}": text})
        return deck

    def link(self, cards: Sequence[dict[str, Any]]) -> None:
        """In the fields of each card, put numbers for the cards that its text names."""
        numbers = {card["name"]: number for number, card in enumerate(cards)}

        def number(value: int | str, card: Mapping[str, Any]) -> int:
            if isinstance(value, int):
                return value
            if (name := named(value, numbers)) is None:
                raise InputError(
                    f"In the text of {card['name']!r}: {unknown('card', value, numbers)}"
                )
            return numbers[name]

        for card in cards:
            card[self.name] = [[number(value, card) for value in step] for step in card[self.name]]


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?[0-9]{1,12}", word))


def _value(verb: str, argument: Argument, word: str) -> int | str:
    name, kind, default = argument
    if not word and default is inspect.Parameter.empty:
        raise ValueError(f"{verb} needs its `{name}` after it")
    if kind == CardNumber:
        return word.strip(QUOTES) or int(default)
    if kind is not int:
        choices = choices_of(kind)
        word = word.lower().replace("-", "_") or plain(default)
        if word not in choices:
            raise ValueError(str(unknown(f"{name} of {verb}", word, choices)))
        return choices.index(word)
    if word and not (_is_number(word) and abs(int(word.replace("−", "-"))) <= LARGEST_WHOLE):
        raise ValueError(f"{verb} needs a whole number for its `{name}`, not {word!r}")
    return int(word.replace("−", "-") or default)
