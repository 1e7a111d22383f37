"""Which moves the first player is offered, and which it takes, at each stage of the game."""

from typing import Any

import numpy as np

from simulate.model.moves import Moves
from simulate.model.naming import subjects_of
from simulate.model.packing import Slot, copies_in, number_in
from simulate.model.table import Table
from simulate.model.variant import Variant
from simulate.play.driver import Job, deal_and_rotation
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.declare import Record, Shared
from simulate.records.live import set_fields

OPENING = 2  # A seat's first choices, which make its opening.
MOVE_FIELDS = 4
OFFERED, TAKEN, BY_CHANCE = range(3)
COUNTS = 3
SHARES = 1 << 20  # Chances are counted in whole shares, so threads can add them in any order.


class Counted(Record):
    """A thing that a kind of move names. Its values from `low` on are the choices from `first`."""

    slot: Slot
    low: int
    count: int
    first: int


class KindNotes(Record):
    things: Shared[Counted]
    bare: int  # The choice of a move that names none of them.


class Notes(Record):
    """A choice is a kind of move with one thing that it names, or with none."""

    first_game: int
    kinds: Shared[KindNotes]
    stage_ends: Shared[int]  # The last turn of each stage but the last.
    counts: Shared[float]  # By stage, choice, and the three counts.
    last_offers: Shared[int]  # For each choice, the decision that last offered it.
    decisions: int
    opened: Shared[int]  # By game and seat: the choices that it has made.
    openings: Shared[int]  # Likewise, and then by choice and the move's fields.


def note_offer(notes: Notes, stage: int, choice: int, is_taken: bool, moves: int) -> None:
    at = (stage * len(notes.last_offers) + choice) * COUNTS
    notes.counts[at + OFFERED] += notes.last_offers[choice] != notes.decisions
    notes.counts[at + TAKEN] += is_taken
    notes.counts[at + BY_CHANCE] += SHARES // moves
    notes.last_offers[choice] = notes.decisions


def note_choice(job: Job, referee: Referee, state: Table, moves: Moves, notes: Notes) -> int:
    _, rotation = deal_and_rotation(job)
    if len(moves) == 1 or job.lineups[rotation * referee.seats + state.to_move]:
        return 0
    notes.decisions += 1
    stage = 0
    for end in notes.stage_ends:
        stage += state.turns > end
    for index, move in enumerate(moves):
        kind, is_bare = notes.kinds[move.kind], True
        for thing in kind.things:
            slot = thing.slot
            only = number_in(move, slot) - thing.low
            start, stop = (0, thing.count) if slot.is_list else (only, only + 1)
            for place in range(max(start, 0), min(stop, thing.count)):
                if copies_in(move, slot, thing.low + place):
                    note_offer(notes, stage, thing.first + place, index == job.chosen, len(moves))
                    is_bare = False
        if is_bare:
            note_offer(notes, stage, kind.bare, index == job.chosen, len(moves))
    line = (job.first_game + job.row - notes.first_game) * referee.seats + state.to_move
    if notes.opened[line] < OPENING:
        move, at = moves[job.chosen], (line * OPENING + notes.opened[line]) * MOVE_FIELDS
        notes.openings[at], notes.openings[at + 1] = move.kind, move.card
        notes.openings[at + 2], notes.openings[at + 3] = move.target, move.amount
        notes.opened[line] += 1
    return 0


CHOICE_WATCHER = Watcher(before_move=note_choice, notes=Notes)


def choices_of(variant: Variant) -> tuple[list[Any], list[tuple[int, str | None]]]:
    """The fields of each kind's `KindNotes`, and the kind and name of each choice."""
    kinds, choices, subjects = [], list[tuple[int, str | None]](), subjects_of(variant)
    for kind in range(max(variant.game.kinds) + 1):
        things = []
        for _, slot, names in (subject for subject in subjects if subject.kind == kind):
            numbers = range(min(names), max(names) + 1)
            things.append((slot, numbers.start, len(numbers), len(choices)))
            choices += [(kind, names.get(number)) for number in numbers]
        kinds.append((things, len(choices)))
        choices.append((kind, None))
    return kinds, choices


class ChoiceRecorder:
    """The notes of all the threads that play one batch of games."""

    def __init__(self, variant: Variant, games: range, stage_ends: list[int]) -> None:
        self._games, self._stage_ends = games, stage_ends
        self._kinds, choices = choices_of(variant)
        self._shape = (len(stage_ends) + 1, len(choices))
        self._counts: list[Any] = []
        self.opened = np.zeros((len(games), variant.seats), np.int64)
        self.openings = np.zeros((*self.opened.shape, OPENING, MOVE_FIELDS), np.int64)

    def open(self, notes: Any) -> None:
        self._counts.append(np.zeros((*self._shape, COUNTS)))
        set_fields(
            notes,
            first_game=self._games.start,
            kinds=self._kinds,
            stage_ends=self._stage_ends,
            counts=self._counts[-1],
            last_offers=np.zeros(self._shape[1:], np.int64),
            opened=self.opened,
            openings=self.openings,
        )

    @property
    def counts(self) -> Any:
        """By count, stage and choice. `BY_CHANCE` is what a random player would take."""
        total = np.moveaxis(np.sum(self._counts, axis=0), -1, 0)
        total[BY_CHANCE] /= SHARES
        return total
