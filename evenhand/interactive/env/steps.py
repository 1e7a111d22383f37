"""An environment's compiled work: making a move, numbering the next ones, and observing."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from simulate import (
    HIDDEN,
    Float32,
    Game,
    Int8,
    Move,
    Moves,
    Record,
    Referee,
    Shared,
    Stream,
    Table,
)
from simulate.model.streams import APART, STEP
from simulate.records.raw import record_at, scramble, wrapping
from strategies.learning.cells import Numbers

DEAL = -1  # As an action: deal the game of `key`.
FREE = -1
OVER = -1
ORDERED_SLOTS = 32  # Of each pile, from the bottom.


class Slot(Record):
    move: Move
    action: int


class Steps(Record):
    """A move that the survey met has an action of its own. Others share the spare ones, in turn."""

    action: int
    key: int
    made: int
    known: int
    slots: Shared[Slot]  # A hash table, of which at least half is free.
    mask: Shared[Int8]  # By action,
    listed: Shared[int]  # as is this: its index among the moves.
    most_listed: int
    left_out: int  # Moves that found no action free.
    rng: Stream

    seat: int
    role: int
    cards: int
    slots_told: int
    piles: Shared[int]  # Their offsets as each seat counts them, one seat after another.
    in_piles: Shared[Float32]  # For each pile: the copies of each card, its top card, its slots.
    owned: Shared[
        int
    ]  # For each seat, from the one that looks: the copies that it has of each card.
    numbers: Numbers

    def slot_of(self, move: Move) -> Slot:
        packed = move.kind + (move.card << 8) + (move.target << 24)
        at = scramble(wrapping(wrapping(0, move.amount, APART), packed, STEP))
        while True:
            slot = self.slots[at & len(self.slots) - 1]
            kept = slot.move
            is_it = kept.kind == move.kind and kept.card == move.card
            if slot.action == FREE or (
                is_it and (kept.target, kept.amount) == (move.target, move.amount)
            ):
                return slot
            at = (at & len(self.slots) - 1) + 1


def step(steps: Steps, referee: Referee, state: Table, moves: Moves) -> int:
    """Returns the agent to move, or OVER once the game is over."""
    if steps.action == DEAL:
        steps.made = 0
        referee.deal(state, steps.key)
    else:
        referee.apply(state, moves[steps.listed[steps.action]])
        steps.made += 1
        referee.keep_watch(state, steps.made)
    steps.mask.fill(0)
    if state.over:
        return OVER
    referee.list_moves(state, moves)
    spare = steps.known
    for index, move in enumerate(moves):
        action = steps.slot_of(move).action
        if action == FREE or steps.mask[action]:
            action, spare = spare, spare + 1
        if action < len(steps.mask):
            steps.mask[action], steps.listed[action] = 1, index
    steps.left_out = max(spare - len(steps.mask), 0)
    return state.to_move + (state.role << 8)


def survey(steps: Steps, referee: Referee, state: Table, moves: Moves) -> int:
    """Enter each move that is listed, and make one at random. Returns how many there were."""
    if steps.action == DEAL:
        steps.made = 0
        referee.deal(state, steps.key)
        return 0
    referee.list_moves(state, moves)
    steps.most_listed = max(steps.most_listed, len(moves))
    for move in moves:
        slot = steps.slot_of(move)
        if slot.action == FREE and 2 * steps.known < len(steps.slots):
            slot.move, slot.action = move, steps.known
            steps.known += 1
    referee.apply(state, moves[steps.rng.below(len(moves))])
    steps.made += 1
    referee.keep_watch(state, steps.made)
    return len(moves)


def _count_cards(steps: Steps, referee: Any, view: Table) -> None:
    piles, cards = len(steps.piles) // referee.seats, steps.cards
    for number in range(piles):
        pile = record_at(view, steps.piles[steps.seat * piles + number], referee._pile)
        start = number * (2 * cards + steps.slots_told)
        for slot, card in enumerate(pile):
            if card < HIDDEN:
                steps.in_piles[start + card] += 1
                steps.in_piles[start + cards + card] = float(slot == len(pile) - 1)
                if slot < steps.slots_told:
                    steps.in_piles[start + 2 * cards + slot] = 1 + card
    for after in range(referee.seats):
        counts: Any = steps.owned[after * cards : (after + 1) * cards]
        view._pools.count_owned((steps.seat + after) % referee.seats, counts)


def _no_inputs(view: object, rules: object, numbers: object) -> None:
    pass


@lru_cache(maxsize=64)
def observer_for(game: Game) -> Callable[..., int]:
    add_inputs = game.inputs or _no_inputs

    def observe(steps: Steps, referee: Any, state: Table) -> int:
        """With a role below 0, `referee.view` has been filled already."""
        view = referee.view
        if steps.role >= 0:
            role, state.role = state.role, steps.role
            referee.show(state, steps.seat, view)
            state.role = role
        steps.numbers.inputs.clear()
        add_inputs(view, referee.rules, steps.numbers.inputs)
        if steps.cards:
            _count_cards(steps, referee, view)
        return 0

    return observe
