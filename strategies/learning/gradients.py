"""Learning from a game, and Adam. This code is compiled once for all games.

The critic learns by TD(λ). The policy follows the gradient over all the moves that were tried, and
not only the one that was made, so the luck of the game mostly cancels.

Gradients are summed as whole numbers, so the total does not depend on which thread played what.
"""

import math

from simulate import Array, Record, Shared, Stream
from simulate.records.declare import Ref
from simulate.records.vectors import (
    WIDTH,
    Term,
    Totals,
    Vector,
    adam_step,
    add_scaled,
    add_truncated,
    dot,
    keep_where_positive,
    move_totals,
    sum_rows,
)
from strategies.learning.inputs import FIRST_HEAD, LEAD_SLOPE, SECOND_LAYER
from strategies.learning.network import Decision, Judgement, Layers, Mind, Option, activate, forget
from strategies.standings import BySeat

UNITS = 2.0**18  # To a gradient of 1.
POLICY_WEIGHT = 4.0  # Keeps the policy's small gradients clear of the rounding.
IMITATION_WEIGHT = 0.1  # As if the teacher's move were better than the rest by this much.
LOWEST_SCORE = -7.0  # A move with less is unlikely enough, and is not pushed further down.
ROWS_A_RUN = 64  # Threads take the rows to update in runs of this many.


class Chair(Record):
    """A seat in one role, as a game is gone through backwards."""

    is_known: bool
    returns: BySeat


class Learner(Mind):
    is_over: bool
    ending: Judgement  # Once it is, as seat 0 sees it.
    is_imitating: bool
    rng: Stream  # For looking at a teacher's choices.
    td_lambda: float
    policy_lambda: float
    entropy_bonus: float
    revival: float
    least_chance: float
    kl_weight: float
    anchor: Shared[Vector]  # An earlier policy, which this one is kept near.
    anchor_layers: Layers
    long_game: float  # In decisions. A longer game counts for no more than one of this length.
    weight: float  # Of the game in hand.
    final_leads: Shared[float]  # By game and seat.
    chairs: Shared[Chair]
    gradient: Shared[Totals]  # For the policy's rows, and then the critic's.
    touched: Shared[bool]
    slopes: Vector  # Of the layer in hand.
    second_slopes: Vector
    leaked: Vector
    after_slopes: Vector
    # For counting the work that has been done.
    all_terms: int
    all_decisions: int


class Optimiser(Record):
    """One thread's part in updating the weights."""

    thread: int
    rate: float
    row_rates: Shared[float]  # Each multiplies the rate.
    learners: Shared[Ref[Learner]]
    weights: Shared[Vector]
    means: Shared[Vector]
    squares: Shared[Vector]
    all_rows: int


