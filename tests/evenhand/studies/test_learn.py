import shutil
from dataclasses import replace
from enum import IntEnum
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from toys import RACE, ROSHAMBO, End, Track, begin, race

import evenhand as eh
from evenhand.execution import training
from evenhand.execution.runner import Runner
from evenhand.plans.plan import make_plan
from evenhand.studies.learn import study
from strategies.learning.saving import player_from
from strategies.learning.training import Training

SAVED = Path(__file__).parents[2] / "saved" / "learn"
KUHN = {"game": "kuhn", "players": "random", "games": 4000, "progress": False}


@pytest.fixture(autouse=True)
def trainings(monkeypatch, tmp_path):
    """The lessons that were begun for `learned`, which has an empty cache."""
    begun, train = [], training._train
    monkeypatch.setattr(training, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(training, "_train", lambda *a: begun.append(a[0].lesson) or train(*a))
    monkeypatch.setattr(study, "STRENGTH_GAMES", 2000)
    return begun


def in_python(game, **options):
    return eh.learn(game, progress=False, interpreted=True, **options)


@pytest.fixture
def few_games(monkeypatch):
    for name in ("STRENGTH_GAMES", "CURVE_GAMES", "STYLE_GAMES"):
        monkeypatch.setattr(study, name, 40)


def test_the_same_seed_gives_the_same_player_whatever_the_jobs():
    one, three, other = (
        eh.learn(**KUHN, jobs=jobs, seed=seed) for jobs, seed in ((1, 1), (3, 1), (1, 2))
    )
    assert one._player.digest == three._player.digest != other._player.digest
    assert one.to_dict() == three.to_dict()


def test_it_learns_nearly_the_best_reply_to_random_in_kuhn(monkeypatch):
    for name in ("STRENGTH_GAMES", "CURVE_GAMES"):
        monkeypatch.setattr(study, name, 40_000)
    found = eh.learn("kuhn", against="random", for_="score", games=60_000, progress=False).to_dict()
    (strength,) = found["strength"]
    assert strength["score"]["low"] < 11 / 24 < strength["score"]["high"]
    assert strength["score"]["value"] > 0.38
    assert found["curve"][0]["score"]["high"] < strength["score"]["low"]
    assert "--against random" in found["command"]
    assert "--for score" in found["command"]


def test_it_says_what_it_takes_and_what_it_avoids(few_games):
    result = in_python(ROSHAMBO, against="rock", games=1500)
    taken = result.choices.set_index("kind").taken
    assert taken["paper"] > 0.9
    assert result.to_dict()["openings"][0]["moves"] == "paper"
    text = " ".join(repr(result).split())
    assert "rock can be exploited by at least" in text
    assert "It avoids: rock and scissors" in text


def test_a_team_is_measured_beside_the_other_teams(few_games):
    (row,) = eh.learn(DOORS, "random", games=8000, progress=False).to_dict()["strength"]
    assert row["rival_win"]["low"] < 1 / 3 < row["rival_win"]["high"] < row["win"]["low"]
    with pytest.raises(eh.InputError, match="co-operative, so there is nobody to exploit"):
        in_python(RACE, against="walker", rules={"teams": 1})


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"for_": "points"}, "goal 'points'"),
        ({"for_": "score"}, "no `score` function"),
        ({"against": "rok"}, "Did you mean 'rock'"),
        ({"against": ["rock", "paper"]}, "against one strategy"),
        ({"games": 0}, "games must be"),
    ],
)
def test_bad_options_are_refused(options, said):
    with pytest.raises(eh.InputError, match=said):
        in_python(ROSHAMBO, **options)


def test_a_broken_training_goes_on_to_the_same_player(monkeypatch, tmp_path):
    rounds, played = Training._play_round, []

    def play_round(self, learners):
        played.append(self.standing.games)
        if len(played) in (20, 100):
            raise KeyboardInterrupt
        rounds(self, learners)

    monkeypatch.setattr(Training, "_play_round", play_round)
    monkeypatch.setattr(study, "SAVE_SECONDS", 0)
    options = KUHN | {"out": tmp_path / "player"}
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            eh.learn(**options)
    resumed = eh.learn(**options)
    assert played[19] == played[20] > 0
    whole = eh.learn(**options | {"out": None})
    assert resumed._player.digest == whole._player.digest
    assert resumed.to_dict() == whole.to_dict()


def test_the_result_its_folder_and_learned_are_one_player(trainings, tmp_path):
    result = eh.learn(**KUHN, out=(folder := tmp_path / "player"))
    players = (result, folder, f"{folder}:mistakes=0", eh.load(folder), "learned:games=4000")
    first, *others = (eh.run("kuhn", [one, "random"], games=500, seed=1).seats for one in players)
    for other in others:
        pd.testing.assert_series_equal(first.score, other.score)
    assert not trainings


def test_a_player_saved_by_an_earlier_release_still_plays_as_it_did():
    seats = eh.run("kuhn", [SAVED, "random"], games=2000, seed=1).seats
    assert seats.score[seats.player != "random"].sum() == 833


