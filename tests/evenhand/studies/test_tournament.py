import json
import math
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from made_up import MARKUP
from toys import RACE, ROSHAMBO, paper, rock, scissors

import evenhand as eh
from reports.documents.tournament import answer
from reports.stats.ratings import ELO, League, Showing, equilibrium

HOLDS = ["hold:at=5", "hold:at=20", "hold:at=60"]


def made_up(chance, players, deals=2000, seed=1, shared=False):
    """A league of two sides in which `chance(a, b)` is the true win rate."""
    rng = np.random.default_rng(seed)
    common, records = rng.random((deals, 2)), {}
    for one, two in combinations(range(players), 2):
        wins = 1.0 * ((common if shared else rng.random((deals, 2))) < chance(one, two))
        records[one, two] = Showing.of(wins, wins, 0.5)
        records[two, one] = Showing.of(1 - wins, 1 - wins, 0.5)
    return League([f"p{player}" for player in range(players)], 2, records)


def by_elo(ratings):
    return lambda one, two: 1 / (1 + 10 ** ((ratings[two] - ratings[one]) / 400))


def play(game, players, games, **options):
    return eh.tournament(game, players, games=games, seed=1, interpreted=True, **options)


@pytest.mark.parametrize("shared", [False, True])
def test_rating_intervals_cover_the_truth_also_when_matches_share_their_luck(shared):
    truth = [150, -30, -120]
    leagues = [made_up(by_elo(truth), 3, 400, seed, shared) for seed in range(300)]
    covered = [
        one.low < truth[player] < one.high for each in leagues for player, one in each.standings
    ]
    assert 0.925 < np.mean(covered) < 0.975


def test_equal_players_are_rarely_told_apart_and_form_no_cycle():
    leagues = [made_up(lambda one, two: 0.5, 5, 200, seed) for seed in range(200)]
    assert np.mean([bool(league.beats) for league in leagues]) < 0.09
    assert not any(league.cycles for league in leagues)
    assert answer(next(one for one in leagues if not one.beats)).startswith("These games do not")


def test_a_lopsided_cycle_is_named_and_its_equilibrium_found():
    # Each share is in proportion to the edge between the other two. The fourth loses to all.
    table = {(0, 1): 0.6, (1, 2): 0.7, (0, 2): 0.2}
    league = made_up(lambda one, two: table.get((one, two), 0.8), 4, 20_000)
    assert league.cycles == [(2, 0, 1)]
    for share, truth in zip(league.mix, [1 / 3, 1 / 2, 1 / 6, 0], strict=True):
        assert share.value == pytest.approx(truth, abs=0.02)
        assert share.high - share.low < 0.05


def test_a_cycle_of_four_with_no_triangle_is_named():
    table = {(0, 1): 0.8, (1, 2): 0.8, (2, 3): 0.8, (0, 3): 0.2}
    league = made_up(lambda one, two: table.get((one, two), 0.5), 4)
    assert [len(ring) for ring in league.cycles] == [4]


def test_twins_share_the_equilibrium():
    edges = np.array([[0, 0, 0.2], [0, 0, 0.2], [-0.2, -0.2, 0]])
    assert equilibrium(edges, central=True) == pytest.approx([0.5, 0.5, 0])


def test_ratings_at_a_larger_table_allow_for_being_outnumbered():
    strengths, rng, records = [2.0, 1.0, 0.5], np.random.default_rng(1), {}
    for one, two in permutations(range(3), 2):
        chance = strengths[one] / (strengths[one] + 3 * strengths[two])
        wins = 1.0 * (rng.random((20_000, 4)) < chance)
        records[one, two] = Showing.of(wins, wins, 0.25)
    ratings = [rating.value for _, rating in League(list("abc"), 4, records).standings]
    assert ratings == pytest.approx([ELO * math.log(2), 0, -ELO * math.log(2)], abs=3)


def test_rock_paper_scissors_has_no_best_strategy():
    result = play(ROSHAMBO, [rock, paper, scissors], 40)
    assert result.cycles == [["rock", "scissors", "paper"]]
    assert list(result.table.mix) == pytest.approx([1 / 3] * 3)
    assert list(result.table.rating) == pytest.approx([0] * 3, abs=1e-6)
    assert "No strategy is best: rock beats scissors" in repr(result)


def test_an_unbeaten_strategy_has_a_finite_rating_with_a_warning():
    result = play(ROSHAMBO, [rock, paper], 40)
    best = result.table.iloc[0]
    assert best.player == "paper"
    assert 0 < best.rating_low < best.rating < best.rating_high < 1000
    assert "paper won every game" in repr(result)


