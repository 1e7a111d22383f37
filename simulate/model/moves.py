"""A move, and the list of those that a seat may choose among."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from simulate.model.piles import NO_CARD
from simulate.records.declare import Int32, List, MoveKind, UInt16
from simulate.records.raw import resize

MOST_MOVES = 65_536


class Move(NamedTuple):
    """One choice by one seat. What `target` and `amount` stand for is up to its kind."""

    kind: MoveKind
    card: UInt16 = NO_CARD
    target: Int32 = 0
    amount: Int32 = 0

    def __getattr__(self, name: str) -> Any:
        """A thing that its kind names, where the game's kinds are `Kinds`."""
        if name.startswith("_") or not hasattr(self[0], "_read"):
            raise AttributeError(f"this move has no `{name}`")
        return self[0]._read(self, name)


NO_MOVE = Move(-1)  # That of a seat that sits out of `choose_at_once`.


class Moves(List[Move]):
    LIMIT = MOST_MOVES

    def add(self, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0) -> None:
        self.append(Move(kind, card, target, amount))

    def extend(self, moves: Iterable[Move]) -> None:
        for move in moves:
            self.append(move)

    def add_if(
        self, allowed: bool, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0
    ) -> None:
        """Add a move if it is allowed. Quicker than an `if` that goes either way as often."""
        self.append(Move(kind, card, target, amount))
        resize(self, len(self) - 1 + bool(allowed))
