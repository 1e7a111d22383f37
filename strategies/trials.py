"""Trying moves on a fresh deal, and telling the positions that they lead to apart."""

from simulate import Move, Referee, Table
from simulate.model.streams import APART, STEP
from simulate.records.raw import int_at, record_at, scaled, scramble, wrapping


def try_move(referee: Referee, world: Table, move: Move) -> None:
    """Make a move. If it is a sealed choice, the seats that have yet to choose do so at random.

    A fresh deal fills in the earlier seats' sealed choices at random too, so no seat gains from
    the order in which they are asked. This overwrites `referee.options`.
    """
    referee.work.tried += 1
    referee.apply(world, move)
    while world._sealed_so_far and not world.over:
        referee.list_moves(world, referee.options)
        # The same for every move that is tried on this deal.
        luck = scramble(wrapping(world.chance._position, 1 + world.to_move, APART))
        referee.apply(world, referee.options[scaled(luck, len(referee.options))])


def is_same_turn(before: Table, world: Table) -> bool:
    """Whether the seat that was to move is to move again, in the same turn."""
    is_own = world.to_move == before.to_move and world.role == before.role
    return is_own and world.turns == before.turns and not world.over


def luck_key(referee: Referee, world: Table, seat: int) -> int:
    """A number that changes when dice are rolled, cards shuffled, or the seat sees a new card."""
    key = world.chance._position ^ world._shuffles._position
    if referee.HAS_CARDS:
        for hidden in referee._hidden:
            unseen = 0
            for viewers in record_at(world, hidden.offset, referee._pile)._viewers():
                unseen += ~viewers >> seat & 1
            key = wrapping(unseen, key, STEP)
    return key


def position_key(referee: Referee, world: Table) -> int:
    """A hash of a state or a view. The order of the cards within a pile does not count."""
    key = 0
    for offset in range(0, referee._fields_size - 7, 8):
        key = wrapping(int_at(world, offset), key ^ key >> 29, STEP)
    if referee.HAS_CARDS:
        for offset in referee._piles:
            for card in record_at(world, offset, referee._pile)._cards():
                key = wrapping(key, 1, scramble(offset << 16 | card))
    return scramble(key)


def move_key(key: int, move: Move) -> int:
    """A hash of a move, made at the place that has this key."""
    packed = move.kind + (move.card << 8) + (move.target << 24)
    return scramble(wrapping(wrapping(key, move.amount, APART), packed, STEP))
