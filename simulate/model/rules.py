"""Rules as data: each has a default, bounds, a meaning and a source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple, get_args

from simulate.errors import InputError, unknown
from simulate.model.components import Kept
from simulate.model.piles import NO_CARD
from simulate.records.declare import Frozen, Shared
from simulate.records.raw import fail, text_key
from simulate.records.shapes import hints_of
from simulate.values import Between, allowed, checked, choices_of, plain

Source = Literal["stated", "interpreted", "invented"]


class NamedCard(NamedTuple):
    key: int
    card: int


class GameRules(Frozen):
    """The base of a game's rules.

    A field with a default is a rule that users can change. `cards: Shared[Card]` is the deck, a
    field of `Components` is another table, and any other field is filled by the game's `prepare`.
    A rule `max_turns` is kept by the engine.
    """

    seats: int
    _cards_by_name: Shared[NamedCard]  # A hash table, of which at least half is free.
    _tables: Shared[int]  # Where compiled code finds the cells of each table.

    def card_named(self, name: str) -> int:
        """The card with exactly this name. NO_CARD if it is in the sheet, but not in the game."""
        key, table = text_key(name), self._cards_by_name
        slot = key & len(table) - 1
        while table and table[slot].key:
            if table[slot].key == key:
                return table[slot].card
            slot = slot + 1 & len(table) - 1
        fail(_no_such_card, self, name)
        return NO_CARD


def _no_such_card(rules: Any, name: str) -> Exception:
    names = [card.name for card in getattr(rules, "cards", ())]
    return LookupError(str(unknown("card", name, names)))


def table_of_names(names: Sequence[str], spare: Sequence[str]) -> list[NamedCard]:
    """What `card_named` looks in."""
    cards = dict.fromkeys(spare, NO_CARD) | {name: card for card, name in enumerate(names)}
    table = [NamedCard(0, 0)] * (2 << len(cards).bit_length())
    for name, card in cards.items():
        slot = (key := text_key(name)) % len(table)
        while table[slot].key:
            slot = (slot + 1) % len(table)
        table[slot] = NamedCard(key, card)
    return table


@dataclass(frozen=True)
class Rule:
    default: Any
    meaning: str
    source: Source
    bounds: Between = Between()  # noqa: RUF009
    compensates: bool = False
    harder: bool = False
    readings: tuple[object, ...] | None = None
    name: str = ""
    kind: type = int

    @property
    def choices(self) -> list[str]:
        return choices_of(self.kind)

    @property
    def allowed(self) -> str:
        return allowed(self.kind, self.bounds)


@dataclass(frozen=True)
class _Declarer:
    source: Source

    def __call__(
        self,
        default: object,
        meaning: str,
        low: float | None = None,
        high: float | None = None,
        *,
        compensates: bool = False,
        harder: bool = False,
        readings: Sequence[object] | None = None,
    ) -> Any:
        """Declare a rule.

        The default may be a function of the rules above it and of `seats`. `compensates` marks
        the rule that makes up for a seat's edge, such as a head start. `harder` marks one whose
        higher values make a co-operative game harder. `readings` are the values that the rulebook
        could mean, where those are not every choice, or a number's two neighbours.
        """
        others = None if readings is None else tuple(readings)
        return Rule(default, meaning, self.source, Between(low, high), compensates, harder, others)


stated = _Declarer("stated")  # The rulebook says it.
interpreted = _Declarer("interpreted")  # The rulebook can be read in several ways.
invented = _Declarer("invented")  # The rulebook is silent.


def rules_of(cls: type[GameRules]) -> dict[str, Rule]:
    """The rules that a class declares. One with a bare default counts as stated."""
    rules = {}
    for name, hint in hints_of(cls).items():
        if hasattr(cls, name) and not isinstance(getattr(cls, name), Kept):
            rule = getattr(cls, name)
            kind, *marks = get_args(hint) or [hint]
            if not isinstance(rule, Rule):
                bounds = next((mark for mark in marks if isinstance(mark, Between)), Between())
                rule = Rule(rule, name.replace("_", " ").capitalize(), "stated", bounds)
            if kind not in (int, float, bool, str) and not (
                isinstance(kind, type) and choices_of(kind)
            ):
                raise InputError(f"The rule {name} must be an int, float, bool, str or IntEnum.")
            rules[name] = replace(rule, name=name, kind=kind)
    return rules


def settle(rules: Mapping[str, Rule], changes: Mapping[str, object], seats: int) -> dict[str, Any]:
    """The value of every rule, after a user's changes."""
    for name in changes:
        if name not in rules:
            raise unknown("rule", name, rules)
    values: dict[str, Any] = {}
    for name, rule in rules.items():
        if name in changes:
            value = changes[name]
        elif callable(rule.default):
            value = rule.default(SimpleNamespace(seats=seats, **values))
        else:
            value = rule.default
        if rule.kind is float and type(value) is int and abs(value) < 2**53:
            value = float(value)
        values[name] = checked(f"The rule {name}", value, rule.kind, rule.bounds)
    return values


def as_plain(values: Mapping[str, object]) -> dict[str, Any]:
    return {name: plain(value) for name, value in values.items()}
