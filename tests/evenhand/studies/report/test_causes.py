"""One cause is one finding. Sources, paths and changes since the last review are told too."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from browser import PHONE, opened

import evenhand as eh
from evenhand.execution.progress import Progress
from evenhand.plans.plan import make_plan
from evenhand.studies.report.cells import cells_of
from evenhand.studies.report.paths import grouped

ROOT = Path(__file__).parents[4]
STALLS = ROOT / "benchmarks/games/stalls.py"
BAKERS = {"best": 2, "bonus": 3, "bakers_only": True}


@pytest.fixture(scope="module", autouse=True)
def no_learning():
    """The games' own bots play as well as can be, and compiling a learner would take longest."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("evenhand.studies.report.players._trained", lambda *_, **__: None)
        yield


def review(rules, **options):
    return eh.report(
        STALLS, "greedy", quick=True, games=4000, seed=1, jobs=1, rules=rules, **options
    )


@cache
def bakers():
    return review(BAKERS)


def grave(report):
    return [one for one in report.findings if one["severity"] != "low" and one["topic"] != "skill"]


def test_a_guilds_edge_is_one_finding_that_names_the_stall_behind_it():
    (found,) = grave(bakers())
    assert found["about"] == ["Stall 3", "bakers"]
    assert any("Bakers" in symptom for symptom in found["symptoms"])


def test_a_seats_edge_is_traced_to_its_rule_and_the_patch_takes_that_back():
    report = review({"purse[1]": 3})
    (found,) = grave(report)
    assert found["about"] == ["purse[1]", "purse"]
    assert report.findings[-1]["text"].startswith("Proposed patch: purse[1] from 3 to 0.")
    assert report.to_dict()["patch"] == {"purse[1]": 0}


def test_each_source_of_score_is_shown_for_winners_and_others():
    sources = {one["source"]: one for one in review({}).to_dict()["scoring"]}
    assert sources["takings"]["winners"]["value"] == sources["takings"]["others"]["value"] == 9
    # By counting all throws of three dice against three, with a tie as a win for both.
    ways = np.convolve(np.convolve(np.ones(6), np.ones(6)), np.ones(6))
    exact = np.average(np.arange(3, 19), weights=ways * ways.cumsum())
    assert sources["luck"]["winners"]["value"] == pytest.approx(exact, abs=0.12)


def test_seats_are_grouped_by_what_they_take_and_not_by_how_much():
    rng = np.random.default_rng(1)
    is_second, size = rng.random(600) < 0.3, rng.integers(10, 40, 600)
    mixes = np.where(is_second[:, None], [1, 1, 6, 6, 2, 2], [6, 6, 1, 1, 2, 2]) / 18
    takes = rng.multinomial(size, mixes).astype(float)
    assert (grouped(takes, 6, np.zeros(600)) == is_second).mean() > 0.97
    alike = rng.multinomial(size, np.full(12, 1 / 12)).astype(float)
    assert not grouped(alike, 12, np.zeros(600)).any()
    assert not grouped(np.hstack([takes, alike]), 18, is_second * 1.0).any()


def test_the_number_that_is_out_of_line_is_the_first_to_be_tried():
    plan = make_plan(ROOT / "examples/dominion.py", "random", rules={"Gold.cost": 3})
    assert cells_of(plan, "cards", "Gold", is_strong=True)[0][:4] == ("Gold.cost", "cost", 3, 6)
    plan = make_plan(ROOT / "examples/railways.py", "random", rules={"Alder-Oxley.points": 13})
    first = cells_of(plan, "routes", "Alder-Oxley", is_strong=True)[0]
    assert (first.address, first.now, first.ordinary) == ("Alder-Oxley.points", 13, 3)


def test_a_second_review_says_what_was_mended_and_what_is_new_and_keeps_the_first(tmp_path):
    bakers().save(tmp_path)
    second = review({"purse[1]": 3}, out=tmp_path)
    changes = second.to_dict()["changes"]
    assert any("Stall 3" in title for title in changes["mended"])
    assert any("purse[1]" in title for title in changes["new"])
    assert "bonus from 3 to 0" in changes["edits"]
    assert eh.load(tmp_path / "earlier-1").findings == bakers().findings
    assert eh.load(tmp_path).to_dict() == second.to_dict()


def test_the_first_screen_has_the_verdict_what_to_do_and_a_picture(tmp_path):
    with opened(bakers().save(tmp_path), PHONE) as tab:
        page, height = tab.page, tab.page.viewport_size["height"]
        for part in (
            page.get_by_text("Stall 3").first,
            page.get_by_text("What to do"),
            page.locator("img").first,
        ):
            assert part.bounding_box()["y"] < height
        finding = page.locator(".finding").first
        assert "(" not in finding.inner_text()
        finding.get_by_text("Evidence").click()
        assert "evenhand run" in finding.inner_text()
        assert (tab.errors, tab.requests, tab.scrolls_sideways()) == ([], [], False)


def test_a_review_says_only_once_that_it_is_preparing(capsys):
    progress = Progress()
    progress.only_preparing = "Preparing."
    for notice in ("Compiling the study", "Learning stalls"):
        progress.prepare(notice)
    assert capsys.readouterr().err == "Preparing.\n"


def test_findings_are_measured_again_at_the_testers_skill():
    log, rules = ROOT / "examples/pig_playtests.csv", {"head_start": 0}
    report = eh.report(
        "pig", "greedy", quick=True, games=20_000, seed=1, jobs=1, rules=rules, playtests=log
    )
    found = report.to_dict()
    assert any("testers" in one["question"] for one in found["answers"])
    assert found["findings"][0]["testers"] == "holds"
    assert "--playtests" in found["command"]
