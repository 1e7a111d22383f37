"""Reading a view or a move as terms: rows of the weights, each with a factor.

The view after a tried move is read as its changes from the view before, which are few.
"""

import math

from simulate import NO_CARD, Array, Moves, Pile, Table
from simulate.model.packing import number_in, numbers_in
from simulate.records.raw import float_at, int_at, record_at
from simulate.records.vectors import Term
from strategies.learning.aims import add_aim
from strategies.learning.cells import ALWAYS
from strategies.learning.inputs import MOST_COPIES, Form
from strategies.learning.readers import (
    AIM,
    COUNTS,
    DOUBLE,
    INTEGER,
    ITEMS,
    PILE,
    MoveReader,
    Reader,
    Reading,
    ViewReaders,
    add_term,
    integer_in,
    is_there,
)

LARGEST_SCALED = 4.0


def read_all(reading: Reading, record: Table, readers: Array[Reader]) -> None:
    for number, reader in enumerate(readers):
        reading.starts[number] = reading.term_count
        _read(reading, record, reader)
    reading.starts[len(readers)] = reading.term_count


def read_changes(reading: Reading, before: Table, after: Table, own: ViewReaders) -> None:
    """Add the terms that turn those of `before`, the last to be read whole, into `after`'s."""
    reading.views_read += 1
    for source, offset, first, stop in own.watches:
        if source == INTEGER:
            changes = int_at(before, offset) ^ int_at(after, offset)
        elif source != PILE:
            changes = -1
        else:
            was = record_at(before, offset, reading.a_pile)
            changes = -1 if was != record_at(after, offset, reading.a_pile) else 0
        if not changes:
            continue
        for number, mask in own.dependents[first:stop]:
            if changes & mask and reading.last_read[number] != reading.views_read:
                reading.last_read[number], start = reading.views_read, reading.term_count
                _read(reading, after, own.readers[number])
                _subtract(reading, start, reading.starts[number], reading.starts[number + 1])


def _subtract(reading: Reading, first: int, old: int, old_stop: int) -> None:
    """Take some old terms from those that start at `first`, and drop what cancels."""
    terms, kept = reading.terms, first
    reading.steps += 4 + reading.term_count - first + old_stop - old
    for place in range(first, reading.term_count):
        row, value = terms[place]
        if old < old_stop and terms[old].row == row:
            value -= terms[old].value
            old += 1
        terms[kept] = Term(row, value)
        kept += value != 0
    reading.term_count = kept
    for place in range(old, old_stop):
        add_term(reading, terms[place].row, -terms[place].value)


def _read(reading: Reading, record: Table, reader: Reader) -> None:
    if not is_there(record, reader):
        return
    if reader.source == INTEGER:
        _add_integer(reading, reader, integer_in(record, reader))
    elif reader.source == PILE:
        _add_pile(reading, reader, record_at(record, reader.offset, reading.a_pile))
    elif reader.form == Form.OWN_SEAT:
        add_term(reading, reader.row + reading.seat, 1.0)
    elif reader.source == ITEMS:
        _add_items(reading, reader, record)
    elif reader.source == AIM:
        add_aim(reading, reader, record)
    elif reader.source == COUNTS:
        _add_counts(reading, reader, record)
    else:
        number = (
            float_at(record, reader.offset)
            if reader.source == DOUBLE
            else record_at(record, reader.offset, reading.a_single).value
        )
        if number != 0 and not math.isnan(number):
            _add_number(reading, reader, number)


def read_move(reading: Reading, moves: Moves, index: int, readers: Array[MoveReader]) -> None:
    move = moves[index]
    for reader in readers:
        if reader.form == Form.KIND:
            add_term(reading, reader.row, 1.0)
        elif reader.form == Form.FIRST:
            if index == 0 or moves[index - 1].kind != move.kind:
                add_term(reading, reader.row, 1.0)
        elif reader.form == Form.COLUMN:
            if 0 <= (row := number_in(move, reader.slot)) < reader.items:
                add_term(reading, reader.row, reading.columns[reader.column + row])
        elif reader.form == Form.PAIR:
            target = move.target - reader.place
            if move.card < reading.cards and 0 <= target < reader.count:
                add_term(reading, reader.row + move.card * reader.count + target, 1.0)
        elif reader.form == Form.TALLY:
            first = reading.term_count
            for number in numbers_in(move, reader.slot):
                _add_copy(reading, reader, number)
            _end_tally(reading, reader, first)
        else:
            _add_integer(reading, reader, number_in(move, reader.slot))