def learn(learner: Learner) -> int:
    """Add the gradient of the decisions that are held, and forget them.

    A game too long to be held is learned from in parts, each ending on the critic's own guess.
    """
    seats = learner.network.seats
    roles = len(learner.chairs) // seats
    for number, chair in enumerate(learner.chairs):
        chair.is_known = learner.is_over
        for place in range(seats):
            chair.returns[place] = learner.ending.values[(number // roles + place) % seats]
    learner.weight = min(1.0, learner.long_game / max(1, learner.decision_count))
    for number in range(learner.decision_count - 1, -1, -1):
        decision = learner.decisions[number]
        chair = learner.chairs[decision.seat * roles + decision.role]
        if not chair.is_known:
            for place in range(seats):
                chair.returns[place] = decision.after.values[place]
        _teach_policy(learner, decision, chair.returns[0] - decision.after.values[0])
        _teach_critic(learner, decision, chair)
    learner.all_terms += learner.term_count
    learner.all_decisions += learner.decision_count
    learner.is_over = False
    forget(learner)
    return 0


def _teach_policy(learner: Learner, decision: Decision, surprise: float) -> None:
    """`surprise` is how much better the game went on than the critic expected after the move."""
    options = learner.options[decision.first_option : decision.stop_option]
    expected, chosen = decision.expected[0], options[decision.chosen]
    _set_pulls(learner, decision, options)
    is_blind = True
    for option in options:
        is_blind &= math.isnan(option.value) or option.value == decision.after.values[0]
    # Where the critic cannot tell the moves apart, as in a sealed choice, only the game can.
    extra = surprise * (1.0 if is_blind else learner.policy_lambda)
    if not chosen.is_likely:
        extra += chosen.value - expected
    extra = IMITATION_WEIGHT if learner.is_imitating else 0.0 if decision.is_stray else extra
    # The gradient of an unlikely move all but vanishes, so it could never come back into favour.
    sampled = options[decision.sampled]
    revival = sampled.value - expected - sampled.pull
    is_settled = learner.is_imitating or (sampled.score < LOWEST_SCORE and revival < 0)
    revival *= 0.0 if is_settled else learner.revival

    learner.slopes.fill(0.0)
    for index, option in enumerate(options):
        advantage = option.value - expected if option.is_likely else 0.0
        advantage -= option.pull
        slope = option.chance * advantage + extra * ((index == decision.chosen) - option.chance)
        slope += revival * ((index == decision.sampled) - option.chance)
        slope *= POLICY_WEIGHT * learner.weight
        if abs(slope) * UNITS >= 16:
            for first, stop in (
                (option.first_term, option.stop_term),
                (option.first_gain, option.stop_gain),
            ):
                for term in learner.terms[first:stop]:
                    if term.value:
                        _add_output(learner, decision.policy, 0, term.row, slope * term.value)
    _go_back(learner, decision.policy, 0)
    _add_inputs(learner, decision.before, 0, learner.slopes)


def _set_pulls(learner: Learner, decision: Decision, options: Array[Option]) -> None:
    """The slopes of the entropy bonus, and of the KL penalty for straying from the anchor."""
    layers, before, mean = learner.anchor_layers, decision.before, 0.0
    if learner.kl_weight:
        sum_rows(layers.first, learner.anchor, learner.terms[before.first_term : before.stop_term])
        activate(learner, layers, learner.anchor)
    for option in options:
        option.pull = learner.entropy_bonus * option.score
        if learner.kl_weight:
            terms = learner.terms[option.first_term : option.stop_term]
            sum_rows(learner.move_vector, learner.anchor, terms)
            option.pull += learner.kl_weight * (
                option.score - dot(layers.both, learner.move_vector)
            )
        mean += option.chance * option.pull
    for option in options:
        option.pull -= mean


def _teach_critic(learner: Learner, decision: Decision, chair: Chair) -> None:
    """Teach it the views after and before a move, and move the chair's returns back past it."""
    before, after, critic_at = decision.before, decision.after, len(learner.network.policy)
    learner.after_slopes.fill(0.0)
    if not after.is_final:
        _add_values(learner, after, chair.returns)
        _add_inputs(learner, after, critic_at, learner.slopes)
        add_scaled(learner.after_slopes, learner.slopes, 1.0)
    # What follows a stray move says nothing of its own play.
    trace = 0.0 if decision.is_stray else learner.td_lambda
    for place in range(learner.network.seats):
        surprise = chair.returns[place] - after.values[place]
        chair.returns[place] = decision.expected[place] + trace * surprise
    chair.is_known = True
    _add_values(learner, before, chair.returns)
    # The view after the move has all the terms of this one too.
    add_scaled(learner.slopes, learner.after_slopes, 1.0)
    _add_inputs(learner, before, critic_at, learner.slopes)


def _add_values(learner: Learner, judgement: Judgement, targets: Array[float]) -> None:
    """Move a judgement's values towards their targets, as far back as the first layer's sum."""
    critic_at, seats, slope = len(learner.network.policy), learner.network.seats, 0.0
    learner.slopes.fill(0.0)
    for place in range(seats):
        error = max(-2.0, min(targets[place] - judgement.values[place], 2.0))
        error *= learner.weight / (seats if place else 1)
        _add_output(learner, judgement.layers, critic_at, FIRST_HEAD + place, error)
        slope += error * judgement.leads[place]
    _add_output(learner, judgement.layers, critic_at, LEAD_SLOPE, slope)
    _go_back(learner, judgement.layers, critic_at)


def _add_output(learner: Learner, layers: Layers, table_at: int, row: int, slope: float) -> None:
    """For a row that is multiplied by the last layer."""
    weights = learner.network.critic if table_at else learner.network.policy
    add_truncated(learner.gradient[table_at + row], layers.both, slope * UNITS)
    learner.touched[table_at + row] = True
    add_scaled(learner.slopes, weights[row], slope)


def _go_back(learner: Learner, layers: Layers, table_at: int) -> None:
    """Turn the slopes of the last layer into those of the first layer's sum."""
    weights = learner.network.critic if table_at else learner.network.policy
    slopes, second_slopes = learner.slopes, learner.second_slopes
    learner.leaked.fill(0.0)
    add_scaled(learner.leaked, slopes, learner.network.leak)
    second_slopes.fill(0.0)
    add_scaled(second_slopes, slopes, 1.0)
    keep_where_positive(second_slopes, layers.second)
    active = 0
    for unit in range(WIDTH):
        learner.units[active] = Term(unit, layers.first[unit])
        active += layers.first[unit] > 0
    for unit, value in learner.units[0:active]:
        row = SECOND_LAYER + unit
        add_truncated(learner.gradient[table_at + row], second_slopes, value * UNITS)
        learner.touched[table_at + row] = True
        slopes[unit] += dot(weights[row], second_slopes)
    add_scaled(slopes, learner.leaked, -1.0)
    keep_where_positive(slopes, layers.first)
    add_scaled(slopes, learner.leaked, 1.0)
    slopes[0] = 0.0


def _add_inputs(
    learner: Learner, judgement: Judgement, table_at: int, slopes: Array[float]
) -> None:
    gradient, touched = learner.gradient, learner.touched
    for term in learner.terms[judgement.first_term : judgement.stop_term]:
        add_truncated(gradient[table_at + term.row], slopes, term.value * UNITS)
        touched[table_at + term.row] = True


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
                rate = optimiser.rate * optimiser.row_rates[row]
                adam_step(weights[row], mean, square, own.gradient[row], rate)
    return 0
