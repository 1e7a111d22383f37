"""Who plays: the strongest player that is fast enough, a second one, and the ladder of skill."""

import math
from itertools import pairwise

from evenhand.plans.plan import Plan
from evenhand.studies.report.reviewer import Reviewer
from reports.review.evidence import Part, Players
from strategies.catalog import default_strategy, strategies_of

PLAYOUTS = (4, 16, 64, 256, 1024)
FEWEST_FOR_A_RUNG = 300  # Games. They show an edge of six points.
ENOUGH_TO_JUDGE = 1500  # Games. A weaker search is better than one that is too slow to say much.


def choose_players(reviewer: Reviewer, work: float, picks: bool) -> None:
    reviewer.evidence.players = Players(False, "random")


def searches(reviewer: Reviewer) -> list[str]:
    """From the weakest up, each with four times the playouts of the last."""
    playouts = strategies_of(reviewer.plan.game)["search"].parameters.get("playouts")
    if playouts is None:
        return ["search"]
    low, high = playouts.bounds.low or 0, playouts.bounds.high or math.inf
    return [f"search:playouts={one}" for one in PLAYOUTS if low <= one <= high] or ["search"]


def play_skills(reviewer: Reviewer, work: float) -> None:
    """The same game with each other level of skill in every seat."""
    plan, budget, players = reviewer.plan, reviewer.budget, reviewer.evidence.players
    second = players.second if players else None
    names = dict.fromkeys(["random", default_strategy(plan.game), plan.match.names[0], second])
    others = [name for name in names if name and [name] != plan.match.names]
    before = budget.spent
    for name in others:
        share = 0.5 if name == second else 0.25 / len(others)
        reviewer.run(Part.SKILL, reviewer.with_players(name), share * work)
    if plan.setting.cooperative:
        return  # The ladder has whole teams of search.
    work, rungs = work - (budget.spent - before), searches(reviewer)
    fitting = [n for n in rungs if budget.price(reviewer.with_players(n)) * ENOUGH_TO_JUDGE <= work]
    # The weakest search plays too badly to stand for an expert.
    name = max([*fitting, rungs[:2][-1]], key=rungs.index)
    if name not in names:
        reviewer.run(Part.SKILL, reviewer.with_players(name), work)


def play_ladder(reviewer: Reviewer, work: float) -> None:
    """As high as the work reaches. In a co-operative game each player is a whole team."""
    names, budget = searches(reviewer), reviewer.budget
    rungs = _rungs(reviewer, names[:2])
    for height in range(3, len(names) + 1):
        higher = _rungs(reviewer, names[:height])
        if FEWEST_FOR_A_RUNG * sum(map(budget.price, higher)) > work:
            break
        rungs = higher
    prices = [budget.price(plan) for plan in rungs]
    # The dearest go, until every rung that is left can be played.
    while len(prices) > 1 and not budget.games(_share(work, prices, max(prices)), max(prices)):
        dearest = prices.index(max(prices))
        del prices[dearest], rungs[dearest]
    for plan, price in zip(rungs, prices, strict=True):
        reviewer.run(Part.LADDER, plan, _share(work, prices, price))


def _share(work: float, prices: list[float], price: float) -> float:
    """Work in step with the root of the price gives the narrowest intervals on average."""
    return float(work * price**0.5 / sum(one**0.5 for one in prices))


def _rungs(reviewer: Reviewer, names: list[str]) -> list[Plan]:
    if reviewer.plan.setting.cooperative:
        return [reviewer.with_players(name) for name in names]
    honest = reviewer.plan.match.names[0]
    steps = [(high, low) for low, high in pairwise(names)]
    pairs = dict.fromkeys([(honest, "random"), *steps, (names[-1], honest)])
    return [reviewer.with_players(*pair) for pair in pairs if pair[0] != pair[1]]
