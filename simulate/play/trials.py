"""What a few random games show of rules that pick their own winners."""

from collections.abc import Iterable

import numpy as np

from simulate.play.columns import Columns

TRIAL_GAMES = 32
CONVINCING_GAMES = 12  # If scores had nothing to do with winning, 1 file in 4,096 would pass.
MOST_UNFINISHED = 2


def lowest_score_wins(games: Iterable[Columns]) -> bool:
    """Whether game after game is won by the lowest score. It reads only as many as it needs."""
    convincing = unfinished = 0
    for game in games:
        wins, scores = game.arrays["win"], game.arrays["score"]
        if np.isnan(wins).any():
            unfinished += 1
        elif (wins == 0).any() and (wins > 0).any():
            if scores[wins > 0].min() > scores.min():
                return False
            convincing += bool(scores.max() > scores.min())
        if convincing == CONVINCING_GAMES or unfinished > MOST_UNFINISHED:
            break
    return convincing == CONVINCING_GAMES
