"""Rules as data: each has a default, bounds, a meaning and a source."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from simulate.errors import InputError, unknown
from simulate.model.components import Kept
from simulate.model.piles import NO_CARD
from simulate.records.declare import Frozen, Seats, Shared
from simulate.records.raw import fail, text_key
from simulate.records.shapes import hints_of
from simulate.values import Between, allowed, checked, choices_of, plain

SEVERAL = (Seats, list, tuple, dict)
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
    whole: str = ""
    """The field that it is one item of, as `coins[1]` is of `coins`."""
    key: Any = None
    is_by_seat: bool = False
    is_keyed: bool = False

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


def rules_of(cls: type[GameRules], most_seats: int = 1) -> dict[str, Rule]:
    """The rules that a class declares. One with a bare default counts as stated.

    A rule with several values, such as one for each seat, becomes a rule for each of them.
    """
    rules = {}
    for name, hint in hints_of(cls).items():
        if hasattr(cls, name) and not isinstance(getattr(cls, name), Kept):
            rule = getattr(cls, name)
            kind, *marks = get_args(hint) if get_origin(hint) is Annotated else [hint]
            if not isinstance(rule, Rule):
                bounds = next((mark for mark in marks if isinstance(mark, Between)), Between())
                rule = Rule(rule, name.replace("_", " ").capitalize(), "stated", bounds)
            rule = replace(rule, name=name, kind=kind)
            for one in _items_of(rule, most_seats) if get_origin(kind) in SEVERAL else [rule]:
                if one.kind not in (int, float, bool, str) and not (
                    isinstance(one.kind, type) and choices_of(one.kind)
                ):
                    raise InputError(
                        f"The rule {name} must be an int, float, bool, str or IntEnum, or else "
                        "Seats[...], a list, a tuple or a dict of numbers."
                    )
                rules[one.name] = one
    return rules


def _items_of(rule: Rule, most_seats: int) -> Iterator[Rule]:
    default, cls = rule.default, get_origin(rule.kind)
    kinds = [(get_args(one) or [one])[0] for one in get_args(rule.kind) if one is not ...]
    has_items = isinstance(default, Mapping | Sequence)
    keys: Sequence[Any] = range(len(default) if has_items and cls is not Seats else most_seats)
    if cls is dict:
        if not (isinstance(default, Mapping) or choices_of(kinds[0])):
            raise InputError(f"The rule {rule.name} needs a dict as its default.")
        keys = list(default if isinstance(default, Mapping) else kinds[0])
    is_by_seat = cls is Seats or not (has_items or cls is dict)
    for key in keys:
        yield replace(
            rule,
            default=partial(_default_item, rule.name, default, key),
            name=f"{rule.name}[{plain(key)}]",
            meaning=f"{rule.meaning}: {'seat ' * is_by_seat}{plain(key)}",
            kind=kinds[key if cls is tuple and len(kinds) > 1 else -1],
            whole=rule.name,
            key=key,
            is_by_seat=is_by_seat,
            is_keyed=cls is dict,
        )


def _default_item(name: str, default: Any, key: Any, above: Any) -> Any:
    default = default(above) if callable(default) else default
    if isinstance(default, Sequence) and key >= len(default):
        if key < above.seats or not default:
            raise InputError(f"The rule {name} has no default for seat {key}.")
        return default[-1]  # That seat is empty.
    return default[key] if isinstance(default, Mapping | Sequence) else default


def _by_item(rules: Mapping[str, Rule], changes: Mapping[str, Any], seats: int) -> dict[str, Any]:
    """Changes with `coins=3,4` as `coins[0]=3` and `coins[1]=4`. One value serves every item."""
    found: dict[str, Any] = {}
    for name, value in changes.items():
        items = [rule for rule in rules.values() if rule.whole == name]
        if not items or isinstance(value, Mapping):
            found |= (
                {f"{name}[{plain(k)}]": v for k, v in value.items()} if items else {name: value}
            )
            continue
        values = value.strip("[]() ").split(",") if isinstance(value, str) else value
        values = list(values) if isinstance(values, Iterable) else [values]
        wanted = seats if items[0].is_by_seat else len(items)
        if len(values) not in (1, wanted, len(items)):
            raise InputError(
                f"The rule {name} takes {wanted} values, or one for all, not {len(values)}. To "
                f"change only one, name it, as in {items[-1].name}."
            )
        values *= len(items) if len(values) == 1 else 1
        found |= {rule.name: one for rule, one in zip(items, values, strict=False)}
    return found


def as_fields(rules: Mapping[str, Rule], values: Mapping[str, Any], seats: int) -> dict[str, Any]:
    """The values as the fields of the rules hold them, with the items of each brought together."""
    fields: dict[str, Any] = {}
    for name, value in values.items():
        if not (rule := rules[name]).whole:
            fields[name] = value
        elif rule.is_keyed:
            fields.setdefault(rule.whole, {})[rule.key] = value
        elif not rule.is_by_seat or rule.key < seats:
            fields.setdefault(rule.whole, []).append(value)
    return fields


def settle(rules: Mapping[str, Rule], changes: Mapping[str, object], seats: int) -> dict[str, Any]:
    """The value of every rule, after a user's changes."""
    changes = _by_item(rules, changes, seats)
    for name in changes:
        if name not in rules:
            raise unknown("rule", name, rules)
    values: dict[str, Any] = {}
    for name, rule in rules.items():
        if name in changes:
            value = changes[name]
        elif callable(rule.default):
            value = rule.default(SimpleNamespace(seats=seats, **as_fields(rules, values, seats)))
        else:
            value = rule.default
        if rule.kind is float and type(value) is int and abs(value) < 2**53:
            value = float(value)
        values[name] = checked(f"The rule {name}", value, rule.kind, rule.bounds)
    return values


def as_plain(values: Mapping[str, object]) -> dict[str, Any]:
    return {name: plain(value) for name, value in values.items()}
