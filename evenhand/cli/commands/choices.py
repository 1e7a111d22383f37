from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Margin, plays


@plays
def command(
    game: GameArgument,
    price: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Seek break-even values in this column of any table."),
    ] = None,
    pairs: Annotated[bool, Option("--pairs", help="Seek options that combine.")] = False,
    only: Annotated[
        list[str] | None,
        Option(metavar="OPTION", help="Confirm, price and pair only this option. Repeatable."),
    ] = None,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """Which spaces, routes, tiles or other options are too strong, or never worth it?"""
    return evenhand.choices(game, price=price, pairs=pairs, only=only, margin=margin, **shared)
