"""The course of training: how fast to learn, when to choose inputs again, and when to stop.

Effort is counted, never timed, so a seed gives the same player on any number of cores.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulate.model.goals import Goal
from simulate.model.strategy import Bot
from simulate.model.variant import Variant
from simulate.play.rule_costs import RuleCosts, costs_of
from simulate.records.raw import scramble
from simulate.records.vectors import SQUARE_RATE
from strategies.card_names import with_cards_found
from strategies.learning.columns import card_names
from strategies.learning.effort import USUAL_EFFORT, effort_of
from strategies.learning.inputs import Weights, aligned_rows, carried_over, starting_weights
from strategies.learning.lessons import Lesson, may_have_to_bluff
from strategies.learning.player import LearnedPlayer, Scale, variant_digest
from strategies.learning.practice import Host, Learners, Practice, Round
from strategies.learning.settings import SETTINGS, Schedule

ROUNDS = 256  # Of a training. Its settings change, and it can be saved, between rounds.
FIRST_CHECK = 1 / 128  # The share of training after which the first check comes. Each doubles it.
FEWEST_CHECKED_GAMES = 500
GUARDS = 24  # Tests for a collapse, in a training.
FEWEST_TEST_GAMES, MOST_TEST_GAMES = 200, 40_000
TEST_SHARE = 0.04  # Games in a test match, to each game of training so far.
CLEAR = 0.01  # A test with a larger standard error cannot show a plateau.
RARE_WINS = 0.05  # With fewer, there is too little to learn from wins alone.
SPREADS = 4.0  # The standard deviations of a final score or lead that are scaled to 1.
UNSEEN_GAMES = 1 << 50  # Surveys and tests use the games from here on.


@dataclass
class Standing:
    """How far a training has come."""

    games: int = 0
    steps: int = 0
    decisions_a_game: float = math.inf
    effort: float = 0.0
    effort_a_game: float = math.inf
    most_effort: float = USUAL_EFFORT
    next_check: float = FIRST_CHECK
    level_tests: int = 0
    still_improving: bool = True
    guarded_at: int = 0  # The games at which `sound` was last tested against.
    caution: float = 1.0  # Multiplies the rate.
    averaged: int = 0  # Rounds.
    win_rate: float = 0.0
    lead_use: float = 0.0  # The covariance of final leads and wins. Below 0, a lead misleads.
    anchored_at: int = 0  # The steps at which `anchor` was last renewed.


class Gain(NamedTuple):
    mean: float
    error: float
    level: float
    """The better player's own result."""


