"""An environment's compiled work: making a move, numbering the next ones, and observing."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from simulate import Float32, Game, Int8, Move, Moves, Record, Referee, Shared, Stream, Table
from simulate.model.streams import APART, STEP
from simulate.records.raw import scramble, wrapping
from strategies.learning.network import Mind

DEAL = -1  # As an action: deal the game of `key`.
FREE = -1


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
    rng: Stream

    seat: int
    role: int
    first_row: int
    observation: Shared[Float32]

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
    """Returns the agent to move, or -1 once the game is over."""
    if steps.action == DEAL:
        steps.made = 0
        referee.deal(state, steps.key)
    else:
        referee.apply(state, moves[steps.listed[steps.action]])
        steps.made += 1
        referee.keep_watch(state, steps.made)
    steps.mask.fill(0)
    if state.over:
        return -1
    referee.list_moves(state, moves)
    spare = steps.known
    for index, move in enumerate(moves):
        action = steps.slot_of(move).action
        if action == FREE or steps.mask[action]:
            action, spare = spare, spare + 1
        if action < len(steps.mask):
            steps.mask[action], steps.listed[action] = 1, index
    return state.to_move + (state.role << 8)


def survey(steps: Steps, referee: Referee, state: Table, moves: Moves) -> int:
    """Play the game of `key` at random, entering each move listed. Returns how many were."""
    referee.deal(state, steps.key)
    made = listed = 0
    while not state.over:
        referee.list_moves(state, moves)
        listed, steps.most_listed = listed + len(moves), max(steps.most_listed, len(moves))
        for move in moves:
            slot = steps.slot_of(move)
            if slot.action == FREE and 2 * steps.known < len(steps.slots):
                slot.move, slot.action = move, steps.known
                steps.known += 1
        referee.apply(state, moves[steps.rng.below(len(moves))])
        made += 1
        referee.keep_watch(state, made)
    return listed


def _no_inputs(view: object, rules: object, numbers: object) -> None:
    pass


@lru_cache(maxsize=64)
def observer_for(game: Game) -> Callable[..., int]:
    add_inputs = game.inputs or _no_inputs

    def observe(steps: Steps, referee: Any, state: Table, mind: Mind) -> int:
        """With a role below 0, `referee.view` has been filled already."""
        view = referee.view
        if steps.role >= 0:
            role, state.role = state.role, steps.role
            referee.show(state, steps.seat, view)
            state.role = role
        mind.seat = steps.seat
        mind.numbers.inputs.clear()
        add_inputs(view, referee.rules, mind.numbers.inputs)
        referee.options.clear()
        mind.think(mind, view, referee.options)
        steps.observation.fill(0.0)
        for term in mind.terms[: mind.decisions[0].stop_term]:
            if 0 <= term.row - steps.first_row < len(steps.observation):
                steps.observation[term.row - steps.first_row] = term.value
        return 0

    return observe
