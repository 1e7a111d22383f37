"""Logs that bots made have a known truth, which the study must find."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from simulated_logs import simulated_log
from small_studies import SAVED

import evenhand as eh
from evenhand.execution.runner import Runner
from evenhand.plans.plan import bots_for, make_plan
from evenhand.studies.playtests import compare_playtests, read_logs
from evenhand.studies.playtests.comparing import with_skill
from reports.documents.document import Plot
from reports.documents.playtests import playtests_section
from reports.stats.estimates import Ratio
from reports.stats.playtests.gaps import gaps, judged
from reports.stats.playtests.results import Comparison, Figure
from reports.stats.playtests.skill import fit_skills
from reports.stats.saved import dump, restore

FACTIONS = str(Path(eh.__file__).parent.parent / "examples" / "factions.py")
QUICK = {"games": 2000, "seed": 1, "jobs": 1, "progress": False}


def study(log, player="greedy", game="pig", **options):
    return eh.playtests(game, log, player, **QUICK | options)


def rows(result):
    return result.table.set_index("figure")


def words(result):
    return " ".join(repr(result).split())


def test_the_testers_figures_are_those_of_the_log_and_the_bots_those_of_a_run():
    log = simulated_log("pig", "greedy", 30, 2)
    table, run = rows(study(log)), eh.run("pig", "greedy", **QUICK)
    for side, seats, games in (("people", log, log), ("bots", run.seats, run.games)):
        scores = seats.score.to_numpy().reshape(-1, 2)
        assert table[side].to_dict() == {
            "score": pytest.approx(scores.mean()),
            "score_spread": pytest.approx(scores.std(), rel=0.01),
            "winning_margin": pytest.approx(np.ptp(scores, axis=1).mean()),
            "turns": pytest.approx(games.turns.mean()),
            "seat0_win": pytest.approx(seats.win[::2].mean()),
            "seat1_win": pytest.approx(seats.win[1::2].mean()),
        }
    assert table.agrees.all() and table.verdict["turns"] == "agree"
    assert (table.verdict["seat0_win"], table.plays_needed["seat0_win"]) == ("cannot tell", 100)


def test_thirty_plays_find_the_skill_that_made_them():
    covered = within = 0
    for seed, skill in enumerate([0.3, 0.5, 0.7, 0.9, 1] * 2):
        result = study(simulated_log("pig", f"greedy:skill={skill}", 30, 100 + seed), games=1000)
        fitted, score = result.to_dict()["skills"][0]["skill"], rows(result).loc["score"]
        if result.like:
            covered += fitted["low"] <= skill <= fitted["high"] < fitted["low"] + 0.7
            again = eh.run("pig", result.like, **QUICK).seats.score.mean()
            within += score.people_low <= again <= score.people_high
    assert min(covered, within) >= 9


@pytest.mark.parametrize(("shift", "least", "most"), [(0, 0.005, 0.07), (0.8, 0.85, 1)])
def test_about_one_log_in_twenty_differs_by_luck_though_its_figures_are_skewed(shift, least, most):
    rng = np.random.default_rng(1)

    def sums(plays, shift=0):
        return {
            Figure("even", ""): Ratio.of(rng.normal(shift, 1, plays)),
            Figure("skewed", ""): Ratio.of(rng.exponential(1, plays)),
            Figure("rare", "", "share"): Ratio.of(rng.random(plays) < 0.02),
            Figure("half", "", "share"): Ratio.of(rng.random(plays) < 0.5),
        }

    found = [gaps([sums(30, shift)], [sums(2000)]) for _ in range(400)]
    differs = [any(one.verdict == "differ" for one in judged(log, log)) for log in found]
    assert least <= np.mean(differs) <= most


def test_a_lesser_figure_tells_the_skill_where_the_scores_do_not():
    rng = np.random.default_rng(2)
    score, bonus = Figure("score", "", shows_skill=True), Figure("bonus", "")
    luck = {plays: rng.normal(0, 1, plays) for plays in (30, 3000)}

    def sums(plays, skill):
        return [{score: Ratio.of(luck[plays]), bonus: Ratio.of(luck[plays] + 5 * skill)}]

    (skill,), fits = fit_skills(lambda skills: gaps(sums(30, 0.3), sums(3000, *skills)), 1)
    assert fits and 0.15 < skill.low <= 0.3 <= skill.high < 0.45


def test_weaker_testers_differ_by_skill():
    result = study(simulated_log("pig", "greedy:skill=0.4", 30, 3))
    turns = rows(result).loc["turns"]
    assert not turns.agrees and turns.matched_verdict == "agree"
    assert f"play like {result.like}, and not like greedy" in words(result)


def test_a_misread_rule_fits_no_skill_unless_the_log_owns_up_to_it():
    log = simulated_log("pig", "greedy", 30, 4, rules={"goal": 50})
    result = study(log)
    assert result.like is None and not rows(result).agrees["score"]
    assert "No skill fits" in words(result) and "rule that the testers misread" in words(result)
    usual = simulated_log("pig", "greedy", 10, 5).assign(play=lambda log: log.play + 30)
    result = study(pd.concat([log.assign(goal=50), usual]))
    assert result.like and result.table.agrees.all() and "goal=50" in words(result)


def test_bots_play_each_table_size_as_often_as_the_testers_did():
    logs = [simulated_log(FACTIONS, "random", 20 * size, size, seats=size) for size in (2, 4)]
    table = rows(study(logs, "random", FACTIONS))
    runs = [eh.run(FACTIONS, "random", seats=size, **QUICK) for size in (2, 4)]
    turns = np.average([run.games.turns.mean() for run in runs], weights=[2, 4])
    assert table.bots["turns"] == pytest.approx(turns, rel=0.02)
    assert table.agrees.all() and table.plays["seat3_win"] == 80
    assert table.bots["faction_hare_win"] > table.bots["faction_fox_win"]


def test_new_and_practised_players_at_one_table_each_get_their_skill():
    log = simulated_log("pig", ["greedy:skill=0.3", "greedy:skill=0.9"], 200, 6)
    result = study(log.assign(new=log.player == "greedy:skill=0.3"), games=1000).to_dict()
    _, new, practised = result["skills"]
    assert (new["testers"], practised["testers"]) == ("new", "practised")
    assert new["skill"]["low"] <= 0.3 <= new["skill"]["high"] < practised["skill"]["low"]
    assert practised["skill"]["low"] <= 0.9 <= practised["skill"]["high"]


def test_scores_alone_name_the_winner_and_winners_alone_no_skill():
    log = simulated_log("pig", "greedy", 30, 7)
    by_score, by_win = (study(log[["play", "seat", given]]) for given in ("score", "win"))
    wins = log.win[::2].mean()
    assert rows(by_score).people["seat0_win"] == rows(by_win).people["seat0_win"] == wins
    assert by_win.like == "greedy" and "every skill fits" in words(by_win)


def test_bots_that_never_finish_prove_nothing():
    result = study(simulated_log("pig", "greedy", 30, 7), rules={"max_turns": 1}, games=20)
    assert set(result.table.verdict) == {"cannot tell"}
    assert "finished too few games" in words(result) and "were cut off" in words(result)


def test_seconds_a_turn_come_from_the_log():
    log = simulated_log("pig", "greedy", 30, 8).assign(minutes=lambda log: log.turns / 2)
    assert study(log).to_dict()["seconds_per_turn"]["value"] == pytest.approx(30)
    guessed = study(log.drop(columns="turns"))
    assert guessed.to_dict()["seconds_per_turn"]["value"] == pytest.approx(30, rel=0.15)
    assert "if it had as many turns as the bots take" in words(guessed)


def test_in_a_saved_game_only_the_person_is_a_tester():
    result = study(SAVED / "play", "hold")
    story, table = json.loads((SAVED / "play.json").read_bytes()), rows(result)
    assert table.people["score"] == story["score"][0] and "seat1_win" not in table.index
    assert table.bots["score"] < 15 and "too soon to tell" in words(result)


@pytest.mark.parametrize("names", [False, True])
def test_testers_names_are_saved_only_if_asked_for(names, tmp_path, monkeypatch):
    monkeypatch.setattr(Plot, "png", b"picture")
    (log := tmp_path / "log.csv").write_text(
        "play,player,score,winner,Tester-X's mood\n"
        "1,Tester-X,100,Tester-X,ok\n1,T2,9,,\n2,Tester-X,5,,"
    )
    result = study(log, names=names, out=tmp_path / "out", games=50)
    saved = b"".join(file.read_bytes() for file in (tmp_path / "out").iterdir())
    assert (b"Tester-X" in saved) == ("Tester-X" in repr(result)) == names
    listed = [{"name": "Tester-X", "plays": 1, "win": 1, "score": 100}] * names
    assert result.to_dict()["testers"][:1] == listed


def test_the_command_makes_the_same_result_again(evenhand_json, tmp_path):
    simulated_log("pig", "greedy", 5, 9).to_csv(log := tmp_path / "my log.csv", index=False)
    found = study(log, games=100).to_dict()
    assert evenhand_json(found["command"]) == found
    assert found["plays"] == 5 and found["figures"][0].keys() >= {"people", "bots", "agrees"}


def test_another_study_can_keep_and_show_the_comparison():
    plan = make_plan("pig", "greedy", seed=1)
    logs = read_logs(plan, simulated_log("pig", "greedy:skill=0.5", 100, 10))
    with Runner(1, progress=False) as runner:
        found = compare_playtests(runner, plan, logs, 1000)
    assert found.skill == pytest.approx(0.5, abs=0.1)
    kept = restore(Comparison, dump(found))
    assert kept == found
    section = playtests_section(plan.setting, kept)
    assert found.skills[0].like in section.summary
    assert next(one for one in section.blocks if isinstance(one, Plot)).png.startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("player", "skill", "typed"),
    [
        ("best", 0.5, "best:skill=0.5"),
        ("hold:skill=0.2,at=25", 0.5, "hold:at=25,skill=0.5"),
        ("hold:at=25,skill=0.2", 1, "hold:at=25"),
        ("greedy:skill=0.2", 0, "greedy:skill=0"),
    ],
)
def test_a_skill_is_written_as_p_takes_it(player, skill, typed):
    game = make_plan("pig").game
    assert with_skill(bots_for(game, player)[0], skill) == typed
    assert bots_for(game, typed)[0].skill == skill


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "Give a log of plays"),
        ({"files": "missing.csv"}, "There is no file missing.csv"),
        ({"files": [3]}, "files must be a path"),
        ({"files": [SAVED / "play"] * 2}, "given twice"),
        ({"files": SAVED / "run"}, "saved by `run`, not by `play`"),
        ({"files": SAVED / "play", "players": ["hold", "greedy"]}, "Give -p once"),
        ({"files": SAVED / "play", "template": "log.csv"}, "only writes an empty sheet"),
    ],
)
def test_bad_input_is_refused(options, said):
    with pytest.raises(eh.InputError, match=said):
        eh.playtests("pig", **options)
