from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Interpreted, plays


@plays
def command(
    game: GameArgument,
    players: Annotated[
        list[str] | None,
        Option(
            "--player",
            "-p",
            metavar="STRATEGY",
            help="Once for each entrant. By default all the game's strategies.",
        ),
    ] = None,
    games: Annotated[int | None, Option("--games", "-n", help="Games in each match.")] = None,
    rotate: Annotated[bool, Option(hidden=True)] = True,
    interpreted: Interpreted = False,
    **shared: Any,
) -> object:
    """Which strategy is best?"""
    return evenhand.tournament(
        game, players, games=games, rotate=rotate, interpreted=interpreted, **shared
    )
