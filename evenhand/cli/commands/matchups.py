from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Margin, plays


@plays
def command(
    game: GameArgument,
    by: Annotated[
        str | None,
        Option(metavar="LABEL", help="Match the values of a label that is dealt at random."),
    ] = None,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """Which deck beats which?"""
    return evenhand.matchups(game, by=by, margin=margin, **shared)
