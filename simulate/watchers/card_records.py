"""What each side drew, played and held, worked out from a game's log of cards."""

from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulate.model.layout import Place
from simulate.model.moves import Moves
from simulate.model.table import LOG_WIDTH, NO_PILE, NOBODY, UNFINISHED, Event, Table
from simulate.model.variant import Variant
from simulate.play.driver import Job, deal_and_rotation
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.declare import Record, Shared
from simulate.records.live import set_fields
from simulate.records.raw import longs_at

# Any split of a win among up to 16 sides is a whole number of these parts. Whole numbers add up
# the same in any order, so the sums do not depend on which thread played which game.
WIN_PARTS = 720_720
IN_SIGHT = -1


class Count(IntEnum):
    """What is summed for each card and block of deals."""

    LUCKY_DRAWS = 0
    DEALT = 1  # Times that it came to a seat by chance,
    TAKEN = 2  # and in any other way.
    CHANCES = 3  # Times drawn, or else taken.
    PLAYS = 4
    STAYS = 5  # Times that it entered a hand.
    TURNS_HELD = 6
    SIDES_DREW = 7  # These four are of finished games.
    WON_DRAWN = 8
    SIDES_PLAYED = 9
    WON_PLAYED = 10


COUNTS = len(Count)


class PileNote(Record):
    owner: int
    is_hand: bool
    is_stocked: bool
    shelf: int  # Its number among the piles that nobody sees, or IN_SIGHT.
    unknown: int  # Its cards that nobody knows.
    is_shuffled: bool


class CardNotes(Record):
    """One thread's notes. Only `luck` is shared, and each game has its own row of that."""

    names: int
    sides: int
    side_of: Shared[int]
    piles: Shared[PileNote]
    stocks: Shared[int]  # By shelf and card.
    stock_sizes: Shared[int]  # By pile.
    deals: int
    blocks: int
    first_block: int
    luck: Shared[float]  # By row, side and card.
    counts: Shared[int]  # By block, card and Count.

    # Of the game in hand.
    present: Shared[int]  # By shelf and card,
    unknown: Shared[int]  # as is this.
    exposure: Shared[float]  # By shelf and side: each draw adds one over the cards it was from.
    touched: Shared[int]  # The cards that have moved, in its first `moved` places.
    moved: int
    trails: Shared[int]  # By card and Trail.
    wins: Shared[int]  # By side.


class Trail(IntEnum):
    """What is noted of each card during one game."""

    TOUCHED = 0
    DRAWS = 1
    TAKEN = 2
    PLAYS = 3
    IN_HANDS = 4
    DREW = 5  # A bit for each side,
    PLAYED = 6  # as is this.


TRAILS = len(Trail)


def note_cards(job: Job, referee: Referee, state: Table, moves: Moves, notes: CardNotes) -> int:
    cells, sums = notes.sides * notes.names, notes.names * COUNTS
    block = deal_and_rotation(job)[0] * notes.blocks // notes.deals - notes.first_block
    luck = notes.luck[job.row * cells : (job.row + 1) * cells]
    counts = notes.counts[block * sums : (block + 1) * sums]
    _lay_table(notes, luck)
    for number in range(state._logged):
        entry = longs_at(state, state._log_at + 4 * LOG_WIDTH * number, LOG_WIDTH)
        if entry[0] == Event.SHUFFLED:
            _note_shuffle(notes, luck, notes.piles[entry[2]], entry[5] == 0)
        else:
            _note_move(notes, luck, counts, entry)
    _settle_luck(notes, luck)
    for seat, side in enumerate(notes.side_of):
        win = 0.0 if state.end == UNFINISHED else job.win[job.row * referee.seats + seat]
        notes.wins[side] = int(win * WIN_PARTS + 0.5)
    _settle_counts(notes, counts, state.turns, state.end != UNFINISHED)
    return 0


def _lay_table(notes: CardNotes, luck: Any) -> None:
    luck.fill(0.0)
    notes.exposure.fill(0.0)
    present, unknown = notes.present, notes.unknown
    for place, copies in enumerate(notes.stocks):
        present[place] = copies
        unknown[place] = copies
    for number, pile in enumerate(notes.piles):
        pile.unknown, pile.is_shuffled = notes.stock_sizes[number], True


