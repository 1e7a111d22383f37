import evenhand
from evenhand.cli.options import Json, show


def command(as_json: Json = False) -> None:
    """Which games and strategies are there?"""
    show(evenhand.games(), as_json)
