from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Margin, plays


@plays
def command(
    game: GameArgument,
    experiments: Annotated[
        bool,
        Option("--experiments", help="Also try a copy more, a copy fewer, and a seat barred."),
    ] = False,
    group: Annotated[
        bool, Option(help="Where the game groups its cards, as by suit, judge the groups.")
    ] = True,
    margin: Margin = 0.02,
    **shared: Any,
) -> object:
    """How strong is each card?"""
    return evenhand.cards(game, experiments=experiments, group=group, margin=margin, **shared)