def _note_shuffle(notes: CardNotes, luck: Any, pile: PileNote, forgotten: bool) -> None:
    if pile.shelf != IN_SIGHT:
        pile.is_shuffled = True
        for card in range(notes.names):
            place = pile.shelf * notes.names + card
            change = notes.present[place] * forgotten - notes.unknown[place]
            if change:
                _change_unknown(notes, luck, pile, card, change)


def _note_move(notes: CardNotes, luck: Any, counts: Any, entry: Any) -> None:
    event, card, before, after, turn = entry[0], entry[1], entry[4], entry[5], entry[7]
    target = notes.piles[entry[3]]
    trail = notes.trails[card * TRAILS : (card + 1) * TRAILS]
    sums = counts[card * COUNTS : (card + 1) * COUNTS]
    if not trail[Trail.TOUCHED]:
        trail[Trail.TOUCHED] = 1
        notes.touched[notes.moved] = card
        notes.moved += 1

    if entry[2] == NO_PILE:
        target.is_shuffled = False  # The game chose its place, so drawing it is no luck.
    else:
        source = notes.piles[entry[2]]
        # A card that goes unseen onto nobody's pile is being burnt or cut, not drawn.
        if event == Event.DRAWN and (after or target.owner != NOBODY):
            side = notes.side_of[entry[6] if target.owner == NOBODY else target.owner]
            trail[Trail.DRAWS] += 1
            trail[Trail.DREW] |= 1 << side
            if before == 0 and source.is_shuffled:
                luck[side * notes.names + card] += 1
                notes.exposure[source.shelf * notes.sides + side] += 1 / source.unknown
                sums[Count.LUCKY_DRAWS] += 1
                is_new = source.is_stocked or source.owner != target.owner
                sums[Count.DEALT] += is_new and target.owner != NOBODY
        elif event == Event.PLAYED:
            side = notes.side_of[entry[6] if source.owner == NOBODY else source.owner]
            trail[Trail.PLAYS] += 1
            trail[Trail.PLAYED] |= 1 << side
            trail[Trail.TAKEN] += source.owner == NOBODY
        elif target.owner != NOBODY and target.owner != source.owner:
            trail[Trail.TAKEN] += 1
        if source.shelf != IN_SIGHT:
            notes.present[source.shelf * notes.names + card] -= 1
            if before == 0:
                _change_unknown(notes, luck, source, card, -1)
        if source.is_hand:
            trail[Trail.IN_HANDS] -= 1
            sums[Count.TURNS_HELD] += turn

    if target.shelf != IN_SIGHT:
        notes.present[target.shelf * notes.names + card] += 1
        if after == 0:
            _change_unknown(notes, luck, target, card, 1)
    if target.is_hand:
        trail[Trail.IN_HANDS] += 1
        sums[Count.TURNS_HELD] -= turn
        # A card that comes back from another of the seat's own piles resumes its stay.
        is_back = entry[2] != NO_PILE and notes.piles[entry[2]].owner == target.owner
        sums[Count.STAYS] += event == Event.DRAWN or not is_back


def _change_unknown(notes: CardNotes, luck: Any, pile: PileNote, card: int, change: int) -> None:
    """A copy is charged the exposure that a side gains while it is in the pile.

    It gets credit here for that before it came, so a draw need not visit every name.
    """
    pile.unknown += change
    notes.unknown[pile.shelf * notes.names + card] += change
    for side in range(notes.sides):
        exposure = notes.exposure[pile.shelf * notes.sides + side]
        luck[side * notes.names + card] += change * exposure


def _settle_luck(notes: CardNotes, luck: Any) -> None:
    names = notes.names
    for place, exposure in enumerate(notes.exposure):
        if exposure:
            shelf, side = divmod(place, notes.sides)
            own = luck[side * names : (side + 1) * names]
            for card, copies in enumerate(notes.unknown[shelf * names : (shelf + 1) * names]):
                own[card] -= copies * exposure


