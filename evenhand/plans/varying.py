"""What a study may change in a plan: rules, cells of the deck, `seats` and `player0.at`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from evenhand.plans.plan import Plan
from simulate.compiler.reach import fingerprint
from simulate.decks.changes import locate
from simulate.errors import InputError, unknown
from simulate.model.rules import as_plain, settle
from simulate.model.variant import table_size
from simulate.play.program import with_advisers
from simulate.values import plain
from strategies.catalog import tuned

SEATS = "seats"


@dataclass(frozen=True)
class Knob:
    """Something that can be changed."""

    name: str
    kind: type
    now: Any
    """Its value in the plan as given, or None if the plan does not settle it."""
    is_cell: bool = False


def knob(plan: Plan, name: str) -> Knob:
    """What a name stands for. An unknown one is refused."""
    game = plan.game
    if name == SEATS:
        several = len(plan.entrants) > 1
        return Knob(name, int, plan.seats or (len(plan.entrants) if several else game.usual_seats))
    if parameter := _parameter(name):
        return _player_knob(plan, name, *parameter)
    if "." in name:
        return _cell_knob(plan, name)
    if name not in game.declared_rules:
        raise unknown("rule", name, [*game.declared_rules, SEATS])
    try:
        rules = {key: value for key, value in plan.changes.items() if "." not in key}
        seats = table_size(game, knob(plan, SEATS).now)
        now = plain(settle(game.declared_rules, rules, seats)[name])
    except InputError:
        now = None
    return Knob(name, game.declared_rules[name].kind, now)


def _parameter(name: str) -> tuple[int, str] | None:
    found = re.fullmatch(r"player([0-9]{1,4})\.(\w+)", name)
    return (int(found[1]), found[2]) if found else None


def _player_knob(plan: Plan, name: str, index: int, parameter: str) -> Knob:
    if index >= len(plan.entrants):
        given = "only player0 was" if len(plan.entrants) == 1 else f"{len(plan.entrants)} were"
        raise InputError(
            f"{name} names player{index}, but {given} given. Players count from 0: "
            "give -p once for each seat."
        )
    bot = plan.entrants[index]
    parameters = bot.strategy.parameters
    if parameter in parameters:
        return Knob(name, parameters[parameter].kind, plain(bot.setting(parameter)))
    if parameter != "mistakes":
        raise unknown(f"{bot.strategy.name} parameter", parameter, [*parameters, "mistakes"])
    return Knob(name, float, bot.mistakes)


def _cell_knob(plan: Plan, name: str) -> Knob:
    try:
        deck = plan.variant.deck
    except InputError:
        deck = replace(plan, changes={}, seats=None, entrants=plan.entrants[:1]).variant.deck
    schema = plan.game.schema
    if deck is None or schema is None:
        raise InputError(f"{plan.game.name} has no cards, so it has no cell {name!r}.")
    cards = {str(row["name"]): row for row in deck.rows + deck.spare}
    card, column = locate(name, cards, schema)
    kind = next(one.kind for one in schema.all_columns if one.name == column)
    return Knob(name, kind, cards[card][column], is_cell=True)


def set_apart(plan: Plan, names: Iterable[str]) -> Plan:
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
    """A hash of all the data that decides a plan's games. `Setting.digest` covers the code."""
    variant, prepare = plan.variant, plan.game.prepare
    bots = [
        (bot.strategy.name, bot.mistakes, [bot.setting(name) for name in bot.strategy.parameters])
        for bot in with_advisers(plan.match.bots)
    ]
    # What a game prepares may come from a file, such as a list of words.
    prepared = prepare(variant.rules) if prepare else None
    data = (plan.seed, as_plain(variant.values), variant.rows, variant.sides, plan.match.lineups)
    return fingerprint(repr((data, bots)), prepared)[:24]
