from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Interpreted, Vary, pairs, plays


@plays
def command(
    game: GameArgument,
    vary: Vary = None,
    aim: Annotated[
        list[str] | None,
        Option(metavar="FIGURE=VALUE", help="What you want: seat0_win=0.5, or turns=20:30."),
    ] = None,
    margin: Annotated[float, Option(help="How far a share may be from its aim.")] = 0.02,
    interpreted: Interpreted = False,
    **shared: Any,
) -> object:
    """Which rules give the game that I want?"""
    return evenhand.tune(
        game,
        vary=pairs(vary, "--vary"),
        aim=pairs(aim, "--aim"),
        margin=margin,
        interpreted=interpreted,
        **shared,
    )
