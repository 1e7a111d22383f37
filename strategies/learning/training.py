"""The course of training: how fast to learn, when to choose inputs again, and when to stop.

Effort is counted, never timed, so a seed gives the same player on any number of cores.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from simulate.model.piles import EVERYONE
from simulate.model.strategy import Bot
from simulate.model.variant import Variant
from simulate.records.raw import scramble
from simulate.records.vectors import SQUARE_RATE
from strategies.learning.inputs import Form, Weights, aligned_rows, carried_over, starting_weights
from strategies.learning.player import LearnedPlayer, variant_digest
from strategies.learning.practice import Host, Learners, Practice, Round
from strategies.learning.survey import card_names

# Each of these holds until half-way, and then falls to its second value.
RATE = (0.001, 0.0001)
ENTROPY_BONUS = (0.03, 0.006)
LEAD_SHARE = (0.5, 0.0)
# Random moves in a game. Where no cards vary the games, it would meet too few positions without.
STRAY_MOVES = (2.0, 0.0)
MOST_STRAYS = 0.1  # Of its decisions.
SHARP, HALF_SHARP = 4.0, 2.0
AVERAGED_FROM = 0.6  # Self-play goes round in circles, and their middle is the better player.

FEWEST_GAMES_A_STEP, MOST_GAMES_A_STEP = 32, 1024
DECISIONS_A_STEP = 3000
FEWEST_STEPS = 1000  # A shorter training has fewer games in a step, and then a higher rate.
MOST_HASTE = 4.0
LARGE_DECISION, MOST_BOOST = 240, 2.0  # In terms. Smaller ones can be learned from faster.
LONG_GAME = 2.0  # Times the usual decisions.
MOST_STEPS_A_ROUND = 64
ROUNDS = 256

# Effort is in rough nanoseconds of one core.
USUAL_EFFORT = 50e9
MOVE_EFFORT, DECISION_EFFORT, OPTION_EFFORT, TERM_EFFORT, ROW_EFFORT = 120, 150, 30, 14, 20
LOOK_COST = 10  # Of trying a move, in moves.
FIRST_CHECK = 1 / 128  # The share of training after which the first check comes. Each doubles it.
FEWEST_CHECKED_GAMES = 64
GUARDS, FEWEST_GUARDED_GAMES = 24, 3000
COLLAPSE = 0.2  # A fall in the win rate that is no noise, and no turn in a cycle.
FIRST_TEST = 1 / 32
LEVEL = 0.004  # A smaller gain from doubling the games, found twice, ends the training early.
CLEAR = 0.01  # A test with a larger standard error cannot show that.
TEST_SHARE = 0.04  # Games in a test match, to each game of training so far.
FEWEST_TEST_GAMES = 200
ADAPTING_SHARE = 1 / 16
FEWEST_ADAPTING_GAMES = 10_000  # Or a quarter of the first training's, if that is fewer.
ADAPTING_HEAT = 0.7
SOFTENING = 0.4  # A settled player would never try the moves that other rules have made good.
UNSEEN_GAMES = 1 << 50  # Surveys and tests use the games from here on.

Goal = Literal["win", "score"]


@dataclass(frozen=True)
class Lesson:
    games: int = 0
    """With 0, as many as it takes for gains to level off, within the usual effort."""
    seed: int = 0
    effort: float = 1.0
    """Multiplies the usual effort."""
    goal: Goal = "win"
    rival: Bot | None = None
    """By default, itself."""
    start: LearnedPlayer | None = None
    """A player to adapt, in place of learning afresh."""

    def adapting(self, player: LearnedPlayer) -> "Lesson":
        """The short lesson that fits this lesson's player to another variant."""
        games = max(1, player.games * ADAPTING_SHARE, min(player.games / 4, FEWEST_ADAPTING_GAMES))
        return replace(self, games=int(games), start=player)


