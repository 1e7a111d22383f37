"""Successive halving: the moves that a search is still choosing among."""

import math
from typing import Annotated

from simulate import Array, Record, Stream
from simulate.play.players import Player
from strategies.search.evaluators import Evaluator

MOST_CANDIDATES = 1024
NO_ADVICE = -1
# Standard errors by which a move must beat the adviser's: the more deals, the more can be asked.
LEAST_PROOF, MOST_PROOF, PROOF_A_ROOT_DEAL = 1.5, 3.0, 0.27


class Candidates(Record):
    """The adviser's move, if there is one, stays in rank 0 until the last round."""

    size: int
    deals: int  # That each candidate which is left has been played on.
    advised: int  # 1 or 0.
    order: Annotated[Array[int], MOST_CANDIDATES]  # By rank: a candidate.
    # By candidate: its index among the moves, and its results less those of the advice.
    places: Annotated[Array[int], MOST_CANDIDATES]
    totals: Annotated[Array[float], MOST_CANDIDATES]
    squares: Annotated[Array[float], MOST_CANDIDATES]

    def draw(self, moves: int, most: int, advice: int, rng: Stream) -> None:
        """Take as many moves as can be tried, by lot and in random order."""
        self.size = min(moves, most, MOST_CANDIDATES)
        self.advised = seen = 0 if advice == NO_ADVICE else 1
        self.places[0], self.deals = advice, 0
        for place in range(moves):
            if place != advice:
                pick = self.advised + rng.below(seen + 1 - self.advised)
                if seen < self.size:
                    self.places[seen] = self.places[pick]
                if pick < self.size:
                    self.places[pick] = place
                seen += 1
        self._begin()

    def take_likeliest(
        self, moves: int, most: int, advice: int, evaluator: Evaluator, adviser: Player
    ) -> None:
        """Take the advice, and then the moves with the highest prior."""
        self.size, self.advised, self.deals = min(moves, most, MOST_CANDIDATES), 1, 0
        self.places[0] = advice
        for rank in range(1, self.size):
            best = -math.inf
            for place in range(moves):
                if evaluator.prior(adviser, place) >= best and place not in self.places[0:rank]:
                    self.places[rank], best = place, evaluator.prior(adviser, place)
        self._begin()

    def _begin(self) -> None:
        for rank in range(self.size):
            self.order[rank], self.totals[rank], self.squares[rank] = rank, 0.0, 0.0

    def place(self, rank: int) -> int:
        return self.places[self.order[rank]]

    def rounds_left(self) -> int:
        rounds = 0
        while 1 << rounds < self.size - self.advised:
            rounds += 1
        return rounds + self.advised

    def note(self, rank: int, result: float) -> None:
        self.deals += rank == self.size - 1
        self.totals[self.order[rank]] += result
        self.squares[self.order[rank]] += result * result

    def halve(self) -> None:
        """Drop the worse half. Equals keep their order, so a tie goes by lot."""
        order, totals = self.order, self.totals
        if self.advised and self.size == 2:
            proof = max(LEAST_PROOF, min(PROOF_A_ROOT_DEAL * math.sqrt(self.deals), MOST_PROOF))
            if totals[order[1]] > proof * math.sqrt(self.squares[order[1]]):
                order[0] = order[1]
            self.size = 1
            return
        for rank in range(self.advised + 1, self.size):
            moved, to = order[rank], rank
            while to > self.advised and totals[order[to - 1]] < totals[moved]:
                order[to] = order[to - 1]
                to -= 1
            order[to] = moved
        self.size = self.advised + (self.size - self.advised + 1) // 2
