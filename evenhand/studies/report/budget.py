"""Fitting games to a budget by counting moves, never by the clock, so the seed fixes the result.

Work is counted in random moves of Protege.
"""

import math
from collections.abc import Mapping, Sequence

from evenhand.execution.cost import PYTHON_COST
from evenhand.execution.runner import Runner
from evenhand.plans.plan import Plan
from simulate.model.strategy import Bot
from strategies.search import LONG_PLAYOUT, Search
from strategies.search.playout import LONGEST_HORIZON, USUAL_HORIZON

MOVES_A_GAME = 47
QUICK_WORK = 2_000_000 * MOVES_A_GAME
FULL_WORK = 30 * QUICK_WORK
OVERHEAD = 0.25  # Of a quick review: laying tables, statistics and plots, whatever is played.
DEAL_WORK = 4  # Dealing a game, and summing its result.
FIRST_PILOT, LARGEST_PILOT = 4, 256
PILOT_SHARE = 2e-4
FEWEST_GAMES = 20
MOST_GAMES = 400_000
"""For one measurement in a quick review. More would only sharpen what no longer matters."""


class Budget:
    """Each question gets its share of what is left, so what one does not use goes to the rest."""

    def __init__(
        self, runner: Runner, work: float, shares: Mapping[str, float], most_games: int | None
    ) -> None:
        self._runner, self._shares, self.is_quick = runner, dict(shares), work <= QUICK_WORK
        self.work, self.spent = work - OVERHEAD * min(work, QUICK_WORK), 0.0
        self.most_games = most_games or int(MOST_GAMES * math.sqrt(max(work / QUICK_WORK, 1)))
        self._moves: dict[object, float] = {}
        self._first: Plan | None = None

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
        price = extra * sum(map(self.price, plans))
        games = self.games(work, price)
        self.spent += games * price
        return games

    def _move_price(self, plan: Plan, moves: float) -> float:
        bots = plan.entrants
        cost = sum(_cost(plan, bot, moves) for bot in bots) / len(bots)
        return cost * self._slowness(plan) * plan.game.move_cost

    def _slowness(self, plan: Plan) -> float:
        """A search is taken to compile as the first plan did, as it may never be played."""
        self._first = self._first or plan
        searches = any(isinstance(bot.strategy, Search) for bot in plan.entrants)
        is_compiled = self._runner.program(self._first if searches else plan).is_compiled
        return 1 if is_compiled else PYTHON_COST

    def _length(self, plan: Plan) -> float:
        """A game's moves, from a pilot on the plan's first deals."""
        names = tuple(bot.name for bot in plan.match.bots)
        key = (names, repr(sorted(plan.changes.items())))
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
