"""In a deck-builder, being barred from money or points is ruinous, and that is no finding."""

import made_up

from reports.review.evidence import CardValues, CommandLine, Evidence
from reports.review.findings import cards
from reports.stats.cards.pairs import Pair
from reports.stats.cards.strength import CardRow, Strengths
from reports.stats.estimates import Estimate


def around(value):
    return Estimate(value, value - 0.01, value + 0.01)


def findings(*more):
    """Each card is a name, a cost, coins, points, a text, and what barring it costs."""
    shop = [
        ("Province", 8, 0, 6, "", 0.49),
        ("Silver", 3, 2, 0, "", 0.48),
        ("Witch", 5, 0, 0, "curse", 0.4),
        ("Gold", 6, 3, 0, "", 0.25),
        ("Duchy", 5, 0, 3, "", 0.2),
        *more,
        ("Copper", 0, 1, 0, "", 0.1),
        ("Estate", 2, 0, 1, "", -0.1),
    ]
    deck = [
        dict(zip(("name", "cost", "coins", "points", "text"), card, strict=False)) for card in shop
    ]
    rows = [
        CardRow(
            name,
            10,
            {},
            around(worth) if worth else Estimate(),
            "strong" if worth > 0 else "weak" if worth else "never taken",
            bought=True,
            scores_owned=bool(points),
            starting=name in ("Copper", "Estate"),
        )
        for name, _, _, points, _, worth in shop
    ]
    pairs = [Pair(("Gold", "Province"), around(0.5), confirmed=True)]
    found = Strengths(rows, 1000, "", "win", 0.02, around(0.5), 0, True, 1000, pairs=pairs)
    values = CardValues(found, CommandLine(""), price_column="cost")
    evidence = Evidence(made_up.setting(deck=deck), cards=values)
    return {one.cards: one.severity for one in cards.find(evidence)}


def test_only_the_card_that_is_not_basic_is_named():
    assert findings() == {("Witch",): "high"}


def test_money_that_matches_a_dearer_card_is_named():
    assert findings(("Platinum", 4, 3, 0, "", 0.45))[("Platinum",)] == "high"


def test_a_card_that_dearer_ones_outdo_is_only_worth_knowing():
    assert findings(("Smithy", 4, 0, 0, "draw", 0.1))[("Smithy",)] == "low"


def test_a_cheap_card_that_leaves_most_dearer_ones_untaken_is_too_strong():
    untaken = [("Village", 3, 0, 0, "actions", 0), ("Smithy", 4, 0, 0, "draw", 0)]
    assert findings(("Market", 2, 0, 0, "buys", 0.1), *untaken)[("Market",)] == "medium"
