"""What a search asks about a position: its worth to each seat, and a prior over its moves.

A worth is about 0 to 1. `Measured` judges by results and by the game's own measures, and has no
prior. `Learned` asks the network.
"""

import math

from simulate import Record, Referee, Table
from simulate.play.players import Player
from simulate.records.raw import record_at
from strategies.learning.lookahead import judge_view
from strategies.learning.network import Mind
from strategies.search.tree import turn_key
from strategies.standings import BySeat, Standings
from strategies.trials import position_key

LEAD_WEIGHT = 0.2
HASTE = 1e-4  # A win is worth a little more for coming sooner, or a sure winner could dawdle.
SCORE_SPREADS = 8  # The standard deviations of a score that make a worth of 1.
USUAL_HORIZON, LEARNED_HORIZON = 20, 2
LONGEST_HORIZON = 2000  # Where there is no `progress` to judge a shorter playout by.
LONGEST_WAIT = 200  # For the searching seat to move again, in moves.
# An adviser with no prior plays better than a young tree, which must try every move once.
VISITS_TO_OUTGROW_ADVICE = 64


class Measured(Record):
    """A result counts most. The lead ranks the playouts that end alike, and stands for the result
    of one that was cut short. The scale of the lead is unknown, so sample playouts measure it.
    """

    worth: BySeat
    horizon: int
    ripe: int  # The visits that a node needs before the tree chooses the move after it.
    samples_wanted: int
    samples: int
    standings: Standings
    usual: BySeat  # The mean lead at the end of the sample playouts,
    squares: BySeat  # and the sum of its squared deviations.

    def begin(self, referee: Referee, adviser: Player, samples: int, horizon: int) -> None:
        self.horizon = horizon or (USUAL_HORIZON if referee.HAS_PROGRESS else LONGEST_HORIZON)
        self.ripe = 1 if adviser.plain else VISITS_TO_OUTGROW_ADVICE
        self.samples, self.samples_wanted = 0, samples * (referee.HAS_PROGRESS or referee.HAS_SCORE)
        for seat in range(referee.seats):
            self.usual[seat], self.squares[seat] = 0.0, 0.0

    def has_prior(self) -> bool:
        return False

    def prior(self, adviser: Player, index: int) -> float:
        return 1.0

    def wants_samples(self) -> bool:
        return self.samples < self.samples_wanted

    def node_key(self, referee: Referee, line_key: int) -> int:
        """Positions are told apart by the moves that led to them, whatever the cards and dice."""
        return turn_key(line_key, referee.trial)

    def is_far_enough(self, referee: Referee, made: int, made_in_tree: int) -> bool:
        return made >= self.horizon

    def appraise(self, referee: Referee, adviser: Player, made: int) -> None:
        """Set `worth` from the end of a playout of so many moves, or learn the scale from it."""
        world = referee.trial
        self.standings.measure(referee, world, world.over and referee.seeks_score)
        self.samples += self.wants_samples() and self._learn(referee, world)
        for seat in range(referee.seats):
            if referee.seeks_score:
                surprise, variance = self._surprise(referee, world, seat)
                self.worth[seat] = 0.5 + surprise / (SCORE_SPREADS * math.sqrt(variance))
                continue
            result = referee.win(world, seat) if world.over else math.nan
            if self.samples_wanted:
                surprise, variance = self._surprise(referee, world, seat)
                promise = 0.5 + 0.5 * surprise / math.sqrt(surprise * surprise + 4 * variance)
                result = promise if math.isnan(result) else result
                result += LEAD_WEIGHT * (promise - result)
            elif math.isnan(result):
                result = 0.5 if referee.cooperative else 1 / referee.seats
            self.worth[seat] = hastened(result, made)

    def _learn(self, referee: Referee, world: Table) -> bool:
        for seat in range(referee.seats):
            lead = self.standings.lead(referee, world, seat)
            surprise = lead - self.usual[seat]
            self.usual[seat] += surprise / (self.samples + 1)
            self.squares[seat] += surprise * (lead - self.usual[seat])
        return True

    def _surprise(self, referee: Referee, world: Table, seat: int) -> tuple[float, float]:
        """How far a lead is above the usual one, and the variance of leads."""
        usual = self.usual[seat]
        # If the samples were all alike, any scale keeps the leads in order.
        variance = self.squares[seat] / self.samples or usual * usual / 100 or 1.0
        return self.standings.lead(referee, world, seat) - usual, variance


class Learned(Record):
    """The network judges the searching seat's own view, when that seat is next to move."""

    worth: BySeat
    horizon: int
    ripe: int
    samples_wanted: int
    a_mind: Mind  # Only for its type.

    def begin(self, referee: Referee, adviser: Player, samples: int, horizon: int) -> None:
        self.horizon, self.ripe = horizon or LEARNED_HORIZON, 1

    def has_prior(self) -> bool:
        return True

    def prior(self, adviser: Player, index: int) -> float:
        """The logarithm of a move's chance in the adviser's last choice, plus a constant."""
        return self._mind(adviser).options[index].score

    def wants_samples(self) -> bool:
        return False

    def node_key(self, referee: Referee, line_key: int) -> int:
        """Positions are told apart by the view that the adviser was last given."""
        return position_key(referee, referee.view)

    def is_far_enough(self, referee: Referee, made: int, made_in_tree: int) -> bool:
        beyond = 1 + made - made_in_tree - self.horizon
        is_own = referee.trial.to_move == referee.kept_view.to_move
        return beyond >= (0 if is_own else LONGEST_WAIT)

    def appraise(self, referee: Referee, adviser: Player, made: int) -> None:
        mind, seat = self._mind(adviser), referee.kept_view.to_move
        values = judge_view(referee, mind, referee.trial, seat).values
        for other in range(referee.seats):
            worth = 0.5 + values[(other + referee.seats - seat) % referee.seats] / 2
            self.worth[other] = worth if referee.seeks_score else hastened(worth, made)

    def _mind(self, adviser: Player) -> Mind:
        return record_at(adviser._workspace, 0, self.a_mind)


def hastened(worth: float, made: int) -> float:
    return 0.5 + (worth - 0.5) / (1 + HASTE * made)


Evaluator = Measured | Learned
