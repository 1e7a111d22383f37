from typing import Annotated, Any

from typer import Argument, Option

import evenhand
from evenhand.cli.options import Margin, plays


@plays
def command(
    game: Annotated[
        str,
        Argument(
            metavar="GAME", help="A built-in game, a .py file, or a saved folder to draw again."
        ),
    ],
    quick: Annotated[
        bool, Option("--quick", help="A sixth of the budget: two or three minutes.")
    ] = False,
    playtests: Annotated[
        list[str] | None,
        Option(
            "--playtests", metavar="FILE", help="A log of real plays, to set beside the review."
        ),
    ] = None,
    games: Annotated[
        int | None,
        Option("--games", "-n", help="Games in the main run. No other measurement plays more."),
    ] = None,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """The whole balance review, with findings."""
    return evenhand.report(
        game, quick=quick, playtests=playtests or None, games=games, margin=margin, **shared
    )