def test_a_saved_player_that_does_not_fit_is_refused_with_the_cause(few_games, tmp_path):
    class Longer(Track):
        laps: int

    class Shorter(eh.Table):
        pass

    result = in_python(RACE, players="random", games=20)
    for game, options, said in [
        (ROSHAMBO, {}, "it learned race, not roshambo"),
        (race(state=Longer), {}, "has gained the field `laps`"),
        (race(state=Shorter), {}, r"no longer has the field `steps\[\]`"),
        (race(kinds=IntEnum("Pace", "WALK RUN")), {}, "no longer has the kind of move `rest`"),
        (RACE, {"seats": 3}, "it learned with 2 seats, not 3"),
    ]:
        with pytest.raises(eh.InputError, match=said):
            eh.run(game, result, games=2, interpreted=True, **options)
    folder = shutil.copytree(SAVED, tmp_path / "cut")
    (folder / "player.npz").write_bytes((SAVED / "player.npz").read_bytes()[:-99])
    for path, said in ((folder, "is damaged"), (tmp_path / "none", "holds no learned player")):
        with pytest.raises(eh.InputError, match=said):
            eh.run("kuhn", str(path))


def test_a_player_with_any_byte_damaged_is_refused_or_is_whole():
    whole = (SAVED / "player.npz").read_bytes()
    digest, refused = player_from(whole, "it").digest, 0
    for place in [*range(80), *range(len(whole) - 160, len(whole)), len(whole) // 2]:
        damaged = whole[:place] + bytes([whole[place] ^ 0x49]) + whole[place + 1 :]
        try:
            assert player_from(damaged, "it").digest == digest
        except eh.InputError:
            refused += 1
    assert refused > 50


def test_a_training_that_has_levelled_off_can_be_saved(monkeypatch, few_games, tmp_path):
    monkeypatch.setattr("strategies.learning.training.USUAL_EFFORT", 4e9)
    result = eh.learn(DOORS, "random", out=tmp_path / "player", progress=False)
    assert not eh.load(tmp_path / "player").to_dict()["still_improving"]
    assert result._player.games > 0


def test_learned_is_trained_once_even_if_the_cache_is_then_damaged(trainings, tmp_path):
    def scores():
        return list(eh.run("kuhn", "learned:games=2000", games=200, seed=1).seats.score)

    first = scores()
    assert (scores(), len(trainings)) == (first, 1)
    for file in (tmp_path / "cache").glob("*/*.npz"):
        file.write_bytes(b"torn")
    assert (scores(), len(trainings)) == (first, 2)


class Doors(eh.GameRules):
    prize: int = eh.stated(0, "The door that wins", 0, 2)


def list_doors(state, rules, moves):
    for door in range(3 if state.turns == 1 else 1):
        moves.add(1, target=door)


def open_door(state, rules, move):
    """The prize shows a turn later, so looking one move ahead does not find it."""
    if state.turns == 1:
        state.steps[0] = 1 + move.target
        state.begin_turn(0)
    else:
        state.finish(End.DONE, 0 if state.steps[0] == 1 + rules.prize else eh.NOBODY)


DOORS = eh.Game(
    name="doors",
    seats=1,
    state=Track,
    rules=Doors,
    kinds=End,
    ends=End,
    set_up=begin,
    list_moves=list_doors,
    apply=open_door,
)


def test_learned_adapts_to_each_variant_with_few_games_unless_it_is_ready(trainings):
    plan = make_plan(DOORS, "learned:games=32000", seed=1)
    with Runner(1, False) as runner:
        fixed = runner.ready(plan).changed({"prize": 2})
        wins = [
            np.mean(runner.columns(one, 100).arrays["win"])
            for one in (plan, plan.changed({"prize": 2}), fixed, replace(plan, seed=2))
        ]
    assert wins == pytest.approx([1, 1, 0, 1], abs=0.05)
    assert [(lesson.games, bool(lesson.start)) for lesson in trainings] == [
        (32000, False),
        (8000, True),
    ]


def test_search_that_follows_learned_finds_what_the_network_has_not(trainings):
    player = "search:follow=learned,games=1,playouts=40"
    seats = eh.run(ROSHAMBO, player, games=6, seed=1, interpreted=True).seats
    assert seats.groupby("seat").win.mean()[1] == 1
    assert [lesson.games for lesson in trainings] == [1]


def test_a_collapse_in_training_is_undone(monkeypatch):
    rounds, ruined = Training._play_round, []

    def play_round(self, learners):
        rounds(self, learners)
        if self.share_done > 0.95 and not ruined:
            ruined.append(self)
            self.player.weights[self.player.inputs.view_rows.stop :] *= -1

    monkeypatch.setattr(Training, "_play_round", play_round)
    with Runner(1, False) as runner:
        wins = runner.columns(make_plan(DOORS, "learned:games=8000", seed=1), 100).arrays["win"]
    assert ruined[0].standing.caution == 0.5
    assert wins.mean() > 0.95


@pytest.mark.parametrize(("safe_up_to", "sharpness"), [(4, 4), (2, 2), (1, 1)])
def test_it_mixes_its_moves_no_more_than_it_must(monkeypatch, few_games, safe_up_to, sharpness):
    monkeypatch.setattr(Training, "_is_too_sharp", lambda _, one, __: one.sharpness > safe_up_to)
    result = eh.learn(**KUHN)
    assert result._player.sharpness == sharpness
    assert ("mixes" in str(result)) == (sharpness < 4)
