"""Figures that are compared come from equally trained players, trained several times over."""

from collections import Counter

import pytest

import evenhand as eh
from evenhand.execution import training
from evenhand.plans.plan import TRAININGS
from strategies.learning.player import variant_digest

OPTIONS = {"game": "protege", "players": ["learned:games=200", "random"], "seed": 1, "games": 100}
NEVER_MET = {"max_turns": 401}


FIRST_PLAYERS = {}


@pytest.fixture(autouse=True)
def further(monkeypatch, tmp_path, request):
    """For each further training: its rules, its seed and its games. The cache starts empty.

    To save time it is only noted, and not carried out, unless the test asks for `real`.
    """
    begun, train = [], training._train
    is_real = "real" in request.fixturenames

    def noting(plan, variant, lesson, dispatcher):
        if not lesson.start:
            if variant.game not in FIRST_PLAYERS:
                FIRST_PLAYERS[variant.game] = train(plan, variant, lesson, dispatcher)
            return FIRST_PLAYERS[variant.game]
        begun.append((variant_digest(variant), lesson.seed, lesson.games))
        return train(plan, variant, lesson, dispatcher) if is_real else lesson.start

    monkeypatch.setattr(training, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(training, "_train", noting)
    return begun


@pytest.fixture
def real():
    """Further training is carried out."""


def assert_equally_trained(further, variants):
    """Each variant had each of the same few lessons once."""
    assert len(set(further)) == len(further) == variants * TRAININGS
    assert list(Counter(lesson[1:] for lesson in further).values()) == [variants] * TRAININGS


def test_a_rule_that_no_game_meets_changes_nothing_whatever_the_jobs(further, real):
    result = eh.compare(**OPTIONS, changes=NEVER_MET, jobs=1)
    assert_equally_trained(further, 2)
    assert (result.table.difference == 0).all()
    assert result._comparison.pairs["player0_win"].base.training.trainings == TRAININGS
    assert eh.compare(**OPTIONS, changes=NEVER_MET, jobs=3).to_dict() == result.to_dict()
    assert len(further) == 2 * TRAININGS


def test_another_seed_repeats_the_training_too(further):
    for seed in (1, 2):
        eh.compare(**OPTIONS | {"seed": seed}, changes=NEVER_MET)
    assert len({seed for _, seed, _ in further}) == 2 * TRAININGS


def test_nobody_is_trained_further_where_the_rules_stay_the_same(further):
    eh.compare(**OPTIONS, changes={"player1.mistakes": 0.5})
    assert not further


def test_todays_point_of_a_sweep_is_trained_as_the_others_are(further):
    today = eh.run("protege", "random", games=2).to_dict()["rules"]["max_turns"]
    first, second = eh.sweep(**OPTIONS, vary={"max_turns": [today, 401]}).to_dict()["points"]
    assert first["figures"] == second["figures"]
    assert_equally_trained(further, 2)


def test_a_broken_comparison_goes_on_to_the_same_result(further, monkeypatch, tmp_path):
    whole = eh.compare(**OPTIONS, changes=NEVER_MET)
    player_for, asked = training.player_for, []

    def breaking(plan, lesson, dispatcher):
        asked.extend(plan.trainings if len(plan.trainings) == 1 else ())
        if asked[-1:] == [3] and 4 not in asked and "broken" not in asked:
            asked.append("broken")
            raise KeyboardInterrupt
        return player_for(plan, lesson, dispatcher)

    monkeypatch.setattr(training, "player_for", breaking)
    with pytest.raises(KeyboardInterrupt):
        eh.compare(**OPTIONS, changes=NEVER_MET, jobs=1, out=tmp_path / "out")
    resumed = eh.compare(**OPTIONS, changes=NEVER_MET, jobs=1, out=tmp_path / "out")
    assert set(asked[asked.index("broken") + 1 :]) == {3, 4}
    assert resumed.to_dict() == whole.to_dict() == eh.load(tmp_path / "out").to_dict()


def test_tune_measures_its_winner_with_trainings_that_did_not_choose_it(further):
    result = eh.tune(**OPTIONS, vary={"max_turns": [401, 402]}, aim={"turns": 5})
    assert_equally_trained(further[:-TRAININGS], 2)
    assert not {seed for _, seed, _ in further[:-TRAININGS]} & {
        seed for _, seed, _ in further[-TRAININGS:]
    }
    assert result._tuning.best.tally.ratios["turns"].training.trainings == TRAININGS


def test_explore_ends_with_equally_trained_players(further):
    explorer = eh.explore(**OPTIONS, vary={"max_turns": [401]})
    explorer.sliders["max_turns"].value = 401
    assert explorer.wait(300)
    assert (explorer.table.difference == 0).all()
    assert len(set(further)) == 2 * TRAININGS


def test_todays_price_is_tried_with_as_much_training_as_the_others(further):
    found = eh.cards(**OPTIONS, price="amount", only="Add 5").to_dict()
    (curve,) = (card["curve"] for card in found["cards"] if card["name"] == "Add 5")
    assert_equally_trained(further, sum(point["value"]["value"] is not None for point in curve))


def test_a_copy_more_is_set_against_an_equally_trained_deck(further):
    eh.cards(**OPTIONS | {"game": "kuhn"}, experiments=True, only="King")
    assert_equally_trained(further, 3)
