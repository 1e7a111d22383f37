from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Margin, plays


@plays
def command(
    game: GameArgument,
    size: Annotated[
        int | None, Option(help="Cards in the deck. By default as in the field's lists.")
    ] = None,
    max_copies: Annotated[
        int | None, Option(help="The most copies of a card. By default as in the field's lists.")
    ] = None,
    pool: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=A,B", help="Keep to the cards with these values. Repeatable."),
    ] = None,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """What is the best deck against the game's own, or against those given with --list?"""
    return evenhand.build(
        game, size=size, max_copies=max_copies, pool=pool, margin=margin, **shared
    )
