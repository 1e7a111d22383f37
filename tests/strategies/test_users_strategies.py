import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import evenhand as eh
from evenhand.execution import dispatcher

BOTS = Path(__file__).parents[2] / "examples" / "pig_bots.py"


def games_of(game, player, rival="random", games=300, **options):
    run = eh.run(game, [player, rival], games=games, seed=3, **options)
    return run.games.join(run.seats[run.seats.seat == 0].set_index("game")[["win", "score"]])


# One way of choosing, with luck in it, in each of the forms.
def dicey(view, moves, rng):
    limit = rng.integers(10, 30)
    return len(moves) - 1 if view.turn_total + rng.random() >= limit else 0


def dicey_in_python(view, moves, rng):
    limits = {"limit": rng.integers(10, 30), "why": "a mixed dict does not compile"}
    holds = view.turn_total + rng.random() >= limits.get("limit")
    return [move.kind.name for move in moves].index(moves[-1].kind.name if holds else "ROLL")


class Dicey:
    def __call__(self, view, moves, rng):
        return dicey(view, moves, rng)


@eh.batched
def dicey_batch(views, moves, mask, rng):
    limit = rng.integers(10, 30)
    return np.where(views.turn_total + rng.random() >= limit, mask.sum(axis=1) - 1, 0)


@pytest.mark.parametrize("form", [dicey_in_python, Dicey, Dicey(), dicey_batch])
def test_the_same_choices_give_the_same_games_in_every_form(form):
    assert_frame_equal(games_of("pig", form), games_of("pig", dicey))


def test_a_batch_strategy_replays_one_game_as_it_played_it_among_many():
    played = games_of("pig", dicey_batch).iloc[77]
    told = eh.replay("pig", [dicey_batch, "random"], seed=3, index=77).to_dict()
    assert (told["turns"], told["score"][0]) == (played.turns, played.score)


def test_a_plain_function_is_compiled_and_takes_parameters():
    run = eh.run("pig", f"{BOTS}:cautious:at=20", games=500, seed=1)
    assert run.to_dict()["notes"] == []
    assert_frame_equal(run.games, eh.run("pig", "hold:at=20", games=500, seed=1).games)


def test_a_function_that_does_not_compile_gets_a_notice_with_its_line_and_cost():
    (notice,) = eh.run("pig", dicey_in_python, games=2, seed=1).to_dict()["notes"]
    assert "test_users_strategies.py, line" in notice
    assert "times slower" in notice


def test_the_matrix_of_weights_beats_random():
    run = eh.run("pig", [f"{BOTS}:weighted", "random"], games=2000, seed=1)
    assert run.to_dict()["players"][0]["win"]["low"] > 0.8


class Counter(eh.Record):
    choices: int


def every_third(view, moves, rng, memory: Counter):
    memory.choices += 1
    return len(moves) - 1 if memory.choices % 3 == 0 else 0


class EveryThird:
    choices = 0

    def __call__(self, view, moves, rng):
        self.choices += 1
        return len(moves) - 1 if self.choices % 3 == 0 else 0


class Resetting(EveryThird):
    def reset(self):
        self.choices = 0


@pytest.mark.parametrize("form", [EveryThird(), Resetting()])
def test_memory_belongs_to_one_seat_and_one_game(form):
    assert_frame_equal(games_of("pig", form, form), games_of("pig", every_third, every_third))
    assert form.choices == 0


def test_a_rivals_memory_is_parked_with_its_game():
    assert_frame_equal(
        games_of("pig", dicey_batch, every_third), games_of("pig", dicey, every_third)
    )


def test_a_nonlocal_counter_is_not_silently_compiled_away():
    calls = 0

    def counting(view, moves, rng):
        nonlocal calls
        calls += 1
        return 0

    run = eh.run("kuhn", counting, games=10, seed=1)
    assert calls == run.games.turns.sum()


def test_mistakes_are_the_same_in_every_form():
    def with_mistakes(name):
        return games_of("pig", f"{Path(__file__)}:{name}:mistakes=0.2")

    assert_frame_equal(with_mistakes("dicey_batch"), with_mistakes("dicey"))


def test_a_player_of_nothing_but_mistakes_is_no_better_than_random():
    run = eh.run("pig", ["greedy:mistakes=1", "random"], games=20_000, seed=1)
    win = run.to_dict()["players"][0]["win"]
    assert abs(win["value"] - 0.5) < 2 * (win["high"] - win["low"])


