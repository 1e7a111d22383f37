from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Interpreted, Margin, plays


@plays
def command(
    game: GameArgument,
    players: Annotated[
        list[str] | None,
        Option("--player", "-p", metavar="STRATEGY", help="The honest play to try habits against."),
    ] = None,
    games: Annotated[int | None, Option("--games", "-n", help="Games for each habit.")] = None,
    pairs: Annotated[bool, Option(help='Also try each pair of "always" habits.')] = True,
    margin: Margin = 0.02,
    interpreted: Interpreted = False,
    **shared: Any,
) -> object:
    """Does a mindless habit beat honest play?"""
    return evenhand.probe(
        game, players, games=games, pairs=pairs, margin=margin, interpreted=interpreted, **shared
    )
