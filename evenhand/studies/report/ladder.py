"""Skill against luck: each player against a weaker one, up a ladder."""

import math
from itertools import pairwise

from evenhand.plans.plan import Plan
from evenhand.studies.report.desk import Desk
from strategies.catalog import strategies_of

PLAYOUTS = (4, 16, 64, 256, 1024)
FEWEST_FOR_A_RUNG = 300  # Games. They show an edge of six points.


def searches(desk: Desk) -> list[str]:
    """From the weakest up, each with four times the playouts of the last."""
    playouts = strategies_of(desk.plan.game)["search"].parameters.get("playouts")
    if playouts is None:
        return ["search"]
    low, high = playouts.bounds.low or 0, playouts.bounds.high or math.inf
    return [f"search:playouts={one}" for one in PLAYOUTS if low <= one <= high] or ["search"]


def play_ladder(desk: Desk, work: float) -> None:
    """As high as the work reaches. In a co-operative game each player is a whole team."""
    names = searches(desk)
    rungs = _rungs(desk, names[:2])
    for height in range(3, len(names) + 1):
        higher = _rungs(desk, names[:height])
        if FEWEST_FOR_A_RUNG * sum(map(desk.budget.price, higher)) > work:
            break
        rungs = higher
    prices = [desk.budget.price(plan) for plan in rungs]
    # The dearest go, until every rung that is left can be played.
    while len(prices) > 1 and not desk.budget.games(_share(work, prices, max(prices)), max(prices)):
        dearest = prices.index(max(prices))
        del prices[dearest], rungs[dearest]
    for place, (plan, price) in enumerate(zip(rungs, prices, strict=True)):
        what = f"Games of {' against '.join(plan.match.names)}"
        desk.run(f"rung {place}", plan, _share(work, prices, price), what)


def _share(work: float, prices: list[float], price: float) -> float:
    """Work in step with the root of the price gives the narrowest intervals on average."""
    return float(work * price**0.5 / sum(one**0.5 for one in prices))


def _rungs(desk: Desk, names: list[str]) -> list[Plan]:
    if desk.plan.setting.cooperative:
        return [desk.with_players(name) for name in names]
    honest = desk.alike.match.names[0]
    pairs = [
        (honest, "random"),
        *((high, low) for low, high in pairwise(names)),
        (names[-1], honest),
    ]
    return [desk.with_players(*pair) for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]
