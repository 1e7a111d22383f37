import json
import subprocess
import sys
from io import BytesIO, StringIO, TextIOWrapper
from pathlib import Path

import made_up
import pytest
from matplotlib.text import Text
from rich.console import Console

from evenhand.studies.run import Run
from reports.charts import lettering
from reports.charts.common import chart
from simulate.errors import InputError

TEAM = made_up.setting(
    seats=3, sides=(0, 0, 0), metrics={"seconds": ""}, clock="seconds", score_name="symbols solved"
)


def test_the_json_has_the_public_keys():
    setting = made_up.setting(players="aab", rotations=3, labels=[{"name": "faction"}])
    data = made_up.run(setting, deals=100).to_dict()
    assert (data["game"], data["games"], data["seed"]) == ("duel", 300, 1)
    assert data["rules"] == {"target": 15, "overshoot": "illegal"}
    assert data["verdict"] == "undecided"
    assert data["fairness"]["games_needed"] > 0
    assert [seat["seat"] for seat in data["seats"]] == [0, 1, 2]
    assert [player["player"] for player in data["players"]] == ["a", "b"]
    assert list(data["ends"]) == ["points", "knockout", "unfinished"]
    assert list(data["metrics"]) == ["turns", "redraws"]
    assert data["labels"][0].keys() >= {"label", "value", "win", "score"}
    assert list(data["seats"][0]["score"]) == ["value", "low", "high"]


def test_a_run_in_which_nothing_finishes_gives_null_and_says_why():
    run = made_up.run(made_up.setting(players="ab", labels=[{"name": "x"}]), deals=1, unfinished=1)
    seat = json.loads(json.dumps(run.to_dict(), allow_nan=False))["seats"][0]
    assert (seat["win"]["value"], seat["win_bounds"]) == (None, {"low": 0, "high": 1})
    assert "No game finished" in run._repr_html_()
    assert "nan" not in str(run)


def test_the_answer_comes_first_and_the_command_last():
    setting = made_up.setting(deck_source="invented", seconds_per_turn=20)
    text = " ".join(str(made_up.run(setting, chances=[0.7, 0.3], unfinished=0.05)).split())
    order = [
        "Unfair: seat 0 has an edge of at least",
        "minutes at 20 seconds a turn",
        "cut off unfinished",
        "The deck is invented",
        "All lost",
        "the mean is a lower bound",
        setting.command,
    ]
    assert sorted(order, key=text.index) == order


@pytest.mark.parametrize("chosen", [True, False])
def test_only_a_chosen_label_is_said_to_show_no_cause(chosen):
    run = made_up.run(made_up.setting(labels=[{"name": "faction", "chosen": chosen}]))
    assert ("shows no cause" in str(run)) == chosen


def test_a_label_is_shown_as_words_with_its_meaning():
    label = {"name": "home_town", "meaning": "Where the seat starts."}
    run = made_up.run(made_up.setting(labels=[label]))
    assert all(words in str(run) for words in ("By home town", "Where the seat starts."))
    assert "home_town" not in str(run)
    assert run.to_dict()["labels"][0]["label"] == "home_town"


@pytest.mark.parametrize("follows_rules", [True, False])
def test_only_a_deck_that_a_sheet_can_replace_is_said_to_be_loadable(follows_rules):
    deck = {"deck": [{"name": "Ace", "count": 1}], "deck_source": "invented"}
    run = made_up.run(made_up.setting(**deck, deck_follows_rules=follows_rules))
    assert ("--deck" in str(run)) != follows_rules


def test_a_team_gets_its_win_rate_score_and_seconds_but_no_verdict():
    run = made_up.run(TEAM, chances=0.9)
    assert run.verdict is run.to_dict()["verdict"] is None
    assert all(words in str(run) for words in ("The team wins", "Symbols solved", "seconds."))
    assert "fair" not in str(run).lower()
    assert run.plot("length").get_suptitle().endswith("seconds")


def test_length_is_in_turns_when_the_clock_never_ran():
    games, seats = made_up.tables(TEAM)
    run = Run(TEAM, games.assign(seconds=float("nan")), seats)
    assert run.plot("length").get_suptitle().endswith("turns")


def test_a_run_of_summaries_gives_the_same_figures_and_says_what_it_lacks():
    run = Run(TEAM, None, None, tally=made_up.tally(TEAM))
    assert run.table.equals(made_up.run(TEAM).table)
    assert "summaries only" in str(run)
    with pytest.raises(InputError, match="summaries only"):
        len(run.games)


def test_changing_a_column_does_not_change_the_figures():
    run = made_up.run(made_up.setting())
    run.seats["win"] = 100 * run.seats.win
    assert run.to_dict() == made_up.run(made_up.setting()).to_dict()


def test_users_text_is_neither_markup_nor_control_codes_in_a_terminal():
    console = Console(file=StringIO(), width=200)
    console.print(made_up.marked_up())
    assert "[bold]$x^$ \\x1b[31m" in console.file.getvalue()
    assert "\x1b" not in console.file.getvalue()


def test_a_terminal_that_knows_only_ascii_still_gets_the_summary():
    stream = TextIOWrapper(BytesIO(), "ascii")
    Console(file=stream).print(made_up.marked_up())
    assert b"400 games | 2 seats" in stream.buffer.getvalue()


def test_the_terminal_and_json_import_nothing_heavy():
    script = (
        "import sys, made_up; run = made_up.run(made_up.setting()); str(run); run.to_dict();"
        "print(*{'matplotlib', 'scipy.stats', 'scipy.optimize', 'jinja2'} & set(sys.modules))"
    )
    folder = Path(made_up.__file__).parent
    assert not subprocess.check_output([sys.executable, "-c", script], cwd=folder).strip()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["seats", "players", "length", "endings", "label0"])
def test_plots_draw_any_name_without_clipping_it(name):
    figure = made_up.marked_up().plot(name)
    figure.canvas.draw()
    drawn, page = figure.get_tightbbox(), figure.bbox_inches
    assert page.contains(*drawn.min) and page.contains(*drawn.max)
    assert not any(text.get_parse_math() for text in figure.findobj(Text) if "$" in text.get_text())


@pytest.mark.filterwarnings("error")
def test_a_character_that_no_font_has_is_owned_up_to(monkeypatch):
    monkeypatch.setattr(lettering, "_font_with", lambda c: None if c == "龍" else lettering.FONT)
    with chart("Cards") as figure:
        figure.subplots().set_yticks([0], ["Red 龍"])
    figure.png(50)
    assert figure.axes[0].get_yticklabels()[0].get_text() == "Red □"
    assert "no installed font" in figure.get_supxlabel()


def test_the_main_plot_is_titled_with_its_answer_and_others_are_named():
    run = made_up.run(made_up.setting(), chances=[0.3, 0.7])
    assert run.plot().get_suptitle().startswith("Seat 1 has an edge of")
    with pytest.raises(InputError, match="Did you mean 'length'"):
        run.plot("lenght")
