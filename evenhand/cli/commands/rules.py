import evenhand
from evenhand.cli.options import GameArgument, Json, Seats, show


def command(game: GameArgument, seats: Seats = None, as_json: Json = False) -> None:
    """Which rules can I change, and where does each come from?"""
    show(evenhand.rules(game, seats=seats), as_json)
