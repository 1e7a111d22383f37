"""Plans on the same deals as another: with other players, or other lists."""

from collections.abc import Mapping
from dataclasses import replace

from evenhand.plans.plan import Plan, bots_for
from simulate.model.lists import Brings, Counts, ExactLists


def seated(plan: Plan, player: str) -> Plan:
    """The same deals with this strategy in every seat."""
    return replace(plan, entrants=bots_for(plan.game, player), seats=plan.variant.seats)


def lists_of(plan: Plan) -> dict[str, Counts]:
    """Every list that the plan knows, as the copies of each of its cards."""
    names = [str(row["name"]) for row in plan.variant.rows]
    return {
        name: {card: held for card, held in zip(names, counts, strict=True) if held}
        for name, counts in plan.variant.lists.items()
    }


def with_lists(plan: Plan, lists: Mapping[str, Counts], brings: Brings) -> Plan:
    """The plan with just these lists in play, whatever `--set` says of a card's count."""
    return replace(plan, lists=ExactLists(lists), brings=brings)