class Training:
    """To go on later, keep `standing`, the three players and the four arrays."""

    def __init__(self, variant: Variant, lesson: Lesson, host: Host) -> None:
        self.lesson, self.standing = lesson, Standing(most_effort=USUAL_EFFORT * lesson.effort)
        # Its own seed, so that no study plays the deals that it learned on.
        self._practice = Practice(
            variant, lesson.rival, scramble(lesson.seed + 1) >> 2 & 2**62 - 1, host, lesson.habit
        )
        player = lesson.start or LearnedPlayer.untrained(variant)
        player = player.with_inputs(replace(player.inputs, cards=card_names(variant)))
        if player.sharpness > 1 and not lesson.is_gentle:
            policy, _ = player.inputs.networks(player.weights)
            policy[player.inputs.view_rows.stop :] *= SETTINGS.adapting_softness
        for_score = lesson.goal == "score" if lesson.goal else variant.goal != Goal.WIN
        player = replace(player, variant_digest=variant_digest(variant), for_score=for_score)
        self.player = self.earlier = player
        self.sound = self._present()
        self.means: Weights = aligned_rows(len(player.weights))
        self.squares: Weights = aligned_rows(len(player.weights))
        self.average: Weights = aligned_rows(len(player.weights))
        self.anchor: Weights = self._present().weights
        self._own_bot = lesson.teacher and with_cards_found(lesson.teacher, variant)
        self._costs = RuleCosts(0, 0, 0, 0) if lesson.games else costs_of(variant)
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
        sharp = SETTINGS.sharpness[0]
        return replace(copy, sharpness=sharp, games=games, still_improving=still_improving)

    def rounds(self) -> Iterator[bool]:
        """Train to the end, pausing after each round to say whether it ended in a check."""
        standing, learners = self.standing, None
        if not standing.games:
            self._choose_inputs()
        while self.share_done < 1:
            if not learners or learners.teacher is not self._teacher():
                averages = (self.means, self.squares)
                learners = Learners(self._practice, self.player, averages, self._teacher())
            self._play_round(learners)
            self._move_anchor()
            self._guard()
            is_due = standing.next_check <= min(self.share_done, 0.5)
            is_ripe = standing.games >= min(FEWEST_CHECKED_GAMES, self.expected_games / 4)
            is_check = is_due and is_ripe and not self.lesson.start
            if is_check:
                self._check()
                learners = None
            if self.share_done >= 1 - SETTINGS.averaging:
                standing.averaged += 1
                self.average += (self.player.weights - self.average) / standing.averaged
            yield is_check

    def finish(self) -> LearnedPlayer:
        """The player, as sharp as it can safely be."""
        sharp, lesson = self.snapshot(), self.lesson
        if lesson.start:
            start = lesson.start
            return replace(sharp, sharpness=start.sharpness, still_improving=start.still_improving)
        if lesson.rival or not may_have_to_bluff(self._practice.variant):
            return sharp
        plain = replace(sharp, sharpness=1.0)
        choices = (replace(sharp, sharpness=sharpness) for sharpness in SETTINGS.sharpness)
        return next((one for one in choices if not self._is_too_sharp(one, plain)), plain)

    def _teacher(self) -> Bot | None:
        return self._own_bot if self.share_done < SETTINGS.imitation else None

    def _is_too_sharp(self, sharp: LearnedPlayer, plain: LearnedPlayer) -> bool:
        """Whether a rival who learns its ways gains more than it gains by being sharp.

        In a long game that has to be sure. In a short game of bluff, the gain has to be.
        """
        variant, games = self._practice.variant, self.standing.games // 32
        is_short = not sharp.inputs.has_critic
        if games < (4 * SETTINGS.batch_games[1] if is_short else FEWEST_TEST_GAMES):
            return is_short
        matches = min(2 * self.standing.games, MOST_TEST_GAMES) if is_short else 0
        gain = self._gain(sharp, plain, matches)
        if is_short and gain.mean <= 3 * gain.error:
            return True
        reply = replace(self.lesson.adapting(plain), games=games, rival=sharp.bot(variant.game))
        exploiter = Training(variant, reply, self._practice.host)
        list(exploiter.rounds())
        loss = self._gain(exploiter.snapshot(), sharp, matches)
        doubt = 0 if is_short else 2 * math.hypot(loss.error, gain.error)
        return loss.mean > gain.mean + doubt

    def _play_round(self, learners: Learners) -> None:
        standing, lesson = self.standing, self.lesson
        expected, (fewest, usual, most) = self.expected_games, SETTINGS.batch_games
        step = max(usual, SETTINGS.batch_decisions / standing.decisions_a_game)
        step = int(max(fewest, min(step, expected / SETTINGS.fewest_steps[0], most)))
        games = step * max(1, min(expected // (ROUNDS * step), 64))
        games = min(games, lesson.games - standing.games) if lesson.games else games
        heat = min(1.0, 2 * (1 - self.share_done)) * (SETTINGS.adapting_heat if lesson.start else 1)

        def now(schedule: Schedule) -> float:
            return schedule[1] + heat * (schedule[0] - schedule[1])

        haste = min(math.sqrt(SETTINGS.fewest_steps[1] * step / max(step, expected)), 4.0)
        rate = now(SETTINGS.learning_rate) * standing.caution
        rate *= 1.0 if lesson.is_gentle else max(1.0, haste)
        counts = range(standing.steps, standing.steps + math.ceil(games / step))
        # Adam's correction for averages that start at zero. It also keeps the first step from
        # learning, before the scale of the rewards is known.
        rates = [rate * math.sqrt(1 - (1 - SQUARE_RATE) ** count) for count in counts]
        may_cycle = self._may_cycle(learners.teacher)
        bonuses = SETTINGS.bluffing_entropy_bonus if may_cycle else SETTINGS.entropy_bonus
        lack_of_wins = 1 - min(1.0, standing.win_rate / RARE_WINS)
        shaping = max(now(SETTINGS.reward_shaping), SETTINGS.reward_shaping[0] * lack_of_wins)
        played = learners.play(
            standing.games,
            games,
            step,
            rates,
            lead_scale=self.player.lead_scale,
            score_scale=self.player.score_scale,
            shaping=shaping if self.player.lead_scale.factor and standing.lead_use >= 0 else 0.0,
            td_lambda=SETTINGS.td_lambda,
            policy_lambda=SETTINGS.policy_lambda,
            entropy_bonus=bonuses[1] * (bonuses[0] / bonuses[1]) ** heat,
            revival=SETTINGS.bluffing_revival if may_cycle else SETTINGS.revival,
            least_chance=SETTINGS.least_chance,
            anchor=self.anchor,
            kl_weight=SETTINGS.kl_weight * may_cycle,
            stray_chance=now(SETTINGS.random_moves) / max(standing.decisions_a_game, 20),
            long_game=2 * standing.decisions_a_game,
        )
        self._count(played, learners, games, len(rates))

    def _count(self, played: Round, learners: Learners, games: int, steps: int) -> None:
        standing, player = self.standing, self.player
        other = self.lesson.rival or learners.teacher
        effort = effort_of(played, self._costs, learners.watches, other, self._slowness)
        # A running mean over about the last thousand games, or the last few rounds if that is more.
        share = max(games / min(standing.games + games, 1000 + games), 0.25 * (games >= 300))
        self.player = replace(
            player,
            lead_scale=_rescaled(player.lead_scale, played.leads, share),
            score_scale=_rescaled(player.score_scale, played.merits, share),
        )
        standing.win_rate += share * (float(played.wins.mean()) - standing.win_rate)
        scale = self.player.lead_scale
        leads = np.tanh((played.leads - scale.mean) * scale.factor)
        use = float(np.mean(leads * (played.wins - standing.win_rate)))
        standing.lead_use += share * (use - standing.lead_use)
        standing.games += games
        standing.steps += steps
        standing.effort += effort
        standing.effort_a_game = effort / games
        standing.decisions_a_game = max(1.0, played.decisions / games)

    def _present(self) -> LearnedPlayer:
        copy = self.player.with_inputs(self.player.inputs)
        return replace(copy, sharpness=SETTINGS.sharpness[0])

    def _may_cycle(self, teacher: Bot | None = None) -> bool:
        """Whether this is self-play in a short game of bluff."""
        return not (self.player.inputs.has_critic or self.lesson.rival or teacher)

    def _move_anchor(self) -> None:
        """Self-play cycles in a game of bluff, unless each policy is kept near an earlier one."""
        if self.standing.steps >= self.standing.anchored_at + SETTINGS.anchor_steps:
            self.standing.anchored_at = self.standing.steps
            self.anchor[:] = self.player.weights

    def _guard(self) -> None:
        """Now and then, undo a collapse: go back to the last sound player, at a lower rate."""
        standing = self.standing
        wait = max(15 * FEWEST_TEST_GAMES, self.expected_games / GUARDS)
        is_last = self.share_done >= 1 and standing.guarded_at
        # In a short game of bluff, a sharp player can lose badly to any earlier one.
        is_due = standing.games - standing.guarded_at >= wait or is_last
        if not (is_due and self.player.inputs.has_critic):
            return
        standing.guarded_at, now = standing.games, self._present()
        gain = self._gain(now, self.sound, FEWEST_TEST_GAMES // 2)
        if gain.mean + 2 * gain.error > -SETTINGS.collapse:
            self.sound = now
            return
        self.player.weights[:] = self.sound.with_inputs(self.player.inputs).weights
        self.means[:], self.anchor[:] = 0, self.player.weights
        standing.caution *= 0.5
        standing.averaged = 0

    def _check(self) -> None:
        """Test the player against itself at half the games, and fit its inputs to its play."""
        standing, now = self.standing, self.snapshot()
        # While it imitates, and just after, it is not meant to gain.
        is_test = self.share_done >= (2 * SETTINGS.imitation if self.lesson.teacher else 1 / 32)
        is_test &= standing.games * TEST_SHARE >= FEWEST_TEST_GAMES / 2
        if is_test and self.earlier.games and (not self.lesson.games or self.share_done >= 0.5):
            gain = self._gain(now, self.earlier)
            # A team that has yet to win a game has not levelled off.
            is_clear = gain.error < CLEAR and (now.for_score or gain.level > RARE_WINS)
            is_small = gain.mean < max(SETTINGS.plateau, 2 * gain.error)
            standing.still_improving = not (is_small and is_clear)
            standing.level_tests += is_clear and gain.mean + gain.error / 2 < SETTINGS.plateau
        while standing.next_check <= self.share_done:
            standing.next_check *= 2
        # A match cannot show that a player of bluff is still getting harder to exploit.
        if standing.level_tests == 2 and not self._may_cycle():
            standing.most_effort = min(standing.most_effort, 2 * standing.effort)
            standing.next_check = 1.0
        self.earlier = now
        self._choose_inputs()

    def _choose_inputs(self) -> None:
        old, games = self.player.inputs, self.standing.games
        most_games = max(min(32, self.lesson.games or 32), self.expected_games // 128)
        inputs = self._practice.survey(self.player, UNSEEN_GAMES + games, most_games)
        self.player = self.player.with_inputs(inputs)
        if not (games or self.lesson.start):
            self.player = replace(self.player, weights=starting_weights(inputs, self.lesson.seed))
        self.means = aligned_rows(len(self.player.weights))
        self.average = aligned_rows(len(self.player.weights))
        self.standing.averaged, self.anchor = 0, self._present().weights
        self.squares = carried_over(self.squares, old, inputs)

    def _test_games(self) -> int:
        games = self.standing.games
        return max(min(FEWEST_TEST_GAMES, games), int(games * TEST_SHARE))

    def _gain(self, new: LearnedPlayer, old: LearnedPlayer, games: int = 0) -> Gain:
        """How much better `new` does than `old` in its place, in wins or in like units of score."""
        first, games = 2 * UNSEEN_GAMES + self.standing.games, games or self._test_games()
        ahead = self._practice.results(new, old, first, games)
        # Among rivals who change seats, a player's share against itself is known.
        variant = self._practice.variant
        is_even = len(set(variant.sides)) == variant.seats > 1 and not variant.layout.side_label
        if is_even and not (new.for_score or self.lesson.rival):
            behind = np.full_like(ahead, 1 / variant.seats)
        else:
            behind = self._practice.results(old, old, first, games)
        gains = (ahead - behind) * (new.score_scale.factor * SPREADS / 2 if new.for_score else 1)
        return Gain(
            float(gains.mean()), float(np.std(gains)) / math.sqrt(len(gains)), float(ahead.mean())
        )


def _rescaled(scale: Scale, numbers: NDArray[np.float64], share: float) -> Scale:
    """Move a scale so far towards the mean and the spread of some numbers."""
    numbers = np.nan_to_num(numbers, nan=scale.mean, posinf=scale.mean, neginf=scale.mean)
    variance = (SPREADS * scale.factor) ** -2 if scale.factor else float(numbers.var())
    variance += share * (float(numbers.var()) - variance)
    mean = scale.mean + share * (float(numbers.mean()) - scale.mean)
    # As play improves it may always reach the same score, which must not blow the scale up.
    spread = max(math.sqrt(variance), 0.02 * abs(mean))
    return Scale(mean, 1 / (SPREADS * spread) if spread > 1e-12 else scale.factor)
