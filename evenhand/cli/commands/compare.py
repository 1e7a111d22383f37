from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Interpreted, Margin, pairs, plays


@plays
def command(
    game: GameArgument,
    changes: Annotated[
        list[str] | None,
        Option("--with", metavar="NAME=VALUE", help="The change: a rule, a cell or player0.NAME."),
    ] = None,
    with_deck: Annotated[
        str | None, Option(metavar="FILE", help="The deck after the change.")
    ] = None,
    with_sheet: Annotated[
        str | None, Option(metavar="NAME", help="The workbook's sheet after the change.")
    ] = None,
    until_decided: Annotated[
        bool,
        Option("--until-decided", help="Stop once the difference is clear, or within --margin."),
    ] = False,
    figure: Annotated[
        str | None, Option(metavar="NAME", help="What to judge by. By default the win rates.")
    ] = None,
    margin: Margin = 0.02,
    interpreted: Interpreted = False,
    **shared: Any,
) -> object:
    """What does this change do?"""
    return evenhand.compare(
        game,
        changes=pairs(changes, "--with") or None,
        with_deck=with_deck,
        with_sheet=with_sheet,
        until_decided=until_decided,
        figure=figure,
        margin=margin,
        interpreted=interpreted,
        **shared,
    )
