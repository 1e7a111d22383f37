"""The network: from a view and its moves to a choice. This code is the same for every game.

A view becomes a list of terms, each a row of the weights and a factor. Their sum, cut off at zero,
is the hidden layer. A move's terms sum to a vector too, and its score is the product of the two.
"""

import math
from typing import Annotated

from simulate import NO_CARD, Array, Float32, Int32, Moves, Pile, Record, Shared, Table
from simulate.model.piles import MOST_SEATS
from simulate.records.declare import Frozen, Ref
from simulate.records.raw import float_at, int_at, record_at
from simulate.records.routine import Routine
from simulate.records.vectors import Term, Vector, dot, keep_where_positive, sum_rows
from strategies.learning.cells import ALWAYS, Numbers
from strategies.learning.inputs import BIAS, FIRST_HEAD, Form

LARGEST_SCALED = 4.0
# Where a reader finds its value.
INTEGER, DOUBLE, SINGLE, PILE, COUNTS, CARD, TARGET, AMOUNT = range(8)
Heads = Annotated[Array[float], 1 + MOST_SEATS]


class Reader(Frozen):
    """An input, with the place of its value in this game's records."""

    form: Int32
    source: Int32
    offset: Int32
    column: Int32  # Where its values start in `Network.columns`.
    length_at: Int32
    place: Int32
    row: Int32
    count: Int32
    # An integer of any size is read from the 64 bits around it.
    shift: Int32
    mask: int
    sign: int
    low: float
    per_step: float
    scale: float


class Single(Record):
    value: Float32


class Network(Frozen):
    seats: int
    cards: int
    looks_ahead: bool  # Whether it wants `Mind.gains`.
    weights: Shared[Vector]
    view_readers: Shared[Reader]  # By the seat that looks.
    extra_readers: Shared[Reader]
    move_readers: Shared[Reader]
    kind_starts: Shared[int]  # For each kind of move, its first reader.
    columns: Shared[float]
    copies_value: Shared[float]  # The input for so many copies of a card.
    a_pile: Ref[Pile]  # These two are only for their types.
    a_single: Ref[Single]


class Option(Record):
    """A legal move."""

    first_term: Int32
    stop_term: Int32
    score: float  # The logarithm of its chance, give or take a constant.
    chance: float


class Decision(Record):
    hidden: Vector
    heads: Heads  # Before `tanh`: the reward, then the wins of the seats from this one on.
    seat: int
    role: int
    first_term: int
    stop_term: int
    first_option: int
    stop_option: int
    chosen: int
    is_stray: bool  # Chosen at random.


class Mind(Record):
    """A network, and room for the decisions of one thread."""

    think: Routine
    # Set in training, which keeps a whole game's decisions. In play only the last is kept.
    learn: Routine
    network: Ref[Network]
    numbers: Ref[Numbers]
    seat: int  # Whose view it is.
    luck: float  # From 0 up to 1: it picks among the moves.
    sharpness: float  # Multiplies the scores.
    stray_chance: float
    most_terms: int  # With more than this, the next decision might not fit.
    term_count: int
    option_count: int
    decision_count: int
    terms: Shared[Term]
    options: Shared[Option]
    decisions: Shared[Decision]
    gains: Shared[float]  # For each move, from -1 to 1.
    copies: Shared[Int32]  # All zero, between piles.
    move_vector: Vector


def think(mind: Mind, view: Table, moves: Moves) -> int:
    """Add a decision, and return its choice."""
    if not mind.learn:
        forget(mind)
    elif mind.term_count > mind.most_terms or mind.decision_count == len(mind.decisions):
        mind.learn(mind)
    network, decision = mind.network, mind.decisions[mind.decision_count]
    mind.decision_count += 1
    decision.seat, decision.role, decision.first_term = mind.seat, view.role, mind.term_count
    add_term(mind, BIAS, 1.0)
    each = len(network.view_readers) // network.seats
    read(mind, view, network.view_readers[mind.seat * each : (mind.seat + 1) * each])
    read(mind, record_at(mind.numbers, 0, view), network.extra_readers)
    decision.stop_term = mind.term_count

    hidden = decision.hidden
    sum_rows(hidden, network.weights, mind.terms[decision.first_term : decision.stop_term])
    keep_where_positive(hidden, hidden)
    hidden[0] = 1.0  # A bias for the heads and the moves.
    for head in range(1 + network.seats):
        decision.heads[head] = dot(hidden, network.weights[FIRST_HEAD + head])

    decision.first_option = mind.option_count
    decision.stop_option = mind.option_count = mind.option_count + len(moves)
    options = mind.options[decision.first_option : decision.stop_option]
    for index, option in enumerate(options):
        option.first_term = mind.term_count
        read_move(mind, moves, index)
        option.stop_term = mind.term_count
        sum_rows(mind.move_vector, network.weights, mind.terms[option.first_term : mind.term_count])
        option.score = dot(hidden, mind.move_vector) * mind.sharpness
    decision.chosen = pick(options, (mind.luck - mind.stray_chance) / (1 - mind.stray_chance))
    decision.is_stray = mind.luck < mind.stray_chance
    if decision.is_stray:
        decision.chosen = min(int(mind.luck / mind.stray_chance * len(moves)), len(moves) - 1)
    return decision.chosen


