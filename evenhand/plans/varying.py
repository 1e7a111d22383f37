"""What a study may change in a plan: rules, cells of the deck, `seats` and `player0.at`."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from evenhand.plans.plan import Plan
from simulate.compiler.reach import fingerprint
from simulate.decks.cards import named
from simulate.decks.changes import locate
from simulate.decks.schema import NAME, Deck, Schema
from simulate.errors import InputError, unknown
from simulate.model.rules import settle
from simulate.model.variant import table_size
from simulate.play.digests import data_digest
from simulate.play.program import with_advisers
from simulate.values import Between, plain
from strategies.catalog import tuned

SEATS = "seats"


@dataclass(frozen=True)
class Variable:
    """Something that can be changed."""

    name: str
    kind: type
    now: Any
    """Its value in the plan as given, or None if the plan does not settle it."""
    bounds: Between = Between()  # noqa: RUF009
    card: str | None = None
    """The card that it is a cell of."""


def variable(plan: Plan, name: str) -> Variable:
    """What a name stands for. An unknown one is refused."""
    game = plan.game
    if name == SEATS:
        several = len(plan.entrants) > 1
        return Variable(
            name, int, plan.seats or (len(plan.entrants) if several else game.usual_seats)
        )
    if parameter := _parameter(name):
        return _player_variable(plan, name, *parameter)
    if "." in name:
        return _cell_variable(plan, *_deck(plan, name), name)
    if name not in game.declared_rules:
        raise unknown("rule", name, [*game.declared_rules, SEATS])
    try:
        rules = {key: value for key, value in plan.changes.items() if "." not in key}
        seats = table_size(game, variable(plan, SEATS).now)
        now = plain(settle(game.declared_rules, rules, seats)[name])
    except InputError:
        now = None
    return Variable(name, game.declared_rules[name].kind, now, game.declared_rules[name].bounds)


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The names that fit a pattern in which `*` stands for any text, in any letter case."""
    parts = (re.escape(part) for part in pattern.strip().split("*"))
    fits = re.compile(".*".join(parts), re.IGNORECASE | re.DOTALL).fullmatch
    return list(filter(fits, names))


def expanded(plan: Plan, pattern: str) -> list[Variable] | None:
    """What a name with `*` stands for: rules, or cells of the deck. None if it is no pattern."""
    if "*" not in pattern:
        return None
    if "." not in pattern:
        rules = plan.game.declared_rules
        return [variable(plan, name) for name in _some("rule", pattern, rules)]
    deck, schema = _deck(plan, pattern)
    cards, _, columns = pattern.rpartition(".")
    if "*" not in columns and any(row["name"] == cards for row in deck.rows + deck.spare):
        return None
    titles = [one.name for one in schema.all_columns if one != NAME]
    cells = {str(row["name"]): [*titles, *_text_numbers(plan, row)] for row in deck.rows}
    matched = _some("card", cards, cells)
    fitting = _some(
        "column", columns, dict.fromkeys(one for card in matched for one in cells[card])
    )
    return [
        _cell_variable(plan, deck, schema, f"{card}.{title}")
        for card in matched
        for title in dict.fromkeys(cells[card])
        if title in fitting
    ]


def _some(thing: str, pattern: str, names: Collection[str]) -> list[str]:
    if found := matching(pattern, names):
        return found
    raise no_match(thing, pattern, names)


def no_match(thing: str, pattern: str, names: Collection[str]) -> InputError:
    refusal = str(unknown(thing, pattern, names))
    if "*" in pattern:
        refusal = refusal.replace(f"Unknown {thing}", f"No {thing} matches", 1)
    return InputError(refusal)


def _parameter(name: str) -> tuple[int, str] | None:
    found = re.fullmatch(r"player([0-9]{1,4})\.(\w+)", name)
    return (int(found[1]), found[2]) if found else None


def _player_variable(plan: Plan, name: str, index: int, parameter: str) -> Variable:
    if index >= len(plan.entrants):
        given = "only player0 was" if len(plan.entrants) == 1 else f"{len(plan.entrants)} were"
        raise InputError(
            f"{name} names player{index}, but {given} given. Players count from 0: "
            "give -p once for each seat."
        )
    bot = plan.entrants[index]
    parameters = bot.strategy.parameters
    if parameter in parameters:
        declared, now = parameters[parameter], plain(bot.setting(parameter))
        # A card is given by its name, whatever the parameter's type.
        return Variable(name, str if isinstance(now, str) else declared.kind, now, declared.bounds)
    if parameter != "mistakes":
        raise unknown(f"{bot.strategy.name} parameter", parameter, [*parameters, "mistakes"])
    return Variable(name, float, bot.mistakes, Between(0, 1))


