from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Interpreted, plays


@plays
def command(
    game: GameArgument,
    index: Annotated[int, Option(help="The game's number in its run, from 0.")] = 0,
    interpreted: Interpreted = False,
    **shared: Any,
) -> object:
    """What happened in one game, move by move?"""
    return evenhand.replay(game, index=index, interpreted=interpreted, **shared)
