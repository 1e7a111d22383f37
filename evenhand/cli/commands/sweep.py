from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Margin, Vary, pairs, plays


@plays
def command(
    game: GameArgument,
    vary: Vary = None,
    figures: Annotated[
        list[str] | None,
        Option("--figure", metavar="NAME", help="What to show. By default wins and length."),
    ] = None,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """How do the figures move with the rules?"""
    return evenhand.sweep(
        game,
        vary=pairs(vary, "--vary"),
        figures=figures,
        margin=margin,
        **shared,
    )
