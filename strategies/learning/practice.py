"""Playing for a player in training: sample games, rounds of learning, and test matches.

All of it runs in the engine's ordinary loop, so a game needs next to nothing more compiled.
"""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simulate import Moves, Referee, Table
from simulate.model.strategy import Bot
from simulate.model.variant import Variant
from simulate.play.columns import Columns
from simulate.play.driver import Job
from simulate.play.match import Match
from simulate.play.program import Watcher
from simulate.play.worker import Worker
from simulate.records.declare import Record, Ref
from simulate.records.live import new, set_fields
from simulate.records.routine import Routine
from simulate.records.shapes import shape_of
from strategies.learning import learned_for
from strategies.learning.gradients import Chair, Learner, Optimiser, learn, update
from strategies.learning.inputs import Inputs, Weights, aligned_rows
from strategies.learning.minds import new_mind, new_network, room_for, routine
from strategies.learning.player import LearnedPlayer
from strategies.learning.survey import Survey

HELD_DECISIONS = 4096
HELD_TERMS = 1 << 20
SURVEY_GAMES = 256
FEWEST_GAMES_A_THREAD = 2  # In one step.


class Host(Protocol):
    """Whoever has the compiled code and the threads."""

    def threads(self, match: Match, watcher: Watcher) -> int:
        """How many can play at once."""

    def slowness(self, match: Match) -> float:
        """How many times slower its games are for not being compiled."""

    def worker(self, match: Match, watcher: Watcher) -> Worker: ...

    def run(self, calls: Sequence[Callable[[], object]]) -> None:
        """Make all the calls at once."""


class Notes(Record):
    learner: Ref[Learner]


def learn_from_game(job: Job, referee: Referee, state: Table, moves: Moves, notes: Notes) -> int:
    learner = notes.learner
    # A team may go a long time without a win or a point, and progress shows it the way.
    has_progress = not math.isnan(referee.progress(state, 0))
    by_progress = has_progress and (referee.cooperative or not referee.HAS_SCORE)
    by_progress = by_progress and not learner.for_score
    for seat in range(referee.seats):
        learner.wins[seat] = referee.win(state, seat)
        standing = referee.progress(state, seat) if by_progress else referee.score(state, seat)
        learner.standings[seat] = standing
    learner.row, learner.is_over = job.row, True
    return learner.learn(learner)


LEARNING = Watcher(after_game=learn_from_game, notes=Notes)


@dataclass(frozen=True)
class _SharedMind:
    """One mind for all the seats of a thread."""

    mind: Any
    digest: str = ""

    def workspace(self, variant: Variant) -> Any:
        return self.mind


class Round(NamedTuple):
    """What some steps of learning came to."""

    moves: int
    decisions: int
    options: int
    terms: int
    rows: int
    measures: NDArray[np.float64]


