"""What each kind of move does with the card that it names, learnt by watching a few games.

A game does not declare which of its moves play a card and which discard or buy one.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from simulate.model.moves import Moves
from simulate.model.piles import EVERYONE
from simulate.model.sheets import DECK
from simulate.model.table import LOG_WIDTH, NO_PILE, NOBODY, Event, Table
from simulate.model.variant import Variant
from simulate.play.driver import Job
from simulate.play.options import Option, row_options
from simulate.play.program import Watcher
from simulate.records.raw import longs_at
from simulate.watchers.card_records import hands_among

MOST_MOVES_WATCHED = 400  # In one game. Random players can take thousands, and show nothing new.
SCORE_TRIES = 5
SPENT = 0.02


class Use(Enum):
    BUYS = auto()  # From a supply, a market or the box.
    TAKES = auto()  # From another seat, or from where a seat left it.
    PLAYS = auto()
    KEEPS = auto()  # From one of the seat's piles to another, without playing it.
    OTHER = auto()


class _Made(NamedTuple):
    """A move that named a card, and how long the log was before it."""

    kind: int
    card: int
    seat: int
    turn: int
    logged: int


class _Entry(NamedTuple):
    """A line of the log."""

    event: int
    card: int
    source: int
    target: int
    before: int
    after: int
    seat: int
    turn: int


class Uses:
    """Play some games with its `watcher`, which runs as Python, and then ask it."""

    def __init__(self, variant: Variant) -> None:
        piles = variant.layout.piles
        self._variant, self._names = variant, len(variant.rows)
        self._owners = {NO_PILE: NOBODY} | dict(enumerate(pile.owner for pile in piles))
        self._hands = {piles.index(hand) for hand in hands_among(piles)}
        self._made: list[_Made] = []
        self._set_up, self._watched = 0, 0  # The log's length after set-up, and at the last look.
        self._seen: dict[int, Counter[Use]] = defaultdict(Counter)
        self._unmoved: Counter[tuple[int, int, bool]] = Counter()
        """Moves whose card stayed put, by kind, card and whether that kind first named it."""
        self._offered: dict[int, set[int]] = defaultdict(set)
        self._counts: dict[str, Counter[int]] = defaultdict(Counter)
        self.watcher = Watcher(self._before_move, self._after_game, logged=True, compiles=False)

    @property
    def buying(self) -> frozenset[int]:
        """The kinds of move that take a card from a supply."""
        return self._that(Use.BUYS)

    def is_drafted(self, card: int, taken: int, dealt: int) -> bool:
        """Whether seats mostly get this card by choice, in whatever way.

        It was `dealt` to a seat so many times, and `taken` in any other way. Trades between
        seats do not count: however often a card is swapped, chance first brought it in.
        """
        gains = max(self._counts["gains"][card], 1)
        traded, given = (self._counts[how][card] / gains for how in ("trades", "given"))
        can_be_chosen = self._offered[card] & self._that(Use.BUYS, Use.TAKES, Use.KEEPS, Use.PLAYS)
        return bool(can_be_chosen) and taken * (1 - traded - given) > dealt + taken * given

    def is_awarded(self, card: int) -> bool:
        """Whether it mostly goes from the open table to a seat that did not name it."""
        is_for_sale = self._offered[card] & self.buying
        return not is_for_sale and 2 * self._counts["awards"][card] > self._counts["gains"][card]

    def is_spent(self, card: int) -> bool:
        """Whether it often leaves a hand in a turn in which no move names it alone, as in a set."""
        return self._counts["spent"][card] > SPENT * self._counts["lost"][card]

    @cached_property
    def options(self) -> dict[int, list[Option]]:
        """By card, all that name it."""
        found = defaultdict[int, list[Option]](list)
        for option in row_options(self._variant):
            if option.table == DECK:
                found[option.number].append(option)
        return found

    def scores_owned(self, card: int) -> bool:
        """Whether a seat's final score was seen to fall when the card is taken away."""
        return self._counts["scored"][card] > 0

    def kinds_to_bar(self, card: int, bought: bool) -> frozenset[int]:
        """The kinds of move that a seat must avoid, not to buy a card or not to play it.

        None will do for a card that is mostly played by moves that name another, as in a set.
        """
        taking, playing = self._that(Use.BUYS, Use.TAKES), self._that(Use.PLAYS, Use.KEEPS)
        if bought:
            is_picked = self._offered[card] & playing and not self._offered[card] & taking
            return playing if is_picked and self._counts["passed"][card] else taking or playing
        unnamed, plays = self._counts["unnamed plays"][card], self._counts["plays"][card]
        if not (playing or taking) or 2 * unnamed > plays:
            return frozenset()
        never_made = frozenset(map(int, self._variant.game.kinds)) - set(self._uses)
        return (playing or taking) | never_made

    def _that(self, *uses: Use) -> frozenset[int]:
        return frozenset(kind for kind, use in self._uses.items() if use in uses)

    @cached_property
    def _uses(self) -> dict[int, Use]:
        """Each kind's commonest use."""
        for (kind, card, is_first), times in self._unmoved.items():
            # A card that never reaches a pile of a seat's is kept in counters of the game's own.
            is_counter = not (self._counts["gains"][card] or self._counts["draws"][card])
            self._seen[kind][Use.BUYS if is_counter and is_first else Use.OTHER] += times
        return {kind: seen.most_common(1)[0][0] for kind, seen in self._seen.items()}

    def _before_move(self, job: Job, referee: Any, state: Table, moves: Moves, notes: Any) -> int:
        if job.made > MOST_MOVES_WATCHED:
            return 0
        if job.made == 0:
            self._set_up = state._logged
        self._watched = state._logged if job.made == MOST_MOVES_WATCHED else 0
        for move in moves:
            if move.card < self._names:
                self._offered[move.card].add(int(move.kind))
        move = moves[job.chosen]
        if move.card < self._names:
            made = _Made(int(move.kind), move.card, state.to_move, state.turns, state._logged)
            self._made.append(made)
        return 0

    def _after_game(self, job: Job, referee: Any, state: Table, moves: Moves, notes: Any) -> int:
        cells = list(longs_at(state, state._log_at, LOG_WIDTH * (self._watched or state._logged)))
        log = [_Entry(*cells[at : at + LOG_WIDTH]) for at in range(0, len(cells), LOG_WIDTH)]
        self._note_moves(log)
        self._note_gains(log)
        if self._variant.game.score:
            self._note_scores(referee, state)
        self._made.clear()
        return 0

    def _note_moves(self, log: list[_Entry]) -> None:
        left_at: dict[tuple[int, int], int] = {}
        for at, entry in enumerate(log):
            if self._owners[entry.source] != NOBODY:
                left_at.setdefault((entry.target, entry.card), at)
        first_kinds: dict[tuple[int, int], int] = {}
        for made in self._made:
            is_first = first_kinds.setdefault((made.seat, made.card), made.kind) == made.kind
            # The card may move only after an answer, such as a counter, but within the turn.
            at = made.logged
            while at < len(log) and log[at].turn == made.turn and not _moves(log[at], made.card):
                at += 1
            if at < len(log) and log[at].turn == made.turn:
                was_left = left_at.get((log[at].source, made.card), at) < at
                self._seen[made.kind][self._use(log, made, at, was_left)] += 1
            else:
                self._unmoved[made.kind, made.card, is_first] += 1

    def _use(self, log: list[_Entry], made: _Made, at: int, was_left: bool) -> Use:
        entry, seat = log[at], made.seat
        giver, receiver = self._owners[entry.source], self._owners[entry.target]
        if entry.event == Event.PLAYED and giver != NOBODY:
            return Use.PLAYS
        if receiver != seat and entry.event != Event.PLAYED:
            return Use.OTHER
        if giver == seat:
            # A creature that attacks and then dies was not played by that attack.
            is_direct = entry.source in self._hands or at == made.logged
            return Use.KEEPS if is_direct else Use.OTHER
        return Use.BUYS if giver == NOBODY and not was_left else Use.TAKES

    def _note_gains(self, log: list[_Entry]) -> None:
        counts, named = self._counts, {(made.card, made.turn) for made in self._made}
        for at, entry in enumerate(log):
            card, giver, receiver = entry.card, *map(self._owners.get, entry[2:4])
            is_named, is_given = (card, entry.turn) in named, at < self._set_up
            counts["draws"][card] += entry.event == Event.DRAWN
            if entry.source in self._hands and entry.target not in self._hands:
                counts["lost"][card] += 1
                counts["spent"][card] += not is_named and giver == entry.seat != receiver
            if entry.event == Event.PLAYED:
                counts["plays"][card] += 1
                counts["unnamed plays"][card] += not is_named
            elif entry.event == Event.MOVED and receiver not in (NOBODY, giver):
                counts["gains"][card] += 1
                counts["given"][card] += is_given
                if not is_given:
                    counts["passed"][card] += entry.target in self._hands and not is_named
                    counts["trades"][card] += giver != NOBODY and is_named
                    is_open = giver == NOBODY and entry.before == EVERYONE
                    counts["awards"][card] += is_open and not is_named

    def _note_scores(self, referee: Any, state: Table) -> None:
        """Score each seat again without one of its cards."""
        tries, piles = self._counts["score tries"], self._variant.piles(state)
        for number, pile in enumerate(piles):
            if (seat := self._owners[number]) == NOBODY:
                continue
            cards = pile._cards()
            for card in [card for card in set(cards) if tries[card] < SCORE_TRIES]:
                tries[card] += 1
                score, slot = referee.score(state, seat), pile.index(card)
                cards[slot], cards[-1] = cards[-1], card
                pile._size -= 1
                with suppress(Exception):  # The game's score may count on a full hand.
                    self._counts["scored"][card] += referee.score(state, seat) < score
                pile._size += 1
                cards[-1], cards[slot] = cards[slot], card


def _moves(entry: _Entry, card: int) -> bool:
    return entry.card == card and entry.source != entry.target
