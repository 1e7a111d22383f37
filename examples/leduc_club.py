"""A club player of Leduc poker, whose chances were tuned to be as hard as possible to exploit."""

from leduc import Kind, Rules, State

import evenhand as eh

# The chances of (raising, calling) with a weak, a middling and a strong hand. Otherwise it folds.
# There is a row for no bet to meet, for one raise, and for more.
FIRST_ROUND = (
    ((0.3, 0.7), (0.8, 0.2), (0.9, 0.1)),
    ((0.0, 0.2), (0.1, 0.8), (0.3, 0.7)),
    ((0.0, 1.0), (0.0, 0.7), (0.0, 1.0)),
)
SECOND_ROUND = (
    ((0.1, 0.9), (0.2, 0.8), (0.8, 0.2)),
    ((0.0, 0.0), (0.0, 0.8), (1.0, 0.0)),
    ((0.0, 0.0), (0.0, 0.5), (0.0, 1.0)),
)
WEAK, MIDDLING, STRONG = range(3)


def hand_class(view: State, rules: Rules) -> int:
    """Before the board a King is strong. After it a pair is, and the best single card middling."""
    own = rules.cards[view.seats[view.to_move].hand.top].rank
    if not view.board:
        higher = sum(card.rank > own for card in rules.cards)
        lower = sum(card.rank < own for card in rules.cards)
        return STRONG if higher == 0 else WEAK if lower == 0 else MIDDLING
    shared = rules.cards[view.board.top].rank
    if own == shared:
        return STRONG
    return WEAK if any(own < card.rank != shared for card in rules.cards) else MIDDLING


def chances(view: State, rules: Rules) -> tuple[float, float]:
    table = SECOND_ROUND if view.board else FIRST_ROUND
    return table[min(view.raises, 2)][hand_class(view, rules)]


def club(view: State, moves: eh.Moves, rng: eh.Stream, rules: Rules) -> int:
    """Backs good hands, folds most bad ones, and mixes in bluffs and slow play."""
    raising, calling = chances(view, rules)
    luck = rng.random()
    wanted = Kind.RAISE if luck < raising else Kind.CALL if luck < raising + calling else Kind.FOLD
    calls = 0
    for index, move in enumerate(moves):
        if move.kind == wanted:
            return index
        if move.kind == Kind.CALL:
            calls = index
    return calls
