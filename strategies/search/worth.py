"""What the end of a playout is worth to each seat, from 0 to 1.

A result counts most. The lead in `progress`, or else in `score`, ranks the playouts that end alike
and stands for the result of one that was cut short. Its scale is unknown, so it is measured.
"""

import math
from typing import Annotated

from simulate import Array, Record, Referee, Table
from simulate.model.piles import MOST_SEATS

LEAD_WEIGHT = 0.2
HASTE = 1e-4  # A win is worth a little more for coming sooner, or a sure winner could dawdle.

BySeat = Annotated[Array[float], MOST_SEATS]


class Judge(Record):
    has_progress: bool
    has_measure: bool
    samples: int
    wanted: int
    standings: BySeat
    usual: BySeat  # The mean lead at the end of the sample playouts,
    squares: BySeat  # and the sum of its squared deviations.
    worth: BySeat

    def begin(self, referee: Referee, world: Table, samples: int) -> None:
        self.has_progress = not math.isnan(referee.progress(world, world.to_move))
        self.has_measure = self.has_progress or referee.HAS_SCORE
        self.samples, self.wanted = 0, samples * self.has_measure
        for seat in range(referee.seats):
            self.usual[seat], self.squares[seat] = 0.0, 0.0

    @property
    def is_learning(self) -> bool:
        return self.samples < self.wanted

    def appraise(self, referee: Referee, world: Table, made: int) -> None:
        """Set `worth` from the end of a playout of so many moves, or learn the scale from it."""
        if self.has_measure:
            self._measure(referee, world)
        if self.is_learning:
            self._learn(referee)
            return
        patience = 1 / (1 + HASTE * made)
        for seat in range(referee.seats):
            result = referee.win(world, seat) if world.over else math.nan
            if self.has_measure:
                promise = self._promise(referee, seat)
                result = promise if math.isnan(result) else result
                result += LEAD_WEIGHT * (promise - result)
            elif math.isnan(result):
                result = 0.5 if referee.cooperative else 1 / referee.seats
            self.worth[seat] = 0.5 + (result - 0.5) * patience

    def _measure(self, referee: Referee, world: Table) -> None:
        for seat in range(referee.seats):
            self.standings[seat] = (
                referee.progress(world, seat) if self.has_progress else referee.score(world, seat)
            )

    def _learn(self, referee: Referee) -> None:
        self.samples += 1
        for seat in range(referee.seats):
            lead = self._lead(referee, seat)
            surprise = lead - self.usual[seat]
            self.usual[seat] += surprise / self.samples
            self.squares[seat] += surprise * (lead - self.usual[seat])

    def _lead(self, referee: Referee, seat: int) -> float:
        """A side's mean standing, less that of its best rival."""
        own, members, rival = 0.0, 0, -math.inf
        for other in range(referee.seats):
            if referee.sides[seat] >> other & 1:
                own, members = own + self.standings[other], members + 1
            else:
                rival = max(rival, self.standings[other])
        lead = own / members - (0.0 if referee.cooperative else rival)
        return 0.0 if math.isnan(lead) else max(-1e100, min(lead, 1e100))

    def _promise(self, referee: Referee, seat: int) -> float:
        """A lead as a number between 0 and 1, where the usual lead is a half."""
        surprise = self._lead(referee, seat) - self.usual[seat]
        # If the samples were all alike, any scale keeps the leads in order.
        usual = self.usual[seat]
        variance = self.squares[seat] / self.samples or usual * usual / 100 or 1.0
        return 0.5 + 0.5 * surprise / math.sqrt(surprise * surprise + 4 * variance)
