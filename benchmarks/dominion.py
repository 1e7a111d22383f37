"""Dominion on one core against pyminion: Big Money against itself, in the same kingdom."""

import logging
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import evenhand as eh
from benchmarks.timing import Measured, agreement, playing, rates

DOMINION = str(Path(__file__).parent.parent / "examples" / "dominion.py")
OUR_GAMES, THEIR_GAMES = 20_000, 500


def _in_pyminion(kingdom: set[str], games: int) -> list[Any]:
    """Each game's result."""
    from pyminion.bots.examples import BigMoney
    from pyminion.expansions.base import base_set
    from pyminion.game import Game
    from pyminion.simulator import Simulator

    cards = [card for card in base_set if card.name in kingdom]
    players = [BigMoney("first"), BigMoney("second")]
    game = Game(players, [base_set], cards, random_order=False, log_stdout=False)
    # It turns on the root logger, and would spend much of its time on records that nobody reads.
    logging.disable(logging.INFO)
    try:
        return Simulator(game, games).run().game_results
    finally:
        logging.disable(logging.NOTSET)


def measure() -> Iterator[Measured]:
    kingdom = set(eh.deck(DOMINION).table.query("count > 0")["name"])
    results = []

    def pyminion() -> float:
        results.extend(_in_pyminion(kingdom, THEIR_GAMES))
        return THEIR_GAMES

    random.seed(1)
    own, theirs = rates(playing(DOMINION, "big_money", OUR_GAMES), pyminion)
    run = eh.run(DOMINION, "big_money", games=OUR_GAMES, seed=1, progress=False)
    wins = [(one.game.players[0] in one.winners) / len(one.winners) for one in results]
    turns = [sum(seat.turns for seat in one.player_summaries) for one in results]
    yield agreement("seat 0's wins", run.seats.query("seat == 0")["win"], wins, "pyminion")
    yield agreement("turns", run.games["turns"], turns, "pyminion")
    detail = f"games a second: {own:,.0f}; pyminion {theirs:,.0f}"
    yield Measured("dominion, big_money, over pyminion", own / theirs, at_least=1, detail=detail)
