"""Following the luck of the draw and some options in the same games."""

from typing import Any

from simulate.model.moves import Moves
from simulate.model.table import Table
from simulate.play.driver import Job
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.declare import Ref
from simulate.records.live import new, set_fields
from simulate.records.shapes import shape_of
from simulate.watchers.card_records import CardNotes, CardRecorder, note_cards
from simulate.watchers.options import OptionNotes, OptionRecorder, give_orders, note_choice


class DrawsAndOptions(CardNotes):
    options: Ref[OptionNotes]


def _orders_too(job: Job, referee: Referee, state: Table, moves: Moves, notes: Any) -> int:
    return give_orders(job, referee, state, moves, notes.options)


def _choice_too(job: Job, referee: Referee, state: Table, moves: Moves, notes: Any) -> int:
    return note_choice(job, referee, state, moves, notes.options)


DRAWS_AND_OPTIONS = Watcher(
    _choice_too, note_cards, DrawsAndOptions, logged=True, before_choice=_orders_too
)


class JointRecorder:
    def __init__(self, draws: CardRecorder, options: OptionRecorder) -> None:
        self.draws, self.options = draws, options

    def open(self, notes: DrawsAndOptions) -> None:
        self.draws.open(notes)
        self.options.open(own := new(shape_of(OptionNotes)))
        set_fields(notes, options=own)
