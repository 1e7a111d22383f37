"""Five Dice solved exactly, with the game's own functions for what a roll may score."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import evenhand as eh
from benchmarks.timing import Measured
from simulate.loading import load_file
from simulate.model.variant import Variant

FILE = Path(__file__).parents[1] / "examples" / "five_dice.py"
Values = NDArray[np.floating[Any]]
HANDS = [list(combinations_with_replacement(range(1, 7), size)) for size in range(6)]
"""For each number of dice, every way that they can fall."""
ROLLS = HANDS[5]
_PLACES = {hand: place for hands in HANDS for place, hand in enumerate(hands)}
_WITH_ONE_MORE = [
    np.array([[_PLACES[tuple(sorted((*hand, face)))] for hand in hands] for face in range(1, 7)])
    for hands in HANDS[:5]
]
_WITH_ONE_FEWER = [
    np.array([[_PLACES[part] for part in combinations(hand, size - 1)] for hand in hands]).T
    for size, hands in enumerate(HANDS)
    if size
]


def turn_value(final: Values, rolls: int) -> Values:
    """From the value of ending on each roll, in rows, to that of the turn with the best keeps."""
    for rolls_left in reversed(range(rolls)):
        keeping = [final]
        for more in reversed(_WITH_ONE_MORE):
            keeping.insert(0, keeping[0][more].sum(axis=0) / 6)
        final = keeping[0]
        for fewer, kept in zip(_WITH_ONE_FEWER, keeping[1:], strict=True) if rolls_left else ():
            final = np.maximum(kept, final[fewer].max(axis=0))
    return final[0]


def best_mean(boxes: Sequence[int] = range(13), **changes: float) -> float:
    """The mean score of the best play, with only these boxes open."""
    game = load_file(FILE)
    rules = SimpleNamespace(**Variant(game.GAME).values | changes)
    yahtzees = [_PLACES[(face,) * 5] for face in range(1, 7)]
    # With no bonus to reach, one upper total stands for all.
    totals = np.arange(rules.bonus_at + 1 if rules.bonus else 1)

    def table(dice: Sequence[int], is_open: Sequence[int]) -> Any:
        return SimpleNamespace(dice=dice, filled=[box not in is_open for box in game.BOXES])

    usual = np.array(
        [[game.points(table(roll, game.BOXES), rules, box) for roll in ROLLS] for box in game.BOXES]
    )
    # What is still to come, by the open boxes, the upper total and whether a Yahtzee has scored.
    at_end = np.repeat(rules.bonus * (totals == totals[-1])[:, None], 2, axis=1)
    values: dict[tuple[int, ...], Values] = {(): at_end.astype(np.float32)}

    def after(is_open: tuple[int, ...], box: int, points: NDArray[np.int64]) -> Values:
        """The value of writing each of these scores in a box."""
        later, gain = values[tuple(one for one in is_open if one != box)], points[:, None, None]
        if box <= game.Box.SIXES:
            later = later[np.minimum(totals + points[:, None], totals[-1])]
        elif box == game.Box.YAHTZEE:
            later = np.where(gain > 0, later[:, 1:], later[:, :1])
        return later + gain.astype(np.float32)

    for size in range(1, len(boxes) + 1):
        for is_open in combinations(boxes, size):
            final = np.zeros((len(ROLLS), len(totals), 2), np.float32)
            for box in is_open:
                np.maximum(final, after(is_open, box, usual[box]), out=final)
            for roll in yahtzees if game.Box.YAHTZEE not in is_open else ():
                joker, final[roll] = table(ROLLS[roll], is_open), 0
                for box in (box for box in is_open if game.may_fill(joker, box)):
                    points = np.array([game.points(joker, rules, box)])
                    final[roll] = np.maximum(final[roll], after(is_open, box, points)[0])
                final[roll, :, 1] += rules.extra_yahtzee
            values[is_open] = turn_value(final, rules.rolls)
    return float(values[tuple(boxes)][0, 0])


def measure() -> Iterator[Measured]:
    best = best_mean()
    yield Measured("best play averages", best, "", 254.585, 254.595, f"{best:.3f}")
    yield Measured("with no bonus it averages less by", best - best_mean(bonus=0), "", 16.75, 16.85)
    # The mean rises with the bonus as fast as the bonus is earned.
    earned = (best_mean(bonus=35.25) - best_mean(bonus=34.75)) / 0.5
    yield Measured("it earns the bonus in", 100 * earned, "% of games", 67.5, 68.5)
    club = f"{FILE.with_name('five_dice_club.py')}:club"
    scores = eh.run(FILE, club, games=100_000, seed=1, progress=False).seats["score"]
    yield Measured("club averages", scores.mean(), "", detail=f"± {1.96 * scores.sem():.1f}")
