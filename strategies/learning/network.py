"""The two networks: a policy that scores moves, and a critic that judges views.

Both sum the rows of a view's terms, and pass that through two hidden layers. The policy scores a
move by the product of its last layer and the sum of the move's own terms. Those include the
critic's judgement of where the move leads. This code is compiled once for all games.
"""

import math

from simulate import Array, Int32, Moves, Record, Shared, Table
from simulate.records.declare import Frozen, Ref
from simulate.records.raw import record_at
from simulate.records.routine import Routine
from simulate.records.vectors import (
    WIDTH,
    Term,
    Vector,
    add_scaled,
    dot,
    keep_where_positive,
    sum_rows,
)
from strategies.learning.cells import Numbers
from strategies.learning.inputs import BIAS, FIRST_HEAD, LEAD, LEAD_SLOPE, SECOND_LAYER
from strategies.learning.readers import (
    AimReader,
    Gains,
    MoveReader,
    Reader,
    Reading,
    ViewReaders,
    add_term,
)
from strategies.learning.reading import read_all, read_changes, read_move
from strategies.standings import BySeat, Standings


class Network(Frozen):
    seats: int
    cards: int
    tries_moves: bool
    has_critic: bool  # Whether the policy asks it about each move.
    for_score: bool  # Values are then scores, and otherwise run from a loss at -1 to a win at 1.
    leak: float  # The slope of the first layer below zero, without which its units can die.
    margin: float  # A move that starts so far below the best score is not tried.
    # The aims are the last inputs of a view. Their changes have rows so much further on.
    first_aim_row: int
    aim_shift: int
    policy: Shared[Vector]
    critic: Shared[Vector]
    view_readers: Shared[ViewReaders]  # By the seat that looks.
    aims: Shared[AimReader]
    extra_readers: Shared[Reader]
    move_readers: Shared[MoveReader]
    kind_starts: Shared[int]  # For each kind of move, its first reader.
    # For each kind of move, its row for the gain in `progress` and its first for the critic, or 0.
    progress_rows: Shared[int]
    value_rows: Shared[int]
    columns: Shared[float]  # Of the sheets, as they are read.


class Layers(Record):
    first: Vector
    second: Vector
    both: Vector  # Their sum, which the outputs are made from.


class Judgement(Record):
    """What the critic makes of one view. Seats are counted from the one that looks."""

    layers: Layers
    first_term: int
    stop_term: int
    leads: BySeat
    values: BySeat
    is_final: bool  # The game is over, and the values are its rewards.


class Option(Record):
    """A legal move."""

    first_term: Int32
    stop_term: Int32
    # Its terms for what trying it showed.
    first_gain: Int32
    stop_gain: Int32
    score: float  # The logarithm of its chance, less that of the likeliest move.
    chance: float
    value: float  # In training, if it was tried on the real state. Otherwise NaN.
    pull: float  # In training, what regularisation takes from its value.
    is_likely: bool  # Enough to be tried there always.


class Decision(Record):
    policy: Layers
    before: Judgement
    after: Judgement  # Of the move that was tried last. Its terms are changes from `before`.
    seat: int
    role: int
    first_option: int
    stop_option: int
    chosen: int
    is_stray: bool  # Chosen at random.
    # In training: a move that is tried however unlikely, and the mean value of the likely ones.
    sampled: int
    expected: BySeat


class Scale(Record):
    """Makes a final lead or score a number of about -1 to 1."""

    mean: float
    factor: float

    def of(self, number: float) -> float:
        return max(-8.0, min((number - self.mean) * self.factor, 8.0))


