"""Tables in a terminal of little width."""

import pytest

import evenhand as eh
from reports.documents.document import DataTable, Document
from reports.render.terminal import plain_text
from reports.stats.estimates import Estimate
from reports.text.wording import Number

SHARE = Number(Estimate(0.308, 0.281, 0.335), "share")


@pytest.mark.parametrize("label", ["shape", "colour and number", "x" * 60])
@pytest.mark.parametrize(("figures", "width"), [(3, 80), (4, 80), (3, 60), (3, 100)])
def test_no_interval_is_broken_across_lines(label, figures, width):
    table = DataTable(["Final rule", *["Share of seats"] * figures], [[label, *[SHARE] * figures]])
    text = plain_text(Document("Game", "", "Answer.", [table], []), width)
    assert text.count("(28.1 to 33.5)") == text.count("30.8%") == figures
    assert max(map(len, text.splitlines())) <= width
    assert text.count("x") == label.count("x")


def test_words_wrap_before_an_interval_leaves_its_figure():
    table = DataTable(
        ["Final rule", "Share", "Wins", "Points"], [["colour and number", *[SHARE] * 3]]
    )
    assert plain_text(Document("Game", "", "Answer.", [table], []), 80).count(str(SHARE)) == 3


def test_listings_say_nothing_of_intervals():
    for listing in (eh.games(), eh.rules("pig")):
        assert "interval" not in plain_text(listing._document())
