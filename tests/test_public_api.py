"""What is permanent. Each line of public_api.txt is a promise: lines are added, never removed.

Run this file, with tests/helpers on PYTHONPATH, to add what is new and meant to be kept.
"""

import inspect
import re
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from small_studies import SAVED, STUDIES, played, study_of
from typer.main import get_command

import evenhand as eh
from evenhand.cli import app

PROMISES = Path(__file__).with_name("public_api.txt")
DOCS = Path(__file__).parent.parent / "docs"
# Of the classes that games are written in, only these members are promised: the ones that the
# manual teaches. Any other is the engine's own, with or without an underscore.
MEMBERS = {
    "Array": "count index fill",
    "GameCard": "name count check",
    "GameRules": "seats card_named",
    "InPlay": "add remove",
    "List": "append pop clear count index fill",
    "Move": "kind card target amount",
    "Moves": "add add_if",
    "Piece": "card",
    "Pile": "top count index is_seen sort names",
    "Referee": "world deal_afresh list_moves apply win progress",
    "Seen": "BY_OWNER BY_NOBODY",
    "Stream": "roll below integers random uniform",
    "Supply": "stock count names empty_stacks",
    "Table": "to_move role next_seat seat_count turns over chance begin_turn finish share_win draw "
    "play_card play_slot move_card move_slot move_all shuffle tuck show open_to bring_in put_back "
    "in_box owned list_of gain pick choose choose_at_once",
}
MADE_BY_USERS = ("Between", "Game", "Holds", "Strategy")
ENGINES_ARGUMENTS = {"Strategy": ("batch",)}
# The keys of these are a game's or a strategy's own names.
GAMES_OWN = (".rules", ".changed_rules", ".changes", ".ends", ".metrics", ".figures", ".parameters")
GAMES_OWN += (".happened", ".by")
# The rest are slow to play, so their keys and columns are read from their saved folders.
PLAYED = ("run", "replay", "cards", "compare", "sweep", "tune", "tournament", "probe", "check")
SHARED_OPTIONS = "games seed seats rules deck sheet lists jobs scheduler out force progress"


def arguments(name, function, hidden=()):
    for place, one in enumerate(inspect.signature(function).parameters.values()):
        if one.name not in ("self", *hidden):
            yield f"{name}({one.name})"
            if one.kind is one.POSITIONAL_OR_KEYWORD:
                yield f"{name}({one.name}) is argument {place}"
            if one.default is not one.empty:
                yield f"{name}({one.name}) is optional"


def exports():
    for name in eh.__all__:
        thing = getattr(eh, name)
        yield f"eh.{name}"
        if inspect.isfunction(thing) or name in (
            *MADE_BY_USERS,
            "stated",
            "interpreted",
            "invented",
        ):
            yield from arguments(f"eh.{name}", thing, ENGINES_ARGUMENTS.get(name, ()))
        for member in MEMBERS.get(name, "").split():
            if hasattr(thing, member) or member in inspect.get_annotations(thing):
                yield f"eh.{name}.{member}"
            if inspect.isfunction(method := getattr(thing, member, None)):
                yield from arguments(f"eh.{name}.{member}", method)


def flags():
    for name, command in {"": (group := get_command(app)), **group.commands}.items():
        yield (typed := f"evenhand {name}".strip())
        for option in (one for one in command.params if one.param_type_name == "option"):
            yield from (f"{typed} {flag}" for flag in option.opts + option.secondary_opts)


def keys(place, value):
    if isinstance(value, list):
        for item in value:
            yield from keys(f"{place}[]", item)
    elif isinstance(value, dict):
        if value.keys() == {"value", "low", "high"}:
            yield f"{place} is an estimate"
            return
        for key, item in value.items():
            inner = f"{place}.{'*' if place.endswith(GAMES_OWN) else key}"
            yield inner
            yield from keys(inner, item)


def results():
    found = {name: played(name) if name in PLAYED else eh.load(SAVED / name) for name in STUDIES}
    with tempfile.TemporaryDirectory() as folder:
        found["new"] = eh.new(Path(folder, "mine"))
    found |= {"games": eh.games(), "rules": eh.rules("protege"), "deck": eh.deck("protege")}
    yield from (f"result start.{name}" for name in dir(eh.start("kuhn")) if name[0] != "_")
    for variant, result in found.items():
        study = study_of(variant)
        yield from keys(f"json {study}", result.to_dict())
        for name in (name for name in dir(result) if not name.startswith("_")):
            yield f"result {study}.{name}"
            if isinstance(value := getattr(result, name), pd.DataFrame):
                yield from (f"result {study}.{name}[{column}]" for column in value.columns)
            elif callable(value):
                yield from arguments(f"result {study}.{name}", value)


@cache
def offered():
    return {*exports(), *flags(), *results()}


def promised():
    return set(PROMISES.read_text("utf-8").splitlines())


def test_nothing_that_was_promised_has_gone():
    assert {line.partition(" ")[0] for line in promised()} >= {"evenhand", "json", "result"}
    assert sorted(promised() - offered()) == []


def test_every_export_and_command_is_promised():
    names = {f"eh.{name}" for name in eh.__all__}
    assert names | {f"evenhand {name}" for name in get_command(app).commands} <= promised()


@pytest.mark.parametrize("study", sorted(set(map(study_of, STUDIES))))
def test_a_studys_json_keys_and_table_columns_are_promised(study):
    for start in (f"json {study}.", f"result {study}.table["):
        lines = {line for line in offered() if line.startswith(start)}
        assert lines and sorted(lines - promised()) == []


@pytest.mark.parametrize("study", sorted(set(map(study_of, STUDIES))))
def test_every_study_that_plays_takes_the_same_options(study):
    taken = inspect.signature(getattr(eh, study)).parameters
    for name in (*SHARED_OPTIONS.split(), "interpreted"):
        assert taken[name].kind is inspect.Parameter.KEYWORD_ONLY
        assert taken[name].annotation is not inspect.Parameter.empty


@pytest.mark.parametrize("name", MEMBERS)
def test_a_promised_member_is_in_the_manual(name):
    teaching = ("writing-games", "card-games", "own-decks", "secrets", "strategies")
    pages = [(DOCS / f"{page}.md").read_text("utf-8") for page in teaching]
    assert set(MEMBERS[name].split()) <= set(re.findall(r"\w+", " ".join(pages)))


if __name__ == "__main__":
    PROMISES.touch()
    PROMISES.write_text("".join(f"{line}\n" for line in sorted(promised() | offered())), "utf-8")
