"""Choosing a network's inputs, from the views and moves of some sample games."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from simulate import NO_CARD, NOBODY, Move
from simulate.model.kinds import NamesSeat, Thing, things_of
from simulate.model.packing import numbers_in
from simulate.model.piles import NamesCard
from simulate.model.variant import Variant
from simulate.records.shapes import RowNumber
from strategies.learning.aim_survey import aims_in
from strategies.learning.cells import ALWAYS, Cell, field_of
from strategies.learning.columns import card_names, columns_of
from strategies.learning.inputs import COLUMN_OF, MOVE, Aim, Form, Input, Inputs, in_order
from strategies.learning.samples import Samples, Values

KNOTS = 24  # A wider number is spread over between half as many and this many.
MOST_CARD_KNOTS = 128  # A number that may be a card has a knot for each.
MOST_TARGETS = 8192
MOST_AMOUNTS = 256
MOST_PAIRS = 4096
MOST_COLUMNS = 8
MOST_TALLIED = 1024  # Different values.
DICE, MOST_FACES = range(3, 9), 20  # An array of such a length and such values may be a roll.
MANY_CARDS = 24  # With fewer, each card in a pile is learned soon enough by itself.
FEWEST_SQUARES = 9


class Survey:
    def __init__(self, samples: Samples) -> None:
        self.samples, self.variant = samples, samples.variant

    def inputs(self, old: Inputs, tries_moves: bool) -> Inputs:
        """The old inputs, widened or refined to fit the samples, and any that they lacked."""
        found = {one[:2]: one for one in old.each}
        forms = {one.path: one.form for one in old.each if one.form in (Form.BITS, Form.CARD)}
        of_fields = list(self._of_fields(forms))
        aims = list(aims_in(self.samples, of_fields)) if tries_moves else []
        changes = [Input(MOVE + one.path, one.form, one.count) for one in aims]
        of_views = (*self._of_piles(aims), *of_fields, *aims)
        for one in (*of_views, *self._of_moves(tries_moves), *changes):
            found[one[:2]] = _merged(found[one[:2]], one) if one[:2] in found else one
        return Inputs(old.seats, card_names(self.variant), in_order(found.values()))

    def _of_piles(self, aims: Sequence[Input]) -> Iterator[Input]:
        samples, variant, has_own_deck = self.samples, self.variant, False
        cards = np.flatnonzero([bool(row["count"]) for row in variant.rows])
        aimed_at = {source for one in aims if one.aim for source in one.aim.sources}
        for path, cell in samples.cells.items():
            if not (cell.is_pile and samples.values(f"len({path})").any()):
                continue
            has_own_deck |= (
                cell.holder == 0
                and (samples.cards(path)[:, :1] == NO_CARD)[
                    samples.padded(f"len({path})", 0) > 0
                ].any()
            )
            if samples.is_unseen(path):
                continue
            yield Input(path, Form.PILE)
            yield from [] if cell.is_hand else [Input(path, Form.TOP)]
            if len(cards) >= MANY_CARDS and not aimed_at:
                yield from _of_columns(variant, Input(path, Form.RANGE, 3), NamesCard, cards)[:3]
        # Otherwise a seat knows little more of what is owned than the piles show.
        if samples.pool_rows > 1 and has_own_deck:
            yield Input("<owned>", Form.OWNED, variant.seats)
        if any(variant.box) and samples.pool_rows:
            yield Input("<box>", Form.BOX)

    def _of_fields(self, forms: Mapping[str, Form]) -> Iterator[Input]:
        samples = self.samples
        # Seat 0 has a row like any other, so that training favours no seat.
        yield Input("<seat>", Form.OWN_SEAT, self.variant.seats)
        fields = defaultdict[str, dict[str, Values]](dict)
        for path, cell in samples.cells.items():
            if not cell.is_pile and samples.is_used(path):
                seen = samples.values(path)
                if (seen != seen[:1]).any():
                    fields[field_of(path)][path] = seen
        for cells in fields.values():
            in_play = np.concatenate([samples.values(path, in_choices=True) for path in cells])
            yield from self._of_field(cells, samples.cells[next(iter(cells))], forms, in_play)
            yield from _tallies(cells, samples.cells)

    def _of_field(
        self, cells: dict[str, Values], like: Cell, forms: Mapping[str, Form], in_play: Values
    ) -> Iterator[Input]:
        """All the cells of one field, such as the squares of a board, take the same form.

        `in_play` leaves out the views of tried moves, so it shows how values change in play.
        """
        seats, cards, shape = self.variant.seats, len(self.variant.rows), like.shape
        pooled = np.concatenate(list(cells.values()))
        is_name = bool(shape.enum) or isinstance(shape, RowNumber)
        is_int = shape.code not in "fd?" and not is_name
        form = next((forms[path] for path in cells if path in forms), Form.NUMBER)
        if is_int and form == Form.NUMBER:
            is_card = NO_CARD in pooled and ((pooled < cards) | (pooled >= NO_CARD)).all()
            if is_card or like.is_card:
                form = Form.CARD
            elif _is_mask(in_play):
                form = Form.BITS
        exact = MOST_AMOUNTS if shape.enum else max(KNOTS, min(cards, MOST_CARD_KNOTS))
        if isinstance(shape, RowNumber):
            exact = MOST_TARGETS
        if like.is_seat or "to_move" in cells:
            yield from (Input(path, Form.SEAT, seats) for path in cells)
            return
        # It may name a seat: counted from 0, or on a board from 1, with 0 for nobody.
        low, field = int(pooled.max()) + 1 - seats, next(iter(cells))
        may_be_seat = len(cells) >= FEWEST_SQUARES if low else seats > 2 or "[" not in field
        may_be_seat |= pooled.min() == NOBODY and not low
        may_be_seat &= is_int and seats > 1 and low in (0, 1) and not field.startswith("len(")
        for path, values in cells.items():
            if form == Form.NUMBER:
                yield _number(path, values, exact, scaled=not is_name)
            else:
                bits = 64 if values.min() < 0 else int(values.max()).bit_length()
                yield Input(path, form, bits if form == Form.BITS else 1)
            if may_be_seat:
                yield Input(path, Form.SEAT, seats, low)

    def _of_moves(self, tries_moves: bool) -> Iterator[Input]:
        variant, moves = self.variant, self.samples.moves
        for kind in variant.game.kinds:
            path, own = f"{MOVE}{kind.name}", moves[moves["kind"] == kind]
            yield Input(path, Form.KIND)
            yield from [Input(path, Form.VALUE, 2), Input(path, Form.GAIN)] * tries_moves
            if things_of(kind):
                different = [Move(*move) for move in np.unique(own).tolist()]
                for thing in things_of(kind):
                    yield from self._of_thing(f"{path}.{thing.name}", thing, different)
            else:
                yield from self._of_plain_kind(path, own)

    def _of_thing(self, path: str, thing: Thing, moves: Sequence[Move]) -> Iterator[Input]:
        variant = self.variant
        named = np.unique([number for move in moves for number in numbers_in(move, thing.slot)])
        if not len(named):
            return
        if thing.is_list:
            yield Input(path, Form.TALLY, int(np.clip(named[-1] + 1, 1, MOST_TALLIED)))
        elif thing.of is NamesSeat:
            yield Input(path, Form.SEAT, variant.seats)
        else:
            is_card = thing.of is NamesCard
            exact = MOST_AMOUNTS if thing.of is int else MOST_TARGETS
            by_number = _number(path, named, exact, scaled=thing.of is int)
            yield Input(path, Form.CARD) if is_card else by_number
            rows = named[named < len(variant.rows)] if is_card else named
            yield from _of_columns(variant, Input(path, Form.COLUMN), thing.of, rows)

    def _of_plain_kind(self, path: str, moves: Values) -> Iterator[Input]:
        """For a kind that does not say what its card, target and amount stand for."""
        variant = self.variant
        cards = np.unique(moves["card"][moves["card"] < len(variant.rows)])
        if len(cards):
            yield Input(f"{path}.card", Form.CARD)
            yield from _of_columns(variant, Input(f"{path}.card", Form.COLUMN), NamesCard, cards)
        if len(np.unique(moves["amount"])) > 1:
            yield _number(f"{path}.amount", moves["amount"], MOST_AMOUNTS, scaled=True)
            yield Input(path, Form.FIRST)
        if len(np.unique(moves["target"])) > 1:
            yield (target := _number(f"{path}.target", moves["target"], MOST_TARGETS))
            if (target.low, target.count) == (0, variant.seats) and variant.seats > 2:
                yield Input(target.path, Form.SEAT, variant.seats)
            if len(cards) > 1 and target.count * len(variant.rows) <= MOST_PAIRS:
                yield Input(target.path, Form.PAIR, target.count, target.low)


def _of_columns(variant: Variant, like: Input, table: type, rows: Values) -> list[Input]:
    """What is learned of one card's cost or one route's length carries over to the others."""
    columns = {name: values[rows] for name, values in columns_of(variant, table).items()}
    return [
        like._replace(path=like.path + COLUMN_OF + name, scale=float(1 / np.abs(values).max()))
        for name, values in columns.items()
        if len(np.unique(values)) > 2 and np.isfinite(values).all()
    ][:MOST_COLUMNS]


def _tallies(values: Mapping[str, Values], cells: Mapping[str, Cell]) -> Iterator[Input]:
    """For the lists and rolls of dice in one field, where the order may not matter."""
    whole = {re.sub(r"\[\d+\]$", "", path) for path in values} - set(values)
    highest = max(seen.max() for seen in values.values())
    for path in sorted(whole):
        first = cells.get(f"{path}[0]")
        if first is None or first.is_extra or first.is_seat or first.shape.code in "fd?":
            continue
        length = sum(f"{path}[{place}]" in cells for place in range(DICE.stop))
        is_roll = length in DICE and highest <= MOST_FACES and first.length_at == ALWAYS
        is_list = f"len({path})" in cells and highest < MOST_TALLIED
        if highest > 0 and (is_list or (is_roll and not first.is_by_seat)):
            yield Input(path, Form.TALLY, int(highest) + 1)


def _is_mask(values: Values) -> bool:
    """A wide number that, when it changes, nearly always only gains bits or only loses them."""
    before, after = values[:-1], values[1:]
    changes = (before != after) & (before != 0) & (after != 0)
    if not changes.any() or np.abs(values).max() < 4 * KNOTS:
        return False
    common = before & after
    return bool(((common == before) | (common == after))[changes].mean() > 0.6)


def _number(path: str, values: Values, exact: int, *, scaled: bool = False) -> Input:
    """Whole numbers get a knot each, if that takes no more than `exact`."""
    low, high = float(values.min()), float(values.max())
    is_whole = bool((values == np.floor(values)).all())
    step = 2.0 ** math.ceil(math.log2(max(high - low, 1e-9) / KNOTS))
    step = 1.0 if is_whole and high - low <= exact else step
    scale = 1 / max(-low, high) if scaled and high - low > 2 * step else 0.0
    return _with_knots(Input(path, Form.NUMBER, step=step, scale=scale), low, high)


def _with_knots(one: Input, low: float, high: float) -> Input:
    first, last = math.floor(low / one.step), math.ceil(high / one.step)
    return one._replace(low=first * one.step, count=last - first + 1)


def _size_of(aim: Aim | None) -> int:
    return len(aim.sources) + sum(map(len, aim.holdings)) if aim else 0


def _merged(old: Input, new: Input) -> Input:
    """Knots only grow in number, unless play has moved to a much narrower or wider range."""
    if old.form in (Form.COLUMN, Form.RANGE, Form.SEAT):
        return old
    if old.form == Form.AIM:  # A larger sample may show more of a cost.
        return new if _size_of(new.aim) > _size_of(old.aim) and new.count == old.count else old
    if old.form == Form.TALLY:
        return old._replace(count=max(old.count, new.count))
    low, high = min(old.low, new.low), max(old.knots[-1], new.knots[-1])
    scale = min(filter(None, (old.scale, new.scale)), default=0.0)
    if new.step < old.step / 2:
        return new._replace(scale=new.scale or old.scale)
    step = max(old.step, new.step)
    if (high - low) / step > 2 * max(KNOTS, old.count, new.count):
        return new._replace(scale=scale)
    return _with_knots(old._replace(step=step, scale=scale), low, float(high))
