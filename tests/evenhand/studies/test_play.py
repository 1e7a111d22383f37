"""`play`, as a person at the keyboard or a pipe meets it."""

import io
import json
import random
import re

import numpy as np
import pytest
from every_game import GAMES
from typer.testing import CliRunner

import evenhand as eh
from evenhand.cli import app
from evenhand.execution.runner import Runner
from evenhand.execution.transcript import transcribe
from evenhand.plans.plan import make_plan
from evenhand.studies.play.dialogue import Dialogue
from evenhand.studies.play.sight import Sight
from evenhand.studies.play.sitting import Sitting
from simulate.model.streams import Stream
from simulate.records.live import new

# Whole games, but short ones.
SHORT = {
    "decryption": {"hands": 1},
    "dominion": {"victory_stack": 1, "Province.cost": 3},
    "duel": {"life": 6},
    "pig": {"goal": 15},
    "protege": {"target": 8},
}


@pytest.fixture
def typing(monkeypatch, capsys):
    def play(game, text, *players, **options):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        result = eh.play(game, list(players) or "random", **{"seed": 1} | options)
        return result.to_dict(), capsys.readouterr().out

    return play


@pytest.mark.parametrize("name", GAMES)
def test_a_whole_game_can_be_played(name, typing):
    chooser = random.Random(1)
    typed = "".join(f"{chooser.choice([1, 2, 3, 5, 8])}\n" for _ in range(5000))
    told, shown = typing(GAMES[name], typed, rules=SHORT.get(name), interpreted=True)
    assert told["over"]
    # Of a choice that stays secret, not even who made it is told.
    secret = ("help", "sabotage") if name == "traitors" else ()
    open_moves = [move for move in told["moves"] if move["kind"] not in secret or not move["seat"]]
    assert len(re.findall(r"^(?:You|Seat \d+): ", shown, re.M)) >= len(open_moves) > 1


@pytest.mark.parametrize("name", GAMES)
def test_what_is_shown_does_not_depend_on_what_the_seat_cannot_see(name, capsys, monkeypatch):
    plan, chooser = (
        make_plan(GAMES[name], "random", seed=2, rules=SHORT.get(name)),
        random.Random(2),
    )
    seat = min(1, plan.variant.seats - 1)
    sitting = Sitting(Runner(1, False, interpreted=True), plan, seat, None)
    state, referee, looks = sitting.state, sitting.worker.referee, 0
    rng = new(plan.game.shape(Stream))

    def screen():
        monkeypatch.setattr("sys.stdin", io.StringIO("hint\n"))
        Dialogue(sitting, list)._take_turn()
        return capsys.readouterr().out

    while looks < 2 and not state.over:
        if sitting.is_your_move and len(sitting.made) >= 6 * looks:
            real, looks = screen(), looks + 1
            referee.deal_afresh(Sight(plan.variant, seat).view_of(state), state, rng)
            assert screen() == real
        sitting.make(chooser.choice(sitting.moves()))
    assert looks


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("sealed_bids", "bid (in secret)"),
        ("for_sale", "sell (a card unseen)"),
        ("s3psys", None),
    ],
)
def test_a_rivals_secret_choice_is_told_alike_whatever_it_is(name, told):
    plan, chooser = make_plan(GAMES[name], "random", seed=3), random.Random(3)
    sitting, sight = (
        Sitting(Runner(1, False, interpreted=True), plan, 1, None),
        Sight(plan.variant, 1),
    )
    state, after, texts = sitting.state, plan.variant.new_state(), {}
    while not any(len(moves) > 1 for moves in texts.values()):
        texts = {}
        for move in sitting.moves() if state.to_move == 0 else ():
            sitting.worker.referee.copy(state, after)
            sitting.worker.referee.apply(after, move)
            seen = bytes(sight.view_of(after)._block.bytes)
            texts.setdefault(seen, []).append((move, sight.witnessed(state, move, after, None)))
        sitting.make(chooser.choice(sitting.moves()))
    for alike in (moves for moves in texts.values() if len(moves) > 1):
        (text,) = {text for _, text in alike}
        assert told in (text, None)