@dataclass
class Standing:
    """How far a training has come."""

    games: int = 0
    steps: int = 0
    decisions_a_game: float = math.inf
    terms_a_decision: float = math.inf
    effort: float = 0.0
    effort_a_game: float = math.inf
    most_effort: float = USUAL_EFFORT
    next_check: float = FIRST_CHECK
    level_tests: int = 0
    still_improving: bool = True
    guarded_at: int = 0  # The games at which `sound` was last tested against.
    caution: float = 1.0  # Multiplies the rate.
    averaged: int = 0  # Rounds.
    usual: float = 0.0  # The mean and variance of the final score or lead.
    variance: float = 0.0


class Gain(NamedTuple):
    mean: float
    error: float
    level: float
    """The better player's own result."""


class Training:
    """To go on later, keep `standing`, the three players and the three arrays."""

    def __init__(self, variant: Variant, lesson: Lesson, host: Host) -> None:
        self.lesson, self.standing = lesson, Standing(most_effort=USUAL_EFFORT * lesson.effort)
        # Its own seed, so that no study plays the deals that it learned on.
        self._practice = Practice(
            variant, lesson.rival, scramble(lesson.seed + 1) >> 2 & 2**62 - 1, host
        )
        player = lesson.start or LearnedPlayer.untrained(variant)
        player = player.with_inputs(replace(player.inputs, cards=card_names(variant)))
        if player.sharpness > 1:
            player.weights[player.inputs.view_rows.stop :] *= SOFTENING
        self.player = self.earlier = replace(player, variant_digest=variant_digest(variant))
        self.sound = self._present()
        self.means: Weights = aligned_rows(len(player.weights))
        self.squares: Weights = aligned_rows(len(player.weights))
        self.average: Weights = aligned_rows(len(player.weights))
        self._sides = len(set(variant.sides))
        self._slowness = host.slowness(self._practice.match(player.bot(variant.game)))

    @property
    def share_done(self) -> float:
        standing, games = self.standing, self.lesson.games
        return standing.games / games if games else standing.effort / standing.most_effort

    @property
    def expected_games(self) -> int:
        standing = self.standing
        left = max(0.0, standing.most_effort - standing.effort) / standing.effort_a_game
        return self.lesson.games or standing.games + int(left)

    def snapshot(self) -> LearnedPlayer:
        """The player as it is now, taking its best moves."""
        games, still_improving = self.standing.games, self.standing.still_improving
        weights = self.average if self.standing.averaged else self.player.weights
        copy = replace(self.player, weights=weights).with_inputs(self.player.inputs)
        return replace(copy, sharpness=SHARP, games=games, still_improving=still_improving)

    def rounds(self) -> Iterator[bool]:
        """Train to the end, pausing after each round to say whether it ended in a check."""
        standing, learners = self.standing, None
        if not standing.games:
            self._choose_inputs()
        while self.share_done < 1:
            learners = learners or Learners(self._practice, self.player, self.means, self.squares)
            self._play_round(learners)
            self._guard()
            is_due = standing.next_check <= min(self.share_done, 0.5)
            is_check = is_due and not self.lesson.start and standing.games >= FEWEST_CHECKED_GAMES
            if is_check:
                self._check()
                learners = None
            if self.share_done >= AVERAGED_FROM:
                standing.averaged += 1
                self.average += (self.player.weights - self.average) / standing.averaged
            yield is_check

    def finish(self) -> LearnedPlayer:
        """The player, as sharp as it can safely be."""
        sharp, lesson = self.snapshot(), self.lesson
        if lesson.start:
            start = lesson.start
            return replace(sharp, sharpness=start.sharpness, still_improving=start.still_improving)
        if lesson.rival or self._sides == 1 or not _has_secrets(self._practice.variant):
            return sharp
        plain = replace(sharp, sharpness=1.0)
        choices = (sharp, replace(sharp, sharpness=HALF_SHARP))
        return next((one for one in choices if not self._is_too_sharp(one, plain)), plain)

    def _is_too_sharp(self, sharp: LearnedPlayer, plain: LearnedPlayer) -> bool:
        """Whether a rival who learns its ways gains more than it gains by being sharp."""
        variant, games = self._practice.variant, self.standing.games // 32
        if games < FEWEST_GAMES_A_STEP:
            return False
        reply = replace(self.lesson, games=games, rival=sharp.bot(variant.game), start=plain)
        exploiter = Training(variant, reply, self._practice.host)
        list(exploiter.rounds())
        loss, gain = self._gain(exploiter.snapshot(), sharp), self._gain(sharp, plain)
        return loss.mean - gain.mean > 2 * math.hypot(loss.error, gain.error)

    def _play_round(self, learners: Learners) -> None:
        standing, lesson = self.standing, self.lesson
        step = min(DECISIONS_A_STEP / standing.decisions_a_game, self.expected_games / FEWEST_STEPS)
        step = int(max(FEWEST_GAMES_A_STEP, min(step, MOST_GAMES_A_STEP)))
        steps = max(1, min(self.expected_games // (ROUNDS * step), MOST_STEPS_A_ROUND))
        games = min(step * steps, lesson.games - standing.games if lesson.games else step * steps)
        heat = min(1.0, 2 * (1 - self.share_done)) * (ADAPTING_HEAT if lesson.start else 1)

        def now(setting: tuple[float, float]) -> float:
            return setting[1] + heat * (setting[0] - setting[1])

        haste = math.sqrt(FEWEST_STEPS * step / max(step, self.expected_games))
        boost = min(LARGE_DECISION / standing.terms_a_decision, MOST_BOOST)
        # The higher rate has only been found to help when playing to win.
        boost = boost if lesson.goal == "win" else 1.0
        rate = now(RATE) * standing.caution * max(1.0, boost, min(haste, MOST_HASTE))
        counts = range(standing.steps + 1, standing.steps + 1 + math.ceil(games / step))
        # Adam's correction for averages that start at zero. Nothing is learned before the scale of
        # the rewards is known.
        rates = [rate * math.sqrt(1 - (1 - SQUARE_RATE) ** (count - 1)) for count in counts]
        # Only between two sides are wins common enough to learn from alone.
        lead_share = now(LEAD_SHARE) if self._sides == 2 else LEAD_SHARE[0]
        decisions = max(standing.decisions_a_game, STRAY_MOVES[0] / MOST_STRAYS)
        stray_chance = now(STRAY_MOVES) / decisions
        played = learners.play(
            standing.games,
            games,
            step,
            rates,
            for_score=lesson.goal == "score",
            lead_share=lead_share if standing.variance else 0.0,
            entropy_bonus=now(ENTROPY_BONUS),
            stray_chance=0.0 if self._practice.variant.rows else stray_chance,
            long_game=LONG_GAME * standing.decisions_a_game,
            usual=standing.usual,
            spread=math.sqrt(standing.variance) or math.inf,
        )
        self._count(played, games, len(rates))

    def _count(self, played: Round, games: int, steps: int) -> None:
        standing, rival = self.standing, self.lesson.rival
        move_cost = self._practice.variant.game.move_cost * (1 + (rival.cost / 2 if rival else 0))
        looks_ahead = any(one.form == Form.GAIN for one in self.player.inputs.each)
        moves = played.moves + looks_ahead * played.options * LOOK_COST
        effort = moves * move_cost * MOVE_EFFORT * self._slowness + played.rows * ROW_EFFORT
        effort += played.decisions * DECISION_EFFORT + played.terms * TERM_EFFORT
        effort += games * DECISION_EFFORT + played.options * OPTION_EFFORT
        share = 0.25 if standing.games else 1.0
        standing.usual += share * (float(played.measures.mean()) - standing.usual)
        standing.variance += share * (float(played.measures.var()) - standing.variance)
        standing.games += games
        standing.steps += steps
        standing.effort += effort
        standing.effort_a_game = effort / games
        standing.terms_a_decision = max(1.0, played.terms / max(1, played.decisions))
        standing.decisions_a_game = max(1.0, played.decisions / games)

    def _present(self) -> LearnedPlayer:
        return replace(self.player.with_inputs(self.player.inputs), sharpness=SHARP)

    def _guard(self) -> None:
        """Now and then, undo a collapse: go back to the last sound player, at a lower rate."""
        standing = self.standing
        since, wait = standing.games - standing.guarded_at, self.expected_games / GUARDS
        if since < max(FEWEST_GUARDED_GAMES, wait) and not (
            self.share_done >= 1 and standing.guarded_at
        ):
            return
        standing.guarded_at, now = standing.games, self._present()
        gain = self._gain(now, self.sound, FEWEST_TEST_GAMES // 2)
        if gain.mean + 2 * gain.error > -COLLAPSE:
            self.sound = now
            return
        self.player.weights[:] = self.sound.with_inputs(self.player.inputs).weights
        self.means[:] = 0
        standing.caution *= 0.5
        standing.averaged = 0

    def _check(self) -> None:
        """Test the player against itself at half the games, and fit its inputs to its play."""
        standing, now = self.standing, self.snapshot()
        is_test = self.share_done >= FIRST_TEST and self.earlier.games
        if is_test and (not self.lesson.games or self.share_done >= 0.5):
            gain = self._gain(now, self.earlier)
            # A team that has yet to win a game has not levelled off.
            has_begun = self.lesson.goal == "score" or gain.level > 0.05
            is_level = gain.mean + gain.error / 2 < LEVEL and gain.error < CLEAR and has_begun
            is_small = gain.mean < max(LEVEL, 2 * gain.error) and gain.error < CLEAR
            standing.still_improving = not (is_small and has_begun)
            standing.level_tests += is_level
        while standing.next_check <= self.share_done:
            standing.next_check *= 2
        if standing.level_tests == 2:
            standing.most_effort = min(standing.most_effort, 2 * standing.effort)
            standing.next_check = 1.0
        self.earlier = now
        self._choose_inputs()

    def _choose_inputs(self) -> None:
        old, games = self.player.inputs, self.standing.games
        most_games = max(
            min(FEWEST_GAMES_A_STEP, self.lesson.games or 99), self.expected_games // 64
        )
        inputs = self._practice.survey(self.player, UNSEEN_GAMES + games, most_games)
        self.player = self.player.with_inputs(inputs)
        if not (games or self.lesson.start):
            self.player = replace(self.player, weights=starting_weights(inputs, self.lesson.seed))
        self.means = aligned_rows(len(self.player.weights))
        self.average = aligned_rows(len(self.player.weights))
        self.standing.averaged = 0
        self.squares = carried_over(self.squares, old, inputs)

    def _gain(self, new: LearnedPlayer, old: LearnedPlayer, games: int = 0) -> Gain:
        """How much better `new` does than `old` in its place, in wins or in like units of score."""
        standing, goal = self.standing, self.lesson.goal
        fewest = min(FEWEST_TEST_GAMES, standing.games)
        games = games or max(fewest, int(standing.games * TEST_SHARE))
        first = 2 * UNSEEN_GAMES + standing.games
        ahead, behind = (self._practice.results(one, old, goal, first, games) for one in (new, old))
        gains = (ahead - behind) / (2 * math.sqrt(standing.variance) or 1 if goal == "score" else 1)
        return Gain(float(gains.mean()), float(np.std(gains)) / math.sqrt(len(gains)), ahead.mean())


def _has_secrets(variant: Variant) -> bool:
    """Whether a seat may know something that another does not, and so may have to bluff."""
    layout = variant.layout
    private = (place.seen_by not in (0, EVERYONE) for place in (*layout.piles, *layout.secrets))
    return bool(variant.game.hide) or any(private)
