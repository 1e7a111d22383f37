"""The cost of trying moves: in two duels against the last release, and as the deck grows."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.release import LAST_RELEASE, speeds
from benchmarks.timing import Measured, playing, rates

EXAMPLES = Path(__file__).parent.parent / "examples"
FERRY = EXAMPLES / "ferry_by_moves.py"
# The first is told with `await`, and the second with `list_moves` and `apply`.
DUELS = (EXAMPLES / "duel.py", Path(__file__).parent / "games" / "skirmish.py")
PLAYERS = (("greedy", 2000), ("search:playouts=100", 8))


def _deck(cards: int) -> list[dict[str, object]]:
    return [
        {"name": f"Card {number}", "count": 1, "weight": 1 + number % 6, "coins": number % 7 - 2}
        for number in range(cards)
    ]


def measure() -> Iterator[Measured]:
    for duel in DUELS:
        for player, games in PLAYERS:
            ours, old = speeds(str(duel), player, games, LAST_RELEASE)
            what, detail = f"{duel.stem}, {player}", f"{ours:,.0f} moves a second"
            yield Measured(
                f"{what}, over the last release", ours / old, at_least=1.5, detail=detail
            )
    # The game is played until the deck runs out, so it has ten times the moves.
    small, large = rates(
        playing(str(FERRY), "greedy", 200, deck=_deck(400)),
        playing(str(FERRY), "greedy", 6, deck=_deck(4000)),
    )
    detail = f"{1000 / small:.1f} and {1000 / large:.0f} ms a game"
    yield Measured(
        "a game of 4,000 cards, over one of 400", small / large, at_most=15, detail=detail
    )
