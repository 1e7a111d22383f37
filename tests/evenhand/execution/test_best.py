"""`best` is the default, is picked by matches once, and is named in the result."""

from dataclasses import replace

import pytest
from toys import RACE, race, runner, walker

import evenhand as eh
from evenhand.execution import best, training
from evenhand.plans.plan import make_plan
from reports.stats.estimates import Estimate
from strategies.catalog import bot_for
from strategies.learning.player import LearnedPlayer

AS_PYTHON = {"seed": 1, "interpreted": True, "progress": False}


@pytest.fixture(autouse=True)
def real_defaults(monkeypatch, tmp_path):
    monkeypatch.delenv("EVENHAND_PLAYER")
    monkeypatch.setattr(best, "MOST_GAMES", 100)
    for module in (best, training):
        monkeypatch.setattr(module, "cache_folder", lambda: tmp_path)


def test_the_default_is_the_strongest_bot_and_the_result_says_who_that_is(monkeypatch):
    game = race(strategies=(walker, runner), progress=None)
    result = eh.run(game, games=20, **AS_PYTHON)
    assert result.to_dict()["player"] == "runner"
    assert "-p best" in result.to_dict()["command"]
    assert "here, runner" in " ".join(repr(result).split())
    assert result.games.turns.equals(eh.run(game, "runner", games=20, **AS_PYTHON).games.turns)

    monkeypatch.setattr(best._Matches, "pick", lambda self: pytest.fail("picked twice"))
    habit = eh.run(game, "best:never=run+rest", games=2, **AS_PYTHON)
    assert list(habit.games.turns) == [11, 11]
    sweep = eh.sweep(game, vary={"player0.skill": [0, 1]}, games=20, **AS_PYTHON)
    assert sweep.to_dict()["player"] == "runner"
    assert sweep.table.turns[0] > sweep.table.turns[1]


def test_a_changed_rule_is_picked_for_again():
    game = race(strategies=(runner, walker), progress=None, goal=eh.Goal.WIN)
    for goal, first_wins in ((6, False), (1, True)):
        result = eh.run(game, games=20, rules={"goal": goal}, **AS_PYTHON)
        assert (result.seats.groupby("seat").win.mean()[0] == 1) == first_wins
    assert len(list((best.cache_folder() / "learned").glob("*.json"))) == 2


def test_a_hopeless_player_gives_no_verdict():
    game = race(strategies=(walker,), progress=None)
    result = eh.run(game, games=20, rules={"goal": 50, "max_turns": 8}, **AS_PYTHON)
    text = " ".join(repr(result).split())
    assert "Cannot tell" in text
    assert "hardly ever finishes a game" in result.to_dict()["doubt"]
    assert "give the game a `progress`" in text
    assert result.verdict == "undecided"


def test_a_compiled_game_also_trains_a_player_and_tries_a_search(tmp_path):
    options = {"games": 2000, "seed": 1, "progress": False}
    game = race(strategies=(walker,), progress=None)
    result = eh.run(game, ["best:effort=0.005", "walker"], **options)
    assert "learned" in result.to_dict()["player"]
    assert result.seats.win[result.seats.player != "walker"].mean() > 0.95
    assert len(list((tmp_path / "learned").glob("*.npz"))) == 1


def test_a_replay_needs_no_training():
    assert eh.replay(RACE, **AS_PYTHON).to_dict()["player"] == "planner"
    own = replace(RACE, strategies=[eh.Strategy(walker, "greedy")])
    assert eh.replay(own, **AS_PYTHON).to_dict()["player"] == "greedy"


def test_the_environment_can_name_another_default(monkeypatch):
    monkeypatch.setenv("EVENHAND_PLAYER", "careful walker")
    assert eh.run(RACE, games=2, **AS_PYTHON).to_dict()["player"] == "walker"
    monkeypatch.setenv("EVENHAND_PLAYER", "wlaker")
    with pytest.raises(eh.InputError, match=r"EVENHAND_PLAYER.*walker"):
        eh.run(RACE, games=2, **AS_PYTHON)


class Scripted:
    def __init__(self, leads, slow, sharpness):
        self.leads, self.slow = leads, slow
        plan = make_plan(RACE, "random")
        player = replace(LearnedPlayer.untrained(plan.variant), sharpness=sharpness)
        self.bots = {name: bot_for(RACE, name) for name in ("walker", "planner")}
        self.bots["learned"] = player.bot(RACE)

    def is_fast(self, name):
        return name not in self.slow

    def ready(self, name):
        return self.bots[name]

    def lead(self, name, best):
        return Estimate(self.leads[name], self.leads[name] - 0.03, self.leads[name] + 0.03)


@pytest.mark.parametrize(
    ("leads", "slow", "sharpness", "picked"),
    [
        ({"planner": 0.02, "learned": 0.02}, (), 4, "walker"),
        ({"planner": 0.04, "learned": -0.01}, (), 4, "planner"),
        ({"planner": 0.04, "learned": -0.01}, ("planner",), 4, "walker"),
        ({"planner": 0.04, "learned": 0.01}, (), 4, "learned"),
        ({"planner": 0.02, "learned": -0.01}, (), 1, "learned"),
        ({"planner": 0.04, "learned": -0.04}, (), 1, "planner"),
    ],
)
def test_a_candidate_must_earn_its_place(leads, slow, sharpness, picked):
    assert best.strongest(Scripted(leads, slow, sharpness), ["walker", *leads]) == picked
