"""The marks of a spread of scores, and telling undeclared teams from honest ties."""

import numpy as np
import pandas as pd
import pytest

from reports.stats.lengths import Lengths
from reports.stats.scores import marks, usual_margin
from reports.stats.setting import Setting
from reports.stats.winners import undeclared_teams, winner_counts

GAMES = 2000


@pytest.mark.parametrize("sign", [1, -1])
def test_a_mark_is_the_easiest_score_that_no_more_than_its_share_of_games_beat(sign):
    scores = np.random.default_rng(1).normal(0, 20, 5000).round()
    found = marks(Lengths.signed(scores), sign, len(scores))
    assert [mark.top for mark in found] == [0.75, 0.5, 0.25, 0.1, 0.01]
    for top, score, beaten in found:
        assert beaten == np.mean(sign * scores > sign * score.value)
        assert beaten <= top < np.mean(sign * scores >= sign * score.value)


def test_the_usual_margin_is_a_twentieth_of_the_standard_deviation():
    assert usual_margin(Lengths.signed(np.array([-60.0, 60.0]))) == 3


def seen_in(won, teams=None):
    seats = won.shape[1]
    labels = [] if teams is None else [{"name": "team", "values": ["crew", "mole"]}]
    setting = Setting(game="g", seats=seats, players=("random",) * seats, seed=1, labels=labels)
    table = pd.DataFrame({"win": (won / won.sum(axis=1, keepdims=True)).ravel()})
    if teams is not None:
        table["team"] = pd.Categorical.from_codes(teams.ravel().astype(int), ["crew", "mole"])
    return undeclared_teams(setting, winner_counts(setting, table))


def dealt(seats, moles):
    return np.random.default_rng(1).random((GAMES, seats)).argsort(axis=1) < moles


@pytest.mark.parametrize(("seats", "moles"), [(3, 1), (4, 1), (4, 2), (5, 2), (7, 3)])
def test_teams_that_only_share_wins_are_found_with_a_label_or_without(seats, moles):
    teams, moles_win = dealt(seats, moles), np.arange(GAMES)[:, None] % 4 == 0
    assert seen_in(teams == moles_win, teams) == ("team", {"crew": 0.75, "mole": 0.25})
    assert seen_in(teams == moles_win) == (None, {})


@pytest.mark.parametrize("seats", [3, 4, 6])
@pytest.mark.parametrize("faces", [2, 6, 100])
def test_honest_ties_are_not_taken_for_teams(seats, faces):
    dice = np.random.default_rng(2).integers(faces, size=(GAMES, seats))
    won = dice == dice.max(axis=1, keepdims=True)
    assert seen_in(won) is None
    assert seen_in(won, dealt(seats, 1)) is None


def test_a_game_with_only_a_loser_has_no_teams():
    assert seen_in(~dealt(4, 1)) is None
