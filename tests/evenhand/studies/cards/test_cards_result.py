"""`cards` and `deck` as a designer meets them."""

import csv
import html
import json

import pandas as pd
import pytest
from matplotlib.text import Text
from typer.testing import CliRunner

import evenhand as eh
from evenhand.cli import app

ODD = ["None", "007", "=1+1", "<b>Bold</b> & co", "[red]Ace[/red]", "$5 or $x^2$", "Été, v2.0"]
FIGURES = ("draw_value", "win_when_drawn", "win_when_played", "play_rate", "turns_held")


def command(*words):
    ran = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert ran.exit_code == 0, ran.output
    return ran.stdout


@pytest.fixture
def odd_deck(tmp_path):
    file = tmp_path / "odd.csv"
    with file.open("w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows([("name", "rank"), *zip(ODD, range(len(ODD)), strict=True)])
    return file


def test_the_json_has_every_figure_or_null():
    told = json.loads(command("cards", "kuhn", "-p", "random", "-n", 500, "--seed", 1, "--json"))
    assert (told["game"], told["games"], told["seed"]) == ("kuhn", 500, 1)
    king = told["cards"][0]
    assert {"name", "count", "flag", *FIGURES} <= set(king)
    assert (king["name"], king["play_rate"], king["flag"]) == ("King", None, "strong")
    assert "barred" not in king


def test_odd_names_stay_text_everywhere(odd_deck, tmp_path):
    result = eh.cards("kuhn", "random", games=2000, seed=1, deck=odd_deck, out=tmp_path / "out")
    assert sorted(card["name"] for card in result.to_dict()["cards"]) == sorted(ODD)
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "<b>Bold" not in page
    printed = command("cards", "kuhn", "-p", "random", "-n", 500, "--deck", odd_deck)
    listed = command("deck", "kuhn", "--deck", odd_deck)
    for name in ODD:
        assert name in html.unescape(page)
        assert name in printed
        assert name in listed
    for plot in ("values", "played", "skill"):
        texts = [text for text in result.plot(plot).findobj(Text) if "$" in text.get_text()]
        assert texts
        assert not any(text.get_parse_math() for text in texts)
    assert "\n'=1+1," in (tmp_path / "out" / "summary.csv").read_text("utf-8")


def test_a_saved_page_has_a_brief_second_level_of_skill_and_loads_whole(tmp_path):
    result = eh.cards("kuhn", "random", games=4000, seed=1, experiments=True, out=tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "With greedy in every seat" in page
    assert 0 < result._other.games <= 1000
    loaded = eh.load(tmp_path)
    assert loaded.to_dict() == result.to_dict()
    pd.testing.assert_frame_equal(loaded.table, result.table)
    assert loaded.save(tmp_path / "again").read_text("utf-8") == page


def test_a_second_level_that_is_plotted_later_is_of_the_deck_that_was_played(odd_deck, tmp_path):
    result = eh.cards("kuhn", "random", games=500, seed=1, deck=odd_deck, rules={"007.count": 4})
    odd_deck.unlink()
    assert "greedy in every seat" not in result._repr_html_()
    result.plot("skill")
    result.save(tmp_path / "out")
    skill = pd.read_parquet(tmp_path / "out" / "skill.parquet").set_index("name")
    assert dict(skill["count"]) == dict.fromkeys(ODD, 1) | {"007": 4}


def test_a_python_player_gets_the_same_records_on_any_number_of_cores():
    def first_move(view, moves, rng):
        return int(str(0))  # Text does not compile.

    tables = [eh.cards("kuhn", first_move, games=600, seed=1, jobs=n).table for n in (1, 2)]
    pd.testing.assert_frame_equal(*tables, check_exact=True)
    assert tables[0].win_when_drawn[0] == 1  # Both pass, and the King wins.


@pytest.mark.parametrize("games", [1, 2, 5])
def test_a_handful_of_games_gives_no_verdict(games, tmp_path):
    result = eh.cards("kuhn", "random", games=games, seed=1, out=tmp_path)
    assert result.table.flag.isna().all()
    assert eh.load(tmp_path).to_dict() == result.to_dict()


@pytest.mark.parametrize("study", ["cards", "deck"])
def test_a_game_without_cards_says_so(study):
    with pytest.raises(eh.InputError, match="pig has no cards"):
        getattr(eh, study)("pig")


def test_a_deck_of_4096_names_works_and_one_more_is_refused():
    deck = pd.DataFrame({"name": [f"Card {n}" for n in range(4097)], "rank": range(4097)})
    result = eh.cards("kuhn", "random", games=4000, seed=1, deck=deck[:4096])
    assert len(result.table) == 4096
    assert len(repr(result).splitlines()) < 200
    with pytest.raises(eh.InputError, match="4,096"):
        eh.cards("kuhn", deck=deck)


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_a_written_deck_reads_back_unchanged_and_is_not_overwritten(ending, odd_deck, tmp_path):
    file = tmp_path / f"written.{ending}"
    changed = ("--set", "=1+1.count=3", "--set", "Été, v2.0.count=2")
    first = command("deck", "kuhn", "--deck", odd_deck, *changed, "--out", file, "--json")
    cards = json.loads(first)["cards"]
    assert [card["name"] for card in cards] == ODD
    assert [card["count"] for card in cards] == [1, 1, 3, 1, 1, 1, 2]
    assert eh.deck("kuhn", file).to_dict()["cards"] == cards
    with pytest.raises(eh.InputError, match="exists already"):
        eh.deck("kuhn", out=file)


def test_the_decks_table_can_be_played_as_it_is():
    own = eh.deck("protege")
    assert eh.deck("protege", own.table).to_dict()["cards"] == own.to_dict()["cards"]
    assert own.plot().get_suptitle() == "48 cards, with 14 names"
