"""A game with factions and prices, in which three flaws were planted."""

from dataclasses import replace
from pathlib import Path

import pytest
from browser import opened

import evenhand as eh
from evenhand.studies.report.topics import TELLINGS
from reports.review.page import reviewed
from reports.review.ranking import findings_of
from reports.stats.estimates import Estimate, Ratio

SKIRMISH = Path(__file__).with_name("skirmish.py")


@pytest.fixture(scope="module")
def report():
    return eh.report(SKIRMISH, quick=True, games=20_000, seed=1, jobs=1)


def about(report, topic, *cards):
    (found,) = (f for f in report.findings if (f["topic"], f["cards"]) == (topic, list(cards)))
    return found


def test_each_planted_flaw_is_named_and_holds_with_a_second_player(report):
    ogre, pair = about(report, "cards", "Ogre"), about(report, "pairs", "Flint", "Steel")
    assert ogre["text"].startswith("Ogre is too strong. It is why a player with Red wins 5")
    assert ogre["about"] == ["Ogre", "red"]
    assert "no better than a blank" in about(report, "cards", "Dud")["text"]
    assert (ogre["severity"], pair["severity"]) == ("medium", "high")
    assert ogre["skill"] == pair["skill"] == "holds"
    assert sorted(one["topic"] for one in report.findings) == ["cards", "cards", "pairs", "patch"]


def test_a_matchup_is_as_grave_as_it_is_lopsided(report):
    assert about(report, "cards", "Ogre")["symptoms"][-1].startswith("Red wins 5")
    evidence, severities = report._evidence, []
    for win in (0.54, 0.58, 0.82):
        lopsided = evidence.matchups.grid.uneven[0]._replace(win=Estimate(win, win, win))
        grid = replace(evidence.matchups.grid, matches=[lopsided])
        changed = replace(evidence, matchups=replace(evidence.matchups, grid=grid))
        every = [one for whole in findings_of(changed, TELLINGS) for one in whole.symptoms]
        severities += [one.severity for one in every if one.topic == "matchups"]
    assert severities == ["low", "medium", "high"]


def test_it_ends_with_a_patch_that_a_newly_trained_player_confirmed_on_fresh_deals(report):
    patch = report.findings[-1]
    assert patch["text"].startswith("Proposed patch: Ogre.power from 8 to 5.")
    assert (patch["topic"], patch["cards"], patch["skill"]) == ("patch", ["Ogre"], "holds")
    assert "seed=3 --set Ogre.power=5 --seed 3" in patch["command"]


@pytest.mark.parametrize("fault", ["useless", "out of play", "longer"])
def test_a_patch_that_fails_on_fresh_deals_or_does_harm_is_not_proposed(report, fault):
    evidence = report._evidence
    (edit,), runs = evidence.patch.edits, list(evidence.runs)
    edit = replace(edit, after=edit.before) if fault == "useless" else edit
    edit = replace(edit, is_dropped=fault == "out of play")
    if fault == "longer":
        run = runs[evidence.patch.run]
        ratios = run.tally.ratios | {"turns": Ratio.of([2, 3] * 100)}
        runs[run.number] = replace(run, tally=replace(run.tally, ratios=ratios))
    patch = replace(evidence.patch, edits=[edit])
    review = reviewed(replace(evidence, patch=patch, runs=runs), TELLINGS)
    assert all(one.finding.topic != "patch" for one in review.entries)
    assert any(one.line.startswith("None was confirmed") for one in review.answers)


def test_the_page_is_short_and_its_card_table_sorts_by_the_sheets_own_columns(report, tmp_path):
    path = report.save(tmp_path)
    assert eh.load(tmp_path).to_dict() == report.to_dict()
    with opened(path) as tab:
        assert tab.page.evaluate("document.documentElement.scrollHeight") < 5000
        finding = tab.page.locator(".finding", has_text="Ogre is too strong")
        finding.locator("summary").click()
        finding.get_by_role("link").click()
        table = tab.page.locator("details[open] table").first
        table.get_by_role("button", name="Cost").click()
        assert table.locator("td:first-child").all_inner_texts()[:2] == ["Knight", "Wolf"]
        assert (tab.errors, tab.requests, tab.scrolls_sideways()) == ([], [], False)
