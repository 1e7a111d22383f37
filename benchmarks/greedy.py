"""The general `greedy`: in a duel against the first release, and as the deck grows."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.release import speeds
from benchmarks.timing import Measured, playing, rates

GAMES = Path(__file__).parent / "games"
FERRY = Path(__file__).parent.parent / "examples" / "ferry_by_moves.py"


def _deck(cards: int) -> list[dict[str, object]]:
    return [
        {"name": f"Card {number}", "count": 1, "weight": 1 + number % 6, "coins": number % 7 - 2}
        for number in range(cards)
    ]


def measure() -> Iterator[Measured]:
    ours, old = speeds(str(GAMES / "skirmish.py"), "greedy", 2000)
    detail = f"{ours:,.0f} games a second"
    yield Measured("a duel, over the release", ours / old, at_least=2.5, detail=detail)
    # The game is played until the deck runs out, so it has ten times the moves.
    small, large = rates(
        playing(str(FERRY), "greedy", 200, deck=_deck(400)),
        playing(str(FERRY), "greedy", 6, deck=_deck(4000)),
    )
    detail = f"{1000 / small:.1f} and {1000 / large:.0f} ms a game"
    yield Measured(
        "a game of 4,000 cards, over one of 400", small / large, at_most=15, detail=detail
    )