def _deck(plan: Plan, name: str) -> tuple[Deck, Schema]:
    try:
        deck = plan.variant.deck
    except InputError:
        deck = replace(plan, changes={}, seats=None, entrants=plan.entrants[:1]).variant.deck
    schema = plan.game.schema
    if deck is None or schema is None:
        raise InputError(f"{plan.game.name} has no cards, so it has no cell {name!r}.")
    return deck, schema


def _text_numbers(plan: Plan, row: Mapping[str, Any]) -> dict[str, int]:
    """The numbers in a card's text, by their verbs: `Smithy.draw` is that in its `draw 3`."""
    return plan.game.text_column.numbers(row) if plan.game.text_column else {}


def _cell_variable(plan: Plan, deck: Deck, schema: Schema, name: str) -> Variable:
    cards = {str(row["name"]): row for row in deck.rows + deck.spare}
    whose, _, word = name.rpartition(".")
    card, _ = locate(f"{whose}.name", cards, schema)
    in_text, columns = _text_numbers(plan, cards[card]), [one.name for one in schema.all_columns]
    if not named(word.strip(), columns) and (verb := named(word.strip(), in_text)):
        return Variable(name, int, in_text[verb], Between(0 if in_text[verb] >= 0 else None), card)
    if in_text and not named(word.strip(), columns):
        raise unknown(f"column or number of {card}", word, [*columns, *in_text])
    _, column = locate(name, cards, schema)
    declared = next(one for one in schema.all_columns if one.name == column)
    low = declared.low
    if low is None and declared.kind in (int, float):
        # A column that holds no negative number, such as a cost, is not meant to have one.
        numbers: list[Any] = [row[column] for row in cards.values()]
        low = None if any(number and number < 0 for number in numbers) else 0
    return Variable(name, declared.kind, cards[card].get(column), Between(low, declared.high), card)


def _set_apart(plan: Plan, names: Iterable[str]) -> Plan:
    """The plan with a name of its own for each player whose parameter will be changed.

    So the seats rotate, and `player0_win` is that player's, even where two happen to play alike.
    """
    places = {parameter[0] for parameter in map(_parameter, names) if parameter}
    if not places or len(plan.entrants) == 1:
        return plan
    entrants = tuple(
        replace(bot, name=f"{bot.name} (player {index})") if index in places else bot
        for index, bot in enumerate(plan.entrants)
    )
    return replace(plan, entrants=entrants)


def for_varying(plan: Plan, names: Collection[str]) -> Plan:
    """The plan from which to make those that differ in these names, and are to be compared."""
    plan = _set_apart(plan, names)
    return plan if all(map(_parameter, names)) else plan.for_comparing()


def player_notes(plan: Plan, names: Iterable[str]) -> list[str]:
    """A caveat if a parameter changes the whole table, where one seat may have been meant."""
    if len(plan.entrants) > 1 or len(set(plan.variant.sides)) == 1:
        return []
    return [
        f"One player was given, so {name} changes every seat. To change one player against the "
        "others, give -p once for each seat."
        for name in names
        if _parameter(name)
    ]


def varied(plan: Plan, values: Mapping[str, Any]) -> Plan:
    """The same deals with these values. Raises InputError if that cannot be played."""
    entrants, changes = list(plan.entrants), dict(plan.changes)
    for name, value in values.items():
        if parameter := _parameter(name):
            index, setting = parameter
            entrants[index] = tuned(entrants[index], {setting: value})
        elif name != SEATS:
            changes[name] = value
    seats = values.get(SEATS, plan.seats)
    changed = replace(plan, entrants=tuple(entrants), changes=changes, seats=seats)
    changed.match  # noqa: B018
    return changed


def identity(plan: Plan) -> str:
    """A hash of all the data that decides a plan's games. `code_digest` covers the code."""
    variant = plan.variant
    bots = [
        (bot.strategy.name, bot.mistakes, [bot.setting(name) for name in bot.strategy.parameters])
        for bot in with_advisers(plan.match.bots)
    ]
    minds = [
        (bot.habit, bot.knowledge and bot.knowledge.digest) for bot in with_advisers(plan.entrants)
    ]
    lists = (variant.lists, variant.own_decks and variant.own_decks.choices)
    data = (plan.seed, data_digest(variant), variant.rows, plan.match.lineups)
    return fingerprint(repr((data, bots, minds, lists)))[:24]
