"""Known answers for card strength, and silence where there is nothing to find."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evenhand as eh

BAZAAR = str(Path(__file__).with_name("bazaar.py"))


def weigh(game=BAZAAR, **options):
    options = {"players": "random", "games": 20_000, "seed": 1} | options
    return eh.cards(game, **options).table.set_index("name")


def assert_near(row, figure, truth):
    """Within four standard errors."""
    assert abs(row[figure] - truth) <= row[f"{figure}_high"] - row[f"{figure}_low"], row[figure]


def protege_with(*cards):
    extra = pd.DataFrame(cards, columns=["name", "count", "effect", "amount"])
    return pd.concat([eh.deck("protege").table, extra])


def test_the_king_in_kuhn_is_worth_15_in_56():
    table = weigh("kuhn", games=400_000)
    for name, truth in {"King": 15 / 56, "Queen": 0, "Jack": -15 / 56}.items():
        assert_near(table.loc[name], "draw_value", truth)
    assert table.draw_value_high.King - table.draw_value_low.King < 0.004
    assert list(table.flag) == ["strong", None, "weak"]
    assert_near(table.loc["King"], "win_when_drawn", 13 / 16)
    assert table.play_rate.isna().all()  # Nothing is ever played, so nothing is dead.


def test_two_names_for_one_card_get_the_same_value():
    table = weigh("protege", deck=protege_with(("Twin", 2, "smith", 1)))
    twin, smith = table.loc["Twin"], table.loc["Agent Smith"]
    assert max(twin.draw_value_low, smith.draw_value_low) > 0.05
    assert max(twin.draw_value_low, smith.draw_value_low) < min(
        twin.draw_value_high, smith.draw_value_high
    )


def test_a_planted_card_comes_first_a_blank_is_not_strong_and_an_unplayable_one_is_dead():
    planted = [("Planted", 1, "smith", 5), ("Blank", 2, "blank", None), ("Huge", 1, "add", 21)]
    table = weigh("protege", deck=protege_with(*planted))
    assert (table.index[0], table.flag.iloc[0]) == ("Planted", "strong")
    assert table.draw_value_high.Blank < 0
    assert table.flag.Blank != "strong"
    assert (table.flag.Huge, table.play_rate.Huge) == ("dead", 0)


def test_the_win_rate_when_played_slanders_a_cure_and_the_report_says_so():
    result = eh.cards("protege", "random", games=20_000, seed=1)
    debug = result.table.set_index("name").loc["Debug"]
    assert debug.win_when_played_high < 0.48
    assert -0.01 < debug.draw_value_low < debug.draw_value_high < 0.02
    assert "Debug looks worse than it is" in repr(result)


@pytest.mark.parametrize(("names", "seeds", "games"), [(60, 10, 4000), (600, 1, 60_000)])
def test_where_results_ignore_the_cards_one_interval_in_twenty_misses_zero(names, seeds, games):
    deck = [{"name": f"Coin {n}", "count": 1, "coins": n, "deck": "gold"} for n in range(names)]
    deck.append({"name": "Pearl", "count": 2, "coins": 0, "deck": "gems"})
    options = {"deck": deck, "rules": {"by_dice": True}, "games": games, "margin": 0}
    table = pd.concat(weigh(seed=seed, **options).drop("Pearl") for seed in range(seeds))
    misses = (table.draw_value_low > 0) | (table.draw_value_high < 0)
    assert 0.025 < misses.mean() < 0.08
    assert table.flag.notna().sum() <= 2  # Thirty would be, with no correction.


def test_a_card_beyond_zero_but_within_the_margin_is_not_flagged():
    table = weigh("kuhn", margin=0.3)
    assert table.draw_value_low.King > 0.2
    assert table.flag.isna().all()


@pytest.mark.parametrize("rules", [{}, {"team_size": 2}, {"team_size": 4, "goal": 12}])
def test_each_deck_is_centred_on_its_own_average_card_whatever_the_sides(rules):
    # So many copies that one draw hardly changes a teammate's chances.
    deck = eh.deck(BAZAAR).table.assign(count=lambda cards: 50 * cards["count"])
    table = weigh(seats=4, rules=rules, deck=deck, group=False)
    # Gold is spent half of the time, and its average card could bring 3 coins. A gem brings 1.
    worth = {"Penny": -1, "Groat": 0, "Crown": 2.5, "Bent coin": -1.5, "Pearl": 3, "Glass": -1}
    for name, coins in worth.items():
        assert_near(table.loc[name], "draw_score", coins)
    assert table.flag.Pearl == table.flag.Crown == "strong"
    assert table.flag["Bent coin"] == "dead"
    assert_near(table.loc["Crown"], "play_rate", 0.5)
    assert_near(table.loc["Crown"], "turns_held", 2.5)
    assert np.isnan(table.play_rate.Pearl)
    assert np.isnan(table.draw_value.Grail)  # Never drawn.


def test_names_fitted_alone_get_the_same_values():
    deck = [{"name": f"Coin {n}", "count": 1, "coins": 0, "deck": "gold"} for n in range(300)]
    deck += [{"name": "Crown", "count": 300, "coins": 8, "deck": "gold"}]
    deck += [{"name": "Pearl", "count": 2, "coins": 0, "deck": "gems"}]
    assert_near(weigh(deck=deck).loc["Crown"], "draw_score", 2)


def test_a_group_is_worth_its_average_card():
    table = weigh()
    assert "Penny" not in table.index
    assert (table["count"].copper, table.group.copper) == (8, "metal")
    assert_near(table.loc["copper"], "draw_score", -0.75)


@pytest.mark.parametrize(("goal", "measure"), [(0, "score"), (6, "win"), (100, "score")])
def test_a_team_that_always_or_never_wins_is_judged_by_its_score(goal, measure):
    rules = {"team_size": 2, "goal": goal}
    told = eh.cards(BAZAAR, "random", games=5000, seed=1, rules=rules).to_dict()
    pearl = next(card for card in told["cards"] if card["name"] == "Pearl")
    assert told["measure"] == measure
    assert pearl["draw_value"] == pearl[f"draw_{measure}"]
    assert pearl["draw_win"]["low"] < pearl["draw_win"]["high"]
    assert pearl["flag"] == "strong"


def test_an_unfinished_game_is_an_even_share_and_has_no_win_rate():
    result = eh.cards(BAZAAR, "random", games=2000, seed=1, rules={"max_turns": 1})
    assert (result.table.draw_value.dropna().abs() < 1e-9).all()
    assert result.table.win_when_drawn.isna().all()
    assert "100% of games were cut off" in repr(result)


def test_a_bought_card_has_no_draw_value_and_is_judged_by_barring_it():
    result = eh.cards(BAZAAR, "random", games=8000, seed=1, rules={"shopping": True})
    table = result.table.set_index("name")
    assert list(table.index[table.bought]) == ["Grail", "Boot"]
    assert table.draw_value[table.bought].isna().all()
    assert table.barred_high.Grail < -0.1 < 0.1 < table.barred_low.Boot
    assert (table.flag.Grail, table.flag.Boot) == ("strong", "weak")
    assert table.barred[~table.bought].isna().all()


def test_a_drafted_card_is_judged_by_barring_it_though_it_was_first_dealt():
    table = weigh(games=4000, rules={"draft": True}, group=False)
    assert set(table.index[table.bought]) == {"Penny", "Groat", "Crown", "Bent coin"}
    assert (table.flag.Crown, table.flag.Penny) == ("strong", "weak")
    assert table.draw_value_low.Pearl > 0


def test_a_barred_seat_may_still_discard_the_card():
    table = weigh(experiments=True, group=False)
    # Were dropping barred too, it would be left with both moves, and nothing would change.
    assert table.barred_high.Crown < -0.03
    assert np.isnan(table.barred["Bent coin"])


def test_a_copy_more_or_fewer_is_the_difference_between_two_runs_on_the_same_deals():
    table = weigh("protege", games=1000, experiments=True)

    def figures(copies):
        run = eh.run("protege", "random", games=1000, seed=1, rules={"Worm.count": copies})
        return run.table.set_index("figure").value

    for kind, copies in (("one_more", 4), ("one_fewer", 2)):
        change = figures(copies) - figures(3)
        assert table[kind].Worm == pytest.approx(change.seat0_win)
        assert table[f"{kind}_turns"].Worm == pytest.approx(change.turns)
    assert table.barred.idxmin() == "Agent Smith"


def test_a_change_that_breaks_the_game_is_null_with_its_reason():
    told = eh.cards(BAZAAR, "random", games=500, seed=1, experiments=True).to_dict()
    pearl = next(card for card in told["cards"] if card["name"] == "Pearl")
    assert pearl["one_fewer"] is None
    assert "two pearls" in pearl["reasons"]["one_fewer"]
    assert pearl["one_more"]["low"] < pearl["one_more"]["high"]
