"""What each kind of move does with the card that it names, learnt by watching a few games.

A game does not declare which of its moves play a card and which discard or buy one.
"""

from collections import Counter, defaultdict
from enum import Enum, auto
from typing import Any

from simulate.model.moves import Moves
from simulate.model.piles import EVERYONE
from simulate.model.table import LOG_WIDTH, NO_PILE, NOBODY, Event, Table
from simulate.model.variant import Variant
from simulate.play.driver import Job
from simulate.play.program import Watcher
from simulate.records.raw import longs_at


class Use(Enum):
    TAKES = auto()  # From a pile that is not the seat's: a purchase, or a pick.
    PLAYS = auto()
    KEEPS = auto()  # From one of the seat's piles to another, without playing it.
    SHEDS = auto()


class Uses:
    """Play some games with its `watcher`, which runs as Python, and then ask it."""

    def __init__(self, variant: Variant) -> None:
        self._owners = [pile.owner for pile in variant.layout.piles]
        self._kinds = frozenset(map(int, variant.game.kinds))
        self._names = len(variant.rows)
        self._made: list[tuple[int, int, int, int, int]] = []
        self._seen: dict[int, Counter[Use]] = defaultdict(Counter)
        self._offered: dict[int, set[int]] = defaultdict(set)
        self._plays: Counter[int] = Counter()
        self._unnamed_plays: Counter[int] = Counter()
        self._gains: Counter[int] = Counter()
        self._trades: Counter[int] = Counter()
        self._awards: Counter[int] = Counter()
        self.watcher = Watcher(self._before_move, self._after_game, logged=True, compiles=False)

    def is_bought(self, card: int, taken: int, dealt: int) -> bool:
        """Whether seats mostly get this card by buying or drafting it.

        It was `dealt` to a seat so many times, and `taken` in any other way. Trades between
        seats do not count: however often a card is swapped, chance first brought it in.
        """
        traded = self._trades[card] / max(self._gains[card], 1)
        can_be_chosen = self._offered[card] & self._that(Use.TAKES, Use.KEEPS, Use.PLAYS)
        return bool(can_be_chosen) and taken * (1 - traded) > dealt

    def is_awarded(self, card: int) -> bool:
        """Whether it mostly goes from the open table to a seat that did not name it."""
        return 2 * self._awards[card] > self._gains[card]

    def kinds_to_bar(self, card: int, bought: bool) -> frozenset[int]:
        """The kinds of move that a seat must avoid, not to buy a card or not to play it.

        None will do for a card that is mostly played by moves that name another, as in a set.
        """
        taking, playing = self._that(Use.TAKES), self._that(Use.PLAYS, Use.KEEPS)
        if bought:
            return taking if self._offered[card] & taking else playing
        if not (playing or taking) or 2 * self._unnamed_plays[card] > self._plays[card]:
            return frozenset()
        never_made = self._kinds - set(self._seen)
        return (playing or taking) | never_made

    def _that(self, *uses: Use) -> frozenset[int]:
        return frozenset(
            kind for kind, seen in self._seen.items() if seen and seen.most_common(1)[0][0] in uses
        )

    def _before_move(self, job: Job, referee: Any, state: Table, moves: Moves, notes: Any) -> int:
        for move in moves:
            if move.card < self._names:
                self._offered[move.card].add(int(move.kind))
        move = moves[job.chosen]
        if move.card < self._names:
            self._made.append(
                (int(move.kind), move.card, state.to_move, state.turns, state._logged)
            )
        return 0

    def _after_game(self, job: Job, referee: Any, state: Table, moves: Moves, notes: Any) -> int:
        log = longs_at(state, state._log_at, LOG_WIDTH * state._logged)
        for kind, card, seat, turn, first in self._made:
            seen = self._seen[kind]
            # The card may move only after an answer, such as a counter, but within the turn.
            for at in range(first * LOG_WIDTH, len(log), LOG_WIDTH):
                event, moved, source, target, *_, when = log[at : at + LOG_WIDTH]
                if when != turn:
                    break
                if moved == card and source not in (target, NO_PILE):
                    seen[self._use(event, self._owners[source], self._owners[target], seat)] += 1
                    break
        named = {(card, turn) for _, card, _, turn, _ in self._made}
        for at in range(0, len(log), LOG_WIDTH):
            event, card, source, target, viewers, *_, turn = log[at : at + LOG_WIDTH]
            if event == Event.PLAYED:
                self._plays[card] += 1
                self._unnamed_plays[card] += (card, turn) not in named
            elif event == Event.MOVED and source != NO_PILE:
                giver, receiver = self._owners[source], self._owners[target]
                if receiver not in (NOBODY, giver):
                    self._gains[card] += 1
                    self._trades[card] += giver != NOBODY and (card, turn) in named
                    is_open = giver == NOBODY and viewers == EVERYONE
                    self._awards[card] += is_open and (card, turn) not in named
        self._made.clear()
        return 0

    @staticmethod
    def _use(event: int, giver: int, receiver: int, seat: int) -> Use:
        if event == Event.PLAYED:
            return Use.TAKES if giver == NOBODY else Use.PLAYS
        if receiver != seat:
            return Use.SHEDS
        return Use.KEEPS if giver == seat else Use.TAKES
