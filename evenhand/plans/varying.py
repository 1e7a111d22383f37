"""What a study may change in a plan: rules, tables and their cells, `seats` and `player0.at`."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from evenhand.plans.plan import Plan
from simulate.compiler.reach import fingerprint
from simulate.decks.cards import named
from simulate.decks.changes import Tables, column_called, locate, split_address
from simulate.decks.schema import NAME, Row
from simulate.errors import InputError, unknown
from simulate.model.rules import settle
from simulate.model.sheets import DECK
from simulate.model.strategy import FAILINGS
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
    cell: tuple[str, str, str] | None = None
    """Its table, row and column, if it is a cell."""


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
        tables = _tables(plan, name)
        return _cell_variable(plan, tables, name, tables.table_of(name))
    if name in game.tables:
        return Variable(name, str, None)
    if name not in game.declared_rules:
        raise unknown("rule", name, [*game.declared_rules, *game.tables, SEATS])
    try:
        rules = {
            key: value
            for key, value in plan.changes.items()
            if "." not in key and key not in game.tables
        }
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
    """What a name with `*` stands for: rules, or cells of the tables. None if it is no pattern."""
    if "*" not in pattern:
        return None
    if "." not in pattern:
        rules = plan.game.declared_rules
        return [variable(plan, name) for name in _some("rule", pattern, rules)]
    tables = _tables(plan, pattern)
    rows, _, columns = pattern.rpartition(".")
    if "*" not in columns and any(rows in tables.by_name(table) for table in tables.rows):
        return None
    lead, dot, rest = rows.partition(".")
    if dot and (table := named(lead.strip(), tables.rows)):
        searched, rows = [table], rest
    else:
        searched = list(tables.rows)
    whole, dot, amounts = rows.rpartition(".")
    known = [one.name for table in searched for one in tables.schemas[table].amounts]
    if dot and named(amounts.strip(), known):
        rows, columns = whole, f"{amounts.strip()}_{columns.strip()}"
    cells = {
        (table, str(row["name"])): _titles(plan, tables, table, row)
        for table in searched
        for row in tables.rows[table].rows
    }
    noun = "name" if searched[1:] else tables.schemas[searched[0]].noun
    matched = set(_some(noun, rows, dict.fromkeys(name for _, name in cells)))
    cells = {place: titles for place, titles in cells.items() if place[1] in matched}
    offered = dict.fromkeys(title for titles in cells.values() for title in titles)
    fitting = _some("column", columns, offered)
    return [
        _cell_variable(plan, tables, tables.address(table, name, column), table)
        for (table, name), titles in cells.items()
        for column in dict.fromkeys(part for title in fitting for part in titles.get(title, ()))
    ]


def _titles(plan: Plan, tables: Tables, table: str, row: Row) -> dict[str, list[str]]:
    """What a pattern may call a row's cells. `cost` stands for all of `cost_wood` and the rest."""
    schema = tables.schemas[table]
    columns = [one.name for one in schema.all_columns if one != NAME]
    titles = {name: [name] for name in (*columns, *_text_numbers(plan, table, row))}
    return titles | {one.name: [*map(one.part, one.kind)] for one in schema.amounts}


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
    if parameter not in FAILINGS:
        raise unknown(f"{bot.strategy.name} parameter", parameter, [*parameters, *FAILINGS])
    return Variable(name, float, getattr(bot, parameter), Between(0, 1))


def _tables(plan: Plan, name: str) -> Tables:
    try:
        tables = plan.tables
    except InputError:
        files = {key: value for key, value in plan.changes.items() if key in plan.game.tables}
        tables = replace(plan, changes=files, seats=None, entrants=plan.entrants[:1]).tables
    if not tables.rows:
        raise InputError(f"{plan.game.name} has no cards, so it has no cell {name!r}.")
    return tables


def _text_numbers(plan: Plan, table: str, row: Row) -> dict[str, int]:
    """The numbers in a card's text, by their verbs: `Smithy.draw` is that in its `draw 3`."""
    return plan.game.text_column.numbers(row) if plan.game.text_column and table == DECK else {}


def _cell_variable(plan: Plan, tables: Tables, name: str, table: str) -> Variable:
    rows, schema = tables.by_name(table), tables.schemas[table]
    whose, word = split_address(name, rows, schema)
    row, _ = locate(f"{whose}.name", rows, schema)
    in_text, column = _text_numbers(plan, table, rows[row]), column_called(word, schema)
    if not column and (verb := named(word, in_text)):
        bounds = Between(0 if in_text[verb] >= 0 else None)
        return Variable(name, int, in_text[verb], bounds, (table, row, verb))
    if in_text and not column:
        columns = [one.name for one in schema.all_columns]
        raise unknown(f"column or number of {row}", word, [*columns, *in_text])
    _, column = locate(name, rows, schema)
    declared = next((one for one in schema.all_columns if one.name == column), None)
    if declared is None:  # All of some amounts, as one cell.
        return Variable(name, str, None, cell=(table, row, column))
    low, now = declared.low, rows[row].get(column)
    if declared.kind in (int, float):
        # A column that holds no negative number, such as a cost, is not meant to have one.
        numbers: list[Any] = [one[column] for one in rows.values()]
        low = 0 if low is None and not any(one and one < 0 for one in numbers) else low
        # A card's empty cell is often one that its effect has no use for, so a patch leaves it.
        if now is None and (declared.part_of or table != DECK):
            now = declared.default
    return Variable(name, declared.kind, now, Between(low, declared.high), (table, row, column))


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
        (
            bot.strategy.name,
            bot.mistakes,
            bot.skill,
            [bot.setting(name) for name in bot.strategy.parameters],
        )
        for bot in with_advisers(plan.match.bots)
    ]
    minds = [
        (bot.habit, bot.adapts, bot.knowledge and bot.knowledge.digest)
        for bot in with_advisers(plan.entrants)
    ]
    lists = (variant.lists, variant.own_decks and variant.own_decks.choices)
    data = (plan.seed, data_digest(variant), variant.rows, plan.match.lineups)
    return fingerprint(repr((data, bots, minds, lists)))[:24]
