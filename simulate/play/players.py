"""A bot at the table: its random stream, its memory and its habits, for one seat and role."""

from simulate.model.moves import Move, Moves
from simulate.model.packing import Slot, copies_in
from simulate.model.streams import Stream
from simulate.records.declare import Record, Ref, Shared
from simulate.records.raw import copy_bytes, never_inline, resize
from simulate.records.routine import Routine


class Wanted(Record):
    slot: Slot
    number: int
    copies: int


class Liking(Record):
    """A habit about the moves of one kind that name all that is `wanted`."""

    kind: int
    wanted: Shared[Wanted]
    always: bool

    def fits(self, move: Move) -> bool:
        never_inline()
        for wanted in self.wanted:
            if copies_in(move, wanted.slot, wanted.number) < wanted.copies:
                return False
        return True


class Player(Record):
    """What the engine needs of any player. Each strategy's own record adds its parameters."""

    rng: Stream
    asked: int  # Its choices so far in this game, that of the moment included.
    plain: bool  # Random, with no habit, so it need not be asked.
    choose: Routine  # Of (player, referee, view, moves). Unset for a random player.
    pauses: bool  # It chooses for a batch of games at once.
    mistakes: float
    skill: float
    overlooks: bool
    has_habit: bool
    always: int
    never: int
    likings: Shared[Liking]
    memory_size: int
    _workspace: Ref[Record]  # For a strategy that this one advises.
    _memory: Ref[Record]
    _blank_memory: Ref[Record]

    def sit_down(self, key: int, purpose: int) -> None:
        """Begin a game with nothing left of the last."""
        self.rng.restart(key, purpose)
        self.asked = 0
        if self.memory_size:
            copy_bytes(self._blank_memory, self._memory, self.memory_size)

    def must_think(self, moves: Moves) -> bool:
        """Whether its strategy is asked for this choice. If not, the move is a random one."""
        if self.has_habit:
            self.keep_to_habit(moves)
        if not self.choose or (self.mistakes and self.rng.random() < self.mistakes):
            return False
        if self.overlooks and len(moves) > 1:
            self.overlook(moves)
            if len(moves) == 1:
                return False
        self.asked += 1
        return True

    def overlook(self, moves: Moves) -> None:
        """Notice one move at random, and each other with a chance of `skill`.

        The move that it then takes is often the second best, and seldom among the worst.
        """
        sure, kept = self.rng.below(len(moves)), 0
        for index, move in enumerate(moves):
            if index == sure or self.rng.random() < self.skill:
                moves[kept] = move
                kept += 1
        resize(moves, kept)

    def keep_to_habit(self, moves: Moves) -> None:
        """Strike out all but the moves that suit the habit best."""
        best = 0
        for move in moves:
            best = max(best, self._liking(move))
        kept = 0
        for move in moves:
            if self._liking(move) == best:
                moves[kept] = move
                kept += 1
        resize(moves, kept)

    def _liking(self, move: Move) -> int:
        for liking in self.likings:
            if liking.kind == move.kind + 0 and liking.fits(move):
                return 3 if liking.always else 0
        kind = 1 << move.kind + 0
        if self.never & kind:
            return 0
        return 2 if self.always & kind else 1