def forget(mind: Mind) -> None:
    mind.term_count = mind.option_count = mind.decision_count = 0


def pick(options: Array[Option], luck: float) -> int:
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


def add_term(mind: Mind, row: int, value: float) -> None:
    mind.terms[mind.term_count] = Term(row, value)
    mind.term_count += 1


def read(mind: Mind, record: Table, readers: Array[Reader]) -> None:
    for reader in readers:
        if reader.length_at != ALWAYS and int_at(record, reader.length_at) <= reader.place:
            continue
        if reader.source == INTEGER:
            bits = int_at(record, reader.offset) >> (reader.shift & 63) & reader.mask
            add_integer(mind, reader, (bits ^ reader.sign) - reader.sign)
        elif reader.source == PILE:
            add_pile(mind, reader, record_at(record, reader.offset, mind.network.a_pile))
        elif reader.source == COUNTS:
            add_counts(mind, reader, record)
        else:
            number = (
                float_at(record, reader.offset)
                if reader.source == DOUBLE
                else record_at(record, reader.offset, mind.network.a_single).value
            )
            if number != 0 and not math.isnan(number):
                add_number(mind, reader, number)


def read_move(mind: Mind, moves: Moves, index: int) -> None:
    network, move = mind.network, moves[index]
    first, stop = network.kind_starts[move.kind], network.kind_starts[move.kind + 1]
    has_card = move.card < network.cards
    for reader in network.move_readers[first:stop]:
        if reader.form == Form.KIND:
            add_term(mind, reader.row, 1.0)
        elif reader.form == Form.FIRST:
            if index == 0 or moves[index - 1].kind != move.kind:
                add_term(mind, reader.row, 1.0)
        elif reader.form == Form.GAIN:
            add_term(mind, reader.row, mind.gains[index])
        elif reader.form == Form.COLUMN:
            if has_card:
                add_term(mind, reader.row, network.columns[reader.column + move.card])
        elif reader.form == Form.PAIR:
            target = move.target - reader.place
            if has_card and 0 <= target < reader.count:
                add_term(mind, reader.row + move.card * reader.count + target, 1.0)
        else:
            number = move.target if reader.source == TARGET else move.amount
            add_integer(mind, reader, move.card if reader.source == CARD else number)


def add_integer(mind: Mind, reader: Reader, number: int) -> None:
    if reader.form == Form.NUMBER:
        if number:
            add_number(mind, reader, float(number))
    elif reader.form == Form.CARD:
        if 0 <= number < mind.network.cards:
            add_term(mind, reader.row + number, 1.0)
    elif reader.form == Form.SEAT:
        if reader.low <= number < reader.low + reader.count:
            seat = number - (reader.low > 0) - mind.seat
            add_term(mind, reader.row + seat + reader.count * (seat < 0), 1.0)
    elif number:
        for bit in range(reader.count):
            if number >> (bit & 63) & 1:
                add_term(mind, reader.row + bit, 1.0)


def add_number(mind: Mind, reader: Reader, number: float) -> None:
    if reader.scale:
        add_term(mind, reader.row, max(-LARGEST_SCALED, min(number * reader.scale, LARGEST_SCALED)))
    place = max(0.0, min((number - reader.low) * reader.per_step, reader.count - 1.0))
    knot = int(place)
    add_term(mind, reader.row + 1 + knot, 1 - (place - knot))
    if place > knot:
        add_term(mind, reader.row + 2 + knot, place - knot)


def add_pile(mind: Mind, reader: Reader, pile: Pile) -> None:
    if reader.form == Form.TOP:
        if pile and pile.top < NO_CARD:
            add_term(mind, reader.row + pile.top, 1.0)
        return
    if reader.form == Form.RANGE:
        least, most, total = math.inf, -math.inf, 0.0
        for card in pile:
            if card < NO_CARD:
                value = mind.network.columns[reader.column + card]
                least, most, total = min(least, value), max(most, value), total + value
        if least <= most:
            add_term(mind, reader.row, 2 * least)
            add_term(mind, reader.row + 1, 2 * most)
            add_term(mind, reader.row + 2, max(-LARGEST_SCALED, min(total / 2, LARGEST_SCALED)))
        return
    # Each card is listed when it is first met, with no branch that could go either way.
    copies, terms, values = mind.copies, mind.terms, mind.network.copies_value
    first = stop = mind.term_count
    for card in pile:
        if card < NO_CARD:
            terms[stop] = Term(card, 0.0)
            stop += copies[card] == 0
            copies[card] += 1
    for place in range(first, stop):
        card = terms[place].row
        terms[place] = Term(reader.row + card, values[min(copies[card], len(values) - 1)])
        copies[card] = 0
    mind.term_count = stop


def add_counts(mind: Mind, reader: Reader, view: Table) -> None:
    copies, values = mind.copies, mind.network.copies_value
    for other in range(reader.count):
        if reader.form == Form.OWNED:
            view._pools.count_owned((mind.seat + other) % reader.count, copies)  # type: ignore[arg-type]
        for card in range(len(copies)):
            count = view._pools.in_box(card) if reader.form == Form.BOX else copies[card]
            copies[card] = 0
            row = reader.row + card * reader.count + other
            mind.terms[mind.term_count] = Term(row, values[min(count, len(values) - 1)])
            mind.term_count += count > 0
