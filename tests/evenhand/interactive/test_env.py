import copy
import pickle
import runpy
import subprocess
import sys
from enum import IntEnum
from typing import Annotated

import numpy as np
import pytest
from every_game import EXAMPLES, GAMES
from pettingzoo.test import api_test, seed_test

import evenhand as eh

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@pytest.fixture
def short_survey(monkeypatch):
    """So that most games can run as Python, and meet moves that have no action of their own."""
    monkeypatch.setattr("evenhand.interactive.env.session.SURVEY_GAMES", 1)


@pytest.mark.parametrize("name", GAMES)
def test_every_game_passes_pettingzoos_own_tests(name, short_survey):
    env = eh.env(GAMES[name], seed=1, interpreted=True)
    made = env, copy.deepcopy(env)
    api_test(env, num_cycles=10)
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


Kind = IntEnum("Kind", "WAIT GIVE_UP BID")
End = IntEnum("End", "DONE")


class Rules(eh.GameRules):
    cards: eh.Shared[eh.GameCard]
    max_turns: int = 60


class State(eh.Table):
    die: int
    rare: eh.Int8
    price: float
    is_open: bool
    calls: Annotated[eh.List[int], 3]
    secret: Annotated[int, eh.Seen.BY_NOBODY]
    coins: eh.Seats[int]
    deck: eh.DrawPile
    row: eh.Pile


async def play(state, rules):
    state.draw(state.deck, state.row)
    while state.begin_turn(0):
        # Random games give up long before there are bids to make.
        move = await state.choose(
            0,
            Kind.WAIT,
            Kind.GIVE_UP,
            (eh.Move(Kind.BID, amount=n) for n in range(30 * (state.turns == 30))),
        )
        if move.kind == Kind.GIVE_UP:
            state.finish(End.DONE, 1)


GAME = eh.Game(
    name="patience", state=State, rules=Rules, kinds=Kind, ends=End, play=play,
    deck=[{"name": name} for name in "ABCD"],
)  # fmt: skip


def test_every_public_field_is_in_the_observation_though_no_sample_game_changed_it():
    env = eh.env(GAME, seed=1, interpreted=True)
    env.reset()
    state, seen = env._state, [env.observe("seat_0")["observation"].tobytes()]

    def note():
        seen.append(env.observe("seat_0")["observation"].tobytes())

    for name, value in [("die", 5), ("die", 6), ("rare", -3), ("price", 0.5), ("is_open", True)]:
        setattr(state, name, value)
        note()
    for call in (0, 7):
        state.calls.append(call)
        note()
    state.coins[1] = 1000
    note()
    for _ in range(2):
        state.draw(state.deck, state.row)
        note()
    cards = state.row._cards()
    cards[0], cards[1] = cards[1], cards[0]
    note()
    assert len(set(seen)) == len(seen)
    state.secret = 9
    state.shuffle(state.deck)
    note()
    assert seen[-1] == seen[-2]


def wait(env, turns):
    env.reset()
    for _ in range(turns):
        env.step(0)


def test_moves_past_the_spare_actions_are_an_error_that_says_how_to_get_more():
    with pytest.raises(eh.InputError, match=r"26 moves too many.*spare_actions=60"):
        wait(eh.env(GAME, interpreted=True), 29)
    wait(env := eh.env(GAME, interpreted=True, spare_actions=60), 29)
    assert env.last()[0]["action_mask"].sum() == 32


def test_a_seat_that_would_lose_gains_nothing_by_stalling():
    env = eh.env(GAME, interpreted=True, rules={"max_turns": 3})
    wait(env, 3)
    stalled = env.rewards["seat_0"]
    assert env.truncations["seat_0"]
    env.reset()
    env.step(1)
    assert stalled <= env.rewards["seat_0"] == -1


def played_out(env):
    seen = []
    for _ in env.agent_iter():
        observation, reward, *ended, _ = env.last()
        seen.append((observation["observation"].tolist(), reward))
        env.step(None if any(ended) else observation["action_mask"].argmax())
    return seen


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_goes_on_from_the_same_table_by_itself(clone, noughts):
    noughts.reset(seed=1)
    noughts.step(4)
    other = clone(noughts)
    assert played_out(other) == played_out(noughts) != []


def test_a_pickle_brings_the_games_own_file_to_another_process(short_survey, tmp_path):
    env = eh.env(EXAMPLES / "sealed_bids.py", seed=1, interpreted=True)
    env.reset()
    env.step(2)
    script = (
        "import pickle, sys; print(pickle.load(sys.stdin.buffer).last()[0]['observation'].sum())"
    )
    told = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(env))
    assert float(told) == pytest.approx(env.last()[0]["observation"].sum())