def test_a_games_words_that_name_a_secret_are_not_used(typing):
    told, shown = typing("kuhn", "1\n1\n", seat=1)
    rivals = re.search(r"Jack|Queen|King", told["moves"][0]["text"])[0]
    assert rivals not in shown


def test_the_luck_of_a_move_is_not_told_before_it_is_made(typing):
    _, shown = typing("pig", "")
    assert re.search(r"^ +1\. roll$", shown, re.M)


def test_a_mistake_asks_again_and_the_end_of_input_leaves(typing):
    told, shown = typing("tic-tac-toe", "0\n10\n\nundoo\nundo\n5\n")
    assert shown.count("Type a number from 1 to 9") == 3
    assert "Did you mean 'undo'?" in shown and "You have made no move yet." in shown
    assert (told["over"], len(told["moves"]), "opening" in told) == (False, 2, False)


def test_thousands_of_moves_are_narrowed_by_typing(typing):
    told, shown = typing("side-channels", "airp\nairport\nquit\n")
    assert re.search(r'> airp\n\n +\d+\. .*"airplane"\n +\d+\. .*"airport"\n> airport', shown)
    assert "airport" in told["moves"][0]["text"]


def test_undo_takes_back_the_rivals_answer_too(typing):
    straight, _ = typing("protege", "1\n2\n", "greedy")
    assert typing("protege", "1\n1\nhint\nundo\n2\n", "greedy")[0] == straight


def test_a_saved_game_is_taken_up_where_it_was_left_and_replayed(typing, tmp_path):
    moves = {"out": tmp_path, "seed": None}
    first, _ = typing("tic-tac-toe", "1\nquit\n", **moves)
    later, _ = typing("tic-tac-toe", "1\n" * 9, **moves)
    assert later == typing("tic-tac-toe", "1\n" * 9, seed=first["seed"])[0]
    assert eh.replay(tmp_path).to_dict() == later


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"seat": 2}, "from 0 to 1"), ({"role": 1}, "from 0 to 0"), ({"games": 5}, "one game")],
)
def test_what_cannot_be_played_is_refused(options, cause):
    with pytest.raises(eh.InputError, match=cause):
        eh.play("kuhn", **options)


def test_the_game_is_on_standard_output_unless_that_is_for_json():
    command = ["play", "kuhn", "--seed", "1"]
    assert "you are seat 0" in CliRunner().invoke(app, command, input="1\n1\n").stdout
    assert json.loads(CliRunner().invoke(app, [*command, "--json"], input="1\n1\n").stdout)["over"]


LEARNED = {"players": "learned:games=20000", "rules": {"goal": 25}}


def test_a_learned_player_marks_the_swings_and_the_moves_that_cost_most(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n2\n" * 200))  # It holds after every roll.
    result = eh.play("pig", seed=1, **LEARNED)
    costly = result.to_dict()["costly_moves"]
    assert costly and {one["better"] for one in costly} == {"roll"}
    assert "Your costliest moves" in repr(result) and re.search("[▲▼]", repr(result))


def test_the_chance_of_winning_is_calibrated():
    plan, told = make_plan("pig", seed=2, **LEARNED), []
    with Runner(1, False) as runner:
        for index in range(400):
            game = transcribe(runner, plan, index)
            told += [(move["chance"][0], game.win[0]) for move in game.moves[:-1]]
    chances, wins = np.array(told).T
    assert game.moves[-1]["chance"] == game.win
    bands = [
        (chances >= low) & (chances < high) for low, high in [(0, 0.35), (0.35, 0.65), (0.65, 1)]
    ]
    assert min(band.sum() for band in bands) > 300
    assert [wins[band].mean() for band in bands] == pytest.approx(
        [chances[band].mean() for band in bands], abs=0.07
    )