def _add_items(reading: Reading, reader: Reader, record: Table) -> None:
    first = reading.term_count
    for item in range(
        reader.items if reader.items_at == ALWAYS else int_at(record, reader.items_at)
    ):
        at = reader.offset + item * reader.stride
        bits = int_at(record, at & -8) >> 8 * (at & 7) & reader.mask
        _add_copy(reading, reader, (bits ^ reader.sign) - reader.sign)
    _end_tally(reading, reader, first)


def _add_copy(reading: Reading, reader: Reader, number: int) -> None:
    if 0 <= number < reader.count and reading.copies[number] < MOST_COPIES:
        add_term(reading, reader.row + number * MOST_COPIES + reading.copies[number], 1.0)
        reading.copies[number] += 1


def _end_tally(reading: Reading, reader: Reader, first: int) -> None:
    for term in reading.terms[first : reading.term_count]:
        reading.copies[(term.row - reader.row) // MOST_COPIES] = 0


def _add_integer(reading: Reading, reader: Reader, number: int) -> None:
    if reader.form == Form.NUMBER:
        if number:
            _add_number(reading, reader, float(number))
    elif reader.form == Form.CARD:
        if 0 <= number < reading.cards:
            add_term(reading, reader.row + number, 1.0)
    elif reader.form == Form.SEAT:
        if reader.low <= number < reader.low + reader.count:
            seat = number - (reader.low > 0) - reading.seat
            add_term(reading, reader.row + seat + reader.count * (seat < 0), 1.0)
    elif number:
        for bit in range(reader.count):
            if number >> (bit & 63) & 1:
                add_term(reading, reader.row + bit, 1.0)


def _add_number(reading: Reading, reader: Reader, number: float) -> None:
    if reader.scale:
        add_term(
            reading, reader.row, max(-LARGEST_SCALED, min(number * reader.scale, LARGEST_SCALED))
        )
    place = max(0.0, min((number - reader.low) * reader.per_step, reader.count - 1.0))
    knot = int(place)
    add_term(reading, reader.row + 1 + knot, 1 - (place - knot))
    if place > knot:
        add_term(reading, reader.row + 2 + knot, place - knot)


def _add_pile(reading: Reading, reader: Reader, pile: Pile) -> None:
    if reader.form == Form.TOP:
        if pile and pile.top < NO_CARD:
            add_term(reading, reader.row + pile.top, 1.0)
        return
    if reader.form == Form.RANGE:
        least, most, total = math.inf, -math.inf, 0.0
        for card in pile:
            if card < NO_CARD:
                value = reading.columns[reader.column + card]
                least, most, total = min(least, value), max(most, value), total + value
        if least <= most:
            add_term(reading, reader.row, 2 * least)
            add_term(reading, reader.row + 1, 2 * most)
            add_term(reading, reader.row + 2, max(-LARGEST_SCALED, min(total / 2, LARGEST_SCALED)))
        return
    # Each card is listed when it is first met, with no branch that could go either way.
    copies, terms, values = reading.copies, reading.terms, reading.copies_value
    first = stop = reading.term_count
    for card in pile:
        if card < NO_CARD:
            terms[stop] = Term(card, 0.0)
            stop += copies[card] == 0
            copies[card] += 1
    for place in range(first, stop):
        card = terms[place].row
        terms[place] = Term(reader.row + card, values[min(copies[card], len(values) - 1)])
        copies[card] = 0
    reading.term_count = stop


def _add_counts(reading: Reading, reader: Reader, view: Table) -> None:
    copies, values = reading.copies, reading.copies_value
    reading.steps += reader.count * reading.cards
    for other in range(reader.count):
        if reader.form == Form.OWNED:
            view._pools.count_owned((reading.seat + other) % reader.count, copies)  # type: ignore[arg-type]
        for card in range(reading.cards):
            count = view._pools.in_box(card) if reader.form == Form.BOX else copies[card]
            copies[card] = 0
            row = reader.row + card * reader.count + other
            reading.terms[reading.term_count] = Term(row, values[min(count, len(values) - 1)])
            reading.term_count += count > 0
