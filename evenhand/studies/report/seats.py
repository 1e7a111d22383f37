"""The same game at other levels of skill, and at other table sizes."""

from evenhand.studies.report.desk import Desk, playable
from evenhand.studies.report.ladder import searches
from strategies.catalog import strategies_of

ENOUGH_TO_JUDGE = 1500  # Games. A weaker search is better than one that is too slow to say much.


def play_skills(desk: Desk, work: float) -> None:
    known = strategies_of(desk.plan.game)
    names = dict.fromkeys(["random", *["greedy"] * ("greedy" in known), desk.alike.match.names[0]])
    others = [name for name in names if [name] != desk.plan.match.names]
    before = desk.budget.spent
    for name in others:
        what = f"The game with {name} in every seat"
        desk.run(f"skill {name}", desk.with_players(name), work / 4 / len(others), what)
    if desk.plan.setting.cooperative:
        return  # The ladder has whole teams of search.
    work -= desk.budget.spent - before
    rungs = searches(desk)
    fitting = [
        name
        for name in rungs
        if desk.budget.price(desk.with_players(name)) * ENOUGH_TO_JUDGE <= work
    ]
    # The weakest search plays too badly to stand for an expert.
    name = max([*fitting, rungs[:2][-1]], key=rungs.index)
    if name not in names:
        desk.run(
            f"skill {name}", desk.with_players(name), work, "The game with search in every seat"
        )


def play_sizes(desk: Desk, work: float) -> None:
    plan = desk.alike.changed(desk.evidence.even_odds)
    sizes = [size for size in plan.game.table_sizes if size != plan.variant.seats]
    plans = {size: found for size in sizes if (found := playable(plan, {"seats": size}))}
    if not plans:
        cause = "These rules allow" if sizes else "The game has"
        desk.evidence.skipped["seats"] = f"{cause} only one table size."
    if plans and desk.evidence.even_odds:
        plans[plan.variant.seats] = plan  # The main run was under other rules.
    desk.evidence.commands["sizes"] = desk.command(plan, "sweep", None, seats=None)
    casual = not plan.setting.cooperative and plan.match.names != ["random"]
    for size, one in plans.items():
        each = work / len(plans)
        desk.run(f"seats {size}", one, each * (0.8 if casual else 1), f"A table of {size}")
        if casual and (random := playable(desk.with_players("random"), {"seats": size})):
            what = f"A table of {size} random players"
            desk.run(f"seats {size} random", random, each * 0.2, what)