class Mind(Reading):
    """The networks, and room for the decisions of one thread."""

    look: Routine
    judge: Routine
    shortlist: Routine
    decide: Routine
    # Set in training, which keeps a whole game's decisions. In play only the last is kept.
    learn: Routine
    network: Ref[Network]
    numbers: Ref[Numbers]
    standings: Standings
    leads: BySeat  # Of the position that is next to be looked at or judged.
    lead_scale: Scale
    score_scale: Scale
    shaping: float  # The share of a reward that is the final lead.
    luck: float  # From 0 up to 1: it picks among the moves.
    sharpness: float  # Multiplies the scores.
    stray_chance: float
    has_tried: bool  # The moves of this decision.
    has_decided: bool
    most_terms: int  # With more than this, the next decision might not fit.
    option_count: int
    decision_count: int
    all_judged: int
    options: Shared[Option]
    decisions: Shared[Decision]
    critic_sum: Vector  # Of the terms of the last view that was looked at.
    move_vector: Vector
    units: Shared[Term]
    best_of_kind: Shared[float]
    change_count: int
    aim_changes: Shared[Term]  # Those of the moves that this decision has tried.

    @property
    def decision(self) -> Decision:
        return self.decisions[self.decision_count - 1]


def look(mind: Mind, view: Table, moves: Moves) -> int:
    """Begin a decision: read the view, and have the critic judge it."""
    if not mind.learn:
        forget(mind)
    elif mind.term_count > mind.most_terms or mind.decision_count == len(mind.decisions):
        mind.learn(mind)
    mind.decision_count += 1
    network, decision = mind.network, mind.decision
    decision.seat, decision.role, before = mind.seat, view.role, decision.before
    before.first_term = mind.term_count
    add_term(mind, BIAS, 1.0)
    add_term(mind, LEAD, mind.leads[0])
    read_all(mind, record_at(mind.numbers, 0, view), network.extra_readers)
    read_all(mind, view, network.view_readers[mind.seat].readers)
    before.stop_term, mind.change_count = mind.term_count, 0
    sum_rows(mind.critic_sum, network.critic, mind.terms[before.first_term : before.stop_term])
    before.layers.first.fill(0.0)
    _set_values(mind, before)
    return 0


def judge(mind: Mind, view: Table, after: Table) -> int:
    """Have the critic judge the view after a move. Its terms lie beyond `term_count`."""
    judgement = mind.decision.after
    judgement.first_term = mind.term_count
    add_term(mind, LEAD, mind.leads[0] - mind.decision.before.leads[0])
    read_changes(mind, view, after, mind.network.view_readers[mind.seat])
    judgement.stop_term, mind.term_count = mind.term_count, judgement.first_term
    changes = mind.terms[judgement.first_term : judgement.stop_term]
    sum_rows(judgement.layers.first, mind.network.critic, changes)
    _set_values(mind, judgement)
    mind.all_judged += 1
    return 0


def keep_aim_changes(mind: Mind, gains: Gains) -> None:
    """Keep what the move that was just judged did to the aims, as terms for the policy."""
    network, after, gains.first_change = mind.network, mind.decision.after, mind.change_count
    if network.aim_shift and not after.is_final:
        for row, value in mind.terms[after.first_term : after.stop_term]:
            if row >= network.first_aim_row:
                mind.aim_changes[mind.change_count] = Term(row + network.aim_shift, value)
                mind.change_count += 1
    gains.stop_change = mind.change_count


def shortlist(mind: Mind, view: Table, moves: Moves) -> int:
    """Score the moves as they stand, mark those that are worth trying, and return their number."""
    network, decision = mind.network, mind.decision
    layers, before = decision.policy, decision.before
    sum_rows(layers.first, network.policy, mind.terms[before.first_term : before.stop_term])
    activate(mind, layers, network.policy)
    decision.first_option = mind.option_count
    decision.stop_option = mind.option_count = mind.option_count + len(moves)
    options, best = mind.options[decision.first_option : decision.stop_option], -math.inf
    for index, option in enumerate(options):
        option.first_term, kind = mind.term_count, moves[index].kind + 0
        first, stop = network.kind_starts[kind], network.kind_starts[kind + 1]
        read_move(mind, moves, index, network.move_readers[first:stop])
        option.stop_term = option.first_gain = option.stop_gain = mind.term_count
        option.score = _score(mind, option.first_term)
        best = max(best, option.score)
    listed = 0
    for index, option in enumerate(options):
        mind.gains[index].is_tried = option.score >= best - network.margin
        listed += mind.gains[index].is_tried
    return listed


