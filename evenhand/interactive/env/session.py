"""An environment's game: its records, its compiled steps, and the survey that sizes its spaces."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.execution.runner import Runner
from evenhand.execution.transcript import blaming_rules
from evenhand.interactive.env.observations import BOUND, Encoder, Fields, Ranges
from evenhand.interactive.env.steps import (
    DEAL,
    FREE,
    ORDERED_SLOTS,
    Steps,
    observer_for,
    step,
    survey,
)
from simulate.compiler import CannotCompile, compiled
from simulate.model.moves import Move
from simulate.model.streams import deal_key
from simulate.model.table import UNFINISHED
from simulate.model.variant import Variant
from simulate.play.setup import new_moves, new_referee
from simulate.records.live import new, set_fields

SURVEY_GAMES, SURVEY_MOVES = 300, 2_000_000  # It ends at either, the second being moves listed.
SURVEY_VIEWS = 10  # For each of those games, on average.
SLOTS = 1 << 17
FEWEST_SPARE = 4


class Survey(NamedTuple):
    """What some random games showed. They are the same for every seed."""

    moves: list[tuple[int, ...]]
    spare: int
    """The actions to keep for moves that were not met."""
    ranges: Ranges
    inputs: int
    """The most numbers that the game's own `inputs` gave."""
    worst: float
    """The lowest result of any seat."""


class Session:
    """One game at a time, played an action at a time."""

    def __init__(self, variant: Variant, runner: Runner, interpreted: bool) -> None:
        game, self.variant = variant.game, variant
        self.referee, self.state = new_referee(variant, imagines=False), variant.new_state()
        self._fields = Fields(variant, self.referee.view)
        cards, slots = len(variant.rows), min(variant.room, ORDERED_SLOTS)
        self._in_piles = np.zeros(self._fields.piles.shape[1] * (2 * cards + slots), np.float32)
        self._owned = np.zeros(variant.seats * cards, np.int64)
        self.steps = new(
            game.shape(Steps),
            cards=cards,
            slots_told=slots,
            piles=self._fields.piles,
            in_piles=self._in_piles,
            owned=self._owned,
        )
        # Writing a field by its name would take a fifth of each step.
        self._asked, fields = self.steps._block.bytes.cast("q"), self.steps._shape.fields
        self._action_at, self._seat_at, self._role_at = (
            fields[name].offset // 8 for name in ("action", "seat", "role")
        )
        self._playing = (self.steps, self.referee, self.state, new_moves(game))
        self._runner, self._interpreted = runner, interpreted
        self._step = self._compiled(step, self._playing)
        self._observe = self._compiled(observer_for(game), self._playing[:3])

    def _compiled(self, function: Any, records: Any) -> Callable[[], int]:
        def announce() -> None:
            self._runner.progress.say("Compiling the environment. This is only needed once.")

        if not self._interpreted:
            try:
                function = compiled(function, [record._shape for record in records], announce)
            except CannotCompile as reason:
                self._runner.notify(
                    [f"The environment runs as Python, which is slow. The cause: {reason}"]
                )
        return partial(getattr(function, "call", function), *records)

    def survey(self) -> Survey:
        steps, go_on = self.steps, self._compiled(survey, self._playing)
        self._enter_moves([], SLOTS)
        ranges = Ranges(*(np.full(len(self._fields.cells), far) for far in (np.inf, -np.inf)))
        listed = halfway = inputs = views = 0
        results = []
        for index in range(SURVEY_GAMES):
            if listed < SURVEY_MOVES / 2 and index <= SURVEY_GAMES / 2:
                halfway = steps.known
            steps.key, steps.action = deal_key(0, index), DEAL
            while listed < SURVEY_MOVES and (steps.action == DEAL or not self.state.over):
                try:
                    listed, steps.action = listed + go_on(), 0
                except Exception:
                    break  # Play will meet the fault too, and can tell its line.
                if (views := views + 1) <= SURVEY_VIEWS * SURVEY_GAMES:
                    self._look(self.state.to_move, self.state.role)
                    values = self._fields.read(self.state.to_move)[0]
                    ranges = Ranges(np.minimum(ranges.low, values), np.maximum(ranges.high, values))
                    inputs = max(inputs, len(steps.numbers.inputs))
            if self.state.over and self.state.end != UNFINISHED:
                results += [
                    self.referee.result(self.state, one) for one in range(self.variant.seats)
                ]
        met = self._table[self._table["action"] != FREE]
        # New moves that kept coming show that there are more.
        spare = max(FEWEST_SPARE, steps.most_listed * (1 + (steps.known > halfway)))
        moves = sorted(move[:-1] for move in met.tolist())
        return Survey(moves, spare, ranges, inputs, min(results, default=0.0))

    def prepare(self, found: Survey) -> None:
        """Number the moves and lay out the observations."""
        kinds = self.variant.game.kinds
        self.actions = [Move(kinds(kind), *rest) for kind, *rest in found.moves]
        self.mask = np.zeros(len(self.actions) + found.spare, np.int8)
        self._enter_moves(self.actions, 4 << len(self.actions).bit_length())
        set_fields(self.steps, mask=self.mask, listed=np.zeros(len(self.mask), np.int64))
        self._encoder, self._inputs = Encoder(self._fields, found.ranges), found.inputs
        self._cards_at = self._encoder.size + self.variant.seats + found.inputs
        self.observation_size = self._cards_at + len(self._in_piles) + len(self._owned)

    def _enter_moves(self, moves: list[Move], slots: int) -> None:
        names = [*Move._fields, "action"]
        self._table = np.zeros(
            slots, np.dtype({"names": names, "formats": list("hHiiq")}, align=True)
        )
        self._table["action"] = FREE
        set_fields(self.steps, slots=self._table, known=len(moves))
        for action, move in enumerate(moves):
            slot = self.steps.slot_of(move)
            slot.move, slot.action = move, action

    def advance(self, history: list[int], seed: int, index: int) -> int:
        """Take the last action of a game's history, and return what `step` does."""
        self._asked[self._action_at] = history[-1]
        if history[-1] == DEAL:
            self.steps.key = deal_key(seed, index)
        try:
            return self._step()
        except Exception:
            return self._again_in_python(history, seed, index)

    def _again_in_python(self, history: list[int], seed: int, index: int) -> int:
        """Python can tell an error's line, and may have an answer that compiled code lacks."""
        for made, action in enumerate(history):
            self.steps.action = action
            with blaming_rules(self.variant.game, seed, index, max(made - 1, 0)):
                code = step(*self._playing)
        return code

    def _look(self, seat: int, role: int) -> None:
        self._asked[self._seat_at], self._asked[self._role_at] = seat, role
        if len(self._owned):
            self._in_piles[:], self._owned[:] = 0, 0
        self._observe()

    def observation(self, seat: int, role: int) -> NDArray[np.float32]:
        """With a role below 0, it is of what the caller has put in `referee.view`."""
        self._look(seat, role)
        numbers, at = np.zeros(self.observation_size, np.float32), self._encoder.size
        self._encoder.write(seat, numbers)
        numbers[at + seat] = 1
        if self._inputs:
            own = np.nan_to_num(list(self.steps.numbers.inputs)[: self._inputs])
            numbers[at + self.variant.seats :][: len(own)] = own.clip(-BOUND, BOUND)
        if len(self._owned):
            numbers[self._cards_at :] = np.log1p(np.concatenate([self._in_piles, self._owned]))
        return numbers