def test_a_batch_sees_what_single_views_hold():
    singly, together = [], []

    def single(view, moves, rng):
        own, rival = view.seats[view.to_move], view.seats[1 - view.to_move]
        hand = [own.hand.count(card) for card in range(14)]
        hidden = [card for card in rival.hand if card >= eh.HIDDEN]
        singly.append((view.turns, *hand, len(hidden), own.computers[1].chips, moves[-1].card))
        return 0

    @eh.batched
    def batch(views, moves, mask, rng, rules):
        games = np.arange(len(views))
        own, rival = views.seats[games, views.to_move], views.seats[games, 1 - views.to_move]
        assert rival.hand.counts.sum() == 0
        assert rules.target == 20
        hidden = (rival.hand.cards >= eh.HIDDEN).sum(axis=1)
        last = moves.card[games, mask.sum(axis=1) - 1]
        seen = [views.turns, own.hand.counts, hidden, own.computers.chips[:, 1], last]
        together.extend(map(tuple, np.column_stack(seen).tolist()))
        return np.zeros(len(views), int)

    for player in (single, batch):
        eh.run("protege", player, games=5, seed=1, jobs=1)
    assert singly
    assert sorted(together) == sorted(singly)


def too_far(view, moves, rng):
    return len(moves) if view.turns == 3 else 0


def fraction(view, moves, rng):
    return 0.5


def dividing(view, moves, rng):
    return 0 // (3 - view.turns)


@eh.batched
def too_far_batch(views, moves, mask, rng):
    return np.where(views.turns == 3, 7, 0)


@eh.batched
def misspelt_batch(views, moves, mask, rng):
    return views.turn_totl


@pytest.mark.parametrize(
    ("player", "lines_in", "words"),
    [
        (too_far, 0, "illegal move. It returned 1"),
        (fraction, 0, "illegal move. It returned 0.5"),
        (dividing, 1, "ZeroDivisionError"),
        (too_far_batch, 0, "illegal move. It returned 7"),
        (misspelt_batch, 2, "Did you mean 'turn_total'"),
    ],
)
def test_a_fault_names_the_file_line_seed_and_index(player, lines_in, words):
    with pytest.raises(eh.PlayError) as raised:
        eh.run("pig", player, games=50, seed=9)
    line = getattr(player, "batch", player).__code__.co_firstlineno + lines_in
    for part in (f"test_users_strategies.py, line {line}:", words, "seed 9"):
        assert part in str(raised.value)
    index = int(re.search(r"index (\d+)", str(raised.value))[1])
    with pytest.raises(eh.PlayError) as again:
        eh.replay("pig", player, seed=9, index=index)
    assert str(again.value) == str(raised.value)


@pytest.mark.parametrize(
    ("player", "words"),
    [
        (f"{BOTS}:cautios", "Did you mean 'cautious'"),
        (str(BOTS), "Name a strategy"),
        ("missing.py:bot", "no file missing.py"),
        ("hold:at=0", "from 1 to"),
        ("hold:att=3", "Did you mean 'at'"),
        ("hold:20", "name=value"),
        ("random:mistakes=2", "from 0 to 1"),
        (lambda view: 0, r"must take \(view, moves, rng\)"),
        (42, "name or a function"),
    ],
)
def test_a_player_that_cannot_be_seated_is_refused(player, words):
    with pytest.raises(eh.InputError, match=words):
        eh.run("pig", player)


def test_python_players_give_the_same_games_on_several_processes(monkeypatch):
    pools = []
    monkeypatch.setattr(dispatcher, "PROCESS_SECONDS", 0)
    monkeypatch.setattr("evenhand.execution.chunks.TRIAL_SECONDS", 0)
    monkeypatch.setattr(
        dispatcher,
        "Processes",
        lambda jobs, real=dispatcher.Processes: pools.append(jobs) or real(jobs),
    )
    shared = games_of("pig", f"{BOTS}:ThreeRolls", Dicey(), jobs=2)
    assert pools == [2]
    assert_frame_equal(shared, games_of("pig", f"{BOTS}:ThreeRolls", Dicey(), jobs=1))


def test_a_file_whose_only_use_of_evenhand_is_inside_a_function_compiles(tmp_path):
    bot = "def bot(view, moves, rng):\n    return 0 if moves[0].card == eh.NO_CARD else 1\n"
    (tmp_path / "bots.py").write_text(f"import evenhand as eh\n{bot}")
    command = [sys.executable, "-m", "evenhand", "run", "pig", "-p", "bots.py:bot", "-n", "1"]
    found = json.loads(subprocess.check_output([*command, "--json"], cwd=tmp_path))
    assert found["notes"] == []
