from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Vary, pairs, plays


@plays
def command(
    game: GameArgument,
    vary: Vary = None,
    aim: Annotated[
        list[str] | None,
        Option(
            metavar="FIGURE=VALUE",
            help="What you want: seat0_win=0.5, turns=20:30, faction_*_win=0.5, or turns=min.",
        ),
    ] = None,
    max_changes: Annotated[
        int | None, Option(help="Find the smallest patch that changes at most so many values.")
    ] = None,
    margin: Annotated[
        float | None,
        Option(help="How far a share, or a score that is the goal, may be from its aim."),
    ] = None,
    **shared: Any,
) -> object:
    """Which rules give the game that I want, and what is the smallest patch?"""
    return evenhand.tune(
        game,
        vary=pairs(vary, "--vary"),
        aim=pairs(aim, "--aim"),
        max_changes=max_changes,
        margin=margin,
        **shared,
    )
