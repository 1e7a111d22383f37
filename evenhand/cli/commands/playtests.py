from typing import Annotated, Any

from typer import Argument, Option

import evenhand
from evenhand.cli.options import GameArgument, plays


@plays
def command(
    game: GameArgument,
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE...",
            help="Sheets, exports of BG Stats or BoardGameGeek, or folders saved by play.",
        ),
    ] = None,
    logged_as: Annotated[
        str | None,
        Option(metavar="NAME", help="The game's name or BoardGameGeek number in an export."),
    ] = None,
    names: Annotated[bool, Option("--names", help="List the testers by name.")] = False,
    template: Annotated[
        str | None,
        Option(metavar="FILE", help="Write an empty CSV or XLSX sheet to fill in at the table."),
    ] = None,
    games: Annotated[
        int | None, Option("--games", "-n", help="Bots' games for each skill that is tried.")
    ] = None,
    **shared: Any,
) -> object:
    """Do the bots play as our testers did?"""
    return evenhand.playtests(
        game, files, logged_as=logged_as, names=names, template=template, games=games, **shared
    )
