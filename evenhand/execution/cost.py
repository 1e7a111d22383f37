"""What a game costs to play, and so how many games to play when nobody says.

Work is counted, never timed, so the same command plays the same number of games on any machine.
"""

from functools import partial

from evenhand.execution.dispatcher import Dispatcher
from evenhand.plans.plan import Plan
from reports.text.wording import roughly
from simulate.model.strategy import Strategy
from simulate.play.columns import Columns
from simulate.play.rule_costs import costs_of
from strategies.learning import LEARNED, Learned
from strategies.look_ahead import LOOK_AHEAD
from strategies.planner import PLANNER
from strategies.search import Search

USUAL_GAMES = 100_000
USUAL_SECONDS, MOST_SECONDS = 20.0, 150.0  # Of one core.
FEWEST_USUAL_GAMES, FEWEST_GAMES = 200, 20
USUAL_COST = 10  # In random moves. Dearer play is summed in smaller batches.
PYTHON_COST = 300
# A random move of an ordinary card game, a view that a network judges, and dealing a game.
MOVE_SECONDS, JUDGING_SECONDS, DEAL_SECONDS = 75e-9, 1e-6, 300e-9
PILOT_DEALS, PILOT_SECONDS = 8, 0.075


def move_cost(dispatcher: Dispatcher, plan: Plan) -> float:
    """What its players declare for a move. That needs no pilot, and is enough to size a batch."""
    return plan.cost * (1 if dispatcher.program(plan).is_compiled else PYTHON_COST)


def game_seconds(dispatcher: Dispatcher, plan: Plan, pilot: float = PILOT_SECONDS) -> float:
    """About how long a game takes on one core, from all that was done in the plan's first few."""
    worker, costs = dispatcher.worker(plan), costs_of(plan.variant)
    work, games, moves, seconds = worker.referee.work, 0, 0, 0.0
    slowness = 1 if dispatcher.program(plan).is_compiled else PYTHON_COST
    # A game's own bots say what they cost. What the general ones do is counted.
    own = [bot.cost for bot in plan.entrants if not _is_counted(bot.actual.strategy)]
    declared = sum(own) / len(plan.entrants) * plan.game.move_cost * MOVE_SECONDS
    advisers = [bot.actual.adviser for bot in plan.entrants]
    advice = max((one.cost for one in advisers if one and one.strategy is not LEARNED), default=0)
    while games < PILOT_DEALS and seconds < pilot:
        columns, before = Columns.empty(plan.variant, games, 1), worker.job.all_moves
        dispatcher.in_background(partial(worker.play, columns))
        games, moves = games + 1, moves + worker.job.all_moves - before
        nanoseconds = (moves + work.played) * (costs.listing + costs.applying + costs.copying)
        nanoseconds += work.tried * (costs.applying + costs.measuring + 2 * costs.copying)
        seconds = nanoseconds / 1e9 + moves * declared + work.played * advice * MOVE_SECONDS
        seconds = slowness * seconds + work.judged * JUDGING_SECONDS
    return seconds / games + slowness * DEAL_SECONDS


def _is_counted(strategy: Strategy) -> bool:
    return isinstance(strategy, Search | Learned) or strategy in (PLANNER, LOOK_AHEAD)


def fitting_games(usual: int, seconds: float, each: float) -> int:
    """`usual`, or as many games of that cost as fit in the time, but never too few to judge by."""
    fewest = max(min(FEWEST_USUAL_GAMES, MOST_SECONDS / each), FEWEST_GAMES)
    return min(usual, roughly(max(seconds / each, fewest)))


def usual_games(dispatcher: Dispatcher, plan: Plan, usual: int = USUAL_GAMES) -> int:
    """`usual`, or fewer for slow strategies, plain Python, long games and large tables."""
    return fitting_games(usual, USUAL_SECONDS * usual / USUAL_GAMES, game_seconds(dispatcher, plan))
