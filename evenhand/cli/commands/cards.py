from typing import Annotated, Any

from typer import Option

import evenhand
from evenhand.cli.options import GameArgument, Margin, plays


@plays
def command(
    game: GameArgument,
    by: Annotated[
        str | None, Option(metavar="LABEL", help="Give the values for each deck or faction.")
    ] = None,
    price: Annotated[
        str | None, Option(metavar="COLUMN", help="Seek each card's break-even price.")
    ] = None,
    pairs: Annotated[bool, Option("--pairs", help="Seek cards that combine.")] = False,
    experiments: Annotated[
        bool,
        Option("--experiments", help="Also try a copy more, a copy fewer, and a seat barred."),
    ] = False,
    only: Annotated[
        list[str] | None,
        Option(metavar="CARD", help="Keep prices, pairs and experiments to this card. Repeatable."),
    ] = None,
    group: Annotated[
        bool, Option(help="Where the game groups its cards, as by suit, judge the groups.")
    ] = True,
    margin: Margin = None,
    **shared: Any,
) -> object:
    """How strong is each card, what should it cost, and which cards combine?"""
    asked: dict[str, Any] = {"by": by, "price": price, "pairs": pairs, "only": only}
    return evenhand.cards(
        game, experiments=experiments, group=group, margin=margin, **asked, **shared
    )
