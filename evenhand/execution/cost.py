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
from simulate.play.program import Watcher, with_advisers
from simulate.play.rule_costs import costs_of
from strategies.learning import LEARNED
from strategies.look_ahead import LOOK_AHEAD
from strategies.planner import PLANNER

USUAL_GAMES = 100_000
FEWEST_USUAL_GAMES, FEWEST_GAMES = 200, 20
USUAL_COST = 10  # Up to this cost of a move, a study plays its usual number of games.
PYTHON_COST = 300
MOST_WORK = 2e9  # Of USUAL_GAMES games: a few minutes of one core.
# A strategy declares its cost for a table with up to so many cards, and moves to choose from.
ORDINARY_CARDS, ORDINARY_CHOICE = 200, 8
MOVE_SECONDS, JUDGING_SECONDS = 75e-9, 1e-6  # A unit of work, and a view that a network judges.
USUAL_SECONDS = 40  # Of one core. Players that look ahead play no more games than fit in it.
PILOT_DEALS, PILOT_WORK = 8, 1e6


def move_cost(dispatcher: Dispatcher, plan: Plan, choice: float = ORDINARY_CHOICE) -> float:
    """The work of one move among so many, with these players and this many cards."""
    size = max(plan.variant.card_count / ORDINARY_CARDS, 1)
    breadth = max(choice / ORDINARY_CHOICE, 1)

    def cost(bot: Bot) -> float:
        if bot.actual.strategy is LOOK_AHEAD:  # It copies the table for each move.
            return bot.cost * size * breadth
        view = 0 if bot.actual.strategy.function is None else size - 1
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


def game_seconds(dispatcher: Dispatcher, plan: Plan) -> float:
    """About how long a game takes on one core, from all that was done in the plan's first few."""
    worker, costs = dispatcher.worker(plan), costs_of(plan.variant)
    work, games, moves, seconds = worker.referee.work, 0, 0, 0.0
    slowness = 1 if dispatcher.program(plan).is_compiled else PYTHON_COST
    # A game's own bots say what they cost. What the general ones do is counted.
    own = [bot.cost for bot in plan.entrants if "referee" not in bot.actual.strategy.extras]
    declared = sum(own) / len(plan.entrants) * plan.game.move_cost * MOVE_SECONDS
    advisers = [bot.actual.adviser for bot in plan.entrants]
    advice = max((one.cost for one in advisers if one and one.strategy is not LEARNED), default=0)
    while games < PILOT_DEALS and seconds < PILOT_WORK * MOVE_SECONDS:
        columns, before = Columns.empty(plan.variant, games, 1), worker.job.all_moves
        dispatcher.in_background(partial(worker.play, columns))
        games, moves = games + 1, moves + worker.job.all_moves - before
        nanoseconds = (moves + work.played) * (costs.listing + costs.applying + costs.copying)
        nanoseconds += work.tried * (costs.applying + costs.measuring + 2 * costs.copying)
        seconds = nanoseconds / 1e9 + moves * declared + work.played * advice * MOVE_SECONDS
        seconds = slowness * seconds + work.judged * JUDGING_SECONDS
    return max(seconds / games, MOVE_SECONDS)


def usual_games(dispatcher: Dispatcher, plan: Plan, usual: int = USUAL_GAMES) -> int:
    """`usual`, or fewer for slow strategies, plain Python, long games and large tables."""
    games = usual
    cost = plan.cost * (1 if dispatcher.program(plan).is_compiled else PYTHON_COST)
    if cost > USUAL_COST:
        games = min(usual, max(FEWEST_USUAL_GAMES, roughly(usual * USUAL_COST / cost)))
    affordable = MOST_WORK / game_work(dispatcher, plan)
    if any(bot.strategy in (PLANNER, LEARNED) for bot in with_advisers(plan.entrants)):
        fitting = USUAL_SECONDS / game_seconds(dispatcher, plan)
        games = min(games, max(FEWEST_USUAL_GAMES, roughly(fitting)))
    most = max(affordable * usual / USUAL_GAMES, min(FEWEST_USUAL_GAMES, affordable), FEWEST_GAMES)
    return games if games <= most else roughly(most)
