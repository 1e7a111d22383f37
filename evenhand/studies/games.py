"""`games`: which games and strategies are there?"""

from evenhand.storage.listing import Listing
from reports.documents.document import Block, Command, DataTable, Document, Section
from simulate.loading import built_in_names, load_game
from simulate.model.game import Game
from strategies.catalog import all_strategies


def games() -> Listing:
    """The built-in games, with their table sizes and strategies."""
    found = [load_game(name) for name in built_in_names()]
    rows = [
        {
            "name": game.name,
            "title": game.title,
            "seats": list(game.table_sizes),
            "strategies": list(all_strategies(game)),
            "credit": game.credit,
        }
        for game in found
    ]
    overview = DataTable(
        ["Game", "Title", "Seats", "Strategies"],
        [[game.name, game.title, _seats(game), ", ".join(all_strategies(game))] for game in found],
    )
    steps: list[Block] = [
        "A game's rules, and what its strategies do:",
        Command("evenhand rules GAME"),
    ]
    steps += ["Is it fair, and how long does it run?", Command("evenhand run GAME")]
    document = Document(
        "evenhand", "", f"{len(found)} games are built in.", [overview], [Section("Next", steps)]
    )
    return Listing("games", {"games": rows}, document)


def _seats(game: Game) -> str:
    sizes = game.table_sizes
    return f"{sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else str(sizes[0])
