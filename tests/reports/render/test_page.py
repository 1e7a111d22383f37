import re
import shutil

import made_up
import pytest
from browser import PHONE, opened

from reports.documents.document import DataTable, Document, Embed, FindingBox, Section
from reports.render.page import fragment, page
from reports.render.terminal import plain_text
from reports.stats.estimates import Estimate
from reports.text.wording import Number

BUTTON = Embed('<button onclick="this.textContent=2">1</button>', "A counter")
REVIEW = Document(
    "Duel", "", "Fine.", [FindingBox("high", made_up.MARKUP, "evenhand run duel"), BUTTON]
)


def test_the_report_reads_offline_on_a_phone_and_on_paper(tmp_path):
    setting = made_up.setting(seats=4, seconds_per_turn=20, labels=[{"name": "faction"}])
    run = made_up.run(setting, chances=[0.4, 0.2, 0.2, 0.2], ties=0.1, unfinished=0.05)
    alone = shutil.copy(run.save(tmp_path / "out"), tmp_path)
    with opened(alone, PHONE) as tab:
        headline = tab.page.locator(".headline")
        assert headline.inner_text().startswith("Unfair: seat 0")
        assert headline.bounding_box()["y"] < 200
        images = tab.page.evaluate("[...document.images].map(i => i.naturalWidth && i.alt)")
        assert len(images) == 4 and all(images)
        assert "interpreted" in tab.page.locator("tr", has_text="overshoot").inner_text()
        assert tab.page.locator("pre").inner_text() == setting.command
        assert not tab.scrolls_sideways()
        cut = "[...document.querySelectorAll('.scroll')].some(t => t.scrollWidth > t.clientWidth)"
        assert not tab.page.evaluate(cut)
        assert 2 <= len(re.findall(rb"/Type\s*/Page\b", tab.page.pdf(format="A4"))) <= 5
        assert tab.requests == tab.errors == []


def test_users_text_stays_text_in_the_browser(tmp_path):
    with opened(made_up.marked_up().save(tmp_path), PHONE) as tab:
        assert tab.page.locator("script").count() == 0
        assert tab.page.locator("h1").inner_text().startswith("<script>window.ran=1</script>")
        assert not tab.scrolls_sideways()
        tab.page.set_viewport_size({"width": 660, "height": 900})
        tab.page.emulate_media(media="print")
        assert not tab.scrolls_sideways()


def test_an_embedded_part_works_on_screen_and_gives_way_to_words_on_paper(tmp_path):
    (tmp_path / "page.html").write_text(page(REVIEW), "utf-8")
    with opened(tmp_path / "page.html") as tab:
        tab.page.click("button")
        assert tab.page.inner_text("button") == "2"
        tab.page.emulate_media(media="print")
        assert not tab.page.is_visible("button")
        assert tab.page.get_by_text("A counter").is_visible()


def test_a_notebook_gets_no_script_and_a_terminal_gets_words():
    assert "<script" not in fragment(REVIEW) and "<button" not in fragment(REVIEW)
    assert "\nhigh: <script>" in plain_text(REVIEW) and "\nA counter" in plain_text(REVIEW)


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip), ("true", pytest.fail)])
def test_without_a_browser_a_test_skips_except_in_ci(monkeypatch, tmp_path, ci, outcome):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", ci)
    with pytest.raises(outcome.Exception, match="needs a browser"), opened(tmp_path):
        pass


def test_tables_keep_their_layout_under_jupyterlabs_styles(tmp_path):
    theirs = ".out table { table-layout: fixed } :not(.markdown).out td { text-align: right }"
    table = DataTable(["Rule", "Meaning"], [["target", "Chips that win"]], prose=True)
    shown = fragment(Document("Duel", "", "Fine.", [table]))
    (tmp_path / "cell.html").write_text(f"<style>{theirs}</style><div class=out>{shown}", "utf-8")
    with opened(tmp_path / "cell.html") as tab:
        style = "(tag) => getComputedStyle(document.querySelector(tag))"
        assert tab.page.evaluate(f"{style}.tableLayout", "table") == "auto"
        assert tab.page.evaluate(f"{style}.textAlign", "td") == "left"


def test_sections_unfold_from_links_and_on_paper_and_tables_sort_by_value(tmp_path):
    values = {"Ant": -0.02, "Bee": None, "Cat": 0.1, made_up.MARKUP: 0.09, "Eel": -0.3}
    rows = [
        [name, Number(Estimate(value, value, value) if value else Estimate(), "points"), "flies"]
        for name, value in values.items()
    ]
    table = DataTable(["Card", "Value", "Text"], rows, sortable=True, page_only=["Text"])
    sections = [Section("Cards", [table], folded=True), Section("More", ["Tail."], folded=True)]
    document = Document("Duel", "", "Fine.", [FindingBox("low", "Hm.", section="Cards")], sections)
    assert "Ant" in plain_text(document) and "flies" not in plain_text(document)
    (tmp_path / "page.html").write_text(page(document), "utf-8")
    with opened(tmp_path / "page.html", PHONE) as tab:
        assert tab.page.locator("nav a").all_inner_texts() == ["Cards", "More"]
        assert not tab.page.is_visible("table")
        tab.page.get_by_text("Evidence").click()
        tab.page.locator(".finding").get_by_role("link").click()

        def sorted_by(heading):
            tab.page.get_by_role("button", name=heading).click()
            return [name[0] for name in tab.page.locator("td:first-child").all_inner_texts()]

        assert sorted_by("Value") == list("C<AEB")
        assert sorted_by("Value") == list("EA<CB")
        assert sorted_by("Card") == list("<ABCE")
        assert not tab.page.get_by_text("Tail.").is_visible()
        tab.page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert tab.page.get_by_text("Tail.").is_visible()
        assert (tab.errors, tab.requests, tab.scrolls_sideways()) == ([], [], False)
