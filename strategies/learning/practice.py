"""Playing for a player in training: sample games, rounds of learning, and test matches.

All of it runs in the engine's ordinary loop, so a game needs next to nothing more compiled.
"""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simulate.model.strategy import Bot, Habit
from simulate.model.variant import Variant
from simulate.play.columns import Columns
from simulate.play.match import Match
from simulate.play.program import Watcher
from simulate.play.worker import Worker
from simulate.records.live import new, set_fields
from simulate.records.routine import Routine
from simulate.records.shapes import shape_of
from strategies.learning import LEARNED
from strategies.learning.gradients import Chair, Learner, Optimiser, learn, update
from strategies.learning.inputs import (
    BIAS,
    FIRST_HEAD,
    LEAD,
    SECOND_LAYER,
    Inputs,
    Weights,
    aligned_rows,
)
from strategies.learning.lessons import may_have_to_bluff
from strategies.learning.minds import new_mind, room_for, routine
from strategies.learning.player import LearnedPlayer
from strategies.learning.samples import Samples
from strategies.learning.settings import SETTINGS
from strategies.learning.survey import Survey
from strategies.learning.watching import LEARNING

HELD_DECISIONS = 4096
HELD_TERMS = 1 << 20
SURVEY_GAMES = 256
MOST_SKIPPED = 8  # Tried moves, before the one whose view the survey notes.
FEWEST_GAMES_A_THREAD = 1  # In one step.


class Host(Protocol):
    """Whoever has the compiled code and the threads."""

    def threads(self, match: Match, watcher: Watcher) -> int:
        """How many can play at once."""

    def slowness(self, match: Match) -> float:
        """How many times slower its games are for not being compiled."""

    def worker(self, match: Match, watcher: Watcher) -> Worker: ...

    def run(self, calls: Sequence[Callable[[], object]]) -> None:
        """Make all the calls at once."""


@dataclass(frozen=True)
class _SharedMind:
    """One mind for all the seats of a thread."""

    mind: Any
    digest: str = ""

    def workspace(self, variant: Variant, skill: float) -> Any:
        return self.mind


class Round(NamedTuple):
    """What some steps of learning came to."""

    moves: int
    decisions: int
    judged: int
    steps: int
    terms: int
    rows: int
    # Of the learner's seats, at the end of each game.
    leads: NDArray[np.float64]
    merits: NDArray[np.float64]
    wins: NDArray[np.float64]


