"""In a deck-builder, to be barred from money or points is ruinous, and that alone is no flaw."""

import pytest

from reports.stats.cards.likes import beside_likes
from reports.stats.cards.strength import CardRow, Effect
from reports.stats.estimates import Estimate

MONEY, POINTS, ACTIONS = range(3)
# Each card's sort, cost and worth, and how often it is chosen over a like card that costs as much.
SHOP = {
    "Copper": (MONEY, 0, 0.01, 0.0),
    "Silver": (MONEY, 3, 0.45, 0.0),
    "Gold": (MONEY, 6, 0.25, None),
    "Duchy": (POINTS, 5, 0.2, 0.02),
    "Province": (POINTS, 8, 0.49, None),
    "Smithy": (ACTIONS, 4, 0.05, 0.1),
    "Market": (ACTIONS, 5, 0.0, 0.0),
    "Laboratory": (ACTIONS, 5, 0.01, 0.05),
    "Witch": (ACTIONS, 5, 0.3, 0.9),
}


def too_strong(shop, first_chance=0.8):
    def figures(preferred):
        known = {"offered": Estimate(1, 1, 1), "at_first_chance": Estimate(*[first_chance] * 3)}
        return known | ({} if preferred is None else {"preferred": Estimate(*[preferred] * 3)})

    worths = [Effect(card[2], 0.005, 1000) for card in shop.values()]
    rows = [
        CardRow(name, 10, figures(card[3]), worth.estimate())
        for (name, card), worth in zip(shop.items(), worths, strict=True)
    ]
    judged = beside_likes(rows, [card[:2] for card in shop.values()], worths, 0.02)
    return {row.name for row in judged if row.too_strong}


def test_what_every_plan_needs_is_not_too_strong():
    assert too_strong(SHOP) == {"Witch"}


@pytest.mark.parametrize(("cost", "preferred"), [(3, 1.0), (4, None)])
def test_money_that_is_too_cheap_is(cost, preferred):
    silver = (MONEY, 3, 0.02, 0.0)
    assert too_strong(SHOP | {"Gold": (MONEY, cost, 0.48, preferred), "Silver": silver}) == {
        "Witch",
        "Gold",
    }


def test_the_best_few_of_many_are_not_too_strong_but_one_far_ahead_is():
    routes = {f"Route {n}": (0, 0, n / 300, 0.9) for n in range(36)}
    assert not too_strong(routes)
    assert too_strong(routes | {"Planted": (0, 0, 0.25, 0.9)}) == {"Planted"}


def test_a_space_that_all_need_but_none_hurry_to_hides_no_flaw():
    def spaces(best):
        worths = {"Market": best, "Depot": (0.26, 0.3), "Mine": (0.22, 0.3), "Bank": (0.05, 0.1)}
        return {name: (0, 0, *own) for name, own in worths.items()}

    assert too_strong(spaces((0.25, 0.9)), first_chance=0.1) == {"Market"}
    assert not too_strong(spaces((0.25, 0.4)), first_chance=0.1)


@pytest.mark.parametrize(
    ("kinds", "offered", "is_flagged"), [(4, 1, False), (6, 0.4, False), (6, 1, True)]
)
def test_a_whole_kind_of_move_is_too_strong_only_among_many_that_all_may_take(
    kinds, offered, is_flagged
):
    figures = {"offered": Estimate(*[offered] * 3), "at_first_chance": Estimate(1, 1, 1)}
    worths = [Effect(0.02 if kind else 0.4, 0.005, 1000) for kind in range(kinds)]
    rows = [
        CardRow(str(n), 0, figures, one.estimate(), kind=str(n)) for n, one in enumerate(worths)
    ]
    assert beside_likes(rows, [(0, 0)] * kinds, worths, 0.02)[0].too_strong == is_flagged
