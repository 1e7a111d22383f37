"""The luck of the draw: what each side drew, less each card's share of the pile it drew from."""

from typing import Any

from simulate.model.table import NOBODY
from simulate.records.declare import Record, Shared

IN_SIGHT = -1


class PileNote(Record):
    owner: int
    is_hand: bool
    is_stocked: bool
    hidden: int  # Its number among the piles that nobody sees, or IN_SIGHT.
    unknown: int  # Its cards that nobody knows.
    is_shuffled: bool


class LuckNotes(Record):
    """One thread's notes. The arrays by row are shared, and each game has a row of its own."""

    names: int
    sides: int
    side_of: Shared[int]
    piles: Shared[PileNote]
    stocks: Shared[int]  # By hidden pile and card.
    stock_sizes: Shared[int]  # By pile.
    luck: Shared[float]  # By row, side and card,
    own_decks: Shared[
        float
    ]  # as is this, if seats have hidden piles: what they held when shuffled.

    # Of the game in hand.
    present: Shared[int]  # By hidden pile and card,
    unknown: Shared[int]  # as is this.
    exposure: Shared[float]  # By hidden pile and side: each draw adds 1 / the cards it was from.


def reset_luck(notes: LuckNotes, luck: Any) -> None:
    luck.fill(0.0)
    notes.exposure.fill(0.0)
    present, unknown = notes.present, notes.unknown
    for place, copies in enumerate(notes.stocks):
        present[place] = copies
        unknown[place] = copies
    for number, pile in enumerate(notes.piles):
        pile.unknown, pile.is_shuffled = notes.stock_sizes[number], True


def note_shuffle(notes: LuckNotes, luck: Any, row: int, pile: PileNote, forgotten: bool) -> None:
    if pile.hidden == IN_SIGHT:
        return
    pile.is_shuffled = True
    for card in range(notes.names):
        place = pile.hidden * notes.names + card
        change = notes.present[place] * forgotten - notes.unknown[place]
        if change:
            _change_unknown(notes, luck, pile, card, change)
        if pile.owner != NOBODY:
            line = row * notes.sides + notes.side_of[pile.owner]
            notes.own_decks[line * notes.names + card] += notes.present[place]


def note_lucky_draw(notes: LuckNotes, luck: Any, pile: PileNote, card: int, side: int) -> None:
    luck[side * notes.names + card] += 1
    notes.exposure[pile.hidden * notes.sides + side] += 1 / pile.unknown


def note_copies(
    notes: LuckNotes, luck: Any, pile: PileNote, card: int, change: int, viewers: int
) -> None:
    """A copy that those seats know has come to a pile, or left it."""
    if pile.hidden != IN_SIGHT:
        notes.present[pile.hidden * notes.names + card] += change
        if viewers == 0:
            _change_unknown(notes, luck, pile, card, change)


def _change_unknown(notes: LuckNotes, luck: Any, pile: PileNote, card: int, change: int) -> None:
    """A copy is charged the exposure that a side gains while it is in the pile.

    It gets credit here for that before it came, so a draw need not visit every name.
    """
    pile.unknown += change
    notes.unknown[pile.hidden * notes.names + card] += change
    for side in range(notes.sides):
        exposure = notes.exposure[pile.hidden * notes.sides + side]
        luck[side * notes.names + card] += change * exposure


def settle_luck(notes: LuckNotes, luck: Any) -> None:
    names = notes.names
    for place, exposure in enumerate(notes.exposure):
        if exposure:
            hidden, side = divmod(place, notes.sides)
            own = luck[side * names : (side + 1) * names]
            for card, copies in enumerate(notes.unknown[hidden * names : (hidden + 1) * names]):
                own[card] -= copies * exposure
