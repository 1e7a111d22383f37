import pytest
import toys

from evenhand.execution import cost
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from evenhand.studies.new.starters import ferry


@pytest.fixture
def runner(monkeypatch):
    """Work is counted, so Python's games show what compiled ones would cost."""
    monkeypatch.setattr(cost, "PYTHON_COST", 1)
    monkeypatch.setattr(cost, "PILOT_DEALS", 1)
    with Runner(1, False, interpreted=True) as runner:
        yield runner


@pytest.mark.parametrize("game", ["protege", "pig", "connect-four", "kuhn"])
def test_an_ordinary_game_keeps_the_usual_number(game, runner):
    assert runner.usual_deals(make_plan(game, "random", seed=1)) == 100_000


def test_a_huge_deck_with_the_general_greedy_gets_fewer_games(runner, monkeypatch):
    def usual(times):
        rows = make_plan(ferry.GAME).variant.rows
        counts = {f"{row['name']}.count": row["count"] * times for row in rows}
        return runner.usual_deals(make_plan(ferry.GAME, seed=1, rules=counts))

    assert usual(1) == 100_000
    monkeypatch.setattr(cost, "USUAL_SECONDS", 2)
    assert usual(10) < usual(1) / 10


def test_long_games_get_fewer_but_never_too_few(runner, monkeypatch):
    def usual(turns):
        rules = {"max_turns": turns, "goal": 10**6}
        return runner.usual_deals(make_plan(toys.RACE, "random", seed=1, rules=rules))

    monkeypatch.setattr(cost, "USUAL_SECONDS", 0.003)
    short, long, longest = (usual(turns) for turns in (10, 50, 1000))
    assert 3 * long < short < 6 * long
    assert longest == cost.FEWEST_USUAL_GAMES
    assert runner.progress.done == 0


def test_a_games_own_search_costs_what_it_declares():
    with Runner(1, False) as runner:
        few, many = (
            cost.game_seconds(runner, make_plan("side-channels", f"search:playouts={n}", seed=1))
            for n in (4, 256)
        )
    assert many > 2 * few
