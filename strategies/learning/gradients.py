"""Learning from a game: actor-critic with λ-returns, and Adam. The same code for every game.

Gradients are summed as whole numbers, so the total does not depend on which thread played what.
"""

import math

from simulate import Array, Record, Shared
from simulate.records.declare import Ref
from simulate.records.vectors import (
    Totals,
    Vector,
    adam_step,
    add_scaled,
    add_truncated,
    keep_where_positive,
    move_totals,
)
from strategies.learning.inputs import FIRST_HEAD
from strategies.learning.network import Decision, Heads, Mind, forget

UNITS = 2.0**18  # To a gradient of 1.
LAMBDA = 0.8
REWARD_WEIGHT = 0.5  # Of the error in the expected reward, beside the gain of the moves.
WINS_WEIGHT = 0.25  # Likewise, of the errors in all the seats' chances together.
SCORE_SPREADS = 4.0  # A score this many standard deviations above the usual is a reward of 1.
LEAD_SPREADS = 1.5
ROWS_A_RUN = 64  # Threads take the rows to update in runs of this many.


class Chair(Record):
    """A seat in one role, as a game is gone through backwards."""

    is_known: bool
    returns: Heads


class Learner(Mind):
    is_over: bool
    row: int  # Of the game, in `measures`.
    wins: Heads  # By seat, once the game is over.
    standings: Heads  # Likewise: scores, or else progress.
    sides: Shared[int]
    # The reward is the score, or else the win with a share of the lead.
    for_score: bool
    lead_share: float
    usual: float  # The mean and standard deviation of that score or lead.
    spread: float
    entropy_bonus: float
    long_game: float  # In decisions. A longer game counts for no more than one of this length.
    weight: float  # Of the game in hand.
    measures: Shared[float]  # Each game's scores or leads, by seat.
    chairs: Shared[Chair]
    gradient: Shared[Totals]
    touched: Shared[bool]  # For each row of the gradient.
    hidden_gradient: Vector
    # For judging the work that has been done.
    all_terms: int
    all_decisions: int
    all_options: int


class Optimiser(Record):
    """One thread's part in updating the weights."""

    thread: int
    rate: float
    learners: Shared[Ref[Learner]]
    weights: Shared[Vector]
    means: Shared[Vector]
    squares: Shared[Vector]
    all_rows: int


def learn(learner: Learner) -> int:
    """Add the gradient of the decisions that are held, and forget them.

    A game too long to be held is learned from in parts, each ending on the network's own guess.
    """
    seats = learner.network.seats
    roles = len(learner.chairs) // seats
    for number, chair in enumerate(learner.chairs):
        chair.is_known = learner.is_over
        if learner.is_over:
            seat = number // roles
            chair.returns[0] = reward(learner, seat)
            for other in range(seats):
                chair.returns[1 + other] = result(learner, (seat + other) % seats)
    learner.weight = min(1.0, learner.long_game / max(1, learner.decision_count))
    for number in range(learner.decision_count - 1, -1, -1):
        decision = learner.decisions[number]
        add_gradient(learner, decision, learner.chairs[decision.seat * roles + decision.role])
    learner.all_terms += learner.term_count
    learner.all_decisions += learner.decision_count
    learner.all_options += learner.option_count
    learner.is_over = False
    forget(learner)
    return 0


def result(learner: Learner, seat: int) -> float:
    """From -1 to 1. Everyone loses a game that is cut off, so nobody learns to stall."""
    return -1.0 if math.isnan(learner.wins[seat]) else 2 * learner.wins[seat] - 1


def reward(learner: Learner, seat: int) -> float:
    seats = learner.network.seats
    own, members, rival = 0.0, 0, -math.inf
    for other in range(seats):
        if learner.sides[other] == learner.sides[seat]:
            own, members = own + learner.standings[other], members + 1
        else:
            rival = max(rival, learner.standings[other])
    measure = own / members - (0.0 if learner.for_score or members == seats else rival)
    measure = measure if math.isfinite(measure) else learner.usual
    learner.measures[learner.row * seats + seat] = measure
    surprise = (measure - learner.usual) / learner.spread
    if learner.for_score:
        return surprise / SCORE_SPREADS
    share = learner.lead_share
    return (1 - share) * result(learner, seat) + share * math.tanh(surprise / LEAD_SPREADS)


def add_gradient(learner: Learner, decision: Decision, chair: Chair) -> None:
    """Of one decision. The chair's returns are moved back to the decision before it."""
    seats, advantage = learner.network.seats, 0.0
    learner.hidden_gradient.fill(0.0)
    # What follows a stray move says nothing of its own play.
    chair.is_known = chair.is_known and not decision.is_stray
    for head in range(1 + seats):
        value = 1 - 2 / (1 + math.exp(min(2 * decision.heads[head], 100.0)))  # A quicker `tanh`.
        error = chair.returns[head] - value if chair.is_known else 0.0
        chair.returns[head] = value + LAMBDA * error
        advantage = advantage if head else error
        weight = WINS_WEIGHT / seats if head else REWARD_WEIGHT
        add_output(learner, decision.hidden, FIRST_HEAD + head, learner.weight * weight * error)
    chair.is_known = True

    options, mean_score = learner.options[decision.first_option : decision.stop_option], 0.0
    for option in options:
        mean_score += option.chance * option.score
    for index, option in enumerate(options):
        slope = advantage * ((index == decision.chosen) - option.chance)
        slope -= learner.entropy_bonus * option.chance * (option.score - mean_score)
        slope *= learner.weight
        if abs(slope) * UNITS >= 1:
            for term in learner.terms[option.first_term : option.stop_term]:
                add_output(learner, decision.hidden, term.row, slope * term.value)

    keep_where_positive(learner.hidden_gradient, decision.hidden)
    learner.hidden_gradient[0] = 0.0
    gradient, touched = learner.gradient, learner.touched
    for term in learner.terms[decision.first_term : decision.stop_term]:
        add_truncated(gradient[term.row], learner.hidden_gradient, term.value * UNITS)
        touched[term.row] = True


def add_output(learner: Learner, hidden: Array[float], row: int, slope: float) -> None:
    """For a row that is multiplied by the hidden layer."""
    add_truncated(learner.gradient[row], hidden, slope * UNITS)
    learner.touched[row] = True
    add_scaled(learner.hidden_gradient, learner.network.weights[row], slope)


def update(optimiser: Optimiser) -> int:
    """Step this thread's share of the rows that any thread's games have touched."""
    learners, weights = optimiser.learners, optimiser.weights
    own = learners[optimiser.thread]
    for first in range(optimiser.thread * ROWS_A_RUN, len(weights), len(learners) * ROWS_A_RUN):
        rows = range(first, min(first + ROWS_A_RUN, len(weights)))
        for thread, other in enumerate(learners):
            if thread != optimiser.thread:
                for row in rows:
                    if other.touched[row]:
                        move_totals(own.gradient[row], other.gradient[row])
                        own.touched[row], other.touched[row] = True, False
        for row in rows:
            if own.touched[row]:
                own.touched[row] = False
                optimiser.all_rows += 1
                mean, square = optimiser.means[row], optimiser.squares[row]
                adam_step(weights[row], mean, square, own.gradient[row], optimiser.rate)
    return 0
