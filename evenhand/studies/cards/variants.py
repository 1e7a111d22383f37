"""Plans on the same deals as another, that no longer depend on the user's files."""

from collections.abc import Mapping
from dataclasses import replace

from evenhand.plans.plan import Plan, bots_for
from simulate.model.lists import Brings, Counts


def pinned(plan: Plan) -> Plan:
    """The plan with the deck that was read, in place of a sheet that may since have changed."""
    if plan.deck is None:
        return plan
    # Setting a cell again changes nothing, but a card that was renamed is no longer there.
    changes = {name: to for name, to in plan.changes.items() if not name.endswith(".name")}
    return replace(plan, deck=plan.variant.deck, sheet=None, changes=changes)


def seated(plan: Plan, player: str) -> Plan:
    """The same deals with this strategy in every seat."""
    return replace(pinned(plan), entrants=bots_for(plan.game, player), seats=plan.variant.seats)


def lists_of(plan: Plan) -> dict[str, Counts]:
    """Every list that the plan knows, as the copies of each of its cards."""
    names = [str(row["name"]) for row in plan.variant.rows]
    return {
        name: {card: held for card, held in zip(names, counts, strict=True) if held}
        for name, counts in plan.variant.lists.items()
    }


def with_lists(plan: Plan, lists: Mapping[str, Counts], brings: Brings) -> Plan:
    """The plan with just these lists in play, whatever `--set` says of a card's count."""
    if not callable(plan.game.deck):
        rules = {name: value for name, value in plan.changes.items() if "." not in name}
        plan = replace(plan, deck=plan.variant.deck, sheet=None, changes=rules)
    return replace(plan, lists=lists, brings=brings)
