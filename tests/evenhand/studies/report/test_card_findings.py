"""A game with factions and prices, in which three flaws were planted."""

from dataclasses import replace
from pathlib import Path

import pytest
from browser import opened

import evenhand as eh
from reports.review.findings.ranking import findings_of
from reports.review.page import reviewed
from reports.stats.estimates import Estimate

SKIRMISH = Path(__file__).with_name("skirmish.py")


@pytest.fixture(scope="module")
def report():
    return eh.report(SKIRMISH, quick=True, games=20_000, seed=1, jobs=1)


def about(report, topic, *cards):
    (found,) = (f for f in report.findings if (f["topic"], f["cards"]) == (topic, list(cards)))
    return found


def test_each_planted_flaw_is_named_and_holds_with_a_second_player(report):
    ogre, pair = about(report, "cards", "Ogre"), about(report, "pairs", "Flint", "Steel")
    assert ogre["text"].startswith("Ogre is too strong") and "it breaks even at" in ogre["text"]
    assert "no better than a blank" in about(report, "cards", "Dud")["text"]
    assert (ogre["severity"], pair["severity"]) == ("medium", "high")
    assert ogre["skill"] == pair["skill"] == about(report, "labels")["skill"] == "holds"
    assert [one["topic"] for one in report.findings].count("pairs") == 1


def test_a_matchup_is_as_grave_as_it_is_lopsided(report):
    assert about(report, "matchups")["text"].startswith("Red wins 5")
    assert about(report, "matchups")["skill"] == "holds"
    evidence, severities = report._evidence, []
    for win in (0.54, 0.58, 0.82):
        lopsided = evidence.matchups.grid.uneven[0]._replace(win=Estimate(win, win, win))
        grid = replace(evidence.matchups.grid, matches=[lopsided])
        found = findings_of(replace(evidence, matchups=replace(evidence.matchups, grid=grid)))
        severities += [one.severity for one in found if one.kind.topic == "matchups"]
    assert severities == ["low", "medium", "high"]


def test_it_ends_with_a_patch_that_a_newly_trained_player_confirmed_on_fresh_deals(report):
    patch = report.findings[-1]
    assert patch["text"].startswith("Proposed patch: Ogre.cost from 2 to 5.")
    assert (patch["topic"], patch["cards"], patch["skill"]) == ("patch", ["Ogre"], "holds")
    assert "seed=3 --set Ogre.cost=5 --seed 3" in patch["command"]


def test_a_patch_that_fails_on_fresh_deals_is_not_proposed(report):
    evidence = report._evidence
    useless = replace(evidence.patch, run=evidence.main.number, cards=evidence.cards.strengths)
    review = reviewed(replace(evidence, patch=useless))
    assert all(one.finding.kind.topic != "patch" for one in review.entries)
    assert review.answers[-1].line.startswith("None was confirmed")


def test_the_page_is_short_and_its_card_table_sorts_by_the_sheets_own_columns(report, tmp_path):
    path = report.save(tmp_path)
    assert eh.load(tmp_path).to_dict() == report.to_dict()
    with opened(path) as tab:
        assert tab.page.evaluate("document.documentElement.scrollHeight") < 5000
        tab.page.locator(".finding", has_text="Ogre is too strong").get_by_role("link").click()
        table = tab.page.locator("details[open] table").first
        table.get_by_role("button", name="Cost").click()
        assert table.locator("td:first-child").all_inner_texts()[:2] == ["Knight", "Wolf"]
        assert (tab.errors, tab.requests, tab.scrolls_sideways()) == ([], [], False)
