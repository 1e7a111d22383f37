"""Break-even prices and combinations against known answers, and silence where there are none."""

from types import SimpleNamespace

import numpy as np
import pytest
from forge import DECK, GAME, card

import evenhand as eh
from evenhand.studies.cards import prices
from evenhand.studies.choices import pairs
from reports.stats.cards.pairs import Confirmation, Pair, judged, measure_pairs
from reports.stats.cards.strength import Effect
from reports.stats.estimates import Estimate


def weigh(players="keen", games=6000, seed=1, **options):
    return eh.cards(GAME, players, games=games, seed=seed, **options)


def assert_covers(row, truth, slack=0.25):
    assert row.break_even_low - slack <= truth <= row.break_even_high + slack
    assert row.break_even == pytest.approx(truth, abs=0.5)


def test_a_drawn_card_breaks_even_where_it_equals_the_rest_of_its_deck():
    result = weigh(price="cost")
    table = result.table.set_index("name")
    # Its power, less what the other cards of its deck give on average.
    for name, truth in {"Axe": 5, "Flint": 1.25, "Lance": 9 - 26 / 7, "Shield": 1.75}.items():
        assert_covers(table.loc[name], truth)
    assert result.plot().get_suptitle().startswith("Axe has cost 2, but breaks even at")
    assert "Axe" in [text.get_text() for text in result.plot().axes[0].texts]


def test_cards_whose_prices_change_together_get_the_prices_that_they_would_alone():
    deck = [card(f"Card {n}", "any", 6 + n % 7, 4, copies=1) for n in range(14)]
    table = weigh(deck=deck, price="cost", rules={"die": 30}, games=20_000).table
    table = table.set_index("name").loc[[row["name"] for row in deck]]
    powers = np.array([row["power"] for row in deck])
    truths = powers - ((powers - 4).sum() - (powers - 4)) / 13
    assert np.abs(table.break_even - truths).mean() < 0.25
    assert ((table.break_even_low < truths) & (truths < table.break_even_high)).sum() >= 11


@pytest.mark.parametrize(("errors_out", "named"), [(2.3, []), (4, ["Axe"])])
def test_a_price_is_only_called_wrong_after_allowing_for_the_number_of_cards(
    errors_out, named, monkeypatch
):
    """Axe's value, half a step above today's price, is so many standard errors above zero."""

    def value(search, records, name):
        card = search._number[name]
        rise = records.plan.variant.rules.cards[card].cost - search._today(name)
        return Effect(0.01 * (errors_out + 0.5) * (name == "Axe") - 0.01 * rise, 0.01, 100)

    monkeypatch.setattr(prices, "Records", lambda runner, plan, deals: SimpleNamespace(plan=plan))
    monkeypatch.setattr(prices.CardPrices, "_draw_value", value)
    monkeypatch.setattr(prices, "ALONE_UP_TO", 100)
    monkeypatch.setattr(
        prices.CardPrices,
        "_one_at_a_time",
        lambda search, names, records: [value(search, records, names[0])],
    )
    found = weigh(price="cost", games=200)._found
    assert [row.name for row in found.rows if abs(row.mispricing) > 0.5] == ["Axe"]
    assert [row.name for row in found.mispriced] == named


def test_a_column_in_which_more_is_better_works_too():
    assert_covers(weigh(price="power", only="Axe").table.set_index("name").loc["Axe"], 3)


def test_a_card_that_no_price_evens_out_says_so():
    result = weigh(deck=[*DECK, card("Bomb", "any", 60, 5)], price="cost", only="Bomb", games=1000)
    bomb = result.to_dict()["cards"][0]
    assert bomb["break_even"] is None
    assert bomb["reasons"]["break_even"] == "It is above the average at every cost from 5 to 12."


def test_a_bought_card_breaks_even_where_barring_it_stops_hurting():
    deck = [card("Axe", "any", 6, 2), card("Rag", "any", 2, 5), card("Dust", "any", 0, 1)]
    result = weigh(deck=deck, price="cost", rules={"shop": "counters"}, games=1500)
    table = result.table.set_index("name")
    assert table.break_even[["Axe", "Rag"]].tolist() == [6, 2]
    assert table.break_even_low[["Axe", "Rag"]].tolist() == [5, 1]
    assert np.isnan(table.break_even.Dust)
    assert "no longer take Axe" in " ".join(repr(result).split())


