"""Leduc poker's whole tree: its exact value, how far players can be exploited, and OpenSpiel's."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, hstack

import evenhand as eh
from benchmarks.timing import Measured
from evenhand.interactive.start import LiveGame
from evenhand.plans.plan import make_plan
from simulate.loading import load_file, load_game
from simulate.model.variant import Variant

FILE = Path(__file__).parents[1] / "examples" / "leduc.py"
DEALS = 6 * 5 * 4
Choice = tuple[Hashable, int]
"""An information state, and the index of a move in it."""
Policy = Callable[[Any, Sequence[eh.Move]], Sequence[float]]
"""The chance of each move, given a view."""


class Tree(NamedTuple):
    """The sequence form. A seat's sequence goes by its last choice, and the empty one is None."""

    states: list[dict[Hashable, tuple[Choice | None, Any, Sequence[eh.Move]]]]
    """For each seat and information state: its last choice, its view and its moves."""
    chips: dict[tuple[Choice | None, Choice | None], float]
    """What the first seat wins after two sequences, weighted by the chances of the deals."""
    endings: dict[tuple[str, ...], float]
    """What it wins, by the three cards and the moves."""


def every_deal() -> dict[tuple[str, ...], LiveGame]:
    plan, deals = make_plan(FILE, "random", seed=1), dict[tuple[str, ...], LiveGame]()
    for index in count():
        game = LiveGame(plan, index)
        state = game._state
        cards = (state.seats[0].hand.top, state.seats[1].hand.top, state.deck.top)
        deals.setdefault(tuple(str(plan.variant.rows[card]["name"]) for card in cards), game)
        if len(deals) == DEALS:
            break
    return deals


def whole_tree() -> Tree:
    """An information state is the bytes of a view, so this tests the engine's views too."""
    tree = Tree([{}, {}], defaultdict(float), {})

    def walk(game: LiveGame, last: tuple[Any, Any], history: tuple[str, ...]) -> None:
        if game.score is not None:
            tree.chips[last] += game.score[0] / DEALS
            tree.endings[history] = game.score[0]
            return
        seat = game.to_move or 0
        view = game.view(seat)
        state = bytes(view._block.bytes)
        tree.states[seat].setdefault(state, (last[seat], view, game.moves))
        for index, move in enumerate(game.moves):
            game.apply(index)
            onward = (last[0], (state, index)) if seat else ((state, index), last[1])
            walk(game, onward, (*history, game._variant.game.kinds(move.kind).name.lower()))
            game.undo()

    for cards, game in every_deal().items():
        walk(game, (None, None), cards)
    return tree


def first_seats_value(tree: Tree) -> float:
    """The game's value, by the linear programme of the sequence form."""
    numbers, constraints = [], []
    for states in tree.states:
        choices = [(state, at) for state, (*_, moves) in states.items() for at in range(len(moves))]
        number = {choice: place for place, choice in enumerate([None, *choices])}
        flow = np.zeros((len(states) + 1, len(number)))
        flow[0, 0] = 1
        for row, (state, (before, _, moves)) in enumerate(states.items(), 1):
            flow[row, number[before]] = -1
            flow[row, [number[state, at] for at in range(len(moves))]] = 1
        numbers.append(number)
        constraints.append(coo_array(flow))
    own, rival = constraints
    places = [[numbers[seat][pair[seat]] for pair in tree.chips] for seat in (1, 0)]
    chips = coo_array((list(tree.chips.values()), places), (rival.shape[1], own.shape[1]))
    plans, values = own.shape[1], rival.shape[0]
    solved = linprog(
        -np.eye(1, plans + values, plans)[0],
        hstack([-chips, rival.T]),
        np.zeros(rival.shape[1]),
        hstack([own, coo_array((own.shape[0], values))]),
        np.eye(1, own.shape[0])[0],
        [(0, None)] * plans + [(None, None)] * values,
    )
    return -float(solved.fun)


def exploitability(tree: Tree, policy: Policy) -> float:
    """The chips a game that the best reply wins, averaged over the two seats."""
    total = 0.0
    for seat, sign in ((0, 1), (1, -1)):
        reach: dict[Choice | None, float] = {None: 1.0}
        for state, (before, view, moves) in tree.states[1 - seat].items():
            reach |= {(state, at): reach[before] * p for at, p in enumerate(policy(view, moves))}
        worth: dict[Choice | None, float] = defaultdict(float)
        for pair, chips in tree.chips.items():
            worth[pair[seat]] += sign * chips * reach[pair[1 - seat]]
        for state, (before, _, moves) in reversed(tree.states[seat].items()):
            worth[before] += max(worth[state, at] for at in range(len(moves)))
        total += worth[None]
    return total / 2


def at_random(view: Any, moves: Sequence[eh.Move]) -> list[float]:
    return [1 / len(moves)] * len(moves)


def club_policy() -> Policy:
    bot, rules = load_file(FILE.with_name("leduc_club.py")), Variant(load_game(FILE)).rules

    def policy(view: Any, moves: Sequence[eh.Move]) -> list[float]:
        raising, calling = bot.chances(view, rules)
        chances = {bot.Kind.RAISE: raising, bot.Kind.FOLD: 1 - raising - calling}
        others = sum(chances.get(move.kind, 0) for move in moves)
        return [chances.get(move.kind, 1 - others) for move in moves]

    return policy


def endings_unlike_open_spiel(tree: Tree) -> int:
    """The endings, by cards and moves, that only one of us has, or at which the chips differ."""
    import pyspiel

    names = [str(row["name"]) for row in Variant(load_game(FILE)).rows]  # In OpenSpiel's order.
    theirs: dict[tuple[str, ...], float] = {}

    def walk(state: Any, cards: tuple[str, ...], moves: tuple[str, ...]) -> None:
        if state.is_terminal():
            # After an early fold OpenSpiel deals no board, where ours lies on top of the deck.
            boards = [()] if len(cards) == 3 else [(name,) for name in names if name not in cards]
            theirs.update({(*cards, *board, *moves): state.returns()[0] for board in boards})
        for action in state.legal_actions():
            if state.is_chance_node():
                walk(state.child(action), (*cards, names[action]), moves)
            else:
                walk(state.child(action), cards, (*moves, state.action_to_string(action).lower()))

    walk(pyspiel.load_game("leduc_poker").new_initial_state(), (), ())
    return len(set(theirs.items()) ^ set(tree.endings.items()))


def measure() -> Iterator[Measured]:
    tree = whole_tree()
    states = sum(map(len, tree.states))
    yield Measured("information states", states, "", at_least=936, at_most=936)
    yield Measured("the first seat's value", 100 * first_seats_value(tree), "chips in 100 games")
    yield Measured("random play is exploited for", exploitability(tree, at_random), "chips")
    yield Measured("club is exploited for", exploitability(tree, club_policy()), "chips")
    unlike, detail = endings_unlike_open_spiel(tree), f"of {len(tree.endings):,}"
    yield Measured("endings unlike OpenSpiel's", unlike, "", at_most=0, detail=detail)