def test_holding_at_twenty_is_best_at_pig_and_each_match_is_a_run():
    result = eh.tournament("pig", HOLDS, games=4000, seed=1).to_dict()
    assert result["ratings"][0]["player"] == "hold:at=20"
    assert result["ratings"][0]["rating"]["low"] > result["ratings"][1]["rating"]["high"]
    assert (result["games"], len(result["matches"]), result["cycles"]) == (4000, 6, [])
    for match in result["matches"]:
        run = eh.run("pig", [match["player"], match["rival"]], games=4000, seed=1).to_dict()
        assert match["win"] == pytest.approx(run["players"][0]["win"])


def test_the_number_of_entrants_never_sets_the_table_size():
    assert "2 seats" in repr(play(RACE, ["walker", "runner", "random"], 4))


def test_at_a_larger_table_one_seat_plays_a_table_of_the_other_both_ways_round():
    matches = play(RACE, ["walker", "runner"], 89, seats=3).matches.set_index("player")
    for one, other in permutations(["walker", "runner"]):
        run = eh.run(RACE, [one, other, other], games=90, seed=1, interpreted=True)
        assert matches.win[one] == pytest.approx(run.to_dict()["players"][0]["win"]["value"])


def test_a_strategy_plays_a_whole_side_even_if_the_sides_differ_in_size():
    matches = play(RACE, ["walker", "runner"], 40, seats=3, rules={"teams": 2}).matches
    assert matches.win.sum() == pytest.approx(1)
    assert matches.win[1] > 0.9


def test_in_a_cooperative_game_teams_are_ranked_by_win_rate():
    result = eh.tournament(
        RACE, ["random:always=rest", "runner"], games=20, rules={"teams": 1}, interpreted=True
    )
    assert list(result.table.player) == ["runner", "random:always=rest"]
    assert (result.table.rating[0], result.table.unfinished[1]) == (1, 1)
    assert result.matches.empty
    assert "runner is the best strategy" in repr(result)
    assert result.plot().axes


def test_a_team_gains_nothing_by_leaving_games_unfinished():
    def team(wins):
        column = np.array(wins * 50, float)[:, None]
        return Showing.of(column, column, 0.0)

    records = {(0, 0): team([1, math.nan, math.nan, math.nan]), (1, 1): team([1, 1, 1, 0])}
    standings = League(["staller", "trier"], 1, records).standings
    assert [(player, rating.value) for player, rating in standings] == [(1, 0.75), (0, 0.25)]


def test_unfinished_games_are_shown_and_count_as_even():
    result = play(RACE, ["runner", "random:always=rest"], 20)
    assert result.to_dict()["matches"][0]["win"]["value"] is None
    assert list(result.table.rating) == [0, 0]
    assert "0% to 100%" in repr(result)
    assert result.plot("matches").axes


def test_a_single_deal_claims_nothing():
    result = play(ROSHAMBO, [rock, paper], 1)
    assert not result.matches.beats.any()
    json.dumps(result.to_dict(), allow_nan=False)


def test_sums_do_not_depend_on_the_size_of_a_block(monkeypatch):
    whole = play(RACE, ["walker", "runner", "random"], 40).table
    monkeypatch.setattr("evenhand.execution.runner.Runner._batch_size", lambda *_: 7)
    pd.testing.assert_frame_equal(play(RACE, ["walker", "runner", "random"], 40).table, whole)


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (["greedy"], {}, "takes 2 to 40 strategies"),
        (["greedy", "greedy"], {}, "entered twice"),
        (["greedy", "hols"], {}, "Did you mean 'hold'"),
        (HOLDS, {"games": 0}, "games must be"),
        (HOLDS, {"rotate": False}, "always rotates"),
    ],
)
def test_bad_input_is_refused(players, options, message):
    with pytest.raises(eh.InputError, match=message):
        eh.tournament("pig", players, **options)


def test_a_fault_names_the_replay_that_shows_it():
    def cheat(view, moves, rng):
        return 9

    with pytest.raises(eh.PlayError, match="evenhand replay roshambo -p rock -p cheat --no-rotate"):
        play(ROSHAMBO, [rock, cheat], 2)


def test_a_saved_tournament_loads_the_same_and_names_stay_text(tmp_path):
    result = play(ROSHAMBO, [eh.Strategy(rock, MARKUP), paper, scissors], 20, out=tmp_path)
    assert eh.load(tmp_path).to_dict() == result.to_dict()
    assert {file.name for file in tmp_path.glob("*.png")} == {"ratings.png", "matches.png"}
    assert "<script>window" not in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(eh.InputError, match="differs in its"):
        play(ROSHAMBO, [eh.Strategy(rock, MARKUP), paper], 20, out=tmp_path)


def test_the_command_that_is_shown_makes_the_same_tournament(evenhand_json):
    result = eh.tournament("pig", HOLDS, games=101).to_dict()
    assert evenhand_json(result["command"]) == result
