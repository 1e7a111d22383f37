from typing import Any

import evenhand
from evenhand.cli.options import GameArgument, plays


@plays
def command(game: GameArgument, **shared: Any) -> object:
    """Does this game obey the engine's contract?"""
    return evenhand.check(game, **shared)
