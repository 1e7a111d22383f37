"""The first check of a call's arguments: is each the sort of thing that its name stands for?

A name means the same in every study, so this is said once. Bounds are checked by each study.
"""

import functools
import inspect
import os
import reprlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from simulate.errors import InputError
from simulate.values import checked

LONGEST_PATH, LONGEST_FILE_NAME = 4000, 255
LONGEST_LIST = 10_000
MOST_DIGITS = 100
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray, pd.Series, pd.Index)


def guarded(study: Callable[..., Any]) -> Callable[..., Any]:
    """The function as it is exported."""
    signature = inspect.signature(study)

    @functools.wraps(study)
    def call(*given: Any, **named: Any) -> Any:
        try:
            arguments = signature.bind(*given, **named).arguments
        except TypeError:
            return study(*given, **named)  # For Python's own words about a missing argument.
        for name, value in arguments.items():
            default = signature.parameters[name].default
            if value is not default:
                _refuse_huge(name, value)
                check = _switch if isinstance(default, bool) else _CHECKS.get(name)
                arguments[name] = check(name, value) if check else value
        return study(**arguments)

    call.__module__ = "evenhand"  # Where pickle finds this very object.
    return call


def _wrong(name: str, wanted: str, value: object) -> InputError:
    return InputError(f"{name} must be {wanted}, not {reprlib.repr(value)}.")


def _refuse_huge(name: str, value: object, depth: int = 3) -> None:
    """Python will not even print a number of some thousand digits."""
    if isinstance(value, int) and abs(value) >= 10**MOST_DIGITS:
        raise InputError(f"{name} holds a number of more than {MOST_DIGITS} digits.")
    if depth and isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            _refuse_huge(name, item, depth - 1)


def _switch(name: str, value: object) -> object:
    """So that force="no" does not overwrite."""
    return checked(name, value, bool)


def _single(name: str, value: object) -> object:
    if isinstance(value, (*_COLLECTIONS, pd.DataFrame)) or value is pd.NA:
        raise _wrong(name, "a single value", value)
    return value


def _text(name: str, value: object) -> object:
    if not isinstance(value, str):
        raise _wrong(name, "a name", value)
    return value


def _path(name: str, value: Any) -> object:
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not (isinstance(text, str) and text.strip()):
        raise _wrong(name, "a path", value)
    _maybe_path(name, text)
    return value


def _maybe_path(name: str, value: object) -> object:
    """Refuse text that the system would choke on, if it were to name a file."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(text, str):
        return value
    try:
        raw = os.fsencode(text)
    except UnicodeError:
        raise _wrong(name, "a name that this locale can write", text) from None
    parts = raw.replace(os.fsencode(os.sep), b"/").split(b"/")
    if len(raw) > LONGEST_PATH or max(map(len, parts)) > LONGEST_FILE_NAME:
        raise InputError(f"{name} is too long for the name of a file: {reprlib.repr(text)}.")
    if "\0" in text:
        raise _wrong(name, "text that can be printed", text)
    if text.startswith("~") and os.path.expanduser(text) == text:  # noqa: PTH111 (never raises)
        raise InputError(
            f"{name} starts in a home folder that does not exist: {text}. Try ./{text}"
        )
    return value


def _list(name: str, value: object) -> object:
    """One thing, or several in order."""
    if isinstance(value, np.ndarray | pd.Series | pd.Index):
        value = value.tolist()
    if isinstance(value, pd.DataFrame | set | frozenset | range | Mapping) or value is pd.NA:
        raise _wrong(name, "a name or a list", value)
    if isinstance(value, list | tuple) and len(value) > LONGEST_LIST:
        raise InputError(f"{name} lists more than {LONGEST_LIST:,} things.")
    return value


def _players(name: str, value: object) -> object:
    players = _list(name, value)
    for player in players if isinstance(players, list | tuple) else [players]:
        if isinstance(player, str) and ".py" in player:
            _maybe_path("A player's file", player.strip().rpartition(".py")[0] + ".py")
        if isinstance(player, type) and "__call__" not in dir(player):
            raise _wrong("A player's class", "one with __call__(view, moves, rng)", player)
    return players


def _lists(name: str, value: object) -> object:
    if not isinstance(value, str | os.PathLike | list | tuple | Mapping):
        raise _wrong(name, "files or names, or a dict such as {'mine': {'Knight': 3}}", value)
    for one in value if isinstance(value, list | tuple) else [value]:
        _maybe_path(name, one)
    return value


def _logs(name: str, value: object) -> object:
    for log in value if isinstance(value, list | tuple) else [value]:
        if not isinstance(log, pd.DataFrame):
            _path(name, log)
    return value


def _sheets(name: str, value: object) -> object:
    sheets = _list(name, value)
    for sheet in sheets if isinstance(sheets, list | tuple) else [sheets]:
        _text(name, sheet)
    return sheets


def _figures(name: str, value: object) -> object:
    figures = _list(name, value)
    for figure in figures if isinstance(figures, list | tuple) else [figures]:
        _text("A figure", figure)
    return figures


def _deck(name: str, value: object) -> object:
    if isinstance(value, range):
        raise _wrong(name, "a file, a DataFrame or a list of rows", value)
    return _maybe_path(name, value)


def _changes(name: str, value: object) -> object:
    check = _rule_value if name == "rules" else _single
    return {key: check(key, one) for key, one in _by_name(name, value).items()}


def _rule_value(name: str, value: object) -> object:
    """A DataFrame may stand in for one of the game's tables, and a list gives a value a seat."""
    if isinstance(value, list | tuple) and len(value) > 1:
        return ",".join(str(_single(name, item)) for item in value)
    return value if isinstance(value, pd.DataFrame) else _single(name, value)


def _by_name(name: str, value: object) -> Mapping[str, object]:
    if isinstance(value, pd.Series):  # A row of a table.
        value = value.to_dict()
    if not (isinstance(value, Mapping) and all(isinstance(key, str) for key in value)):
        example = {"vary": "{'goal': [50, 100]}", "aim": "{'turns': 30}"}.get(name, "{'goal': 50}")
        raise _wrong(name, f"names and values, as in {example}", value)
    return value


_CHECKS: dict[str, Callable[[str, Any], object]] = {
    **dict.fromkeys(("games", "seed", "seats", "jobs", "index", "margin", "precision"), _single),
    **dict.fromkeys(("rules", "changes"), _changes),
    **dict.fromkeys(("vary", "aim"), _by_name),
    **dict.fromkeys(("game", "name"), _maybe_path),
    **dict.fromkeys(("deck", "with_deck"), _deck),
    **dict.fromkeys(("sheet", "with_sheet"), _sheets),
    **dict.fromkeys(("figure", "table", "logged_as"), _text),
    **dict.fromkeys(("files", "playtests"), _logs),
    "lists": _lists,
    **dict.fromkeys(("out", "folder", "template"), _path),
    "players": _players,
    "figures": _figures,
    "progress": _switch,
}
