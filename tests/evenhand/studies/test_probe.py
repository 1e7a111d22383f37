from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from toys import RACE, Pace

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from evenhand.studies.probe import usual_games
from reports.stats.probes import HabitSums, Trial, judge
from simulate.model.strategy import Habit
from strategies.catalog import bot_for
from strategies.habits import in_habit


def probe(player, games=40, **options):
    return eh.probe(RACE, player, games=games, seed=1, interpreted=True, **options)


def made_up(gains, rng, deals=300):
    honest = np.full((deals, 1), 0.5)
    return [
        Trial(
            "always",
            (f"k{kind}",),
            "",
            "",
            *HabitSums.of(1.0 * (rng.random((deals, 1)) < 0.5 + gain), honest, 0.5),
        )
        for kind, gain in enumerate(gains)
    ]


def test_a_habit_is_a_parameter_of_any_strategy():
    bot = bot_for(RACE, "search:always=Run+walk,playouts=5,never=rest")
    assert bot.habit == Habit(frozenset({Pace.RUN, Pace.WALK}), frozenset({Pace.REST}))
    assert bot.setting("playouts") == 5


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("random:always=runn", "Did you mean 'run'"),
        ("random:never=", "Choose from: walk, run, rest"),
        ("random:always=run,never=run", "both always and never"),
    ],
)
def test_a_bad_habit_is_refused(typed, message):
    with pytest.raises(eh.InputError, match=message):
        bot_for(RACE, typed)


@pytest.mark.parametrize("base", ["random", "search:playouts=5", "{}:bold", "{}:bold:mistakes=0.5"])
def test_the_name_of_a_habit_can_be_typed(base, tmp_path):
    file = tmp_path / "bots.py"
    file.write_text("def bold(view, moves, rng):\n    return 0\n")
    bot = in_habit(RACE, bot_for(RACE, base.format(file)), "always", ["run", "rest"])
    again = bot_for(RACE, bot.name)
    assert (again.habit, again.settings, again.mistakes) == (bot.habit, bot.settings, bot.mistakes)


def test_habits_at_the_margin_are_rarely_called_dominant_among_many_that_lose():
    rng = np.random.default_rng(1)
    families = [judge(made_up([0.02] * 20 + [-0.3] * 20, rng), 0.02) for _ in range(100)]
    assert np.mean([any(one.dominant for one in family) for family in families]) <= 0.06
    assert np.mean([any(one.gain.low > 0.02 for one in family) for family in families]) > 0.2


def test_a_planted_gain_comes_first_and_is_dominant():
    best, *rest = judge(made_up([0] * 10 + [0.25], np.random.default_rng(1)), 0.02)
    assert (best.trial.kinds, best.dominant) == (("k10",), True)
    assert best.corrected.low < best.gain.low < 0.25 < best.gain.high
    assert not any(one.dominant or one.stalls for one in rest)


def test_a_probe_finds_the_habit_that_wins_and_the_one_that_stalls():
    result = probe("walker")
    table = result.table.set_index("habit")
    assert len(table) == 9
    assert set(table.index[table.dominant]) == {"always run", "never walk", "always run + rest"}
    assert set(table.index[table.stalls]) == {"always rest"}
    # A stalled game is an even share, and a habit that changes nothing gains exactly nothing.
    assert table.gain["always rest"] == table.gain["always walk"] == 0
    assert table.gain_high["always walk"] > 0
    assert 'One seat alone can stall 100% of games, by "always rest"' in repr(result)


def test_a_probe_of_the_best_play_finds_no_dominant_habit():
    assert not probe("runner", pairs=False).table.dominant.any()


def test_a_stall_that_needs_every_seat_is_no_finding():
    rules = {"goal": 6, "max_turns": 10}
    row = probe("runner", rules=rules, pairs=False).table.set_index("habit").loc["always walk"]
    assert (row.unfinished_all, row.stalls) == (1, False)
    assert row.unfinished < 0.1


def test_games_that_honest_play_leaves_unfinished_are_not_blamed_on_a_habit():
    table = probe("walker", rules={"max_turns": 2}, pairs=False).table
    assert (table.unfinished == 1).all()
    assert not table.stalls.any()


def test_without_rotation_the_gain_is_over_the_same_seat():
    # The first of two walkers always wins, so nothing gains, though every habit wins over half.
    table = probe("walker", rotate=False, pairs=False).table.set_index("habit")
    assert table.gain["always run"] == table.gain["always walk"] == 0


def test_a_stall_is_a_loss_for_a_cooperative_team():
    table = probe("walker", 10, rules={"teams": 1}, pairs=False).table.set_index("habit")
    assert table.gain["always rest"] == -1


def test_sums_do_not_depend_on_the_size_of_a_block(monkeypatch):
    whole = probe("random", 18, seats=3, pairs=False).table
    monkeypatch.setattr("evenhand.execution.runner.Runner._batch_size", lambda *_: 4)
    pd.testing.assert_frame_equal(probe("random", 18, seats=3, pairs=False).table, whole)


def test_the_usual_games_allow_for_habits_that_stall_and_for_costly_moves():
    def usual(game, max_turns):
        plan = make_plan(game, "walker", seed=1, rules={"max_turns": max_turns})
        with Runner(1, False, interpreted=True) as runner:
            return usual_games(runner, plan, seconds=150)

    # Honest games are as short under either cap.
    assert usual(RACE, 30) >= 4 * usual(RACE, 300)
    assert usual(RACE, 30) >= 4 * usual(replace(RACE, move_cost=7), 30)


def test_only_so_many_kinds_are_paired(monkeypatch):
    monkeypatch.setattr("evenhand.studies.probe.habits.MOST_PAIRED", 2)
    monkeypatch.setattr("evenhand.studies.probe.study.MOST_PAIRED", 2)
    result = probe("walker", 10)
    assert [habit for habit in result.table.habit if "+" in habit] == ["always run + rest"]
    assert "Only the 2 most promising" in repr(result)


def test_one_seat_alone_stalls_s3psys_and_the_command_shows_it_again(evenhand_json):
    result = eh.probe("s3psys", games=100, seed=1, cards=False).to_dict()
    worst = max(result["probes"], key=lambda one: one["unfinished"]["value"])
    assert (worst["habit"], worst["stalls"]) == ("always gain + counter", True)
    assert worst["unfinished"]["low"] > 0.8
    assert evenhand_json(worst["command"])["ends"]["unfinished"] == pytest.approx(
        worst["unfinished"]
    )
    assert evenhand_json(result["command"]) == result


def test_a_single_deal_claims_nothing():
    table = probe("walker", 1).table
    assert not (table.dominant | table.stalls).any()


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (["walker", "runner"], {}, "one strategy"),
        ("walker:never=run", {}, "has a habit already"),
        ("walker", {"margin": 2}, "margin must be"),
        ("walker", {"games": 0}, "games must be"),
    ],
)
def test_bad_input_is_refused(players, options, message):
    with pytest.raises(eh.InputError, match=message):
        eh.probe(RACE, players, **options)


def test_a_saved_probe_loads_the_same(tmp_path):
    result = probe("walker", 20, out=tmp_path)
    again = eh.load(tmp_path)
    assert (again.to_dict(), repr(again)) == (result.to_dict(), repr(result))
    assert {file.name for file in tmp_path.glob("*.png")} == {"gains.png", "stalls.png"}
