"""The batch loop: it plays games and writes their rows, with no Python inside."""

import math
from typing import Any, NamedTuple

from simulate.model.moves import Moves
from simulate.model.streams import FIRST_SEAT, deal_key
from simulate.model.table import Table
from simulate.play.players import Player
from simulate.play.referee import Referee
from simulate.records.declare import Int8, Int16, Record, Ref, Shared
from simulate.records.raw import bool_at, float_at, int_at, scaled
from simulate.records.routine import Routine


class MetricField(NamedTuple):
    offset: int
    is_float: bool
    is_bool: bool
    missing: float  # The value that is recorded as NaN.


class Job(Record):
    """Which games to play, who plays them, and the columns that their results go in."""

    seed: int
    rotations: int
    roles: int
    first_game: int  # The game in row 0.
    row: int  # The row being played: after a fault, the one at fault.
    stop_row: int
    made: int  # Moves so far in that game.
    watched: int  # Moves of that game that `before_move` has seen.
    chosen: int  # The index of the move about to be made.
    all_moves: int  # Moves in all finished rows.
    players: Shared[Ref[Player]]  # By rotation, seat and role.
    lineups: Shared[int]  # The code of each player's name, by rotation and seat.
    metric_fields: Shared[MetricField]
    seat_metric_fields: Shared[MetricField]  # By metric and seat.
    label_offsets: Shared[int]  # By label and seat.
    # Each is of (job, referee, state, moves, notes).
    before_choice: Routine
    before_move: Routine
    after_game: Routine
    notes: Ref[Record]

    game: Shared[int]
    deal: Shared[int]
    turns: Shared[int]
    end: Shared[Int8]
    metrics: Shared[float]  # By metric and row.
    seat_game: Shared[int]
    seat: Shared[Int8]
    player: Shared[Int8]
    win: Shared[float]
    score: Shared[float]
    seat_metrics: Shared[float]  # By metric, row and seat.
    labels: Shared[Int16]  # By label, row and seat.


def play_games(job: Job, referee: Referee, state: Table, moves: Moves) -> int:
    has_views = bool(job.before_choice) or bool(job.before_move) or bool(job.after_game)
    for player in job.players:
        has_views |= not player.plain
    while job.row < job.stop_row:
        referee.answer_stop()
        players = begin_game(job, referee, state, has_views)
        while not state.over:
            player = player_to_move(referee, state, players)
            # Drawn early, so that the processor works it out while the moves are listed.
            luck = player.rng.bits() if player.plain else 0
            referee.list_moves(state, moves)
            if job.before_choice:
                job.before_choice(job, referee, state, moves, job.notes)
            index = scaled(luck, len(moves)) if player.plain else referee.ask(player, state, moves)
            if job.before_move:
                job.chosen = index
                job.before_move(job, referee, state, moves, job.notes)
                job.watched += 1
            referee.apply(state, moves[index])
            job.made += 1
            referee.keep_watch(state, job.made)
        record_game(job, referee, state)
        if job.after_game:
            job.after_game(job, referee, state, moves, job.notes)
        job.row += 1
    return 0


def deal_and_rotation(job: Job) -> tuple[int, int]:
    game = job.first_game + job.row
    return (game, 0) if job.rotations == 1 else divmod(game, job.rotations)


def lineup(job: Job, referee: Referee, rotation: int) -> Any:
    size = referee.table_size() * referee.ROLES
    return job.players[rotation * size :][:size]


def begin_game(job: Job, referee: Referee, state: Table, has_views: bool = True) -> Any:
    """Deal the game of `job.row`. Returns its players, by seat and role."""
    deal, rotation = deal_and_rotation(job)
    key = deal_key(job.seed, deal)
    players = lineup(job, referee, rotation)
    for number, player in enumerate(players):
        player.sit_down(key, FIRST_SEAT + number)
    job.made = job.watched = 0
    referee.deal(state, key, has_views)
    return players


def player_to_move(referee: Referee, state: Table, players: Shared[Player]) -> Player:
    if not (0 <= state.to_move < referee.table_size() and 0 <= state.role < referee.ROLES):
        raise IndexError("the game gave the move to a seat or role that is not at the table")
    return players[state.to_move * referee.ROLES + state.role]


def record_game(job: Job, referee: Referee, state: Table) -> None:
    row, seats = job.row, referee.table_size()
    deal, rotation = deal_and_rotation(job)
    job.game[row], job.deal[row] = job.first_game + row, deal
    job.turns[row], job.end[row] = state.turns, state.end
    for seat in range(seats):
        line = row * seats + seat
        job.seat_game[line], job.seat[line] = job.first_game + row, seat
        job.player[line] = job.lineups[rotation * seats + seat]
        job.win[line] = win = referee.win(state, seat)
        job.score[line] = referee.score(state, seat) if referee.HAS_SCORE else win
    if referee.HAS_MEASURES:
        _record_measures(job, state, seats)
    job.all_moves += job.made


def _record_measures(job: Job, state: Table, seats: int) -> None:
    row, rows = job.row, len(job.game)
    for metric, field in enumerate(job.metric_fields):
        job.metrics[metric * rows + row] = _read_metric(state, field)
    for place, field in enumerate(job.seat_metric_fields):
        metric, seat = divmod(place, seats)
        job.seat_metrics[(metric * rows + row) * seats + seat] = _read_metric(state, field)
    for place, offset in enumerate(job.label_offsets):
        label, seat = divmod(place, seats)
        job.labels[(label * rows + row) * seats + seat] = int_at(state, offset)


def _read_metric(state: Table, field: MetricField) -> float:
    if field.is_bool:
        value = float(bool_at(state, field.offset))
    else:
        value = (
            float_at(state, field.offset) if field.is_float else float(int_at(state, field.offset))
        )
    return math.nan if value == field.missing else value
