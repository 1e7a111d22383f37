"""What each side drew, played and held, worked out from a game's log of cards."""

from collections.abc import Sequence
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
from simulate.records.declare import Shared
from simulate.records.live import set_fields
from simulate.records.raw import longs_at
from simulate.watchers.card_luck import (
    IN_SIGHT,
    LuckNotes,
    note_copies,
    note_lucky_draw,
    note_shuffle,
    reset_luck,
    settle_luck,
)

# Any split of a win among up to 16 sides is a whole number of these parts. Whole numbers add up
# the same in any order, so the sums do not depend on which thread played which game.
WIN_PARTS = 720_720


class Count(IntEnum):
    """What is counted for each card."""

    LUCKY_DRAWS = 0
    OWN_DRAWS = 1  # Those of them that were from a seat's own pile.
    DEALT = 2  # Times that it came to a seat by chance,
    TAKEN = 3  # and in any other way.
    STAYS = 4  # Times that it entered a hand.
    TURNS_HELD = 5
    CHANCES = 6  # Times drawn, or else received.
    PLAYS = 7
    SIDES_DREW = 8  # These four are of finished games.
    WON_DRAWN = 9
    SIDES_PLAYED = 10
    WON_PLAYED = 11
    DRAWS = 12  # These three are only kept during a game.
    RECEIVED = 13
    IN_HANDS = 14


COUNTS = len(Count)


class CardNotes(LuckNotes):
    first_deal: int
    deals: int
    blocks: int
    first_block: int
    label: int
    label_values: Shared[int]
    counts: Shared[int]  # By block, group, card and Count. Group 0 is all sides; then each value.

    # Of the game in hand.
    game: Shared[int]  # By card, side and Count.
    has_moved: Shared[bool]
    moved: Shared[int]  # The cards that have moved, in its first `moved_count` places.
    moved_count: int
    wins: Shared[int]  # By side,
    groups: Shared[int]  # as is this.


def note_cards(job: Job, referee: Referee, state: Table, moves: Moves, notes: CardNotes) -> int:
    cells = notes.sides * notes.names
    luck = notes.luck[job.row * cells : (job.row + 1) * cells]
    reset_luck(notes, luck)
    for number in range(state._logged):
        entry = longs_at(state, state._log_at + 4 * LOG_WIDTH * number, LOG_WIDTH)
        if entry[0] == Event.SHUFFLED:
            note_shuffle(notes, luck, job.row, notes.piles[entry[2]], entry[5] == 0)
        else:
            _note_move(notes, luck, entry)
    settle_luck(notes, luck)
    for seat in range(referee.seats - 1, -1, -1):  # A side goes by its first seat's label.
        side, line = notes.side_of[seat], job.row * referee.seats + seat
        notes.wins[side] = -1 if state.end == UNFINISHED else int(job.win[line] * WIN_PARTS + 0.5)
        notes.groups[side] = 0
        for place, value in enumerate(notes.label_values):
            if value == job.labels[notes.label * len(job.seat) + line]:
                notes.groups[side] = place + 1
    deal = deal_and_rotation(job)[0] - notes.first_deal
    block = deal * notes.blocks // notes.deals - notes.first_block
    for card in notes.moved[: notes.moved_count]:
        _settle_counts(notes, block, card, state.turns)
    notes.moved_count = 0
    return 0


def _in_game(notes: CardNotes, card: int, side: int) -> Any:
    at = (card * notes.sides + side) * COUNTS
    return notes.game[at : at + COUNTS]


def _note_move(notes: CardNotes, luck: Any, entry: Any) -> None:
    event, card, before, after, turn = entry[0], entry[1], entry[4], entry[5], entry[7]
    target, giver = notes.piles[entry[3]], NOBODY
    side = notes.side_of[entry[6] if target.owner == NOBODY else target.owner]
    ours = _in_game(notes, card, side)
    if not notes.has_moved[card]:
        notes.has_moved[card] = True
        notes.moved[notes.moved_count] = card
        notes.moved_count += 1

    if entry[2] == NO_PILE:
        target.is_shuffled = False  # The game chose its place, so drawing it is no luck.
    else:
        source = notes.piles[entry[2]]
        giver = source.owner
        theirs = _in_game(notes, card, notes.side_of[entry[6] if giver == NOBODY else giver])
        # A card that goes unseen onto nobody's pile is being burnt or cut, not drawn.
        if event == Event.DRAWN and (after or target.owner != NOBODY):
            ours[Count.DRAWS] += 1
            if before == 0 and source.is_shuffled:
                note_lucky_draw(notes, luck, source, card, side)
                ours[Count.LUCKY_DRAWS] += 1
                ours[Count.OWN_DRAWS] += giver != NOBODY
                is_new = source.is_stocked or giver != target.owner
                ours[Count.DEALT] += is_new and target.owner != NOBODY
        elif event == Event.PLAYED:
            theirs[Count.PLAYS] += 1
            theirs[Count.TAKEN] += giver == NOBODY
            theirs[Count.RECEIVED] += giver == NOBODY
        note_copies(notes, luck, source, card, -1, before)
        if source.is_hand:
            theirs[Count.IN_HANDS] -= 1
            theirs[Count.TURNS_HELD] += turn

    if event == Event.MOVED and target.owner != NOBODY and target.owner != giver:
        ours[Count.TAKEN] += 1
        # A card that joins a seat's deck cannot be played until it is drawn.
        ours[Count.RECEIVED] += target.is_hand or (target.hidden == IN_SIGHT and turn > 0)
    note_copies(notes, luck, target, card, 1, after)
    if target.is_hand:
        ours[Count.IN_HANDS] += 1
        ours[Count.TURNS_HELD] -= turn
        # A card that comes back from another of the seat's own piles resumes its stay.
        ours[Count.STAYS] += event == Event.DRAWN or giver != target.owner


