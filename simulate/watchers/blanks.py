"""Making a card blank for one seat: it can be neither played nor spent."""

from simulate.model.moves import Moves
from simulate.model.piles import NO_CARD, Pile
from simulate.model.table import Table
from simulate.play.driver import Job
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.raw import record_at
from simulate.watchers.options import OptionNotes, Order, give_orders, line_of, note_choice


def _held(referee: Referee, state: Table, seat: int, card: int, notes: OptionNotes) -> int:
    """The copies of a card in a seat's hands. With NO_CARD, all its cards."""
    each, held = len(notes.hands) // referee.seats, 0
    for offset in notes.hands[seat * each : (seat + 1) * each]:
        hand: Pile = record_at(state, offset, referee._pile)
        held += len(hand) if card == NO_CARD else hand.count(card)
    return held


def make_blank(job: Job, referee: Referee, state: Table, moves: Moves, notes: OptionNotes) -> int:
    """As `give_orders`, but a barred card cannot be spent either, as in a set.

    Where every move gives up some card, it may be the one that goes.
    """
    give_orders(job, referee, state, moves, notes)
    line, seat, world = line_of(job, referee, state, notes), state.to_move, referee.world
    for place, card in enumerate(notes.cards):
        copies = _held(referee, state, seat, card, notes)
        if copies and notes.orders[line + place] == Order.BARRED:
            listed, cards, is_free = list(moves), _held(referee, state, seat, NO_CARD, notes), False
            moves.clear()
            for move in listed:
                referee.copy(state, world)
                referee.apply(world, move)
                is_free |= _held(referee, world, seat, NO_CARD, notes) >= cards
                moves.add_if(_held(referee, world, seat, card, notes) >= copies, *move)
            if not (is_free and moves):
                moves.clear()
                moves.extend(listed)
    return 0


BLANK_WATCHER = Watcher(before_choice=make_blank, before_move=note_choice, notes=OptionNotes)