@dataclass(frozen=True)
class Practice:
    variant: Variant
    rival: Bot | None
    """It has every seat that is not on the first side. With None, the player has them too."""
    seed: int
    host: Host
    habit: Habit = Habit()  # noqa: RUF009

    def match(self, bot: Bot, rival: Bot | None = None) -> Match:
        other = self.rival or rival
        other = replace(other, name="rival") if other else bot
        bots = tuple(
            other if side else replace(bot, habit=self.habit) for side in self.variant.sides
        )
        return Match(self.variant, bots, self.seed)

    def match_of(self, mind: Any) -> Match:
        return self.match(Bot("learner", LEARNED, knowledge=_SharedMind(mind)))

    def survey(self, player: LearnedPlayer, first_game: int, most_games: int) -> Inputs:
        """Inputs that fit what this player meets."""
        samples, mind = Samples(self.variant), replace(player, sharpness=1).workspace(self.variant)
        look, judge, looks = mind.look, mind.judge, count()
        to_skip = games = 0

        # Python is slow, so it is only asked about a few of the moves that are tried.
        def judge_and_note(_: Any, view: Any, after: Any) -> int:
            nonlocal to_skip
            if (to_skip := to_skip - 1) < 0:
                samples.note(after, mind.seat, mind.numbers)
                set_fields(mind, judge=judge)
            return int(judge(mind, view, after))

        noting = Routine.python(judge_and_note, 3, [])

        def look_and_note(_: Any, view: Any, moves: Any) -> int:
            nonlocal to_skip
            samples.note(view, mind.seat, mind.numbers, moves)
            if (number := next(looks)) % 3 == 0:
                to_skip = number // 3 % min(len(moves), MOST_SKIPPED)
                set_fields(mind, judge=noting)
            return int(look(mind, view, moves))

        set_fields(mind, look=Routine.python(look_and_note, 3, []))
        worker = self.host.worker(self.match_of(mind), Watcher())
        columns = Columns.empty(self.variant, first_game, min(most_games, SURVEY_GAMES))

        def play() -> None:
            nonlocal games
            while games < len(columns) and not samples.is_full:
                worker.play(columns, games, games + 1)
                games += 1

        self.host.run([play])
        survey = Survey(samples)
        if player.inputs.each:
            return survey.inputs(player.inputs, player.inputs.has_critic)
        is_short = next(looks) <= SETTINGS.short_game * games * self.variant.seats
        return survey.inputs(player.inputs, not (is_short and may_have_to_bluff(self.variant)))

    def results(
        self, player: LearnedPlayer, rival: LearnedPlayer, first_game: int, games: int
    ) -> NDArray[np.float64]:
        """The player's mean win or merit in each deal, against that rival unless it has its own."""
        game, sides = self.variant.game, len(set(self.variant.sides))
        match = self.match(player.bot(game), rival.bot(game))
        each = match.rotations if sides > 1 else 1
        columns = Columns.empty(self.variant, first_game // each * each, -(-games // each) * each)
        cuts = np.linspace(0, len(columns), self.host.threads(match, Watcher()) + 1).astype(int)
        parts = zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True)
        workers = [(self.host.worker(match, Watcher()), part) for part in parts]
        self.host.run([partial(worker.play, columns, *part) for worker, part in workers])
        results = _merits(self.variant, columns) if player.for_score else columns.arrays["win"]
        own = results[columns.arrays["player"] == 0]
        means: NDArray[np.float64] = (
            np.nan_to_num(own).reshape(len(columns) // each, -1).mean(axis=1)
        )
        return means


def _merits(variant: Variant, columns: Columns) -> NDArray[np.float64]:
    return -columns.arrays["score"] if variant.lower_is_better else columns.arrays["score"]


def _row_rates(inputs: Inputs) -> Any:
    """A step in a row of a later layer moves the output 64 times over, so it must be smaller."""
    rates = np.full(inputs.rows, SETTINGS.output_rate)
    for network in inputs.networks(rates):
        network[inputs.view_rows] = network[[BIAS, LEAD]] = 1.0
        network[SECOND_LAYER:FIRST_HEAD] = SETTINGS.hidden_rate
    inputs.networks(rates)[1][:] *= SETTINGS.critic_rate
    return rates


class Learners:
    """The threads that train one set of weights, in place. With a teacher, they watch it play."""

    def __init__(
        self,
        practice: Practice,
        player: LearnedPlayer,
        averages: tuple[Weights, Weights],
        teacher: Bot | None,
    ) -> None:
        self._practice, variant, host = practice, practice.variant, practice.host
        self.teacher = teacher
        network = player.network(variant)
        self.watches = len(network.view_readers[0].watches)
        threads = host.threads(practice.match(teacher or player.bot(variant.game)), LEARNING)
        self._learners = [new_learner(variant, network) for _ in range(threads)]
        self._workers = [
            host.worker(practice.match(teacher) if teacher else practice.match_of(one), LEARNING)
            for one in self._learners
        ]
        for worker, learner in zip(self._workers, self._learners, strict=True):
            set_fields(worker.notes, learner=learner)
            learner.is_imitating = teacher is not None
        arrays = {"weights": player.weights, "means": averages[0], "squares": averages[1]}
        arrays["row_rates"] = _row_rates(player.inputs)
        self._optimisers = [
            new(shape_of(Optimiser), thread=thread, **arrays) for thread in range(threads)
        ]

    def play(
        self, first_game: int, games: int, step: int, rates: Sequence[float], **settings: object
    ) -> Round:
        """Update the weights after every `step` games, at each rate in turn."""
        variant, update_rows = self._practice.variant, routine(update, Optimiser)
        threads = max(1, min(len(self._workers), step // FEWEST_GAMES_A_THREAD))
        columns = Columns.empty(variant, first_game, games)
        leads = np.zeros(games * variant.seats)
        learners, workers = self._learners[:threads], self._workers[:threads]
        for learner, worker, optimiser in zip(learners, workers, self._optimisers, strict=False):
            set_fields(learner, final_leads=leads, **settings)
            set_fields(learner, all_terms=0, all_decisions=0, all_judged=0, steps=0)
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
        is_own = columns.arrays["player"] == 0
        return Round(
            sum(worker.job.all_moves for worker in workers),
            sum(learner.all_decisions for learner in learners),
            sum(learner.all_judged for learner in learners),
            sum(learner.steps for learner in learners),
            sum(learner.all_terms for learner in learners),
            sum(optimiser.all_rows for optimiser in self._optimisers[:threads]),
            leads[is_own],
            _merits(variant, columns)[is_own],
            np.nan_to_num(columns.arrays["win"][is_own]),
        )


def new_learner(variant: Variant, network: Any) -> Any:
    rows = len(network.policy) + len(network.critic)
    return new_mind(
        network,
        Learner,
        HELD_DECISIONS,
        HELD_TERMS,
        learn=routine(learn, Learner),
        chairs=room_for(Chair, variant.seats * variant.game.roles),
        gradient=aligned_rows(rows, np.int32),
        touched=np.zeros(rows, bool),
    )
