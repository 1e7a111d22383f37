"""The tree of a search: what each line of moves has been worth, whatever the unseen cards."""

import math
from typing import Annotated

from simulate import Array, Int32, Move, Moves, Record, Stream, Table
from simulate.model.streams import APART
from simulate.records.raw import scramble, wrapping
from strategies.trials import move_key

SLOTS = 1 << 17  # Half are kept free, so that a node is found at once.
FREE = 0
NO_NODE = -1
PUCT_CONSTANT = 0.8


class Node(Record):
    key: int  # A hash of the moves that lead here, and of who made them.
    visits: Int32
    offers: Int32  # Visits to its parent on which its move was legal.
    total: float  # For the seat that made its move.


def turn_key(parent: int, world: Table) -> int:
    """The same moves, made by another seat or role, are other nodes."""
    return scramble(wrapping(parent, 1 + world.to_move + (world.role << 8), APART))


def node_key(turn: int, move: Move) -> int:
    return move_key(turn, move) | 1 << 62  # Never FREE.


class Tree(Record):
    """A hash table of nodes. One that is full stops growing, and the search goes on."""

    mask: int
    room: int
    nodes: Annotated[Array[Node], SLOTS]

    def clear(self, most_nodes: int) -> None:
        """Only as many slots are used as are needed, so that they stay in the cache."""
        slots = 16
        while slots < min(SLOTS, 2 * most_nodes):
            slots *= 2
        self.mask, self.room = slots - 1, slots // 2
        for slot in range(slots):
            self.nodes[slot].key = FREE

    def slot_of(self, key: int) -> int:
        """Where a node is, or where it would go."""
        slot = key & self.mask
        while self.nodes[slot].key != key and self.nodes[slot].key != FREE:
            slot = slot + 1 & self.mask
        return slot

    def reach(self, key: int) -> int:
        """The slot of a node, which is added if it is new. NO_NODE if there is no room."""
        slot = self.slot_of(key)
        node = self.nodes[slot]
        if node.key == FREE:
            if not self.room:
                return NO_NODE
            self.room -= 1
            node.key, node.visits, node.offers, node.total = key, 0, 1, 0.0
        return slot

    def select(self, turn: int, moves: Moves, exploration: float, rng: Stream) -> int:
        """The index of an untried move, or else of that with the highest upper bound (UCB1)."""
        choice, best, untried = 0, -math.inf, 0
        for index, move in enumerate(moves):
            node = self.nodes[self.slot_of(node_key(turn, move))]
            if node.key == FREE:
                untried += 1
                if rng.below(untried) == 0:
                    choice, best = index, math.inf
                continue
            node.offers += 1
            doubt = math.sqrt(math.log(node.offers) * node.visits)
            bound = (node.total + exploration * doubt) / node.visits
            if bound > best:
                choice, best = index, bound
        return choice

    def totals(self, turn: int, moves: Moves) -> tuple[int, float]:
        """The visits to all of a position's moves, and the sum of their worth."""
        visits, total = 0, 0.0
        for move in moves:
            node = self.nodes[self.slot_of(node_key(turn, move))]
            if node.key != FREE:
                visits, total = visits + node.visits, total + node.total
        return visits, total

    def puct(self, key: int, prior: float, all_visits: int, untried_worth: float) -> float:
        """A move's mean worth, plus a bonus for its prior that fades as it is tried."""
        node = self.nodes[self.slot_of(key)]
        visits = 0 if node.key == FREE else node.visits
        mean = node.total / visits if visits else untried_worth
        return mean + PUCT_CONSTANT * prior * math.sqrt(all_visits) / (1 + visits)
