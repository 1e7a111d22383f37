"""One playout: deal the unseen cards, go down the tree, play on, and note what came of it."""

import math
from enum import IntEnum, auto
from typing import Annotated, NamedTuple

from simulate import Between, List, Move, Record, Referee, Stream
from simulate.play.players import Player
from strategies.search.tree import NO_NODE, Tree, move_key, turn_key
from strategies.search.worth import Judge

DEEPEST = 64
CURIOSITY = 1.4  # The weight of doubt in choosing a move in the tree, in standard deviations.
USUAL_HORIZON = 20
LONGEST_HORIZON = 2000  # Where there is no `progress` to judge a shorter playout by.
# An adviser plays better than a young tree, which must try every move once.
VISITS_TO_OUTGROW_ADVICE = 64
SURE_WINS = 8
DEALING, ADVISING = 0, 1
Playouts = Annotated[int, Between(1, 10**8)]
Horizon = Annotated[int, Between(0, 10**6)]


class Follow(IntEnum):
    RANDOM = auto()
    GREEDY = auto()
    LEARNED = auto()


class Step(NamedTuple):
    slot: int
    seat: int


class Playout(Record):
    tree: Tree
    judge: Judge
    path: Annotated[List[Step], DEEPEST]
    luck: Stream
    horizon: int
    ripe: int  # The visits that a node needs before the tree chooses the move after it.
    advised: int  # The seat and role that the adviser last played.
    # Of the searching seat's results, whose spread says how far to explore.
    count: int
    total: float
    squares: float

    def begin(self, playouts: int, horizon: int, adviser: Player) -> None:
        self.tree.clear(2 * playouts)
        self.horizon = horizon or (USUAL_HORIZON if self.judge.has_progress else LONGEST_HORIZON)
        self.ripe = 1 if adviser.plain else VISITS_TO_OUTGROW_ADVICE
        self.count, self.total, self.squares = 0, 0.0, 0.0

    def play(self, referee: Referee, adviser: Player, first: Move, deal: int) -> float:
        """What a first move comes to for the searching seat, on one deal of what it cannot see."""
        world, is_sample = referee.trial, self.judge.is_learning
        self.luck.restart(deal, DEALING)
        referee.deal_afresh(referee.kept_view, world, self.luck)
        made = self._play_out(referee, adviser, first, deal, not is_sample)
        self.judge.appraise(referee, world, made)
        if is_sample:
            return 0.0
        for step in self.path:
            node = self.tree.nodes[step.slot]
            node.visits += 1
            node.total += self.judge.worth[step.seat]
        worth: float = self.judge.worth[referee.kept_view.to_move]
        self.count += 1
        self.total += worth
        self.squares += worth * worth
        return worth

    def is_sure_win(self, referee: Referee, adviser: Player, advice: Move, rng: Stream) -> bool:
        """Whether the advice wins each of some games that the adviser plays to their end."""
        world, horizon, is_sure = referee.trial, self.horizon, True
        self.horizon, tries = LONGEST_HORIZON, 0
        while is_sure and tries < SURE_WINS:
            deal = rng.bits()
            self.luck.restart(deal, DEALING)
            referee.deal_afresh(referee.kept_view, world, self.luck)
            self._play_out(referee, adviser, advice, deal, False)
            is_sure = world.over and referee.win(world, referee.kept_view.to_move) == 1
            tries += 1
        self.horizon = horizon
        return is_sure

    def _play_out(
        self, referee: Referee, adviser: Player, first: Move, deal: int, in_tree: bool
    ) -> int:
        """Make the first move, then the tree's, then the adviser's. Returns how many were made."""
        world, moves = referee.trial, referee.trial_options
        self.path.clear()
        self.advised = -1
        curiosity = CURIOSITY * self._spread()
        move, key, made = first, 0, 0
        while True:
            if made % 1024 == 0:
                referee.answer_stop()
            if in_tree:
                key = move_key(key, move)
                in_tree = self._step_to(key, world.to_move)
            referee.apply(world, move)
            made += 1
            if world.over or made >= self.horizon:
                return made
            referee.list_moves(world, moves)
            if in_tree:
                key = turn_key(key, world)
                move = moves[self.tree.select(key, moves, curiosity, self.luck)]
            elif adviser.plain or len(moves) == 1:
                move = moves[self.luck.below(len(moves))]
            else:
                # One adviser plays every chair, so it must forget what the last one knew.
                chair = world.to_move + (world.role << 8)
                if chair != self.advised:
                    adviser.sit_down(deal, ADVISING + made)
                    self.advised = chair
                move = moves[referee.ask(adviser, world, moves)]

    def _step_to(self, key: int, seat: int) -> bool:
        """Add a node to the path. Returns whether the tree goes on from it."""
        slot = self.tree.reach(key)
        if slot == NO_NODE:
            return False
        self.path.append(Step(slot, seat))
        return self.tree.nodes[slot].visits >= self.ripe and len(self.path) < DEEPEST

    def _spread(self) -> float:
        """Of the results so far. One imagined swing keeps a run of equal ones from ending doubt."""
        deviations = self.squares - self.total * self.total / max(1, self.count)
        return math.sqrt((max(0.0, deviations) + 0.25) / (self.count + 1))
