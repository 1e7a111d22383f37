"""A review of a real game: its commands, its budget, its saved folder and its page."""

import json
import re
import shlex
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
from browser import PHONE, opened
from small_studies import SAVED
from toys import RACE

import evenhand as eh
from evenhand import cli
from evenhand.execution.cost import game_seconds
from evenhand.execution.runner import Runner
from evenhand.studies.report import study
from reports.review.answer import unplayed
from reports.review.evidence import Unplayed
from reports.review.migration import migrated
from reports.review.stepper import stories_section
from reports.stats.cards.luck import LuckSums
from reports.stats.saved import restore

NASTY = '</script><img src=x onerror="window.hit=1"> & $x$'
WORK = 4.0


@pytest.fixture(scope="module", autouse=True)
def small_budget():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(study, "QUICK_WORK", WORK)
        yield


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """Protege, made more unfair, with a card whose name is HTML."""
    folder = tmp_path_factory.mktemp("review")
    cards = eh.deck("protege").table.replace({"Agent Smith": NASTY})
    cards.to_csv(folder / "cards.csv", index=False)
    options = {"seed": 1, "deck": folder / "cards.csv", "rules": {"head_start": 8}}
    return eh.report("protege", quick=True, out=folder / "out", **options), folder / "out"


@pytest.fixture
def typed(monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["evenhand", *map(str, words)])
        with pytest.raises(SystemExit) as leaving:
            cli.main()
        return leaving.value.code, *capsys.readouterr()

    return run


def test_each_findings_command_shows_its_figure_again(saved, typed):
    findings = saved[0].findings
    studies = {shlex.split(one["command"])[1] for one in findings}
    assert studies >= {"run", "cards", "compare"}
    for one in findings:
        status, shown, _ = typed(*shlex.split(one["command"])[1:], "--json")
        assert status == 0
        value, percent, low, high = re.search(
            r"([+-]?[\d.]+)(%?) \((\S+) to (\S+)\)", one["evidence"].replace("−", "-")
        ).groups()
        told, digits = np.array([value, low, high], float), len(value.partition(".")[2])
        estimates = re.findall(r'"value": (\S+),\s+"low": (\S+),\s+"high": (\S+)', shown)
        again = np.array([row for row in estimates if "null" not in row], float)
        scales = [100] if percent else [1, 100]
        misses = [np.abs(again * scale - told).max(axis=1).min() for scale in scales]
        assert min(misses) <= 0.501 * 10**-digits, one["text"]


def test_the_json_is_strict_and_the_seed_fixes_it_on_any_number_of_cores(typed):
    words = ["report", "protege", "--quick", "-n", 300, "--seed", 5, "--json", "--jobs"]
    one, two = (json.loads(typed(*words, jobs)[1], parse_constant=pytest.fail) for jobs in (1, 2))
    assert one == two
    assert (one["game"], one["games"], one["seed"]) == ("protege", 300, 5)
    assert one["findings"]
    for finding in one["findings"]:
        assert list(finding) == [
            "severity",
            "text",
            "command",
            "topic",
            "cards",
            "skill",
            "about",
            "evidence",
            "symptoms",
        ]


def test_the_designers_own_deck_is_not_called_invented(saved):
    assert "invented" not in repr(saved[0])


def test_the_games_really_played_come_near_the_budget(monkeypatch):
    done, play, prices = [], Runner.columns, {}

    def counted(runner, plan, deals, *rest):
        if (names := tuple(plan.match.names)) not in prices:
            prices[names] = game_seconds(runner, plan.unadapted())
        done.append(deals * plan.match.rotations * prices[names])
        return play(runner, plan, deals, *rest)

    monkeypatch.setattr(Runner, "columns", counted)
    monkeypatch.setattr(study, "QUICK_WORK", WORK / 2)
    eh.report("protege", quick=True, seed=2)
    assert 0.55 < sum(done) / (WORK / 2) < 1


def test_python_gets_a_far_smaller_budget_and_says_what_it_left_out(monkeypatch):
    monkeypatch.setattr(study, "QUICK_WORK", 0.3)
    report = eh.report(RACE, "runner", quick=True, seed=1, jobs=1, interpreted=True)
    found = report.to_dict()
    assert "questions could not be answered" in " ".join(repr(report).split())
    assert any("to train a learned player" in warning for warning in found["warnings"])
    assert 20 <= found["total_games"] < 1000
    assert any("no room" in one["text"] for one in found["undecided"])


def test_a_saved_review_is_drawn_again_without_playing(saved, typed, tmp_path, monkeypatch):
    result, folder = saved
    monkeypatch.setattr(Runner, "columns", None)
    status, shown, _ = typed("report", folder, "--out", tmp_path, "--json")
    assert (status, json.loads(shown)) == (0, result.to_dict())
    assert (tmp_path / "report.html").read_bytes() == (folder / "report.html").read_bytes()
    assert {"seats.png", "remedy0.png", "values.png", "leader.png", "ladder.png"} <= {
        file.name for file in tmp_path.iterdir()
    }


