"""The records that say where a network's inputs lie in a view, and that hold what was read."""

from typing import NamedTuple

from simulate import Float32, Int32, Pile, Record, Shared, Table
from simulate.model.packing import Slot
from simulate.records.declare import Frozen, Ref
from simulate.records.raw import int_at
from simulate.records.vectors import Term
from strategies.learning.cells import ALWAYS

# Where a reader finds its value.
INTEGER, DOUBLE, SINGLE, PILE, COUNTS, ITEMS, AIM, NOWHERE = range(8)


class Reader(Frozen):
    """An input, with the place of its value in this game's records."""

    form: Int32
    source: Int32
    offset: Int32
    column: Int32  # Where its values start in `Reading.columns`, or its place in `Reading.aims`.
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
    # For a tally: the size of an item, their number, and in a list where that lies instead.
    stride: Int32
    items: Int32
    items_at: Int32


class MoveReader(Reader):
    slot: Slot


class Arc(NamedTuple):
    """A link of a map, as it leaves one place."""

    link: Int32
    end: Int32


class AimReader(Frozen):
    """An `Aim`, with the places of its values. A thing is a card, or a row of components."""

    seat: int  # Whose aim it is.
    sources: Shared[Reader]  # Piles, fields that name a thing, or amounts at the place in `row`.
    most_amount: int  # Where the sources are amounts, the largest that has its own prizes.
    things: int
    needs: Shared[Int32]  # By thing: its cost in each resource, or the places that it names.
    prizes: Shared[float]  # By thing or amount, and prize.
    fading: Shared[float]  # By gap, the nearness at each of two rates.
    holdings: Shared[Reader]  # The resource in `row`, or on a map the seat's own place.
    owners: Shared[Reader]  # Of the link in `row`, if links have owners.
    arcs: Shared[Arc]
    arc_starts: Shared[Int32]  # By place.


class Found(NamedTuple):
    """One of an aim's things in a view."""

    thing: Int32
    worth_at: Int32  # Its row of prizes.
    gap: Int32


class Watch(NamedTuple):
    """A word or a pile of a view, and the run of `Dependent`s that must be read if it changes.

    With any other source, they are always read.
    """

    source: Int32
    offset: Int32
    first: Int32
    stop: Int32


class Dependent(NamedTuple):
    reader: int
    mask: int


class ViewReaders(Frozen):
    """Those of one seat."""

    readers: Shared[Reader]
    watches: Shared[Watch]
    dependents: Shared[Dependent]


class Single(Record):
    value: Float32


class Gains(Record):
    """What trying a move showed."""

    is_tried: bool
    progress: float  # From -1 to 1.
    value: float  # The critic's, less that of the best move of its kind.
    kind_value: float  # That best move's, less the best of all.
    # Its changes to the aims, in `Mind.aim_changes`.
    first_change: Int32
    stop_change: Int32


class Reading(Record):
    """One thread's terms, and what is needed to read them."""

    seat: int  # Whose view it is.
    cards: int
    columns: Shared[float]
    aims: Shared[AimReader]
    copies_value: Shared[float]  # The input for so many copies of a card.
    copies: Shared[Int32]  # All zero, between piles.
    # For working out an aim.
    found: Shared[Found]
    spare: Shared[Int32]
    term_count: int
    terms: Shared[Term]
    starts: Shared[Int32]  # Of each reader's terms in the last view, and then of the next terms.
    views_read: int  # By their changes.
    last_read: Shared[int]  # By reader: `views_read` when it last read a change.
    steps: int  # For counting the work that has been done.
    gains: Shared[Gains]  # By move.
    a_pile: Ref[Pile]  # These two are only for their types.
    a_single: Ref[Single]


def add_term(reading: Reading, row: int, value: float) -> None:
    reading.terms[reading.term_count] = Term(row, value)
    reading.term_count += 1


def is_there(record: Table, reader: Reader) -> bool:
    """False for a place beyond the end of its list."""
    return reader.length_at == ALWAYS or int_at(record, reader.length_at) > reader.place


def integer_in(record: Table, reader: Reader) -> int:
    bits = int_at(record, reader.offset) >> (reader.shift & 63) & reader.mask
    return (bits ^ reader.sign) - reader.sign
