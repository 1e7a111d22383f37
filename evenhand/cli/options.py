"""The options that commands share, and the printing of a result."""

import functools
import inspect
import json
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from evenhand.plans.decoding import decoded

GameArgument = Annotated[str, Argument(metavar="GAME", help="A built-in game, or a .py file.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
Seats = Annotated[int | None, Option(help="The table size.")]
Changes = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="NAME=VALUE",
        help='Change a rule, a cell ("Card name.count=1") or a table (routes=mine.csv).',
    ),
]
Deck = Annotated[
    str | None,
    Option(metavar="FILE", help="Your cards or tables: CSV, XLSX, ODS, JSON, YAML or a list."),
]
Sheet = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Which sheet of a workbook is the deck. Repeat it to join some."),
]
Vary = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=VALUES",
        help="A rule, a cell, seats or player0.NAME, and FIRST:LAST[:STEP] or a list a,b,c.",
    ),
]
Force = Annotated[bool, Option("--force", help="Overwrite what is already in --out.")]
Margin = Annotated[
    float | None,
    Option(
        help="A difference that is too small to matter: in win rate, by default 0.02, or in a game "
        "for score in its score, by default a twentieth of the standard deviation."
    ),
]
Interpreted = Annotated[bool, Option("--interpreted", help="Play in Python, for debugging.")]

# By the names that the Python functions use.
SHARED: dict[str, tuple[Any, object]] = {
    "players": (
        Annotated[
            list[str] | None,
            Option(
                "--player", "-p", metavar="STRATEGY", help="Once for all seats, or once a seat."
            ),
        ],
        None,
    ),
    "seats": (Seats, None),
    "games": (Annotated[int | None, Option("--games", "-n", help="How many games to play.")], None),
    "seed": (
        Annotated[int | None, Option(help="Fixes the deals. By default one is chosen.")],
        None,
    ),
    "rules": (Changes, None),
    "deck": (Deck, None),
    "sheet": (Sheet, None),
    "lists": (
        Annotated[
            list[str] | None,
            Option(
                "--list",
                metavar="FILE",
                help="A deck that seats bring: a file, or a name of the game's.",
            ),
        ],
        None,
    ),
    "rotate": (
        Annotated[bool, Option(help="Play each deal in every rotation of the seats.")],
        True,
    ),
    "jobs": (Annotated[int | None, Option(help="Cores to use. By default all.")], None),
    "scheduler": (
        Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")],
        None,
    ),
    "out": (
        Annotated[str | None, Option(metavar="DIR", help="Save the report and tables here.")],
        None,
    ),
    "force": (Force, False),
    "interpreted": (Interpreted, False),
    "as_json": (Json, False),
}


def plays(command: Callable[..., Any], *, talks: bool = False) -> Callable[..., None]:
    """Give a command the shared options as `**shared`, and print the result that it returns.

    One that `talks` to the user does so on standard output, unless that is kept for JSON.
    """
    own = [
        one for one in inspect.signature(command).parameters.values() if one.kind != one.VAR_KEYWORD
    ]
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint)
        for name, (hint, default) in SHARED.items()
        if name not in [one.name for one in own]
    ]

    @functools.wraps(command)
    def with_shared(as_json: bool, rules: list[str] | None, **options: Any) -> None:
        # What a user's game or strategy prints is not part of the result.
        with redirect_stdout(sys.stdout if talks and not as_json else sys.stderr):
            result = command(rules=pairs(rules, "--set"), **options)
        show(result, as_json)
        if options["out"] is not None:
            print(f"Saved: {Path(options['out'], 'report.html')}", file=sys.stderr)
        if not getattr(result, "passed", True):
            sys.exit(1)

    with_shared.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    with_shared.__annotations__ = {one.name: one.annotation for one in own + added}
    return with_shared


def pairs(typed: Iterable[str] | None, option: str) -> dict[str, str]:
    """Options of the form NAME=VALUE."""
    from simulate.errors import InputError

    found: dict[str, str] = {}
    for text in typed or ():
        # A card's name may hold an equals sign, but its column cannot.
        cut = text.rfind("=") if "." in text.rpartition("=")[0] else text.find("=")
        name, value = decoded(text[:cut]).strip(), text[cut + 1 :].strip()
        if cut < 0 or not name:
            raise InputError(f"{option} takes NAME=VALUE, not {text!r}.")
        if found.setdefault(name, value) != value:
            raise InputError(f"{option} gives {name} twice: {found[name]} and {value}.")
    return found


def show(result: Any, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), indent=2, allow_nan=False), flush=True)
    else:
        from rich.console import Console

        Console().print(result, crop=False)
