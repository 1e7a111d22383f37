from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, plays


@plays
def command(
    game: GameArgument,
    players: Annotated[
        list[str] | None,
        Option(
            "--player", "-p", metavar="STRATEGY", help="A rival to measure it by. By default all."
        ),
    ] = None,
    against: Annotated[
        str | None, Option(metavar="STRATEGY", help="Learn to exploit this, not by self-play.")
    ] = None,
    for_: Annotated[
        str | None,
        Option("--for", metavar="win|score", help="What it plays for. By default the game's goal."),
    ] = None,
    games: Annotated[
        int | None,
        Option("--games", "-n", help="Games of training. By default, until gains level off."),
    ] = None,
    seed: Annotated[
        int | None, Option(help="Fixes the player. By default 0, as for `learned`.")
    ] = None,
    rotate: Annotated[bool, Option(hidden=True)] = True,
    **shared: Any,
) -> object:
    """How does a strong player play this?"""
    goal: Any = for_
    return evenhand.learn(
        game, players, against=against, for_=goal, games=games, seed=seed, **shared
    )
