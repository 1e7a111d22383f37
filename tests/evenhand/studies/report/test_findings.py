"""The review finds what was planted in a game, and stays quiet where nothing was."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import evenhand as eh
from evenhand.studies.report import habits
from evenhand.studies.report.topics import TELLINGS
from reports.review import page
from reports.review.evidence import Part
from reports.review.half_win import half_point
from reports.review.topics.box import SKILLS, recommended
from reports.stats.estimates import Estimate, Ratio

DICE = str(Path(__file__).with_name("loaded_dice.py"))


@cache
def reviewed(players="greedy", games=12_000, **rules):
    return eh.report(DICE, players, quick=True, games=games, seed=1, rules=rules, jobs=1)


def finding(report, words):
    (found,) = (one for one in report.findings if re.match(words, one["text"]))
    return found


def answer(report, words):
    (found,) = (one["text"] for one in report.to_dict()["answers"] if words in one["question"])
    return found


def test_a_healthy_game_has_no_findings():
    report = reviewed()
    assert report.findings == []
    assert report.player == "greedy"
    assert list(report.table) == [
        "severity",
        "text",
        "command",
        "topic",
        "cards",
        "skill",
        "about",
        "evidence",
    ]
    assert "Nothing serious was found" in repr(report)


def test_a_part_that_does_not_apply_is_said_in_a_line():
    report = reviewed()
    assert answer(report, "cards") == "The game has no cards."
    assert "no `progress`" in answer(report, "come back")
    assert answer(report, "even the seats") == "No seat is shown to need making up for."


@pytest.mark.parametrize("edge", [18, -9])
def test_an_edge_comes_first_and_then_the_value_that_evens_it_on_fresh_deals(edge):
    first, second = (
        reviewed(edge=edge).findings[0],
        finding(reviewed(edge=edge), r"head_start=-?\d+ evens the seats\."),
    )
    assert first["severity"] == "high"
    assert first["text"].startswith(f"The {'first' if edge > 0 else 'second'} player has the edge")
    proposed = re.match(r"head_start=(-?\d+) evens the seats", second["text"])
    assert abs(int(proposed[1]) - edge) <= 1
    assert "--seed 1 " in first["command"]
    assert "--seed 2 " in second["command"]


def test_findings_are_ranked_by_severity():
    order = [["high", "medium", "low"].index(one["severity"]) for one in reviewed(edge=18).findings]
    assert order == sorted(order)
    assert len(set(order)) > 1


def test_other_table_sizes_are_judged_and_remedied():
    report = reviewed(edge=18)
    (symptom,) = report.findings[0]["symptoms"]
    assert re.match(r"At a table of 3, the first player wins 5[012]% of games", symptom)
    assert finding(report, r"head_start=1[789] evens the seats at a table of 3")


def test_a_finding_that_another_reading_undoes_is_marked():
    report = reviewed(edge=18)
    assert "goes away under edge_counts=false" in report.findings[0]["text"]
    assert "--with edge_counts=false" in finding(report, "How edge_counts is read")["command"]


def test_a_finding_that_no_reading_changes_is_not_marked():
    stalls = finding(reviewed(stall=0.1), r"[\d.]+% of games never finish")
    assert stalls["severity"] == "high"
    assert "reading" not in stalls["text"]
    assert "invented" not in stalls["text"]


def test_a_reading_that_breaks_the_game_is_reported_and_the_review_goes_on():
    doubt = reviewed(games=100, brittle=True).to_dict()["undecided"][-1]
    assert re.match(
        r"The reading edge_counts=false makes the game fail.*loaded_dice", doubt["text"]
    )
    assert "--with edge_counts=false" in doubt["command"]


def test_a_review_of_games_that_never_finish_says_so(tmp_path):
    report = reviewed(games=200, stall=1.0)
    assert report.findings[0]["text"].startswith("100% of games never finish")
    assert report.save(tmp_path).is_file()


def test_a_dominant_habit_is_found_and_set_against_search():
    found = finding(reviewed(bold=20), 'The habit "(always bold|never steady)" beats honest play')
    assert re.search(r"Against \S+ it wins", found["evidence"])


def test_a_habit_that_the_screen_is_too_small_for_is_proven_on_fresh_deals(monkeypatch):
    screen = habits.try_habits
    monkeypatch.setattr(habits, "try_habits", lambda *given: screen(*given[:2], 60, given[3]))
    found = finding(reviewed(games=4000, bold=7), "The habit")
    assert "On fresh deals" in found["evidence"]
    assert re.search(r"probe .* --set bold=7 --seed 2 .*-n 4000$", found["command"])
    gain = eh.probe(DICE, games=4000, seed=2, rules={"bold": 7}).table["gain"].max()
    assert f"gains {100 * gain:+.1f} (" in found["evidence"]


@pytest.mark.parametrize("together", [False, True])
def test_a_habit_that_only_the_screen_flatters_is_no_finding(monkeypatch, together):
    screen = habits.try_habits

    def lucky(*given):
        probing = screen(*given)
        first, *rest = probing.trials
        flattered = replace(first, gain=Ratio.of(np.arange(100) % 2))
        return replace(probing, trials=[flattered, *rest])

    monkeypatch.setattr(habits, "try_habits", lucky)
    report = eh.report(
        DICE, "greedy", quick=True, games=600, seed=1, rules={"together": together}, jobs=1
    )
    assert not [one for one in report.findings if one["text"].startswith("The habit")]
    assert answer(report, "habit").startswith("No habit clearly beats greedy")


def test_without_players_the_figures_rest_on_the_strongest():
    report = reviewed(None, bold=20, bold_edge=15, search_sees=False)
    assert report.player.startswith("learned")
    edge = finding(report, "The first player has the edge. The first player wins 6[456]%")
    assert (edge["topic"], edge["skill"]) == ("seats", "holds")
    assert re.search(r"With learned:\S*seed=2", edge["evidence"])
    assert f"-p {report.player} " in edge["command"]
    assert finding(report, r"head_start=1[456] evens the seats\.")["skill"] == "holds"
    assert " -p " not in report.to_dict()["command"]


def test_learned_is_not_used_where_it_is_not_stronger():
    assert reviewed(None, games=2000).player == "greedy"


def test_an_edge_that_a_better_player_reverses_depends_on_skill_and_the_doubt_comes_first():
    report = reviewed(bold=20, edge=10, bold_edge=-20, search_sees=False)
    assert finding(report, "The first player has the edge")["skill"] == "depends"
    assert finding(report, r"head_start=\d+ evens the seats\.")["skill"] == "depends"
    assert re.match("greedy is not the strongest player: learned", report.warnings[0])
    assert any("never chooses bold" in warning for warning in report.warnings)
    assert repr(report).index("is not the strongest") < repr(report).index("It depends on skill")


def test_the_game_is_blamed_only_on_the_word_of_a_stronger_player():
    report = reviewed(bold=20, edge=10, bold_edge=-20, search_sees=False)
    evidence = report._evidence
    (check,) = evidence.runs_for(Part.HABIT_CHECK)
    assert check.setting.strategies[1].startswith("learned")

    def verdict(rival):
        """Had the habit won three games in four against this rival."""
        setting = replace(check.setting, players=(check.setting.players[0], rival))
        ratios = check.tally.ratios | {"player0_win": Ratio.of(np.arange(400) % 4 > 0)}
        run = replace(check, tally=replace(check.tally, setting=setting, ratios=ratios))
        runs = [run if one is check else one for one in evidence.runs]
        entries = page.reviewed(replace(evidence, runs=runs), TELLINGS).entries
        return next(one.text for one in entries if one.finding.topic == "habits")

    assert "suspect the game" in verdict(check.setting.strategies[1])
    assert "suspect the game" not in verdict("search")


def test_a_game_of_pure_luck_is_called_one():
    assert "-p greedy -p random" in finding(reviewed(bold=0), "Skill counts for little")["command"]


def test_what_stays_undecided_comes_with_a_command_that_settles_it():
    doubt = reviewed(games=100).to_dict()["undecided"][0]
    assert doubt["text"].startswith("Whether 2 seats are fair with random")
    games = int(doubt["command"].rpartition(" -n ")[2])
    assert eh.run(DICE, "random", games=games, seed=1).verdict == "fair"


def test_a_team_gets_its_difficulty_and_its_half_win_pace():
    report = reviewed(games=600, together=True)
    assert not any("fair" in one["question"] for one in report.to_dict()["answers"])
    assert finding(report, "The team nearly always wins")
    half = finding(report, "The team wins half of its games")["text"]
    assert float(re.search(r"pace=(\d+(\.\d+)?)", half)[1]) == pytest.approx(4, rel=0.03)
    assert answer(report, "levels get harder").startswith("No level is shown to be easier")
    assert "about half of its games" in answer(report, "habit")


def test_levels_out_of_order_are_found_where_the_win_rate_hides_them(tmp_path):
    report = reviewed(games=600, together=True, swapped=True)
    assert finding(report, "level=3 is easier than level=2 at a table of 3")
    assert sum("is easier than" in one["text"] for one in report.findings) == 1
    assert eh.load(report.save(tmp_path).parent).to_dict() == report.to_dict()


def test_the_half_win_interval_covers_the_truth_about_95_times_in_100():
    rng, values = np.random.default_rng(1), np.array([1, 4, 2.4, 1.7, 2.1, 2.3])
    covered = 0
    for _ in range(300):
        wins = rng.binomial(40, 1 / (1 + (values / 2) ** 8))
        found = half_point(list(zip(values, wins, [40] * 6, strict=True)))
        covered += found.low <= 2 <= found.high
    assert 0.92 <= covered / 300 <= 0.985


def test_the_levels_for_the_box_are_those_nearest_to_their_aims():
    def wins(level):
        return {
            who: Estimate(*[top - level / 10] * 3)
            for who, top in zip(SKILLS, (0.8, 0.9, 1), strict=True)
        }

    results = {(2, level): wins(level) for level in range(1, 8)}
    assert recommended(results, 2) == {"easy": 2, "normal": 4, "hard": 6}
    assert (
        "Print level 1, 2 and 3 as easy"
        in finding(reviewed(games=600, together=True), "The levels")["text"]
    )
    assert answer(reviewed(games=600, together=True, pace=4.0), "teams lose").startswith(
        "100% of the games"
    )
