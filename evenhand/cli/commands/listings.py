"""The commands that play nothing."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from typer import Option

import evenhand
from evenhand.cli.options import Changes, Deck, GameArgument, Json, Seats, Sheet, pairs, show


def games(as_json: Json = False) -> None:
    """Which games and strategies are there?"""
    show(evenhand.games(), as_json)


def rules(game: GameArgument, seats: Seats = None, as_json: Json = False) -> None:
    """Which rules can I change, and where does each come from?"""
    show(evenhand.rules(game, seats=seats), as_json)


def deck(
    game: GameArgument,
    deck: Deck = None,
    sheet: Sheet = None,
    table: Annotated[
        str | None, Option(metavar="NAME", help="Only this table, such as routes or cards.")
    ] = None,
    changes: Changes = None,
    seats: Seats = None,
    out: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Write all as .xlsx, or one as .csv or .tsv; a page as .html, or the map as .png.",
        ),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """What is in the deck and the other tables, or how was my sheet understood?"""
    rules = pairs(changes, "--set")
    with redirect_stdout(sys.stderr):
        listing = evenhand.deck(
            game,
            deck=deck,
            sheet=sheet,
            table=table,
            rules=rules,
            seats=seats,
            out=out,
            force=force,
        )
    show(listing, as_json)
    if out is not None:
        print(f"Saved: {out}", file=sys.stderr)


COMMANDS = {"games": games, "rules": rules, "deck": deck}
