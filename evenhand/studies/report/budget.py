"""Fitting games to a budget by counting moves, never by the clock, so the seed fixes the result.

Work is counted in random moves of Protege, of which a core makes about 13 million a second.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.execution.cost import MOVE_SECONDS, PYTHON_COST, game_seconds
from evenhand.execution.runner import Runner
from evenhand.execution.training import learners
from evenhand.plans.plan import TRAININGS, Plan
from simulate.model.strategy import Bot
from strategies.learning.effort import USUAL_EFFORT
from strategies.learning.settings import SETTINGS
from strategies.planner import PLANNER
from strategies.search import LONG_PLAYOUT, Search
from strategies.search.evaluators import LONGEST_HORIZON, USUAL_HORIZON

QUICK_WORK = 7e8
FULL_WORK = 10 * QUICK_WORK
USUAL_TRAINING = USUAL_EFFORT / 75  # Effort is in nanoseconds.
MOST_TRAINING = 0.8  # The share of a measurement's work that may go on training its players.
DEAL_WORK = 4  # Dealing a game, and summing its result.
FIRST_PILOT, LARGEST_PILOT = 4, 256
PILOT_SHARE = 4e-5
USUAL_CARDS = 40
FEWEST_GAMES = 20
MOST_GAMES = 400_000
"""For one measurement in a quick review. More would only sharpen what no longer matters."""


class Budget:
    """Each question gets its share of what is left, so what one does not use goes to the rest."""

    def __init__(
        self, runner: Runner, work: float, shares: Mapping[str, float], most_games: int | None
    ) -> None:
        self._runner, self._shares, self.is_quick = runner, dict(shares), work <= QUICK_WORK
        self.work, self.spent = work, 0.0
        self.most_games = most_games or int(MOST_GAMES * math.sqrt(max(work / QUICK_WORK, 1)))
        self._moves: dict[object, float] = {}
        self._planning: dict[str, float] = {}
        self._first: Plan | None = None
        self._trained: set[object] = set()
        self.adapting_share = SETTINGS.adapting_share
        """Of a training. It is larger for a player that learned from few games."""

    def share(self, question: str) -> float:
        """The work that a question may do. Ask once for each."""
        total = sum(self._shares.values())
        return max(self.work - self.spent, 0) * self._shares.pop(question) / total

    def price(self, plan: Plan) -> float:
        """The work of one game."""
        moves = self._length(plan)
        return DEAL_WORK * self._slowness(plan) + moves * self._move_price(plan, moves)

    def games(self, work: float, price: float) -> int:
        """The games that the work pays for, to two figures. None, if too few to say anything."""
        games = int(work / price)
        games -= games % 10 ** max(len(str(games)) - 2, 0)
        return min(games, self.most_games) if games >= FEWEST_GAMES else 0

    def buy(self, work: float, plans: Sequence[Plan], extra: float = 1) -> int:
        """Spend up to `work` on as many games of each plan. `extra` allows for a watcher."""
        if (training := self.training(plans)) > MOST_TRAINING * work:
            return 0
        price = extra * sum(map(self.price, plans))
        if games := self.games(work - training, price):
            self.pay_for_training(plans)
            self.spent += games * price
        return games

    def training(self, plans: Sequence[Plan]) -> float:
        """The work of training and adapting the plans' players, as far as that is still to do.

        The user's cache may spare it, but must not change what a review plays.
        """
        return sum(work for key, work in self._lessons(plans).items() if key not in self._trained)

    def pay_for_training(self, plans: Sequence[Plan]) -> None:
        self.spent += self.training(plans)
        self.take_as_trained(plans)

    def take_as_trained(self, plans: Sequence[Plan]) -> None:
        self._trained |= set(self._lessons(plans))

    def adapting(self, plan: Plan) -> float:
        """The work of adapting its players to one change of rules, as often as comparing needs."""
        efforts = (bot.setting("effort") for bot in {*learners(plan)})
        return float(TRAININGS * self.adapting_share * USUAL_TRAINING * sum(efforts))

    def _lessons(self, plans: Sequence[Plan]) -> dict[object, float]:
        """A player learns each table size from nothing, and adapts from there to other rules."""
        lessons: dict[object, float] = {}
        for plan in plans:
            for bot in learners(plan):
                key = (*map(bot.setting, ("games", "seed", "effort")), plan.variant.seats)
                work = lessons[key] = USUAL_TRAINING * bot.setting("effort")
                rules = repr(sorted(plan.changes.items()))
                for training in plan.trainings or ():
                    lessons[key, rules, plan.seed, training] = self.adapting_share * work
                if plan.trainings is None and plan.changes != (plan.original or plan).changes:
                    lessons[key, rules] = self.adapting_share * work
        return lessons

    def _move_price(self, plan: Plan, moves: float) -> float:
        bots = plan.entrants
        cost = sum(self._bot_price(plan, bot.actual, moves) for bot in bots) / len(bots)
        if plan.game.move_cost == 1:  # Unless it says, a game with more cards does more in a move.
            cost += max(plan.variant.card_count / USUAL_CARDS - 1, 0)
        return cost * self._slowness(plan) * plan.game.move_cost

    def _bot_price(self, plan: Plan, bot: Bot, moves: float) -> float:
        """What a planner costs depends on the length of the game's turns, so that is counted."""
        if bot.strategy is not PLANNER:
            return _cost(plan, bot, moves)
        if bot.name not in self._planning:
            alone = replace(plan, entrants=(bot,), seats=plan.variant.seats)
            self._planning[bot.name] = game_seconds(self._runner, alone) / MOVE_SECONDS
        each = self._planning[bot.name] / max(moves, 1) / plan.game.move_cost
        return each / self._slowness(plan)

    def _slowness(self, plan: Plan) -> float:
        """A search is taken to compile as the first plan did, as it may never be played."""
        self._first = self._first or plan
        searches = any(isinstance(bot.strategy, Search) for bot in plan.entrants)
        is_compiled = self._runner.program(self._first if searches else plan).is_compiled
        return 1 if is_compiled else PYTHON_COST

    def _length(self, plan: Plan) -> float:
        """A game's moves, from a pilot on the plan's first deals."""
        names = tuple(bot.name for bot in plan.match.bots)
        key = (names, plan.variant.seats, repr(sorted(plan.changes.items())))
        if key not in self._moves:
            self._moves[key] = self._pilot(plan)
        return self._moves[key]

    def _pilot(self, plan: Plan) -> float:
        # Play that is too dear for a pilot is taken to last as long as the first that was seen.
        guess = next(iter(self._moves.values()), 0.0)
        rotations, allowance = plan.match.rotations, self.work * PILOT_SHARE
        deals = moves = 0
        for most in (FIRST_PILOT, LARGEST_PILOT):
            price = rotations * (DEAL_WORK + guess * self._move_price(plan, guess))
            least = not deals and price < 10 * allowance
            more = min(max(int(allowance / price), least), most) if guess else 1
            if more:
                self.pay_for_training([plan])
                self._runner.progress.expect(more * rotations)
                played = self._runner.columns(plan, more, deals).moves
                deals, moves = deals + more, moves + played
                guess = max(moves / (deals * rotations), 1.0)
                self.spent += played * self._move_price(plan, guess)
        return guess


def _cost(plan: Plan, bot: Bot, moves: float) -> float:
    """A search declares its cost without knowing how long this game's playouts can run."""
    if not isinstance(bot.strategy, Search):
        return bot.cost
    given = bot.setting("horizon")
    horizon = given or (USUAL_HORIZON if plan.game.progress else LONGEST_HORIZON)
    declared = min(given or USUAL_HORIZON, LONG_PLAYOUT)
    return float(bot.cost * min(horizon, moves / 2 + DEAL_WORK) / declared)