def _settle_counts(notes: CardNotes, counts: Any, turns: int, finished: bool) -> None:
    for card in notes.touched[: notes.moved]:
        trail = notes.trails[card * TRAILS : (card + 1) * TRAILS]
        sums = counts[card * COUNTS : (card + 1) * COUNTS]
        chances = trail[Trail.DRAWS] if trail[Trail.DRAWS] else trail[Trail.TAKEN]
        sums[Count.TAKEN] += trail[Trail.TAKEN]
        sums[Count.CHANCES] += chances
        sums[Count.PLAYS] += min(trail[Trail.PLAYS], chances)
        sums[Count.TURNS_HELD] += trail[Trail.IN_HANDS] * turns
        if finished:
            for side, win in enumerate(notes.wins):
                drew, played = trail[Trail.DREW] >> side & 1, trail[Trail.PLAYED] >> side & 1
                sums[Count.SIDES_DREW] += drew
                sums[Count.WON_DRAWN] += drew * win
                sums[Count.SIDES_PLAYED] += played
                sums[Count.WON_PLAYED] += played * win
        trail.fill(0)
    notes.moved = 0


CARD_WATCHER = Watcher(after_game=note_cards, notes=CardNotes, logged=True)


class Batch:
    """The records of some consecutive deals, out of `deals` that fall into `blocks` even runs."""

    def __init__(self, variant: Variant, these: range, rotations: int, deals: int, blocks: int):
        self._variant, self._deals, self._blocks = variant, deals, blocks
        self.blocks = range(these[0] * blocks // deals, these[-1] * blocks // deals + 1)
        self.luck = np.empty((len(these) * rotations, len(set(variant.sides)), len(variant.rows)))
        """By game, side and card."""
        self._counts: list[NDArray[np.int64]] = []
        self._notes: list[CardNotes] = []

    @property
    def counts(self) -> NDArray[np.int64]:
        """By block, card and Count."""
        return sum(self._counts[1:], self._counts[0])

    def open(self, notes: CardNotes) -> None:
        """Make a thread's notes ready to note these deals."""
        variant, (_, sides, names) = self._variant, self.luck.shape
        piles = variant.layout.piles
        unseen = [number for number, pile in enumerate(piles) if not pile.seen_by]
        stocks = np.zeros((len(unseen), names), np.int64)
        for shelf, number in enumerate(unseen):
            np.add.at(stocks[shelf], variant.stocks[number], 1)
        hands = hands_among(piles)
        self._notes.append(notes)
        self._counts.append(np.zeros((len(self.blocks), names, COUNTS), np.int64))
        set_fields(
            notes,
            names=names,
            sides=sides,
            side_of=variant.sides,
            piles=[
                {
                    "owner": pile.owner,
                    "is_hand": pile in hands,
                    "is_stocked": pile.deck is not None,
                    "shelf": unseen.index(number) if number in unseen else IN_SIGHT,
                }
                for number, pile in enumerate(piles)
            ],
            stocks=stocks.ravel(),
            stock_sizes=[len(stock) for stock in variant.stocks],
            deals=self._deals,
            blocks=self._blocks,
            first_block=self.blocks[0],
            luck=self.luck.ravel(),
            counts=self._counts[-1].ravel(),
            present=np.zeros(stocks.size, np.int64),
            unknown=np.zeros(stocks.size, np.int64),
            exposure=np.zeros(len(unseen) * sides),
            touched=np.zeros(names, np.int64),
            trails=np.zeros(names * TRAILS, np.int64),
            wins=np.zeros(sides, np.int64),
        )

    def close(self) -> None:
        """Take the arrays back. Records are freed only now and then, and would keep them alive."""
        for notes in self._notes:
            set_fields(notes, luck=(), counts=())


def hands_among(piles: list[Place]) -> list[Place]:
    """The seats' piles that are called a hand, or else those that only their owners see."""
    owned = [pile for pile in piles if pile.owner != NOBODY]
    called = [pile for pile in owned if "hand" in pile.name.casefold()]
    return called or [pile for pile in owned if pile.seen_by == 1 << pile.owner]