@dataclass(frozen=True)
class Practice:
    variant: Variant
    rival: Bot | None
    """It has every seat that is not on the first side. With None, the player has them too."""
    seed: int
    host: Host

    def match(self, bot: Bot, rival: Bot | None = None) -> Match:
        other = self.rival or rival
        other = replace(other, name="rival") if other else bot
        bots = tuple(other if side else bot for side in self.variant.sides)
        return Match(self.variant, bots, self.seed)

    def match_of(self, mind: Any) -> Match:
        return self.match(
            Bot("learner", learned_for(self.variant.game), knowledge=_SharedMind(mind))
        )

    def survey(self, player: LearnedPlayer, first_game: int, most_games: int) -> Inputs:
        """Inputs that fit what this player meets."""
        survey, mind = Survey(self.variant), replace(player, sharpness=1).workspace(self.variant)
        think = mind.think

        def think_and_note(_: Any, view: Any, moves: Any) -> int:
            survey.note(view, mind.numbers, moves)
            return int(think(mind, view, moves))

        set_fields(mind, think=Routine.python(think_and_note, 3, []))
        worker = self.host.worker(self.match_of(mind), Watcher())
        columns = Columns.empty(self.variant, first_game, min(most_games, SURVEY_GAMES))

        def play() -> None:
            for row in range(len(columns)):
                if not survey.is_full:
                    worker.play(columns, row, row + 1)

        self.host.run([play])
        return survey.inputs(player.inputs)

    def results(
        self, player: LearnedPlayer, rival: LearnedPlayer, figure: str, first_game: int, games: int
    ) -> NDArray[np.float64]:
        """The player's mean win or score in each deal, against that rival unless it has its own."""
        game, sides = self.variant.game, len(set(self.variant.sides))
        match = self.match(player.bot(game), rival.bot(game))
        each = match.rotations if sides > 1 else 1
        columns = Columns.empty(self.variant, first_game // each * each, -(-games // each) * each)
        cuts = np.linspace(0, len(columns), self.host.threads(match, Watcher()) + 1).astype(int)
        parts = zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True)
        workers = [(self.host.worker(match, Watcher()), part) for part in parts]
        self.host.run([partial(worker.play, columns, *part) for worker, part in workers])
        own = columns.arrays[figure][columns.arrays["player"] == 0]
        means: NDArray[np.float64] = (
            np.nan_to_num(own).reshape(len(columns) // each, -1).mean(axis=1)
        )
        return means


class Learners:
    """The threads that train one set of weights, in place."""

    def __init__(
        self, practice: Practice, player: LearnedPlayer, means: Weights, squares: Weights
    ) -> None:
        self._practice, variant, host = practice, practice.variant, practice.host
        network = new_network(variant, player.inputs, player.weights)
        threads = host.threads(practice.match(player.bot(variant.game)), LEARNING)
        self._learners = [new_learner(variant, network) for _ in range(threads)]
        self._workers = [host.worker(practice.match_of(one), LEARNING) for one in self._learners]
        for worker, learner in zip(self._workers, self._learners, strict=True):
            set_fields(worker.notes, learner=learner)
        arrays = {"weights": player.weights, "means": means, "squares": squares}
        self._optimisers = [
            new(shape_of(Optimiser), thread=thread, **arrays) for thread in range(threads)
        ]

    def play(
        self, first_game: int, games: int, step: int, rates: Sequence[float], **settings: float
    ) -> Round:
        """Update the weights after every `step` games, at each rate in turn."""
        variant, update_rows = self._practice.variant, routine(update, Optimiser)
        threads = max(1, min(len(self._workers), step // FEWEST_GAMES_A_THREAD))
        columns = Columns.empty(variant, first_game, games)
        measures = np.full((games, variant.seats), math.nan)
        learners, workers = self._learners[:threads], self._workers[:threads]
        for learner, worker, optimiser in zip(learners, workers, self._optimisers, strict=False):
            set_fields(learner, measures=measures, **settings)
            set_fields(learner, all_terms=0, all_decisions=0, all_options=0)
            set_fields(optimiser, learners=learners, all_rows=0)
            worker.job.all_moves = 0
        barrier = threading.Barrier(threads)

        def train(thread: int) -> None:
            worker, optimiser = workers[thread], self._optimisers[thread]
            try:
                # If the barrier is broken, the thread that broke it has the error to tell.
                with suppress(threading.BrokenBarrierError):
                    for start, rate in zip(range(0, games, step), rates, strict=True):
                        size = min(step, games - start)
                        share = (start + size * cut // threads for cut in (thread, thread + 1))
                        worker.play(columns, *share)
                        barrier.wait()
                        optimiser.rate = rate
                        update_rows(optimiser)
                        barrier.wait()
            except BaseException:
                barrier.abort()
                raise

        self._practice.host.run([partial(train, thread) for thread in range(threads)])
        is_own = columns.arrays["player"].reshape(measures.shape) == 0
        return Round(
            sum(worker.job.all_moves for worker in workers),
            sum(learner.all_decisions for learner in learners),
            sum(learner.all_options for learner in learners),
            sum(learner.all_terms for learner in learners),
            sum(optimiser.all_rows for optimiser in self._optimisers[:threads]),
            measures[is_own],
        )


def new_learner(variant: Variant, network: Any) -> Any:
    rows = len(network.weights)
    return new_mind(
        network,
        Learner,
        HELD_DECISIONS,
        HELD_TERMS,
        learn=routine(learn, Learner),
        sides=variant.sides,
        chairs=room_for(Chair, variant.seats * variant.game.roles),
        gradient=aligned_rows(rows, np.int32),
        touched=np.zeros(rows, bool),
    )
