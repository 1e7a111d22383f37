"""Values where seats have decks of their own or buy their cards, and the flags."""

import numpy as np
import pandas as pd
import pytest
from forge import DECK, GAME, card

import evenhand as eh
from reports.stats.cards import luck

RED = {"Flint": 1, "Tinder": 1, "Axe": 4, "Rag": 0, "Bread": 2}  # On average 1.6.
BLUE = {"Lance": 6, "Mace": 4, "Shield": 5, "Bread": 2}  # On average 4.4.
# So many copies that a draw hardly changes what is left to draw.
LARGE = [row | {"count": 10 * row["count"]} for row in DECK]


def weigh(players="keen", games=6000, **options):
    return eh.cards(GAME, players, games=games, seed=1, **options)


def assert_near(row, figure, truth):
    """Within four standard errors."""
    assert abs(row[figure] - truth) <= row[f"{figure}_high"] - row[f"{figure}_low"] + 1e-6


@pytest.mark.parametrize("joint", [True, False])
def test_a_card_is_compared_with_its_own_deck(joint, monkeypatch):
    monkeypatch.setattr(luck, "MOST_JOINT_NAMES", 256 * joint)
    table = weigh(deck=LARGE).table.set_index("name")
    for name, points in {"Axe": 2.4, "Rag": -1.6, "Lance": 1.6, "Mace": -0.4}.items():
        assert table.draw_score[name] == pytest.approx(points, abs=0.3)
    assert table.flag.Axe == table.flag.Lance == "strong"
    assert table.play_rate.eq(1).all()
    assert "bought" not in table


def test_by_gives_a_shared_card_its_value_in_each_deck():
    result = weigh(by="faction", deck=LARGE)
    table = result.by.set_index(["label", "name"])
    for faction, deck, mean in (("red", RED, 1.6), ("blue", BLUE, 4.4)):
        assert set(table.loc[faction].index) == set(deck)
        for name, points in deck.items():
            assert_near(table.loc[faction, name], "draw_score", points - mean)
    assert (
        table.win_when_drawn_high["red", "Bread"]
        < 0.4
        < 0.6
        < table.win_when_drawn["blue", "Bread"]
    )
    told = result.to_dict()
    assert list(told["by"]) == ["red", "blue"]
    assert told["by"]["red"][0].keys() == told["cards"][0].keys()
    assert (
        result.plot().get_suptitle().replace("\n", " ")
        == "Axe is the strongest card for red, Lance for blue"
    )


@pytest.mark.parametrize("shop", ["pile", "box", "counters"])
def test_a_bought_card_is_valued_where_it_is_on_offer(shop):
    deck = [*DECK, card("Crown", "any", 100, sale=3), card("Myth", "any", 100, sale=0)]
    result = weigh(deck=deck, rules={"shop": shop})
    table = result.table.set_index("name")
    assert table.bought.all()
    # Both seats buy it and then have even chances, so a seat that may not loses a half.
    assert_near(table.loc["Crown"], "value", 0.5)
    assert_near(table.loc["Crown"], "offered", 0.03)
    assert table["flags"].Crown == "strong, seldom offered"
    assert (table.flag.Rag, table.flag.Myth) == ("never taken", "seldom offered")
    assert table.value[["Rag", "Myth"]].isna().all()
    assert table.flag.Lance == "strong"
    assert "Never taken by these players" in " ".join(repr(result).split())


def test_a_card_that_scores_by_being_held_is_not_dead():
    deck = [*DECK, card("Deed", "any", 0, kept=1), card("Anvil", "any", 0, kept=-1)]
    table = weigh(deck=deck).table.set_index("name")
    assert table.play_rate.Deed == table.play_rate.Anvil == 0
    assert (table.flag.Deed, table.flag.Anvil) == ("weak", "dead")


def test_a_card_whose_play_gains_nothing_is_no_better_than_a_blank_and_no_figure_is_made_up():
    result = weigh(experiments=True, only=["rag", "Flint"])
    cards = {card["name"]: card for card in result.to_dict()["cards"]}
    assert (cards["Rag"]["flag"], cards["Flint"]["flag"]) == ("no better than a blank", None)
    assert cards["Rag"]["barred"] is None
    assert "changed nothing in any" in cards["Rag"]["reasons"]["barred"]
    assert "changed nothing in any" in " ".join(repr(result).split())
    assert cards["Flint"]["barred"]["high"] < 0
    assert cards["Axe"]["barred"] is None


def test_a_card_that_must_be_played_in_the_end_is_no_blank_and_a_copy_more_is_for_one_seat():
    from library_game import GAME as LIBRARY

    lists = {"mine": {"Lich": 1, "Ghoul": 1}, "yours": {"Lich": 1, "Ghoul": 1}}
    result = eh.cards(LIBRARY, "random", games=400, seed=1, lists=lists, experiments=True)
    table = result.table.set_index("name")
    assert "no better than a blank" not in list(table.flag)
    assert table.one_more_low.Lich > 0 > table.one_more_high.Ghoul
    assert np.isnan(table.one_more.Monk)


def test_the_figures_are_the_same_whatever_the_jobs_and_the_batches(monkeypatch):
    def tables(jobs):
        result = weigh("random", 3000, rules={"shop": "pile"}, by="faction", pairs=True, jobs=jobs)
        return result.by, result.pairs

    first = tables(1)
    monkeypatch.setattr("evenhand.studies.choices.arrays.MOST_BATCH_GAMES", 1111)
    for one, other in zip(first, tables(2), strict=True):
        pd.testing.assert_frame_equal(one, other, atol=1e-8)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"by": "fraction"}, "Unknown label 'fraction'. Did you mean 'faction'"),
        ({"price": "cots"}, "Unknown column 'cots'. Did you mean 'cost'"),
        ({"price": "faction"}, "not a number.*power, cost"),
        ({"price": "count"}, "copies of a card"),
        ({"only": "Ax"}, "Unknown card 'Ax'. Did you mean 'Axe'"),
    ],
)
def test_an_unknown_name_is_refused_before_play(options, said, monkeypatch):
    monkeypatch.setattr("evenhand.execution.runner.Runner.program", None)
    with pytest.raises(eh.InputError, match=said):
        weigh(**options)
