"""Figures that are compared come from equally trained players, trained several times over."""

import threading
from collections import Counter

import pytest

import evenhand as eh
from evenhand.execution import training
from evenhand.execution.runner import Runner
from evenhand.plans.plan import TRAININGS, make_plan
from strategies.catalog import bot_for
from strategies.learning.lessons import Lesson
from strategies.learning.player import variant_digest
from strategies.learning.saving import read_player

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

    def noting(task, dispatcher):
        variant, lesson = task.variant, task.lesson
        if not lesson.start:
            if variant.game not in FIRST_PLAYERS:
                FIRST_PLAYERS[variant.game] = train(task, dispatcher)
            return FIRST_PLAYERS[variant.game]
        begun.append((variant_digest(variant), lesson.seed, lesson.games))
        return train(task, dispatcher) if is_real else lesson.start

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
    options = OPTIONS | {"changes": NEVER_MET, "jobs": 1}
    whole, train = eh.compare(**options), training._train
    all_trainings = further.copy()
    further.clear()

    def breaking(task, dispatcher):
        if len(further) == 3:
            raise KeyboardInterrupt
        return train(task, dispatcher)

    monkeypatch.setattr(training, "cache_folder", lambda: tmp_path / "another cache")
    monkeypatch.setattr(training, "_train", breaking)
    with pytest.raises(KeyboardInterrupt):
        eh.compare(**options, out=tmp_path / "out")
    monkeypatch.setattr(training, "_train", train)
    resumed = eh.compare(**options, out=tmp_path / "out")
    assert further == all_trainings
    assert resumed.to_dict() == whole.to_dict() == eh.load(tmp_path / "out").to_dict()


def test_trainings_run_side_by_side_and_give_the_same_players(real, monkeypatch, tmp_path):
    def players(jobs):
        folder = tmp_path / str(jobs)
        monkeypatch.setattr(training, "cache_folder", lambda: folder)
        eh.sweep(**OPTIONS, vary={"max_turns": [401]}, jobs=jobs)
        return {file.name: read_player(file).digest for file in folder.rglob("*.npz")}

    one_by_one, train, cores = players(1), training._train, []
    company = threading.Barrier(2, timeout=60)

    def in_company(task, dispatcher):
        cores.append(dispatcher.jobs)
        if dispatcher.jobs == 1:
            company.wait()
        return train(task, dispatcher)

    monkeypatch.setattr(training, "_train", in_company)
    assert players(2) == one_by_one
    assert len(set(one_by_one.values())) == 1 + TRAININGS
    assert sorted(cores) == [1, 1, 1, 1, 2, 2]  # The first training, and the odd one out.


def test_no_player_is_trained_twice_for_want_of_a_cache(further, monkeypatch):
    monkeypatch.setattr(training, "keep", lambda path, content: None)
    monkeypatch.setattr(training, "MOST_HELD", 2)
    eh.sweep(**OPTIONS, vary={"max_turns": [401]}, jobs=2)
    assert_equally_trained(further, 1)


def test_a_fault_in_training_names_its_own_point(further, monkeypatch):
    train = training._train

    def failing(task, dispatcher):
        if task.variant.values["max_turns"] == 402:
            raise eh.PlayError("It broke.")
        return train(task, dispatcher)

    monkeypatch.setattr(training, "_train", failing)
    with pytest.raises(eh.PlayError, match="max_turns=402"):
        eh.sweep(**OPTIONS, vary={"max_turns": [401, 402]}, jobs=2)


def test_each_rival_has_a_player_of_its_own_in_the_cache():
    plan = make_plan("pig", "random")
    names = ["random", "random:mistakes=0.5", "hold", "hold:at=5", "hold:skill=0.5"]
    lessons = [Lesson(), *(Lesson(rival=bot_for(plan.game, name)) for name in names * 2)]
    paths = {training.cache_path(plan.variant, lesson, Runner()) for lesson in lessons}
    assert len(paths) == 1 + len(names)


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
