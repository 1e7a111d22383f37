"""What play costs, and so how many games to play when nobody says.

Work is counted, never timed, so the same command plays the same number of games on any machine.
Its unit is one random move of an ordinary card game, which takes about 75 ns.
"""

from functools import partial
from typing import Any

from evenhand.execution.dispatcher import Dispatcher
from evenhand.plans.plan import Plan
from reports.text.wording import roughly
from simulate.model.strategy import Bot
from simulate.play.columns import Columns
from simulate.play.program import Watcher
from strategies.look_ahead import LOOK_AHEAD

USUAL_GAMES = 100_000
FEWEST_USUAL_GAMES, FEWEST_GAMES = 200, 20
USUAL_COST = 10  # Up to this cost of a move, a study plays its usual number of games.
PYTHON_COST = 300
MOST_WORK = 2e9  # Of USUAL_GAMES games: a few minutes of one core.
# A strategy declares its cost for a table with up to so many cards, and moves to choose from.
ORDINARY_CARDS, ORDINARY_CHOICE = 200, 8
PILOT_DEALS, PILOT_WORK = 8, 1e6


def move_cost(dispatcher: Dispatcher, plan: Plan, choice: float = ORDINARY_CHOICE) -> float:
    """The work of one move among so many, with these players and this many cards."""
    size = max(plan.variant.card_count / ORDINARY_CARDS, 1)
    breadth = max(choice / ORDINARY_CHOICE, 1)

    def cost(bot: Bot) -> float:
        if bot.strategy is LOOK_AHEAD:  # It copies the table for each move.
            return bot.cost * size * breadth
        view = 0 if bot.strategy.function is None else size - 1
        listing = max(breadth / plan.game.move_cost - 1, 0)  # Beyond what the game declares.
        return bot.cost + view + listing

    slowness = 1 if dispatcher.program(plan).is_compiled else PYTHON_COST
    return slowness * sum(map(cost, plan.entrants)) / len(plan.entrants)


def game_work(dispatcher: Dispatcher, plan: Plan) -> float:
    """The work of one game, from the moves that were on offer in the plan's first few."""
    offered: list[int] = []

    def count(job: Any, referee: Any, state: Any, moves: Any, notes: Any) -> int:
        offered.append(len(moves))
        return 0

    worker, games, work = dispatcher.worker(plan, Watcher(count, compiles=False)), 0, 0.0
    while games < PILOT_DEALS * plan.match.rotations and work < PILOT_WORK:
        columns = Columns.empty(plan.variant, games, plan.match.rotations)
        dispatcher.in_background(partial(worker.play, columns))
        games += len(columns)
        choice = sum(offered) / max(len(offered), 1)
        work = len(offered) * move_cost(dispatcher, plan, choice) * plan.game.move_cost
    return max(work / games, 1)


def usual_games(dispatcher: Dispatcher, plan: Plan, usual: int = USUAL_GAMES) -> int:
    """`usual`, or fewer for slow strategies, plain Python, long games and large tables."""
    games = usual
    cost = plan.cost * (1 if dispatcher.program(plan).is_compiled else PYTHON_COST)
    if cost > USUAL_COST:
        games = min(usual, max(FEWEST_USUAL_GAMES, roughly(usual * USUAL_COST / cost)))
    affordable = MOST_WORK / game_work(dispatcher, plan)
    most = max(affordable * usual / USUAL_GAMES, min(FEWEST_USUAL_GAMES, affordable), FEWEST_GAMES)
    return games if games <= most else roughly(most)
