"""What the rows of a network's weights stand for, and carrying weights over when that changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulate.records.vectors import WIDTH

Weights = NDArray[np.float32]
# The weights are the policy's rows and then the critic's, which has none for moves. Each starts
# with the first layer's bias, the seat's lead, the critic's slope by that lead, the second layer,
# and the critic's value of each seat.
BIAS, LEAD, LEAD_SLOPE, SECOND_LAYER = range(4)
FIRST_HEAD = SECOND_LAYER + WIDTH
MOST_COPIES = 5  # That a tally tells apart.
ROWS_A_PRIZE = 4  # Of an aim.
STARTING_WEIGHT = 0.03
MOVE = "move "  # Starts the path of an input that scores moves, as in "move BUY.card".
COLUMN_OF = " by "  # Comes before the name of a column of the deck, as in "market by cost".


class Form(IntEnum):
    """How a value picks rows. Saved players hold these numbers."""

    NUMBER = 0  # One row times the scaled value, and a share of the two nearest knots.
    BITS = 1  # A row for each bit that is set.
    SEAT = 2  # A row for each seat, counted from the one that looks.
    CARD = 3  # A row for each card.
    PILE = 4  # Likewise, for the copies that can be seen.
    TOP = 5  # Likewise, for a pile's top card.
    KIND = 6  # One row, for every move of a kind.
    COLUMN = 7  # One row, times a column of the move's card.
    PAIR = 8  # A row for each of a move's cards and targets.
    OWNED = 9  # A row for each card that a seat is known to own, and each seat from this one on.
    BOX = 10  # A row for each card that is left in the box.
    GAIN = 11  # One row, times what a move gains in the game's `progress`.
    RANGE = 12  # Three rows, times the least, the most and the sum of a column in a pile.
    FIRST = 13  # One row, for the first move of its kind, such as the lowest bid.
    VALUE = 14  # Two rows, times the critic's values in `Gains`.
    TALLY = 15  # For a list or a roll of dice, a row for each value's first copy, its second...
    OWN_SEAT = 16  # A row for each seat that may be the one that looks.
    AIM = 17  # Rows for how near a seat is to some things. For a move, times their changes.


BY_CARD = (Form.CARD, Form.PILE, Form.TOP, Form.PAIR, Form.OWNED, Form.BOX)
# The policy's first weights on the critic's judgement of a move, and on coming nearer to an aim.
STARTING_TRUST = {Form.VALUE: 2.0, Form.AIM: 0.5}


class Aim(NamedTuple):
    """Some things that a seat may be near to, in resources or on a map. Cells go by their paths."""

    sources: tuple[str, ...]
    """The fields that hold the things, or that have an amount for each place."""
    table: str
    """The things' class, or "" for cards."""
    needs: tuple[str, ...]
    """The columns of their costs, or those that name places."""
    prizes: tuple[str, ...]
    """The columns that may say what each is worth."""
    holdings: tuple[tuple[str, ...], ...]
    """For each cost, the cells that pay it. On a map, the cell of the seat's own place."""
    map: str = ""
    owner: str = ""
    """The field that says whose each link is."""
    seat: int = 0
    """Whose aim it is, counted from the seat that looks."""


class Input(NamedTuple):
    """A value of the view or of a move, and how it is read."""

    path: str
    form: Form
    count: int = 1  # type: ignore[assignment]
    """Of knots, bits, seats or targets."""
    low: float = 0.0
    """The value of the first of those."""
    step: float = 1.0
    scale: float = 0.0
    aim: Aim | None = None

    @property
    def knots(self) -> NDArray[np.float64]:
        return self.low + self.step * np.arange(self.count)


