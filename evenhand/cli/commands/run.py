from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Interpreted, Margin, plays


@plays
def command(
    game: GameArgument,
    precision: Annotated[
        float | None, Option(help="Play until every win rate is known this closely, or to --games.")
    ] = None,
    margin: Margin = 0.02,
    interpreted: Interpreted = False,
    **shared: Any,
) -> object:
    """Who wins, how, and how long does it take?"""
    return evenhand.run(game, precision=precision, margin=margin, interpreted=interpreted, **shared)