def test_any_other_saved_study_is_drawn_again_in_its_own_folder(typed, tmp_path):
    eh.run("protege", games=50, seed=1, out=tmp_path)
    page = (tmp_path / "report.html").read_bytes()
    (tmp_path / "report.html").unlink()
    assert typed("report", tmp_path)[0] == 0
    assert (tmp_path / "report.html").read_bytes() == page


def test_bad_input_is_refused_before_play(saved, typed, tmp_path, monkeypatch):
    monkeypatch.setattr(Runner, "columns", None)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(saved[1], "protege")
    for words, cause in [
        ([saved[1], "--seed", 3, "--quick"], "--quick and --seed cannot apply"),
        ([tmp_path], "holds no saved results"),
        (["protgee"], "protege"),
        (["protege", "--margin", 2], "margin"),
        # The name means the game, although a folder has it too.
        (["protege", "--seats", 99], "99"),
        (["pig", "--out", "protege"], "holds another study"),
    ]:
        status, _, error = typed("report", *words)
        assert (status, cause in error) == (2, True), error


@pytest.mark.parametrize("share", [0, 0.4])
def test_the_share_that_draws_explain_is_the_one_planted(share):
    rng, sums = np.random.default_rng(1), LuckSums(50, 30, 1, 1, 3000)
    for block in range(50):
        luck = rng.normal(size=(60, 1, 30))
        result = share**0.5 * luck[..., :1] + (1 - share) ** 0.5 * rng.normal(size=(60, 1, 1))
        sums.add(block, luck, np.zeros((1, 1), int), result)
    found = sums.explained()
    assert found.low <= share <= found.high < share + 0.05
    assert found.value == pytest.approx(share, abs=0.005 + share / 15)


def test_the_stepper_shows_the_chance_of_winning_where_the_transcript_has_it(saved):
    evidence = saved[0]._evidence
    story = evidence.stories["typical"]

    def shown(chance):
        moves = [move | {"chance": chance} for move in story["moves"]]
        stories = {"typical": story | {"moves": moves}}
        return stories_section(replace(evidence, stories=stories)).blocks[0].html

    assert "Chance of winning" in shown([0.7, 0.3]) and "Seat 0: 70%" in shown([0.7, 0.3])
    assert "Chance of winning" not in shown(None) and "Progress" in shown(None)


def test_what_the_first_release_left_unplayed_is_told_as_it_was():
    state = json.loads((SAVED / "report" / "manifest.json").read_bytes())["state"]["evidence"]
    told = [
        ["A table of 3 random players: the budget had no room.", "evenhand run x"],
        ["The reading a=false makes the game fail. x.py, line 3: no", "evenhand compare x"],
    ]
    found = restore(list[Unplayed], migrated(state | {"unplayed": told})["unplayed"])
    assert [list(unplayed(one)) for one in found] == told


def test_games_are_stepped_through_by_keyboard_and_users_text_stays_text(saved):
    stories = saved[0]._evidence.stories
    assert stories["longest"]["turns"] == max(saved[0]._evidence.main.tally.lengths["turns"].counts)
    with opened(saved[1] / "report.html", PHONE) as tab:
        page, seen = tab.page, []
        for name in ("typical", "longest", "comeback"):
            stepper, moves = page.locator(f"#{name}-game"), stories[name]["moves"]

            def after(*keys, stepper=stepper):
                for key in keys:
                    page.keyboard.press(key)
                return stepper.locator(".move").text_content()

            said = [f"Seat {move['seat']}: {move['text']}" for move in moves]
            page.get_by_role("link", name="Step through a game").click()
            stepper.focus()
            assert after("ArrowLeft") == ""
            assert after("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft") == said[1]
            assert stepper.locator(".table").text_content() == moves[1]["picture"]
            assert after("End", "ArrowRight") == said[-1]
            assert after("Home", "PageDown", "PageDown", "PageUp") == said[0]
            # Past the slider to the buttons: Start, Back, Next.
            assert after("Tab", "Tab", "Tab", "Tab", "Enter") == said[1]
            stepper.get_by_role("button", name="End").click()
            assert after() == said[-1]
            for step in [step for step, text in enumerate(said) if NASTY in text][:1]:
                stepper.get_by_role("slider").fill(str(step + 1))
                seen.append(after())
        assert seen
        assert all(NASTY in text for text in seen)
        assert NASTY in page.locator("section").first.text_content()
        assert page.evaluate("window.hit") is None
        assert (tab.errors, tab.requests, tab.scrolls_sideways()) == ([], [], False)
