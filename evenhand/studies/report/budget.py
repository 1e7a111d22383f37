"""Sharing out a review's time, which is counted in seconds of one core, never by a clock."""

import math
from collections.abc import Mapping, Sequence

from evenhand.execution.cost import FEWEST_GAMES, game_seconds
from evenhand.execution.runner import Runner
from evenhand.execution.training import HABIT_SHARE, learners
from evenhand.plans.plan import Plan
from strategies.learning.effort import USUAL_EFFORT
from strategies.learning.settings import SETTINGS

QUICK_WORK, FULL_WORK = 160.0, 900.0
USUAL_TRAINING = USUAL_EFFORT / 1e9
MOST_TRAINING = 0.8  # The share of a measurement's work that may go on training its players.
LEAST_SHARE = 0.3  # Of its share of the whole, a topic gets this much whatever the others spent.
PILOT_SHARE = 0.003  # Of the review, to find what one game of some players costs.
WATCHING = 1.3  # The work of a watched game, in unwatched ones.
MOST_GAMES = 100_000
"""For one measurement in a quick review. More would only sharpen what no longer matters."""


class Budget:
    """Each topic gets its share of what is left, so what one does not use goes to the rest."""

    def __init__(
        self, runner: Runner, work: float, shares: Mapping[str, float], most_games: int | None
    ) -> None:
        self._runner, self._shares, self.is_quick = runner, dict(shares), work <= QUICK_WORK
        self.work, self.spent, self._all_shares = work, 0.0, sum(shares.values())
        self.most_games = most_games or int(MOST_GAMES * max(work / QUICK_WORK, 1))
        self._prices: dict[object, float] = {}
        self._trained: set[object] = set()
        self.adapting_share = SETTINGS.adapting_share
        """Of a training. It is larger for a player that learned from few games."""

    def share(self, topic: str) -> float:
        """The work that a topic may do. Ask once for each."""
        left = (self.work - self.spent) / sum(self._shares.values())
        return self._shares.pop(topic) * max(left, LEAST_SHARE * self.work / self._all_shares)

    def price(self, plan: Plan) -> float:
        """The work of one game. Its players are trained to find that."""
        if (key := (*plan.match.names, plan.variant.seats)) not in self._prices:
            self.pay_for_training([plan := plan.unadapted()])
            self._prices[key] = game_seconds(self._runner, plan, PILOT_SHARE * self.work)
            self.spent += self._prices[key]
        return self._prices[key]

    def games(self, work: float, price: float) -> int:
        """The games that the work pays for, to two figures. None, if too few to say anything."""
        games = math.floor(max(work, 0) / price)
        games -= games % 10 ** max(len(str(games)) - 2, 0)
        return min(games, self.most_games) if games >= FEWEST_GAMES else 0

    def capped(self, games: int) -> int:
        """The most games for a measurement that is sharp enough with so many in a quick review."""
        return min(int(games * max(self.work / QUICK_WORK, 1)), self.most_games)

    def affords(self, work: float, plan: Plan, games: int) -> bool:
        """Whether the work pays for so many games, or for as many as the user allows."""
        return self.games(work, self.price(plan)) >= min(games, self.most_games)

    def buy(
        self, work: float, plans: Sequence[Plan], extra: float = 1, most: float = math.inf
    ) -> int:
        """Spend up to `work` on as many games of each plan. `extra` allows for a watcher."""
        if not self.can_train(plans, work):
            return 0
        work -= self.training(plans)
        price = extra * sum(map(self.price, plans))
        if games := int(min(self.games(work, price), most)):
            self.pay_for_training(plans)
            self.spent += games * price
        return games

    def training(self, plans: Sequence[Plan]) -> float:
        """The work of training and adapting the plans' players, as far as that is still to do.

        The user's cache may spare it, but must not change what a review plays.
        """
        return sum(work for key, work in self._lessons(plans).items() if key not in self._trained)

    def can_train(self, plans: Sequence[Plan], work: float) -> bool:
        return self.training(plans) <= MOST_TRAINING * work

    def pay_for_training(self, plans: Sequence[Plan]) -> float:
        """Returns what it cost."""
        self.spent += (cost := self.training(plans))
        self.take_as_trained(plans)
        return cost

    def take_as_trained(self, plans: Sequence[Plan]) -> None:
        self._trained |= set(self._lessons(plans))

    def _lessons(self, plans: Sequence[Plan]) -> dict[object, float]:
        """A player learns each table size from nothing, and adapts from there to other rules."""
        lessons: dict[object, float] = {}
        for plan in plans:
            given, rules = (
                repr(sorted(one.changes.items())) for one in (plan.original or plan, plan)
            )
            has_habit = any(bot.adapts for bot in plan.entrants)
            for bot in learners(plan):
                key = (*map(bot.setting, ("games", "seed", "effort")), plan.variant.seats, given)
                lessons[key] = USUAL_TRAINING * bot.setting("effort")
                further = lessons[key] * (HABIT_SHARE if bot.adapts else self.adapting_share)
                for training in (plan.trainings or ()) if bot.adapts or not has_habit else ():
                    lessons[key, rules, bot.habit, plan.seed, training] = further
                is_once = plan.trainings is None or (has_habit and len(plan.trainings))
                if is_once and rules != given:
                    lessons[key, rules] = self.adapting_share * lessons[key]
        return lessons
