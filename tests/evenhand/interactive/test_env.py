import runpy

import numpy as np
import pytest
from every_game import EXAMPLES, GAMES
from pettingzoo.test import api_test, seed_test

import evenhand as eh

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@pytest.fixture
def short_survey(monkeypatch):
    """So that most games can run as Python, and meet moves that have no action of their own."""
    monkeypatch.setattr("evenhand.interactive.env.environment.SURVEY_GAMES", 1)


@pytest.mark.parametrize("name", GAMES)
def test_every_game_passes_pettingzoos_own_tests(name, short_survey):
    made = eh.env(GAMES[name], seed=1, interpreted=True), eh.env(GAMES[name], interpreted=True)
    api_test(made[0], num_cycles=10)
    seed_test(iter(made).__next__, num_cycles=10)


@pytest.fixture(scope="module")
def noughts():
    return eh.env("tic-tac-toe", seed=1, render_mode="ansi")


def test_an_action_always_means_the_same_move_and_a_win_is_rewarded(noughts):
    noughts.reset()
    assert [move.target for move in noughts.actions] == list(range(9))
    for square in (0, 3, 1, 4):
        noughts.step(square)
    assert list(np.flatnonzero(noughts.last()[0]["action_mask"])) == [2, 5, 6, 7, 8]
    assert "2. " in noughts.render()
    with pytest.raises(eh.InputError, match="mask of seat_0"):
        noughts.step(3)
    noughts.step(2)
    assert (noughts.rewards, all(noughts.terminations.values())) == (
        {"seat_0": 1, "seat_1": -1},
        True,
    )


def test_it_deals_what_start_deals_and_shows_no_secret(short_survey):
    env, seen = eh.env("kuhn", interpreted=True), {}
    env.reset(seed=4)
    for index in range(30):
        card = next(iter(eh.start("kuhn", seed=4, index=index).view(0).seats[0].hand))
        seen.setdefault(card, set()).add(env.observe("seat_0")["observation"].tobytes())
        env.reset()
    assert [len(observations) for observations in seen.values()] == [1, 1, 1]
    assert len(set.union(*seen.values())) == 3


def test_an_outside_policy_learns_and_comes_back_as_a_player(noughts):
    example = runpy.run_path(str(EXAMPLES / "outside_policy.py"))
    noughts.reset(seed=1)
    player = example["as_player"](noughts, example["train"](noughts, 2000))
    told = eh.run("tic-tac-toe", [player, "random"], games=1000, seed=1, jobs=1).to_dict()
    assert told["players"][0]["win"]["low"] > 0.65


def test_without_pettingzoo_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr("evenhand.interactive.env.find_spec", lambda name: None)
    with pytest.raises(eh.InputError, match=r"pip install .*\[pettingzoo\]"):
        eh.env("kuhn")
