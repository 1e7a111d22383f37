"""The choices that rules await, as Python's own coroutines run them.

In play, `coroutines` writes code in place of each `await`, so that a game that waits is plain
bytes. That code must do just what is written here, and `check` plays both to see that it does.
"""

from collections.abc import Callable, Generator, Iterable
from typing import Any, NamedTuple

from simulate.model.moves import NO_MOVE, Move
from simulate.model.piles import NO_CARD
from simulate.records.declare import Record, Seats

NO_OPTIONS = "this choice has no options"
NOT_A_SEAT = "a choice is made by a seat's number, or by its record"


class Question(NamedTuple):
    """What a coroutine yields when it waits. It is sent one of the moves."""

    moves: list[Move]

    def __await__(self) -> Generator["Question", Move, Move]:
        return (yield self)


def moves_in(option: Any) -> list[Move]:
    """The moves of a kind, a Move, None, or any nesting of these."""
    if isinstance(option, Move | int):
        return [option if isinstance(option, Move) else Move(option)]
    if isinstance(option, str):
        raise TypeError(f"an option is a kind or a Move, not the text {option!r}")
    return [] if option is None else [move for part in option for move in moves_in(part)]


def seat_number(state: Any, seat: Any) -> int:
    """Of a seat that may be given as its record."""
    if isinstance(seat, int):
        return seat
    for seats in (getattr(state, name) for name in state._shape.fields):
        for number, record in enumerate(seats if isinstance(seats, Seats) else ()):
            if record is seat:
                return number
    raise TypeError(NOT_A_SEAT)


async def _ask(state: Any, seat: Any, moves: list[Move]) -> Move:
    if not moves:
        raise RuntimeError(NO_OPTIONS)
    turn_seat, state.to_move = state.to_move, seat_number(state, seat)
    move = await Question(moves)
    state.to_move = turn_seat
    return move


class Choices:
    """The part of a table that asks seats for their moves."""

    async def choose(self, seat: int | Record, *options: Any) -> Move:
        """Ask a seat for one of some moves. An option may be a kind, a Move, None or several."""
        return await _ask(self, seat, moves_in(options))

    async def pick(
        self,
        seat: int | Record,
        kind: int,
        cards: Iterable[int],
        or_else: int | None = None,
        *,
        if_any: bool = False,
    ) -> int:
        """Ask a seat for one of some cards. NO_CARD if it makes a move of the kind `or_else`.

        With `or_else` or `if_any`, a seat that has no card to pick is not asked.
        """
        moves = [Move(kind, card) for card in dict.fromkeys(cards)]
        if not moves and (if_any or or_else is not None):
            return NO_CARD
        return (await _ask(self, seat, moves + moves_in(or_else))).card

    async def choose_at_once(
        self: Any, options: Callable[[int], Any], *, secret: bool = False
    ) -> Seats[Move]:
        """Ask every seat for one of `options(seat)`, with none knowing another's choice.

        A seat with no options sits out, and its move is NO_MOVE. Once all have chosen, all see
        the moves, unless they are `secret`.
        """
        chosen: Any = []
        for seat in range(self.seat_count):
            moves = moves_in(options(seat))
            chosen.append(await _ask(self, seat, moves) if moves else NO_MOVE)
        return chosen  # type: ignore[no-any-return]
