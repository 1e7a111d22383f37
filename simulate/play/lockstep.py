"""The batch loop for strategies that choose for many games at once.

Each game is played on the one state until such a strategy is to move. It is then parked, with its
view and its moves, and the next game takes its place.
"""

from simulate.model.moves import MOST_MOVES, Move, Moves
from simulate.model.table import Table
from simulate.play.driver import (
    Job,
    begin_game,
    deal_and_rotation,
    lineup,
    player_to_move,
    record_game,
)
from simulate.play.players import Player
from simulate.play.referee import Referee
from simulate.records.declare import Record, Shared
from simulate.records.raw import copy_bytes, copy_record, record_at

EMPTY = -1


class ParkedGames(Record):
    """The parked games. Their cells follow it in its block: a state, a view, then each player."""

    next_row: int
    reached: int  # The cells that were played on in this round.
    first_cell: int
    cell_size: int
    state_size: int
    player_room: int  # A player, then its memory.
    player_size: int
    rows: Shared[int]  # For each cell, or EMPTY.
    made: Shared[int]
    movers: Shared[int]  # The player to move, by seat and role.
    first_moves: Shared[int]
    move_counts: Shared[int]
    chosen: Shared[Move]
    moves: Shared[Move]


def advance(job: Job, referee: Referee, state: Table, moves: Moves, parked: ParkedGames) -> int:
    """Make each parked game's move, and play on until all wait again. Returns how many do."""
    waiting = listed = 0
    for cell in range(len(parked.rows)):
        if listed + MOST_MOVES > len(parked.moves):
            break  # The later cells keep their moves until the next round.
        parked.reached = cell + 1
        at = parked.first_cell + cell * parked.cell_size
        resumes = parked.rows[cell] != EMPTY
        while resumes or parked.next_row < job.stop_row:
            if resumes:
                job.row, job.made = parked.rows[cell], parked.made[cell]
                players = lineup(job, referee, deal_and_rotation(job)[1])
                referee.copy(record_at(parked, at, state), state)
                _swap_players(parked, at, players, False)
            else:
                job.row = parked.next_row
                parked.next_row += 1
                players = begin_game(job, referee, state)
            _play_on(job, referee, state, moves, players, parked.chosen[cell], resumes)
            resumes, parked.rows[cell] = False, EMPTY
            if not state.over:
                referee.copy(state, record_at(parked, at, state))
                referee.show(state, state.to_move, record_at(parked, at + parked.state_size, state))
                _swap_players(parked, at, players, True)
                parked.rows[cell], parked.made[cell] = job.row, job.made
                parked.movers[cell] = state.to_move * job.roles + state.role
                parked.first_moves[cell], parked.move_counts[cell] = listed, len(moves)
                for move in moves:
                    parked.moves[listed] = move
                    listed += 1
                waiting += 1
                break
            record_game(job, referee, state)
    return waiting


def _play_on(
    job: Job,
    referee: Referee,
    state: Table,
    moves: Moves,
    players: Shared[Player],
    move: Move,
    has_move: bool,
) -> None:
    """Play until the game is over, or a player wants it paused."""
    while not state.over:
        if not has_move:
            referee.list_moves(state, moves)
            player = player_to_move(referee, state, players)
            if not player.pauses:
                move = moves[referee.ask(player, state, moves)]
            elif player.must_think(moves):
                return
            else:
                move = moves[player.rng.below(len(moves))]
        has_move = False
        referee.apply(state, move)
        job.made += 1
        referee.keep_watch(state, job.made)


def _swap_players(
    parked: ParkedGames, cell_at: int, players: Shared[Player], leaving: bool
) -> None:
    """Put each player's stream and memory away with its game, or fetch them back."""
    for number, player in enumerate(players):
        at = cell_at + 2 * parked.state_size + number * parked.player_room
        stored = record_at(parked, at, player)
        source, to = (player, stored) if leaving else (stored, player)
        copy_record(source.rng, to.rng)
        to.asked = source.asked
        if player.memory_size:
            kept = record_at(parked, at + parked.player_size, player._memory)
            was, now = (player._memory, kept) if leaving else (kept, player._memory)
            copy_bytes(was, now, player.memory_size)
