"""`build` finds a planted best deck, and writes a list that other studies read."""

import numpy as np
import pytest
from library_game import CARDS, GAME

import evenhand as eh
from reports.stats.cards.building import DeckSearch

ODD = [
    {"name": "=Giant, 2", "count": 1, "power": 6, "faction": "sun"},
    {"name": "007", "count": 1, "power": 5, "faction": "sun"},
]
DECK = [{key: card[key] for key in ODD[0]} for card in CARDS] + ODD


def build(**options):
    return eh.build(GAME, "random", **{"games": 20_000, "seed": 1, "deck": DECK} | options)


def test_the_planted_best_deck_is_found_and_any_study_reads_its_list(tmp_path):
    result = build(size=5, max_copies=2, out=tmp_path)
    told = result.to_dict()
    assert result.counts == {"=Giant, 2": 2, "007": 2, "Lich": 1}
    assert told["gain"]["low"] > 0
    assert {"=Giant, 2", "007"} <= set(told["wanted"])
    assert {"Ghoul", "Monk"} <= set(told["unwanted"])
    assert "Spark" not in list(result.cards.name)  # A token.
    assert eh.load(tmp_path).to_dict() == told
    # Of two lists, each has half of its games in the new list's place against itself.
    own = {one["entrant"]: one["win"]["value"] for one in told["field"]}
    baseline = told["baseline"]
    assert own[baseline["entrant"]] > 0.6
    assert baseline["win"]["value"] == pytest.approx(own[baseline["entrant"]] / 2 + 0.25, abs=0.02)

    again = eh.matchups(GAME, "random", games=2000, seed=2, deck=DECK, lists=tmp_path / "best.csv")
    best = again.table.iloc[0]
    assert best.entrant == "best"
    assert best.win == pytest.approx(told["win"]["value"], abs=0.03)


def test_the_list_keeps_to_the_pool_and_meets_only_the_given_lists():
    result = build(pool="faction=Grave,neutral", lists=["sun"], size=4, max_copies=3, jobs=2)
    assert result.counts == {"Lich": 3, "Guard": 1}
    assert [one["entrant"] for one in result.to_dict()["field"]] == ["sun"]
    same = build(pool={"faction": ["grave", "neutral"]}, lists="sun", size=4, max_copies=3, jobs=1)
    assert same.to_dict()["win"] == result.to_dict()["win"]


def test_a_pool_that_makes_one_deck_and_a_handful_of_games_give_no_verdict(tmp_path):
    result = build(pool=["Lich", "Monk"], size=4, max_copies=2, games=1, out=tmp_path)
    assert result.counts == {"Lich": 2, "Monk": 2}
    assert result.cards.verdict.isna().all()


def test_the_search_finds_two_cards_that_are_only_good_together():
    rng, search = np.random.default_rng(1), DeckSearch(24, 12, 3, seed=1)
    alone = np.array([-0.01, -0.01, 0.02, 0.02] + [0] * 20)
    for _ in range(10):
        lists = search.draw(100)
        chances = 0.3 + lists @ alone + 0.04 * lists[:, 0] * lists[:, 1]
        search.learn(lists, np.full(100, 200.0), rng.binomial(200, chances) / 200)
    assert search.finalists(4)[0][:4] == (3, 3, 3, 3)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"size": 20, "max_copies": 3}, "No deck of 20 cards can be built: the pool has 6 cards"),
        ({"size": 0}, "size"),
        ({"max_copies": "many"}, "max_copies"),
        ({"pool": "fraction=sun"}, "Unknown column 'fraction'. Did you mean 'faction'"),
        ({"pool": "faction=son"}, "Unknown faction 'son'. Did you mean 'sun'"),
        ({"pool": ["Litch"]}, "Unknown card 'Litch'"),
        ({"pool": ["faction=sun", "power=1"]}, "the pool has 0 cards"),
        ({"pool": 3}, "pool"),
    ],
)
def test_an_impossible_deck_is_refused_before_play(options, said, monkeypatch):
    monkeypatch.setattr("evenhand.execution.runner.Runner.program", None)
    with pytest.raises(eh.InputError, match=said):
        build(**options)


@pytest.mark.parametrize(("game", "said"), [("pig", "has no cards"), ("kuhn", "eh.OwnDeck")])
def test_a_game_without_decks_of_its_own_says_what_it_needs(game, said):
    with pytest.raises(eh.InputError, match=said):
        eh.build(game)