@dataclass(frozen=True)
class Inputs:
    """The view's inputs come first, and then those of moves. Each part ends with its aims."""

    seats: int
    cards: tuple[str, ...]
    each: tuple[Input, ...] = ()

    def size(self, one: Input) -> int:
        if one.form in BY_CARD:
            return one.count * len(self.cards)
        if one.form == Form.TALLY:
            return one.count * MOST_COPIES
        return one.count + (one.form == Form.NUMBER)

    @cached_property
    def starts(self) -> list[int]:
        """Each input's first row in the policy, and then the policy's number of rows."""
        sizes = [FIRST_HEAD + self.seats, *map(self.size, self.each)]
        return [int(start) for start in np.cumsum(sizes)]

    @property
    def view_rows(self) -> slice:
        return slice(self.starts[0], self.starts[sum(not of_move(one) for one in self.each)])

    @property
    def has_critic(self) -> bool:
        """Whether the policy asks the critic about each move."""
        return any(one.form == Form.VALUE for one in self.each)

    @property
    def rows(self) -> int:
        return self.starts[-1] + int(self.view_rows.stop)

    def networks(self, weights: Weights) -> tuple[Weights, Weights]:
        """The policy's rows and the critic's."""
        return weights[: self.starts[-1]], weights[self.starts[-1] :]

    def blocks(self, network: Weights) -> dict[tuple[str, Form], tuple[Input, Weights]]:
        """Each input that a network has, with its rows, by its path and form."""
        parts = zip(self.each, np.split(network, self.starts)[1:-1], strict=True)
        return {one[:2]: (one, part) for one, part in parts if len(part)}


def of_move(one: Input) -> bool:
    return one.path.startswith(MOVE)


def in_order(each: Iterable[Input]) -> tuple[Input, ...]:
    """As `Inputs` needs them."""
    return tuple(sorted(each, key=lambda one: (of_move(one), one.form == Form.AIM)))


def aligned_rows(rows: int, dtype: type = np.float32) -> NDArray[Any]:
    """Zeros. A row that starts on a cache line is read in half the time."""
    memory: NDArray[Any] = np.zeros((rows + 1) * WIDTH, dtype)
    start = -memory.ctypes.data // memory.itemsize % WIDTH
    return memory[start : start + rows * WIDTH].reshape(rows, WIDTH)


def starting_weights(inputs: Inputs, seed: int) -> Weights:
    """The critic starts by valuing the lead alone, and the policy by trusting the critic."""
    weights, rng, rows = (
        aligned_rows(inputs.rows),
        np.random.default_rng(seed),
        inputs.view_rows.stop,
    )
    policy, critic = inputs.networks(weights)
    for network in (policy, critic):
        network[:rows] = rng.uniform(-1, 1, (rows, WIDTH)) * STARTING_WEIGHT
        network[SECOND_LAYER:FIRST_HEAD] *= 3
        network[LEAD_SLOPE] = network[FIRST_HEAD : inputs.starts[0]] = 0
    critic[LEAD_SLOPE, 0] = 1
    for one, part in inputs.blocks(policy).values():
        part[:, 0] += STARTING_TRUST.get(one.form, 0) * of_move(one)
    return weights


def carried_over(weights: Weights, old: Inputs, new: Inputs) -> Weights:
    """The same networks on other inputs, as nearly as can be. What is new starts at zero."""
    result = aligned_rows(new.rows)
    for network, to in zip(old.networks(weights), new.networks(result), strict=True):
        _carry_over(network, old, to, new)
    return result


def _carry_over(weights: Weights, old: Inputs, result: Weights, new: Inputs) -> None:
    result[: new.starts[0]] = weights[: old.starts[0]]
    known, cards = old.blocks(weights), _shared(old.cards, new.cards)
    for key, (one, rows) in new.blocks(result).items():
        if key not in known:
            continue
        was, old_rows = known[key]
        if one.form in BY_CARD:
            targets = _shared(was.knots.tolist(), one.knots.tolist())
            table = old_rows.reshape(-1, was.count, WIDTH)[np.ix_(cards[0], targets[0])]
            rows.reshape(-1, one.count, WIDTH)[np.ix_(cards[1], targets[1])] = table
        elif one.form == Form.NUMBER:
            rows[0] = old_rows[0] * (was.scale / one.scale if one.scale else 0)
            place = np.clip((one.knots - was.low) / was.step, 0, was.count - 1)
            below, share = place.astype(int), (place % 1)[:, None]
            above = np.minimum(below + 1, was.count - 1)
            rows[1:] = old_rows[1 + below] * (1 - share) + old_rows[1 + above] * share
        else:
            rows[: len(old_rows)] = old_rows[: len(rows)]


def _shared(old: Sequence[object], new: Sequence[object]) -> tuple[list[int], list[int]]:
    """Where the items that both have lie in each."""
    places = {item: place for place, item in enumerate(old)}
    kept = [place for place, item in enumerate(new) if item in places]
    return [places[new[place]] for place in kept], kept