def confirmed(result):
    return [set(pair["cards"]) for pair in result.to_dict()["pairs"] if pair["confirmed"]]


def test_a_planted_pair_is_found_and_no_other():
    result = weigh(pairs=True, rules={"combo": 12}, games=12_000)
    assert confirmed(result) == [{"Flint", "Tinder"}]
    assert result.pairs.synergy.is_monotonic_decreasing
    assert "Flint and Tinder combine" in result.plot().get_suptitle()


def test_a_pair_of_bought_cards_is_found_though_the_players_never_buy_either():
    deck = [card("Flint", "any", 1, 2), card("Tinder", "any", 1, 2), *DECK[2:]]
    result = weigh(deck=deck, pairs=True, rules={"combo": 20, "shop": "box"})
    assert result.table.set_index("name").flag.Flint == "never taken"
    assert confirmed(result) == [{"Flint", "Tinder"}]


@pytest.mark.parametrize(("alone", "is_confirmed"), [(0, True), (0.2, False)])
def test_a_staple_combines_only_if_it_is_worthless_without_the_other(alone, is_confirmed):
    rng = np.random.default_rng(1)
    blocks = []
    for has in rng.random((20, 500, 2)) < 0.5:
        wins = 1.0 * (rng.random(500) < 0.2 + alone * has[:, 0] + 0.5 * has.all(axis=1))
        blocks.append(Confirmation.of(has - 0.5, [(0, 1)], wins, 0 * wins, np.ones(500)))
    measured = [(Pair(("Silver", "Witch"), Estimate()), *measure_pairs(blocks, [(0, 1)]))]
    assert judged(measured, 0.02)[0].confirmed
    assert judged(measured, 0.02, {"Silver"})[0].confirmed == is_confirmed


@pytest.mark.parametrize("rules", [{"die": 1}, {"die": 12}, {"shop": "pile"}])
def test_no_pair_is_confirmed_where_cards_only_add_up(rules):
    # The weak faction needs both of its giants to win, yet they do not combine.
    deck = [card("Flint", "red", 9, copies=1), card("Tinder", "red", 9, copies=1), *DECK[2:]]
    result = weigh(deck=deck, pairs=True, rules=rules, games=40_000 if "die" in rules else 6000)
    assert len(result.pairs)
    assert confirmed(result) == []


def test_cards_that_no_seat_ever_has_together_are_no_pair():
    result = eh.cards("kuhn", "random", games=20_000, seed=1, pairs=True)
    assert result.to_dict()["pairs"] == []
    assert "none came together" in " ".join(repr(result).split())


def test_past_the_limit_only_the_likeliest_cards_are_screened(monkeypatch):
    monkeypatch.setattr(pairs, "MOST_SCREENED", 6)
    deck = [card("Flint", "any", 0), card("Tinder", "any", 0)]
    deck += [card(f"Card {n}", "any", 0, copies=1) for n in range(10)]
    result = weigh(deck=deck, pairs=True, rules={"combo": 12})
    assert confirmed(result) == [{"Flint", "Tinder"}]
    assert "among 6 cards" in " ".join(repr(result).split())


@pytest.mark.parametrize(("together", "is_confirmed"), [(0, False), (1.5, True)])
def test_without_a_score_a_pair_must_do_more_than_add_up_in_log_odds(together, is_confirmed):
    rng, blocks = np.random.default_rng(1), []
    for _ in range(50):
        has = rng.random((1000, 2)) < 0.5
        chance = 1 / (1 + np.exp(3 - 1.2 * has.sum(axis=1) - together * has.all(axis=1)))
        wins = (rng.random(1000) < chance).astype(float)
        blocks.append(Confirmation.of(has - 0.5, [(0, 1)], wins, 0 * wins, np.ones(1000)))
    named = Pair(("A", "B"), Estimate())
    (pair,) = judged([(named, *measure_pairs(blocks, [(0, 1)]))], 0.02)
    truths = 1 / (1 + np.exp([3, 1.8, 1.8, 0.6 - together]))
    assert [win.value for win in pair.wins] == pytest.approx(truths, abs=0.015)
    assert pair.synergy.low > 0.08
    assert pair.confirmed == is_confirmed