def _score(mind: Mind, first_term: int) -> float:
    sum_rows(mind.move_vector, mind.network.policy, mind.terms[first_term : mind.term_count])
    return dot(mind.decision.policy.both, mind.move_vector)


def decide(mind: Mind, view: Table, moves: Moves) -> int:
    """Finish the decision: add what trying the moves showed, and return the choice."""
    network, decision = mind.network, mind.decision
    options = mind.options[decision.first_option : decision.stop_option]
    for index, option in enumerate(options if mind.has_tried else options[0:0]):
        gains, kind = mind.gains[index], moves[index].kind + 0
        if not gains.is_tried:
            option.score -= network.margin
            continue
        option.first_gain = mind.term_count
        if row := network.progress_rows[kind]:
            add_term(mind, row, gains.progress)
        if row := network.value_rows[kind]:
            add_term(mind, row, gains.value)
            add_term(mind, row + 1, gains.kind_value)
        for row, value in mind.aim_changes[gains.first_change : gains.stop_change]:
            add_term(mind, row, value)
        option.stop_gain = mind.term_count
        option.score += _score(mind, option.first_gain)
    for option in options:
        option.score *= mind.sharpness
    decision.chosen = _pick(options, (mind.luck - mind.stray_chance) / (1 - mind.stray_chance))
    decision.is_stray = mind.luck < mind.stray_chance
    if decision.is_stray:
        decision.chosen = min(int(mind.luck / mind.stray_chance * len(moves)), len(moves) - 1)
    mind.has_decided = True
    return decision.chosen


def forget(mind: Mind) -> None:
    mind.term_count = mind.option_count = mind.decision_count = 0


def activate(mind: Mind, layers: Layers, weights: Array[Array[float]]) -> None:
    """From the sum in `layers.first`. The second layer is a residual one."""
    first, units, active = layers.first, mind.units, 0
    first[0] = 1.0  # A bias for all that follows.
    layers.both.fill(0.0)
    add_scaled(layers.both, first, mind.network.leak)
    keep_where_positive(first, first)
    for unit in range(WIDTH):
        units[active] = Term(SECOND_LAYER + unit, first[unit])
        active += first[unit] > 0
    sum_rows(layers.second, weights, units[0:active])
    layers.second[0] = 0.0
    keep_where_positive(layers.second, layers.second)
    add_scaled(layers.both, first, 1 - mind.network.leak)
    add_scaled(layers.both, layers.second, 1.0)


def _set_values(mind: Mind, judgement: Judgement) -> None:
    """A seat's value rises in a straight line with its lead, so an untrained critic is greedy."""
    network, layers = mind.network, judgement.layers
    add_scaled(layers.first, mind.critic_sum, 1.0)
    activate(mind, layers, network.critic)
    slope, judgement.is_final = dot(layers.both, network.critic[LEAD_SLOPE]), False
    for seat in range(network.seats):
        judgement.leads[seat] = mind.leads[seat]
        value = dot(layers.both, network.critic[FIRST_HEAD + seat]) + slope * mind.leads[seat]
        judgement.values[seat] = value if network.for_score else _tanh(value)


def _tanh(number: float) -> float:
    """Quicker than that of `math`."""
    return 1 - 2 / (1 + math.exp(min(2 * number, 100.0)))


def _pick(options: Array[Option], luck: float) -> int:
    """Set the chances, as the softmax of the scores, and draw by them."""
    best, total = -math.inf, 0.0
    for option in options:
        best = max(best, option.score)
    for option in options:
        option.score -= best
        option.chance = math.exp(option.score)
        total += option.chance
    chosen = 0
    for index, option in enumerate(options):
        option.chance /= total
        if luck >= 0 and option.chance > 0:
            chosen = index
        luck -= option.chance
    return chosen