def _settle_counts(notes: CardNotes, block: int, card: int, turns: int) -> None:
    draws, received, plays = 0, 0, 0
    for side in range(notes.sides):
        game, win = _in_game(notes, card, side), notes.wins[side]
        draws, received = draws + game[Count.DRAWS], received + game[Count.RECEIVED]
        plays += game[Count.PLAYS]
        game[Count.TURNS_HELD] += game[Count.IN_HANDS] * turns
        if win >= 0:
            drew, played = int(game[Count.DRAWS] > 0), int(game[Count.PLAYS] > 0)
            game[Count.SIDES_DREW], game[Count.WON_DRAWN] = drew, drew * win
            game[Count.SIDES_PLAYED], game[Count.WON_PLAYED] = played, played * win
        own_plays, game[Count.PLAYS] = game[Count.PLAYS], 0
        _add(_sums(notes, block, 0, card), game)
        if notes.groups[side]:
            sums = _sums(notes, block, notes.groups[side], card)
            _add(sums, game)
            _add_plays(sums, game[Count.DRAWS], game[Count.RECEIVED], own_plays)
        game.fill(0)
    # One side may draw a card that another plays.
    _add_plays(_sums(notes, block, 0, card), draws, received, plays)
    notes.has_moved[card] = False


def _sums(notes: CardNotes, block: int, group: int, card: int) -> Any:
    at = ((block * (len(notes.label_values) + 1) + group) * notes.names + card) * COUNTS
    return notes.counts[at : at + COUNTS]


def _add(sums: Any, game: Any) -> None:
    for count in range(COUNTS):
        sums[count] += game[count]


def _add_plays(sums: Any, draws: int, received: int, plays: int) -> None:
    chances = draws if draws else received
    sums[Count.CHANCES] += chances
    sums[Count.PLAYS] += min(plays, chances)


CARD_WATCHER = Watcher(after_game=note_cards, notes=CardNotes, logged=True)


class CardRecorder:
    """The records of `these` deals, out of the `deals` that fall into `blocks` even runs.

    Counts are also kept apart for each of the `values` of the label of that number.
    """

    def __init__(
        self,
        variant: Variant,
        these: range,
        rotations: int,
        deals: range,
        blocks: int,
        label: int = 0,
        values: Sequence[int] = (),
    ) -> None:
        self._variant, self._groups = variant, len(values) + 1
        first, last = (
            (deal - deals.start) * blocks // len(deals) for deal in (these[0], these[-1])
        )
        self.blocks = range(first, last + 1)
        self._fields = {"first_deal": deals.start, "deals": len(deals), "blocks": blocks}
        self._fields |= {"first_block": first, "label": label}
        self._values = values
        shape = (len(these) * rotations, len(set(variant.sides)), len(variant.rows))
        self.luck = np.empty(shape)
        """By game, side and card."""
        has_decks = any(pile.owner != NOBODY and not pile.seen_by for pile in variant.layout.piles)
        self.own_decks = np.zeros(shape if has_decks else (0, *shape[1:]))
        """Likewise, what a side's hidden piles held, summed over their shuffles. May be empty."""
        self._counts: list[NDArray[np.int64]] = []
        self._notes: list[CardNotes] = []

    @property
    def counts(self) -> NDArray[np.int64]:
        """By block, group, card and Count."""
        return sum(self._counts[1:], self._counts[0])

    def open(self, notes: CardNotes) -> None:
        """Make a thread's notes ready to note these deals."""
        variant, (_, sides, names) = self._variant, self.luck.shape
        piles = variant.layout.piles
        hidden = [number for number, pile in enumerate(piles) if not pile.seen_by]
        stocks = np.zeros((len(hidden), names), np.int64)
        for stock, number in zip(stocks, hidden, strict=True):
            np.add.at(stock, variant.stocks[number], 1)
        hands = hands_among(piles)
        self._notes.append(notes)
        self._counts.append(np.zeros((len(self.blocks), self._groups, names, COUNTS), np.int64))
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
                    "hidden": hidden.index(number) if number in hidden else IN_SIGHT,
                }
                for number, pile in enumerate(piles)
            ],
            stocks=stocks.ravel(),
            stock_sizes=[len(stock) for stock in variant.stocks],
            luck=self.luck.ravel(),
            own_decks=self.own_decks.ravel(),
            label_values=self._values,
            counts=self._counts[-1].ravel(),
            present=np.zeros(stocks.size, np.int64),
            unknown=np.zeros(stocks.size, np.int64),
            exposure=np.zeros(len(hidden) * sides),
            game=np.zeros(names * sides * COUNTS, np.int64),
            has_moved=np.zeros(names, np.bool_),
            moved=np.zeros(names, np.int64),
            wins=np.zeros(sides, np.int64),
            groups=np.zeros(sides, np.int64),
            **self._fields,
        )

    def close(self) -> None:
        """Take the arrays back. Records are freed only now and then, and would keep them alive."""
        for notes in self._notes:
            set_fields(notes, luck=(), own_decks=(), counts=())


def hands_among(piles: list[Place]) -> list[Place]:
    """The seats' piles that are called `hand`, or else those that only their owners see."""
    owned = [pile for pile in piles if pile.owner != NOBODY]
    called = [pile for pile in owned if pile.name == "hand"]
    return called or [pile for pile in owned if pile.seen_by == 1 << pile.owner]
