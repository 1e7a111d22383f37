"""How well a seat stands in a position. Every general player judges positions by this."""

import math
from typing import Annotated, NamedTuple

from simulate import Array, Record, Referee, Table
from simulate.model.piles import MOST_SEATS

DECISIVE = 1e18
TIE_BREAK = 1e-9  # The weight of a point of final score, against that of the result.
WIDEST_MARGIN = 1e8

BySeat = Annotated[Array[float], MOST_SEATS]


class Standing(NamedTuple):
    """Positions rank by `outcome`, and then by `lead`."""

    outcome: float  # 1 for a win and -1 for a loss. Otherwise, or if the goal is a score, 0.
    lead: float


class Standings(Record):
    """A measure of each seat in one position, on which more is better."""

    measures: BySeat

    def measure(self, referee: Referee, world: Table, by_score: bool) -> None:
        """Take the scores, or else `progress`. A game with only one of them uses that one."""
        for seat in range(referee.table_size()):
            if referee.HAS_SCORE and (by_score or not referee.HAS_PROGRESS):
                self.measures[seat] = referee.merit(world, seat)
            elif referee.SHARES_PROGRESS and seat:
                self.measures[seat] = self.measures[0]
            else:
                self.measures[seat] = referee.progress(world, seat) if referee.HAS_PROGRESS else 0.0

    def lead(self, referee: Referee, world: Table, seat: int) -> float:
        """A side's mean measure, less that of its best rival if the goal is to beat one."""
        side, own, members, rival = referee.side(world, seat), 0.0, 0, -math.inf
        for other in range(referee.table_size()):
            if side >> other & 1:
                own, members = own + self.measures[other], members + 1
            else:
                rival = max(rival, self.measures[other])
        has_rival = members < referee.table_size() and not referee.seeks_score
        lead = own / members - (rival if has_rival else 0.0)
        return 0.0 if math.isnan(lead) else max(-1e100, min(lead, 1e100))

    def standing(self, referee: Referee, world: Table, seat: int) -> Standing:
        win = referee.win(world, seat) if world.over else math.nan
        self.measure(referee, world, not math.isnan(win))
        outcome = 0.0 if referee.seeks_score else 1.0 if win == 1 else -1.0 if win == 0 else 0.0
        return Standing(outcome, self.lead(referee, world, seat))

    def worth(self, referee: Referee, world: Table, seat: int) -> float:
        """`standing` as one number, in which a win or a loss outweighs any lead."""
        outcome, lead = self.standing(referee, world, seat)
        if not outcome:
            return lead
        return DECISIVE * (outcome + TIE_BREAK * max(-WIDEST_MARGIN, min(WIDEST_MARGIN, lead)))
