"""The commands that set strategies against each other."""

from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Margin, plays


@plays
def tournament(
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
    **shared: Any,
) -> object:
    """Which strategy is best?"""
    return evenhand.tournament(game, players, games=games, rotate=rotate, **shared)


@plays
def probe(
    game: GameArgument,
    players: Annotated[
        list[str] | None,
        Option("--player", "-p", metavar="STRATEGY", help="The honest play to try habits against."),
    ] = None,
    games: Annotated[int | None, Option("--games", "-n", help="Games for each habit.")] = None,
    pairs: Annotated[bool, Option(help='Also try each pair of "always" habits.')] = True,
    cards: Annotated[bool, Option(help="Also try habits that name a card.")] = True,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """Does a mindless habit beat honest play?"""
    return evenhand.probe(
        game,
        players,
        games=games,
        pairs=pairs,
        cards=cards,
        margin=margin,
        **shared,
    )


COMMANDS = {"tournament": tournament, "probe": probe}
