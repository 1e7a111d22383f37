"""Who led, round by round, by the game's own `progress`."""

import math
from typing import Annotated

import numpy as np

from simulate.model.moves import Moves
from simulate.model.table import NOBODY, UNFINISHED, Table
from simulate.play.driver import Job
from simulate.play.program import Watcher
from simulate.play.referee import Referee
from simulate.records.declare import Array, Int8, Record, Shared
from simulate.records.live import set_fields

STAGES = 9  # After each tenth of a game.
MOST_LOOKS = 1024
LEVEL = 1e-9  # A smaller lead is rounding.


class Course(Record):
    """One thread's notes. The results are shared, and each game has its own row of them."""

    changes: Shared[float]  # By row.
    deficits: Shared[float]  # By row.
    leader_wins: Shared[float]  # By row and stage.

    # Of the game in hand.
    rounds: int  # Looked at so far.
    stride: int  # Rounds for each of `leaders`, which doubles whenever they run out.
    leaders: Annotated[Array[Int8], MOST_LOOKS]
    leader: int
    changed: int
    behind: Annotated[Array[float], 16]  # The most that each seat's side has trailed by.
    standing: Annotated[Array[float], 16]


def before_move(job: Job, referee: Referee, state: Table, moves: Moves, course: Course) -> int:
    if job.made == 0:
        _begin(course)
    # Only between rounds, or whoever had just moved would seem to take the lead.
    if state.turns > course.rounds * referee.seats:
        leader = _look(referee, state, course)
        _note_lead(course, leader)
        while state.turns > course.rounds * referee.seats:
            _keep(course, leader)
    return 0


def after_game(job: Job, referee: Referee, state: Table, moves: Moves, course: Course) -> int:
    if state.end == UNFINISHED or job.made == 0:
        return 0
    for seat in range(referee.seats):
        if _first_place(referee, state, seat) == 1:
            _note_lead(course, seat)
            course.deficits[job.row] = course.behind[seat]
            break
    course.changes[job.row] = course.changed
    for stage in range(STAGES):
        rounds = min((stage + 1) * state.turns // ((STAGES + 1) * referee.seats), course.rounds - 1)
        leader = course.leaders[rounds // course.stride] if rounds >= 0 else NOBODY
        if leader != NOBODY:
            course.leader_wins[job.row * STAGES + stage] = _first_place(referee, state, leader)
    return 0


def _first_place(referee: Referee, state: Table, seat: int) -> float:
    """A seat's share of the win. Where the goal is a score, the best score takes its place."""
    if not referee.seeks_score:
        return referee.win(state, seat)
    own, sharing = referee.result(state, seat), 1
    for other in range(referee.seats):
        if not referee.side(state, seat) >> other & 1:
            if referee.result(state, other) > own:
                return 0.0
            sharing += referee.result(state, other) == own
    return 1 / sharing


def _begin(course: Course) -> None:
    course.rounds, course.stride, course.changed, course.leader = 0, 1, 0, NOBODY
    course.behind.fill(0.0)


def _look(referee: Referee, state: Table, course: Course) -> int:
    """The first seat of the side that is ahead. A side stands as well as its best seat."""
    standing = course.standing
    standing.fill(-math.inf)
    for seat in range(referee.seats):
        first = 0
        while not referee.side(state, seat) >> first & 1:
            first += 1
        standing[first] = max(standing[first], referee.progress(state, seat))
    best, second, leader = -math.inf, -math.inf, NOBODY
    for seat in range(referee.seats):
        if standing[seat] > best:
            best, second, leader = standing[seat], best, seat
        else:
            second = max(second, standing[seat])
    for seat in range(referee.seats):
        course.behind[seat] = max(course.behind[seat], best - standing[seat])
    return leader if best - second > LEVEL else NOBODY


def _note_lead(course: Course, leader: int) -> None:
    if leader != NOBODY:
        course.changed += course.leader != NOBODY and course.leader != leader
        course.leader = leader


def _keep(course: Course, leader: int) -> None:
    if course.rounds == MOST_LOOKS * course.stride:
        for place in range(MOST_LOOKS // 2):
            course.leaders[place] = course.leaders[2 * place]
        course.stride *= 2
    if course.rounds % course.stride == 0:
        course.leaders[course.rounds // course.stride] = leader
    course.rounds += 1


DRAMA_WATCHER = Watcher(before_move, after_game, Course)


class Courses:
    """A row for each of so many games. What an unfinished game or a tie lacks is NaN."""

    def __init__(self, games: int) -> None:
        self.changes = np.full(games, np.nan)
        """Times that the lead passed to another side. The winner may take it at the very end."""
        self.deficits = np.full(games, np.nan)
        """The most that a sole winner trailed by."""
        self.leader_wins = np.full((games, STAGES), np.nan)
        """The win of the side that led at each stage."""

    def open(self, course: Course) -> None:
        """Make a thread's notes write here."""
        set_fields(
            course,
            changes=self.changes,
            deficits=self.deficits,
            leader_wins=self.leader_wins.ravel(),
        )
