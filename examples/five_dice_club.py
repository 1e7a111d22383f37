"""A club player of Five Dice. It has a par for each box, and rough odds of making each."""

from five_dice import DICE, Box, Kind, Rules, State, points

import evenhand as eh

PAR = (3.7, 6.4, 6.9, 8.1, 11.8, 13.8, 16.9, 8.5, 12.5, 21.3, 16.6, 8.9, 23.6)
ALIKE = ((Box.THREE_OF_A_KIND, 3), (Box.FOUR_OF_A_KIND, 4), (Box.YAHTZEE, 5))


def surplus(view: State, rules: Rules, box: int, scored: float) -> float:
    """How far a score is above par. In the upper boxes, three of each number earn the bonus."""
    for_bonus = box <= Box.SIXES and rules.bonus > 0 and not view.bonuses
    above_par = scored - PAR[box] + (0.93 * (scored - 3 * (box + 1)) if for_bonus else 0.0)
    return -100.0 if view.filled[box] else above_par


def promise(view: State, rules: Rules, kept: list[int]) -> float:
    """The worth of the best plan for these dice: chance, one number, a full house or a straight."""
    free, hit = DICE - len(kept), 1 - (5 / 6) ** view.rolls_left
    best = surplus(view, rules, Box.CHANCE, sum(kept) + 3.5 * free) - 1
    for face in range(1, 7):
        hope = max(surplus(view, rules, face - 1, face * (kept.count(face) + free * hit)), -9.5)
        for box, need in ALIKE:
            if (missing := max(need - kept.count(face), 0)) <= free:
                total = sum(kept) + free * (face + 3.5) / 2 if need < DICE else rules.yahtzee
                extra = rules.extra_yahtzee * (need == DICE and view.written[Box.YAHTZEE] > 0)
                odds = min((hit * free / max(missing, 1)) ** missing, 1.0)
                hope += odds * (1.12 * max(surplus(view, rules, box, total), 0.0) + 0.54 * extra)
        best = max(best, hope)
    if free == 1 and kept[0] == kept[1] != kept[2] == kept[3]:
        best = max(best, 1.5 * hit * surplus(view, rules, Box.FULL_HOUSE, rules.full_house) - 3.4)
    small = 0.7 * max(surplus(view, rules, Box.SMALL_STRAIGHT, rules.small_straight), 0.0)
    large = 1.26 * max(surplus(view, rules, Box.LARGE_STRAIGHT, rules.large_straight), 0.0)
    straights = -9.2
    for low, length in ((1, 4), (2, 4), (3, 4), (1, 5), (2, 5)):
        if (missing := sum(face not in kept for face in range(low, low + length))) <= free:
            straights += hit**missing * (small if length == 4 else large)
    return max(best, straights) + 2.2 * view.rolls_left + 0.37 * free


def worth(view: State, rules: Rules, move: eh.Move) -> float:
    if move.kind == Kind.FILL:
        return surplus(view, rules, move.box, points(view, rules, move.box))
    return promise(view, rules, move.dice)


def club(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Keeps the dice with the most promise, and fills the box that is furthest above its par."""
    return eh.best_move(worth, view, rules, moves, rng)
