from typing import Annotated

from typer import Argument, Option

import evenhand
from evenhand.cli.options import Json, show


def command(
    name: Annotated[str, Argument(metavar="NAME", help="The game's name. It goes in NAME.py.")],
    like: Annotated[
        str | None,
        Option(
            metavar="KIND",
            help="deck-builder, duel, co-op, dice or board. By default a plain card game.",
        ),
    ] = None,
    force: Annotated[bool, Option("--force", help="Overwrite NAME.py if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Write a small working game to start from."""
    show(evenhand.new(name, like=like, force=force), as_json)
