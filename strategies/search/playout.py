"""One playout: deal the unseen cards, go down the tree, play on, and note what came of it."""

import math
from typing import Annotated, NamedTuple

from simulate import List, Move, Moves, Record, Referee, Stream
from simulate.play.players import Player
from strategies.search.evaluators import LONGEST_HORIZON, Evaluator
from strategies.search.tree import NO_NODE, Tree, node_key
from strategies.trials import try_move

DEEPEST = 64
UCB_CONSTANT = 1.4  # The exploration constant of UCB1, in standard deviations of a playout's worth.
SURE_WINS = 8
DEALING, ADVISING = 0, 1


class Step(NamedTuple):
    slot: int
    seat: int


class Playout(Record):
    tree: Tree
    path: Annotated[List[Step], DEEPEST]
    luck: Stream
    deal: int
    advised: int  # The seat and role that the adviser last played.
    # Of the searching seat's results, whose spread says how far to explore.
    count: int
    total: float
    squares: float

    def begin(self, playouts: int) -> None:
        self.tree.clear(2 * playouts)
        self.count, self.total, self.squares = 0, 0.0, 0.0

    def play(
        self, referee: Referee, adviser: Player, evaluator: Evaluator, first: Move, deal: int
    ) -> float:
        """What a first move comes to for the searching seat, on one deal of what it cannot see."""
        is_sample = evaluator.wants_samples()
        self._deal(referee, deal)
        made = self._play_out(referee, adviser, evaluator, first, not is_sample)
        evaluator.appraise(referee, adviser, made)
        if is_sample:
            return 0.0
        for step in self.path:
            node = self.tree.nodes[step.slot]
            node.visits += 1
            node.total += evaluator.worth[step.seat]
        worth: float = evaluator.worth[referee.kept_view.to_move]
        self.count += 1
        self.total += worth
        self.squares += worth * worth
        return worth

    def is_sure_win(self, referee: Referee, adviser: Player, advice: Move, rng: Stream) -> bool:
        """Whether the advice wins each of some games that the adviser plays to their end."""
        world, moves = referee.trial, referee.trial_options
        for _ in range(SURE_WINS):
            self._deal(referee, rng.bits())
            referee.apply(world, advice)
            made = 1
            while not world.over and made < LONGEST_HORIZON:
                referee.list_moves(world, moves)
                referee.apply(world, moves[self._advice(referee, adviser, moves, made)])
                made += 1
            referee.work.played += made
            if not (world.over and referee.win(world, referee.kept_view.to_move) == 1):
                return False
        return True

    def _deal(self, referee: Referee, deal: int) -> None:
        self.luck.restart(deal, DEALING)
        referee.deal_afresh(referee.kept_view, referee.trial, self.luck)
        self.path.clear()
        self.deal, self.advised = deal, -1

    def _play_out(
        self, referee: Referee, adviser: Player, evaluator: Evaluator, first: Move, in_tree: bool
    ) -> int:
        """Make the first move, then the tree's, then the adviser's. Returns how many were made."""
        world, moves = referee.trial, referee.trial_options
        exploration = UCB_CONSTANT * self._spread()
        key = line_key = node_key(0, first)
        in_tree = in_tree and self._step_to(key, world.to_move, evaluator.ripe)
        try_move(referee, world, first)
        made = made_in_tree = 1
        while not world.over:
            if evaluator.is_far_enough(referee, made, made + 1 if in_tree else made_in_tree):
                break
            if made % 1024 == 0:
                referee.answer_stop()
            referee.list_moves(world, moves)
            index = 0
            if evaluator.has_prior() or not in_tree:
                index = self._advice(referee, adviser, moves, made)
            if in_tree and (len(moves) > 1 or not evaluator.has_prior()):
                # A seat in a sealed choice must not go by what the earlier seats chose.
                line_key = line_key if world._sealed_so_far else key
                turn = evaluator.node_key(referee, line_key)
                if evaluator.has_prior():
                    index = self._by_prior(turn, moves, adviser, evaluator, index)
                else:
                    index = self.tree.select(turn, moves, exploration, self.luck)
                key, made_in_tree = node_key(turn, moves[index]), made + 1
                in_tree = self._step_to(key, world.to_move, evaluator.ripe)
            referee.apply(world, moves[index])
            made += 1
        referee.work.played += made
        return made

    def _by_prior(
        self, turn: int, moves: Moves, adviser: Player, evaluator: Evaluator, advice: int
    ) -> int:
        """The advice at a new position, and later the move with the highest PUCT bound."""
        visits, total = self.tree.totals(turn, moves)
        if not visits:
            return advice
        weights = 0.0
        for index in range(len(moves)):
            weights += prior_weight(evaluator.prior(adviser, index))
        choice, best = advice, -math.inf
        for index, move in enumerate(moves):
            prior = prior_weight(evaluator.prior(adviser, index)) / weights
            bound = self.tree.puct(node_key(turn, move), prior, visits, total / visits)
            if bound > best:
                choice, best = index, bound
        return choice

    def _advice(self, referee: Referee, adviser: Player, moves: Moves, made: int) -> int:
        if adviser.plain or len(moves) == 1:
            return self.luck.below(len(moves))
        # One adviser plays every chair, so it must forget what the last one knew.
        chair = referee.trial.to_move + (referee.trial.role << 8)
        if chair != self.advised:
            adviser.sit_down(self.deal, ADVISING + made)
            self.advised = chair
        return referee.ask(adviser, referee.trial, moves)

    def _step_to(self, key: int, seat: int, ripe: int) -> bool:
        """Add a node to the path. Returns whether the tree goes on from it."""
        slot = self.tree.reach(key)
        if slot == NO_NODE:
            return False
        self.path.append(Step(slot, seat))
        return self.tree.nodes[slot].visits >= ripe and len(self.path) < DEEPEST

    def _spread(self) -> float:
        """Of the results so far. One imagined swing keeps a run of equal ones from ending doubt."""
        deviations = self.squares - self.total * self.total / max(1, self.count)
        return math.sqrt((max(0.0, deviations) + 0.25) / (self.count + 1))


def prior_weight(score: float) -> float:
    """Far flatter than the softmax, so that moves which the network dislikes are still tried."""
    return 1 / (1 - score / 4)
